//! A tight root signature for a set of stages.

use crate::{
    analysis::{coverage, pipeline},
    base::{
        Error, Result, Severity,
        d3d::{ResourceClass, ShaderKind},
    },
    format::root_signature::{Parameter, Range, RangeFlags, RangeKind, RootFlags, RootSignature, Visibility},
    model::Shader,
};

/// Past this many parameters, unbounded ranges share a table and its descriptors.
const MOST_TABLES: usize = 48;

/// Registers that some stages use.
struct Span {
    class: ResourceClass,
    space: u32,
    start: u32,
    /// `u64::MAX` if unbounded.
    end: u64,
    visibility: Visibility,
}

/// Joins each span to the one before it where `belong` says so.
fn merge(spans: &mut Vec<Span>, belong: impl Fn(&Span, &Span) -> bool) {
    spans.dedup_by(|next, kept| {
        let joins = (next.class, next.space) == (kept.class, kept.space) && belong(kept, next);
        if joins {
            kept.end = kept.end.max(next.end);
            kept.visibility = if kept.visibility == next.visibility { kept.visibility } else { Visibility::ALL };
        }
        joins
    });
}

fn spans(shaders: &[&Shader]) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    for shader in shaders {
        let visibility = shader.model.map_or(Visibility::ALL, |model| Visibility::of(model.kind));
        for binding in shader.bindings.iter().filter(|binding| binding.count != Some(0)) {
            let start =
                binding.register.ok_or_else(|| Error::foreign(format!("{} has no register yet", binding.label())))?;
            let end = binding.count.map_or(u64::MAX, |count| u64::from(start) + u64::from(count));
            spans.push(Span {
                class: binding.resource.class,
                space: binding.space.unwrap_or(0),
                start,
                end,
                visibility,
            });
        }
    }
    spans.sort_by_cached_key(|span| (span.class, span.space, span.start));
    merge(&mut spans, |kept, next| kept.end > next.start.into());
    merge(&mut spans, |kept, next| {
        kept.end == u64::from(next.start) && kept.visibility == next.visibility && next.end != u64::MAX
    });
    Ok(spans)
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
        let needs = |stage: Visibility| {
            let mut found = members.iter().filter(|member| Visibility::of(member.stage()) == stage);
            found.any(|member| !member.shader.bindings.is_empty() || !heaps(member.shader).is_empty())
        };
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
/// An unbounded array gets a table of its own. Stages that bind nothing, or are not given, are denied root access.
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
