//! The forms in which users hold shaders. Each must give back the very bytes that were put in.

use std::{cell::Cell, io, ops::ControlFlow};

use base64::{Engine, prelude::*};
use dxlens::{
    Error, ErrorKind,
    intake::{self, Source},
};

use crate::support::{
    bytes, read, shaders_in,
    zip::{Entry, archive},
};

/// One of each generation.
const SHADERS: [&str; 3] = ["dxil/vs_fullscreen.cso", "dxbc/mesh_ps40.cso", "d3d9/water_ps20.cso"];

fn lines(items: impl Iterator<Item = String>, each: usize, between: &str, end: &str) -> String {
    items.collect::<Vec<_>>().chunks(each).map(|line| line.join(between)).collect::<Vec<_>>().join(end)
}

fn numbers(shader: &[u8], write: fn(&u8) -> String, end: &str) -> String {
    lines(shader.iter().map(write), 12, ", ", end)
}

fn hex(byte: &u8) -> String {
    format!("0x{byte:02x}")
}

fn c_array(name: &str, shader: &[u8]) -> String {
    format!("static const unsigned char {name}[{}] = {{\n{}\n}};\n", shader.len(), numbers(shader, hex, ",\n"))
}

/// Texts that spell out a shader, each with the name that it gives it.
fn texts(shader: &[u8]) -> Vec<(String, Option<&'static str>)> {
    let words = shader.as_chunks().0.iter().map(|&word| format!("0x{:08X}u", u32::from_le_bytes(word)));
    let (digits, base64) = (|| shader.iter().map(|byte| format!("{byte:02x}")), BASE64_STANDARD.encode(shader));
    let wrapped = |end| lines(base64.chars().map(String::from), 76, "", end);
    let dump = shader.chunks(16).zip((0..).step_by(16)).map(|(row, offset)| {
        format!("{offset:08x}: {}  ................\n", lines(row.iter().map(|byte| format!("{byte:02x}")), 2, "", " "))
    });
    vec![
        (c_array("g_main", shader), Some("g_main")),
        (
            format!(
                "const BYTE g_main[] =\n{{\n{}\n}};",
                numbers(shader, |byte| format!("{byte:3}"), ", // 1, 2 }}\n")
            ),
            Some("g_main"),
        ),
        (format!("uint8_t g_main[]={{{},}};", numbers(shader, hex, ", /* 0x10, {\n } */")), Some("g_main")),
        (format!("const DWORD code[] = {{ {} }};", lines(words, 6, ", ", ",\n")), Some("code")),
        (
            format!(
                "class A {{ static readonly byte[] Blit = new byte[] {{ {} }}; }}",
                numbers(shader, u8::to_string, ",\n")
            ),
            Some("Blit"),
        ),
        (
            format!(
                "pub const BLIT: [u8; {}] = [{}];",
                shader.len(),
                numbers(shader, |byte| format!("{byte}u8"), ",\n")
            ),
            Some("BLIT"),
        ),
        (numbers(shader, hex, ",\n"), None),
        (base64.clone(), None),
        (format!("  {}\n\n", wrapped("\n")), None),
        (BASE64_URL_SAFE_NO_PAD.encode(shader), None),
        (format!("{{ \"size\": 12, \"bytecode\": \"{}\" }}", base64.replace('/', "\\/")), Some("bytecode")),
        (format!("name: blit\nbytecode: !!binary |\n  {}\nstage: pixel\n", wrapped("\n  ")), Some("bytecode")),
        (digits().collect(), None),
        (lines(digits(), 16, " ", "\n").to_uppercase(), None),
        (format!("{{ \"hex\": \"{}\" }}", digits().collect::<String>()), Some("hex")),
        (dump.collect(), None),
    ]
}

/// A text as editors and shells save it.
fn encodings(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |write: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(write).collect();
    [
        text.into(),
        text.replace('\n', "\r").into(),
        windows.clone().into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ]
}

