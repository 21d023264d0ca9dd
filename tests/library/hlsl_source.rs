//! Declarations read from HLSL source, against the binaries that the compilers made of it.

use std::fs;

use dxlens::{
    Shader, ShaderFile,
    container::SourceFile,
    hlsl,
    shader::{Element, Field, Format},
};

use crate::support::{Comparison, bytes, files_under, path, read};

pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

fn source(text: &str, flags: &str) -> Shader {
    ShaderFile::read_hlsl("a.hlsl", text, &words(flags), &|_| Ok(None)).unwrap().shader().clone()
}

fn refusal(text: &str, flags: &str) -> dxlens::Error {
    ShaderFile::read_hlsl("a.hlsl", text, &words(flags), &|_| Ok(None)).unwrap_err()
}

/// Every field's path, with its offset and its size.
fn places(fields: &[Field], outer: &str) -> Vec<(String, u32, u32)> {
    let own = |field: &Field| {
        let path = format!("{outer}{}", field.name);
        [vec![(path.clone(), field.offset, field.size)], places(&field.fields, &(path + "."))].concat()
    };
    fields.iter().flat_map(own).collect()
}

/// FXC joins rows only where the code indexes them, so each row is compared.
fn rows(elements: &[Element], format: Format) -> Vec<String> {
    let row = |own: &Element, (index, row): (&u32, u32)| {
        let mode = (format == Format::Dxil).then_some(own.interpolation);
        let place = (own.stream, own.register.map(|first| first + row), own.column, own.columns);
        format!("{}{index} {place:?} {} {} {mode:?}", own.semantic, own.system_value, own.type_name)
    };
    elements.iter().flat_map(|own| own.indices.iter().zip(0..).map(move |at| row(own, at))).collect()
}

#[test]
fn every_corpus_source_declares_what_its_binary_has() {
    let mut all = Comparison::default();
    let files = Vec::from_iter(
        files_under(&path("src"))
            .into_iter()
            .filter_map(|file| Some(SourceFile::new(file.to_str()?.into(), &fs::read_to_string(&file).ok()?))),
    );
    for file in files.iter().filter(|file| file.name.ends_with(".hlsl")) {
        for (name, flags) in file.text.lines().filter_map(|line| line.strip_prefix("// build ")?.split_once(':')) {
            let folders =
                if file.name.contains("fxc") { ["dxbc", "d3d9", "pipelines"] } else { ["dxil", "pipelines", "faults"] };
            let built = folders.into_iter().find_map(|folder| fs::read(path(&format!("{folder}/{name}.cso"))).ok());
            let theirs = Shader::read(&built.expect(name)).unwrap();
            let around = [std::slice::from_ref(file), &files].concat();
            let ours = ShaderFile::read_hlsl(&file.name, &file.text, &words(flags), &hlsl::among(&around)).expect(name);
            compare(&mut all, name, ours.shader(), &theirs);
        }
    }
    all.finish(2000);
}

fn compare(all: &mut Comparison, name: &str, ours: &Shader, theirs: &Shader) {
    if theirs.root_signature.is_some() {
        all.equal(format!("{name}: root signature"), &ours.root_signature, &theirs.root_signature);
    }
    all.equal(format!("{name}: entries"), ours.entries.len(), theirs.entries.len());
    // Direct3D 9's registers go to what the code uses.
    for (a, b) in ours.entries.iter().zip(&theirs.entries).filter(|_| theirs.format != Format::D3d9) {
        all.equal(
            format!("{name}: state"),
            (a.stage, a.state.thread_group, &a.state.node),
            (b.stage, b.state.thread_group, &b.state.node),
        );
        for kind in dxlens::d3d::SignatureKind::ALL {
            let [a, b] = [a, b].map(|entry| rows(entry.signature(kind), theirs.format));
            all.equal(format!("{name}: {kind:?}"), a, b);
        }
    }
    for (position, binding) in theirs.bindings.iter().enumerate().filter(|own| own.1.name.is_some()) {
        let place = format!("{name}: {}", binding.label());
        let found = ours
            .bindings
            .iter()
            .position(|own| (&own.name, own.resource.class) == (&binding.name, binding.resource.class));
        all.equal(&place, found.is_some(), true);
        let Some(own) = found.map(|at| &ours.bindings[at]) else { continue };
        all.equal(&place, own.count, binding.count);
        if own.register.is_some() {
            all.equal(&place, (own.register, own.space), (binding.register, binding.space));
        }
        let buffer = |shader: &Shader, at| {
            shader.buffers.iter().find(|own| own.binding == at).map(|own| (own.size, places(&own.fields, "")))
        };
        // FXC records an offset outside the struct for a member that follows a base of only resources.
        if let Some(layout) = buffer(theirs, Some(position)).filter(|own| !own.0.eq(&0) && !own.1.is_empty()) {
            let is_sound = |own: &&(String, u32, u32)| !own.0.starts_with("tinted");
            let sound = |(size, all): (u32, Vec<_>)| (size, Vec::from_iter(all.iter().filter(is_sound).cloned()));
            all.equal(&place, buffer(ours, found).map(sound), Some(sound(layout)));
        }
    }
}

