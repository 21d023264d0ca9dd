//! Files, builds, pipelines and links.

use dxlens::{
    view::{
        compose,
        desk::{Desk, Opening, Route, Step},
        paint::text,
        shape::{Target, View},
    },
    workspace::{Arrival, Arrived, FileId, MOST_BUILDS, Workspace},
};

use crate::support::{bytes, with_part};

const VS: &str = "pipelines/link_ok/vs.cso";
const PS: &str = "pipelines/link_ok/ps.cso";
const BROKEN_PS: &str = "pipelines/link_missing_semantic/ps.cso";

/// Each is a path, and the fixture that lies there.
fn open(desk: &mut Desk, opening: Opening, files: &[(&str, &str)]) -> Vec<(FileId, Arrived)> {
    let arrivals = files.iter().flat_map(|(path, fixture)| Arrival::all(path, None, &bytes(fixture), None, 8));
    desk.open(arrivals.map(Result::unwrap).collect(), opening, 7).files
}

fn dropped(drops: &[&[(&str, &str)]]) -> Desk {
    let mut desk = Desk::default();
    drops.iter().for_each(|files| drop(open(&mut desk, Opening::Drop, files)));
    desk
}

fn members(desk: &Desk) -> Vec<&str> {
    desk.members().into_iter().map(|build| &*build.path).collect()
}

fn labels(desk: &Desk) -> Vec<&str> {
    desk.workspace.files().map(|file| desk.workspace.label(&file.current)).collect()
}

fn shown(desk: &Desk, path: &str, view: View) -> String {
    let mut desk = desk.clone();
    desk.go(Route { view, ..desk.route_to(FileId::of(path)) });
    text::document(&compose::view(&desk.scene().unwrap(), view))
}

fn compared(desk: &mut Desk) -> [(String, u32); 2] {
    desk.route.view = View::Compare;
    desk.compared().unwrap().map(|build| (build.path.to_string(), build.number))
}

#[test]
fn a_rebuild_is_current_and_the_older_build_is_before() {
    let mut desk = dropped(&[&[("vs.cso", VS), ("ps.cso", PS)]]);
    let arrived = open(&mut desk, Opening::Drop, &[("vs.cso", VS), ("ps.cso", BROKEN_PS)]);
    assert_eq!(arrived, [(FileId::of("vs.cso"), Arrived::Unchanged), (FileId::of("ps.cso"), Arrived::Rebuilt)]);
    assert!(dxlens::analysis::check(&desk.scene().unwrap().pipeline).has_errors());
    assert_eq!(compared(&mut desk), [("ps.cso".into(), 1), ("ps.cso".into(), 2)]);

    // Going back to the first source is a third build, and a swapped comparison starts afresh.
    let [before, after] = desk.sides().unwrap();
    desk.go(desk.route.comparing([after, before]));
    open(&mut desk, Opening::Drop, &[("ps.cso", PS)]);
    assert_eq!(compared(&mut desk), [("ps.cso".into(), 2), ("ps.cso".into(), 3)]);
}

#[test]
fn of_two_files_the_older_is_before_whichever_is_on_screen() {
    let mut desk = dropped(&[&[("old.cso", "versions/base.cso")], &[("new.cso", "versions/field.cso")]]);
    for path in ["new.cso", "old.cso"] {
        desk.go(desk.route_to(FileId::of(path)));
        assert_eq!(compared(&mut desk).map(|side| side.0), ["old.cso", "new.cso"]);
    }
}

#[test]
fn a_file_keeps_its_newest_builds() {
    let mut desk = Desk::default();
    for number in 1..=MOST_BUILDS + 5 {
        let bytes = with_part(&bytes(PS), "PRIV", &(number as u32).to_le_bytes());
        desk.open(Arrival::all("ps.cso", None, &bytes, None, 1).into_iter().flatten().collect(), Opening::Drop, 0);
    }
    let numbers = desk.workspace.files().flat_map(|file| file.builds()).map(|build| build.number as usize);
    assert!(numbers.eq(6..=MOST_BUILDS + 5));
    desk.follow("view=compare&shader=ps.cso&before=ps.cso&before-build=2&after=ps.cso");
    assert_eq!(desk.gone.unwrap().name, "build 2 of ps.cso");
}

