//! `dx.typeAnnotations`: what HLSL knew about structs and parameters, and LLVM's types do not say.
//!
//! Each list starts with 0 for structs or 1 for functions, and goes on in pairs of a value and its annotation. The
//! tags are those of `DxilMetadataHelper.h` in microsoft/DirectXShaderCompiler.

use std::collections::BTreeMap;

use super::{Node, Tree};
use crate::{
    base::{
        Result,
        d3d::{ComponentType, Interpolation},
        limits::deeper,
        macros::open_enum,
    },
    format::bitcode::{Module, Run, TypeId, Value, ValueKind},
};

open_enum! {
    /// Which of a matrix's vectors lie together.
    MatrixOrientation {
        UNDEFINED = 0 "undefined",
        ROW_MAJOR = 1 "row_major",
        COLUMN_MAJOR = 2 "column_major",
    }
}

open_enum! {
    /// How a parameter is passed.
    ParameterQualifier {
        IN = 0 "in",
        OUT = 1 "out",
        IN_OUT = 2 "inout",
        INPUT_PATCH = 3 "InputPatch",
        OUTPUT_PATCH = 4 "OutputPatch",
        STREAM_0 = 5 "stream 0",
        STREAM_1 = 6 "stream 1",
        STREAM_2 = 7 "stream 2",
        STREAM_3 = 8 "stream 3",
        INPUT_PRIMITIVE = 9 "input primitive",
        OUT_INDICES = 10 "out indices",
        OUT_VERTICES = 11 "out vertices",
        OUT_PRIMITIVES = 12 "out primitives",
        IN_PAYLOAD = 13 "in payload",
        NODE_IO = 14 "node input or output",
    }
}

/// The shape of a matrix, as HLSL declares it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatrixAnnotation {
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub columns: u32,
    /// Its order in memory.
    pub orientation: MatrixOrientation,
}

/// What is known of a struct's member, a bit field or a parameter.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FieldAnnotation {
    /// Its name.
    pub name: Option<Run>,
    /// Its offset in its struct under a cbuffer's rules. For a bit field, its lowest bit.
    pub offset: Option<u32>,
    /// The type of each component.
    pub component_type: Option<ComponentType>,
    /// Whether it is tagged `snorm`. DXC says so in the component type instead.
    pub snorm: bool,
    /// Whether it is tagged `unorm`, likewise.
    pub unorm: bool,
    /// Its shape, if it is a matrix or an array of them.
    pub matrix: Option<MatrixAnnotation>,
    /// Its length, if it is a vector. Only newer compilers store this.
    pub vector_size: Option<u32>,
    /// Its semantic.
    pub semantic: Option<Run>,
    /// Its interpolation modifier.
    pub interpolation: Option<Interpolation>,
    /// Whether it is `precise`.
    pub precise: bool,
    /// Whether the code reads this variable of a cbuffer. Stored from validator 1.5 on.
    pub used: bool,
    /// The constant that describes it, if it is a resource.
    pub resource_properties: Option<Value>,
    /// The bit fields packed into it.
    pub bit_fields: Vec<FieldAnnotation>,
    /// Its width, if it is a bit field.
    pub bit_width: Option<u32>,
    /// The numbers of its tags that dxlens does not know.
    pub unknown_tags: Vec<u32>,
}

/// One argument of a struct template.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TemplateArgument {
    /// A type.
    Type(TypeId),
    /// An integer.
    Integer(i64),
    /// Something that the compiler did not record, or a kind that dxlens does not know.
    Unknown,
}

/// What is known of a struct.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StructAnnotation {
    /// Its size under a cbuffer's rules.
    pub cbuffer_size: u32,
    /// One for each field of its LLVM type. An empty struct has none, even where that type holds a byte.
    pub fields: Vec<FieldAnnotation>,
    /// Its template arguments.
    pub template_arguments: Vec<TemplateArgument>,
}

/// What is known of a parameter or a result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterAnnotation {
    /// How it is passed.
    pub qualifier: ParameterQualifier,
    /// Its type and semantic.
    pub field: FieldAnnotation,
    /// The semantic index of each row.
    pub semantic_indices: Vec<u32>,
}

/// Every annotation of a module.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TypeAnnotations {
    /// The annotated structs.
    pub structs: BTreeMap<TypeId, StructAnnotation>,
    /// The position of each annotated function in [`Module::functions`], with its result and then its parameters.
    pub functions: Vec<(u32, Vec<ParameterAnnotation>)>,
}

impl TypeAnnotations {
    /// Reads a module's annotations. DXC keeps those of structs in `STAT`, not in `DXIL`.
    pub fn read(module: &Module) -> Result<Self> {
        Self::from_tree(&Tree::new(module))
    }

