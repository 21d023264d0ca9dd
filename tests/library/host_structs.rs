//! A program's structs against buffers. The buffers' offsets are those that `packing.rs` holds to the compilers'.

use std::{fmt::Write, process::Command, slice};

use dxlens::{
    Severity, Shader, ShaderFile,
    analysis::{self, Check, Description, PairedBy},
    host::{Host, HostOptions},
    view::structs::{Language, source},
};
use fastrand::Rng;

use crate::support::{self, programs};

fn shader(hlsl: &str) -> Shader {
    let flags = ["-T".to_owned(), "ps_6_6".into()];
    let text = format!("{hlsl}\nfloat4 main() : SV_Target {{ return 0; }}");
    ShaderFile::read_hlsl("ps.hlsl", &text, &flags, &|_| Ok(None)).unwrap().shader().clone()
}

fn host(text: &str) -> Host {
    Host::read(if text.contains("#[") { "engine.rs" } else { "engine.h" }, text, HostOptions::default()).unwrap()
}

fn with_pairs(shaders: &[&Shader], host: &Host, pairs: &[&str]) -> dxlens::Result<Check> {
    let mut description = Description::default();
    (description.shaders, description.hosts) = (shaders.into(), vec![host]);
    description.state.pairs = pairs.iter().map(|&pair| pair.into()).collect();
    analysis::check_pipeline(&description)
}

fn checked(hlsl: &str, text: &str) -> Check {
    with_pairs(&[&shader(hlsl)], &host(text), &[]).unwrap()
}

/// Each fault of a struct, as its severity, rule and line.
fn found(check: &Check) -> String {
    let own = check.faults.iter().filter(|own| own.rule.starts_with("struct-"));
    Vec::from_iter(own.map(|own| format!("{:?} {} {}", own.severity, own.rule, own.location.as_ref().unwrap().line)))
        .join(", ")
}

fn skipped(check: &Check) -> String {
    serde_json::to_string(&check.not_checked).unwrap()
}

/// The first struct gives one error and a correction that passes, and the second passes.
#[track_caller]
fn fails_and_passes(hlsl: &str, wrong: &str, error: &str, cause: &str, right: &str) {
    let check = checked(hlsl, wrong);
    assert_eq!(found(&check), format!("Error {error}"));
    let own = &check.structs[0];
    assert!(own.cause.as_ref().unwrap().contains(cause), "{:?}", own.cause);
    for text in [&own.correction.as_ref().expect("a correction").files[0].text, right] {
        let check = checked(hlsl, text);
        assert_eq!((found(&check), check.structs.len()), (String::new(), 1), "{text}");
    }
}

#[test]
fn offsets() {
    let hlsl = "cbuffer Frame : register(b0) { float2 size; float3 sun; float time; }";
    let right = "struct Frame { XMFLOAT2 size; float pad[2]; XMFLOAT3 sun; float time; };";
    let cases = [
        ("struct Frame {\nXMFLOAT2 size;\nXMFLOAT3 sun;\nfloat time; };", 3, "a vector does not cross a 16-byte row"),
        ("struct Frame {\nXMFLOAT2 size; float pad;\nXMFLOAT3 sun;\nfloat time; };", 3, "pad is 4 bytes short"),
        ("struct Frame {\nXMFLOAT2 m_Size;\nXMFLOAT3A m_Sun;\nfloat m_Time; };", 4, "m_Sun takes 16 bytes"),
        ("struct Frame { float size[2], pad[2];\nfloat time;\nfloat sun[3]; };", 3, "the shader has it before time"),
        (
            "#[repr(C)]\nstruct Frame {\n    size: [f32; 2],\n    sun: [f32; 3],\n    time: f32\n}",
            4,
            "sun is at byte 8",
        ),
    ];
    for (wrong, line, cause) in cases {
        fails_and_passes(hlsl, wrong, &format!("struct-offset-differs {line}"), cause, right);
    }
}

#[test]
fn types() {
    let (hlsl, right) = ("cbuffer Fog : register(b0) { bool on; float far; }", "struct Fog { BOOL on; float far; };");
    fails_and_passes(hlsl, "struct Fog {\nbool on; float far; };", "struct-type-differs 2", "a bool has 1 byte", right);
    fails_and_passes(hlsl, "struct Fog { BOOL on;\nint far; };", "struct-type-differs 2", "far is int", right);
}

