//! The work that follows indexing: interfaces, then the comparison and the project, and last the costs.

use dxlens::workspace::catalog::{Query, Study};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{Data, Set};

impl Data {
    /// Gives the rows the costs that are known, and searches again if that depends on them.
    fn fill_costs(&mut self, next: Option<&mut usize>) {
        let is_sorted_so =
            self.query.order.is_some_and(|order| matches!(order.0, dxlens::workspace::catalog::Column::Measure(_)));
        if self.studies.fill(&mut self.catalog, next) && (is_sorted_so || self.query.filter.needs_cost()) {
            self.held_rows = self.held_rows.max(self.query.shown.len());
            self.query = Query::new(self.query.filter.clone(), self.query.order);
        }
    }
}

impl Set {
    async fn study_lacking(&self, is_cost: bool) {
        let paths = {
            let data = self.data.borrow();
            if data.is_cancelled { Vec::new() } else { data.studies.lacking(&data.catalog, is_cost) }
        };
        let (set, mut next) = (self.clone(), 0);
        let hear = Closure::<dyn FnMut(Vec<Uint8Array>)>::new(move |found: Vec<Uint8Array>| {
            set.change(|data| {
                let all = found
                    .iter()
                    .flat_map(|bytes| postcard::from_bytes::<Vec<Study>>(&bytes.to_vec()).unwrap_or_default());
                all.for_each(|study| data.studies.add(study));
                if is_cost {
                    data.fill_costs(Some(&mut next));
                }
            });
        });
        if !paths.is_empty() {
            self.indexer.study(paths, is_cost, hear.as_ref()).await;
        }
    }

    /// Starts that work, unless it is done or under way.
    pub(super) fn study(&self) {
        let due = |data: &Data| (!data.is_running && data.studied != data.revision).then_some(data.revision);
        let mut data = self.data.borrow_mut();
        if due(&data).is_none() || std::mem::replace(&mut data.is_studying, true) {
            return;
        }
        let set = self.clone();
        spawn_local(async move {
            let next = || due(&set.data.borrow());
            while let Some(revision) = next() {
                set.study_lacking(false).await;
                set.read_locks().await;
                if next() != Some(revision) {
                    continue;
                }
                set.change(|data| {
                    data.fill_costs(None);
                    data.compare_builds();
                });
                set.check_project(revision).await;
                set.study_lacking(true).await;
                set.change(|data| {
                    data.fill_costs(None);
                    data.studied = data.studied.max(revision);
                });
            }
            set.change(|data| data.is_studying = false);
        });
    }
}
