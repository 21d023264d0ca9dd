//! The registers that an instruction reads and writes, those that it only implies among them.

use super::{Instruction, Opcode, Operand, Profile, RegisterKind, TextureType};

/// Some components of a register.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub kind: RegisterKind,
    pub number: u32,
    pub mask: u8,
    pub is_relative: bool,
    pub is_written: bool,
}

impl Instruction {
    /// `texture` is the type of the sampler that it names, if it names one.
    pub(crate) fn touches(&self, profile: Profile, texture: TextureType) -> Vec<Touch> {
        let read = |kind, number, mask| Touch { kind, number, mask, is_relative: false, is_written: false };
        let whole = |operand: &Operand| Touch {
            is_relative: operand.relative.is_some(),
            ..read(operand.kind, operand.number, operand.mask())
        };
        // Before ps_1_4, a `t` register is an input only as the destination of a texture instruction.
        let counts = |operand: &Operand| operand.kind != RegisterKind::TEXTURE || !profile.is_before(1, 4);
        let mut touches = Vec::new();
        for (position, source) in self.sources.iter().enumerate().filter(|(_, source)| counts(source)) {
            let (mask, rows) = (
                self.components_read(position, profile, texture),
                if position == 1 { self.opcode.matrix_rows() } else { 1 },
            );
            touches.extend((0..rows).map(|row| Touch { number: source.number + row, mask, ..whole(source) }));
        }
        let Some(destination) = &self.destination else { return touches };
        touches.extend(
            counts(destination).then(|| Touch { is_written: self.opcode != Opcode::TEXKILL, ..whole(destination) }),
        );
        if profile.is_pixel && profile.major < 2 {
            // It names its sampler and its coordinates by the number of its destination.
            let (coordinates, samples) = match self.opcode {
                Opcode::TEXLD | Opcode::TEXM3X2TEX | Opcode::TEXM3X3TEX | Opcode::TEXM3X3SPEC | Opcode::TEXDP3TEX => {
                    (7, true)
                }
                Opcode::TEXM3X3VSPEC => (15, true),
                Opcode::TEXBEM | Opcode::TEXBEML => (3, true),
                Opcode::TEXREG2AR | Opcode::TEXREG2GB | Opcode::TEXREG2RGB => (0, true),
                opcode if opcode.is_texture() || opcode == Opcode::TEXKILL => (7, false),
                _ => (0, false),
            };
            let writes_depth = matches!(self.opcode, Opcode::TEXDEPTH | Opcode::TEXM3X2DEPTH);
            touches.extend(samples.then(|| read(RegisterKind::SAMPLER, destination.number, 15)));
            touches.extend(
                (destination.kind == RegisterKind::TEXTURE)
                    .then(|| read(destination.kind, destination.number, coordinates)),
            );
            touches.extend(writes_depth.then(|| Touch { is_written: true, ..read(RegisterKind::DEPTH, 0, 1) }));
        }
        touches
    }
}
