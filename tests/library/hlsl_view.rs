//! The HLSL view: what feeds an output, renames and differences. Expected values are read from the fixtures' source.

use std::{collections::BTreeSet, fs, rc::Rc, sync::Arc};

use dxlens::{
    ShaderFile,
    analysis::program::Declared,
    d3d::SignatureKind,
    export::{self, View},
    view::{
        shape::Target,
        subject::{
            hlsl::{Beside, Hlsl, Reconstruction, diff::Difference},
            loops::Loops,
        },
    },
    workspace::{Arrival, FileId, Renames, Workspace},
};

use crate::support::{Comparison, bytes, files_under, path};

/// The builds of `hlsl/feeds.hlsl`.
const FEEDS: [&str; 2] = ["hlsl/feeds_ps60", "hlsl/feeds_ps50"];
/// Those of `flow/loops.hlsl`, with the instruction that samples.
const LOOPS: [(&str, &str); 3] =
    [("flow/loops_ps60", "sampleLevel"), ("flow/loops_ps50", "sample_l"), ("flow/loops_ps30", "texldl")];

fn open(name: &str) -> ShaderFile {
    ShaderFile::pick(&bytes(&format!("{name}.cso")).as_slice(), None).unwrap()
}

fn named(file: &ShaderFile, renames: &Renames) -> Hlsl {
    Hlsl::new(Reconstruction::of(file).unwrap().into(), renames)
}

/// Each fixture whose HLSL is whole, but for the very long one.
fn all() -> impl Iterator<Item = (String, ShaderFile, Rc<Reconstruction>)> {
    let is_wanted = |name: &String| name.ends_with(".cso") && !name.contains("uber");
    files_under(&path("")).into_iter().map(|file| file.display().to_string()).filter(is_wanted).filter_map(|name| {
        let file = ShaderFile::pick(&fs::read(&name).unwrap().as_slice(), None).ok()?;
        let made = Rc::new(Reconstruction::of(&file).ok()?);
        Hlsl::new(made.clone(), &Renames::default()).gaps().is_empty().then_some((name, file, made))
    })
}

fn output(element: usize) -> Declared {
    Declared::Element { entry: 0, signature: SignatureKind::Output, element }
}

fn words(text: &str) -> BTreeSet<String> {
    text.split_whitespace().map(String::from).collect()
}

fn sources(file: &ShaderFile, hlsl: &Hlsl, output: Declared, lane: Option<u8>) -> BTreeSet<String> {
    let slice = hlsl.slice(file.shader(), output, lane).unwrap();
    slice.sources.into_iter().flat_map(|kind| kind.1).map(|source| source.0).collect()
}

/// The lines of a slice, without what is idle in them.
fn sliced(file: &ShaderFile, hlsl: &Hlsl, output: Declared, lane: Option<u8>) -> String {
    let slice = hlsl.slice(file.shader(), output, lane).unwrap();
    let line = |&line: &usize| {
        String::from_iter(hlsl.tokens(line).iter().filter(|token| !slice.is_idle(token)).map(|token| token.text))
            + "
"
    };
    slice.lines.iter().map(line).collect()
}

/// The place of the first token with this text in the first line that holds `line`, and its symbol.
fn find(hlsl: &Hlsl, line: &str, word: &str) -> (Target, Option<usize>) {
    let at = hlsl.text().lines().position(|own| own.contains(line)).unwrap_or_else(|| panic!("{line} in {hlsl:?}"));
    let tokens = hlsl.tokens(at);
    let token = tokens.iter().position(|token| token.text == word).expect(word);
    (Target::Hlsl(at + 1, token + 1), tokens[token].symbol)
}

/// The first variable or member in the first line that holds `line`.
fn assigned(hlsl: &Hlsl, line: &str) -> usize {
    let at = hlsl.text().lines().position(|own| own.contains(line)).unwrap_or_else(|| panic!("{line} in {hlsl:?}"));
    hlsl.tokens(at).iter().find_map(|token| token.symbol).unwrap()
}

