//! Hostile C++ and Rust.

use super::{Case, linear, opened, refused};
use crate::HOST_LINE;

fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (1..=count).map(line).collect()
}

fn with_buffers(own: String, buffers: &str) -> Vec<u8> {
    format!("{HOST_LINE}{own}\n{HOST_LINE}{buffers}").into()
}

fn host(own: String) -> Vec<u8> {
    with_buffers(own, "cbuffer S1 { float a; }")
}

pub const CASES: &[Case] = &[
    refused("C++ structs that double 60 times", "EXPANSION", |_| {
        host("struct S0 {};".to_owned() + &lines(60, |at| format!("union S{at} {{ S{0} a, b; }};", at - 1)))
    }),
    refused("Rust structs that double 60 times", "EXPANSION", |_| {
        host(
            "#[repr(C)] struct S0;\n".to_owned()
                + &lines(60, |at| format!("#[repr(C)] struct S{at}(S{0}, S{0});", at - 1)),
        )
    }),
    refused("C++ definitions 50,000 deep", "NESTING", |_| host("struct A { ".repeat(50_000))),
    refused("C++ namespaces 50,000 deep", "NESTING", |_| host("namespace a { ".repeat(50_000))),
    refused("a C++ macro that doubles 60 times", "HOST_BYTES", |_| {
        host("#define M0 ;\n".to_owned() + &lines(60, |at| format!("#define M{at} M{0} M{0}\n", at - 1)) + "M60")
    }),
    opened("C++ blocks 50,000 deep", |_| host(format!("void f() {}{}", "{ ".repeat(50_000), "}".repeat(50_000)))),
    refused("a Rust array 50,000 deep", "EXPANSION", |_| {
        host(format!("#[repr(C)] struct S1 {{ a: {}f32{} }}", "[".repeat(50_000), "; 1]".repeat(50_000)))
    }),
    opened("a Rust struct that holds itself", |_| host("#[repr(C)] struct S1 { a: S1 }\nconst N: usize = N;".into())),
    opened("a C++ array of 8 GiB", |_| host("struct S1 { double a[1073741824]; };".into())),
    linear("C++ structs with methods", 500, |count| {
        host(lines(count, |at| format!("struct S{at} {{ float a; int Get() const {{ return a * 2; }} }};\n")))
    }),
    linear("Rust structs", 500, |count| {
        host(lines(count, |at| format!("#[repr(C)] struct S{at} {{ a: [f32; 2] }}\n")))
    }),
    linear("members that each need padding", 200, |count| {
        let (own, fields) =
            (lines(count, |at| format!("float f{at}[3];\n")), lines(count, |at| format!("float3 f{at};")));
        with_buffers(format!("struct Many {{ {own} }};"), &format!("cbuffer Many {{ {fields} }}"))
    }),
    opened("input elements at the end of 32 bits", |_| {
        let element =
            |offset| format!("{{ \"POSITION\", 0xffffffff, DXGI_FORMAT_R32G32_UINT, 0xffffffff, {offset} }},");
        let elements = ["0xfffffffe", "D3D12_APPEND_ALIGNED_ELEMENT", "offsetof(Vertex, b)"].map(element).concat();
        host(format!(
            "struct Vertex {{ char a[0x7ffffff0]; int b; }}; D3D12_INPUT_ELEMENT_DESC all[] = {{ {elements} }};"
        ))
    }),
    linear("input layouts in functions", 200, |count| {
        let layout =
            |at| format!("void f{at}() {{ D3D12_INPUT_ELEMENT_DESC all[] = {{ {{ \"A\", {at} }} }}; Use(all); }}\n");
        host(lines(count, layout))
    }),
    linear("input elements", 100, |count| {
        let element =
            |at| format!("{{ \"TEXCOORD\", {at}, DXGI_FORMAT_R32_UINT, 0, D3D12_APPEND_ALIGNED_ELEMENT }},\n");
        host(format!("D3D12_INPUT_ELEMENT_DESC all[] = {{ {} }};", lines(count, element)))
    }),
];
