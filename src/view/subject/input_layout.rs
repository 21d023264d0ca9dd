//! An input layout: each slot's bytes from the top down, beside its struct's, and joined to the input registers.

use std::ops::Range;

use super::{
    packing,
    pipeline::{self, GAP, GUTTER, LABELS, SIDE, Staged},
};
use crate::{
    analysis::{LayoutMatch, Piece, PlacedElement, TakenBy, VertexSlot},
    base::{Subject, d3d::SignatureKind, words::counted},
    view::shape::{Cell, CellKind, Graph, GraphNode, Style, Table, TableRow, Target, hue},
};

/// Twice what Direct3D allows. The table has the rest.
const MOST_DRAWN: usize = 64;

/// Which layout and which structs the verdict rests on, in sentences.
pub fn pairing(layout: &LayoutMatch) -> String {
    let how = |taken_by| match taken_by {
        TakenBy::Choice => "by choice",
        TakenBy::Only => "the only candidate",
        TakenBy::Fit => "the best fit of several",
        TakenBy::Code => "as the code says",
    };
    let structs = layout.slots.iter().filter_map(|slot| {
        let own = slot.vertex.as_ref()?;
        Some(format!(" Slot {} holds {} ({}), {}.", slot.slot, own.name, own.location, how(own.taken_by)))
    });
    format!(
        "The input layout is {} ({}), {}.{}",
        layout.name,
        layout.location,
        how(layout.taken_by),
        String::from_iter(structs)
    )
}

/// Its faults, each in a word or two.
fn marks(element: &PlacedElement) -> String {
    let words = element
        .faults
        .iter()
        .map(|rule| rule.trim_start_matches("input-element-").replace("vertex-", "member's ").replace('-', " "));
    Vec::from_iter(words).join(", ")
}

fn rate(slot: &VertexSlot) -> String {
    match slot.step_rate {
        None => "per vertex".into(),
        Some(0) => "for all instances".into(),
        Some(1) => "per instance".into(),
        Some(rate) => format!("per {rate} instances"),
    }
}

pub fn table(layout: &LayoutMatch, vertex: Option<Staged<'_>>) -> Table {
    let register = |own: &PlacedElement| {
        let entry = vertex?.1;
        let Some(Subject::Element { element, .. }) = own.feeds else { return Some("none".into()) };
        let mut input = entry.inputs.get(element)?.clone();
        (input.register, input.rows) = (input.register.map(|first| first.saturating_add(own.row)), 1);
        Some(format!(
            "{} {}",
            input.type_name,
            packing::Section { entry, kind: SignatureKind::Input, stream: None }.location(&input)
        ))
    };
    let row = |own: &PlacedElement| {
        let slot =
            layout.slots.iter().find(|slot| slot.slot == own.slot).map(|slot| format!("{}, {}", slot.slot, rate(slot)));
        let [offset, size] =
            [own.offset, own.size].map(|number| number.map_or("?".into(), |number| number.to_string()));
        let [slot, member, register] = [slot, own.member.clone(), register(own)].map(Option::unwrap_or_default);
        TableRow {
            target: own.feeds.and_then(pipeline::target),
            cells: vec![own.label(), own.format.to_string(), slot, offset, size, member, register, marks(own)],
        }
    };
    let (code, text) = (Style::Code, Style::Text);
    let columns = [
        ("Element", code),
        ("Format", code),
        ("Slot", text),
        ("Offset", text),
        ("Size", text),
        ("Member", code),
        ("Input", code),
        ("Fault", text),
    ];
    Table::new("Input layout", &columns, layout.elements.iter().map(row).collect())
}

/// Something that takes bytes of a slot. An element has the input row that it feeds.
struct Block {
    bytes: Range<u32>,
    cell: Cell,
    row: Option<u32>,
}

