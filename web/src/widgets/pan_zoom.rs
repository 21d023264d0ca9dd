//! A window on a large picture, which drags, scrolls and zooms.

use dxlens::view::shape::Point;
use web_sys::HtmlElement;
use yew::prelude::*;

const STEP: f64 = 1.25;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub size: Point,
    /// A point to bring into view whenever it changes.
    pub focus: Point,
    pub label: AttrValue,
    pub children: Html,
}

fn view_size(window: &HtmlElement) -> (f64, f64) {
    (window.client_width().into(), window.client_height().into())
}

#[component]
pub fn PanZoom(props: &Props) -> Html {
    let (window, picture, scale) = (use_node_ref(), use_node_ref(), use_state_eq(|| 1.0_f64));
    {
        let (window, picture) = (window.clone(), picture.clone());
        use_effect_with((props.size, props.focus, *scale), move |&(size, focus, scale)| {
            let (Some(window), Some(picture)) = (window.cast::<HtmlElement>(), picture.cast::<HtmlElement>()) else {
                return;
            };
            // Set here, and not through `data-css`, because scrolling needs them at once.
            for (property, value) in
                [("width", format!("{}px", size.0)), ("height", format!("{}px", size.1)), ("zoom", scale.to_string())]
            {
                let _ = picture.style().set_property(property, &value);
            }
            let ((width, height), (x, y)) =
                (view_size(&window), (f64::from(focus.0) * scale, f64::from(focus.1) * scale));
            let shows = |at: f64, start: f64, length: f64| (start + 30.0..start + length - 30.0).contains(&at);
            if !shows(x, window.scroll_left().into(), width) || !shows(y, window.scroll_top().into(), height) {
                window.scroll_to_with_x_and_y(x - width / 2.0, y - height / 2.0);
            }
        });
    }
    let zoom = {
        let scale = scale.clone();
        Callback::from(move |factor: f64| scale.set((*scale * factor).clamp(0.1, 3.0)))
    };
    let fit = {
        let (window, size, scale) = (window.clone(), props.size, *scale);
        zoom.filter_reform(move |()| {
            let (width, height) = view_size(&window.cast()?);
            Some((width / f64::from(size.0)).min(height / f64::from(size.1)).min(1.0) * 0.98 / scale)
        })
    };
    let onpointermove = {
        let window = window.clone();
        move |event: PointerEvent| {
            if let Some(window) =
                window.cast::<HtmlElement>().filter(|_| event.buttons() == 1 && event.pointer_type() == "mouse")
            {
                window.scroll_by_with_x_and_y((-event.movement_x()).into(), (-event.movement_y()).into());
            }
        }
    };
    {
        // Yew's own wheel listeners are passive, and could not stop the page from zooming too.
        let window = window.clone();
        use_effect_with(zoom.clone(), move |zoom| {
            let zoom = zoom.clone();
            let listen = |window: HtmlElement| {
                gloo_events::EventListener::new_with_options(
                    &window,
                    "wheel",
                    gloo_events::EventListenerOptions::enable_prevent_default(),
                    move |event| {
                        let event: &WheelEvent = wasm_bindgen::JsCast::unchecked_ref(event);
                        if event.ctrl_key() {
                            event.prevent_default();
                            zoom.emit(STEP.powf((-event.delta_y() / 100.0).clamp(-1.0, 1.0)));
                        }
                    },
                )
            };
            let listener = window.cast().map(listen);
            move || drop(listener)
        });
    }
    html! {
        <>
            <p class="toolbar">
                <button type="button" class="chip" aria-label="Zoom out" onclick={zoom.reform(|_| 1.0 / STEP)}>{ "−" }</button>
                <button type="button" class="chip" aria-label="Zoom in" onclick={zoom.reform(|_| STEP)}>{ "+" }</button>
                <button type="button" class="chip" onclick={move |_| fit.emit(()).unwrap_or_default()}>{ "Fit" }</button>
                <span class="quiet">{ format!("{:.0}% · drag to pan, Ctrl and wheel to zoom", *scale * 100.0) }</span>
            </p>
            <div ref={window} class="pan" role="group" tabindex="0" aria-label={format!("{}, scrollable", props.label)} {onpointermove}>
                <div ref={picture}>{ props.children.clone() }</div>
            </div>
        </>
    }
}
