//! Hostile HLSL source.

use super::{Case, linear, refused};

/// A text that is read as source. `line` gives each of `count` lines between the start and the end.
fn source(start: &str, count: u32, line: impl Fn(u32) -> String, end: &str) -> Vec<u8> {
    format!("{}\n{start}\n{}\n{end}", crate::FLAGS_LINE, String::from_iter((1..=count).map(line))).into()
}

pub const CASES: &[Case] = &[
    refused("structs that double 30 times", "EXPANSION", |_| {
        source(
            "struct S0 { float a; };",
            28,
            |at| format!("struct S{at} {{ S{0} a, b; }};", at - 1),
            "cbuffer C { S28 s; }",
        )
    }),
    refused("empty structs that double 60 times", "EXPANSION", |_| {
        source("struct S0 {};", 60, |at| format!("struct S{at} {{ S{0} a, b; }};", at - 1), "cbuffer C { S60 s; }")
    }),
    refused("structs of resources that double 60 times", "EXPANSION", |_| {
        source("struct S0 { Texture2D t; };", 60, |at| format!("struct S{at} {{ S{0} a, b; }};", at - 1), "S60 s;")
    }),
    refused("structs 10,000 deep", "NESTING", |_| {
        source("struct S0 { float a; };", 10_000, |at| format!("struct S{at} {{ S{} a; }};", at - 1), "S10000 s;")
    }),
    refused("definitions 50,000 deep", "NESTING", |_| source("", 50_000, |_| "struct A { ".into(), "")),
    refused("namespaces 50,000 deep", "NESTING", |_| source("", 50_000, |_| "namespace a { ".into(), "")),
    refused("an array length 50,000 deep", "line 4", |_| {
        source("", 0, |_| String::new(), &format!("float a[{}1{}];", "(-".repeat(50_000), ")".repeat(50_000)))
    }),
    refused("template arguments 50,000 deep", "line", |_| {
        source("template<class T> struct A { T t; };", 50_000, |_| "A<".into(), "")
    }),
    refused("a template that holds itself twice", "limit", |_| {
        source("template<int N> struct A { A<2 * N> a; A<2 * N + 1> b; };", 0, |_| String::new(), "A<1> a;")
    }),
    refused("a name that doubles in a template", "EXPANSION", |_| {
        let alias = |at| format!("typedef P<T{0}, T{0}> T{at};", at - 1);
        source("template<class A, class B> struct P { float a; }; typedef float T0;", 60, alias, "T60 t;")
    }),
    refused("an array of 8 GiB", "2 GiB", |_| source("float4 a[536870912];", 0, |_| String::new(), "")),
    refused("a signature of two billion rows", "SIGNATURE_ROWS", |_| {
        format!("{} -T vs_6_0\nvoid main(float a[500000000] : A) {{}}", crate::FLAGS_LINE).into()
    }),
    refused("a macro that doubles 60 times in source", "HLSL_BYTES", |_| {
        source("#define M0 ;", 60, |at| format!("#define M{at} M{0} M{0}\n", at - 1), "M60")
    }),
    linear("fields in a cbuffer's source", 400, |count| {
        source("cbuffer C {", count, |at| format!("float3 f{at};\n"), "}")
    }),
    linear("resources in source", 300, |count| {
        source("", count, |at| format!("Texture2D t{at} : register(t{at});\n"), "")
    }),
    linear("functions in source", 2000, |count| {
        source("float4 a;", count, |at| format!("float f{at}(float a) {{ return a * 2; }}\n"), "")
    }),
];
