//! Which writes of a register reach which reads, component by component. DXIL has no registers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// One write of a component, or the place where ways with different writes meet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Four times its register, plus its component.
    pub slot: usize,
    /// The position of the instruction that writes it.
    pub instruction: Option<usize>,
    /// The definitions that meet in it.
    pub joined: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Registers {
    /// What the listing calls each register.
    pub names: Vec<String>,
    /// The first stands for a component that nothing has written.
    pub definitions: Vec<Definition>,
    /// An instruction, a slot that it reads, and the definition that is there.
    pub reads: Vec<(usize, usize, usize)>,
}

impl Registers {
    /// Whether a slot is one of these components of a register.
    fn is_in(&self, slot: usize, name: &str, mask: u8) -> bool {
        self.names.get(slot / 4).is_some_and(|own| own == name) && mask >> (slot % 4) & 1 != 0
    }

    /// All that some definitions lead to along `next`, themselves included.
    fn closure<'a>(mut pending: Vec<usize>, next: impl Fn(usize) -> Option<&'a Vec<usize>>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        while let Some(id) = pending.pop() {
            pending.extend(next(id).filter(|_| !found.contains(&id)).into_iter().flatten());
            found.insert(id);
        }
        found
    }

    /// Which of these components an instruction reads, and the instructions whose writes may be there.
    pub fn reaching(&self, instruction: usize, name: &str, mask: u8) -> (u8, BTreeSet<usize>) {
        let reads = self.reads.iter().filter(|read| read.0 == instruction && self.is_in(read.1, name, mask));
        let all =
            Self::closure(reads.clone().map(|read| read.2).collect(), |id| Some(&self.definitions.get(id)?.joined));
        let writes = all.into_iter().filter_map(|id| self.definitions.get(id)?.instruction).collect();
        (reads.fold(0, |mask, read| mask | 1 << (read.1 % 4)), writes)
    }

    /// Which of these components an instruction writes, and the instructions that may read that.
    pub fn reached(&self, instruction: usize, name: &str, mask: u8) -> (u8, BTreeSet<usize>) {
        let mut heirs = vec![Vec::new(); self.definitions.len()];
        for (id, definition) in self.definitions.iter().enumerate() {
            definition.joined.iter().for_each(|&from| heirs.get_mut(from).into_iter().for_each(|list| list.push(id)));
        }
        let own = self.definitions.iter().enumerate();
        let own = own.filter(|(_, it)| it.instruction == Some(instruction) && self.is_in(it.slot, name, mask));
        let all = Self::closure(own.clone().map(|pair| pair.0).collect(), |id| heirs.get(id));
        let readers = self.reads.iter().filter(|read| all.contains(&read.2)).map(|read| read.0).collect();
        (own.fold(0, |mask, (_, it)| mask | 1 << (it.slot % 4)), readers)
    }
}
