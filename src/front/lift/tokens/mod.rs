//! Reads Shader Model 4 and 5.

mod arithmetic;
mod buffers;
mod declarations;
mod functions;
mod operands;
mod packing;
mod signatures;
mod textures;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use super::{
    layouts::Key,
    places::Address,
    registers::{self, Jump, Machine, WordId},
};
use crate::{
    base::{
        Error, Result,
        d3d::{InstructionClass, ResourceClass, SignatureKind},
        limits::Budget,
    },
    format::{
        container::{Container, PartName},
        sm4::{Instruction, LibraryParameter, Opcode as Code, OperandKind, Program, Reflection},
    },
    model::{
        Entry, Shader,
        ir::{Arena, Module, Op, Ref, Scalar},
    },
};

/// A shader, or one function of a library.
struct Unit {
    program: Program,
    reflection: Option<Reflection>,
    parameters: Option<Vec<LibraryParameter>>,
    /// Each instruction's position in the whole program, where declarations and labels do not count.
    positions: Arena<usize>,
    /// Where each subroutine's first instruction is.
    labels: HashMap<u32, usize>,
}

struct Reader<'m> {
    m: Machine<'m>,
    unit: &'m Unit,
    entry: Entry,
    /// The position and the variable of each of the unit's bindings, by its class and its id.
    bindings: BTreeMap<(ResourceClass, u32), (usize, usize)>,
    /// Group-shared memory, indexable temporaries and the immediate constants.
    memories: HashMap<(OperandKind, u32), (usize, Key)>,
    /// The variables that are append or consume buffers.
    queues: HashSet<usize>,

    // Of the phase that is being read.
    /// What `o` registers are: outputs, or a hull shader's patch constants.
    written: SignatureKind,
    instance: u32,
    /// The registers that are indexed as one array, and the components.
    ranges: Vec<(OperandKind, Range<u32>, u8)>,
    /// What a library's function is given, by register and component.
    arguments: HashMap<(u32, u32), WordId>,
    /// Where it puts its results, by their first register and component.
    results: Vec<((u32, u32), Address)>,
}

fn runs(instruction: &Instruction) -> bool {
    instruction.class() != InstructionClass::Declaration && instruction.opcode != Code::LABEL
}

fn starts_phase(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Code::HS_CONTROL_POINT_PHASE | Code::HS_FORK_PHASE | Code::HS_JOIN_PHASE)
}

impl Unit {
    fn read(container: &Container<'_>, next: &mut usize) -> Result<Self> {
        let program = container.token_part().ok_or_else(|| Error::malformed("a function has no code"))?.tokens()?;
        program.damage.clone().map_or(Ok(()), Err)?;
        let positions = program.instructions.iter().map(|instruction| {
            *next += usize::from(runs(instruction));
            next.saturating_sub(1)
        });
        let labels = program.instructions.iter().zip(1..).filter(|pair| pair.0.opcode == Code::LABEL);
        Ok(Self {
            positions: positions.collect(),
            labels: labels.filter_map(|(label, at)| Some((label.operands.first()?.index(0)?, at))).collect(),
            reflection: container.find_part(PartName::RDEF).and_then(|part| part.reflection().ok()),
            parameters: container.find_part(PartName::LFS0).map(|part| part.library_parameters()).transpose()?,
            program,
        })
    }

    fn from(&self, start: usize) -> &[Instruction] {
        self.program.instructions.get(start..).unwrap_or_default()
    }
}

pub(super) fn lift(container: &Container<'_>, shader: &Shader, budget: &Budget) -> Result<Module> {
    let functions = container.library_parts().map(|part| part.container()).collect::<Result<Vec<_>>>()?;
    let (containers, mut next) = (if functions.is_empty() { std::slice::from_ref(container) } else { &functions }, 0);
    let units = containers.iter().map(|container| Unit::read(container, &mut next)).collect::<Result<Vec<_>>>()?;
    let first = units.first().ok_or_else(|| Error::foreign("the file holds no program"))?;
    registers::lift(shader, budget, |m| {
        let mut reader = Reader {
            m,
            unit: first,
            entry: Entry::default(),
            bindings: BTreeMap::new(),
            memories: HashMap::new(),
            queues: HashSet::new(),
            written: SignatureKind::Output,
            instance: 0,
            ranges: Vec::new(),
            arguments: HashMap::new(),
            results: Vec::new(),
        };
        let variables = reader.declare_bindings(&units)?;
        for (position, (unit, entry)) in units.iter().zip(&shader.entries).enumerate() {
            let own = entry.bindings.clone().unwrap_or_else(|| variables.ids().collect());
            let key = |at: usize| shader.bindings.get(at).map(|binding| (binding.resource.class, binding.id));
            reader.bindings = own.into_iter().filter_map(|at| Some((key(at)?, (at, variables[at])))).collect();
            (reader.unit, reader.entry) =
                (unit, if unit.parameters.is_some() { entry.clone() } else { packing::declarable(entry) });
            reader.read_unit(position)?;
        }
        Ok(reader.m.to.out)
    })
}

