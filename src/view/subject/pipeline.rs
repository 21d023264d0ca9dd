//! A pipeline: the verdict in words, and neighbouring stages' packing side by side.

use super::packing;
use crate::{
    analysis::{self, Check, Stage},
    base::{
        Fault, Severity, Subject,
        d3d::{ShaderKind, SignatureKind},
        words::{capitalized, counted},
    },
    model::{Element, Entry, Shader},
    view::shape::{Cell, Graph, GraphEdge, GraphNode, Grid, Target},
};

const COLUMN: i32 = 96;
pub(super) const SIDE: i32 = 4 * COLUMN;
pub(super) const LABELS: i32 = 38;
pub(super) const GUTTER: i32 = 90;
pub(super) const GAP: i32 = 4;

/// The outcome in a few words, and `None` or the severity that colours it.
pub fn verdict(check: &Check) -> (Option<Severity>, String) {
    let count = |severity| check.faults.iter().filter(|fault| fault.severity == severity).count();
    match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) if check.not_checked.is_empty() => (None, "No fault found".into()),
        (0, 0) => (Some(Severity::Note), "No fault found in what could be checked".into()),
        (0, warnings) => (Some(Severity::Warning), format!("No error, and {}", counted(warnings, "warning"))),
        // Direct3D never looks at a struct.
        (errors, _)
            if check.faults.iter().all(|own| own.severity != Severity::Error || own.rule.starts_with("struct-")) =>
        {
            (
                Some(Severity::Error),
                format!("A shader would read other data than the program writes: {}", counted(errors, "error")),
            )
        }
        (errors, _) => {
            let explained: usize = check.causes.iter().map(|cause| cause.faults.len().saturating_sub(1)).sum();
            let causes = if explained > 0 {
                format!(", from {}", counted(errors.saturating_sub(explained), "cause"))
            } else {
                String::new()
            };
            (Some(Severity::Error), format!("Direct3D 12 would refuse it: {}{causes}", counted(errors, "error")))
        }
    }
}

/// A fault's rule and message id.
pub fn reference(fault: &Fault) -> String {
    fault.message_id.map_or_else(|| fault.rule.into(), |id| format!("{}, message {id}", fault.rule))
}

/// What selects a fault's subject in the Pipeline view.
pub fn target(subject: Subject) -> Option<Target> {
    match subject {
        Subject::Element { shader, signature, element } => Some(Target::StageElement(shader, signature, element)),
        _ => None,
    }
}

/// A fault in a word or two, for its cell.
fn mark(fault: &Fault) -> Option<&'static str> {
    Some(match fault.message_id? {
        659 => "must match",
        660 => "register",
        661 => "type",
        662 => "components",
        663 => "system value",
        664 => "unwritten",
        665 => "precision",
        _ => "no source",
    })
}

/// The height that a cell's text needs, allowing for breaks between words.
pub(super) fn height(cell: &Cell) -> i32 {
    let room = (cell.columns as i32 * COLUMN - 22) * 10 / 73;
    let lines = |text: &str| {
        Some(text.chars().count().min(400) as i32)
            .map_or(0, |length| if length <= room { 1 } else { length * 5 / 4 / room + 1 })
    };
    10 + 16
        * (lines(&cell.label)
            + lines(&cell.detail)
            + cell.fault.as_ref().map_or(0, |fault| lines(&format!("x {fault}"))))
}

/// Draws a grid with its top left corner at `x` and `y`. Returns its bottom.
pub(super) fn place(graph: &mut Graph, grid: Grid, x: i32, label_x: i32, mut y: i32) -> i32 {
    graph.texts.push(((x + SIDE / 2, y + 12), grid.title));
    graph.texts.extend(
        (0..).zip(["x", "y", "z", "w"]).map(|(column, name)| ((x + column * COLUMN + COLUMN / 2, y + 30), name.into())),
    );
    y += 36;
    let mut tops = vec![y];
    for (number, row) in (0..).zip(grid.rows) {
        let inside = grid.cells.iter().filter(|cell| (cell.row..cell.row + cell.rows).contains(&number));
        let height = inside.map(|cell| height(cell) / cell.rows as i32 + 1).fold(43, i32::max);
        graph.texts.push(((label_x, y + height / 2 + 4), row.label));
        y += height + GAP;
        tops.push(y);
    }
    for cell in grid.cells {
        if let (Some(&top), Some(&end)) = (tops.get(cell.row as usize), tops.get((cell.row + cell.rows) as usize)) {
            let size = (cell.columns as i32 * COLUMN - GAP, end - top - GAP);
            graph.nodes.push(GraphNode { corner: (x + cell.column as i32 * COLUMN, top), size, cell });
        }
    }
    for cell in grid.beside {
        let cell = Cell { column: 0, columns: 4, detail: format!("{}, no register", cell.detail), ..cell };
        let size = (SIDE - GAP, height(&cell));
        graph.nodes.push(GraphNode { corner: (x, y), size, cell });
        y += size.1 + GAP;
    }
    y + 8
}

