//! Marks the loops among a function's blocks.

use crate::model::{
    ir::{
        Arena,
        graph::{Graph, reverse_postorder},
    },
    program::Block,
};

/// Fills in each block's back edges and loop depth.
pub(super) fn mark(blocks: &mut [Block]) {
    // Of a loop with several entrances, the header is the one that the first successors lead to.
    let reversed: Arena<Vec<usize>> =
        blocks.iter().map(|block| block.successors.iter().rev().copied().collect()).collect();
    let (order, mut numbers) = (reverse_postorder(blocks.len(), |at| &reversed[at]), Arena::filled(blocks.len()));
    order.iter().enumerate().for_each(|(number, &at)| numbers[at] = Some(number));
    let successors: Arena<Vec<usize>> =
        order.iter().map(|&at| reversed[at].iter().filter_map(|&next| numbers[next]).collect()).collect();
    let graph = Graph::of_loops(order.len(), |number| &successors[number]);
    for (block, number) in blocks.iter_mut().zip(numbers.iter()).filter_map(|pair| Some((pair.0, (*pair.1)?))) {
        let goes_back = |next: &usize| numbers[*next].is_some_and(|next| next <= number);
        block.back_edges = block.successors.iter().copied().filter(goes_back).collect();
        (block.starts_loop, block.loop_depth) = (!graph.latches[number].is_empty(), graph.depth[number]);
    }
}
