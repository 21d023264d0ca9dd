//! A program in words and tables: its size, its instruction mix, and what it does with what it declares.

use crate::{
    base::{Result, words::counted},
    file::ShaderFile,
    front::Code,
    model::{
        Shader,
        program::{ControlFlow, Declared, Function, HeapAccess, Program, SamplerPair, Use},
    },
    view::shape::{Facts, Style, Table, TableRow, Target},
};

/// A longer list of names is cut.
const MOST_NAMES: usize = 40;

/// Whether the code that is listed is that of the file's PDB.
pub fn is_from_pdb(file: &ShaderFile, wants_own: bool) -> bool {
    !wants_own && file.debug_pdb().is_some() && file.debug_code().is_ok()
}

/// The code that is listed.
pub fn listed(file: &ShaderFile, wants_own: bool) -> Result<&Code> {
    if is_from_pdb(file, wants_own) { file.debug_code() } else { file.code() }
}

/// What a selection names, if the code can use that.
pub fn declared(target: Target, entry: usize) -> Option<Declared> {
    match target {
        Target::Binding(binding) => Some(Declared::Binding { binding }),
        Target::Field(buffer, field) => Some(Declared::Field { buffer, field }),
        Target::Element(signature, element) => Some(Declared::Element { entry, signature, element }),
        Target::Payload(member) => Some(Declared::Payload { entry, member }),
        _ => None,
    }
}

/// The selection that names it, and its entry if it belongs to one.
pub fn target(subject: Declared) -> (Target, Option<usize>) {
    match subject {
        Declared::Binding { binding } => (Target::Binding(binding), None),
        Declared::Field { buffer, field } => (Target::Field(buffer, field), None),
        Declared::Element { entry, signature, element } => (Target::Element(signature, element), Some(entry)),
        Declared::Payload { entry, member } => (Target::Payload(member), Some(entry)),
    }
}

/// Such as `read and written`.
pub fn access(found: &Use) -> String {
    let ways = [(found.read, "read"), (found.written, "written"), (found.atomic, "used atomically")];
    match ways.iter().filter(|way| way.0).map(|way| way.1).collect::<Vec<_>>() {
        _ if found.instructions.is_empty() => if found.is_whole { "never used" } else { "not known" }.into(),
        ways if ways.is_empty() => "only its size or counter".into(),
        ways => ways.join(" and "),
    }
}

/// `is_whole` is false where the listing has damage that the shader's diagnostics may lack.
pub fn facts(shader: &Shader, program: &Program, is_whole: bool) -> Facts {
    let (counts, mut facts) = (&program.counts, Facts::default());
    let is_structured = program.control_flow == ControlFlow::Structured;
    facts.add("Instructions", counts.instruction_count);
    facts.add(
        "Blocks",
        format_args!("{}{}", counts.block_count, if is_structured { ", from structured code" } else { "" }),
    );
    facts.add(
        "Loops",
        program.functions.iter().flat_map(|found| &found.blocks).filter(|block| block.starts_loop).count(),
    );
    facts.maybe("Temporaries", is_structured.then_some(counts.temporary_count));
    facts.maybe("SSA values", (!is_structured).then_some(counts.value_count));
    facts.maybe(
        "Group-shared memory",
        (program.group_shared_bytes > 0).then(|| counted(program.group_shared_bytes as usize, "byte")),
    );
    let mix =
        counts.mix.named().filter(|class| class.1 > 0).map(|(name, count)| format!("{count} {}", class_name(name)));
    facts.add("Mix", mix.collect::<Vec<_>>().join(" · "));
    let mut unused: Vec<String> = program.unused.iter().take(MOST_NAMES).cloned().collect();
    unused
        .extend((program.unused.len() > MOST_NAMES).then(|| format!("and {} more", program.unused.len() - MOST_NAMES)));
    facts.maybe("Declared, never used", Some(unused.join(", ")).filter(|_| is_whole && !shader.has_errors()));
    facts
}

fn class_name(key: &str) -> &str {
    if key == "memory" { "loads and stores" } else { key }
}

fn functions(program: &Program) -> Table {
    let row = |function: &Function| TableRow {
        target: program.instructions.get(function.instructions.start).map(|first| Target::Line(first.line, 0)),
        cells: vec![
            function.name.clone(),
            function.counts.instruction_count.to_string(),
            function.counts.block_count.to_string(),
        ],
    };
    let rows = program.functions.iter().filter(|_| program.functions.len() > 1).map(row).collect();
    Table::new("Functions", &[("Name", Style::Name), ("Instructions", Style::Code), ("Blocks", Style::Code)], rows)
}

fn bindings(shader: &Shader, program: &Program) -> Table {
    let label = |binding: Option<usize>| {
        binding
            .and_then(|at| shader.bindings.get(at))
            .map_or("one from the heap or a caller".into(), |found| found.label())
    };
    let row = |(binding, found): (usize, &Use)| {
        let pairs = &program.sampler_pairs;
        let own = pairs
            .iter()
            .skip(pairs.partition_point(|pair| pair.texture < Some(binding)))
            .take_while(|pair| pair.texture == Some(binding));
        let samplers: Vec<String> = own.take(MOST_NAMES).map(|pair: &SamplerPair| label(pair.sampler)).collect();
        let cells = vec![found.name.clone(), found.instructions.len().to_string(), access(found), samplers.join(", ")];
        TableRow { target: Some(Target::Binding(binding)), cells }
    };
    let columns =
        [("Binding", Style::Name), ("Uses", Style::Code), ("Access", Style::Text), ("Sampled with", Style::Code)];
    Table::new(
        "What the code does with each binding",
        &columns,
        program.uses.iter().take(shader.bindings.len()).enumerate().map(row).collect(),
    )
}

fn heaps(program: &Program) -> Table {
    let row = |found: &HeapAccess| {
        let line = program.instructions.get(found.instruction).map_or(0, |instruction| instruction.line);
        let index =
            found.index.map_or(if found.non_uniform { "computed, non-uniform" } else { "computed" }.into(), |index| {
                index.to_string()
            });
        let heap = if found.sampler { "samplers" } else { "resources" };
        TableRow {
            target: Some(Target::Line(line, 0)),
            cells: vec![format!("line {line}"), heap.into(), index, found.type_name.clone().unwrap_or_default()],
        }
    };
    let columns = [("Where", Style::Name), ("Heap", Style::Text), ("Index", Style::Text), ("Taken for", Style::Code)];
    Table::new("Direct heap indexing", &columns, program.heap_accesses.iter().map(row).collect())
}

/// Any of them may be empty.
pub fn tables(shader: &Shader, program: &Program) -> [Table; 3] {
    [functions(program), bindings(shader, program), heaps(program)]
}
