//! Declares a signature so that FXC packs it as it was.
//!
//! FXC puts an element in the row that has most room, among those with its interpolation, and starts a row if none has
//! enough. An array always starts rows. But a signature stores neither its order nor its arrays, and only the inputs that
//! a pixel shader reads store their interpolation.

use crate::{
    base::d3d::{Interpolation, ShaderKind, SignatureKind, SystemValue},
    model::{Element, Entry, ir::Scalar},
};

/// The rows of a signature.
const ROWS: u32 = 32;
/// The modes of every Shader Model from 4.0 on, the least surprising first.
const MODES: [Interpolation; 5] = [
    Interpolation::LINEAR,
    Interpolation::CONSTANT,
    Interpolation::CENTROID,
    Interpolation::NO_PERSPECTIVE,
    Interpolation::NO_PERSPECTIVE_CENTROID,
];

pub fn declarable(entry: &Entry) -> Entry {
    let mut entry = entry.clone();
    for kind in [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchConstant] {
        let is_unpacked = matches!(
            (entry.stage, kind),
            (ShaderKind::VERTEX, SignatureKind::Input) | (ShaderKind::PIXEL, SignatureKind::Output)
        );
        if is_unpacked || entry.signature(kind).len() > 16 * ROWS as usize {
            continue;
        }
        let all = std::mem::take(entry.signature_mut(kind));
        for stream in all.chunk_by(|a, b| a.stream == b.stream) {
            // Patch constants are not interpolated, so any two may share a row.
            let has_modes = kind != SignatureKind::PatchConstant;
            let mut elements = with_arrays(stream, has_modes);
            if has_modes {
                choose_modes(&mut elements);
            }
            entry.signature_mut(kind).extend(in_order(elements, has_modes));
        }
    }
    entry
}

fn is_plain(element: &Element) -> bool {
    element.system_value == SystemValue::NONE
}

fn is_float(element: &Element) -> bool {
    Scalar::of(element.component_type).is_float()
}

fn held(elements: &[Element], row: u32) -> impl Iterator<Item = &Element> + Clone {
    elements.iter().filter(move |element| {
        element.register.is_some_and(|first| (first..first.saturating_add(element.rows)).contains(&row))
    })
}

fn room(elements: &[Element], row: u32) -> u32 {
    4u32.saturating_sub(held(elements, row).map(|element| element.columns).sum())
}

/// Joins rows that follow each other as an array's do, if alone one of them would have gone into an earlier row.
fn with_arrays(stored: &[Element], has_modes: bool) -> Vec<Element> {
    let (starts, rest): (Vec<_>, Vec<_>) =
        stored.iter().partition(|element| element.column == Some(0) && is_plain(element));
    let follows = |a: &&Element, b: &&Element| {
        let shape = |it: &Element| (it.semantic.to_ascii_uppercase(), it.columns, it.component_type, it.min_precision);
        let modes = [a, b].map(|it| it.interpolation);
        shape(a) == shape(b)
            && (modes[0] == modes[1] || modes.contains(&Interpolation::UNDEFINED))
            && a.register.map(|first| first.saturating_add(a.rows)) == b.register
            && a.indices.last().map(|last| last.saturating_add(1)) == b.indices.first().copied()
    };
    let would_fit = |element: &&Element| {
        let is_alike = |row| held(stored, row).any(|other| !has_modes || is_float(other) == is_float(element));
        (0..element.register.unwrap_or(0).min(ROWS)).any(|row| room(stored, row) >= element.columns && is_alike(row))
    };
    let mut elements: Vec<Element> = rest.into_iter().cloned().collect();
    for run in starts.chunk_by(follows) {
        match run {
            [first, _, ..] if run.iter().any(would_fit) => elements.push(Element {
                rows: run.iter().map(|it| it.rows).sum(),
                indices: run.iter().flat_map(|it| it.indices.clone()).collect(),
                interpolation: run.iter().map(|it| it.interpolation).max().unwrap_or_default(),
                ..(*first).clone()
            }),
            _ => elements.extend(run.iter().copied().cloned()),
        }
    }
    elements.sort_by_key(|element| element.id);
    elements
}

/// Gives each row a mode that keeps it apart from the earlier rows that have room for its first element.
fn choose_modes(elements: &mut [Element]) {
    let stored = |row| {
        let known =
            held(elements, row).map(|element| element.interpolation).find(|&mode| mode != Interpolation::UNDEFINED);
        known.or(held(elements, row).any(|element| !is_float(element)).then_some(Interpolation::CONSTANT))
    };
    let mut modes = Vec::from_iter((0..ROWS).map(stored));
    let first = |row| held(elements, row).find(|element| element.column == Some(0));
    let rooms =
        Vec::from_iter((0..ROWS).map(|row| {
            (room(elements, row), first(row).filter(|it| is_plain(it) && it.rows == 1).map(|it| it.columns))
        }));
    for (row, &(own_room, own_first)) in rooms.iter().enumerate() {
        let would_join = |other: usize, &(room, first): &(u32, Option<u32>)| {
            if other < row {
                own_first.is_some_and(|columns| columns <= room)
            } else {
                first.is_some_and(|columns| columns <= own_room)
            }
        };
        let taken = Vec::from_iter(
            rooms.iter().zip(&modes).enumerate().filter(|it| would_join(it.0, it.1.0)).map(|it| *it.1.1),
        );
        let above = first(row as u32).and_then(|it| *modes.get(it.register? as usize)?);
        let free = above.or_else(|| MODES.into_iter().find(|&mode| !taken.contains(&Some(mode))));
        modes.get_mut(row).into_iter().for_each(|mode| *mode = mode.or(free));
    }
    for element in elements.iter_mut().filter(|element| is_plain(element) && is_float(element)) {
        let mode = element.register.and_then(|row| *modes.get(row as usize)?);
        element.interpolation = mode.unwrap_or(element.interpolation);
    }
}

/// Takes next an element that would now go where it lies. Filling a row early never sends another astray.
fn in_order(mut left: Vec<Element>, has_modes: bool) -> Vec<Element> {
    let mut placed: Vec<Element> = Vec::new();
    let mode = |element: &Element| match element.interpolation {
        _ if !has_modes || !is_float(element) => Interpolation::CONSTANT,
        Interpolation::UNDEFINED => Interpolation::LINEAR,
        mode => mode,
    };
    while !left.is_empty() {
        let rooms =
            Vec::from_iter((0..ROWS).filter_map(|row| Some((row, room(&placed, row), held(&placed, row).next()?))));
        let goes_home = |element: &Element| {
            // What the system generates must be declared last.
            let is_last = [SystemValue::IS_FRONT_FACE, SystemValue::SAMPLE_INDEX].contains(&element.system_value);
            let best = rooms.iter().rev().filter(|it| !is_last && mode(it.2) == mode(element)).max_by_key(|it| it.1);
            best.is_some_and(|it| (element.register, element.column) == (Some(it.0), Some(4 - it.1)))
        };
        let next = left
            .iter()
            .position(goes_home)
            .or_else(|| left.iter().position(|element| element.column.unwrap_or(0) == 0));
        placed.push(left.remove(next.unwrap_or(0)));
    }
    placed
}
