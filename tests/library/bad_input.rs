//! Files that are empty, cut short, damaged or not shaders at all.

use dxlens::{ErrorKind, Severity, Shader};

use crate::support::{bytes, program, read};

#[test]
fn foreign_files_are_refused_by_name() {
    let files: [(&[u8], &str); 4] = [
        (b"", "empty"),
        (b"\x03\x02\x23\x07\x00\x00\x01\x00\x00\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00", "SPIR-V"),
        (b"float4 main(float4 p : SV_Position) : SV_Target { return p; }\n", "HLSL"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", "LFS"),
    ];
    for (bytes, cause) in files {
        let error = dxlens::open(bytes).expect_err(cause);
        assert!(error.message().contains(cause), "{error}");
    }
    assert_eq!(dxlens::open(&[0xa5; 256]).unwrap_err().kind(), ErrorKind::Foreign);
}

#[test]
fn every_truncation_is_reported() {
    let bytes = bytes("dxil/hs_tri.cso");
    for length in 4..bytes.len() {
        match Shader::read(&bytes[..length]) {
            Ok(shader) => assert!(shader.has_errors(), "cut at {length}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Truncated, "cut at {length}: {error}"),
        }
    }
}

#[test]
fn a_damaged_part_costs_that_part_alone() {
    let whole = &program("forward_ps").shader;
    let registers = |shader: &Shader| shader.bindings.iter().map(|binding| binding.registers()).collect::<Vec<_>>();
    let inputs = |shader: &Shader| {
        let mut places: Vec<_> =
            shader.entries[0].inputs.iter().map(|element| (element.register, element.column)).collect();
        places.sort();
        places
    };
    for name in ["ISG1", "OSG1", "STAT", "DXIL"] {
        let part = whole.part(name).unwrap();
        let mut bytes = bytes("dxil/forward_ps.cso");
        // A module keeps its headers, so that it is still taken for one.
        let start = if name.ends_with('1') { 0 } else { 28 };
        bytes[part.offset + start..part.offset + part.size].fill(0xff);
        let shader = read(&bytes);
        let errors: Vec<_> =
            shader.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect();
        assert_eq!(errors.iter().map(|error| error.part.as_deref()).collect::<Vec<_>>(), [Some(name)]);
        assert!((part.offset..=part.offset + part.size).contains(&errors[0].offset.unwrap()), "{errors:?}");
        assert_eq!(
            (&shader.profile, &shader.hash, &shader.parts),
            (&whole.profile, &whole.hash, &whole.parts),
            "{name}"
        );
        assert_eq!((registers(&shader), inputs(&shader)), (registers(whole), inputs(whole)), "{name}");
        if name != "STAT" {
            assert_eq!(shader.buffers, whole.buffers, "{name}");
        }
    }
}

#[test]
fn no_changed_byte_panics() {
    for name in ["cs_language2021", "cs_counters", "hs_tri", "lib_mixed_entries"] {
        let mut bytes = bytes(&format!("dxil/{name}.cso"));
        let mut reported = 0;
        for at in 0..bytes.len() {
            let flip = 1 << (at % 8);
            bytes[at] ^= flip;
            reported += usize::from(Shader::read(&bytes).map_or(true, |shader| shader.has_errors()));
            bytes[at] ^= flip;
        }
        assert!(reported > 100, "{name}: only {reported} changes were noticed");
    }
}
