//! The encoder against `candle-transformers`, on small random models of each family.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::{Module, VarBuilder};
use candle_transformers::models::{bert, distilbert, xlm_roberta};
use rand::{Rng, SeedableRng};
use serde_json::json;

use super::checkpoint::{CONFIG, TOKENIZER};
use super::config::Config;
use super::encoder::Encoder;
use super::tensors::{WEIGHTS, Weights, write_tensors};
use super::*;
use crate::alignment::{LABELS, label_symbol};
use crate::training::Random;

pub const FAMILIES: [&str; 4] = ["bert", "distilbert", "roberta", "albert"];
pub const WORDS: [&str; 12] = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "a", "b", "c", "d", "e", "f", "g", "h"];
const HIDDEN: usize = 16;
const INNER: usize = 24;
const POSITIONS: usize = 70;

pub fn random_tensor(shape: &[usize], bound: f32, random: &mut Random) -> Tensor {
    let numbers = (0..shape.iter().product()).map(|_| random.random_range(-bound..bound)).collect();
    Tensor::from_vec::<_, f32>(numbers, shape, &Device::Cpu).unwrap()
}

pub fn largest_difference(a: &Tensor, b: &Tensor) -> f32 {
    (a - b).unwrap().abs().unwrap().max_all().unwrap().to_scalar().unwrap()
}

fn config(family: &str) -> serde_json::Value {
    if family == "distilbert" {
        return json!({
            "model_type": family, "vocab_size": WORDS.len(), "dim": HIDDEN, "n_layers": 2, "n_heads": 2, "hidden_dim": INNER,
            "activation": "gelu", "max_position_embeddings": POSITIONS, "initializer_range": 0.02, "pad_token_id": 1,
        });
    }
    json!({
        "model_type": family, "vocab_size": WORDS.len(), "hidden_size": HIDDEN, "num_hidden_layers": 2,
        "num_attention_heads": 2, "intermediate_size": INNER, "hidden_act": if family == "albert" { "gelu_new" } else { "gelu" },
        "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "max_position_embeddings": POSITIONS,
        "type_vocab_size": if family == "roberta" { 1 } else { 2 }, "initializer_range": 0.02, "layer_norm_eps": 1e-12,
        "pad_token_id": 1, "position_embedding_type": "absolute",
    })
}

/// Writes a random sequence classifier as `transformers` would save it.
pub fn write_tiny_model(family: &str, folder: &Path) -> Weights {
    let random = &mut Random::seed_from_u64(11);
    let embedding = if family == "albert" { HIDDEN / 2 } else { HIDDEN };
    let mut weights = Weights::new();
    for naming in serde_json::from_value::<Config>(config(family)).unwrap().namings() {
        let parts: Vec<_> = naming.ours.split('.').collect();
        let shape = match parts[..] {
            ["words"] => vec![WORDS.len(), embedding],
            ["positions"] => vec![POSITIONS, embedding],
            ["segments"] => vec![if family == "roberta" { 1 } else { 2 }, embedding],
            ["embeddings", _] => vec![embedding],
            ["projection", _] => vec![HIDDEN, embedding],
            [.., "expand", _] => vec![INNER, HIDDEN],
            [.., "contract", _] => vec![HIDDEN, INNER],
            [.., "classifier", _] => vec![LABELS.len(), HIDDEN],
            _ => vec![HIDDEN, HIDDEN],
        };
        let shape = if naming.ours.ends_with("bias") || naming.ours.ends_with("norm") { &shape[..1] } else { &shape };
        for name in naming.theirs {
            let is_gain = naming.ours.ends_with("norm") && name.ends_with("weight");
            weights.insert(name, (random_tensor(shape, 0.3, random) + f64::from(u8::from(is_gain))).unwrap());
        }
    }
    write_tensors(&folder.join(WEIGHTS), &weights).unwrap();
    std::fs::write(folder.join(CONFIG), config(family).to_string()).unwrap();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": WORDS.into_iter().zip(0..).collect::<HashMap<_, u32>>()},
    });
    std::fs::write(folder.join(TOKENIZER), tokenizer.to_string()).unwrap();
    weights
}

