//! Structs that match a buffer, to copy.

use dxlens::view::structs::{self, Language};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{self, CopyButton},
};

pub fn folds(scene: &Scene, buffer: usize) -> Html {
    let shader = scene.shader();
    let fold = |language: Language| {
        let text = AttrValue::from(structs::source(shader, &shader.buffers[buffer..=buffer], language));
        let what = format!("{} struct", language.title());
        let body = vec![
            html! { <CopyButton text={text.clone()} what={what.clone()} /> },
            html! { <pre tabindex="0" role="group" aria-label={what.clone()}>{ text }</pre> },
        ];
        widgets::fold(&what, scene.route.structs && language == Language::Cpp, body)
    };
    [Language::Cpp, Language::Rust].into_iter().map(fold).collect()
}
