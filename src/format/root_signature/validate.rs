//! The rules that a root signature must keep on its own.

use std::fmt::Display;

use super::{
    AddressMode, BorderColor, Comparison, MOST_DWORDS, Parameter, ParameterKind, Place, RangeFlags, RangeKind,
    RootFlags, RootSignature, SamplerFlags, Slot, StaticSampler, Visibility,
};
use crate::base::{
    Fault,
    fault::{Rule, rules},
    words::float,
};

rules! {
    UNKNOWN = Error 698 "root-unknown-value" "Use a value that Direct3D 12 defines.";
    RESERVED = Error 698 "root-reserved-space" "Use a register space below 0xFFFFFFF0.";
    MIXED = Error 698 "root-mixed-table" "Move the samplers to a table of their own.";
    EMPTY = Error 698 "root-empty-range" "Give the range at least one descriptor, or remove it.";
    OVERFLOW = Error 698 "root-range-overflow" "Shorten the range, or make it unbounded.";
    APPENDED = Error 698 "root-append-after-unbounded" "Give the range an explicit offset, or put the unbounded one last.";
    OVERLAP = Error 698 "root-overlap" "Change a register or a space, or make each visible to one different stage.";
    FLAGS = Error 698 "root-flags" "Keep one DATA flag and one DESCRIPTORS flag at most. Samplers take no DATA flag.";
    SAMPLER = Error 698 "root-static-sampler" "Change the sampler's state to one that Direct3D 12 allows.";
    TOO_LARGE = Error 698 "root-too-large" "Move root constants or root descriptors into a table.";
    LOCAL_TOO_LARGE = Error 698 "local-too-large" "Move root constants into a buffer.";
    LOCAL_VISIBILITY = Error 698 "local-visibility" "Remove the visibility.";
    LOCAL_FLAGS = Error 698 "local-flags" "Keep LOCAL_ROOT_SIGNATURE alone. The heap flags belong to the global root signature.";
    DENIED = Warning 0 "root-denied-visibility" "Remove the parameter or the DENY flag.";
}

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
/// A shader record's 4,096 bytes, less its identifier.
const MOST_LOCAL_BYTES: u64 = 4064;
/// The flags of graphics stages, and of the heaps.
const NOT_LOCAL_FLAGS: u64 = 0xf7f;
const DATA_FLAGS: u64 = 0b1110;

/// The faults of one parameter, range or sampler.
struct At<'a>(&'a mut Vec<Fault>, Place);

impl At<'_> {
    fn unless(&mut self, is_fine: bool, rule: Rule, what: impl Display) {
        if !is_fine {
            self.0.push(rule.fault(format!("{} {what}", self.1), &[self.1.subject()]));
        }
    }

    fn known(&mut self, is_valid: bool, what: &str, value: impl Display) {
        self.unless(is_valid, UNKNOWN, format_args!("has an unknown {what}: {value}"));
    }

    fn visibility(&mut self, visibility: Visibility, flags: RootFlags) {
        self.known(visibility.is_valid(), "visibility", visibility.0);
        self.unless(
            visibility == Visibility::ALL || !flags.contains(RootFlags::LOCAL),
            LOCAL_VISIBILITY,
            format_args!("is visible only to the {visibility} stage, but in a local root signature all must see it"),
        );
        let denied = visibility.deny_flag().is_some_and(|flag| flags.contains(flag));
        self.unless(
            !denied,
            DENIED,
            format_args!("is visible only to the {visibility} stage, which is denied root access"),
        );
    }

    fn data_flags(&mut self, bits: u64) {
        self.unless(
            (bits & DATA_FLAGS).count_ones() <= 1,
            FLAGS,
            format_args!("has several data flags: {}", RangeFlags(bits & DATA_FLAGS)),
        );
    }
}

