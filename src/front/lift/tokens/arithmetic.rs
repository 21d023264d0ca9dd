//! Instructions that compute.

use super::{
    Reader,
    operands::{narrow_type, written},
};
use crate::{
    format::sm4::{Instruction, Opcode as Code, Operand, OperandKind},
    front::lift::{operations::Call, registers::WordId},
    model::ir::{Node, Op, Ref, Scalar},
};

const FLOAT: Scalar = Scalar::FLOAT;
const DOUBLE: Scalar = Scalar::Float(64);
const INT: Scalar = Scalar::INT;
const UINT: Scalar = Scalar::UINT;
const BOOL: Scalar = Scalar::Bool;

/// The operation that an opcode is, with the type of its operands and that of its result.
fn tabled(opcode: Code) -> Option<(Op, Scalar, Scalar)> {
    let (op, ty) = match opcode {
        Code::ADD => (Op::Add, FLOAT),
        Code::MUL => (Op::Multiply, FLOAT),
        Code::MAD => (Op::Mad, FLOAT),
        Code::DIV | Code::RCP => (Op::Divide, FLOAT),
        Code::MIN => (Op::Min, FLOAT),
        Code::MAX => (Op::Max, FLOAT),
        Code::EXP => (Op::Exp, FLOAT),
        Code::LOG => (Op::Log, FLOAT),
        Code::FRC => (Op::Frc, FLOAT),
        Code::SQRT => (Op::Sqrt, FLOAT),
        Code::RSQ => (Op::Rsqrt, FLOAT),
        Code::ROUND_NE => (Op::Round_ne, FLOAT),
        Code::ROUND_NI => (Op::Round_ni, FLOAT),
        Code::ROUND_PI => (Op::Round_pi, FLOAT),
        Code::ROUND_Z => (Op::Round_z, FLOAT),
        Code::DERIV_RTX | Code::DERIV_RTX_COARSE => (Op::DerivCoarseX, FLOAT),
        Code::DERIV_RTY | Code::DERIV_RTY_COARSE => (Op::DerivCoarseY, FLOAT),
        Code::DERIV_RTX_FINE => (Op::DerivFineX, FLOAT),
        Code::DERIV_RTY_FINE => (Op::DerivFineY, FLOAT),
        Code::DADD => (Op::Add, DOUBLE),
        Code::DMUL => (Op::Multiply, DOUBLE),
        Code::DFMA => (Op::Fma, DOUBLE),
        Code::DDIV | Code::DRCP => (Op::Divide, DOUBLE),
        Code::DMIN => (Op::Min, DOUBLE),
        Code::DMAX => (Op::Max, DOUBLE),
        Code::DMOV => (Op::Copy, DOUBLE),
        Code::DMOVC => (Op::Select, DOUBLE),
        Code::IADD => (Op::Add, UINT),
        Code::IMAD | Code::UMAD => (Op::Mad, UINT),
        Code::INEG => (Op::Negate, UINT),
        Code::ISHL => (Op::ShiftLeft, UINT),
        Code::AND => (Op::BitAnd, UINT),
        Code::OR => (Op::BitOr, UINT),
        Code::XOR => (Op::BitXor, UINT),
        Code::NOT => (Op::BitNot, UINT),
        Code::ISHR => (Op::ShiftRight, INT),
        Code::USHR => (Op::ShiftRight, UINT),
        Code::IMIN => (Op::Min, INT),
        Code::IMAX => (Op::Max, INT),
        Code::UMIN => (Op::Min, UINT),
        Code::UMAX => (Op::Max, UINT),
        Code::BFREV => (Op::ReverseBits, UINT),
        Code::COUNTBITS => (Op::CountBits, UINT),
        Code::FIRSTBIT_LO => (Op::FirstBitLow, UINT),
        Code::MSAD => (Op::Msad, UINT),
        _ => return converting(opcode),
    };
    Some((op, ty, ty))
}

