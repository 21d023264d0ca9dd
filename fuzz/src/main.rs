//! The fuzz targets, which `cargo xtask fuzz` builds and runs. `DXLENS_FUZZ` names one.
//!
//! Each takes the inputs of one parser, and pushes what that parser yields through everything else.

#![no_main]

use std::{fs, path::Path, sync::LazyLock};

use dxlens::{
    Shader, ShaderFile,
    analysis::{Built, ShaderSet},
    container::Container,
    intake::{Found, Origin},
    root_signature::RootSignature,
    view::structs,
    workspace::{Arrival, Workspace, lock},
};
use dxlens_stress::{
    FLAGS_LINE, HOST_LINE, STORED_LINE, TOML_LINE, exercise, exercise_decompiler, exercise_root_signature, fixtures,
    zip,
};
use libfuzzer_sys::{Corpus, fuzz_target};

struct Target {
    name: &'static str,
    /// The first inputs that a fixture gives.
    seeds: fn(&[u8]) -> Vec<Vec<u8>>,
    /// `None` for an input that is not this parser's.
    run: fn(&[u8]) -> Option<()>,
}

const TARGETS: &[Target] = &[
    Target { name: "container", seeds: small_parts, run: |data| starting(data, &[b"DXBC", b"Microsoft", b"STAT"]) },
    Target {
        name: "bitcode",
        seeds: |file| modules(file, &[b"DXIL", b"STAT", b"ILDB"]),
        run: |data| starting(data, &[b"BC\xc0\xde"]),
    },
    Target {
        name: "decompile",
        // A bare module takes every change in its code, and a container has the names and types too.
        seeds: |file| {
            let whole = Shader::read(file).is_ok_and(|shader| shader.profile.is_some()).then(|| file.into());
            modules(file, &[b"DXIL"]).into_iter().chain(whole).collect()
        },
        run: |data| ShaderFile::read(data, Default::default()).ok().map(|file| drop(exercise_decompiler(&file))),
    },
    Target {
        name: "sm4",
        seeds: |file| parts(file, &[b"SHDR", b"SHEX", b"LIBH"]).first().map(|_| file.into()).into_iter().collect(),
        run: |data| starting(data, &[b"DXBC"]),
    },
    Target {
        name: "d3d9",
        seeds: |file| vec![file.into()],
        run: |data| matches!(data, [_, _, 0xfe | 0xff, 0xff, ..]).then(|| drop(exercise(data))),
    },
    Target {
        name: "root-binary",
        seeds: |file| parts(file, &[b"RTS0"]),
        run: |data| {
            exercise(data);
            RootSignature::from_bytes(data).ok().map(|root| exercise_root_signature(&root))
        },
    },
    Target {
        name: "root-text",
        seeds: |file| {
            let source = str::from_utf8(file).ok().filter(|text| RootSignature::parse(text, None).is_ok());
            let printed = Shader::read(file).ok().and_then(|shader| shader.root_signature).map(|root| root.to_string());
            source.map(Vec::from).into_iter().chain(printed.map(Vec::from)).collect()
        },
        run: |data| {
            RootSignature::parse(str::from_utf8(data).ok()?, None).iter().for_each(exercise_root_signature);
            Some(())
        },
    },
    Target {
        name: "hlsl",
        seeds: |file| {
            let text = str::from_utf8(file).unwrap_or_default();
            let builds = text.lines().filter_map(|line| line.strip_prefix("// build ")?.split_once(':'));
            builds.map(|(_, flags)| format!("{FLAGS_LINE}{flags}\n{text}").into()).collect()
        },
        run: |data| starting(data, &[FLAGS_LINE.as_bytes()]),
    },
    Target {
        name: "host",
        seeds: |file| {
            let text = str::from_utf8(file).unwrap_or_default();
            let Ok(own) = dxlens::ShaderFile::read_hlsl("a.hlsl", text, &[], &|_| Ok(None)) else { return Vec::new() };
            let structs =
                |language| structs::source(own.shader(), &own.shader().buffers, language).replace("_pad", "//");
            let layout =
                "D3D12_INPUT_ELEMENT_DESC all[] = { { \"POSITION\", 0, DXGI_FORMAT_R32G32_FLOAT, .InputSlot = 1 } };";
            let texts = [structs(structs::Language::Cpp) + layout, structs(structs::Language::Rust)];
            texts.map(|own| format!("{HOST_LINE}{own}\n{HOST_LINE}{text}").into()).into()
        },
        run: |data| starting(data, &[HOST_LINE.as_bytes()]),
    },
    Target {
        name: "project",
        seeds: kept_files,
        run: |data| starting(data, &[TOML_LINE.as_bytes(), STORED_LINE.as_bytes()]),
    },
    Target { name: "intake", seeds: wrappers, run: |data| (!Shader::is_bare(data)).then(|| drop(exercise(data))) },
];

