//! The types that C++ has without its headers: the language's, Windows', and those of the usual vector libraries.

use std::fmt::Write;

use super::{super::Class, StatedType};
use crate::base::d3d::DxgiFormat;

/// The namespace of the types that the user has stated.
pub(super) const STATED: &str = "__stated";

/// What MSVC and the headers of Windows define.
pub fn predefined() -> impl Iterator<Item = String> {
    let all = "__cplusplus=202002L;_MSVC_LANG=202002L;_MSC_VER=1940;_WIN32;_WIN64;_M_X64=100;_M_AMD64=100;CONST=const;\
        FALSE=0;TRUE=1;XM_CALLCONV=;XM_CONST=const;XM_CONSTEXPR=constexpr;XMGLOBALCONST=extern const;\
        XM_ALIGNED_STRUCT(n)=struct alignas(n);XM_ALIGNED_DATA(n)=alignas(n);DECLSPEC_ALIGN(n)=__declspec(align(n));\
        _Pragma(text)=__pragma(text);FIELD_OFFSET=offsetof;__builtin_offsetof=offsetof;UPROPERTY(...)=;UFUNCTION(...)=";
    all.split(';').map(String::from)
}

/// The text of a header of Windows that changes the packing.
pub fn header(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix("pshpack").and_then(|rest| rest.strip_suffix(".h")) {
        Some(bytes) => Some(format!("#pragma pack(push, {bytes})")),
        None => (name == "poppack.h").then(|| "#pragma pack(pop)".into()),
    }
}

const NAMES: &str = "
    namespace std {
        typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long long int64_t, ptrdiff_t, intptr_t;
        typedef unsigned char uint8_t, byte; typedef unsigned short uint16_t; typedef unsigned uint32_t;
        typedef unsigned long long uint64_t, size_t, uintptr_t;
        template<class T, size_t N> struct array { T elements[N]; };
    }
    using std::int8_t; using std::int16_t; using std::int32_t; using std::int64_t; using std::ptrdiff_t; using std::intptr_t;
    using std::uint8_t; using std::uint16_t; using std::uint32_t; using std::uint64_t; using std::size_t; using std::uintptr_t;
    typedef int8_t INT8, CHAR; typedef int16_t INT16, SHORT; typedef int32_t BOOL, INT, INT32, LONG, LONG32, HRESULT;
    typedef int64_t INT64, LONG64, LONGLONG; typedef uint8_t BYTE, UINT8, UCHAR, BOOLEAN; typedef uint16_t WORD, UINT16, USHORT, WCHAR;
    typedef uint32_t UINT, UINT32, DWORD, DWORD32, ULONG; typedef float FLOAT; typedef double DOUBLE;
    typedef uint64_t UINT64, DWORD64, ULONG64, ULONGLONG, SIZE_T, HANDLE, D3D12_GPU_VIRTUAL_ADDRESS;
    struct D3D12_GPU_DESCRIPTOR_HANDLE { UINT64 ptr; }; struct D3D12_CPU_DESCRIPTOR_HANDLE { SIZE_T ptr; };
    struct D3D12_VERTEX_BUFFER_VIEW { UINT64 BufferLocation; UINT SizeInBytes, StrideInBytes; };
    struct D3D12_INDEX_BUFFER_VIEW { UINT64 BufferLocation; UINT SizeInBytes, Format; };
    struct D3D12_DRAW_ARGUMENTS { UINT v[4]; }; struct D3D12_DRAW_INDEXED_ARGUMENTS { UINT v[5]; };
    struct D3D12_DISPATCH_ARGUMENTS { UINT v[3]; }; struct D3D12_DISPATCH_MESH_ARGUMENTS { UINT v[3]; };
    struct D3D12_RAYTRACING_AABB { float v[6]; };
    struct alignas(16) __m128 { float v[4]; }; struct alignas(16) __m128i { int v[4]; }; struct alignas(16) __m128d { double v[2]; };
    const UINT D3D12_APPEND_ALIGNED_ELEMENT = 0xffffffff, D3D11_APPEND_ALIGNED_ELEMENT = 0xffffffff,
        D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT = 256, D3D12_RAW_UAV_SRV_BYTE_ALIGNMENT = 16;
    enum D3D12_INPUT_CLASSIFICATION { D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA };
    enum D3D11_INPUT_CLASSIFICATION { D3D11_INPUT_PER_VERTEX_DATA, D3D11_INPUT_PER_INSTANCE_DATA };
    struct D3D12_INPUT_ELEMENT_DESC { char* name; UINT v[6]; }; typedef D3D12_INPUT_ELEMENT_DESC D3D11_INPUT_ELEMENT_DESC;";

