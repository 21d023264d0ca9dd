//! The model of a DXIL module.

use std::collections::{BTreeMap, HashMap};

use super::recorder::Recorder;
use crate::{
    base::{
        Result,
        d3d::{InstructionClass, ShaderKind},
        listing::Listing,
    },
    format::{
        bitcode::{
            Body, DataLayout, Instruction, Location, MetadataId, Module, Operation, Printer, ValueKind, mnemonic,
        },
        dxil::{Decoded, DxCall, demangle},
    },
    model::program::{Block, ControlFlow, SourcePlace},
};

const GROUP_SHARED: u32 = 3;

struct Reader<'r, 's> {
    out: &'r mut Recorder<'s>,
    module: &'r Module,
    printer: Printer<'r>,
    /// The position in the model of each function that has a body there.
    functions: BTreeMap<usize, usize>,
    /// The position of each `DIFile` among the model's files.
    files: HashMap<MetadataId, usize>,
}

pub(super) fn read(out: &mut Recorder<'_>, code: &Decoded) -> Result<()> {
    let (module, shader) = (&code.module, out.shader);
    let layout = DataLayout::new(module);
    let shared = module.variables.iter().filter(|variable| variable.address_space == GROUP_SHARED);
    out.program.group_shared_bytes = shared
        .filter_map(|variable| layout.room(variable.ty, 0).ok())
        .fold(0, |sum, room| sum.saturating_add(room.size));
    out.program.control_flow = ControlFlow::Blocks;

    let mut entries = BTreeMap::new();
    for (position, entry) in shader.entries.iter().enumerate() {
        let patch = entry.state.hull.as_ref().and_then(|hull| hull.patch_constant_function.as_deref());
        entries.extend(
            patch
                .into_iter()
                .chain(entry.mangled_name.as_deref().or(entry.name.as_deref()))
                .map(|name| (name, position)),
        );
    }
    let only_entry = shader.model.filter(|model| model.kind != ShaderKind::LIBRARY).map(|_| 0);
    let bodies = || code.bodies.iter().filter_map(|body| body.1.as_ref().ok());
    let functions = bodies().map(|body| body.function).zip(0..).collect();
    let mut reader =
        Reader { out, module, printer: Printer::new(module, Listing::default()), functions, files: HashMap::new() };
    for body in bodies() {
        let symbol = module.functions.get(body.function).map(|function| module.text(function.name)).unwrap_or_default();
        let name = demangle(&symbol).unwrap_or_else(|| symbol.to_string());
        let entry = entries.get(&*symbol).or(entries.get(name.as_str())).copied().or(only_entry);
        let blocks = reader.body(body)?;
        reader.out.function(name, entry, blocks, 0);
    }
    Ok(())
}

fn class(operation: Operation) -> InstructionClass {
    match operation {
        Operation::Binary(..) | Operation::Cast(_) | Operation::Select | Operation::Compare(..) => {
            InstructionClass::Arithmetic
        }
        Operation::Load(_) | Operation::Store(_) => InstructionClass::Memory,
        Operation::CompareExchange(..) | Operation::AtomicUpdate(..) => InstructionClass::Atomic,
        Operation::Return | Operation::Branch | Operation::Switch | Operation::Unreachable | Operation::Call(..) => {
            InstructionClass::Flow
        }
        Operation::Fence(_) => InstructionClass::Barrier,
        _ => InstructionClass::Other,
    }
}

impl<'r> Reader<'r, '_> {
    fn body(&mut self, body: &'r Body) -> Result<Vec<Block>> {
        let (module, mut blocks) = (self.module, Vec::with_capacity(body.blocks.len()));
        self.printer.enter(body);
        for (number, block) in (0..).zip(&body.blocks) {
            let (start, mut calls) = (self.out.position(), Vec::new());
            for instruction in body.instructions.get(block.instructions.clone()).unwrap_or_default() {
                self.out.advance()?;
                let callee = body
                    .operands(instruction)
                    .next()
                    .filter(|_| matches!(instruction.operation, Operation::Call(..)))
                    .and_then(|id| module.value(id));
                let symbol = callee
                    .and_then(|callee| module.symbol(callee))
                    .map(|symbol| module.bytes(symbol))
                    .unwrap_or_default();
                if symbol.starts_with(b"llvm.dbg.") {
                    continue;
                }
                if let Some(ValueKind::Function(function)) = callee.map(|callee| callee.kind) {
                    calls.extend(self.functions.get(&(function as usize)));
                }
                self.instruction(body, instruction, symbol.starts_with(b"llvm."))?;
            }
            self.printer.block("%", number)?;
            blocks.push(Block {
                name: Some(module.text(block.name).into_owned()).filter(|name| !name.is_empty()),
                label: Some(self.printer.out.take_text()),
                instructions: start..self.out.position(),
                successors: body.successors(block).iter().map(|&next| next as usize).collect(),
                calls,
                ..Block::default()
            });
        }
        Ok(blocks)
    }

    fn instruction(&mut self, body: &Body, instruction: &Instruction, is_intrinsic: bool) -> Result<()> {
        let operation = DxCall::of(self.module, body, instruction);
        let mut operands = Vec::new();
        for id in instruction.result.into_iter().chain(body.operands(instruction).skip(if operation.is_some() {
            2
        } else {
            0
        })) {
            self.printer.value(id, 0)?;
            operands.push(self.printer.out.take_text());
        }
        for &number in body.numbers(instruction) {
            let is_index = matches!(instruction.operation, Operation::ExtractValue | Operation::InsertValue);
            operands.push(if is_index {
                number.to_string()
            } else {
                self.printer.block("%", number).map(|()| self.printer.out.take_text())?
            });
        }
        let (opcode, class) = match operation {
            Some(operation) => {
                (operation.name().map_or_else(|| operation.number.to_string().into(), Into::into), operation.class())
            }
            None => (
                mnemonic(self.module, body, instruction).trim_start_matches("tail ").into(),
                if is_intrinsic { InstructionClass::Other } else { class(instruction.operation) },
            ),
        };
        let source = instruction.location.and_then(|location| self.source(location));
        let added = self.out.add(
            opcode,
            class,
            operands,
            instruction.result.iter().len(),
            self.module.offset + instruction.bit as usize / 8,
        );
        (added.bit, added.source) = ((instruction.bit % 8) as u8, source);
        Ok(())
    }

    fn source(&mut self, Location { line, column, scope, .. }: Location) -> Option<SourcePlace> {
        let (node, names) = (self.module.file_of(scope.filter(|_| line > 0)?)?, &mut self.out.program.files);
        let file = *self.files.entry(node).or_insert_with(|| {
            names.push(self.module.debug_text(node, "filename").chars().take(1024).collect());
            names.len() - 1
        });
        Some(SourcePlace { file, line, column })
    }
}
