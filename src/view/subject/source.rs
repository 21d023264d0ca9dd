//! The embedded source: how it was compiled, and its lines in colour.

use crate::{
    file::ShaderFile,
    format::container::{PartName, SourceFile},
    model::{Form, Format, Shader},
    view::shape::{Facts, Style, Table, TableRow, Target},
};

pub const SLIM: &str = "The PDB is slim (-Zs): it holds the source and the command line, but no code or line numbers. \
    Compile with -Zi to go between lines and instructions.";

/// Whether it is a PDB without a debug module.
pub fn is_slim(shader: &Shader) -> bool {
    shader.form == Form::Pdb && !shader.has_errors() && shader.find_part(PartName::ILDB).is_none()
}

/// Why the lines of a file's source do not lead to instructions, if its PDB is the cause.
pub fn why_no_lines(file: &ShaderFile) -> Option<&'static str> {
    let pdb = file.pdb().map_or(file, |pdb| pdb);
    (is_slim(pdb.shader()) && file.shader().find_part(PartName::ILDB).is_none()).then_some(SLIM)
}

/// The `VERS` part in one line.
pub(super) fn compiler_version(shader: &Shader) -> Option<String> {
    let found = shader.compiler_version.as_ref()?;
    let mut pieces =
        vec![format!("{}.0.{}", found.version, found.commit_count), found.commit.clone(), found.custom.clone()];
    pieces.retain(|piece| !piece.is_empty());
    pieces.dedup();
    pieces.extend(found.flags.names().into_iter().map(String::from));
    Some(pieces.join(", "))
}

/// Why there is no source, for what DXC did not compile.
pub fn why_not_dxil(shader: &Shader) -> Option<String> {
    Some(match (shader.format, &shader.debug_name) {
        (Format::Dxil, _) => return None,
        (Format::RootSignature, _) => "A root signature keeps no source. Its own view writes it as HLSL.".into(),
        (Format::D3d9, _) => "dxlens shows no source for Direct3D 9 shaders. If this one has debug information, that is \
            a DBUG comment among its bytes in the Container view."
            .into(),
        _ if shader.find_part(PartName::SPDB).or(shader.find_part(PartName::SDBG)).is_some() => {
            "This shader has FXC's debug information, which dxlens does not decode. The Container view saves it.".into()
        }
        (_, Some(name)) => format!("This shader's debug information is in {name}, a PDB of FXC's, which dxlens does not decode."),
        _ => "No source is embedded. dxlens shows source only for Shader Model 6: it does not decode what FXC's /Zi adds."
            .into(),
    })
}

/// Why a shader has no source to show.
pub fn why_empty(shader: &Shader, has_pdb: bool) -> String {
    why_not_dxil(shader).unwrap_or_else(|| match &shader.debug_name {
        _ if has_pdb || shader.form == Form::Pdb => "The PDB holds no source.".into(),
        Some(name) => format!("The source is in this shader's PDB, {name}. Open that beside the shader."),
        None => "No source is embedded. Compile with dxc -Zi -Qembed_debug, or open the shader's PDB beside it.".into(),
    })
}

/// The compiler's version, command line and defines.
pub fn facts(shader: &Shader) -> Facts {
    let mut facts = Facts::default();
    facts.maybe("Compiler", shader.compiler.as_ref());
    facts.maybe("Build", compiler_version(shader));
    if let Some(source) = &shader.source {
        let quoted = |word: &String| if word.contains(' ') { format!("\"{word}\"") } else { word.clone() };
        facts.exact("Command line", Some(&source.arguments.iter().map(quoted).collect::<Vec<_>>().join(" ")));
        facts.exact("Defines", Some(&source.defines.join("  ")));
        facts.add("Linked libraries", source.libraries.join(", "));
    }
    facts
}

pub fn table(shader: &Shader) -> Table {
    let row = |(index, file): (usize, &SourceFile)| TableRow {
        target: Some(Target::SourceLine(index, 0)),
        cells: vec![file.name.clone(), file.text.lines().count().to_string()],
    };
    let files = shader.source.iter().flat_map(|source| &source.files);
    Table::new("Source files", &[("File", Style::Name), ("Lines", Style::Code)], files.enumerate().map(row).collect())
}

const KEYWORDS: &str = "break case cbuffer class const continue default discard do else export false for groupshared \
    if in inline inout namespace nointerpolation out packoffset precise register return row_major column_major \
    centroid enum globallycoherent interface linear noperspective operator sizeof snorm unorm unsigned using \
    static struct switch tbuffer template true typedef typename uniform void while";
const TYPES: &str = "bool int uint half float double min10float min16float min12int min16int min16uint vector matrix \
    Texture RW Sampler Buffer ByteAddress Structured ConstantBuffer Append Consume Ray RasterizerOrdered Feedback \
    InputPatch OutputPatch PointStream LineStream TriangleStream dword sampler texture";

/// The class that colours a word of HLSL.
pub fn class_of(word: &str) -> &'static str {
    let is_type = |stem: &str| {
        let rest = word.strip_prefix(stem);
        rest.is_some_and(|rest| {
            stem.starts_with(char::is_uppercase)
                || ["1D", "2D", "3D", "CUBE"].contains(&rest)
                || rest.chars().all(|c| "0123456789x_t".contains(c))
        })
    };
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        "number"
    } else if word.starts_with('#') || KEYWORDS.split(' ').any(|keyword| keyword == word) {
        "keyword"
    } else if TYPES.split(' ').any(is_type) {
        "type"
    } else {
        ""
    }
}

/// A line of HLSL in pieces, each with the class that colours it. `in_comment` carries over from the line before.
pub fn pieces<'a>(mut line: &'a str, in_comment: &mut bool) -> Vec<(&'static str, &'a str)> {
    let is_word = |character: char| character.is_alphanumeric() || "_#".contains(character);
    let mut pieces = Vec::new();
    while let Some(first) = line.chars().next() {
        let (class, length) = if *in_comment || line.starts_with("/*") {
            let end = line.find("*/");
            *in_comment = end.is_none();
            ("comment", end.map_or(line.len(), |end| end + 2))
        } else if line.starts_with("//") {
            ("comment", line.len())
        } else if let Some(rest) = line.strip_prefix('"') {
            ("string", rest.find('"').map_or(line.len(), |end| end + 2))
        } else if is_word(first) {
            let length = line.find(|character| !is_word(character)).unwrap_or(line.len());
            (class_of(line.split_at(length).0), length)
        } else {
            let next =
                line.char_indices().skip(1).find(|&(_, character)| is_word(character) || "/\"".contains(character));
            ("", next.map_or(line.len(), |next| next.0))
        };
        let piece;
        (piece, line) = line.split_at(length);
        pieces.push((class, piece));
    }
    pieces
}
