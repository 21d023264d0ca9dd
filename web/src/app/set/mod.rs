//! The set: every shader in the folders, archives and packs that were dropped. Only a row is kept of each.

mod builds;
mod charts;
mod linking;
mod opening;
mod program;
mod project;
mod project_folder;
mod saving;
mod source;
mod studying;
mod texts;
mod view;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    ops::Deref,
    rc::{Rc, Weak},
};

use dxlens::workspace::catalog::{Catalog, Column, Filter, Query, Row, Studies};
use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

pub use linking::LinkButton;
pub use view::{SetItem, SetView};

use super::{
    host::{Indexer, News, host},
    rebuilds::Rebuilds,
    state::Store,
};
use crate::later::sleep;

/// Rows are searched and sorted this many at a time, for about this many milliseconds in one task.
const STEP: usize = 500;
const SLICE_MS: f64 = 8.0;
/// While the worker runs, the page is drawn this often.
const REDRAW_MS: i32 = 120;

#[derive(Default)]
pub struct Data {
    pub catalog: Catalog,
    pub query: Query,
    pub search: String,
    pub linking: Option<linking::Linking>,
    /// The rows to compare, Before first. They are known by their names.
    pub ticks: Vec<Row>,
    /// The name of a row whose identical ones are listed.
    pub unfolded: Option<String>,
    /// How far the table and the page were scrolled.
    pub scroll: (i32, f64),
    /// How many rows were shown before some were replaced. The table keeps that height until it is whole again.
    pub held_rows: usize,
    /// Counts the times that files were read to their end.
    pub revision: usize,
    pub is_running: bool,
    /// From 0 to 1.
    pub progress: f64,
    pub skipped: usize,
    pub is_cancelled: bool,
    /// The measure that the table shows, if the reader has chosen one.
    pub measure: Option<dxlens::analysis::program::Measure>,
    pub studies: Studies,
    /// The revision whose shaders have all been studied, as far as they can be.
    pub studied: usize,
    pub builds: builds::Builds,
    pub project: Option<Rc<project::Checked>>,
    /// The project's pipelines that the workspace has been given, each after its folder.
    filled: HashSet<String>,
    /// What became of the last zip.
    pub saved: String,
    is_studying: bool,
    /// The address of each file that was fetched, by its path.
    urls: HashMap<String, String>,
    /// How many rows are being opened, and what has been read again meanwhile.
    opening: usize,
    renewed: Vec<String>,
    is_pumping: bool,
    is_stale: bool,
}

pub struct Inner {
    pub data: RefCell<Data>,
    pub indexer: Indexer,
    watchers: RefCell<Vec<Weak<UseForceUpdateHandle>>>,
    rebuilds: Rebuilds,
}

/// Clones share the set, and compare by identity.
#[derive(Clone)]
pub struct Set(Rc<Inner>);

impl Deref for Set {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub set: Set,
    pub store: Store,
}

/// Draws the component again whenever the set changes.
#[hook]
pub fn use_changes(set: &Set) {
    let update = use_force_update();
    let watcher = use_memo((), |()| update);
    use_effect_with(set.clone(), move |set| set.watchers.borrow_mut().push(Rc::downgrade(&watcher)));
}

impl Set {
    pub fn new(rebuilds: Rebuilds) -> Self {
        Self(Rc::new_cyclic(|weak: &Weak<Inner>| {
            let weak = weak.clone();
            let tell = Closure::<dyn Fn(News)>::new(move |news| {
                weak.upgrade().into_iter().for_each(|inner| Self(inner).hear(&news))
            });
            Inner {
                data: RefCell::default(),
                indexer: host().indexer(tell.into_js_value()),
                watchers: RefCell::default(),
                rebuilds,
            }
        }))
    }

    /// Draws again all that [uses its changes](use_changes).
    pub fn redraw(&self) {
        self.change(|_| ());
    }

    fn change(&self, change: impl FnOnce(&mut Data)) {
        let mut data = self.data.borrow_mut();
        change(&mut data);
        data.is_stale = true;
        if !std::mem::replace(&mut data.is_pumping, true) {
            spawn_local(self.clone().pump());
        }
    }

