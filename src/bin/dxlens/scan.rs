//! `dxlens scan`: one thread finds shaders, and all cores read them, a batch at a time and in order.

use std::{io::IsTerminal, path::PathBuf, sync::mpsc};

use dxlens::{
    ErrorKind, Severity, Summary,
    analysis::program::Measure,
    intake::{Found, Origin},
    listing::printable,
    view::words::counted,
    workspace::catalog::{self, Bar, Column, Filter, Row, Survey, Totals},
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::{
    Outcome, Result, io,
    walk::{files, produce},
};

/// List every shader in files, folders and archives
#[derive(clap::Args)]
#[command(after_help = "Example: dxlens scan build/shaders --find \"stage:pixel loops>0\" --sort instructions")]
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
    /// List only shaders with all these words: a hash, a name, a binding, a field, a semantic, a feature, or a bound such as loops>0
    #[arg(long, value_name = "WORDS")]
    find: Option<String>,
    /// Decode the code too, for each shader's cost and its code's hash. A measure in --find or --sort implies it
    #[arg(long)]
    cost: bool,
    /// Sort by name, stage, model, size or a measure such as instructions. Numbers descend
    #[arg(long, value_name = "COLUMN", value_parser = column)]
    sort: Option<Column>,
    /// How many threads read shaders [default: one for each core]
    #[arg(short, long)]
    jobs: Option<usize>,
}

fn column(name: &str) -> Result<Column> {
    Column::named(name).ok_or_else(|| format!("the columns are name, stage, model, size, {}", Measure::listed()))
}

impl Arguments {
    fn has_costs(&self, filter: Option<&Filter>) -> bool {
        self.cost || matches!(self.sort, Some(Column::Measure(_))) || filter.is_some_and(Filter::needs_cost)
    }

    /// The measures that a line of text has: the usual ones, and any other that is asked about.
    fn measures(&self) -> impl Iterator<Item = Measure> {
        let usual = ["instructions", "texture", "branches", "loops", "live"];
        let is_found =
            |own: &Measure| self.find.as_ref().is_some_and(|words| words.to_lowercase().contains(own.name()));
        Measure::all()
            .filter(move |own| usual.contains(&own.name()) || self.sort == Some(Column::Measure(*own)) || is_found(own))
    }
}

/// Says where the bytes go, and what stands out.
fn tell(survey: &Survey) {
    let listed = |bars: &[Bar]| {
        Vec::from_iter(bars.iter().take(5).map(|own| format!("{} ({})", own.label, own.value))).join(", ")
    };
    if survey.bytes > 0 {
        io::warn(&format!(
            "Bytes: {}; {} in duplicates, {} in debug data",
            listed(&survey.bytes_by_stage()),
            survey.duplicate_bytes,
            survey.debug_bytes
        ));
    }
    if survey.measured > 0 {
        let groups = survey.same_code();
        io::warn(&format!("Most instructions: {}", listed(survey.heaviest())));
        let count = groups.iter().map(|own| own.value as usize).sum();
        io::warn(&format!("Same code: {} in {}", counted(count, "shader"), counted(groups.len(), "group")));
        groups
            .iter()
            .take(5)
            .for_each(|own| io::warn(&format!("  {} like {}: --find {}", own.value, own.label, own.search)));
        io::warn("These count bytecode, and are not GPU timings");
    }
    for (name, layouts) in survey.conflicts().into_iter().take(20) {
        let each = layouts.iter().take(3).map(|own| format!("{} in {} (--find {})", own.label, own.value, own.search));
        io::warn(&format!("The cbuffer {name} has {} layouts: {}", layouts.len(), Vec::from_iter(each).join(", ")));
    }
}

