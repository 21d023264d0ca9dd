//! Each way in which a comparison could wrongly say "the same" or "safe". The sources are in `changes/`.

use dxlens::{
    ShaderFile,
    analysis::{self, Diff},
    view::subject::{code_diff, compare},
};
use dxlens_stress::hostile;

use crate::support::{bytes, with_part};

fn open(bytes: &[u8]) -> ShaderFile {
    ShaderFile::pick(&bytes, None).unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    bytes(&if name.contains('/') { format!("{name}.cso") } else { format!("changes/{name}.cso") })
}

fn compare_bytes(before: &[u8], after: &[u8]) -> Diff {
    analysis::diff_files([&open(before), &open(after)]).unwrap()
}

fn diff(before: &str, after: &str) -> Diff {
    compare_bytes(&fixture(before), &fixture(after))
}

/// The paths that change in the interface. Those that break start with `!`.
fn interface(diff: &Diff) -> Vec<String> {
    let all = diff.changes.iter().filter(|change| change.interface);
    all.map(|change| format!("{}{}", if change.breaking { "!" } else { "" }, change.path)).collect()
}

fn values(diff: &Diff, path: &str) -> [String; 2] {
    let found = diff.changes.iter().find(|change| change.path == path).unwrap_or_else(|| panic!("{path}: {diff:#?}"));
    [&found.before, &found.after].map(|value| value.clone().unwrap_or_default())
}

fn verdict(diff: &Diff) -> String {
    compare::verdict(diff).1
}

#[test]
fn what_breaks_and_what_does_not() {
    let rows: &[(&str, &str, &[&str])] = &[
        ("vertex40", "vertex50", &["!profile"]),
        ("vertex50", "vertex40", &[]),
        ("vertex", "vertex40", &["!profile"]),
        ("vertex91", "vertex93", &["!featureLevel"]),
        ("vertex93", "vertex91", &[]),
        ("vertex93", "vertex40", &["!featureLevel"]),
        ("surface", "surface_doubles", &["!features"]),
        ("surface_doubles", "surface", &[]),
        ("surface", "surface_more", &["!bindings.Colors.register"]),
        ("surface_more", "surface", &["bindings.Colors.register"]),
        ("surface", "surface_texture", &["!bindings.Colors.name"]),
        ("surface", "surface_buffer", &["bindings.Surface.name"]),
        ("surface", "surface_padding", &["buffers.Surface.padding.name"]),
        ("surface50", "surface50_default", &["buffers.Surface.gloss.default"]),
        ("surface", "surface_grown_stripped", &["!buffers.Surface.size"]),
        ("surface50", "surface50_grown_stripped", &["!buffers.Surface.size"]),
        ("vertex", "vertex_fewer", &["inputs.NORMAL0", "inputs.POSITION0.register", "inputs.TEXCOORD0.register"]),
        ("vertex40", "vertex40_fewer", &["inputs.NORMAL0", "inputs.POSITION0.register", "inputs.TEXCOORD0.register"]),
        ("vertex_fewer", "vertex", &["inputs.POSITION0.register", "inputs.TEXCOORD0.register", "!inputs.NORMAL0"]),
        ("vertex40", "vertex40_unwritten", &["!outputs.TEXCOORD0.written"]),
        ("vertex40_unwritten", "vertex40", &[]),
        ("bindless", "bindless_element", &["!resourceHeap.dynamic"]),
        ("bindless", "bindless_constants", &["!resourceHeap.0"]),
        ("rays", "rays_private", &["!functions.Brighten"]),
        ("rays_private", "rays", &["functions.Brighten"]),
        ("rays", "rays_config", &["!subobjects.Config"]),
        ("rays", "rays_binding", &["!entries.Shadow.bindings.Colors"]),
        ("rays_binding", "rays", &[]),
        (
            "rays",
            "rays_sampler",
            &["!libraryRootSignatures.Global.staticSamplers.0", "libraryRootSignatures.Global.staticSamplers.0"],
        ),
    ];
    let wrong = rows.iter().map(|&(a, b, due)| (a, b, due, interface(&diff(a, b)))).filter(|row| row.3 != row.2);
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn a_digest_breaks_if_fewer_runtimes_take_it() {
    for name in ["surface", "surface50"] {
        let signed = fixture(name);
        for filler in [0, 1, 2, 7] {
            let mut other = signed.clone();
            other[4..20].fill(filler);
            assert_eq!(interface(&compare_bytes(&signed, &other)), ["!digest.state"], "{name} {filler}");
            assert_eq!(interface(&compare_bytes(&other, &signed)), [""; 0], "{name} {filler}");
        }
    }
}

#[test]
fn a_new_name_in_an_old_place_may_be_another_thing() {
    for diff in [diff("versions/base", "versions/renamed"), diff("surface", "surface_texture")] {
        assert!(diff.changes[0].note.as_ref().unwrap().contains("replaced"), "{diff:?}");
    }
}

#[test]
fn what_is_stripped_is_said_not_to_be_compared() {
    let stripped = "dxbc/mesh_ps50_stripped";
    for (before, after, who) in [
        ("dxil/ps_keep_reflect", "dxil/ps_strip_reflect", "the second file"),
        (stripped, "dxbc/mesh_ps50_debug", "the first file"),
        (stripped, stripped, "both files"),
    ] {
        let diff = diff(before, after);
        assert_eq!(interface(&diff), [""; 0]);
        assert!(diff.not_compared[0].reason.contains(who), "{diff:?}");
        let text = verdict(&diff);
        assert!(text.contains("Not compared: resource names") && !text.contains("interface is the same"), "{text}");
    }
    assert_eq!(verdict(&diff("surface", "surface")), "No differences.");
}

#[test]
fn a_digit_that_the_listing_rounds_away_is_a_change_in_code() {
    let diff = diff("surface50", "surface50_digit");
    let [before, after] = values(&diff, "program.bytes");
    assert!(before.starts_with(&format!("{:#x}", 0.3_f32.to_bits())), "{before}");
    assert!(after.starts_with(&format!("{:#x}", 0.300_000_1_f32.to_bits())), "{after}");
    assert_eq!(verdict(&diff), "The interface is the same. The code differs.");
}

#[test]
fn debug_data_is_a_change_of_the_build_alone() {
    for (before, after, part) in
        [("surface", "surface_debug", "parts.ILDB"), ("surface50", "surface50_debug", "parts.SPDB")]
    {
        let diff = diff(before, after);
        assert_eq!(verdict(&diff), "The interface is the same. The build differs.", "{diff:#?}");
        assert!(diff.changes.iter().any(|change| [part, "flags"].contains(&change.path.as_str())), "{diff:#?}");
    }
    let [a, b] = [b"1234", b"1235"].map(|data| with_part(&fixture("surface"), "PRIV", data));
    assert!(values(&compare_bytes(&a, &b), "parts.PRIV")[1].starts_with("0x35333231 at byte"));
}

#[test]
fn the_code_that_runs_is_compared_and_not_its_debug_copy() {
    let [debug, other] = ["surface_debug", "surface_operand"].map(fixture);
    let module = |file| dxlens::container::Container::parse(file).unwrap().part(b"DXIL").unwrap().data;
    let [a, b] = [&debug, &other].map(|from| with_part(&debug, "DXIL", module(from)));
    assert!(verdict(&compare_bytes(&a, &b)).contains("The code differs."));
}

#[test]
fn code_that_does_not_decode_is_not_taken_for_the_same() {
    let whole = fixture("surface");
    let file = open(&whole);
    let at = file.program().unwrap().instructions[3].offset;
    let mut damaged = whole.clone();
    damaged[at..at + 24].fill(0xff);
    let text = verdict(&compare_bytes(&whole, &damaged));
    assert!(text.ends_with("The code differs. Not compared: the instructions."), "{text}");
}

#[test]
fn without_programs_the_code_is_said_not_to_be_compared() {
    let files = ["surface50", "surface50_digit"].map(|name| open(&fixture(name)));
    let shaders = files.each_ref().map(ShaderFile::shader);
    assert!(verdict(&analysis::diff(shaders, [None; 2])).ends_with("Not compared: the code."));
    let programs = files.each_ref().map(ShaderFile::program);
    assert_eq!(verdict(&analysis::diff(shaders, programs)), "The interface is the same. The code differs.");
}

#[test]
fn the_first_of_several_shaders_does_not_speak_for_the_rest() {
    let effect = crate::support::path("dxbc/glow_fx40.cso");
    let run = |flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dxlens"));
        String::from_utf8(command.arg("diff").args([&effect, &effect]).args(flags).output().unwrap().stdout).unwrap()
    };
    assert!(run(&[]).contains("Not compared: the other shaders."));
    assert_eq!(run(&["--index", "0"]).trim(), "No differences.");
}

