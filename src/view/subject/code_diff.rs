//! The lines of code that differ between two listings.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use imara_diff::{Algorithm, InternedInput, Token};

use crate::base::listing::{Listing, SpanKind};

/// Lines that are the same, shown around those that are not.
const CONTEXT: usize = 3;
/// Aligning repetitive lines takes quadratic time. This many, of both sides together, are aligned at once.
const MOST_AT_ONCE: usize = 30_000;
/// More are aligned in windows of this many from each side.
const WINDOW: usize = 2048;

/// What to say of lines that [are coarse](Lines::is_coarse).
pub const COARSE: &str =
    "The code is too long to align at once, so it was aligned in pieces. Some lines may be marked that did not change.";

/// A line of a text diff: its position in the first listing, in the second, or in both. Neither is a gap.
pub type DiffLine = [Option<usize>; 2];

/// A text diff.
#[derive(Default)]
#[non_exhaustive]
pub struct Lines {
    /// The lines that differ, and some around them.
    pub lines: Vec<DiffLine>,
    /// Whether they were aligned in windows, which finds every change and may mark more.
    pub is_coarse: bool,
}

/// Whether a span ends in a number that one added line shifts: that of a DXIL value, block or item of metadata.
fn is_numbered(kind: SpanKind, text: &str) -> bool {
    kind == SpanKind::Label || (matches!(kind, SpanKind::Value | SpanKind::Global) && text.starts_with(['%', '!']))
}

fn code_spans(listing: &Listing, line: usize) -> impl Iterator<Item = (SpanKind, &str)> {
    listing.spans(line).filter(|span| span.0 != SpanKind::Comment && !span.1.trim().is_empty())
}

/// The lines of a listing's code. Without `numbers`, they lose their comments and the numbers that shift.
fn code_lines(listing: &Listing, numbers: bool) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    (0..listing.line_count()).filter(|&line| code_spans(listing, line).next().is_some()).map(move |line| {
        let spans = listing.spans(line).map(|(kind, text)| match kind {
            SpanKind::Comment => "",
            _ if is_numbered(kind, text) => text.trim_end_matches(|digit: char| digit.is_ascii_digit()),
            _ => text,
        });
        (line, if numbers { listing.line(line).into() } else { spans.collect() })
    })
}

/// The positions of the lines that both sides have, and whether it took windows to find them.
pub(super) fn align<'a>(
    old: impl Iterator<Item = Cow<'a, str>>,
    new: impl Iterator<Item = Cow<'a, str>>,
) -> (Vec<[usize; 2]>, bool) {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let (old, new) = (&input.before, &input.after);
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old.iter().skip(head).rev().zip(new.iter().skip(head).rev()).take_while(|(a, b)| a == b).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let is_coarse = old_end.min(new_end) > head && old_end + new_end - 2 * head > MOST_AT_ONCE;
    let size = if is_coarse { WINDOW } else { MOST_AT_ONCE };
    let mut pairs: Vec<_> = (0..head).map(|at| [at, at]).collect();
    let [mut from, mut to] = [head; 2];
    while from < old_end && to < new_end {
        let ends @ [old_stop, new_stop] = [old_end.min(from + size), new_end.min(to + size)];
        let mut found = common([old.get(from..old_stop), new.get(to..new_stop)].map(Option::unwrap_or_default));
        // What lines up near a window's end may do so by chance. It is tried again in the next.
        let sure = found.partition_point(|&[a, b]| a.max(b) < size / 4 * 3);
        let next = match sure.checked_sub(1).and_then(|last| found.get(last)) {
            Some(&[a, b]) if ends != [old_end, new_end] && a.max(b) >= size / 4 => {
                found.truncate(sure);
                [from + a + 1, to + b + 1]
            }
            _ => ends,
        };
        pairs.extend(found.into_iter().map(|[a, b]| [from + a, to + b]));
        [from, to] = next;
    }
    pairs.extend((0..tail).map(|on| [old_end + on, new_end + on]));
    (pairs, is_coarse)
}

/// The positions of the lines that two windows share.
fn common([old, new]: [&[Token]; 2]) -> Vec<[usize; 2]> {
    // Numbered afresh, so that the work depends on the windows alone.
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|token| token.0));
    input.update_after(new.iter().map(|token| token.0));
    let diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
    let kept = (0..old.len()).filter(|&at| !diff.is_removed(at as u32));
    kept.zip((0..new.len()).filter(|&at| !diff.is_added(at as u32))).map(Into::into).collect()
}

