//! Pushes a lock file, a project file or a stored workspace through all that reads it.

use std::hint::black_box;

use dxlens::{
    analysis::{self, State},
    view::{
        compose::{self, gate},
        desk::{Desk, Route},
        paint::{markdown, text},
        shape::View,
    },
    workspace::{
        Workspace, lock,
        project::{Gate, Project},
    },
};

use crate::exercise::assert_printable;

/// A file that starts so is a lock file, a project file or a state file.
pub const TOML_LINE: &str = "# toml\n";
/// What follows this is a stored workspace.
pub const STORED_LINE: &str = "# stored\n";

pub fn exercise_toml(toml: &str) -> dxlens::Result<()> {
    black_box(State::from_toml("a.toml", toml).is_ok());
    let figure = if lock::is_lock(toml) {
        let set = lock::read(toml)?;
        let again = lock::read(&lock::write(&set)?)?;
        let diff = analysis::diff_sets([&set, &again])?;
        assert!(diff.added.is_empty() && diff.removed.is_empty(), "a lock loses a shader when it is written again");
        gate::set_diff(&diff)
    } else {
        let stages = |material| ["ps", "ps_tinted", "vs"].map(|stage| format!("out/{material:03}_{stage}.cso"));
        let (project, paths) = (Project::parse("dxlens.toml", toml)?, Vec::from_iter((0..100).flat_map(stages)));
        gate::project_check(&Gate::new(&project.plan(&paths)?).finish())
    };
    assert_printable(&text::document(&figure));
    assert_printable(&markdown::document(&figure));
    Ok(())
}

pub fn exercise_stored(bytes: &[u8]) -> dxlens::Result<()> {
    let mut desk = Desk::new(Workspace::restore(bytes)?);
    black_box(Workspace::restore(&desk.workspace.store())?);
    desk.go(Route { view: View::Pipeline, ..Route::default() });
    black_box(desk.scene().map(|scene| compose::view(&scene, View::Pipeline)));
    Ok(())
}
