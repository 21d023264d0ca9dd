//! Reads sources with their modifiers, and writes destinations with theirs.

use super::Reader;
use crate::{
    base::d3d::SignatureKind,
    format::d3d9::{
        Components, Instruction, Opcode as Code, Operand, RegisterKind as Kind, ResultModifiers,
        SourceModifier as Modifier,
    },
    front::lift::{places::Leaf, registers::WordId},
    model::ir::{Effect, Op, Ref, Scalar},
};

const FLOAT: Scalar = Scalar::FLOAT;
/// The registers that the code can both write and read, and how many of each. An output is read by a predicated write.
const FILES: [(Kind, u32); 9] = [
    (Kind::TEMPORARY, 32),
    (Kind::TEXTURE, 8),
    (Kind::ADDRESS, 1),
    (Kind::PREDICATE, 1),
    (Kind::OUTPUT, 12),
    (Kind::TEXCOORD_OUTPUT, 8),
    (Kind::COLOR_OUTPUT, 2),
    (Kind::RASTERIZER_OUTPUT, 3),
    (Kind::TARGET, 4),
];
pub const SLOTS: usize = 4 * 71;

pub fn slot(kind: Kind, number: u32, component: u32) -> Option<usize> {
    let before: u32 = FILES.iter().take_while(|file| file.0 != kind).map(|file| file.1).sum();
    FILES.iter().any(|file| file.0 == kind && number < file.1).then_some((4 * (before + number) + component) as usize)
}

pub fn component(operand: &Operand, position: u32) -> u32 {
    match operand.components {
        Components::Swizzle(places) => places.get(position as usize).copied().unwrap_or(0).into(),
        Components::Mask(_) => position,
    }
}

