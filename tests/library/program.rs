//! The program model: against sources whose answer is plain, and against the compilers' own counts and flags.

use dxlens::{
    Report, Shader,
    analysis::program::{Code, ControlFlow, Declared, Function, Program, Use},
    d3d::SignatureKind,
    shader::{BufferKind, Field, Format},
    view::{
        shape::Target,
        subject::{flow, highlight},
    },
};

use crate::support::{Comparison, bytes, files_under, path, read};

fn decode(name: &str) -> (Shader, Code) {
    let bytes = bytes(&format!("{name}.cso"));
    let shader = read(&bytes);
    let code = Code::read(&bytes, &shader).unwrap();
    (shader, code)
}

/// Every fixture that has code.
fn all() -> Vec<(String, Shader, Code)> {
    let files = ["dxil", "dxbc", "d3d9", "flow"].into_iter().flat_map(|folder| files_under(&path(folder)));
    let decoded = |file: std::path::PathBuf| {
        let name = file.file_name()?.to_str()?.strip_suffix(".cso").filter(|name| !name.contains("_fx"))?.to_owned();
        let bytes = std::fs::read(file).unwrap();
        let shader = Some(read(&bytes)).filter(|shader| shader.profile.is_some())?;
        let code = Code::read(&bytes, &shader).expect(&name);
        Some((name, shader, code))
    };
    files.filter_map(decoded).collect()
}

fn used<'p>(program: &'p Program, name: &str) -> &'p Use {
    program.uses.iter().find(|found| found.name == name).expect(name)
}

/// The block of the first instruction that uses something.
fn block_using(program: &Program, name: &str) -> usize {
    program.block_of(used(program, name).instructions[0]).unwrap().1
}

fn predecessors(function: &Function, block: usize) -> Vec<usize> {
    (0..function.blocks.len()).filter(|&from| function.blocks[from].successors.contains(&block)).collect()
}

fn names(program: &Program) -> Vec<&str> {
    program.instructions.iter().flat_map(|found| &found.names).map(String::as_str).collect()
}

#[test]
fn a_branch_and_nested_loops_have_one_shape_in_every_generation() {
    for (name, prefix, stored) in [
        ("ps30", "", ControlFlow::Structured),
        ("ps50", "Settings.", ControlFlow::Structured),
        ("ps60", "Settings.", ControlFlow::Blocks),
    ] {
        let program = decode(&format!("flow/loops_{name}")).1.program;
        let [main] = &program.functions[..] else { panic!("{name}") };
        let (detail, albedo) = (block_using(&program, "Detail"), block_using(&program, "Albedo"));
        assert_eq!(program.control_flow, stored);
        assert_ne!(detail, albedo, "{name}");
        assert_eq!((predecessors(main, detail), predecessors(main, albedo)), (vec![0], vec![0]), "{name}");
        assert_eq!(main.blocks[detail].successors, main.blocks[albedo].successors, "{name}");

        let depths: Vec<_> =
            main.blocks.iter().filter(|block| block.starts_loop).map(|block| block.loop_depth).collect();
        assert_eq!(depths, [1, 2], "{name}");
        assert_eq!(main.blocks.iter().map(|block| block.back_edges.len()).sum::<usize>(), 2, "{name}");
        assert_eq!(main.blocks[block_using(&program, &format!("{prefix}tint"))].loop_depth, 0, "{name}");
        assert_eq!(main.blocks.iter().filter(|block| block.successors.is_empty()).count(), 1, "{name}");
        assert_eq!(program.counts.mix.sampling, 2, "{name}");
        for expected in [format!("{prefix}tint.xyz"), format!("{prefix}weights[2].y")] {
            assert!(names(&program).contains(&expected.as_str()), "{name}: {expected} in {:?}", names(&program));
        }
    }
}

#[test]
fn samplers_go_with_their_textures_and_the_rest_is_unused() {
    for name in ["flow/loops_ps50", "flow/loops_ps60"] {
        let (shader, code) = decode(name);
        let label = |binding: Option<usize>| shader.bindings[binding.unwrap()].label();
        let pairs: Vec<_> =
            code.program.sampler_pairs.iter().map(|pair| label(pair.texture) + " " + &label(pair.sampler)).collect();
        assert_eq!(pairs, ["Albedo Smooth", "Detail Sharp"], "{name}");
        assert_eq!(code.program.unused, ["Settings.spare", "TEXCOORD1"], "{name}");
    }
}