#[test]
fn strides() {
    let error = "struct-stride-differs 2";
    let hlsl = "cbuffer Blur : register(b0) { float weights[4]; }";
    fails_and_passes(
        hlsl,
        "struct Blur {\nfloat weights[4]; };",
        error,
        "4 bytes apart",
        "struct Blur { XMFLOAT4 weights[4]; };",
    );
    let hlsl = "cbuffer Object : register(b0) { float3x3 turn; }";
    fails_and_passes(
        hlsl,
        "struct Object {\nXMFLOAT3X3 turn; };",
        error,
        "16-byte row",
        "struct Object { XMFLOAT3X4 turn; };",
    );
    let hlsl = "struct Dot { float3 at; float2 uv; }; StructuredBuffer<Dot> dots : register(t0);";
    let wrong = "\nstruct Dot { XMFLOAT3 at; XMFLOAT2 uv; float pad; };";
    fails_and_passes(hlsl, wrong, error, "24 bytes", "struct Dot { XMFLOAT3 at; XMFLOAT2 uv; };");
    let hlsl = "struct Lamp { float3 at; }; cbuffer Lamps : register(b0) { Lamp lamps[2]; }";
    let wrong = "struct Lamp { XMFLOAT3 at;\n}; struct Lamps {\nLamp lamps[2]; };";
    fails_and_passes(
        hlsl,
        wrong,
        error,
        "12 bytes apart",
        "struct Lamp { XMFLOAT3A at; }; struct Lamps { Lamp lamps[2]; };",
    );
}

#[test]
fn a_field_that_the_struct_lacks_is_an_error_if_the_shader_reads_it() {
    let mut own = shader("cbuffer Frame : register(b0) { float2 size; float time; }");
    for (used, text, expected) in [
        (Some(true), "", "Error struct-lacks-field 1"),
        (None, "", "Warning struct-lacks-field 1"),
        (Some(false), "", ""),
        (Some(true), "float time;", ""),
    ] {
        own.buffers[0].fields[1].used = used;
        let check = with_pairs(&[&own], &host(&format!("struct Frame {{ XMFLOAT2 size; {text} }};")), &[]).unwrap();
        assert_eq!((&*found(&check), check.structs.len()), (expected, 1));
    }
}

#[test]
fn root_constants() {
    let (own, text) =
        (shader("cbuffer Draw : register(b0) { uint id; }"), host("struct Draw { UINT id;\nUINT more; };"));
    for (count, expected) in [(1, "Warning struct-exceeds-root-constants 2"), (2, "")] {
        let root = dxlens::open(format!("RootConstants(num32BitConstants = {count}, b0)").as_bytes()).unwrap();
        assert_eq!(found(&with_pairs(&[&own, &root], &text, &[]).unwrap()), expected);
    }
}

#[test]
fn structs_are_paired_by_name_by_fields_by_order_or_by_choice() {
    let own = shader("cbuffer PerFrame : register(b0) { float2 g_size; float g_time; }");
    let paired = |text: &str, pairs: &[&str]| {
        let check = with_pairs(&[&own], &host(text), pairs).unwrap();
        check.structs.first().map(|own| (own.name.clone(), own.paired_by)).ok_or_else(|| skipped(&check))
    };
    let twins = "struct A { float mSize[2], mTime; }; namespace n { struct B { float size[2], time; }; }";
    assert_eq!(
        paired("struct FrameConstants { float size[2], t; }; struct X { int x; };", &[]),
        Ok(("FrameConstants".into(), PairedBy::Name))
    );
    assert_eq!(
        paired("struct A { float m_size[2], m_time; }; struct X { int x; };", &[]),
        Ok(("A".into(), PairedBy::Fields))
    );
    assert_eq!(
        paired("struct A { float screenSize[2], tim; }; struct X { int x; };", &[]),
        Ok(("A".into(), PairedBy::Fields))
    );
    assert_eq!(paired("struct A { float x[2], y; };", &[]), Ok(("A".into(), PairedBy::Order)));
    assert_eq!(paired(twins, &["B=PerFrame"]), Ok(("n::B".into(), PairedBy::Choice)));
    assert!(paired(twins, &[]).unwrap_err().contains("it could be A (engine.h:1"));
    assert!(paired("struct X { int x; };", &[]).unwrap_err().contains("no struct was found"));
    assert!(paired(twins, &["=PerFrame"]).unwrap_err().contains("left unpaired"));
    for (pair, words) in [("C=PerFrame", "no struct C"), ("A=Frame", "no buffer Frame"), ("A", "Struct=Buffer")] {
        assert!(with_pairs(&[&own], &host(twins), &[pair]).unwrap_err().message().contains(words));
    }
}

