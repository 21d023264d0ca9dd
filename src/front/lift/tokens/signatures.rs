//! Finds the element behind an input or an output register, and reads the instructions that only some stages have.

use super::{Reader, operands::written};
use crate::{
    base::d3d::{InstructionClass, SignatureKind, SystemValue},
    format::sm4::{Instruction, Opcode as Code, Operand, OperandKind as Kind},
    front::lift::{offsets::Sum, operations::Call, places::Leaf, registers::WordId},
    model::ir::{Effect, Node, Op, Ref, Scalar},
};

const UINT: Scalar = Scalar::UINT;

impl Reader<'_> {
    /// The components that a register may be, each with the test that says so if there are several.
    fn reached(
        &mut self,
        operand: &Operand,
        kind: SignatureKind,
        stream: u32,
        component: u32,
    ) -> Vec<(Option<Ref>, Leaf)> {
        let vertex =
            self.index(operand.indices.first().filter(|_| operand.indices.len() > 1), true).build(&mut self.m.to.f);
        let register = self.index(operand.indices.last(), true);
        let (base, is_fixed) = (register.constant as u32, register.terms.is_empty());
        let own =
            self.ranges.iter().filter(|range| !is_fixed && range.0 == operand.kind && range.2 >> component & 1 != 0);
        let nearest = own.min_by_key(|range| if range.1.contains(&base) { 0 } else { range.1.start.abs_diff(base) });
        let rows = nearest.map_or(base..base.saturating_add(1), |range| range.1.clone());
        let holder = |row: u32| {
            let mut elements = self.entry.signature(kind).iter().filter(|element| element.stream == stream);
            let element = elements.find(|element| element.holds(row.saturating_mul(4) | component))?;
            Some((row, element.id, element.register?, component - element.column?))
        };
        let mut holders = Vec::from_iter(rows.filter_map(holder));
        let is_one = holders.windows(2).all(|pair| pair.first().map(|it| it.1) == pair.last().map(|it| it.1));
        holders.truncate(if is_one { 1 } else { holders.len() });
        let to = &mut self.m.to;
        let place = |(row, id, first, lane): (u32, u32, u32, u32)| {
            let own = if is_one { register.clone() } else { Sum::constant(row.into()) };
            let own = own.plus(&Sum::constant(-i64::from(first))).build(&mut to.f);
            let test = (!is_one).then(|| {
                let sides = [
                    Sum { constant: 0, ..register.clone() }.build(&mut to.f),
                    to.f.constant(UINT, row.wrapping_sub(base).into()),
                ];
                to.f.apply(Op::Equal, Scalar::Bool, &sides)
            });
            Some((test, to.component(kind, id, own, lane, vertex)?))
        };
        holders.into_iter().filter_map(place).collect()
    }

    /// A component that no element holds is undefined.
    pub(super) fn input(&mut self, operand: &Operand, component: u32) -> Option<WordId> {
        let kind = match operand.kind {
            Kind::INPUT | Kind::FUNCTION_INPUT if self.unit.parameters.is_some() => {
                let register = operand.indices.first().filter(|index| index.relative.is_none())?.offset as u32;
                return Some(self.arguments.get(&(register, component)).copied().unwrap_or(0));
            }
            Kind::INPUT | Kind::INPUT_CONTROL_POINT => SignatureKind::Input,
            Kind::OUTPUT_CONTROL_POINT => SignatureKind::Output,
            Kind::PATCH_CONSTANT => SignatureKind::PatchConstant,
            _ => return None,
        };
        let effect = if kind == self.written { Effect::Read } else { Effect::Fixed };
        Some(self.reached(operand, kind, 0, component).into_iter().rev().fold(0, |otherwise, (test, leaf)| {
            let value = self.m.to.load(leaf.object, leaf.numeric, effect).at(leaf.lane);
            let word = if leaf.numeric.scalar == Scalar::Bool { self.m.mask(value) } else { self.m.holding(value) };
            test.filter(|_| otherwise != 0).map_or(word, |test| self.m.choice(test, word, otherwise))
        }))
    }

    pub(super) fn output(&mut self, at: usize, target: &Operand, component: u32, word: WordId) -> Option<()> {
        let value = match target.kind {
            Kind::OUTPUT | Kind::FUNCTION_OUTPUT if self.unit.parameters.is_some() => {
                let place = (target.indices.first().filter(|index| index.relative.is_none())?.offset as u32, component);
                let earlier = self.results.iter().filter(|found| found.0.0 <= place.0 && found.0.1 <= place.1);
                let ((register, first), address) = earlier.max_by_key(|found| found.0)?.clone();
                self.m.put(&address.plus((place.0 - register).saturating_mul(16)), &[(component - first, word)]);
                return Some(());
            }
            Kind::OUTPUT => {
                for stream in self.streams_after(at) {
                    for (test, leaf) in self.reached(target, self.written, stream, component) {
                        test.map_or(Ok(()), |test| self.m.begin_if(test)).ok()?;
                        let value = self.m.value(word, leaf.numeric.scalar);
                        self.m.to.store(leaf, value);
                        test.map_or(Ok(()), |_| self.m.end()).ok()?;
                    }
                }
                return Some(());
            }
            Kind::DEPTH => SystemValue::DEPTH,
            Kind::DEPTH_GREATER_EQUAL => SystemValue::DEPTH_GREATER_EQUAL,
            Kind::DEPTH_LESS_EQUAL => SystemValue::DEPTH_LESS_EQUAL,
            Kind::OUTPUT_COVERAGE => SystemValue::COVERAGE,
            Kind::STENCIL_REF => SystemValue::STENCIL_REF,
            _ => return None,
        };
        let id = self.entry.outputs.iter().find(|element| element.system_value == value)?.id;
        let leaf = self.m.to.component(SignatureKind::Output, id, Ref::default(), 0, Ref::default())?;
        let value = self.m.value(word, leaf.numeric.scalar);
        self.m.to.store(leaf, value);
        Some(())
    }

    /// The streams that may be emitted next.
    fn streams_after(&self, at: usize) -> Vec<u32> {
        let mask = self.entry.state.geometry.as_ref().map_or(1, |geometry| geometry.stream_mask);
        let rest = self.unit.from(at).iter().take(if mask > 1 { 256 } else { 0 });
        let mut straight = rest.take_while(|next| next.class() != InstructionClass::Flow);
        let emit = straight.find(|next| matches!(next.opcode, Code::EMIT_STREAM | Code::EMIT_THEN_CUT_STREAM));
        match emit.and_then(|emit| emit.operands.first()?.index(0)) {
            Some(stream) => vec![stream],
            None => (0..4).filter(|stream| mask >> stream & 1 != 0).collect(),
        }
    }

    pub(super) fn stage_instruction(
        &mut self,
        at: usize,
        instruction: &Instruction,
        targets: &[Operand],
        sources: &[Operand],
    ) -> Option<()> {
        let (op, count) = match instruction.opcode {
            Code::EVAL_SNAPPED => (Op::EvaluateSnapped, 2),
            Code::EVAL_SAMPLE_INDEX => (Op::EvaluateAtSample, 1),
            Code::EVAL_CENTROID => (Op::EvaluateCentroid, 0),
            Code::CHECK_ACCESS_FULLY_MAPPED => {
                let (target, status) = (targets.first()?, self.value(sources.first()?, 0, UINT));
                let is_mapped = self.m.to.f.apply(Op::CheckAccessFullyMapped, Scalar::Bool, &[status]);
                let word = self.m.mask(is_mapped);
                return self.assign(
                    at,
                    target,
                    &Vec::from_iter(written(target).into_iter().map(|position| (position, word))),
                );
            }
            opcode => {
                let name = match opcode {
                    Code::EMIT | Code::EMIT_STREAM => "EmitStream",
                    Code::CUT | Code::CUT_STREAM => "CutStream",
                    Code::EMIT_THEN_CUT | Code::EMIT_THEN_CUT_STREAM => "EmitThenCutStream",
                    _ => return None,
                };
                let stream = self.m.number(sources.first().and_then(|stream| stream.index(0)).unwrap_or(0));
                return self.m.to.perform(&Call::plain(name, Scalar::Void, &[stream])).map(drop);
            }
        };
        let (target, input, mut words) = (targets.first()?, sources.first()?, Vec::new());
        let place = sources.get(1).map(|place| self.values(place, count, UINT));
        for position in written(target) {
            let component = super::operands::component(input, position);
            let [(None, leaf)] = self.reached(input, SignatureKind::Input, 0, component)[..] else { return None };
            let args = std::iter::once(vec![leaf.object]).chain(place.clone()).collect();
            let value = self.m.to.f.add(Node::new(op, leaf.numeric.scalar, args).wide(leaf.numeric.columns));
            words.push((position, self.result(instruction, value.at(leaf.lane))));
        }
        self.assign(at, target, &words)
    }
}
