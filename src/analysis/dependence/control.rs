//! Which branches decide whether a block runs.

use crate::{
    base::{Result, limits::Budget},
    model::ir::{Arena, Function, graph::reverse_postorder},
};

/// Each block, with a block whose branch decides about it.
pub fn deciders(f: &Function, budget: &Budget) -> Result<Vec<[usize; 2]>> {
    // The flow graph backwards. Vertex 0 is the exit, and block `b` is vertex `b + 1`.
    let count = f.blocks.len() + 1;
    let mut back: Arena<Vec<usize>> = Arena::filled(count);
    for (at, block) in f.blocks.iter().enumerate() {
        block.successors.iter().for_each(|&next| back[next + 1].push(at + 1));
        back[0].extend(block.successors.is_empty().then_some(at + 1));
    }
    // A loop without an end is taken to have one at each edge back.
    let mut ends: Arena<bool> = Arena::filled(count);
    reverse_postorder(count, |at| &back[at]).into_iter().for_each(|at| ends[at] = true);
    let is_endless = |&at: &usize| !ends[at + 1] && f.blocks[at].successors.iter().any(|&next| next <= at);
    back[0].extend(f.blocks.ids().filter(is_endless).map(|at| at + 1));

    // From here on, vertices go by their rank in this order.
    let order = reverse_postorder(count, |at| &back[at]);
    let (mut rank, mut onward) = (Arena::<usize>::filled(count), Arena::<Vec<usize>>::filled(count));
    order.iter().enumerate().for_each(|(number, &at)| rank[at] = number);
    order.iter().for_each(|&to| back[to].iter().for_each(|&from| onward[rank[from]].push(rank[to])));
    let after = postdominators(&onward, order.len(), budget)?;

    let block = |rank: usize| order.get(rank).and_then(|at| at.checked_sub(1));
    let (mut pairs, mut last) = (Vec::new(), Arena::<usize>::filled(count));
    for branch in 1..order.len() {
        for mut at in onward[branch].iter().copied() {
            while at != after[branch] && at != 0 && std::mem::replace(&mut last[at], branch) != branch {
                budget.spend(16)?;
                pairs.extend(block(at).zip(block(branch)).map(<[usize; 2]>::from));
                at = after[at];
            }
        }
    }
    Ok(pairs)
}

/// The nearest vertex that every path from each one to the exit passes.
fn postdominators(onward: &Arena<Vec<usize>>, count: usize, budget: &Budget) -> Result<Arena<usize>> {
    let mut after: Arena<usize> = Arena::filled(count);
    let mut is_first_round = true;
    loop {
        let mut has_changed = is_first_round;
        for at in 1..count {
            let mut known = onward[at].iter().copied().filter(|&next| !is_first_round || next < at);
            let mut common = known.next().unwrap_or(0);
            budget.spend(onward[at].len())?;
            for mut other in known {
                while other != common {
                    budget.spend(1)?;
                    let later = if other > common { &mut other } else { &mut common };
                    *later = after[*later];
                }
            }
            has_changed |= std::mem::replace(&mut after[at], common) != common;
        }
        if !has_changed {
            return Ok(after);
        }
        is_first_round = false;
    }
}
