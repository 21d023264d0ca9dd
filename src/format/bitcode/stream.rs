//! The bitstream: blocks, abbreviations and records.
//!
//! Most of reflection's time is spent here, so much is inlined, but not in the lean build, which is for its size.

use std::{convert::identity, rc::Rc};

use crate::base::{Error, ErrorKind, Result, limits};

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;

pub(super) const BLOCK_INFO: u32 = 0;

/// What a record costs besides its operands. With it, no stream yields more operands than twice its bits.
const RECORD_COST: usize = 8;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// Reads never fail: past the end they give zeros, and the stream checks its position after each record.
#[derive(Clone, Copy)]
struct Bits<'a> {
    data: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    /// The next 57 bits or more.
    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn peek(&self) -> u64 {
        let byte = self.position / 8;
        let word = match self.data.get(byte..byte + 8).and_then(|bytes| bytes.first_chunk()) {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => self.last_word(),
        };
        word >> (self.position % 8)
    }

    #[cold]
    fn last_word(&self) -> u64 {
        let tail = self.data.get(self.position / 8..).unwrap_or_default();
        tail.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }

    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn vbr(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let mut piece = self.fixed(width);
        let mut value = piece & (more - 1);
        let mut shift = width - 1;
        while piece & more != 0 && shift < 64 {
            piece = self.fixed(width);
            value |= (piece & (more - 1)) << shift;
            shift += width - 1;
        }
        value
    }

    /// Fills `values` with fields of one width, taking as many from each load as fit.
    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn fixed_run(&mut self, width: u32, values: &mut [u64], decode: impl Fn(u64) -> u64) {
        let mask = (1 << width) - 1;
        for group in values.chunks_mut((56 / width) as usize) {
            let mut word = self.peek();
            self.position += group.len() * width as usize;
            for value in group {
                *value = decode(word & mask);
                word >>= width;
            }
        }
    }

    /// Fills `values` with numbers in pieces of six bits, which most are made of. One load serves several.
    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn vbr6_run(&mut self, values: &mut [u64]) {
        for group in values.chunks_mut(4) {
            let mut word = self.peek();
            for value in group {
                // A branch on the length would be guessed wrongly half the time.
                let has_second = (word >> 5 & 1).wrapping_neg();
                if word & has_second & 0x800 == 0 {
                    let width = 6 + (6 & has_second);
                    *value = word & 0x1f | word >> 1 & 0x3e0 & has_second;
                    word >>= width;
                    self.position += width as usize;
                } else {
                    *value = self.vbr(6);
                    word = self.peek();
                }
            }
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    Array,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

/// The abbreviations that a block-info block defines, with the id of the block that each is for.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedAbbreviations(Vec<(u32, Abbreviation)>);

/// A block's header. Enter the block, or skip it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BlockHeader {
    pub id: u32,
    width: u32,
    /// The bits of its contents.
    pub start: usize,
    pub end: usize,
}

/// A block that is being read.
pub(super) struct Block {
    pub header: BlockHeader,
    abbreviations: Vec<Abbreviation>,
}

pub(super) enum Entry {
    End,
    Block(BlockHeader),
    /// A record with this code. Its operands are in [`Stream::operands`].
    Record(u32),
}

pub(super) struct Stream<'a> {
    bits: Bits<'a>,
    /// Where the data lies in the shader.
    base: usize,
    pub shared: SharedAbbreviations,
    /// The code and operands of the last record, and stale numbers after them.
    record: Vec<u64>,
    record_length: usize,
    /// Those of the abbreviation that was defined last.
    encodings: Vec<Encoding>,
    /// The bit at which the last entry began.
    pub entry_start: usize,
    allowance: usize,
}

impl<'a> Stream<'a> {
    pub fn new(data: &'a [u8], base: usize) -> Result<Self> {
        limits::SHADER_BYTES.check(data.len() as u64)?;
        if !data.starts_with(super::MAGIC) {
            return Err(Error::malformed("the bitcode does not start with LLVM's magic number").at(base));
        }
        Ok(Self {
            bits: Bits { data, position: 32 },
            base,
            shared: SharedAbbreviations::default(),
            record: vec![0; 128],
            record_length: 0,
            encodings: Vec::new(),
            entry_start: 32,
            allowance: data.len().saturating_mul(16).saturating_add(4096),
        })
    }

    /// The level outside all blocks.
    pub fn top(&self) -> Block {
        let header = BlockHeader { id: u32::MAX, width: 2, start: 32, end: self.bits.data.len() * 8 };
        Block { header, abbreviations: Vec::new() }
    }

    /// The next bit to be read.
    pub fn position(&self) -> usize {
        self.bits.position
    }

    /// Skips the rest of a block.
    pub fn leave(&mut self, block: &Block) {
        self.bits.position = block.header.end;
    }

    /// Places an error at the last entry.
    pub fn place(&self, error: Error) -> Error {
        error.at_bit(self.base, self.entry_start)
    }

    #[cold]
    pub fn malformed(&self, message: impl Into<String>) -> Error {
        self.place(Error::malformed(message))
    }

