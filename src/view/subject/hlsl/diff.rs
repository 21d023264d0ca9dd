//! The lines of HLSL that differ between two shaders, whatever their locals are called.
//!
//! Lines are first aligned without the names of locals. Each local before is then paired with the one after that most
//! often stands in its place, and takes its name. Last, the lines are aligned again with the pairs told apart, so a line
//! that reads another variable than before does differ.

use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use super::{Outcome, named::Hlsl, reconstruction::Reconstruction};
use crate::{
    back::hlsl::names,
    model::ir::Arena,
    view::subject::code_diff::{self, DiffLine, Lines},
};

pub struct Difference {
    pub lines: Lines,
    /// The same lines, each after its sign.
    pub text: String,
    sides: [Hlsl; 2],
    /// What the locals before are called here.
    names: HashMap<usize, String>,
}

fn aligned<N: AsRef<str>>(
    [old, new]: [&Reconstruction; 2],
    name: impl Fn(usize, usize) -> N,
) -> (Vec<[usize; 2]>, bool) {
    // A block that has moved into an `if` is the same block.
    let key = |own: &Reconstruction, side, line| {
        Cow::from(own.shape(line, |symbol| name(side, symbol)).trim_start().to_owned())
    };
    code_diff::align(
        (0..old.line_count()).map(|line| key(old, 0, line)),
        (0..new.line_count()).map(|line| key(new, 1, line)),
    )
}

/// The local after that each one before has become.
fn partners(sides @ [old, new]: [&Reconstruction; 2]) -> HashMap<usize, usize> {
    let mut votes: HashMap<[usize; 2], usize> = HashMap::new();
    for [before, after] in aligned(sides, |_, _| "$").0 {
        let both = old.mentions_in(&old.extent(before)).iter().zip(new.mentions_in(&new.extent(after)));
        for (a, b) in both.filter(|(a, b)| old.is_local(a.symbol) && new.is_local(b.symbol)) {
            *votes.entry([a.symbol, b.symbol]).or_default() += 1;
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));
    // One whose every line has changed goes with its namesake, if that is left.
    let locals =
        |own: &'_ Reconstruction| Vec::from_iter((0..own.symbols.len()).filter(|&symbol| own.is_local(symbol)));
    let by_name: HashMap<_, _> =
        locals(new).into_iter().filter_map(|at| Some((&new.symbols.get(at)?.name, at))).collect();
    let namesakes = locals(old).into_iter().filter_map(|at| Some([at, *by_name.get(&old.symbols.get(at)?.name)?]));
    let (mut partners, mut is_taken) = (HashMap::new(), Arena::<bool>::filled(new.symbols.len()));
    for [before, after] in votes.into_iter().map(|vote| vote.0).chain(namesakes) {
        if !partners.contains_key(&before) && !std::mem::replace(&mut is_taken[after], true) {
            partners.insert(before, after);
        }
    }
    partners
}

impl Difference {
    /// The error says why the listings must be compared instead.
    pub fn of([before, after]: [&Outcome; 2]) -> Result<Self, String> {
        fn whole<'a>(side: &'a Outcome, name: &str) -> Result<&'a Hlsl, String> {
            let own = side.as_ref().map_err(|reason| format!("{name} has no HLSL: {reason}"))?;
            own.gaps().first().map_or(Ok(own), |gap| Err(format!("the HLSL of {name} is not whole: {gap}")))
        }
        let mut made = Self::new([whole(before, "Before")?, whole(after, "After")?]);
        let coarse = made.lines.is_coarse.then(|| ("", code_diff::COARSE.into()));
        let lines = coarse.into_iter().chain(made.lines.lines.iter().map(|&line| made.line(line)));
        made.text = lines.map(|(sign, text)| [sign, &text, "\n"].concat()).collect();
        Ok(made)
    }

    fn new([before, after]: [&Hlsl; 2]) -> Self {
        let sides @ [old, new] = [&*before.own, &*after.own];
        let partners = partners(sides);
        let (pairs, is_coarse) = aligned(sides, |side, symbol| match partners.get(&symbol) {
            _ if side == 1 => format!("${symbol}$"),
            Some(partner) => format!("${partner}$"),
            None => format!("$-{symbol}$"),
        });
        let [first, second] = sides.map(|own| Vec::from_iter(0..own.line_count()));
        let lines = Lines { lines: code_diff::with_context(pairs, [&first, &second]), is_coarse };
        // One without a partner must not pass for another that has its name now.
        let taken: HashSet<&str> =
            (0..new.symbols.len()).filter(|&symbol| new.is_local(symbol)).map(|symbol| after.name(symbol)).collect();
        let name = |symbol: usize| match (partners.get(&symbol), before.name(symbol)) {
            (Some(&partner), _) => after.name(partner).into(),
            (None, own) if taken.contains(own) => names::typed(&format!("{own}_before"), |name| taken.contains(name)),
            (None, own) => own.into(),
        };
        let names = (0..old.symbols.len())
            .filter(|&symbol| old.is_local(symbol))
            .map(|symbol| (symbol, name(symbol)))
            .collect();
        Self { lines, text: String::new(), sides: [before.clone(), after.clone()], names }
    }

    /// A line's sign and text.
    pub fn line(&self, line: DiffLine) -> (&'static str, String) {
        let [before, after] = &self.sides;
        let name = |symbol| Some(self.names.get(&symbol).map_or(before.name(symbol), String::as_str));
        match line {
            [None, None] => ("…", String::new()),
            [Some(at), None] => ("-", before.own.spelled(before.own.extent(at), name)),
            [old, Some(at)] => (if old.is_some() { " " } else { "+" }, after.line(at)),
        }
    }
}
