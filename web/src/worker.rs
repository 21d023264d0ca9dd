//! What `js/worker.js` calls for each dropped file.

use std::{cell::RefCell, collections::HashSet, io, ops::ControlFlow};

use dxlens::{
    intake::{self, Source},
    workspace::catalog::{Row, Study},
};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

pub(crate) const UNREADABLE: &str = "the browser could not read it; it may have changed or moved";

/// Rows are handed over this many at a time.
const BATCH: usize = 32;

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

/// `read` gives the bytes between two offsets. `send` takes rows, how many files so far were something else, and the
/// fraction of the file that is done.
#[wasm_bindgen(js_name = indexFile)]
pub fn index_file(path: &str, size: f64, read: &Function, send: &Function) {
    let send = |rows: Vec<Row>, skipped: u32, fraction: f64| {
        let bytes = postcard::to_allocvec(&rows).unwrap_or_default();
        let _ = send.call3(&JsValue::NULL, &Uint8Array::from(bytes.as_slice()), &skipped.into(), &fraction.into());
    };
    let (mut rows, mut skipped) = (Vec::new(), 0);
    intake::walk(&Slices { size: size as u64, read }, &mut |mut found| {
        let fraction = found.place.range().end as f64 / size;
        if found.is_unrelated {
            skipped += 1;
        } else {
            found.origin = found.origin.within(path);
            rows.push(Row::read(path.len(), found));
        }
        if rows.len() == BATCH {
            send(std::mem::take(&mut rows), skipped, fraction);
        }
        ControlFlow::Continue(())
    });
    send(rows, skipped, 1.0);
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
