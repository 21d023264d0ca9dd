//! Reading, writing, printing and parsing root signatures.

use dxlens::{
    container::Container,
    root_signature::{RootSignatureVersion as Version, *},
};

use crate::support::{Comparison, bytes, files_under, path, program, read};

/// The name, bytes and `RTS0` part of every fixture that has one.
fn stored() -> Vec<(String, Vec<u8>, Vec<u8>)> {
    let found = files_under(&path("")).into_iter().filter_map(|file| {
        let bytes = std::fs::read(&file).unwrap();
        let part = Container::parse(&bytes).ok()?.part(b"RTS0")?.data.to_vec();
        Some((file.display().to_string(), bytes, part))
    });
    found.collect()
}

fn source() -> String {
    String::from_utf8(bytes("src/dxc/root_signatures.hlsl")).unwrap()
}

#[test]
fn the_compilers_bytes_come_back_from_the_writer_and_from_the_text() {
    let mut compare = Comparison::default();
    for (name, file, part) in stored() {
        let root = RootSignature::from_bytes(&part).unwrap();
        compare.equal(&name, (root.to_bytes(), root.serialized_size()), (part.clone(), part.len()));
        for text in [root.to_string(), root.to_define("RS")] {
            let mut parsed: RootSignature = text.parse().unwrap();
            parsed.convert(root.version);
            compare.equal(&text, parsed.to_bytes(), part.clone());
        }
        if file.len() == part.len() + 44 && root.version != Version::V1_2 {
            compare.equal(&name, root.to_container(), file);
        }
    }
    compare.finish(150);
}

#[test]
fn the_hlsl_that_dxc_compiled_gives_its_bytes() {
    for (name, file) in [
        ("Full", "full_1_1"),
        ("Classic", "full_1_0"),
        ("Samplers", "samplers"),
        ("Local", "local"),
        ("Nothing", "empty"),
    ] {
        let mut root = RootSignature::parse(&source(), Some(name)).unwrap();
        assert!(root.convert(if name == "Classic" { Version::V1_0 } else { Version::V1_1 }).is_empty());
        assert_eq!(root.to_container(), bytes(&format!("dxil/rootsig_{file}.cso")), "{name}");
    }
}

/// Every value of obj2yaml's dump, in its order.
fn as_yaml(root: &RootSignature) -> Vec<String> {
    let mut out = Vec::new();
    let mut add = |values: &[&dyn ToString]| out.extend(values.iter().map(|value| value.to_string()));
    let (parameters, samplers) = (&root.parameters, &root.static_samplers);
    add(&[
        &root.version.0,
        &parameters.len(),
        &root.parameters_offset(),
        &samplers.len(),
        &root.static_samplers_offset(),
    ]);
    for parameter in parameters {
        add(&[&parameter.kind.to_string().replace("RootConstants", "Constants32Bit"), &parameter.visibility]);
        match parameter.kind {
            ParameterKind::TABLE => add(&[&parameter.ranges.len()]),
            ParameterKind::CONSTANTS => add(&[&parameter.constants, &parameter.space, &parameter.register]),
            _ => add(&[&parameter.space, &parameter.register]),
        }
        parameter.flags.names().iter().for_each(|name| add(&[name]));
        for range in &parameter.ranges {
            let count = range.count.map_or(-1, i64::from);
            add(&[
                &range.kind.to_string().replace("CBV", "CBuffer"),
                &count,
                &range.register,
                &range.space,
                &range.offset.unwrap_or(u32::MAX),
            ]);
            range.flags.names().iter().for_each(|name| add(&[name]));
        }
    }
    for sampler in samplers {
        let max_lod = if sampler.max_lod >= 3.40282e38 { "3.40282e+38".into() } else { sampler.max_lod.to_string() };
        add(&[&sampler.filter, &sampler.address[0], &sampler.address[1], &sampler.address[2], &sampler.mip_lod_bias]);
        add(&[&sampler.max_anisotropy, &sampler.comparison, &sampler.border_color, &sampler.min_lod, &max_lod]);
        add(&[&sampler.register, &sampler.space, &sampler.visibility]);
        sampler.flags.names().iter().for_each(|name| add(&[&format!("SAMPLER_FLAG_{name}")]));
    }
    root.flags.names().iter().for_each(|name| add(&[name]));
    out
}