impl Reader<'_> {
    /// Reads from an instruction up to the next phase or subroutine.
    fn run(&mut self, start: usize) -> Result<()> {
        let code = self.unit.from(start).iter().zip(start..);
        for (instruction, at) in code.take_while(|pair| !starts_phase(pair.0) && pair.0.opcode != Code::LABEL) {
            if !runs(instruction) {
                self.declare(instruction)?;
                continue;
            }
            self.m.advance(self.unit.positions[at])?;
            if !self.flow(instruction)? && self.m.is_reached && self.instruction(at, instruction).is_none() {
                self.unexpressed(instruction);
            }
        }
        Ok(())
    }

    /// Reads a subroutine or a phase where it runs.
    fn run_inside(&mut self, start: usize) -> Result<()> {
        self.m.begin_routine()?;
        self.run(start)?;
        self.m.end()
    }

    /// Whether it is an instruction of control flow.
    fn flow(&mut self, instruction: &Instruction) -> Result<bool> {
        let (opcode, first) = (instruction.opcode, instruction.operands.first());
        let is_tested = opcode.is_conditional() && opcode != Code::DISCARD;
        let test = is_tested.then(|| self.test(instruction));
        match opcode {
            Code::IF => self.m.begin_if(test.unwrap_or_default()),
            Code::ELSE => self.m.begin_else(),
            Code::LOOP => self.m.begin_loop(),
            Code::SWITCH => {
                let selector = first.filter(|_| self.m.is_reached).map(|first| self.value(first, 0, Scalar::UINT));
                self.m.begin_switch(selector.unwrap_or_default())
            }
            Code::CASE | Code::DEFAULT => self.m.begin_case(first.and_then(|literal| literal.values.first().copied())),
            Code::ENDIF | Code::ENDLOOP | Code::ENDSWITCH => self.m.end(),
            Code::BREAK | Code::BREAKC => self.m.jump(Jump::Break, test),
            Code::CONTINUE | Code::CONTINUEC => self.m.jump(Jump::Continue, test),
            Code::RET | Code::RETC => self.m.jump(Jump::Return, test),
            Code::CALL | Code::CALLC => {
                let start = instruction.operands.last().and_then(|label| self.unit.labels.get(&label.index(0)?));
                let start = *start.ok_or_else(|| Error::malformed("a call leads to no label"))?;
                test.map_or(Ok(()), |test| self.m.begin_if(test))?;
                self.run_inside(start)?;
                test.map_or(Ok(()), |_| self.m.end())
            }
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    /// Whether a conditional instruction is taken.
    fn test(&mut self, instruction: &Instruction) -> Ref {
        let Some(operand) = instruction.operands.first().filter(|_| self.m.is_reached) else { return Ref::default() };
        let is_set = self.value(operand, 0, Scalar::Bool);
        if instruction.bits(18, 1) == 0 { self.m.to.f.apply(Op::Not, Scalar::Bool, &[is_set]) } else { is_set }
    }

    /// `None` if it cannot be expressed.
    fn instruction(&mut self, at: usize, instruction: &Instruction) -> Option<()> {
        let (targets, sources) = instruction.operands.split_at_checked(instruction.opcode.destinations())?;
        match instruction.opcode {
            _ if instruction.is_raw => None,
            // Messages and breakpoints are the debugger's.
            Code::NOP | Code::CUSTOMDATA | Code::DEBUG_BREAK => Some(()),
            Code::DISCARD => {
                let test = self.test(instruction);
                self.m.to.f.apply(Op::Discard, Scalar::Void, &[test]);
                Some(())
            }
            _ if instruction.class() == InstructionClass::Arithmetic => {
                self.arithmetic(at, instruction, targets, sources)
            }
            _ => self
                .buffer_instruction(at, instruction, targets, sources)
                .or_else(|| self.texture_instruction(at, instruction, targets, sources))
                .or_else(|| self.stage_instruction(at, instruction, targets, sources)),
        }
    }

    fn unexpressed(&mut self, instruction: &Instruction) {
        let what =
            if instruction.opcode == Code::FCALL { "class_linkage".into() } else { instruction.opcode.to_string() };
        self.m.to.unexpressed(&what, Scalar::Void);
    }
}
