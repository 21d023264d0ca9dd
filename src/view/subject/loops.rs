//! The loops of a function that is too large for a flow graph, in one column. The blocks between them are folded.

use std::collections::BTreeSet;

use super::flow::{self, LOOP_HUE};
use crate::{
    base::{limits::Budget, words::counted},
    model::{
        ir::{Arena, graph},
        program::{Block, Function, Program},
    },
    view::shape::{Cell, Graph, GraphEdge, GraphNode, Point, Target},
};

const MOST_BOXES: usize = 1000;
/// Boxes are indented by their loops, and end at one edge. This is the size of the narrowest.
const SIZE: Point = (190, 44);
const ROW: i32 = 68;
const INDENT: i32 = 32;

pub struct Loops {
    pub graph: Graph,
    /// The box of each block.
    boxes: Arena<Option<usize>>,
}

/// The blocks in runs, so that a loop's first block is a run by itself and the rest of the loop follows it.
fn runs(function: &Function) -> Option<Vec<Vec<usize>>> {
    let successors = |at: usize| function.blocks.get(at).map_or(&[][..], |block| &block.successors);
    let order = graph::reverse_postorder(function.blocks.len(), successors);
    let mut ranks: Arena<usize> = Arena::filled(function.blocks.len());
    order.iter().enumerate().for_each(|(rank, &at)| ranks[at] = rank);
    let onward: Arena<Vec<usize>> =
        order.iter().map(|&at| successors(at).iter().map(|&next| ranks[next]).collect()).collect();
    let found = graph::Graph::new(order.len(), |rank| &onward[rank], &Budget::for_input(order.len())).ok()?;
    // What lies directly in each loop, by its header's rank plus one.
    let mut inside: Arena<Vec<usize>> = Arena::filled(order.len() + 1);
    let is_header = |rank: usize| found.innermost[rank] == Some(rank);
    for rank in (0..order.len()).rev() {
        let around = if is_header(rank) { found.outer[rank] } else { found.innermost[rank] };
        inside[around.map_or(0, |header| header + 1)].push(rank);
    }
    let (mut pending, mut nested) = (std::mem::take(&mut inside[0]), Vec::new());
    while let Some(rank) = pending.pop() {
        nested.push(rank);
        pending.append(&mut inside[rank + 1]);
    }
    let runs = nested.chunk_by(|&a, &b| !is_header(a) && !is_header(b) && found.innermost[a] == found.innermost[b]);
    let runs = runs.map(|run| run.iter().filter_map(|&rank| order.get(rank).copied()).collect());
    (0..order.len()).any(is_header).then(|| runs.collect())
}

fn indent(block: &Block) -> i32 {
    block.loop_depth.min(8) as i32 * INDENT
}

fn node(program: &Program, function: &Function, run: &[usize], row: usize, right: i32) -> Option<GraphNode> {
    let first = *run.first()?;
    let mut cell = flow::cell(program, function, first, &|_| true)?;
    if run.len() > 1 {
        let size: usize =
            run.iter().filter_map(|&at| function.blocks.get(at)).map(|block| block.instructions.len()).sum();
        cell = Cell {
            detail: format!("{} · {size} instr.", counted(run.len(), "block")),
            label: cell.label + "…",
            ..cell
        };
    }
    let corner = (indent(function.blocks.get(first)?), row as i32 * ROW);
    Some(GraphNode { corner, size: (right - corner.0, SIZE.1), cell })
}

/// An edge to the next box goes straight down. One that skips some goes round on the right, and one back on the left.
fn edge([from, to]: [Point; 2], right: i32) -> GraphEdge {
    let (rows, is_back) = ((to.1 - from.1).abs() / ROW, to.1 <= from.1);
    if rows == 1 && !is_back {
        let x = right - SIZE.0 / 2;
        let (start, end) = ((x, from.1 + SIZE.1), (x, to.1));
        return GraphEdge { points: vec![start, start, end, end], ..GraphEdge::default() };
    }
    let (side, bulge) = (|corner: Point| if is_back { corner.0 } else { right }, 18 + 5 * rows.min(24));
    let x = if is_back { from.0.min(to.0) - bulge } else { right + bulge };
    let (start, end) = ((side(from), from.1 + SIZE.1 * 3 / 4), (side(to), to.1 + SIZE.1 / 4));
    let middle = (x, (start.1 + end.1) / 2);
    let points = vec![start, (x, start.1), (x, start.1), middle, (x, end.1), (x, end.1), end];
    GraphEdge { points, dashed: is_back, hue: is_back.then_some(LOOP_HUE), ..GraphEdge::default() }
}

impl Loops {
    /// `None` if the function has no loop, or one with several entrances.
    pub fn of(program: &Program, function: &Function) -> Option<Self> {
        let (runs, right) = (runs(function)?, function.blocks.iter().map(indent).max()? + SIZE.0);
        let (mut boxes, mut nodes) = (Arena::<Option<usize>>::filled(function.blocks.len()), Vec::new());
        for run in runs.iter().take(MOST_BOXES) {
            let Some(node) = node(program, function, run, nodes.len(), right) else { continue };
            run.iter().for_each(|&block| boxes[block] = Some(nodes.len()));
            nodes.push(node);
        }
        let mut pairs = BTreeSet::new();
        for (from, block) in function.blocks.iter().enumerate() {
            let leaving = block.successors.iter().filter(|&&to| to == from || boxes[to] != boxes[from]);
            pairs.extend(leaving.filter_map(|&to| Some([boxes[from]?, boxes[to]?])));
        }
        let corners = |[from, to]: [usize; 2]| Some([nodes.get(from)?.corner, nodes.get(to)?.corner]);
        let edges = pairs.into_iter().take(4 * MOST_BOXES).filter_map(corners).map(|ends| edge(ends, right)).collect();
        let count = function.blocks.iter().filter(|block| block.starts_loop).count();
        let cut = if runs.len() > MOST_BOXES { ", of which the first are drawn" } else { "" };
        let note = format!(
            "{} in {}{cut} · dashed: back to the start of a loop",
            counted(count, "loop"),
            counted(function.blocks.len(), "block")
        );
        let graph = flow::framed(Graph {
            title: format!("Loops of {}", function.name),
            note,
            nodes,
            edges,
            ..Graph::default()
        });
        Some(Self { graph, boxes })
    }

    /// What selects the box that holds a block.
    pub fn target(&self, block: usize) -> Option<Target> {
        self.graph.nodes.get(self.boxes[block]?)?.cell.target
    }
}
