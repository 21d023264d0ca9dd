//! The most values that are live at once in a function.

use std::ops::Range;

use crate::base::limits::Budget;

/// A read or a write of a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Touch {
    pub variable: usize,
    pub instruction: usize,
    /// An instruction reads before it writes.
    pub is_write: bool,
    /// The scalars in the variable.
    pub width: u32,
}

/// `blocks` lie end to end, each with its instructions and its successors. `None` if the budget does not last.
pub(super) fn peak(blocks: &[(Range<usize>, Vec<usize>)], mut touches: Vec<Touch>, budget: &Budget) -> Option<u32> {
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for (at, (_, successors)) in blocks.iter().enumerate() {
        successors.iter().for_each(|&next| predecessors.get_mut(next).into_iter().for_each(|all| all.push(at)));
    }
    let first = blocks.first().map_or(0, |own| own.0.start);
    // By how much the count changes before each instruction.
    let mut steps = vec![0i64; blocks.last().map_or(0, |own| own.0.end).saturating_sub(first) + 1];
    // For each block, the last variable that was found live at its start, and at its end.
    let (mut live_in, mut live_out) = (vec![usize::MAX; blocks.len()], vec![usize::MAX; blocks.len()]);
    let block_of = |touch: &Touch| blocks.partition_point(|own| own.0.end <= touch.instruction);
    touches.sort_unstable();
    for own in touches.chunk_by(|a, b| a.variable == b.variable) {
        let Touch { variable, width, .. } = *own.first()?;
        let within = |range: &Range<usize>| {
            let [start, end] =
                [range.start, range.end].map(|bound| own.partition_point(|touch| touch.instruction < bound));
            own.get(start..end).unwrap_or_default()
        };
        let mut reached = Vec::from_iter(own.iter().map(block_of));
        reached.dedup();
        let is_read_first = |at: &usize| {
            blocks.get(*at).and_then(|block| within(&block.0).first()).is_some_and(|touch| !touch.is_write)
        };
        let mut pending = Vec::from_iter(reached.iter().copied().filter(is_read_first));
        while let Some(at) = pending.pop() {
            if std::mem::replace(live_in.get_mut(at)?, variable) == variable {
                continue;
            }
            budget.spend(predecessors.get(at)?.len()).ok()?;
            for &before in predecessors.get(at)? {
                if std::mem::replace(live_out.get_mut(before)?, variable) != variable
                    && within(&blocks.get(before)?.0).is_empty()
                {
                    pending.push(before);
                    reached.push(before);
                }
            }
        }
        for at in reached {
            let range = &blocks.get(at)?.0;
            let mut add = |from: usize, to: usize| {
                *steps.get_mut(from.checked_sub(first)?)? += i64::from(width);
                steps.get_mut(to.checked_sub(first)?).map(|step| *step -= i64::from(width))
            };
            // It is live before each instruction up to this one.
            let mut until = (live_out.get(at) == Some(&variable)).then_some(range.end);
            for touch in within(range).iter().rev() {
                match (touch.is_write, until) {
                    (true, Some(end)) => add(touch.instruction + 1, end).map(|()| until = None)?,
                    (false, None) => until = Some(touch.instruction + 1),
                    _ => {}
                }
            }
            until.map_or(Some(()), |end| add(range.start, end))?;
        }
    }
    let counts = steps.into_iter().scan(0, |count, step| {
        *count += step;
        Some(*count)
    });
    counts.max()?.try_into().ok()
}
