//! Order, dominators and loops of a flow graph.

use super::Arena;
use crate::base::{Result, limits::Budget};

/// The blocks that block 0 reaches, in reverse postorder. A block's first successor comes before its second.
pub fn reverse_postorder<'a>(count: usize, successors: impl Fn(usize) -> &'a [usize]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), Arena::<bool>::filled(count));
    let mut path = vec![(0, successors(0).iter().rev())];
    is_seen[0] = true;
    while let Some((block, rest)) = path.last_mut() {
        if let Some(&next) = rest.find(|&&next| next < count && !is_seen[next]) {
            is_seen[next] = true;
            path.push((next, successors(next).iter().rev()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}

/// Of blocks that are numbered in reverse postorder.
#[derive(Default)]
pub struct Graph {
    /// The distinct blocks that lead to each one from before it.
    pub forward: Arena<Vec<usize>>,
    /// Those that lead back to it, which makes it a loop's header.
    pub latches: Arena<Vec<usize>>,
    pub dominator: Arena<usize>,
    /// The header of the innermost loop that each lies in. A header lies in its own.
    pub innermost: Arena<Option<usize>>,
    /// For a header, that of the loop around its own.
    pub outer: Arena<Option<usize>>,
    /// How many loops each lies in.
    pub depth: Arena<usize>,
    /// Whether every loop is entered through its header alone. If not, the dominators mean little.
    pub is_reducible: bool,
    /// The numbers of the blocks that each dominates, in a preorder of the dominator tree.
    spans: Arena<std::ops::Range<usize>>,
}

impl Graph {
    pub fn new<'a>(count: usize, successors: impl Fn(usize) -> &'a [usize], budget: &Budget) -> Result<Self> {
        let mut graph = Self::of_loops(count, successors);
        // Those who ask for a block's loops walk them all.
        graph.depth.iter().try_for_each(|&depth| budget.spend(depth))?;
        graph.find_dominators(budget)?;
        graph.is_reducible = (0..count).all(|to| graph.latches[to].iter().all(|&from| graph.dominates(to, from)));
        Ok(graph)
    }

    /// One without dominators, which takes nearly linear time whatever its shape.
    pub fn of_loops<'a>(count: usize, successors: impl Fn(usize) -> &'a [usize]) -> Self {
        let mut graph = Self {
            forward: Arena::filled(count),
            latches: Arena::filled(count),
            dominator: Arena::filled(count),
            innermost: Arena::filled(count),
            outer: Arena::filled(count),
            depth: Arena::filled(count),
            is_reducible: false,
            spans: Arena::filled(count),
        };
        for (from, to) in (0..count).flat_map(|from| successors(from).iter().map(move |&to| (from, to))) {
            let list = if to > from { &mut graph.forward[to] } else { &mut graph.latches[to] };
            list.extend((list.last() != Some(&from)).then_some(from));
        }
        graph.find_loops();
        graph
    }

    /// In a reducible graph, edges that go back change no dominator.
    fn find_dominators(&mut self, budget: &Budget) -> Result<()> {
        for block in self.forward.ids().skip(1) {
            let mut common = self.forward[block].last().copied().unwrap_or(0);
            for mut other in self.forward[block].iter().rev().copied() {
                while other != common {
                    budget.spend(1)?;
                    let later = if other > common { &mut other } else { &mut common };
                    *later = self.dominator[*later];
                }
            }
            self.dominator[block] = common;
        }
        let mut sizes: Arena<usize> = self.forward.ids().map(|_| 1).collect();
        self.forward.ids().skip(1).rev().for_each(|block| sizes[self.dominator[block]] += sizes[block]);
        let mut next: Arena<usize> = Arena::filled(sizes.len());
        for block in self.forward.ids() {
            let start = next[self.dominator[block]];
            next[self.dominator[block]] += sizes[block];
            (self.spans[block], next[block]) = (start..start + sizes[block], start + 1);
        }
        Ok(())
    }

    /// Inner loops come first. Each is then passed over whole by the loop around it.
    fn find_loops(&mut self) {
        // A shortcut from each block towards the header of the outermost loop that is known so far.
        let mut merged: Arena<Option<usize>> = Arena::filled(self.latches.len());
        for header in self.latches.ids().rev().filter(|&header| !self.latches[header].is_empty()) {
            self.innermost[header] = Some(header);
            let mut pending = self.latches[header].clone();
            while let Some(block) = pending.pop() {
                let chain = Vec::from_iter(std::iter::successors(Some(block), |&at| merged[at]));
                // A block before the header is a second way into the loop.
                let Some(&member) = chain.last().filter(|&&member| member >= header) else { continue };
                chain.into_iter().filter(|&at| at != header).for_each(|at| merged[at] = Some(header));
                if member != header {
                    let is_header = self.innermost[member].is_some();
                    *if is_header { &mut self.outer[member] } else { &mut self.innermost[member] } = Some(header);
                    pending.extend(&self.forward[member]);
                }
            }
        }
        for block in self.depth.ids() {
            self.depth[block] = match self.innermost[block] {
                Some(header) if header == block => 1 + self.outer[block].map_or(0, |outer| self.depth[outer]),
                header => header.map_or(0, |header| self.depth[header]),
            };
        }
    }

    pub fn dominates(&self, first: usize, second: usize) -> bool {
        self.spans[first].contains(&self.spans[second].start)
    }

    /// How many blocks one dominates, itself included.
    pub fn weight(&self, block: usize) -> usize {
        self.spans[block].len()
    }

    /// Their headers, innermost first.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost[block], |&header| self.outer[header])
    }

    pub fn is_in_loop(&self, block: usize, header: usize) -> bool {
        self.loops_around(block).any(|around| around == header)
    }

    /// The header of the outermost loop that holds `from` and not `to`.
    pub fn loop_left(&self, from: usize, to: usize) -> Option<usize> {
        self.loops_around(from).take_while(|&header| !self.is_in_loop(to, header)).last()
    }
}
