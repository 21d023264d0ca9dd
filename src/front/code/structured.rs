//! Lowers `if`, `loop`, `switch` and their like to blocks, for Direct3D 9 and Shader Model 4 and 5 alike.

use crate::model::program::Block;

/// What an instruction means for control flow.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Flow {
    Next,
    If,
    Else,
    Loop,
    /// Direct3D 9's loops, which run a number of times that may be zero.
    CountedLoop,
    Switch,
    Case,
    Default,
    /// Closes the innermost `if`, loop or `switch`.
    End,
    /// Each of these says whether it is conditional.
    Break(bool),
    Continue(bool),
    Return(bool),
    /// Has the labels of the subroutines that it may run.
    Call(Vec<String>),
}

/// An `if`, a loop or a `switch` whose end is still to come.
struct Open {
    start: usize,
    /// The instructions that jump to its end.
    leaving: Vec<usize>,
    /// Whether it has had its `else` or `default`.
    is_exhaustive: bool,
    /// The depths of the innermost loop, and of what a `break` leaves.
    in_loop: Option<usize>,
    in_breakable: Option<usize>,
}

/// Where each instruction jumps. `None` for one that only goes on to the next.
fn jumps(code: &[Flow]) -> Vec<Option<Vec<usize>>> {
    let mut jumps = vec![None::<Vec<usize>>; code.len()];
    let mut add = |from: usize, to: Option<usize>| {
        jumps.get_mut(from).into_iter().for_each(|list| list.get_or_insert_default().extend(to))
    };
    let mut open: Vec<Open> = Vec::new();
    // The first of a run of case labels, which share a block.
    let mut first_label = 0;
    for (at, flow) in code.iter().enumerate() {
        let (in_loop, in_breakable) = open.last().map_or((None, None), |inner| (inner.in_loop, inner.in_breakable));
        let next_if = |goes_on: bool| goes_on.then_some(at + 1);
        match *flow {
            Flow::If | Flow::Loop | Flow::CountedLoop | Flow::Switch => {
                let own = |is_own: bool| is_own.then_some(open.len());
                let in_loop = own(matches!(flow, Flow::Loop | Flow::CountedLoop)).or(in_loop);
                let (in_breakable, is_exhaustive) = (own(*flow != Flow::If).or(in_breakable), *flow == Flow::Loop);
                open.push(Open { start: at, leaving: Vec::new(), is_exhaustive, in_loop, in_breakable });
                if *flow != Flow::Loop {
                    add(at, next_if(*flow != Flow::Switch));
                }
            }
            Flow::Else | Flow::Case | Flow::Default => {
                let Some(inner) = open.last_mut() else { continue };
                inner.is_exhaustive |= *flow != Flow::Case;
                if !matches!(code.get(at.wrapping_sub(1)), Some(Flow::Case | Flow::Default)) {
                    first_label = at;
                }
                inner.leaving.extend((*flow == Flow::Else).then_some(at));
                add(inner.start, Some(if *flow == Flow::Else { at + 1 } else { first_label }));
            }
            Flow::End => {
                let Some(inner) = open.pop() else { continue };
                let is_loop = in_loop == Some(open.len());
                if is_loop {
                    add(at, Some(inner.start));
                }
                let leaving = inner.leaving.into_iter().chain((!inner.is_exhaustive).then_some(inner.start));
                leaving.for_each(|from| add(from, Some(at + usize::from(is_loop))));
            }
            Flow::Break(_) => {
                in_breakable.and_then(|depth| open.get_mut(depth)).into_iter().for_each(|left| left.leaving.push(at))
            }
            Flow::Continue(_) => add(at, in_loop.and_then(|depth| open.get(depth)).map(|again| again.start)),
            Flow::Return(is_conditional) => add(at, next_if(is_conditional)),
            Flow::Call(_) => add(at, next_if(true)),
            Flow::Next => {}
        }
    }
    // Last, so that the jump that is taken comes first.
    (0..code.len())
        .filter(|&at| matches!(code.get(at), Some(Flow::Break(true) | Flow::Continue(true))))
        .for_each(|at| add(at, Some(at + 1)));
    jumps
}

/// The blocks of a function whose first instruction has the position `first`. Code that is not well nested falls through.
pub(super) fn lower(code: &[Flow], first: usize) -> Vec<Block> {
    let jumps = jumps(code);
    let ends = jumps.iter().enumerate().filter(|jump| jump.1.is_some()).map(|jump| jump.0 + 1);
    let mut starts: Vec<usize> = ends.chain(jumps.iter().flatten().flatten().copied()).chain([0, code.len()]).collect();
    starts.sort_unstable();
    starts.dedup();
    let block = |(&start, &end): (&usize, &usize)| {
        let targets = jumps.get(end - 1).cloned().flatten().unwrap_or(vec![end]);
        let inside = targets.into_iter().filter(|&target| target < code.len());
        let successors = inside.filter_map(|target| starts.binary_search(&target).ok()).collect();
        Block { instructions: first + start..first + end, successors, ..Block::default() }
    };
    starts.iter().zip(starts.iter().skip(1)).map(block).collect()
}
