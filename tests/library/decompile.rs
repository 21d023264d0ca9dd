//! HLSL from DXIL, against the fixtures' source and the compiler's listings.

use std::{
    collections::BTreeSet,
    env, fs,
    path::Path,
    sync::{Arc, LazyLock},
};

use dxlens::{
    Decompiled, ShaderFile,
    shader::{Form, Format},
};
use fancy_regex::Regex;

use crate::support::{Comparison, bytes, dump::tables, files_under, path, programs, shaders_in};

const MARK: &str = "DXLENS_CANNOT_EXPRESS";

/// These hold what no shader that can run up to Shader Model 6.9 does. The last is for the linker, and the rest were
/// built without validation.
const INVALID: [&str; 5] = [
    "calls/former.cso",
    "forms/debug_types.cso",
    "forms/exports.cso",
    "forms/groupshared_high_level.cso",
    "flow/choices_lib6x.cso",
];

fn open(bytes: &[u8]) -> ShaderFile {
    ShaderFile::pick(&bytes, None).unwrap()
}

fn decompile(bytes: &[u8]) -> Decompiled {
    dxlens::decompile(&open(bytes), None).unwrap()
}

struct Case {
    name: String,
    file: ShaderFile,
    hlsl: Decompiled,
}

impl Case {
    fn new(name: String, bytes: &[u8]) -> Option<Self> {
        let file = ShaderFile::pick(&bytes, None).ok()?;
        (file.shader().format == Format::Dxil && file.shader().form != Form::Reflection).then(|| {
            let hlsl = dxlens::decompile(&file, None).unwrap_or_else(|error| panic!("{name}: {error}"));
            Self { name, file, hlsl }
        })
    }

    /// The text is marked if, and only if, a diagnostic says so.
    fn assert_is_not_silent(&self) {
        let is_reported = self.hlsl.diagnostics.iter().any(|found| found.code == "not-expressed");
        assert_eq!((self.hlsl.text.contains(MARK), !self.hlsl.is_whole()), (is_reported, is_reported), "{}", self.name);
    }
}

/// Every DXIL fixture that holds a program.
fn cases() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let files = files_under(&path("")).into_iter().filter(|file| file.extension().is_some_and(|end| end == "cso"));
        let name = |file: &Path| file.strip_prefix(path("")).unwrap().to_str().unwrap().replace('\\', "/");
        files.filter_map(|file| Case::new(name(&file), &fs::read(&file).unwrap())).collect()
    });
    &CASES
}

fn case(name: &str) -> &'static Case {
    cases().iter().find(|case| case.name.strip_suffix(".cso") == Some(name)).expect(name)
}

/// The first group of each match.
fn captures<'t>(pattern: &str, text: &'t str) -> Vec<&'t str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.unwrap().get(1).unwrap().as_str()).collect()
}

/// The lines inside the braces of each function.
fn body(text: &str) -> Vec<&str> {
    let lines = Vec::from_iter(text.lines());
    let is_start = |&at: &usize| {
        let head = lines[at - 1];
        lines[at] == "{" && head.contains(')') && !head.starts_with("cbuffer ") && !head.starts_with("tbuffer ")
    };
    let inside = |at: usize| lines[at + 1..].iter().copied().take_while(|line| *line != "}");
    (1..lines.len()).filter(is_start).flat_map(inside).collect()
}

#[test]
fn every_fixture_is_whole() {
    for case in cases() {
        case.assert_is_not_silent();
        assert!(case.hlsl.is_whole() || INVALID.contains(&&*case.name), "{}: {:?}", case.name, case.hlsl.diagnostics);
    }
    assert!(cases().len() >= 200);
}

#[test]
fn every_older_fixture_is_whole_but_for_class_linkage() {
    let files = ["dxbc", "d3d9", "flow"].into_iter().flat_map(|folder| files_under(&path(folder)));
    let (mut count, mut marked) = (0, Vec::new());
    for path in files.filter(|file| file.extension().is_some_and(|end| end == "cso")) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        // The `every_` fixtures are tokens that no compiler wrote, and an effect holds several shaders.
        if name.starts_with("every_") || name.contains("_fx") {
            continue;
        }
        let file = open(&fs::read(&path).unwrap());
        if !matches!(file.shader().format, Format::Dxbc | Format::D3d9) || file.program().is_none() {
            continue;
        }
        let hlsl = dxlens::decompile(&file, None).unwrap_or_else(|error| panic!("{name}: {error}"));
        let case = Case { name, file, hlsl };
        case.assert_is_not_silent();
        assert_pieces_fit(&case);
        assert!(case.hlsl.text.starts_with("// fxc -T "), "{}", case.name);
        count += 1;
        marked.extend((!case.hlsl.is_whole()).then_some(case.name));
    }
    assert_eq!(marked, ["linkage_ps50", "odd_reflection_ps50"]);
    assert!(count >= 50, "{count}");
}

