//! Generated structs: they compile, so their assertions hold, and they assert the offsets of the compiler's listing.

use std::{fs, path::Path, process::Command, slice};

use dxlens::{
    Shader, export,
    shader::Field,
    view::structs::{Language, source},
};

use crate::{
    buffers::listed,
    support::{Comparison, program, programs},
};

/// Fixtures changed to hold what no fixture has: awkward names, overlaps and huge arrays.
fn awkward() -> Vec<Shader> {
    let names = ["class", "type", "self", "_", "", "a b", "a_b", "2d", "ü", "uint32_t", "u32", "__LINE__", "INT32_MAX"];
    let more = ["_pad28", "scalars_last", "x\n#error\n", "*/ x \\", "x ??/", "\u{202e}", "NULL", "core", "Lamp"];
    fn rename(fields: &mut [Field], name: &str) {
        for field in fields {
            (field.name, field.type_name) = (name.into(), name.into());
            rename(&mut field.fields, name);
        }
    }
    let original = &program("ps_cbuffer_layout").shader;
    let renamed = |name: &&str| {
        let mut shader = original.clone();
        shader.buffers[0].name = name.to_string();
        rename(&mut shader.buffers[0].fields, name);
        shader
    };
    let mut shaders: Vec<Shader> = names.iter().chain(&more).map(renamed).collect();
    shaders.extend([overlapping(), huge(), doubling()]);
    // A struct of a double and a float is 12 bytes long, and a float follows it at once.
    let mut tight = program("cs_cbuffer_doubles").shader.clone();
    let fields = &mut tight.buffers[0].fields;
    let [mut float, mut double] = [fields[0].clone(), fields[1].clone()];
    let mut pair = Field::default();
    (double.offset, float.offset, pair.size) = (0, 8, 12);
    pair.fields = vec![double, float.clone()];
    float.offset = 12;
    *fields = vec![pair, float];
    assert!(source(&tight, &tight.buffers, Language::Cpp).contains("#pragma pack(push, 4)"));
    shaders.push(tight);
    shaders
}

/// `middle` lies on `last`.
pub fn overlapping() -> Shader {
    let mut shader = program("ps_cbuffer_packoffset").shader.clone();
    shader.buffers[0].fields[1].offset = 324;
    shader
}

/// Its one field is `float scalars[1 << 26]`, at 48.
pub fn huge() -> Shader {
    let mut shader = program("ps_cbuffer_layout").shader.clone();
    let buffer = &mut shader.buffers[0];
    buffer.fields.retain(|field| field.name == "scalars");
    (buffer.fields[0].dimensions, buffer.fields[0].size, buffer.size) = (vec![1 << 26], (1 << 30) - 12, (1 << 30) + 36);
    shader
}

/// Arrays of two structs, nested 24 deep around one float.
pub fn doubling() -> Shader {
    let mut shader = program("ps_cbuffer_layout").shader.clone();
    let buffer = &mut shader.buffers[0];
    buffer.fields.truncate(1);
    for _ in 0..24 {
        let (mut array, size) = (Field::default(), buffer.fields[0].size);
        let stride = size.next_multiple_of(16);
        (array.dimensions, array.stride, array.size) = (vec![2], Some(stride), stride + size);
        buffer.size = array.size;
        array.fields = std::mem::take(&mut buffer.fields);
        buffer.fields.push(array);
    }
    shader
}