    #[cold]
    fn overrun(&self, what: &str) -> Error {
        self.place(Error::new(ErrorKind::Truncated, format!("{what} runs past the end of its bitcode block")))
    }

    #[inline]
    pub fn operands(&self) -> &[u64] {
        self.record.get(1..self.record_length).unwrap_or_default()
    }

    /// The first `N` operands, and the rest.
    #[inline]
    pub fn leading<const N: usize>(&self, what: &str) -> Result<([u64; N], &[u64])> {
        match self.operands().split_first_chunk() {
            Some((first, rest)) => Ok((*first, rest)),
            None => Err(self.too_short(what)),
        }
    }

    #[cold]
    pub fn too_short(&self, what: &str) -> Error {
        self.malformed(format!("the record of {what} has too few operands"))
    }

    pub fn enter(&mut self, header: BlockHeader) -> Result<Block> {
        self.spend(self.shared.0.len())?;
        self.bits.position = header.start;
        let shared = self.shared.0.iter().filter(|(id, _)| *id == header.id);
        Ok(Block { header, abbreviations: shared.map(|(_, abbreviation)| abbreviation.clone()).collect() })
    }

    /// Calls `visit` with the code of each record in a block that has no blocks of interest inside.
    #[inline]
    pub fn each_record(&mut self, header: BlockHeader, mut visit: impl FnMut(&Self, u32) -> Result<()>) -> Result<()> {
        let mut block = self.enter(header)?;
        loop {
            match self.next(&mut block)? {
                Entry::End => return Ok(()),
                Entry::Block(_) => {}
                Entry::Record(code) => visit(self, code)?,
            }
        }
    }

    pub fn read_block_info(&mut self, header: BlockHeader) -> Result<()> {
        const SET_BLOCK_ID: u32 = 1;
        let mut block = self.enter(header)?;
        block.abbreviations.clear();
        let mut target = None;
        loop {
            let entry = self.next(&mut block)?;
            if let Some(target) = target {
                self.shared.0.extend(block.abbreviations.drain(..).map(|abbreviation| (target, abbreviation)));
            }
            match entry {
                Entry::End => return Ok(()),
                Entry::Record(SET_BLOCK_ID) => target = self.operands().first().copied().map(super::narrow),
                _ => {}
            }
        }
    }

    /// Reads the next entry. After a block's header the stream stands behind that block.
    #[cfg_attr(not(dxlens_lean), inline(always))]
    pub fn next(&mut self, block: &mut Block) -> Result<Entry> {
        let BlockHeader { width, end, .. } = block.header;
        loop {
            self.entry_start = self.bits.position;
            if self.bits.position + width as usize > end {
                return Err(self.overrun("a record"));
            }
            match self.bits.fixed(width) {
                END_BLOCK => {
                    // Zeros read as an end too, and would hide the rest of the block.
                    if end - self.bits.position >= 32 && block.header.id != u32::MAX {
                        return Err(self.malformed(format!("block {} ends before its stated length", block.header.id)));
                    }
                    self.bits.position = end;
                    return Ok(Entry::End);
                }
                ENTER_BLOCK => return self.block_header(end).map(Entry::Block),
                DEFINE_ABBREVIATION => {
                    block.abbreviations.push(self.abbreviation(end)?);
                    continue;
                }
                UNABBREVIATED => self.plain_record(end)?,
                id => match block.abbreviations.get(id as usize - 4) {
                    Some(encodings) => self.abbreviated_record(encodings, end)?,
                    None => return Err(self.malformed(format!("abbreviation {id} is not defined"))),
                },
            }
            if self.bits.position > end {
                return Err(self.overrun("a record"));
            }
            self.spend(self.record_length + RECORD_COST)?;
            return Ok(Entry::Record(super::narrow(self.record.first().copied().unwrap_or_default())));
        }
    }

    #[inline]
    pub fn spend(&mut self, cost: usize) -> Result<()> {
        self.allowance = self.allowance.checked_sub(cost).ok_or_else(|| self.place(limits::EXPANSION.passed()))?;
        Ok(())
    }

    /// Checks that `count` items of `width` bits fit before `end`, and makes room for them after `filled` others.
    #[inline]
    fn reserve(&mut self, filled: usize, count: u64, width: u32, end: usize) -> Result<usize> {
        if count.saturating_mul(width.into()) > end.saturating_sub(self.bits.position) as u64 {
            return Err(self.overrun("a list of operands"));
        }
        let length = filled + count as usize;
        if self.record.len() < length {
            self.record.resize(length, 0);
        }
        Ok(length)
    }

    fn block_header(&mut self, outer_end: usize) -> Result<BlockHeader> {
        let id = super::narrow(self.bits.vbr(8));
        let width = super::narrow(self.bits.vbr(4));
        self.bits.align();
        let length = self.bits.fixed(32) * 32;
        let start = self.bits.position;
        if start as u64 + length > outer_end as u64 {
            // Bare bitcode has no other size that could be wrong.
            if self.base == 0 && outer_end == self.bits.data.len() * 8 && self.entry_start == 32 {
                let error = Error::new(ErrorKind::Truncated, format!("block {id} runs past the end of the bitcode"));
                return Err(error.at_end_of_file().at(self.bits.data.len()));
            }
            return Err(self.overrun(&format!("block {id}")));
        }
        if !(2..=32).contains(&width) {
            return Err(self.malformed(format!("block {id} has abbreviation ids of {width} bits")));
        }
        self.bits.position += length as usize;
        Ok(BlockHeader { id, width, start, end: self.bits.position })
    }