#[test]
fn another_value_as_an_operand_is_a_changed_line() {
    let files = ["surface", "surface_operand"].map(|name| open(&fixture(name)));
    let text = code_diff::text(files.each_ref().map(|file| &file.code().unwrap().listing));
    let changed: Vec<_> = text.lines().filter(|line| line.starts_with(['+', '-']) && !line.contains('!')).collect();
    assert!(changed.len() == 2 && changed.iter().all(|line| line.contains("fsub")), "{text}");
}

#[test]
fn long_code_is_aligned_in_pieces_and_no_change_is_lost() {
    let case = hostile::cases().find(|case| case.name.contains("repetitive")).unwrap();
    let files: Vec<_> = ShaderFile::all(&&(case.build)(16_000)[..], 2).into_iter().map(Result::unwrap).collect();
    let listings @ [old, new] = [0, 1].map(|side| &files[side].code().unwrap().listing);
    let found = code_diff::code(listings, false);
    assert!(found.is_coarse);
    // The lines that are not marked are the same on both sides.
    let kept = |side: usize, listing: &dxlens::listing::Listing| {
        let marked = found.lines.iter().filter(|line| line[1 - side].is_none()).filter_map(|line| line[side]);
        let marked: std::collections::HashSet<_> = marked.collect();
        (0..listing.line_count()).filter(|at| !marked.contains(at)).map(|at| listing.line(at).to_owned()).collect()
    };
    let [before, after]: [Vec<_>; 2] = [kept(0, old), kept(1, new)];
    assert!(before == after && before.len() > 8000, "{} and {} lines are kept", before.len(), after.len());
    assert!(code_diff::text(listings).starts_with(code_diff::COARSE));
    assert!(!code_diff::code([old, old], false).is_coarse);
}

#[test]
fn a_parameter_that_only_a_preshader_reads_is_part_of_the_interface() {
    let with_input = |(_, bytes): (_, Vec<u8>)| {
        let name = dxlens::d3d9::Program::parse(&bytes).ok()?.preshader?.constants?.constants.first()?.name.clone();
        Some((bytes, name))
    };
    let (before, name) =
        crate::support::shaders_in(&fixture("d3d9/pulse_fx20")).into_iter().find_map(with_input).unwrap();
    let find = |text: &[u8], from: usize| from + before[from..].windows(text.len()).position(|it| it == text).unwrap();
    let mut after = before.clone();
    after[find(format!("{name}\0").as_bytes(), find(b"PRES", 0))] = b'_';
    let mut found = interface(&compare_bytes(&before, &after));
    found.sort();
    assert_eq!(found, [format!("!preshader._{}", &name[1..]), format!("preshader.{name}")]);
}
