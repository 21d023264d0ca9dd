//! Searching a long text, and stepping through its lit lines.

use dxlens::view::{desk::Route, shape::Target, subject::highlight::Highlight};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::{
    kept::Settings,
    reveal::{self, Reach},
    scene::Scene,
    widgets,
};

/// A change to the settings.
pub type Change = Box<dyn FnOnce(&mut Settings)>;

pub struct Seeking {
    pub settings: Settings,
    /// What is selected, unless a search has taken over.
    pub selection: Option<Target>,
    /// For the element around the text.
    pub root: NodeRef,
    pub change: Callback<Change>,
    /// Ends the search, and goes to a route.
    pub go: Callback<Route>,
    /// As `change`, and the page follows.
    seek: Callback<Change>,
}

#[hook]
pub fn use_seeking(scene: &Scene) -> Seeking {
    let page = (scene.document.id, scene.route.view);
    let settings = scene.kept.arrive(page, scene.document.number, scene.route.selection);
    let (kept, redraw) = (scene.kept.clone(), use_force_update());
    let change = Callback::from(move |change: Change| {
        kept.change(page, change);
        redraw.force_update();
    });
    // The page follows the reader's own searching and stepping, and not a search that is only restored.
    let (root, has_moved) = (use_node_ref(), use_mut_ref(|| false));
    let (own_root, moved) = (root.clone(), has_moved.clone());
    let seek = change.reform(move |change: Change| {
        moved.replace(true);
        change
    });
    use_effect(move || {
        if let Some(root) = own_root.cast().filter(|_| has_moved.take()) {
            reveal::answer(root, Reach::Everything);
        }
    });
    let own = seek.clone();
    let go = scene.navigate.reform(move |route| {
        own.emit(Box::new(|own| own.search(String::new())));
        route
    });
    Seeking { selection: scene.route.selection.filter(|_| settings.query.is_empty()), settings, root, change, go, seek }
}

impl Seeking {
    /// The position among the lit lines that the reader has stepped to.
    pub fn position(&self, lit: &Highlight) -> usize {
        (lit.first as isize + self.settings.steps).rem_euclid(lit.lines.len().max(1) as isize) as usize
    }

    fn step(&self) -> Callback<bool> {
        self.seek.reform(|forward: bool| -> Change { Box::new(move |own| own.steps += if forward { 1 } else { -1 }) })
    }

    pub fn search_box(&self, label: &'static str) -> Html {
        let oninput = self.seek.reform(|event: InputEvent| -> Change {
            let query = event.target_unchecked_into::<HtmlInputElement>().value();
            Box::new(|own| own.search(query))
        });
        let step =
            self.step().filter_reform(|event: KeyboardEvent| (event.key() == "Enter").then(|| !event.shift_key()));
        let onkeydown = move |event| step.emit(event).unwrap_or_default();
        html! { <input type="search" placeholder="Search" aria-label={label} value={self.settings.query.clone()} {oninput} {onkeydown} /> }
    }

    /// What is lit, and buttons that step through it.
    pub fn summary(&self, lit: &Highlight) -> Html {
        html! {
            <>
                if !lit.title.is_empty() { <strong>{ widgets::shown(&lit.title) }</strong> }
                if !lit.note.is_empty() { <span>{ widgets::shown(&lit.note) }</span> }
                if lit.lines.len() > 1 {
                    <span>
                        <button type="button" class="chip" aria-label="Previous" onclick={self.step().reform(|_| false)}>{ "↑" }</button>
                        { format!(" {} of {} ", self.position(lit) + 1, lit.lines.len()) }
                        <button type="button" class="chip" aria-label="Next" onclick={self.step().reform(|_| true)}>{ "↓" }</button>
                    </span>
                }
            </>
        }
    }
}
