//! HLSL source on the desk: changing it, storing it and carrying it in a link.

use dxlens::{
    analysis,
    view::desk::{Cursor, Desk, Edit, Step},
    workspace::Workspace,
};

const TEXT: &str = "cbuffer Frame { float2 size; float3 eye; };
struct V { float4 position : SV_Position; float2 uv : UV; };
V VS() { return (V)0; }
float4 PS(V v) : SV_Target { return 0; }";

fn started() -> Desk {
    let mut desk = Desk::default();
    desk.start_source("lit", TEXT, 0);
    desk
}

fn edit(desk: &mut Desk, edit: Edit) {
    desk.step(Step::Edit(edit.into(), 1));
}

fn write(desk: &mut Desk, text: &str) {
    edit(desk, Edit::Write(text.into(), Cursor { file: 0, line: 1, column: 1 }));
}

/// Each file's path, profile and text.
fn files(workspace: &Workspace) -> Vec<(String, Option<String>, Vec<u8>)> {
    let builds = workspace.files().map(|file| &file.current);
    builds.map(|own| (own.path.to_string(), own.shader().profile.clone(), own.bytes().to_vec())).collect()
}

#[test]
fn no_text_on_the_way_to_a_new_varying_loses_the_entry_or_passes_while_broken() {
    let (mut desk, typed) = (started(), "float3 normal : NORMAL;");
    edit(&mut desk, Edit::LinkStages);
    for length in 1..=typed.len() {
        write(&mut desk, &TEXT.replace("UV;", &format!("UV; {}", &typed[..length])));
        let members = desk.members();
        let entries = Vec::from_iter(members.iter().map(|own| own.draft().unwrap().entry.as_deref()));
        assert_eq!(entries, [Some("VS"), Some("PS")]);
        let check = analysis::check(&Vec::from_iter(members.iter().map(|own| own.shader())));
        assert_eq!(check.has_errors(), length < typed.len(), "{}", &typed[..length]);
    }
}

#[test]
fn sources_come_back_from_storage_and_from_a_link_with_their_settings() {
    let mut desk = started();
    write(&mut desk, &TEXT.replace("float2 size", "float size"));
    let settings = desk.draft().unwrap().with_profile("vs_5_0");
    edit(&mut desk, Edit::Set(settings));
    edit(&mut desk, Edit::LinkStages);
    let all = files(&desk.workspace);
    assert_eq!(Vec::from_iter(all.iter().map(|own| own.1.as_deref())), [Some("vs_5_0"), Some("ps_5_0")]);
    let stored = desk.workspace.store();
    assert_eq!(files(&Workspace::restore(&stored).unwrap()), all);
    assert!(Workspace::restore(&stored[..stored.len() - 1]).is_err());

    let mut other = Desk::default();
    let (link, ids) = other.open_carried(&desk.link_with_source().unwrap(), false, 0).unwrap();
    other.enter(&link, ids);
    assert_eq!(files(&other.workspace), all);
    assert_eq!(other.members().len(), 2);
    assert_eq!(other.current().unwrap().shader().buffers[0].fields[1].offset, 4);
}

#[test]
fn a_text_too_long_for_a_link_gives_none() {
    let (mut desk, mut random) = (started(), fastrand::Rng::with_seed(0));
    write(&mut desk, &format!("{TEXT}\n// {}", String::from_iter((0..100_000).map(|_| random.alphanumeric()))));
    assert_eq!(desk.link_with_source(), None);
}
