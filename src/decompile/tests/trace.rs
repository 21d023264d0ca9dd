//! What a run did, and whether two runs did the same.

use std::collections::BTreeMap;

use crate::model::ir::{Data, Op, Scalar};

/// A variable, and the members and indices that lead into it.
pub type Path = Vec<u64>;

/// One lane.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Undefined,
    /// An integer or a bool.
    Bits(u64),
    /// The bits of a float. A bitcast keeps it one, so that it is still compared to a tolerance.
    Real(Scalar, u64),
    Object(Path),
}

impl Value {
    pub fn of(ty: Scalar, number: f64) -> Self {
        Self::Real(ty, ty.nearest(number))
    }

    pub fn bits(&self) -> Option<u64> {
        if let Self::Bits(bits) | Self::Real(_, bits) = *self { Some(bits) } else { None }
    }

    /// Whether a pass may put `after` in its place.
    pub fn allows(&self, after: &Self, tolerance: f64) -> bool {
        match (self, after) {
            (Self::Undefined, _) => true,
            (&Self::Real(ty, a), &Self::Real(other, b)) if ty == other => {
                let (a, b) = (ty.real(a), ty.real(b));
                a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= tolerance * a.abs().min(b.abs()).max(1.0)
            }
            _ => self == after || self.bits().is_some() && self.bits() == after.bits(),
        }
    }
}

/// A write other than a store, or the end of a run.
#[derive(Debug)]
pub struct Event {
    /// What was stored since the last event. Nothing can see the order of those stores.
    pub stored: BTreeMap<Path, Value>,
    pub op: Op,
    pub data: Data,
    pub operands: Vec<Value>,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub events: Vec<Event>,
    /// It is stopped if it takes too long, or if where it goes or stores is undefined.
    pub has_ended: bool,
}

impl Trace {
    /// Whether it wrote or returned a number.
    pub fn has_written(&self) -> bool {
        let mut values = self.events.iter().flat_map(|event| event.stored.values().chain(&event.operands));
        values.any(|value| value.bits().is_some())
    }

    /// The first thing that `after` does otherwise. `tolerance` is relative, and absolute below 1.
    pub fn difference(&self, after: &Self, tolerance: f64) -> Option<String> {
        let is_same = |(a, b): &(&Event, &Event)| {
            let mut values = a.stored.values().zip(b.stored.values()).chain(a.operands.iter().zip(&b.operands));
            (a.op, &a.data, a.operands.len()) == (b.op, &b.data, b.operands.len())
                && a.stored.keys().eq(b.stored.keys())
                && values.all(|(a, b)| a.allows(b, tolerance))
        };
        let first = self.events.iter().zip(&after.events).find(|pair| !is_same(pair));
        first.map(|(a, b)| format!("before: {a:x?}\n after: {b:x?}")).or_else(|| {
            let is_longer = after.events.len() > self.events.len();
            (after.events.len() < self.events.len() || self.has_ended && (is_longer || !after.has_ended))
                .then(|| format!("{} events became {}", self.events.len(), after.events.len()))
        })
    }
}
