//! Gets the HLSL that a view needs, and the listing beside it, without holding up the page, and keeps the last few.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use dxlens::{
    ShaderFile,
    analysis::program::Code,
    view::{
        desk::Desk,
        shape::{Target, View},
        subject::{
            code,
            hlsl::{Beside, Hlsl, Outcome, Reconstruction, diff::Difference},
        },
    },
    workspace::{Build, Renames},
};
use js_sys::{Promise, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use crate::later::sleep;

/// A shader of up to this size is decompiled sooner than a worker starts.
const SMALL_BYTES: usize = 24 << 10;
const MOST_KEPT: usize = 6;

/// Has a worker call [`reconstruct`].
pub type Remote = fn(Vec<u8>, Option<Vec<u8>>, bool) -> Promise;

/// A shader's HLSL, or else the listing that goes beside it, as `js/worker.js` sends them.
#[wasm_bindgen]
pub fn reconstruct(bytes: &[u8], pdb: Option<Vec<u8>>, is_listing: bool) -> Result<Vec<u8>, JsError> {
    let mut file = ShaderFile::read(bytes, Default::default())?;
    if let Some(pdb) = pdb {
        file = file.with_pdb(ShaderFile::read(&pdb, Default::default())?.into())?;
    }
    if is_listing {
        let beside = code::listed(&file, false).map(|code| Beside::new(file.shader(), code));
        return Ok(postcard::to_allocvec(&beside.map_err(|error| error.to_string()))?);
    }
    Ok(postcard::to_allocvec(&Reconstruction::of(&file))?)
}

async fn in_worker<T: DeserializeOwned>(file: &ShaderFile, is_listing: bool, remote: Remote) -> Result<T, String> {
    let sent = JsFuture::from(remote(file.bytes().into(), file.pdb().map(|pdb| pdb.bytes().into()), is_listing));
    let bytes =
        sent.await.map_err(|cause| format!("the worker stopped ({})", cause.as_string().unwrap_or_default()))?;
    let made = postcard::from_bytes(&Uint8Array::from(bytes).to_vec()).map_err(|error| error.to_string())?;
    sleep(0).await;
    made
}

/// Lets the page paint and answer between the steps of some work: whenever a frame's time has passed.
fn pause() -> impl AsyncFn() {
    let since = std::cell::Cell::new(js_sys::Date::now());
    async move || {
        if js_sys::Date::now() - since.get() > 16.0 {
            sleep(0).await;
            since.set(js_sys::Date::now());
        }
    }
}

/// The error says why the listings are compared instead.
type Compared = Rc<Result<Difference, String>>;

/// `None` until it is done.
type Slot<T> = Rc<RefCell<Option<Result<Rc<T>, String>>>>;

struct Entry {
    file: Arc<ShaderFile>,
    slot: Slot<Reconstruction>,
    /// Only the HLSL view asks for it.
    listing: Option<Slot<Code>>,
    named: Option<(Renames, Rc<Outcome>)>,
}

#[derive(Default)]
struct Store {
    /// The one that was last asked for is the last.
    entries: Vec<Entry>,
    compared: Option<([Rc<Outcome>; 2], Compared)>,
}

/// Where work is done, and who is told when it is.
struct Starter {
    remote: Option<Remote>,
    redraw: UseForceUpdateHandle,
}

fn is_small(file: &ShaderFile) -> bool {
    file.debug_pdb().unwrap_or(file).bytes().len() <= SMALL_BYTES
}

fn done<T>(made: Result<T, String>) -> Slot<T> {
    Rc::new(Some(made.map(Rc::new)).into())
}

impl Starter {
    fn later<T: 'static>(&self, work: impl Future<Output = Result<T, String>> + 'static) -> Slot<T> {
        let slot = Slot::default();
        let (own, redraw) = (slot.clone(), self.redraw.clone());
        spawn_local(async move {
            sleep(0).await;
            let made = work.await;
            sleep(0).await;
            own.replace(Some(made.map(Rc::new)));
            redraw.force_update();
        });
        slot
    }

    fn hlsl(&self, file: Arc<ShaderFile>) -> Slot<Reconstruction> {
        match self.remote {
            _ if is_small(&file) => done(Reconstruction::of(&file)),
            Some(remote) => self.later(async move { in_worker(&file, false, remote).await }),
            None => self.later(async move { Reconstruction::in_steps(&file, pause()).await }),
        }
    }

    fn listing(&self, file: Arc<ShaderFile>) -> Slot<Code> {
        match self.remote {
            _ if is_small(&file) => done(code::listed(&file, false).cloned().map_err(|error| error.to_string())),
            Some(remote) => self.later(async move { in_worker(&file, true, remote).await.map(Beside::into_code) }),
            None => self.later(async move { Beside::decode(&file, pause()).await }),
        }
    }
}