/// What is printed for one shader, whether it has an error, and its row if one was needed.
fn describe(arguments: &Arguments, filter: Option<&Filter>, found: Found<'_>) -> Option<(Vec<u8>, bool, Option<Row>)> {
    let has_costs = arguments.has_costs(filter);
    let cost = found.bytes.as_ref().ok().filter(|_| has_costs).and_then(|bytes| Row::measure(bytes));
    let needs_row = !arguments.json || filter.is_some() || arguments.sort.is_some();
    let row = needs_row.then(|| Row { cost: cost.clone(), ..Row::read(0, found.clone()) });
    // What is looked for may be in a file that cannot be read.
    let is_unreadable = found.bytes.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unreadable);
    if !is_unreadable && filter.zip(row.as_ref()).is_some_and(|(filter, row)| !filter.matches(row)) {
        return None;
    }
    if arguments.json {
        let (mut summary, mut line) = (Summary::read(found), Vec::with_capacity(1024));
        summary.cost = cost.map(|own| *own);
        serde_json::to_writer(&mut line, &summary).ok()?;
        line.push(b'\n');
        return Some((line, summary.diagnostics.iter().any(|found| found.severity == Severity::Error), row));
    }
    let row = row?;
    let line = if arguments.csv {
        catalog::csv_with_costs([&row], false, has_costs)
    } else {
        let hash = row.hashes.split('\n').find(|hash| hash.bytes().any(|digit| digit != b'0')).unwrap_or_default();
        let message = if row.message.is_empty() { String::new() } else { format!(": {}", row.message) };
        let cell = |own: Measure| {
            let value = row.cost.as_ref().and_then(|cost| own.of(cost)).map_or("-".into(), |value| value.to_string());
            format!("{}={value:<5} ", own.name())
        };
        let costs = String::from_iter(arguments.measures().filter(|_| has_costs).map(cell));
        format!(
            "{:<14} {:<4} {:>8} {:<8} {hash:<32} {costs}{}\n",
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
    let (mut survey, mut held) = (Survey::default(), Vec::new());
    let skipped = std::thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(2);
        let (files, progress, threads) = (&files, &bar, pool.current_num_threads());
        let producer = scope.spawn(move || produce(files, &sender, progress, threads));
        io::write(|out| {
            out.write_all(&catalog::csv_with_costs([], arguments.csv, arguments.has_costs(filter.as_ref())))?;
            for batch in batches {
                let (origins, files): (Vec<Origin>, Vec<_>) = batch.into_iter().unzip();
                let found = origins
                    .into_iter()
                    .zip(&files)
                    .map(|(origin, bytes)| Found::new(origin, bytes.as_deref().map_err(Clone::clone)));
                let (mut found, mut text) = (Vec::from_iter(found), Vec::new());
                let described: Vec<_> = pool.install(|| {
                    found.par_chunks_mut(files.len().div_ceil(threads).max(1)).for_each(Found::hash_together);
                    found.into_par_iter().filter_map(|own| describe(arguments, filter.as_ref(), own)).collect()
                });
                for (line, is_broken, row) in described {
                    for row in row.iter().filter(|_| !arguments.json) {
                        totals.add(row);
                        survey.add(row);
                    }
                    (listed, has_errors) = (listed + 1, has_errors || is_broken);
                    match row.filter(|_| arguments.sort.is_some()) {
                        Some(row) => held.push((Row { terms: String::new(), ..row }, line)),
                        None => text.extend(line),
                    }
                }
                bar.set_message(format!("{listed} listed"));
                bar.suspend(|| out.write_all(&text).and_then(|()| out.flush()))?;
            }
            if let Some(column) = arguments.sort {
                let descends = matches!(column, Column::Size | Column::Measure(_));
                held.sort_by(|a, b| if descends { column.compare(&b.0, &a.0) } else { column.compare(&a.0, &b.0) });
            }
            bar.suspend(|| held.iter().try_for_each(|own| out.write_all(&own.1)))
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
        tell(&survey);
    }
    if skipped > 0 || listed == 0 {
        io::warn(&format!("{listed} listed; {} held no shader", counted(skipped, "other file")));
    }
    Ok(if has_errors || listed == 0 { Outcome::Faults } else { Outcome::Fine })
}
