//! Builds the model. Each generation's reader adds the instructions, and is then told what they use.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    fields::{Fields, Found},
    loops,
    structured::{self, Flow},
};
use crate::{
    base::{
        Result,
        d3d::{InstructionClass, SignatureKind, component_letters},
        limits::Budget,
        listing::Listing,
        macros::set_bits,
    },
    model::{
        BufferKind, Element, Shader,
        ir::Access,
        program::{Block, ControlFlow, Counts, Declared, Function, Instruction, Program, SamplerPair, Use},
    },
};

/// A number that the code computes: its constant part, and whether anything else is added.
#[derive(Clone, Copy, Default)]
pub(super) struct Index {
    pub base: u32,
    pub is_dynamic: bool,
}

pub(super) struct Recorder<'s> {
    pub shader: &'s Shader,
    pub program: Program,
    /// Whether all code could be decoded, so that what is not seen to be used is unused.
    pub is_complete: bool,
    /// The entries whose control points pass through without code.
    pub passing_through: Vec<usize>,
    /// The position of the instruction whose uses are being noted.
    pub current: usize,
    /// The bindings that may be used, in any of their fields, where no use is seen.
    escaped: BTreeSet<usize>,
    /// Those in which that holds for the arrays alone.
    pub shifted: BTreeSet<usize>,
    /// The buffers in which the code computes an index.
    indexed: BTreeSet<usize>,
    lines: std::slice::Iter<'s, u32>,
    line: usize,
    fields: Vec<Fields<'s>>,
    buffer_of: BTreeMap<usize, usize>,
    /// The buffer of the last field that was named, and the instruction that was given that name.
    named_buffer: Option<(usize, usize)>,
    pairs: BTreeSet<SamplerPair>,
    budget: Budget,
}

impl<'s> Recorder<'s> {
    pub fn new(shader: &'s Shader, listing: &'s Listing) -> Self {
        let fields: Vec<Fields<'_>> = shader.buffers.iter().map(Fields::new).collect();
        let mut uses = Vec::new();
        let mut add = |subject, name| {
            let (read, written, atomic, is_whole) = Default::default();
            uses.push(Use { subject, name, instructions: Vec::new(), read, written, atomic, is_whole })
        };
        shader
            .bindings
            .iter()
            .enumerate()
            .for_each(|(binding, found)| add(Declared::Binding { binding }, found.label()));
        for (buffer, fields) in fields.iter().enumerate() {
            fields
                .all
                .iter()
                .enumerate()
                .for_each(|(field, found)| add(Declared::Field { buffer, field }, found.name.clone()));
        }
        for (entry, found) in shader.entries.iter().enumerate() {
            for signature in SignatureKind::ALL {
                for (element, found) in found.signature(signature).iter().enumerate() {
                    add(Declared::Element { entry, signature, element }, found.label());
                }
            }
        }
        Self {
            shader,
            program: Program { uses, ..Program::default() },
            is_complete: listing.damage().is_empty(),
            passing_through: Vec::new(),
            current: 0,
            escaped: BTreeSet::new(),
            shifted: BTreeSet::new(),
            indexed: BTreeSet::new(),
            lines: listing.instruction_lines().iter(),
            line: 0,
            fields,
            buffer_of: shader
                .buffers
                .iter()
                .enumerate()
                .filter_map(|(at, buffer)| Some((buffer.binding?, at)))
                .collect(),
            named_buffer: None,
            pairs: BTreeSet::new(),
            budget: Budget::for_input(listing.text().len()),
        }
    }

    /// Moves on to the listing's next instruction or declaration.
    pub fn advance(&mut self) -> Result<()> {
        self.line = self.lines.next().map_or(self.line, |&line| line as usize + 1);
        self.budget.spend(1)
    }

    /// The position that the next instruction will have.
    pub fn position(&self) -> usize {
        self.program.instructions.len()
    }

    /// Adds an instruction, which writes the first `written` of its operands.
    pub fn add(
        &mut self,
        opcode: Cow<'static, str>,
        class: InstructionClass,
        mut operands: Vec<String>,
        written: usize,
        offset: usize,
    ) -> &mut Instruction {
        let results = operands.drain(..written.min(operands.len())).collect();
        let (names, line) = (Vec::new(), self.line);
        self.current = self.position();
        self.program.instructions.push_mut(Instruction {
            opcode,
            class,
            results,
            registers_written: Vec::new(),
            operands,
            names,
            offset,
            bit: 0,
            line,
            source: None,
        })
    }

    /// Gives the current instruction a real name.
    pub fn name(&mut self, name: String) {
        let _ = self.budget.spend(name.len() + 32);
        let names = self.program.instructions.get_mut(self.current).map(|found| &mut found.names);
        names
            .filter(|names| names.len() < 32 && !names.contains(&name))
            .into_iter()
            .for_each(|names| names.push(name.clone()));
    }

