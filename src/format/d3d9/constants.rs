//! `CTAB`: the names, types, registers and default values of a shader's constants.

use crate::base::{
    Result,
    limits::{self, Budget},
    macros::open_enum,
    reader::{Reader, Strings},
};

open_enum! {
    /// The file of registers that holds a constant.
    RegisterSet {
        BOOLEAN = 0 "b",
        INTEGER = 1 "i",
        FLOAT = 2 "c",
        SAMPLER = 3 "s",
    }
}

open_enum! {
    /// The shape of a constant's type.
    ParameterClass {
        SCALAR = 0 "scalar",
        VECTOR = 1 "vector",
        ROW_MAJOR = 2 "row-major matrix",
        COLUMN_MAJOR = 3 "column-major matrix",
        OBJECT = 4 "object",
        STRUCT = 5 "struct",
    }
}

open_enum! {
    /// What a constant's type is made of.
    ParameterType {
        VOID = 0 "void",
        BOOL = 1 "bool",
        INT = 2 "int",
        FLOAT = 3 "float",
        STRING = 4 "string",
        TEXTURE = 5 "texture",
        TEXTURE_1D = 6 "texture1D",
        TEXTURE_2D = 7 "texture2D",
        TEXTURE_3D = 8 "texture3D",
        TEXTURE_CUBE = 9 "textureCUBE",
        SAMPLER = 10 "sampler",
        SAMPLER_1D = 11 "sampler1D",
        SAMPLER_2D = 12 "sampler2D",
        SAMPLER_3D = 13 "sampler3D",
        SAMPLER_CUBE = 14 "samplerCUBE",
        PIXEL_SHADER = 15 "pixelshader",
        VERTEX_SHADER = 16 "vertexshader",
    }
}

/// The compiler's table of constants.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConstantTable {
    /// How the compiler named itself.
    pub creator: String,
    /// The profile that it was given, such as `ps_2_b`.
    pub target: String,
    /// The flags that it was given.
    pub flags: u32,
    /// The constants. A variable that lies in two register sets is listed twice.
    pub constants: Vec<Constant>,
}

/// A variable and its registers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// Its name. That of a uniform parameter starts with `$`.
    pub name: String,
    /// Its file of registers.
    pub set: RegisterSet,
    /// Its first register.
    pub register: u32,
    /// How many registers it has. Those at its end that the code does not read are left out.
    pub count: u32,
    /// Its type.
    pub ty: ConstantType,
    /// Its default value: one word for each boolean register, and four for any other.
    pub default: Option<Vec<u32>>,
}

/// The type of a constant or a member.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConstantType {
    /// Its shape.
    pub class: ParameterClass,
    /// What it is made of.
    pub base: ParameterType,
    /// HLSL's rows.
    pub rows: u32,
    /// HLSL's columns.
    pub columns: u32,
    /// Its array length, which is 1 if it is not an array.
    pub elements: u32,
    /// A struct's members.
    pub members: Vec<Member>,
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: ConstantType,
}

impl ConstantType {
    /// Its HLSL name without array length or matrix order. A struct's name is not stored, so that is `struct`.
    pub fn name(&self) -> String {
        match self.class {
            ParameterClass::STRUCT => "struct".into(),
            ParameterClass::VECTOR => format!("{}{}", self.base, self.columns),
            ParameterClass::ROW_MAJOR | ParameterClass::COLUMN_MAJOR => {
                format!("{}{}x{}", self.base, self.rows, self.columns)
            }
            _ => self.base.to_string(),
        }
    }
}

impl ConstantTable {
    /// Reads the data after the tag, from whose start all offsets count.
    pub(super) fn read(mut reader: Reader<'_>) -> Result<Self> {
        let data = reader.rest();
        let table = Table { start: reader, strings: Strings::new(data), budget: Budget::for_input(data.len()) };
        reader.u32("header size")?;
        let creator = table.string(&mut reader, "creator")?;
        reader.u32("version")?;
        let place = (reader.stated("constant count")?, reader.stated("constants offset")?);
        let flags = reader.u32("flags")?;
        let target = table.string(&mut reader, "target")?;
        let constants = reader.list("constant", place, 20, |it| table.constant(it))?;
        Ok(Self { creator, target, flags, constants })
    }
}

/// What the records of a table refer to.
struct Table<'a> {
    start: Reader<'a>,
    strings: Strings<'a>,
    budget: Budget,
}

impl Table<'_> {
    /// About what one type costs, with its lines in a trace.
    const TYPE_BYTES: usize = 512;

    fn string(&self, reader: &mut Reader<'_>, name: &'static str) -> Result<String> {
        self.strings.read(reader, name).map(String::from)
    }

    fn constant(&self, record: &mut Reader<'_>) -> Result<Constant> {
        let name = self.string(record, "name")?;
        record.name_group(&name);
        let set: RegisterSet = named16(record, "register set")?;
        let (register, count) = (record.u16("register")?.into(), u32::from(record.u16("register count")?));
        record.u16("reserved")?;
        let ty = self.ty(record, 0)?;
        let default = match record.stated("default value offset")? {
            offset if offset.value == 0 => None,
            offset => {
                let length = if set == RegisterSet::BOOLEAN { count } else { 4 * count };
                self.budget.spend(16 * length as usize)?;
                let mut value = self.start.at("default value", offset)?;
                Some(value.words("default value", length.min(value.rest().len() as u32 / 4))?)
            }
        };
        Ok(Constant { name, set, register, count, ty, default })
    }

    /// Reads a type's offset, then the type.
    fn ty(&self, record: &mut Reader<'_>, depth: u32) -> Result<ConstantType> {
        let depth = limits::deeper(depth)?;
        self.budget.spend(Self::TYPE_BYTES)?;
        self.start.at_item("type", record.stated("type offset")?, 16)?.group("type", |reader| {
            let (class, base) = (named16(reader, "class")?, named16(reader, "base type")?);
            let (rows, columns) = (reader.u16("rows")?.into(), reader.u16("columns")?.into());
            let elements = reader.u16("elements")?.into();
            let place = (reader.stated16("member count")?, reader.stated("members offset")?);
            let members = self.start.list("member", place, 8, |member| {
                Ok(Member { name: self.string(member, "name")?, ty: self.ty(member, depth)? })
            })?;
            Ok(ConstantType { class, base, rows, columns, elements, members })
        })
    }
}

fn named16<T: From<u32> + std::fmt::Display>(reader: &mut Reader<'_>, name: &'static str) -> Result<T> {
    reader.u16(name).map(|value| reader.explained(u32::from(value).into()))
}
