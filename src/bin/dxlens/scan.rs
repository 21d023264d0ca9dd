//! `dxlens scan`: one thread finds shaders, and all cores read them, a batch at a time and in order.

use std::{
    io::IsTerminal,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::mpsc,
};

use dxlens::{
    ErrorKind, Severity, Summary,
    intake::{self, Found, Origin},
    listing::printable,
    view::words::counted,
    workspace::catalog::{self, Filter, Row, Totals},
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::{Outcome, Result, io};

/// A batch is handed over when it has this many bytes for each thread. More would leave the processor's cache.
const BATCH_BYTES: usize = 256 << 10;

/// List every shader in files, folders and archives
#[derive(clap::Args)]
pub struct Arguments {
    /// Files of any form, folders, or - for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// List only shaders with all these words: a hash, a name, a binding, a field, a semantic or a feature
    #[arg(long, value_name = "WORDS")]
    find: Option<String>,
    /// How many threads read shaders [default: one for each core]
    #[arg(short, long)]
    jobs: Option<usize>,
}

type Batch = Vec<(Origin, dxlens::Result<Vec<u8>>)>;

/// A file to scan, or a folder that cannot be listed.
struct Item {
    path: PathBuf,
    /// Its size, or why it cannot be read.
    size: dxlens::Result<u64>,
    is_named: bool,
}

/// The files under each path, in order.
fn files(paths: &[PathBuf]) -> Result<Vec<Item>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            let size = if path.as_os_str() == "-" { Ok(0) } else { path.metadata().map(|found| found.len()) };
            let size = size.map_err(|error| format!("{}: {error}", path.display()))?;
            files.push(Item { path: path.clone(), size: Ok(size), is_named: true });
            continue;
        }
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let (path, size) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => match entry.path().metadata() {
                    // A link to a file is followed. One to a folder is not, and neither is a pipe.
                    Ok(found) if !found.is_file() => {
                        io::warn(&format!(
                            "{} is passed over: it is a link to a folder, or not a file",
                            display(entry.path())
                        ));
                        continue;
                    }
                    found => (entry.into_path(), found.map(|found| found.len())),
                },
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    let cause = std::io::Error::other(format!("the folder cannot be read: {cause}"));
                    (error.path().unwrap_or(path).into(), Err(cause))
                }
            };
            files.push(Item { path, size: size.map_err(Into::into), is_named: false });
        }
    }
    Ok(files)
}

/// Sends what the files hold, until nobody listens. Returns how many files were something else.
fn produce(files: &[Item], batches: &mpsc::SyncSender<Batch>, bar: &ProgressBar, threads: usize) -> usize {
    let (mut batch, mut bytes, mut skipped, mut done, mut flow) = (Batch::new(), 0, 0, 0, ControlFlow::Continue(()));
    for Item { path, size, is_named } in files {
        let name = display(path);
        let mut add = |origin: Origin, found: dxlens::Result<Vec<u8>>| {
            bytes += found.as_ref().map_or(0, Vec::len) + 256;
            batch.push((origin.within(&name), found));
            if bytes >= BATCH_BYTES * threads {
                bytes = 0;
                flow = if batches.send(std::mem::take(&mut batch)).is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                };
            }
            flow
        };
        match size.clone().and_then(|_| Ok(io::Input::open(path)?)) {
            Ok(input) => intake::walk(&input, &mut |found| {
                bar.set_position(bar.position().max(done + found.place.range().end));
                if found.is_unrelated && !(*is_named && found.origin.path.is_none()) {
                    skipped += 1;
                    return ControlFlow::Continue(());
                }
                add(found.origin, found.bytes.map(<[u8]>::to_vec))
            }),
            Err(error) => drop(add(Origin::default(), Err(error))),
        }
        done += size.as_ref().unwrap_or(&0);
        if flow.is_break() {
            break;
        }
    }
    let _ = batches.send(batch);
    skipped
}

fn display(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// What is printed for one shader, whether it has an error, and its row if one was needed.
fn describe(arguments: &Arguments, filter: Option<&Filter>, found: Found<'_>) -> Option<(Vec<u8>, bool, Option<Row>)> {
    let row = (!arguments.json || filter.is_some()).then(|| Row::read(0, found.clone()));
    // What is looked for may be in a file that cannot be read.
    let is_unreadable = found.bytes.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unreadable);
    if !is_unreadable && filter.zip(row.as_ref()).is_some_and(|(filter, row)| !filter.matches(row)) {
        return None;
    }
    let Some(row) = row.filter(|_| !arguments.json) else {
        let (summary, mut line) = (Summary::read(found), Vec::with_capacity(1024));
        serde_json::to_writer(&mut line, &summary).ok()?;
        line.push(b'\n');
        return Some((line, summary.diagnostics.iter().any(|found| found.severity == Severity::Error), None));
    };
    let line = if arguments.csv {
        catalog::csv([&row], false)
    } else {
        let hash = row.hashes.split('\n').find(|hash| hash.bytes().any(|digit| digit != b'0')).unwrap_or_default();
        let message = if row.message.is_empty() { String::new() } else { format!(": {}", row.message) };
        format!(
            "{:<14} {:<4} {:>8} {:<8} {hash:<32} {}\n",
            row.stage(),
            row.model,
            row.size,
            row.digest,
            printable(&(row.name.clone() + &message))
        )
        .into()
    };
    Some((line, row.is_broken, Some(row)))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (files, filter) = (files(&arguments.paths)?, arguments.find.as_deref().map(Filter::new));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.jobs.unwrap_or(0))
        .build()
        .map_err(|error| error.to_string())?;
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {msg}").map_err(|error| error.to_string())?;
    let bar = ProgressBar::new(files.iter().flat_map(|file| &file.size).sum())
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let (mut totals, mut listed, mut has_errors) = (Totals::default(), 0, false);
    let skipped = std::thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(2);
        let (files, progress, threads) = (&files, &bar, pool.current_num_threads());
        let producer = scope.spawn(move || produce(files, &sender, progress, threads));
        io::write(|out| {
            out.write_all(&catalog::csv([], arguments.csv))?;
            for batch in batches {
                let read = |(origin, bytes): (Origin, dxlens::Result<Vec<u8>>)| {
                    describe(arguments, filter.as_ref(), Found::new(origin, bytes.as_deref().map_err(Clone::clone)))
                };
                let mut text = Vec::new();
                for (line, is_broken, row) in
                    pool.install(|| batch.into_par_iter().filter_map(read).collect::<Vec<_>>())
                {
                    row.iter().for_each(|row| totals.add(row));
                    (listed, has_errors) = (listed + 1, has_errors || is_broken);
                    text.extend(line);
                }
                bar.set_message(format!("{listed} listed"));
                bar.suspend(|| out.write_all(&text).and_then(|()| out.flush()))?;
            }
            Ok(())
        })?;
        producer.join().map_err(|_| "the scan stopped early".to_owned())
    })?;
    bar.finish_and_clear();
    if std::io::stderr().is_terminal() || !(arguments.json || arguments.csv) {
        for (heading, tallies) in totals.tallies(5) {
            io::warn(&format!(
                "{heading}: {}",
                tallies.iter().map(|tally| format!("{} ({})", tally.label, tally.count)).collect::<Vec<_>>().join(", ")
            ));
        }
    }
    if skipped > 0 || listed == 0 {
        io::warn(&format!("{listed} listed; {} held no shader", counted(skipped, "other file")));
    }
    Ok(if has_errors || listed == 0 { Outcome::Faults } else { Outcome::Fine })
}
