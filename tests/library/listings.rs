//! Listings against `dxc -dumpbin`, and what they say of programs that no compiler wrote.

use std::fs;

use dxlens::{container::Container, disassemble};
use sha2::{Digest, Sha256};

use crate::support::{Comparison, bytes, files_under, path, program, with_part};

pub fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn text(bytes: &[u8]) -> String {
    let (text, _) = dxlens::disassemble_text(bytes).unwrap();
    assert!(text == disassemble(bytes).unwrap().text(), "the text differs when it has spans");
    text
}

/// The name of each binary in a folder that has a listing, with our listing and the compiler's.
fn listings(folder: &str) -> Vec<(String, String, String)> {
    let pair = |file: std::path::PathBuf| {
        let stem = file.file_name()?.to_str()?.strip_suffix(".listing.txt")?;
        let name = format!("{folder}/{stem}{}", if stem.ends_with(".pdb") { "" } else { ".cso" });
        let ours = text(&bytes(&name));
        Some((name, ours, fs::read_to_string(&file).unwrap()))
    };
    files_under(&path(folder)).into_iter().filter_map(pair).collect()
}

fn compare_text(compare: &mut Comparison, name: &str, ours: &str, theirs: &str) {
    let difference = ours.split('\n').zip(theirs.split('\n')).find(|(ours, theirs)| ours != theirs);
    compare.equal(name, (difference, ours.len()), (None, theirs.len()));
}

#[test]
fn listings_are_those_of_dxc() {
    let mut compare = Comparison::default();
    for (name, ours, theirs) in listings("dxil") {
        compare_text(&mut compare, &name, &ours, &theirs);
    }
    compare.finish(90);
}

#[test]
fn a_very_large_listing_has_the_hash_of_dxcs() {
    let hash = fs::read_to_string(path("dxil/uber_ps.listing.sha256")).unwrap();
    assert_eq!(sha256(&text(&bytes("dxil/uber_ps.cso"))), hash.trim());
}

/// DXC 1.7 printed these, and its comments above the module are not those of 1.9.
#[test]
fn rare_forms_are_printed_as_dxc_prints_them() {
    let module = |listing: &str| listing[listing.find("\ntarget datalayout").unwrap()..].to_owned();
    let mut compare = Comparison::default();
    for (name, ours, theirs) in listings("forms") {
        compare_text(&mut compare, &name, &module(&ours), &module(&theirs));
    }
    compare.finish(8);
}

#[test]
fn columns_of_names_are_measured_in_bytes() {
    let theirs = fs::read_to_string(path("forms/names.listing.txt")).unwrap();
    let ours = text(&bytes("forms/names.cso"));
    let [ours, theirs] = [&ours, &theirs].map(|text| text.lines().filter(|line| !line.is_ascii()).collect::<Vec<_>>());
    assert!(theirs.len() > 10);
    assert_eq!(ours, theirs);
}

/// The listings of a fixture with each bit of its bitcode flipped in turn, from the last.
fn with_each_bit_flipped(name: &str) -> impl Iterator<Item = String> {
    let original = bytes(&format!("dxil/{name}.cso"));
    let container = Container::parse(&original).unwrap();
    let part = container.part(b"DXIL").unwrap();
    (8 * part.offset..8 * (part.offset + part.data.len())).rev().filter_map(move |bit| {
        let mut changed = original.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        disassemble(&changed).ok().map(|listing| listing.text().to_owned())
    })
}

#[test]
fn an_unknown_operation_is_printed_by_its_number() {
    let name = "vs_fullscreen";
    let call = program(name).listing.lines().find(|line| line.contains("  ; LoadInput(")).unwrap();
    let (before, after) = call.split_once("  ; ").unwrap().0.split_once("(i32 4,").unwrap();
    let changed_call = |line: &str| {
        let (number, rest) = line.strip_prefix(before)?.strip_prefix("(i32 ")?.split_once(',')?;
        Some((number.parse::<i32>().ok().filter(|&number| number < 0)?, rest.strip_prefix(after)?.to_owned()))
    };
    let (number, comment) = with_each_bit_flipped(name).find_map(|text| text.lines().find_map(changed_call)).unwrap();
    assert_eq!(comment, format!("  ; invalid DXIL opcode #{}", number as u32));
}