#[test]
fn nearly_every_shader_from_elsewhere_is_whole() {
    let Some(folder) = env::var_os("DXLENS_CORPUS") else { return eprintln!("skipped: DXLENS_CORPUS is not set") };
    let (mut count, mut marked) = (0, Vec::new());
    for file in files_under(Path::new(&folder)) {
        for (origin, shader) in shaders_in(&fs::read(&file).unwrap()) {
            let Some(case) = Case::new(format!("{} {}", file.display(), origin.label()), &shader) else { continue };
            case.assert_is_not_silent();
            assert_pieces_fit(&case);
            count += 1;
            marked.extend((!case.hlsl.is_whole()).then_some(case.name));
        }
    }
    eprintln!("{} of {count} shaders are whole", count - marked.len());
    assert!(marked.len() * 100 <= count * 3, "{marked:#?}");
}

#[test]
fn the_first_line_is_the_command_that_built_it() {
    let mut compare = Comparison::default();
    for source in files_under(&path("src/dxc")).iter().map(|file| fs::read_to_string(file).unwrap()) {
        for (name, flags) in source.lines().filter_map(|line| line.strip_prefix("// build ")?.split_once(':')) {
            let Some(case) = cases().iter().find(|case| case.name == format!("dxil/{name}.cso")) else { continue };
            let line = case.hlsl.text.lines().next().unwrap();
            assert!(line.starts_with("// dxc -T "), "{name}: {line}");
            for flag in [r"-T (\w+)", r"(-enable-16bit-types)", r"-denorm (ftz|preserve)", r"(-pack-optimized)"] {
                compare.equal(name, captures(flag, line), captures(flag, flags));
            }
            let entry = captures(r"-E (\w+)", flags).pop().or((!flags.contains("-T lib_")).then_some("main"));
            compare.equal(name, captures(r"-E (\w+)", line).pop(), entry);
        }
    }
    compare.finish(450);
}

#[test]
fn resources_have_the_names_and_registers_of_the_listing() {
    let mut compare = Comparison::default();
    let row = Regex::new(r"^ (\w*) .* (?:CB|[STU])\d+ *c?([bstu]\d+)(?:,(space\d+))? *(\d+|unbounded)$").unwrap();
    for program in programs() {
        let text = &case(&format!("dxil/{}", program.name)).hlsl.text;
        // Those of `$Globals` are loose variables.
        for line in tables(&program.listing, "HLSL Bind")[0].1.iter().filter(|line| !line.starts_with(" $Globals")) {
            let found = row.captures(line).unwrap().unwrap_or_else(|| panic!("{}: {line}", program.name));
            // A library may leave a register to the linker.
            if found[2].ends_with("4294967295") {
                continue;
            }
            let length = match &found[4] {
                "1" => String::new(),
                "unbounded" => "[]".into(),
                count => format!("[{count}]"),
            };
            let name = if found[1].is_empty() { String::new() } else { format!(" {}", &found[1]) };
            let space = found.get(3).map_or(String::new(), |space| format!(", {}", space.as_str()));
            let declared = format!("{name}{length} : register({}{space})", &found[2]);
            compare.equal(format!("{}:{declared}", program.name), text.matches(&declared).count(), 1);
        }
    }
    compare.finish(250);
}

#[test]
fn a_line_holds_four_instructions_on_average() {
    let mut ratios = Vec::new();
    for case in cases().iter().filter(|case| !INVALID.contains(&&*case.name)) {
        let instructions = case.file.program().unwrap().instructions.len();
        let lines = body(&case.hlsl.text).iter().filter(|line| !matches!(line.trim(), "" | "{" | "}")).count();
        if instructions >= 100 {
            assert!(lines > 0, "{}", case.name);
            ratios.push(instructions as f64 / lines as f64);
        }
    }
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    eprintln!("{} shaders average {mean:.1} instructions to a line", ratios.len());
    assert!(ratios.len() >= 20 && mean >= 4.0, "{ratios:.1?}");
}

