//! Reads and writes operands, a component at a time.

use super::Reader;
use crate::{
    base::d3d::{MinPrecision, SystemValue},
    format::sm4::{Components, Index, Instruction, Operand, OperandKind as Kind},
    front::lift::{offsets::Sum, places::Address, registers::WordId, resources::Handle},
    model::ir::{Node, Op, Ref, Scalar, Storage},
};

/// The register's component at a position of an operand.
pub fn component(operand: &Operand, position: u32) -> u32 {
    match operand.components {
        Components::Swizzle(places) => places.get(position as usize).copied().unwrap_or(0).into(),
        Components::One(only) => only.into(),
        Components::Mask(_) => position,
        _ => 0,
    }
}

/// The positions that a target writes.
pub fn written(target: &Operand) -> Vec<u32> {
    let mask = match target.components {
        _ if target.kind == Kind::NULL => 0,
        Components::Whole => 1,
        components => components.mask(),
    };
    (0..4).filter(|position| mask >> position & 1 != 0).collect()
}

/// The components of a resource that a load or a sample gives to its target.
pub fn components_taken(target: &Operand, resource: &Operand) -> u32 {
    let written = (0..4).filter(|position| target.components.mask() >> position & 1 != 0);
    written.fold(0, |taken, position| taken | 1 << component(resource, position))
}

/// The type of a minimum precision.
pub fn narrow_type(operand: &Operand) -> Option<Scalar> {
    match operand.precision {
        MinPrecision::FLOAT_16 | MinPrecision::FLOAT_2_8 => Some(Scalar::Float(16)),
        MinPrecision::INT_16 => Some(Scalar::Int(16)),
        MinPrecision::UINT_16 => Some(Scalar::Uint(16)),
        _ => None,
    }
}

