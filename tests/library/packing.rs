//! The layouts of source against the compilers', the reasons for them, and Tighten.

#[path = "../../xtask/src/packing/answer.rs"]
mod answer;

use std::fs;

use dxlens::{
    Report, Shader, ShaderFile,
    d3d::SignatureKind,
    view::{
        packing::{
            buffer::{place, rules_of},
            signature::Declared,
        },
        subject::{
            buffers, packing,
            placement::{Elements, Fields, Proposal},
        },
    },
};

use crate::support::{Comparison, path, program};

fn read(text: &str, flags: &str) -> Shader {
    let flags = Vec::from_iter(flags.split_whitespace().map(String::from));
    let file = ShaderFile::read_hlsl("a.hlsl", text, &flags, &|_| Ok(None));
    file.unwrap_or_else(|error| panic!("{error}\n{text}")).shader().clone()
}

/// Each case's text, its flags, and the compiler's answer. `cargo xtask packing --bless` writes them.
fn sample() -> Vec<(String, String, Vec<String>)> {
    let case = |text: &str| {
        let (answer, source): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("//= "));
        (source.join("\n"), source[0][7..].into(), answer.iter().map(|line| line[4..].into()).collect())
    };
    fs::read_to_string(path("packing/sample.txt")).unwrap().replace('\r', "").split("\n\n").map(case).collect()
}

fn pixel(members: &str, flags: &str) -> Shader {
    read(&format!("struct V {{ {members} }}; float4 main(V v) : SV_Target {{ return 0; }}"), flags)
}

fn inputs(shader: &Shader) -> Elements<'_> {
    Elements::new(shader, packing::sections(&shader.entries[0])[0]).unwrap()
}

fn of_buffer<T>(shader: &Shader, ask: impl FnOnce(&Fields) -> T) -> T {
    ask(&Fields::new(&buffers::Section::new(shader, 0).unwrap()).unwrap())
}

fn tightened(text: &str) -> Option<Proposal> {
    of_buffer(&read(text, ""), |fields| fields.tighten())
}

#[test]
fn the_sample_lies_where_the_compilers_put_it() {
    let mut comparison = Comparison::default();
    for (text, flags, theirs) in sample() {
        let report = serde_json::to_value(Report::new(&read(&text, &flags))).unwrap();
        comparison.equal(text, answer::lines(&report), theirs);
    }
    comparison.finish(50);
}

/// Each offset is the compiler's.
#[test]
fn rare_rules_of_buffers() {
    let cases = [
        ("float3x3 a; bool1x1 b;", "-T ps_6_0", 48),
        ("row_major bool4x2 a; min16float b;", "-T ps_6_0", 56),
        ("struct { float2 a; row_major float1x2 b; } s;", "-T ps_6_0", 16),
        ("struct { half a; min16float b; } s;", "-T ps_6_2 -enable-16bit-types", 4),
        ("struct { float a; min16float b; } s;", "-T ps_6_0", 4),
        ("struct { float a; min16float b; } s;", "-T ps_5_0", 16),
        ("struct { float a; min16float b; } s : packoffset(c0);", "-T ps_5_0", 4),
        ("min16float a[2]; float b;", "-T ps_5_0", 32),
    ];
    for (members, flags, offset) in cases {
        let shader = read(&format!("cbuffer C {{ {members} }}; void main() {{}}"), flags);
        let last = buffers::Section::new(&shader, 0).unwrap().members.last().unwrap().field;
        assert_eq!(last.offset, offset, "{members} {flags}");
    }
}

/// FXC lists `A0` with the mask `x zw`.
#[test]
fn members_that_fxc_lists_as_one_reach_over_a_hole() {
    let text = "struct N { float a; row_major float3x2 b; }; void main(out N n[2] : A) {}";
    let columns = Vec::from_iter(read(text, "-T vs_5_0").entries[0].outputs.iter().map(|own| own.columns));
    assert_eq!(columns, [4, 4, 4, 2, 1]);
}

