//! The HLSL source among what an element shows, read as its attributes say.

use std::rc::Rc;

use dxlens::{
    view::{
        desk::{Desk, Edit, Step},
        shape::View,
    },
    workspace::{self, Arrival, Opened, TextFile, Workspace, declares_something, key, read_among},
};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::markup;

#[wasm_bindgen]
extern "C" {
    /// What only the full build reads of an element's settings.
    pub type Tag;
    #[wasm_bindgen(method, getter)]
    fn host(this: &Tag) -> Element;
    /// Gives a promise of the editor's module.
    #[wasm_bindgen(method, getter)]
    pub fn editor(this: &Tag) -> js_sys::Function;
    #[wasm_bindgen(method, getter)]
    pub fn sources(this: &Tag) -> Sources;

    /// What the element has fetched. It lasts while the element is moved, or given another view.
    #[wasm_bindgen(extends = Array)]
    pub type Sources;
    /// The workspace, once the reader has changed it.
    #[wasm_bindgen(method, getter)]
    fn edited(this: &Sources) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, setter)]
    fn set_edited(this: &Sources, workspace: Vec<u8>);
}

impl Sources {
    pub fn keep(&self, desk: &Rc<Desk>) {
        if desk.draft().is_some() {
            self.set_edited(desk.workspace.store());
        }
    }

    pub fn kept(&self) -> Option<Workspace> {
        Workspace::restore(&self.edited()?).ok()
    }
}

impl Tag {
    pub fn is_editable(&self) -> bool {
        self.host().get_attribute("editable").is_some_and(|value| value != "false")
    }

    fn words(&self, name: &str) -> Vec<String> {
        self.host().get_attribute(name).unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    /// Of several words, each source takes the next.
    fn settings(&self, position: usize) -> workspace::Settings {
        let word = |name| self.words(name).into_iter().take(position + 1).next_back().unwrap_or_default();
        workspace::Settings { entry: word("entry"), profile: word("profile"), flags: None }
    }

    fn read(&self, text: &TextFile, all: &[TextFile], position: usize) -> dxlens::ShaderFile {
        let read = |settings| read_among(text.as_source(), all.iter().map(TextFile::as_source), settings);
        let (file, defines) = (read(self.settings(position)), self.words("defines").join(","));
        let Some(stated) = file.draft().filter(|_| !defines.is_empty()).map(|draft| &draft.flags) else { return file };
        let defines = defines.split([',', ';']).filter(|own| !own.is_empty()).map(|own| format!(" -D{own}"));
        let flags = Some(format!("{stated}{}", String::from_iter(defines)).trim().into());
        read(workspace::Settings { flags, ..self.settings(position) })
    }

    /// Each of `files` is a path and its bytes. With none, the source is between the tags.
    pub fn open(&self, files: &[(String, Vec<u8>)], index: Option<usize>, most: usize) -> Result<Vec<Opened>, String> {
        let (mut all, mut texts, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let inline = files.is_empty().then(|| markup::text_of(&self.host())).transpose()?;
        let inline = inline.map(|text| ("shader.hlsl".to_owned(), text.into_bytes()));
        for (path, bytes) in files.iter().chain(&inline) {
            let opened = Arrival::all(path, None, bytes, index, most);
            let blank = || bytes.is_empty().then(|| TextFile { path: path.clone(), url: None, text: "".into() });
            if let Some(text) = TextFile::of(path, None, bytes, &opened).or_else(|| inline.as_ref().and(blank())) {
                places.push(all.len());
                texts.push(text);
            }
            all.push(opened);
        }
        let has_target = !self.words("profile").is_empty() || !self.words("entry").is_empty();
        let is_meant = inline.is_some() || has_target || self.is_editable();
        let (mut included, mut count) = (Vec::new(), 0);
        let wants = |text| self.read(text, &texts, 0).draft().map(|draft| draft.wants.clone()).unwrap_or_default();
        for text in texts.iter().filter(|_| texts.len() > 1) {
            // Of two that include each other, the first is shown.
            if !included.contains(&key(&text.path)) {
                included.extend(wants(text).into_iter().filter(|name| *name != key(&text.path)));
            }
        }
        for (text, place) in texts.iter().zip(places) {
            let (file, opened) = (self.read(text, &texts, count), &mut all[place]);
            let is_source = match opened.iter().any(Result::is_ok) {
                true => is_meant && declares_something(&file),
                false => inline.is_some() || text.is_hlsl(&file, opened),
            };
            if included.contains(&key(&text.path)) {
                opened.clear();
            } else if is_source {
                let is_blank = !declares_something(&file) && file.shader().entries.is_empty();
                match file.draft().and_then(|draft| draft.error.as_ref()) {
                    _ if self.is_editable() => {}
                    Some(error) => return Err(error.message().into()),
                    None if is_blank => {
                        return Err("The HLSL declares no struct, buffer, resource or entry point.".into());
                    }
                    None => {}
                }
                (*opened, count) = (vec![Arrival::new(&text.path, None, Ok(file))], count + 1);
            }
        }
        Ok(all)
    }
}

/// The pipeline of one text alone is that of its own stages.
pub fn link_stages(desk: &mut Desk) {
    if desk.route.view == View::Pipeline && desk.workspace.files().count() == 1 && desk.draft().is_some() {
        desk.step(Step::Edit(Edit::LinkStages.into(), 0));
    }
}
