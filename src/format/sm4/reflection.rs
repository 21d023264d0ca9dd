//! `RDEF`: bindings and buffer layouts.
//!
//! From Shader Model 5.0 on a second header states the size of each kind of record. 5.1 adds a space and a range id to
//! each binding.

use super::{VariableType, types::Pool};
use crate::{
    base::{
        Result,
        d3d::Version,
        limits::Budget,
        macros::{flag_set, open_enum},
        reader::{Reader, Strings},
    },
    format::container::Part,
};

flag_set! {
    /// What FXC was asked to do (`D3DCOMPILE_*`). With neither optimisation bit, the level is 1.
    CompileFlags {
        DEBUG = 0 "debug",
        SKIP_VALIDATION = 1 "skip validation",
        SKIP_OPTIMIZATION = 2 "skip optimization",
        ROW_MAJOR = 3 "row-major matrices",
        COLUMN_MAJOR = 4 "column-major matrices",
        PARTIAL_PRECISION = 5 "partial precision",
        VS_SOFTWARE = 6 "software vertex shader",
        PS_SOFTWARE = 7 "software pixel shader",
        NO_PRESHADER = 8 "no preshader",
        AVOID_FLOW_CONTROL = 9 "avoid flow control",
        PREFER_FLOW_CONTROL = 10 "prefer flow control",
        STRICT = 11 "strict",
        BACKWARDS_COMPATIBLE = 12 "backwards compatible",
        IEEE_STRICT = 13 "IEEE strict",
        OPTIMIZATION_LOW_BIT = 14 "optimization level 0 or 2",
        OPTIMIZATION_HIGH_BIT = 15 "optimization level 2 or 3",
        WARNINGS_ARE_ERRORS = 18 "warnings are errors",
        RESOURCES_MAY_ALIAS = 19 "resources may alias",
        UNBOUNDED_TABLES = 20 "unbounded descriptor tables",
        ALL_RESOURCES_BOUND = 21 "all resources bound",
        NAME_FOR_SOURCE = 22 "debug name for source",
        NAME_FOR_BINARY = 23 "debug name for binary",
    }
}

open_enum! {
    /// What a binding is (`D3D_SHADER_INPUT_TYPE`).
    BindingKind {
        CBUFFER = 0 "cbuffer",
        TBUFFER = 1 "tbuffer",
        TEXTURE = 2 "texture",
        SAMPLER = 3 "sampler",
        RW_TYPED = 4 "typed UAV",
        STRUCTURED = 5 "StructuredBuffer",
        RW_STRUCTURED = 6 "RWStructuredBuffer",
        BYTE_ADDRESS = 7 "ByteAddressBuffer",
        RW_BYTE_ADDRESS = 8 "RWByteAddressBuffer",
        APPEND = 9 "AppendStructuredBuffer",
        CONSUME = 10 "ConsumeStructuredBuffer",
        RW_STRUCTURED_WITH_COUNTER = 11 "RWStructuredBuffer with counter",
    }
}

impl BindingKind {
    /// The class of its registers.
    pub fn class(self) -> crate::base::d3d::ResourceClass {
        use crate::base::d3d::ResourceClass;
        match self {
            Self::CBUFFER => ResourceClass::Cbv,
            Self::SAMPLER => ResourceClass::Sampler,
            Self::TBUFFER | Self::TEXTURE | Self::STRUCTURED | Self::BYTE_ADDRESS => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        }
    }
}

/// One binding.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoundResource {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: BindingKind,
    /// A `D3D_RESOURCE_RETURN_TYPE`.
    pub return_type: u32,
    /// A `D3D_SRV_DIMENSION`.
    pub dimension: u32,
    /// A texture's sample count, or a structured buffer's stride.
    pub samples: u32,
    /// Its first register.
    pub register: u32,
    /// How many registers it takes, or 0 if unbounded.
    pub count: u32,
    /// `D3D_SHADER_INPUT_FLAGS`: bit 1 for a comparison sampler, and in bits 2 and 3 a texel's components less one.
    pub flags: u32,
    /// Its space and range id, in Shader Model 5.1.
    pub space_and_id: Option<(u32, u32)>,
}

/// One variable of a buffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Where it starts.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    /// `D3D_SHADER_VARIABLE_FLAGS`: bit 1 says that it is used.
    pub flags: u32,
    /// Its type.
    pub ty: VariableType,
    /// The words of its initial value.
    pub default: Option<Vec<u32>>,
    /// Its first texture and their count, and the same for samplers. From Shader Model 5.0 on.
    pub resources: Option<[u32; 4]>,
}

