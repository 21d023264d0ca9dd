//! The entry, the profile and the other flags that a source is read with, offered from its text.

use dxlens::{
    view::desk::Edit,
    workspace::{Draft, NO_PROFILE, Settings},
};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::widgets::{button, group, shown};

/// Any further macro can be typed among the flags.
const MOST_MACROS: usize = 24;

/// Each option is its label, and the settings that it leads to.
fn picker(label: &'static str, options: Vec<(String, Settings)>, chosen: &str, set: &Callback<Settings>) -> Html {
    let (labels, settings): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    let onchange = set.reform(move |event: Event| {
        settings[event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize].clone()
    });
    // An option that the user has touched ignores `selected`, so the key makes a new one.
    let option = |(at, text): (usize, &String)| html! { <option key={at * 2 + usize::from(text == chosen)} selected={text == chosen}>{ shown(text) }</option> };
    html! { <label>{ label }<select aria-label={label} {onchange}>{ for labels.iter().enumerate().map(option) }</select></label> }
}

fn entries(draft: &Draft, set: &Callback<Settings>) -> Html {
    let mut names = Vec::from_iter(draft.offers.entries.iter().map(|offer| offer.name.as_str()));
    names.extend(draft.entry.as_deref().filter(|own| !names.contains(own)));
    if names.is_empty() {
        return Html::default();
    }
    let none = if draft.is_library() { "(all)" } else { "(none)" };
    let mut options = Vec::from_iter(draft.entry.is_none().then(|| (none.into(), draft.settings.clone())));
    options.extend(names.into_iter().map(|name| (name.into(), draft.with_entry(name))));
    picker("Entry", options, draft.entry.as_deref().unwrap_or(none), set)
}

pub fn flags(draft: &Draft, edit: &Callback<Edit>) -> Html {
    let set = edit.reform(Edit::Set);
    let profiles = draft.profiles().into_iter().chain([NO_PROFILE.into()]);
    let profiles = profiles.map(|profile| (profile.clone(), draft.with_profile(&profile))).collect();
    let settings = draft.settings.clone();
    let oninput = set.reform(move |event: InputEvent| Settings {
        flags: Some(event.target_unchecked_into::<HtmlInputElement>().value()),
        ..settings.clone()
    });
    let switch = |name: &String| {
        let settings = draft.with_switch_turned(name);
        button("chip tick", Some(draft.has_switch(name)), set.reform(move |_| settings.clone()), shown(name))
    };
    let macros = Vec::from_iter(draft.offers.macros.iter().take(MOST_MACROS).map(switch));
    html! {
        <>
            <p class="toolbar flags">
                { entries(draft, &set) }
                { picker("Profile", profiles, draft.profile.as_deref().unwrap_or(NO_PROFILE), &set) }
                <label class="rest">
                    { "Flags" }
                    <input value={draft.flags.clone()} placeholder="-D N=4 -Zpr" spellcheck="false" autocapitalize="off" {oninput} />
                </label>
            </p>
            if !macros.is_empty() { { group("p", "toolbar macros", "Defines", macros) } }
        </>
    }
}