#[test]
fn a_function_that_cannot_be_decoded_costs_only_itself() {
    const NOTE: &str = "; This function cannot be decoded: ";
    fn bodies(listing: &str) -> Vec<&str> {
        listing.split("\ndefine ").skip(1).map(|rest| rest.split_once("\n}\n").unwrap().0).collect()
    }
    let name = "hs_isoline";
    let damaged = with_each_bit_flipped(name).find(|text| text.contains(NOTE)).unwrap();
    let (ours, theirs) = (bodies(&damaged), bodies(&program(name).listing));
    assert_eq!((ours.len(), theirs.len()), (2, 2));
    assert_eq!(ours[0], theirs[0]);
    let (heading, reason) = ours[1].split_once(NOTE).unwrap();
    assert!(theirs[1].starts_with(heading), "{heading}");
    let number_after = |word: &str| {
        let rest = reason.split_once(word).unwrap_or_else(|| panic!("{reason}")).1;
        rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse::<usize>().unwrap()
    };
    let original = bytes(&format!("dxil/{name}.cso"));
    let container = Container::parse(&original).unwrap();
    let part = container.part(b"DXIL").unwrap();
    assert!((part.offset..part.offset + part.data.len()).contains(&number_after("byte ")), "{reason}");
    assert!(number_after("bit ") < 8, "{reason}");
    assert!(damaged.contains("\n!dx.entryPoints = "));
}

/// Our FXC writes no XNA parts. The titles and their order are those that it prints for older files.
#[test]
fn xna_programs_follow_the_one_for_feature_level_9() {
    let original = bytes("dxbc/sprite_vs_level91.cso");
    let container = Container::parse(&original).unwrap();
    let part = container.part(b"Aon9").unwrap();
    let listing = disassemble(&with_part(&with_part(&original, "XNAS", part.data), "XNAP", part.data)).unwrap();
    let level9 = part.level9().unwrap().listing();
    let all = ["Level9", "XNA Prepass", "XNA"].map(|target| level9.text().replace("Level9", target)).concat();
    let theirs = fs::read_to_string(path("dxbc/sprite_vs_level91.listing.txt")).unwrap();
    assert_eq!(listing.text(), theirs.replace(level9.text(), &all));
    assert_eq!(listing.instruction_lines().len(), disassemble(&original).unwrap().instruction_lines().len());
}

#[test]
fn a_container_with_dxil_and_tokens_is_dxil_to_every_reader() {
    let files = ["dxil/ps_tonemap.cso", "dxbc/mesh_ps40.cso"].map(crate::support::bytes);
    let [dxil, tokens] = files.each_ref().map(|file| dxlens::container::Container::parse(file).unwrap());
    let parts = dxil.parts.iter().chain(tokens.token_part());
    let both = dxlens_stress::hostile::container(&Vec::from_iter(parts.map(|own| (&own.name.0, own.data.to_vec()))));
    assert_eq!(dxlens::disassemble_text(&both).unwrap().0, dxlens::disassemble_text(&files[0]).unwrap().0);
    dxlens_stress::exercise_decompiler(&dxlens::ShaderFile::read(&both, Default::default()).unwrap());
}

#[test]
fn code_past_a_containers_stated_size_is_neither_listed_nor_decompiled() {
    let file = bytes("dxbc/mesh_ps40.cso");
    let container = Container::parse(&file).unwrap();
    let others = container.parts.iter().filter(|own| own.name.0.ends_with(b"SGN"));
    let parts = others.chain(container.token_part()).map(|own| (&own.name.0, own.data.to_vec()));
    let mut cut = dxlens_stress::hostile::container(&Vec::from_iter(parts));
    let size = cut.len() as u32 - 25;
    cut[24..28].copy_from_slice(&size.to_le_bytes());
    let file = dxlens::ShaderFile::read(&cut, Default::default()).unwrap();
    assert!(!file.code().unwrap().listing.damage().is_empty());
    assert!(dxlens::decompile(&file, None).is_err());
}
