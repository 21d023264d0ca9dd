//! Instructions of the texture unit. Before 1.4 a pixel shader computes its coordinates there.

use super::Reader;
use crate::{
    base::d3d::SignatureKind,
    format::d3d9::{Instruction, Opcode as Code, Operand, RegisterKind as Kind},
    model::ir::{Data, Effect, Node, Op, Ref, Scalar},
};

const FLOAT: Scalar = Scalar::FLOAT;

impl Reader<'_> {
    /// Gives the lanes that it writes.
    pub(super) fn texture_instruction(&mut self, instruction: &Instruction, target: &Operand) -> Option<Vec<Ref>> {
        let (profile, stage) = (self.program.profile, target.number);
        Some(match (instruction.opcode, &instruction.sources[..]) {
            (Code::TEXKILL, _) => {
                let mask = if profile.major == 1 { 7 } else { target.mask() };
                let is_input = target.kind == Kind::TEXTURE;
                let mut lanes = Vec::new();
                for component in (0..4).filter(|at| mask >> at & 1 != 0) {
                    let lane = if is_input {
                        self.input(target.kind, stage, component)
                    } else {
                        self.register(target, 0, component)
                    };
                    lanes.extend((!lanes.contains(&lane) && !self.m.to.f.is_undefined(lane)).then_some(lane));
                }
                (!lanes.is_empty()).then(|| self.m.to.f.add(Node::new(Op::Clip, Scalar::Void, vec![lanes])));
                Vec::new()
            }
            (Code::TEXDEPTH, _) => {
                let [z, w] = [0, 1].map(|component| self.register(target, 0, component));
                self.give_depth(z, w)?
            }
            (Code::TEXCRD, [source]) => self.values(source, 3),
            (Code::TEXLD, [source]) => {
                let (sampler, count) = self.sampler(stage, 2)?;
                let place = self.values(source, count);
                self.lookup(sampler, count, "", vec![place])
            }
            (Code::TEXLD | Code::TEXLDL | Code::TEXLDD, [place, unit, gradients @ ..]) => {
                let (sampler, count) = self.sampler(unit.number, 2)?;
                let form = match (instruction.opcode, instruction.controls) {
                    (Code::TEXLDL, _) => "lod",
                    (Code::TEXLDD, _) => "grad",
                    (_, 1) => "proj",
                    (_, 2) => "bias",
                    _ => "",
                };
                let mut args = vec![self.values(place, count)];
                if matches!(form, "lod" | "proj" | "bias") {
                    let (zero, last) = (self.real(0.0), self.value(place, 3));
                    args.first_mut()?.extend((count..3).map(|_| zero).chain([last]));
                }
                args.extend(gradients.iter().map(|gradient| self.values(gradient, count)));
                let lanes = self.lookup(sampler, count, form, args);
                (0..4)
                    .map(|at| lanes.get(super::operands::component(unit, at) as usize).copied())
                    .collect::<Option<_>>()?
            }
            (opcode, sources) => self.addressed(opcode, stage, sources)?,
        })
    }

    fn lookup(&mut self, sampler: Ref, count: u32, form: &str, args: Vec<Vec<Ref>>) -> Vec<Ref> {
        let shape = if self.constants.cubes.contains(&sampler) { "CUBE".into() } else { format!("{count}D") };
        let effect = if matches!(form, "lod" | "grad") { Effect::Pure } else { Effect::Convergent };
        let node = Node::new(Op::Lookup, FLOAT, std::iter::once(vec![sampler]).chain(args).collect());
        self.m.to.f.add(Node { effect, ..node.wide(4).with(Data::Text(format!("tex{shape}{form}"))) }).lanes(4)
    }

    /// Samples a stage's texture. Coordinates that are missing are zero.
    fn sampled(&mut self, stage: u32, mut place: Vec<Ref>) -> Option<Vec<Ref>> {
        let (sampler, count) = self.sampler(stage, place.len().max(2) as u32)?;
        place.resize(count as usize, self.real(0.0));
        Some(self.lookup(sampler, count, "", vec![place]))
    }

    fn coordinates(&mut self, stage: u32, count: u32) -> Vec<Ref> {
        (0..count).map(|component| self.input(Kind::TEXTURE, stage, component)).collect()
    }

    fn give_depth(&mut self, z: Ref, w: Ref) -> Option<Vec<Ref>> {
        let [zero, one] = [0.0, 1.0].map(|number| self.real(number));
        let (is_far, ratio) =
            (self.m.compute(Op::Equal, Scalar::Bool, &[w, zero]), self.m.compute(Op::Divide, FLOAT, &[z, w]));
        let depth = self.m.compute(Op::Select, FLOAT, &[is_far, one, ratio]);
        self.entry.signature(SignatureKind::Output).iter().find(|element| element.register.is_none())?;
        let word = self.m.holding(depth);
        self.output(Kind::DEPTH, 0, 0, word);
        Some(Vec::new())
    }

    /// One coordinate, moved by a bump through its stage's matrix.
    pub(super) fn bumped(&mut self, stage: u32, base: Ref, bump: &[Ref], at: u32) -> Option<Ref> {
        let matrix = self.stage_state("bumpMatrix", stage, 4);
        let moved = self.m.dot(FLOAT, vec![matrix.at(at), matrix.at(2 + at)], bump.get(..2)?.to_vec());
        Some(self.m.sum(FLOAT, base, moved))
    }

    /// The instructions of `ps_1_1` to `ps_1_3`, whose target names their stage.
    fn addressed(&mut self, opcode: Code, stage: u32, sources: &[Operand]) -> Option<Vec<Ref>> {
        let (own, one) = (self.coordinates(stage, 3), self.real(1.0));
        let given = sources.first().map(|source| self.values(source, 4)).unwrap_or_default();
        let picked = |places: &[usize]| places.iter().map(|&at| given.get(at).copied()).collect::<Option<Vec<_>>>();
        match opcode {
            Code::TEXLD => {
                let count = self.sampler(stage, 2)?.1;
                return self.sampled(stage, own.get(..count as usize)?.to_vec());
            }
            Code::TEXCRD => {
                return Some(
                    own.into_iter().map(|lane| self.m.compute(Op::Saturate, FLOAT, &[lane])).chain([one]).collect(),
                );
            }
            Code::TEXREG2AR => return self.sampled(stage, picked(&[3, 0])?),
            Code::TEXREG2GB => return self.sampled(stage, picked(&[1, 2])?),
            Code::TEXREG2RGB => return self.sampled(stage, picked(&[0, 1, 2])?),
            Code::TEXBEM | Code::TEXBEML => {
                let place =
                    (0..2).zip(own).map(|(at, base)| self.bumped(stage, base, &given, at)).collect::<Option<_>>()?;
                let color = self.sampled(stage, place)?;
                if opcode == Code::TEXBEM {
                    return Some(color);
                }
                let state = self.stage_state("bumpLuminance", stage, 2);
                let luminance = self.m.multiply_add(FLOAT, [*given.get(2)?, state, state.at(1)]);
                return Some(color.into_iter().map(|lane| self.m.product(FLOAT, lane, luminance)).collect());
            }
            _ => {}
        }
        let row = [self.m.dot(FLOAT, own, picked(&[0, 1, 2])?), self.input(Kind::TEXTURE, stage, 3)];
        self.pads.push(row);
        if matches!(opcode, Code::TEXM3X2PAD | Code::TEXM3X3PAD) {
            return Some(Vec::new());
        }
        let (normal, eye): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.pads).into_iter().map(|[dot, w]| (dot, w)).unzip();
        match (opcode, &normal[..]) {
            (Code::TEXDP3, &[dot]) => Some(vec![dot; 4]),
            (Code::TEXM3X3, &[x, y, z]) => Some(vec![x, y, z, one]),
            (Code::TEXM3X2DEPTH, &[z, w]) => self.give_depth(z, w),
            (Code::TEXDP3TEX, [_]) | (Code::TEXM3X2TEX, [_, _]) | (Code::TEXM3X3TEX, [_, _, _]) => {
                self.sampled(stage, normal)
            }
            (Code::TEXM3X3SPEC | Code::TEXM3X3VSPEC, [_, _, _]) => {
                let eye = sources.get(1).map_or(eye, |constant| self.values(constant, 3));
                // `2 * dot(n, e) / dot(n, n) * n - e`
                let [along, square] = [&eye, &normal].map(|other| self.m.dot(FLOAT, normal.clone(), other.clone()));
                let ratio = self.m.compute(Op::Divide, FLOAT, &[along, square]);
                let twice = self.m.sum(FLOAT, ratio, ratio);
                let mirror = |(&normal, eye)| {
                    let along = self.m.product(FLOAT, normal, twice);
                    self.m.compute(Op::Subtract, FLOAT, &[along, eye])
                };
                let place = normal.iter().zip(eye).map(mirror).collect();
                self.sampled(stage, place)
            }
            _ => None,
        }
    }
}
