//! Pushes a file through everything that dxlens does, and asserts what must hold whatever the file.

use std::{hint::black_box, ops::ControlFlow};

use dxlens::{
    Report, Severity, Shader, ShaderFile, Summary,
    analysis::{self, program::Code},
    export::{self, View},
    host::{Host, HostOptions},
    intake::{self, Found},
    root_signature::{RootSignature, RootSignatureVersion},
    view::{
        compose::{self, Scene},
        paint::{markdown, svg, text},
        shape::{Figure, Target},
        subject::{container, flow, highlight},
    },
    workspace::catalog,
};
use dxlens::{
    analysis::program::Declared,
    view::subject::hlsl::{Hlsl, diff::Difference},
};
#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

use crate::projects::{STORED_LINE, TOML_LINE, exercise_stored, exercise_toml};

/// Of a file's shaders, and of a shader's functions, this many go through every view.
const MOST: usize = 3;

/// A file that starts so is HLSL source, and the rest of that line is a compiler's flags.
pub const FLAGS_LINE: &str = "// flags";

/// A file that starts so is C++ or Rust, and after a second such line come the HLSL's buffers.
pub const HOST_LINE: &str = "// host\n";

fn exercise_host(text: &str) -> dxlens::Result<()> {
    let (own, buffers) = text.split_once(HOST_LINE).unwrap_or((text, ""));
    let host = Host::read("a", own, HostOptions::default())?;
    let hlsl = format!("{buffers}\nfloat4 main(float3 p : POSITION, uint2 t : TEXCOORD) : SV_Position {{}}");
    let file = ShaderFile::read_hlsl("a.hlsl", &hlsl, &["-Tvs_6_0".into()], &|_| Ok(None))?;
    let mut description = analysis::Description::default();
    (description.shaders, description.hosts) = (vec![file.shader()], vec![&host]);
    let check = analysis::check_pipeline(&description)?;
    black_box(dxlens::export::pipeline_svg(&description)?);
    assert_printable(&text::document(&compose::check_report(&check)));
    Ok(())
}

/// Gives every error that the file causes, one to a line.
#[cfg_attr(target_family = "wasm", wasm_bindgen)]
pub fn exercise(file: &[u8]) -> String {
    let (mut errors, mut earlier) = (String::new(), None::<ShaderFile>);
    if let Some(text) = str::from_utf8(file).ok().filter(|text| text.starts_with(FLAGS_LINE)) {
        let flags = Vec::from_iter(text.lines().take(1).flat_map(str::split_whitespace).skip(2).map(String::from));
        let read = ShaderFile::read_hlsl("a.hlsl", text, &flags, &|_| Ok(None));
        black_box(dxlens::hlsl::offers(text, &flags, &|_| Ok(None)));
        return read.map(|file| show(&file, None, &mut errors)).map_or_else(|error| format!("{error}\n"), |()| errors);
    }
    let text_after = |line: &str| str::from_utf8(file).ok()?.strip_prefix(line);
    let own = text_after(HOST_LINE).map(exercise_host).or_else(|| text_after(TOML_LINE).map(exercise_toml));
    if let Some(outcome) = own.or_else(|| file.strip_prefix(STORED_LINE.as_bytes()).map(exercise_stored)) {
        return outcome.err().map(|error| format!("{error}\n")).unwrap_or_default();
    }
    intake::walk(&file, &mut |found| {
        summarize(&found);
        let is_among_first = found.origin.index.is_none_or(|index| index < MOST);
        let outcome = found.bytes.and_then(|bytes| {
            if is_among_first {
                let stored = &file[found.place.range().start as usize..found.place.range().end as usize];
                assert_eq!(found.place.read(stored).as_deref(), Ok(bytes), "a shader is not where its place says");
                let file = ShaderFile::read(bytes, Default::default())?;
                show(&file, earlier.as_ref(), &mut errors);
                earlier = Some(file);
            }
            Ok(())
        });
        errors.extend(outcome.err().map(|error| format!("{error}\n")));
        ControlFlow::Continue(())
    });
    errors
}

/// Nothing from a file may move a terminal's cursor, or make a document that a parser refuses.
#[track_caller]
pub(crate) fn assert_printable(text: &str) {
    let control = text.chars().find(|&found| found.is_control() && !matches!(found, '\n' | '\t'));
    assert_eq!(control, None, "in {:?}", text.lines().find(|line| control.is_some_and(|found| line.contains(found))));
}

fn summarize(found: &Found<'_>) {
    serde_json::to_writer(std::io::sink(), &Summary::read(found.clone())).expect("a summary is JSON");
    let mut together =
        vec![found.clone(); if found.bytes.as_ref().is_ok_and(|own| own.len() < 64 << 10) { 4 } else { 0 }];
    Found::hash_together(&mut together);
    let row = catalog::Row::read(0, found.clone());
    assert!(
        together.pop().is_none_or(|own| catalog::Row::read(0, own) == row),
        "hashing several at once gives another row"
    );
    assert_printable(&String::from_utf8(catalog::csv([&row], true)).expect("CSV is UTF-8").replace("\r\n", "\n"));
}

