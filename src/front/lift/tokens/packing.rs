//! Declares a signature so that FXC packs it as it was.
//!
//! A signature stores neither its order nor its arrays, and only the inputs that a pixel shader reads store their
//! interpolation.

use crate::{
    base::d3d::{Interpolation, SignatureKind, SystemValue},
    model::{
        Element, Entry, Opening,
        ir::Scalar,
        packing::signature::{self, Point, REGISTERS as ROWS},
    },
};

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
        let Some(point) = Point::of(entry.stage, kind).filter(|point| point.is_packed()) else { continue };
        if entry.signature(kind).len() > 16 * ROWS as usize {
            continue;
        }
        let all = std::mem::take(entry.signature_mut(kind));
        for stream in all.chunk_by(|a, b| a.stream == b.stream) {
            // Patch constants are not interpolated, so any two may share a row.
            let has_modes = point.is_interpolated();
            let mut elements = with_arrays(stream, has_modes);
            if has_modes {
                choose_modes(&mut elements);
            }
            let order = signature::fxc_order(&elements, point);
            entry.signature_mut(kind).extend(order.into_iter().filter_map(|at| elements.get(at).cloned()));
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
                opens: Some(Opening::Array),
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
