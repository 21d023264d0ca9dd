//! The model of a Shader Model 4 or 5 program, or of a library of them.

use std::{collections::BTreeMap, ops::Range};

use super::{
    recorder::{Index, Recorder, Routine},
    structured::Flow,
};
use crate::{
    base::{
        Result,
        d3d::{InstructionClass, ResourceClass, ShaderKind, SignatureKind, SystemValue, Version},
    },
    format::{
        container::Container,
        sm4::{Instruction, Opcode as Op, Operand, OperandKind as Kind, Program, operand_texts, register_name},
    },
    model::{BufferKind, ir::Access},
};

/// Compilers write a few of each. The rest are not looked at, so that the work stays linear.
const MOST_RANGES: usize = 64;
const MOST_TABLES: usize = 256;

pub(super) fn read(out: &mut Recorder<'_>, container: &Container<'_>) -> Result<()> {
    let functions: Vec<Container<'_>> = container.library_parts().filter_map(|part| part.container().ok()).collect();
    for (entry, function) in
        if functions.is_empty() { std::slice::from_ref(container) } else { &functions }.iter().enumerate()
    {
        match function.token_part().map(|part| part.tokens()) {
            Some(Ok(program)) => Reader::new(out, entry, &program).read(&program)?,
            _ => out.is_complete = false,
        }
    }
    let sizes = out.shader.entries.iter().filter_map(|entry| entry.state.group_shared_bytes);
    out.program.group_shared_bytes = sizes.fold(0, u32::saturating_add);
    Ok(())
}

struct Reader<'r, 's> {
    out: &'r mut Recorder<'s>,
    entry: usize,
    has_range_ids: bool,
    /// The position of each binding, by its class and its id.
    bindings: BTreeMap<(ResourceClass, u32), usize>,
    /// What `o` registers are: outputs, or a hull shader's patch constants.
    written: SignatureKind,
    stream: u32,
    index_ranges: Vec<(Kind, Range<u32>)>,
    /// The words of each `dcl_function_table` and `dcl_interface`, by its number.
    tables: BTreeMap<(Op, u32), Vec<u32>>,
}

fn label(operand: &Operand) -> String {
    format!("{}{}", operand.kind, operand.index(0).unwrap_or(0))
}

impl<'r, 's> Reader<'r, 's> {
    fn new(out: &'r mut Recorder<'s>, entry: usize, program: &Program) -> Self {
        let shader = out.shader;
        let own = shader
            .entries
            .get(entry)
            .and_then(|entry| entry.bindings.clone())
            .unwrap_or_else(|| (0..shader.bindings.len()).collect());
        let bindings = own
            .into_iter()
            .filter_map(|at| shader.bindings.get(at).map(|found| ((found.resource.class, found.id), at)))
            .collect();
        let (has_range_ids, written) = (program.model.version >= Version::new(5, 1), SignatureKind::Output);
        Self {
            out,
            entry,
            has_range_ids,
            bindings,
            written,
            stream: 0,
            index_ranges: Vec::new(),
            tables: BTreeMap::new(),
        }
    }

    fn read(&mut self, program: &Program) -> Result<()> {
        let name =
            self.out.shader.entries.get(self.entry).and_then(|entry| entry.name.clone()).unwrap_or("main".into());
        let (mut routines, mut routine) = (Vec::new(), Routine { name, ..Routine::default() });
        let is_emit = |found: &&Instruction| matches!(found.opcode, Op::EMIT_STREAM | Op::EMIT_THEN_CUT_STREAM);
        let mut emits = program.instructions.iter().filter(is_emit).peekable();
        for instruction in &program.instructions {
            self.out.advance()?;
            let (opcode, first) = (instruction.opcode, instruction.operands.first());
            let mut start =
                |name: String| routines.push(std::mem::replace(&mut routine, Routine { name, ..Routine::default() }));
            match opcode {
                Op::HS_CONTROL_POINT_PHASE | Op::HS_FORK_PHASE | Op::HS_JOIN_PHASE => {
                    start(opcode.to_string());
                    self.index_ranges.clear();
                    self.written = if opcode == Op::HS_CONTROL_POINT_PHASE {
                        SignatureKind::Output
                    } else {
                        SignatureKind::PatchConstant
                    };
                }
                Op::LABEL => start(first.map(label).unwrap_or_default()),
                Op::DCL_TEMPS => routine.temporaries = instruction.word(0).min(4096) as usize,
                Op::DCL_INDEXRANGE if self.index_ranges.len() < MOST_RANGES => {
                    self.index_ranges.extend(first.map(|operand| {
                        let register = operand.indices.last().map_or(0, |index| index.offset as u32);
                        (operand.kind, register..register.saturating_add(instruction.word(0).min(32)))
                    }))
                }
                Op::DCL_FUNCTION_TABLE | Op::DCL_INTERFACE => {
                    self.tables.extend([((opcode, instruction.word(0)), instruction.words.clone())])
                }
                _ => {}
            }
            if instruction.class() == InstructionClass::Declaration || opcode == Op::LABEL {
                continue;
            }
            // Outputs belong to the stream that is emitted next.
            while emits.next_if(|emit| emit.offset < instruction.offset).is_some() {}
            self.stream = emits.peek().and_then(|emit| emit.operands.first()?.index(0)).unwrap_or(self.stream);
            routine.flow.push(self.flow(instruction));
            self.instruction(instruction, program);
        }
        routines.push(routine);
        let has_control_points =
            routines.iter().any(|routine| Some(routine.name.as_str()) == Op::HS_CONTROL_POINT_PHASE.name());
        self.out
            .passing_through
            .extend((program.model.kind == ShaderKind::HULL && !has_control_points).then_some(self.entry));
        self.out.is_complete &= program.damage.is_none();
        self.out.structured(self.entry, routines);
        Ok(())
    }

