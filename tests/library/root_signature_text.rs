//! Root signatures in source text: where they are found, which is taken, and what is said of them.

use dxlens::{
    ShaderFile,
    root_signature::{RootSignature, RootSignatureVersion},
};

/// The root signature that `check` takes of a text, and the messages about it. Or else the error.
fn read(text: impl AsRef<[u8]>, name: Option<&str>) -> Result<(String, String), String> {
    let files = ShaderFile::pipeline_members(&text.as_ref(), &[], name).map_err(|error| error.to_string())?;
    let [file] = &files[..] else { panic!("{} files", files.len()) };
    let messages = file.shader().diagnostics.iter().map(|found| format!("{}\n", found.message));
    Ok((file.shader().root_signature.as_ref().unwrap().to_string().replace('\n', " "), messages.collect()))
}

const MAIN: &str = "float4 main() : SV_Target { return 0; }\n";

#[test]
fn each_way_to_write_one_gives_it_without_a_warning() {
    for text in [
        "#define N 2\n#if N > 2\n#define RS \"UAV(u0)\"\n#elif defined(N)\n#define RS \"CBV(b2), SRV(t0)\"\n#endif",
        "#define S(x) #x\n#define VIEW(kind, letter, n) S(kind(letter##n))\n#define RS VIEW(CBV, b, 2) \", \" VIEW(SRV, t, 0)",
        "#define S(...) #__VA_ARGS__\n[RootSignature(S(CBV(b2), SRV(t0)))]\nvoid main() {}",
        "#ifdef __hlsl_dx_compiler\n#define RS \"CBV(b2), SRV(t0)\"\n#endif",
        "CBV(b2),\n#if 0\nUAV(u0),\n#endif\nSRV(t0)",
        "CBV(b2), // a comment\rSRV(t0)\r",
        "#define RS \\\r\"CBV(b2),\" \\\r\"SRV(t0)\" // a comment\r#define OTHER 1\r",
        "#include <string>\nvoid f() { log(\"no \\\"CBV\\\" here\"); const char* rs = \"CBV(b2),\\n\"\n \"\\tSRV(t0)\"; }",
        "constexpr char rs[] = R\"(\n  CBV(b2),\n  SRV(t0)\n)\";",
        "auto rs = LR\"rs(CBV(b2), SRV(t0))rs\"sv;",
        "auto source = R\"hlsl(\n#define RS \"CBV(b2), SRV(t0)\"\n[RootSignature(RS)] void main() {}\n)hlsl\";",
        "const char* source = \"#define RS \\\"CBV(b2), SRV(t0)\\\"\\n\";",
        "It's this one:\n\n```hlsl\n#define RS \"CBV(b2), SRV(t0)\"\n```\n# Why? {\n",
        "```\r\nCBV(b2),\r\nSRV(t0)\r\n```",
        "`CBV(b2), SRV(t0)`",
        "/*\n```\nUAV(u0)\n```\n*/\n#define RS \"CBV(b2), SRV(t0)\"",
        // DXC takes a comma at the very end, and only there.
        "#define RS \"CBV(b2), SRV(t0),\"",
        // Pieces are no candidates, even those that a condition leaves unused.
        "#define A \"CBV(b2)\"\n#define B \"SRV(t0)\"\n#define C \"UAV(u0)\"\n#if X\n#define RS A \",\" C\n#else\n#define RS A \",\" B\n#endif",
        "#define A \"CBV(b2)\"\n[RootSignature(A \", SRV(t0)\")] void one() {}\n[RootSignature(A \", SRV(t0)\")] void two() {}",
    ] {
        assert_eq!(read(text, None), Ok(("CBV(b2), SRV(t0)".into(), String::new())), "{text}");
    }
}

#[test]
fn of_several_none_is_taken_unasked() {
    for (text, names, second) in [
        ("#define F \"RootFlags(0), \"\n#define A F \"CBV(b0)\"\n#define B F \"CBV(b1)\"", "A, B.", "B"),
        ("const char* a = \"CBV(b0)\";\nstd::string b(\"CBV(b1)\");", "a, b.", "b"),
        (
            "[RootSignature(\"CBV(b0)\")] void a() {}\n[RootSignature(\"CBV(b1)\")][numthreads(1, 1, 1)] void b() {}",
            "a, b.",
            "b",
        ),
        (
            "#define A \"CBV(b0)\"\n#define B \"CBV(b1)\"\n[RootSignature(A)] void a() {}\n[RootSignature(B)] void b() {}",
            "A, B.",
            "b",
        ),
        ("GlobalRootSignature A = { \"CBV(b0)\" };\nGlobalRootSignature B = { \"CBV(b1)\" };", "A, B.", "B"),
        ("const char* all[] = {\n\"CBV(b0)\",\n\"CBV(b1)\" };", "all, line-3.", "line-3"),
        ("#define A \"CBV(b0\"\n#define B \"CBV(b1)\"", "A, B.", "B"),
    ] {
        assert!(
            read(text, None).unwrap_err().contains(&format!("several root signatures: {names}")),
            "{text}: {:?}",
            read(text, None)
        );
        assert!(RootSignature::parse(text, None).is_err(), "{text}");
        assert_eq!(read(text, Some(second)), Ok(("CBV(b1)".into(), String::new())), "{text}");
        assert!(read(text, Some("C")).unwrap_err().contains("does not define C"), "{text}");
    }
    let text = "#define A \"CBV(b0)\"\n#define B \"CBV(b1)\"\n";
    let used = read(format!("{text}[RootSignature(B)] {MAIN}"), None);
    assert_eq!(used, Ok(("CBV(b1)".into(), "B was taken. The text also defines A\n".into())));
    let first = dxlens::open(text.as_bytes()).unwrap();
    assert_eq!((first.origin.array.as_deref(), first.diagnostics[0].code), (Some("A"), "several-shaders"));
    assert!(read("CBV(b0)", Some("A")).is_err());
}

