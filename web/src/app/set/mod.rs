//! The set: every shader in the folders, archives and packs that were dropped. Only a row is kept of each.

mod view;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    ops::Deref,
    rc::{Rc, Weak},
};

use dxlens::{
    Shader, ShaderFile, analysis,
    d3d::ShaderKind,
    workspace::{
        Arrival, Build, Failure, Opened,
        catalog::{Catalog, Column, Filter, Query, Row},
    },
};
use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

pub use view::{SetItem, SetView};

use super::{
    host::{Indexer, News, host, sleep},
    reading,
};
use crate::worker::UNREADABLE;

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
    /// The shader that rows must link with, and whether that is still being found out.
    pub linking: Option<(Build, bool)>,
    /// How many drops are still being gone through.
    pub running: usize,
    /// From 0 to 1.
    pub progress: f64,
    pub skipped: usize,
    pub is_cancelled: bool,
    /// The address of each file that was fetched.
    urls: Vec<(File, String)>,
    is_pumping: bool,
    is_stale: bool,
}

pub struct Inner {
    pub data: RefCell<Data>,
    indexer: Indexer,
    watchers: RefCell<Vec<Weak<UseForceUpdateHandle>>>,
    /// Takes the shaders that are opened from the set.
    on_open: Callback<Opened>,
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

/// Draws the component again whenever the set changes.
#[hook]
fn use_changes(set: &Set) {
    let update = use_force_update();
    let watcher = use_memo((), |()| update);
    use_effect_with(set.clone(), move |set| set.watchers.borrow_mut().push(Rc::downgrade(&watcher)));
}

impl Set {
    pub fn new(on_open: Callback<Opened>) -> Self {
        Self(Rc::new_cyclic(|weak: &Weak<Inner>| {
            let weak = weak.clone();
            let tell = Closure::<dyn Fn(News)>::new(move |news| {
                weak.upgrade().into_iter().for_each(|inner| Self(inner).hear(&news))
            });
            Inner {
                data: RefCell::default(),
                indexer: host().indexer(tell.into_js_value()),
                watchers: RefCell::default(),
                on_open,
            }
        }))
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
                let (Data { catalog, query, is_stale, running, .. }, start) =
                    (&mut *self.data.borrow_mut(), Date::now());
                while !query.is_done(catalog) && Date::now() - start < SLICE_MS {
                    query.advance(catalog, STEP);
                }
                *is_stale = !query.is_done(catalog);
                if *is_stale || *running == 0 || catalog.rows.is_empty() { 0 } else { REDRAW_MS }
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
        self.change(|data| {
            let rows = news
                .rows()
                .into_iter()
                .flat_map(|bytes| postcard::from_bytes::<Vec<Row>>(&bytes.to_vec()).unwrap_or_default());
            let failures =
                news.failures().into_iter().map(|failed| Row::failed(failed.number(), failed.path(), failed.message()));
            rows.chain(failures).for_each(|row| data.catalog.add(row));
            data.skipped += news.skipped();
            data.progress = news.progress() / f64::from(self.indexer.sources().length().max(1));
            data.running = data.running.saturating_sub(news.finished());
        });
        // One shader needs no table.
        let data = self.data.borrow();
        if news.finished() > 0 && data.running == 0 && (data.catalog.rows.len(), data.catalog.totals.shaders) == (1, 1)
        {
            self.open(vec![0]);
        }
    }

    /// Takes files, or the items of a drop while it lasts.
    pub fn add(&self, inputs: &Array) {
        self.change(|data| (data.running, data.is_cancelled) = (data.running + 1, false));
        self.search(String::new());
        self.indexer.add(inputs);
    }

    /// Says where a file that will be added was fetched from.
    pub fn note_url(&self, file: File, url: String) {
        self.data.borrow_mut().urls.push((file, url));
    }

    /// Stops the worker, and keeps the rows so far.
    pub fn cancel(&self) {
        self.indexer.cancel();
        self.change(|data| (data.running, data.is_cancelled) = (0, true));
    }

    pub fn clear(&self) {
        self.indexer.cancel();
        self.indexer.sources().set_length(0);
        self.change(|data| *data = Data { is_pumping: data.is_pumping, ..Data::default() });
    }

    pub fn search(&self, search: String) {
        self.change(|data| {
            let mut filter = Filter::new(&search);
            filter.interfaces = data.query.filter.interfaces.take();
            (data.query, data.search) = (Query::new(filter, data.query.order), search);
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

    fn restrict(&self, linking: Option<(Build, bool)>, interfaces: Option<HashSet<u64>>) {
        self.change(|data| {
            let mut filter = data.query.filter.clone();
            filter.interfaces = interfaces;
            (data.query, data.linking) = (Query::new(filter, data.query.order), linking);
        });
    }

    /// Shows only the shaders that link with one, or with `None` all again. One of each distinct interface is read.
    pub fn link_with(&self, document: Option<Build>) {
        self.restrict(document.clone().map(|document| (document, true)), document.as_ref().map(|_| HashSet::new()));
        let (set, Some(document)) = (self.clone(), document) else { return };
        let stage = document.shader().model.map(|model| model.kind).unwrap_or_default();
        let fits = |row: &Row| {
            !row.is_broken && row.kind.is_some_and(|kind| analysis::are_neighbours(stage, ShaderKind::from(kind)))
        };
        let candidates: HashMap<u64, usize> = self
            .data
            .borrow()
            .catalog
            .rows
            .iter()
            .zip(0..)
            .filter(|row| fits(row.0))
            .map(|(row, at)| (row.interface, at))
            .collect();
        spawn_local(async move {
            let mut linked = HashSet::new();
            for (interface, position) in candidates {
                let other = set.read(position).await.ok().and_then(|(_, bytes)| Shader::read_interface(&bytes).ok());
                if set.data.borrow().linking.as_ref().is_none_or(|linking| linking.0 != document) {
                    return;
                }
                linked.extend(other.filter(|other| analysis::links_with(document.shader(), other)).map(|_| interface));
            }
            set.restrict(Some((document, false)), Some(linked));
        });
    }

    async fn read(&self, position: usize) -> Result<(Row, Vec<u8>), Failure> {
        let row = self.data.borrow().catalog.rows.get(position).cloned().unwrap_or_default();
        let failure = |message: String| Failure { path: row.name.clone(), message };
        row.origin.index.ok_or_else(|| failure(row.message.clone()))?;
        let file = self.indexer.file(row.file, row.origin.path.as_deref().unwrap_or_default()).await;
        let file = file.map_err(|_| failure(UNREADABLE.into()))?;
        let stored = reading::read(&file, row.place.range()).await.map_err(failure)?;
        let bytes = row.place.read(&stored).map_err(|error| failure(error.to_string()))?;
        Ok((row, bytes))
    }

    /// The shaders of some rows.
    pub async fn documents(&self, positions: Vec<usize>) -> Opened {
        let mut documents = Vec::new();
        for position in positions {
            documents.push(self.read(position).await.and_then(|(row, bytes)| {
                let file = self.indexer.sources().get(row.file as u32);
                let url = self.data.borrow().urls.iter().find(|known| file == ***known.0).map(|known| known.1.clone());
                Arrival::new(&row.name, url, ShaderFile::read(&bytes, row.origin))
            }));
        }
        documents
    }

    pub fn open(&self, positions: Vec<usize>) {
        let set = self.clone();
        spawn_local(async move { set.on_open.emit(set.documents(positions).await) });
    }
}