#[test]
fn a_component_depends_on_what_the_source_computes_it_from() {
    // `clip` decides about every output.
    const CLIP: &str = "TEXCOORD0 albedo Linear alphaCutoff";
    for name in FEEDS {
        let file = open(name);
        let hlsl = Hlsl::of(&file).unwrap();
        for (element, lane, more) in [
            (0, 0, "tint LIGHT0"),
            (0, 3, ""),
            (1, 0, "DEPTH0 threshold mask"),
            (1, 1, "steps stride"),
            (1, 2, "near far slot"),
            (1, 3, "phase"),
        ] {
            let found = sources(&file, &hlsl, output(element), Some(lane));
            assert_eq!(found, words(&format!("{CLIP} {more}")), "{name}: output {element}, lane {lane}");
        }
        assert_eq!(hlsl.slice(file.shader(), output(0), Some(4)), None);
    }
}

#[test]
fn a_slice_keeps_its_lines_with_their_branches_and_declarations() {
    for name in FEEDS {
        let file = open(name);
        let hlsl = Hlsl::of(&file).unwrap();
        let marks = ["mask.SampleLevel(", "[loop]", "values[", "log2("];
        for (lane, own) in (0..).zip(marks) {
            let text = sliced(&file, &hlsl, output(1), Some(lane));
            assert_eq!(Vec::from_iter(marks.into_iter().filter(|mark| text.contains(mark))), [own], "{name}:\n{text}");
            assert!(
                text.contains("float alphaCutoff;") && text.contains("return") && !text.contains("spare"),
                "{text}"
            );
            assert_eq!(text.contains("< threshold)"), lane == 0, "{text}");
        }
    }
}

#[test]
fn a_uav_depends_on_what_reaches_it_through_shared_memory_and_calls() {
    let file = open("hlsl/shared_lib63");
    let hlsl = Hlsl::of(&file).unwrap();
    let [sums, marks] = hlsl.outputs(0)[..] else { panic!("it writes two UAVs") };
    assert_eq!(sources(&file, &hlsl, sums, None), words("groupIndex Source gain bias limit"));
    assert_eq!(sources(&file, &hlsl, marks, None), words("other"));
    assert!(sliced(&file, &hlsl, sums, None).contains("GroupMemoryBarrierWithGroupSync"));
    assert!(!sliced(&file, &hlsl, marks, None).contains("adjust"));
}

#[test]
fn a_payloads_member_depends_on_what_is_stored_in_it() {
    let file = open("dxil/lib_raytracing");
    let (shader, hlsl) = (file.shader(), Hlsl::of(&file).unwrap());
    let entry = shader.entries.iter().position(|entry| entry.name.as_deref() == Some("ShadeTriangle")).unwrap();
    let [color, depth, ..] = hlsl.outputs(entry)[..] else { panic!("the payload has two members") };
    assert_eq!([color, depth].map(|output| hlsl.output_name(shader, output, u8::MAX)), ["color", "depth"]);
    // Each also keeps what it came with, wherever it is not written.
    assert_eq!(sources(&file, &hlsl, color, None), words("p.color hit Local.albedo"));
    assert_eq!(sources(&file, &hlsl, depth, None), words("p.depth"));
    assert!(sliced(&file, &hlsl, color, None).contains("InstanceID()"));
    assert!(!sliced(&file, &hlsl, depth, None).contains("InstanceID()"));
}

#[test]
fn the_answer_in_words_groups_components_and_goes_both_ways() {
    let file = open(FEEDS[0]);
    let hlsl = Hlsl::of(&file).unwrap();
    let said = |subject| {
        let facts = hlsl.dependence(file.shader(), 0, subject).0;
        Vec::from_iter(facts.into_iter().map(|fact| format!("{} {}", fact.label, fact.value)))
    };
    assert_eq!(
        said(output(0)),
        [
            "SV_Target0.rgb depends on TEXCOORD0, LIGHT0, Linear, albedo, tint and alphaCutoff",
            "SV_Target0.a depends on TEXCOORD0, Linear, albedo and alphaCutoff"
        ]
    );
    for (field, fed) in [(0, "SV_Target0.rgb"), (1, "SV_Target0 and SV_Target1"), (3, "SV_Target1.g"), (9, "none")] {
        assert_eq!(said(Declared::Field { buffer: 0, field }), [format!("Outputs that depend on it {fed}")]);
    }
}