fn pair(shaders: &[&Shader], check: &Check, from: Stage, to: Stage) -> Option<Graph> {
    let title = format!("{} to {}", capitalized(&from.stage.to_string()), to.stage);
    let mut graph = Graph { title, ..Graph::default() };
    let faults = |found: Option<Target>| {
        check.faults.iter().filter(move |fault| fault.subjects.iter().any(|&subject| target(subject) == found))
    };
    let right = LABELS + SIDE + GUTTER;
    let mut bottom = 0;
    for (stage, reads, x, label_x) in [(from, false, LABELS, LABELS / 2), (to, true, right, right + SIDE + LABELS / 2)]
    {
        let entry = shaders.get(stage.shader)?.entries.first()?;
        let mut y = 0;
        for section in packing::sections(entry)
            .into_iter()
            .filter(|section| entry.reads(section.kind) == reads && section.stream.unwrap_or(0) == 0)
        {
            let mut grid = section.grid();
            grid.title =
                format!("{} shader: {}", capitalized(&stage.stage.to_string()), grid.title.to_ascii_lowercase());
            for cell in grid.cells.iter_mut().chain(&mut grid.beside) {
                let Some(Target::Element(kind, element)) = cell.target else { continue };
                cell.target = Some(Target::StageElement(stage.shader, kind, element));
                let marks: Vec<&str> = faults(cell.target).filter_map(mark).collect();
                cell.fault = cell.fault.take().or((!marks.is_empty()).then(|| marks.join(", ")));
            }
            y = place(&mut graph, grid, x, label_x, y);
        }
        bottom = bottom.max(y);
    }
    // Elements that share a row leave it at different heights.
    let anchor = |subject: Subject| {
        let node = graph.nodes.iter().find(|node| node.cell.target == target(subject))?;
        let offset = (2 * node.cell.column + node.cell.columns) as i32 - 4;
        Some((node.corner.1 + node.size.1 / 2 + offset * 5, node.cell.hue))
    };
    let edge = |link: &analysis::Link| {
        let ((left, hue), (right, _)) = (anchor(link.from)?, anchor(link.to)?);
        let faulty = faults(target(link.to)).any(|fault| fault.severity == Severity::Error);
        Some(joint(left, right, hue, faulty))
    };
    let edges: Vec<_> = check.links.iter().filter_map(edge).collect();
    let note = format!("{} matched", counted(edges.len(), "input"));
    (bottom > 0).then(|| Graph { note, size: (right + SIDE + LABELS, bottom - 12), edges, ..graph })
}

/// One picture for each pair of neighbouring stages that pass a signature.
pub fn pairs(shaders: &[&Shader], check: &Check) -> Vec<Graph> {
    let neighbours = check.stages.iter().zip(check.stages.iter().skip(1));
    let linked = neighbours.filter(|(from, to)| {
        from.stage != to.stage
            && ![ShaderKind::AMPLIFICATION, ShaderKind::COMPUTE].contains(&from.stage)
            && to.stage != ShaderKind::VERTEX
    });
    linked.filter_map(|(from, to)| pair(shaders, check, *from, *to)).collect()
}

/// The section and the element that a selection in this view names.
pub fn selected<'a>(shaders: &[&'a Shader], selection: Option<Target>) -> Option<(packing::Section<'a>, &'a Element)> {
    let Some(Target::StageElement(shader, kind, element)) = selection else { return None };
    let (entry, kind): (_, SignatureKind) = (shaders.get(shader)?.entries.first()?, kind);
    Some((packing::Section { entry, kind, stream: None }, entry.signature(kind).get(element)?))
}

/// A stage of the pipeline: the position of its file, and its entry.
pub type Staged<'a> = (usize, &'a Entry);

pub fn stage<'a>(shaders: &[&'a Shader], check: &Check, kind: ShaderKind) -> Option<Staged<'a>> {
    let position = check.stages.iter().find(|own| own.stage == kind)?.shader;
    Some((position, shaders.get(position).filter(|own| own.format != crate::model::Format::D3d9)?.entries.first()?))
}

/// The grid of a stage's signature, whose cells select in this view.
pub(super) fn stage_grid((position, entry): Staged<'_>, kind: SignatureKind) -> Grid {
    let mut grid = packing::Section { entry, kind, stream: None }.grid();
    grid.title = format!("{} shader: {}", capitalized(&entry.stage.to_string()), grid.title.to_ascii_lowercase());
    for cell in grid.cells.iter_mut().chain(&mut grid.beside) {
        if let Some(Target::Element(kind, element)) = cell.target {
            cell.target = Some(Target::StageElement(position, kind, element));
        }
    }
    grid
}

/// The height of the middle of one row of a node.
pub(super) fn middle(node: &GraphNode, row: u32) -> i32 {
    let rows = node.cell.rows.clamp(1, 64);
    node.corner.1 + node.size.1 * (2 * row.min(rows - 1) as i32 + 1) / (2 * rows as i32)
}

/// An arrow across the gutter, between two heights.
pub(super) fn joint(left: i32, right: i32, hue: u32, faulty: bool) -> GraphEdge {
    let (start, end) = (LABELS + SIDE, LABELS + SIDE + GUTTER - 2);
    let points = vec![(start, left), (start + GUTTER / 2, left), (end - GUTTER / 2, right), (end, right)];
    GraphEdge { points, dashed: faulty, faulty, hue: Some(hue), ..GraphEdge::default() }
}
