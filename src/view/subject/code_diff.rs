//! The lines of code that differ between two listings.

use std::borrow::Cow;

use imara_diff::{Algorithm, InternedInput};

use crate::base::listing::{Listing, SpanKind};

/// Lines that are the same, shown around those that are not.
const CONTEXT: usize = 3;

/// A line of a text diff: its position in the first listing, in the second, or in both. Neither is a gap.
pub type DiffLine = [Option<usize>; 2];

/// The lines of a listing's code. Without `numbers`, DXIL's values and metadata lose theirs, which one added line shifts.
fn code_lines(listing: &Listing, numbers: bool) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let is_code =
        |&line: &usize| listing.spans(line).any(|span| span.0 != SpanKind::Comment && !span.1.trim().is_empty());
    (0..listing.line_count()).filter(is_code).map(move |line| {
        let spans = listing.spans(line).map(|(kind, text)| match kind {
            SpanKind::Label => text.trim_end_matches(|digit: char| digit.is_ascii_digit()),
            SpanKind::Value | SpanKind::Global if text.starts_with(['%', '!']) => {
                text.trim_end_matches(|digit: char| digit.is_ascii_digit())
            }
            SpanKind::Comment => "",
            _ => text,
        });
        (line, if numbers { listing.line(line).into() } else { spans.collect() })
    })
}

/// The lines of code that differ, with some around them. The comments at the top are left to the table of changes.
pub fn code(listings: [&Listing; 2], numbers: bool) -> Vec<DiffLine> {
    let [(before, old), (after, new)] =
        listings.map(|listing| code_lines(listing, numbers).unzip::<_, _, Vec<_>, Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(old.into_iter());
    input.update_after(new.into_iter());
    let diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
    let hunks: Vec<_> = diff
        .hunks()
        .map(|hunk| [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize))
        .collect();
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
    let lines = code(listings, false).into_iter().map(|found| line(listings, found));
    lines.flat_map(|(sign, text)| [sign, text, "\n"]).collect()
}
