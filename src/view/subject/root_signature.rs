//! A root signature: its budget, its parameters, its tables and its static samplers.

use super::{
    bindings::class_hue,
    served::{Counting, Giver},
};
use crate::{
    analysis::serving_slot,
    base::{
        d3d,
        words::{counted, float},
    },
    format::root_signature::{MOST_DWORDS, Parameter, ParameterKind, Place, RootFlags, RootSignature, StaticSampler},
    model::{Entry, Shader},
    view::shape::{Cell, CellKind, Facts, Grid, Row, Strip, Style, Table, TableRow, Target},
};

pub const WHY_EMPTY: &str =
    "Neither this file nor its pipeline has a root signature. Drop or paste one, and it joins the pipeline.";
const ROW_DWORDS: u32 = 16;

/// A root signature, and what the open stages take from it.
pub struct Section<'a> {
    pub title: String,
    pub root: &'a RootSignature,
    /// The names of the bindings that each place serves, in the order of [`key`]. `None` if no stage is open.
    users: Option<Vec<(Place, Vec<String>)>>,
}

fn key(place: Place) -> (bool, usize, usize) {
    match place {
        Place::Constants(parameter) | Place::Descriptor(parameter) => (false, parameter, 0),
        Place::Range(parameter, range, _) => (false, parameter, range),
        Place::StaticSampler(sampler) => (true, sampler, 0),
    }
}

/// What the view shows for a shader. `pipeline` is the files of its pipeline, itself included.
pub fn sections<'a>(shader: &'a Shader, entry: Option<&'a Entry>, pipeline: &[&'a Shader]) -> Vec<Section<'a>> {
    let named = shader.library_root_signatures.iter();
    let mut found: Vec<_> = named
        .map(|found| {
            (format!("{} ({})", found.name, if found.local { "local" } else { "global" }), &found.root_signature)
        })
        .collect();
    let own = shader.root_signature.as_ref().or(entry.and_then(|entry| entry.root_signature.as_ref()));
    let counting = Counting::new(shader, entry, pipeline);
    let title = match (counting.global, own) {
        (Some((root, Giver::Pipeline)), Some(own)) if root != own => {
            "The pipeline's root signature, in place of the embedded one".into()
        }
        (Some((_, Giver::Pipeline)), _) => "The pipeline's root signature".into(),
        (Some((_, Giver::Stage(stage))), _) => format!("Root signature, embedded in the {stage} shader"),
        _ => "Root signature".into(),
    };
    for (title, root) in [
        ("The pipeline's local root signature".into(), counting.local),
        (title, counting.global.map(|global| global.0)),
    ] {
        // A library's own are listed by name already.
        if let Some(root) = root.filter(|root| !found.iter().any(|named| std::ptr::eq(named.1, *root))) {
            found.insert(0, (title, root));
        }
    }
    found.into_iter().map(|(title, root)| Section::new(title, root, pipeline)).collect()
}

fn contents(parameter: &Parameter) -> String {
    match parameter.kind.class() {
        Some(class) => d3d::registers(class, parameter.space, parameter.register, Some(1)),
        None => {
            let ranges = parameter.ranges.iter().take(8);
            let ranges: Vec<_> = ranges
                .filter_map(|range| Some(d3d::registers(range.kind.class()?, range.space, range.register, range.count)))
                .collect();
            ranges.join("; ") + if parameter.ranges.len() > 8 { "; …" } else { "" }
        }
    }
}

fn kind(parameter: &Parameter) -> String {
    match parameter.kind {
        ParameterKind::TABLE => "table".into(),
        ParameterKind::CONSTANTS => "constants".into(),
        kind => format!("root {kind}"),
    }
}

