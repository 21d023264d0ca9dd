//! `dxlens scan`: one thread finds shaders, and all cores read them, a batch at a time and in order.

use std::{io::IsTerminal, path::PathBuf, sync::mpsc};

use dxlens::{
    ErrorKind, Severity, Summary,
    intake::{Found, Origin},
    listing::printable,
    view::words::counted,
    workspace::catalog::{self, Filter, Row, Totals},
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::{Outcome, Result, io, walk::{files, produce}};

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
