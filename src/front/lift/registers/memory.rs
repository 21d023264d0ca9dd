//! Moves words to and from memory, in the type that the memory has.

use super::{Machine, WordId, words::Form};
use crate::{
    front::lift::{layouts::Key, places::Address},
    model::ir::{Ref, Scalar},
};

impl Machine<'_> {
    /// In the first reading, tells of an access to memory without a type. Gives its key, and its place there.
    pub fn note(&mut self, address: &Address, ty: Option<Scalar>) -> Option<(Key, u32)> {
        let is_untyped = |key: &Key| matches!(key, Key::Global(_)) || self.untyped.contains(key);
        let key = address.key.filter(|key| !self.findings.is_done && is_untyped(key))?;
        self.findings.layouts.guess_at(key, &address.offset, ty);
        Some((key, address.offset.constant as u32))
    }

    /// `is_signed` is what a minimum or a maximum needs.
    pub fn note_atomic(&mut self, address: &Address, is_signed: Option<bool>) {
        if let Some((key, _)) = self.note(address, Some(Scalar::UINT)) {
            self.findings.layouts.miss(key, is_signed);
        }
    }

    /// The type of the component at an address. Half of a double is an integer.
    fn type_at(&mut self, address: &Address) -> Option<Scalar> {
        self.to.leaf(address).filter(|leaf| leaf.byte == 0).map(|leaf| leaf.numeric.scalar.with_sign(false))
    }

    pub fn fetch(&mut self, address: &Address) -> WordId {
        let ty = self.type_at(address).filter(|ty| ty.bits() < 64).unwrap_or(Scalar::UINT);
        let value = self.to.read(address, ty);
        match self.note(address, None) {
            Some((key, offset)) => self.word(Form::Untyped(value, key, offset)),
            None => self.holding(value),
        }
    }

    /// Writes each word so many components after an address.
    pub fn put(&mut self, address: &Address, words: &[(u32, WordId)]) {
        let mut words = words.iter().copied().peekable();
        while let Some((component, word)) = words.next() {
            let address = address.plus(4 * component);
            if self.note(&address, self.own_type(word)).is_some() {
                continue;
            }
            let ty = self.type_at(&address).unwrap_or(Scalar::UINT);
            let (value, ty) = match words.next_if(|next| ty.bits() == 64 && next.0 == component + 1) {
                Some((_, high)) => (self.double([word, high]), ty),
                None if ty.bits() == 64 => (self.value(word, Scalar::UINT), Scalar::UINT),
                None => (self.value(word, ty), ty),
            };
            self.to.write_lanes(&address, &[value], ty);
        }
    }

    /// A word's bits, for raw memory. That says nothing about the type of where they came from.
    pub fn raw(&mut self, word: WordId) -> Ref {
        if self.findings.is_done { self.value(word, Scalar::UINT) } else { self.number(0) }
    }
}
