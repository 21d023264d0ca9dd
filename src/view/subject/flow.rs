//! The flow graph of a function, laid out by the `layout` crate.

use std::collections::BTreeMap;

use layout::{
    core::{
        base::Orientation,
        format::{ClipHandle, RenderBackend},
        geometry::Point,
        style::StyleAttr,
    },
    std_shapes::shapes::{Arrow, Element, ShapeKind},
    topo::layout::VisualGraph,
};

use crate::{
    base::words::counted,
    model::{
        ir::graph::reverse_postorder,
        program::{Block, Function, Program},
    },
    view::shape::{self, Cell, CellKind, Graph, GraphEdge, GraphNode, Target},
};

/// The most blocks and edges that are drawn. The layout's time grows much faster than they do.
pub const MOST_BLOCKS: usize = 100;
const MOST_EDGES: usize = 200;
/// The blocks in a neighbourhood.
const NEAR: usize = 40;
const MARGIN: i32 = 12;
pub(super) const LOOP_HUE: u32 = 45;

/// Whether a function is small enough to be drawn whole.
pub fn fits(function: &Function) -> bool {
    function.blocks.len() <= MOST_BLOCKS
        && function.blocks.iter().map(|block| block.successors.len()).sum::<usize>() <= MOST_EDGES
}

/// The blocks that are fewest edges away from one, in order.
fn neighbourhood(function: &Function, centre: usize) -> Vec<usize> {
    let mut predecessors = BTreeMap::<usize, Vec<usize>>::new();
    for (from, block) in function.blocks.iter().enumerate() {
        block.successors.iter().for_each(|&to| predecessors.entry(to).or_default().push(from));
    }
    let (mut near, mut next) = (vec![centre], 0);
    while let Some((at, block)) = near.get(next).and_then(|&at| Some((at, function.blocks.get(at)?))) {
        for &other in block.successors.iter().take(NEAR).chain(predecessors.get(&at).into_iter().flatten().take(NEAR)) {
            near.extend((near.len() < NEAR && !near.contains(&other)).then_some(other));
        }
        next += 1;
    }
    near.sort_unstable();
    near
}

/// Numbers the blocks so that an edge leads to a higher number, unless it closes a cycle.
fn ranks(function: &Function, shown: &[usize]) -> BTreeMap<usize, usize> {
    let onward = |block: &Block| {
        let next = block.successors.iter().filter(|next| !block.back_edges.contains(next));
        next.filter_map(|next| shown.binary_search(next).ok()).map(|position| position + 1).collect()
    };
    // The search starts at a made-up block that leads to all.
    let mut edges = vec![Vec::from_iter(1..=shown.len())];
    edges.extend(shown.iter().map(|&at| function.blocks.get(at).map(onward).unwrap_or_default()));
    let order = reverse_postorder(edges.len(), |at| edges.get(at).map_or(&[], Vec::as_slice));
    order.into_iter().filter_map(|at| shown.get(at.checked_sub(1)?).copied()).zip(0..).collect()
}

/// What selects a block: its first line.
pub fn target(program: &Program, function: &Function, block: usize) -> Option<Target> {
    Some(Target::Line(program.instructions.get(function.blocks.get(block)?.instructions.start)?.line, 0))
}

pub(super) fn cell(
    program: &Program,
    function: &Function,
    position: usize,
    is_shown: &dyn Fn(&usize) -> bool,
) -> Option<Cell> {
    let block = function.blocks.get(position)?;
    let line = program.instructions.get(block.instructions.start)?.line;
    let label: String = block.label.clone().unwrap_or(format!("line {line}")).chars().take(28).collect();
    let callee = block.calls.first().and_then(|&at| program.functions.get(at));
    let details = [
        Some(format!("{} instr.", block.instructions.len())),
        block.starts_loop.then(|| "↻ loop".into()),
        callee.map(|callee| format!("calls {:.20}", callee.name)),
        block.successors.is_empty().then(|| "ends".into()),
        block.successors.iter().any(|next| !is_shown(next)).then(|| "goes on…".into()),
    ];
    Some(Cell {
        kind: if block.starts_loop { CellKind::SystemValue } else { CellKind::Value },
        label,
        detail: details.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        hue: if block.loop_depth == 0 { 250 } else { (LOOP_HUE + 50 * (block.loop_depth as u32 - 1).min(3)) % 360 },
        target: target(program, function, position),
        ..Cell::default()
    })
}

