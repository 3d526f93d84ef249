//! `index`: a stored index stands for its ontology, and a stale or damaged one is refused.

use rand::{Rng, SeedableRng};

use crate::support::{Outcome, Scratch, case, shop};

const GERMAN: &str = "Geige\nTrompete\nSchlagzeug\nBlasinstrument\nStreichinstrument\nKlavier\nQuerflöte\n";

#[test]
fn an_index_stands_for_its_ontology_on_either_side_of_every_command() {
    let (scratch, [source, target, reference]) = (Scratch::new(), case("transport"));
    scratch.succeed(&["index", &source, "-o", "source.relata"]);
    scratch.succeed(&["index", &target, "-o", "target.relata"]);
    for command in [
        &["match", "SOURCE", "TARGET"][..],
        &["match", "TARGET", "SOURCE", "--homes=all", "--background", "SOURCE"],
        &["map", "SOURCE", "TARGET", "--leaves"],
        &["refine", "SOURCE", "TARGET", &reference],
        &["evaluate", &reference, &reference, "--source", "SOURCE", "--target", "TARGET"],
    ] {
        let run = |source: &str, target: &str| {
            let side = |argument| [("SOURCE", source), ("TARGET", target)].into_iter().find(|it| it.0 == argument);
            scratch.succeed(&Vec::from_iter(command.iter().map(|&it| side(it).map_or(it, |it| it.1)))).stdout
        };
        let expected = run(&source, &target);
        assert_eq!(run(&source, "target.relata"), expected, "{command:?}");
        assert_eq!(run("source.relata", "target.relata"), expected, "{command:?}");
    }
}

#[test]
fn an_index_keeps_a_table_s_rows_and_serves_lists_and_branches() {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    scratch.succeed(&["index", &source, "-o", "shop.relata"]);
    scratch.succeed(&["index", &target, "-o", "catalogue"]);
    scratch.write("terms.txt", "sofa\nlawnmower\ntulip bulbs\n");
    scratch.succeed(&["index", "terms.txt", "-o", "terms.relata"]);
    for (plain, indexed) in [(&*source, "shop.relata"), ("terms.txt", "terms.relata")] {
        for flag in ["--top=3", "--branch=Garden"] {
            let expected = scratch.succeed(&["map", plain, &target, flag]).stdout;
            assert_eq!(scratch.succeed(&["map", indexed, "catalogue", flag]).stdout, expected);
        }
    }
    let named = scratch.run(&["map", "shop.relata", &target, "--source-column", "label=Name"]);
    assert!(named.error().contains("name them to `relata index`"));
}

/// So many synonyms and definitions that their embeddings are estimated.
fn large(prefix: &str, lends_names: bool) -> String {
    let things = [("sofa", "couch"), ("car", "automobile"), ("doctor", "physician"), ("bicycle", "bike")];
    let kinds = ["small", "old", "wooden", "painted", "broken", "rented"];
    let classes = (0..1200).map(|number| {
        let ((word, synonym), kind) = (things[number % 4], kinds[number / 4 % 6]);
        let [name, other] = if lends_names { [word, synonym] } else { [synonym, word] };
        let synonym = if lends_names { format!("{other} {kind} no {}", number / 24) } else { format!("item {number}") };
        format!(
            ":{prefix}{number} a owl:Class ; rdfs:label \"{kind} {name} {}\" ; skos:altLabel \"{synonym}\" ;
               skos:definition \"A {word} that is {kind}.\" .\n",
            number / 24
        )
    });
    classes.collect()
}

#[test]
fn estimated_synonyms_and_definitions_match_and_are_stored_alike() {
    let scratch = Scratch::new();
    scratch.turtle("a.ttl", &large("a", true));
    scratch.turtle("b.ttl", &large("b", false));
    scratch.succeed(&["index", "b.ttl", "-o", "b.relata"]);
    let found = scratch.alignment(&["match", "a.ttl", "b.ttl", "--relations=equivalence"]);
    let right = found.correspondences().iter().filter(|cell| cell.source.replace("/a", "/b") == cell.target).count();
    assert!(right >= 1100, "{right} of {}", found.correspondences().len());
    assert_eq!(scratch.alignment(&["match", "a.ttl", "b.relata", "--relations=equivalence"]), found);
}

#[test]
fn any_damage_to_an_index_is_refused_by_name() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    scratch.succeed(&["index", &target, "-o", "whole.relata"]);
    let (whole, random) =
        (std::fs::read(scratch.path("whole.relata")).unwrap(), &mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let places =
        (0..48).step_by(3).chain([(); 12].map(|()| random.random_range(0..whole.len()))).chain([whole.len() - 1]);
    for place in places {
        let mut flipped = whole.clone();
        flipped[place] ^= 4;
        for bytes in [&flipped, &whole[..place]] {
            scratch.write("bad.relata", bytes);
            let outcome = scratch.run(&["match", &source, "bad.relata"]);
            assert!(outcome.error().contains("bad.relata: this index is") && outcome.error().contains("relata index"));
        }
    }
    let file = std::fs::File::open(scratch.path("whole.relata")).unwrap();
    assert!(Outcome::of(scratch.command(&["match", &source, "-"]).stdin(file)).error().contains("not packed or piped"));
    assert!(scratch.run(&["index", "whole.relata", "-o", "whole.relata"]).error().contains("is an input"));
}

#[test]
fn an_index_is_tied_to_its_model_unless_the_other_side_s_language_chooses_another() {
    let (scratch, [source, target, reference]) = (Scratch::new(), case("instruments"));
    scratch.succeed(&["index", &target, "-o", "english.relata"]);
    for command in [
        &["match", &source, "english.relata", "--model=multilingual"][..],
        &["map", &source, "english.relata", "--precision=f32"],
        &["refine", &source, "english.relata", &reference, "--model=multilingual"],
    ] {
        assert!(
            scratch.run(command).error().contains("english.relata: this index is stale: it was made with the English")
        );
    }
    scratch.write("german.txt", GERMAN);
    scratch.succeed(&["index", &target, "-o", "multilingual.relata", "--model=multilingual"]);
    let [plain, renewed, stored] =
        [&target, "english.relata", "multilingual.relata"].map(|it| scratch.succeed(&["map", "german.txt", it]));
    assert!(renewed.stdout == plain.stdout && stored.stdout == plain.stdout);
    assert!(renewed.stderr.contains("embedded anew") && !stored.stderr.contains("embedded anew"));
}