#[test]
fn no_dependence_in_the_compilers_tables_is_missed() {
    let mut compare = Comparison::default();
    for (name, file, made) in all() {
        let (hlsl, shader) = (Hlsl::new(made, &Renames::default()), file.shader());
        let Some((entry, all)) = shader.entries.first().and_then(|own| Some((own, own.dependencies.as_ref()?))) else {
            continue;
        };
        for table in &all.tables {
            let holder = |signature: SignatureKind, component: u32, stream: u32| {
                let mut elements = entry.signature(signature).iter().enumerate();
                let (element, own) = elements.find(|own| own.1.holds(component) && own.1.stream == stream)?;
                Some((Declared::Element { entry: 0, signature, element }, (component % 4 - own.column?) as u8))
            };
            for (from, to) in table.feeds.iter().flat_map(|row| row.1.iter().map(|&to| (row.0, to))) {
                let Some(((input, _), (output, lane))) =
                    holder(table.from, from, 0).zip(holder(table.to, to, table.stream))
                else {
                    continue;
                };
                let slice = hlsl.slice(shader, output, Some(lane));
                let is_found = slice.iter().flat_map(|own| &own.sources[0].1).any(|source| source.1 == Some(input));
                compare.equal(format!("{name}: {input:?} feeds {output:?}, lane {lane}"), is_found, true);
            }
        }
    }
    compare.finish(1000);
}

/// A compiler drops what makes no difference, so this finds a missed dependence in the generations without its tables.
#[test]
fn whatever_optimised_code_reads_feeds_some_output() {
    let mut compare = Comparison::default();
    for (name, file, made) in all().filter(|case| case.1.shader().entries.len() == 1) {
        let (hlsl, program) = (Hlsl::new(made, &Renames::default()), file.program().unwrap());
        for used in program.uses.iter().filter(|used| used.read && !used.written && !used.atomic) {
            let fed = hlsl.fed_by(0, used.subject);
            fed.into_iter().for_each(|fed| compare.equal(format!("{name}: {}", used.name), fed.is_empty(), false));
        }
    }
    compare.finish(1000);
}

#[test]
fn every_slice_of_every_fixture_has_balanced_braces() {
    let mut compare = Comparison::default();
    for (name, file, made) in all() {
        let hlsl = Hlsl::new(made, &Renames::default());
        assert_eq!(hlsl.why_no_slices(), None, "{name}");
        for output in hlsl.outputs(0) {
            let lines = Vec::from_iter(hlsl.text().split_inclusive('\n'));
            let text = String::from_iter(
                hlsl.slice(file.shader(), output, Some(0)).unwrap().lines.into_iter().map(|line| lines[line]),
            );
            compare.equal(format!("{name}:\n{text}"), text.matches('{').count(), text.matches('}').count());
        }
    }
    compare.finish(300);
}

#[test]
fn a_texture_and_its_instruction_mark_each_other() {
    for (name, instruction) in LOOPS {
        let file = open(name);
        let (hlsl, shader, code) = (Hlsl::of(&file).unwrap(), file.shader(), file.code().unwrap());
        let binding = shader.bindings.iter().position(|own| own.name.as_deref() == Some("Detail")).unwrap();
        let marks = hlsl.marks(shader, code, 0, Target::Binding(binding));
        let line = marks.lit.lines[marks.lit.first];
        assert_eq!((marks.lit.lines.len(), &*marks.lit.note), (2, "1 use"), "{name}");
        let listing = hlsl.in_listing(code, &marks, Some(line));
        let listed = listing.lines[listing.first];
        assert!(code.listing.line(listed).contains(instruction), "{name}");
        let back = hlsl.marks(shader, code, 0, Target::Line(listed + 1, 0));
        assert!(back.lit.lines == [line] && back.subjects.contains(&Declared::Binding { binding }), "{name}: {back:?}");
    }
}

