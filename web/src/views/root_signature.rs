//! A root signature: its budget, parameters, tables, static samplers and text.

use dxlens::{
    analysis,
    render::root_signature::{self, Section},
    root_signature::{RootSignature, RootSignatureVersion},
};
use yew::prelude::*;

use super::Scene;
use crate::widgets::{self, CopyButton, card};

pub fn view(scene: &Scene) -> Html {
    let pipeline = scene.pipeline_shaders();
    let sections = root_signature::sections(scene.shader(), scene.entry(), &pipeline);
    if !sections.is_empty() {
        return html! { <div class="stack">{ for sections.iter().map(|found| section(scene, found)) }</div> };
    }
    let generated = (cfg!(feature = "full") && !scene.alone).then(|| analysis::generate_root_signature(&pipeline));
    html! {
        <div class="stack">
            { widgets::empty(root_signature::WHY_EMPTY) }
            if let Some(Ok(root)) = &generated {
                { section(scene, &Section::new("Generated for the open stages".into(), root, &pipeline)) }
            }
        </div>
    }
}

fn section(scene: &Scene, section: &Section) -> Html {
    let (grid, tables, selection) = (section.budget(), section.tables(), scene.selection());
    html! {
        <>
            { card(&grid.title, &grid.note, html! {
                <>
                    { widgets::facts(&section.facts()) }
                    { widgets::faults(&section.root.validate(), |_| Html::default()) }
                    <div class="budget scroll">{ widgets::grid(&grid, &selection) }</div>
                </>
            }) }
            { widgets::table_card(section.parameters(), selection.clone()) }
            if !tables.is_empty() {
                { card("Descriptor tables", "ranges at their offsets", widgets::strips(&tables, &selection)) }
            }
            { widgets::table_card(section.samplers(), selection) }
            if cfg!(feature = "full") && !scene.alone {
                <Text key={section.root.to_string()} root={section.root.clone()} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    root: RootSignature,
}

/// The root signature as HLSL and as a file, in any version.
#[component]
fn Text(props: &Props) -> Html {
    let chosen = use_state_eq(|| None);
    let mut root = props.root.clone();
    let dropped = root.convert(chosen.unwrap_or(root.version));
    let chip = |&(number, name): &(u32, &'static str)| {
        let (version, chosen) = (RootSignatureVersion::from(number), chosen.setter());
        html! { <button type="button" class="chip" aria-pressed={(version == root.version).to_string()} onclick={move |_| chosen.set(Some(version))}>{ name }</button> }
    };
    let (text, bytes) = (AttrValue::from(root.to_define("ROOT_SIGNATURE")), root.to_container());
    card(
        "As HLSL",
        "",
        html! {
            <>
                <p class="toolbar" role="group" aria-label="Version">
                    { for RootSignatureVersion::NAMES.iter().map(chip) }
                    <button type="button" class="link" onclick={move |_| widgets::save("root-signature.cso", "application/octet-stream", &bytes)}>{ "Save as a container" }</button>
                    <CopyButton text={text.clone()} what="the root signature" />
                </p>
                if !dropped.is_empty() { <p class="quiet">{ format!("In version {}: {}.", root.version, dropped.join("; ")) }</p> }
                <pre class="block" tabindex="0" role="group" aria-label="The root signature as HLSL">{ text }</pre>
            </>
        },
    )
}