fn failures(file: &[u8]) -> Vec<(String, Error)> {
    let mut all = Vec::new();
    intake::walk(&file, &mut |found| {
        all.extend(found.bytes.err().filter(|_| !found.is_unrelated).map(|error| (found.origin.label(), error)));
        ControlFlow::Continue(())
    });
    all
}

#[test]
fn every_text_gives_the_bytes_that_it_spells() {
    for shader in SHADERS.map(bytes) {
        for (text, name) in texts(&shader) {
            for file in encodings(&text) {
                let found: Vec<_> =
                    shaders_in(&file).into_iter().map(|(origin, bytes)| (origin.array, bytes == shader)).collect();
                assert_eq!(found, [(name.map(String::from), true)], "{text:.200}");
            }
        }
    }
}

#[test]
fn the_compilers_headers_give_the_report_of_their_binaries() {
    for name in ["dxil/ps_header", "dxbc/mesh_ps40"] {
        let mut ours = dxlens::open(&bytes(&format!("{name}.h"))).unwrap();
        assert!(ours.origin.array.take().is_some_and(|name| name.starts_with("g_")));
        assert_eq!(ours, read(&bytes(&format!("{name}.cso"))));
    }
}

#[test]
fn arrays_keep_their_names_and_may_hold_a_wrapper() {
    let [a, b, c] = SHADERS.map(bytes);
    let wrapped = [b"FSH\x0b\0\0\0\0\x01\0\x05u_fog", &b[..], &[0; 5]].concat();
    let text =
        [c_array("first", &a), c_array("font", &[7; 300]), c_array("second", &wrapped), c_array("third", &c)].concat();
    let found: Vec<_> =
        shaders_in(text.as_bytes()).into_iter().map(|(origin, bytes)| (origin.label(), bytes)).collect();
    assert_eq!(found, [("first".into(), a), ("second @ 16".into(), b.clone()), ("third".into(), c)]);

    let first = dxlens::open(text.as_bytes()).unwrap();
    assert!(first.diagnostics.iter().any(|note| note.message.contains("several shaders")));
    assert_eq!(intake::pick(&text.as_bytes(), Some(1)).unwrap().bytes, b);
    assert!(intake::pick(&text.as_bytes(), Some(3)).unwrap_err().message().contains("holds 3"));
}

