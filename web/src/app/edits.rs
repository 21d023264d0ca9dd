//! The small edits of the Export menu. Each saves a copy.

use dxlens::{
    Severity, Shader, ShaderFile, analysis,
    container::{Container, DigestState, Stripped},
    root_signature::RootSignature,
    shader::Format,
};
use yew::prelude::*;

use crate::{scene::Scene, widgets};

const KINDS: [(Stripped, &str); 4] = [
    (Stripped::Debug, "Without debug data"),
    (Stripped::Reflection, "Without reflection"),
    (Stripped::Private, "Without private data"),
    (Stripped::RootSignature, "Without its root signature"),
];

/// The root signature that the shader's pipeline has as a file of its own.
fn root_beside(scene: &Scene) -> Option<RootSignature> {
    let own = scene.subject().pipeline.into_iter().find(|own| own.format == Format::RootSignature)?;
    own.root_signature.clone().filter(|_| scene.shader().format != Format::RootSignature)
}

/// As in the terminal, a root signature that does not fit is refused.
fn edited(file: &ShaderFile, kinds: &[Stripped], root: Option<&RootSignature>) -> Result<Vec<u8>, String> {
    let words = |error: dxlens::Error| error.to_string();
    let bytes = if kinds.is_empty() { file.signed() } else { file.stripped(kinds) }.map_err(words)?;
    let Some(root) = root else { return Ok(bytes) };
    let bytes =
        ShaderFile::read(&bytes, Default::default()).and_then(|own| own.with_root_signature(root)).map_err(words)?;
    let check = analysis::check(&[&Shader::read(&bytes).map_err(words)?]);
    check.faults.into_iter().find(|own| own.severity == Severity::Error).map_or(Ok(bytes), |fault| Err(fault.message))
}

#[component]
pub fn Edits(scene: &Scene) -> Html {
    let (chosen, embeds, refusal) = (use_state(Vec::<Stripped>::new), use_state(|| false), use_state(|| None));
    let (shader, stem) = (scene.shader(), scene.document.stem().to_owned());
    let Some(digest) = shader.digest.as_ref().filter(|_| !shader.is_source()) else { return widgets::placeholder() };
    let has = |kind: &Stripped| kind.parts().iter().any(|&name| shader.find_part(name).is_some());
    let switch = |(kind, label): (Stripped, &'static str)| {
        let (checked, chosen) = (chosen.contains(&kind), chosen.clone());
        let onchange = move |_| {
            chosen.set(chosen.iter().copied().filter(|own| *own != kind).chain((!checked).then_some(kind)).collect())
        };
        html! { <label><input type="checkbox" {checked} {onchange} />{ " " }{ label }</label> }
    };
    let root = root_beside(scene);
    let save = {
        let (build, kinds, root, refusal) =
            (scene.document.clone(), (*chosen).clone(), root.clone().filter(|_| *embeds), refusal.setter());
        let name = format!("{stem}-signed.cso");
        Callback::from(move |_| {
            let saved = edited(&build, &kinds, root.as_ref())
                .map(|bytes| widgets::save(&name, "application/octet-stream", &bytes));
            refusal.set(saved.err().map(|why| (build.clone(), why)));
        })
    };
    let part = |(at, part): (usize, &dxlens::shader::PartInfo)| {
        let (build, name) = (scene.document.clone(), format!("{stem}.{}.bin", part.name));
        let save = Callback::from(move |_| {
            let container = Container::parse(build.bytes());
            container
                .iter()
                .filter_map(|own| own.parts.get(at))
                .for_each(|own| widgets::save(&name, "application/octet-stream", own.data));
        });
        widgets::button("link", None, save, widgets::shown(&part.name))
    };
    let embed = {
        let embeds = embeds.clone();
        move |_| embeds.set(!*embeds)
    };
    let remark = if digest.state == DigestState::Valid { "" } else { "It lacks a valid digest. " };
    html! {
        <div class="choice edits" role="group" aria-label="An edited copy">
            <b>{ "An edited copy" }</b>
            { for KINDS.into_iter().filter(|own| has(&own.0)).map(switch) }
            if root.is_some() { <label><input type="checkbox" checked={*embeds} onchange={embed} />{ " With the pipeline's root signature" }</label> }
            <p>{ widgets::button("chip", None, save, "Sign and save".into()) }</p>
            <small>{ remark }{ "Signing does not validate the code." }</small>
            if let Some((_, why)) = refusal.as_ref().filter(|own| own.0 == scene.document) { <small role="alert">{ widgets::shown(&format!("Not saved: {why}.")) }</small> }
            <p class="toolbar"><small>{ "One part:" }</small>{ for shader.parts.iter().enumerate().take(32).map(part) }</p>
        </div>
    }
}
