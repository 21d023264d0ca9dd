//! Makes any text an identifier that is no keyword, and distinct in its scope.

use std::collections::HashMap;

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
    let is_shape = |rest: &str| matches!(rest.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']);
    KEYWORDS.split(' ').any(|word| word == name)
        || SCALARS.split(' ').any(|scalar| name.strip_prefix(scalar).is_some_and(is_shape))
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
