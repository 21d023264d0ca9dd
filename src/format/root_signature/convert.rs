//! Conversion between versions.

use std::mem::take;

use super::{
    ParameterKind, RangeFlags, RangeKind, RootDescriptorFlags, RootSignature, RootSignatureVersion as Version,
};

/// What version 1.0 assumes of every range.
fn volatile(kind: RangeKind) -> RangeFlags {
    RangeFlags::DESCRIPTORS_VOLATILE
        | if kind == RangeKind::SAMPLER { RangeFlags(0) } else { RangeFlags::DATA_VOLATILE }
}

impl RootSignature {
    /// Changes the version. Returns a sentence for each flag that the new one cannot hold.
    ///
    /// Version 1.0 takes descriptors and data to be volatile, so leaving it sets the flags that say so.
    pub fn convert(&mut self, version: Version) -> Vec<String> {
        let leaves_1_0 = self.version == Version::V1_0 && version != Version::V1_0;
        let mut dropped = Vec::new();
        for (number, parameter) in self.parameters.iter_mut().enumerate() {
            if version == Version::V1_0 {
                let lost = RootDescriptorFlags(take(&mut parameter.flags).0 & !RootDescriptorFlags::DATA_VOLATILE.0);
                dropped.extend((lost.0 != 0).then(|| format!("parameter {number} loses {lost}")));
            } else if leaves_1_0 && parameter.kind.class().is_some() && parameter.kind != ParameterKind::CONSTANTS {
                parameter.flags = RootDescriptorFlags::DATA_VOLATILE;
            }
            for (position, range) in parameter.ranges.iter_mut().enumerate() {
                if version == Version::V1_0 {
                    let lost = RangeFlags(take(&mut range.flags).0 & !volatile(range.kind).0);
                    dropped
                        .extend((lost.0 != 0).then(|| format!("range {position} of parameter {number} loses {lost}")));
                } else if leaves_1_0 {
                    range.flags = volatile(range.kind);
                }
            }
        }
        for (number, sampler) in self.static_samplers.iter_mut().enumerate().filter(|_| version != Version::V1_2) {
            let lost = take(&mut sampler.flags);
            dropped.extend((lost.0 != 0).then(|| format!("static sampler {number} loses {lost}")));
        }
        self.version = version;
        dropped
    }
}