impl<'a> Section<'a> {
    pub fn new(title: String, root: &'a RootSignature, pipeline: &[&Shader]) -> Self {
        let slots = root.slots();
        let mut users: Vec<_> = slots.iter().map(|slot| (slot.place, Vec::new())).collect();
        let stages = pipeline.iter().filter_map(|shader| Some((shader, shader.model?.kind)));
        for (shader, stage) in stages.clone() {
            for binding in &shader.bindings {
                let Some(slot) = serving_slot(&slots, binding, stage) else { continue };
                let position = users.partition_point(|row| key(row.0) < key(slot.place));
                let (Some((_, names)), name) = (users.get_mut(position), binding.label()) else { continue };
                if names.len() < 64 && !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        Self { title, root, users: (stages.count() > 0).then_some(users) }
    }

    /// The bindings that a parameter's ranges, or a sampler, serve. `None` if that is not known.
    fn users(&self, is_sampler: bool, number: usize, ranges: std::ops::RangeInclusive<usize>) -> Option<String> {
        let users = self.users.as_ref()?;
        let start = users.partition_point(|row| key(row.0) < (is_sampler, number, *ranges.start()));
        let found = users.iter().skip(start).take_while(|row| key(row.0) <= (is_sampler, number, *ranges.end()));
        Some(found.flat_map(|row| &row.1).take(64).cloned().collect::<Vec<_>>().join(", "))
    }

    fn usage(users: Option<String>) -> String {
        users.map(|names| if names.is_empty() { "no open stage".into() } else { names }).unwrap_or_default()
    }

    pub fn facts(&self) -> Facts {
        let mut facts = Facts::default();
        facts.add("Version", self.root.version);
        facts.add("Serialised", counted(self.root.serialized_size(), "byte"));
        facts.add("Flags", self.root.flags);
        facts
    }

    /// The 64 DWORDs, in rows of 16. A parameter that passes them is listed beside.
    pub fn budget(&self) -> Grid {
        let note = format!("{} of {MOST_DWORDS} DWORDs", self.root.dwords());
        let mut grid = Grid {
            title: self.title.clone(),
            note,
            subdivisions: 4,
            is_wide: true,
            axis: Some(["0–3", "4–7", "8–11", "12–15"]),
            ..Grid::default()
        };
        grid.rows = (0..4).map(|row| Row { label: (row * ROW_DWORDS).to_string(), note: String::new() }).collect();
        let mut at = 0u32;
        for (number, parameter) in self.root.parameters.iter().enumerate() {
            let class = parameter.kind.class().or_else(|| parameter.ranges.first()?.kind.class());
            let is_unused = self.users(false, number, 0..=usize::MAX).is_some_and(|names| names.is_empty());
            let cell = Cell {
                rows: 1,
                label: number.to_string(),
                detail: kind(parameter),
                hue: class.map_or(0, class_hue),
                unused: if is_unused { u8::MAX } else { 0 },
                target: Some(Target::Parameter(number)),
                ..Cell::default()
            };
            let end = at.saturating_add(parameter.dwords());
            if end > 4 * ROW_DWORDS {
                let is_local = self.root.flags.contains(RootFlags::LOCAL);
                grid.beside.push(Cell { columns: 1, fault: (!is_local).then(|| "past 64".into()), ..cell.clone() });
            }
            while at < end.min(4 * ROW_DWORDS) {
                let (row, column) = (at / ROW_DWORDS, at % ROW_DWORDS);
                let columns = (end - at).min(ROW_DWORDS - column);
                let detail = if columns == 1 && parameter.kind != ParameterKind::TABLE {
                    String::new()
                } else {
                    cell.detail.replace("root ", "")
                };
                grid.cells.push(Cell { row, column, columns, detail, ..cell.clone() });
                at += columns;
            }
        }
        while at < 4 * ROW_DWORDS {
            let columns = ROW_DWORDS - at % ROW_DWORDS;
            grid.cells.push(Cell { columns, ..Cell::free(at / ROW_DWORDS, at % ROW_DWORDS) });
            at += columns;
        }
        grid
    }

    pub fn parameters(&self) -> Table {
        let row = |(number, parameter): (usize, &Parameter)| TableRow {
            target: Some(Target::Parameter(number)),
            cells: vec![
                format!("{number}: {}", kind(parameter)),
                contents(parameter),
                parameter.visibility.to_string(),
                parameter.dwords().to_string(),
                parameter.flags.names().join(", "),
                Self::usage(self.users(false, number, 0..=usize::MAX)),
            ],
        };
        let columns = [
            ("Parameter", Style::Name),
            ("Registers", Style::Code),
            ("Visible to", Style::Text),
            ("DWORDs", Style::Code),
            ("Flags", Style::Code),
            ("Used by", Style::Text),
        ];
        Table::new("Parameters", &columns, self.root.parameters.iter().enumerate().map(row).collect())
    }

    /// One strip for each table: its ranges by offset, and the gaps between them.
    pub fn tables(&self) -> Vec<Strip> {
        let strip = |(number, table): (usize, &Parameter)| {
            let mut ranges: Vec<_> = table.ranges.iter().zip(table.range_offsets()).enumerate().collect();
            ranges.sort_by_cached_key(|(_, (_, offset))| offset.unwrap_or(u64::MAX));
            let span = |start: u64, count: Option<u64>| match count {
                Some(0 | 1) => format!("at {start}"),
                Some(count) => format!("at {start}…{}", start + count - 1),
                None => format!("at {start}…∞"),
            };
            let (mut cells, mut next) = (Vec::new(), 0);
            for (position, (range, offset)) in ranges {
                if let Some(start) = offset.filter(|&start| start > next) {
                    cells.push(Cell {
                        label: "gap".into(),
                        detail: span(next, Some(start - next)),
                        ..Cell::free(0, 0)
                    });
                }
                let users = self.users(false, number, position..=position);
                let place = offset
                    .map(|start| span(start, range.count.map(u64::from)) + if start < next { ", aliased" } else { "" });
                let details =
                    place.into_iter().chain(range.flags.names().into_iter().map(String::from)).chain(users.clone());
                next = offset.zip(range.count).map_or(u64::MAX, |(start, count)| next.max(start + u64::from(count)));
                cells.push(Cell {
                    rows: 1,
                    columns: range.count.unwrap_or(3).clamp(1, 3),
                    kind: CellKind::Value,
                    label: range.kind.class().map_or_else(
                        || range.kind.to_string(),
                        |class| d3d::registers(class, range.space, range.register, range.count),
                    ),
                    detail: details.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" · "),
                    hue: range.kind.class().map_or(0, class_hue),
                    unused: if users.is_some_and(|names| names.is_empty()) { u8::MAX } else { 0 },
                    fault: offset.is_none().then(|| "after an unbounded range".into()),
                    target: Some(Target::Parameter(number)),
                    ..Cell::default()
                });
            }
            Strip { label: format!("Parameter {number}, {}", table.visibility), cells }
        };
        self.root
            .parameters
            .iter()
            .enumerate()
            .filter(|found| found.1.kind == ParameterKind::TABLE)
            .map(strip)
            .collect()
    }

    pub fn samplers(&self) -> Table {
        let row = |(number, sampler): (usize, &StaticSampler)| {
            let lod = |value: f32| if value > 3.4e38 { "∞".into() } else { float(value) };
            let [u, v, w] = sampler.address;
            let cells = vec![
                d3d::registers(d3d::ResourceClass::Sampler, sampler.space, sampler.register, Some(1)),
                sampler.filter.to_string(),
                if u == v && v == w { u.to_string() } else { format!("{u}, {v}, {w}") },
                format!("{} to {}, bias {}", lod(sampler.min_lod), lod(sampler.max_lod), lod(sampler.mip_lod_bias)),
                format!(
                    "anisotropy {}, compares {}, border {}",
                    sampler.max_anisotropy, sampler.comparison, sampler.border_color
                )
                .to_ascii_lowercase(),
                sampler.flags.names().join(", "),
                sampler.visibility.to_string(),
                Self::usage(self.users(true, number, 0..=0)),
            ];
            TableRow { target: None, cells }
        };
        let columns = [
            ("Register", Style::Code),
            ("Filter", Style::Code),
            ("Address", Style::Code),
            ("LOD", Style::Text),
            ("Other state", Style::Text),
            ("Flags", Style::Code),
            ("Visible to", Style::Text),
            ("Used by", Style::Text),
        ];
        Table::new("Static samplers", &columns, self.root.static_samplers.iter().enumerate().map(row).collect())
    }
}
