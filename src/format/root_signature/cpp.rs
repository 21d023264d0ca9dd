//! A root signature as the C++ that builds it with the helpers of `d3dx12.h`.

use std::fmt::{Display, Write};

use super::{
    Parameter, ParameterKind, RangeFlags, RootDescriptorFlags, RootFlags, RootSignature, RootSignatureVersion,
    SamplerFlags, StaticSampler, Visibility,
};
use crate::base::words::float;

/// What makes a file of a root signature that C++ builds with calls.
pub const SAVE_BLOB: &str = "\
// After the call that serialises it, where blob is the ID3DBlob that it gave. This needs <fstream>.
std::ofstream(\"root-signature.cso\", std::ios::binary)
    .write(static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize());
";

/// A value of the enum `kind`, whose names start with `prefix`. An unknown one is a cast.
fn value(kind: &str, prefix: &str, name: Option<&str>, number: u32) -> String {
    match name {
        Some(name) => format!("D3D12_{prefix}_{}", name.to_ascii_uppercase()),
        None => format!("static_cast<D3D12_{kind}>({number:#x})"),
    }
}

/// The flags of the type that is `prefix` with an S. One that `d3d12.h` lacks is a cast.
fn flags(prefix: &str, names: &[(u32, &str)], bits: u64) -> Vec<String> {
    let name = |bit| names.iter().find(|row| row.0 == bit && !row.1.contains(char::is_lowercase)).map(|row| row.1);
    let set = (0..32).filter(|bit| bits >> bit & 1 != 0);
    let all = Vec::from_iter(set.map(|bit| value(&format!("{prefix}S"), prefix, name(bit), 1 << bit)));
    if all.is_empty() { vec![format!("D3D12_{prefix}_NONE")] } else { all }
}

fn visibility(own: Visibility) -> String {
    value("SHADER_VISIBILITY", "SHADER_VISIBILITY", own.name(), own.0)
}

fn number(value: f32) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    match float(value) {
        _ if value.is_nan() => "NAN".into(),
        _ if value.is_infinite() => format!("{sign}INFINITY"),
        _ if value.abs() == f32::MAX => format!("{sign}D3D12_FLOAT32_MAX"),
        text if text.contains(['.', 'e']) => text + "f",
        text => text + ".0f",
    }
}

/// A call, with its arguments in lines of a readable length. One that is `None` is left out.
fn call(out: &mut String, function: impl Display, arguments: impl IntoIterator<Item = Option<String>>) {
    const WIDTH: usize = 112;
    let mut line = format!("{function}(");
    for (at, argument) in arguments.into_iter().flatten().enumerate() {
        if at > 0 && line.len() + argument.len() > WIDTH {
            let _ = writeln!(out, "{},", std::mem::replace(&mut line, "    ".into()));
        } else if at > 0 {
            line += ", ";
        }
        line += &argument;
    }
    let _ = writeln!(out, "{line});");
}

/// `has_flags` from version 1.1 on.
fn write_parameter(out: &mut String, at: usize, own: &Parameter, has_flags: bool) {
    let text = |number: u32| Some(number.to_string());
    let (seen, init) = (Some(visibility(own.visibility)), |what: &str| format!("parameters[{at}].InitAs{what}"));
    let view = match own.kind {
        ParameterKind::TABLE => {
            if !own.ranges.is_empty() {
                let _ = writeln!(
                    out,
                    "CD3DX12_DESCRIPTOR_RANGE{} ranges{at}[{}];",
                    if has_flags { "1" } else { "" },
                    own.ranges.len()
                );
            }
            for (position, range) in own.ranges.iter().enumerate() {
                let kind =
                    Some(value("DESCRIPTOR_RANGE_TYPE", "DESCRIPTOR_RANGE_TYPE", range.kind.name(), range.kind.0));
                let count = range.count.map_or(Some("UINT_MAX".into()), text);
                let is_flagged = has_flags && (range.flags.0 != 0 || range.offset.is_some());
                let flags =
                    is_flagged.then(|| flags("DESCRIPTOR_RANGE_FLAG", RangeFlags::NAMES, range.flags.0).join(" | "));
                call(
                    out,
                    format!("ranges{at}[{position}].Init"),
                    [kind, count, text(range.register), text(range.space), flags, range.offset.and_then(text)],
                );
            }
            let ranges = if own.ranges.is_empty() { "nullptr".into() } else { format!("ranges{at}") };
            return call(out, init("DescriptorTable"), [text(own.ranges.len() as u32), Some(ranges), seen]);
        }
        ParameterKind::CONSTANTS => {
            return call(out, init("Constants"), [text(own.constants), text(own.register), text(own.space), seen]);
        }
        ParameterKind::CBV => "ConstantBufferView",
        ParameterKind::SRV => "ShaderResourceView",
        ParameterKind::UAV => "UnorderedAccessView",
        unknown => return *out += &format!("#error \"parameter {at} is of the unknown type {}\"\n", unknown.0),
    };
    let flags = has_flags.then(|| flags("ROOT_DESCRIPTOR_FLAG", RootDescriptorFlags::NAMES, own.flags.0).join(" | "));
    call(out, init(view), [text(own.register), text(own.space), flags, seen]);
}