#[test]
fn what_a_worker_sends_of_the_code_marks_the_same() {
    for name in LOOPS.map(|case| case.0).into_iter().chain(["dxil/forward_ps_debug"]) {
        let file = open(name);
        let (hlsl, shader, code) = (Hlsl::of(&file).unwrap(), file.shader(), file.code().unwrap());
        let sent = Beside::new(shader, code).into_code();
        let lines = 0..code.listing.line_count();
        assert!(lines.clone().all(|line| sent.listing.spans(line).eq(code.listing.spans(line))), "{name}");
        let words = lines.flat_map(|line| (0..5).map(move |span| Target::Line(line + 1, span))).step_by(3);
        let used = code.program.uses.iter().map(|used| dxlens::view::subject::code::target(used.subject).0);
        for target in words.chain(used).chain((1..=hlsl.line_count()).map(|line| Target::Hlsl(line, 0))) {
            assert_eq!(hlsl.marks(shader, &sent, 0, target), hlsl.marks(shader, code, 0, target), "{name}: {target:?}");
        }
    }
}

#[test]
fn each_kind_of_gap_is_said_once() {
    let file = open("calls/former");
    let hlsl = Hlsl::of(&file).unwrap();
    let counts = hlsl.gaps().iter().map(|gap| {
        gap.split_once(" times)").map_or(1, |(before, _)| before.rsplit('(').next().unwrap().parse().unwrap())
    });
    let errors = dxlens::decompile(&file, None).unwrap().diagnostics;
    let errors = errors.iter().filter(|own| own.severity == dxlens::Severity::Error).count();
    assert_eq!(counts.sum::<usize>(), errors);
    assert!(hlsl.gaps().len() < errors && BTreeSet::from_iter(hlsl.gaps()).len() == hlsl.gaps().len());
}

#[test]
fn the_older_samplers_are_coloured_as_types() {
    let class = |word| dxlens::view::subject::source::pieces(word, &mut false)[0].0;
    assert_eq!(["sampler", "sampler2D", "samplerCUBE", "min16float2"].map(class), ["type"; 4]);
    assert_eq!(["samplerIndex", "textured", "min"].map(class), [""; 3]);
}

#[test]
fn a_field_and_a_semantic_lead_to_their_declarations() {
    for name in FEEDS {
        let file = open(name);
        let hlsl = Hlsl::of(&file).unwrap();
        let subjects =
            |line, word| hlsl.marks(file.shader(), file.code().unwrap(), 0, find(&hlsl, line, word).0).subjects;
        assert_eq!(subjects("< threshold", "threshold"), [Declared::Field { buffer: 0, field: 2 }]);
        let element = file.shader().entries[0].inputs.iter().position(|own| own.semantic == "DEPTH").unwrap();
        assert_eq!(
            subjects(": DEPTH", "DEPTH"),
            [Declared::Element { entry: 0, signature: SignatureKind::Input, element }]
        );
        assert_eq!(subjects(": SV_Target1", "SV_Target1"), [output(1)]);
    }
}

#[test]
fn whatever_the_code_uses_is_found_in_the_hlsl() {
    let mut compare = Comparison::default();
    for (name, file, made) in all() {
        let (hlsl, code) = (Hlsl::new(made, &Renames::default()), file.code().unwrap());
        for used in code.program.uses.iter().filter(|used| !used.instructions.is_empty()) {
            let (target, entry) = dxlens::view::subject::code::target(used.subject);
            let marks = hlsl.marks(file.shader(), code, entry.unwrap_or(0), target);
            compare.equal(format!("{name}: {}", used.name), marks.lit.lines.is_empty(), false);
        }
    }
    compare.finish(2000);
}