/// DXC refused each of these, but for the last three, which it reads as we do.
#[test]
fn what_dxc_refuses_is_read_with_a_warning() {
    for (string, warning) in [
        ("CBV(b0,)", "column 19: DXC refuses a trailing comma"),
        ("DescriptorTable(SRV(t0),)", "DXC refuses a trailing comma"),
        ("CBV(b0, space = 0x10)", "column 29: DXC refuses a hexadecimal number"),
        ("DescriptorTable(SRV(t0, numDescriptors = 0XF))", "DXC refuses a hexadecimal number"),
        ("CBV(B0)", "DXC refuses a register with a capital"),
        ("RootFlags(1)", "DXC refuses a number for flags"),
        ("RootFlags(0 | DENY_PIXEL_SHADER_ROOT_ACCESS)", "DXC refuses a number for flags"),
        ("RootFlags()", "DXC refuses empty parentheses"),
        ("CBV(b0, visibility = 5)", "DXC refuses a number in place of a name"),
        ("CBV(b0) /* a */, SRV(t0)", "column 21: DXC refuses a comment"),
        ("CBV(b0),\\nSRV(t0)", "DXC refuses an escape"),
        ("CBV(b0),\nSRV(t0)", "DXC refuses a string that goes on"),
        ("CBV(\" ## \"b0)", "DXC refuses a ##"),
        ("StaticSampler(s0, maxLOD = inf)", "DXC refuses a number that is no finite float"),
        ("StaticSampler(s0, maxLOD = 3.4028235e38)", "DXC refuses a number that is no finite float"),
        ("StaticSampler(s0, flags = 0)", "DXC refuses flags on a static sampler"),
        (
            "CBV(b0)\"\n  \", SRV(t0)",
            "line 2, column 3: these strings are no part of RS, because the line before lacks",
        ),
        ("CBV(b0),\" // a \\\n\"SRV(t0)", "line 2, column 1: this line is no part of RS"),
        ("CBV(b0),\" \\\n// \"UAV(u0),\" \\\n\"SRV(t0)", "line 3, column 1: this line is no part of RS"),
        ("CBV(b0)\"\n#define RS \"CBV(b1)", "line 2, column 9: RS is defined again"),
        ("CBV(b0)\"\n#if __SHADER_TARGET_MAJOR\n#endif\n//", "__SHADER_TARGET_MAJOR depends on the profile"),
    ] {
        let bare = format!("#define RS \"{string}\"\n");
        for text in [format!("{bare}[RootSignature(RS)] {MAIN}"), bare.clone()] {
            let (_, messages) = read(&text, None).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert!(messages.contains(warning) && messages.lines().count() == 1, "{text}: {messages}");
        }
        assert!(dxlens::open(bare.as_bytes()).unwrap().diagnostics[0].message.contains(warning), "{bare}");
    }
}

#[test]
fn what_is_not_whole_is_refused_with_its_cause() {
    for (text, cause) in [
        ("#define RS \"DescriptorTable(SRV(t0), \"\n\"SRV(t1))\"", "the line before lacks its backslash"),
        ("std::string rs = \"CBV(b0)\";\nrs += \", SRV(t0)\";", "put together as the program runs"),
        ("auto rs = std::string(\"CBV(b0)\") + more;", "put together as the program runs"),
        (
            "#include \"common.h\"\n#define RS FLAGS \", CBV(b0)\"",
            "FLAGS is not defined here. Included, but not found: \"common.h\"",
        ),
        ("#include \"common.h\"\n[RootSignature(RS)] void main() {}", "not found: \"common.h\""),
        ("#include \"common.h\"\nfloat4 main() : SV_Target { return 0; }", "not found: \"common.h\""),
        ("const char* rs = \"CBV(b0), \" MORE;", "MORE is not defined here"),
        ("#ifdef FORWARD\n#define RS \"CBV(b0)\"\n#endif", "-D defines one: FORWARD"),
        ("#define RS \"CBV(b0)\"\n#error Set LIGHTS", "line 2, column 1: #error Set LIGHTS"),
        ("```\nCBV(b0),\nSRV(x0)\n```", "line 3, column 5: expected a t register"),
        ("// From a chat\n#define RS “CBV(b0)”", "line 2: the quotation marks are curly"),
        ("CBV(b0),\rSRV(x0)", "line 2, column 5"),
        ("RootFlags(DENY_HULL_SHADER_ROOT_ACCESS, DENY_PIXEL_SHADER_ROOT_ACCESS)", "joined by |"),
    ] {
        assert!(read(text, None).is_err_and(|error| error.contains(cause)), "{text}: {:?}", read(text, None));
    }
}

