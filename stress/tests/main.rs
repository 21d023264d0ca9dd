//! No file makes dxlens panic, or write anything but text. `tests/browser/stress.test.mjs` does the same in WebAssembly.

use std::panic::catch_unwind;

use dxlens_stress::{exercise, fixtures, hostile, mutant};

#[test]
fn every_fixture_survives_damage() {
    let rounds = std::env::var("DXLENS_ROUNDS").map_or(16, |rounds| rounds.parse().unwrap());
    let (mut tried, mut noticed, mut failures) = (0, 0, Vec::new());
    for (path, original) in fixtures().unwrap() {
        for seed in 0..if original.len() > 100_000 { 2 } else { rounds } {
            tried += 1;
            match catch_unwind(|| exercise(&mutant(&original, seed))) {
                Ok(errors) => noticed += usize::from(!errors.is_empty()),
                Err(_) => failures.push(format!("{} with seed {seed}", path.display())),
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(noticed > 2000 && tried - noticed > 300, "{noticed} of {tried} gave an error");
}

#[test]
fn hostile_files_get_their_answers() {
    let answers = hostile::cases().map(|case| {
        println!("{}", case.name);
        (case, exercise(&case.file(1)))
    });
    let wrong: Vec<_> = answers
        .filter(|(case, errors)| !case.accepts(errors))
        .map(|(case, errors)| format!("{}: {errors:.300}", case.name))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn hostile_graphs_are_decompiled_or_refused_by_name() {
    let wrong: Vec<_> = hostile::GRAPHS.iter().filter_map(hostile::Graph::wrong_answer).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