#[test]
fn every_value_agrees_with_obj2yaml() {
    let simple = |text: &str| text.to_lowercase().replace('_', "");
    let mut compare = Comparison::default();
    for file in files_under(&path("dxil")).iter().filter_map(|file| file.to_str()?.strip_suffix(".llvm.yaml")) {
        let dump = std::fs::read_to_string(format!("{file}.llvm.yaml")).unwrap();
        let pairs = dump
            .lines()
            .filter_map(|line| line.trim_start_matches([' ', '-']).split_once(':'))
            .map(|(key, value)| (key, value.trim()));
        let values = pairs.filter(|&(key, value)| !["", "[]"].contains(&value) && key != "RangesOffset");
        let theirs: Vec<_> = values.map(|(key, value)| simple(if value == "true" { key } else { value })).collect();
        let root = read(&std::fs::read(format!("{file}.cso")).unwrap()).root_signature.unwrap();
        compare.equal(file, as_yaml(&root).iter().map(|value| simple(value)).collect(), theirs);
    }
    compare.finish(7);
}

#[test]
fn subobjects_and_bare_payloads_are_read() {
    let named = &program("lib_raytracing").shader.library_root_signatures;
    let source = String::from_utf8(bytes("src/dxc/raytracing.hlsl")).unwrap();
    assert_eq!(
        named.iter().map(|found| (found.name.as_str(), found.local)).collect::<Vec<_>>(),
        [("GlobalRS", false), ("MaterialRS", true)]
    );
    for found in named {
        assert_eq!(found.root_signature, RootSignature::parse(&source, Some(&found.name)).unwrap());
    }
    for (name, file, part) in stored() {
        assert_eq!(dxlens::open(&part).unwrap().root_signature, read(&file).root_signature, "{name}");
    }
}

#[test]
fn text_opens_however_it_is_pasted_or_saved() {
    let expected = "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), CBV(b1, space = 2), StaticSampler(s0, maxLOD = 2.5)"
        .parse::<RootSignature>()
        .unwrap();
    let forms = [
        "\u{feff}rootflags(deny_hull_shader_root_access), // why\r\ncbv(SPACE=2, B1), /* a\r\nb */ staticsampler(s0, maxlod=2.5f),\r\n",
        "#define A \"CBV(b1, \" /* b */ \"space=2),\"\r\n#define RS \"RootFlags(DENY_HULL_SHADER_ROOT_ACCESS),\" \\ \r\n A \"StaticSampler(s0, maxLOD=2.5)\"",
        "[RootSignature(\"RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), \\\n CBV(b1, space = 0x2),\"\n \"StaticSampler(s0, maxLOD = 25e-1)\")]",
        "\"RootFlags(DENY_HULL_SHADER_ROOT_ACCESS),\" \\\n\"CBV(b1, space = 2), StaticSampler(s0, maxLOD = +2.5)\"",
    ];
    for form in forms {
        let utf16: Vec<u8> = format!("\u{feff}{}", form.trim_start_matches('\u{feff}'))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [form.as_bytes(), &utf16] {
            assert_eq!(dxlens::open(bytes).map(|shader| shader.root_signature), Ok(Some(expected.clone())), "{form}");
        }
    }
}

#[test]
fn an_error_has_its_line_and_column() {
    let cases = [
        ("CBV(b0),\n  SRV(b1)", "line 2, column 7: expected a t register"),
        ("#define RS \"CBV(b0),\" \\\n    \"UAV(u0, space = x)\"", "line 2, column 22: expected a whole number"),
        ("CBV(b0, space = 1, space = 2)", "line 1, column 20: space is given twice"),
        ("RootConstants(b0)", "line 1, column 1: num32BitConstants is missing"),
        ("CBV(b0) CBV(b1)", "line 1, column 9: expected a comma"),
        ("DescriptorTable(SRV(t0)", "line 1, column 24: expected , or ), but the text ends"),
        ("[RootSignature(\"CBV(b0),\" MORE)]", "line 1, column 27: MORE is not defined"),
    ];
    for (text, expected) in cases {
        let error = text.parse::<RootSignature>().unwrap_err();
        assert!(error.message().starts_with(expected), "{text}: {error}");
    }
    let doubling: String = (1..60).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let error =
        format!("#define M0 \"CBV(b0),\"\n{doubling}[RootSignature(M59)]").parse::<RootSignature>().unwrap_err();
    assert_eq!(error.kind(), dxlens::ErrorKind::Limit);
}

