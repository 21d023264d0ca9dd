//! Shaders from elsewhere, in the folder that `DXLENS_CORPUS` names.

use std::{env, fs, path::Path};

use dxlens::{Shader, intake::Origin};

use crate::{
    listings::sha256,
    support::{Comparison, files_under, shaders_in},
};

/// Whether the bytes start with a whole container that has a program, judged without the reader under test.
fn has_program(bytes: &[u8]) -> bool {
    let word =
        |at: usize| bytes.get(at..at + 4).map_or(0, |word| u32::from_le_bytes(word.try_into().unwrap()) as usize);
    let is_program = |part: usize| {
        matches!(bytes.get(word(32 + 4 * part)..).and_then(<[u8]>::first_chunk), Some(b"DXIL" | b"SHDR" | b"SHEX"))
    };
    word(24) <= bytes.len() && (0..word(28).min(64)).any(is_program)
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

/// Every whole container with a program that a plain search of a binary file finds must be among ours.
#[test]
fn every_file_gives_its_shaders_or_says_that_it_holds_none() {
    let Some(folder) = env::var_os("DXLENS_CORPUS") else { return eprintln!("skipped: DXLENS_CORPUS is not set") };
    let (mut compare, mut shaders, mut empty) = (Comparison::default(), 0, 0);
    for path in files_under(Path::new(&folder)) {
        let bytes = fs::read(&path).unwrap();
        let found = shaders_in(&bytes);
        (shaders, empty) = (shaders + found.len(), empty + usize::from(found.is_empty()));
        compare.equal(path.display(), dxlens::open(&bytes).is_ok(), !found.is_empty());
        for (origin, shader) in &found {
            compare.equal(
                format!("{} {}", path.display(), origin.label()),
                Shader::read(shader).map(|shader| shader.has_errors()),
                Ok(false),
            );
        }
        for start in
            (0..bytes.len()).filter(|&start| bytes[start..].starts_with(b"DXBC") && has_program(&bytes[start..]))
        {
            let is_inside = |(origin, shader): &(Origin, Vec<u8>)| {
                (origin.offset..origin.offset + shader.len() as u64).contains(&(start as u64))
            };
            compare.equal(format!("{} @ {start}", path.display()), found.iter().any(is_inside), true);
        }
    }
    eprintln!("found {shaders} shaders; {empty} files hold none");
    compare.finish(1);
}