    pub(crate) fn from_tree(tree: &Tree<'_>) -> Result<Self> {
        let mut annotations = Self::default();
        for list in tree.named("dx.typeAnnotations") {
            let mut items = list.items("a list of type annotations")?;
            let Some(kind) = items.next() else { continue };
            let kind = kind.u32("the kind of a type annotation")?;
            while let (Some(subject), Some(annotation)) = (items.next(), items.next()) {
                // The subject is null where it was optimised away.
                match (kind, subject.value()) {
                    (0, Some(&Value { ty, .. })) => {
                        annotations.structs.insert(ty, read_struct(annotation, tree.module.fields(ty).len())?);
                    }
                    (1, Some(&Value { kind: ValueKind::Function(function), .. })) => {
                        let parameters = annotation.items("a function's annotation")?.map(read_parameter);
                        annotations.functions.push((function, parameters.collect::<Result<_>>()?));
                    }
                    _ => {}
                }
            }
        }
        Ok(annotations)
    }
}

fn read_struct(node: Node<'_>, field_count: usize) -> Result<StructAnnotation> {
    const TEMPLATE_ARGUMENTS: u32 = 0;
    let mut items = node.items("a struct's annotation")?;
    let cbuffer_size = items.next().map_or(Ok(0), |size| size.u32("a struct's size"))?;
    let fields = items.by_ref().take(field_count).map(|field| read_field(field, 0)).collect::<Result<_>>()?;
    let mut template_arguments = Vec::new();
    if let Some(tags) = items.next() {
        for tag in tags.tagged("a struct's tag")? {
            if let (TEMPLATE_ARGUMENTS, list) = tag? {
                template_arguments = list.items("a template's arguments")?.map(read_argument).collect::<Result<_>>()?;
            }
        }
    }
    Ok(StructAnnotation { cbuffer_size, fields, template_arguments })
}

fn read_argument(node: Node<'_>) -> Result<TemplateArgument> {
    const WHAT: &str = "a template argument";
    let [kind, argument] = node.fields(WHAT)?;
    let Some(value) = argument.value() else { return Ok(TemplateArgument::Unknown) };
    Ok(match kind.u32(WHAT)? {
        0 => TemplateArgument::Type(value.ty),
        1 => TemplateArgument::Integer(argument.u64(WHAT)? as i64),
        _ => TemplateArgument::Unknown,
    })
}

fn read_parameter(node: Node<'_>) -> Result<ParameterAnnotation> {
    let [qualifier, field, indices] = node.fields("a parameter's annotation")?;
    let indices = indices.items("a parameter's semantic indices")?.map(|index| index.u32("a semantic index"));
    Ok(ParameterAnnotation {
        qualifier: qualifier.u32("a parameter's qualifier")?.into(),
        field: read_field(field, 0)?,
        semantic_indices: indices.collect::<Result<_>>()?,
    })
}

fn read_field(node: Node<'_>, depth: u32) -> Result<FieldAnnotation> {
    let mut field = FieldAnnotation::default();
    for tag in node.tagged("a field's tag")? {
        let (tag, value) = tag?;
        match tag {
            0 => field.snorm = value.bool("a field's snorm flag")?,
            1 => field.unorm = value.bool("a field's unorm flag")?,
            2 => {
                let [rows, columns, orientation] = value.fields("a matrix")?.map(|item| item.u32("a matrix's shape"));
                field.matrix =
                    Some(MatrixAnnotation { rows: rows?, columns: columns?, orientation: orientation?.into() });
            }
            3 => field.offset = Some(value.u32("a field's offset")?),
            4 => field.semantic = Some(value.run("a field's semantic")?),
            5 => field.interpolation = Some(value.u32("a field's interpolation")?.into()),
            6 => field.name = Some(value.run("a field's name")?),
            7 => field.component_type = Some(value.u32("a field's component type")?.into()),
            8 => field.precise = value.bool("a field's precise flag")?,
            9 => field.used = value.bool("a field's used flag")?,
            10 => field.resource_properties = value.value().copied(),
            11 => {
                let depth = deeper(depth)?;
                let bit_fields = value.items("a list of bit fields")?;
                field.bit_fields = bit_fields.map(|item| read_field(item, depth)).collect::<Result<_>>()?;
            }
            12 => field.bit_width = Some(value.u32("a bit field's width")?),
            13 => field.vector_size = Some(value.u32("a vector's size")?),
            _ => field.unknown_tags.push(tag),
        }
    }
    Ok(field)
}
