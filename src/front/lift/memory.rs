//! Loads, stores and atomics at an address, whatever type the memory there has.

use super::{
    Lifter,
    layouts::{Key, Level},
    offsets::Sum,
    places::{Address, Leaf},
};
use crate::model::ir::{Access, Data, Effect, Node, Numeric, Op, Ref, Scalar, Subject, Type};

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
        access: Access,
        perform: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let done = perform(self);
        if let Some(Key::Binding(binding)) = address.key.filter(|_| self.is_survey) {
            let is_dynamic = !address.offset.terms.is_empty();
            let offset = if is_dynamic { self.first_offset(address) } else { Some(address.offset.constant as u32) };
            if offset.is_some_and(|offset| offset != address.offset.constant as u32) {
                self.f.touch(Subject::AnyArray { binding }, Access::Escape);
            }
            let subject = offset.map(|offset| Subject::Component { binding, offset, is_dynamic });
            self.f.touch(subject.unwrap_or(Subject::Anywhere { binding }), access);
        }
        if let Some(key) = address.key {
            self.layouts.observe(key, &address.offset, scalar);
            if done.is_none() {
                self.layouts.miss(key, None);
            }
        }
        done
    }

    /// Ends the touches of one access to a buffer.
    pub(super) fn touch_resource(&mut self, address: &Address, access: Access) {
        if matches!(address.key, Some(Key::Binding(_) | Key::Heap(..))) {
            self.f.touch_object(address.object, access);
        }
    }

    /// In memory that is taken for words, an offset that is no sum of words is divided.
    fn in_words(&mut self, address: &Address, scalar: Scalar) -> Address {
        let is_raw = address.key.is_some_and(|key| self.layouts.level(key) == Level::Raw);
        let is_needed =
            is_raw && self.size_of(scalar) >= 4 && !address.offset.terms.is_empty() && self.leaf(address).is_none();
        let Some(first) =
            is_needed.then(|| self.leaf(&Address { offset: Sum::default(), ..address.clone() })).flatten()
        else {
            return address.clone();
        };
        let (ty, total) = (Scalar::UINT, address.offset.build(&mut self.f));
        let [two, three, four] = [2, 3, 4].map(|bits| self.f.constant(ty, bits));
        let [word, row] =
            [two, four].map(|by| self.f.add(Node::scalar(Op::ShiftRight, ty, &[total, by]).signed(false)));
        let has_rows = first.numeric.columns == 4
            && self.f.nodes[first.object.node].op == Op::Index
            && first.object != address.object;
        let terms =
            if has_rows { vec![(row, 16), (self.f.apply(Op::BitAnd, ty, &[word, three]), 4)] } else { vec![(word, 4)] };
        Address { offset: Sum { terms, constant: 0 }, ..address.clone() }
    }

    /// Whether an address lies outside a shader's own array. An unrolled loop has such rounds, and never runs them.
    fn is_outside(&self, address: &Address) -> bool {
        let is_own = matches!((address.key, &address.ty), (None | Some(Key::Global(_)), Type::Array(1.., ..)));
        is_own
            && address
                .offset
                .as_constant()
                .is_some_and(|at| !(0..address.ty.size(&self.out.structs).into()).contains(&at))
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
        if self.is_outside(address) {
            return self.f.constant(scalar, 0);
        }
        let address = &self.in_words(address, scalar);
        let value = self.tracked(address, scalar, Access::Read, |this| this.try_read(address, scalar));
        let value = value.unwrap_or_else(|| self.unexpressed("load", scalar));
        self.f.remember(value);
        value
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

    /// Two lanes that are the halves of one component are written as that.
    pub(super) fn write_lanes(&mut self, address: &Address, lanes: &[Ref], scalar: Scalar) {
        let (size, mut lanes) =
            (self.size_of(scalar), (0..).zip(lanes.iter().copied()).filter(|lane| lane.1 != Ref::default()).peekable());
        while let Some((at, lane)) = lanes.next() {
            let address = address.plus(at * size);
            let whole =
                self.leaf(&address).filter(|leaf| leaf.byte == 0 && leaf.numeric.size == 8 && scalar == Scalar::UINT);
            match whole.and_then(|leaf| Some((leaf.numeric.scalar, lanes.next_if(|next| next.0 == at + 1)?.1))) {
                Some((wide, high)) => {
                    let value = self.joined([lane, high], wide);
                    self.write(&address, value, wide);
                }
                None => self.write(&address, lane, scalar),
            }
        }
        self.touch_resource(address, Access::Write);
    }

    fn write(&mut self, address: &Address, value: Ref, scalar: Scalar) {
        let address = &self.in_words(address, scalar);
        if !self.is_outside(address)
            && self.tracked(address, scalar, Access::Write, |this| this.try_write(address, value, scalar)).is_none()
        {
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
        let address = &self.in_words(address, scalar);
        let done = self.tracked(address, scalar, Access::Atomic, |this| {
            let leaf =
                this.leaf(address).filter(|leaf| leaf.byte == 0 && leaf.numeric.scalar.bits() == scalar.bits())?;
            let object = match leaf.numeric.lanes() {
                1 if leaf.numeric.rows == 0 => leaf.object,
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
        self.touch_resource(address, Access::Atomic);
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
