//! Writes LLVM bitcode that no compiler would.

use std::collections::HashMap;

/// Every block has abbreviation ids of this many bits, but the level outside them has 2.
const WIDTH: u32 = 4;

/// A bitstream.
pub struct Bits {
    bytes: Vec<u8>,
    length: usize,
    /// Where the contents of each open block start.
    starts: Vec<usize>,
}

impl Bits {
    /// A stream that stands inside a module's block.
    pub fn module() -> Self {
        let mut bits = Self { bytes: b"BC\xc0\xde".into(), length: 32, starts: Vec::new() };
        bits.enter(8).record(1, &[1]);
        bits
    }

    pub fn fixed(&mut self, value: u64, width: u32) -> &mut Self {
        for bit in 0..width {
            self.bytes.resize(self.length / 8 + 1, 0);
            self.bytes[self.length / 8] |= ((value >> bit & 1) as u8) << (self.length % 8);
            self.length += 1;
        }
        self
    }

    pub fn vbr(&mut self, value: u64, width: u32) -> &mut Self {
        let more = 1 << (width - 1);
        if value < more { self.fixed(value, width) } else { self.fixed(value | more, width).vbr(value / more, width) }
    }

    /// Starts an entry: 2 defines an abbreviation, 3 is a plain record, and those from 4 on use an abbreviation.
    pub fn entry(&mut self, id: u64) -> &mut Self {
        self.fixed(id, if self.starts.is_empty() { 2 } else { WIDTH })
    }

    pub fn record(&mut self, code: u64, operands: &[u64]) -> &mut Self {
        self.entry(3).vbr(code, 6).vbr(operands.len() as u64, 6);
        operands.iter().fold(self, |bits, &operand| bits.vbr(operand, 6))
    }

    fn align(&mut self) -> &mut Self {
        self.fixed(0, (self.length.next_multiple_of(32) - self.length) as u32)
    }

    pub fn enter(&mut self, block: u64) -> &mut Self {
        self.entry(1).vbr(block, 8).vbr(WIDTH.into(), 4).align().fixed(0, 32);
        self.starts.push(self.bytes.len());
        self
    }

    fn leave(&mut self) -> Option<()> {
        let start = *self.starts.last()?;
        let words = (self.entry(0).align().bytes.len() - start) as u32 / 4;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        self.starts.pop().map(drop)
    }

    fn block(&mut self, block: u64, records: &[Record]) {
        records.iter().fold(self.enter(block), |bits, (code, operands)| bits.record(*code, operands)).leave();
    }

    /// Closes every open block.
    pub fn finish(&mut self) -> Vec<u8> {
        while self.leave().is_some() {}
        std::mem::take(&mut self.bytes)
    }
}

/// A code and its operands.
pub type Record = (u64, Vec<u64>);

/// Types that every module has.
pub const I32: u64 = 1;
pub const FLOAT: u64 = 2;
const MAIN_POINTER: u64 = 4;

fn characters(text: &[u8]) -> Vec<u64> {
    text.iter().copied().map(u64::from).collect()
}

/// A module with one function, `main`, which is value 0. An item of metadata is known by its id plus one, and 0 is null.
pub struct Module {
    types: Vec<Record>,
    type_count: u64,
    variables: Vec<Record>,
    constants: Vec<Record>,
    integers: HashMap<u32, u64>,
    metadata: Vec<Record>,
    named: Vec<Record>,
    /// The records of `main`.
    pub body: Vec<Record>,
}

impl Module {
    pub fn new() -> Self {
        let types = vec![(2, vec![]), (7, vec![32]), (3, vec![]), (21, vec![0, 0]), (8, vec![3, 0])];
        let (metadata, body) = (vec![(2, vec![MAIN_POINTER, 0])], vec![(1, vec![1]), (10, vec![])]);
        Self {
            types,
            type_count: 5,
            variables: vec![],
            constants: vec![],
            integers: HashMap::new(),
            metadata,
            named: vec![],
            body,
        }
    }

    /// The metadata that refers to `main`.
    pub const MAIN: u64 = 1;

    pub fn next_type(&self) -> u64 {
        self.type_count
    }

    pub fn next_node(&self) -> u64 {
        self.metadata.len() as u64 + 1
    }

    pub fn next_value(&self) -> u64 {
        (self.variables.len() + self.constants.len() / 2) as u64 + 1
    }

    pub fn ty(&mut self, code: u64, operands: &[u64]) -> u64 {
        self.types.push((code, operands.into()));
        self.type_count += 1;
        self.type_count - 1
    }

    pub fn structure(&mut self, name: &str, fields: &[u64]) -> u64 {
        self.types.push((19, characters(name.as_bytes())));
        self.ty(20, &[&[0], fields].concat())
    }

    /// Adds a variable, and gives its value. All must come before the first constant.
    pub fn group_shared(&mut self, ty: u64) -> u64 {
        self.ty(8, &[ty, 3]);
        self.variables.push((7, vec![ty, 3 << 2 | 2, 0, 0, 3, 0]));
        self.variables.len() as u64
    }

    pub fn node(&mut self, code: u64, operands: &[u64]) -> u64 {
        self.metadata.push((code, operands.into()));
        self.metadata.len() as u64
    }

    /// Adds a constant, and gives the metadata that refers to it.
    pub fn constant(&mut self, ty: u64, code: u64, operands: &[u64]) -> u64 {
        let value = self.next_value();
        self.constants.extend([(1, vec![ty]), (code, operands.into())]);
        self.node(2, &[ty, value])
    }

    pub fn undefined(&mut self, ty: u64) -> u64 {
        self.constant(ty, 3, &[])
    }

    pub fn int(&mut self, value: u32) -> u64 {
        let node =
            self.integers.get(&value).copied().unwrap_or_else(|| self.constant(I32, 4, &[u64::from(value) << 1]));
        *self.integers.entry(value).or_insert(node)
    }

    pub fn text(&mut self, text: &str) -> u64 {
        self.node(1, &characters(text.as_bytes()))
    }

    pub fn tuple(&mut self, items: &[u64]) -> u64 {
        self.node(3, items)
    }

    pub fn name(&mut self, name: &str, items: &[u64]) {
        self.named.extend([(4, characters(name.as_bytes())), (10, items.iter().map(|item| item - 1).collect())]);
    }

    pub fn finish(&self) -> Vec<u8> {
        let mut bits = Bits::module();
        bits.block(17, &self.types);
        bits.record(8, &[3, 0, 0, 0, 0, 0, 0, 0]);
        self.variables.iter().for_each(|(code, operands)| _ = bits.record(*code, operands));
        bits.block(11, &self.constants);
        bits.block(15, &[&self.metadata[..], &self.named].concat());
        bits.block(14, &[(1, characters(b"\0main"))]);
        bits.block(12, &self.body);
        bits.finish()
    }
}
