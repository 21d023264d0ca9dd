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
    let Some(files) = scene.shader.source.as_ref().map(|source| &source.files) else {
        return vec![Figure::Empty(source::why_empty(scene.shader))];
    };
    let (chosen, line) = match scene.selection {
        Some(Target::SourceLine(file, line)) if file < files.len() => (file, line),
        _ => (0, 0),
    };
    let pdb = scene.file.and_then(|file| file.pdb());
    let from = pdb.map(|_| format!("from {}", scene.pdb_name.unwrap_or("its PDB"))).unwrap_or_default();
    let mut figures = vec![Figure::card("Compiled with", &from, vec![Figure::Facts(source::facts(scene.shader))])];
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