impl Store {
    fn hlsl(&mut self, build: &Build, renames: &Renames, start: &Starter) -> Option<Rc<Outcome>> {
        let known = self.entries.iter().position(|entry| Arc::ptr_eq(&entry.file, &build.file));
        let new =
            || Entry { file: build.file.clone(), slot: start.hlsl(build.file.clone()), listing: None, named: None };
        let entry = known.map_or_else(new, |at| self.entries.remove(at));
        self.entries.drain(..self.entries.len().saturating_sub(MOST_KEPT - 1));
        self.entries.push(entry);
        let Entry { slot, named, .. } = self.entries.last_mut()?;
        let made = slot.borrow().clone()?;
        named.take_if(|named| named.0 != *renames);
        Some(named.get_or_insert_with(|| (renames.clone(), made.map(|made| Hlsl::new(made, renames)).into())).1.clone())
    }

    /// Of the shader whose HLSL was last asked for.
    fn listing(&mut self, start: &Starter) -> Option<Result<Rc<Code>, String>> {
        let Entry { file, listing, .. } = self.entries.last_mut()?;
        listing.get_or_insert_with(|| start.listing(file.clone())).borrow().clone()
    }

    fn difference(&mut self, sides: [Rc<Outcome>; 2]) -> Compared {
        self.compared.take_if(|last| !last.0.iter().zip(&sides).all(|(a, b)| Rc::ptr_eq(a, b)));
        self.compared.get_or_insert_with(|| (sides.clone(), Difference::of([&sides[0], &sides[1]]).into())).1.clone()
    }
}

/// What a view has of the decompiler. Each is `None` if the view does not need it, and until it is done.
#[derive(Clone, Default)]
pub struct Decompiled {
    pub own: Option<Rc<Outcome>>,
    /// What is listed beside `own`.
    pub listing: Option<Rc<Code>>,
    pub difference: Option<Compared>,
}

impl PartialEq for Decompiled {
    fn eq(&self, other: &Self) -> bool {
        let places = |own: &Self| {
            (
                own.own.as_ref().map(Rc::as_ptr),
                own.listing.as_ref().map(Rc::as_ptr),
                own.difference.as_ref().map(Rc::as_ptr),
            )
        };
        places(self) == places(other)
    }
}

/// A diagram that stands `alone` is the same in both builds, and so says nothing of what the code does.
#[hook]
pub fn use_decompiled(desk: &Desk, alone: bool, remote: Option<Remote>) -> Decompiled {
    let (store, redraw) = (use_mut_ref(Store::default), use_force_update());
    let (mut store, start) = (store.borrow_mut(), Starter { remote, redraw });
    let renames = |build: &Build| desk.workspace.file(build.id).map(|file| file.renames.clone()).unwrap_or_default();
    let is_wanted = match (desk.route.view, desk.route.selection) {
        _ if desk.route.set || desk.gone.is_some() => false,
        (View::Hlsl, _) => true,
        (View::Signatures, Some(Target::Element(..)))
        | (View::Bindings, Some(Target::Binding(_)))
        | (View::Buffers, Some(Target::Field(..))) => !alone,
        _ => false,
    };
    let current = desk.current().filter(|build| is_wanted && !build.shader().is_source());
    let (mut own, mut listing) = (current.and_then(|build| store.hlsl(build, &renames(build), &start)), None);
    // The view shows both or neither.
    if current.is_some() && desk.route.view == View::Hlsl && !matches!(own.as_deref(), Some(Err(_))) {
        match store.listing(&start) {
            Some(Ok(code)) => listing = Some(code),
            Some(Err(reason)) => own = own.map(|_| Rc::new(Err(reason))),
            None => own = None,
        }
    }
    // A name that only one side has been given is no difference.
    let compared = desk.compared().filter(|_| !desk.route.listings && !desk.route.set);
    let sides = compared.map(|pair| pair.map(|side| store.hlsl(side, &renames(pair[1]), &start)));
    let difference = sides.and_then(|[before, after]| Some(store.difference([before?, after?])));
    Decompiled { own, listing, difference }
}
