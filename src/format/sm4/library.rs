//! FXC's libraries: `LIBH` lists the functions, and each `LIBF` is a container with an `LFS0` of its parameters.

use super::{VariableClass, VariableKind};
use crate::{
    base::{Result, d3d::Interpolation, limits, reader::Strings},
    format::container::{Container, Part, PartName},
};

/// The `LIBH` part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LibraryHeader {
    /// How the compiler named itself.
    pub creator: String,
    /// The library's flags.
    pub flags: u32,
    /// The name of each function, in the order of the `LIBF` parts.
    pub functions: Vec<String>,
}

/// A function's result or one of its parameters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LibraryParameter {
    /// Its name. The result has the function's.
    pub name: String,
    /// Its semantic, which may be empty.
    pub semantic: String,
    /// What it is made of.
    pub kind: VariableKind,
    /// Its shape.
    pub class: VariableClass,
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub columns: u32,
    /// Its interpolation modifier.
    pub interpolation: Interpolation,
    /// The first register and component in which it is passed in.
    pub input: Option<(u32, u32)>,
    /// Those in which it is passed out.
    pub output: Option<(u32, u32)>,
}

impl LibraryParameter {
    /// How many registers it takes, and how many components in each.
    pub fn vectors(&self) -> (u32, u32) {
        if self.class == VariableClass::COLUMN_MAJOR { (self.columns, self.rows) } else { (self.rows, self.columns) }
    }
}

impl<'a> Container<'a> {
    /// The `LIBF` parts, less any that overlaps the one before.
    pub fn library_parts(&self) -> impl Iterator<Item = &Part<'a>> {
        let mut end = 0;
        self.parts.iter().filter(move |part| {
            let is_next = part.name == PartName::LIBF && part.offset >= end;
            end = if is_next { part.offset + part.data.len() } else { end };
            is_next
        })
    }
}

impl<'a> Part<'a> {
    /// Reads a part that is a container, such as `LIBF`. Offsets still count from the outer one's first byte.
    pub fn container(&self) -> Result<Container<'a>> {
        Container::read(self.data, self.offset, None)
    }

    /// Reads a `LIBH` part.
    pub fn library_header(&self) -> Result<LibraryHeader> {
        let (mut reader, strings) = (self.reader(), Strings::new(self.data));
        reader.u32("version")?;
        let (creator, flags) = (strings.read(&mut reader, "creator")?.into(), reader.u32("flags")?);
        let place = (reader.stated("function count")?, reader.stated("offset of the functions")?);
        let functions = reader.list("function", place, 8, |record| {
            record.u32("profile mode")?;
            strings.read(record, "name").map(String::from)
        })?;
        Ok(LibraryHeader { creator, flags, functions })
    }

    /// Reads an `LFS0` part: the result, then the parameters.
    pub fn library_parameters(&self) -> Result<Vec<LibraryParameter>> {
        let (mut reader, strings) = (self.reader(), Strings::new(self.data));
        let count = reader.stated("parameter count")?.within(limits::SIGNATURE_ROWS)?;
        let offset = reader.stated("offset of the parameters")?;
        reader.list("parameter", (count, offset), 48, |record| {
            let name = strings.read(record, "name")?.into();
            let has_semantic = !record.rest().starts_with(&[0; 4]);
            let semantic = if has_semantic {
                strings.read(record, "semantic")?.into()
            } else {
                record.u32("semantic").map(|_| String::new())?
            };
            let (kind, class) = (record.named("type")?, record.named("class")?);
            let (registers, components) = (record.u32("registers")?, record.u32("components")?);
            let (rows, columns) =
                if class == VariableClass::COLUMN_MAJOR { (components, registers) } else { (registers, components) };
            let (interpolation, flags) = (record.named("interpolation")?, record.u32("flags")?);
            let input =
                Some((record.u32("input register")?, record.u32("input component")?)).filter(|_| flags & 1 != 0);
            let output =
                Some((record.u32("output register")?, record.u32("output component")?)).filter(|_| flags & 2 != 0);
            Ok(LibraryParameter { name, semantic, kind, class, rows, columns, interpolation, input, output })
        })
    }
}