/// A cbuffer, a tbuffer, the interface pointers, or a structured buffer's element.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConstantBuffer {
    /// Its name.
    pub name: String,
    /// Its variables.
    pub variables: Vec<Variable>,
    /// Its size in bytes.
    pub size: u32,
    /// Bit 0 says that its author gave it a register.
    pub flags: u32,
    /// Which of the four it is, from 0.
    pub kind: u32,
}

/// The `RDEF` part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// The shader model.
    pub version: Version,
    /// How it was compiled.
    pub flags: CompileFlags,
    /// How the compiler named itself.
    pub creator: String,
    /// The bindings.
    pub bindings: Vec<BoundResource>,
    /// The buffers' layouts.
    pub buffers: Vec<ConstantBuffer>,
}

impl Part<'_> {
    /// Reads an `RDEF` part.
    pub fn reflection(&self) -> Result<Reflection> {
        let mut header = self.reader();
        let (strings, budget) = (Strings::new(self.data), Budget::for_input(self.data.len()));
        let mut pool = Pool { whole: header, strings, budget, sizes: [24, 32, 24, 16, 12].map(Into::into) };
        let buffers = (header.stated("buffer count")?, header.stated("offset of the buffers")?);
        let bindings = (header.stated("binding count")?, header.stated("offset of the bindings")?);
        let (minor, major) = (header.u8("minor version")?, header.u8("major version")?);
        header.u16("program type")?;
        let flags = header.named("compile flags")?;
        let creator = pool.strings.read(&mut header, "creator")?.into();
        // A library of Shader Model 4 has the second header too.
        if major >= 5 || header.rest().starts_with(b"RD11") {
            header.hex::<4>("magic")?;
            header.u32("header size")?;
            for (size, name) in
                pool.sizes.iter_mut().zip(["buffer size", "binding size", "variable size", "type size", "member size"])
            {
                *size = header.stated(name)?;
            }
            header.u32("interface slots")?;
        }
        let [buffer_size, binding_size, ..] = pool.sizes;
        Ok(Reflection {
            version: Version::new(major.into(), minor.into()),
            flags,
            creator,
            bindings: pool.records("binding", bindings, binding_size, |record| read_binding(record, &pool))?,
            buffers: pool.records("buffer", buffers, buffer_size, |record| read_buffer(record, &pool))?,
        })
    }
}

fn read_binding(record: &mut Reader<'_>, pool: &Pool<'_>) -> Result<BoundResource> {
    Ok(BoundResource {
        name: pool.name(record)?,
        kind: record.named("type")?,
        return_type: record.u32("return type")?,
        dimension: record.u32("dimension")?,
        samples: record.u32("samples or stride")?,
        register: record.u32("register")?,
        count: record.u32("count")?,
        flags: record.u32("flags")?,
        space_and_id: record.optional(|record| Ok((record.u32("space")?, record.u32("range id")?)))?,
    })
}

fn read_buffer(record: &mut Reader<'_>, pool: &Pool<'_>) -> Result<ConstantBuffer> {
    let (name, [_, _, variable_size, ..]) = (pool.name(record)?, pool.sizes);
    let variables = (record.stated("variable count")?, record.stated("offset of the variables")?);
    let (size, flags, kind) = (record.u32("size")?, record.u32("flags")?, record.u32("type")?);
    let variables = pool.records("variable", variables, variable_size, |record| {
        let (name, offset, size, flags) =
            (pool.name(record)?, record.u32("offset")?, record.stated("size")?, record.u32("flags")?);
        let ty = pool.read_type(record, 0)?;
        let default = match record.stated("offset of the default")? {
            at if at.value == 0 => None,
            at => {
                let count = size.map(|size| size / 4);
                let words = pool.whole.at_list("default", (count, at), 4.into())?.stated_words("default", count)?;
                pool.budget.spend(words.len().saturating_mul(16))?;
                Some(words)
            }
        };
        let resources = record.optional(|record| {
            Ok([
                record.u32("first texture")?,
                record.u32("textures")?,
                record.u32("first sampler")?,
                record.u32("samplers")?,
            ])
        })?;
        Ok(Variable { name, offset, size: size.get(), flags, ty, default, resources })
    })?;
    Ok(ConstantBuffer { name, variables, size, flags, kind })
}
