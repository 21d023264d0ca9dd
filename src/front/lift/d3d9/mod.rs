//! Reads Shader Model 1 to 3. Every number in a register is a float.

mod arithmetic;
mod constants;
mod operands;
mod textures;
mod truths;

use std::collections::HashMap;

use self::constants::Constants;
use super::registers::{self, Jump, Machine};
use crate::{
    base::{Error, Result, d3d::SystemValue, limits::Budget},
    format::d3d9::{Instruction, Opcode as Code, Operand, Program, RegisterKind as Kind},
    model::{
        Entry, Shader,
        ir::{Arena, Dialect, Module, Node, Op, Ref, Role, Scalar},
    },
};

/// So many loops may lie in each other, subroutines included.
const DEEPEST_LOOP: usize = 8;

/// A `loop` or a `rep` that has not ended yet.
struct Counted {
    /// For a `loop`, where `aL` starts and by how much it grows.
    steps: Option<[Ref; 2]>,
}

struct Reader<'m> {
    m: Machine<'m>,
    program: &'m Program,
    entry: &'m Entry,
    /// Each instruction's position in the whole program, where declarations and labels do not count.
    positions: &'m Arena<usize>,
    /// Where each subroutine's first instruction is.
    labels: &'m HashMap<u32, usize>,
    constants: Constants,
    loops: Vec<Counted>,
    /// The products of the `texm3x…pad` instructions since the last that used them, each with its coordinates' `w`.
    pads: Vec<[Ref; 2]>,
}

fn runs(instruction: &Instruction) -> bool {
    !instruction.opcode.is_declaration() && instruction.opcode != Code::LABEL
}

/// FXC's name for the nearest profile that it has.
fn target(program: &Program) -> Option<&'static str> {
    let (profile, stated) = (program.profile, program.constants.as_ref().map(|table| &*table.target));
    match (profile.is_pixel, profile.major, profile.minor) {
        (true, 1, _) => Some("ps_2_0"),
        (false, 1, 0) => Some("vs_1_1"),
        (true, 2, 1) if stated == Some("ps_2_b") => Some("ps_2_b"),
        (true, 2, 1) => Some("ps_2_a"),
        (false, 2, 1) => Some("vs_2_a"),
        _ => None,
    }
}

fn remarks(program: &Program) -> Vec<String> {
    let profile = program.profile;
    let all = [
        (target(program).is_some() && profile.major == 1).then(|| {
            format!("The shader is {profile}, which FXC no longer builds. This is the nearest profile that it has.")
        }),
        program
            .preshader
            .as_ref()
            .map(|_| "The effect's preshader, which is not decompiled, computes the constants without a name.".into()),
    ];
    all.into_iter().flatten().collect()
}

/// The entry as HLSL can declare it, where each element starts at `x` and has a semantic.
fn declarable(entry: &Entry) -> Entry {
    let mut entry = entry.clone();
    for element in entry.inputs.iter_mut().chain(&mut entry.outputs) {
        element.columns += element.column.unwrap_or(0);
        if Some(&*element.semantic) == Kind::INPUT.name() {
            element.semantic = "TEXCOORD".into();
        }
        if element.system_value == SystemValue::TARGET {
            element.columns = 4;
        }
    }
    entry
}

pub(super) fn lift(program: &Program, shader: &Shader, budget: &Budget) -> Result<Module> {
    program.damage.clone().map_or(Ok(()), Err)?;
    let entry = shader.entries.first().ok_or_else(|| Error::foreign("the file holds no program"))?;
    let counted = program.instructions.iter().scan(0, |next, instruction| {
        *next += usize::from(runs(instruction));
        Some(next.saturating_sub(1))
    });
    let labels = program.instructions.iter().zip(1..).filter(|pair| pair.0.opcode == Code::LABEL);
    let labels = &labels.filter_map(|(label, at)| Some((label.sources.first()?.number, at))).collect();
    let (positions, declared) = (&counted.collect(), declarable(entry));
    registers::lift(shader, budget, |m| {
        let (constants, loops, pads) = Default::default();
        let mut reader = Reader { m, program, entry, positions, labels, constants, loops, pads };
        reader.m.begin_function(operands::SLOTS + DEEPEST_LOOP, Dialect::Direct3D9)?;
        let to = &mut reader.m.to;
        (to.out.target, to.interface.entry, to.f.role) = (target(program), Some(0), Role::Entry(0));
        to.out.remarks = remarks(program);
        to.f.declared.name = entry.name.clone().unwrap_or("main".into());
        to.declare_interface(&declared, false, false);
        reader.declare_constants()?;
        reader.run(0)?;
        reader.m.end_function()?;
        Ok(reader.m.to.out)
    })
}

