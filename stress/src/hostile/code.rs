//! Writes the instructions of a compute shader. Values and blocks are known by their numbers.

use super::{
    bitcode::{I32, Module},
    dxil::shader,
};

/// The code of an alignment of four bytes.
const ALIGNED: u64 = 3;

/// Its inputs and effects are loads and stores of group-shared memory, which no pass may drop.
pub struct Code {
    pub module: Module,
    /// A group-shared `uint`.
    pub cell: u64,
    /// A group-shared array, and its type.
    pub table: u64,
    pub row: u64,
    zero: u64,
    next_value: u64,
    block: u64,
}

impl Code {
    /// With the integers below `constants`.
    pub fn new(constants: u32) -> Self {
        let mut module = Module::new();
        module.ty(7, &[1]);
        let row = module.ty(11, &[64, I32]);
        let [cell, table] = [I32, row].map(|ty| module.group_shared(ty));
        let zero = module.next_value();
        // The shader's version needs 0 and 6, and no constant can be added once instructions have numbers.
        (0..constants.max(7)).for_each(|value| _ = module.int(value));
        module.body.truncate(1);
        Self { next_value: module.next_value(), module, cell, table, row, zero, block: 0 }
    }

    pub fn int(&self, value: u64) -> u64 {
        self.zero + value
    }

    pub fn next_value(&self) -> u64 {
        self.next_value
    }

    /// An operand counts back from its instruction.
    fn back(&self, value: u64) -> u64 {
        self.next_value - value
    }

    fn value(&mut self, code: u64, operands: Vec<u64>) -> u64 {
        self.module.body.push((code, operands));
        self.next_value += 1;
        self.next_value - 1
    }

    fn end_block(&mut self, code: u64, operands: Vec<u64>) -> &mut Self {
        self.module.body.push((code, operands));
        self.block += 1;
        self
    }

    pub fn binary(&mut self, operation: u64, a: u64, b: u64) -> u64 {
        self.value(2, vec![self.back(a), self.back(b), operation])
    }

    pub fn is_zero(&mut self, value: u64) -> u64 {
        self.value(28, vec![self.back(value), self.back(self.zero), 32])
    }

    pub fn select(&mut self, test: u64, a: u64, b: u64) -> u64 {
        self.value(29, vec![self.back(a), self.back(b), self.back(test)])
    }

    /// Of values and the blocks that they come from. Its operands are signed, since a value may come later.
    pub fn phi(&mut self, sources: Vec<(u64, u64)>) -> u64 {
        let signed = |value: u64| self.next_value.abs_diff(value) << 1 | u64::from(value > self.next_value);
        let pairs = sources.into_iter().flat_map(|(value, block)| [signed(value), block]);
        self.value(16, [I32].into_iter().chain(pairs).collect())
    }

    pub fn allocate(&mut self, ty: u64) -> u64 {
        self.value(19, vec![ty, I32, self.int(1), 1 << 6 | ALIGNED])
    }

    pub fn element(&mut self, pointee: u64, pointer: u64, indices: &[u64]) -> u64 {
        let operands = [pointer].into_iter().chain(indices.iter().copied()).map(|value| self.back(value));
        self.value(43, [1, pointee].into_iter().chain(operands).collect())
    }

    pub fn load(&mut self, pointer: u64) -> u64 {
        self.value(20, vec![self.back(pointer), I32, ALIGNED, 0])
    }

    pub fn store(&mut self, pointer: u64, value: u64) -> &mut Self {
        self.module.body.push((44, vec![self.back(pointer), self.back(value), ALIGNED, 0]));
        self
    }

    pub fn jump(&mut self, block: u64) -> &mut Self {
        self.end_block(11, vec![block])
    }

    /// Goes either way, by what the cell holds.
    pub fn fork(&mut self, first: u64, second: u64) -> &mut Self {
        let value = self.load(self.cell);
        let test = self.is_zero(value);
        self.end_block(11, vec![first, second, self.back(test)])
    }

    /// Each case is a constant and a block.
    pub fn switch(&mut self, selector: u64, default: u64, cases: Vec<(u64, u64)>) {
        let head = [I32, self.back(selector), default];
        self.end_block(12, head.into_iter().chain(cases.into_iter().flat_map(<[u64; 2]>::from)).collect());
    }

    /// Returns from the last block, and gives the module.
    pub fn finish(mut self) -> Vec<u8> {
        self.end_block(10, vec![]);
        self.module.body[0] = (1, vec![self.block]);
        shader(self.module, "cs", 1, 0)
    }
}
