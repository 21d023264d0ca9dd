//! A root signature as HLSL and as a file, in any version.

use dxlens::root_signature::{RootSignature, RootSignatureVersion};
use yew::prelude::*;

use crate::widgets::{self, CopyButton, card};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub root: RootSignature,
}

#[component]
pub fn RootText(props: &Props) -> Html {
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
