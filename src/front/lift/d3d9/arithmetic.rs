//! Instructions that compute.

use super::{Reader, operands::component};
use crate::{
    format::d3d9::{Instruction, Opcode as Code, Operand, RegisterKind as Kind},
    model::ir::{Op, Ref, Scalar},
};

const FLOAT: Scalar = Scalar::FLOAT;
const BOOL: Scalar = Scalar::Bool;
/// The position from which an instruction on one number takes it.
const LAST: u32 = 3;

impl Reader<'_> {
    /// The value for each component that an instruction writes. `None` if it cannot be expressed.
    pub(super) fn lanes(&mut self, instruction: &Instruction) -> Option<Vec<(u32, Ref)>> {
        let target = instruction.destination.as_ref()?;
        let written = (0..4).filter(|at| target.mask() >> at & 1 != 0);
        if instruction.opcode.is_texture() || matches!(instruction.opcode, Code::TEXKILL | Code::TEXDEPTH) {
            let lanes = self.texture_instruction(instruction, target)?;
            return Some(written.filter_map(|at| Some((at, *lanes.get(at as usize)?))).collect());
        }
        written.map(|at| Some((at, self.lane(instruction, target, at)?))).collect()
    }

    /// FXC fills a vector from a register and literals by multiplying it with ones and zeros.
    fn masked(&mut self, sources: &[Operand], target: &Operand, [a, b, c]: [Ref; 3]) -> Option<Ref> {
        let sides = [(a, b, sources.first()?), (b, a, sources.get(1)?)];
        let (factor, other, literal) =
            sides.into_iter().find_map(|side| Some((self.m.to.f.float(side.0)?, side.1, side.2)))?;
        let is_plain = |this: &mut Self, at| {
            let value = this.value(literal, at);
            matches!(this.m.to.f.float(value), Some(0.0 | 1.0))
        };
        match factor {
            0.0 => Some(c),
            _ if !(0..4).all(|at| target.mask() >> at & 1 == 0 || is_plain(self, at)) => None,
            _ if self.m.to.f.float(c) == Some(0.0) => Some(other),
            _ => Some(self.m.sum(FLOAT, other, c)),
        }
    }

    fn chosen(&mut self, test: Ref, then: Ref, otherwise: Ref) -> Ref {
        self.m.compute(Op::Select, FLOAT, &[test, then, otherwise])
    }

    fn lane(&mut self, instruction: &Instruction, target: &Operand, at: u32) -> Option<Ref> {
        let (opcode, sources) = (instruction.opcode, &instruction.sources[..]);
        let [zero, half, one] = [0.0, 0.5, 1.0].map(|number| self.real(number));
        let position = match opcode {
            Code::RCP | Code::RSQ | Code::EXP | Code::LOG | Code::EXPP | Code::LOGP | Code::POW | Code::SINCOS => LAST,
            Code::MOV
            | Code::MOVA
            | Code::ADD
            | Code::SUB
            | Code::MAD
            | Code::MUL
            | Code::MIN
            | Code::MAX
            | Code::SLT => at,
            Code::SGE
            | Code::LRP
            | Code::FRC
            | Code::SGN
            | Code::ABS
            | Code::CND
            | Code::CMP
            | Code::DSX
            | Code::DSY => at,
            Code::SETP => return self.compared(instruction, sources.first()?, sources.get(1)?, at),
            _ => return self.across(opcode, target, sources, at),
        };
        // The rest are scratch registers, or the constants of a series.
        let count = if matches!(opcode, Code::SGN | Code::SINCOS) { 1 } else { sources.len() };
        let args = Vec::from_iter(sources.iter().take(count).map(|source| self.value(source, position)));
        let op = match (opcode, &args[..]) {
            (Code::MOV, [_]) if target.kind == Kind::ADDRESS => Op::Round_ni,
            (Code::MOV, &[only]) => return Some(only),
            (Code::MOVA, [_]) => Op::Round_ne,
            (Code::ADD, &[a, b]) => return Some(self.m.sum(FLOAT, a, b)),
            (Code::MUL, &[a, b]) => {
                return Some(self.masked(sources, target, [a, b, zero]).unwrap_or_else(|| self.m.product(FLOAT, a, b)));
            }
            (Code::MAD, &[a, b, c]) => {
                return Some(
                    self.masked(sources, target, [a, b, c]).unwrap_or_else(|| self.m.multiply_add(FLOAT, [a, b, c])),
                );
            }
            (Code::LRP, &[t, b, a]) => return Some(self.m.compute(Op::Lerp, FLOAT, &[a, b, t])),
            (Code::RCP, &[only]) => {
                return Some(match self.m.to.f.matching::<1>(only, Op::Rsqrt) {
                    Some(square) => self.m.compute(Op::Sqrt, FLOAT, &square),
                    None => self.m.reciprocal(FLOAT, only),
                });
            }
            (Code::SLT | Code::SGE, &[a, b]) => {
                let test = self.test(if opcode == Code::SLT { Op::Less } else { Op::GreaterEqual }, a, b);
                return Some(self.chosen(test, one, zero));
            }
            (Code::CMP | Code::CND, &[tested, a, b]) => {
                let test = if opcode == Code::CMP {
                    self.test(Op::GreaterEqual, tested, zero)
                } else {
                    self.test(Op::Greater, tested, half)
                };
                return Some(self.chosen(test, a, b));
            }
            (Code::SGN, [_]) => {
                let sign = self.m.compute(Op::Sign, Scalar::INT, &args);
                return Some(self.m.compute(Op::Convert, FLOAT, &[sign]));
            }
            // In Shader Model 1, it also gives the parts of its operand.
            (Code::EXPP, [_]) if self.program.profile.major == 1 && at != 2 => match at {
                0 => {
                    let whole = self.m.compute(Op::Round_ni, FLOAT, &args);
                    return Some(self.m.compute(Op::Exp, FLOAT, &[whole]));
                }
                1 => Op::Frc,
                _ => return Some(one),
            },
            (Code::EXP | Code::EXPP, [_]) => Op::Exp,
            (Code::LOG | Code::LOGP, [_]) => Op::Log,
            (Code::SINCOS, [_]) if at < 2 => {
                if at == 0 {
                    Op::Cos
                } else {
                    Op::Sin
                }
            }
            (Code::SINCOS, _) => return Some(Ref::default()),
            (Code::SUB, [_, _]) => Op::Subtract,
            (Code::MIN, [_, _]) => Op::Min,
            (Code::MAX, [_, _]) => Op::Max,
            (Code::POW, [_, _]) => Op::Power,
            (Code::RSQ, [_]) => Op::Rsqrt,
            (Code::FRC, [_]) => Op::Frc,
            (Code::ABS, [_]) => Op::FAbs,
            (Code::DSX, [_]) => Op::DerivCoarseX,
            (Code::DSY, [_]) => Op::DerivCoarseY,
            _ => return None,
        };
        Some(self.m.compute(op, FLOAT, &args))
    }

    /// Instructions whose results take several components of a source.
    fn across(&mut self, opcode: Code, target: &Operand, sources: &[Operand], at: u32) -> Option<Ref> {
        let [zero, one] = [0.0, 1.0].map(|number| self.real(number));
        Some(match (opcode, sources) {
            (Code::DP3 | Code::DP4, [a, b]) => {
                let [a, b] = [a, b].map(|source| self.values(source, if opcode == Code::DP3 { 3 } else { 4 }));
                self.m.dot(FLOAT, a, b)
            }
            (Code::DP2ADD, [a, b, c]) => {
                let ([a, b], c) = ([a, b].map(|source| self.values(source, 2)), self.value(c, LAST));
                let dot = self.m.dot(FLOAT, a, b);
                if self.m.to.f.float(c) == Some(0.0) { dot } else { self.m.sum(FLOAT, dot, c) }
            }
            (Code::M4X4 | Code::M4X3 | Code::M3X4 | Code::M3X3 | Code::M3X2, [vector, matrix]) => {
                let count = if matches!(opcode, Code::M4X4 | Code::M4X3) { 4 } else { 3 };
                let row = (0..count).map(|position| {
                    let value = self.register(matrix, at, component(matrix, position));
                    self.modified(matrix, value)
                });
                let row = row.collect();
                let vector = self.values(vector, count);
                self.m.dot(FLOAT, vector, row)
            }
            (Code::CRS, [a, b]) => {
                let [first, second] = [[1, 2], [2, 1]].map(|[i, j]| {
                    let (a, b) = (self.value(a, (at + i) % 3), self.value(b, (at + j) % 3));
                    self.m.product(FLOAT, a, b)
                });
                self.m.compute(Op::Subtract, FLOAT, &[first, second])
            }
            (Code::NRM, [source]) => {
                let (lanes, own) = (self.values(source, 3), self.value(source, at));
                let square = self.m.dot(FLOAT, lanes.clone(), lanes);
                let scale = self.m.compute(Op::Rsqrt, FLOAT, &[square]);
                self.m.compute(Op::Multiply, FLOAT, &[own, scale])
            }
            (Code::DST, [a, b]) => match at {
                0 => one,
                1 => {
                    let [a, b] = [a, b].map(|source| self.value(source, 1));
                    self.m.product(FLOAT, a, b)
                }
                _ => self.value(if at == 2 { a } else { b }, at),
            },
            (Code::LIT, [_]) if at == 0 || at == 3 => one,
            (Code::LIT, [source]) => {
                let diffuse = self.value(source, 0);
                if at == 1 {
                    return Some(self.m.compute(Op::Max, FLOAT, &[diffuse, zero]));
                }
                let (base, power) = (self.value(source, 1), self.value(source, 3));
                let tests = [diffuse, base].map(|value| self.m.compute(Op::Greater, BOOL, &[value, zero]));
                let (is_lit, shine) =
                    (self.m.compute(Op::And, BOOL, &tests), self.m.compute(Op::Power, FLOAT, &[base, power]));
                self.chosen(is_lit, shine, zero)
            }
            (Code::BEM, [base, bump]) if at < 2 => {
                let (base, bump) = (self.value(base, at), self.values(bump, 2));
                self.bumped(target.number, base, &bump, at)?
            }
            _ => return None,
        })
    }
}
