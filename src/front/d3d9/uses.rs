//! Which registers and components the code touches.

use crate::format::d3d9::{Constant, Instruction, Profile, Program, RegisterKind, RegisterSet, TextureType};

/// More than any profile has of inputs, outputs or samplers.
pub(super) const REGISTERS: usize = 32;
const KINDS: usize = RegisterKind::OUTPUT.0 as usize + 1;
/// As many constants as an operand can name.
const CONSTANTS: usize = 8192;

/// The components of one register that are touched.
#[derive(Clone, Copy, Default)]
pub(super) struct Touched {
    pub mask: u8,
    /// Those that a relative address may reach.
    pub dynamic: u8,
}

pub(super) struct Uses {
    /// By kind and number. Inputs count reads, and outputs writes.
    registers: [[Touched; REGISTERS]; KINDS],
    /// By register set and number.
    constants: [Vec<Touched>; 3],
    /// The samplers that are declared or sampled.
    pub samplers: [Option<TextureType>; REGISTERS],
}

impl Uses {
    pub fn of(program: &Program) -> Self {
        let mut uses = Self {
            registers: [[Touched::default(); REGISTERS]; KINDS],
            constants: [(); 3].map(|()| vec![Touched::default(); CONSTANTS]),
            samplers: [None; REGISTERS],
        };
        program.instructions.iter().for_each(|instruction| uses.add(instruction, program.profile));
        for constant in program.constants.iter().flat_map(|table| &table.constants) {
            let file = uses.constants.get_mut(constant.set.0 as usize);
            let registers = file.and_then(|file| file.get_mut(range(constant))).unwrap_or_default();
            if registers.iter().any(|register| register.dynamic != 0) {
                registers.iter_mut().for_each(|register| register.mask = 15);
            }
        }
        uses
    }

    pub fn get(&self, kind: RegisterKind, number: u32) -> Touched {
        self.registers.get(kind.0 as usize).and_then(|file| file.get(number as usize)).copied().unwrap_or_default()
    }

    /// How many constant registers of a set are read or defined.
    pub fn count(&self, set: RegisterSet) -> u32 {
        self.constants.get(set.0 as usize).into_iter().flatten().filter(|register| register.mask != 0).count() as u32
    }

    /// Whether any of these constant registers is read.
    pub fn reads(&self, set: RegisterSet, first: u32, count: u32) -> bool {
        let file = self.constants.get(set.0 as usize).and_then(|file| file.get(first as usize..));
        file.unwrap_or_default().iter().take(count as usize).any(|register| register.mask != 0)
    }

    fn touch(&mut self, kind: RegisterKind, number: u32, mask: u8, is_relative: bool) {
        let constants = match kind {
            RegisterKind::BOOLEAN_CONSTANT => self.constants.get_mut(RegisterSet::BOOLEAN.0 as usize),
            RegisterKind::INTEGER_CONSTANT => self.constants.get_mut(RegisterSet::INTEGER.0 as usize),
            RegisterKind::CONSTANT => self.constants.get_mut(RegisterSet::FLOAT.0 as usize),
            _ => None,
        };
        // An indexed input or output may be any from this one on. A constant's extent comes from the table.
        let reach = if is_relative && constants.is_none() { REGISTERS } else { 1 };
        let file = constants.map(Vec::as_mut_slice).or(self.registers.get_mut(kind.0 as usize).map(|it| &mut it[..]));
        for register in file.and_then(|file| file.get_mut(number as usize..)).into_iter().flatten().take(reach) {
            register.mask |= mask;
            register.dynamic |= if is_relative { mask } else { 0 };
        }
    }

    /// Notes a sampler, and returns the type that it was first given.
    fn sampler(&mut self, number: u32, texture: TextureType) -> TextureType {
        self.samplers.get_mut(number as usize).map_or(texture, |known| *known.get_or_insert(texture))
    }

    fn add(&mut self, instruction: &Instruction, profile: Profile) {
        if let (Some(declaration), Some(register)) = (instruction.declaration, &instruction.destination) {
            if register.kind == RegisterKind::SAMPLER {
                self.sampler(register.number, declaration.texture);
            }
            return;
        }
        let sampler = instruction.sources.iter().find(|source| source.kind == RegisterKind::SAMPLER);
        let texture = sampler.map_or(TextureType::UNKNOWN, |it| self.sampler(it.number, TextureType::UNKNOWN));
        for touch in instruction.touches(profile, texture) {
            if touch.kind == RegisterKind::SAMPLER {
                self.sampler(touch.number, TextureType::UNKNOWN);
            }
            self.touch(touch.kind, touch.number, touch.mask, touch.is_relative);
        }
    }
}

fn range(constant: &Constant) -> std::ops::Range<usize> {
    constant.register as usize..CONSTANTS.min((constant.register + constant.count) as usize)
}
