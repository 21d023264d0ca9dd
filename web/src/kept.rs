//! What the reader has set in Code and in HLSL. It outlives a visit to another view, and a rebuild.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use dxlens::{
    view::shape::{Target, View},
    workspace::FileId,
};

/// What stands beside the listing.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Beside {
    /// The source, where there is any. Beside the HLSL, the listing.
    #[default]
    Source,
    Flow,
    Nothing,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub query: String,
    /// The selection that the search took over from. A link to another one ends the search.
    pub selection: Option<Target>,
    /// The number of the build that `selection` is a place in.
    pub build: u32,
    /// How far the reader has stepped through the lit lines.
    pub steps: isize,
    pub has_names: bool,
    pub beside: Beside,
}

impl Settings {
    pub fn search(&mut self, query: String) {
        (self.query, self.steps) = (query, 0);
    }
}

/// One view of one file.
pub type Page = (FileId, View);

/// The settings of each page. Clones share them, and compare by identity.
#[derive(Clone, Default)]
pub struct Kept(Rc<RefCell<HashMap<(FileId, &'static str), Settings>>>);

impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Kept {
    pub fn change(&self, page: Page, change: impl FnOnce(&mut Settings)) -> Settings {
        let mut all = self.0.borrow_mut();
        let settings = all.entry((page.0, page.1.name())).or_default();
        change(settings);
        settings.clone()
    }

    /// The settings for drawing a build with `selection`.
    pub fn arrive(&self, page: Page, build: u32, selection: Option<Target>) -> Settings {
        self.change(page, |settings| {
            let is_other = selection != settings.selection && build == settings.build;
            if is_other && (selection.is_some() || settings.query.is_empty()) {
                settings.search(String::new());
            }
            (settings.selection, settings.build) = (selection, build);
        })
    }

    /// A tab leads back to the search, whatever has been selected meanwhile.
    pub fn return_by_tab(&self, page: Page, selection: Option<Target>) {
        self.change(page, |settings| {
            if !settings.query.is_empty() {
                settings.selection = selection;
            }
        });
    }

    /// A link asks for its target, and not for the search.
    pub fn end_search(&self, page: Page) {
        self.change(page, |settings| settings.search(String::new()));
    }
}