/// The values here are those of DXC and FXC.
#[test]
fn odd_declarations_are_read_as_the_compilers_read_them() {
    let registers = |shader: &Shader| {
        Vec::from_iter(shader.bindings.iter().map(|own| format!("{} {}", own.label(), own.registers())))
    };
    let held = source("struct X { Texture2D x; Texture2D y; }; X x[2] : register(t3); void main() {}", "-T ps_6_0");
    assert_eq!(registers(&held), ["x.0.x t3", "x.0.y t4", "x.1.x t5", "x.1.y t6"]);
    let array = "Texture2D T[2] : register(t2); SamplerState s; void main() {}";
    assert_eq!(registers(&source(array, "-T ps_5_0")), ["s unassigned", "T[0] t2", "T[1] t3"]);
    assert_eq!(registers(&source(array, "-T ps_5_1")), ["s unassigned", "T t2…t3"]);

    let offsets = |text, flags| Vec::from_iter(source(text, flags).buffers[0].fields.iter().map(|own| own.offset));
    let least = "cbuffer A { min16float a; min16int b; min10float c; min12int d; float e; } void main() {}";
    assert_eq!(offsets(least, "-T ps_5_0"), [0, 4, 16, 32, 48]);
    let defaults =
        "template<typename T = float3> struct W { T d; }; static const uint N = sizeof(W) / 4; float a[N]; W w;";
    assert_eq!(offsets(defaults, ""), [0, 48]);

    let labels = |text, flags| Vec::from_iter(source(text, flags).entries[0].outputs.iter().map(Element::label));
    assert_eq!(labels("void main(out float4 o[2] : SV_Target1) {}", "-T ps_6_0"), ["SV_Target2", "SV_Target1"]);
    let planes = "float4 a, b; [clipplanes(a, b)] float4 main() : SV_Position { return 0; }";
    assert_eq!(labels(planes, "-T vs_6_0"), ["SV_Position", "SV_ClipDistance0", "SV_ClipDistance1"]);
}

#[test]
fn what_only_a_compiler_knows_is_unknown() {
    let shader = source("Texture2D t; float4 c; float4 main(float2 uv : UV) : SV_Target { return c; }", "-T ps_6_0");
    assert_eq!(Vec::from_iter(shader.bindings.iter().map(|own| own.register)), [None, None]);
    assert_eq!(
        (shader.entries[0].inputs[0].used_mask, shader.buffers[0].fields[0].used, shader.features),
        (None, None, None)
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    for (text, flags, line, column, words) in [
        ("cbuffer C {\n  float a\n  float b;\n}", "", 3, 3, "expected ;"),
        ("static const int N = 2\nfloat a[N];", "", 2, 1, "expected"),
        ("static const int N = f(2)\nfloat4 a;", "", 2, 1, "expected"),
        ("cbuffer C {\n  Light l;\n}", "", 2, 3, "Light is not a type"),
        ("cbuffer C { float a[COUNT]; }", "", 1, 21, "COUNT is not a constant"),
        ("\n#include \"gone.h\"\nfloat4 a;", "", 2, 1, "\"gone.h\" is not found"),
        ("#if 1\nfloat4 a;", "", 1, 1, "no #endif"),
        ("uint16_t a;", "", 1, 1, "-enable-16bit-types"),
        ("float4 main(float2 uv) : SV_Target { return 0; }", "-T ps_6_0", 1, 13, "uv needs a semantic"),
        ("float4 main(float a : A, float b : A0) : SV_Target { return 0; }", "-T ps_6_0", 1, 26, "A0 twice"),
    ] {
        let error = refusal(text, flags);
        assert_eq!(error.span().map(|span| (span.line, span.column)), Some((line, column)), "{error}");
        assert!(error.message().contains(words) && error.message().contains(&format!("line {line}")), "{error}");
    }
    assert!(refusal("float4 PS() : SV_Target { return 0; }", "-T ps_6_0").message().contains("one of: PS"));
}

#[test]
fn flags_are_taken_in_their_usual_spellings() {
    let text = "#if N == 2\ncbuffer C { float2x3 m; half h; half i; }\n#endif\nvoid PS() {}";
    for flags in [
        "-T ps_6_2 -E PS -D N=2 -Zpr -enable-16bit-types -O3 -Fo out.cso",
        "/Tps_6_2 /EPS /DN=2 /Zpr /enable-16bit-types /Zi",
    ] {
        assert_eq!(
            places(&source(text, flags).buffers[0].fields, ""),
            [("m".into(), 0, 28), ("h".into(), 28, 2), ("i".into(), 30, 2)]
        );
    }
}

#[test]
fn a_binary_gains_from_its_source_what_its_reflection_lacks() {
    let shader = read(&bytes("hlsl/heap_embedded.cso"));
    let heap = Vec::from_iter(shader.buffers.iter().filter(|own| own.binding.is_none()));
    let layouts = Vec::from_iter(heap.iter().map(|own| (&*own.name, own.size, places(&own.fields, "").pop().unwrap())));
    // The listing has these sizes, in the handles' annotations.
    assert_eq!(layouts, [("view", 28, ("view.eye".into(), 16, 12)), ("sparks", 20, ("size".into(), 12, 8))]);
    assert!(shader.diagnostics.iter().any(|own| own.code == "from-source"));
}
