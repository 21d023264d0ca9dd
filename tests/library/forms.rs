//! Compressed files, tar archives and hex dumps, and what is said of files that only look like shaders.

use std::ops::ControlFlow;

use base64::prelude::*;
use dxlens::{ErrorKind, intake};
use dxlens_stress::compress::{gzip, tar, zstandard};

use crate::support::{
    bytes, files_under, path, shaders_in,
    zip::{Entry, archive},
};

const SHADERS: [&str; 3] = ["dxil/vs_fullscreen.cso", "dxbc/mesh_ps40.cso", "d3d9/water_ps20.cso"];

type Named<T> = Vec<(String, T)>;

/// A file's shaders, each of which must be where its place says, and its failures.
fn walk(file: &[u8]) -> (Named<Vec<u8>>, Named<dxlens::Error>) {
    let (mut shaders, mut failures) = (Vec::new(), Vec::new());
    intake::walk(&file, &mut |found| {
        match found.bytes {
            Ok(bytes) => {
                let range = found.place.range();
                assert_eq!(found.place.read(&file[range.start as usize..range.end as usize]).unwrap(), bytes);
                shaders.push((found.origin.label(), bytes.to_vec()));
            }
            Err(error) => failures.extend((!found.is_unrelated).then(|| (found.origin.label(), error))),
        }
        ControlFlow::Continue(())
    });
    (shaders, failures)
}

#[track_caller]
fn assert_holds(file: &[u8], expected: &[(&str, &[u8])]) {
    let (shaders, failures) = walk(file);
    assert_eq!(failures, []);
    assert_eq!(Vec::from_iter(shaders.iter().map(|found| &found.0)), Vec::from_iter(expected.iter().map(|it| it.0)));
    assert!(shaders.iter().zip(expected).all(|(found, wanted)| found.1 == wanted.1));
}

