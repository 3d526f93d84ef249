//! Training, on small random models and a task that they can learn.

use rand::SeedableRng;

use super::network::Network;
use super::resume::CheckpointFile;
use super::trainer::{Run, Trainer};
use super::tuning::Tuner;
use super::*;
use crate::alignment::Relation;
use crate::model::tests::{FAMILIES, WORDS, tiny_model};
use crate::model::{Engine, Loss, Model, Precision, Typer};

const ADAPTER: Method = Method::Adapter { rank: 4 };

/// The relation follows the order of the alphabet.
fn examples() -> Vec<Example> {
    let letters = &WORDS[4..];
    let relation = |a: &str, b| [Relation::Narrower, Relation::Equal, Relation::Broader][(a.cmp(b) as i8 + 1) as usize];
    letters.iter().flat_map(|&a| letters.iter().map(move |&b| Example::new(a, b, Some(relation(a, b))))).collect()
}

fn setup(method: Method, loss: Loss) -> Setup {
    Setup { part: Part::Classifier, method, loss, exits: false, engine: Precision::F32.into(), seed: 1 }
}

fn settings(epochs: f32) -> Hyperparameters {
    Hyperparameters { learning_rate: 0.01, weight_decay: 0.01, batch_size: 16, epochs, seed: 1 }
}

fn finished(trainer: &Trainer, mut run: Run) -> Run {
    trainer.advance(&mut run, usize::MAX, |_, _| Ok(())).unwrap();
    run
}

#[test]
fn every_trainable_weight_gets_a_gradient() {
    let examples = examples();
    for family in FAMILIES {
        for (method, precision) in
            [(ADAPTER, Precision::Int8), (ADAPTER, Precision::F32), (Method::Full, Precision::F32)]
        {
            let (model, _folder) = tiny_model(family);
            let network = Network::new(
                &model,
                &Setup { engine: precision.into(), exits: true, ..setup(method, Loss::CrossEntropy) },
                &mut Random::seed_from_u64(1),
            )
            .unwrap();
            // A factor that is still zero hides its partner's gradient.
            network
                .set_parameters(&network.parameters().unwrap().iter().map(|weight| weight + 0.01).collect::<Vec<_>>())
                .unwrap();
            let (_, gradient) = network.gradient(&examples.iter().collect::<Vec<_>>()).unwrap();
            let mut rest = &gradient[..];
            for (name, size) in network.layout() {
                assert!(rest.split_off(..size).unwrap().iter().any(|&x| x != 0.0), "{family}, {method:?}: {name}");
            }
            for matrix in model.base.tensors.names().filter(|name| name.ends_with(".weight")) {
                assert!(
                    network.layout().any(|(name, _)| name.starts_with(matrix)),
                    "{family}: {matrix} is not trained"
                );
            }
        }
    }
}

#[test]
fn the_operations_for_a_gpu_give_the_same_gradient() {
    // Enough tokens for several blocks.
    let examples =
        [&examples()[..20], &[Example::new("a b c", "d", None), Example::new("e", "f", Some(Relation::PartOf))]]
            .concat();
    for (family, method) in [("bert", ADAPTER), ("albert", Method::Full)] {
        let (model, _folder) = tiny_model(family);
        let [fused, plain] = [Precision::F32.into(), Engine::gpu_on_cpu(Precision::F32)].map(|engine| {
            let network = Network::new(
                &model,
                &Setup { engine, exits: true, ..setup(method, Loss::CrossEntropy) },
                &mut Random::seed_from_u64(1),
            )
            .unwrap();
            network.gradient(&examples.iter().collect::<Vec<_>>()).unwrap().1
        });
        assert!(fused.iter().zip(plain).all(|(fused, plain)| (fused - plain).abs() < 1e-4), "{family}");
    }
}

