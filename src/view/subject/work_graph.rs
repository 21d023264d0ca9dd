//! Which node of a work graph feeds which. Records flow from left to right.

use super::describe;
use crate::{
    base::{
        d3d::{NodePort, NodeState},
        words::counted,
    },
    model::Shader,
    view::shape::{Cell, CellKind, Graph, GraphEdge, GraphNode, Point, Style, Table, TableRow, Target, hue},
};

/// A larger graph is left to the table of entries.
const MOST_NODES: usize = 256;
const MOST_LINKS: usize = 1024;
/// The room between columns, which holds the labels.
const GUTTER: i32 = 170;
const GAP: i32 = 16;
const CHARACTER: i32 = 8;

struct Link {
    from: usize,
    to: usize,
    label: String,
    dashed: bool,
}

fn records(port: &NodePort) -> String {
    let size = port.record_size.map_or("empty".into(), |size| format!("{size} B"));
    match port.max_records {
        Some(count) => format!("≤ {count} × {size}"),
        None => size,
    }
}

fn target(port: &NodePort) -> String {
    let Some(first) = &port.target else { return String::new() };
    match port.array_size {
        None => first.to_string(),
        Some(u32::MAX) => format!("{}[{}…∞]", first.name, first.index),
        Some(size) => format!("{}[{}…{}]", first.name, first.index, first.index.saturating_add(size - 1)),
    }
}

/// A node's input and outputs.
pub fn ports(node: &NodeState) -> Table {
    let row = |port: &NodePort| {
        let details = [
            port.record_alignment.map(|bytes| format!("aligned to {bytes}")),
            port.record_grid.as_ref().map(|found| {
                format!(
                    "SV_DispatchGrid is a {} at byte {}",
                    found.component_type.hlsl(found.components, true),
                    found.offset
                )
            }),
            port.max_records_shared_with.map(|output| format!("shares the budget of output {output}")),
            port.sparse.then(|| "sparse".into()),
            port.tracks_sharing.then(|| "tracks sharing".into()),
            port.globally_coherent.then(|| "globally coherent".into()),
        ];
        let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
        TableRow { target: None, cells: vec![port.kind.to_string(), target(port), records(port), details] }
    };
    let columns = [("Type", Style::Code), ("Feeds", Style::Code), ("Records", Style::Code), ("Details", Style::Text)];
    Table::new("Node input and outputs", &columns, node.inputs.iter().chain(&node.outputs).map(row).collect())
}

/// The boxes, with one for each output that leads out of the library, and what joins them.
fn connect(shader: &Shader) -> Option<(Vec<Cell>, Vec<Link>)> {
    let entries = shader.entries.iter().enumerate();
    let nodes: Vec<_> = entries.filter_map(|(index, entry)| Some((index, entry, entry.state.node.as_ref()?))).collect();
    if !(1..=MOST_NODES).contains(&nodes.len()) {
        return None;
    }
    let mut cells = Vec::new();
    for &(index, entry, node) in &nodes {
        let name = describe::entry_name(entry);
        let details = [
            Some(node.launch.to_string()),
            Some(format!("runs {name}")).filter(|_| name != node.id.name),
            node.max_recursion_depth.map(|depth| format!("↻ depth {depth}")),
        ];
        cells.push(Cell {
            kind: if node.is_program_entry { CellKind::SystemValue } else { CellKind::Value },
            label: node.id.to_string(),
            detail: details.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            hue: hue("launch", node.launch.0),
            target: Some(Target::Entry(index)),
            ..Cell::default()
        });
    }
    let mut links = Vec::new();
    for (from, (.., node)) in nodes.iter().enumerate() {
        for port in &node.outputs {
            let fed = |other: &NodeState| {
                port.feeds(&other.id) || other.shares_input_of.as_ref().is_some_and(|id| port.feeds(id))
            };
            let mut targets: Vec<usize> =
                (0..).zip(&nodes).filter(|(_, other)| fed(other.2)).map(|pair| pair.0).collect();
            let dashed = targets.is_empty();
            if dashed {
                let label = target(port);
                targets.push(cells.iter().position(|cell| cell.label == label).unwrap_or_else(|| {
                    cells.push(Cell {
                        kind: CellKind::Free,
                        label,
                        detail: "not in this library".into(),
                        ..Cell::default()
                    });
                    cells.len() - 1
                }));
            }
            links.extend(targets.into_iter().filter(|&to| to != from).map(|to| Link {
                from,
                to,
                label: records(port),
                dashed,
            }));
            if links.len() > MOST_LINKS {
                return None;
            }
        }
    }
    Some((cells, links))
}