#[test]
fn an_element_is_explained() {
    let cases = [
        ("float2 a : A; nointerpolation float b : B;", "6_0", "nointerpolation cannot share with linear (A0)"),
        ("float2 a : A; float3 b : B;", "6_0", "none before it has room for a float3"),
        ("float2 a : A; float b : B;", "6_0", "fits beside A0"),
        ("float2 a : A; half b : B;", "6_2 -enable-16bit-types", "16 bits cannot share with 32 (A0)"),
        ("float2 a : A; float b : SV_ClipDistance;", "6_0", "distances share only with each other (A0)"),
        ("uint a : SV_ViewportArrayIndex; uint b : B;", "6_0", "after the system value SV_ViewportArrayIndex"),
        ("float2 a : A; float b[1] : B;", "5_0", "FXC does so for an array"),
        ("float2 a : A; struct { float b : B; } s;", "5_0", "FXC does so for the first member of a struct"),
    ];
    for (members, flags, end) in cases {
        let shader = pixel(members, &format!("-T ps_{flags}"));
        let why = inputs(&shader).why(&shader.entries[0].inputs[1]).unwrap().text;
        assert!(why.ends_with(end), "{members}: {why}");
    }
}

#[test]
fn a_field_is_explained() {
    let cases = [
        ("float2 a; float3 b;", "moved to 16: a float3 at 8 would cross a row"),
        ("float2 a; int b;", "at 8, where the field before it ends"),
        ("float a; double b;", "moved to 8: a double lies at a multiple of 8"),
        ("float a; float b[2];", "moved to 16: an array starts a new row"),
        ("float a; min16int b;", "moved to 16: minimum precision shares no row with full precision"),
        ("float a : packoffset(c0); float b : packoffset(c2.y);", "at 36, as its packoffset or register says"),
    ];
    for (members, text) in cases {
        let shader = read(&format!("cbuffer C {{ {members} }};"), "");
        assert_eq!(of_buffer(&shader, |fields| fields.why(1).unwrap().text), text);
    }
}

#[test]
fn a_binary_is_explained_too() {
    let shader = &program("forward_ps").shader;
    assert!(shader.entries[0].inputs.iter().all(|element| inputs(shader).why(element).is_some()));
    let text = dxlens::export::markdown(shader, 0, dxlens::export::View::Signatures);
    assert!(text.contains("starts a new register: nointerpolation cannot share with"), "{text}");
}

#[test]
fn the_compilers_are_told_apart() {
    let members = "float2 a : A; float b[2] : B;";
    let note = |flags| inputs(&pixel(members, flags)).note().unwrap();
    assert_eq!(note("-T ps_6_0"), "FXC packs this differently: it puts B0…1 at v1…v2.x, not v0…v1.z.");
    assert_eq!(note("-T ps_5_0"), "DXC by default packs this differently: it puts B0…1 at v0…v1.z, not v1…v2.x.");
    assert_eq!(inputs(&pixel("float2 a : A; float b : B;", "-T ps_6_0")).note(), None);

    let shader = read("cbuffer C { struct { float a; min16float b; } s; };", "");
    let note = of_buffer(&shader, |fields| fields.note());
    assert_eq!(note.unwrap(), "FXC lays this out differently: it puts s.b at 16, not 4.");
}

#[test]
fn tighten_keeps_the_words_of_the_source() {
    let text = "#define N 2\ncbuffer C : register(b1) {\n  float2 a; // é\n  // Far.\n  float4 b[N];\n  static const int K = 1;\n  \
                float2 c;\n}";
    let expected = "cbuffer C : register(b1) {\n  float2 a; // é\n  float2 c;\n  static const int K = 1;\n  // Far.\n  \
                    float4 b[N];\n};\n";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let Proposal { saving, code, .. } = tightened(&text).unwrap();
        assert_eq!((&*saving, &*code), ("48 bytes, not 64", expected));
    }
}

#[test]
fn tighten_writes_what_it_cannot_move() {
    for members in
        ["float2 a, b, c; float4 d; float2 e;", "float2 a;\n#if 1\nfloat4 d;\n#endif\nfloat2 e;", "TWO float2 e;"]
    {
        let proposal = tightened(&format!("#define TWO float2 a; float4 d;\ncbuffer C {{ {members} }}")).unwrap();
        assert_eq!(read(&proposal.code, "").buffers[0].size, proposal.after, "{}", proposal.code);
        assert!(proposal.after < proposal.before);
    }
}

