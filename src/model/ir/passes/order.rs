//! Keeps each block in an order that works while several of its nodes become one.

use std::collections::BTreeSet;

use crate::model::ir::{Arena, Effect, Function, Node, Op, Ref};

/// A merge that would move more nodes than this is not made.
const MOST_MOVED: usize = 400;

pub struct Order {
    users: Arena<Vec<usize>>,
    /// A place in the whole function, for each node in a block. Writes never move.
    places: Arena<usize>,
    writes: Vec<usize>,
    heirs: Arena<Option<usize>>,
}

impl Order {
    pub fn new(f: &Function) -> Self {
        let count = f.nodes.len();
        let mut order = Self {
            users: Arena::filled(count),
            places: Arena::filled(count),
            writes: Vec::new(),
            heirs: Arena::filled(count),
        };
        f.nodes.ids().for_each(|id| f.nodes[id].operands().for_each(|operand| order.users[operand].push(id)));
        for (place, &id) in f.blocks.iter().flat_map(|block| &block.nodes).enumerate() {
            order.places[id] = place;
            order.writes.extend((f.nodes[id].effect == Effect::Write).then_some(place));
        }
        order
    }

    /// The nodes between the first and the last of `group` that it needs, or that need it. `None` if one of the group is among them.
    fn between(&self, f: &Function, group: &[usize], is_forward: bool) -> Option<Vec<usize>> {
        let places = group.iter().map(|&id| self.places[id]);
        let span = places.clone().min()?..=places.max()?;
        let (mut seen, mut pending, mut steps) = (BTreeSet::new(), group.to_vec(), 0);
        while let Some(id) = pending.pop() {
            let next = if is_forward { self.users[id].clone() } else { f.nodes[id].operands().collect() };
            for other in next.into_iter().filter(|&other| self.heirs[other].is_none() && f.nodes[other].op != Op::Phi) {
                steps += 1;
                if group.contains(&other) || steps > 8 * MOST_MOVED {
                    return None;
                }
                let is_near = f.nodes[other].effect == Effect::Fixed || span.contains(&self.places[other]);
                pending.extend((is_near && seen.insert(other)).then_some(other));
            }
        }
        let mut found = Vec::from_iter(seen.into_iter().filter(|&id| f.nodes[id].effect != Effect::Fixed));
        found.sort_by_key(|&id| self.places[id]);
        (found.len() <= MOST_MOVED).then_some(found)
    }

    /// Puts one node in the place of several of one block, each of which becomes a lane of it.
    pub fn merge(&mut self, f: &mut Function, group: &[usize], node: Node) -> Option<usize> {
        let (before, after) = match node.op {
            Op::Phi => Default::default(),
            _ => (self.between(f, group, false)?, self.between(f, group, true)?),
        };
        let moved = || before.iter().chain(group).chain(&after).copied();
        let mut places: Vec<usize> = moved().map(|id| self.places[id]).collect();
        places.sort_unstable();
        let writes_before = |place: &usize| self.writes.partition_point(|write| write < place);
        let crosses_write = writes_before(places.first()?) != writes_before(places.last()?);
        if moved().any(|id| f.nodes[id].effect == Effect::Write || crosses_write && f.nodes[id].effect > Effect::Pure) {
            return None;
        }
        moved().zip(&places).for_each(|(id, &place)| self.places[id] = place);
        let new = f.nodes.add(node);
        self.places.add(self.places[*group.last()?]);
        self.users.add(Vec::new());
        self.heirs.add(None);
        f.nodes[new].operands().for_each(|operand| self.users[operand].push(new));
        f.blocks[f.nodes[new].block].nodes.push(new);
        for (lane, &old) in (0..).zip(group) {
            self.heirs[old] = Some(new);
            for user in std::mem::take(&mut self.users[old]) {
                f.nodes[user]
                    .args
                    .iter_mut()
                    .flatten()
                    .filter(|arg| arg.node == old)
                    .for_each(|arg| *arg = Ref { node: new, lane });
                self.users[new].push(user);
            }
        }
        Some(new)
    }

    pub fn finish(self, f: &mut Function) {
        f.blocks.iter_mut().for_each(|block| block.nodes.sort_by_key(|&id| self.places[id]));
        f.sweep(self.heirs);
    }
}