/// Each box's column: one to the right of all that feed it. Direct3D allows 32, which also ends any cycle.
fn columns(count: usize, links: &[Link]) -> Vec<i32> {
    let mut columns = vec![0; count];
    for link in (0..32).flat_map(|_| links) {
        let least = columns.get(link.from).map_or(0, |column| (column + 1).min(32));
        columns.get_mut(link.to).into_iter().for_each(|column| *column = least.max(*column));
    }
    columns
}

/// The picture, if the shader has nodes.
pub fn graph(shader: &Shader) -> Option<Graph> {
    let (cells, links) = connect(shader)?;
    let columns = columns(cells.len(), &links);
    let length = |text: &str| text.chars().count() as i32 * CHARACTER;
    let width =
        cells.iter().map(|cell| length(&cell.label).max(length(&cell.detail) * 7 / 8)).max()?.clamp(100, 260) + 24;
    // Each column is filled from the top, with boxes and with lanes for the curves that pass through it.
    let mut bottoms = [0; 33];
    let mut take = |column: i32, height: i32| -> Point {
        let top =
            bottoms.get_mut(column as usize).map_or(0, |bottom| std::mem::replace(bottom, *bottom + height + GAP));
        (column * (width + GUTTER), top)
    };
    let mut nodes = Vec::new();
    for (cell, &column) in cells.into_iter().zip(&columns) {
        let lines: i32 =
            [&cell.label, &cell.detail].map(|text| length(text).min(4000) * 7 / 8 / (width - 23) + 1).iter().sum();
        let size = (width, 12 + 17 * lines);
        nodes.push(GraphNode { corner: take(column, size.1), size, cell });
    }
    let mut edges = Vec::new();
    for Link { from, to, label, dashed } in links {
        let side = |node: &GraphNode, dx| (node.corner.0 + dx, node.corner.1 + node.size.1 / 2);
        let (mut at, end) = (side(nodes.get(from)?, width), side(nodes.get(to)?, 0));
        let mut points = vec![at];
        let curve = |a: Point, b: Point| {
            let bend = (a.0 + GUTTER * 2 / 5, b.1);
            [(a.0 + GUTTER / 5, a.1), (a.0 + GUTTER / 5, b.1), bend, bend, bend, b]
        };
        for column in columns.get(from)? + 1..*columns.get(to)? {
            let lane = take(column, 4);
            points.extend(curve(at, lane));
            at = (lane.0 + width, lane.1);
            points.extend([lane, at, at]);
        }
        points.extend(curve(at, end));
        // Several curves into one box share the room for a label, so only the first has one.
        let is_first = !edges.iter().any(|edge: &GraphEdge| edge.points.last() == Some(&end));
        let label = if is_first { label } else { String::new() };
        edges.push(GraphEdge {
            points,
            label,
            label_at: (end.0 - GUTTER / 3, end.1 - 7),
            dashed,
            ..GraphEdge::default()
        });
    }
    let size = (columns.iter().max()? * (width + GUTTER) + width, bottoms.iter().max()? - GAP);
    let count = nodes.iter().filter(|node| node.cell.target.is_some()).count();
    let note = format!("{} · thick edge: program entry", counted(count, "node"));
    Some(Graph { title: "Work graph".into(), note, size, nodes, edges, texts: Vec::new() })
}