impl Reader<'_> {
    /// With `is_whole` its register is not taken apart, since it counts elements and no bytes.
    pub(super) fn index(&mut self, index: Option<&Index>, is_whole: bool) -> Sum {
        let Some(index) = index else { return Sum::default() };
        let offset = Sum::constant((index.offset as i32).into());
        let Some(relative) = &index.relative else { return offset };
        let (value, f) = (self.value(relative, 0, Scalar::UINT), &mut self.m.to.f);
        if is_whole { Sum::opaque(f, value) } else { Sum::of(f, value) }.plus(&offset)
    }

    pub(super) fn handle(&mut self, operand: &Operand) -> Option<Handle> {
        let first = operand.indices.first().filter(|first| first.relative.is_none())?;
        let (class, id) = (operand.kind.class()?, first.offset as u32);
        let (own, variable) = *self.bindings.range((class, 0)..=(class, id)).next_back()?.1;
        let (Storage::Resource(at) | Storage::Block(at)) = self.m.to.out.variables[variable].storage else {
            return None;
        };
        let bindings = &self.m.to.shader.bindings;
        let binding = bindings.get(own).filter(|own| self.is_within(own, id)).and(bindings.get(at))?;
        let register = self.index(operand.indices.get(usize::from(self.has_ranges())), true);
        let index = register.plus(&Sum::constant(-i64::from(binding.register?)));
        Some(self.m.to.bound(variable, &index, operand.non_uniform))
    }

    /// The start of a row of constants, or of an indexable temporary.
    fn row(&mut self, operand: &Operand) -> Option<Address> {
        let start = match operand.kind {
            Kind::CONSTANT_BUFFER => self.handle(operand).and_then(|handle| self.m.to.contents(handle, None))?,
            Kind::IMMEDIATE_BUFFER => self.memory(operand.kind, 0)?,
            _ => self.memory(operand.kind, operand.index(0)?)?,
        };
        Some(Address {
            offset: self.index(operand.indices.last(), operand.kind != Kind::CONSTANT_BUFFER).scaled(16),
            ..start
        })
    }

    /// What lies at a position of an operand, before its modifiers.
    pub(super) fn word(&mut self, operand: &Operand, position: u32) -> WordId {
        self.stored_word(operand, position).unwrap_or_else(|| {
            let what = if operand.kind.class().is_some() { "binding".into() } else { operand.kind.to_string() };
            let marked = self.m.to.unexpressed(&what, Scalar::UINT);
            self.m.holding(marked)
        })
    }

    fn stored_word(&mut self, operand: &Operand, position: u32) -> Option<WordId> {
        let component = component(operand, position);
        let given = match operand.kind {
            Kind::TEMP => return Some(self.m.get(slot(operand, component)?)),
            Kind::LITERAL | Kind::LITERAL_64 => {
                let at = if matches!(operand.components, Components::Swizzle(_)) { component } else { position };
                return Some(self.m.literal(*operand.values.iter().cycle().nth(at as usize)?));
            }
            Kind::CONSTANT_BUFFER | Kind::IMMEDIATE_BUFFER | Kind::INDEXABLE_TEMP => {
                let row = self.row(operand)?;
                return Some(self.m.fetch(&row.plus(4 * component)));
            }
            Kind::FORK_INSTANCE_ID | Kind::JOIN_INSTANCE_ID => return Some(self.m.literal(self.instance)),
            Kind::THREAD_ID => SystemValue::DISPATCH_THREAD_ID,
            Kind::GROUP_ID => SystemValue::GROUP_ID,
            Kind::THREAD_ID_IN_GROUP => SystemValue::GROUP_THREAD_ID,
            Kind::THREAD_INDEX_IN_GROUP => SystemValue::GROUP_INDEX,
            Kind::PRIMITIVE_ID => SystemValue::PRIMITIVE_ID,
            Kind::OUTPUT_CONTROL_POINT_ID => SystemValue::OUTPUT_CONTROL_POINT_ID,
            Kind::DOMAIN_POINT => SystemValue::DOMAIN_LOCATION,
            Kind::INPUT_COVERAGE => SystemValue::COVERAGE,
            Kind::INNER_COVERAGE => SystemValue::INNER_COVERAGE,
            Kind::GS_INSTANCE_ID => SystemValue::GS_INSTANCE_ID,
            _ => return self.input(operand, component),
        };
        let is_vector =
            matches!(operand.kind, Kind::THREAD_ID | Kind::GROUP_ID | Kind::THREAD_ID_IN_GROUP | Kind::DOMAIN_POINT);
        let value = self.m.to.system_value(given, if is_vector { component } else { 0 });
        Some(self.m.holding(value))
    }

    /// A position of an operand as a type, with its modifiers. A double takes the position after it too.
    pub(super) fn value(&mut self, operand: &Operand, position: u32, ty: Scalar) -> Ref {
        let (word, ty) = (self.word(operand, position), ty.with_sign(false));
        let own = match (narrow_type(operand), ty) {
            (_, Scalar::Bool) if operand.negated || operand.absolute => Scalar::FLOAT,
            _ if operand.kind == Kind::LITERAL || ty == Scalar::Bool || ty.bits() == 64 => ty,
            (Some(narrow), _) if narrow.is_float() == ty.is_float() => narrow,
            _ if ty.is_float() => Scalar::FLOAT,
            _ => Scalar::UINT,
        };
        let mut value = if own.bits() == 64 {
            let high = self.word(operand, position + 1);
            self.m.double([word, high])
        } else {
            self.m.value(word, own)
        };
        if own.bits() != ty.bits() && ty != Scalar::Bool && !self.m.to.f.is_undefined(value) {
            let op = if ty.is_float() { Op::Convert } else { Op::Resize };
            value = self
                .m
                .to
                .f
                .add(Node { signed: own.sign().filter(|_| own.bits() == 16), ..Node::scalar(op, ty, &[value]) });
        } else if own.is_float() && ty == Scalar::Bool {
            let zero = self.m.to.f.real(own, 0.0);
            return self.m.to.f.apply(Op::NotEqual, ty, &[value, zero]);
        }
        value = if operand.absolute { self.m.absolute(ty, value) } else { value };
        if operand.negated { self.m.negated(ty, value) } else { value }
    }

    /// An operand's first positions.
    pub(super) fn values(&mut self, operand: &Operand, count: usize, ty: Scalar) -> Vec<Ref> {
        (0..count as u32).map(|position| self.value(operand, position, ty)).collect()
    }

    /// Gives a target its words, each at a position. `at` is that of the instruction.
    pub(super) fn assign(&mut self, at: usize, target: &Operand, words: &[(u32, WordId)]) -> Option<()> {
        match target.kind {
            Kind::NULL => {}
            Kind::TEMP => {
                words
                    .iter()
                    .try_for_each(|&(position, word)| slot(target, position).map(|slot| self.m.set(slot, word)))?;
            }
            Kind::INDEXABLE_TEMP => {
                let row = self.row(target)?;
                self.m.put(&row, words);
            }
            _ => words.iter().try_for_each(|&(position, word)| self.output(at, target, position, word))?,
        }
        Some(())
    }

    /// Gives a target the lanes of a result that a swizzle picks.
    pub(super) fn assign_picked(
        &mut self,
        at: usize,
        instruction: &Instruction,
        swizzled: &Operand,
        lanes: &[Ref],
    ) -> Option<()> {
        let target = instruction.operands.first()?;
        let pick = |position| match lanes {
            [only] => *only,
            _ => lanes.get(component(swizzled, position) as usize).copied().unwrap_or_default(),
        };
        let words = Vec::from_iter(
            written(target).into_iter().map(|position| (position, self.result(instruction, pick(position)))),
        );
        self.assign(at, target, &words)
    }

    /// A value as an instruction stores it.
    pub(super) fn result(&mut self, instruction: &Instruction, value: Ref) -> WordId {
        let ty = self.m.to.f.ty(value);
        let is_clamped = instruction.bits(13, 1) != 0 && ty.is_float();
        let value = if is_clamped { self.m.to.f.apply(Op::Saturate, ty, &[value]) } else { value };
        self.m.holding(value)
    }
}

fn slot(register: &Operand, component: u32) -> Option<usize> {
    register.index(0).filter(|&number| number < 4096).map(|number| (4 * number + component) as usize)
}