pub fn tiny_model(family: &str) -> (Model, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    write_tiny_model(family, folder.path());
    (Model::load(folder.path().to_str().unwrap()).unwrap(), folder)
}

fn stock_weights(model: &Model) -> VarBuilder<'static> {
    let tensors = candle_core::safetensors::load(model.base.folder.join(WEIGHTS), &Device::Cpu).unwrap();
    VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu)
}

fn stock_config<T: serde::de::DeserializeOwned>(model: &Model) -> T {
    crate::files::read_json(&model.base.folder.join(CONFIG)).unwrap()
}

/// Our ragged batch against the stock model, which gets each input alone.
fn assert_same_states(
    model: &Model,
    pairs: [(&str, &str); 2],
    tolerance: f32,
    stock: impl Fn(&Tensor, &Tensor) -> Tensor,
) {
    let inputs = pairs.map(|(first, second)| model.base.tokenizer.pair(first, second).unwrap());
    let row = |numbers: &[u32]| Tensor::new(numbers, &Device::Cpu).unwrap().unsqueeze(0).unwrap();
    let expected = inputs.each_ref().map(|tokens| stock(&row(&tokens.ids), &row(&tokens.segments)).squeeze(0).unwrap());
    let all = Tensor::cat(&expected, 0).unwrap();
    let firsts = Tensor::stack(&expected.map(|states| states.get(0).unwrap()), 0).unwrap();
    for engine in [Precision::F32.into(), Engine::gpu_on_cpu(Precision::F32)] {
        let batch = engine.batch(&inputs);
        let weights = model.adapter.merged_into(&model.base.tensors).unwrap();
        let encoder = Encoder::new(&model.base.config, &weights, &engine).unwrap();
        assert!(
            largest_difference(
                &encoder.forward(&batch, false).unwrap().narrow(0, 0, all.dim(0).unwrap()).unwrap(),
                &all
            ) < tolerance,
            "{engine:?}"
        );
        assert!(largest_difference(&encoder.forward(&batch, true).unwrap(), &firsts) < tolerance, "{engine:?}");
    }
}

const PAIRS: [(&str, &str); 2] = [("a b c", "d"), ("e", "f g h a b")];

#[test]
fn the_real_base_model_equals_the_stock_bert() {
    let model = Model::load(BASE_MODEL).unwrap();
    let stock = bert::BertModel::load(stock_weights(&model), &stock_config(&model)).unwrap();
    let pairs = [("granny smith apple", "fruit"), ("knee", "leg | body part")];
    assert_same_states(&model, pairs, 1e-4, |ids, segments| stock.forward(ids, segments, None).unwrap());
}

/// The shape of the paper's own checkpoint.
#[test]
fn a_distilbert_classifier_equals_the_stock_one() {
    let (model, _folder) = tiny_model("distilbert");
    let weights = stock_weights(&model);
    let stock = distilbert::DistilBertModel::load(weights.clone(), &stock_config(&model)).unwrap();
    let states = |ids: &Tensor| stock.forward(ids, &Tensor::zeros((1, 1), DType::U8, &Device::Cpu).unwrap()).unwrap();
    // The stock model approximates GELU, which `transformers` does not.
    assert_same_states(&model, PAIRS, 2e-3, |ids, _| states(ids));

    let ids =
        Tensor::new(model.base.tokenizer.pair("a b", "c").unwrap().ids, &Device::Cpu).unwrap().unsqueeze(0).unwrap();
    let linear =
        |name, outputs, x: Tensor| candle_nn::linear(HIDDEN, outputs, weights.pp(name)).unwrap().forward(&x).unwrap();
    let pooled = linear("pre_classifier", HIDDEN, states(&ids).get_on_dim(1, 0).unwrap()).relu().unwrap();
    let logits = Typer::new(&model, &Precision::F32.into()).unwrap().logits(&[("a b", "c")]).unwrap();
    assert!(
        largest_difference(&Tensor::new(&[logits[0]], &Device::Cpu).unwrap(), &linear("classifier", 7, pooled)) < 2e-3
    );
}