    fn mark(&mut self, subject: Declared, access: Access) {
        let (instruction, uses) = (self.current, &mut self.program.uses);
        let position =
            uses.binary_search_by_key(&subject, |found| found.subject).ok().filter(|_| access != Access::Mention);
        let Some(found) = position.and_then(|position| uses.get_mut(position)) else { return };
        if found.instructions.last() != Some(&instruction) {
            found.instructions.push(instruction);
        }
        found.read |= access == Access::Read;
        found.written |= access == Access::Write;
        found.atomic |= access == Access::Atomic;
    }

    /// Notes a use of a binding, and names it unless a field of it has been named.
    pub fn binding(&mut self, binding: usize, access: Access) {
        if access == Access::Escape {
            self.escaped.insert(binding);
            return;
        }
        self.mark(Declared::Binding { binding }, access);
        let is_named =
            self.buffer_of.get(&binding).is_some_and(|&buffer| self.named_buffer == Some((buffer, self.current)));
        if let Some(found) = self.shader.bindings.get(binding).filter(|_| !is_named) {
            self.name(found.label());
        }
    }

    /// The layout of a binding's contents, if it has one.
    pub fn buffer(&self, binding: usize) -> Option<(usize, BufferKind)> {
        self.buffer_of.get(&binding).and_then(|&at| Some((at, self.shader.buffers.get(at)?.kind)))
    }

    /// Notes a use of the components in `mask`, of `size` bytes each, from an offset in a buffer on.
    pub fn bytes(&mut self, buffer: usize, offset: Index, (mask, size): (u64, u32), access: Access) {
        let Some(fields) = self.fields.get(buffer) else { return };
        self.indexed.extend(offset.is_dynamic.then_some(buffer));
        let places = set_bits(mask).map(|place| offset.base.saturating_add(place.saturating_mul(size)));
        let found = places.filter_map(|place| fields.find(place, offset.is_dynamic)).collect();
        self.fields_found(buffer, found, access);
    }

    /// Notes a use of the components at some offsets in a buffer, each with whether the code computes an index.
    pub fn components(&mut self, buffer: usize, offsets: impl Iterator<Item = (u32, bool)>, access: Access) {
        let Some(fields) = self.fields.get(buffer) else { return };
        let offsets = offsets.inspect(|offset| self.indexed.extend(offset.1.then_some(buffer)));
        let found = offsets.filter_map(|(offset, is_dynamic)| fields.descend(offset, is_dynamic)).collect();
        self.fields_found(buffer, found, access);
    }

    fn fields_found(&mut self, buffer: usize, found: Vec<Found>, access: Access) {
        for run in found.chunk_by(|a, b| a.path == b.path) {
            let Some(first) = run.first() else { continue };
            first.chain.iter().for_each(|&field| self.mark(Declared::Field { buffer, field }, access));
            let mut components: Vec<&str> = run.iter().map(|found| found.component.1.as_str()).collect();
            components.dedup();
            self.name([&first.path, first.component.0, &components.concat()].concat());
            self.named_buffer = Some((buffer, self.current));
        }
    }

