//! Generated input layouts, root signatures as C++, and the pictures of the state.

use std::{env, fmt::Write, fs, path::Path, process::Command};

use dxlens::{
    Shader,
    analysis::{State, check_pipeline},
    d3d::ShaderKind,
    export,
    root_signature::{RootSignature, RootSignatureVersion},
    shader::Format,
};

use crate::{
    input_layouts::{description, host, skipped, source},
    support::{Comparison, files_under, path, program, programs, read},
};

/// Each vertex shader with attributes, and its generated layout.
fn layouts() -> Vec<(Shader, String)> {
    let sources = [
        "half3 a : A, half b : B, uint c : C, float3x3 Vertex : W, int16_t2 operator_ : D, bool e : E, half f[3] : F",
        "float3 color : TEXCOORD1, float2 uv : TEXCOORD0, float4 tint : COLOR, float4 p : SV_Position, float near : N",
    ];
    let written = sources.map(|inputs| source(&format!("void main({inputs}) {{}}"), "-T vs_6_2 -enable-16bit-types"));
    let all = programs().iter().map(|own| own.shader.clone()).chain(written);
    let vertex =
        all.filter(|own| own.format != Format::D3d9 && own.model.is_some_and(|model| model.kind == ShaderKind::VERTEX));
    vertex.filter_map(|own| export::input_layout(&own, 0).ok().map(|code| (own, code))).collect()
}

#[test]
fn every_generated_layout_passes_the_check() {
    let mut comparison = Comparison::default();
    for (shader, code) in layouts() {
        let check = check_pipeline(&description(&[&shader], &[&host(&code)], State::default())).unwrap();
        let faults = check.faults.iter().filter(|own| own.location.is_some()).map(|own| own.message.clone());
        let said = String::from_iter(faults) + &skipped(&check, "input-layout") + &skipped(&check, "vertex-struct");
        comparison.equal(&code, said, String::new());
        assert!(
            check.state.unwrap().layout.unwrap().elements.iter().all(|own| own.feeds.is_some() && own.member.is_some())
        );
    }
    comparison.finish(8);
}

#[test]
fn a_semantic_stays_a_string() {
    let mut shader = program("forward_vs").shader.clone();
    shader.entries[0].inputs[0].semantic = "a\"\\\n??/".into();
    assert!(export::input_layout(&shader, 0).unwrap().contains(r#"{ "a\042\134\012\077\077\057", 0,"#));
}

#[test]
fn a_root_signature_is_written_with_the_helpers_arguments_in_their_order() {
    let text = "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), RootConstants(num32BitConstants = 3, b1, space = 2), \
        DescriptorTable(SRV(t4, space = 5, numDescriptors = unbounded, offset = 6), visibility = SHADER_VISIBILITY_PIXEL), \
        StaticSampler(s7, addressV = TEXTURE_ADDRESS_CLAMP)";
    let code = text.parse::<RootSignature>().unwrap().to_cpp();
    for line in [
        "parameters[0].InitAsConstants(3, 1, 2, D3D12_SHADER_VISIBILITY_ALL);",
        "ranges1[0].Init(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, UINT_MAX, 4, 5, D3D12_DESCRIPTOR_RANGE_FLAG_NONE, 6);",
        "parameters[1].InitAsDescriptorTable(1, ranges1, D3D12_SHADER_VISIBILITY_PIXEL);",
        "samplers[0].Init(7, D3D12_FILTER_ANISOTROPIC, D3D12_TEXTURE_ADDRESS_MODE_WRAP, D3D12_TEXTURE_ADDRESS_MODE_CLAMP);",
        "const D3D12_ROOT_SIGNATURE_FLAGS flags = D3D12_ROOT_SIGNATURE_FLAG_DENY_HULL_SHADER_ROOT_ACCESS;",
        "desc.Init_1_1(2, parameters, 1, samplers, flags);",
    ] {
        assert!(code.lines().any(|own| own == line), "{line}\n{code}");
    }
}

/// Stands in for the runtime's serialiser: it prints each number of the description, in the order of the stored form.
const PRINTER: &str = r#"
#ifndef _WIN32
#include <wsl/winadapter.h>
#include <wsl/wrladapter.h>
#else
#include <wrl/client.h>
#endif
#include <directx/d3dx12_root_signature.h>
#include <climits>
#include <cstdio>
#include <fstream>
template<class T> void put(const T& value) {
    for (size_t at = 0; at < sizeof value; at += 4) { unsigned word; memcpy(&word, (const char*)&value + at, 4); printf("%u ", word); }
}
template<class D> void show(const D& d) {
    put(d.Flags);
    for (auto* p = d.pParameters; p != d.pParameters + d.NumParameters; ++p) {
        put(p->ParameterType); put(p->ShaderVisibility);
        if (p->ParameterType == 1) put(p->Constants);
        else if (p->ParameterType > 1) put(p->Descriptor);
        else for (UINT at = 0; at < p->DescriptorTable.NumDescriptorRanges; ++at) put(p->DescriptorTable.pDescriptorRanges[at]);
    }
    for (UINT at = 0; at < d.NumStaticSamplers; ++at) put(d.pStaticSamplers[at]);
}
extern "C" HRESULT WINAPI D3D12SerializeVersionedRootSignature(const D3D12_VERSIONED_ROOT_SIGNATURE_DESC* d, ID3DBlob**, ID3DBlob**) {
    put(d->Version);
    if (d->Version == 1) show(d->Desc_1_0); else if (d->Version == 2) show(d->Desc_1_1); else show(d->Desc_1_2);
    return puts("");
}
"#;

/// The same numbers from a serialised root signature, whose records are those of `d3d12.h`.
fn stored_words(bytes: &[u8]) -> String {
    let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word) as usize));
    let [version, parameters, first, samplers, first_sampler, flags, ..] = words[..] else { panic!() };
    let (more, mut all) = (usize::from(version > 1), vec![version, flags]);
    for parameter in words[first / 4..][..3 * parameters].chunks(3) {
        let body = &words[parameter[2] / 4..];
        all.extend(&parameter[..2]);
        all.extend(match parameter[0] {
            0 => &words[body[1] / 4..][..body[0] * (5 + more)],
            1 => &body[..3],
            _ => &body[..2 + more],
        });
    }
    all.extend(&words[first_sampler / 4..][..samplers * (13 + usize::from(version > 2))]);
    String::from_iter(all.iter().map(|word| format!("{word} ")))
}

