//! Finds loops, in time that is nearly linear however deep they nest.

use crate::model::program::Block;

#[derive(Clone, Default)]
struct Node {
    /// When the walk entered it, and when it left.
    entered: Option<usize>,
    left: Option<usize>,
    predecessors: Vec<usize>,
    /// The blocks that jump back to it.
    latches: Vec<usize>,
    /// The first block of the innermost loop around it, other than its own.
    header: Option<usize>,
    /// A shortcut towards the outermost such block that is known so far.
    merged: Option<usize>,
}

/// Walks depth first. An edge to a block that the walk is still inside goes back. Returns the blocks as entered.
fn walk(blocks: &mut [Block], nodes: &mut [Node]) -> Vec<usize> {
    let (mut order, mut path) = (vec![0], vec![(0, 0)]);
    nodes.first_mut().into_iter().for_each(|first| first.entered = Some(0));
    while let Some((at, edge)) = path.pop() {
        let Some(block) = blocks.get_mut(at) else { continue };
        let Some((next, node)) = block.successors.get(edge).and_then(|&next| Some((next, nodes.get_mut(next)?))) else {
            nodes.get_mut(at).into_iter().for_each(|node| node.left = Some(order.len()));
            continue;
        };
        path.push((at, edge + 1));
        node.predecessors.push(at);
        if node.entered.is_none() {
            node.entered = Some(order.len());
            order.push(next);
            path.push((next, 0));
        } else if node.left.is_none() {
            node.latches.push(at);
            block.back_edges.push(next);
        }
    }
    order
}

fn outermost(nodes: &mut [Node], start: usize) -> usize {
    let chain: Vec<usize> = std::iter::successors(Some(start), |&at| nodes.get(at)?.merged).collect();
    let (&root, inner) = chain.split_last().unwrap_or((&start, &[]));
    inner.iter().for_each(|&at| nodes.get_mut(at).into_iter().for_each(|node| node.merged = Some(root)));
    root
}

/// Fills in each block's back edges and loop depth.
pub(super) fn mark(blocks: &mut [Block]) {
    let mut nodes = vec![Node::default(); blocks.len()];
    let order = walk(blocks, &mut nodes);
    // Inner loops come first. Each is then passed over whole by the loop around it.
    for &header in order.iter().rev() {
        let Some(node) = nodes.get(header) else { continue };
        let (inside, mut pending) = (node.entered..node.left, node.latches.clone());
        while let Some(next) = pending.pop() {
            let member = outermost(&mut nodes, next);
            if let Some(node) = nodes.get_mut(member).filter(|node| member != header && inside.contains(&node.entered))
            {
                (node.header, node.merged) = (Some(header), Some(header));
                pending.append(&mut node.predecessors);
            }
        }
    }
    for (at, node) in order.into_iter().filter_map(|at| Some((at, nodes.get(at)?))) {
        let around = node.header.and_then(|header| blocks.get(header)).map_or(0, |header| header.loop_depth);
        if let Some(block) = blocks.get_mut(at) {
            block.starts_loop = !node.latches.is_empty();
            block.loop_depth = around + usize::from(block.starts_loop);
        }
    }
}
