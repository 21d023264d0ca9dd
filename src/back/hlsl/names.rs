//! Makes any text an identifier that is no keyword, and distinct in its scope.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

const KEYWORDS: &str = "AppendStructuredBuffer Buffer ByteAddressBuffer ConstantBuffer ConsumeStructuredBuffer InputPatch \
    LineStream OutputPatch PointStream RayDesc RayQuery ResourceDescriptorHeap SamplerComparisonState \
    SamplerDescriptorHeap SamplerState StructuredBuffer Texture1D Texture2D Texture3D TextureBuffer TextureCube \
    TriangleStream NULL asm auto break case catch cbuffer centroid char class column_major compile const const_cast \
    continue default defined delete discard do dx dynamic_cast else enum explicit export extern false for friend goto \
    groupshared if in inline inout interface line lineadj linear long matrix mutable namespace new nointerpolation \
    noperspective operator out packoffset point private protected public register reinterpret_cast return row_major \
    sampler sampler_state short signed sizeof snorm static static_cast string struct switch tbuffer technique template \
    this throw triangle triangleadj true try typedef typename typeof uniform union unorm unsigned using vector virtual \
    void volatile while \
    BlendState CompileShader ComputeShader DepthStencilState DepthStencilView DomainShader GeometryShader HullShader \
    PixelShader RasterizerState RenderTargetView VertexShader asm_fragment compile_fragment decl fxgroup pass \
    pixelfragment pixelshader precise sampler1D sampler2D sampler3D samplerCUBE shared stateblock stateblock_state \
    technique10 technique11 texture vertexfragment vertexshader";

const SCALARS: &str = "bool double dword float float16_t float32_t float64_t half int int16_t int32_t int64_t min10float \
    min12int min16float min16int min16uint uint uint16_t uint32_t uint64_t";

fn is_reserved(name: &str) -> bool {
    static WORDS: LazyLock<[HashSet<&str>; 2]> =
        LazyLock::new(|| [KEYWORDS, SCALARS].map(|all| all.split(' ').collect()));
    let [keywords, scalars] = &*WORDS;
    let shape = match name.as_bytes() {
        [.., b'1'..=b'4', b'x', b'1'..=b'4'] => 3,
        [.., b'1'..=b'4'] => 1,
        _ => 0,
    };
    keywords.contains(name)
        || name.get(..name.len() - shape).is_some_and(|scalar| scalars.contains(scalar))
        || ["RAY_FLAG_", "DXLENS_"].iter().any(|start| name.starts_with(start))
}

/// The letters and digits of a text, with underscores where anything else was.
pub fn identifier(wanted: &str) -> String {
    let words = wanted.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("_");
    name.truncate(256);
    // Names that start with two underscores are the compiler's.
    name.drain(..name.bytes().take_while(|&byte| byte == b'_').count().saturating_sub(1));
    match name.as_bytes() {
        [] => "unnamed".into(),
        [b'0'..=b'9', ..] => format!("_{name}"),
        _ => name,
    }
}

/// What only one compiler refuses as a name, or takes only in some places. A name from a file may stay one of these.
const DOUBTFUL: &str = "BlendState BuiltInTriangleIntersectionAttributes CompileShader ComputeShader DepthStencilState \
    DepthStencilView DomainShader GeometryShader HullShader PixelShader RasterizerState RaytracingAccelerationStructure \
    RenderTargetView SubpassInput SubpassInputMS VertexShader alignas alignof asm_fragment compile_fragment constexpr decltype final fxgroup \
    globallycoherent indices nullptr pass payload pixelfragment pixelshader precise primitives reordercoherent sample \
    sampler1D sampler2D sampler3D samplerCUBE shared stateblock stateblock_state static_assert std technique10 \
    technique11 texture typeid vertexfragment vertexshader vertices vk wchar_t int8_t4_packed uint8_t4_packed";

/// What the names of DXC's own constants start with.
const CONSTANTS: &str = "CANDIDATE_ COMMITTED_ DXLENS_ HIT_KIND_ RAY_FLAG RAYQUERY_FLAG RAYTRACING_PIPELINE_ SAMPLER_FEEDBACK_ STATE_OBJECT_";

/// Whether a word is the name of one of HLSL's kinds of resource, such as `RWTexture2DArray`.
fn is_resource_type(name: &str) -> bool {
    let name =
        ["RW", "RasterizerOrdered", "Feedback"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let shapes = ["texture1D", "texture2D", "texture2DMS", "texture3D", "textureCube"];
    shapes.iter().any(|shape| shape.eq_ignore_ascii_case(name.strip_suffix("Array").unwrap_or(name)))
        || ["Buffer", "ByteAddressBuffer", "StructuredBuffer"].contains(&name)
}

/// An identifier as like what a person has typed as can be, which both compilers take and `is_taken` does not.
pub fn typed(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = identifier(wanted);
    // An underscore before a capital starts the names of Clang's extensions.
    let plain = plain.strip_prefix('_').filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(&plain);
    let is_unsafe = |name: &str| {
        let is_effect_word =
            ["asm", "decl", "pass", "string", "technique"].iter().any(|word| word.eq_ignore_ascii_case(name));
        is_reserved(name) || is_effect_word || is_resource_type(name) || DOUBTFUL.split(' ').any(|word| word == name)
    };
    let is_constant = CONSTANTS.split(' ').any(|start| plain.starts_with(start));
    let stem = if is_constant {
        plain.to_ascii_lowercase()
    } else {
        [plain, if is_unsafe(plain) { "_" } else { "" }].concat()
    };
    let gap = if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    let numbered = (2u32..).map(|number| format!("{stem}{gap}{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| !is_unsafe(name) && !is_taken(name)).unwrap_or_default()
}

/// A string literal.
pub fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// Each name that is taken, with the last number that was tried after it.
#[derive(Default)]
pub struct Scope(HashMap<String, u32>);

impl Scope {
    pub fn reserve(&mut self, name: &str) {
        self.0.insert(name.into(), 1);
    }

    pub fn release(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// An identifier as like `wanted` as can be, which is free here and in `outer`.
    pub fn claim(&mut self, wanted: &str, outer: Option<&Self>) -> String {
        let mut stem = identifier(wanted);
        if is_reserved(&stem) {
            stem = if stem.contains('_') && stem.starts_with(char::is_uppercase) {
                format!("_{stem}")
            } else {
                stem + "_"
            };
        }
        let mut name = stem.clone();
        while self.0.contains_key(&name) || outer.is_some_and(|outer| outer.0.contains_key(&name)) {
            let number = self.0.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}{}{number}", if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" });
        }
        self.reserve(&name);
        name
    }
}
