//! The registers that a root signature binds, whatever binds them.

use std::fmt;

use super::{ParameterKind, RootSignature, Visibility};
use crate::base::{
    Subject,
    d3d::{self, ResourceClass},
};

/// What binds some registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The root constants at this parameter.
    Constants(usize),
    /// The root descriptor at this parameter.
    Descriptor(usize),
    /// A parameter, the position of a range in its table, and where that starts if it is known.
    Range(usize, usize, Option<u64>),
    /// The static sampler at this position.
    StaticSampler(usize),
}

impl Place {
    /// The parameter or the static sampler.
    pub fn subject(self) -> Subject {
        match self {
            Self::Constants(parameter) | Self::Descriptor(parameter) | Self::Range(parameter, ..) => {
                Subject::Parameter { parameter }
            }
            Self::StaticSampler(sampler) => Subject::StaticSampler { sampler },
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constants(parameter) | Self::Descriptor(parameter) => write!(f, "parameter {parameter}"),
            Self::Range(parameter, range, _) => write!(f, "range {range} of parameter {parameter}"),
            Self::StaticSampler(sampler) => write!(f, "static sampler {sampler}"),
        }
    }
}

/// Consecutive registers of one class and space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// Their class.
    pub class: ResourceClass,
    /// Their space.
    pub space: u32,
    /// The first.
    pub register: u32,
    /// How many there are. `None` if unbounded.
    pub count: Option<u32>,
    /// Which stages see them.
    pub visibility: Visibility,
    /// What binds them.
    pub place: Place,
}

impl Slot {
    /// The register after its last.
    pub fn end(&self) -> u64 {
        self.count.map_or(1 << 32, |count| u64::from(self.register) + u64::from(count))
    }

    /// Its registers in words, such as `t4…t7, space1`.
    pub fn registers(&self) -> String {
        d3d::registers(self.class, self.space, self.register, self.count)
    }
}

impl RootSignature {
    /// Everything that it binds, in order. Kinds that dxlens does not know are left out.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (number, parameter) in self.parameters.iter().enumerate() {
            let (space, register, visibility) = (parameter.space, parameter.register, parameter.visibility);
            let place = if parameter.kind == ParameterKind::CONSTANTS {
                Place::Constants(number)
            } else {
                Place::Descriptor(number)
            };
            slots.extend(parameter.kind.class().map(|class| Slot {
                class,
                space,
                register,
                count: Some(1),
                visibility,
                place,
            }));
            for (position, (range, offset)) in parameter.ranges.iter().zip(parameter.range_offsets()).enumerate() {
                let (space, register, count, place) =
                    (range.space, range.register, range.count, Place::Range(number, position, offset));
                slots.extend(range.kind.class().map(|class| Slot { class, space, register, count, visibility, place }));
            }
        }
        for (number, sampler) in self.static_samplers.iter().enumerate() {
            let (space, register, visibility, place) =
                (sampler.space, sampler.register, sampler.visibility, Place::StaticSampler(number));
            slots.push(Slot { class: ResourceClass::Sampler, space, register, count: Some(1), visibility, place });
        }
        slots
    }
}
