//! A button in the bar, and the panel that it opens.

use web_sys::Element;
use yew::prelude::*;

pub fn menu(id: &'static str, label: &'static str, panel: Html) -> Html {
    parts(id, label, panel, None, None)
}

/// One whose panel is made only while it is open. Export's composes the whole view, which may decode all the code.
pub fn lazy_menu<T: Clone + 'static>(id: &'static str, label: &'static str, of: &T, draw: fn(&T) -> Html) -> Html {
    let of = of.clone();
    html! { <Lazy {id} {label} draw={Callback::from(move |()| draw(&of))} /> }
}

fn parts(
    id: &'static str,
    label: &'static str,
    panel: Html,
    onclick: Option<Callback<MouseEvent>>,
    ontoggle: Option<Callback<Event>>,
) -> Html {
    html! {
        <>
            <button type="button" class="link" popovertarget={id} {onclick}>{ label }</button>
            <div {id} class="menu" popover="auto" role="group" aria-label={label} {ontoggle}>{ panel }</div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    id: &'static str,
    label: &'static str,
    draw: Callback<(), Html>,
}

#[component]
fn Lazy(Props { id, label, draw }: &Props) -> Html {
    // A closed panel stays as it was, so that it keeps what was typed or ticked in it.
    let (is_open, panel) = (use_state_eq(|| false), use_mut_ref(Html::default));
    if *is_open {
        *panel.borrow_mut() = draw.emit(());
    }
    // The click comes before the panel is painted, and `toggle` after.
    let (on_click, on_toggle) = (is_open.setter(), is_open.setter());
    let onclick = Callback::from(move |_| on_click.set(true));
    let ontoggle = Callback::from(move |event: Event| {
        on_toggle.set(event.target_unchecked_into::<Element>().matches(":popover-open").unwrap_or(true));
    });
    parts(id, label, panel.borrow().clone(), Some(onclick), Some(ontoggle))
}
