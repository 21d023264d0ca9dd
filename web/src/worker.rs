//! What `js/worker.js` calls for each dropped file.

use std::{cell::RefCell, collections::HashSet, io, ops::ControlFlow};

use dxlens::{
    intake::{self, Found, Origin, Place, Source},
    workspace::catalog::{Row, Study},
};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

pub(crate) const UNREADABLE: &str = "the browser could not read it; it may have changed or moved";

/// Rows are handed over this many at a time.
const BATCH: usize = 32;
/// A larger shader is not copied to wait for others.
const MOST_WAITING_BYTES: usize = 256 << 10;

struct Slices<'f> {
    size: u64,
    read: &'f Function,
}

impl Source for Slices<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let bytes =
            self.read.call2(&JsValue::NULL, &(offset as f64).into(), &(offset as f64 + buffer.len() as f64).into());
        let bytes =
            bytes.ok().map(Uint8Array::unchecked_from_js).filter(|bytes| bytes.length() as usize == buffer.len());
        bytes.map(|bytes| bytes.copy_to(buffer)).ok_or_else(|| io::Error::other(UNREADABLE))
    }
}

/// Shaders on their way to being rows. Small ones wait for each other, to be hashed together.
#[derive(Default)]
struct Batch {
    rows: Vec<Row>,
    waiting: Vec<(Origin, Place, dxlens::Result<Vec<u8>>)>,
}

impl Batch {
    /// The first `file` bytes of its path name the file.
    fn add(&mut self, file: usize, found: Found<'_>) {
        if found.bytes.as_ref().is_ok_and(|bytes| bytes.len() > MOST_WAITING_BYTES) {
            self.settle(file);
            self.rows.push(Row::read(file, found));
        } else {
            self.waiting.push((found.origin, found.place, found.bytes.map(<[u8]>::to_vec)));
        }
    }

    fn settle(&mut self, file: usize) {
        let mut all = Vec::new();
        for (origin, place, bytes) in &mut self.waiting {
            let mut found = Found::new(std::mem::take(origin), bytes.as_deref().map_err(Clone::clone));
            found.place = *place;
            all.push(found);
        }
        Found::hash_together(&mut all);
        self.rows.extend(all.into_iter().map(|found| Row::read(file, found)));
        self.waiting.clear();
    }
}

/// `read` gives the bytes between two offsets. `send` takes rows, how many files so far were something else, and the
/// fraction of the file that is done.
///
/// `shares` workers may go through one file. They take its batches in turn, and this one's first is number `share`.
#[wasm_bindgen(js_name = indexFile)]
pub fn index_file(path: &str, size: f64, read: &Function, send: &Function, share: usize, shares: usize) {
    let send = |mut batch: Batch, skipped: u32, fraction: f64| {
        batch.settle(path.len());
        let bytes = postcard::to_allocvec(&batch.rows).unwrap_or_default();
        let _ = send.call3(&JsValue::NULL, &Uint8Array::from(bytes.as_slice()), &skipped.into(), &fraction.into());
    };
    let (mut batch, mut count, mut skipped) = (Batch::default(), 0, 0);
    intake::walk(&Slices { size: size as u64, read }, &mut |mut found| {
        let (fraction, is_unrelated) = (found.place.range().end as f64 / size, found.is_unrelated);
        if !is_unrelated && count / BATCH % shares.max(1) == share {
            found.origin = found.origin.within(path);
            batch.add(path.len(), found);
            if (count + 1) % BATCH == 0 {
                send(std::mem::take(&mut batch), skipped, fraction);
            }
        }
        (count, skipped) = (count + usize::from(!is_unrelated), skipped + u32::from(is_unrelated));
        ControlFlow::Continue(())
    });
    send(batch, skipped, 1.0);
}

thread_local! {
    /// The hashes of the shaders that this worker has studied.
    static STUDIED: RefCell<HashSet<u64>> = RefCell::default();
}

/// Goes through a file again, for its shaders' interfaces or for their costs. `send` takes a few [`Study`]s at a time.
#[wasm_bindgen(js_name = studyFile)]
pub fn study_file(size: f64, read: &Function, is_cost: bool, send: &Function) {
    let send = |all: Vec<Study>| {
        let _ =
            send.call1(&JsValue::NULL, &Uint8Array::from(postcard::to_allocvec(&all).unwrap_or_default().as_slice()));
    };
    let mut all = Vec::new();
    intake::walk(&Slices { size: size as u64, read }, &mut |found| {
        all.extend(STUDIED.with_borrow_mut(|seen| Study::of(found, is_cost, seen)));
        if all.len() == BATCH {
            send(std::mem::take(&mut all));
        }
        ControlFlow::Continue(())
    });
    send(all);
}
