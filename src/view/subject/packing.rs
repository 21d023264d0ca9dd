//! Signatures: the packing diagram, the table, and one element's facts.

use super::describe;
use crate::{
    base::{
        d3d::{Interpolation, MinPrecision, ShaderKind, SignatureKind, SystemValue, component_letters},
        words::counted,
    },
    model::{Element, Entry},
    view::shape::{Cell, CellKind, Facts, Grid, Row, Style, Table, TableRow, Target, hue},
};

/// Direct3D has 32 registers. An element that claims one past this is listed beside the grid.
const MOST_ROWS: u32 = 64;

/// One signature of an entry, or one stream of a geometry shader's outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section<'a> {
    pub entry: &'a Entry,
    pub kind: SignatureKind,
    /// `None` where the signature has one stream.
    pub stream: Option<u32>,
}

/// The sections of an entry that have elements.
pub fn sections(entry: &Entry) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for kind in SignatureKind::ALL {
        let mut streams: Vec<u32> = entry.signature(kind).iter().map(|element| element.stream).collect();
        streams.sort_by_cached_key(|&stream| u64::from(stream));
        streams.dedup();
        let several = streams.iter().any(|&stream| stream != 0);
        sections.extend(streams.into_iter().map(|stream| Section { entry, kind, stream: several.then_some(stream) }));
    }
    sections
}

/// Why an entry has no signature to show.
pub fn why_empty(entry: Option<&Entry>) -> &'static str {
    match entry.map(|entry| entry.stage) {
        None => "This file has no entry point, so it has no signatures.",
        Some(ShaderKind::COMPUTE | ShaderKind::AMPLIFICATION) => {
            "This stage has no signatures. Its thread ids come from the dispatch and take no registers."
        }
        Some(ShaderKind::NODE) => "A node has no signatures. It passes records to other nodes.",
        Some(stage) if stage.is_ray_tracing() => {
            "Ray tracing stages have no signatures. They pass payloads and attributes."
        }
        Some(_) => "This entry declares no inputs and no outputs.",
    }
}

/// The elements that light up beside a selected one: those that it feeds, or is computed from.
pub fn related(entry: &Entry, selection: Option<Target>) -> Vec<Target> {
    let Some(Target::Element(kind, position)) = selection else { return Vec::new() };
    let related = entry.signature(kind).get(position).map(|element| entry.related(kind, element));
    related.into_iter().flatten().map(|(kind, position)| Target::Element(kind, position)).collect()
}

impl<'a> Section<'a> {
    pub fn title(&self) -> String {
        let name = match (self.kind, self.entry.stage) {
            (SignatureKind::Input, ShaderKind::HULL | ShaderKind::DOMAIN) => "Input control point",
            (SignatureKind::Input, _) => "Inputs",
            (SignatureKind::Output, ShaderKind::HULL) => "Output control point",
            (SignatureKind::Output, ShaderKind::MESH) => "Vertex outputs",
            (SignatureKind::Output, _) => "Outputs",
            (SignatureKind::PatchConstant, _) => "Patch constants",
            (SignatureKind::Primitive, _) => "Primitive outputs",
        };
        self.stream.map_or_else(|| name.into(), |stream| format!("{name}, stream {stream}"))
    }

    /// Its elements, each with its position in the whole signature.
    pub fn elements(&self) -> impl Iterator<Item = (usize, &'a Element)> + use<'a> {
        let stream = self.stream;
        let all = self.entry.signature(self.kind).iter().enumerate();
        all.filter(move |(_, element)| stream.is_none_or(|stream| stream == element.stream))
    }

    /// Whether a selection is one of its elements.
    pub fn selected(&self, target: Option<Target>) -> Option<&'a Element> {
        self.elements().find(|(index, _)| target == Some(Target::Element(self.kind, *index))).map(|pair| pair.1)
    }

    fn register(&self, number: u32) -> String {
        let prefix = match (self.kind, self.entry.reads(self.kind)) {
            (SignatureKind::PatchConstant, true) => "vpc",
            (_, true) => "v",
            (_, false) => "o",
        };
        format!("{prefix}{number}")
    }

