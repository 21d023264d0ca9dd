//! Bindings: the table, the map of registers, and one binding's facts.

use super::{describe, served};
use crate::{
    base::d3d::{Features, ResourceClass, ShaderKind, registers},
    model::{Binding, Entry, Shader},
    view::shape::{Cell, CellKind, Facts, Registers, Strip, Style, Table, TableRow, Target},
};

/// Why a shader has no binding to show.
pub fn why_empty(shader: &Shader) -> &'static str {
    let heaps = Features::RESOURCE_HEAP_INDEXING | Features::SAMPLER_HEAP_INDEXING;
    match shader.features {
        _ if shader.is_source() => "This source declares no resource.",
        _ if shader.profile.is_none() => "This file has no program, so it binds nothing.",
        Some(features) if features.0 & heaps.0 != 0 => {
            "This shader declares no bindings. It indexes the descriptor heaps directly."
        }
        _ if shader.has_errors() => "No binding could be read from this damaged file.",
        _ => "This shader binds no resources.",
    }
}

/// The colour of a class, in every view.
pub fn class_hue(class: ResourceClass) -> u32 {
    match class {
        ResourceClass::Cbv => 60,
        ResourceClass::Sampler => 160,
        ResourceClass::Srv => 250,
        ResourceClass::Uav => 330,
    }
}

/// The binding's type as it would be declared, such as `Texture2D<float4>[8]`.
pub fn declared_type(binding: &Binding) -> String {
    match binding.count {
        Some(0 | 1) => binding.type_name.clone(),
        Some(count) => format!("{}[{count}]", binding.type_name),
        None => format!("{}[]", binding.type_name),
    }
}

fn traits(binding: &Binding) -> String {
    let resource = &binding.resource;
    let flags = [
        (binding.count.is_none(), "unbounded"),
        (resource.counter, "counter"),
        (resource.globally_coherent, "globally coherent"),
        (resource.reorder_coherent, "reorder coherent"),
        (resource.rasterizer_ordered, "rasterizer ordered"),
        (resource.atomic64, "64-bit atomics"),
    ];
    let sizes =
        [resource.size.map(|size| format!("{size} B")), resource.stride.map(|stride| format!("stride {stride} B"))];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    sizes.into_iter().flatten().chain(flags).collect::<Vec<_>>().join(", ")
}

/// One row for each binding. In a library, it says which of them `entry` uses.
///
/// `pipeline` is the files of the shader's pipeline, one of which may have its root signature. Where `is_sorted`
/// by the reader, spaces other than 0 have a column of their own.
pub fn table(shader: &Shader, entry: Option<&Entry>, pipeline: &[&Shader], is_sorted: bool) -> Table {
    let has_spaces = is_sorted && shader.bindings.iter().filter_map(taken).any(|own| own.space > 0);
    let apart = |binding: &Binding| taken(binding).filter(|_| has_spaces);
    let counting = served::Counting::new(shader, entry, pipeline);
    let place = counting.places(entry.map_or(ShaderKind::LIBRARY, |entry| entry.stage));
    let used = entry.and_then(|entry| entry.bindings.as_ref());
    let row = |(index, binding): (usize, &Binding)| TableRow {
        target: Some(Target::Binding(index)),
        cells: vec![
            binding.resource.class.name().into(),
            binding.label(),
            apart(binding).map_or_else(
                || binding.registers(),
                |own| registers(binding.resource.class, 0, own.first, binding.count),
            ),
            apart(binding).map(|own| format!("space{}", own.space)).unwrap_or_default(),
            declared_type(binding),
            traits(binding),
            if used.is_none_or(|used| used.binary_search(&index).is_ok()) { place(binding) } else { String::new() },
            used.map_or("", |used| if used.binary_search(&index).is_ok() { "uses it" } else { "–" }).into(),
        ],
    };
    let columns = [
        ("Class", Style::Badge),
        ("Name", Style::Name),
        ("Register", Style::Code),
        ("Space", Style::Space),
        ("Type", Style::Code),
        ("Details", Style::Text),
        ("Root parameter", Style::Text),
        ("This entry", Style::Text),
    ];
    let hues = shader.bindings.iter().map(|binding| class_hue(binding.resource.class)).collect();
    let table = Table::new("Bindings", &columns, shader.bindings.iter().enumerate().map(row).collect());
    Table { hues, registers: shader.bindings.iter().map(taken).collect(), ..table }
}