impl Reader<'_> {
    /// Reads from an instruction up to the next subroutine.
    fn run(&mut self, start: usize) -> Result<()> {
        let code = self.program.instructions.get(start..).unwrap_or_default();
        let mut waiting = Vec::new();
        for (instruction, at) in code.iter().zip(start..).take_while(|pair| pair.0.opcode != Code::LABEL) {
            self.m.advance(self.positions[at])?;
            if !runs(instruction) || self.flow(instruction)? || !self.m.is_reached {
                continue;
            }
            match self.lanes(instruction) {
                Some(lanes) => waiting.push((at, instruction, lanes)),
                None => drop(self.m.to.unexpressed(instruction.mnemonic(self.program.profile), Scalar::Void)),
            }
            // Two that are issued together both read before either writes.
            if self.program.instructions.get(at + 1).is_none_or(|next| !next.coissued || next.destination.is_none()) {
                for (at, instruction, lanes) in std::mem::take(&mut waiting) {
                    self.m.advance(self.positions[at])?;
                    if self.assign(instruction, lanes).is_none() {
                        self.m.to.unexpressed("target", Scalar::Void);
                    }
                }
            }
        }
        self.give_color();
        Ok(())
    }

    /// Whether it is an instruction of control flow.
    fn flow(&mut self, instruction: &Instruction) -> Result<bool> {
        let sources = &instruction.sources[..];
        let test = match (instruction.opcode, sources) {
            _ if !self.m.is_reached => Some(Ref::default()),
            (Code::IF_COMPARE | Code::BREAK_COMPARE, [a, b]) => self.compared(instruction, a, b, 0),
            (Code::IF | Code::BREAK_PREDICATE, [flag]) | (Code::CALLNZ, [_, flag]) => Some(self.truth(flag, 0)),
            (Code::BREAK | Code::CALL | Code::RET, _) => instruction.predicate.as_ref().map(|flag| self.truth(flag, 0)),
            _ => None,
        };
        let lacking = || Error::malformed(format!("`{}` lacks an operand", instruction.opcode));
        match instruction.opcode {
            Code::NOP | Code::PHASE => Ok(()),
            Code::IF | Code::IF_COMPARE => self.m.begin_if(test.ok_or_else(lacking)?),
            Code::ELSE => self.m.begin_else(),
            Code::ENDIF => self.m.end(),
            Code::LOOP | Code::REP => {
                self.begin_counted(sources.last().ok_or_else(lacking)?, instruction.opcode == Code::LOOP)
            }
            Code::ENDLOOP | Code::ENDREP => self.end_counted(),
            Code::BREAK => self.m.jump(Jump::Break, test),
            Code::BREAK_COMPARE | Code::BREAK_PREDICATE => self.m.jump(Jump::Break, Some(test.ok_or_else(lacking)?)),
            Code::RET => self.m.jump(Jump::Return, test),
            Code::CALL | Code::CALLNZ => {
                let start = sources.first().and_then(|label| self.labels.get(&label.number));
                let start = *start.ok_or_else(|| Error::malformed("a call leads to no label"))?;
                test.map_or(Ok(()), |test| self.m.begin_if(test))?;
                self.m.begin_routine()?;
                self.run(start)?;
                self.m.end()?;
                test.map_or(Ok(()), |_| self.m.end())
            }
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    /// The slot that counts the rounds of the loop at a depth.
    fn counter(depth: usize) -> usize {
        operands::SLOTS + depth
    }

    /// `control` has the count, the start and the step.
    fn begin_counted(&mut self, control: &Operand, has_counter: bool) -> Result<()> {
        if self.loops.len() == DEEPEST_LOOP {
            return Err(Error::malformed("loops are nested deeper than Direct3D 9 allows"));
        }
        let (slot, zero) = (Self::counter(self.loops.len()), self.m.literal(0));
        let [count, start, step] = [0, 1, 2]
            .map(|lane| if self.m.is_reached { self.integer_constant(control.number, lane) } else { Ref::default() });
        self.loops.push(Counted { steps: has_counter.then_some([start, step]) });
        self.m.set(slot, zero);
        self.m.begin_loop()?;
        let is_done = self.m.is_reached.then(|| {
            let round = self.m.value(self.m.get(slot), Scalar::INT);
            self.m.to.f.add(Node::scalar(Op::GreaterEqual, Scalar::Bool, &[round, count]).signed(true))
        });
        self.m.jump(Jump::Break, is_done)
    }

    fn end_counted(&mut self) -> Result<()> {
        self.loops.pop().ok_or_else(|| Error::malformed("a loop ends that has not begun"))?;
        if self.m.is_reached {
            let slot = Self::counter(self.loops.len());
            let (round, one) = (self.m.value(self.m.get(slot), Scalar::INT), self.m.number(1));
            let next = self.m.integer(Op::Add, round, one);
            let next = self.m.holding(next);
            self.m.set(slot, next);
        }
        self.m.end()
    }

    /// `aL`.
    fn loop_index(&mut self) -> Option<Ref> {
        let (depth, [start, step]) = self.loops.iter().enumerate().rev().find_map(|(at, it)| Some((at, it.steps?)))?;
        let round = self.m.value(self.m.get(Self::counter(depth)), Scalar::INT);
        let steps = if self.m.to.f.bits(step) == Some(1) { round } else { self.m.integer(Op::Multiply, round, step) };
        Some(self.m.integer(Op::Add, steps, start))
    }
}