    /// Where an element lies, such as `v4.zw` or `o0…o3.w`.
    pub fn location(&self, element: &Element) -> String {
        let letters = component_letters(element.in_register(15));
        if let Some(name) = &element.register_name {
            return format!("{name}.{letters}");
        }
        let Some(first) = element.register else { return "no register".into() };
        match element.rows {
            0 | 1 => format!("{}.{letters}", self.register(first)),
            rows => format!("{}…{}.{letters}", self.register(first), self.register(first.saturating_add(rows - 1))),
        }
    }

    /// The usage mask, where it can be believed: an input with no register is read by an operation of its own.
    fn used_mask(&self, element: &Element) -> Option<u8> {
        element.used_mask.filter(|&mask| mask != 0 || element.register.is_some() || !self.entry.reads(self.kind))
    }

    /// Such as `xy`, or where the rows of an array differ, `vpc4.x, vpc5 never`.
    fn usage(&self, element: &Element) -> String {
        if let (Some(masks), Some(first)) = (&element.row_masks, element.register) {
            let row = |(&mask, number): (&u8, u32)| match (self.register(first.saturating_add(number)), mask) {
                (register, 0) => register + " never",
                (register, _) => format!("{register}.{}", component_letters(element.in_register(mask))),
            };
            return masks.iter().zip(0..).map(row).collect::<Vec<_>>().join(", ");
        }
        match self.used_mask(element).map(|mask| element.in_register(mask)) {
            None => "not recorded".into(),
            Some(0) => "never".into(),
            Some(mask) => component_letters(mask),
        }
    }