#[test]
fn equal_names_are_told_apart() {
    let desk = dropped(&[&[
        ("game/debug/ps.cso", PS),
        ("game/release/ps.cso", PS),
        ("game/release/vs.cso", VS),
        ("ps.cso", PS),
    ]]);
    assert_eq!(labels(&desk), ["debug/ps.cso", "release/ps.cso", "vs.cso", "ps.cso"]);

    // Of a loose file the folder is unknown. Each rebuild finds the file of its stage.
    let mut desk = dropped(&[&[("main.cso", VS)], &[("main.cso", PS)], &[("main.cso", BROKEN_PS)]]);
    assert_eq!(members(&desk), ["main.cso", "main.cso (2)"]);
    assert_eq!(desk.current().unwrap().number, 2);
    desk.split(FileId::of("main.cso (2)"));
    assert_eq!(members(&desk), ["main.cso", "main.cso (3)"]);
    assert_eq!(desk.workspace.current(FileId::of("main.cso (2)")).unwrap().bytes(), bytes(PS));
}

#[test]
fn a_drop_fills_or_replaces_its_slot_and_keeps_the_rest() {
    let root = "pipelines/root_ok/rs.cso";
    let mut desk = dropped(&[&[("vs.cso", VS)], &[("rs.cso", root)], &[("ps.cso", PS)], &[("other.cso", BROKEN_PS)]]);
    assert_eq!(members(&desk), ["vs.cso", "rs.cso", "other.cso"]);

    desk.step(Step::Tick(FileId::of("rs.cso")));
    open(&mut desk, Opening::Drop, &[("ps.cso", PS)]);
    assert_eq!(members(&desk), ["vs.cso", "ps.cso"]);

    // A root signature goes with the stage that it is dropped with, whatever their order.
    open(&mut desk, Opening::Drop, &[("compute.rs", root), ("cs.cso", "dxil/cs_empty.cso")]);
    assert_eq!(members(&desk), ["cs.cso", "compute.rs"]);
    open(&mut desk, Opening::Drop, &[("ps.cso", BROKEN_PS)]);
    assert_eq!(members(&desk), ["vs.cso", "ps.cso"]);
}

#[test]
fn a_root_signature_counts_only_in_its_pipeline() {
    let root = ("rs.cso", "dxil/rootsig_empty.cso");
    let desk = dropped(&[&[("old.cso", "d3d9/skinning_vs30.cso"), root, ("vs.cso", "dxil/forward_vs.cso")]]);
    assert!(!shown(&desk, "old.cso", View::Bindings).contains("Root parameter"));
    let desk = dropped(&[&[("vs.cso", "dxil/forward_vs.cso")], &[("cs.cso", "dxil/cs_counters.cso")]]);
    assert!(!shown(&desk, "cs.cso", View::Bindings).contains("Root parameter"));

    // The pipeline's takes the place of the embedded one, in every view.
    let mut desk = dropped(&[&[("ps.cso", "dxil/forward_ps.cso"), root]]);
    assert!(shown(&desk, "ps.cso", View::Bindings).contains("not bound"));
    assert!(shown(&desk, "ps.cso", View::RootSignature).contains("0 of 64 DWORDs"));
    assert!(shown(&desk, "ps.cso", View::Pipeline).contains("binding-not-covered"));
    desk.step(Step::Tick(FileId::of("rs.cso")));
    assert!(!shown(&desk, "ps.cso", View::Bindings).contains("not bound"));
    assert!(!shown(&desk, "ps.cso", View::RootSignature).contains(" 0 of 64 DWORDs"));
    assert!(!shown(&desk, "ps.cso", View::Pipeline).contains("binding-not-covered"));
}

