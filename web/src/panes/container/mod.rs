//! The parts to scale, and one part's stored records beside its bytes.

mod hex;
mod tree;

use dxlens::view::{
    shape::{Target, hue},
    subject::container,
    words::counted,
};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{self, Selection, card},
};

pub fn scale(scene: &Scene, selection: &Selection) -> Html {
    let shader = scene.shader();
    let segment = |section| {
        let (target, name) = (container::target(shader, section), container::name(section));
        let css = format!("flex:{} 1 0;--hue:{}", container::extent(shader, section).len(), hue(name, 0));
        let class = classes!((selection.current == Some(target)).then_some("current"));
        html! { <div {class} title={name.to_owned()} data-css={css} onclick={selection.on_click(target)} /> }
    };
    html! { <div class="scale" aria-hidden="true">{ for container::sections(shader).map(segment) }</div> }
}

#[component]
pub fn Records(scene: &Scene) -> Html {
    let shader = scene.shader();
    let chosen = match scene.route.selection {
        Some(Target::Bytes(offset, length)) => offset..offset.saturating_add(length),
        _ => 0..0,
    };
    let position = container::selected(shader, scene.route.selection);
    let part = position.and_then(|position| shader.parts.get(position));
    let fields =
        use_memo((scene.document.clone(), position), |(document, _)| shader.stored_fields(document.bytes(), part));
    let extent = container::extent(shader, part);
    // A whole part is not one of its own fields. A lone byte stands for the field around it.
    let field = tree::field_at(&fields, &chosen).filter(|_| chosen != extent);
    let marked = field.map_or(chosen.clone(), |field| fields[field].bytes.clone());

    let select = scene.selection().select;
    let name = container::name(part);
    let save = {
        let (document, extent, name) =
            (scene.document.clone(), extent.clone(), format!("{}.{name}", scene.document.name()));
        move |_| {
            widgets::save(&name, "application/octet-stream", document.bytes().get(extent.clone()).unwrap_or_default())
        }
    };
    html! {
        <div class="columns">
            { card(name, container::purpose(shader, part), html! {
                <>
                    <p class="toolbar">
                        <span class="quiet">{ format!("{} at {} ({:#x})", counted(extent.len(), "byte"), extent.start, extent.start) }</span>
                        <button type="button" class="link" onclick={save}>{ format!("Save {name}") }</button>
                    </p>
                    <tree::Tree fields={tree::Fields(fields.clone())} selected={field} select={select.clone()} />
                </>
            }) }
            <hex::HexPane document={scene.document.clone()} part={extent} {marked} at={chosen.start} {select} />
        </div>
    }
}
