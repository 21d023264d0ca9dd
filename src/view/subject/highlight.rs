//! The lines of a listing that a selection or a search lights up.

use std::{collections::BTreeMap, ops::Range};

use super::{code, registers};
use crate::{
    base::{d3d::component_letters, listing::SpanKind, words::counted},
    front::Code,
    model::{
        Shader,
        program::{ControlFlow, Function, Instruction, Program},
    },
    view::shape::Target,
};

/// Lines count from 0 here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Highlight {
    /// What was selected, and what is known of it.
    pub title: String,
    pub note: String,
    /// In order.
    pub lines: Vec<usize>,
    /// Those of the lines that define or write it.
    pub definitions: Vec<usize>,
    /// The text of the spans to mark in them.
    pub word: Option<String>,
    /// The position among the lines to show first.
    pub first: usize,
}

/// The position of the instruction on a line, or else of the next.
pub fn instruction_from(program: &Program, line: usize) -> usize {
    program.instructions.partition_point(|found| found.line <= line)
}

pub fn instruction_at(program: &Program, line: usize) -> Option<&Instruction> {
    program.instructions.get(instruction_from(program, line)).filter(|found| found.line == line + 1)
}

/// The position among the embedded files of one that instructions name. Compilers spell one path in several ways.
pub fn embedded_file(shader: &Shader, program: &Program, file: usize) -> Option<usize> {
    let pieces = |path: &str| {
        path.split(['/', '\\']).filter(|piece| !matches!(*piece, "" | ".")).map(String::from).collect::<Vec<_>>()
    };
    let name = pieces(program.files.get(file)?);
    shader.source.as_ref()?.files.iter().position(|found| pieces(&found.name) == name)
}

/// The line of an embedded file that an instruction comes from, if it does.
fn line_in(shader: &Shader, program: &Program, file: usize) -> impl Fn(&Instruction) -> Option<usize> + use<> {
    let same: Vec<bool> =
        (0..program.files.len()).map(|named| embedded_file(shader, program, named) == Some(file)).collect();
    move |found| found.source.filter(|place| same.get(place.file) == Some(&true)).map(|place| place.line as usize)
}

/// How many instructions come from each line of an embedded file. These lines count from 1.
pub fn instructions_by_line(shader: &Shader, program: &Program, file: usize) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for line in program.instructions.iter().filter_map(line_in(shader, program, file)) {
        *counts.entry(line).or_default() += 1;
    }
    counts
}

/// The lines that hold some text, in any letter case, in the listing or in the real names.
pub fn search(code: &Code, query: &str) -> Highlight {
    let (text, query) = (code.listing.text().to_ascii_lowercase(), query.to_ascii_lowercase());
    let named = code
        .program
        .instructions
        .iter()
        .filter(|found| found.names.iter().any(|name| name.to_ascii_lowercase().contains(&query)));
    let listed = text.split('\n').enumerate().filter(|line| line.1.contains(&query));
    let mut lines: Vec<usize> =
        listed.map(|line| line.0).chain(named.map(|found| found.line.saturating_sub(1))).collect();
    lines.sort_unstable();
    lines.dedup();
    Highlight { note: counted(lines.len(), "line"), lines, ..Highlight::default() }
}

pub fn selection(shader: &Shader, code: &Code, entry: usize, target: Target) -> Highlight {
    let program = &code.program;
    let line_of = |found: &Instruction| found.line.saturating_sub(1);
    match target {
        Target::Line(line, span) => {
            let line = line.saturating_sub(1);
            let plain = || Highlight { lines: vec![line], ..Highlight::default() };
            code.listing
                .spans(line)
                .nth(span.wrapping_sub(1))
                .map_or_else(plain, |(kind, text)| word(shader, code, (line, span.wrapping_sub(1)), kind, text))
        }
        // A file alone is no place in the code.
        Target::SourceLine(_, 0) => Highlight::default(),
        Target::SourceLine(file, line) => {
            let source_line = line_in(shader, program, file);
            let is_from = |found: &&Instruction| source_line(found) == Some(line);
            let lines: Vec<usize> = program.instructions.iter().filter(is_from).map(line_of).collect();
            Highlight {
                title: format!("Source line {line}"),
                note: counted(lines.len(), "instruction"),
                lines,
                ..Highlight::default()
            }
        }
        _ => code::declared(target, entry).and_then(|subject| program.use_of(subject)).map_or_else(
            Highlight::default,
            |found| Highlight {
                title: found.name.clone(),
                note: format!("{}, {}", counted(found.instructions.len(), "use"), code::access(found)),
                lines: found.instructions.iter().filter_map(|&at| program.instructions.get(at)).map(line_of).collect(),
                ..Highlight::default()
            },
        ),
    }
}