fn converting(opcode: Code) -> Option<(Op, Scalar, Scalar)> {
    Some(match opcode {
        Code::EQ => (Op::Equal, FLOAT, BOOL),
        Code::NE => (Op::NotEqual, FLOAT, BOOL),
        Code::LT => (Op::Less, FLOAT, BOOL),
        Code::GE => (Op::GreaterEqual, FLOAT, BOOL),
        Code::DEQ => (Op::Equal, DOUBLE, BOOL),
        Code::DNE => (Op::NotEqual, DOUBLE, BOOL),
        Code::DLT => (Op::Less, DOUBLE, BOOL),
        Code::DGE => (Op::GreaterEqual, DOUBLE, BOOL),
        Code::IEQ => (Op::Equal, UINT, BOOL),
        Code::INE => (Op::NotEqual, UINT, BOOL),
        Code::ILT => (Op::Less, INT, BOOL),
        Code::IGE => (Op::GreaterEqual, INT, BOOL),
        Code::ULT => (Op::Less, UINT, BOOL),
        Code::UGE => (Op::GreaterEqual, UINT, BOOL),
        Code::FTOI => (Op::Convert, FLOAT, INT),
        Code::FTOU => (Op::Convert, FLOAT, UINT),
        Code::FTOD => (Op::Convert, FLOAT, DOUBLE),
        Code::ITOF => (Op::Convert, INT, FLOAT),
        Code::UTOF => (Op::Convert, UINT, FLOAT),
        Code::ITOD => (Op::Convert, INT, DOUBLE),
        Code::UTOD => (Op::Convert, UINT, DOUBLE),
        Code::DTOF => (Op::Convert, DOUBLE, FLOAT),
        Code::DTOI => (Op::Convert, DOUBLE, INT),
        Code::DTOU => (Op::Convert, DOUBLE, UINT),
        Code::F32TOF16 => (Op::LegacyF32ToF16, FLOAT, UINT),
        Code::F16TOF32 => (Op::LegacyF16ToF32, UINT, FLOAT),
        _ => return None,
    })
}

/// The same kind of number in 16 bits, if that is asked for.
fn narrowed(ty: Scalar, is_narrow: bool) -> Scalar {
    match ty {
        FLOAT if is_narrow => Scalar::Float(16),
        INT | UINT if is_narrow => Scalar::Uint(16).with_sign(ty == INT),
        _ => ty,
    }
}