fn show(file: &ShaderFile, earlier: Option<&ShaderFile>, errors: &mut String) {
    let (shader, bytes) = (file.shader(), file.bytes());
    let damage = shader.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    errors.extend(damage.map(|found| format!("{}\n", found.message)));
    let code = file.code();
    match &code {
        Ok(code) => {
            errors.extend(code.listing.damage().iter().map(|error| format!("{error}\n")));
            show_code(shader, code);
            // It refuses some sound files, so what it says is no sign of damage.
            black_box(exercise_decompiler(file));
        }
        Err(error) => {
            errors.extend(shader.profile.as_ref().filter(|_| !shader.is_source()).map(|_| format!("{error}\n")))
        }
    }
    let program = code.as_ref().ok().map(|code| &code.program);
    serde_json::to_writer(std::io::sink(), &Report::new(shader).with_program(program)).expect("a report is JSON");
    assert_printable(&text::document(&compose::report(shader, program)));

    let compared = [earlier.unwrap_or(file), file];
    let pair = compared.map(ShaderFile::shader);
    let hlsl = Hlsl::of(file);
    hlsl.iter().zip(&code).for_each(|(hlsl, code)| show_hlsl(shader, code, hlsl));
    let difference = Difference::of([earlier.map(Hlsl::of).as_ref().unwrap_or(&hlsl), &hlsl]);
    let scene = Scene {
        hlsl: Some(&hlsl),
        hlsl_diff: Some(difference.as_ref().map(|found| &*found.text).map_err(String::as_str)),
        pipeline: if earlier.is_some() { pair.into() } else { vec![shader] },
        compared: Some(compared),
        is_live: true,
        ..Scene::of_file(file, shader.entries.len().saturating_sub(1))
    };
    for &view in View::ALL {
        let figure = compose::view(&scene, view);
        assert_printable(&svg::document(&figure));
        assert_printable(&markdown::document(&figure));
    }
    assert_printable(&text::document(&compose::view(&Scene { compares_listings: true, ..scene }, View::Compare)));
    assert_printable(&export::cpp(shader));
    assert_printable(&export::rust(shader));
    for part in container::sections(shader).take(16) {
        let fields = shader.stored_fields(bytes, part);
        errors.extend(fields.last().filter(|last| last.name == "unreadable").map(|last| format!("{last:?}\n")));
    }

    assert_printable(&text::document(&compose::check_report(&analysis::check(&pair))));
    assert_printable(&text::document(&Figure::Stack(compose::changes(&analysis::diff(pair, [None, program])))));
    assert_eq!(analysis::diff([shader; 2], [program; 2]).changes, [], "a shader differs from itself");
    let generated = analysis::generate_root_signature(&[shader]).ok();
    shader.root_signature.iter().chain(&generated).for_each(exercise_root_signature);
}

fn show_code(shader: &Shader, code: &Code) {
    let (listing, program) = (&code.listing, &code.program);
    for line in 0..listing.line_count() {
        assert_eq!(listing.spans(line).map(|span| span.1).collect::<String>(), listing.line(line));
    }
    let middle = program.instructions.get(program.instructions.len() / 2).map_or(1, |found| found.line);
    for target in [Target::Line(middle, 2), Target::Binding(0), Target::Field(0, 0), Target::SourceLine(0, 3)] {
        black_box(highlight::selection(shader, code, 0, target));
    }
    black_box(highlight::search(code, "r0"));
    for function in program.functions.iter().take(MOST) {
        black_box(flow::graph(program, function, function.blocks.len() / 2));
        black_box(dxlens::view::subject::loops::Loops::of(program, function));
    }
}

fn show_hlsl(shader: &Shader, code: &Code, hlsl: &Hlsl) {
    let (entry, line) = (shader.entries.len().saturating_sub(1), hlsl.line_count().saturating_sub(3));
    let middle = code.program.instructions.get(code.program.instructions.len() / 2).map_or(1, |found| found.line);
    for target in
        [Target::Line(middle, 2), Target::Binding(0), Target::Field(0, 0), Target::Hlsl(line, 2), Target::Hlsl(line, 4)]
    {
        let marks = hlsl.marks(shader, code, entry, target);
        black_box(hlsl.in_listing(code, &marks, marks.lit.lines.first().copied()));
        black_box(marks.symbol.and_then(|symbol| hlsl.rename(symbol, "float")));
    }
    black_box(hlsl.dependence(shader, entry, Declared::Binding { binding: 0 }));
    for output in hlsl.outputs(entry).into_iter().take(2) {
        black_box((hlsl.slice(shader, output, None), hlsl.dependence(shader, entry, output)));
    }
}

/// Gives why the text is missing or not whole, one reason to a line.
pub fn exercise_decompiler(file: &ShaderFile) -> String {
    let hlsl = match dxlens::decompile(file, None) {
        Ok(hlsl) => hlsl,
        Err(error) => return format!("{error}\n"),
    };
    assert_printable(&hlsl.text);
    assert!(
        ["// dxc -T ", "// fxc -T "].iter().any(|command| hlsl.text.starts_with(command)),
        "the first line is no command"
    );
    let count = file.code().map_or(usize::MAX, |code| code.program.instructions.len());
    for piece in &hlsl.pieces {
        assert!(hlsl.text.get(piece.text.clone()).is_some(), "a piece is not in the text");
        assert!(piece.instructions.iter().all(|&at| at < count), "a piece comes from no instruction");
    }
    let errors = hlsl.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    errors.map(|found| format!("{}\n", found.message)).collect()
}

/// Writes, prints and converts a root signature.
pub fn exercise_root_signature(root: &RootSignature) {
    let bytes = root.to_bytes();
    assert_eq!(bytes.len(), root.serialized_size());
    if let Ok(again) = RootSignature::from_bytes(&bytes) {
        assert_eq!(again.to_bytes(), bytes, "a root signature changes each time that it is written");
    }
    let (text, is_valid) = (root.to_string(), root.validate().is_empty());
    assert_printable(&text);
    match RootSignature::parse(&root.to_define("RS"), None) {
        Ok(parsed) => assert_eq!(parsed.parameters.len(), root.parameters.len()),
        Err(error) => assert!(!is_valid, "a valid root signature does not parse: {error}\n{text}"),
    }
    for version in [RootSignatureVersion::V1_0, RootSignatureVersion::V1_2] {
        black_box(root.clone().convert(version));
    }
}