#[test]
fn a_typed_name_ends_as_a_safe_and_distinct_identifier() {
    let file = open(FEEDS[0]);
    let hlsl = Hlsl::of(&file).unwrap();
    let texel = assigned(&hlsl, "albedo.Sample(");
    for (typed, expected) in [
        ("texel", "texel"),
        (" base colour! ", "base_colour"),
        ("x; } /* <b>", "x_b"),
        ("2nd", "_2nd"),
        ("__FILE__", "FILE__"),
        ("float3", "float3_"),
        ("texture", "texture_"),
        ("RWTexture2D", "RWTexture2D_"),
        ("RAY_FLAG_NONE", "ray_flag_none"),
        // A constant, a parameter, a function that is called, and a struct.
        ("tint", "tint2"),
        ("input", "input2"),
        ("tan", "tan2"),
        ("PSOutput", "PSOutput2"),
        // A member hides nothing.
        ("light", "light"),
        ("  ", ""),
    ] {
        assert_eq!(hlsl.rename(texel, typed).unwrap().1, expected, "{typed:?}");
    }
    // A program finds these by their names.
    for word in ["albedo", "Linear"] {
        assert_eq!(hlsl.rename(find(&hlsl, "albedo.Sample(", word).1.unwrap(), "other"), None);
    }
    assert_eq!(hlsl.rename(find(&hlsl, "< threshold", "threshold").1.unwrap(), "other"), None);
}

#[test]
fn a_stripped_resource_and_field_take_names() {
    let (file, mut renames) = (open("hlsl/feeds_ps60_stripped"), Renames::default());
    for (line, typed) in [("register(t1)", "mask"), ("float3 field0;", "tint"), ("register(s0)", "mask")] {
        let hlsl = named(&file, &renames);
        let (key, name) = hlsl.rename(assigned(&hlsl, line), typed).unwrap();
        renames.set(key, name);
    }
    let hlsl = named(&file, &renames);
    for expected in ["mask : register(t1)", "mask.SampleLevel(mask2, ", "float3 tint;", ".tint, "] {
        assert!(hlsl.text().contains(expected), "{expected} in {hlsl:?}");
    }
    assert!(sources(&file, &hlsl, output(1), Some(0)).contains("mask"));
}

/// The declarations of the locals that still have a name in a build, once all of another's have been given one.
fn followed(before: &str, after: &str) -> Vec<String> {
    let (hlsl, mut renames) = (Hlsl::of(&open(before)).unwrap(), Renames::default());
    let tokens = Vec::from_iter((0..hlsl.line_count()).flat_map(|line| hlsl.tokens(line)));
    for symbol in tokens.iter().filter_map(|token| token.symbol).filter(|&own| hlsl.name(own).starts_with('f')) {
        hlsl.rename(symbol, &format!("was_{}", hlsl.name(symbol)))
            .into_iter()
            .for_each(|own| renames.set(own.0, own.1));
    }
    let rebuilt = named(&open(after), &renames);
    rebuilt.text().lines().filter_map(|line| line.trim().strip_prefix("float was_")).map(String::from).collect()
}

#[test]
fn a_name_follows_its_value_or_is_dropped() {
    let all = followed(FEEDS[0], FEEDS[0]);
    assert_eq!(all[2..4], ["f3 = tan(phase);", "f4 = tan(was_f3) + was_f3;"]);
    // A line of the same shape comes before these, for another value.
    assert_eq!(followed(FEEDS[0], "hlsl/feeds_ps60_repeated"), all);
    // Here the chain starts otherwise, so all its values have changed.
    assert_eq!(followed(FEEDS[0], "hlsl/feeds_ps60_inserted"), ["f = 1.0;", "f2 = values[slot];", "f3 = tan(phase);"]);
}

