//! The container: its parts in words, and which of them holds a byte.

use std::ops::Range;

use super::{Cell, Strip, Style, Table, TableRow, Target, counted, hue};
use crate::{
    Shader,
    container::PART_HEADER_SIZE,
    shader::{Format, PartInfo},
};

const PURPOSES: &[(&[&str], &str)] = &[
    (&["DXIL"], "The program, as LLVM bitcode"),
    (&["SHEX", "SHDR"], "The program, as tokens"),
    (&["ISG1", "ISGN"], "The input signature"),
    (&["OSG1", "OSG5", "OSGN"], "The output signature"),
    (&["PSG1", "PCSG"], "The signature of patch constants or mesh primitives"),
    (&["SFI0"], "The optional features that the shader needs"),
    (&["PSV0"], "What the runtime checks when it makes a pipeline"),
    (&["RTS0"], "A root signature"),
    (&["RDAT"], "A library's functions, resources and subobjects"),
    (&["HASH"], "DXC's hash of the shader"),
    (&["ILDN"], "The name of the PDB"),
    (&["ILDB"], "The program with debug information"),
    (&["SRCI"], "Source files and compiler arguments"),
    (&["PDBI"], "Source files, arguments and libraries, for a PDB"),
    (&["VERS"], "The compiler's version"),
    (&["PRIV"], "Private data, or an embedded PDB"),
    (&["RDEF"], "Bindings and buffer layouts"),
    (&["IFCE"], "Interfaces and class instances"),
    (&["Aon9"], "The program for feature level 9"),
    (&["XNAS", "XNAP"], "A program for XNA"),
    (&["SPDB", "SDBG"], "FXC's debug information"),
    (&["LIBF"], "One function of a library"),
    (&["LIBH"], "A library's list of functions"),
    (&["LFS0"], "A library function's parameters"),
    (&["D3D9"], "The program and its table of constants, as tokens"),
    (&["FX10"], "An effect"),
    (&["CTAB"], "The table of constants"),
];

/// What a part holds. `None` is the header.
pub fn purpose(shader: &Shader, part: Option<&PartInfo>) -> &'static str {
    match part.map(|part| part.name.as_str()) {
        None => "The digest, the size and the directory of parts",
        Some("STAT") if shader.format == Format::Dxil => "The module with names and buffer layouts, without code",
        Some("STAT") => "Instruction counters",
        Some(name) => {
            PURPOSES.iter().find(|row| row.0.contains(&name)).map_or("Not a part that dxlens knows", |row| row.1)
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
