//! The parts of a ray tracing state object that a library declares.

use super::tables::Pools;
use crate::base::{
    Result,
    macros::{apply, flag_set, model, open_enum},
    reader::Reader,
};

open_enum! {
    /// What a subobject is.
    SubobjectKind {
        STATE_OBJECT_CONFIG = 0 "StateObjectConfig",
        GLOBAL_ROOT_SIGNATURE = 1 "GlobalRootSignature",
        LOCAL_ROOT_SIGNATURE = 2 "LocalRootSignature",
        ASSOCIATION = 8 "SubobjectToExportsAssociation",
        SHADER_CONFIG = 9 "RaytracingShaderConfig",
        PIPELINE_CONFIG = 10 "RaytracingPipelineConfig",
        HIT_GROUP = 11 "HitGroup",
        PIPELINE_CONFIG_1 = 12 "RaytracingPipelineConfig1",
    }
}

open_enum! {
    /// What a hit group's geometry is.
    HitGroupKind {
        TRIANGLE = 0 "Triangle",
        PROCEDURAL = 1 "ProceduralPrimitive",
    }
}

flag_set! {
    /// What a state object allows.
    StateObjectFlags {
        LOCAL_DEPENDENCIES_ON_EXTERNAL = 0 "AllowLocalDependenciesOnExternalDefinitions",
        EXTERNAL_DEPENDENCIES_ON_LOCAL = 1 "AllowExternalDependenciesOnLocalDefinitions",
        ADDITIONS = 2 "AllowStateObjectAdditions",
    }
}

flag_set! {
    /// The flags of a ray tracing pipeline.
    RayPipelineFlags {
        SKIP_TRIANGLES = 8 "SkipTriangles",
        SKIP_PROCEDURAL_PRIMITIVES = 9 "SkipProceduralPrimitives",
        OPACITY_MICROMAPS = 10 "AllowOpacityMicromaps",
    }
}

/// What a subobject holds.
#[apply(model)]
#[serde(untagged)]
pub enum SubobjectValue {
    /// A state object's configuration.
    Config {
        /// What it allows.
        flags: StateObjectFlags,
    },
    /// A global or local root signature.
    RootSignature {
        /// Where its serialised form lies, from the shader's first byte.
        offset: usize,
        /// The size of that.
        size: usize,
    },
    /// Gives a subobject to exports.
    Association {
        /// The subobject's name.
        subobject: String,
        /// Functions and hit groups. With none, it is the default for all.
        exports: Vec<String>,
    },
    /// The largest sizes that shaders use.
    ShaderConfig {
        /// Bytes of payload.
        max_payload_size: u32,
        /// Bytes of hit attributes.
        max_attribute_size: u32,
    },
    /// A pipeline's configuration.
    PipelineConfig {
        /// How deeply `TraceRay` may nest.
        max_recursion_depth: u32,
        /// Its flags, in the second version.
        flags: Option<RayPipelineFlags>,
    },
    /// The shaders that run for one kind of geometry.
    HitGroup {
        /// The geometry.
        geometry: HitGroupKind,
        /// The any-hit shader.
        any_hit: Option<String>,
        /// The closest-hit shader.
        closest_hit: Option<String>,
        /// The intersection shader.
        intersection: Option<String>,
    },
    /// A kind that dxlens does not know.
    Unknown {
        /// The record's words.
        words: Vec<u32>,
    },
}

/// One subobject.
#[apply(model)]
pub struct Subobject {
    /// What it is.
    pub kind: SubobjectKind,
    /// Its name.
    pub name: String,
    /// What it holds.
    pub value: SubobjectValue,
}

pub(super) fn read(record: &mut Reader<'_>, pools: &Pools<'_>) -> Result<Subobject> {
    let (kind, name) = (record.named("kind")?, pools.read_string(record, "name")?);
    let shader = |record: &mut Reader<'_>, name| {
        pools.read_string(record, name).map(|name| Some(name).filter(|name| !name.is_empty()))
    };
    let value = match kind {
        SubobjectKind::STATE_OBJECT_CONFIG => SubobjectValue::Config { flags: record.named("flags")? },
        SubobjectKind::GLOBAL_ROOT_SIGNATURE | SubobjectKind::LOCAL_ROOT_SIGNATURE => {
            let data = pools.read_bytes(record, "offset in the raw bytes")?;
            SubobjectValue::RootSignature { offset: data.offset(), size: data.rest().len() }
        }
        SubobjectKind::ASSOCIATION => SubobjectValue::Association {
            subobject: pools.read_string(record, "subobject")?,
            exports: pools.read_strings(record, "exports")?,
        },
        SubobjectKind::SHADER_CONFIG => SubobjectValue::ShaderConfig {
            max_payload_size: record.u32("largest payload")?,
            max_attribute_size: record.u32("largest attributes")?,
        },
        SubobjectKind::PIPELINE_CONFIG | SubobjectKind::PIPELINE_CONFIG_1 => SubobjectValue::PipelineConfig {
            max_recursion_depth: record.u32("deepest recursion")?,
            flags: (kind == SubobjectKind::PIPELINE_CONFIG_1).then(|| record.named("flags")).transpose()?,
        },
        SubobjectKind::HIT_GROUP => SubobjectValue::HitGroup {
            geometry: record.named("type")?,
            any_hit: shader(record, "any hit")?,
            closest_hit: shader(record, "closest hit")?,
            intersection: shader(record, "intersection")?,
        },
        _ => SubobjectValue::Unknown { words: record.words("value", record.rest().len() as u32 / 4)? },
    };
    record.remainder("unused in this kind");
    Ok(Subobject { kind, name, value })
}