/// Drops the pairs that are alike but for their numbers, where those name other values or blocks than before.
fn drop_rewired(pairs: &mut Vec<[usize; 2]>, [a, b]: [&Listing; 2], [before, after]: [&[usize]; 2]) {
    let functions = |listing: &Listing| -> Vec<usize> {
        (0..listing.line_count()).filter(|&line| listing.line(line).starts_with("define ")).collect()
    };
    let (old_starts, new_starts) = (functions(a), functions(b));
    // Each name with its function, and whether the line defines it.
    fn names<'l>(
        listing: &'l Listing,
        starts: &[usize],
        line: Option<&usize>,
    ) -> impl Iterator<Item = ((usize, &'l str), bool)> + use<'l> {
        let line = line.copied().unwrap_or(usize::MAX);
        let function = starts.partition_point(|&start| start <= line);
        let is_local = |(kind, text): (SpanKind, &str)| is_numbered(kind, text) && !text.starts_with('!');
        let spans = code_spans(listing, line).enumerate().filter(move |span| is_local(span.1));
        spans.map(move |(at, (_, text))| ((function, text.trim_start_matches('%')), at == 0))
    }
    let both =
        |&[old, new]: &[usize; 2]| names(a, &old_starts, before.get(old)).zip(names(b, &new_starts, after.get(new)));
    let defined = pairs.iter().flat_map(both).filter(|(old, _)| old.1);
    let mut partners: HashMap<_, _> = defined.map(|(old, new)| (old.0, new.0)).collect();
    let mut taken: HashSet<_> = partners.values().copied().collect();
    // A value whose own line changed goes with what first stands in its place.
    pairs.retain(|pair| {
        both(pair).all(|((old, _), (new, _))| match partners.get(&old) {
            Some(partner) => *partner == new,
            None => taken.insert(new) && partners.insert(old, new).is_none(),
        })
    });
}

/// The lines of code that differ, with some around them. The comments at the top are left to the table of changes.
pub fn code(listings: [&Listing; 2], numbers: bool) -> Lines {
    // Only DXIL renumbers.
    let numbers = numbers || !listings.iter().any(|listing| listing.text().contains("\ntarget triple"));
    let [(before, old), (after, new)] =
        listings.map(|listing| code_lines(listing, numbers).unzip::<_, _, Vec<_>, Vec<_>>());
    let (mut pairs, is_coarse) = align(old.into_iter(), new.into_iter());
    if !numbers {
        drop_rewired(&mut pairs, listings, [&before, &after]);
    }
    Lines { lines: with_context(pairs, [&before, &after]), is_coarse }
}

/// The lines that are in no pair, with some around them. A pair has positions in the lists of each side's lines.
pub(super) fn with_context(pairs: Vec<[usize; 2]>, [before, after]: [&[usize]; 2]) -> Vec<DiffLine> {
    let (mut hunks, mut next) = (Vec::new(), [0, 0]);
    for pair @ [old, new] in pairs.into_iter().chain([[before.len(), after.len()]]) {
        let [from, to] = next;
        hunks.extend((pair != next).then_some([from..old, to..new]));
        next = [old + 1, new + 1];
    }
    let (mut lines, mut done) = (Vec::new(), 0);
    let same = |old: usize, new: usize| [before.get(old).copied(), after.get(new).copied()];
    for (number, [removed, added]) in hunks.iter().enumerate() {
        let leading = (removed.start - done).min(CONTEXT);
        lines.extend((removed.start - leading > done).then_some([None, None]));
        lines.extend((1..=leading).rev().map(|back| same(removed.start - back, added.start - back)));
        lines
            .extend(removed.clone().map(|at| same(at, usize::MAX)).chain(added.clone().map(|at| same(usize::MAX, at))));
        let trailing = (hunks.get(number + 1).map_or(before.len(), |[next, _]| next.start) - removed.end).min(CONTEXT);
        lines.extend((0..trailing).map(|on| same(removed.end + on, added.end + on)));
        done = removed.end + trailing;
    }
    lines
}

/// A diff line's sign and text.
pub fn line([before, after]: [&Listing; 2], line: DiffLine) -> (&'static str, &str) {
    match line {
        [None, None] => ("…", ""),
        [Some(at), None] => ("-", before.line(at)),
        [old, Some(at)] => (if old.is_some() { " " } else { "+" }, after.line(at)),
    }
}

/// The lines that differ, each after its sign.
pub fn text(listings: [&Listing; 2]) -> String {
    let Lines { lines, is_coarse } = code(listings, false);
    let lines =
        is_coarse.then_some(("", COARSE)).into_iter().chain(lines.into_iter().map(|found| line(listings, found)));
    lines.flat_map(|(sign, text)| [sign, text, "\n"]).collect()
}