    /// The elements of a signature, with their positions.
    pub fn elements(
        &self,
        entry: usize,
        signature: SignatureKind,
    ) -> impl Iterator<Item = (usize, &'s Element)> + use<'s> {
        self.shader.entries.get(entry).map_or(&[][..], |found| found.signature(signature)).iter().enumerate()
    }

    /// Notes a use of an element. Bit 0 of `mask` is its own first component.
    pub fn element(
        &mut self,
        (entry, signature, element): (usize, SignatureKind, usize),
        row: Option<u32>,
        mask: u8,
        access: Access,
    ) {
        let Some((_, found)) = self.elements(entry, signature).nth(element) else { return };
        self.mark(Declared::Element { entry, signature, element }, access);
        let index = row.filter(|_| found.rows > 1).and_then(|row| found.indices.get(row as usize));
        let name = index.map_or_else(|| found.label(), |index| format!("{}{index}", found.semantic));
        self.name(if found.columns > 1 {
            format!("{name}.{}", component_letters(mask & found.own_mask()))
        } else {
            name
        });
    }

    pub fn pair(&mut self, texture: Option<usize>, sampler: Option<usize>) {
        self.pairs.insert(SamplerPair { texture, sampler });
    }

    /// Adds a function, once its instructions are added.
    pub fn function(&mut self, name: String, entry: Option<usize>, mut blocks: Vec<Block>, temporary_count: usize) {
        for block in &mut blocks {
            let mut seen = BTreeSet::new();
            block.successors.retain(|&next| seen.insert(next));
        }
        loops::mark(&mut blocks);
        let instructions = blocks.first().map_or(0, |first| first.instructions.start)
            ..blocks.last().map_or(0, |last| last.instructions.end);
        let mut counts = Counts::default();
        let has_values = self.program.control_flow == ControlFlow::Blocks;
        for counts in [&mut counts, &mut self.program.counts] {
            counts.instruction_count += instructions.len();
            counts.block_count += blocks.len();
            counts.temporary_count += temporary_count;
            for instruction in self.program.instructions.get(instructions.clone()).unwrap_or_default() {
                counts.mix.add(instruction.class);
                counts.value_count += if has_values { instruction.results.len() } else { 0 };
            }
        }
        self.program.functions.push(Function { name, entry, counts, instructions, blocks });
    }

    /// Adds the functions of structured code, each with the flow of its instructions, once all those are added.
    pub fn structured(&mut self, entry: usize, routines: Vec<Routine>) {
        let first = self.program.functions.len();
        let routines: Vec<Routine> = routines.into_iter().filter(|routine| !routine.flow.is_empty()).collect();
        let positions: BTreeMap<&str, usize> =
            routines.iter().map(|routine| routine.name.as_str()).zip(first..).collect();
        for routine in &routines {
            let start = self.program.functions.last().map_or(0, |last| last.instructions.end);
            let mut blocks = structured::lower(&routine.flow, start);
            for block in &mut blocks {
                if let Some(Flow::Call(labels)) = routine.flow.get(block.instructions.end - 1 - start) {
                    block.calls = labels.iter().filter_map(|label| positions.get(label.as_str())).copied().collect();
                }
            }
            self.function(routine.name.clone(), Some(entry), blocks, routine.temporaries);
        }
    }

    /// Whether the compilers would call it unused if no instruction named it.
    fn can_be_unused(&self, subject: Declared) -> bool {
        match subject {
            Declared::Binding { .. } => true,
            Declared::Payload { .. } => false,
            Declared::Field { buffer, field } => {
                self.shader.buffers.get(buffer).is_some_and(|found| found.kind != BufferKind::Structured)
                    && self
                        .fields
                        .get(buffer)
                        .and_then(|fields| fields.all.get(field))
                        .is_some_and(|found| found.is_variable && found.field.size > 0)
            }
            Declared::Element { entry, signature, .. } => {
                signature == SignatureKind::PatchConstant || !self.passing_through.contains(&entry)
            }
        }
    }

    /// Whether an instruction may use it although none is seen to.
    fn may_be_hidden(&self, subject: Declared) -> bool {
        match subject {
            Declared::Binding { binding } => self.escaped.contains(&binding),
            Declared::Field { buffer, field } => {
                let binding = self.shader.buffers.get(buffer).and_then(|found| found.binding);
                let found = self.fields.get(buffer).and_then(|fields| fields.all.get(field));
                let is_in = |all: &BTreeSet<usize>| binding.is_some_and(|binding| all.contains(&binding));
                // `b[i - 4]` may be stored just as `a[i]` is, and then only FXC knows.
                let is_flagged = self.indexed.contains(&buffer) && found.is_some_and(|it| it.field.used == Some(true));
                is_in(&self.escaped)
                    || is_flagged
                    || is_in(&self.shifted) && found.is_some_and(|it| it.is_indexable && it.field.size > 16)
            }
            Declared::Element { .. } | Declared::Payload { .. } => false,
        }
    }

    pub fn finish(mut self) -> Program {
        let mut uses = std::mem::take(&mut self.program.uses);
        uses.iter_mut().for_each(|found| found.is_whole = self.is_complete && !self.may_be_hidden(found.subject));
        let mut unused = Vec::new();
        for found in uses.iter().filter(|found| found.is_whole && self.can_be_unused(found.subject)) {
            match found.subject {
                _ if found.instructions.is_empty() => unused.push(found.name.clone()),
                Declared::Element { entry, signature, element } => {
                    // The rows of an array that is used. One that is indexed at run time may reach any.
                    let array = self.elements(entry, signature).nth(element).filter(|pair| pair.1.dynamic_mask == 0);
                    let Some((_, array)) = array else { continue };
                    let rows = array.row_masks.iter().flatten().zip(&array.indices).filter(|row| *row.0 == 0);
                    unused.extend(rows.map(|(_, index)| format!("{}{index}", array.semantic)));
                }
                _ => {}
            }
        }
        Program { uses, unused, sampler_pairs: self.pairs.into_iter().collect(), ..self.program }
    }
}

/// The main program, a subroutine or a hull shader's phase.
#[derive(Default)]
pub(super) struct Routine {
    pub name: String,
    pub flow: Vec<Flow>,
    pub temporaries: usize,
}
