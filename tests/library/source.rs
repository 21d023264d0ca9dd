//! Embedded source, PDBs, and the pieces of a shader that come without a container.

use dxlens::{Shader, container::Container, shader::Form};

use crate::support::{bytes, program, read, with_part};

fn open(name: &str) -> Shader {
    let shader = dxlens::open(&bytes(&format!("dxil/{name}"))).unwrap();
    assert!(!shader.has_errors(), "{name}: {:?}", shader.diagnostics);
    shader
}

fn original(name: &str) -> String {
    String::from_utf8(bytes(&format!("src/dxc/{name}"))).unwrap()
}

#[test]
fn every_form_gives_the_files_that_were_compiled() {
    let forms = ["embedded.cso", "embedded.old.cso", "private_pdb.cso", "separate.pdb", "separate.old.pdb", "slim.pdb"];
    for form in forms {
        let source = open(&format!("ps_debug_{form}")).source.expect(form);
        let [main, included] = source.files.as_slice() else { panic!("{form}: {:?}", source.files) };
        assert!(main.name.ends_with("containers.hlsl") && included.name.ends_with("tonemap.hlsli"), "{form}");
        assert_eq!(included.text, original("include/tonemap.hlsli"), "{form}");
        assert_eq!(main.text, original("containers.hlsl"), "{form}");
        assert!(source.arguments.windows(2).any(|pair| pair == ["-T", "ps_6_0"]), "{form}: {:?}", source.arguments);
        assert_eq!(source.defines, if form.starts_with("embedded") { vec!["WHITE=6.5"] } else { vec![] }, "{form}");
    }
}

#[test]
fn a_pdb_is_not_called_unsigned_and_names_its_compiler() {
    let pdb = open("ps_debug_slim.pdb");
    assert_eq!((pdb.form, pdb.digest, pdb.diagnostics), (Form::Pdb, None, vec![]));
    assert_eq!(pdb.compiler_version.unwrap().version.to_string(), "1.9");
}

#[test]
fn a_pdb_is_matched_by_hash_and_restores_stripped_names() {
    let whole = &program("ps_debug_separate").shader;
    let mut stripped = read(&with_part(&bytes("dxil/ps_debug_separate.cso"), "STAT", &[]));
    assert!(stripped.source.is_none() && stripped.bindings.iter().all(|binding| binding.name.is_none()));
    assert!(stripped.attach_pdb(&open("ps_debug_separate.old.pdb")).is_err());
    stripped.attach_pdb(&open("ps_debug_separate.pdb")).unwrap();
    assert!(stripped.source.is_some());
    assert_eq!(stripped.bindings, whole.bindings);
    let mut fields = whole.buffers[0].fields.clone();
    fields.iter_mut().for_each(|field| field.used = None);
    assert_eq!(stripped.buffers[0].fields, fields);
}

#[test]
fn reflection_blobs_and_bare_modules_give_the_interface() {
    let names = |shader: &Shader| {
        shader.bindings.iter().map(|found| (found.name.clone(), found.registers())).collect::<Vec<_>>()
    };
    for name in ["ps_tonemap", "lib_auto_space"] {
        let (blob, whole) = (open(&format!("{name}.refl")), &program(name).shader);
        assert_eq!((blob.form, names(&blob), &blob.buffers), (Form::Reflection, names(whole), &whole.buffers));
        assert_eq!(blob.functions, whole.functions);
    }
    let bytes = bytes("dxil/ps_keep_reflect.cso");
    let part = *Container::parse(&bytes).unwrap().part(b"DXIL").unwrap();
    for piece in [part.data, part.bitcode().unwrap().0] {
        let shader = dxlens::open(piece).unwrap();
        assert_eq!((shader.form, names(&shader)), (Form::Bitcode, names(&program("ps_keep_reflect").shader)));
        assert_eq!((shader.profile.as_deref(), shader.diagnostics), (Some("ps_6_0"), vec![]));
    }
}

/// No compiler at hand writes `PDBI`, so this one follows `RDAT_PdbInfoTypes.inl`.
#[test]
fn pdb_info_gives_files_and_arguments() {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let tables = [
        (1, b"a.hlsl\0void f();\0D\0X=1\0\0".to_vec()),
        (2, words(&[2, 17, 19])),
        (0x1_0002, words(&[1, 8, 0, 7])),
        (0x1_0001, words(&[1, 12, u32::MAX, u32::MAX, 0])),
    ];
    let (mut data, mut body) = (words(&[0x10, 4]), Vec::new());
    for (kind, table) in tables {
        data.extend(words(&[24 + body.len() as u32]));
        body.extend([words(&[kind, table.len() as u32]), table].concat());
    }
    data.extend(body);
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&data, 6);
    let part = [words(&[1 << 16, packed.len() as u32, data.len() as u32]), packed].concat();
    let source = read(&with_part(&bytes("dxil/ps_tonemap.cso"), "PDBI", &part)).source.unwrap();
    assert_eq!((source.files[0].name.as_str(), source.files[0].text.as_str()), ("a.hlsl", "void f();"));
    assert_eq!((source.defines, source.arguments), (vec!["X=1".into()], vec!["-D".into(), "X=1".into()]));
}

#[test]
fn every_cut_of_a_pdb_is_an_error_or_whole() {
    let (bytes, whole) = (bytes("dxil/ps_debug_slim.pdb"), open("ps_debug_slim.pdb"));
    for length in (32..bytes.len()).step_by(61) {
        assert!(dxlens::open(&bytes[..length]).map_or(true, |shader| shader == whole), "cut at {length}");
    }
}