#[test]
fn a_local_that_is_like_no_other_keeps_its_name_after_a_change_further_up() {
    let (hlsl, mut renames) = (Hlsl::of(&open(FEEDS[0])).unwrap(), Renames::default());
    let (key, name) = hlsl.rename(assigned(&hlsl, "float maskSample"), "cover").unwrap();
    renames.set(key, name);
    let rebuilt = named(&open("hlsl/feeds_ps60_compared"), &renames);
    let (key, name) = rebuilt.rename(assigned(&rebuilt, "float cover = 1.0"), "").unwrap();
    renames.set(key, name);
    assert_eq!(renames, Renames::default());
}

#[test]
fn a_rename_leaves_no_old_name_behind_in_any_fixture() {
    let mut compare = Comparison::default();
    for (name, _, made) in all() {
        let (hlsl, mut renames) = (Hlsl::new(made.clone(), &Renames::default()), Renames::default());
        let tokens = Vec::from_iter((0..hlsl.line_count()).flat_map(|line| hlsl.tokens(line)));
        let symbols =
            BTreeSet::from_iter(tokens.iter().filter_map(|token| token.symbol).filter(|&own| hlsl.can_rename(own)));
        for &symbol in symbols.iter().take(40) {
            let (key, name) = hlsl.rename(symbol, &format!("given{symbol}")).unwrap();
            renames.set(key, name);
        }
        let old = BTreeSet::from_iter(symbols.iter().take(40).map(|&symbol| hlsl.name(symbol)));
        // A swizzle, a register, a type, a modifier, an attribute or an intrinsic may be spelled like a name.
        let is_missed = |near: &&[dxlens::view::subject::hlsl::Token]| {
            let is_other = near[0].text.ends_with('.') && near[1].text.len() <= 4
                || near[2].text == " "
                || near[2].text.starts_with(");") && near[0].text == "(" && near[1].text.len() <= 4;
            near[1].symbol.is_none()
                && near[1].class.is_empty()
                && old.contains(near[1].text)
                && !is_other
                && !near[0].text.ends_with(" [")
        };
        compare.equal(&name, Vec::from_iter(tokens.windows(3).filter(is_missed).map(|near| near[1].text)), vec![]);
        let renamed = Hlsl::new(made, &renames);
        let drawn = (0..renamed.line_count())
            .map(|line| String::from_iter(renamed.tokens(line).iter().map(|token| token.text)) + "\n");
        compare.equal(&name, &*String::from_iter(drawn), renamed.text());
    }
    compare.finish(400);
}

/// The lines that are removed and those that are added, without their indentation.
fn changed(before: &str, after: &str) -> [Vec<String>; 2] {
    let text = Difference::of([before, after].map(|name| Hlsl::of(&open(name))).each_ref()).unwrap().text;
    ['-', '+'].map(|sign| text.lines().filter_map(|line| Some(line.strip_prefix(sign)?.trim().into())).collect())
}

#[test]
fn a_changed_comparison_is_one_line() {
    for name in FEEDS {
        let [removed, added] = changed(name, &format!("{name}_compared"));
        assert!(matches!(&removed[..], [line] if line.contains("input.depth < threshold")), "{name}: {removed:?}");
        let forms = ["input.depth <= threshold", "threshold >= input.depth"]
            .map(|form| vec![removed[0].replace("input.depth < threshold", form)]);
        assert!(forms.contains(&added), "{name}: {added:?}");
        assert_eq!(changed(name, name), [[""; 0]; 2]);
    }
}

#[test]
fn an_inserted_line_leaves_the_later_ones_alone() {
    let texts = [FEEDS[0], "hlsl/feeds_ps60_inserted"].map(|name| Hlsl::of(&open(name)).unwrap().text().to_owned());
    let [before, after] = texts.each_ref().map(|text| text.lines().find(|line| line.contains("log2(")));
    assert_ne!(before, after, "the later names do shift");
    let [removed, added] = changed(FEEDS[0], "hlsl/feeds_ps60_inserted");
    assert!(matches!(&removed[..], [line] if line.ends_with("= tan(phase);")), "{removed:?}");
    assert!(
        matches!(&added[..], [first, second] if first.ends_with("= tan(phase);") && second.contains("exp2(")),
        "{added:?}"
    );
}