#[test]
fn shaders_are_found_at_any_offset_and_chance_is_not() {
    let (mut random, mut file, mut expected) = (fastrand::Rng::with_seed(1), b"MZ\x90\0".to_vec(), Vec::new());
    for shader in SHADERS.map(bytes) {
        file.extend(
            b"DXBC and \x00\x02\xff\xff occur by chance".iter().copied().chain((0..1001).map(|_| random.u8(..))),
        );
        expected.push((file.len() as u64, shader.clone()));
        file.extend(shader);
    }
    assert_eq!(
        shaders_in(&file).into_iter().map(|(origin, bytes)| (origin.offset, bytes)).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn effects_give_the_shaders_that_their_sources_compile() {
    let (old, new) = (&["ps_2_0", "vs_2_0"][..], &["ps_5_0", "vs_5_0"]);
    for (name, compiled) in
        [("d3d9/pulse_fx20", old), ("dxbc/glow_fx40", &["ps_4_0", "vs_4_0"]), ("dxbc/glow_fx50", new)]
    {
        let mut ours: Vec<_> =
            shaders_in(&bytes(&format!("{name}.cso"))).iter().filter_map(|found| read(&found.1).profile).collect();
        ours.sort();
        assert_eq!(ours, compiled, "{name}");
    }
}

#[test]
fn a_zip_gives_paths_and_each_shader_can_be_read_again() {
    let [a, b, c] = SHADERS.map(bytes);
    let header = c_array("one", &a) + &c_array("two", &c);
    let inner = archive(&[Entry::deflated("deep.cso", &b)]);
    let file = archive(&[
        Entry::stored("shaders/", b""),
        Entry::stored("shaders/a.cso", &a),
        Entry::deflated("shaders\\b.cso", &b),
        Entry::deflated("readme.txt", b"Open these with care."),
        Entry::stored("__MACOSX/shaders/._a.cso", &a),
        Entry::deflated("both.h", header.as_bytes()),
        Entry::deflated("inner.zip", &inner),
    ]);
    let mut found = Vec::new();
    intake::walk(&file.as_slice(), &mut |each| {
        if let Ok(bytes) = each.bytes {
            let range = each.place.range();
            assert_eq!(each.place.read(&file[range.start as usize..range.end as usize]).unwrap(), bytes);
            found.push((each.origin.label(), bytes.to_vec()));
        }
        ControlFlow::Continue(())
    });
    let expected = [
        ("shaders/a.cso", &a),
        ("shaders/b.cso", &b),
        ("both.h › one", &a),
        ("both.h › two", &c),
        ("inner.zip/deep.cso", &b),
    ];
    assert_eq!(found, expected.map(|(label, bytes)| (label.to_owned(), bytes.clone())));
    assert_eq!(failures(&file), []);
}

#[test]
fn a_bad_entry_is_named_and_the_rest_go_on() {
    let shader = bytes(SHADERS[0]);
    let entry = |path| Entry::deflated(path, &shader);
    let nested = (0..2).fold(shader.clone(), |inner, _| archive(&[Entry::stored("in", &inner)]));
    let file = archive(&[
        Entry { checksum: 1, ..entry("checksum") },
        Entry { flags: 1, ..entry("encrypted") },
        Entry { method: 14, ..entry("Deflate") },
        Entry { size: 100, ..entry("more than the 100 bytes") },
        Entry { size: 1 << 30, ..entry("INFLATION") },
        Entry::stored("SPIR-V", b"\x03\x02\x23\x07\0\0\x01\0"),
        Entry::stored("7-Zip", b"7z\xbc\xaf\x27\x1c\0\x04"),
        Entry::stored("ARCHIVE_NESTING", &nested),
        entry("good"),
    ]);
    let failed = failures(&file);
    assert_eq!(failed.len(), 8, "{failed:?}");
    // Each entry is called what its error must say.
    for (path, error) in failed {
        assert!(error.message().contains(path.trim_end_matches("/in")), "{path}: {error}");
    }
    assert_eq!(shaders_in(&file).len(), 1);
    assert!(dxlens::open(&file[..file.len() / 2]).unwrap_err().message().contains("cut off"));
}

#[test]
fn an_archive_that_inflates_without_end_is_refused_before_it_is_inflated() {
    // These entries could not be inflated at all, so an attempt would give another error.
    let entries: Vec<_> =
        (0..100).map(|_| Entry { size: 200 << 20, method: 8, ..Entry::stored("zeros", &[0xff; 99]) }).collect();
    let [(_, error)] = &failures(&archive(&entries))[..] else { panic!("not one refusal") };
    assert!(error.kind() == ErrorKind::Limit && error.message().contains("INFLATION"), "{error}");
}

/// A large file of zeros with one shader across the end of a slice.
struct Sparse {
    size: u64,
    at: u64,
    shader: Vec<u8>,
    longest_read: Cell<usize>,
}

impl Source for Sparse {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.longest_read.set(self.longest_read.get().max(buffer.len()));
        buffer.fill(0);
        for (at, &byte) in (self.at..).zip(&self.shader) {
            at.checked_sub(offset).and_then(|at| buffer.get_mut(at as usize)).into_iter().for_each(|slot| *slot = byte);
        }
        Ok(())
    }
}

#[test]
fn a_pack_is_read_in_slices() {
    for at in [(4 << 20) - 2, (8 << 20) - 700] {
        let pack = Sparse { size: 12 << 20, at, shader: bytes(SHADERS[0]), longest_read: Cell::new(0) };
        let picked = intake::pick(&pack, None).unwrap();
        assert_eq!((picked.origin.offset, &picked.bytes), (at, &pack.shader));
        assert!(pack.longest_read.get() <= 4 << 20);
        let huge = Sparse { size: 17 << 30, longest_read: Cell::new(0), ..pack };
        assert!(intake::pick(&huge, None).unwrap_err().message().contains("PACK_BYTES"));
        assert_eq!(huge.longest_read.get(), 0);
    }
}