#[test]
fn one_member_may_hold_several_fields() {
    let hlsl =
        "cbuffer P : register(b0) { float3 Light; float Bands; float3 Color; float Alpha; float3 Glow; float Power; }";
    let text = "struct Toon { XMVECTOR lightAndBands, colorAndAlpha, glowAndPower; bool operator==(Toon); __forceinline operator int(); };";
    let check = checked(hlsl, &format!("{text} struct Other {{ int x; }};"));
    assert_eq!((&*found(&check), &*check.structs[0].name), ("", "Toon"));
}

#[test]
fn an_unknown_type_is_a_question_until_it_is_stated() {
    let own = shader("cbuffer Frame : register(b0) { float3 sun; float time; }");
    let text = host("#include \"math.h\"\nstruct Frame { math::Vec3 sun; float time; };");
    let check = with_pairs(&[&own], &text, &[]).unwrap();
    assert!(check.structs.is_empty() && skipped(&check).contains("engine.h:2"), "{}", skipped(&check));
    assert_eq!(check.questions[0].type_name.as_deref(), Some("Vec3"));
    for (stated, expected) in [("Vec3=float3", ""), ("Vec3=float3@16", "Error struct-offset-differs 2")] {
        let check = with_pairs(&[&own], &text.reread(&[stated.into()]).unwrap(), &[]).unwrap();
        assert_eq!((&*found(&check), check.structs.len(), check.questions.len()), (expected, 1, 0));
    }
    assert!(text.reread(&["Vec3=flot".into()]).unwrap_err().message().contains("does not state a type"));
    for text in [
        "struct Frame { sun: [f32; 3], time: f32 } #[test] fn f() {}",
        "struct ALIGN(16) Frame { float sun[3], time; };",
    ] {
        assert_eq!(with_pairs(&[&own], &host(text), &[]).unwrap().questions.len(), 1, "{text}");
    }
}

#[test]
fn a_header_that_both_languages_share_is_read_as_each() {
    let header =
        "#ifdef __cplusplus\nusing float3 = DirectX::XMFLOAT3;\n#endif\nstruct Sun { float3 way;\nfloat3 tint; };";
    let hlsl = format!("{header} ConstantBuffer<Sun> sun : register(b0);");
    let right = header.replace("way;", "way; float unused;");
    fails_and_passes(&hlsl, header, "struct-offset-differs 5", "tint is at byte 12", &right);
}

#[test]
fn every_exported_struct_passes() {
    let mut count = 0;
    for program in programs() {
        for (buffer, language) in
            program.shader.buffers.iter().flat_map(|own| [(own, Language::Cpp), (own, Language::Rust)])
        {
            let text = source(&program.shader, slice::from_ref(buffer), language);
            let (mut one, own) = (program.shader.clone(), host(&text));
            one.buffers = vec![buffer.clone()];
            let check = with_pairs(&[&one], &own, &[]).unwrap();
            assert_eq!(found(&check), "", "{}: {:?}\n{text}", program.name, check.faults);
            let is_plain = buffer.fields.first().is_none_or(|own| own.name == "$Element");
            assert!(is_plain || check.structs.len() == 1, "{}: {}\n{text}", program.name, skipped(&check));
            count += check.structs.len();
        }
    }
    assert!(count > 100, "{count}");
}