#[test]
fn each_family_learns_and_its_saved_model_knows_what_was_learnt() {
    let examples = examples();
    let setups = [setup(ADAPTER, Loss::CrossEntropy), setup(Method::Full, Loss::BinaryCrossEntropy)];
    for (family, setup) in FAMILIES.into_iter().flat_map(|family| setups.clone().map(|setup| (family, setup))) {
        let (base, folder) = tiny_model(family);
        let trainer = Trainer::new(&base, setup.clone(), &examples).unwrap();
        let run = finished(&trainer, trainer.start(Hyperparameters { learning_rate: 0.004, ..settings(150.0) }));
        trainer.model(&run).unwrap().save(&folder.path().join("trained")).unwrap();
        let model = Model::load(folder.path().join("trained").to_str().unwrap()).unwrap();
        let pairs: Vec<_> = examples.iter().map(|example| (&example.first, &example.second)).collect();
        let answers = Typer::new(&model, &Engine::default()).unwrap().classify(&pairs).unwrap();
        let right = answers.iter().zip(&examples).filter(|(answer, example)| answer.best().0 == example.label).count();
        assert!(right >= 56, "{family}, {setup:?}: {right} of 64");
    }
}

#[test]
fn an_adapter_trained_on_an_adapter_keeps_both() {
    let (examples, (mut model, _folder)) = (examples(), tiny_model("bert"));
    for method in [ADAPTER, ADAPTER, Method::Full, ADAPTER] {
        let trainer = Trainer::new(&model, setup(method, Loss::CrossEntropy), &examples).unwrap();
        let run = finished(&trainer, trainer.start(settings(3.0)));
        let (trained, next) = (trainer.fit(&run, &examples).unwrap(), trainer.model(&run).unwrap());
        model = next;
        let merged = Trainer::new(&model, setup(ADAPTER, Loss::CrossEntropy), &examples).unwrap();
        assert!((merged.fit(&merged.start(settings(1.0)), &examples).unwrap().loss - trained.loss).abs() < 1e-4);
    }
}

#[test]
fn a_resumed_run_ends_where_an_unbroken_one_does() {
    let (examples, (base, folder)) = (examples(), tiny_model("bert"));
    let trainer = Trainer::new(&base, setup(ADAPTER, Loss::CrossEntropy), &examples).unwrap();
    let mut half = trainer.start(settings(3.0));
    trainer.advance(&mut half, 80, |_, _| Ok(())).unwrap();
    let checkpoint = |settings: u8| CheckpointFile::new(folder.path(), &settings.into(), &examples);
    checkpoint(1).save(0, &[half]).unwrap();
    let (_, mut saved) = checkpoint(1).load(trainer.size()).unwrap().unwrap();
    let unbroken = finished(&trainer, trainer.start(settings(3.0)));
    assert_eq!(finished(&trainer, saved.remove(0)).optimizer.parameters, unbroken.optimizer.parameters);
    assert!(checkpoint(2).load(trainer.size()).is_err(), "a checkpoint of other settings is refused");
}

#[test]
fn tuning_ends_better_than_its_median_starting_member() {
    let (examples, (base, _folder)) = (examples(), tiny_model("bert"));
    let (validation, training): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|example| example.first == "d" || example.second == "e");
    let trainer = Trainer::new(&base, setup(ADAPTER, Loss::CrossEntropy), &training).unwrap();
    let tuner = Tuner { trainer: &trainer, validation: &validation, method: ADAPTER, seed: 1 };
    let population = tuner.first_population(10);
    let loss = |run: Run| trainer.fit(&run, &validation).unwrap().loss;
    // Each starting member, trained to its end without tuning.
    let mut untuned: Vec<_> = population.iter().map(|run| loss(finished(&trainer, run.clone()))).collect();
    untuned.sort_by(f32::total_cmp);
    let tuned = loss(tuner.tune(0, population, |_, _| Ok(())).unwrap());
    assert!(tuned < untuned[4], "{tuned} against {untuned:?}");
}
