//! What the editor does to the desk, and how its cursor and the selection follow each other.

use super::{Desk, Opening, Route};
use crate::{
    base::{Span, d3d::SignatureKind},
    file::{Draft, Settings},
    format::container::SourceFile,
    model::{Entry, Shader},
    view::{
        shape::{Target, View},
        subject::buffers,
    },
    workspace::{Arrival, FileId, Slot, text_path},
};

/// A place in a source. Lines and columns count from 1, as in a [`Span`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

/// A change to the source on screen.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// The new text of the file that the cursor is in.
    Write(String, Cursor),
    /// Selects what is declared there.
    Point(Cursor),
    Set(Settings),
    /// Takes the texts of the build with this number again.
    Restore(u32),
    /// Opens the text's other stages, and shows their pipeline.
    LinkStages,
}

impl Edit {
    /// Whether it comes with every key press.
    pub fn is_typing(&self) -> bool {
        matches!(self, Self::Write(..) | Self::Point(_) | Self::Set(_))
    }
}

fn elements(entry: &Entry) -> impl Iterator<Item = (SignatureKind, usize, Option<Span>)> {
    let of_kind = |kind| entry.signature(kind).iter().enumerate().map(move |(at, own)| (kind, at, own.span));
    SignatureKind::ALL.into_iter().flat_map(of_kind)
}

/// Each buffer's fields, and then the buffers.
fn fields(shader: &Shader) -> Vec<(Target, Option<Span>)> {
    let mut all = Vec::new();
    for section in buffers::sections(shader) {
        let members = section.members.iter().enumerate();
        all.extend(members.map(|(at, member)| (Target::Field(section.index, at), member.field.span)));
    }
    all
}

impl Desk {
    /// The source on screen.
    pub fn draft(&self) -> Option<&std::sync::Arc<Draft>> {
        self.current().filter(|_| self.gone.is_none())?.draft()
    }

    /// Opens a text as a new file, whose name starts with `stem`.
    pub fn start_source(&mut self, stem: &str, text: &str, time: u64) {
        let is_free = |path: &String| {
            self.workspace.closed(FileId::of(path)).is_none()
                && self.workspace.files().all(|file| text_path(&file.current.path) != path)
        };
        let path = (1..).map(|number| format!("{stem} {number}.hlsl")).find(is_free).unwrap_or_default();
        let file = Draft::read(vec![SourceFile::new(path.clone(), text)], Settings::default(), false, None).into();
        self.open(vec![Arrival { path, url: None, file }], Opening::Apart, time);
        self.route.view = View::Overview;
    }

    /// `time` is in milliseconds since 1970.
    pub(super) fn edit(&mut self, edit: &Edit, time: u64) {
        let Some(id) = self.route.file.filter(|_| self.draft().is_some()) else { return };
        let slot = |desk: &Self| desk.current().and_then(|build| Slot::of(build.shader()));
        if let Edit::Point(cursor) = edit {
            return self.point(*cursor);
        }
        if matches!(edit, Edit::Write(..)) {
            self.route.selection = None;
        }
        let (link, old_slot) = (self.link(), slot(self));
        match edit {
            Edit::Write(text, cursor) => self.workspace.write(id, cursor.file, text, time),
            Edit::Set(settings) => self.workspace.set(id, settings.clone()),
            Edit::Restore(number) => self.workspace.go_back_to(id, *number, time),
            _ => {
                let pipeline = self.workspace.link_stages(id, time);
                return self.go(Route { view: View::Pipeline, pipeline, selection: None, ..self.route });
            }
        }
        // A half-typed semantic may point to another stage for a moment, so typing takes no file out of its pipeline.
        let is_placed = matches!(edit, Edit::Write(..)) && self.workspace.pipeline_with(id, None).is_some();
        if slot(self) != old_slot && !is_placed {
            self.workspace.settle(id, self.route.pipeline);
            self.route.pipeline = self.workspace.pipeline_with(id, self.route.pipeline).map(|pipeline| pipeline.number);
        }
        self.select(&link);
        if let Edit::Write(_, cursor) = edit {
            self.point(*cursor);
        }
    }

    /// Gives the open sources those of `found` that they include and lack.
    pub fn supply(&mut self, found: &[SourceFile]) {
        let has_no_stage = |own: &(&crate::workspace::Build, _)| own.0.shader().model.is_none();
        let unplaced = Vec::from_iter(self.workspace.drafts().filter(has_no_stage).map(|own| own.0.id));
        let link = self.link();
        self.workspace.supply(found);
        unplaced.into_iter().for_each(|id| self.workspace.settle(id, self.route.pipeline));
        if self.gone.is_none() {
            self.select(&link);
        }
    }

    /// What the view shows of the source on screen, with the places that declare it. Nothing while it cannot be read.
    fn declarations(&self) -> Vec<(Target, Span)> {
        let Some((build, draft)) = self.current().zip(self.draft().filter(|draft| draft.error.is_none())) else {
            return Vec::new();
        };
        let (shader, view, mut all) = (build.shader(), self.route.view, Vec::new());
        if matches!(view, View::Overview | View::Signatures) {
            let own = shader.entries.get(self.route.entry).into_iter().flat_map(elements);
            let own = own.filter(|found| self.signature.is_none_or(|only| only == found.0));
            all.extend(own.map(|(kind, at, span)| (Target::Element(kind, at), span)));
        }
        if matches!(view, View::Overview | View::Bindings) {
            all.extend(shader.bindings.iter().enumerate().map(|(at, own)| (Target::Binding(at), own.span)));
        }
        if matches!(view, View::Overview | View::Buffers) {
            all.extend(fields(shader));
        }
        for (position, member) in self.members().into_iter().enumerate().filter(|_| view == View::Pipeline) {
            let Some(theirs) = member.draft().filter(|theirs| theirs.error.is_none()) else { continue };
            // Another stage's declaration is here too if it is in a text that both rest on.
            let here = |span: Span| {
                let text = theirs.texts().get(span.file)?;
                Some(Span { file: draft.texts().iter().position(|own| own.text == text.text)?, ..span })
            };
            let own = member.shader().entries.iter().take(1).flat_map(elements);
            all.extend(own.map(|(kind, at, span)| (Target::StageElement(position, kind, at), span.and_then(here))));
        }
        all.into_iter().filter_map(|(target, span)| Some((target, span?))).collect()
    }

    /// Where the source on screen declares what is selected.
    pub fn declaration(&self) -> Option<Span> {
        match self.route.selection? {
            Target::Buffer(at) => self
                .current()?
                .shader()
                .buffers
                .get(at)?
                .span
                .filter(|_| self.draft().is_some_and(|own| own.error.is_none())),
            target => self.declarations().into_iter().find(|found| found.0 == target).map(|found| found.1),
        }
    }

    /// Selects the innermost declaration at the cursor, or else the nearest on its line.
    fn point(&mut self, Cursor { file, line, column }: Cursor) {
        let rank = |(target, span): (Target, Span)| {
            let (start, end) = ((span.line, span.column), (span.end_line, span.end_column));
            let distance = match (line, column) {
                _ if span.file != file => return None,
                here if (start..=end).contains(&here) => 0,
                here if here > end && line == end.0 => column - end.1,
                _ if line == start.0 => start.1.saturating_sub(column),
                _ => return None,
            };
            let size = (end.0.saturating_sub(start.0), end.1.saturating_sub(start.1));
            Some(((distance, size, Some(target) != self.route.selection), target))
        };
        self.route.selection =
            self.declarations().into_iter().filter_map(rank).min_by_key(|found| found.0).map(|found| found.1);
    }
}
