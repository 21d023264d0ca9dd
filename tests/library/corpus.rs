//! Shaders from elsewhere, in the folder that `DXLENS_CORPUS` names.

use std::{env, fs, path::Path};

use dxlens::{Severity, Shader};

use crate::{
    listings::sha256,
    support::{Comparison, files_under},
};

/// Whether the file is one whole container with a `DXIL` part, judged without the reader under test.
fn is_bare_dxil(bytes: &[u8]) -> bool {
    let word =
        |at: usize| bytes.get(at..at + 4).map_or(0, |word| u32::from_le_bytes(word.try_into().unwrap()) as usize);
    let is_program = |part: usize| bytes.get(word(32 + 4 * part)..).is_some_and(|part| part.starts_with(b"DXIL"));
    bytes.starts_with(b"DXBC") && word(24) == bytes.len() && (0..word(28).min(64)).any(is_program)
}

#[test]
fn bare_dxil_containers_open_without_errors() {
    let Some(folder) = env::var_os("DXLENS_CORPUS") else { return eprintln!("skipped: DXLENS_CORPUS is not set") };
    let mut compare = Comparison::default();
    let mut opened = 0;
    for path in files_under(Path::new(&folder)) {
        let bytes = fs::read(&path).unwrap();
        if is_bare_dxil(&bytes) {
            let mut errors = Shader::read(&bytes).map_or_else(|error| vec![error.into()], |shader| shader.diagnostics);
            errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
            compare.equal(path.display(), errors, Vec::new());
            opened += 1;
        }
    }
    eprintln!("read {opened} containers");
    compare.finish(1);
}

/// `DXLENS_LISTINGS` names a table of path, compiler, line count and SHA-256, with tabs and a row of headings.
#[test]
fn listings_have_the_hashes_of_the_compilers() {
    let Some((folder, table)) = env::var_os("DXLENS_CORPUS").zip(env::var_os("DXLENS_LISTINGS")) else {
        return eprintln!("skipped: DXLENS_CORPUS or DXLENS_LISTINGS is not set");
    };
    let (mut compare, table) = (Comparison::default(), fs::read_to_string(table).unwrap());
    for row in table.lines().skip(1) {
        let [name, _, lines, hash, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("a short row: {row}") };
        let bytes = fs::read(Path::new(&folder).join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let ours = dxlens::disassemble(&bytes).map(|listing| (listing.line_count(), sha256(listing.text())));
        compare.equal(name, ours, Ok((lines.parse().unwrap(), hash.to_owned())));
    }
    eprintln!("compared {} listings", table.lines().skip(1).count());
    compare.finish(1);
}
