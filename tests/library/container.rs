//! The digest, and the small parts that the listing's header shows.

use dxlens::{Severity, container::DigestState};

use crate::support::{Comparison, bytes, programs, read};

#[test]
fn features_hash_and_debug_name_match_the_listing() {
    let mut compare = Comparison::default();
    for program in programs() {
        let shader = &program.shader;
        let after = |start| program.listing.lines().find_map(|line| line.strip_prefix(start));
        let note = program.listing.lines().skip_while(|line| !line.starts_with("; Note: shader requires")).skip(1);
        compare.equal(
            &program.name,
            shader.features.unwrap_or_default().names(),
            note.map_while(|line| line.strip_prefix(";       ")).map(Into::into).collect(),
        );
        let hash = shader
            .hash
            .as_ref()
            .map(|hash| hash.value.clone() + if hash.includes_source { " (includes source)" } else { "" });
        compare.equal(&program.name, hash.as_deref(), after("; shader hash: "));
        compare.equal(&program.name, shader.debug_name.as_deref(), after("; shader debug name: "));
    }
    compare.finish(270);
}

#[test]
fn the_compilers_own_output_has_no_errors_and_no_wrong_digest() {
    let mut compare = Comparison::default();
    for program in programs() {
        let errors = program.shader.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        compare.equal(&program.name, errors.collect(), Vec::new());
        let digest = program.shader.digest.as_ref().unwrap();
        let signed = digest.stored != "0".repeat(32);
        compare.equal(&program.name, digest.state, if signed { DigestState::Valid } else { DigestState::Unsigned });
    }
    compare.finish(180);
}

#[test]
fn the_digest_has_five_states() {
    let signed = bytes("dxil/forward_ps.cso");
    let valid = read(&signed).digest.unwrap();
    assert_eq!((valid.state, valid.debug_variant, &valid.computed), (DigestState::Valid, false, &valid.stored));
    let states = [DigestState::Unsigned, DigestState::Bypass, DigestState::Preview, DigestState::Mismatch];
    for (filler, state) in (0..).zip(states) {
        let mut bytes = signed.clone();
        bytes[4..20].fill(filler);
        let shader = read(&bytes);
        assert!(!shader.has_errors());
        if matches!(state, DigestState::Unsigned | DigestState::Mismatch) {
            assert!(shader.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Warning), "{state:?}");
        }
        let digest = shader.digest.unwrap();
        assert_eq!((digest.state, &digest.computed), (state, &valid.stored));
    }
}

#[test]
fn a_change_after_signing_is_a_mismatch() {
    let mut bytes = bytes("dxil/forward_ps.cso");
    let hash = read(&bytes).part("HASH").unwrap().offset;
    bytes[hash + 4] ^= 1;
    assert_eq!(read(&bytes).digest.unwrap().state, DigestState::Mismatch);
}

#[test]
fn the_debug_variant_is_valid() {
    let mut bytes = bytes("dxil/cs_empty.cso");
    // From the debug padding of INF-0004, computed with a separate implementation of MD5.
    bytes[4..20].copy_from_slice(&0x83773947b2cd252a41cf138dec55eb1b_u128.to_be_bytes());
    let digest = read(&bytes).digest.unwrap();
    assert_eq!((digest.state, digest.debug_variant), (DigestState::Valid, true));
}

#[test]
fn shaders_that_are_hashed_together_have_the_digests_that_the_compilers_gave() {
    let names = ["dxil", "dxbc", "d3d9"]
        .into_iter()
        .flat_map(|folder| crate::support::files_under(&crate::support::path(folder)));
    let mut files = Vec::from_iter(
        names.filter(|own| own.extension() == Some("cso".as_ref())).map(|own| std::fs::read(own).unwrap()),
    );
    // Some go on after their containers, and some are cut.
    files.iter_mut().step_by(7).for_each(|file| file.extend([7; 300]));
    files.iter_mut().skip(3).step_by(11).for_each(|file| file.truncate(file.len() * 2 / 3));
    let alone = Vec::from_iter(files.iter().map(|file| dxlens::intake::Found::new(Default::default(), Ok(file))));
    let mut together = alone.clone();
    together.chunks_mut(13).for_each(dxlens::intake::Found::hash_together);
    let [alone, together] = [alone, together].map(|all| Vec::from_iter(all.into_iter().map(dxlens::Summary::read)));
    assert_eq!(together, alone);
    assert!(together.iter().flat_map(|own| &own.digest).filter(|own| own.state == DigestState::Valid).count() > 100);
}