/// Its arguments, up to the last that is not the default.
fn sampler_arguments(own: &StaticSampler) -> Vec<String> {
    let all = |own: &StaticSampler| {
        let [u, v, w] =
            own.address.map(|mode| value("TEXTURE_ADDRESS_MODE", "TEXTURE_ADDRESS_MODE", mode.name(), mode.0));
        vec![
            own.register.to_string(),
            value("FILTER", "FILTER", own.filter.name(), own.filter.0),
            u,
            v,
            w,
            number(own.mip_lod_bias),
            own.max_anisotropy.to_string(),
            value("COMPARISON_FUNC", "COMPARISON_FUNC", own.comparison.name(), own.comparison.0),
            value("STATIC_BORDER_COLOR", "STATIC_BORDER_COLOR", own.border_color.name(), own.border_color.0),
            number(own.min_lod),
            number(own.max_lod),
            visibility(own.visibility),
            own.space.to_string(),
            flags("SAMPLER_FLAG", SamplerFlags::NAMES, own.flags.0).join(" | "),
        ]
    };
    let (mut arguments, defaults) = (all(own), all(&StaticSampler::default()));
    arguments
        .truncate(arguments.iter().zip(&defaults).rposition(|(own, default)| own != default).unwrap_or(0).max(1) + 1);
    arguments
}

impl RootSignature {
    /// C++ statements that fill a `CD3DX12_VERSIONED_ROOT_SIGNATURE_DESC` called `desc`, and serialise it into `blob`.
    pub fn to_cpp(&self) -> String {
        let (mut out, version) = (String::new(), self.version);
        if !version.is_valid() {
            return format!("#error \"the root signature has the unknown version {}\"\n", version.0);
        }
        let (has_flags, is_newest) = (version != RootSignatureVersion::V1_0, version == RootSignatureVersion::V1_2);
        if !self.parameters.is_empty() {
            let _ = writeln!(
                out,
                "CD3DX12_ROOT_PARAMETER{} parameters[{}];",
                if has_flags { "1" } else { "" },
                self.parameters.len()
            );
            self.parameters.iter().enumerate().for_each(|(at, own)| write_parameter(&mut out, at, own, has_flags));
            out.push('\n');
        }
        if !self.static_samplers.is_empty() {
            let _ = writeln!(
                out,
                "CD3DX12_STATIC_SAMPLER_DESC{} samplers[{}];",
                if is_newest { "1" } else { "" },
                self.static_samplers.len()
            );
            for (at, own) in self.static_samplers.iter().enumerate() {
                call(&mut out, format!("samplers[{at}].Init"), sampler_arguments(own).into_iter().map(Some));
            }
            out.push('\n');
        }
        let flags = flags("ROOT_SIGNATURE_FLAG", RootFlags::NAMES, self.flags.0).join(" |\n    ");
        let _ = writeln!(
            out,
            "const D3D12_ROOT_SIGNATURE_FLAGS flags = {flags};\nCD3DX12_VERSIONED_ROOT_SIGNATURE_DESC desc;"
        );
        let list = |count: usize, name: &str| Some(format!("{count}, {}", if count == 0 { "nullptr" } else { name }));
        let lists = [
            list(self.parameters.len(), "parameters"),
            list(self.static_samplers.len(), "samplers"),
            Some("flags".into()),
        ];
        // Only the static form of `Init_1_2` exists.
        let init = if is_newest { "CD3DX12_VERSIONED_ROOT_SIGNATURE_DESC::" } else { "desc." };
        let version = version.to_string().replace('.', "_");
        call(&mut out, format!("{init}Init_{version}"), [is_newest.then(|| "desc".into())].into_iter().chain(lists));
        out + "\nMicrosoft::WRL::ComPtr<ID3DBlob> blob, error;\nHRESULT result = D3D12SerializeVersionedRootSignature(&desc, &blob, &error);\n"
    }
}