fn starting(data: &[u8], starts: &[&[u8]]) -> Option<()> {
    starts.iter().any(|start| data.starts_with(start)).then(|| drop(exercise(data)))
}

fn parts(file: &[u8], names: &[&[u8; 4]]) -> Vec<Vec<u8>> {
    let parts = Container::parse(file).map(|container| container.parts).unwrap_or_default();
    parts.iter().filter(|part| names.contains(&&part.name.0)).map(|part| part.data.into()).collect()
}

/// The bitcode of these parts.
fn modules(file: &[u8], names: &[&[u8; 4]]) -> Vec<Vec<u8>> {
    parts(file, names).iter().filter_map(|part| part.get(24..).map(Vec::from)).collect()
}

/// A file, and the same without its modules, so that the other parts get most of the changes.
fn small_parts(file: &[u8]) -> Vec<Vec<u8>> {
    let Ok(container) = Container::parse(file) else { return vec![file.into()] };
    let kept = container.parts.iter().filter(|part| !matches!(&part.name.0, b"DXIL" | b"STAT" | b"ILDB"));
    let kept: Vec<_> = kept.map(|part| (&part.name.0, part.data.to_vec())).collect();
    if kept.len() < container.parts.len() {
        vec![file.into(), dxlens_stress::hostile::container(&kept)]
    } else {
        vec![]
    }
}

/// A small shader's lock and stored workspace, and a project file.
fn kept_files(file: &[u8]) -> Vec<Vec<u8>> {
    const PROJECT: &str = "version = 1\nallow = ['unread-output']\ndefines = 'A=1'\n[[pipeline]]\nname = 'lit'\n\
        shaders = ['out/{m}_vs.cso', '**/{m}_ps*.cs?']\nrtv = ['R8G8B8A8_UNORM']\npairs = 'A=B'\n\
        [[budget]]\nshaders = 'out/*'\nmax = { loops = 2 }\n";
    let Some(built) = Built::read(Found::new(Origin::default(), Ok(file)), true).filter(|_| file.len() < 6000) else {
        return Vec::new();
    };
    let (mut set, mut workspace) = (ShaderSet::default(), Workspace::default());
    set.add(&Origin::default().within("a.cso"), built);
    let files = workspace.add(Arrival::all("a.cso", None, file, None, 1).into_iter().flatten().collect(), 0);
    workspace.add_pipeline(files.into_iter().map(|own| own.0).collect());
    let texts = lock::write(&set).into_iter().chain([PROJECT.into()]).map(|text| (TOML_LINE.to_owned() + &text).into());
    texts.chain([[STORED_LINE.as_bytes(), &workspace.store()].concat()]).collect()
}

/// A small shader in each form that can hold one.
fn wrappers(file: &[u8]) -> Vec<Vec<u8>> {
    if file.len() > 400 || !Shader::is_bare(file) {
        return vec![file.into()];
    }
    let (array, hex) = (format!("#if 0\n{{}}\n#endif\nconst BYTE g[] = {{ /* */ {file:?} }};"), format!("{file:02x?}"));
    let entries = [zip::Entry::stored("a/b", file), zip::Entry::deflated("c", array.as_bytes())];
    let (once, base64) = (zip::archive(&entries), base64::Engine::encode(&base64::prelude::BASE64_STANDARD, file));
    vec![
        zip::archive(&[zip::Entry::deflated("d", &once)]),
        once,
        array.replace("*/ [", "*/").replace("] }", "}").into(),
        hex.replace([',', '[', ']'], "").into(),
        format!("{{\"key\": \"{base64}\"}}").into(),
        [b"pack", file, b"!", file].concat(),
    ]
}

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("DXLENS_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("DXLENS_FUZZ names a target")
});

fn write_seeds() -> std::io::Result<()> {
    let folder = Path::new("target/fuzz-corpus").join(TARGET.name);
    let seeds = fixtures()?.into_iter().flat_map(|(_, file)| (TARGET.seeds)(&file));
    seeds.enumerate().try_for_each(|(number, seed)| fs::write(folder.join(format!("seed-{number}")), seed))
}

fuzz_target!(init: write_seeds().expect("the seeds are written"), |data: &[u8]| -> Corpus {
    (TARGET.run)(data).map_or(Corpus::Reject, |()| Corpus::Keep)
});
