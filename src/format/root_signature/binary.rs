//! The serialised form, which is the `RTS0` part.
//!
//! A header gives the version, the count and offset of the parameters and of the static samplers, and the flags.
//! Each parameter points to its own record, and a table's to its ranges. DXC writes those records in order after the
//! parameters, and the samplers last. Version 1.1 adds flags to descriptors and ranges, and 1.2 to samplers.

use super::{Parameter, ParameterKind, Range, RootSignature, RootSignatureVersion as Version, StaticSampler};
use crate::{
    base::{Result, limits::ROOT_ITEMS, reader::Reader, stated::Stated},
    format::container::{self, Part, PartName},
};

const HEADER_SIZE: usize = 24;
const PARAMETER_SIZE: usize = 12;

/// `u32::MAX` stands for unbounded, and for appended.
fn unless_max(value: u32) -> Option<u32> {
    (value != u32::MAX).then_some(value)
}

impl Part<'_> {
    /// Reads an `RTS0` part.
    pub fn root_signature(&self) -> Result<RootSignature> {
        RootSignature::read(self.reader())
    }
}

impl RootSignature {
    /// Reads the serialised form, without a container. [`open`](crate::open) reads one that has a container.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(Reader::new(bytes, 0))
    }

    pub(crate) fn read(whole: Reader<'_>) -> Result<Self> {
        let mut header = whole;
        let version: Version = header.named("version")?;
        if !version.is_valid() {
            return Err(whole.malformed(format!("the root signature has the unknown version number {}", version.0)));
        }
        let parameters = (header.stated("parameter count")?, header.stated("offset of the parameters")?);
        let samplers = (header.stated("static sampler count")?, header.stated("offset of the static samplers")?);
        let flags = header.named("flags")?;
        let mut items = 0;
        let mut list = |name, place: (Stated, Stated), stride: u64| {
            items += place.0.value;
            place.0.map(|_| items).within(ROOT_ITEMS)?;
            let list = whole.at_list(name, place, stride.into())?;
            list.room_for(name, place.0, stride).map(|_| list)
        };
        let sampler_size = if version == Version::V1_2 { 56 } else { 52 };
        let mut sampler_list = list("static samplers", samplers, sampler_size)?;
        let has_flags = version != Version::V1_0;
        let parameters = list("parameters", parameters, 12)?.records("parameter", parameters.0, 12, |record| {
            let (kind, visibility) = (record.named("type")?, record.named("visibility")?);
            let mut parameter = Parameter { kind, visibility, ..Parameter::default() };
            let offset = record.stated("offset of its record")?;
            let mut own = whole.at_item("a parameter's record", offset, if kind.is_valid() { 8 } else { 0 })?;
            if kind == ParameterKind::TABLE {
                let ranges = (own.stated("range count")?, own.stated("offset of the ranges")?);
                let stride = if has_flags { 24 } else { 20 };
                parameter.ranges = list("ranges", ranges, stride)?
                    .records("range", ranges.0, stride, |row| read_range(row, has_flags))?;
            } else if kind.is_valid() {
                (parameter.register, parameter.space) = (own.u32("register")?, own.u32("space")?);
                if kind == ParameterKind::CONSTANTS {
                    parameter.constants = own.u32("constant count")?;
                } else if has_flags {
                    parameter.flags = own.named("flags")?;
                }
            }
            Ok(parameter)
        })?;
        let static_samplers = sampler_list.records("static sampler", samplers.0, sampler_size, read_sampler)?;
        Ok(Self { version, flags, parameters, static_samplers })
    }

    /// Where the parameters start in the serialised form.
    pub fn parameters_offset(&self) -> usize {
        HEADER_SIZE
    }

    /// Where the static samplers start.
    pub fn static_samplers_offset(&self) -> usize {
        let records = self.parameters.iter().map(|parameter| PARAMETER_SIZE + 4 * self.record(parameter, 0).len());
        HEADER_SIZE + records.sum::<usize>()
    }

    /// The size of the serialised form.
    pub fn serialized_size(&self) -> usize {
        let samplers = self.static_samplers.iter().map(|sampler| 4 * self.sampler_record(sampler).len());
        self.static_samplers_offset() + samplers.sum::<usize>()
    }

    /// The serialised form, as DXC writes it. Flags that its version lacks are left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![self.version.0, self.parameters.len() as u32, HEADER_SIZE as u32];
        words.extend([self.static_samplers.len() as u32, self.static_samplers_offset() as u32, self.flags.0 as u32]);
        let mut records = Vec::new();
        for parameter in &self.parameters {
            let offset = (HEADER_SIZE + PARAMETER_SIZE * self.parameters.len() + 4 * records.len()) as u32;
            words.extend([parameter.kind.0, parameter.visibility.0, offset]);
            records.extend(self.record(parameter, offset));
        }
        records.extend(self.static_samplers.iter().flat_map(|sampler| self.sampler_record(sampler)));
        words.into_iter().chain(records).flat_map(u32::to_le_bytes).collect()
    }

    /// The serialised form in a signed container, as `CreateRootSignature` takes it.
    pub fn to_container(&self) -> Vec<u8> {
        container::around(PartName::RTS0, &self.to_bytes())
    }

    /// A parameter's own record, which lies at `offset`.
    fn record(&self, parameter: &Parameter, offset: u32) -> Vec<u32> {
        let flags = |bits: u64| (self.version != Version::V1_0).then_some(bits as u32);
        let mut words = vec![parameter.register, parameter.space];
        match parameter.kind {
            ParameterKind::CONSTANTS => words.push(parameter.constants),
            ParameterKind::TABLE => {
                words = vec![parameter.ranges.len() as u32, offset + 8];
                for range in &parameter.ranges {
                    words.extend([range.kind.0, range.count.unwrap_or(u32::MAX), range.register, range.space]);
                    words.extend(flags(range.flags.0).into_iter().chain([range.offset.unwrap_or(u32::MAX)]));
                }
            }
            _ => words.extend(flags(parameter.flags.0)),
        }
        words
    }

    fn sampler_record(&self, sampler: &StaticSampler) -> Vec<u32> {
        let mut words = vec![sampler.filter.0];
        words.extend(sampler.address.map(|mode| mode.0));
        words.extend([sampler.mip_lod_bias.to_bits(), sampler.max_anisotropy, sampler.comparison.0]);
        words.extend([sampler.border_color.0, sampler.min_lod.to_bits(), sampler.max_lod.to_bits()]);
        words.extend([sampler.register, sampler.space, sampler.visibility.0]);
        words.extend((self.version == Version::V1_2).then_some(sampler.flags.0 as u32));
        words
    }
}

fn read_range(record: &mut Reader<'_>, has_flags: bool) -> Result<Range> {
    Ok(Range {
        kind: record.named("type")?,
        count: unless_max(record.u32("descriptor count")?),
        register: record.u32("first register")?,
        space: record.u32("space")?,
        flags: if has_flags { record.named("flags")? } else { Default::default() },
        offset: unless_max(record.u32("offset in the table")?),
    })
}

fn read_sampler(record: &mut Reader<'_>) -> Result<StaticSampler> {
    Ok(StaticSampler {
        filter: record.named("filter")?,
        address: [record.named("address u")?, record.named("address v")?, record.named("address w")?],
        mip_lod_bias: record.f32("LOD bias")?,
        max_anisotropy: record.u32("largest anisotropy")?,
        comparison: record.named("comparison")?,
        border_color: record.named("border colour")?,
        min_lod: record.f32("least LOD")?,
        max_lod: record.f32("greatest LOD")?,
        register: record.u32("register")?,
        space: record.u32("space")?,
        visibility: record.named("visibility")?,
        flags: record.optional(|record| record.named("flags"))?.unwrap_or_default(),
    })
}