fn assert_pieces_fit(Case { name, file, hlsl }: &Case) {
    let (count, mut outermost) = (file.program().unwrap().instructions.len(), Vec::<std::ops::Range<usize>>::new());
    for piece in &hlsl.pieces {
        assert!(hlsl.text.get(piece.text.clone()).is_some_and(|text| !text.is_empty()), "{name}: {piece:?}");
        assert!(piece.instructions.iter().all(|&at| at < count), "{name}: {piece:?}");
        assert!(outermost.last().is_none_or(|last| last.end <= piece.text.end), "{name}: {piece:?} is out of order");
        while outermost.pop_if(|inner| inner.start >= piece.text.start).is_some() {}
        assert!(outermost.last().is_none_or(|last| last.end <= piece.text.start), "{name}: {piece:?} does not nest");
        outermost.push(piece.text.clone());
    }
}

#[test]
fn pieces_nest_in_the_text_and_name_instructions_that_exist() {
    cases().iter().for_each(assert_pieces_fit);
}

#[test]
fn a_call_leads_to_its_instruction() {
    let calls = [
        (".Sample(", "Sample"),
        (".SampleLevel(", "SampleLevel"),
        (".SampleCmpLevelZero(", "SampleCmpLevelZero"),
        (" TraceRay(", "TraceRay"),
        (" normalize(", "Rsqrt"),
        (" pow(", "Exp"),
    ];
    let mut compare = Comparison::default();
    for Case { name, file, hlsl } in cases().iter().filter(|case| case.name != "dxil/uber_ps.cso") {
        let instructions = &file.program().unwrap().instructions;
        for (call, opcode) in calls {
            for (at, _) in hlsl.text.match_indices(call) {
                let innermost = hlsl.pieces.iter().find(|piece| piece.text.contains(&(at + 1)));
                let mut origins = innermost.into_iter().flat_map(|piece| &piece.instructions);
                compare.equal(format!("{name}: {call}"), origins.any(|&at| instructions[at].opcode == opcode), true);
            }
        }
    }
    compare.finish(100);
}

#[test]
fn intrinsics_and_statements_appear_as_often_as_in_the_source() {
    let idioms = ["mul", "normalize", "length", "lerp", "pow", "cross", "clamp", "smoothstep", "for", "switch", "case"];
    let (source, text) =
        (String::from_utf8(bytes("decompile/idioms.hlsl")).unwrap(), &case("decompile/idioms").hlsl.text);
    for word in idioms {
        let count = |text| captures(&format!(r"\b({word}) ?[(\d]"), text).len();
        assert!(count(&source) > 0 && count(text) == count(&source), "{word}:\n{text}");
    }
    assert!(text.contains("mul(objectToWorld, ") && text.contains(", worldToClip)"), "{text}");
    assert_eq!(captures(r"case (\d+):", text), ["0", "3", "7"]);

    let text = &case("decompile/intrinsics").hlsl.text;
    for call in ["reflect(a.xyz, b.xyz)", "atan2(a.w, b.w)", "fmod(a, b)", "step(a, c)", "exp(a)", "mul(first, second)"]
    {
        assert!(text.contains(call), "{call}:\n{text}");
    }
}

#[test]
fn counters_step_as_the_listing_says() {
    let mut compare = Comparison::default();
    for program in programs().iter().filter(|program| program.listing.contains("; BufferUpdateCounter(")) {
        let text = &case(&format!("dxil/{}", program.name)).hlsl.text;
        for (step, call) in [("1", ".IncrementCounter("), ("-1", ".DecrementCounter(")] {
            let stored = program.listing.matches(&format!("i8 {step})  ; BufferUpdateCounter(")).count();
            compare.equal(format!("{}: {call}", program.name), text.matches(call).count(), stored);
        }
    }
    compare.finish(4);
}

/// The bits of a half, for a number in its normal or subnormal range.
fn half(number: f64) -> u64 {
    let size = |bits: u16| f64::from(f32::from_bits(u32::from(bits) << 13)) * 2f64.powi(112);
    let distance = |&bits: &u16| (size(bits) - number.abs()).abs();
    let nearest = (0..0x7c00).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
    u64::from(nearest) | if number.is_sign_negative() { 0x8000 } else { 0 }
}