#[test]
fn a_missing_include_that_could_matter_is_told_and_leaves_the_check_open() {
    let messages = |text: &str| read(format!("{text}\n#define RS \"CBV(b0)\""), None).unwrap().1;
    assert_eq!(messages("#include <d3d12.h>"), "");
    assert!(messages("#include \"config.h\"").contains("not found: \"config.h\""));
    assert!(messages("#include <config.h>\n#if SHADOWS\n#endif").contains("SHADOWS was taken as undefined"));
    let root = dxlens::open(b"#include \"config.h\"\n#define RS \"CBV(b0)\"").unwrap();
    let check = dxlens::analysis::check(&[&root]);
    assert!(check.faults.iter().any(|fault| fault.rule == "root-signature-text"));
    assert!(check.not_checked.iter().any(|skipped| skipped.rule == "root-signature-text"));
}

#[test]
fn a_text_beyond_the_limit_names_it_wherever_the_root_signature_is() {
    let padding = format!("// {}\n", "- ".repeat(500)).repeat(4300);
    for text in [
        format!("{padding}CBV(b0)"),
        format!("CBV(b0)\n{padding}"),
        format!("{padding}[RootSignature(\"CBV(b0)\")] {MAIN}"),
    ] {
        assert!(read(&text, None).unwrap_err().contains("ROOT_TEXT_BYTES"));
        assert!(
            dxlens::root_signature_in_source(&text, None).unwrap().unwrap_err().message().contains("ROOT_TEXT_BYTES")
        );
    }
    let wide = format!("\u{feff}CBV(b0),\n{}SRV(t0)", &padding[..1004 * 2200]);
    assert_eq!(
        read(Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)), None).unwrap().0,
        "CBV(b0), SRV(t0)"
    );
}

#[test]
fn a_copy_of_version_1_0_says_how_to_keep_it() {
    let mut root: RootSignature = "CBV(b0)".parse().unwrap();
    assert!(root.to_define("RS").starts_with("#define"));
    root.convert(RootSignatureVersion::V1_0);
    assert!(root.to_define("RS").contains("-force-rootsig-ver rootsig_1_0"));
    assert_eq!(read(root.to_define("RS"), None), Ok(("CBV(b0)".into(), String::new())));
}

#[cfg(feature = "cli")]
#[test]
fn the_terminal_finds_includes_beside_the_file_and_in_folders() {
    use std::{fs, path::Path, process::Command};
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("includes");
    for (name, text) in [
        (
            "src/main.hlsl",
            "#include \"sub\\roots.h\"\n#include \"../src/sub/roots.h\"\n[RootSignature(RS)] void main() {}",
        ),
        (
            "src/sub/roots.h",
            "#pragma once\n#ifdef RS\n#error twice\n#endif\n#include \"near.h\"\n#include <far.h>\n#define RS NEAR FAR",
        ),
        ("src/sub/near.h", "\u{feff}#define NEAR \"CBV(b1), \"\r\n"),
        ("lib/near.h", "#error the one beside the file comes first"),
        ("lib/far.h", "#define S(x) #x\n#define T(x) S(x)\n#define FAR \"SRV(t0, space = \" T(SPACE) \")\""),
        ("rays.hlsl", "GlobalRootSignature G = { \"CBV(b0)\" };\nLocalRootSignature L = { \"CBV(b0)\" };"),
    ] {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    fs::write(folder.join("rays.cso"), crate::support::bytes("faults/rays.cso")).unwrap();
    for (line, status, expected) in [
        ("rootsig src/main.hlsl -I lib -D SPACE=7", 0, "CBV(b1),\nSRV(t0, space = 7)\n"),
        ("rootsig src/main.hlsl -Ilib -DSPACE", 0, "space = 1"),
        ("rootsig src/main.hlsl -I lib", 2, "but found SPACE"),
        ("rootsig src/main.hlsl", 2, "not found: <far.h>"),
        ("rootsig src/main.hlsl -I nowhere", 2, "no such folder"),
        ("rootsig src/main.hlsl -D =1", 2, "a macro's name"),
        ("rootsig src/main.hlsl -I lib -D SPACE -o lib/far.h", 2, "one of the inputs"),
        ("rootsig src/main.hlsl -I lib -D SPACE --version 1.0", 0, "rootsig_1_0"),
        ("check rays.cso rays.hlsl", 2, "G, L"),
        ("check rays.cso rays.hlsl --name G --name L", 1, "overlap"),
        ("check rays.cso rays.hlsl --name G --name M", 2, "root signature M"),
    ] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_dxlens")).args(line.split(' ')).current_dir(&folder).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && text.contains(expected), "{line}: {text}");
    }
}