    fn flow(&self, instruction: &Instruction) -> Flow {
        let (opcode, last) = (instruction.opcode, instruction.operands.last());
        match opcode {
            Op::IF => Flow::If,
            Op::ELSE => Flow::Else,
            Op::LOOP => Flow::Loop,
            Op::SWITCH => Flow::Switch,
            Op::CASE => Flow::Case,
            Op::DEFAULT => Flow::Default,
            Op::ENDIF | Op::ENDLOOP | Op::ENDSWITCH => Flow::End,
            Op::BREAK | Op::BREAKC => Flow::Break(opcode.is_conditional()),
            Op::CONTINUE | Op::CONTINUEC => Flow::Continue(opcode.is_conditional()),
            Op::RET | Op::RETC => Flow::Return(opcode.is_conditional()),
            Op::CALL | Op::CALLC => Flow::Call(last.map(label).into_iter().collect()),
            Op::FCALL => {
                let interface = last.and_then(|operand| self.tables.get(&(Op::DCL_INTERFACE, operand.index(0)?)));
                let tables = interface
                    .into_iter()
                    .flatten()
                    .skip(3)
                    .take(MOST_TABLES)
                    .filter_map(|&id| self.tables.get(&(Op::DCL_FUNCTION_TABLE, id)));
                let bodies = tables.filter_map(|words| words.iter().skip(2).nth(instruction.word(0) as usize));
                Flow::Call(bodies.map(|body| format!("{}{body}", Kind::FUNCTION_BODY)).collect())
            }
            _ => Flow::Next,
        }
    }

    fn instruction(&mut self, instruction: &Instruction, program: &Program) {
        let (opcode, operands) = (instruction.opcode, &instruction.operands);
        let name = opcode.name().map_or_else(|| format!("opcode_{}", opcode.0).into(), Into::into);
        let added = self.out.add(
            name,
            instruction.class(),
            operand_texts(instruction, program.model),
            opcode.destinations(),
            instruction.offset,
        );
        let written = operands.iter().take(opcode.destinations());
        added.registers_written = written.map(|operand| register_name(operand, program.model)).collect();
        self.out.is_complete &= !instruction.is_raw;
        for (position, operand) in operands.iter().enumerate() {
            let access = match opcode {
                _ if !matches!(operand.kind, Kind::UAV | Kind::RESOURCE) => {
                    if position < opcode.destinations() {
                        Access::Write
                    } else {
                        Access::Read
                    }
                }
                Op::RESINFO
                | Op::BUFINFO
                | Op::SAMPLEINFO
                | Op::SAMPLEPOS
                | Op::IMM_ATOMIC_ALLOC
                | Op::IMM_ATOMIC_CONSUME => Access::Other,
                _ if opcode.class() == InstructionClass::Atomic => Access::Atomic,
                _ if position < opcode.destinations() => Access::Write,
                _ => Access::Read,
            };
            // A structured access has its byte offset before the resource, or else before the value. A tbuffer's row is the address.
            let address = match opcode {
                Op::LD_STRUCTURED | Op::LD_STRUCTURED_S | Op::LD => operands.get(position.wrapping_sub(1)),
                Op::STORE_STRUCTURED => operands.get(2),
                _ => None,
            };
            self.operand(operand, access, address);
        }
        let of = |kind| operands.iter().find(|operand| operand.kind == kind).map(|operand| self.binding(operand));
        if let (Some(texture), Some(sampler)) = (of(Kind::RESOURCE), of(Kind::SAMPLER)) {
            self.out.pair(texture, sampler);
        }
    }

