//! Gets the HLSL that a view needs without holding up the page, and keeps the last few.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use dxlens::{
    ShaderFile,
    view::{
        desk::Desk,
        shape::{Target, View},
        subject::hlsl::{Hlsl, Outcome, Reconstruction, diff::Difference},
    },
    workspace::{Build, Renames},
};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

/// A shader of up to this size is decompiled sooner than a worker starts.
const SMALL_BYTES: usize = 24 << 10;
const MOST_KEPT: usize = 6;

/// Has a worker decompile a shader, with its PDB. It gives what [`reconstruct`] does.
pub type Remote = fn(Vec<u8>, Option<Vec<u8>>) -> Promise;

/// What `js/worker.js` calls for that.
#[wasm_bindgen]
pub fn reconstruct(bytes: &[u8], pdb: Option<Vec<u8>>) -> Result<Vec<u8>, JsError> {
    let mut file = ShaderFile::read(bytes, Default::default())?;
    if let Some(pdb) = pdb {
        file = file.with_pdb(ShaderFile::read(&pdb, Default::default())?.into())?;
    }
    Ok(postcard::to_allocvec(&Reconstruction::of(&file))?)
}

/// Waits for the page's next task.
async fn turn() {
    let mut set = |done, _| drop(web_sys::window().map(|window| window.set_timeout_with_callback(&done)));
    let _ = JsFuture::from(Promise::new(&mut set)).await;
}

/// With `has_listing`, the page decodes that meanwhile.
async fn in_worker(file: &ShaderFile, has_listing: bool, remote: Remote) -> Result<Reconstruction, String> {
    let sent = JsFuture::from(remote(file.bytes().into(), file.pdb().map(|pdb| pdb.bytes().into())));
    if has_listing {
        turn().await;
        let _ = file.debug_code();
    }
    let bytes =
        sent.await.map_err(|cause| format!("the worker stopped ({})", cause.as_string().unwrap_or_default()))?;
    postcard::from_bytes(&Uint8Array::from(bytes).to_vec()).map_err(|error| error.to_string())?
}

/// Lets the page paint and answer between the steps.
async fn in_page(file: &ShaderFile, has_listing: bool) -> Result<Reconstruction, String> {
    turn().await;
    if has_listing {
        let _ = file.debug_code();
        turn().await;
    }
    let since = std::cell::Cell::new(js_sys::Date::now());
    let pause = async || {
        if js_sys::Date::now() - since.get() > 16.0 {
            turn().await;
            since.set(js_sys::Date::now());
        }
    };
    Reconstruction::in_steps(file, pause).await
}

/// The error says why the listings are compared instead.
type Compared = Rc<Result<Difference, String>>;

/// `None` until it is done.
type Slot = Rc<RefCell<Option<Result<Rc<Reconstruction>, String>>>>;

struct Entry {
    file: Arc<ShaderFile>,
    slot: Slot,
    named: Option<(Renames, Rc<Outcome>)>,
}

#[derive(Default)]
struct Store {
    /// The one that was last asked for is the last.
    entries: Vec<Entry>,
    compared: Option<([Rc<Outcome>; 2], Compared)>,
}

fn start(file: Arc<ShaderFile>, has_listing: bool, remote: Option<Remote>, redraw: UseForceUpdateHandle) -> Slot {
    if file.debug_pdb().unwrap_or(&file).bytes().len() <= SMALL_BYTES {
        return Rc::new(Some(Reconstruction::of(&file).map(Rc::new)).into());
    }
    let slot = Slot::default();
    let own = slot.clone();
    spawn_local(async move {
        let made = match remote {
            Some(remote) => in_worker(&file, has_listing, remote).await,
            None => in_page(&file, has_listing).await,
        };
        own.replace(Some(made.map(Rc::new)));
        redraw.force_update();
    });
    slot
}

impl Store {
    fn hlsl(
        &mut self,
        build: &Build,
        renames: &Renames,
        start: &dyn Fn(Arc<ShaderFile>) -> Slot,
    ) -> Option<Rc<Outcome>> {
        let known = self.entries.iter().position(|entry| Arc::ptr_eq(&entry.file, &build.file));
        let new = || Entry { file: build.file.clone(), slot: start(build.file.clone()), named: None };
        let entry = known.map_or_else(new, |at| self.entries.remove(at));
        self.entries.drain(..self.entries.len().saturating_sub(MOST_KEPT - 1));
        self.entries.push(entry);
        let Entry { slot, named, .. } = self.entries.last_mut()?;
        let made = slot.borrow().clone()?;
        named.take_if(|named| named.0 != *renames);
        Some(named.get_or_insert_with(|| (renames.clone(), made.map(|made| Hlsl::new(made, renames)).into())).1.clone())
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
    pub difference: Option<Compared>,
}

impl PartialEq for Decompiled {
    fn eq(&self, other: &Self) -> bool {
        let places = |own: &Self| (own.own.as_ref().map(Rc::as_ptr), own.difference.as_ref().map(Rc::as_ptr));
        places(self) == places(other)
    }
}

/// A diagram that stands `alone` is the same in both builds, and so says nothing of what the code does.
#[hook]
pub fn use_decompiled(desk: &Desk, alone: bool, remote: Option<Remote>) -> Decompiled {
    let (store, redraw) = (use_mut_ref(Store::default), use_force_update());
    let (mut store, start) =
        (store.borrow_mut(), move |file| start(file, desk.route.view == View::Hlsl, remote, redraw.clone()));
    let renames = |build: &Build| desk.workspace.file(build.id).map(|file| file.renames.clone()).unwrap_or_default();
    let is_wanted = match (desk.route.view, desk.route.selection) {
        _ if desk.route.set || desk.gone.is_some() => false,
        (View::Hlsl, _) => true,
        (View::Signatures, Some(Target::Element(..)))
        | (View::Bindings, Some(Target::Binding(_)))
        | (View::Buffers, Some(Target::Field(..))) => !alone,
        _ => false,
    };
    let own = desk.current().filter(|_| is_wanted).and_then(|build| store.hlsl(build, &renames(build), &start));
    // A name that only one side has been given is no difference.
    let compared = desk.compared().filter(|_| !desk.route.listings && !desk.route.set);
    let sides = compared.map(|pair| pair.map(|side| store.hlsl(side, &renames(pair[1]), &start)));
    let difference = sides.and_then(|[before, after]| Some(store.difference([before?, after?])));
    Decompiled { own, difference }
}