#[test]
fn literals_read_back_to_the_bits_in_the_listing() {
    let listing = String::from_utf8(bytes("decompile/literals.listing.txt")).unwrap();
    let (mut compare, text) = (Comparison::default(), &case("decompile/literals").hlsl.text);
    for (table, ty) in [("Floats", "float"), ("Halves", "half"), ("Doubles", "double")] {
        let stored = captures(&format!(r"@{table} = .*\] \[(.*)\]"), &listing)[0].split(", ").map(|item| {
            let item = item.strip_prefix(ty).unwrap().trim();
            let hex = item.strip_prefix("0x").map(|digits| u64::from_str_radix(digits.trim_start_matches('H'), 16));
            hex.map_or_else(|| item.parse::<f64>().unwrap().to_bits(), Result::unwrap)
        });
        let written = captures(&format!(r"{table}\[\d+\] =\s*\{{([^}}]*)"), text)[0].split(',').map(str::trim);
        let written = Vec::from_iter(written.filter(|literal| !literal.is_empty()));
        compare.equal(table, written.len(), stored.clone().count());
        for (literal, bits) in written.into_iter().zip(stored) {
            // The compiler reads a literal as a double, and rounds that. A listing has a float as a double.
            let number: f64 = literal.replace("1.#INF", "inf").trim_end_matches(['L', 'h']).parse().unwrap();
            let read = match ty {
                "half" => half(number),
                "float" => f64::from(number as f32).to_bits(),
                _ => number.to_bits(),
            };
            compare.equal(literal, read, bits);
        }
    }
    compare.finish(34);
    assert!(text.contains(" 0.1, 0.33333334, 0.99999994,"), "they are not the shortest:\n{text}");
}

/// Each place where some bytes lie in a file, counted in bits, since bitcode aligns nothing.
fn bit_places(file: &[u8], wanted: &[u8]) -> Vec<usize> {
    let byte = |at: usize| (u16::from_le_bytes([file[at / 8], file[at / 8 + 1]]) >> (at % 8)) as u8;
    let is_here = |&at: &usize| wanted.iter().enumerate().all(|(step, &wanted)| byte(at + 8 * step) == wanted);
    (0..8 * (file.len() - wanted.len())).filter(is_here).collect()
}

fn overwrite(file: &mut [u8], start: usize, new: &[u8]) {
    for (bit, at) in (start..start + 8 * new.len()).enumerate() {
        file[at / 8] = file[at / 8] & !(1 << (at % 8)) | (new[bit / 8] >> (bit % 8) & 1) << (at % 8);
    }
}

/// The members of the cbuffer of `labels.hlsl`, and then its texture.
const LABELS: [&str; 9] =
    ["firstOne", "secondly", "thirdOne", "fourthly", "fifthOne", "sixthOne", "seventhy", "eighthly", "Pictures"];

/// The text for `labels.hlsl` with other names must differ from the usual one in identifiers alone.
fn assert_names_are_safe(labels: [&str; 9], forbidden: &[&str]) {
    let mut file = bytes("decompile/labels.cso");
    for (old, new) in LABELS.into_iter().zip(labels) {
        assert_eq!(old.len(), new.len(), "{new}");
        bit_places(&file, old.as_bytes()).into_iter().for_each(|at| overwrite(&mut file, at, new.as_bytes()));
    }
    let shader = dxlens::open(&file).unwrap();
    let held = Vec::from_iter(shader.buffers[0].fields.iter().map(|field| format!("{:?}", field.name)));
    assert!(held.iter().zip(labels).all(|(held, label)| held.contains(&format!("{label:?}"))), "{held:?}");

    let (hlsl, usual) = (decompile(&file), &case("decompile/labels").hlsl.text);
    // A swizzle is in no scope.
    let tokens = |text| captures(r"(\.[xyzw]+|[A-Za-z_][A-Za-z0-9_]*|\S)", text);
    let (before, after) = (tokens(usual), tokens(&hlsl.text));
    assert!(hlsl.is_whole() && before.len() == after.len(), "{}", hlsl.text);
    assert_eq!(usual.lines().count(), hlsl.text.lines().count());
    let is_word = |token: &str| token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let pairs = BTreeSet::from_iter(before.into_iter().zip(after));
    assert!(pairs.iter().all(|(old, new)| old == new || is_word(old) && is_word(new)), "{}", hlsl.text);
    for label in LABELS {
        let [(_, name)] = Vec::from_iter(pairs.iter().filter(|pair| pair.0 == label))[..] else { panic!("{label}") };
        // Nor is a cbuffer's name.
        let others = pairs.iter().filter(|pair| pair.1 == *name && pair.0 != label && pair.0 != "Settings");
        assert!(others.count() == 0 && !forbidden.contains(name), "{name}:\n{}", hlsl.text);
    }
}

