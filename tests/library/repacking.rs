//! The packers, given the elements of compiled signatures, put them where the compilers did.

use std::{env, fs, path::Path};

use dxlens::{
    Shader,
    d3d::{ShaderKind, SignatureKind},
    shader::Format,
    view::packing::signature::{Declared, Packer},
};

use crate::support::{files_under, path, shaders_in};

/// Each signature and stream under a folder, by name, with the packer that explains it.
fn repacked(folder: &Path) -> Vec<(String, Option<Packer>)> {
    let mut all = Vec::new();
    for file in files_under(folder).into_iter().filter(|file| file.extension().is_none_or(|end| end != "txt")) {
        let shaders = shaders_in(&fs::read(&file).unwrap()).into_iter().filter_map(|own| Shader::read(&own.1).ok());
        for shader in shaders.filter(|shader| shader.format != Format::D3d9) {
            // The parameters of a function in one of FXC's libraries are no stage's, and are not packed.
            let entries = shader.entries.iter().filter(|entry| entry.stage != ShaderKind::UNKNOWN);
            for (entry, kind) in entries.flat_map(|entry| SignatureKind::ALL.map(|kind| (entry, kind))) {
                for stream in entry.signature(kind).chunk_by(|a, b| a.stream == b.stream) {
                    let name = format!("{} {}", file.strip_prefix(folder).unwrap().display(), kind.name());
                    all.push((name, Declared::new(&shader, entry, kind, stream[0].stream).map(|own| own.packer)));
                }
            }
        }
    }
    all
}

#[test]
fn every_fixture_is_packed_again() {
    for folder in [path("")].into_iter().chain(env::var_os("DXLENS_CORPUS").map(Into::into)) {
        let all = repacked(&folder);
        let strays = Vec::from_iter(all.iter().filter(|own| own.1.is_none()).map(|own| &own.0));
        assert!(strays.is_empty(), "{strays:#?}");
        assert!(all.iter().filter(|own| own.1 == Some(Packer::Dxc)).count() > 100);
    }
}