#[test]
#[ignore = "needs DXLENS_DIRECTX_HEADERS, a checkout of microsoft/DirectX-Headers"]
fn the_cpp_compiles_and_describes_the_same_root_signature() {
    let headers = env::var("DXLENS_DIRECTX_HEADERS").unwrap();
    let files = files_under(&path("")).into_iter().filter(|file| file.extension().is_some_and(|end| end == "cso"));
    let shaders = files.filter_map(|file| Shader::read(&fs::read(file).unwrap()).ok());
    let own = shaders.flat_map(|own| {
        own.root_signature.into_iter().chain(own.library_root_signatures.into_iter().map(|own| own.root_signature))
    });
    let flagged =
        "RootFlags(0x80000001), StaticSampler(s0, mipLODBias = -0.1, minLOD = 1e-7, maxLOD = 100)".parse().unwrap();
    let (mut roots, mut main) = (Vec::<RootSignature>::new(), String::new());
    for root in own.chain([flagged]) {
        for version in [RootSignatureVersion::V1_0, RootSignatureVersion::V1_1, RootSignatureVersion::V1_2] {
            let mut root = root.clone();
            root.convert(version);
            if !roots.contains(&root) {
                writeln!(main, "{{\n{}(void)result; }}", root.to_cpp()).unwrap();
                roots.push(root);
            }
        }
    }
    let layouts = layouts();
    let scopes =
        String::from_iter(layouts.iter().enumerate().map(|(at, own)| format!("namespace s{at} {{\n{}}}\n", own.1)));
    let save = dxlens::root_signature::SAVE_BLOB;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::write(
        folder.join("roots.cpp"),
        format!("{PRINTER}{scopes}void save(ID3DBlob* blob) {{\n{save}}}\nint main() {{\n{main}}}"),
    )
    .unwrap();
    let includes = ["", "/directx", "/wsl/stubs"].map(|inner| format!("-isystem{headers}/include{inner}"));
    let flags = ["-std=c++14", "-Wall", "-Werror", "roots.cpp", "-o", "roots"];
    let built = Command::new("c++").current_dir(folder).args(includes).args(flags).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let printed = String::from_utf8(Command::new(folder.join("roots")).output().unwrap().stdout).unwrap();
    assert_eq!(
        Vec::from_iter(printed.lines()),
        Vec::from_iter(roots.iter().map(|root| stored_words(&root.to_bytes())))
    );
    println!("{} root signatures, {} layouts", roots.len(), layouts.len());
}

#[test]
fn the_pipeline_view_has_both_ends() {
    let [vertex, pixel] = ["vs", "ps"].map(|stage| read(&crate::support::bytes(&format!("dxil/forward_{stage}.cso"))));
    let code = export::input_layout(&vertex, 0).unwrap().replace("\"NORMAL\"", "\"<NORMAL>\"");
    let mut state = State::default();
    (state.rtv, state.dsv) = (Some(vec!["R32_UINT".into()]), Some("D32_FLOAT".into()));
    let host = host(&code);
    let description = description(&[&vertex, &pixel], &[&host], state);
    let svg = export::pipeline_svg(&description).unwrap();
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let texts =
        Vec::from_iter(picture.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()));
    let places =
        ["Input layout", "<NORMAL>0", "× no element", "Vertex to pixel", "Targets", "R32_UINT", "× type", "D32_FLOAT"]
            .map(|text| texts.iter().position(|own| *own == text).expect(text));
    assert!(places.is_sorted(), "{places:?}");
    let markdown = export::pipeline_markdown(&description).unwrap();
    assert!(
        markdown
            .contains("| `POSITION0` | `R32G32B32_FLOAT` | 0, per vertex | 0 | 12 | `position` | `float3 v0.xyz` |"),
        "{markdown}"
    );
    assert!(markdown.contains("```cpp\n#include <d3d12.h>"), "{markdown}");
}
