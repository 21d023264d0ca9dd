//! The program loses no file, and passes over none in silence.

use std::{
    fs::{self, File},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use crate::support::bytes;

const ROOT: &str = "RootFlags(0), CBV(b0)";

/// An empty folder, but for `root.hlsl` and `ps.cso`.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("root.hlsl"), ROOT).unwrap();
    fs::write(folder.join("ps.cso"), bytes("dxil/forward_ps.cso")).unwrap();
    folder
}

/// Runs a shell's line in which `dxlens` is the program. Gives its status and all that it printed.
fn shell(folder: &Path, line: &str) -> (i32, String) {
    let script = format!("dxlens() {{ \"$0\" \"$@\"; }}; {line}");
    let output =
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_dxlens")]).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[test]
fn an_input_is_never_written_over() {
    let folder = folder("inputs");
    symlink("root.hlsl", folder.join("soft")).unwrap();
    fs::hard_link(folder.join("root.hlsl"), folder.join("hard")).unwrap();
    for line in [
        "dxlens rootsig root.hlsl -o root.hlsl",
        "dxlens rootsig root.hlsl -o ../inputs/./root.hlsl",
        "dxlens rootsig root.hlsl -o soft",
        "dxlens rootsig soft -o hard",
        "dxlens rootsig - -o root.hlsl < root.hlsl",
        "dxlens rootsig --generate ps.cso -o ps.cso",
        "dxlens export ps.cso --as json -o \"$PWD/ps.cso\"",
    ] {
        let (status, said) = shell(&folder, line);
        assert!(status == 2 && said.contains("one of the inputs"), "{line}: {said}");
    }
    assert_eq!(fs::read_to_string(folder.join("root.hlsl")).unwrap(), ROOT);
    assert_eq!(fs::read(folder.join("ps.cso")).unwrap(), bytes("dxil/forward_ps.cso"));
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let folder = folder("failed-write");
    let (status, said) = shell(&folder, "trap '' XFSZ; ulimit -f 1; dxlens export ps.cso --as json -o root.hlsl");
    assert!(status == 2 && said.contains("cannot write root.hlsl"), "{said}");
    assert_eq!(fs::read_to_string(folder.join("root.hlsl")).unwrap(), ROOT);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn links_pipes_and_descriptors_are_written_through() {
    let folder = folder("written-through");
    let export = "dxlens export ps.cso --as json";
    let expected = shell(&folder, export);
    File::create(folder.join("old")).unwrap().set_permissions(PermissionsExt::from_mode(0o640)).unwrap();
    for line in [
        format!("{export} -o /dev/stdout"),
        format!("touch log; ln log same; {export} -o /dev/stdout > log; cat same"),
        format!("mkfifo pipe; cat pipe & {export} -o pipe; wait; test -p pipe"),
        format!("ln -s old link; {export} -o link; test -L link && cat old"),
        format!("ln -s new dangling; {export} -o dangling; test -L dangling && cat new"),
    ] {
        assert!(shell(&folder, &line) == expected, "{line}");
    }
    assert_eq!(folder.join("old").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn scan_lists_what_it_cannot_read() {
    let folder = folder("unreadable");
    // Permissions stop the superuser only once it has given up overriding them.
    let limited = "$(test $(id -u) = 0 && echo setpriv --bounding-set=-dac_override,-dac_read_search)";
    for flags in ["", "--json", "--find ForwardPS"] {
        let line = format!("mkdir -m 0 locked; {limited} \"$0\" scan . {flags}; status=$?; rmdir locked; exit $status");
        let (status, said) = shell(&folder, &line);
        assert!(status == 1 && said.contains("the folder cannot be read: ") && said.contains("ps.cso"), "{said}");
    }
    let (status, said) = shell(&folder, "ln -s gone lost.cso; dxlens scan .");
    assert!(status == 1 && said.contains("lost.cso: "), "{said}");
}

#[test]
fn an_index_that_no_file_has_is_refused() {
    let folder = folder("indices");
    fs::write(folder.join("pack"), [bytes("dxil/hs_tri.cso"), bytes("dxil/forward_vs.cso")].concat()).unwrap();
    for line in ["check ps.cso --index 1", "check ps.cso pack --index 2", "rootsig ps.cso --index 0 --index 7"] {
        let (status, said) = shell(&folder, &format!("dxlens {line}"));
        assert!(status == 2 && said.contains("there is no shader"), "{line}: {said}");
    }
    for line in ["check ps.cso pack --index 1", "rootsig ps.cso --index 0"] {
        assert_eq!(shell(&folder, &format!("dxlens {line}")).0, 0, "{line}");
    }
}
