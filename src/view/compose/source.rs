//! The embedded files, defines and command line.

use super::scene::Scene;
use crate::{
    format::container::SourceFile,
    view::{
        shape::{Choice, Figure, Pane, Target},
        subject::source,
    },
};

pub fn view<'a>(scene: &Scene<'a>) -> Vec<Figure<'a>> {
    let mut figures = Vec::from_iter(scene.pairing().map(|note| Figure::Status { label: "PDB", body: vec![note] }));
    let Some(files) = scene.shader.source.as_ref().map(|source| &source.files) else {
        let has_pdb = scene.file.is_some_and(|file| file.pdb().is_some());
        figures.push(Figure::Empty(source::why_empty(scene.shader, has_pdb)));
        return figures;
    };
    let (chosen, line) = match scene.selection {
        Some(Target::SourceLine(file, line)) if file < files.len() => (file, line),
        _ => (0, 0),
    };
    let pdb = scene.file.and_then(|file| file.pdb());
    let from = pdb.map(|_| format!("from {}", scene.pdb_name.unwrap_or("its PDB"))).unwrap_or_default();
    let mut body = vec![Figure::Facts(source::facts(scene.shader))];
    body.extend(
        scene.file.filter(|_| scene.is_live).and_then(source::why_no_lines).map(|why| Figure::Note(why.into())),
    );
    figures.push(Figure::card("Compiled with", &from, body));
    let choice = |(index, file): (usize, &SourceFile)| Choice {
        label: file.name.clone(),
        target: Target::SourceLine(index, 0),
        is_chosen: index == chosen,
    };
    if files.len() > 1 {
        figures.push(Figure::Choices { label: "Files", choices: files.iter().enumerate().map(choice).collect() });
    }
    figures.push(Figure::InWords(source::table(scene.shader)));
    figures.push(match files.get(chosen) {
        Some(file) => Figure::Pane(Pane::Source(file, chosen, line)),
        None => Figure::Empty("The files themselves were not stored.".into()),
    });
    figures
}
