//! The blocks and records of a bitstream, as a tree to browse.

use super::{
    module::block,
    stream::{BLOCK_INFO, Block, Entry, Stream},
};
use crate::base::{Result, limits, macros::name_of, reader::Trace};

/// After this many records, a block is listed without its contents.
const MOST_RECORDS: usize = 50_000;
const MOST_OPERANDS: usize = 24;
const MOST_CHARACTERS: usize = 200;

type Names = &'static [(u32, &'static str)];

#[rustfmt::skip]
const BLOCKS: &[(u32, &str, Names)] = &[
    (BLOCK_INFO, "block info", &[]),
    (block::MODULE, "module", &[
        (1, "version"), (2, "triple"), (3, "data layout"), (7, "global variable"), (8, "function"), (9, "alias"),
    ]),
    (block::ATTRIBUTE_LISTS, "attribute lists", &[(2, "list")]),
    (block::ATTRIBUTE_GROUPS, "attribute groups", &[(3, "group")]),
    (block::CONSTANTS, "constants", &[
        (1, "set type"), (2, "null"), (3, "undef"), (4, "integer"), (6, "float"), (7, "aggregate"), (8, "string"),
        (9, "C string"), (10, "binary operation"), (11, "cast"), (12, "element pointer"), (20, "element pointer"),
        (22, "data"),
    ]),
    (block::FUNCTION, "function body", &[
        (1, "block count"), (2, "binary operation"), (3, "cast"), (6, "extractelement"), (7, "insertelement"),
        (8, "shufflevector"), (10, "ret"), (11, "br"), (12, "switch"), (15, "unreachable"), (16, "phi"), (19, "alloca"),
        (20, "load"), (26, "extractvalue"), (27, "insertvalue"), (28, "compare"), (29, "select"),
        (33, "same location"), (34, "call"), (35, "location"), (36, "fence"), (38, "atomicrmw"), (41, "atomic load"),
        (43, "getelementptr"), (44, "store"), (45, "atomic store"), (46, "cmpxchg"),
    ]),
    (block::SYMBOLS, "symbols", &[(1, "value"), (2, "block")]),
    (block::METADATA, "metadata", &[
        (1, "string"), (2, "value"), (3, "tuple"), (4, "name"), (5, "distinct tuple"), (6, "kind"), (7, "location"),
        (10, "named tuple"), (13, "subrange"), (14, "enumerator"), (15, "basic type"), (16, "file"),
        (17, "derived type"), (18, "composite type"), (19, "subroutine type"), (20, "compile unit"), (21, "subprogram"),
        (22, "lexical block"), (23, "lexical block file"), (24, "namespace"), (25, "template type"),
        (26, "template value"), (27, "global variable"), (28, "local variable"), (29, "expression"),
        (31, "imported entity"),
    ]),
    (16, "metadata attachments", &[(11, "attachment")]),
    (block::TYPES, "types", &[
        (1, "count"), (2, "void"), (3, "float"), (4, "double"), (5, "label"), (6, "opaque"), (7, "integer"),
        (8, "pointer"), (10, "half"), (11, "array"), (12, "vector"), (16, "metadata"), (18, "struct"),
        (19, "struct name"), (20, "named struct"), (21, "function"),
    ]),
    (18, "use-list orders", &[(1, "value"), (2, "block")]),
];

/// Adds the bitcode that lies `offset` bytes into the shader to `trace`.
pub(crate) fn outline(bitcode: &[u8], offset: usize, trace: &Trace) -> Result<()> {
    let stream = Stream::new(bitcode, offset)?;
    trace.push("bitcode magic".into(), offset..offset + 4, None);
    let top = stream.top();
    Outline { stream, offset, trace, records: 0 }.block(top, &[], 0)
}

struct Outline<'a> {
    stream: Stream<'a>,
    offset: usize,
    trace: &'a Trace,
    records: usize,
}

impl Outline<'_> {
    fn block(&mut self, mut block: Block, names: Names, depth: u32) -> Result<()> {
        loop {
            let entry = self.stream.next(&mut block)?;
            let bytes = self.offset + self.stream.entry_start / 8..self.offset + self.stream.position().div_ceil(8);
            self.records += 1;
            match entry {
                Entry::End => return Ok(()),
                _ if self.records > MOST_RECORDS && (depth > 1 || self.records > 2 * MOST_RECORDS) => {
                    self.trace.push(
                        "further records, not listed".into(),
                        bytes.start..self.offset + block.header.end / 8,
                        None,
                    );
                    self.stream.leave(&block);
                    return Ok(());
                }
                Entry::Record(code) => {
                    self.trace.push(name_of(names, code).unwrap_or("record").into(), bytes, Some(code.into()));
                    self.trace.explain(&operands(block.header.id, code, self.stream.operands()));
                }
                Entry::Block(header) => {
                    let known = BLOCKS.iter().find(|row| row.0 == header.id);
                    let number = known.is_none().then_some(header.id as usize);
                    let group = self.trace.open(known.map_or("block", |row| row.1), number, bytes.start);
                    self.trace.explain(&format_args!("{} bytes", bytes.len()));
                    let inside = match header.id {
                        BLOCK_INFO => self.stream.read_block_info(header),
                        _ => self.stream.enter(header).and_then(|inner| {
                            self.block(inner, known.map_or(&[], |row| row.2), limits::deeper(depth)?)
                        }),
                    };
                    self.trace.close(group, bytes.end);
                    if inside.is_err() || header.id == block::MODULE {
                        return inside;
                    }
                }
            }
        }
    }
}

/// A record's operands, as numbers and then as text where they are characters.
fn operands(block: u32, code: u32, operands: &[u64]) -> String {
    let numbers = match (block, code) {
        (block::MODULE, 2 | 3) | (block::METADATA, 1 | 4) | (block::TYPES, 19) | (block::CONSTANTS, 8 | 9) => 0,
        (block::SYMBOLS, _) | (block::METADATA, 6) => 1,
        _ => operands.len(),
    };
    let (numbers, text) = operands.split_at(numbers.min(operands.len()));
    let mut pieces: Vec<String> = numbers.iter().take(MOST_OPERANDS).map(u64::to_string).collect();
    if !text.is_empty() {
        pieces.push(format!(
            "\"{}\"",
            text.iter().take(MOST_CHARACTERS).map(|&code| char::from(code as u8)).collect::<String>()
        ));
    }
    if numbers.len() > MOST_OPERANDS || text.len() > MOST_CHARACTERS {
        pieces.push("…".into());
    }
    pieces.join(" ")
}