#[test]
fn a_pdb_attaches_by_hash_for_as_long_as_it_is_open() {
    let mut desk = dropped(&[&[("x.pdb", "dxil/ps_debug_separate.pdb")], &[("a.cso", "dxil/ps_debug_separate.cso")]]);
    assert!(desk.current().unwrap().shader().source.is_some());
    desk.close(&[FileId::of("x.pdb")]);
    assert!(desk.current().unwrap().shader().source.is_none());
    desk.reopen(&[FileId::of("x.pdb")]);
    assert!(desk.current().unwrap().shader().source.is_some());
    open(&mut desk, Opening::Drop, &[("a.cso", PS)]);
    assert!(desk.current().unwrap().pdb().is_none());
}

#[test]
fn a_selection_follows_its_name_through_a_rebuild() {
    let mut desk = dropped(&[&[("ps.cso", PS)]]);
    let selected = |desk: &Desk| match desk.route.selection? {
        Target::Element(kind, at) => Some((at, desk.current()?.shader().entries[0].signature(kind)[at].label())),
        _ => None,
    };
    desk.follow("view=signatures&shader=ps.cso&select=normal");
    let (link, before) = (desk.link(), selected(&desk).unwrap());
    open(&mut desk, Opening::Drop, &[("ps.cso", "pipelines/link_reordered/ps.cso")]);
    let after = selected(&desk).unwrap();
    assert!(before.1 == "NORMAL0" && after.1 == "NORMAL0" && before.0 != after.0, "{before:?} {after:?}");
    assert_eq!(desk.link(), link);
    desk.follow("view=signatures&shader=ps.cso&select=input:NOWHERE0");
    assert_eq!(desk.route.selection, None);
}

#[test]
fn any_path_survives_a_link() {
    let path = "my shaders/50% a&b=#c+ü › g_main";
    let mut desk = dropped(&[&[("vs.cso", VS)], &[(path, PS)]]);
    let link = desk.link();
    assert!(link.is_ascii() && !link.contains([' ', '#']), "{link}");
    desk.follow("shader=vs.cso");
    desk.follow(&link);
    assert_eq!(&*desk.current().unwrap().path, path);
}

/// A visit with `?src=` for three files, by someone who has a workspace already.
fn visit(link: &str) -> Desk {
    let mut desk = Desk::new(dropped(&[&[("mine.cso", VS), ("theirs.cso", PS)]]).workspace);
    let files = open(&mut desk, Opening::Quiet, &[("/a/vs.cso", VS), ("/a/ps.cso", PS), ("/b/ps.cso", BROKEN_PS)]);
    desk.enter(link, files.into_iter().map(|found| found.0).collect());
    desk
}

#[test]
fn links_of_the_first_release_count_the_files_of_their_address() {
    let desk = visit("#view=signatures&file=2&select=input.1");
    assert_eq!((&*desk.current().unwrap().path, desk.route.view), ("/b/ps.cso", View::Signatures));
    assert_eq!(desk.route.selection, "input.1".parse().ok());
    assert_eq!(members(&desk), ["/a/vs.cso", "/b/ps.cso"]);
    assert_eq!(members(&visit("#pipeline")), ["/a/vs.cso", "/a/ps.cso"]);
    assert_eq!(members(&visit("#view=pipeline&pipeline=6&new=1")), ["/a/ps.cso", "/b/ps.cso"]);
    for (link, sides) in [
        ("#view=compare&file=2&with=0", ["/b/ps.cso", "/a/vs.cso"]),
        ("#view=compare&file=2", ["/b/ps.cso", "/a/ps.cso"]),
    ] {
        assert_eq!(compared(&mut visit(link)).map(|side| side.0), sides);
    }
    assert!(visit("#view=code&file=3").scene().is_none());
}