impl Reader<'_> {
    /// All sources are read before any target is written.
    pub(super) fn arithmetic(
        &mut self,
        at: usize,
        instruction: &Instruction,
        targets: &[Operand],
        sources: &[Operand],
    ) -> Option<()> {
        let mut results = Vec::new();
        for (which, target) in targets.iter().enumerate() {
            let (positions, mut words) = (written(target), Vec::new());
            let row = tabled(instruction.opcode).filter(|row| row.1 == DOUBLE || row.2 == DOUBLE);
            for (count, places) in
                (0..).zip(positions.chunks(if row.is_some_and(|row| row.2 == DOUBLE) { 2 } else { 1 }))
            {
                let position = *places.first()?;
                self.m.is_precise = instruction.bits(19 + position, 1) != 0;
                match row {
                    Some(row) => words.extend(places.iter().copied().zip(self.with_doubles(
                        instruction,
                        row,
                        position,
                        count,
                    )?)),
                    None => words.push((position, self.lane(instruction, which, sources, position)?)),
                }
            }
            results.push((target, words));
        }
        results.into_iter().try_for_each(|(target, words)| self.assign(at, target, &words))
    }

    /// Where only one side has doubles, the results count the operands' numbers from the first.
    fn with_doubles(
        &mut self,
        instruction: &Instruction,
        (op, from, to): (Op, Scalar, Scalar),
        position: u32,
        count: u32,
    ) -> Option<Vec<WordId>> {
        let mut args = Vec::new();
        for source in instruction.operands.get(1..)? {
            args.push(match from {
                _ if op == Op::Select && args.is_empty() => self.value(source, count, BOOL),
                DOUBLE => self.value(source, if to == DOUBLE { position } else { 2 * count }, from),
                _ => self.value(source, count, from),
            });
        }
        let mut value = self.computed(op, from, to, &args)?;
        if to != DOUBLE {
            return Some(vec![if to == BOOL { self.m.mask(value) } else { self.result(instruction, value) }]);
        }
        if instruction.bits(13, 1) != 0 {
            value = self.m.to.f.apply(Op::Saturate, to, &[value]);
        }
        Some(self.m.to.halves(value).map(|half| self.m.holding(half)).into())
    }

    fn computed(&mut self, op: Op, from: Scalar, to: Scalar, args: &[Ref]) -> Option<Ref> {
        let plain = to.with_sign(false);
        Some(match (op, args) {
            (Op::Copy, &[only]) => only,
            (Op::Add, &[a, b]) => self.m.sum(plain, a, b),
            (Op::Multiply, &[a, b]) => self.m.product(plain, a, b),
            (Op::Mad, &[a, b, c]) => self.m.multiply_add(plain, [a, b, c]),
            (Op::Negate, &[only]) => self.m.negated(plain, only),
            (Op::Divide, &[only]) => self.m.reciprocal(plain, only),
            (Op::ShiftLeft | Op::ShiftRight, &[a, b]) if to == UINT => self.m.integer(op, a, b),
            _ if op.row().operands.split(' ').count() != args.len() => return None,
            _ => {
                let is_signless = matches!(
                    op,
                    Op::Equal | Op::NotEqual | Op::ShiftLeft | Op::BitAnd | Op::BitOr | Op::BitXor | Op::BitNot
                );
                let is_precise = self.m.is_precise && from.is_float();
                self.m.to.f.add(Node {
                    signed: from.sign().filter(|_| !is_signless),
                    is_precise,
                    ..Node::scalar(op, to, args)
                })
            }
        })
    }

    /// What a position of the first or the second target gets.
    fn lane(&mut self, instruction: &Instruction, which: usize, sources: &[Operand], position: u32) -> Option<WordId> {
        let (opcode, target) = (instruction.opcode, instruction.operands.get(which)?);
        let is_narrow = narrow_type(target).is_some();
        let (float, integer) = (narrowed(FLOAT, is_narrow), narrowed(UINT, is_narrow));
        let value = match (opcode, sources) {
            (Code::MOV, [source]) => return Some(self.moved(instruction, target, source, position)),
            (Code::MOVC | Code::SWAPC, [test, a, b]) => {
                let test = self.value(test, position, BOOL);
                let [a, b] = [a, b].map(|source| self.moved(instruction, target, source, position));
                return Some(if opcode == Code::SWAPC && which == 0 {
                    self.m.choice(test, b, a)
                } else {
                    self.m.choice(test, a, b)
                });
            }
            (Code::AND | Code::OR | Code::XOR | Code::NOT, [first, rest @ ..]) if !is_narrow => {
                let (a, b) = (self.word(first, position), rest.first().map(|second| self.word(second, position)));
                let (op, b) = match b {
                    Some(b) => (tabled(opcode)?.0, b),
                    None => (Op::BitXor, self.m.literal(u32::MAX)),
                };
                return Some(self.m.bitwise(op, a, b));
            }
            (Code::DP2 | Code::DP3 | Code::DP4, [a, b]) => {
                let [a, b] = [a, b].map(|source| self.values(source, (opcode.0 - Code::DP2.0 + 2) as usize, float));
                self.m.dot(float, a, b)
            }
            (Code::SINCOS, [angle]) => {
                let angle = self.value(angle, position, float);
                self.m.compute(if which == 0 { Op::Sin } else { Op::Cos }, float, &[angle])
            }
            _ => match tabled(opcode) {
                Some((op, from, to)) => {
                    let mut given = sources.iter().filter(|source| source.kind != OperandKind::LITERAL).peekable();
                    let are_narrow = given.peek().is_some() && given.all(|source| narrow_type(source).is_some());
                    let has_width = matches!(
                        op,
                        Op::LegacyF32ToF16 | Op::LegacyF16ToF32 | Op::ReverseBits | Op::CountBits | Op::FirstBitLow
                    );
                    let from = narrowed(from, !has_width && if from == to { is_narrow } else { are_narrow });
                    let args = Vec::from_iter(sources.iter().map(|source| self.value(source, position, from)));
                    let value = self.computed(op, from, narrowed(to, is_narrow && !has_width), &args)?;
                    if to == BOOL {
                        return Some(self.m.mask(value));
                    }
                    value
                }
                None => {
                    let ty = if matches!(opcode, Code::UDIV | Code::IMUL | Code::UMUL)
                        && (which == 1 || opcode == Code::UDIV)
                    {
                        integer
                    } else {
                        UINT
                    };
                    let args = Vec::from_iter(sources.iter().map(|source| self.value(source, position, ty)));
                    self.on_bits(opcode, which, ty, &args)?
                }
            },
        };
        Some(self.result(instruction, value))
    }

    /// A move keeps the bits, unless a modifier or a change of precision says what they are.
    fn moved(&mut self, instruction: &Instruction, target: &Operand, source: &Operand, position: u32) -> WordId {
        let (own, wanted) = (narrow_type(source), narrow_type(target));
        let is_modified = source.negated || source.absolute || instruction.bits(13, 1) != 0;
        if !is_modified && (own.is_some() == wanted.is_some() || source.kind == OperandKind::LITERAL) {
            return self.word(source, position);
        }
        let is_float = own.or(wanted).is_none_or(Scalar::is_float);
        let value = self.value(source, position, narrowed(if is_float { FLOAT } else { UINT }, wanted.is_some()));
        self.result(instruction, value)
    }

    /// Integer instructions that are no one operation of HLSL.
    fn on_bits(&mut self, opcode: Code, which: usize, ty: Scalar, args: &[Ref]) -> Option<Ref> {
        let m = &mut self.m;
        let constant = |value: Ref| m.to.f.bits(value).map(|bits| bits as u32 & 31);
        let field = args.first().copied().and_then(constant).zip(args.get(1).copied().and_then(constant));
        let name = match (opcode, args, which, field) {
            (Code::UDIV, &[a, b], ..) => {
                return Some(m.to.f.add(
                    Node::scalar(if which == 0 { Op::Divide } else { Op::Remainder }, ty, &[a, b]).signed(false),
                ));
            }
            (Code::IMUL | Code::UMUL, &[a, b], 1, _) => return Some(m.product(ty, a, b)),
            (Code::IMUL | Code::UMUL, &[a, b], ..) => return Some(self.high_product(a, b, opcode == Code::IMUL)),
            (Code::UADDC | Code::USUBB, &[a, b], ..) => {
                let is_sum = opcode == Code::UADDC;
                let result = m.to.f.apply(if is_sum { Op::Add } else { Op::Subtract }, ty, &[a, b]);
                let carry =
                    m.to.f.add(Node::scalar(Op::Less, BOOL, &if is_sum { [result, a] } else { [a, b] }).signed(false));
                return Some(if which == 0 { result } else { m.to.f.apply(Op::Resize, ty, &[carry]) });
            }
            (Code::BFI, &[_, by, value, into], _, Some((width, offset))) => {
                let mask = ((1u32 << width) - 1) << offset;
                let [low, rest] = [mask >> offset, !mask].map(|bits| m.number(bits));
                let kept = if width + offset < 32 { m.integer(Op::BitAnd, value, low) } else { value };
                let (moved, rest) = (m.integer(Op::ShiftLeft, kept, by), m.integer(Op::BitAnd, into, rest));
                return Some(m.integer(Op::BitOr, moved, rest));
            }
            (Code::IBFE, &[_, _, value], _, Some((width @ 1.., offset))) => {
                let spare = 32u32.saturating_sub(width + offset);
                let [up, down] = [spare, spare + offset].map(|bits| m.number(bits));
                let raised = m.integer(Op::ShiftLeft, value, up);
                return Some(m.to.f.add(Node::scalar(Op::ShiftRight, ty, &[raised, down]).signed(true)));
            }
            (Code::BFI, [_, _, _, _], ..) => "Bfi",
            (Code::UBFE, [_, _, _], ..) => "Ubfe",
            (Code::IBFE, [_, _, _], ..) => "Ibfe",
            (Code::FIRSTBIT_HI, [_], ..) => "FirstbitHi",
            (Code::FIRSTBIT_SHI, [_], ..) => "FirstbitSHi",
            _ => return None,
        };
        m.to.perform(&Call::plain(name, ty, args))?.first().copied()
    }

    /// The upper 32 bits of a product, from those of its halves.
    fn high_product(&mut self, a: Ref, b: Ref, is_signed: bool) -> Ref {
        let m = &mut self.m;
        let [half, low, top] = [16, 0xffff, 31].map(|bits| m.number(bits));
        let [[a0, a1], [b0, b1]] =
            [a, b].map(|side| [m.integer(Op::BitAnd, side, low), m.integer(Op::ShiftRight, side, half)]);
        let [least, across, back, most] =
            [[a0, b0], [a1, b0], [a0, b1], [a1, b1]].map(|[a, b]| m.integer(Op::Multiply, a, b));
        let mut carry_into = |sum: Ref, op: Op, from: Ref, by: Ref| {
            let part = m.integer(op, from, by);
            m.integer(Op::Add, sum, part)
        };
        let first = carry_into(across, Op::ShiftRight, least, half);
        let second = carry_into(back, Op::BitAnd, first, low);
        let total = carry_into(most, Op::ShiftRight, first, half);
        let total = carry_into(total, Op::ShiftRight, second, half);
        // A negative factor counts the other 2^32 times too often.
        [(a, b), (b, a)].into_iter().filter(|_| is_signed).fold(total, |total, (side, other)| {
            let sign = m.integer(Op::ShiftRight, side, top);
            let excess = m.integer(Op::Multiply, sign, other);
            m.to.f.apply(Op::Subtract, UINT, &[total, excess])
        })
    }
}
