//! The types and constants that HLSL declares by itself.

use super::{Base, Class, Dialect, Form, Numeric, Scalar};

/// Objects that take arguments, or may.
const TEMPLATES: &str = "Buffer RWBuffer RasterizerOrderedBuffer StructuredBuffer RWStructuredBuffer \
    RasterizerOrderedStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer TextureBuffer \
    Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube \
    TextureCubeArray RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture2DMS RWTexture2DMSArray \
    RWTexture3D RasterizerOrderedTexture1D RasterizerOrderedTexture1DArray RasterizerOrderedTexture2D \
    RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D FeedbackTexture2D FeedbackTexture2DArray InputPatch \
    OutputPatch PointStream LineStream TriangleStream RayQuery DispatchNodeInputRecord RWDispatchNodeInputRecord \
    ThreadNodeInputRecord RWThreadNodeInputRecord GroupNodeInputRecords RWGroupNodeInputRecords NodeOutput \
    NodeOutputArray ThreadNodeOutputRecords GroupNodeOutputRecords";

const OBJECTS: &str = "ByteAddressBuffer RWByteAddressBuffer RasterizerOrderedByteAddressBuffer SamplerState \
    SamplerComparisonState RaytracingAccelerationStructure EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray \
    SAMPLER_FEEDBACK_MIN_MIP SAMPLER_FEEDBACK_MIP_REGION_USED StateObjectConfig GlobalRootSignature \
    LocalRootSignature SubobjectToExportsAssociation RaytracingShaderConfig RaytracingPipelineConfig \
    RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup sampler1D sampler2D sampler3D samplerCUBE \
    BlendState DepthStencilState RasterizerState RenderTargetView DepthStencilView ComputeShader DomainShader \
    GeometryShader HullShader";

/// Those of Direct3D 9 and its effects, which may be written in any letter case.
const LEGACY: &str = "string texture sampler PixelShader VertexShader PixelFragment VertexFragment";

/// The structs that every text may use.
pub(super) const PRELUDE: &str = "struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };
    struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };
    struct BuiltInTrianglePositions { float3 p0; float3 p1; float3 p2; };
    typedef uint RAY_FLAG, RAYQUERY_FLAG, COMMITTED_STATUS, CANDIDATE_TYPE;
    enum { RAY_FLAG_NONE, RAY_FLAG_FORCE_OPAQUE, RAY_FLAG_FORCE_NON_OPAQUE,
        RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 4, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 8,
        RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 16, RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 32, RAY_FLAG_CULL_OPAQUE = 64,
        RAY_FLAG_CULL_NON_OPAQUE = 128, RAY_FLAG_SKIP_TRIANGLES = 256, RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 512,
        RAY_FLAG_FORCE_OMM_2_STATE = 1024, RAYQUERY_FLAG_NONE = 0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS,
        STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS = 1,
        STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS, STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS = 4,
        STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS = 1,
        STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS,
        RAYTRACING_PIPELINE_FLAG_NONE = 0, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES = 256,
        RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 512, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS = 1024 };";

pub(super) fn is_record_word(word: &str) -> bool {
    matches!(word, "struct" | "class" | "interface" | "union")
}

pub(super) fn takes_arguments(name: &str) -> bool {
    TEMPLATES.split(' ').any(|known| known == name)
}

fn numeric(name: &str, dialect: Dialect) -> Option<Numeric> {
    use Class::{Bool, Float, Packed, Signed, Unsigned};
    let native = |class| Scalar::new(class, 16);
    let least = |class, bits| match (dialect.has_native_16_bit, dialect.is_fxc) {
        (true, _) => Scalar { is_promoted: true, ..native(class) },
        (_, is_fxc) => Scalar { class, bits: if is_fxc { bits } else { 16 }, is_minimum: true, is_promoted: false },
    };
    let (stem, form) = match name.as_bytes() {
        [stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (stem, Form::Matrix(u32::from(rows - b'0'), u32::from(columns - b'0')))
        }
        [stem @ .., length @ b'1'..=b'4'] => (stem, Form::Vector(u32::from(length - b'0'))),
        stem => (stem, Form::Scalar),
    };
    let scalar = match stem {
        b"float" | b"float32_t" => Scalar::FLOAT,
        b"int" | b"int32_t" => Scalar::INT,
        b"uint" | b"dword" | b"uint32_t" => Scalar::UINT,
        b"bool" => Scalar::new(Bool, 32),
        b"double" | b"float64_t" => Scalar::new(Float, 64),
        b"int64_t" => Scalar::new(Signed, 64),
        b"uint64_t" => Scalar::new(Unsigned, 64),
        b"half" | b"float16_t" if dialect.has_native_16_bit => native(Float),
        b"int16_t" if dialect.has_native_16_bit => native(Signed),
        b"uint16_t" if dialect.has_native_16_bit => native(Unsigned),
        b"half" => Scalar::FLOAT,
        b"min16float" => least(Float, 16),
        b"min10float" => least(Float, 10),
        b"min16int" => least(Signed, 16),
        b"min12int" => least(Signed, 12),
        b"min16uint" => least(Unsigned, 16),
        b"int8_t4_packed" => Scalar::new(Packed(true), 32),
        b"uint8_t4_packed" => Scalar::new(Packed(false), 32),
        _ => return None,
    };
    // These have names with sizes only in DXC.
    (!dialect.is_fxc || !stem.ends_with(b"_t")).then_some(Numeric::new(scalar, form))
}

/// An HLSL type by its name, where `half` has 16 bits.
pub(super) fn numeric_named(name: &str) -> Option<Numeric> {
    numeric(name, Dialect { has_native_16_bit: true, ..Dialect::default() })
}

/// `vector` and `matrix` are left to the caller.
pub(super) fn find(name: &str, dialect: Dialect) -> Option<Base> {
    if dialect.is_cpp {
        return super::host_numbers::find(name);
    }
    let object = || {
        let exact = TEMPLATES.split(' ').chain(OBJECTS.split(' ')).find(|known| *known == name);
        // FXC has `texture2D` and `textureCUBE` too.
        let old = ["Texture1D", "Texture2D", "Texture3D", "TextureCube"].into_iter().filter(|_| dialect.is_fxc);
        exact.or_else(|| LEGACY.split(' ').chain(old).find(|known| known.eq_ignore_ascii_case(name)))
    };
    let in_any_case = || match name.to_ascii_lowercase().as_str() {
        lower @ ("float" | "dword") if dialect.is_fxc => numeric(lower, dialect),
        _ => None,
    };
    match numeric(name, dialect).or_else(in_any_case) {
        Some(numeric) => Some(Base::Numeric(numeric)),
        None if name == "void" => Some(Base::Void),
        None => object().map(|name| Base::Object(name, [].into())),
    }
}

/// What to say of a name that is no type.
pub(super) fn why_unknown(name: &str, dialect: Dialect) -> String {
    match numeric_named(name).filter(|_| !dialect.is_cpp) {
        Some(_) if dialect.is_fxc => format!("{name} needs Shader Model 6"),
        Some(_) => format!("{name} needs -enable-16bit-types"),
        None => format!("{name:.60} is not a type that is declared here"),
    }
}