#[test]
fn a_link_brings_its_pipeline_to_someone_else() {
    let mut desk = visit("#view=pipeline");
    desk.step(Step::Tick(FileId::of("/b/ps.cso")));
    assert_eq!(members(&visit(&desk.link())), ["/a/vs.cso", "/b/ps.cso"]);
    assert_eq!(&*visit("#shader=b/ps.cso").current().unwrap().path, "/b/ps.cso");
    assert!(visit("#shader=ps.cso").gone.is_some());
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    let length = bytes.len();
    let length = if length < 128 { vec![length as u8] } else { vec![length as u8 | 128, (length >> 7) as u8] };
    [&length, bytes].concat()
}

/// Version 1 of the stored form, written out by postcard's specification: a number is a varint, a list or a text has
/// its length first, and an option starts with 0 or 1.
fn version_1() -> Vec<u8> {
    let plain = |number: u8, fixture| [vec![number, number, 7, 0, 0, 0, 0, 1, 0], counted(&bytes(fixture))].concat();
    let fetched = [
        vec![1, 3, 9, 1],
        counted(b"https://example.com/a.zip"),
        vec![1],
        counted(b"vs.h"),
        vec![1],
        counted(b"g_vs"),
        vec![4, 1, 2],
        counted(&bytes(VS)),
    ];
    let files = [
        vec![2],
        counted(b"ps.cso"),
        vec![2],
        plain(1, PS),
        plain(2, BROKEN_PS),
        counted(b"a.zip/vs.h"),
        vec![1],
        fetched.concat(),
    ];
    [vec![1], files.concat(), vec![1, 5, 2], counted(b"a.zip/vs.h"), counted(b"ps.cso")].concat()
}

#[test]
fn version_1_of_the_stored_form_opens_whole() {
    let mut desk = Desk::new(Workspace::restore(&version_1()).unwrap());
    desk.follow("shader=a.zip/vs.h");
    let build = desk.current().unwrap();
    assert_eq!((build.time, build.url.as_deref()), (9, Some("https://example.com/a.zip")));
    assert_eq!(build.shader().origin.label(), "vs.h › g_vs @ 4");
    assert_eq!((desk.pipeline().unwrap().number, members(&desk)), (5, vec!["a.zip/vs.h", "ps.cso"]));
    let builds = desk.workspace.file(FileId::of("ps.cso")).unwrap().builds();
    assert!(builds.map(|build| build.bytes().to_vec()).eq([bytes(PS), bytes(BROKEN_PS)]));
    assert_eq!(desk.workspace.store(), version_1());
}

#[test]
fn versions_4_and_5_of_the_stored_form_open_whole() {
    let header = b"#ifdef WIDE\nstruct Wide { Vec v; };\n#endif\nstruct Frame { float a; };";
    // Two files without renames, three builds that are no source, one header, and pipeline 5 with it and a depth format.
    let mut stored = [
        version_1(),
        vec![2, 0, 0, 3, 0, 0, 0, 1, 2, 0, 1],
        counted(b"frame.h"),
        counted(header),
        vec![0, 0, 1, 5, 1],
        counted(b"frame.h"),
        vec![1, 0, 1],
        counted(b"D32_FLOAT"),
        vec![0, 0, 0, 0],
    ]
    .concat();
    let open = |stored: &[u8]| {
        let workspace = Workspace::restore(stored).unwrap();
        assert_eq!(workspace.store(), stored);
        let (pipeline, file) = (workspace.pipeline(5).unwrap(), workspace.program_files().next().unwrap());
        assert_eq!((file.path(), file.number, pipeline.setup.chosen.dsv.as_deref()), ("frame.h", 2, Some("D32_FLOAT")));
        let sound = file.host().unwrap().structs.iter().filter(|own| own.question.is_none()).count();
        (pipeline.label(), sound, pipeline.setup.project.clone().map(|own| (own.allow, own.state.topology)))
    };
    stored[0] = 4;
    assert_eq!(open(&stored), ("Pipeline 5".into(), 1, None));

    stored[0] = 5;
    let one = |text: &[u8]| [vec![1], counted(text)].concat();
    let planned =
        [one(b"dxlens.toml"), counted(b"lit: out/vs.cso"), one(b"unread-output"), vec![5, 0, 0, 0], one(b"line")];
    stored.extend([vec![1], one(b"WIDE"), one(b"Vec=float3"), planned.concat(), vec![0, 0, 0]].concat());
    assert_eq!(open(&stored), ("lit: vs.cso".into(), 2, Some((vec!["unread-output".into()], Some("line".into())))));
}

