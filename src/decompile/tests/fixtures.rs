//! Every fixture does the same after each pass as before it.

use std::{
    collections::HashSet,
    env, fs,
    path::{Path, PathBuf},
};

use super::{interpret::run, trace::Trace};
use crate::{
    base::limits::Budget,
    file::ShaderFile,
    front::lift,
    model::{
        Form, Format,
        ir::{Effect, Function, Module, Op, Role, Scalar, passes},
    },
};

/// A function with more nodes is run on one seed.
const LARGE: usize = 10_000;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// Every compiled shader in or under a path.
fn compiled(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| compiled(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "cso").then_some(path)),
    }
}

/// `None` unless it is a program.
pub fn lifted(path: &Path) -> Option<Module> {
    let file = ShaderFile::pick(&fs::read(path).unwrap().as_slice(), None).ok()?;
    (file.shader().profile.is_some()
        && file.shader().format != Format::RootSignature
        && !file.shader().has_errors()
        && file.shader().form != Form::Reflection)
        .then(|| {
            let module = lift(file.bytes(), file.shader(), &Budget::for_input(4 * file.bytes().len()));
            module.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        })
}

/// `DXLENS_ROUNDS` sets how many.
fn traces(module: &Module, f: &Function, is_large: bool) -> Vec<Trace> {
    let seeds = env::var("DXLENS_ROUNDS").map_or(8, |rounds| rounds.parse().unwrap());
    (0..if is_large { 1 } else { seeds }).map(|seed| run(f, &module.variables, seed)).collect()
}

fn difference(f: &Function, before: &[Trace], after: &[Trace]) -> Option<String> {
    let tolerance = if f.nodes.iter().any(|node| node.ty == Scalar::Float(16)) { 2e-2 } else { 1e-3 };
    let mut pairs = before.iter().zip(after).enumerate();
    pairs.find_map(|(seed, (before, after))| Some(format!("seed {seed}\n{}", before.difference(after, tolerance)?)))
}

#[test]
fn each_pass_keeps_what_every_fixture_does() {
    let (mut faults, mut introduced) = (Vec::new(), HashSet::new());
    let (mut functions, mut runs, mut useful) = (0, 0, 0);
    for path in compiled(FIXTURES.into()) {
        let (name, Some(module)) = (path.display(), lifted(&path)) else { continue };
        for mut f in module.functions.iter().filter(|f| f.role != Role::Declared).cloned() {
            let is_large = f.nodes.len() > LARGE;
            let mut before = traces(&module, &f, is_large);
            (functions, runs) = (functions + 1, runs + before.len());
            useful += before.iter().filter(|trace| trace.has_ended && trace.has_written()).count();
            for (pass, apply) in passes::ALL {
                let known = f.nodes.len();
                apply(&mut f);
                introduced.extend(f.nodes.iter().skip(known).map(|node| node.op));
                let after = traces(&module, &f, is_large);
                let fault = difference(&f, &before, &after);
                faults.extend(fault.map(|fault| format!("{name}, {}, {pass}, {fault}", f.declared.name)));
                before = after;
            }
        }
    }
    eprintln!("{functions} functions; {useful} of {runs} runs reach their end and write something");
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults.join("\n"));
    assert!(functions >= 250 && useful * 10 >= runs * 9);
    use Op::*;
    let vectors = [Product, Submatrix, Dot, Cross, Normalize, Length, Reflect];
    let scalars = [Lerp, Clamp, Power, NaturalExp, NaturalLog, SmoothStep, Fmod, Atan2, Step, Sign, Negate, BitNot];
    let untried = Vec::from_iter(vectors.into_iter().chain(scalars).filter(|op| !introduced.contains(op)));
    assert_eq!(untried, [], "no fixture makes a pass introduce these");
}

/// Whether a wrong last pass is caught.
fn is_caught(name: &str, wrong: impl Fn(&mut Function)) -> bool {
    let module = lifted(&Path::new(FIXTURES).join(format!("{name}.cso"))).unwrap();
    let mut f = module.functions[0].clone();
    passes::ALL.iter().for_each(|(_, pass)| pass(&mut f));
    let before = traces(&module, &f, false);
    wrong(&mut f);
    difference(&f, &before, &traces(&module, &f, false)).is_some()
}

#[test]
fn a_pass_that_swaps_operands_is_caught() {
    use Op::*;
    let cases = [
        ("dxil/forward_ps", &[Subtract, Divide, Cross, Power, Lerp][..]),
        ("decompile/intrinsics", &[Subtract, Reflect, Atan2, Fmod, Step, SmoothStep, ShiftRight]),
    ];
    for (name, op) in cases.into_iter().flat_map(|(name, ops)| ops.iter().map(move |&op| (name, op))) {
        let swap =
            |f: &mut Function| f.nodes.iter_mut().filter(|node| node.op == op).for_each(|node| node.args.swap(0, 1));
        assert!(is_caught(name, swap), "{name}: {op:?}");
    }
    let harmless = |f: &mut Function| {
        f.nodes.iter_mut().filter(|node| node.op.is_commutative()).for_each(|node| node.args.swap(0, 1));
    };
    assert!(!is_caught("dxil/forward_ps", harmless));
}

#[test]
fn a_pass_that_loses_a_sign_a_lane_or_a_write_is_caught() {
    assert!(is_caught("decompile/intrinsics", |f| f.nodes.iter_mut().for_each(|node| node.signed = Some(false))));
    assert!(is_caught("dxil/forward_ps", |f| {
        f.nodes.iter_mut().filter(|node| node.op == Op::Sampling).for_each(|node| node.args[2].reverse());
    }));
    for op in [Op::Store, Op::Discard] {
        assert!(is_caught("dxil/forward_ps", |f| {
            let last = f.nodes.ids().rfind(|&id| f.nodes[id].op == op && f.nodes[id].effect == Effect::Write);
            f.blocks.iter_mut().for_each(|block| block.nodes.retain(|&id| Some(id) != last));
        }));
    }
}
