//! Draws a buffer and its struct side by side, on the same 16-byte rows.

use std::ops::Range;

use super::pipeline::{self, GAP, GUTTER, LABELS, SIDE};
use crate::{
    analysis::{PairedRow, Piece, StructMatch, layout::ROW},
    base::words::counted,
    view::shape::{Cell, CellKind, Graph, GraphNode, hue},
};

/// Of more fields than this, those around the first that diverges are drawn. The table has all.
const MOST_DRAWN: usize = 200;
/// A cell takes whole columns of this many bytes.
const LANE: u64 = 4;

/// What is drawn as one: a field, a member, several that share a column, or padding.
struct Block {
    bytes: Range<u64>,
    cell: Cell,
    is_first_fault: bool,
}

fn bytes(piece: &Piece) -> Range<u64> {
    piece.offset.into()..u64::from(piece.offset) + u64::from(piece.size)
}

fn sides(row: &PairedRow) -> [Option<&Piece>; 2] {
    [row.field.as_ref(), row.member.as_ref()]
}

/// The rows after a struct's own that are of its members.
fn inside(rows: &[PairedRow], at: usize) -> &[PairedRow] {
    let Some((outer, after)) = rows.get(at..).and_then(<[_]>::split_first) else { return &[] };
    let is_inside = |row: &&PairedRow| {
        sides(outer).into_iter().zip(sides(row)).any(|both| {
            both.0.zip(both.1).is_some_and(|(outer, own)| {
                own.path.strip_prefix(&outer.path).is_some_and(|rest| rest.starts_with('.'))
            })
        })
    };
    after.get(..after.iter().take_while(is_inside).count()).unwrap_or_default()
}

/// Whether a row diverges, and not only through one of its members.
fn is_faulty(rows: &[PairedRow], at: usize) -> bool {
    rows.get(at).is_some_and(|row| row.diverges) && !inside(rows, at).iter().any(|row| row.diverges)
}

/// What is wrong with one side of a row, in a word or two.
fn mark(row: &PairedRow, side: usize, is_first: bool) -> String {
    let what = match (sides(row), side) {
        ([Some(field), Some(member)], 0) if field.offset != member.offset => format!("read at {}", field.offset),
        ([Some(field), Some(member)], _) if field.offset != member.offset => format!("lies at {}", member.offset),
        ([_, None], _) => "no member".into(),
        _ => "differs".into(),
    };
    if is_first { format!("first: {what}") } else { what }
}

/// Where the second element of an array of structs starts. The first one's members stop at `end`.
fn after_first(piece: &Piece, end: u64, side: usize) -> u64 {
    let lengths = piece.type_name.split('[').skip(1).filter_map(|own| own.strip_suffix(']')?.parse::<u64>().ok());
    let (count, all) = (lengths.fold(1, u64::saturating_mul).max(1), bytes(piece));
    // In a cbuffer, the last element has no padding after it.
    let stride = if side == 0 {
        all.end.saturating_sub(end).checked_div(count - 1)
    } else {
        Some(u64::from(piece.size) / count)
    };
    stride.map_or(end, |stride| end.max(all.start + stride))
}

/// One side's pieces, in the order of their bytes. None overlaps another.
fn blocks(rows: &[PairedRow], drawn: Range<usize>, side: usize, first: Option<usize>) -> Vec<Block> {
    let piece_of = |row| sides(row).get(side).copied().flatten();
    let mut all = Vec::new();
    for (at, row) in rows.iter().enumerate().take(drawn.end).skip(drawn.start) {
        let Some(piece) = piece_of(row) else { continue };
        let (mut own, mut detail) = (bytes(piece), piece.type_name.clone());
        // A struct is drawn as its members. Of an array of them, those are the first element's.
        if let Some(end) = inside(rows, at).iter().filter_map(piece_of).map(|inner| bytes(inner).end).max() {
            if !piece.type_name.ends_with(']') && !is_faulty(rows, at) {
                continue;
            }
            (own.start, detail) =
                (after_first(piece, end, side).next_multiple_of(LANE), format!("the rest of {detail}"));
        } else if (own.start | own.end) % LANE != 0 {
            detail += &format!(", {} B at {}", piece.size, piece.offset);
        }
        let name = row.field.as_ref().unwrap_or(piece).path.rsplit('.').next().unwrap_or_default();
        let cell = Cell {
            kind: if row.field.is_some() { CellKind::Value } else { CellKind::Free },
            label: piece.path.clone(),
            detail,
            hue: hue(name, 0),
            fault: is_faulty(rows, at).then(|| mark(row, side, first == Some(at))),
            ..Cell::default()
        };
        let lanes = own.start / LANE * LANE..own.end.next_multiple_of(LANE);
        all.extend((!own.is_empty()).then_some(Block { bytes: lanes, cell, is_first_fault: first == Some(at) }));
    }
    all.sort_by_cached_key(|own| own.bytes.start);
    all.dedup_by(|next, own| {
        let is_shared = next.bytes.start < own.bytes.end;
        if is_shared {
            own.bytes.end = own.bytes.end.max(next.bytes.end);
            own.cell.label += &format!(", {}", next.cell.label);
            own.cell.detail += &format!("; {}", next.cell.detail);
            if next.cell.kind == CellKind::Value && own.cell.kind == CellKind::Free {
                (own.cell.kind, own.cell.hue) = (CellKind::Value, next.cell.hue);
            }
            own.cell.fault = own.cell.fault.take().or(next.cell.fault.take());
            own.is_first_fault |= next.is_first_fault;
        }
        is_shared
    });
    all
}