/// The whole graph if it [`fits`], and else the neighbourhood of the block `centre`.
pub fn graph(program: &Program, function: &Function, centre: usize) -> Graph {
    let shown = if fits(function) { (0..function.blocks.len()).collect() } else { neighbourhood(function, centre) };
    let mut visual = VisualGraph::new(Orientation::TopToBottom);
    let mut nodes = BTreeMap::new();
    for (position, cell) in shown
        .iter()
        .filter_map(|&at| Some((at, cell(program, function, at, &|next| shown.binary_search(next).is_ok())?)))
    {
        let size = (cell.label.chars().count().max(cell.detail.chars().count()) as i32 * 15 / 2 + 24, 44);
        let element = Element::create(
            ShapeKind::new_box(""),
            StyleAttr::simple(),
            Orientation::LeftToRight,
            Point::new(size.0.into(), size.1.into()),
        );
        let handle = visual.add_node(element);
        // The crate's own padding would leave the picture mostly empty.
        visual.element_mut(handle).pos = layout::core::geometry::Position::new(
            Point::zero(),
            Point::new(size.0.into(), size.1.into()),
            Point::zero(),
            Point::new(28.0, 34.0),
        );
        nodes.insert(position, (handle, GraphNode { corner: (0, 0), size, cell }));
    }
    let edges = shown.iter().filter_map(|&from| Some((from, function.blocks.get(from)?)));
    let edges = edges
        .flat_map(|(from, block)| block.successors.iter().map(move |&to| (block.back_edges.contains(&to), from, to)));
    let rank = ranks(function, &shown);
    let end = |block: usize| Some((*rank.get(&block)?, nodes.get(&block)?.0));
    let mut edges: Vec<_> =
        edges.filter_map(|(is_back, from, to)| Some((is_back, end(from)?, end(to)?))).take(MOST_EDGES).collect();
    // The crate looks for cycles by trying every path, and each `if` doubles those. It finds none to try if the edges
    // all lead down, and come from the top first.
    visual.dag.set_validate(false);
    edges.sort_by_key(|&(is_back, from, to)| (from.0.min(to.0), is_back));
    for (is_back, from, to) in edges {
        let arrow = if is_back { Arrow::simple_with_properties("", "back") } else { Arrow::simple("") };
        if from.0 > to.0 {
            visual.add_edge(arrow.reverse(), to.1, from.1);
        } else {
            visual.add_edge(arrow, from.1, to.1);
        }
    }
    let mut curves = Curves::default();
    if !nodes.is_empty() {
        visual.do_it(false, false, false, &mut curves);
    }
    let place =
        |(handle, node): (_, GraphNode)| GraphNode { corner: rounded(visual.pos(handle).bbox(false).0), ..node };
    let note = format!("{} · dashed: back to the start of a loop", counted(function.blocks.len(), "block"));
    framed(Graph {
        title: format!("Flow of {}", function.name),
        note,
        nodes: nodes.into_values().map(place).collect(),
        edges: curves.0,
        ..Graph::default()
    })
}

/// Moves everything to the top left corner, and measures it.
pub(super) fn framed(mut graph: Graph) -> Graph {
    let corners =
        graph.nodes.iter().flat_map(|GraphNode { corner, size, .. }| [*corner, (corner.0 + size.0, corner.1 + size.1)]);
    let points = corners.chain(graph.edges.iter().flat_map(|edge| edge.points.iter().step_by(3).copied()));
    let (low, high) = points.fold(((i32::MAX, i32::MAX), (0, 0)), |(low, high), (x, y)| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    });
    let all = graph
        .nodes
        .iter_mut()
        .map(|node| &mut node.corner)
        .chain(graph.edges.iter_mut().flat_map(|edge| &mut edge.points));
    all.for_each(|point| *point = (point.0 - low.0 + MARGIN, point.1 - low.1 + MARGIN));
    Graph { size: ((high.0 - low.0).max(0) + 2 * MARGIN, (high.1 - low.1).max(0) + 2 * MARGIN), ..graph }
}

fn rounded(point: Point) -> shape::Point {
    (point.x.round() as i32, point.y.round() as i32)
}

/// Takes the edges from the layout. The boxes are ours to draw.
#[derive(Default)]
struct Curves(Vec<GraphEdge>);

impl RenderBackend for Curves {
    /// `path` has the start and its control point, then each later point after its own.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        mark: Option<String>,
        _: &str,
    ) {
        let mut points = Vec::new();
        for (number, &(first, second)) in path.iter().enumerate() {
            points.extend([first, second].map(rounded));
            points.extend((number > 0 && number + 1 < path.len()).then(|| rounded(second.scale(2.0).sub(first))));
        }
        if heads.0 {
            points.reverse();
        }
        self.0.push(GraphEdge { points, dashed: mark.is_some(), hue: mark.map(|_| LOOP_HUE), ..GraphEdge::default() });
    }

    fn draw_rect(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {}
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
