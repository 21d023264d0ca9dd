//! A tight root signature for a set of stages.

use crate::{
    analysis::{coverage, pipeline, sharing},
    base::{
        Error, Result, Severity,
        d3d::{ResourceClass, ShaderKind},
    },
    format::root_signature::{Parameter, Range, RangeFlags, RangeKind, RootFlags, RootSignature, Visibility},
    model::{Binding, Field, Shader},
};

/// Past this many parameters, unbounded ranges share a table and its descriptors.
const MOST_TABLES: usize = 48;

/// Registers that some stages use.
#[derive(Clone, Copy)]
struct Span<'a> {
    /// The first that it was made for.
    binding: &'a Binding,
    fields: &'a [Field],
    class: ResourceClass,
    space: u32,
    start: u32,
    /// `u64::MAX` if unbounded.
    end: u64,
    visibility: Visibility,
}

/// Joins each span to the one before it where `belong` says so.
fn merge(spans: &mut Vec<Span<'_>>, belong: impl Fn(&Span<'_>, &Span<'_>) -> bool) {
    spans.dedup_by(|next, kept| {
        let joins = (next.class, next.space) == (kept.class, kept.space) && belong(kept, next);
        if joins {
            kept.end = kept.end.max(next.end);
            kept.visibility = if kept.visibility == next.visibility { kept.visibility } else { Visibility::ALL };
        }
        joins
    });
}

fn spans<'a>(shaders: &[&'a Shader]) -> Result<Vec<Span<'a>>> {
    let mut spans = Vec::new();
    for shader in shaders {
        let visibility = shader.model.map_or(Visibility::ALL, |model| Visibility::of(model.kind));
        for (position, binding) in shader.bindings.iter().enumerate().filter(|found| found.1.count != Some(0)) {
            let start =
                binding.register.ok_or_else(|| Error::foreign(format!("{} has no register yet", binding.label())))?;
            let end = binding.count.map_or(u64::MAX, |count| u64::from(start) + u64::from(count));
            spans.push(Span {
                binding,
                fields: sharing::fields(shader, position),
                class: binding.resource.class,
                space: binding.space.unwrap_or(0),
                start,
                end,
                visibility,
            });
        }
    }
    spans.sort_by_cached_key(|span| (span.class, span.space, span.start));
    let mut shared = Vec::new();
    let mut reach = 0;
    let mut is_joined = |a: &Span<'_>, b: &Span<'_>| {
        reach = reach.max(a.end);
        let is_joined = (a.class, a.space) == (b.class, b.space) && reach > b.start.into();
        reach = if is_joined { reach } else { 0 };
        is_joined
    };
    for group in spans.chunk_by(|a, b| is_joined(a, b)) {
        shared.extend(share(group));
    }
    shared.sort_by_cached_key(|span| (span.visibility, span.class, span.space, span.start));
    merge(&mut shared, |kept, next| {
        let touches = kept.end > next.start.into() || (kept.end == u64::from(next.start) && next.end != u64::MAX);
        touches && kept.visibility == next.visibility
    });
    Ok(shared)
}

/// Spans that overlap become one where they are known to be one resource. Otherwise each stage keeps its own.
fn share<'a>(group: &[Span<'a>]) -> Vec<Span<'a>> {
    let mut spans = group.to_vec();
    let is_one = group.iter().zip(group.iter().skip(1)).all(|(a, b)| {
        sharing::are_same(a.binding, b.binding) == Some(true) && sharing::have_same_fields(a.fields, b.fields)
    });
    if is_one || group.iter().any(|span| span.visibility == Visibility::ALL) {
        merge(&mut spans, |_, _| true);
    }
    spans
}