    fn verb(&self) -> &'static str {
        if self.entry.reads(self.kind) { "Read" } else { "Written" }
    }

    fn cell(&self, index: usize, element: &Element) -> Cell {
        let detail = match element.rows {
            0 | 1 => element.type_name.clone(),
            rows => format!("{}[{rows}]", element.type_name),
        };
        Cell {
            row: element.register.unwrap_or(0),
            column: element.column.unwrap_or(0),
            rows: element.rows.max(1),
            columns: element.columns.clamp(1, 4),
            kind: if element.system_value == SystemValue::NONE { CellKind::Value } else { CellKind::SystemValue },
            label: element.label(),
            detail,
            hue: hue(&element.semantic, element.indices.first().copied().unwrap_or(0)),
            unused: self.used_mask(element).map_or(0, |used| element.own_mask() & !used),
            unused_rows: element.row_masks.iter().flatten().map(|used| element.own_mask() & !used).collect(),
            dynamic: element.dynamic_mask,
            fault: None,
            target: Some(Target::Element(self.kind, index)),
        }
    }

    /// The packing diagram.
    pub fn grid(&self) -> Grid {
        let mut grid = Grid { title: self.title(), subdivisions: 1, ..Grid::default() };
        let mut taken: Vec<u8> = Vec::new();
        for (index, element) in self.elements() {
            let mut cell = self.cell(index, element);
            let (first, end) = (cell.row as usize, cell.row.saturating_add(cell.rows) as usize);
            let mask = element.in_register(15);
            let fits = end <= MOST_ROWS as usize && cell.column.saturating_add(cell.columns) <= 4;
            if element.register.is_none() {
                grid.beside.push(cell);
            } else if !fits || taken.iter().take(end).skip(first).any(|row| row & mask != 0) {
                cell.fault =
                    Some(format!("{} at {}", if fits { "overlaps" } else { "out of range" }, self.location(element)));
                grid.beside.push(cell);
            } else {
                taken.resize(taken.len().max(end), 0);
                grid.rows.resize(taken.len(), Row::default());
                for (taken, row) in taken.iter_mut().zip(&mut grid.rows).take(end).skip(first) {
                    *taken |= mask;
                    if element.interpolation != Interpolation::UNDEFINED && row.note.is_empty() {
                        row.note = element.interpolation.to_string();
                    }
                }
                grid.cells.push(cell);
            }
        }
        for ((number, row), taken) in (0..).zip(&mut grid.rows).zip(&taken) {
            let named = self
                .elements()
                .find_map(|(_, found)| found.register_name.clone().filter(|_| found.register == Some(number)));
            row.label = named.unwrap_or_else(|| self.register(number));
            grid.cells
                .extend((0..4).filter(|column| taken >> column & 1 == 0).map(|column| Cell::free(number, column)));
        }
        grid.cells.sort_by_cached_key(|cell| u64::from(cell.row) * 4 + u64::from(cell.column));

        let targets = self.elements().filter(|(_, element)| element.system_value == SystemValue::TARGET);
        let filled: u32 = taken.iter().map(|row| row.count_ones()).sum();
        grid.note = match targets.map(|(_, element)| element.indices.len()).sum() {
            0 if taken.is_empty() => "no registers".into(),
            0 => format!("{} · {filled} of {} components filled", counted(taken.len(), "register"), taken.len() * 4),
            targets => counted(targets, "render target"),
        };
        grid
    }

    /// The same data as the diagram, in rows.
    pub fn table(&self) -> Table {
        let row = |(index, element): (usize, &Element)| TableRow {
            target: Some(Target::Element(self.kind, index)),
            cells: vec![
                element.label(),
                self.location(element),
                self.cell(index, element).detail,
                if element.system_value == SystemValue::NONE {
                    String::new()
                } else {
                    element.system_value.to_string()
                },
                interpolation(element),
                self.usage(element),
                component_letters(element.in_register(element.dynamic_mask)),
            ],
        };
        let columns = [
            ("Semantic", Style::Name),
            ("Register", Style::Code),
            ("Type", Style::Code),
            ("System value", Style::Code),
            ("Interpolation", Style::Text),
            (self.verb(), Style::Code),
            ("Indexed", Style::Code),
        ];
        Table::new(self.title(), &columns, self.elements().map(row).collect())
    }

    /// Everything that is known about one element.
    pub fn facts(&self, element: &Element) -> Facts {
        let mut facts = Facts::default();
        let indices: Vec<String> = element.indices.iter().map(u32::to_string).collect();
        facts.add("Semantic", format_args!("{}, index {}", element.semantic, indices.join(", ")));
        facts.add("Register", self.location(element));
        facts.add("Type", format_args!("{} ({})", element.type_name, element.component_type));
        facts.add(
            "Size",
            format_args!("{} × {}", counted(element.rows as usize, "row"), counted(element.columns as usize, "column")),
        );
        facts.maybe("Minimum precision", Some(element.min_precision).filter(|&value| value != MinPrecision::DEFAULT));
        facts.maybe("System value", Some(element.system_value).filter(|&value| value != SystemValue::NONE));
        facts.add("Interpolation", interpolation(element));
        facts.add(self.verb(), self.usage(element));
        facts.add("Indexed at run time", component_letters(element.in_register(element.dynamic_mask)));
        if self.entry.dependencies.is_some() && element.register.is_some() {
            let related = self.entry.related(self.kind, element).into_iter();
            let found = related.filter_map(|(kind, position)| self.entry.signature(kind).get(position));
            let mut names: Vec<String> = found.map(Element::label).collect();
            names.extend(self.entry.depends_on_view(self.kind, element).then(|| "SV_ViewID".into()));
            let (label, none) = if self.entry.reads(self.kind) {
                ("Feeds", "no output with a register")
            } else {
                ("Computed from", "no input with a register")
            };
            facts.add(label, if names.is_empty() { none.into() } else { names.join(", ") });
        }
        facts.maybe("Stream", self.stream);
        facts.add("Id", element.id);
        if let (Some(part), Some(offset)) = (&element.part, element.offset) {
            facts.add("Stored", format_args!("in {part}, at byte {offset}"));
        }
        describe::add_unknown_tags(&mut facts, &element.tags);
        facts
    }
}

fn interpolation(element: &Element) -> String {
    if element.interpolation == Interpolation::UNDEFINED { String::new() } else { element.interpolation.to_string() }
}
