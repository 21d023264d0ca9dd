//! Watching files and folders on disk: its menu, its list, and what a reload has ended. `js/watch.js` does the watching.

use dxlens::{
    view::desk::Opening,
    workspace::{Failure, FileId, Opened},
};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

use super::{
    files::Intake,
    set::use_changes,
    state::{Action, Store, now},
};
use crate::widgets::{button, shown};

/// The rest of what is watched is only counted.
const MOST_LISTED: usize = 8;

/// Keeps the set and the watcher told of the workspace, and takes the loose files that are rebuilt.
#[hook]
pub fn use_watching(store: &Store, intake: &Intake) {
    intake.rebuilds.follow((**store).clone());
    let open = store.desk.workspace.files().map(|file| file.current.path.to_string());
    let texts = store.desk.workspace.source_texts().map(|text| text.name.clone());
    let paths: Vec<String> = open.chain(intake.rebuilds.included()).chain(texts).collect();
    let (watcher, intake) = (intake.watcher.clone(), intake.clone());
    use_effect_with((), move |()| {
        let watcher = intake.watcher.clone();
        let tell = move |name: Option<String>| {
            let (intake, Some(name)) = (intake.clone(), name) else { return intake.set.redraw() };
            spawn_local(async move { intake.rebuilds.take(async || rebuilt(&intake, &name).await, true).await });
        };
        watcher.set_tell(Closure::<dyn Fn(Option<String>)>::new(tell).into_js_value());
    });
    use_effect_with(paths, move |paths| watcher.follow(paths.clone()));
}

/// The shaders in the watched files of one name, but for those that the user has closed.
async fn rebuilt(intake: &Intake, name: &str) -> Opened {
    let missing = |_| Failure { path: name.into(), message: "it is no longer on disk".into() };
    let files = Array::from(&intake.watcher.files_named(name).await);
    let files = files.iter().map(|file| file.dyn_into::<File>().map(|file| (file, None)).map_err(missing));
    let (mut opened, mut program, for_set) = intake.take(files.collect()).await;
    let open = intake.rebuilds.program_files();
    program.files.retain(|file| open.iter().any(|own| own.id == file.id));
    if !program.is_empty() {
        intake.dispatcher.dispatch(Action::Take(Vec::new(), program, Opening::Quiet, now()));
    }
    if for_set.length() > 0 {
        let message = "it has grown into an archive or a pack. Drop it, and it goes to the set".into();
        opened.push(Err(Failure { path: name.into(), message }));
    }
    opened.retain(|found| {
        let path = found.as_ref().map_or_else(|failure| &failure.path, |arrival| &arrival.path);
        !intake.rebuilds.is_closed(FileId::of(path))
    });
    opened
}

/// The panel of the Watch menu.
pub fn panel(intake: &Intake) -> Html {
    if let Some(obstacle) = intake.watcher.obstacle() {
        return html! { <p class="choice">{ obstacle }{ " Drop a rebuilt file or its folder again, and it becomes a new build." }</p> };
    }
    let choice = |is_folder: bool, title: &'static str, about: &'static str| {
        let intake = intake.clone();
        let onclick = move |_| {
            let intake = intake.clone();
            spawn_local(async move {
                match intake.watcher.pick(is_folder).await {
                    Ok(picked) => intake.open_dropped(&picked.unchecked_into()),
                    Err(cause) => {
                        let cause = cause.as_string().unwrap_or_else(|| "it could not be read".into());
                        let failure = Failure { path: "What was to be watched".into(), message: cause };
                        intake.rebuilds.open(vec![Err(failure)], Opening::Quiet);
                    }
                }
            });
        };
        html! {
            <button type="button" class="choice" popovertarget="watch" popovertargetaction="hide" {onclick}>
                <b>{ title }</b><small>{ about }</small>
            </button>
        }
    };
    html! {
        <>
            { choice(false, "Watch files…", "Each rebuild on disk becomes a new build, with no drop") }
            { choice(true, "Watch a folder…", "Its rows, and those of its files that you open, follow the disk") }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub intake: Intake,
}

/// What is watched, in the sidebar.
#[component]
pub fn WatchList(Props { intake }: &Props) -> Html {
    use_changes(&intake.set);
    let watched = intake.watcher.watched();
    let stop = |position| {
        let watcher = intake.watcher.clone();
        Callback::from(move |_: MouseEvent| watcher.stop(position))
    };
    let item = |(position, path): (usize, &String)| {
        html! {
            <li>
                <span>{ shown(path) }</span>
                <button type="button" class="link" aria-label={format!("Stop watching {path}")} onclick={stop(Some(position))}>{ "Stop" }</button>
            </li>
        }
    };
    let watcher = intake.watcher.clone();
    html! {
        <>
            { crate::widgets::placeholder() }
            if !watched.is_empty() {
                <section class="watching" aria-label="Watching">
                    <h2>{ "Watching" }</h2>
                    <ul>{ for watched.iter().enumerate().take(MOST_LISTED).map(item) }</ul>
                    if watched.len() > 1 { <p class="kept">{ button("link", None, stop(None), format!("Stop all {}", watched.len()).into()) }</p> }
                </section>
            }
            if intake.watcher.has_offers() {
                <p class="kept">{ button("link", None, Callback::from(move |_| watcher.start()), "Watch what was dropped".into()) }</p>
            }
        </>
    }
}

/// Says that the set and the watches did not outlive the last page, until they are back.
#[component]
pub fn Lost(Props { intake }: &Props) -> Html {
    use_changes(&intake.set);
    let lost = use_mut_ref(|| ["set", "watch"].map(|word| intake.watcher.lost().contains(word)));
    let has_set = intake.set.data.borrow().is_running || intake.set.data.borrow().revision > 0;
    let [set, watch] = *lost.borrow();
    let now = [set && !has_set, watch && intake.watcher.watched().is_empty()];
    lost.replace(now);
    let text = match now {
        [false, false] => return crate::widgets::placeholder(),
        [true, false] => "The set was not kept. Drop its folder or archive again to have it back.",
        [false, true] => {
            "Nothing is watched any more, so the open files may be older than those on disk. Watch them again."
        }
        [true, true] => {
            "The set was not kept and nothing is watched any more, so the open files may be older than those on disk. Watch the folder again."
        }
    };
    let set = intake.set.clone();
    let dismiss = Callback::from(move |_| {
        lost.replace([false; 2]);
        set.redraw();
    });
    html! { <p class="card lost"><span>{ "The page was loaded again. " }{ text }</span>{ button("link", None, dismiss, "OK".into()) }</p> }
}