#[test]
fn uavs_are_read_written_or_atomic_however_their_handles_are_made() {
    for name in ["cs50", "cs51", "cs60", "cs66", "lib66"] {
        let program = decode(&format!("flow/uavs_{name}")).1.program;
        let ways = ["OnlyRead", "OnlyWritten", "OnlyAtomic", "Both"]
            .map(|uav| used(&program, uav))
            .map(|found| [found.read, found.written, found.atomic]);
        assert_eq!(
            ways,
            [[true, false, false], [false, true, false], [false, false, true], [true, true, false]],
            "{name}"
        );
        assert_eq!(
            (program.group_shared_bytes, program.counts.mix.barrier, program.counts.mix.atomic),
            (256, 1, 1),
            "{name}"
        );
        assert_eq!(program.unused, ["Scene.spare"], "{name}");
        for expected in ["OnlyRead[…].key", "Scene.lamps[…].range", "Scene.lamps[1].shadow._m21"] {
            assert!(names(&program).contains(&expected), "{name}: {expected} in {:?}", names(&program));
        }
        // Two cases share an arm.
        let mut arms = ["OnlyWritten", "OnlyAtomic", "Both"].map(|uav| block_using(&program, uav));
        let mut successors = program.functions[0].blocks[0].successors.clone();
        arms.sort();
        successors.sort();
        assert_eq!(successors, arms, "{name}");
    }
}

#[test]
fn a_resource_is_followed_through_selects_phis_variables_and_calls() {
    let (shader, Code { program, .. }) = decode("flow/choices_lib6x");
    let users = |name| {
        let function = |&at: &usize| program.functions[program.block_of(at).unwrap().0].name.as_str();
        Vec::from_iter(used(&program, name).instructions.iter().map(function))
    };
    assert_eq!(users("Day"), ["Selected", "Given"]);
    for (name, function) in [
        ("Night", "Selected"),
        ("Near.range", "Joined"),
        ("Far.range", "Joined"),
        ("Odd", "Kept"),
        ("Layers", "Passed"),
    ] {
        assert_eq!(users(name), [function], "{name}");
    }
    assert_eq!(users("Far.color"), [""; 0]);
    let even = used(&program, "Even");
    assert_eq!([even.read, even.written, even.atomic], [false, false, true]);
    let label = |binding: Option<usize>| binding.map_or("given".into(), |at| shader.bindings[at].label());
    let mut pairs =
        Vec::from_iter(program.sampler_pairs.iter().map(|pair| label(pair.texture) + " " + &label(pair.sampler)));
    pairs.sort();
    assert_eq!(pairs, ["Day Sharp", "Day given", "Night Sharp", "given Smooth"]);
}

#[test]
fn an_index_that_counts_from_before_its_array_makes_nothing_unused() {
    let program = decode("flow/rows_cs60").1.program;
    for expected in ["Rows.first[…].xyz", "Rows.second[…].xyz", "Sums[…].xyz"] {
        assert!(names(&program).contains(&expected), "{expected} in {:?}", names(&program));
    }
    assert_eq!(program.unused, ["Rows.spare"]);
}

#[test]
fn heaps_are_listed_where_they_are_indexed() {
    let (_, Code { listing, program, .. }) = decode("dxil/ps_heap");
    let expected: Vec<_> = listing
        .text()
        .lines()
        .zip(1..)
        .filter(|line| line.0.contains("; CreateHandleFromHeap("))
        .map(|line| line.1)
        .collect();
    assert!(expected.len() > 1);
    assert_eq!(
        program.heap_accesses.iter().map(|found| program.instructions[found.instruction].line).collect::<Vec<_>>(),
        expected
    );
    assert!(
        program
            .heap_accesses
            .iter()
            .all(|found| found.sampler == found.type_name.as_ref().unwrap().starts_with("Sampler"))
    );
}

