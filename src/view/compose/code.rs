//! The listing, and what the code does with what it declares.

use super::scene::Scene;
use crate::{
    base::Severity,
    model::program::Program,
    view::{
        shape::{Figure, Message, Pane},
        subject::{code, source},
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let code = match scene.file.map(|file| code::listed(file, scene.own_listing)) {
        _ if source::is_slim(scene.shader) => Err(format!("{} Open the shader for its code.", source::SLIM)),
        _ if scene.shader.profile.is_none() => Err("This file has no program, so it has no code.".into()),
        None => Err("The code is in the shader's bytes, which were not given.".into()),
        Some(code) => code.map_err(|error| format!("There is no code to show: {error}.")),
    };
    let code = match code {
        Ok(code) => code,
        Err(reason) => return vec![Figure::Empty(reason)],
    };
    let damage = code.listing.damage().iter().map(|error| Message {
        severity: Some(Severity::Error),
        text: format!("A function cannot be decoded: {error}"),
        ..Message::default()
    });
    let of_pdb =
        scene.file.filter(|_| !scene.own_listing).and_then(|file| file.debug_code().err()).map(|error| Message {
            severity: Some(Severity::Warning),
            text: format!("This is the shader's own code, since its PDB's cannot be decoded: {error}"),
            ..Message::default()
        });
    let mut body = Vec::from_iter(scene.pairing());
    body.push(Figure::Messages(of_pdb.into_iter().chain(damage).collect()));
    body.push(Figure::Facts(code::facts(scene.shader, &code.program)));
    body.extend(
        scene.file.filter(|_| scene.is_live).and_then(source::why_no_lines).map(|why| Figure::Note(why.into())),
    );
    let mut figures = vec![Figure::Status { label: "Program", body }, Figure::Pane(Pane::Listing(code))];
    figures.extend(tables(scene, &code.program));
    figures
}

pub fn tables<'a>(scene: &Scene<'a>, program: &Program) -> Vec<Figure<'a>> {
    code::tables(scene.shader, program).into_iter().filter_map(Figure::table_card).collect()
}