#[test]
fn tighten_leaves_given_places_and_tight_buffers() {
    assert_eq!(tightened("cbuffer C { float a : packoffset(c0); float b : packoffset(c4); }"), None);
    assert_eq!(tightened("cbuffer C { float3 a; float3 b; }"), None);
}

/// The text with each definition of a proposal in place of the line that starts as it does.
fn applied(text: &str, proposal: &Proposal) -> String {
    let head = |line: &str| Vec::from_iter(line.split(' ').take(2)).join(" ");
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    for piece in proposal.code.split("\n\n") {
        let is_loose = |line: &str| !line.contains(['{', '<', '/', '}']) && line.ends_with(';');
        let at =
            lines.iter().position(|line| if piece.contains('{') { head(line) == head(piece) } else { is_loose(line) });
        lines[at.expect(piece)] = piece.into();
    }
    lines.join("\n")
}

#[test]
fn each_proposal_for_the_sample_gives_its_saving() {
    let mut comparison = Comparison::default();
    for (text, flags, _) in sample() {
        let shader = read(&text, &flags);
        for section in buffers::sections(&shader) {
            let Some(proposal) = Fields::new(&section).unwrap().tighten() else { continue };
            let size = read(&applied(&text, &proposal), &flags).buffers[section.index].size;
            let unit = if proposal.saving.contains("each") { 1 } else { 16 };
            comparison.equal(&proposal.code, size.next_multiple_of(unit), proposal.after);
        }
        for section in packing::sections(&shader.entries[0]) {
            let Some(proposal) = Elements::new(&shader, section).unwrap().tighten() else { continue };
            let (again, kind, stream) = if proposal.code.starts_with("struct Varyings") {
                let flags = format!("-T ps{}", &flags[5..]);
                (read(&format!("{} void main(Varyings v) {{}}", proposal.code), &flags), SignatureKind::Input, None)
            } else {
                (read(&applied(&text, &proposal), &flags), section.kind, section.stream)
            };
            let rows = packing::Section { entry: &again.entries[0], kind, stream }.grid().rows.len();
            comparison.equal(&proposal.code, rows as u32, proposal.after);
        }
    }
    comparison.finish(50);
}

/// The least that any order of `items` costs.
fn least<T>(items: &mut [T], fixed: usize, cost: &impl Fn(&[T]) -> u32) -> u32 {
    let each = (fixed..items.len()).map(|at| {
        items.swap(fixed, at);
        let own = least(items, fixed + 1, cost);
        items.swap(fixed, at);
        own
    });
    each.min().unwrap_or_else(|| cost(items))
}

#[test]
fn no_order_is_tighter() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let mut members = |forms: &[&str]| {
            let each = (0..5).map(|at| {
                let form = rng.choice(forms).unwrap().replace('#', &rng.u32(1..=4).to_string());
                form.replace('@', &format!("m{at}")) + "; "
            });
            String::from_iter(each)
        };
        let text =
            format!("cbuffer C {{ {} }}", members(&["float# @", "int# @", "float# @", "float# @[2]", "float#x2 @"]));
        let shader = read(&text, "");
        let (buffer, rules) = (&shader.buffers[0], rules_of(&shader, &shader.buffers[0]));
        let best = least(&mut buffer.fields.clone(), 0, &|all| place(&mut all.to_vec(), rules).next_multiple_of(16));
        assert_eq!(tightened(&text).map_or(buffer.size.next_multiple_of(16), |own| own.after), best, "{text}");

        let text = members(&["float# @ : @_", "float# @ : @_", "float# @ : @_", "uint# @ : @_"]);
        let shader = pixel(&text, ["-T ps_6_0", "-T ps_5_0"][round % 2]);
        let declared = Declared::new(&shader, &shader.entries[0], SignatureKind::Input, 0).unwrap();
        let best = least(&mut declared.elements.clone(), 0, &|all| declared.height_of(all).unwrap());
        let now = declared.height_of(&declared.elements).unwrap();
        assert_eq!(inputs(&shader).tighten().map_or(now, |own| own.after), best, "{text}");
    }
}