/// Whether a pipeline with these stages has one of `stage` too, or is likely to.
fn is_needed(stage: Visibility, members: &[pipeline::Member<'_>]) -> bool {
    let find = |kind| members.iter().find(|member| member.stage() == kind);
    let has = |kind| find(kind).is_some();
    match stage {
        Visibility::VERTEX => !has(ShaderKind::MESH) && !has(ShaderKind::AMPLIFICATION),
        Visibility::HULL => has(ShaderKind::DOMAIN),
        Visibility::DOMAIN => has(ShaderKind::HULL),
        Visibility::AMPLIFICATION => {
            find(ShaderKind::MESH).is_some_and(|mesh| mesh.entry.state.payload_size.unwrap_or(0) > 0)
        }
        stage => stage != Visibility::GEOMETRY,
    }
}

fn flags(shaders: &[&Shader]) -> RootFlags {
    let members = pipeline::members(shaders);
    let features = |shader: &Shader| shader.features.unwrap_or_default();
    let heaps = |shader: &Shader| {
        coverage::heaps()
            .into_iter()
            .filter(|heap| features(shader).contains(heap.0))
            .map(|heap| heap.1)
            .collect::<Vec<_>>()
    };
    let mut flags: Vec<RootFlags> = shaders.iter().flat_map(|shader| heaps(shader)).collect();
    flags.extend(members.iter().any(coverage::needs_input_layout).then_some(RootFlags::INPUT_LAYOUT));
    if members.iter().any(|member| member.stage() != ShaderKind::COMPUTE)
        && !shaders.iter().any(|shader| pipeline::is_library(shader))
    {
        // Runtimes from before mesh shaders refuse their flags.
        let has_mesh = members.iter().any(|member| Visibility::of(member.stage()) > Visibility::PIXEL);
        let given = |stage: Visibility| members.iter().filter(move |member| Visibility::of(member.stage()) == stage);
        let is_missing = |stage| given(stage).next().is_none() && is_needed(stage, &members);
        let binds =
            |member: &pipeline::Member<'_>| !member.shader.bindings.is_empty() || !heaps(member.shader).is_empty();
        let needs = |stage| is_missing(stage) || given(stage).any(binds);
        flags.extend(is_missing(Visibility::VERTEX).then_some(RootFlags::INPUT_LAYOUT));
        flags.extend(
            (1..if has_mesh { 8 } else { 6 })
                .map(Visibility)
                .filter(|&stage| !needs(stage))
                .filter_map(Visibility::deny_flag),
        );
    }
    flags.into_iter().fold(RootFlags(0), |all, flag| all | flag)
}

/// Binds exactly the registers that the stages use, in tables, each visible to one stage where only one needs it.
///
/// Stages share a register only where they declare the same resource there. An unbounded array gets a table of its own.
/// A stage is denied root access if it binds nothing, or if it is not given and the pipeline can do without it.
pub fn generate_root_signature(shaders: &[&Shader]) -> Result<RootSignature> {
    if let Some(error) =
        shaders.iter().flat_map(|shader| &shader.diagnostics).find(|found| found.severity == Severity::Error)
    {
        return Err(Error::malformed(format!(
            "a stage is damaged, so its bindings are not certain: {}",
            error.message
        )));
    }
    let mut root = RootSignature { flags: flags(shaders), ..RootSignature::default() };
    let mut spans = spans(shaders)?;
    spans.sort_by_cached_key(|span| (span.end == u64::MAX, span.visibility, span.class == ResourceClass::Sampler));
    for span in spans {
        let count = u32::try_from(span.end - u64::from(span.start)).ok().filter(|&count| count != u32::MAX);
        let mut range =
            Range { kind: span.class.into(), register: span.start, space: span.space, count, ..Range::default() };
        if count.is_none() {
            (range.flags, range.offset) = (RangeFlags::DESCRIPTORS_VOLATILE, Some(0));
        }
        let may_share = count.is_some() || root.parameters.len() >= MOST_TABLES;
        let kind = |range: &Range| (range.kind == RangeKind::SAMPLER, range.count.is_some());
        let fits = |table: &&mut Parameter| {
            table.visibility == span.visibility && table.ranges.first().map(kind) == Some(kind(&range))
        };
        match root.parameters.last_mut().filter(fits).filter(|_| may_share) {
            Some(table) => table.ranges.push(range),
            None => root.parameters.push(Parameter {
                visibility: span.visibility,
                ranges: vec![range],
                ..Parameter::default()
            }),
        }
    }
    match root.validate().into_iter().find(|fault| fault.severity == Severity::Error) {
        Some(fault) => Err(Error::foreign(format!("no valid root signature binds these registers: {}", fault.message))),
        None => Ok(root),
    }
}