#[test]
fn names_that_are_keywords_or_the_same_become_distinct_identifiers() {
    let keywords =
        ["continue", "register", "float4x4", "template", "unsigned", "uint16_t", "volatile", "centroid", "operator"];
    assert_names_are_safe(keywords, &keywords);
    assert_names_are_safe(["sameName"; 9], &[]);
    // Without their spaces, these are names that the text needs for something else.
    let needed =
        ["position", "Settings", "main    ", "min     ", "max     ", "ddx     ", "float   ", "uint2   ", "if      "];
    assert_names_are_safe(needed, &[]);
}

#[test]
fn names_cannot_add_code_to_the_text() {
    let labels = [
        "a\"b\"c'd\\",
        "a\n#if 0\n",
        "*/ x; /*",
        "}; // ab",
        "12345678",
        "        ",
        "äöüß",
        "__LINE__",
        "a\r\tb(c)\x7f",
    ];
    assert_names_are_safe(labels, &["__LINE__"]);
}

/// `labels.cso` with its `ddx`, which is operation 83, as operation 8147.
fn with_unknown_operation() -> Vec<u8> {
    let original = bytes("decompile/labels.cso");
    // A constant is stored doubled, with seven bits to a byte.
    let patched = bit_places(&original, &[0xa6, 0x01]).into_iter().map(|at| {
        let mut file = original.clone();
        overwrite(&mut file, at, &[0xa6, 0x7f]);
        file
    });
    let is_it =
        |file: &Vec<u8>| dxlens::disassemble_text(file).is_ok_and(|listing| listing.0.contains("(i32 8147, float"));
    patched.into_iter().find(is_it).unwrap()
}

#[test]
fn an_unknown_operation_is_marked_and_reported() {
    let Case { file, hlsl, .. } = Case::new("patched".into(), &with_unknown_operation()).unwrap();
    let [diagnostic] = &hlsl.diagnostics[..] else { panic!("{:?}", hlsl.diagnostics) };
    assert_eq!(
        (diagnostic.code, diagnostic.severity, hlsl.is_whole()),
        ("not-expressed", dxlens::Severity::Error, false)
    );
    assert!(diagnostic.message.contains("8147"), "{}", diagnostic.message);
    assert_eq!(hlsl.text.matches(MARK).count(), 1, "{}", hlsl.text);
    assert!(!hlsl.text.contains("ddx(") && hlsl.text.contains("Pictures["), "{}", hlsl.text);
    let piece = hlsl.pieces.iter().find(|piece| hlsl.text[piece.text.clone()].starts_with(MARK)).unwrap();
    let line = file.program().unwrap().instructions[piece.instructions[0]].line;
    let (listing, _) = dxlens::disassemble_text(file.bytes()).unwrap();
    assert!(listing.lines().nth(line - 1).unwrap().contains("i32 8147"));
}

#[test]
fn a_stripped_shader_gets_plain_names() {
    let (stripped, whole) = (&case("dxil/ps_strip_reflect").hlsl.text, &case("dxil/ps_tonemap").hlsl.text);
    assert_eq!(captures(r"register\((\w+)\)", stripped), ["b0", "s0", "t0", "t1"]);
    assert_eq!(BTreeSet::from_iter(captures(r"(\w+) : register", stripped)).len(), 4);
    for name in ["Bloom", "Linear", "bloomStrength"] {
        assert!(whole.contains(name) && !stripped.contains(name), "{name}");
    }
    assert!(stripped.contains(".Sample(") && stripped.contains("pow("), "{stripped}");
}

#[test]
fn debug_data_names_the_locals() {
    let has_name = |hlsl: &Decompiled| !captures(r"(float3 color)\d* =", &hlsl.text).is_empty();
    let (alone, pdb) = (case("dxil/ps_debug_separate"), bytes("dxil/ps_debug_separate.pdb"));
    let attached = dxlens::decompile(&alone.file.with_pdb(Arc::new(open(&pdb))).unwrap(), None).unwrap();
    assert!(has_name(&attached) && has_name(&decompile(&pdb)) && has_name(&case("dxil/ps_debug_embedded").hlsl));
    assert_ne!(attached.text, alone.hlsl.text);
    // What the shader has and its PDB lacks is kept.
    assert!(attached.text.contains("RootConstants("), "{}", attached.text);

    let slim = &case("dxil/ps_debug_slim");
    let without_code = slim.file.with_pdb(Arc::new(open(&bytes("dxil/ps_debug_slim.pdb")))).unwrap();
    assert_eq!(dxlens::decompile(&without_code, None).unwrap().text, slim.hlsl.text);
}

