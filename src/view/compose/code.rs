//! The listing, and what the code does with what it declares.

use super::{messages::byte_link, scene::Scene};
use crate::{
    base::{Error, ErrorKind, Severity},
    model::program::Program,
    view::{
        shape::{Figure, Message, Pane},
        subject::{code, source},
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let is_own = scene.file.is_some_and(|file| !code::is_from_pdb(file, scene.own_listing));
    let damaged = |what: &str, error: &Error| Message {
        severity: Some(Severity::Error),
        text: format!("{what} cannot be decoded: {error}"),
        link: byte_link(scene, error.offset().filter(|_| is_own)),
        ..Message::default()
    };
    let failure = |message| vec![Figure::Status { label: "Program", body: vec![message] }];
    let code = match scene.file.map(|file| code::listed(file, scene.own_listing)) {
        _ if source::is_slim(scene.shader) => Err(format!("{} Open the shader for its code.", source::SLIM)),
        Some(Err(error)) if error.kind() != ErrorKind::Foreign => {
            return failure(Figure::Messages(vec![damaged("The program", &error)]));
        }
        Some(Err(_)) if scene.shader.has_errors() => return failure(super::messages::diagnostics(scene, true)),
        _ if scene.shader.profile.is_none() => Err("This file has no program, so it has no code.".into()),
        None => Err("The code is in the shader's bytes, which were not given.".into()),
        Some(code) => code.map_err(|error| format!("There is no code to show: {error}.")),
    };
    let code = match code {
        Ok(code) => code,
        Err(reason) => return vec![Figure::Empty(reason)],
    };
    let is_whole = code.listing.damage().is_empty();
    let is_lost = !is_whole && code.program.counts.instruction_count == 0;
    let what = if is_lost { "The program" } else { "Some of the program" };
    let damage = code.listing.damage().iter().map(|error| damaged(what, error));
    let of_pdb =
        scene.file.filter(|_| !scene.own_listing).and_then(|file| file.debug_code().err()).map(|error| Message {
            severity: Some(Severity::Warning),
            text: format!("This is the shader's own code, since its PDB's cannot be decoded: {error}"),
            ..Message::default()
        });
    let mut body = Vec::from_iter(scene.pairing());
    body.push(Figure::Messages(of_pdb.into_iter().chain(damage).collect()));
    body.extend((!is_lost).then(|| Figure::Facts(code::facts(scene.shader, &code.program, is_whole))));
    body.extend((!is_whole && !is_lost).then(|| Figure::Note("Only what could be decoded is counted.".into())));
    body.extend(
        scene.file.filter(|_| scene.is_live).and_then(source::why_no_lines).map(|why| Figure::Note(why.into())),
    );
    let mut figures = vec![Figure::Status { label: "Program", body }, Figure::Pane(Pane::Listing(code))];
    // What the lost code uses is not known.
    figures.extend(is_whole.then(|| tables(scene, &code.program)).into_iter().flatten());
    figures
}

pub fn tables<'a>(scene: &Scene<'a>, program: &Program) -> Vec<Figure<'a>> {
    code::tables(scene.shader, program).into_iter().filter_map(Figure::table_card).collect()
}