fn taken(binding: &Binding) -> Option<Registers> {
    let first = binding.register?;
    let last = binding.count.map_or(u32::MAX, |count| first.saturating_add(count.saturating_sub(1)));
    Some(Registers { space: binding.space.unwrap_or(0), letter: binding.resource.class.letter(), first, last })
}

/// One strip for each class and space: the registers taken, and the gaps between them.
pub fn register_map(shader: &Shader) -> Vec<Strip> {
    let mut bindings: Vec<(usize, &Binding)> = shader.bindings.iter().enumerate().collect();
    let group = |binding: &Binding| (binding.resource.class, binding.register.and(binding.space));
    bindings.sort_by_cached_key(|(_, binding)| (binding.resource.class, group(binding).1, binding.register));
    let mut strips = Vec::new();
    for is_assigned in [true, false] {
        let mut bindings = bindings.clone();
        bindings.retain(|(_, binding)| binding.register.is_some() == is_assigned);
        strips.extend(bindings.chunk_by(|a, b| group(a.1) == group(b.1)).filter_map(strip));
    }
    strips
}

fn strip(bindings: &[(usize, &Binding)]) -> Option<Strip> {
    let (_, first) = bindings.first()?;
    let class = first.resource.class;
    let span = |start: u64, end: u64| {
        let letter = class.letter();
        let label = match end.saturating_sub(start) {
            0 | 1 => format!("{letter}{start}"),
            _ if end == u64::MAX => format!("{letter}{start}…∞"),
            _ => format!("{letter}{start}…{letter}{}", end - 1),
        };
        Cell { label, rows: 1, columns: end.saturating_sub(start).clamp(1, 3) as u32, ..Cell::default() }
    };
    let mut cells = Vec::new();
    let mut next = 0;
    for &(index, binding) in bindings {
        let mut cell = Cell { label: "?".into(), ..span(0, 1) };
        if let Some(start) = binding.register.map(u64::from) {
            if start > next {
                cells.push(Cell { kind: CellKind::Free, detail: "free".into(), ..span(next, start) });
            }
            let end = binding.count.map_or(u64::MAX, |count| start + u64::from(count));
            cell = Cell { fault: (start < next).then(|| "overlaps".into()), ..span(start, end) };
            next = next.max(end);
        }
        cells.push(Cell {
            detail: binding.label(),
            hue: class_hue(class),
            target: Some(Target::Binding(index)),
            ..cell
        });
    }
    let label = match first.register.and(first.space) {
        Some(space) => format!("{}, space {space}", class.name()),
        None => format!("{}, unassigned", class.name()),
    };
    Some(Strip { label, cells })
}

/// Everything that is known about one binding.
pub fn facts(binding: &Binding) -> Facts {
    let resource = &binding.resource;
    let mut facts = Facts::default();
    facts.add("Type", declared_type(binding));
    facts.add("Register", binding.registers());
    facts.add("Count", binding.count.map_or("unbounded".into(), |count| count.to_string()));
    facts.add("Kind", format_args!("{} ({})", resource.kind, resource.class.name()));
    facts.maybe("Component type", resource.element_type);
    facts.maybe("Samples", resource.sample_count);
    facts.maybe("Sampler", resource.sampler_kind);
    facts.maybe("Feedback", resource.feedback);
    facts.add("Details", traits(binding));
    facts.add("Range id", binding.id);
    let listing = &binding.listing;
    facts.add("In DXC's terms", format_args!("{}, {}, {}", listing.r#type, listing.format, listing.dimension));
    facts.maybe("Variable type", binding.variable_type.as_ref());
    facts.maybe("Read from", binding.part.as_ref());
    describe::add_unknown_tags(&mut facts, &binding.tags);
    facts
}