    /// Brings the query up to date in short tasks, and draws after each.
    async fn pump(self) {
        while self.data.borrow().is_stale {
            let pause = {
                let (Data { catalog, query, is_stale, is_running, held_rows, .. }, start) =
                    (&mut *self.data.borrow_mut(), Date::now());
                while !query.is_done(catalog) && Date::now() - start < SLICE_MS {
                    query.advance(catalog, STEP);
                }
                *is_stale = !query.is_done(catalog);
                *held_rows *= usize::from(*is_stale);
                if *is_stale || !*is_running || catalog.rows.is_empty() { 0 } else { REDRAW_MS }
            };
            // Drawing gets a task of its own.
            sleep(0).await;
            self.watchers.borrow_mut().retain(|watcher| watcher.strong_count() > 0);
            let watchers: Vec<_> = self.watchers.borrow().iter().filter_map(Weak::upgrade).collect();
            watchers.iter().for_each(|watcher| watcher.force_update());
            sleep(pause).await;
        }
        self.data.borrow_mut().is_pumping = false;
    }

    fn hear(&self, news: &News) {
        let (gone, renewed) = (news.gone(), news.renewed());
        self.change(|data| {
            let rows = news
                .rows()
                .into_iter()
                .flat_map(|bytes| postcard::from_bytes::<Vec<Row>>(&bytes.to_vec()).unwrap_or_default());
            let rows =
                rows.chain(news.failures().into_iter().map(|failed| Row::failed(failed.path(), failed.message())));
            if gone.is_empty() {
                rows.for_each(|row| data.catalog.add(row));
            } else {
                data.builds.keep_earlier(&data.catalog, &gone);
                data.catalog.replace(&gone, rows.collect());
                data.held_rows = data.held_rows.max(data.query.shown.len());
                data.query = Query::new(data.query.filter.clone(), data.query.order);
            }
            (data.skipped, data.progress, data.is_running) = (news.skipped(), news.progress(), news.is_running());
            if !renewed.is_empty() {
                let Data { catalog, ticks, .. } = data;
                // A tick outlasts a file that is half written.
                let follow =
                    |old: &Row| catalog.successor(old).map(|row| row.origin.index.map_or(old, |_| row).clone());
                *ticks = ticks.iter().filter_map(follow).collect();
                data.revision += 1;
            }
            data.renewed.extend(renewed);
        });
        self.study();
        // One shader needs no table.
        let only = match &self.data.borrow().catalog.rows[..] {
            [row] if news.ends_drop() && !news.is_running() && row.origin.index.is_some() => Some(row.clone()),
            _ => None,
        };
        match only {
            Some(row) => self.open(row),
            None => self.renew_open_files(!news.ends_drop()),
        }
    }

    /// Takes files, or the inputs of a drop. What the set has already is read again.
    pub fn add(&self, inputs: &Array) {
        self.change(|data| (data.is_running, data.is_cancelled) = (true, false));
        self.search(String::new());
        self.indexer.add(inputs);
    }

    /// Says where a file that will be added was fetched from.
    pub fn note_url(&self, path: String, url: String) {
        self.data.borrow_mut().urls.insert(path, url);
    }

    /// Stops the worker, and keeps the rows so far.
    pub fn cancel(&self) {
        self.indexer.cancel();
        self.change(|data| (data.is_running, data.is_cancelled) = (false, true));
    }

    pub fn clear(&self) {
        self.indexer.clear();
        self.change(|data| {
            let Data { is_pumping, is_studying, opening, revision, .. } = *data;
            *data = Data {
                is_pumping,
                is_studying,
                opening,
                revision: revision + 1,
                studied: revision + 1,
                ..Data::default()
            };
        });
    }

    /// Ticks a row, or takes its tick away. Of those ticked before, the last stays.
    pub fn tick(&self, row: Row) {
        self.change(|Data { ticks, .. }| {
            let is_new = ticks.iter().all(|other| other.name != row.name);
            let kept = std::mem::take(ticks).into_iter().rfind(|other| other.name != row.name);
            ticks.extend(kept.into_iter().chain(is_new.then_some(row)));
        });
    }

    pub fn search(&self, search: String) {
        self.change(|data| {
            let mut filter = Filter::new(&search);
            filter.interfaces = data.query.filter.interfaces.take();
            (data.query, data.search) = (Query::new(filter, data.query.order), search);
            (data.scroll, data.held_rows) = Default::default();
        });
    }

    /// Ascending, then descending, then as found.
    pub fn sort(&self, column: Column) {
        self.change(|data| {
            let descends = data.query.order.filter(|order| order.0 == column).map(|order| order.1);
            data.query =
                Query::new(data.query.filter.clone(), (descends != Some(true)).then_some((column, descends.is_some())));
        });
    }
}