/// Keeps the blocks that do not overlap, with a free one in each gap up to `end`, and returns the others.
fn arrange(blocks: &mut Vec<Block>, end: u32, gap: &str, (column, columns): (u32, u32)) -> Vec<Block> {
    let free = |bytes: Range<u32>| {
        let label = format!("{gap}, {}", counted(bytes.len(), "byte"));
        (!bytes.is_empty()).then(|| Block {
            bytes,
            cell: Cell { label, column, columns, ..Cell::free(0, 0) },
            row: None,
        })
    };
    blocks.sort_by_cached_key(|own| u64::from(own.bytes.start));
    let (mut rest, mut at) = (Vec::new(), 0);
    for mut own in std::mem::take(blocks) {
        (own.cell.column, own.cell.columns) = (column, columns);
        if own.bytes.start < at || own.bytes.is_empty() {
            rest.push(own);
        } else {
            blocks.extend(free(std::mem::replace(&mut at, own.bytes.end)..own.bytes.start).into_iter().chain([own]));
        }
    }
    blocks.extend(free(at..end));
    rest
}

/// Draws one slot from the height `y`, and notes where each arrow starts. Returns its bottom.
fn draw(graph: &mut Graph, layout: &LayoutMatch, slot: &VertexSlot, mut y: i32, starts: &mut Vec<(usize, u32)>) -> i32 {
    let own = || layout.elements.iter().take(MOST_DRAWN).filter(|own| own.slot == slot.slot);
    let element = |own: &PlacedElement| {
        let cell = Cell {
            rows: 1,
            label: own.label(),
            detail: own.format.to_string(),
            hue: hue(&own.semantic, own.index - own.row.min(own.index)),
            fault: Some(marks(own)).filter(|marks| !marks.is_empty()),
            target: own.feeds.and_then(pipeline::target),
            ..Cell::default()
        };
        Block { bytes: own.bytes().unwrap_or_default(), cell, row: own.feeds.map(|_| own.row) }
    };
    let member = |Piece { path, type_name, offset, size }: &Piece| {
        let reader = own().find(|own| own.member.as_ref() == Some(path)).map(|own| element(own).cell);
        let (kind, hue) = reader.map_or((CellKind::Free, 0), |cell| (CellKind::Value, cell.hue));
        let cell = Cell { rows: 1, kind, hue, label: path.clone(), detail: type_name.clone(), ..Cell::default() };
        Block { bytes: *offset..offset.saturating_add(*size), cell, row: None }
    };
    let mut elements = Vec::from_iter(own().map(element));
    let mut members = Vec::from_iter(slot.vertex.iter().flat_map(|own| &own.members).take(MOST_DRAWN).map(member));
    let stride = slot.vertex.as_ref().map(|own| own.size);
    let overlapping =
        arrange(&mut elements, stride.unwrap_or(0), "not read", if stride.is_some() { (2, 2) } else { (0, 4) });
    arrange(&mut members, stride.unwrap_or(0), "padding", (0, 2));
    let title = format!(
        "Slot {}, {}{}",
        slot.slot,
        rate(slot),
        stride.map(|size| format!(", stride {size}")).unwrap_or_default()
    );
    graph.texts.extend([((LABELS + SIDE / 2, y + 12), title), ((LABELS / 2, y + 25), "byte".into())]);
    if let Some(vertex) = &slot.vertex {
        let name = vertex.name.rsplit("::").next().unwrap_or_default();
        let name = if name.chars().count() > 26 { "struct" } else { name };
        graph
            .texts
            .extend([((LABELS + SIDE / 4, y + 30), name.into()), ((LABELS + 3 * SIDE / 4, y + 30), "elements".into())]);
    }
    y += 36;

    // Each stretch between two edges is as high as its bytes suggest, or as a cell's text needs.
    let blocks = Vec::from_iter(members.into_iter().chain(elements));
    let mut edges = Vec::from_iter(blocks.iter().flat_map(|own| [own.bytes.start, own.bytes.end]));
    edges.sort_by_cached_key(|&edge| u64::from(edge));
    edges.dedup();
    let stretches =
        |bytes: &Range<u32>| [bytes.start, bytes.end].map(|byte| edges.partition_point(|&edge| edge < byte));
    let mut tops = vec![y];
    for (at, (start, end)) in edges.iter().zip(edges.iter().skip(1)).enumerate() {
        let needed = blocks.iter().filter(|own| own.bytes.end == *end).map(|own| {
            let text = if own.cell.detail.is_empty() { 24 } else { pipeline::height(&own.cell) + 1 };
            tops.get(stretches(&own.bytes)[0].min(at)).map_or(0, |top| top + text + GAP)
        });
        y = needed.fold(y + (4 * (end - start).min(12) as i32).max(16), i32::max);
        tops.push(y);
    }
    graph.texts.extend(edges.iter().zip(&tops).map(|(edge, top)| ((LABELS / 2, top + 4), edge.to_string())));
    let mut add = |Block { cell, row, .. }: Block, top: i32, bottom: i32| {
        starts.extend(row.map(|row| (graph.nodes.len(), row)));
        let (corner, size) =
            ((LABELS + cell.column as i32 * SIDE / 4, top), (cell.columns as i32 * SIDE / 4 - GAP, bottom - top - GAP));
        graph.nodes.push(GraphNode { corner, size, cell });
    };
    for own in blocks {
        let [top, bottom] = stretches(&own.bytes).map(|at| tops.get(at).copied().unwrap_or(y));
        add(own, top, bottom);
    }
    for mut own in overlapping {
        own.cell.detail +=
            &if own.bytes.is_empty() { ", not placed".into() } else { format!(", at {}", own.bytes.start) };
        let top = y + GAP;
        y = top + pipeline::height(&own.cell) + 1 + GAP;
        add(own, top, y);
    }
    y + 14
}