/// Compiles the structs of every shader as one file, each shader's in a scope of its own.
fn compile(language: Language, (file, start, scope): (&str, &str, &str), compilers: &[&str], flags: &[&str]) {
    let awkward = awkward();
    let shaders = programs().iter().map(|program| &program.shader).chain(&awkward).enumerate();
    let scopes = shaders
        .map(|(index, shader)| format!("{scope} s{index} {{\n{}}}\n", source(shader, &shader.buffers, language)));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::write(folder.join(file), start.to_owned() + &scopes.collect::<String>()).unwrap();
    let run = |compiler: &&str| Command::new(compiler).current_dir(folder).args(flags).arg(file).output().ok();
    let output = compilers.iter().find_map(run).unwrap_or_else(|| panic!("this test needs one of {compilers:?}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn cpp_compiles() {
    let file = ("structs.cpp", "#include <stddef.h>\n#include <stdint.h>\n", "namespace");
    compile(Language::Cpp, file, &["c++", "g++", "clang++"], &["-std=c++11", "-Wall", "-Werror", "-fsyntax-only"]);
}

#[test]
fn rust_compiles() {
    let flags = ["--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings"];
    compile(Language::Rust, ("structs.rs", "", "pub mod"), &["rustc"], &flags);
}

/// The members of a generated Rust struct at every depth, with the offsets that it asserts.
fn asserted(source: &str, name: &str, start: u32, found: &mut Vec<(u32, String)>) {
    let Some((_, body)) = source.split_once(&format!("pub struct {name} {{")) else { return };
    for rest in source.split(&format!("offset_of!({name}, ")).skip(1) {
        let (member, offset) = rest.split_once(");").unwrap().0.split_once(") == ").unwrap();
        let offset = start + offset.parse::<u32>().unwrap();
        if !member.ends_with("_last") {
            found.push((offset, if member.starts_with("bits") { "" } else { member.trim_end_matches('_') }.into()));
            let ty = body.split_once(&format!("pub {member}: ")).unwrap().1.trim_start_matches('[');
            asserted(source, ty.split([';', ',']).next().unwrap(), offset, found);
        }
    }
}

#[test]
fn asserted_offsets_are_those_of_the_listing() {
    let mut compare = Comparison::default();
    for program in programs() {
        for (buffer, (title, size, lines)) in program.shader.buffers.iter().zip(listed(&program.listing)) {
            let text = source(&program.shader, slice::from_ref(buffer), Language::Rust);
            let name = text.rsplit_once("pub struct ").expect(&program.name).1.split(' ').next().unwrap();
            let size = if title.starts_with("Resource") { size } else { size.next_multiple_of(16) };
            assert!(text.contains(&format!("size_of::<{name}>() == {size})")), "{text}");
            let mut ours = Vec::new();
            asserted(&text, name, 0, &mut ours);
            let member = |line: &String| {
                let (declaration, offset) = line.split_once(" @")?;
                let name = declaration.rsplit_once(' ').map_or("", |pieces| pieces.1).split('[').next()?;
                // An empty struct takes no bytes, so it has no member.
                (name != "nothing").then(|| (offset.parse().unwrap(), name.trim_matches('$').to_owned()))
            };
            let mut theirs: Vec<(u32, String)> = lines.iter().filter_map(member).collect();
            ours.sort();
            theirs.sort();
            compare.equal(format!("{}: {title}", program.name), ours, theirs);
        }
    }
    compare.finish(100);
}

#[test]
fn an_array_is_split_where_a_field_lies_in_its_last_row() {
    let shader = &program("ps_cbuffer_layout").shader;
    let text = source(shader, &shader.buffers, Language::Cpp);
    let split = ["float scalars[2][4];", "scalars_last) == 80,", "Lamp lamps[1];", "lamps_last) == 192,"];
    for expected in
        split.into_iter().chain(["sizeof(Lamp) == 96,", "sizeof(Lamp_last) == 88,", "uint32_t grid[2][3][4];"])
    {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}

#[test]
fn the_files_of_two_shaders_compile_together_in_namespaces() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let compiles = |compiler: &str, flags: &[&str], (file, text): (&str, String)| {
        fs::write(folder.join(file), text).unwrap();
        Command::new(compiler).current_dir(folder).args(flags).arg(file).output().expect(compiler).status.success()
    };
    let cpp =
        |text| compiles("c++", &["-std=c++11", "-pedantic", "-Wall", "-Werror", "-fsyntax-only"], ("two.cpp", text));
    // Two versions of one cbuffer.
    let [old, new] =
        ["base", "field"].map(|name| crate::support::read(&crate::support::bytes(&format!("versions/{name}.cso"))));
    let name = &old.buffers[0].name;
    assert!(cpp(export::cpp(&old).repeat(2)), "a file may be included twice");
    assert!(!cpp(export::cpp(&old) + &export::cpp(&new)), "a guard must not hide a different struct");
    let headers = export::cpp_in(&old, "old").unwrap() + &export::cpp_in(&new, "game::water").unwrap();
    assert!(cpp(format!("{headers}{headers}old::{name} a;\ngame::water::{name} b;\n")));

    let modules = export::rust_in(&old, "Old").unwrap() + &export::rust_in(&new, "game::water").unwrap();
    let text = format!("{modules}pub type Both = (Old::{name}, game::water::{name});\n");
    assert!(compiles(
        "rustc",
        &["--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings"],
        ("two.rs", text)
    ));
}

#[test]
fn a_namespace_must_be_one() {
    let shader = &program("ps_cbuffer_layout").shader;
    for bad in ["a b", "2d", "a::", "::a", "a.b", "std", "a::class", "x {\n#error"] {
        assert!(export::cpp_in(shader, bad).unwrap_err().message().contains("cannot name a namespace in C++"), "{bad}");
    }
    assert!(export::rust_in(shader, "fn").is_err() && export::cpp_in(shader, "fn").is_ok());
    assert_eq!(export::cpp_in(shader, " ").unwrap(), export::cpp(shader));
}
