//! Opening and closing files, and where that leaves the reader.

use super::{Desk, Route, Side};
use crate::{
    model::Format,
    view::shape::View,
    workspace::{Arrival, Arrived, FileId},
};

/// How files come to be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// They take their slots, and one is shown.
    Drop,
    /// They make a pipeline of their own, as a sample's do, and the first is shown.
    Apart,
    /// The first is Before, and the last After.
    Compare,
    /// The reader stays, and so do the pipelines, as when a watched file changes.
    Quiet,
}

/// What opening some files did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub files: Vec<(FileId, Arrived)>,
    /// Each file that took another's place in a pipeline, and that other.
    pub replaced: Vec<[FileId; 2]>,
}

impl Desk {
    /// `time` is in milliseconds since 1970.
    pub fn open(&mut self, arrivals: Vec<Arrival>, opening: Opening, time: u64) -> Outcome {
        let (link, on_screen) = (self.link(), self.pipeline().map(|pipeline| pipeline.number));
        let was_empty = self.current().is_none() && self.gone.is_none();
        let mut outcome = Outcome { files: self.workspace.add(arrivals, time), replaced: Vec::new() };
        let ids: Vec<FileId> = outcome.files.iter().map(|found| found.0).collect();
        let (Some(&first), Some(&last)) = (ids.first(), ids.last()) else { return outcome };
        for id in &ids {
            if !self.opened.contains(id) {
                self.opened.push(*id);
            }
        }
        let pipeline = match opening {
            Opening::Drop => {
                let (pipeline, replaced) = self.workspace.place(&ids, on_screen);
                outcome.replaced = replaced;
                pipeline
            }
            Opening::Apart => Some(self.workspace.pipeline_apart(&ids)),
            Opening::Compare | Opening::Quiet => on_screen,
        };
        // The names in the link are looked for in the new builds.
        let was_gone = self.gone.is_some();
        self.follow(&link);
        if !was_gone {
            // Even if a build that was compared has made room for a new one.
            self.gone = None;
        }
        match opening {
            Opening::Drop => self.show_dropped(&outcome, pipeline, was_empty),
            Opening::Apart => self.go(Route { pipeline, ..self.route_to(first) }),
            Opening::Compare => self.go(self.route.comparing([first, last].map(Side::current))),
            Opening::Quiet => {}
        }
        let is_rebuilt = |side: &Side| outcome.files.contains(&(side.file, Arrived::Rebuilt));
        if self.route.sides.is_some_and(|[before, after]| before.file == after.file && is_rebuilt(&after)) {
            self.route.sides = None;
        }
        outcome
    }

    /// Shows what has changed. The reader stays if that is on screen already.
    fn show_dropped(&mut self, outcome: &Outcome, pipeline: Option<u32>, was_empty: bool) {
        let changed = outcome.files.iter().filter(|found| found.1 != Arrived::Unchanged);
        let mut files: Vec<FileId> = changed.map(|found| self.workspace.owner(found.0)).collect();
        if files.is_empty() {
            files.extend(outcome.files.iter().map(|found| self.workspace.owner(found.0)));
        }
        let is_root = |id: &FileId| {
            self.workspace.current(*id).is_some_and(|build| build.shader().format == Format::RootSignature)
        };
        let Some(&file) = files.iter().find(|id| !is_root(id)).or(files.first()) else { return };
        let is_first_root = was_empty && is_root(&file);
        let current = self.current().map(|build| build.id).filter(|_| !self.route.set && !is_first_root);
        let joins_current = current
            .zip(pipeline.and_then(|number| self.workspace.pipeline(number)))
            .is_some_and(|(id, pipeline)| pipeline.holds(id));
        let shows_its_effect = matches!(self.route.view, View::Pipeline | View::Bindings | View::RootSignature);
        let mut route = match current {
            Some(id) if files.contains(&id) || is_root(&file) && joins_current && shows_its_effect => self.route,
            _ if is_root(&file) && self.route.view != View::Pipeline => {
                Route { view: View::RootSignature, ..self.route_to(file) }
            }
            _ => self.route_to(file),
        };
        route.pipeline = route.file.and_then(|id| self.workspace.pipeline_with(id, pipeline)).map(|found| found.number);
        self.go(route);
    }

    /// If the file on screen is among them, its neighbour is shown.
    pub fn close(&mut self, ids: &[FileId]) {
        let link = self.link();
        let position = self.workspace.files().position(|file| Some(file.current.id) == self.route.file).unwrap_or(0);
        let was_gone = self.gone.is_some();
        let mut route = self.route;
        self.workspace.close(ids);
        route.sides.take_if(|sides| sides.iter().any(|side| ids.contains(&side.file)));
        if route.file.is_some_and(|file| ids.contains(&file)) {
            let neighbour = self.workspace.files().take(position + 1).last().map(|file| file.current.id);
            self.route = route;
            self.go(Route { set: route.set, ..neighbour.map_or_else(Route::default, |file| self.route_to(file)) });
        } else if !was_gone {
            self.go(route);
            self.select(&link);
        }
    }

    /// Undoes closing, and shows the first of them.
    pub fn reopen(&mut self, ids: &[FileId]) {
        let (link, was_gone) = (self.link(), self.gone.is_some());
        self.workspace.reopen(ids);
        self.follow(&link);
        if let Some(&file) = ids.iter().find(|&&id| self.workspace.file(id).is_some()).filter(|_| !was_gone) {
            self.go(self.route_to(self.workspace.owner(file)));
        }
    }

    /// Makes a file's newest build a file of its own, which takes its place in the pipeline on screen.
    pub fn split(&mut self, id: FileId) {
        let pipeline = self.workspace.pipeline_with(id, self.route.pipeline).map(|pipeline| pipeline.number);
        let Some(file) = self.workspace.split(id) else { return };
        pipeline.into_iter().for_each(|number| drop(self.workspace.join(number, file)));
        self.opened.push(file);
        self.go(Route { pipeline, ..self.route_to(file) });
    }
}