impl Reader<'_> {
    pub(super) fn real(&mut self, number: f64) -> Ref {
        self.m.to.f.real(FLOAT, number)
    }

    /// The component of an element that a register's is.
    fn element(&mut self, signature: SignatureKind, kind: Kind, number: u32, component: u32) -> Option<Leaf> {
        let name = Some(kind.register_name(number));
        let element = self.entry.signature(signature).iter().find(|element| {
            let first = element.column.unwrap_or(0);
            let is_scalar =
                matches!((kind, number), (Kind::DEPTH, _) | (Kind::RASTERIZER_OUTPUT | Kind::MISCELLANEOUS, 1..));
            element.register_name == name
                && (is_scalar || kind == Kind::TEMPORARY || (first..first + element.columns).contains(&component))
        })?;
        let lane =
            if element.columns + element.column.unwrap_or(0) == 1 && kind != Kind::TEMPORARY { 0 } else { component };
        self.m.to.component(signature, element.id, Ref::default(), lane, Ref::default())
    }

    /// A component that is not declared is undefined.
    pub(super) fn input(&mut self, kind: Kind, number: u32, component: u32) -> Ref {
        let leaf = self.element(SignatureKind::Input, kind, number, component);
        leaf.map_or(Ref::default(), |leaf| self.m.to.load(leaf.object, leaf.numeric, Effect::Fixed).at(leaf.lane))
    }

    /// Each register that an indexed input or output may be, with the test that says so.
    fn candidates(&mut self, operand: &Operand, signature: SignatureKind) -> Option<Vec<(Ref, u32)>> {
        let index = self.loop_index()?;
        let elements = self.entry.signature(signature).iter().filter(|element| element.dynamic_mask != 0);
        let mut registers =
            Vec::from_iter(elements.filter_map(|element| element.register).filter(|&at| at >= operand.number));
        registers.dedup();
        let test = |register: u32| {
            let wanted = self.m.number(register - operand.number);
            (self.m.to.f.apply(Op::Equal, Scalar::Bool, &[index, wanted]), register)
        };
        Some(registers.into_iter().map(test).collect())
    }

    /// One component of a register, so many registers after an operand's.
    pub(super) fn register(&mut self, operand: &Operand, after: u32, component: u32) -> Ref {
        let (kind, number) = (operand.kind, operand.number + after);
        let found = match kind {
            Kind::CONSTANT => self.float_constant(number, operand.relative.as_deref(), component),
            Kind::INPUT if operand.relative.is_some() => self.candidates(operand, SignatureKind::Input).map(|all| {
                all.into_iter().rev().fold(Ref::default(), |otherwise, (test, register)| {
                    let value = self.input(kind, register, component);
                    self.m.to.f.apply(Op::Select, FLOAT, &[test, value, otherwise])
                })
            }),
            Kind::TEXTURE if self.program.profile.is_before(1, 4) => self.held(kind, number, component),
            Kind::INPUT | Kind::TEXTURE | Kind::MISCELLANEOUS => Some(self.input(kind, number, component)),
            Kind::TEMPORARY => self.held(kind, number, component),
            _ => None,
        };
        found.unwrap_or_else(|| self.m.to.unexpressed("operand", FLOAT))
    }

    pub(super) fn held(&mut self, kind: Kind, number: u32, component: u32) -> Option<Ref> {
        let word = self.m.get(slot(kind, number, component)?);
        Some(self.m.value(word, FLOAT))
    }

    pub(super) fn value(&mut self, operand: &Operand, position: u32) -> Ref {
        let value = self.register(operand, 0, component(operand, position));
        self.modified(operand, value)
    }

    pub(super) fn values(&mut self, operand: &Operand, count: u32) -> Vec<Ref> {
        (0..count).map(|position| self.value(operand, position)).collect()
    }

    pub(super) fn modified(&mut self, operand: &Operand, value: Ref) -> Ref {
        let [half, one, two, less] = [-0.5, 1.0, 2.0, -1.0].map(|number| self.real(number));
        let plain = match operand.modifier {
            Modifier::BIAS | Modifier::NEGATED_BIAS => self.m.sum(FLOAT, value, half),
            Modifier::SIGN | Modifier::NEGATED_SIGN => self.m.multiply_add(FLOAT, [value, two, less]),
            Modifier::DOUBLE | Modifier::NEGATED_DOUBLE => self.m.product(FLOAT, value, two),
            Modifier::COMPLEMENT => self.m.compute(Op::Subtract, FLOAT, &[one, value]),
            Modifier::ABSOLUTE | Modifier::NEGATED_ABSOLUTE => self.m.absolute(FLOAT, value),
            Modifier::DIVIDE_BY_Z | Modifier::DIVIDE_BY_W => {
                let position = if operand.modifier == Modifier::DIVIDE_BY_Z { 2 } else { 3 };
                let divisor = self.register(operand, 0, component(operand, position));
                self.m.compute(Op::Divide, FLOAT, &[value, divisor])
            }
            _ => value,
        };
        let is_negated = matches!(
            operand.modifier,
            Modifier::NEGATE
                | Modifier::NEGATED_BIAS
                | Modifier::NEGATED_SIGN
                | Modifier::NEGATED_DOUBLE
                | Modifier::NEGATED_ABSOLUTE
        );
        if is_negated { self.m.negated(FLOAT, plain) } else { plain }
    }

    /// A boolean constant or the predicate.
    pub(super) fn truth(&mut self, operand: &Operand, position: u32) -> Ref {
        let value = match slot(operand.kind, operand.number, component(operand, position)) {
            Some(slot) => self.m.value(self.m.get(slot), Scalar::Bool),
            None => self.boolean_constant(operand.number),
        };
        if operand.modifier == Modifier::NOT { self.m.to.f.apply(Op::Not, Scalar::Bool, &[value]) } else { value }
    }

    /// Gives an instruction's destination the value for each of its components.
    pub(super) fn assign(&mut self, instruction: &Instruction, lanes: Vec<(u32, Ref)>) -> Option<()> {
        let target = instruction.destination.as_ref()?;
        for (component, mut value) in lanes {
            if target.shift != 0 {
                let scale = self.real(2f64.powi(target.shift.into()));
                value = self.m.product(FLOAT, value, scale);
            }
            if target.result.contains(ResultModifiers::SATURATE) {
                value = self.m.compute(Op::Saturate, FLOAT, &[value]);
            }
            let mut word = if instruction.opcode == Code::SETP { self.m.mask(value) } else { self.m.holding(value) };
            let slot = slot(target.kind, target.number, component).filter(|_| target.relative.is_none());
            let test = instruction.predicate.as_ref().map(|flag| self.truth(flag, component));
            if let Some((slot, test)) = slot.zip(test) {
                word = self.m.choice(test, word, self.m.get(slot));
            }
            slot.into_iter().for_each(|slot| self.m.set(slot, word));
            match target.kind {
                Kind::TEMPORARY | Kind::TEXTURE | Kind::ADDRESS | Kind::PREDICATE => slot.map(drop)?,
                _ if slot.is_none() && test.is_some() => return None,
                _ if target.relative.is_some() => self.output_indexed(target, component, word)?,
                _ => self.output(target.kind, target.number, component, word),
            }
        }
        Some(())
    }

    pub(super) fn output(&mut self, kind: Kind, number: u32, component: u32, word: WordId) {
        if let Some(leaf) = self.element(SignatureKind::Output, kind, number, component) {
            let value = self.m.value(word, FLOAT);
            self.m.to.store(leaf, value);
        }
    }

    /// Shader Model 3 cannot branch to choose an output, so each one that it may be takes its old value or the new.
    fn output_indexed(&mut self, target: &Operand, component: u32, word: WordId) -> Option<()> {
        for (test, register) in self.candidates(target, SignatureKind::Output)? {
            let slot = slot(target.kind, register, component)?;
            let old = if self.m.get(slot) == 0 { self.m.literal(0) } else { self.m.get(slot) };
            let chosen = self.m.choice(test, word, old);
            self.m.set(slot, chosen);
            self.output(target.kind, register, component, chosen);
        }
        Some(())
    }

    /// Before 2.0, a pixel shader's result is what it leaves in `r0`.
    pub(super) fn give_color(&mut self) {
        if self.program.profile.is_pixel && self.program.profile.major == 1 && self.m.is_reached {
            (0..4).for_each(|component| self.output(Kind::TEMPORARY, 0, component, self.m.get(component as usize)));
        }
    }
}
