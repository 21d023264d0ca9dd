//! What is on screen, and how a link says so.

use dxlens::view::shape::{Target, View};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// A position among the open files.
    pub file: usize,
    /// A position among the file's entries.
    pub entry: usize,
    pub view: View,
    pub selection: Option<Target>,
    /// One bit for each file that the user has put in the pipeline. Without it, those that fit are taken.
    pub pipeline: Option<u64>,
    /// The file that the current one is compared with. Without it, the most alike is taken.
    pub other: Option<usize>,
    /// Whether the table of the set is shown instead.
    pub set: bool,
    /// Whether the buffers' C++ structs are unfolded.
    pub structs: bool,
}

impl Route {
    /// The route after a click on `target`. A second click clears the selection.
    pub fn toggled(self, target: Target) -> Self {
        match target {
            Target::Entry(entry) => Self { entry, selection: None, ..self },
            // These are places, and one is always somewhere.
            Target::Bytes(..) | Target::SourceLine(..) | Target::Line(..) => Self { selection: Some(target), ..self },
            _ => Self { selection: Some(target).filter(|_| self.selection != Some(target)), ..self },
        }
    }

    /// Whether this build can show it.
    pub fn is_built_in(self) -> bool {
        let is_heavy = matches!(self.view, View::Code | View::Source | View::Container | View::Compare);
        cfg!(feature = "full") || !(is_heavy || self.structs)
    }

    /// The fragment of a link, without its `#`. Users store these, so the keys never change.
    pub fn link(&self) -> String {
        let mut link = format!("view={}", self.view.name());
        for (key, number) in [("file", self.file), ("entry", self.entry)] {
            if number != 0 {
                link += &format!("&{key}={number}");
            }
        }
        link.extend(self.pipeline.map(|files| format!("&pipeline={files}")));
        link.extend(self.other.map(|file| format!("&with={file}")));
        link += if self.set { "&set=1" } else { "" };
        link += if self.structs { "&structs=1" } else { "" };
        link + &self.selection.map(|target| format!("&select={target}")).unwrap_or_default()
    }

    /// Reads a fragment, and passes over what it does not know. A view's bare name is one too.
    pub fn from_link(link: &str) -> Self {
        let mut route = Self::default();
        for piece in link.trim_start_matches('#').split('&') {
            match piece.split_once('=').unwrap_or(("view", piece)) {
                ("view", name) => route.view = name.parse().unwrap_or(route.view),
                ("file", number) => route.file = number.parse().unwrap_or(0),
                ("entry", number) => route.entry = number.parse().unwrap_or(0),
                ("pipeline", files) => route.pipeline = files.parse().ok(),
                ("with", file) => route.other = file.parse().ok(),
                ("set", _) => route.set = true,
                ("structs", _) => route.structs = true,
                ("select", target) => route.selection = target.parse().ok(),
                _ => {}
            }
        }
        route
    }
}

#[cfg(test)]
mod tests {
    use dxlens::d3d::SignatureKind;

    use super::*;

    #[test]
    fn a_stored_link_gives_its_route() {
        let link = "view=signatures&file=1&entry=2&select=patch-constant.3";
        let selection = Some(Target::Element(SignatureKind::PatchConstant, 3));
        let route = Route { file: 1, entry: 2, view: View::Signatures, selection, ..Route::default() };
        assert_eq!(Route::from_link(link), route);
        assert_eq!(route.link(), link);
    }

    #[test]
    fn unknown_pieces_are_passed_over() {
        assert_eq!(Route::from_link("#bindings&file=x&new=1"), Route { view: View::Bindings, ..Route::default() });
    }
}