#[test]
fn an_entry_comes_with_what_it_calls_and_no_more() {
    let Case { file, hlsl, .. } = case("calls/helpers");
    let text = dxlens::decompile(file, Some(file.shader().find_entry("Deep").unwrap())).unwrap().text;
    assert_eq!(captures(r"(?m)^\S.* (\w+)\(.*\)$", &text), ["Weight", "Shade", "Deep"]);
    assert_eq!(hlsl.text.matches("[shader(").count(), file.shader().entries.len());
    assert!(dxlens::decompile(file, Some(file.shader().entries.len())).is_err());
}

#[cfg(feature = "cli")]
mod command {
    use super::*;
    use crate::cli::run;

    /// Its exit status, standard output and standard error.
    fn outcome(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
        let output = run(&[&["decompile"], arguments].concat(), input);
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[test]
    fn it_prints_what_the_library_gives() {
        let expected = (0, decompile(&bytes("dxil/forward_ps.cso")).text, String::new());
        assert_eq!(outcome(&["dxil/forward_ps.cso"], b""), expected);
        let two = [bytes("dxil/forward_vs.cso"), bytes("dxil/forward_ps.cso")].concat();
        assert_eq!(outcome(&["-", "--index", "1"], &two), expected);
    }

    #[test]
    fn an_entry_is_picked_by_name_or_position() {
        let library = "dxil/lib_raytracing.cso";
        let (status, text, _) = outcome(&[library, "--entry", "Miss"], b"");
        assert_eq!((status, captures(r#"\[shader\("(\w+)"#, &text)), (0, vec!["miss"]));
        let position = open(&bytes(library)).shader().find_entry("Miss").unwrap();
        assert_eq!(outcome(&[library, "--entry", &position.to_string()], b"").1, text);
    }

    #[test]
    fn what_it_cannot_express_is_written_and_exits_1() {
        let (status, text, errors) = outcome(&["-"], &with_unknown_operation());
        assert!(status == 1 && text.contains(MARK), "{status}: {text}");
        assert!(errors.contains("8147") && errors.contains(MARK), "{errors}");
    }

    #[test]
    fn it_writes_any_file_but_its_input() {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("decompile-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        let [input, output] = ["in.cso", "out.hlsl"].map(|name| folder.join(name).to_str().unwrap().to_owned());
        let shader = bytes("decompile/idioms.cso");
        fs::write(&input, &shader).unwrap();
        assert_eq!(outcome(&[&input, "-o", &output], b""), (0, String::new(), String::new()));
        assert_eq!(fs::read_to_string(&output).unwrap(), decompile(&shader).text);
        let (status, _, errors) = outcome(&[&input, "-o", &input], b"");
        assert!(status == 2 && errors.contains("is one of the inputs"), "{status}: {errors}");
        assert_eq!(fs::read(&input).unwrap(), shader);
        fs::remove_dir_all(folder).unwrap();
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        for (arguments, cause) in [
            (&["dxil/rootsig_local.cso"][..], "holds no program"),
            (&["dxil/ps_tonemap.refl"], "holds no program"),
            (&["dxil/ps_debug_slim.pdb"], "holds no program"),
            (&["dxil/lib_raytracing.cso", "--entry", "Absent"], "no entry \"Absent\"; the file has AlphaTest, "),
        ] {
            let (status, text, errors) = outcome(arguments, b"");
            assert_eq!((status, &*text), (2, ""), "{arguments:?}");
            assert!(errors.contains(arguments[0]) && errors.contains(cause), "{errors}");
        }
    }
}

#[test]
fn no_signature_that_dxc_packed_is_warned_of() {
    let is_warned = |hlsl: &Decompiled| hlsl.diagnostics.iter().any(|found| found.message.contains("an earlier row"));
    let built = cases().iter().filter(|case| case.name.starts_with("dxil/") || case.name.starts_with("pipelines/"));
    assert_eq!(Vec::from_iter(built.filter(|case| is_warned(&case.hlsl)).map(|case| &case.name)), [""; 0]);
}

#[test]
fn an_array_that_a_function_changes_is_passed_inout() {
    let text = &case("hlsl/shared_lib63").hlsl.text;
    assert!(text.contains("void adjust(inout float values[2], float by)"), "{text}");
}