#[test]
fn hull_phases_and_subroutines_are_functions() {
    let (_, Code { listing, program, .. }) = decode("dxbc/ocean_hs50_join");
    let phases: Vec<_> = listing
        .text()
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("hs_") && line.ends_with("phase"))
        .collect();
    assert_eq!(program.functions.iter().map(|found| found.name.as_str()).collect::<Vec<_>>(), phases);

    let program = decode("dxbc/linkage_ps50").1.program;
    let mut called: Vec<usize> = program.functions[0].blocks.iter().flat_map(|block| block.calls.clone()).collect();
    called.sort();
    called.dedup();
    assert_eq!(called, (1..program.functions.len()).collect::<Vec<_>>());
    assert!(called.len() > 1);
}

fn count_fields(fields: &[Field]) -> usize {
    fields.iter().map(|field| 1 + count_fields(&field.fields)).sum()
}

#[test]
fn unused_agrees_with_the_compilers_flags() {
    let mut compare = Comparison::default();
    // The `every_` fixtures are tokens that no compiler wrote. In `rows_`, DXC's flags miss arrays that are read.
    for (name, shader, code) in all().into_iter().filter(|it| !it.0.starts_with("every_") && it.0 != "rows_cs60") {
        let ours = |subject| {
            code.program
                .use_of(subject)
                .map(|found| !code.program.unused.contains(&found.name) || !found.instructions.is_empty())
        };
        for (buffer, found) in shader.buffers.iter().enumerate().filter(|found| found.1.kind != BufferKind::Structured)
        {
            for (position, variable) in
                found.fields.iter().enumerate().filter(|found| found.1.used.is_some() && found.1.size > 0)
            {
                let field = count_fields(&found.fields[..position]);
                compare.equal(
                    format!("{name}: {}", variable.name),
                    ours(Declared::Field { buffer, field }),
                    variable.used,
                );
            }
        }
        for (entry, found) in shader.entries.iter().enumerate() {
            for signature in SignatureKind::ALL {
                // DXIL keeps no mask for an element that has no register, and FXC none for such an input.
                for (element, found) in found
                    .signature(signature)
                    .iter()
                    .enumerate()
                    .filter(|found| found.1.used_mask.is_some() && found.1.register.is_some())
                {
                    // DXC's masks miss an input that is only evaluated, or read at a vertex.
                    let uses =
                        &code.program.use_of(Declared::Element { entry, signature, element }).unwrap().instructions;
                    if uses.first().is_some_and(|&at| {
                        ["Eval", "AttributeAt"]
                            .iter()
                            .any(|name| code.program.instructions[at].opcode.starts_with(name))
                    }) {
                        continue;
                    }
                    let place = format!("{name}: {signature:?} {}", found.label());
                    compare.equal(
                        place,
                        ours(Declared::Element { entry, signature, element }),
                        found.used_mask.map(|mask| mask != 0),
                    );
                }
            }
        }
        // Both compilers drop the bindings that nothing uses.
        for binding in 0..shader.bindings.len() {
            compare.equal(
                format!("{name}: {}", shader.bindings[binding].label()),
                ours(Declared::Binding { binding }),
                Some(true),
            );
        }
    }
    compare.finish(1500);
}

#[test]
fn counts_agree_with_the_compilers_and_instructions_lie_where_they_say() {
    let mut compare = Comparison::default();
    for (name, shader, Code { listing, program, .. }) in all() {
        let counts = program.counts;
        let lines = |test: fn(&str) -> bool| listing.text().lines().filter(|line| test(line)).count();
        if shader.format == Format::Dxil {
            compare.equal(format!("{name}: values"), counts.value_count, lines(|line| line.starts_with("  %")));
            let instructions = lines(|line| {
                line.starts_with("  ")
                    && !line.starts_with("    ")
                    && !line.starts_with("  ]")
                    && !line.contains("@llvm.dbg.")
            });
            compare.equal(format!("{name}: instructions"), counts.instruction_count, instructions);
            compare.equal(
                format!("{name}: blocks"),
                counts.block_count,
                lines(|line| {
                    line.starts_with("define ") || line.contains("; preds = ") || line.ends_with("No predecessors!")
                }),
            );
        } else if let Some(statistics) = shader.statistics.as_ref().filter(|_| !name.starts_with("every_")) {
            compare.equal(
                format!("{name}: instructions"),
                counts.instruction_count,
                statistics.get("instructions") as usize,
            );
        }
        compare.equal(
            format!("{name}: mix"),
            counts.mix.named().map(|class| class.1).sum::<usize>(),
            counts.instruction_count,
        );
        let places: Vec<_> = program.instructions.iter().map(|found| (found.offset, found.bit)).collect();
        compare.equal(
            format!("{name}: order"),
            places.is_sorted() && places.iter().all(|place| place.0 < shader.size),
            true,
        );
        let stray = program
            .instructions
            .iter()
            .find(|found| !listing.line(found.line - 1).contains(&*found.opcode) && found.opcode != "customdata");
        compare.equal(format!("{name}: lines"), stray, None);
    }
    compare.finish(600);
}