/// The lines that can name one of DXIL's values or labels: those after the function before, up to its own last.
fn function_lines(program: &Program, line: usize) -> Range<usize> {
    let end_of = |function: &Function| Some(program.instructions.get(function.instructions.end.checked_sub(1)?)?.line);
    let ends = program.functions.iter().filter_map(end_of);
    let start = ends.clone().filter(|&end| end <= line).max().unwrap_or(0);
    start..ends.filter(|&end| end > line).min().unwrap_or(usize::MAX)
}

/// The definitions and uses of a value, a register, a label or a global.
fn word(shader: &Shader, code: &Code, (line, span): (usize, usize), kind: SpanKind, text: &str) -> Highlight {
    let (Code { listing, program, .. }, name) = (code, kind.name_in(text));
    let is_register = kind == SpanKind::Value && program.control_flow == ControlFlow::Structured;
    if let Some(flow) = is_register.then(|| register_flow(shader, code, line, span, name)).flatten() {
        return flow;
    }
    // A computed index may name any row.
    let row = registers::fixed_row(code, line, span).filter(|_| is_register && instruction_at(program, line).is_some());
    let is_in_row = |at: usize, span: usize| {
        row.is_none() || registers::fixed_row(code, at, span).is_none_or(|own| Some(own) == row)
    };
    let is_local = kind != SpanKind::Global && program.control_flow == ControlFlow::Blocks;
    let scope = if is_local { function_lines(program, line) } else { 0..usize::MAX };
    let is_it = |span: (SpanKind, &str)| span.0 == kind && kind.name_in(span.1) == name;
    let lines: Vec<usize> = (scope.start..scope.end.min(listing.line_count()))
        .filter(|&at| {
            listing.line(at).contains(name)
                && listing.spans(at).enumerate().any(|(span, found)| is_it(found) && is_in_row(at, span))
        })
        .collect();

    let defines = |&at: &usize| {
        let first = |kinds: &[SpanKind]| listing.spans(at).find(|span| kinds.contains(&span.0)).is_some_and(is_it);
        match instruction_at(program, at) {
            Some(found) if is_local => found.results.iter().any(|result| result == name),
            Some(found) => found.registers_written.iter().any(|register| register == name),
            // Outside an instruction, a function's values are its parameters.
            None if is_local && kind == SpanKind::Value => true,
            // A `switch` goes on over several lines, whose labels follow a typed number.
            None if is_local => first(&[SpanKind::Label, SpanKind::Number]),
            None => first(&[SpanKind::Value, SpanKind::Label, SpanKind::Global]),
        }
    };
    let definitions: Vec<usize> = lines.iter().copied().filter(defines).collect();
    let note =
        format!("{}, {}", counted(definitions.len(), "definition"), counted(lines.len() - definitions.len(), "use"));
    // A click on a label or a global jumps to it.
    let shown = definitions.first().filter(|_| kind != SpanKind::Value).unwrap_or(&line);
    Highlight {
        title: [text, row.as_deref().unwrap_or_default()].concat(),
        note,
        first: lines.binary_search(shown).unwrap_or(0),
        lines,
        definitions,
        word: Some(name.into()),
    }
}

/// For a source, the writes that reach it. For a target, the reads that it reaches. `None` for other kinds of register.
fn register_flow(shader: &Shader, code: &Code, line: usize, span: usize, name: &str) -> Option<Highlight> {
    let (program, (_, mask)) = (&code.program, registers::rest_of_operand(code, line, span));
    let (instruction, position) = (instruction_at(program, line)?, instruction_from(program, line));
    let earlier = code.listing.spans(line).take(span).filter(|found| *found == (SpanKind::Value, name)).count();
    let is_target = earlier < instruction.registers_written.iter().filter(|written| *written == name).count();
    let (mask, others) = if is_target {
        code.registers(shader).reached(position, name, mask)
    } else {
        code.registers(shader).reaching(position, name, mask)
    };
    let others = Vec::from_iter(others.into_iter().filter_map(|at| program.instructions.get(at)?.line.checked_sub(1)));
    let mut lines = [&others[..], &[line]].concat();
    lines.sort_unstable();
    lines.dedup();
    let note = match others.len() {
        count if is_target => format!("written here, {}", counted(count, "use")),
        0 => "no definition reaches it".into(),
        count => format!("reached by {}", counted(count, "definition")),
    };
    (mask != 0).then(|| Highlight {
        title: format!("{name}.{}", component_letters(mask)),
        note,
        first: lines.binary_search(&line).unwrap_or(0),
        lines,
        definitions: if is_target { vec![line] } else { others },
        word: Some(name.into()),
    })
}
