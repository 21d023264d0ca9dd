//! Puts shaders in the order of a pipeline.

use crate::{
    base::{
        d3d::ShaderKind,
        macros::{apply, model},
    },
    format::root_signature::RootSignature,
    model::{Entry, Form, Format, Shader},
};

const CLASSIC: [ShaderKind; 5] =
    [ShaderKind::VERTEX, ShaderKind::HULL, ShaderKind::DOMAIN, ShaderKind::GEOMETRY, ShaderKind::PIXEL];
const MESH: [ShaderKind; 3] = [ShaderKind::AMPLIFICATION, ShaderKind::MESH, ShaderKind::PIXEL];

/// One shader of a pipeline.
#[apply(model)]
#[derive(Copy)]
pub struct Stage {
    /// Its position among the files that were checked.
    pub shader: usize,
    /// Its stage.
    pub stage: ShaderKind,
}

/// A root signature, with the position of its file.
pub(super) type Given<'a> = (usize, &'a RootSignature);

/// A stage, with what it was read from.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub position: usize,
    pub shader: &'a Shader,
    pub entry: &'a Entry,
}

impl Member<'_> {
    pub fn stage(&self) -> ShaderKind {
        self.entry.stage
    }
}

pub(crate) fn is_library(shader: &Shader) -> bool {
    shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY)
}

fn only_entry(shader: &Shader) -> Option<&Entry> {
    shader.entries.first().filter(|entry| !is_library(shader) && entry.stage != ShaderKind::UNKNOWN)
}

/// Whether two stages can be in one pipeline.
pub(crate) fn can_share(a: ShaderKind, b: ShaderKind) -> bool {
    a != b && [&CLASSIC[..], &MESH].iter().any(|order| order.contains(&a) && order.contains(&b))
}

/// The shaders that are stages, in the order in which they run.
pub(crate) fn members<'a>(shaders: &[&'a Shader]) -> Vec<Member<'a>> {
    let member =
        |(position, &shader): (usize, &&'a Shader)| Some(Member { position, shader, entry: only_entry(shader)? });
    let mut members: Vec<_> = shaders.iter().enumerate().filter_map(member).collect();
    let order = || MESH.iter().take(2).chain(&CLASSIC).zip(1u64..);
    members.sort_by_cached_key(|member| order().find(|row| *row.0 == member.stage()).map_or(0, |row| row.1));
    members
}

/// The positions of the files that most likely go with the one at `current`: of each kind, the nearest that fits.
pub fn companions(shaders: &[&Shader], current: usize) -> Vec<usize> {
    let fit = |a: &Shader, b: &Shader| match (only_entry(a), only_entry(b)) {
        (Some(first), Some(second)) => can_share(first.stage, second.stage),
        _ => (a.format == Format::RootSignature) != (b.format == Format::RootSignature),
    };
    let mut candidates: Vec<_> = shaders.iter().copied().enumerate().collect();
    candidates.retain(|&(position, shader)| position == current || shader.form != Form::Pdb);
    // Of two that are as near, the later comes first.
    candidates.reverse();
    candidates.sort_by_cached_key(|&(position, _)| position.abs_diff(current) as u64);
    let mut chosen: Vec<(usize, &Shader)> = Vec::new();
    for candidate in candidates {
        if chosen.iter().all(|other| fit(other.1, candidate.1)) {
            chosen.push(candidate);
        }
    }
    let mut positions: Vec<usize> = chosen.iter().map(|found| found.0).collect();
    positions.sort_by_cached_key(|&position| position as u64);
    positions
}

/// Whether one of two stages can come straight after the other.
pub fn are_neighbours(a: ShaderKind, b: ShaderKind) -> bool {
    use ShaderKind as Kind;
    [(a, b), (b, a)].into_iter().any(|pair| {
        matches!(
            pair,
            (Kind::VERTEX, Kind::HULL)
                | (Kind::HULL, Kind::DOMAIN)
                | (Kind::AMPLIFICATION, Kind::MESH)
                | (Kind::VERTEX | Kind::DOMAIN, Kind::GEOMETRY)
                | (Kind::VERTEX | Kind::DOMAIN | Kind::GEOMETRY | Kind::MESH, Kind::PIXEL)
        )
    })
}
