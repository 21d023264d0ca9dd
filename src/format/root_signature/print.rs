//! HLSL's root signature language, written. Arguments that have their default are left out.

use std::fmt;

use super::{
    Parameter, ParameterKind, Range, RootSignature, RootSignatureVersion, StaticSampler, Visibility, names::prefix,
};
use crate::base::{
    d3d::ResourceClass,
    macros::{name_of, set_bits},
};

/// An unknown bit is written as its value.
fn flags(names: &[(u32, &'static str)], mask: u64) -> String {
    let name = |bit| name_of(names, bit).map_or_else(|| (1u64 << bit).to_string(), String::from);
    if mask == 0 { "0".into() } else { set_bits(mask).map(name).collect::<Vec<_>>().join(" | ") }
}

fn named(prefix: &str, name: Option<&str>, number: u32) -> String {
    name.map_or_else(|| number.to_string(), |name| format!("{prefix}{}", name.to_ascii_uppercase()))
}

struct Arguments(Vec<String>);

impl Arguments {
    fn new(class: Option<ResourceClass>, register: u32) -> Self {
        Self(vec![format!("{}{register}", class.map_or('?', ResourceClass::letter))])
    }

    fn add(&mut self, differs: bool, name: &str, value: &dyn fmt::Display) {
        self.0.extend(differs.then(|| format!("{name} = {value}")));
    }

    fn visibility(&mut self, visibility: Visibility) {
        self.add(
            visibility != Visibility::ALL,
            "visibility",
            &named(prefix::VISIBILITY, visibility.name(), visibility.0),
        );
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, name: &dyn fmt::Display) -> fmt::Result {
        write!(f, "{name}({})", self.0.join(", "))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut arguments = Arguments::new(self.kind.class(), self.register);
        arguments.add(
            self.count != Some(1),
            "numDescriptors",
            &self.count.map_or("unbounded".into(), |count| count.to_string()),
        );
        arguments.add(self.space != 0, "space", &self.space);
        arguments.add(self.offset.is_some(), "offset", &self.offset.unwrap_or(0));
        arguments.add(self.flags.0 != 0, "flags", &flags(super::RangeFlags::NAMES, self.flags.0));
        arguments.write(f, &self.kind)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut arguments = Arguments::new(self.kind.class(), self.register);
        match self.kind {
            ParameterKind::TABLE => arguments.0 = self.ranges.iter().map(Range::to_string).collect(),
            ParameterKind::CONSTANTS => arguments.0.insert(0, format!("num32BitConstants = {}", self.constants)),
            _ => {}
        }
        arguments.add(self.space != 0, "space", &self.space);
        arguments.add(self.flags.0 != 0, "flags", &flags(super::RootDescriptorFlags::NAMES, self.flags.0));
        arguments.visibility(self.visibility);
        if self.ranges.len() > 1 {
            return write!(f, "{}(\n    {})", self.kind, arguments.0.join(",\n    "));
        }
        arguments.write(f, &self.kind)
    }
}

impl fmt::Display for StaticSampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = Self::default();
        let mut arguments = Arguments::new(Some(ResourceClass::Sampler), self.register);
        let Self { filter, comparison, border_color: border, .. } = *self;
        arguments.add(filter != usual.filter, "filter", &named(prefix::FILTER, filter.name(), filter.0));
        for (name, mode) in ["addressU", "addressV", "addressW"].into_iter().zip(self.address) {
            arguments.add(!usual.address.contains(&mode), name, &named(prefix::ADDRESS, mode.name(), mode.0));
        }
        arguments.add(self.max_anisotropy != usual.max_anisotropy, "maxAnisotropy", &self.max_anisotropy);
        arguments.add(
            comparison != usual.comparison,
            "comparisonFunc",
            &named(prefix::COMPARISON, comparison.name(), comparison.0),
        );
        arguments.add(border != usual.border_color, "borderColor", &named(prefix::BORDER, border.name(), border.0));
        let floats = [self, &usual].map(|sampler| [sampler.mip_lod_bias, sampler.min_lod, sampler.max_lod]);
        let [own, usual] = floats;
        for (name, (own, usual)) in ["mipLODBias", "minLOD", "maxLOD"].into_iter().zip(own.into_iter().zip(usual)) {
            // The shortest form of the largest float is a little above it, which DXC refuses.
            let text = if own.abs() == f32::MAX { format!("{own:.9e}") } else { format!("{own:?}") };
            arguments.add(own.to_bits() != usual.to_bits(), name, &text);
        }
        arguments.add(self.space != 0, "space", &self.space);
        arguments.visibility(self.visibility);
        arguments.add(self.flags.0 != 0, "flags", &flags(super::SamplerFlags::NAMES, self.flags.0));
        arguments.write(f, &"StaticSampler")
    }
}

impl fmt::Display for RootSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items: Vec<String> = self.parameters.iter().map(Parameter::to_string).collect();
        items.extend(self.static_samplers.iter().map(StaticSampler::to_string));
        if self.flags.0 != 0 || items.is_empty() {
            items.insert(0, format!("RootFlags({})", flags(super::RootFlags::NAMES, self.flags.0)));
        }
        f.write_str(&items.join(",\n"))
    }
}

impl RootSignature {
    /// The text as a `#define` of string pieces, ready for `[RootSignature(NAME)]`.
    ///
    /// For version 1.0, a comment before it says how to keep that version.
    pub fn to_define(&self, name: &str) -> String {
        let lines: Vec<String> = self.to_string().lines().map(|line| format!("    \"{line}\"")).collect();
        let note = self.version_note().map(|note| format!("// {}\n", note.replace(". ", ".\n// "))).unwrap_or_default();
        format!("{note}#define {name} \\\n{}", lines.join(" \\\n"))
    }

    /// What someone who copies the text must know, since the language cannot say its version.
    #[doc(hidden)]
    pub fn version_note(&self) -> Option<&'static str> {
        (self.version == RootSignatureVersion::V1_0).then_some(
            "This is version 1.0, and text is read as 1.1, where descriptors and data are not volatile by default. \
            To keep it, give DXC -force-rootsig-ver rootsig_1_0 or -T rootsig_1_0, and dxlens --version 1.0.",
        )
    }
}