pub fn graph(layout: &LayoutMatch, vertex: Option<Staged<'_>>) -> Graph {
    let note = format!("{} in {}", counted(layout.elements.len(), "element"), counted(layout.slots.len(), "slot"));
    let (mut graph, mut starts) = (Graph { title: "Input layout".into(), note, ..Graph::default() }, Vec::new());
    let mut bottom =
        layout.slots.iter().take(MOST_DRAWN).fold(0, |y, slot| draw(&mut graph, layout, slot, y, &mut starts));
    let (first, right) = (graph.nodes.len(), LABELS + SIDE + GUTTER);
    if let Some(vertex) = vertex {
        let mut grid = pipeline::stage_grid(vertex, SignatureKind::Input);
        for (position, input) in vertex.1.attributes() {
            let target = Some(Target::StageElement(vertex.0, SignatureKind::Input, position));
            let is_fed = |row| {
                layout
                    .elements
                    .iter()
                    .any(|own| own.row as usize == row && own.feeds.and_then(pipeline::target) == target)
            };
            if !(0..input.indices.len()).all(is_fed) {
                grid.cells
                    .iter_mut()
                    .filter(|cell| cell.target == target)
                    .for_each(|cell| cell.fault = Some("no element".into()));
            }
        }
        bottom = bottom.max(pipeline::place(&mut graph, grid, right, right + SIDE + LABELS / 2, 0));
    }
    let edge = |&(node, row): &(usize, u32)| {
        let from = graph.nodes.get(node)?;
        let to = graph.nodes.iter().skip(first).find(|to| to.cell.target == from.cell.target)?;
        Some(pipeline::joint(
            pipeline::middle(from, 0),
            pipeline::middle(to, row),
            to.cell.hue,
            from.cell.fault.is_some(),
        ))
    };
    let width = if vertex.is_some() { right + SIDE + LABELS } else { LABELS + SIDE };
    Graph { edges: starts.iter().filter_map(edge).collect(), size: (width, (bottom - 8).max(0)), ..graph }
}
