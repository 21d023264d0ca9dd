//! What a register's component holds. It becomes a value of the program when something needs it as a type.

use super::Machine;
use crate::{
    base::Result,
    front::lift::layouts::Key,
    model::ir::{Data, Node, Op, Ref, Scalar},
};

/// A position among a function's words. The first is undefined.
pub type WordId = usize;

/// A longer chain of words without a type is given one.
const DEEPEST: u32 = 16;

/// What a word is known to hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Nothing,
    /// The literal 0 or -1, which may be a mask too.
    Flag,
    /// A number of any type.
    Open,
    /// All bits or none, as a comparison gives.
    Mask,
    Number(Scalar),
    Mixed,
}

impl Kind {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Nothing, kind) | (kind, Self::Nothing) => kind,
            (Self::Flag, kind) | (kind, Self::Flag) => kind,
            (Self::Open, kind @ Self::Number(_)) | (kind @ Self::Number(_), Self::Open) => kind,
            _ => Self::Mixed,
        }
    }

    fn is_mask(self) -> bool {
        matches!(self, Self::Nothing | Self::Flag | Self::Mask)
    }

    fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Mask => Some(Scalar::Bool),
            Self::Number(ty) => Some(ty),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub enum Form {
    #[default]
    Undefined,
    Literal(u32),
    Value(Ref),
    /// A value from so many bytes into memory whose type is still to be guessed.
    Untyped(Ref, Key, u32),
    Mask(Ref),
    Choice(Ref, [WordId; 2]),
    Bitwise(Op, [WordId; 2]),
    /// The word that each block brings.
    Merge(Vec<(usize, WordId)>),
}

#[derive(Clone, Default)]
pub struct Word {
    pub form: Form,
    pub kind: Kind,
    block: usize,
    origin: Option<usize>,
    depth: u32,
}