impl RootSignature {
    /// Every fault for which Direct3D 12 would refuse it, and what is doubtful.
    pub fn validate(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        if !self.version.is_valid() {
            faults.push(UNKNOWN.fault(format!("the root signature has an unknown version: {}", self.version.0), &[]));
        }
        if !self.flags.is_valid() {
            faults.push(UNKNOWN.fault(format!("the root signature has an unknown flag: {}", self.flags), &[]));
        }
        if self.flags.contains(RootFlags::LOCAL) {
            check_local(&mut faults, self);
        } else if self.dwords() > MOST_DWORDS {
            faults.push(
                TOO_LARGE.fault(format!("the root signature takes {} DWORDs, and 64 are allowed", self.dwords()), &[]),
            );
        }
        for (number, parameter) in self.parameters.iter().enumerate() {
            let mut at = At(&mut faults, Place::Descriptor(number));
            at.known(parameter.kind.is_valid(), "type", parameter.kind.0);
            at.visibility(parameter.visibility, self.flags);
            at.known(parameter.flags.is_valid(), "flag", parameter.flags);
            at.data_flags(parameter.flags.0);
            if parameter.kind == ParameterKind::TABLE {
                check_table(&mut faults, number, parameter);
            }
        }
        for (number, sampler) in self.static_samplers.iter().enumerate() {
            let mut at = At(&mut faults, Place::StaticSampler(number));
            at.visibility(sampler.visibility, self.flags);
            check_sampler(&mut at, sampler);
        }
        let slots = self.slots();
        for slot in &slots {
            let what = format_args!("is in the reserved space {:#x}", slot.space);
            At(&mut faults, slot.place).unless(slot.space < FIRST_RESERVED_SPACE, RESERVED, what);
        }
        for (first, second) in overlaps(slots) {
            let [one, other] = [first, second].map(|slot| format!("{} ({})", slot.place, slot.registers()));
            faults.push(
                OVERLAP.fault(format!("{other} overlaps {one}"), &[second.place.subject(), first.place.subject()]),
            );
        }
        faults
    }

    /// Each of its slots that shares a register with one of `other`, with that one. Visibility does not count.
    pub(crate) fn overlaps_with(&self, other: &Self) -> Vec<(Slot, Slot)> {
        // As slots of one root signature, the two sides differ in their visibility and still see each other.
        let side = |root: &Self, visibility| root.slots().into_iter().map(move |slot| Slot { visibility, ..slot });
        let mut pairs = overlaps(side(self, Visibility::ALL).chain(side(other, Visibility::PIXEL)).collect());
        pairs.retain(|(a, b)| a.visibility != b.visibility);
        pairs.into_iter().map(|(a, b)| if a.visibility == Visibility::ALL { (a, b) } else { (b, a) }).collect()
    }
}

fn check_local(faults: &mut Vec<Fault>, root: &RootSignature) {
    let bytes = root.parameters.iter().fold(0u64, |end, parameter| match parameter.kind {
        ParameterKind::CONSTANTS => end + 4 * u64::from(parameter.constants),
        _ => end.next_multiple_of(8) + 8,
    });
    if bytes > MOST_LOCAL_BYTES {
        let message = format!("the local root signature takes {bytes} bytes, and {MOST_LOCAL_BYTES} are allowed");
        faults.push(LOCAL_TOO_LARGE.fault(message, &[]));
    }
    if root.flags.0 & NOT_LOCAL_FLAGS != 0 {
        let message = format!("the local root signature has {}", RootFlags(root.flags.0 & NOT_LOCAL_FLAGS));
        faults.push(LOCAL_FLAGS.fault(message, &[]));
    }
}

/// Each slot that overlaps an earlier one which the same stage sees, with that one.
fn overlaps(mut slots: Vec<Slot>) -> Vec<(Slot, Slot)> {
    slots.retain(|slot| slot.count != Some(0) && slot.visibility.is_valid());
    slots.sort_by_cached_key(|slot| (slot.class, Some(slot.space), Some(slot.register)));
    let mut pairs = Vec::new();
    for group in slots.chunk_by(|a, b| (a.class, a.space) == (b.class, b.space)) {
        // For each visibility, the slot that reaches furthest.
        let mut furthest: [Option<Slot>; 8] = [None; 8];
        for slot in group {
            let is_shared = |other: &Slot| {
                other.visibility == slot.visibility || other.visibility.min(slot.visibility) == Visibility::ALL
            };
            let reaching =
                furthest.iter().flatten().filter(|other| other.end() > slot.register.into() && is_shared(other));
            pairs.extend(reaching.map(|other| (*other, *slot)));
            if let Some(best) = furthest
                .get_mut(slot.visibility.0 as usize)
                .filter(|best| best.is_none_or(|best| best.end() < slot.end()))
            {
                *best = Some(*slot);
            }
        }
    }
    pairs
}

