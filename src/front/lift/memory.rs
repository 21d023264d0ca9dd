//! Loads, stores and atomics at an address, whatever type the memory there has.

use super::{
    Lifter,
    places::{Address, Leaf},
};
use crate::model::ir::{Data, Effect, Node, Numeric, Op, Ref, Scalar};

/// What an atomic does: its function, and the sign that it needs.
pub type Atomic = (&'static str, Option<bool>);

impl Lifter<'_> {
    pub(super) fn size_of(&self, scalar: Scalar) -> u32 {
        scalar.size(self.out.native_16_bit)
    }

    /// Notes an access, and whether it found its place.
    fn tracked<T>(
        &mut self,
        address: &Address,
        scalar: Scalar,
        access: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let done = access(self);
        if let Some(key) = address.key {
            self.layouts.observe(key, &address.offset, scalar);
            if done.is_none() {
                self.layouts.miss(key, None);
            }
        }
        done
    }

    /// All the lanes of an object.
    pub(super) fn load(&mut self, object: Ref, numeric: Numeric, effect: Effect) -> Ref {
        self.f.add(Node {
            effect,
            rows: numeric.rows,
            ..Node::scalar(Op::Load, numeric.scalar, &[object]).wide(numeric.lanes())
        })
    }

    pub(super) fn store(&mut self, Leaf { mut object, numeric, mut lane, .. }: Leaf, value: Ref) {
        if numeric.rows > 0 {
            let row = self.f.constant(Scalar::UINT, (lane / numeric.columns.max(1)).into());
            (object, lane) = (self.index(object, row), lane % numeric.columns.max(1));
        }
        if !self.f.is_undefined(value) {
            let value = self.reinterpret(value, numeric.scalar);
            self.f.add(
                Node::scalar(Op::Store, numeric.scalar, &[object, value])
                    .wide(numeric.columns)
                    .with(Data::Lanes(vec![lane])),
            );
        }
    }

    /// The same bits as another type. A bool or a minimum precision is converted, as memory does it.
    pub(super) fn reinterpret(&mut self, value: Ref, to: Scalar) -> Ref {
        let (from, to) = (self.f.ty(value), to.with_sign(false));
        let resized = |bits| if from.is_float() { Scalar::Float(bits) } else { Scalar::Uint(bits) };
        match from {
            _ if from.with_sign(false) == to || from == Scalar::Void => value,
            _ if to == Scalar::Bool => {
                let (value, zero) = (self.reinterpret(value, Scalar::UINT), self.f.constant(Scalar::UINT, 0));
                self.f.apply(Op::NotEqual, to, &[value, zero])
            }
            _ if from.bits() != to.bits() => {
                let op = if from.is_float() { Op::Convert } else { Op::Resize };
                let value = self.f.add(Node { signed: from.sign(), ..Node::scalar(op, resized(to.bits()), &[value]) });
                self.reinterpret(value, to)
            }
            _ if self.f.bits(value).is_some() => self.f.constant(to, self.f.bits(value).unwrap_or(0)),
            _ if to.bits() == 64 => {
                let halves = self.halves(value);
                self.joined(halves, to)
            }
            _ => self.f.apply(Op::Bitcast, to, &[value]),
        }
    }

    /// The low and the high bits of a value.
    pub(super) fn halves(&mut self, value: Ref) -> [Ref; 2] {
        let bits = self.f.ty(value).bits();
        if self.f.ty(value) == Scalar::Float(64) {
            let low = self.f.add(Node::scalar(Op::SplitDouble, Scalar::UINT, &[value]).wide(2));
            return [low, low.at(1)];
        }
        let (whole, shift) =
            (self.reinterpret(value, Scalar::Uint(bits)), self.f.constant(Scalar::Uint(bits), (bits / 2).into()));
        let high = self.f.add(Node::scalar(Op::ShiftRight, Scalar::Uint(bits), &[whole, shift]).signed(false));
        [whole, high].map(|half| self.f.apply(Op::Resize, Scalar::Uint(bits / 2), &[half]))
    }

    pub(super) fn joined(&mut self, halves: [Ref; 2], to: Scalar) -> Ref {
        if to == Scalar::Float(64) {
            return self.f.add(Node::scalar(Op::MakeDouble, to, &halves).signed(false));
        }
        let ty = Scalar::Uint(to.bits());
        let [low, high] = halves.map(|half| self.f.add(Node::scalar(Op::Resize, ty, &[half]).signed(false)));
        let shift = self.f.constant(ty, (to.bits() / 2).into());
        let high = self.f.apply(Op::ShiftLeft, ty, &[high, shift]);
        let whole = self.f.apply(Op::BitOr, ty, &[low, high]);
        self.reinterpret(whole, to)
    }

    pub(super) fn read(&mut self, address: &Address, scalar: Scalar) -> Ref {
        self.tracked(address, scalar, |this| this.try_read(address, scalar))
            .unwrap_or_else(|| self.unexpressed("load", scalar))
    }

    fn try_read(&mut self, address: &Address, scalar: Scalar) -> Option<Ref> {
        let (leaf, size) = (self.leaf(address)?, self.size_of(scalar));
        if leaf.byte % size != 0 {
            return None;
        }
        if size > leaf.numeric.size {
            let half = Scalar::Uint(scalar.bits() / 2);
            let halves =
                (self.size_of(half) < size).then(|| [0, size / 2].map(|at| self.try_read(&address.plus(at), half)))?;
            return Some(self.joined([halves[0]?, halves[1]?], scalar));
        }
        let (mut value, mut width) =
            (self.load(leaf.object, leaf.numeric, address.effect).at(leaf.lane), leaf.numeric.size);
        while width > size {
            width /= 2;
            let [low, high] = self.halves(value);
            value = if leaf.byte / width % 2 == 0 { low } else { high };
        }
        Some(self.reinterpret(value, scalar))
    }

    pub(super) fn write(&mut self, address: &Address, value: Ref, scalar: Scalar) {
        if self.tracked(address, scalar, |this| this.try_write(address, value, scalar)).is_none() {
            self.unexpressed("store", Scalar::Void);
        }
    }

    fn try_write(&mut self, address: &Address, value: Ref, scalar: Scalar) -> Option<()> {
        let (leaf, size) = (self.leaf(address).filter(|leaf| leaf.byte == 0)?, self.size_of(scalar));
        let half = Scalar::Uint(scalar.bits() / 2);
        if size > leaf.numeric.size && self.size_of(half) < size {
            let [low, high] = self.halves(value);
            return self.try_write(address, low, half).and(self.try_write(&address.plus(size / 2), high, half));
        }
        (size == leaf.numeric.size).then(|| self.store(leaf, value))
    }

    /// `values` ends with what is stored. Gives what was there before.
    pub(super) fn atomic(&mut self, address: &Address, atomic: Atomic, values: &[Ref], scalar: Scalar) -> Ref {
        let done = self.tracked(address, scalar, |this| {
            let leaf =
                this.leaf(address).filter(|leaf| leaf.byte == 0 && leaf.numeric.scalar.bits() == scalar.bits())?;
            let object = match leaf.numeric.lanes() {
                1 => leaf.object,
                _ => this.f.add(Node {
                    effect: Effect::Fixed,
                    rows: leaf.numeric.rows,
                    ..Node::scalar(Op::Swizzle, Scalar::Object, &[leaf.object])
                        .wide(leaf.numeric.lanes())
                        .with(Data::Lanes(vec![leaf.lane]))
                }),
            };
            this.interlocked(object, leaf.numeric.scalar, atomic, values)
        });
        address.key.filter(|_| done.is_none()).into_iter().for_each(|key| self.layouts.miss(key, atomic.1));
        done.unwrap_or_else(|| self.unexpressed("atomic", scalar))
    }

    /// HLSL takes the sign of a minimum or a maximum from the type of its destination.
    pub(super) fn interlocked(&mut self, object: Ref, ty: Scalar, (name, sign): Atomic, values: &[Ref]) -> Option<Ref> {
        let name = match name {
            "InterlockedCompareExchange" if ty.is_float() => "InterlockedCompareExchangeFloatBitwise",
            "InterlockedExchange" => name,
            _ if ty.sign().is_none() || sign.is_some() && sign != ty.sign() => return None,
            _ => name,
        };
        let values = Vec::from_iter(values.iter().map(|&value| self.reinterpret(value, ty)));
        let before =
            self.f.add(Node::scalar(Op::Interlocked, ty, &[&[object], &values[..]].concat()).with(Data::Name(name)));
        Some(self.reinterpret(before, Scalar::Uint(ty.bits())))
    }
}