impl Machine<'_> {
    fn kind_of(&self, form: &Form) -> Kind {
        let kind = |word: &WordId| self.words[*word].kind;
        match form {
            Form::Undefined => Kind::Nothing,
            Form::Literal(0 | u32::MAX) => Kind::Flag,
            // A compiler may flush a denormal float, and change a NaN.
            Form::Literal(bits) if f32::from_bits(*bits).is_subnormal() || f32::from_bits(*bits).is_nan() => {
                Kind::Number(Scalar::UINT)
            }
            Form::Literal(_) | Form::Untyped(..) => Kind::Open,
            Form::Value(value) => Kind::Number(self.to.f.ty(*value).with_sign(false)),
            Form::Mask(_) => Kind::Mask,
            Form::Choice(_, [a, b]) => kind(a).join(kind(b)),
            Form::Bitwise(op, [a, b]) => match (op, kind(a), kind(b)) {
                (_, a, b) if a.is_mask() && b.is_mask() => Kind::Mask,
                (Op::BitAnd, mask, other) | (Op::BitAnd, other, mask) if mask.is_mask() => other,
                _ => Kind::Number(Scalar::UINT),
            },
            Form::Merge(all) => all.iter().fold(Kind::Nothing, |joined, way| joined.join(kind(&way.1))),
        }
    }

    pub(super) fn word(&mut self, form: Form) -> WordId {
        let (mut kind, mut depth) = (self.kind_of(&form), 0);
        let is_computed = matches!(form, Form::Choice(..) | Form::Bitwise(..));
        if let (Form::Choice(_, pair) | Form::Bitwise(_, pair), None) = (&form, kind.scalar()) {
            depth = pair.iter().map(|&word| self.words[word].depth + 1).max().unwrap_or(0);
        }
        if depth > DEEPEST {
            (kind, depth) = (if kind.is_mask() { Kind::Mask } else { Kind::Number(Scalar::UINT) }, 0);
        }
        let word = self.words.add(Word { form, kind, block: self.to.f.cursor, origin: self.to.f.origin, depth });
        if let Some(ty) = kind.scalar().filter(|_| is_computed) {
            self.built([word; 2], ty);
        }
        word
    }

    pub fn literal(&mut self, bits: u32) -> WordId {
        self.word(Form::Literal(bits))
    }

    pub fn holding(&mut self, value: Ref) -> WordId {
        if self.to.f.is_undefined(value) { 0 } else { self.word(Form::Value(value)) }
    }

    pub fn mask(&mut self, test: Ref) -> WordId {
        self.word(Form::Mask(test))
    }

    pub fn choice(&mut self, test: Ref, then: WordId, otherwise: WordId) -> WordId {
        self.word(Form::Choice(test, [then, otherwise]))
    }

    pub fn bitwise(&mut self, op: Op, a: WordId, b: WordId) -> WordId {
        self.word(Form::Bitwise(op, [a, b]))
    }

    /// The type that a word has of its own, if any.
    pub fn own_type(&self, word: WordId) -> Option<Scalar> {
        self.words[word].kind.scalar()
    }

    /// The object that a word stands for, as the index of an element that was consumed does.
    pub fn object(&self, word: WordId) -> Option<Ref> {
        let Form::Value(value) = self.words[word].form else { return None };
        (self.to.f.ty(value) == Scalar::Object).then_some(value)
    }

    /// A word's bits as a type. As a bool, it says whether any is set.
    pub fn value(&mut self, word: WordId, ty: Scalar) -> Ref {
        let (ty, kind) = (ty.with_sign(false), self.words[word].kind);
        let own = match self.words[word].form {
            Form::Undefined => return Ref::default(),
            Form::Literal(bits) if ty == Scalar::Float(16) => return self.to.f.real(ty, f32::from_bits(bits).into()),
            Form::Literal(bits) if ty == Scalar::Bool => return self.to.f.constant(ty, (bits != 0).into()),
            Form::Literal(bits) => return self.to.f.constant(ty, bits.into()),
            Form::Value(_) if kind == Kind::Number(Scalar::Object) => return self.to.unexpressed("counter", ty),
            Form::Value(value) | Form::Mask(value) => value,
            Form::Untyped(value, key, offset) => {
                self.findings.layouts.guess(key, offset, Some(ty));
                value
            }
            _ => self.built([word; 2], kind.scalar().unwrap_or(ty)),
        };
        if kind != Kind::Mask || ty == Scalar::Bool {
            // A minimum precision has no bits of its own.
            let is_other_kind = ty.bits() == 16 && self.to.f.ty(own).is_float() != ty.is_float();
            let wide = if ty.is_float() { Scalar::FLOAT } else { Scalar::UINT };
            let own = if is_other_kind { self.to.reinterpret(own, wide) } else { own };
            return self.to.reinterpret(own, ty);
        }
        let wide = Scalar::Uint(ty.bits());
        let [all, none] = [u64::MAX, 0].map(|bits| self.to.f.constant(wide, bits));
        let bits = self.to.f.apply(Op::Select, wide, &[own, all, none]);
        self.to.reinterpret(bits, ty)
    }

    /// The double that a low and a high word are.
    pub fn double(&mut self, pair: [WordId; 2]) -> Ref {
        let ty = Scalar::Float(64);
        match pair.map(|word| &self.words[word]) {
            [Word { form: Form::Undefined, .. }, Word { form: Form::Undefined, .. }] => return Ref::default(),
            [&Word { form: Form::Literal(low), .. }, &Word { form: Form::Literal(high), .. }] => {
                return self.to.f.constant(ty, u64::from(high) << 32 | u64::from(low));
            }
            [Word { form: Form::Merge(_), block: a, .. }, Word { form: Form::Merge(_), block: b, .. }] if a == b => {
                return self.built(pair, ty);
            }
            _ => {}
        }
        let halves @ [low, high] = pair.map(|word| self.value(word, Scalar::UINT));
        let split = &self.to.f.nodes[low.node];
        let is_split = split.op == Op::SplitDouble && low.lane == 0 && high == low.at(1);
        if is_split { split.arg(0) } else { self.to.joined(halves, ty) }
    }

    /// Adds the node for a word that is computed or merged, in the block where that happens.
    fn built(&mut self, pair: [WordId; 2], ty: Scalar) -> Ref {
        if let Some(&known) = self.typed.get(&(pair, ty)) {
            return known;
        }
        let (before, &Word { block, origin, .. }) = ((self.to.f.cursor, self.to.f.origin), &self.words[pair[0]]);
        (self.to.f.cursor, self.to.f.origin) = (block, origin);
        let made = match self.words[pair[0]].form {
            Form::Choice(test, sides) => self.chosen(test, sides, ty),
            Form::Bitwise(op, sides) => self.combined(op, sides, ty),
            _ => {
                self.to.f.origin = None;
                let phi = self.to.f.add(Node::new(Op::Phi, ty, Vec::new()));
                self.unfilled.push((phi, pair));
                phi
            }
        };
        (self.to.f.cursor, self.to.f.origin) = before;
        *self.typed.entry((pair, ty)).or_insert(made)
    }

    fn chosen(&mut self, test: Ref, sides: [WordId; 2], ty: Scalar) -> Ref {
        let [then, otherwise] = sides.map(|word| self.value(word, ty));
        self.to.f.apply(Op::Select, ty, &[test, then, otherwise])
    }

    fn combined(&mut self, op: Op, [a, b]: [WordId; 2], ty: Scalar) -> Ref {
        match (op, [a, b].map(|word| self.words[word].kind.is_mask())) {
            (_, [true, true]) => {
                let sides = [a, b].map(|word| self.value(word, Scalar::Bool));
                let op = match op {
                    Op::BitAnd => Op::And,
                    Op::BitOr => Op::Or,
                    _ => Op::NotEqual,
                };
                self.to.f.apply(op, Scalar::Bool, &sides)
            }
            (Op::BitAnd, [is_first, is_second]) if is_first || is_second => {
                let (mask, other) = if is_first { (a, b) } else { (b, a) };
                let (test, zero) = (self.value(mask, Scalar::Bool), self.literal(0));
                self.chosen(test, [other, zero], ty)
            }
            _ => {
                let [a, b] = [a, b].map(|word| self.value(word, Scalar::UINT));
                self.integer(op, a, b)
            }
        }
    }

    /// An operand may need phis of its own.
    pub(super) fn fill_phis(&mut self) -> Result<()> {
        while let Some((phi, pair)) = self.unfilled.pop() {
            let [Form::Merge(lows), Form::Merge(highs)] = pair.map(|word| self.words[word].form.clone()) else {
                continue;
            };
            self.to.budget.spend(64 * lows.len())?;
            let ty = self.to.f.ty(phi);
            for (&(block, low), &(_, high)) in lows.iter().zip(&highs) {
                (self.to.f.cursor, self.to.f.origin) = (block, None);
                let value = if ty == Scalar::Float(64) { self.double([low, high]) } else { self.value(low, ty) };
                self.to.f.nodes[phi.node].args.push(vec![value]);
            }
            self.to.f.nodes[phi.node].data = Data::Blocks(lows.into_iter().map(|way| way.0).collect());
        }
        Ok(())
    }

    /// Notes what each loop carries. Kinds only grow, so this ends.
    pub(super) fn note_loops(&mut self) -> Result<()> {
        let carried = std::mem::take(&mut self.carried);
        if self.findings.is_done || carried.is_empty() {
            return Ok(());
        }
        self.words.iter_mut().for_each(|word| word.kind = Kind::Nothing);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            self.to.budget.spend(self.words.len())?;
            for id in self.words.ids() {
                let (word, before) = (&self.words[id], self.words[id].kind);
                let is_merge = matches!(word.form, Form::Merge(_));
                let kind = self.kind_of(&word.form).join(if is_merge { before } else { Kind::Nothing });
                (self.words[id].kind, has_grown) = (kind, has_grown || kind != before);
            }
        }
        carried
            .into_iter()
            .for_each(|(number, slot, word)| self.findings.loops[number].push((slot, self.words[word].kind)));
        Ok(())
    }
}