/// All that is said to be wrong with a file.
fn complaints(file: &[u8]) -> String {
    match dxlens::open(file) {
        Ok(shader) => shader.diagnostics.iter().map(|found| found.message.as_str()).collect(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn members_and_frames_are_joined() {
    let skippable = b"\x50\x2a\x4d\x18\x03\0\0\0abc".to_vec();
    for shader in SHADERS.map(bytes) {
        let (head, tail) = shader.split_at(101);
        for file in [
            gzip(&shader),
            [gzip(head), gzip(&[]), gzip(tail), vec![0; 9000]].concat(),
            [skippable.clone(), zstandard(0, head), skippable.clone(), zstandard(0, tail)].concat(),
            BASE64_STANDARD.encode(gzip(&shader)).into(),
            gzip(BASE64_STANDARD.encode(&shader).as_bytes()),
        ] {
            assert_holds(&file, &[("", &shader)]);
        }
    }
}

/// GNU tar made these, in its own format and in that of POSIX, with gzip and zstd.
#[test]
fn the_tools_own_archives_give_paths_and_bytes() {
    let ([a, b, _], long) = (SHADERS.map(bytes), format!("dump/{}é.cso", "long".repeat(30)));
    for file in ["archives/dump.tar.gz", "archives/dump.tar.zst"].map(bytes) {
        let expected = [(long.as_str(), b.as_slice()), ("dump/vs.cso", &a)];
        assert_holds(&file, &expected);
        assert_holds(&file.repeat(2), &expected.repeat(2));

        let mut damaged = file.clone();
        *damaged.iter_mut().nth_back(if file[0] == 0x1f { 5 } else { 1 }).unwrap() ^= 1;
        assert!(dxlens::open(&damaged).unwrap_err().message().contains("checksum"));
        // A member that is whole does not suffer from the next.
        let (shaders, failures) = walk(&[&file[..], &damaged].concat());
        assert_eq!((shaders.len(), failures.len()), (2, 1));

        for length in (4..file.len()).step_by(97).chain([file.len() - 1]) {
            let error = &walk(&file[..length]).1[0].1;
            assert!(error.kind() == ErrorKind::Truncated && error.message().contains("cut off"), "{length}: {error}");
        }
    }
}

#[test]
fn a_tar_holds_any_form_and_a_cut_costs_only_what_follows() {
    let [a, b, c] = SHADERS.map(bytes);
    let (zipped, packed) = (archive(&[Entry::deflated("c.cso", &c)]), gzip(&b));
    let file = tar(&[
        ("DXBC/", b'5', b""),
        ("./a.cso", b'0', &a),
        ("link", b'2', b""),
        ("notes.txt", b'0', b"Open these with care."),
        ("b.gz", b'0', &packed),
        ("in.zip", b'0', &zipped),
    ]);
    for file in [file.clone(), gzip(&file), zstandard(0, &file)] {
        assert_holds(&file, &[("a.cso", &a), ("b.gz", &b), ("in.zip/c.cso", &c)]);
    }
    for length in (300..file.len() - 512).step_by(53).chain((512..file.len() - 512).step_by(512)) {
        let (shaders, failures) = walk(&file[..length]);
        assert!(matches!(&failures[..], [(_, error)] if error.message().contains("cut off")), "{length}: {failures:?}");
        assert_eq!(shaders.is_empty(), length < 1024 + a.len(), "{length}");
    }
    let deep = tar(&[("in.tar", b'0', &file)]);
    assert!(walk(&deep).1.iter().any(|failure| failure.1.message().contains("ARCHIVE_NESTING")));
}

#[test]
fn a_large_compressed_pack_is_read_in_slices() {
    let [a, b, _] = SHADERS.map(bytes);
    // Past what is kept in memory, with one shader across the end of a slice.
    let file = [zstandard(0, &b), zstandard(543, &[vec![0; (128 << 10) - b.len() - 100], a.clone()].concat())].concat();
    let picked = intake::pick(&file.as_slice(), Some(1)).unwrap();
    assert_eq!((picked.origin.offset, picked.bytes), ((68 << 20) - 100, a));
}

#[test]
fn a_deflated_pack_may_be_larger_than_a_shader() {
    let (shader, zeros) = (bytes(SHADERS[0]), vec![0; 1 << 20]);
    let mut sum = flate2::Crc::new();
    // Pieces that end with a full flush can be repeated.
    let mut piece = |bytes: &[u8], times: usize, flush| {
        let (mut stored, mut own) = (Vec::with_capacity(1 << 20), flate2::Crc::new());
        flate2::Compress::new(flate2::Compression::fast(), false).compress_vec(bytes, &mut stored, flush).unwrap();
        own.update(bytes);
        (0..times).for_each(|_| sum.combine(&own));
        stored.repeat(times)
    };
    let stored =
        [piece(&shader, 1, flate2::FlushCompress::Full), piece(&zeros, 257, flate2::FlushCompress::Full), vec![3, 0]];
    let entry =
        Entry { stored: stored.concat(), size: sum.amount(), checksum: sum.sum(), ..Entry::deflated("pack", &[]) };
    assert!(u64::from(entry.size) > dxlens::limits::SHADER_BYTES.max);
    assert_eq!(intake::pick(&archive(&[entry]).as_slice(), Some(0)).unwrap().bytes, shader);
}

#[test]
fn zip_names_are_read_in_their_encodings() {
    let shader = bytes(SHADERS[0]);
    let name = |stored: &[u8], extra: &[u8]| {
        // Room is made for both in the name, and the directory is then told where the name ends.
        let room = "?".repeat(stored.len() + extra.len());
        let mut file = archive(&[Entry::stored(&room, &shader)]);
        let record = file.len() - 22 - room.len() - 46;
        file[record + 46..][..room.len()].copy_from_slice(&[stored, extra].concat());
        (file[record + 28], file[record + 30]) = (stored.len() as u8, extra.len() as u8);
        shaders_in(&file).remove(0).0.path.unwrap()
    };
    let field = |of: &[u8]| [&b"up\x0c\0\x01"[..], &rawzip::crc32(of).to_le_bytes(), "水.cso".as_bytes()].concat();
    assert_eq!(name(b"gr\x81n \xe1.cso", b""), "grün ß.cso");
    assert_eq!(name("grün.cso".as_bytes(), b""), "grün.cso");
    assert_eq!(name(b"\x90\x85.cso", &field(b"\x90\x85.cso")), "水.cso");
    assert_eq!(name(b"renamed.cso", &field(b"\x90\x85.cso")), "renamed.cso");
}

/// Rows of 16 bytes, with a star for those that repeat and the size last, if `is_squeezed`.
fn dump(shader: &[u8], is_squeezed: bool, row: impl Fn(usize, &[u8]) -> String) -> String {
    let rows: Vec<_> = shader.chunks(16).collect();
    let line =
        |at: usize| if is_squeezed && at > 0 && rows[at] == rows[at - 1] { "*".into() } else { row(at * 16, rows[at]) };
    let mut lines: Vec<_> = (0..rows.len()).map(line).chain(is_squeezed.then(|| row(shader.len(), &[]))).collect();
    lines.dedup_by(|a, b| a == b && a == "*");
    lines.join("\r\n")
}

#[test]
fn every_hex_dump_gives_its_bytes() {
    let words = |row: &[u8], size: usize, gap: &str| {
        let word = |word: &[u8]| word.iter().rev().fold(gap.to_owned(), |text, byte| text + &format!("{byte:02x}"));
        row.chunks(size).map(word).collect::<String>()
    };
    let certutil = |row: &[u8]| {
        let (left, right) = row.split_at(row.len().min(8));
        // Its column of text may look like more bytes.
        format!(
            "{:48}   {}",
            format!("{} {}", words(left, 1, " ").trim(), words(right, 1, " ")),
            "ab".repeat(row.len() / 2)
        )
    };
    let repeating =
        dxlens_stress::hostile::container(&[(b"DXIL", [vec![7; 200], vec![0; 70_000], vec![1; 6]].concat())]);
    for shader in SHADERS.map(bytes).into_iter().chain([repeating]) {
        for text in [
            dump(&shader, false, |at, row| format!("{at:04x}\t{}", certutil(row))),
            dump(&shader, false, |_, row| format!("\t{}", certutil(row))),
            dump(&shader, false, |at, row| format!("{at:07x}{}", words(row, 2, "    "))),
            dump(&shader, true, |at, row| format!("{at:07x}{}", words(row, 2, " "))),
            dump(&shader, true, |at, row| format!("{at:07o}{}", words(row, 2, " "))),
            dump(&shader, true, |at, row| format!("{at:08x}:{}", words(row, 4, " "))),
        ] {
            let text = format!("$ dump shader.cso\n{text}\n$ ");
            assert!(shaders_in(text.as_bytes()).into_iter().map(|found| found.1).eq([shader.clone()]), "{text:.300}");
        }
    }
}

#[test]
fn a_start_that_looks_like_a_shader_by_chance_hides_nothing() {
    let shader = bytes(SHADERS[0]);
    let mut starts = vec![b"\0\x02\xff\xff\xff\xff\xff\xff".to_vec()];
    starts.extend((0..60).flat_map(|length| [0, 0x41, 0xff].map(|byte| [&b"DXBC"[..], &vec![byte; length]].concat())));
    for start in starts {
        let file = [&start[..], &shader].concat();
        assert!(start[0] == 0 || !intake::is_single(&file[..40], file.len() as u64));
        let picked = intake::pick(&file.as_slice(), None).unwrap();
        assert!(picked.origin.offset == start.len() as u64 && picked.bytes == shader, "{start:x?}");
    }
    let note = format!("DXBC of the vertex shader, as you asked:\n\n{}\n", BASE64_STANDARD.encode(&shader));
    assert_eq!(intake::extract(note.as_bytes()).unwrap(), shader);
    // One damaged field does not make a header a false start, though a whole container lies inside.
    for field in [20, 24, 28, 32] {
        let mut outer = dxlens_stress::hostile::container(&[(b"PRIV", shader.clone())]);
        outer[field..field + 4].fill(0x7f);
        assert_eq!(shaders_in(&outer)[0].0.offset, 0, "{field}");
    }
}

#[test]
fn a_cut_off_file_is_called_so() {
    let zipped = archive(&[Entry::deflated("a.cso", &bytes(SHADERS[0]))]);
    let names = ["dxil/ps_header.h", "dxbc/mesh_ps40.h", "dxil/ps_debug_separate.pdb", "dxil/lib_auto_space.refl"];
    for (number, file) in SHADERS.into_iter().chain(names).map(bytes).chain([zipped]).enumerate() {
        for length in [100, file.len() / 8, file.len() / 3, file.len() / 2] {
            let said = complaints(&file[..length]);
            assert!(said.contains("cut off") || said.contains("is truncated"), "{number} at {length}: {said}");
        }
    }
    let effect = bytes("dxbc/glow_fx40.cso");
    assert!(walk(&effect[..effect.len() - 4]).1[0].1.message().contains("effect is cut off"));
}

#[test]
fn other_kinds_of_file_are_named() {
    let words = [0x0723_0203_u32, 0x10000, 0x8000b, 13, 0, 0x20011, 1, 0x3000e, 0, 1];
    let spir_v = words.map(u32::to_le_bytes).concat();
    let array = |bytes: &[u8]| format!("const unsigned char code[] = {bytes:?};");
    for (text, name) in [
        (array(&spir_v), "SPIR-V"),
        (format!("static const uint32_t code[] = {words:#x?};"), "SPIR-V"),
        (format!("{{ \"code\": \"{}\" }}", BASE64_STANDARD.encode(&spir_v)), "SPIR-V"),
        (BASE64_STANDARD.encode(gzip(&spir_v)), "SPIR-V"),
        ("#include <vector>\nstruct Vertex { float4 position; };".into(), "C++"),
        ("void Draw(ID3D11Texture2D* target, XMFLOAT4 color) {}".into(), "C++"),
        ("auto source = std::string(\"float4 main() : SV_Target\");".into(), "C++"),
        ("int csv_rows; void Unregister(int row);".into(), "not a compiled"),
        ("// Matches the XMFLOAT4 in std::vector.\n#include <common.hlsli>\nfloat4 tint;".into(), "HLSL"),
        ("RWTexture2D<uint> counts; /* ID3D12Resource */".into(), "HLSL"),
    ] {
        let said = complaints(text.as_bytes());
        assert!(said.contains(name), "{text}: {said}");
    }
    // A header for several APIs gives what is ours, and no complaint.
    let shader = bytes(SHADERS[0]);
    assert_holds((array(&spir_v) + &array(&shader)).as_bytes(), &[("code", &shader)]);
}

#[test]
fn what_the_compilers_print_holds_no_shader_and_no_error() {
    let files = ["dxil", "dxbc", "d3d9"].into_iter().flat_map(|folder| files_under(&path(folder)));
    let mut count = 0;
    for file in files.filter(|file| file.extension().is_some_and(|found| found == "txt")) {
        let (shaders, failures) = walk(&std::fs::read(&file).unwrap());
        // With static samplers alone, `dxa -dumprs` happens to print HLSL.
        assert!(
            failures.is_empty() && (shaders.is_empty() || file.ends_with("rootsig_samplers.rootsig.txt")),
            "{file:?}"
        );
        count += 1;
    }
    assert!(count > 100);
    assert_eq!(walk(b"RootFlags(0), CBV(x0),").1.len(), 1, "a mistake in a root signature is still one");
}
