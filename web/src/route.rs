//! What is on screen: which file, entry, view and selection.

use dxlens::render::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Overview,
    Signatures,
    Bindings,
}

impl View {
    /// The views of one shader, in the order of their tabs.
    pub const TABS: &[Self] = &[Self::Overview, Self::Signatures, Self::Bindings];

    /// The name in links and attributes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overview => "overview",
            Self::Signatures => "signatures",
            Self::Bindings => "bindings",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// A position among the open files.
    pub file: usize,
    /// A position among the file's entries.
    pub entry: usize,
    pub view: View,
    pub selection: Option<Target>,
}

impl Route {
    /// The route after a click on `target`. A second click clears the selection.
    pub fn toggled(self, target: Target) -> Self {
        match target {
            Target::Entry(entry) => Self { entry, selection: None, ..self },
            _ => Self { selection: Some(target).filter(|_| self.selection != Some(target)), ..self },
        }
    }
}