fn check_table(faults: &mut Vec<Fault>, number: usize, table: &Parameter) {
    let samplers = table.ranges.iter().filter(|range| range.kind == RangeKind::SAMPLER).count();
    let mut at = At(faults, Place::Descriptor(number));
    at.unless(samplers == 0 || samplers == table.ranges.len(), MIXED, "holds both samplers and other descriptors");
    for (position, (range, offset)) in table.ranges.iter().zip(table.range_offsets()).enumerate() {
        at.1 = Place::Range(number, position, offset);
        at.known(range.kind.is_valid(), "type", range.kind.0);
        at.known(range.flags.is_valid(), "flag", range.flags);
        at.unless(range.count != Some(0), EMPTY, "is empty");
        let fits = |start: u64| start + u64::from(range.count.unwrap_or(1)) <= 1 << 32;
        at.unless(fits(range.register.into()), OVERFLOW, "runs past the last register");
        at.unless(offset.is_none_or(fits), OVERFLOW, "runs past the largest offset in a table");
        at.unless(offset.is_some(), APPENDED, "is appended after an unbounded range");
        at.data_flags(range.flags.0);
        at.unless(
            range.kind != RangeKind::SAMPLER || range.flags.0 & DATA_FLAGS == 0,
            FLAGS,
            "holds samplers, but has a data flag",
        );
        for other in [RangeFlags::DATA_STATIC, RangeFlags::KEEP_BOUNDS_CHECKS] {
            let both = range.flags.contains(RangeFlags::DESCRIPTORS_VOLATILE | other);
            at.unless(!both, FLAGS, format_args!("has both DESCRIPTORS_VOLATILE and {other}"));
        }
    }
}

fn check_sampler(at: &mut At<'_>, sampler: &StaticSampler) {
    let StaticSampler { filter, comparison, border_color: border, mip_lod_bias: bias, min_lod, max_lod, flags, .. } =
        *sampler;
    at.known(filter.is_valid(), "filter", filter.0);
    sampler.address.iter().for_each(|mode| at.known(mode.is_valid(), "address mode", mode.0));
    at.known(border.is_valid(), "border colour", border.0);
    at.known(flags.is_valid(), "flag", flags);
    at.known(
        !filter.compares() || (comparison.is_valid() && comparison != Comparison::NONE),
        "comparison function",
        comparison.0,
    );
    at.unless(
        (-16.0..=15.99).contains(&bias),
        SAMPLER,
        format_args!("has a LOD bias of {}, outside -16 to 15.99", float(bias)),
    );
    at.unless(
        sampler.max_anisotropy <= 16,
        SAMPLER,
        format_args!("has an anisotropy of {}, above 16", sampler.max_anisotropy),
    );
    at.unless(!min_lod.is_nan() && !max_lod.is_nan(), SAMPLER, "has a LOD limit that is not a number");
    let is_float = [BorderColor::OPAQUE_BLACK, BorderColor::OPAQUE_WHITE].contains(&border);
    at.unless(
        !(is_float && flags.contains(SamplerFlags::UINT_BORDER_COLOR)),
        SAMPLER,
        format_args!("has UINT_BORDER_COLOR, but the float colour {border}"),
    );
    if flags.contains(SamplerFlags::NON_NORMALIZED_COORDINATES) {
        const START: &str = "has non-normalised coordinates, so";
        let is_plain = matches!(filter.0 & 0x7f, 0 | 0x14) && !filter.compares();
        at.unless(
            is_plain,
            SAMPLER,
            format_args!("{START} its filter must be MIN_MAG_MIP_POINT or MIN_MAG_LINEAR_MIP_POINT, not {filter}"),
        );
        at.unless(min_lod == 0.0 && max_lod == 0.0, SAMPLER, format_args!("{START} its LOD limits must be 0"));
        let is_clamped =
            sampler.address.iter().take(2).all(|mode| [AddressMode::CLAMP, AddressMode::BORDER].contains(mode));
        at.unless(is_clamped, SAMPLER, format_args!("{START} it must address u and v by CLAMP or BORDER"));
    }
}