    /// Before 5.1 the code names a register, which may lie inside an array.
    fn binding(&self, operand: &Operand) -> Option<usize> {
        let (class, id) = (operand.kind.class()?, operand.index(0)?);
        let (&(_, first), &position) = self.bindings.range((class, 0)..=(class, id)).next_back()?;
        let count =
            if self.has_range_ids { 1 } else { self.out.shader.bindings.get(position)?.count.unwrap_or(u32::MAX) };
        (id - first < count).then_some(position)
    }

    fn operand(&mut self, operand: &Operand, access: Access, address: Option<&Operand>) {
        operand
            .indices
            .iter()
            .filter_map(|index| index.relative.as_ref())
            .for_each(|inner| self.operand(inner, Access::Read, None));
        let last = operand.indices.last().map_or(Index::default(), |index| Index {
            base: index.offset as u32,
            is_dynamic: index.relative.is_some(),
        });
        // A class's method reaches its buffer and textures through `this`, which the application sets.
        if operand.kind.class().is_some() && operand.indices.first().is_some_and(|index| index.relative.is_some()) {
            self.out.is_complete = false;
            return;
        }
        let Some(binding) = self.binding(operand) else { return self.register(operand, last, access) };
        let literal = address.map(|address| {
            address
                .values
                .first()
                .map_or(Index { base: 0, is_dynamic: true }, |&base| Index { base, is_dynamic: false })
        });
        let rows = |index: Index| Index { base: index.base.wrapping_mul(16), ..index };
        if let Some((buffer, kind)) = self.out.buffer(binding) {
            let offset = match kind {
                BufferKind::Cbuffer => Some(rows(last)),
                BufferKind::Tbuffer => literal.map(rows),
                BufferKind::Structured => literal.filter(|offset| !offset.is_dynamic),
            };
            offset
                .into_iter()
                .for_each(|offset| self.out.bytes(buffer, offset, (operand.components.mask().into(), 4), access));
        }
        self.out.binding(binding, access);
    }

    fn register(&mut self, operand: &Operand, register: Index, access: Access) {
        use SignatureKind::{Input, Output, PatchConstant};
        let (signature, value) = match operand.kind {
            Kind::INPUT | Kind::INPUT_CONTROL_POINT | Kind::FUNCTION_INPUT => (Input, None),
            Kind::OUTPUT | Kind::FUNCTION_OUTPUT => (self.written, None),
            Kind::OUTPUT_CONTROL_POINT => (Output, None),
            Kind::PATCH_CONSTANT => (PatchConstant, None),
            Kind::PRIMITIVE_ID => (Input, Some(SystemValue::PRIMITIVE_ID)),
            Kind::INPUT_COVERAGE => (Input, Some(SystemValue::COVERAGE)),
            Kind::INNER_COVERAGE => (Input, Some(SystemValue::INNER_COVERAGE)),
            Kind::DEPTH => (Output, Some(SystemValue::DEPTH)),
            Kind::DEPTH_GREATER_EQUAL => (Output, Some(SystemValue::DEPTH_GREATER_EQUAL)),
            Kind::DEPTH_LESS_EQUAL => (Output, Some(SystemValue::DEPTH_LESS_EQUAL)),
            Kind::OUTPUT_COVERAGE => (Output, Some(SystemValue::COVERAGE)),
            Kind::STENCIL_REF => (Output, Some(SystemValue::STENCIL_REF)),
            _ => return,
        };
        let declared = self
            .index_ranges
            .iter()
            .find(|range| register.is_dynamic && range.0 == operand.kind && range.1.contains(&register.base));
        let reach = declared.map_or(register.base..register.base.saturating_add(1), |range| range.1.clone());
        for (position, element) in self.out.elements(self.entry, signature) {
            let first = element.register.unwrap_or(u32::MAX);
            let is_reached = first < reach.end
                && reach.start < first.saturating_add(element.rows)
                && (signature != Output || element.stream == self.stream);
            let mask =
                operand.components.mask().checked_shr(element.column.unwrap_or(0)).unwrap_or(0) & element.own_mask();
            if value.map_or(is_reached && mask != 0, |value| element.system_value == value) {
                let row = register.base.checked_sub(first).filter(|_| !register.is_dynamic);
                self.out.element((self.entry, signature, position), row, mask, access);
            }
        }
    }
}
