//! One source does the same whichever compiler built it, and for whichever Shader Model.

use std::path::Path;

use super::{
    fixtures::{FIXTURES, lifted},
    interpret::run,
    trace::{Trace, Value},
};
use crate::model::ir::passes;

/// The numbers that a shader returns, after all passes.
fn results(name: &str, seed: u64) -> Vec<Value> {
    let module = lifted(&Path::new(FIXTURES).join(format!("generations/{name}.cso"))).unwrap();
    let mut f = module.functions[0].clone();
    passes::ALL.iter().for_each(|(_, pass)| pass(&mut f));
    let Trace { mut events, has_ended } = run(&f, &module.variables, seed);
    assert!(has_ended, "{name}");
    events.pop().unwrap().operands
}

#[test]
fn older_builds_return_what_the_dxil_build_does() {
    let pairs = [("floats", "30"), ("floats", "50"), ("integers", "40"), ("integers", "50"), ("doubles", "50")];
    for ((source, model), seed) in pairs.into_iter().flat_map(|pair| (0..48).map(move |seed| (pair, seed))) {
        let [expected, found] = ["60", model].map(|model| results(&format!("{source}_ps{model}"), seed));
        assert_eq!(expected.iter().filter_map(Value::bits).count(), 4);
        let is_same = expected.len() == found.len() && expected.iter().zip(&found).all(|(a, b)| a.allows(b, 1e-3));
        assert!(is_same, "{source}_ps{model}, seed {seed}: {found:x?} is not {expected:x?}");
    }
}
