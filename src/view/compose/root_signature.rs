//! A root signature: its budget, parameters, tables, static samplers and text.

use super::{messages, scene::Scene};
use crate::{
    back::generate_root_signature,
    model::{Format, Shader},
    view::{
        shape::{Figure, Pane},
        subject::root_signature::{self, Section},
    },
};

/// Nothing, if no root signature counts for the shader.
pub fn sections<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let sections = root_signature::sections(scene.shader, scene.entry(), &scene.pipeline);
    sections.iter().flat_map(|found| section(scene, found)).collect()
}

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let figures = sections(scene);
    if figures.is_empty() { vec![Figure::Empty(root_signature::WHY_EMPTY.into())] } else { figures }
}

/// The same. Where there is none, one that would serve is offered.
pub fn view_or_generated<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let mut figures = view(scene);
    if matches!(figures[..], [Figure::Empty(_)])
        && scene.is_live
        && !scene.alone
        && let Ok(root) = generate_root_signature(&scene.pipeline)
    {
        figures.extend(section(scene, &Section::new("Generated for the open stages".into(), &root, &scene.pipeline)));
    }
    figures
}

fn section<'a>(scene: &Scene<'a>, section: &Section) -> Vec<Figure<'a>> {
    let (grid, tables) = (section.budget(), section.tables());
    let (title, note) = (grid.title.clone(), grid.note.clone());
    let faults = messages::faults(&section.root.validate(), &|_| None);
    let mut body = vec![Figure::Facts(section.facts()), faults, Figure::Grid(grid)];
    let is_its_file = |shader: &&&Shader| {
        shader.format == Format::RootSignature
            && shader.root_signature.as_ref().map(|root| root.to_bytes()) == Some(section.root.to_bytes())
    };
    if scene.is_live
        && let Some(file) = [&scene.shader].into_iter().chain(&scene.pipeline).find(is_its_file)
    {
        body.insert(1, messages::about_text(file));
    }
    let mut figures = vec![Figure::Card { title, note, body }];
    figures.extend(Figure::table_card(section.parameters()));
    if !tables.is_empty() {
        figures.push(Figure::card("Descriptor tables", "ranges at their offsets", vec![Figure::Strips(tables)]));
    }
    figures.extend(Figure::table_card(section.samplers()));
    figures.extend((!scene.alone).then(|| Figure::Pane(Pane::RootText(section.root.clone()))));
    if !cfg!(dxlens_lean) && scene.is_live && !scene.alone {
        let caption = format!("Version {}, with the helpers of d3dx12.h.", section.root.version);
        figures.push(Figure::fold(
            "As CD3DX12 code",
            false,
            Figure::Program { what: "the CD3DX12 code", language: "cpp", caption, code: section.root.to_cpp() },
        ));
    }
    figures
}
