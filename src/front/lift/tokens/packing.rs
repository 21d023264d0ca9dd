//! Gives elements the interpolation by which FXC packs them as they were.
//!
//! Only the inputs that a pixel shader reads store theirs. But elements with different modes never share a row, so a
//! row that starts with an element for which an earlier row had room shows that the source had one.

use crate::{
    base::d3d::{Interpolation, ShaderKind, SignatureKind, SystemValue},
    model::{Element, Entry, ir::Scalar},
};

/// The modes of every Shader Model from 4.0 on, the least surprising first.
const MODES: [Interpolation; 5] = [
    Interpolation::LINEAR,
    Interpolation::CONSTANT,
    Interpolation::CENTROID,
    Interpolation::NO_PERSPECTIVE,
    Interpolation::NO_PERSPECTIVE_CENTROID,
];

pub fn with_modes(entry: &Entry) -> Entry {
    let mut entry = entry.clone();
    let is_packed = |kind| {
        !matches!(
            (entry.stage, kind),
            (ShaderKind::VERTEX, SignatureKind::Input) | (ShaderKind::PIXEL, SignatureKind::Output)
        )
    };
    for kind in
        Vec::from_iter([SignatureKind::Input, SignatureKind::Output].into_iter().filter(|&kind| is_packed(kind)))
    {
        (0..4).for_each(|stream| choose(entry.signature_mut(kind), stream));
    }
    entry
}

struct Row {
    register: u32,
    free: u32,
    /// The columns of its first element.
    first: u32,
    mode: Option<Interpolation>,
}

fn choose(elements: &mut [Element], stream: u32) {
    let is_own = |element: &Element| element.stream == stream && element.system_value == SystemValue::NONE;
    let mut rows = Vec::from_iter((0..32).filter_map(|register| {
        let held = elements
            .iter()
            .filter(|element| element.stream == stream && (0..4).any(|at| element.holds(4 * register + at)));
        let is_integer = held.clone().any(|element| !Scalar::of(element.component_type).is_float());
        let stored = held.clone().map(|element| element.interpolation).find(|&mode| mode != Interpolation::UNDEFINED);
        Some(Row {
            register,
            free: 4u32.saturating_sub(held.clone().map(|element| element.columns).sum()),
            first: held.filter(|element| is_own(element)).min_by_key(|element| element.column)?.columns,
            mode: stored.or(is_integer.then_some(Interpolation::CONSTANT)),
        })
    }));
    for at in 0..rows.len() {
        let Some(row) = rows.get(at).filter(|row| row.mode.is_none()) else { continue };
        let would_join = |other: &&Row| {
            if other.register < row.register { row.first <= other.free } else { other.first <= row.free }
        };
        let is_free = |mode: &Interpolation| rows.iter().filter(would_join).all(|other| other.mode != Some(*mode));
        let mode = MODES.into_iter().find(is_free);
        rows.get_mut(at).into_iter().for_each(|row| row.mode = mode);
    }
    for element in
        elements.iter_mut().filter(|element| is_own(element) && Scalar::of(element.component_type).is_float())
    {
        let row = rows.iter().find(|row| Some(row.register) == element.register);
        element.interpolation = row.and_then(|row| row.mode).unwrap_or(element.interpolation);
    }
}