#[test]
fn a_line_that_reads_another_local_differs() {
    let [removed, added] = changed(FEEDS[0], "hlsl/feeds_ps60_rewired");
    assert!(
        removed != added && [removed, added].iter().all(|side| matches!(&side[..], [line] if line.contains("log2(")))
    );
}

#[test]
#[cfg(feature = "cli")]
fn the_command_line_prints_the_difference_and_exports_the_view() {
    let run = |arguments: &[&str]| {
        let output = crate::cli::run(arguments, b"");
        assert_eq!(output.status.code(), Some(0), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let text = run(&["diff", "--hlsl", "hlsl/feeds_ps60.cso", "hlsl/feeds_ps60_compared.cso"]);
    assert!(text.lines().any(|line| line.starts_with("  +") && line.ends_with("(input.depth <= threshold)")), "{text}");
    let exported = run(&["export", "hlsl/feeds_ps60.cso", "--as", "markdown", "--view", "hlsl"]);
    assert!(exported.contains(&format!("```hlsl\n{}```", run(&["decompile", "hlsl/feeds_ps60.cso"]))), "{exported}");
}

#[test]
fn what_is_not_expressed_and_real_source_are_said_first() {
    let top = |file: &ShaderFile| export::file_markdown(file, 0, View::Hlsl).split("```").next().unwrap().to_owned();
    assert!(top(&open("calls/former")).starts_with("Not whole."));
    let bare = open("dxil/ps_debug_separate");
    let pdb = ShaderFile::pick(&bytes("dxil/ps_debug_separate.pdb").as_slice(), None).unwrap();
    assert!(top(&bare.with_pdb(Arc::new(pdb)).unwrap()).contains("real source is at hand"));
    assert!(!top(&bare).contains("real source"));
    let sides = ["calls/former", FEEDS[0]].map(|name| Hlsl::of(&open(name)));
    assert!(Difference::of(sides.each_ref()).err().unwrap().contains("Before is not whole"));
}

#[test]
fn the_loops_of_a_large_function_nest_as_in_its_source() {
    let file = open("flow/many_ps60");
    let program = file.program().unwrap();
    assert!(program.functions[0].blocks.len() > 100);
    let graph = Loops::of(program, &program.functions[0]).unwrap().graph;
    let heads =
        Vec::from_iter(graph.nodes.iter().filter(|node| node.cell.detail.contains('↻')).map(|node| node.corner.0));
    assert!(matches!(heads[..], [outer, inner, last] if outer < inner && last == outer), "{heads:?}");
    assert_eq!((graph.edges.iter().filter(|edge| edge.dashed).count(), graph.nodes.len() < 20), (3, true));
}

#[test]
fn a_name_that_was_stored_by_the_order_of_lines_holds_in_its_own_build() {
    let build = |name: &str| Arrival::all("ps.cso", None, &bytes(&format!("{name}.cso")), None, 1).remove(0).unwrap();
    let mut workspace = Workspace::default();
    workspace.add(vec![build(FEEDS[0])], 0);
    // The second line of this shape, by its FNV-1 hash.
    let step = |hash: u64, byte: u8| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte);
    let key = format!("main={:x}#1", "float $ = tan($) + $;".bytes().fold(0xcbf2_9ce4_8422_2325, step));
    workspace.rename(FileId::of("ps.cso"), key, "swell".into());
    let restored = Workspace::restore(&workspace.store()).unwrap();
    let renames = &restored.files().next().unwrap().renames;
    assert!(named(&open(FEEDS[0]), renames).text().contains("float swell = tan(f4) + f4;"));
    assert!(!named(&open("hlsl/feeds_ps60_repeated"), renames).text().contains("swell"));
}