/// A random buffer, and its struct as it is written by one who knows no packing rule.
fn naive(seed: u64) -> [String; 3] {
    let mut rng = Rng::with_seed(seed);
    let types = [
        ("float", "float @", "f32"),
        ("float2", "float @[2]", "[f32; 2]"),
        ("float3", "float @[3]", "[f32; 3]"),
        ("float4", "float @[4]", "[f32; 4]"),
        ("uint", "unsigned @", "u32"),
        ("bool", "bool @", "bool"),
        ("double", "double @", "f64"),
        ("float3x3", "float @[3][3]", "[[f32; 3]; 3]"),
        ("float4x4", "float @[16]", "[f32; 16]"),
        ("Inner", "Inner @", "Inner"),
    ];
    let [mut hlsl, mut cpp, mut rust] = [const { String::new() }; 3];
    for (name, kinds) in [("Inner", 7), ("Outer", 10)] {
        write!(hlsl, "struct {name} {{").unwrap();
        writeln!(cpp, "struct {name} {{").unwrap();
        writeln!(rust, "#[repr(C)]\npub struct {name} {{").unwrap();
        for letter in ('a'..).take(rng.usize(2..7)) {
            let (ours, theirs, ty) = types[rng.usize(..kinds)];
            let (field, length) =
                (format!("{}{letter}", name.to_lowercase()), (rng.u32(..6) == 0).then(|| rng.u32(2..5)));
            let declared = length.map_or(field.clone(), |length| format!("{field}[{length}]"));
            write!(hlsl, " {ours} {declared};").unwrap();
            writeln!(cpp, "    {}; // {ours}", theirs.replace('@', &declared)).unwrap();
            writeln!(rust, "    pub {field}: {},", length.map_or(ty.into(), |length| format!("[{ty}; {length}]")))
                .unwrap();
        }
        [(&mut hlsl, "};"), (&mut cpp, "};\n"), (&mut rust, "}\n")].into_iter().for_each(|(text, end)| *text += end);
    }
    [hlsl + "ConstantBuffer<Outer> outer : register(b0);", cpp, rust]
}

#[test]
fn corrected_structs_compile_and_have_the_shaders_offsets() {
    let (mut cpp, mut rust, mut corrected, mut left) = (String::from("#include <stddef.h>\n"), String::new(), 0, 0);
    for seed in 0..150 {
        let [hlsl, texts @ ..] = naive(seed);
        let own = shader(&hlsl);
        for text in texts {
            let check = with_pairs(&[&own], &host(&text), &[]).unwrap();
            let text = match (&check.structs[0].cause, &check.structs[0].correction) {
                (None, _) => text,
                (Some(cause), None) => {
                    println!("{seed}: {cause}\n{text}");
                    left += 1;
                    continue;
                }
                (_, Some(correction)) => {
                    corrected += 1;
                    correction.files[0].text.clone()
                }
            };
            let again = with_pairs(&[&own], &host(&text), &[]).unwrap();
            assert!(
                again.faults.iter().all(|own| own.severity == Severity::Note),
                "{seed}: {:?}\n{text}",
                again.faults
            );
            let fields = own.buffers[0].fields[0].fields.iter();
            if text.contains("#[") {
                let offsets = fields.map(|own| {
                    format!("const _: () = assert!(std::mem::offset_of!(Outer, {}) == {});\n", own.name, own.offset)
                });
                writeln!(rust, "pub mod s{seed} {{\n{text}{}}}", String::from_iter(offsets)).unwrap();
            } else {
                let offsets = fields
                    .map(|own| format!("static_assert(offsetof(Outer, {}) == {}, \"\");\n", own.name, own.offset));
                writeln!(cpp, "namespace s{seed} {{\n{text}{}}}", String::from_iter(offsets)).unwrap();
            }
        }
    }
    assert!(corrected > 200 && left * 10 < corrected, "{corrected} were corrected, and {left} were not");
    let folder = support::folder_with("corrected", &[("all.cpp", cpp), ("all.rs", rust)]);
    for line in ["c++ -std=c++11 -fsyntax-only all.cpp", "rustc --edition=2024 --crate-type=lib --emit=metadata all.rs"]
    {
        let words = Vec::from_iter(line.split(' '));
        let output = Command::new(words[0]).current_dir(&folder).args(&words[1..]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
