//! `dxlens::dxil`, as released. Only ever added to.

use std::collections::BTreeMap;

use dxlens::{
    bitcode, container, d3d,
    dxil::{
        Decoded, DxOp, EntryPoint, FieldAnnotation, MatrixAnnotation, MatrixOrientation, ParameterAnnotation,
        ParameterQualifier, Records, Resource, SignatureElement, StructAnnotation, TemplateArgument, TypeAnnotations,
        ViewIdState, demangle, source,
    },
};

use super::shapes::*;

functions! {
    fn demangle(symbol: &str) -> Option<String>;
    fn source(module: &bitcode::Module) -> dxlens::Result<Option<container::Source>>;
}

types! {
    Decoded: [Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug] {
        fields { module: bitcode::Module, bodies: Vec<(usize, dxlens::Result<bitcode::Body>)> }
        fn read(container: &container::Container<'_>) -> dxlens::Result<Self>;
    }
    DxOp: [Plain + Copy + PartialEq + Eq + Display] {
        fields { 0: u32 }
        fn of(module: &bitcode::Module, body: &bitcode::Body, instruction: &bitcode::Instruction) -> Option<Self>;
        fn name(self: Self) -> Option<&'static str>;
        fn class(self: Self) -> d3d::InstructionClass;
        fn parameters(self: Self) -> &'static str;
    }
    EntryPoint: [Plain + Default + PartialEq] {
        fields {
            function: Option<String>, name: String, attributes: Vec<(String, String)>, inputs: Vec<SignatureElement>,
            outputs: Vec<SignatureElement>, patch_constants_or_primitives: Vec<SignatureElement>,
            kind: Option<d3d::ShaderKind>, flags: Option<d3d::ShaderFlags>, state: d3d::StageState,
            properties: Vec<d3d::Property>
        }
    }
    FieldAnnotation: [Plain + Default + PartialEq] {
        fields {
            name: Option<bitcode::Run>, offset: Option<u32>, component_type: Option<d3d::ComponentType>, snorm: bool,
            unorm: bool, matrix: Option<MatrixAnnotation>, vector_size: Option<u32>, semantic: Option<bitcode::Run>,
            interpolation: Option<d3d::Interpolation>, precise: bool, used: bool,
            resource_properties: Option<bitcode::Value>, bit_fields: Vec<Self>, bit_width: Option<u32>,
            unknown_tags: Vec<u32>
        }
    }
    MatrixAnnotation: [Plain + Copy + PartialEq] { fields { rows: u32, columns: u32, orientation: MatrixOrientation } }
    ParameterAnnotation: [Plain + PartialEq] {
        fields { qualifier: ParameterQualifier, field: FieldAnnotation, semantic_indices: Vec<u32> }
    }
    Records: [Plain] {
        fields {
            compiler: Option<String>, dxil_version: Option<d3d::Version>, validator_version: Option<d3d::Version>,
            model: d3d::ShaderModel, entry_points: Vec<EntryPoint>, resources: Vec<Resource>
        }
        fn read(module: &bitcode::Module) -> dxlens::Result<Self>;
    }
    Resource: [Plain + PartialEq] {
        fields {
            id: u32, variable: Option<u32>, variable_type: Option<bitcode::TypeId>, name: String, space: u32,
            lower_bound: u32, range_size: u32, ty: d3d::ResourceType, tags: Vec<d3d::Property>
        }
    }
    SignatureElement: [Plain + PartialEq] {
        fields {
            id: u32, semantic: String, component_type: d3d::ComponentType, system_value: d3d::SystemValue,
            indices: Vec<u32>, interpolation: d3d::Interpolation, rows: u32, columns: u32, start_row: i32,
            start_column: i8, stream: u32, dynamic_mask: u8, used_mask: Option<u8>, tags: Vec<d3d::Property>
        }
    }
    StructAnnotation: [Plain + Default + PartialEq] {
        fields { cbuffer_size: u32, fields: Vec<FieldAnnotation>, template_arguments: Vec<TemplateArgument> }
    }
    TemplateArgument: [Plain + Copy + PartialEq] { variants { Type(bitcode::TypeId), Integer(i64), Unknown } }
    TypeAnnotations: [Plain + Default + PartialEq] {
        fields { structs: BTreeMap<bitcode::TypeId, StructAnnotation>, functions: Vec<(u32, Vec<ParameterAnnotation>)> }
        fn read(module: &bitcode::Module) -> dxlens::Result<Self>;
    }
    ViewIdState: [Plain + Default + PartialEq] {
        fields { inputs: u32, outputs: [u32; 4], patch_constants_or_primitives: u32, dependencies: d3d::Dependencies }
        fn read(module: &bitcode::Module, stage: d3d::ShaderKind, uses_view_id: bool) -> dxlens::Result<Option<Self>>;
    }
}

open_enums! {
    MatrixOrientation { UNDEFINED ROW_MAJOR COLUMN_MAJOR }
    ParameterQualifier {
        IN OUT IN_OUT INPUT_PATCH OUTPUT_PATCH STREAM_0 STREAM_1 STREAM_2 STREAM_3 INPUT_PRIMITIVE OUT_INDICES
        OUT_VERTICES OUT_PRIMITIVES IN_PAYLOAD NODE_IO
    }
}