/// Each namespace's types, as their names, their numbers' type and count, and any alignment of their own.
const VECTORS: [(&str, &str); 3] = [
    (
        "DirectX",
        "XMFLOAT2 float 2;XMFLOAT3 float 3;XMFLOAT4 float 4;XMFLOAT2A float 2 16;XMFLOAT3A float 3 16;XMFLOAT4A float 4 16;\
        XMINT2 int 2;XMINT3 int 3;XMINT4 int 4;XMUINT2 UINT 2;XMUINT3 UINT 3;XMUINT4 UINT 4;XMFLOAT3X3 float 9;\
        XMFLOAT4X3,XMFLOAT3X4 float 12;XMFLOAT4X3A,XMFLOAT3X4A float 12 16;XMFLOAT4X4 float 16;XMFLOAT4X4A,XMMATRIX float 16 16;\
        XMVECTOR,XMVECTORF32 float 4 16;XMVECTORI32 int 4 16;XMVECTORU32 UINT 4 16",
    ),
    (
        "DirectX::PackedVector",
        "HALF WORD 1;XMHALF2,XMUSHORT2,XMUSHORTN2 WORD 2 4;XMHALF4,XMUSHORT4,XMUSHORTN4 WORD 4 8;XMSHORT2,XMSHORTN2 short 2 4;\
        XMSHORT4,XMSHORTN4 short 4 8;XMBYTE2,XMBYTEN2 char 2 2;XMUBYTE2,XMUBYTEN2 BYTE 2 2;XMBYTE4,XMBYTEN4 char 4 4;\
        XMUBYTE4,XMUBYTEN4 BYTE 4 4;XMU565,XMU555,XMUNIBBLE4 WORD 1;\
        XMCOLOR,XMFLOAT3PK,XMFLOAT3SE,XMUDEC4,XMUDECN4,XMDEC4,XMDECN4,XMXDEC4,XMXDECN4 UINT 1",
    ),
    ("DirectX::SimpleMath", "Vector2 float 2;Vector3 float 3;Vector4,Quaternion,Plane,Color float 4;Matrix float 16"),
];

fn vector(text: &mut String, name: &str, number: &str, count: u32, alignment: u32) {
    let _ = write!(text, "struct alignas({alignment}) {name} {{ {number} v[{count}]; }};");
}

/// GLM's types. An aligned vector of 3 takes the room of 4, in a matrix too.
fn glm(text: &mut String, is_aligned: bool) {
    let numbers = [("", "float", 4), ("d", "double", 8), ("i", "int", 4), ("u", "UINT", 4), ("b", "bool", 1)];
    let sized = [("f32", "float", 4), ("f64", "double", 8), ("i32", "int", 4), ("u32", "UINT", 4), ("i16", "short", 2)];
    let narrow = [("u16", "WORD", 2), ("i8", "char", 1), ("u8", "BYTE", 1), ("i64", "INT64", 8), ("u64", "UINT64", 8)];
    *text += "namespace glm { typedef UINT uint, uint32, u32; typedef int int32, i32; typedef float float32, f32;";
    for (kind, is_aligned) in [("", is_aligned), ("packed_", false), ("aligned_", true)] {
        for (letter, number, size) in
            numbers.into_iter().chain(sized.into_iter().chain(narrow).filter(|_| kind.is_empty()))
        {
            for length in 2..=4u32 {
                let room = if is_aligned { length.next_power_of_two() } else { length };
                let alignment = if is_aligned { room * size } else { 0 };
                vector(text, &format!("{kind}{letter}vec{length}"), number, length, alignment);
                for columns in (2..=4).filter(|_| matches!(letter, "" | "d")) {
                    vector(text, &format!("{kind}{letter}mat{columns}x{length}"), number, columns * room, alignment);
                }
                if matches!(letter, "" | "d") {
                    let _ = write!(text, "typedef {kind}{letter}mat{length}x{length} {kind}{letter}mat{length};");
                }
            }
        }
    }
    vector(text, "quat", "float", 4, if is_aligned { 16 } else { 0 });
    *text += "}";
}

/// `glm` is `None` if the text does not use that library, and otherwise says whether its default types are aligned.
pub(super) fn text(stated: &[StatedType], is_glm_aligned: Option<bool>) -> String {
    let mut text = String::from(NAMES);
    let formats = DxgiFormat::NAMES.iter().map(|(number, name)| format!("DXGI_FORMAT_{name} = {number},"));
    let _ = write!(text, "enum DXGI_FORMAT {{ {} }};", String::from_iter(formats));
    for (namespace, rows) in VECTORS {
        let _ = write!(text, "namespace {namespace} {{");
        for row in rows.split(';').map(|row| Vec::from_iter(row.split(' '))) {
            let [names, number, ..] = row[..] else { continue };
            let [count, alignment] = [2, 3].map(|at| row.get(at).and_then(|word| word.parse().ok()).unwrap_or(0));
            names.split(',').for_each(|name| vector(&mut text, name, number, count, alignment));
        }
        text += "}";
    }
    // Their names can mean nothing else, and a header that is missing often has these lines.
    text += "using namespace DirectX; using namespace DirectX::PackedVector;";
    is_glm_aligned.into_iter().for_each(|is_aligned| glm(&mut text, is_aligned));
    let _ = write!(text, "namespace {STATED} {{");
    for StatedType { name, scalar, count, alignment } in stated {
        let number = match (scalar.class, scalar.bits) {
            (Class::Float, 16) => "_Float16".into(),
            (Class::Float, _) => scalar.name(),
            (Class::Signed, bits) => format!("int{bits}_t"),
            (_, bits) => format!("uint{bits}_t"),
        };
        vector(&mut text, name, &number, *count, *alignment);
    }
    text + "}"
}