/// Adds a block for each gap, up to `size`.
fn pad(blocks: &mut Vec<Block>, size: u32) {
    let ends = [0].into_iter().chain(blocks.iter().map(|own| own.bytes.end));
    let starts = blocks.iter().map(|own| own.bytes.start).chain([u64::from(size).next_multiple_of(LANE)]);
    let gaps = Vec::from_iter(ends.zip(starts).filter(|gap| gap.0 < gap.1));
    let cell = Cell { label: "padding".into(), ..Cell::free(0, 0) };
    blocks.extend(gaps.into_iter().map(|gap| Block { bytes: gap.0..gap.1, cell: cell.clone(), is_first_fault: false }));
    blocks.sort_by_cached_key(|own| own.bytes.start);
}

/// What a block has in a band, which is one row, or several in which nothing starts or ends.
fn cell_in(block: &Block, band: &Range<u64>) -> Option<Cell> {
    let (start, end) = (block.bytes.start.max(band.start), block.bytes.end.min(band.end));
    let columns = (end.checked_sub(start).filter(|&size| size > 0)?.min(ROW) / LANE) as u32;
    let mut cell = Cell { rows: 1, column: (start % ROW / LANE) as u32, columns, ..block.cell.clone() };
    if start > block.bytes.start {
        cell.fault = None;
        cell.detail = if cell.detail.is_empty() { String::new() } else { "continued".into() };
    }
    if end - start > ROW {
        let between = if cell.detail.is_empty() { "" } else { " · " };
        cell.detail += &format!("{between}{} rows", (end - start) / ROW);
    }
    Some(cell)
}

pub fn graph(own: &StructMatch) -> Graph {
    let rows = &own.rows;
    let first = (0..rows.len()).find(|&at| is_faulty(rows, at));
    let start = first.unwrap_or(0).saturating_sub(MOST_DRAWN / 2).min(rows.len().saturating_sub(MOST_DRAWN));
    let mut both = [0, 1].map(|side| blocks(rows, start..start + MOST_DRAWN, side, first));
    let mut graph = Graph { title: super::structs::title(own), note: own.location.to_string(), ..Graph::default() };
    if rows.len() > MOST_DRAWN {
        graph.note += &format!(" · {MOST_DRAWN} of {} fields are drawn", rows.len());
    } else {
        // Where a side has nothing, its fields were stripped, and are no padding.
        let sizes = both.iter_mut().zip([own.buffer_size, own.size]);
        sizes.filter(|own| !own.0.is_empty()).for_each(|(blocks, size)| pad(blocks, size));
    }
    let (lefts, column) = ([LABELS, LABELS + SIDE + GUTTER], SIDE / 4);
    let labels = [LABELS / 2, 2 * SIDE + GUTTER + LABELS * 3 / 2];
    for ((x, label_x), (whose, size)) in
        lefts.into_iter().zip(labels).zip([("The shader reads", own.buffer_size), ("The program writes", own.size)])
    {
        graph.texts.push(((x + SIDE / 2, 12), format!("{whose} {}", counted(size as usize, "byte"))));
        graph.texts.push(((label_x, 30), "byte".into()));
        graph.texts.extend((0..4).map(|lane| ((x + lane * column + column / 2, 30), format!("+{}", 4 * lane))));
    }
    let ends = both.iter().flatten().flat_map(|own| [own.bytes.start, own.bytes.end]);
    let mut edges = Vec::from_iter(ends.flat_map(|byte| [byte / ROW * ROW, byte.next_multiple_of(ROW)]));
    edges.sort_by_cached_key(|&edge| edge);
    edges.dedup();
    let (mut y, mut heights) = (36, [None; 2]);
    for band in edges.iter().zip(edges.iter().skip(1)).map(|(&start, &end)| start..end) {
        let cells = both
            .each_ref()
            .map(|side| Vec::from_iter(side.iter().filter_map(|own| Some((cell_in(own, &band)?, own.is_first_fault)))));
        let height = cells.iter().flatten().map(|own| pipeline::height(&own.0) + 1).fold(43, i32::max);
        graph.texts.extend(labels.map(|x| ((x, y + height / 2 + 4), band.start.to_string())));
        for ((cells, x), fault_height) in cells.into_iter().zip(lefts).zip(&mut heights) {
            for (cell, is_first_fault) in cells {
                *fault_height = fault_height.or(is_first_fault.then_some(y + height / 2));
                let (corner, size) =
                    ((x + cell.column as i32 * column, y), (cell.columns as i32 * column - GAP, height));
                graph.nodes.push(GraphNode { corner, size, cell });
            }
        }
        y += height + GAP;
    }
    if let [Some(field), Some(member)] = heights {
        graph.edges.push(pipeline::joint(field, member, 25, true));
    }
    Graph { size: (2 * (LABELS + SIDE) + GUTTER, y), ..graph }
}
