//! The order of fields that takes the least room.
//!
//! Rows are bins, and what starts a row brings one that is partly full. The other fields go to the bin that they fit best,
//! the largest first. Where every component has 4 bytes, no order of one struct takes fewer rows.

use std::{cmp::Reverse, collections::HashMap};

use super::{
    place, reasons,
    rules::{BufferRules, Cursor, Need, ROW, Reason},
};
use crate::model::{Buffer, BufferKind, Field};

/// A buffer with more fields than this, at all depths, is left as it is.
const MOST_FIELDS: usize = 2048;

/// Whether a member of a struct stands for its base.
pub fn is_base(field: &Field) -> bool {
    field.shape.is_none() && (field.name == "$super" || field.type_name.rsplit("::").next() == Some(&field.name))
}

/// Whether it is of a struct that has no name.
pub fn is_nameless(field: &Field) -> bool {
    field.shape.is_none() && matches!(&*field.type_name, "" | "anon" | "struct")
}

/// A field's position, and what it needs.
type Piece = (usize, Need);

fn filled<'a>(mut cursor: Cursor, pieces: impl IntoIterator<Item = &'a Piece>) -> Cursor {
    pieces.into_iter().for_each(|piece| _ = cursor.put(&piece.1));
    cursor
}

/// The bytes that are left in the last row.
fn left(end: u32) -> u32 {
    end.wrapping_neg() % ROW
}

/// `bases` are the first pieces, which stay first.
fn in_rows(start: Cursor, pieces: &[Piece], bases: usize) -> Vec<Piece> {
    let (opening, mut loose): (Vec<Piece>, Vec<_>) = pieces.iter().partition(|piece| piece.1.opens.is_some());
    loose.sort_by_cached_key(|piece| Reverse(piece.1.advance));
    let mut bins = Vec::from_iter(opening.into_iter().map(|piece| (piece.1.advance, vec![piece])));
    for piece in loose {
        // Alignment may let it in at one place of a row and not at another.
        let fit = |(at, (end, bin)): (usize, &(u32, Vec<Piece>))| {
            let first = usize::from(bin.first()?.1.opens.is_some());
            (first..=bin.len()).rev().find_map(|slot| {
                let (before, after) = bin.split_at(slot);
                let new = filled(start, before.iter().chain([&piece]).chain(after)).end;
                (new.div_ceil(ROW) == end.div_ceil(ROW)).then_some((left(new), at, slot, new))
            })
        };
        let roomy =
            bins.iter().enumerate().skip(bases.saturating_sub(1)).filter(|own| left(own.1.0) >= piece.1.advance);
        match roomy.filter_map(fit).min().and_then(|(_, at, slot, end)| Some((bins.get_mut(at)?, slot, end))) {
            Some((bin, slot, end)) => {
                bin.0 = end;
                bin.1.insert(slot, piece);
            }
            None => bins.push((piece.1.advance, vec![piece])),
        }
    }
    // Rows keep the order of their first fields, but a struct's emptiest is last: what comes next may use its rest.
    bins.sort_by_cached_key(|bin| bin.1.first().map(|piece| piece.0));
    let emptiest = bins.iter().enumerate().skip(bases).max_by_key(|own| left(own.1.0)).map(|own| own.0);
    emptiest
        .filter(|_| !start.is_outermost)
        .and_then(|at| bins.get_mut(at..))
        .into_iter()
        .for_each(|rest| rest.rotate_left(1));
    bins.into_iter().flat_map(|bin| bin.1).collect()
}

/// How far to go.
#[derive(Clone, Copy)]
struct Effort {
    /// The levels of structs that may change.
    levels: usize,
    /// A struct changes only if it then takes fewer of these.
    unit: u32,
}

fn reorder(fields: &mut Vec<Field>, start: Cursor, bases: usize, effort: Effort) {
    let Some(levels) = effort.levels.checked_sub(1) else { return };
    for field in fields.iter_mut().filter(|field| field.template_arguments.is_empty() && !field.fields.is_empty()) {
        let (inside, bases) = (start.inside(field), field.fields.iter().take_while(|own| is_base(own)).count());
        reorder(&mut field.fields, inside, bases, Effort { levels, ..effort });
    }
    let pieces = Vec::from_iter(fields.iter().map(|field| start.need(field)).enumerate());
    let mut order = pieces.clone();
    if start.rules.kind == BufferKind::Structured {
        order.sort_by_cached_key(|piece| (piece.0.min(bases), Reverse(piece.1.alignment)));
    } else {
        order = in_rows(start, &pieces, bases);
    }
    let [before, after] = [&pieces, &order].map(|all| filled(start, all).size().div_ceil(effort.unit));
    if after < before {
        *fields = order.iter().filter_map(|piece| fields.get_mut(piece.0).map(std::mem::take)).collect();
    }
}

/// Whether each struct has one order wherever it is used.
fn is_consistent<'a>(fields: &'a [Field], seen: &mut HashMap<&'a str, &'a Field>) -> bool {
    fields.iter().filter(|field| !field.fields.is_empty()).all(|field| {
        let names = |own: &'a Field| own.fields.iter().map(|member| (&member.name, &member.bit_fields));
        let first = *seen.entry(&field.type_name).or_insert(field);
        (is_nameless(field) || names(first).eq(names(field))) && is_consistent(&field.fields, seen)
    })
}

/// The buffer with its fields in a better order, changing as few levels of structs as will do. `None` if it finds none,
/// or if something other than their order places them.
pub fn tighten(buffer: &Buffer, rules: BufferRules) -> Option<Buffer> {
    let (reasons, is_packed) = (reasons(&buffer.fields, rules), rules.kind == BufferKind::Structured);
    if reasons.len() > MOST_FIELDS || reasons.iter().any(|own| matches!(own.0, Reason::Given | Reason::Elsewhere)) {
        return None;
    }
    let unit = if is_packed { 1 } else { ROW };
    let bases = buffer.fields.iter().take_while(|own| is_packed && is_base(own)).count();
    let tried = |(levels, unit)| {
        let mut own = buffer.clone();
        reorder(&mut own.fields, Cursor::outermost(rules, &[]), bases, Effort { levels, unit });
        own.size = place(&mut own.fields, rules);
        is_consistent(&own.fields, &mut HashMap::new()).then_some(own)
    };
    let is_flat = reasons.len() == buffer.fields.len();
    let efforts = [(1, unit), (2, unit), (usize::MAX, unit), (usize::MAX, 1)];
    let all = efforts.into_iter().take(if is_flat { 1 } else { efforts.len() }).filter_map(tried);
    // The size may count fields that the file does not list.
    let is_whole = tried((0, unit))?.size.div_ceil(unit) == buffer.size.div_ceil(unit);
    all.min_by_key(|own| own.size.div_ceil(unit))
        .filter(|best| is_whole && best.size.div_ceil(unit) < buffer.size.div_ceil(unit))
}