#[test]
fn a_later_or_damaged_stored_form_is_refused() {
    let mut stored = version_1();
    for length in (0..stored.len()).step_by(61) {
        assert!(Workspace::restore(&stored[..length]).is_err());
    }
    stored[0] = 6;
    assert!(Workspace::restore(&stored).err().unwrap().to_string().contains("version 6"));
}

#[test]
fn renames_are_stored_with_their_file_and_outlive_a_rebuild() {
    let mut desk = dropped(&[&[("vs.cso", VS)], &[("ps.cso", PS)]]);
    desk.step(Step::Rename("key".into(), "glow".into()));
    open(&mut desk, Opening::Drop, &[("ps.cso", BROKEN_PS)]);
    let stored = desk.workspace.store();
    let restored = Workspace::restore(&stored).unwrap();
    assert_eq!(Vec::from_iter(restored.files().map(|file| file.renames.get("key"))), [None, Some("glow")]);
    assert!(Workspace::restore(&stored[..stored.len() - 1]).is_err());
}

#[test]
fn a_link_and_a_tag_carry_names_and_replace_none() {
    let names = |desk: &Desk| {
        Vec::from_iter(desk.workspace.files().flat_map(|file| file.renames.iter()).map(|own| own.1.to_owned()))
    };
    let [mut writer, mut reader] = [(); 2].map(|()| dropped(&[&[("ps.cso", PS)]]));
    writer.go(Route { view: View::Hlsl, ..writer.route });
    assert!(!writer.link().contains("name") && !writer.embedding().unwrap().tag(false).contains("names"));
    writer.step(Step::Rename(".t0#0".into(), "albedo".into()));
    writer.step(Step::Rename("1a~2b".into(), "glow".into()));
    let (link, embedding) = (writer.link(), writer.embedding().unwrap());
    assert!(embedding.tag(false).contains(r#" names=".t0#0:albedo 1a~2b:glow""#));
    assert!(embedding.iframe().contains("&amp;name=.t0%230:albedo&amp;name=1a%7E2b:glow"));

    reader.step(Step::Rename("1a~2b".into(), "mine".into()));
    reader.follow(&link);
    assert_eq!(names(&reader), ["albedo", "mine"]);
    // Back leads to a link that still has the name.
    writer.step(Step::Rename("1a~2b".into(), String::new()));
    writer.follow(&link);
    assert_eq!(names(&writer), ["albedo"]);
}

#[test]
fn a_link_keeps_the_output_whose_slice_is_shown() {
    let mut desk = dropped(&[&[("ps.cso", "hlsl/feeds_ps60.cso")]]);
    let feeds = Some((Target::Element(dxlens::d3d::SignatureKind::Output, 1), Some(2)));
    desk.go(Route { view: View::Hlsl, feeds, selection: Some(Target::Hlsl(40, 3)), ..desk.route });
    let (link, route) = (desk.link(), desk.route);
    assert!(link.ends_with("&select=hlsl.40.3&feeds=output:SV_Target1&component=2"), "{link}");
    desk.go(Route { view: View::Bindings, ..route });
    assert_eq!(desk.route.feeds, None);
    desk.follow(&link);
    assert_eq!((desk.route.feeds, desk.route.selection), (feeds, route.selection));
}
