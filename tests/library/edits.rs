//! `extract`, `sign`, `strip` and `rootsig --into`, against what the compilers write.

use std::fs;

use dxlens::{ShaderFile, container::Container};

use crate::{
    hlsl_commands::dxlens,
    support::{bytes, files_under, folder_with, path, zip},
};

/// Each part's name, with its data unless that holds the command line or its hash.
fn parts(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let container = Container::parse(bytes).unwrap();
    assert_eq!(container.verify().state.name(), "valid");
    let each = container.parts.iter().map(|part| {
        let name = part.name.to_string();
        let data = if ["ILDB", "ILDN", "SPDB", "HASH"].contains(&&*name) { Vec::new() } else { part.data.into() };
        (name, data)
    });
    each.collect()
}

#[test]
fn signing_gives_back_each_signed_fixture() {
    let mut count = 0;
    for file in ["dxil", "dxbc"]
        .into_iter()
        .flat_map(|folder| files_under(&path(folder)))
        .filter(|own| own.extension().unwrap() == "cso")
    {
        let original = fs::read(&file).unwrap();
        if Container::parse(&original)
            .is_ok_and(|own| own.verify().state.name() == "valid" && !own.verify().debug_variant)
        {
            let unsigned = [&original[..4], &[0; 16], &original[20..]].concat();
            assert!(ShaderFile::read(&unsigned, Default::default()).unwrap().signed().unwrap() == original, "{file:?}");
            count += 1;
        }
    }
    assert!(count > 130, "{count}");
}

#[test]
fn sign_says_that_it_does_not_validate_and_refuses_what_it_would_harm() {
    let whole = bytes("gate/lit_ps.cso");
    let (unsigned, pack) = ([&whole[..4], &[0; 16], &whole[20..]].concat(), [&b"pack"[..], &whole].concat());
    let folder = folder_with("edit-sign", &[("a.cso", &unsigned[..]), ("cut.cso", &whole[..900]), ("in.pak", &pack)]);
    assert_eq!(dxlens(&folder, "sign @a.cso").0, 2);
    assert_eq!(dxlens(&folder, "sign @a.cso -o @a.cso").0, 2);
    let (status, text) = dxlens(&folder, "sign @cut.cso @in.pak @a.cso --in-place");
    assert!(
        status == 2
            && ["does not validate", "is damaged", "would lose the rest"].iter().all(|words| text.contains(words)),
        "{text}"
    );
    assert!(
        ["a.cso", "cut.cso", "in.pak"].map(|name| fs::read(folder.join(name)).unwrap())
            == [whole.clone(), whole[..900].into(), pack]
    );
    assert_eq!(files_under(&folder).len(), 3);
}

#[test]
fn stripping_leaves_the_parts_that_the_compilers_leave() {
    let folder = folder_with("edit-strip", &[("keep", "")]);
    for (compiler, kind) in ["dxc", "fxc"]
        .into_iter()
        .flat_map(|own| ["debug", "reflection", "private", "root-signature"].map(|kind| (own, kind)))
    {
        assert_eq!(
            dxlens(&folder, &format!("strip edits/{compiler}_all.cso --{kind} -o @out.cso")),
            (0, String::new())
        );
        assert!(
            parts(&fs::read(folder.join("out.cso")).unwrap()) == parts(&bytes(&format!("edits/{compiler}_{kind}.cso"))),
            "{compiler} {kind}"
        );
    }
}

#[test]
fn an_embedded_root_signature_is_the_compilers_and_must_fit() {
    for compiler in ["dxc", "fxc"] {
        let bare = bytes(&format!("edits/{compiler}_root-signature.cso"));
        let folder =
            folder_with("edit-into", &[("a.cso", &bare[..]), ("fits.txt", b"CBV(b0)"), ("other.txt", b"CBV(b1)")]);
        let (status, text) = dxlens(&folder, "rootsig @other.txt --into @a.cso --in-place");
        assert!(
            status == 1 && text.contains("binding-not-covered") && fs::read(folder.join("a.cso")).unwrap() == bare,
            "{text}"
        );
        for line in ["rootsig --generate --into @a.cso --in-place", "rootsig @fits.txt --into @a.cso --in-place"] {
            assert_eq!(dxlens(&folder, line).0, 0);
        }
        let [mut ours, mut theirs] =
            [fs::read(folder.join("a.cso")).unwrap(), bytes(&format!("edits/{compiler}_all.cso"))]
                .map(|own| parts(&own));
        ours.sort();
        theirs.sort();
        assert!(ours == theirs, "{compiler}");
    }
}

#[test]
fn extracted_files_stay_in_their_folder() {
    let own = bytes("gate/lit_ps.cso");
    let names = ["../../up.cso", "/top.cso", "C:\\win\\..\\nul.cso", "a/b.cso", "A/B.cso", "notes.txt"];
    let archive =
        zip::archive(&names.map(|name| zip::Entry::stored(name, if name.ends_with("txt") { b"hello" } else { &own })));
    let folder = folder_with(
        "edit-extract",
        &[("deep/er/in.zip", archive), ("two.pak", [own.clone(), bytes("gate/lit_vs.cso")].concat())],
    );
    for _ in 0..2 {
        assert_eq!(dxlens(&folder, "extract @deep/er/in.zip -o @deep/er/out").0, 0);
    }
    let saved = files_under(&folder.join("deep/er/out"));
    assert!(
        saved.len() == 5 && files_under(&folder).len() == 7 && saved.iter().all(|file| fs::read(file).unwrap() == own),
        "{saved:?}"
    );
    let (status, text) = dxlens(&folder, "extract @two.pak --index 1 --part isg1 -o @part");
    let vertex = bytes("gate/lit_vs.cso");
    assert!(
        status == 0 && fs::read(text.trim()).unwrap() == Container::parse(&vertex).unwrap().part(b"ISG1").unwrap().data
    );
    assert_eq!(
        ["--index 2", "--part RTS0"].map(|flags| dxlens(&folder, &format!("extract @two.pak {flags} -o @none")).0),
        [2, 2]
    );
    fs::create_dir(folder.join("linked")).unwrap();
    std::os::unix::fs::symlink(folder.join("part"), folder.join("linked/a")).unwrap();
    assert!(dxlens(&folder, "extract @deep/er/in.zip -o @linked").1.contains("is a link"));
    assert_eq!(files_under(&folder.join("part")).len(), 1);
}

#[test]
fn every_command_has_an_example_and_completions() {
    let run = |line: &str| dxlens(&path(""), line).1;
    let help = run("--help");
    let commands = Vec::from_iter(
        help.split("Commands:\n")
            .nth(1)
            .unwrap()
            .lines()
            .map_while(|line| line.split_whitespace().next())
            .filter(|&own| own != "help"),
    );
    assert!(commands.len() >= 13, "{help}");
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| run(&format!("completions {shell}")));
    for command in commands {
        assert!(
            run(&format!("{command} --help"))
                .split_once("\nExample")
                .is_some_and(|own| own.1.contains(&format!("dxlens {command} "))),
            "{command}"
        );
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}
