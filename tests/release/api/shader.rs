//! `dxlens::shader`, as released. Only ever added to.

use dxlens::{
    Diagnostic, StoredField, container, d3d, intake, root_signature,
    shader::{
        Binding, BitField, Buffer, BufferKind, Element, Entry, Field, Form, Format, Function, FunctionAttribute,
        Hashes, HullPhase, HullPhaseKind, IndexableTemporary, MatrixOrder, NamedRootSignature, Origin, PartInfo,
        RegisterUse, Shader, Shape, SignatureForm, TokenState,
    },
    sm4,
};

use super::shapes::*;

types! {
    Binding: [Model + Default] {
        fields {
            name: Option<String>, resource: d3d::ResourceType, space: Option<u32>, register: Option<u32>,
            count: Option<u32>, id: u32, type_name: String, variable_type: Option<String>, listing: d3d::ListingNames,
            tags: Vec<d3d::Property>, part: Option<String>
        }
        fn label(self: &Self) -> String;
        fn registers(self: &Self) -> String;
    }
    BitField: [Model] { fields { name: String, type_name: String, bit: u32, width: u32 } }
    Buffer: [Model + Default] {
        fields {
            name: String, kind: BufferKind, size: u32, binding: Option<usize>, type_name: Option<String>,
            fields: Vec<Field>
        }
    }
    BufferKind: [Model + Copy + Default + Eq] { variants { Cbuffer, Tbuffer, Structured } }
    Element: [Model + Default] {
        fields {
            id: u32, semantic: String, indices: Vec<u32>, stream: u32, register: Option<u32>,
            register_name: Option<String>, column: Option<u32>, rows: u32, columns: u32, system_value: d3d::SystemValue,
            component_type: d3d::ComponentType, min_precision: d3d::MinPrecision, type_name: String,
            interpolation: d3d::Interpolation, used_mask: Option<u8>, dynamic_mask: u8, tags: Vec<d3d::Property>,
            part: Option<String>, offset: Option<usize>
        }
        fn own_mask(self: &Self) -> u8;
        fn holds(self: &Self, component: u32) -> bool;
        fn in_register(self: &Self, mask: u8) -> u8;
        fn label(self: &Self) -> String;
    }
    Entry: [Model + Default] {
        fields {
            name: Option<String>, mangled_name: Option<String>, stage: d3d::ShaderKind, state: d3d::StageState,
            flags: Option<d3d::ShaderFlags>, attributes: Vec<FunctionAttribute>, properties: Vec<d3d::Property>,
            inputs: Vec<Element>, outputs: Vec<Element>, patch_constants: Vec<Element>, primitives: Vec<Element>,
            dependencies: Option<d3d::Dependencies>, tokens: Option<TokenState>, bindings: Option<Vec<usize>>,
            root_signature: Option<root_signature::RootSignature>, features: Option<d3d::Features>,
            least_model: Option<d3d::Version>
        }
        fn signature(self: &Self, kind: d3d::SignatureKind) -> &[Element];
        fn related(self: &Self, kind: d3d::SignatureKind, element: &Element) -> Vec<(d3d::SignatureKind, usize)>;
        fn depends_on_view(self: &Self, kind: d3d::SignatureKind, element: &Element) -> bool;
        fn reads(self: &Self, kind: d3d::SignatureKind) -> bool;
    }
    Field: [Model + Default] {
        fields {
            name: String, offset: u32, size: u32, type_name: String, shape: Option<Shape>, dimensions: Vec<u32>,
            stride: Option<u32>, used: Option<bool>, default: Option<Vec<u32>>, semantic: Option<String>,
            interpolation: Option<d3d::Interpolation>, precise: bool, bit_fields: Vec<BitField>,
            template_arguments: Vec<String>, fields: Vec<Self>
        }
    }
    Form: [Model + Copy + Default + Eq] { variants { Whole, Pdb, Reflection, Bitcode } }
    Format: [Model + Copy + Default + Eq] { variants { Dxil, Dxbc, D3d9, RootSignature } }
    Function: [Model] {
        fields {
            name: String, mangled_name: String, kind: d3d::ShaderKind, bindings: Vec<usize>, dependencies: Vec<String>,
            payload_size: u32, attribute_size: u32, features: d3d::Features, stages: Vec<d3d::ShaderKind>,
            least_model: d3d::Version
        }
    }
    FunctionAttribute: [Model] { fields { name: String, value: String } }
    Hashes: [Model + Default + Eq] {
        fields {
            digest: Option<String>, dxc: Option<String>, pdb_name: Option<String>, vkd3d_proton: String, migoto: String
        }
    }
    HullPhase: [Model] {
        fields { kind: HullPhaseKind, instances: u32, reads_output_control_points: bool, temporaries: u32 }
    }
    HullPhaseKind: [Model + Copy + Eq] { variants { ControlPoint, Fork, Join } }
    IndexableTemporary: [Model] { fields { register: u32, count: u32, components: u32 } }
    MatrixOrder: [Model + Copy + Eq] { variants { RowMajor, ColumnMajor } }
    NamedRootSignature: [Model] { fields { name: String, local: bool, root_signature: root_signature::RootSignature } }
    PartInfo: [Model] { fields { name: String, offset: usize, size: usize } }
    RegisterUse: [Model + Copy + Default + Eq] {
        fields {
            float_constants: u32, integer_constants: u32, boolean_constants: u32, writes_point_size: bool,
            diffuse_mask: u8
        }
    }
    Shader: [Model + Default] {
        fields {
            format: Format, form: Form, profile: Option<String>, model: Option<d3d::ShaderModel>, size: usize,
            origin: intake::Origin, hashes: Hashes, container_version: Option<d3d::Version>,
            digest: Option<container::Digest>, parts: Vec<PartInfo>, features: Option<d3d::Features>,
            hash: Option<container::ShaderHash>, debug_name: Option<String>, compiler: Option<String>,
            compiler_version: Option<container::CompilerVersion>, compile_flags: Option<sm4::CompileFlags>,
            statistics: Option<sm4::Statistics>, interfaces: Option<sm4::Interfaces>,
            signature_form: Option<SignatureForm>, dxil_version: Option<d3d::Version>,
            validator_version: Option<d3d::Version>, flags: Option<d3d::ShaderFlags>, auto_binding_space: Option<u32>,
            properties: Vec<d3d::Property>, reflection: bool, entries: Vec<Entry>, bindings: Vec<Binding>,
            buffers: Vec<Buffer>, root_signature: Option<root_signature::RootSignature>,
            library_root_signatures: Vec<NamedRootSignature>, functions: Vec<Function>,
            subobjects: Vec<container::Subobject>, pipeline_state: Option<container::PipelineState>,
            d3d9: Option<RegisterUse>, source: Option<container::Source>, diagnostics: Vec<Diagnostic>
        }
        fn matches_pdb(self: &Self, pdb: &Self) -> bool;
        fn attach_pdb(self: &mut Self, pdb: &Self) -> dxlens::Result<()>;
        fn read(bytes: &[u8]) -> dxlens::Result<Self>;
        fn read_summary(bytes: &[u8], buffers: bool) -> dxlens::Result<Self>;
        fn is_bare(start: &[u8]) -> bool;
        fn read_interface(bytes: &[u8]) -> dxlens::Result<Self>;
        fn stored_fields(self: &Self, bytes: &[u8], part: Option<&PartInfo>) -> Vec<StoredField>;
        fn has_errors(self: &Self) -> bool;
        fn find_entry(self: &Self, name: &str) -> dxlens::Result<usize>;
        fn part(self: &Self, name: &str) -> Option<&PartInfo>;
    }
    Shape: [Model + Copy + Default] {
        fields {
            component_type: d3d::ComponentType, component_size: u32, rows: u32, columns: u32, order: Option<MatrixOrder>
        }
        fn vectors(self: Self) -> (u32, u32);
    }
    SignatureForm: [Model + Copy + Eq] { variants { Elements, Rows, Derived } }
    TokenState: [Model + Default] {
        fields { temporaries: u32, indexable_temporaries: Vec<IndexableTemporary>, hull_phases: Vec<HullPhase> }
    }
}

const _: fn(Origin) -> dxlens::intake::Origin = |same| same;
