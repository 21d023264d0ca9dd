//! Keeps the workspace in the browser's own storage, and takes it out again.

use dxlens::{
    view::desk::Desk,
    workspace::{FileId, Workspace},
};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    host::host,
    state::{Action, Notices, State, Store, act},
};
use crate::later::sleep;

/// A larger workspace is stored twice a second while the reader types.
const MOST_BYTES_FOR_EACH_KEY: usize = 256 << 10;

/// Every open file, the program's too.
pub fn open_ids(workspace: &Workspace) -> Vec<FileId> {
    workspace.files().map(|file| file.current.id).chain(workspace.program_files().map(|file| file.id)).collect()
}

/// The state that the app starts in.
pub fn restore() -> State {
    let restart = host().failure().map(|cause| {
        format!("dxlens failed and has started again, with the shaders that were open. Drop any folder or archive again. The cause: {cause}")
    });
    let (workspace, trouble) = match host().restored().map(|bytes| Workspace::restore(&bytes)).transpose() {
        Ok(workspace) => (workspace.unwrap_or_default(), restart),
        Err(error) => {
            host().leave_stored();
            (
                Workspace::default(),
                Some(format!("The workspace that this browser has kept did not open, and was left as it is: {error}.")),
            )
        }
    };
    let notices =
        Notices { is_restored: trouble.is_none() && !open_ids(&workspace).is_empty(), trouble, ..Notices::default() };
    State { desk: Desk::new(workspace).into(), fetching: true, notices, ..State::default() }
}

/// Stores each change. Gives the cause while that fails.
#[hook]
pub fn use_saving(store: &Store) -> Option<String> {
    let refusal = use_state_eq(|| None);
    let (setter, has_changed) = (refusal.setter(), use_mut_ref(|| false));
    // The workspace that is yet to be stored, and the size of the last.
    let (waiting, size, is_typing) = (use_mut_ref(|| None), use_mut_ref(|| 0), store.is_typing);
    use_effect_with(store.desk.workspace.clone(), move |workspace| {
        // A tab that is only looked at stores nothing, unless it has lost its files.
        if has_changed.replace(true) || host().failure().is_some() {
            waiting.replace(Some(workspace.clone()));
            let cause =
                |error: wasm_bindgen::JsValue| String::from(error.unchecked_into::<js_sys::Object>().to_string());
            spawn_local(async move {
                if is_typing {
                    let pause = if *size.borrow() > MOST_BYTES_FOR_EACH_KEY { 500 } else { 0 };
                    sleep(pause).await;
                }
                let Some(bytes) = waiting.take().as_ref().map(Workspace::store) else { return };
                size.replace(bytes.len());
                setter.set(host().keep(bytes).await.err().map(cause));
            });
        }
    });
    (*refusal).clone()
}

/// Closes every file, and empties the storage.
pub fn clear_button(store: &Store, label: &'static str) -> Html {
    let files = open_ids(&store.desk.workspace);
    let onclick = act(store, move || {
        host().clear_storage();
        Action::Close(files.clone())
    });
    crate::widgets::button("link", None, onclick, label.into())
}
