//! Cost and waste, against the compilers' own statistics and the fixtures' sources.

use dxlens::{ShaderFile, analysis::program::Cost};

use crate::support::{Comparison, bytes, files_under, path, programs};

fn open(name: &str) -> ShaderFile {
    ShaderFile::read(&bytes(&format!("{name}.cso")), Default::default()).unwrap()
}

fn cost(name: &str) -> Cost {
    *open(name).cost().unwrap()
}

#[test]
fn counts_agree_with_dxc() {
    let mut compare = Comparison::default();
    for program in programs().iter().filter(|own| own.name != "uber_ps") {
        let Some(dump) = program.dump("reflect") else { continue };
        let stated = |key: &str| {
            dump.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": ")?.parse::<u32>().ok())
        };
        // An earlier DXC keeps no counters, and neither does a library.
        let Some(instructions) =
            stated("InstructionCount").filter(|&count| count > 0 && !program.name.starts_with("lib"))
        else {
            continue;
        };
        let (ours, name) = (cost(&format!("dxil/{}", program.name)), &program.name);
        compare.equal(format!("{name}: instructions"), ours.instructions, instructions);
        // DXC counts no switch, and of shared memory only the arrays.
        let lines = |test: fn(&str) -> bool| program.listing.lines().filter(|line| test(line)).count() as u32;
        let switches = lines(|line| line.starts_with("  switch "));
        let has_only_arrays = lines(|line| line.contains("addrspace(3) global") && !line.contains("global [")) == 0;
        compare.equal(format!("{name}: branches"), Some(ours.branches - switches), stated("DynamicFlowControlCount"));
        let kinds =
            ["Normal", "Comp", "Bias", "Gradient"].map(|kind| stated(&format!("Texture{kind}Instructions")).unwrap());
        compare.equal(format!("{name}: texture"), ours.texture, kinds.iter().sum());
        if has_only_arrays {
            compare.equal(format!("{name}: locals"), Some(ours.locals + ours.groupshared), stated("TempArrayCount"));
        }
    }
    compare.finish(200);
}

#[test]
fn counts_agree_with_fxc() {
    let mut compare = Comparison::default();
    for file in files_under(&path("dxbc")) {
        let Some(name) =
            file.file_name().unwrap().to_str().unwrap().strip_suffix(".cso").filter(|own| !own.starts_with("every_"))
        else {
            continue;
        };
        let Ok(file) = ShaderFile::read(&bytes(&format!("dxbc/{name}.cso")), Default::default()) else { continue };
        let (Some(stated), Ok(ours)) = (&file.shader().statistics, file.cost()) else { continue };
        compare.equal(format!("{name}: instructions"), ours.instructions, stated.get("instructions"));
        let kinds = ["samples", "comparisonSamples", "biasedSamples", "gradientSamples", "gathers"];
        // FXC counts `sample_l` among the loads, and not every kind of gather.
        let lines = |word: &str| {
            file.code().unwrap().listing.text().lines().filter(|line| line.trim().starts_with(word)).count() as u32
        };
        if lines("gather4_c") + lines("gather4_po") == 0 {
            compare.equal(
                format!("{name}: texture"),
                ours.texture - lines("sample_l"),
                kinds.iter().map(|kind| stated.get(kind)).sum(),
            );
        }
        // FXC has fitted every live scalar into its temporaries.
        let room = 4 * stated.get("temporaries");
        compare.equal(
            format!("{name}: {:?} live in {room}", ours.live),
            ours.live.is_some_and(|live| live <= room && (live > 0) == (room > 0)),
            true,
        );
    }
    compare.finish(90);
}

#[test]
fn waste_is_that_of_the_source() {
    // `gain` has 8 bytes and `spare` 12, in two rows. `fade` is not read.
    for name in ["edits/dxc_all", "edits/fxc_all"] {
        let own = cost(name);
        assert_eq!((own.padding, own.unread, own.varyings), (Some(12), Some(12), Some(1)), "{name}");
        assert_eq!((own.transcendental, own.loops, own.groupshared), (1, 0, 0), "{name}");
    }
    assert_eq!(cost("edits/dxc_all").locals, 16);
    assert_eq!([cost("dxil/ps_strip_reflect").unread, cost("edits/fxc_reflection").padding], [None, None]);
}

#[test]
fn live_values_are_those_of_the_listing() {
    // It loads three inputs, and then `exposure`.
    assert_eq!(cost("gate/lit_ps").live, Some(4));
    for name in ["flow/loops_ps60", "flow/loops_ps50", "flow/loops_ps30"] {
        assert!(matches!(cost(name), Cost { loops: 2, live: Some(4..), .. }), "{name}: {:?}", cost(name));
    }
}

#[test]
fn the_codes_hash_ignores_names_and_debug_data() {
    let hash = |name: &str| cost(name).code_hash;
    for name in ["dxc_debug", "dxc_reflection", "dxc_root-signature", "dxc_renamed"] {
        assert_eq!(hash(&format!("edits/{name}")), hash("edits/dxc_all"), "{name}");
    }
    assert_eq!(hash("edits/fxc_reflection"), hash("edits/fxc_all"));
    let mut others = ["lit_ps", "lit_ps_tinted", "fog_ps", "lit_vs"].map(|name| hash(&format!("gate/{name}"))).to_vec();
    others.sort_unstable();
    others.dedup();
    assert_eq!(others.len(), 4);
}

#[cfg(feature = "cli")]
#[test]
fn scan_finds_sorts_and_groups_by_cost() {
    let run = |line: &str| crate::hlsl_commands::dxlens(&path(""), line).1;
    let names = |text: String| {
        Vec::from_iter(
            text.lines()
                .filter(|line| line.starts_with("pixel") || line.starts_with("vertex"))
                .map(|line| line.rsplit('/').next().unwrap().to_owned()),
        )
    };
    assert_eq!(names(run("scan gate flow/loops_ps60.cso --find loops>0")), ["loops_ps60.cso"]);
    assert_eq!(
        names(run("scan gate/lit_ps.cso gate/lit_vs.cso gate/lit_ps_tinted.cso --sort instructions")),
        ["lit_vs.cso", "lit_ps_tinted.cso", "lit_ps.cso"]
    );
    let text = run("scan gate --cost");
    assert!(
        text.contains("Same code: 4 shaders in 2 groups")
            && text.contains("The cbuffer PerFrame has 2 layouts: 80 bytes in 4"),
        "{text}"
    );
    assert_eq!(
        names(run(&format!("scan gate --find code:{:016x}", cost("gate/lit_ps").code_hash))),
        ["debug_ps.cso", "lit_ps.cso"]
    );
    assert!(
        run("scan gate/lit_ps.cso --cost --json").contains("\"live\":4")
            && !run("scan gate/lit_ps.cso --json").contains("cost")
    );
    assert!(run("scan gate --sort weight").contains("the columns are"));
}