#[test]
fn a_downgrade_says_what_it_drops_and_an_upgrade_keeps_the_meaning() {
    let mut root: RootSignature =
        "CBV(b0, flags = DATA_STATIC), DescriptorTable(Sampler(s1)), StaticSampler(s0, flags = UINT_BORDER_COLOR)"
            .parse()
            .unwrap();
    assert_eq!(
        root.convert(Version::V1_0),
        ["parameter 0 loses DATA_STATIC", "static sampler 0 loses UINT_BORDER_COLOR"]
    );
    assert!(root.convert(Version::V1_1).is_empty());
    assert_eq!(
        root.to_string(),
        "CBV(b0, flags = DATA_VOLATILE),\nDescriptorTable(Sampler(s1, flags = DESCRIPTORS_VOLATILE)),\nStaticSampler(s0)"
    );
}

fn random(rng: &mut fastrand::Rng) -> RootSignature {
    let number = |rng: &mut fastrand::Rng| rng.u32(..u32::MAX) >> rng.u32(..32);
    let float = |rng: &mut fastrand::Rng| {
        Some(f32::from_bits(rng.u32(..))).filter(|value| value.is_finite()).unwrap_or(f32::MAX)
    };
    let mut root = RootSignature::default();
    (root.version, root.flags) = (Version::V1_2, number(rng).into());
    for _ in 0..rng.u32(..6) {
        let mut parameter = Parameter::default();
        (parameter.kind, parameter.visibility) = (rng.u32(..5).into(), rng.u32(..9).into());
        for _ in 0..if parameter.kind == ParameterKind::TABLE { rng.u32(..4) } else { 0 } {
            let mut range = Range::default();
            (range.kind, range.register, range.space, range.flags) =
                (rng.u32(..4).into(), number(rng), number(rng), number(rng).into());
            (range.count, range.offset) = (rng.bool().then(|| number(rng)), rng.bool().then(|| number(rng)));
            parameter.ranges.push(range);
        }
        match parameter.kind {
            ParameterKind::TABLE => {}
            ParameterKind::CONSTANTS => {
                (parameter.register, parameter.space, parameter.constants) = (number(rng), number(rng), number(rng))
            }
            _ => {
                (parameter.register, parameter.space, parameter.flags) = (number(rng), number(rng), number(rng).into())
            }
        }
        root.parameters.push(parameter);
    }
    for _ in 0..rng.u32(..3) {
        let mut sampler = StaticSampler::default();
        (sampler.register, sampler.space, sampler.max_anisotropy) = (number(rng), number(rng), number(rng));
        (sampler.filter, sampler.address) =
            (rng.choice(Filter::NAMES).unwrap().0.into(), [(); 3].map(|()| rng.u32(..7).into()));
        (sampler.comparison, sampler.border_color, sampler.flags) =
            (rng.u32(..10).into(), rng.u32(..6).into(), rng.u32(..4).into());
        (sampler.mip_lod_bias, sampler.min_lod, sampler.max_lod) = (float(rng), float(rng), float(rng));
        root.static_samplers.push(sampler);
    }
    root.convert(rng.u32(1..4).into());
    root
}

#[test]
fn writing_then_reading_and_printing_then_parsing_change_nothing() {
    for seed in 0..1000 {
        let root = random(&mut fastrand::Rng::with_seed(seed));
        assert_eq!(read(&root.to_container()).root_signature.as_ref(), Some(&root), "seed {seed}");
        let mut parsed: RootSignature = root.to_string().parse().unwrap_or_else(|error| panic!("{root}: {error}"));
        parsed.version = root.version;
        assert_eq!(parsed, root, "seed {seed}");
    }
}