#[test]
fn roberta_equals_the_stock_one() {
    let (model, _folder) = tiny_model("roberta");
    let stock = xlm_roberta::XLMRobertaModel::new(&stock_config(&model), stock_weights(&model).pp("roberta")).unwrap();
    assert_same_states(&model, PAIRS, 1e-3, |ids, _| {
        stock.forward(ids, &ids.ones_like().unwrap(), &ids.zeros_like().unwrap(), None, None, None).unwrap()
    });
}

#[test]
fn an_exported_model_gives_the_same_logits() {
    for family in FAMILIES {
        let (model, folder) = tiny_model(family);
        let exported = folder.path().join("exported");
        model.export(&exported).unwrap();
        let logits = |model: &Model| Typer::new(model, &Precision::F32.into()).unwrap().logits(&PAIRS).unwrap();
        assert_eq!(logits(&model), logits(&Model::load(exported.to_str().unwrap()).unwrap()), "{family}");
    }
}

#[test]
fn named_outputs_may_come_in_any_order() {
    let (model, folder) = tiny_model("bert");
    let mut config = config("bert");
    config["id2label"] =
        LABELS.iter().rev().enumerate().map(|(id, &label)| (id.to_string(), label_symbol(label))).collect();
    std::fs::write(folder.path().join(CONFIG), config.to_string()).unwrap();
    let logits = |model: &Model| Typer::new(model, &Precision::F32.into()).unwrap().logits(&PAIRS).unwrap()[0];
    let mut reversed = logits(&Model::load(folder.path().to_str().unwrap()).unwrap());
    reversed.reverse();
    assert_eq!(reversed, logits(&model));
}

#[test]
fn weights_of_the_wrong_shape_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let whole = write_tiny_model("bert", folder.path());
    for (name, tensor) in whole.iter().filter(|(name, _)| !name.contains("embeddings.weight")) {
        let mut weights = whole.clone();
        weights.insert(name.clone(), tensor.narrow(0, 0, 3).unwrap());
        write_tensors(&folder.path().join(WEIGHTS), &weights).unwrap();
        let typer =
            Model::load(folder.path().to_str().unwrap()).and_then(|model| Typer::new(&model, &Precision::Int8.into()));
        assert!(typer.is_err(), "{name}");
    }
}

#[test]
fn early_exits_answer_alike_on_every_device_and_as_the_last_layer_would() {
    let words = ["apple", "fruit", "sofa", "couch", "knee", "leg", "volcano", "sports car | vehicle"];
    let pairs: Vec<_> = words.iter().flat_map(|&a| words.map(|b| (a, b))).collect();
    let (model, folder) = (Model::load(super::ENGLISH_MODEL).unwrap(), tempfile::tempdir().unwrap());
    model.export(folder.path()).unwrap();
    let logits = |model: &Model, engine: Engine| Typer::new(model, &engine).unwrap().logits(&pairs).unwrap();
    let fused = logits(&model, Precision::F32.into());
    let are_close = |a: &[f32; 7], b: &[f32; 7]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-2);
    assert!(fused.iter().zip(logits(&model, Engine::gpu_on_cpu(Precision::F32))).all(|(a, b)| are_close(a, &b)));

    let whole = logits(&Model::load(folder.path().to_str().unwrap()).unwrap(), Precision::F32.into());
    let best = |logits: &[f32; 7]| super::Probabilities::softmax(*logits).best().0;
    let early = fused.iter().zip(&whole).filter(|(a, b)| !are_close(a, b)).count();
    let same = fused.iter().zip(&whole).filter(|(a, b)| best(a) == best(b)).count();
    assert!(early >= pairs.len() / 4 && same >= pairs.len() - 2, "{early} left early, {same} are the same");
}
