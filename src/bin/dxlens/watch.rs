//! `dxlens check --watch`

use std::{
    collections::BTreeSet,
    fs,
    io::{Write, stderr, stdout},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use dxlens::{
    ShaderFile, analysis,
    listing::printable,
    view::{compose, paint::text, shape::Figure},
};

use crate::{
    Outcome, Result,
    text::{Opened, Opener},
};

/// How often the files are looked at, and how long they must have rested before they are read.
const PAUSE: Duration = Duration::from_millis(150);

/// What tells one state of a file from the next, without reading it.
#[derive(PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// A file that is renamed into place may bring the old size and time with it.
    identity: Option<(u64, i64, i64)>,
}

/// `None` while there is no such file.
fn stamp(path: &Path) -> Option<Stamp> {
    let found = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        Some((found.ino(), found.ctime(), found.ctime_nsec()))
    };
    #[cfg(not(unix))]
    let identity = None;
    Some(Stamp { size: found.len(), modified: found.modified().ok(), identity })
}

fn stamps(paths: &[PathBuf]) -> Vec<Option<Stamp>> {
    paths.iter().map(|path| stamp(path)).collect()
}

/// Waits until the files differ from `known` and are no longer being written.
fn next_change(paths: &[PathBuf], known: &[Option<Stamp>]) -> Vec<Option<Stamp>> {
    let mut last = stamps(paths);
    loop {
        thread::sleep(PAUSE);
        let now = stamps(paths);
        if now == last && now != known {
            return now;
        }
        last = now;
    }
}

/// A shader's bytes, and for source those of what it includes.
fn contents(file: &ShaderFile) -> impl PartialEq {
    (file.bytes(), &file.shader().source)
}

/// How the shaders of a file differ from its last whole build, which they replace if they are whole too.
fn changes(last: &mut Vec<ShaderFile>, now: &[ShaderFile]) -> String {
    if now.iter().any(|file| file.shader().has_errors()) {
        return String::new();
    }
    let before = std::mem::replace(last, now.to_vec());
    if !before.is_empty() && !now.is_empty() && before.len() != now.len() {
        return format!("Not compared: the number of shaders went from {} to {}.\n", before.len(), now.len());
    }
    let pairs = before.iter().zip(now);
    let changed = pairs.filter(|(before, after)| now.len() == 1 || contents(before) != contents(after));
    let diffs = changed.filter_map(|(before, after)| analysis::diff_files([before, after]).ok());
    diffs.map(|diff| text::document(&Figure::Stack(compose::changes(&diff)))).collect()
}

/// Calls `report` now and after every change, until the process is ended or nobody reads its output.
/// With `is_json`, standard output gets only the reports.
pub fn run(
    paths: &[PathBuf],
    opener: &Opener<'_>,
    is_json: bool,
    report: impl Fn(&[Opened]) -> Result<Outcome>,
) -> Result<Outcome> {
    let is_no_file = |path: &&PathBuf| path.as_os_str() == "-" || fs::metadata(path).is_ok_and(|it| !it.is_file());
    if let Some(path) = paths.iter().find(is_no_file) {
        return Err(format!("{}: --watch needs a file, and this is a pipe, a device or a folder", path.display()));
    }
    let say = |text: &str| {
        let _ = if is_json { stderr().write_all(text.as_bytes()) } else { stdout().write_all(text.as_bytes()) };
    };
    let mut builds = vec![Vec::new(); paths.len()];
    // The files, and after them each path at which an included file has been looked for.
    let mut watched = paths.to_vec();
    let (mut known, mut now) = (Vec::new(), stamps(paths));
    loop {
        let (opened, tried): (Vec<_>, Vec<_>) = (0..paths.len()).map(|at| opener.open(paths, at)).unzip();
        let new: BTreeSet<PathBuf> = tried.into_iter().flatten().filter(|path| !watched.contains(path)).collect();
        if !new.is_empty() {
            // A file is stamped before it is read, so that no change is missed.
            now.extend(new.iter().map(|path| stamp(path)));
            watched.extend(new);
            continue;
        }
        let changed = |at: usize| known.get(at).is_some_and(|before| *before != now[at]);
        let tell = |at: usize| {
            let event = match (&known[at], &now[at]) {
                (_, None) => "is gone",
                (None, _) => "has appeared",
                _ => "has changed",
            };
            say(&format!("{} {event}.\n", printable(&watched[at].to_string_lossy())))
        };
        (paths.len()..watched.len()).filter(|&at| changed(at)).for_each(tell);
        for (at, (opened, last)) in opened.iter().zip(&mut builds).enumerate() {
            let is_same = |files: &&Vec<ShaderFile>| files.iter().map(contents).eq(last.iter().map(contents));
            if changed(at) {
                tell(at);
            }
            let files = opened.as_ref().ok().map(|own| &own.shaders).filter(|files| changed(at) || !is_same(files));
            let difference = files.map(|files| changes(last, files)).unwrap_or_default();
            if !difference.is_empty() {
                say(&(difference + "\n"));
            }
        }
        if let Err(message) = opened.into_iter().collect::<Result<Vec<_>>>().and_then(|files| report(&files)) {
            say(&format!("Not checked: {}\n", printable(&message)));
        }
        say("Watching for changes. Ctrl+C stops.\n");
        if writeln!(stdout()).is_err() {
            return Ok(Outcome::Fine);
        }
        known = now;
        now = next_change(&watched, &known);
    }
}
