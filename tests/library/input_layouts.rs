//! Input layouts as C++ writes them, against a vertex shader and a vertex struct. The ids are those of `d3d12sdklayers.h`.

use dxlens::{
    Severity, Shader, ShaderFile,
    analysis::{Check, Description, State, TakenBy, check_pipeline},
    host::{Host, HostOptions},
};

use crate::support::program;

pub fn source(text: &str, flags: &str) -> Shader {
    let flags = Vec::from_iter(flags.split(' ').map(String::from));
    ShaderFile::read_hlsl("a.hlsl", text, &flags, &|_| Ok(None)).unwrap().shader().clone()
}

pub fn host(code: &str) -> Host {
    Host::read("engine.h", code, HostOptions::default()).unwrap()
}

pub fn description<'a>(shaders: &[&'a Shader], hosts: &[&'a Host], state: State) -> Description<'a> {
    let mut description = Description::default();
    (description.shaders, description.hosts, description.state) = (shaders.into(), hosts.into(), state);
    description
}

/// Each error and warning as its severity, rule, id and line.
pub fn said(check: &Check) -> String {
    let all = check.faults.iter().filter(|own| own.severity != Severity::Note).map(|own| {
        let id = own.message_id.map(|id| format!(" {id}")).unwrap_or_default();
        let line = own.location.as_ref().map(|place| format!(" at {}", place.line)).unwrap_or_default();
        format!("{} {}{id}{line}", own.severity.name(), own.rule)
    });
    Vec::from_iter(all).join(", ")
}

pub fn skipped(check: &Check, rule: &str) -> String {
    Vec::from_iter(check.not_checked.iter().filter(|own| own.rule == rule).map(|own| &*own.message)).join("\n")
}

fn checked_with(inputs: &str, code: &str, layout: Option<&str>, pairs: &[&str]) -> dxlens::Result<Check> {
    let shader = source(&format!("float4 main({inputs}) : SV_Position {{ return 0; }}"), "-T vs_6_0");
    let mut state = State::default();
    (state.layout, state.pairs) = (layout.map(String::from), pairs.iter().map(|&own| own.into()).collect());
    check_pipeline(&description(&[&shader], &[&host(code)], state))
}

fn checked(inputs: &str, code: &str) -> Check {
    checked_with(inputs, code, None, &[]).unwrap()
}

/// An array whose first element is in its second line. Each is its semantic, index, format, slot, offset (`+` to
/// append), and perhaps its class and step rate.
fn array(name: &str, elements: &str) -> String {
    let each = elements.split(';').map(|element| {
        let words = Vec::from_iter(element.split_whitespace().chain(["VERTEX", "0"]));
        let [semantic, index, format, slot, offset, class, rate, ..] = words[..] else { panic!("{element}") };
        let offset = if offset == "+" { "D3D12_APPEND_ALIGNED_ELEMENT" } else { offset };
        format!("{{ \"{semantic}\", {index}, DXGI_FORMAT_{format}, {slot}, {offset}, D3D12_INPUT_CLASSIFICATION_PER_{class}_DATA, {rate} }},\n")
    });
    format!("const D3D12_INPUT_ELEMENT_DESC {name}[] = {{\n{}}};\n", String::from_iter(each))
}

const INPUTS: &str = "float3 p : POSITION, float2 uv : TEXCOORD0, uint id : SV_VertexID, uint i : SV_InstanceID";
const GOOD: &str = "POSITION 0 R32G32B32_FLOAT 0 0; TEXCOORD 0 R32G32_FLOAT 0 12";

#[test]
fn each_rule_of_a_layout_passes_and_fails() {
    // Each is the element after `POSITION`, and any more.
    let cases = [
        ("TEXCOORD 0 R32G32_FLOAT 0 12", ""),
        ("COLOR 0 R8_UNORM 0 +; texcoord 0 R32G32B32A32_FLOAT 0 +", ""),
        ("TEXCOORD 1 R32G32_FLOAT 0 12", "error input-element-missing 65 at 3"),
        ("NORMAL 0 R32G32_FLOAT 0 12", "error input-element-missing 65 at 1"),
        ("TEXCOORD 0 R32G32_FLOAT 0 +; TEXCOORD 1 R32G32_FLOAT 0 +", ""),
        ("TEXCOORD 0 R32G32_FLOAT 0 +; TexCoord 0 R32G32_FLOAT 1 +", "error input-element-duplicate 62 at 4"),
        ("TEXCOORD 0 R32G32_FLOAT 0 +; UV2_ 0 R8_UNORM 0 +", ""),
        ("TEXCOORD0 0 R32G32_FLOAT 0 12", "error input-element-missing 65 at 3, error input-element-digit 239 at 3"),
        ("TEXCOORD 0 B8G8R8A8_UNORM 0 12", ""),
        ("TEXCOORD 0 R8G8B8A8_UNORM_SRGB 0 12", "error input-element-format 55 at 3"),
        ("TEXCOORD 0 R8_UNORM 0 13", ""),
        ("TEXCOORD 0 R8G8_UNORM 0 14", ""),
        ("TEXCOORD 0 R32G32_FLOAT 0 20", ""),
        ("TEXCOORD 0 R8G8_UNORM 0 13", "error input-element-alignment 61 at 3"),
        ("TEXCOORD 0 R16G16_FLOAT 0 14", "error input-element-alignment 61 at 3"),
        ("TEXCOORD 0 R32G32_FLOAT 31 0", ""),
        ("TEXCOORD 0 R32G32_FLOAT 32 0", "error input-element-slot 56 at 3"),
        ("TEXCOORD 0 R32G32_FLOAT 1 0 INSTANCE 0", ""),
        ("TEXCOORD 0 R32G32_FLOAT 0 12 VERTEX 1", "error input-element-step-rate 58 at 3"),
        ("TEXCOORD 0 R32G32_FLOAT 0 12 INSTANCE 1", "error input-element-class 59 at 3"),
        ("TEXCOORD 0 R32_FLOAT 1 + INSTANCE 2; A 0 R32_FLOAT 1 + INSTANCE 2", ""),
        (
            "TEXCOORD 0 R32_FLOAT 1 + INSTANCE 2; A 0 R32_FLOAT 1 + INSTANCE 1",
            "warning input-element-step-rates-differ 60 at 4",
        ),
        ("TEXCOORD 0 R16G16_SNORM 0 12", ""),
        ("TEXCOORD 0 R16G16_UINT 0 12", "warning input-element-type 245 at 3"),
        ("TEXCOORD 0 R32G32_FLOAT 1 8", ""),
        ("TEXCOORD 0 R32G32_FLOAT 0 8", "warning input-element-overlap at 3"),
    ];
    for (more, expected) in cases {
        let code = array("layout", &format!("POSITION 0 R32G32B32_FLOAT 0 0; {more}"));
        assert_eq!(said(&checked(INPUTS, &code)), expected, "{more}");
    }
    for (format, expected) in [("R8_UINT", ""), ("R8_UNORM", "warning input-element-type 245 at 2")] {
        assert_eq!(said(&checked("uint b : BONE", &array("layout", &format!("BONE 0 {format} 0 0")))), expected);
    }
    for (count, expected) in [(32, ""), (33, "error input-element-count 53 at 34")] {
        let elements = Vec::from_iter((0..count).map(|index| format!("A {index} R32_FLOAT 0 +"))).join(";");
        assert_eq!(said(&checked("float a : A", &array("layout", &elements))), expected);
    }
}

#[test]
fn no_layout_is_a_fault_only_if_it_is_said_and_one_is_needed() {
    assert_eq!(said(&checked_with(INPUTS, "", Some("none"), &[]).unwrap()), "error input-layout-not-set 658");
    assert_eq!(said(&checked_with("uint id : SV_VertexID", "", Some("none"), &[]).unwrap()), "");
    let check = checked(INPUTS, "struct A { int a; };");
    assert_eq!(said(&check), "");
    assert!(skipped(&check, "input-layout").contains("no file"));
}

#[test]
fn a_table_of_elements_is_not_held_against_a_pipeline_with_no_vertex_shader() {
    let host = host(&array("table", "POSITION 0 R32G32B32_FLOAT 0 + VERTEX 1"));
    let checked = |shaders: &[&Shader]| check_pipeline(&description(shaders, &[&host], State::default())).unwrap();
    assert!(["ms_lines", "forward_ps"].iter().all(|name| !checked(&[&program(name).shader]).has_errors()));
    assert_eq!(said(&checked(&[])), "error input-element-step-rate 58 at 2");
}

#[test]
fn a_matrix_takes_an_element_for_each_row_and_a_position_takes_one() {
    let rows = |count| Vec::from_iter((0..count).map(|index| format!("W {index} R32G32B32A32_FLOAT 0 +"))).join(";");
    assert_eq!(said(&checked("float4x4 w : W", &array("layout", &rows(4)))), "");
    assert!(checked("float4x4 w : W", &array("layout", &rows(3))).faults[0].message.contains("takes W3"));
    assert_eq!(said(&checked("float4 p : SV_Position", &array("layout", GOOD))), "error input-element-missing 65 at 2");
    for name in ["vs_draw_arguments", "forward_vs"] {
        let (shader, host) = (&program(name).shader, host(&array("layout", "OTHER 0 R8_UINT 0 0")));
        let check = check_pipeline(&description(&[shader], &[&host], State::default())).unwrap();
        assert!(check.faults.iter().all(|own| !own.message.contains("SV_")), "{:?}", check.faults);
    }
}

#[test]
fn an_appended_element_follows_its_own_slot_at_its_alignment() {
    let elements = "A 0 R8_UNORM 0 +; B 0 R32_FLOAT 1 8; C 0 R8G8_UNORM 0 +; D 0 R8_UNORM 0 +; E 0 R16G16B16A16_FLOAT 0 +; \
                    F 0 R11G11B10_FLOAT 1 +; G 0 R8_UNORM 0 +; H 0 R32_TYPELESS 1 +; I 0 R8_UNORM 1 +";
    let layout = checked("float a : A", &array("layout", elements)).state.unwrap().layout.unwrap();
    let offsets = Vec::from_iter(layout.elements.iter().map_while(|own| own.offset));
    assert_eq!(offsets, [0, 8, 2, 4, 8, 12, 16]);
    assert_eq!(layout.elements[8].offset, None);
}

#[test]
fn every_way_to_write_a_layout_reads_alike() {
    let start = "struct V { XMFLOAT3 p; XMFLOAT2 uv; };
        #define P \"POSITION\", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0
        #define T(at) \"TEXCOORD\", 0, DXGI_FORMAT::DXGI_FORMAT_R32G32_FLOAT, 0, at, D3D11_INPUT_PER_VERTEX_DATA, 0
        #define E D3D12_INPUT_ELEMENT_DESC\n";
    let ways = [
        "static constexpr D3D11_INPUT_ELEMENT_DESC a[2] { { P }, { T(D3D11_APPEND_ALIGNED_ELEMENT) } };",
        "E a[] = { { P }, { T((UINT)offsetof(V, uv)) } };",
        "E a[] = { E{ P }, E{ T(static_cast<UINT>(sizeof(float) * 3)) } };",
        "const std::array<E, 2> a = {{ { P }, { T(sizeof(XMFLOAT3)) } }};",
        "auto a = std::to_array<E>({ { P }, { T(12u) } });",
        "void C::Init() { if (x) { std::vector<E> a = { { P }, { T(12) } }; Use(a.data()); } }",
        "void f() { std::vector<E> a; a.reserve(2); a.push_back({ P }); a.emplace_back(E{ T(12) }); Use(a); }",
        "void f() { m_layout = { { P }, { T(12) } }; }",
        "void f() { E a[2] = {}; a[0] = { P }; a[1] = { T(0) }; a[1].AlignedByteOffset = 12; Use(a); }",
        "void f() { E a[2]; ZeroMemory(a, sizeof(a)); a[0].SemanticName = \"POSITION\"; a[0].Format = DXGI_FORMAT_R32G32B32_FLOAT;
            a[1].SemanticName = \"TEXCOORD\"; a[1].Format = DXGI_FORMAT_R32G32_FLOAT; a[1].AlignedByteOffset = 12; E b = a[0]; }",
        "E a[] = { { .SemanticName = \"POSITION\", .Format = DXGI_FORMAT_R32G32B32_FLOAT },
            { .SemanticName{ \"TEX\" \"COORD\" }, .Format{ DXGI_FORMAT_R32G32_FLOAT }, .AlignedByteOffset = offsetof(V, uv), } };",
    ];
    for way in ways {
        let check = checked(INPUTS, &format!("{start}{way}"));
        let layout = check.state.clone().unwrap().layout.unwrap_or_else(|| panic!("{way}: {:?}", check.not_checked));
        let read = Vec::from_iter(
            layout.elements.iter().map(|own| format!("{} {} {:?}", own.label(), own.format, own.offset)),
        );
        assert_eq!(read, ["POSITION0 R32G32B32_FLOAT Some(0)", "TEXCOORD0 R32G32_FLOAT Some(12)"], "{way}");
        assert_eq!((&*said(&check), layout.taken_by), ("", TakenBy::Only), "{way}");
    }
    let unknowable = [
        "void f() { E a[] = { { P }, { T(12) } }; if (x) a[1].SemanticIndex = 1; }",
        "void f() { E a[] = { { P }, { T(12) } }; Use(a); a[1].SemanticIndex = 1; Use(a); }",
        "void f() { std::vector<E> a = { { P } }; if (x) { a.push_back({ T(12) }); } }",
        "void f() { E a[2]; for (int i = 0; i < 2; ++i) a[i] = b[i]; }",
        "void f(UINT at) { E a[] = { { P }, { T(at) } }; }",
        "E a[3] = { { P }, { T(12) } };",
        "E a[] = { { P }, { T(offsetof(Unknown, uv)) } };",
    ];
    for way in unknowable {
        let check = checked(INPUTS, &format!("{start}{way}"));
        assert_eq!((&*said(&check), check.questions.len()), ("", 1), "{way}");
        assert!(skipped(&check, "input-layout").starts_with("a: engine.h:5"), "{way}: {:?}", check.not_checked);
    }
}

#[test]
fn a_layout_is_never_chosen_in_silence() {
    let (short, longer) = ("POSITION 0 R32G32B32_FLOAT 0 0", format!("{GOOD}; COLOR 0 R8_UNORM 0 +"));
    let code = array("depth", short) + &array("lit", GOOD) + &array("painted", &longer);
    let check = checked(INPUTS, &code);
    assert!(
        skipped(&check, "input-layout")
            .starts_with("lit was taken as the nearest to the shader's inputs, and not depth, painted")
    );
    assert_eq!(Vec::from_iter(check.state.unwrap().layouts.iter().map(|own| own.fits.unwrap())), [false, true, true]);
    let chosen = checked_with(INPUTS, &code, Some("depth"), &[]).unwrap();
    assert_eq!((&*said(&chosen), &*skipped(&chosen, "input-layout")), ("error input-element-missing 65 at 1", ""));
    let error = checked_with(INPUTS, &code, Some("unlit"), &[]).unwrap_err();
    assert_eq!(error.message(), "there is no input layout unlit. The files have depth, lit, painted");

    let open = checked(INPUTS, &(array("a", GOOD) + &array("b", &GOOD.replace("12", "16"))));
    assert!(skipped(&open, "input-layout").starts_with("it could be a, b") && open.state.unwrap().layout.is_none());
    // If none can serve, whichever is meant is wrong.
    assert!(checked(INPUTS, &(array("a", short) + &array("b", short))).has_errors());

    let twice = format!("void f() {{ {} }}\nvoid g() {{ {} }}", array("a", GOOD), array("a", short));
    let error = checked_with(INPUTS, &twice, Some("a"), &[]).unwrap_err();
    assert_eq!(error.message(), "several input layouts are called a: a@engine.h:1, a@engine.h:6");
    for (name, is_wrong) in [("a@engine.h:1", false), ("a@6", true)] {
        assert_eq!(checked_with(INPUTS, &twice, Some(name), &[]).unwrap().has_errors(), is_wrong);
    }
    let member = format!(
        "namespace game {{ struct Mesh {{ XMFLOAT3 a; XMFLOAT2 b; static const D3D12_INPUT_ELEMENT_DESC E[2]; }}; }}\n{}",
        array("game::Mesh::E", GOOD)
    );
    for name in ["game::Mesh::E", "E", "Mesh"] {
        let layout = checked_with(INPUTS, &member, Some(name), &[]).unwrap().state.unwrap().layout.unwrap();
        assert_eq!(layout.slots[0].vertex.as_ref().unwrap().taken_by, TakenBy::Code);
    }
}

#[test]
fn each_rule_of_a_vertex_struct_passes_and_fails() {
    let cases = [
        ("XMFLOAT3 position; XMFLOAT2 uv;", ""),
        ("float x, y, z, u, v;", ""),
        ("struct { float x, y, z; } a; float b[2]; float extra;", ""),
        ("XMFLOAT3 position; XMFLOAT3 normal; XMFLOAT2 uv;", "warning vertex-offset at 3"),
        ("XMFLOAT2 uv; XMFLOAT3 position;", "warning vertex-offset at 2, warning vertex-offset at 3"),
        ("XMFLOAT3A position; XMFLOAT2 uv;", "warning vertex-offset at 3"),
        ("XMFLOAT3 position;", "warning vertex-offset at 3"),
        ("XMFLOAT3 position; XMFLOAT3 uv;", "warning vertex-size at 3"),
        ("XMFLOAT3 position; XMHALF2 uv;", "warning vertex-size at 3"),
        ("XMFLOAT3 position; XMINT2 uv;", "warning vertex-type at 3"),
    ];
    for (members, expected) in cases {
        let check = checked(INPUTS, &format!("{}struct Vertex {{ {members} }};", array("layout", GOOD)));
        assert_eq!((&*said(&check), &*skipped(&check, "vertex-struct")), (expected, ""), "{members}");
    }
    let swapped = array("layout", "POSITION 0 R32G32B32_FLOAT 0 +; NORMAL 0 R32G32B32_FLOAT 0 +")
        + "struct Vertex { XMFLOAT3 normal, pos; };";
    assert_eq!(
        checked("float3 p : POSITION", &swapped).faults[0].message,
        "POSITION0 is at byte 0, but Vertex::pos (line 5) is at 12"
    );
}

#[test]
fn each_slot_has_its_own_struct() {
    let rows = Vec::from_iter((0..4).map(|index| format!("WORLD {index} R32G32B32A32_FLOAT 1 + INSTANCE 1"))).join(";");
    let code = array("layout", &format!("{GOOD}; {rows}; COLOR 0 R8G8B8A8_UNORM 1 + INSTANCE 1"))
        + "struct Vertex { XMFLOAT3 p; XMFLOAT2 t; }; struct Instance { XMFLOAT4X4 world; uint32_t tint; };
           struct Other { XMFLOAT4 a; XMFLOAT2 b; }; struct Odd { Vec3 a; };";
    let check = checked(INPUTS, &code);
    assert_eq!(said(&check), "");
    let slots = check.state.unwrap().layout.unwrap().slots;
    assert_eq!(Vec::from_iter(slots.iter().map(|own| &*own.vertex.as_ref().unwrap().name)), ["Vertex", "Instance"]);

    let paired = |pair| checked_with(INPUTS, &code, None, &[pair]);
    assert_eq!(said(&paired("Other=slot0").unwrap()), "warning vertex-size at 2, warning vertex-offset at 3");
    assert_eq!(paired("Odd=slot0").unwrap().questions[0].type_name.as_deref(), Some("Vec3"));
    assert_eq!(skipped(&paired("=slot1").unwrap(), "vertex-struct"), "slot 1: it is left unpaired");
    assert_eq!(paired("Vertex=slot2").unwrap_err().message(), "layout has no element in slot 2");
    assert!(checked_with(INPUTS, "", None, &["Missing=slot0"]).is_err());
    assert!(paired("Missing=slot0").unwrap_err().message().starts_with("there is no struct Missing"));
    assert!(skipped(&checked(INPUTS, &array("layout", GOOD)), "vertex-struct").contains("no struct was found"));
}
