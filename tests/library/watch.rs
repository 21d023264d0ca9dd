//! `dxlens check --watch`

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::Duration,
};

use crate::support::bytes;

/// The program, watching `vs.cso` and `ps.cso` in a folder of its own.
struct Watch {
    folder: PathBuf,
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(name: &str, flags: &[&str]) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        for stage in ["vs.cso", "ps.cso"] {
            fs::write(folder.join(stage), bytes(&format!("pipelines/link_ok/{stage}"))).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxlens"));
        command.args(["check", "--watch", "vs.cso", "ps.cso"]).args(flags).current_dir(&folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { folder, child, lines }
    }

    /// The output up to a line that starts with `last`. The wait is bounded only so that a fault cannot hang the tests.
    fn until(&self, last: &str) -> String {
        let mut text = String::new();
        loop {
            let line = self.lines.recv_timeout(Duration::from_secs(120)).unwrap_or_else(|_| panic!("ended: {text}"));
            text += &format!("{line}\n");
            if line.starts_with(last) {
                return text;
            }
        }
    }

    /// Replaces the pixel shader in one step, so that there is one round for it.
    fn rebuild(&self, bytes: &[u8]) {
        fs::write(self.folder.join("next"), bytes).unwrap();
        fs::rename(self.folder.join("next"), self.folder.join("ps.cso")).unwrap();
    }

    #[track_caller]
    fn expect(&self, pieces: &[&str]) -> String {
        let round = self.until("Watching for changes");
        assert!(pieces.iter().all(|piece| round.contains(piece)), "{pieces:?} in {round}");
        round
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn each_rebuild_is_checked_and_a_half_written_or_missing_file_is_outlived() {
    let watch = Watch::start("watch", &[]);
    let (good, broken) = (bytes("pipelines/link_ok/ps.cso"), bytes("pipelines/link_missing_semantic/ps.cso"));
    watch.expect(&["No fault found"]);
    watch.rebuild(&broken);
    assert!(!watch.expect(&["ps.cso has changed", "would refuse it"]).contains("vs.cso has changed"));
    for length in [0, 20, good.len() / 2, good.len() - 1] {
        watch.rebuild(&good[..length]);
        assert!(!watch.expect(&["ps.cso has changed"]).contains("No fault found"), "{length}");
    }
    fs::remove_file(watch.folder.join("ps.cso")).unwrap();
    watch.expect(&["ps.cso is gone", "Not checked"]);
    watch.rebuild(&good);
    watch.expect(&["ps.cso has appeared", "No fault found"]);
}

#[test]
fn with_json_the_output_is_one_report_for_each_check() {
    let watch = Watch::start("watch-json", &["--json"]);
    let once = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxlens"));
        let output = command.args(["check", "--json", "vs.cso", "ps.cso"]).current_dir(&watch.folder).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let first = watch.until("}");
    assert_eq!(first, once());
    watch.rebuild(&bytes("pipelines/link_missing_semantic/ps.cso"));
    let second = watch.until("}");
    assert_eq!(second.trim(), once().trim());
    assert_ne!(first.trim(), second.trim());
}

#[test]
fn only_files_can_be_watched() {
    for path in ["-", "."] {
        let output = Command::new(env!("CARGO_BIN_EXE_dxlens")).args(["check", "--watch", path]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("--watch needs a file"));
    }
}

#[test]
fn an_included_file_is_watched_even_before_it_exists() {
    let texts = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("watch-included-texts");
    let _ = fs::remove_dir_all(&texts);
    fs::create_dir_all(&texts).unwrap();
    let write = |name: &str, text: &str| {
        fs::write(texts.join("next"), text).unwrap();
        fs::rename(texts.join("next"), texts.join(name)).unwrap();
    };
    write("root.hlsl", "#include \"more.h\"\n#define A \"CBV(b9)\"\n#define B \"CBV(b0), \" MORE LAST");
    let flags = ["../watch-included-texts/root.hlsl", "--name", "B", "-D", "LAST=\", UAV(u0)\""];
    let watch = Watch::start("watch-included", &flags);
    watch.expect(&["Not checked", "MORE is not defined"]);
    write("more.h", "#define MORE \"SRV(t0)\"");
    assert!(!watch.expect(&["more.h has appeared"]).contains("MORE is not defined"));
    write("more.h", "#define MORE \"CBV(b0)\"");
    watch.expect(&["more.h has changed", "overlap"]);
}
