//! Hostile texts.

use super::{Case, linear, parts::program, refused};

const MEGABYTE: usize = 1 << 20;

pub const CASES: &[Case] = &[
    refused("a megabyte of open braces", "not a compiled", |_| b"a = {".repeat(MEGABYTE / 5)),
    refused("a megabyte of open comments", "not a compiled", |_| b"{1,/* ".repeat(MEGABYTE / 6)),
    refused("a megabyte of #if 0", "not a compiled", |_| b"#if 0\n".repeat(MEGABYTE / 6)),
    refused("a megabyte of base64 starts", "not a compiled", |_| b"RFhCQw ".repeat(MEGABYTE / 7)),
    refused("a macro that holds itself", "holds itself", |_| b"#define RS \"RootFlags(0), \" RS\n".into()),
    refused("a macro that doubles 60 times", "ROOT_TEXT_BYTES", |_| {
        let doubled = (1..60).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1));
        format!("#define M0 \"CBV(b0), \"\n{}#define RS \"RootFlags(0), \" M59\n", String::from_iter(doubled)).into()
    }),
    refused("a call that doubles its argument 40 times", "ROOT_TEXT_BYTES", |_| {
        format!("#define D(x) x x\n#define RS {}\"CBV(b0), \"{}", "D(".repeat(40), ")".repeat(40)).into()
    }),
    refused("a name that doubles by pasting", "ROOT_TEXT_BYTES", |_| {
        let calls = "E(".repeat(40) + "a" + &")".repeat(40);
        format!("#define D(x) x##x\n#define E(x) D(x)\n#define RS \"CBV(b0)\" {calls}").into()
    }),
    refused("macro calls 1,000 deep", "NESTING", |_| {
        format!("#define F(x) x\n{}\"CBV(b0)\"{}", "F(".repeat(1000), ")".repeat(1000)).into()
    }),
    refused("a condition 50,000 deep", "NESTING", |_| format!("#if {}\n\"CBV(b0)\"", "(!".repeat(50_000)).into()),
    refused("a megabyte of open conditions", "no #endif", |_| ("#if 1\n".repeat(MEGABYTE / 6) + "CBV(b0)").into()),
    refused("10,000 missing includes", "INCLUDES", |_| {
        (String::from_iter((0..10_000).map(|number| format!("#include <{number}>\n"))) + "CBV(b0)").into()
    }),
    refused("10,000 root signatures", "ROOT_SIGNATURES", |_| {
        String::from_iter((0..10_000).map(|number| format!("#define R{number} \"CBV(b{number})\"\n"))).into()
    }),
    linear("macros before a root signature", 1000, |count| {
        let macros = (0..count).map(|number| format!("#ifndef M{number}\n#define M{number} ({number} + 1)\n#endif\n"));
        (String::from_iter(macros) + "#define RS \"CBV(b0)\"").into()
    }),
    refused("tables 50,000 deep", "line 1", |_| b"DescriptorTable(".repeat(50_000)),
    linear("arrays in a header", 1000, |count| {
        let numbers = program(&[], &[]).iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
        String::from_iter((0..count).map(|number| format!("const BYTE g_{number}[] = {{ {numbers} }};\n"))).into()
    }),
    linear("ranges in a root signature's text", 1000, |count| {
        let ranges: Vec<String> = (0..count).map(|register| format!("SRV(t{register})")).collect();
        format!("DescriptorTable({})", ranges.join(",\n")).into()
    }),
];
