//! Saves the rows that are shown, each with those that are identical to it.

use dxlens::{
    intake::{SavedNames, zip_of},
    limits::SHADER_BYTES,
    view::words::counted,
    workspace::catalog::{self, Row},
};
use wasm_bindgen_futures::spawn_local;

use super::{Data, Set};
use crate::{app::state::now, widgets};

fn shown(Data { catalog: all, query, .. }: &Data) -> impl Iterator<Item = (usize, &Row)> {
    let positions = query.shown.iter().flat_map(|&position| all.group(position));
    positions.filter_map(|position| Some((position, all.rows.get(position)?))).filter(|own| query.filter.matches(own.1))
}

pub fn table(set: &Set) {
    let table = catalog::csv_with_costs(shown(&set.data.borrow()).map(|own| own.1), true, true);
    // Excel takes a file for UTF-8 only if it starts with the mark.
    widgets::save("shaders.csv", "text/csv", &["\u{feff}".as_bytes(), &table].concat());
}

async fn zip(set: &Set, rows: &[(usize, Row)]) -> Result<Vec<u8>, String> {
    if rows.iter().map(|own| own.1.size as u64).sum::<u64>() > SHADER_BYTES.max {
        return Err("they take more than 256 MiB. Search for fewer, or use dxlens extract".into());
    }
    let (mut names, mut files) = (SavedNames::default(), Vec::new());
    for (position, row) in rows {
        let (row, bytes) = set.read(row, Some(*position)).await.map_err(|why| format!("{}: {why}", row.name))?;
        files.push((names.next("", &row.origin, None), bytes));
    }
    zip_of(files, now())
}

/// Their shaders, as the files of a zip.
pub fn shaders(set: &Set) {
    let rows = Vec::from_iter(
        shown(&set.data.borrow()).filter(|own| own.1.origin.index.is_some()).map(|(at, row)| (at, row.clone())),
    );
    let set = set.clone();
    set.change(|data| data.saved = "Writing the zip…".into());
    spawn_local(async move {
        let saved = zip(&set, &rows).await.map(|bytes| widgets::save("shaders.zip", "application/zip", &bytes));
        set.change(|data| {
            data.saved = saved.map_or_else(
                |why| format!("Not saved: {why}."),
                |()| format!("Saved {}.", counted(rows.len(), "shader")),
            )
        });
    });
}