    fn abbreviation(&mut self, end: usize) -> Result<Abbreviation> {
        let count = self.bits.vbr(5);
        if count == 0 || count > end.saturating_sub(self.bits.position) as u64 / 4 {
            return Err(self.malformed(format!("an abbreviation claims {count} operands")));
        }
        self.encodings.clear();
        for _ in 0..count {
            let encoding = self.encoding()?;
            self.encodings.push(encoding);
        }
        let encodings = Abbreviation::from(self.encodings.as_slice());
        // An array is the last but one, and its elements take at least one bit. A blob is the last.
        let scalars = match &*encodings {
            [scalars @ .., Encoding::Array, Encoding::Fixed(_) | Encoding::Vbr(_) | Encoding::Char6]
            | [scalars @ .., Encoding::Blob]
            | scalars => scalars,
        };
        if scalars.is_empty() || scalars.iter().any(|encoding| matches!(encoding, Encoding::Array | Encoding::Blob)) {
            return Err(self.malformed("an abbreviation has a misplaced array, or one of zero-width elements"));
        }
        Ok(encodings)
    }

    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn encoding(&mut self) -> Result<Encoding> {
        if self.bits.fixed(1) == 1 {
            return Ok(Encoding::Literal(self.bits.vbr(8)));
        }
        Ok(match self.bits.fixed(3) {
            kind @ (1 | 2) => match (kind, self.bits.vbr(5)) {
                (_, 0) => Encoding::Literal(0),
                (1, width @ 1..=32) => Encoding::Fixed(width as u32),
                (2, width @ 2..=32) => Encoding::Vbr(width as u32),
                (_, width) => return Err(self.malformed(format!("an abbreviation has a field of {width} bits"))),
            },
            3 => Encoding::Array,
            4 => Encoding::Char6,
            5 => Encoding::Blob,
            kind => return Err(self.malformed(format!("an abbreviation has the unknown encoding {kind}"))),
        })
    }

    #[cfg_attr(not(dxlens_lean), inline(always))]
    fn plain_record(&mut self, end: usize) -> Result<()> {
        let word = self.bits.peek();
        let (code, count) = if word & 0x820 == 0 {
            self.bits.position += 12;
            (word & 0x1f, word >> 6 & 0x1f)
        } else {
            (self.bits.vbr(6), self.bits.vbr(6))
        };
        self.record_length = self.reserve(1, count, 6, end)?;
        let mut bits = self.bits;
        if let Some([first, operands @ ..]) = self.record.get_mut(..self.record_length) {
            *first = code;
            bits.vbr6_run(operands);
        }
        self.bits = bits;
        Ok(())
    }

    #[inline]
    fn abbreviated_record(&mut self, encodings: &[Encoding], end: usize) -> Result<()> {
        self.reserve(encodings.len(), 0, 0, end)?;
        let mut bits = self.bits;
        let mut filled = 0;
        for (slot, encoding) in self.record.iter_mut().zip(encodings) {
            *slot = match *encoding {
                Encoding::Literal(value) => value,
                Encoding::Fixed(width) => bits.fixed(width),
                Encoding::Vbr(width) => bits.vbr(width),
                Encoding::Char6 => char6(bits.fixed(6)),
                Encoding::Array | Encoding::Blob => break,
            };
            filled += 1;
        }
        self.bits = bits;
        self.record_length = filled;
        match encodings.get(filled..) {
            Some([Encoding::Array, element]) => self.array(*element, false, end),
            Some([Encoding::Blob]) => self.array(Encoding::Fixed(8), true, end),
            _ => Ok(()),
        }
    }

    fn array(&mut self, element: Encoding, aligned: bool, end: usize) -> Result<()> {
        let count = self.bits.vbr(6);
        if aligned {
            self.bits.align();
        }
        let width = match element {
            Encoding::Fixed(width) | Encoding::Vbr(width) => width,
            _ => 6,
        };
        let start = self.record_length;
        self.record_length = self.reserve(start, count, width, end)?;
        let values = self.record.get_mut(start..self.record_length).unwrap_or_default();
        // With a constant width, the loop is unrolled and needs no division.
        match element {
            Encoding::Vbr(6) => self.bits.vbr6_run(values),
            Encoding::Vbr(_) => values.iter_mut().for_each(|value| *value = self.bits.vbr(width)),
            Encoding::Char6 => self.bits.fixed_run(6, values, char6),
            Encoding::Fixed(8) => self.bits.fixed_run(8, values, identity),
            _ => self.bits.fixed_run(width, values, identity),
        }
        if aligned {
            self.bits.align();
        }
        Ok(())
    }
}

fn char6(code: u64) -> u64 {
    CHAR6.get(code as usize % 64).map_or(0, |&character| character.into())
}
