//! Text that is pasted on the page, or typed in the Paste menu.

use dxlens::workspace::{Arrival, ProgramDrop, Reading, TextFile};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, HtmlTextAreaElement};
use yew::prelude::*;

use super::{
    files::Intake,
    host,
    state::{Action, PASTED, now},
};
use crate::element::MOST_EMBEDDED;

/// Returns whether anything opened, or is offered. Source with a root signature is taken for that, and offered as source.
fn open(intake: &Intake, text: &str) -> bool {
    let opened = Arrival::all(PASTED, None, text.as_bytes(), None, MOST_EMBEDDED);
    let (Reading { opened, questions }, program) = match TextFile::of(PASTED, None, text.as_bytes(), &opened) {
        Some(file) => intake.rebuilds.paste_text(&file, opened),
        None => (Reading { opened, questions: Vec::new() }, ProgramDrop::default()),
    };
    let is_good = opened.iter().any(Result::is_ok) || !questions.is_empty() || !program.is_empty();
    intake.dispatcher.dispatch(Action::Ask(vec![PASTED.into()], questions));
    intake.dispatcher.dispatch(Action::Paste(opened, program, now()));
    is_good
}

/// Opens what is pasted anywhere but in a field.
#[hook]
pub fn use_paste(intake: &Intake) {
    let intake = intake.clone();
    use_effect_with((), move |()| {
        host::listen("paste", move |event| {
            let in_field = event.target_dyn_into::<Element>().is_some_and(|target| {
                target.matches("input:not([type=checkbox], [type=file]), textarea, .field") == Ok(true)
            });
            let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !in_field) else {
                return;
            };
            match data.get_data("text/plain").unwrap_or_default() {
                text if text.trim().is_empty() => intake.open_list(data.files()),
                text => drop(open(&intake, &text)),
            }
        });
    });
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub intake: Intake,
}

#[component]
pub fn PastePanel(props: &Props) -> Html {
    let field = use_node_ref();
    let onclick = {
        let (field, intake) = (field.clone(), props.intake.clone());
        move |_| {
            // Text that did not open stays, to be corrected.
            if let Some(field) = field.cast::<HtmlTextAreaElement>().filter(|field| open(&intake, &field.value())) {
                field.set_value("");
            }
        }
    };
    html! {
        <div class="snippets">
            <textarea ref={field} autofocus=true rows="9" spellcheck="false" aria-label="Text to open" placeholder="HLSL, C++ or Rust, a root signature, an array of bytes, base64 or hex" />
            <p><button type="button" class="chip" popovertarget="paste" popovertargetaction="hide" {onclick}>{ "Open it" }</button></p>
        </div>
    }
}
