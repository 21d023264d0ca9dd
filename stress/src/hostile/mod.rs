//! Files that are built to exhaust time, memory or the stack.

mod archives;
mod bitcode;
mod code;
mod dxil;
mod graphs;
mod hosts;
mod parts;
mod projects;
mod sources;
mod texts;

pub use graphs::{GRAPHS, Graph};
pub use parts::container;
#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

/// A hostile file, or a large one.
pub struct Case {
    pub name: &'static str,
    /// Words of the error that it must give. Without them it must give none.
    pub error: Option<&'static str>,
    /// The count of its items in a large file of real use, if it is there to show that work is linear in them.
    pub usual: Option<u32>,
    pub build: fn(u32) -> Vec<u8>,
}

const fn refused(name: &'static str, error: &'static str, build: fn(u32) -> Vec<u8>) -> Case {
    Case { name, error: Some(error), usual: None, build }
}

const fn opened(name: &'static str, build: fn(u32) -> Vec<u8>) -> Case {
    Case { name, error: None, usual: None, build }
}

const fn linear(name: &'static str, usual: u32, build: fn(u32) -> Vec<u8>) -> Case {
    Case { name, error: None, usual: Some(usual), build }
}

/// Every case.
pub fn cases() -> impl Iterator<Item = &'static Case> {
    [
        dxil::CASES,
        graphs::CASES,
        parts::CASES,
        texts::CASES,
        sources::CASES,
        hosts::CASES,
        projects::CASES,
        archives::CASES,
    ]
    .into_iter()
    .flatten()
}

impl Case {
    /// The file, with `scale` times the usual count of items.
    pub fn file(&self, scale: u32) -> Vec<u8> {
        (self.build)(self.usual.unwrap_or(0) * scale)
    }

    /// Whether these errors, from [`exercise`](crate::exercise), are the answer that is due.
    pub fn accepts(&self, errors: &str) -> bool {
        self.error.map_or(errors.is_empty(), |words| errors.contains(words))
    }
}

/// The cases as JSON: for each its name, its error and whether it scales.
#[cfg(target_family = "wasm")]
#[wasm_bindgen(js_name = hostileCases)]
pub fn hostile_cases() -> String {
    serde_json::json!(cases().map(|case| (case.name, case.error, case.usual.is_some())).collect::<Vec<_>>()).to_string()
}

/// The file of the case at `position`.
#[cfg(target_family = "wasm")]
#[wasm_bindgen(js_name = hostileFile)]
pub fn hostile_file(position: usize, scale: u32) -> Option<Vec<u8>> {
    cases().nth(position).map(|case| case.file(scale))
}

/// The names of the graphs, as JSON.
#[cfg(target_family = "wasm")]
#[wasm_bindgen(js_name = hostileGraphs)]
pub fn hostile_graphs() -> String {
    serde_json::json!(GRAPHS.iter().map(|graph| graph.name).collect::<Vec<_>>()).to_string()
}

/// Decompiles the graph at `position`, and gives the answer if it is wrong.
#[cfg(target_family = "wasm")]
#[wasm_bindgen(js_name = wrongAnswer)]
pub fn wrong_answer(position: usize) -> Option<String> {
    GRAPHS[position].wrong_answer()
}
