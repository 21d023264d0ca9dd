//! The types of variables in `RDEF`.

use crate::base::{
    Result,
    d3d::ComponentType,
    limits::{Budget, deeper},
    macros::open_enum,
    reader::{Reader, Strings},
    stated::Stated,
};

open_enum! {
    /// The shape of a type (`D3D_SHADER_VARIABLE_CLASS`).
    VariableClass {
        SCALAR = 0 "scalar",
        VECTOR = 1 "vector",
        ROW_MAJOR = 2 "row-major matrix",
        COLUMN_MAJOR = 3 "column-major matrix",
        OBJECT = 4 "object",
        STRUCT = 5 "struct",
        INTERFACE_CLASS = 6 "interface class",
        INTERFACE_POINTER = 7 "interface pointer",
    }
}

open_enum! {
    /// What a type is made of (`D3D_SHADER_VARIABLE_TYPE`), as HLSL spells it.
    VariableKind {
        VOID = 0 "void",
        BOOL = 1 "bool",
        INT = 2 "int",
        FLOAT = 3 "float",
        STRING = 4 "string",
        TEXTURE = 5 "Texture",
        TEXTURE_1D = 6 "Texture1D",
        TEXTURE_2D = 7 "Texture2D",
        TEXTURE_3D = 8 "Texture3D",
        TEXTURE_CUBE = 9 "TextureCube",
        SAMPLER = 10 "SamplerState",
        UINT = 19 "uint",
        UINT8 = 20 "uint8",
        BUFFER = 25 "Buffer",
        TEXTURE_1D_ARRAY = 28 "Texture1DArray",
        TEXTURE_2D_ARRAY = 29 "Texture2DArray",
        TEXTURE_2D_MS = 32 "Texture2DMS",
        TEXTURE_2D_MS_ARRAY = 33 "Texture2DMSArray",
        TEXTURE_CUBE_ARRAY = 34 "TextureCubeArray",
        INTERFACE_POINTER = 37 "interface",
        DOUBLE = 39 "double",
        MIN8_FLOAT = 52 "min8float",
        MIN10_FLOAT = 53 "min10float",
        MIN16_FLOAT = 54 "min16float",
        MIN12_INT = 55 "min12int",
        MIN16_INT = 56 "min16int",
        MIN16_UINT = 57 "min16uint",
    }
}

impl VariableKind {
    /// The type of each component, if it is a number.
    pub fn component_type(self) -> Option<ComponentType> {
        Some(match self {
            Self::BOOL => ComponentType::BOOL,
            Self::INT => ComponentType::I32,
            Self::UINT => ComponentType::U32,
            Self::FLOAT => ComponentType::F32,
            Self::DOUBLE => ComponentType::F64,
            Self::MIN8_FLOAT | Self::MIN10_FLOAT | Self::MIN16_FLOAT => ComponentType::F16,
            Self::MIN12_INT | Self::MIN16_INT => ComponentType::I16,
            Self::MIN16_UINT => ComponentType::U16,
            _ => return None,
        })
    }

    /// HLSL's name for a scalar, vector or matrix of it.
    pub fn spelled(self, class: VariableClass, rows: u32, columns: u32) -> String {
        match class {
            VariableClass::VECTOR => format!("{self}{columns}"),
            VariableClass::ROW_MAJOR | VariableClass::COLUMN_MAJOR => format!("{self}{rows}x{columns}"),
            _ => self.to_string(),
        }
    }
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: VariableType,
    /// Where it starts in the struct.
    pub offset: u32,
}

/// A variable's type.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VariableType {
    /// Its shape.
    pub class: VariableClass,
    /// What it is made of.
    pub kind: VariableKind,
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub columns: u32,
    /// Its array length, with all dimensions multiplied, or 0.
    pub elements: u32,
    /// A struct's members.
    pub members: Vec<Member>,
    /// Its name, from Shader Model 5.0 on.
    pub name: Option<String>,
}

/// What the records of one `RDEF` part refer to.
pub(super) struct Pool<'a> {
    pub whole: Reader<'a>,
    pub strings: Strings<'a>,
    pub budget: Budget,
    /// The sizes of a buffer, a binding, a variable, a type and a member.
    pub sizes: [Stated; 5],
}

impl<'a> Pool<'a> {
    /// Reads `count` records at `offset`. Several records can refer to the same ones, so each visit is paid for.
    pub fn records<T>(
        &self,
        name: &'static str,
        (count, offset): (Stated, Stated),
        size: Stated,
        read: impl FnMut(&mut Reader<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        // A count that cannot fit has an error of its own.
        self.budget.spend((count.get() as usize).min(self.whole.rest().len() / 16).saturating_mul(256))?;
        self.whole.list(name, (count, offset), size, read)
    }

    pub fn name(&self, record: &mut Reader<'_>) -> Result<String> {
        self.strings.read(record, "name").map(String::from)
    }

    /// Reads the offset of a type, and that type.
    pub fn read_type(&self, referrer: &mut Reader<'_>, depth: u32) -> Result<VariableType> {
        let ([.., type_size, member_size], depth) = (self.sizes, deeper(depth)?);
        let mut types =
            self.records("type", (1.into(), referrer.stated("offset of the type")?), type_size, |record| {
                let class = record.u16("class").map(|class| record.explained(VariableClass(class.into())))?;
                let kind = record.u16("type").map(|kind| record.explained(VariableKind(kind.into())))?;
                let [rows, columns, elements] =
                    [record.u16("rows")?, record.u16("columns")?, record.u16("elements")?].map(u32::from);
                let members = (record.stated16("member count")?, record.stated("offset of the members")?);
                let members = self.records("member", members, member_size, |member| {
                    Ok(Member {
                        name: self.name(member)?,
                        ty: self.read_type(member, depth)?,
                        offset: member.u32("offset")?,
                    })
                })?;
                let name = record.optional(|record| {
                    record.words("offsets of its subtype and base, and count and offset of its interfaces", 4)?;
                    if record.rest().starts_with(&[0; 4]) { Ok(None) } else { self.name(record).map(Some) }
                })?;
                Ok(VariableType { class, kind, rows, columns, elements, members, name: name.flatten() })
            })?;
        Ok(types.pop().unwrap_or_default())
    }
}
