//! C++ and Rust structs that match buffers byte for byte.

mod names;
mod records;
mod vertex;

use std::fmt::Write;

use records::{Member, Record, Records, Type};
pub use vertex::input_layout;

use crate::{
    analysis::layout,
    base::{Error, Result, fnv::Fnv},
    model::{Buffer, Shader},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Rust,
}

impl Language {
    pub fn title(self) -> &'static str {
        match self {
            Self::Cpp => "C++",
            Self::Rust => "Rust",
        }
    }
}

const INCLUDES: &str = "#include <stddef.h>\n#include <stdint.h>\n\n";

/// The levels of a namespace such as `game::water`. An empty text has none.
pub fn namespace(text: &str, language: Language) -> Result<Vec<&str>> {
    let levels: Vec<&str> = text.split("::").map(str::trim).filter(|_| !text.trim().is_empty()).collect();
    match levels.iter().find(|level| names::Scope::new(language).claim(level) != **level) {
        Some(level) => Err(Error::foreign(format!(
            "{level:?} cannot name a namespace in {}: give identifiers that are not reserved, such as water or game::water",
            language.title()
        ))),
        None => Ok(levels),
    }
}

/// A whole file with a struct for each buffer, inside the levels of a [`namespace`].
pub fn file(shader: &Shader, language: Language, levels: &[&str]) -> String {
    let mut text = structs(shader, &shader.buffers, language);
    if !levels.is_empty() {
        let keyword = if language == Language::Cpp { "namespace" } else { "#[allow(non_snake_case)]\npub mod" };
        let open: String = levels.iter().map(|level| format!("{keyword} {level} {{\n")).collect();
        let close: String = levels.iter().rev().map(|level| format!("}} // {level}\n")).collect();
        text = format!("{open}\n{text}\n{close}");
    }
    if language == Language::Rust {
        return text;
    }
    // It is named after the contents, so that it never hides a file that says something else.
    let Fnv([hash, _], _) = Fnv::of(text.as_bytes());
    let guard = format!("DXLENS_STRUCTS_{hash:016X}");
    format!("#ifndef {guard}\n#define {guard}\n\n{INCLUDES}{text}\n#endif // {guard}\n")
}

/// Source to paste, with a struct for each of these buffers of a shader.
pub fn source(shader: &Shader, buffers: &[Buffer], language: Language) -> String {
    [if language == Language::Cpp { INCLUDES } else { "" }, &structs(shader, buffers, language)].concat()
}

fn structs(shader: &Shader, buffers: &[Buffer], language: Language) -> String {
    let mut out = String::new();
    if buffers.is_empty() {
        out += &comment(layout::why_empty(shader));
    }
    let mut records = Records::new(language);
    for buffer in buffers {
        let title = layout::title(shader, buffer);
        let name = records.add(&title, buffer);
        let about = format!("{title}: {}", layout::summary(shader, buffer).replace(" · ", ", ").replace('…', ".."));
        out += &comment(&about);
        if records.new.is_empty() {
            out += &comment(&name.map_or("It is empty.".into(), |name| format!("See {name}, above.")));
            out.push('\n');
        }
        for (name, record) in records.new.drain(..) {
            match language {
                Language::Cpp => write_cpp(&mut out, &name, &record),
                Language::Rust => write_rust(&mut out, &name, &record),
            }
        }
    }
    format!("{}\n", out.trim_end())
}

/// One line of comment. It is ASCII, and does not end in a backslash or its trigraph, which would join the next line.
pub fn comment(text: &str) -> String {
    let mut line = String::from("// ");
    for character in text.chars() {
        match character {
            ' '..='~' => line.push(character),
            _ => line.extend(character.escape_default()),
        }
    }
    format!("{}\n", line.trim_end_matches([' ', '\\', '/']))
}

/// Writes each member's declaration with its comment, and then what was left out.
fn write_members(out: &mut String, record: &Record, declare: &dyn Fn(&Member) -> String) {
    let lines: Vec<String> = record.members.iter().map(declare).collect();
    let width = lines.iter().map(String::len).max().unwrap_or(0).min(48);
    for (line, member) in lines.iter().zip(&record.members) {
        let _ = match &*member.note {
            "" => writeln!(out, "    {line}"),
            note => write!(out, "    {line:width$} {}", comment(note)),
        };
    }
    for note in &record.left_out {
        let _ = write!(out, "    {}", comment(note));
    }
}

fn asserted(record: &Record) -> impl Iterator<Item = &Member> {
    record.members.iter().filter(|member| !member.note.is_empty())
}

fn write_cpp(out: &mut String, name: &str, record: &Record) {
    if record.packed {
        let _ = writeln!(out, "#pragma pack(push, {})", record.alignment);
    }
    let _ = writeln!(out, "struct {name} {{");
    let names: std::collections::BTreeSet<&str> = record.members.iter().map(|member| &*member.name).collect();
    write_members(out, record, &|member| {
        let ty = match &member.ty {
            Type::Scalar('f', 32) => "float".into(),
            Type::Scalar('f', _) => "double".into(),
            Type::Scalar(letter, bits) => format!("{}int{bits}_t", if *letter == 'u' { "u" } else { "" }),
            // A member of the same name would hide the type.
            Type::Record(name) if names.contains(&**name) => format!("struct {name}"),
            Type::Record(name) => name.clone(),
        };
        member.lengths.iter().fold(format!("{ty} {}", member.name), |text, length| format!("{text}[{length}]")) + ";"
    });
    *out += if record.packed { "};\n#pragma pack(pop)\n" } else { "};\n" };
    let _ = writeln!(out, "static_assert(sizeof({name}) == {}, \"size\");", record.size);
    for member in asserted(record) {
        let _ = writeln!(out, "static_assert(offsetof({name}, {}) == {}, \"offset\");", member.name, member.offset);
    }
    out.push('\n');
}

fn write_rust(out: &mut String, name: &str, record: &Record) {
    let packed = if record.packed { format!(", packed({})", record.alignment) } else { String::new() };
    let _ = writeln!(out, "#[repr(C{packed})]\n#[derive(Clone, Copy, Debug)]");
    let _ = writeln!(out, "#[allow(non_camel_case_types, non_snake_case)]\npub struct {name} {{");
    write_members(out, record, &|member| {
        let ty = match &member.ty {
            Type::Scalar(letter, bits) => format!("{letter}{bits}"),
            Type::Record(name) => name.clone(),
        };
        format!("pub {}: {},", member.name, member.lengths.iter().rfold(ty, |ty, length| format!("[{ty}; {length}]")))
    });
    let _ = writeln!(out, "}}\nconst _: () = {{\n    assert!(core::mem::size_of::<{name}>() == {});", record.size);
    for member in asserted(record) {
        let _ = writeln!(out, "    assert!(core::mem::offset_of!({name}, {}) == {});", member.name, member.offset);
    }
    *out += "};\n\n";
}