#[test]
fn a_value_leads_to_its_definition_and_a_label_to_its_block() {
    let (shader, code) = decode("flow/loops_ps60");
    let click = |instruction: &str, word: &str| {
        let line =
            (0..code.listing.line_count()).rfind(|&line| code.listing.line(line).starts_with(instruction)).unwrap();
        let (span, (_, text)) =
            code.listing.spans(line).enumerate().filter(|span| span.1.1.starts_with(word)).last().unwrap();
        let lit = highlight::selection(&shader, &code, 0, Target::Line(line + 1, span + 1));
        assert!(lit.lines.contains(&line) && lit.definitions.len() == 1, "{lit:?}");
        (text.to_owned(), code.listing.line(lit.definitions[0]).to_owned())
    };
    let (value, definition) = click("  br i1", "%");
    assert!(definition.starts_with(&format!("; <label>:{} ", &value[1..])), "{definition}");
    let (value, definition) = click("  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0", "%");
    assert!(definition.starts_with(&format!("  {value} = fmul")), "{definition}");
}

#[test]
fn instructions_name_the_source_lines_that_the_listing_gives() {
    let (shader, Code { listing, program, .. }) = decode("dxil/forward_ps_debug");
    let placed: Vec<_> = program.instructions.iter().filter_map(|found| Some((found.line, found.source?))).collect();
    assert!(placed.len() > 100);
    for (line, place) in placed {
        assert!(listing.line(line - 1).contains(&format!("; line:{} col:{}", place.line, place.column)));
        assert!(highlight::embedded_file(&shader, &program, place.file).is_some());
    }
}

#[test]
fn flow_graphs_have_every_edge_and_no_boxes_overlap() {
    let mut partial = 0;
    for (name, _, Code { program, .. }) in all() {
        for function in &program.functions {
            let graph = flow::graph(&program, function, function.blocks.len() / 2);
            if flow::fits(function) {
                let edges: usize = function.blocks.iter().map(|block| block.successors.len()).sum();
                assert_eq!((graph.nodes.len(), graph.edges.len()), (function.blocks.len(), edges), "{name}");
            } else {
                assert!((2..=flow::MOST_BLOCKS).contains(&graph.nodes.len()), "{name}");
                partial += 1;
            }
            for (position, a) in graph.nodes.iter().enumerate() {
                let apart = |a: &dxlens::view::shape::GraphNode, b: &dxlens::view::shape::GraphNode| {
                    a.corner.0 + a.size.0 <= b.corner.0 || a.corner.1 + a.size.1 <= b.corner.1
                };
                assert!(graph.nodes[..position].iter().all(|b| apart(a, b) || apart(b, a)), "{name}");
            }
        }
    }
    assert!(partial > 0);
}

#[test]
fn the_report_has_the_program_only_when_asked() {
    let (shader, code) = decode("dxil/cs_empty");
    assert!(serde_json::to_value(Report::new(&shader)).unwrap().get("program").is_none());
    let report = serde_json::to_value(Report::new(&shader).with_program(Some(&code.program))).unwrap();
    for counts in [&report["program"], &report["program"]["functions"][0]] {
        assert_eq!((&counts["instructionCount"], &counts["blockCount"]), (&1.into(), &1.into()));
    }
}
