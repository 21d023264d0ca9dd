//! The container: its parts in words, and which of them holds a byte.

use std::ops::Range;

use crate::{
    base::words::counted,
    format::container::{PART_HEADER_SIZE, PartName},
    model::{Format, PartInfo, Shader},
    view::shape::{Cell, Strip, Style, Table, TableRow, Target, hue},
};

const PURPOSES: &[(&[PartName], &str)] = &[
    (&[PartName::DXIL], "The program, as LLVM bitcode"),
    (&[PartName::SHEX, PartName::SHDR], "The program, as tokens"),
    (&[PartName::ISG1, PartName::ISGN], "The input signature"),
    (&[PartName::OSG1, PartName::OSG5, PartName::OSGN], "The output signature"),
    (&[PartName::PSG1, PartName::PCSG], "The signature of patch constants or mesh primitives"),
    (&[PartName::SFI0], "The optional features that the shader needs"),
    (&[PartName::PSV0], "What the runtime checks when it makes a pipeline"),
    (&[PartName::RTS0], "A root signature"),
    (&[PartName::RDAT], "A library's functions, resources and subobjects"),
    (&[PartName::HASH], "DXC's hash of the shader"),
    (&[PartName::ILDN], "The name of the PDB"),
    (&[PartName::ILDB], "The program with debug information"),
    (&[PartName::SRCI], "Source files and compiler arguments"),
    (&[PartName::PDBI], "Source files, arguments and libraries, for a PDB"),
    (&[PartName::VERS], "The compiler's version"),
    (&[PartName::PRIV], "Private data, or an embedded PDB"),
    (&[PartName::RDEF], "Bindings and buffer layouts"),
    (&[PartName::IFCE], "Interfaces and class instances"),
    (&[PartName::AON9], "The program for feature level 9"),
    (&[PartName::XNAS, PartName::XNAP], "A program for XNA"),
    (&[PartName::SPDB, PartName::SDBG], "FXC's debug information"),
    (&[PartName::LIBF], "One function of a library"),
    (&[PartName::LIBH], "A library's list of functions"),
    (&[PartName::LFS0], "A library function's parameters"),
    (&[PartName::D3D9], "The program and its table of constants, as tokens"),
    (&[PartName::FX10], "An effect"),
    (&[PartName::CTAB], "The table of constants"),
];

/// What a part holds. `None` is the header.
pub fn purpose(shader: &Shader, part: Option<&PartInfo>) -> &'static str {
    let Some(part) = part else { return "The digest, the size and the directory of parts" };
    match part.name.as_bytes().try_into().map(PartName).ok() {
        Some(PartName::STAT) if shader.format == Format::Dxil => {
            "The module with names and buffer layouts, without code"
        }
        Some(PartName::STAT) => "Instruction counters",
        name => {
            let known = PURPOSES.iter().find(|row| name.is_some_and(|name| row.0.contains(&name)));
            known.map_or("Not a part that dxlens knows", |row| row.1)
        }
    }
}

/// The bytes of a part's data, or of the header and directory.
pub fn extent(shader: &Shader, part: Option<&PartInfo>) -> Range<usize> {
    match part {
        Some(part) => part.offset..part.offset + part.size,
        None => {
            0..shader.parts.iter().map(|part| part.offset.saturating_sub(PART_HEADER_SIZE)).min().unwrap_or(shader.size)
        }
    }
}

/// The position of the part that holds a byte, in its data or its own header.
pub fn part_at(shader: &Shader, offset: usize) -> Option<usize> {
    let holds = |before: usize| {
        shader
            .parts
            .iter()
            .position(|part| (part.offset.saturating_sub(before)..part.offset + part.size).contains(&offset))
    };
    holds(0).or_else(|| holds(PART_HEADER_SIZE))
}

/// The position of the part that a selection lies in. `None` stands for the header.
pub fn selected(shader: &Shader, selection: Option<Target>) -> Option<usize> {
    part_at(shader, if let Some(Target::Bytes(offset, _)) = selection { offset } else { 0 })
}

/// The header, if there is one, and each part.
pub fn sections(shader: &Shader) -> impl Iterator<Item = Option<&PartInfo>> {
    shader.container_version.map(|_| None).into_iter().chain(shader.parts.iter().map(Some))
}

pub fn name(part: Option<&PartInfo>) -> &str {
    part.map_or("Header", |part| &part.name)
}

/// The target that selects a whole section.
pub fn target(shader: &Shader, part: Option<&PartInfo>) -> Target {
    let bytes = extent(shader, part);
    if bytes.is_empty() {
        Target::Bytes(bytes.start.saturating_sub(PART_HEADER_SIZE), PART_HEADER_SIZE)
    } else {
        Target::Bytes(bytes.start, bytes.len())
    }
}

/// One cell for each section.
pub fn strip(shader: &Shader) -> Strip {
    let cell = |part| Cell {
        rows: 1,
        columns: 1,
        label: name(part).into(),
        detail: counted(extent(shader, part).len(), "byte"),
        hue: hue(name(part), 0),
        target: Some(target(shader, part)),
        ..Cell::default()
    };
    Strip { label: String::new(), cells: sections(shader).map(cell).collect() }
}

pub fn table(shader: &Shader) -> Table {
    let row = |part| {
        let bytes = extent(shader, part);
        let cells =
            vec![name(part).into(), bytes.start.to_string(), bytes.len().to_string(), purpose(shader, part).into()];
        TableRow { target: Some(target(shader, part)), cells }
    };
    let columns = [("Part", Style::Name), ("Offset", Style::Code), ("Size", Style::Code), ("Holds", Style::Text)];
    Table::new("Parts", &columns, sections(shader).map(row).collect())
}
