//! A composed view: shapes, and how they are grouped.

use super::{
    graph::Graph,
    kind::View,
    layout::{Facts, Grid, Strip, Table},
    target::Target,
};
use crate::{base::Severity, format::container::SourceFile, format::root_signature::RootSignature, front::Code};

/// Leads to something, in this view or another.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub label: String,
    pub view: View,
    pub target: Target,
    /// The position in the pipeline of the file that it is in, unless that is the current one.
    pub member: Option<usize>,
}

/// One item in a list of diagnostics or faults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// Without one, it is a quiet remark.
    pub severity: Option<Severity>,
    pub text: String,
    /// What to do about it.
    pub advice: String,
    /// The name to look it up by.
    pub reference: String,
    pub link: Option<Link>,
    pub role: Role,
}

/// How a message stands to those around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Alone,
    /// It explains the effects after it.
    Cause,
    Effect,
}

/// The facts of the selected thing, and links to where else it appears.
#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub title: String,
    pub facts: Facts,
    pub links: Vec<Link>,
}

/// One of several things to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub label: String,
    pub target: Target,
    pub is_chosen: bool,
}

/// How figures share a row, where there is room for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Each takes what it needs.
    Free,
    /// A buffer's diagram, and the rest about it.
    Buffer,
    /// Before and after, equally wide.
    Sides,
}

/// Something that is too long to lay out whole, or that is a tool. The page draws only the part that is on screen.
#[derive(Clone, Debug, PartialEq)]
pub enum Pane<'a> {
    /// The listing, with its flow graph and its source.
    Listing(&'a Code),
    /// The reconstructed HLSL, beside the listing.
    Hlsl(&'a str),
    /// The lines of HLSL that differ, as a diff.
    HlslDiff(&'a str),
    /// What is about to come.
    Waiting(&'static str),
    /// The lines of the listing that differ.
    CodeDiff([&'a Code; 2]),
    /// An embedded file with its position, and the line to mark, from 1.
    Source(&'a SourceFile, usize, usize),
    /// The cost of code that is not decoded yet, and whether decoding it is quick.
    Cost { is_quick: bool },
    /// The container's parts, to scale.
    Scale,
    /// The selected part's stored records, beside the bytes.
    Records,
    /// Structs that match the buffer at this position.
    Structs(usize),
    /// A root signature as HLSL, and as a file.
    RootText(RootSignature),
    /// The form for the state and the choices of the pipeline that has this check.
    #[cfg(feature = "state-file")]
    Setup(std::sync::Arc<crate::analysis::Check>),
    /// What the check asks, to be answered in place, and the answers so far.
    #[cfg(feature = "state-file")]
    Questions(Vec<crate::model::host::Question>),
}

/// A piece of a view.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure<'a> {
    Grid(Grid),
    Graph(Graph),
    Strips(Vec<Strip>),
    /// `details` go under the selected row.
    Table {
        table: Table,
        has_filter: bool,
        details: Option<Details>,
    },
    Facts(Facts),
    Details(Details),
    /// An answer in words. `None` means that all is well.
    Verdict {
        severity: Option<Severity>,
        headline: String,
        reason: String,
    },
    Messages(Vec<Message>),
    /// HLSL to copy, under a sentence that says where it goes.
    Snippet {
        caption: String,
        code: String,
    },
    /// The same for the program, in `cpp` or `rust`. `what` names it, as in "Copy the input layout".
    Program {
        what: &'static str,
        language: &'static str,
        caption: String,
        code: String,
    },
    /// A quiet sentence.
    Note(String),
    /// Why there is nothing to show.
    Empty(String),
    Choices {
        label: &'static str,
        choices: Vec<Choice>,
    },
    Pane(Pane<'a>),

    Card {
        title: String,
        note: String,
        body: Vec<Self>,
    },
    /// A card without a heading, for the view's answer. The label is for those who cannot see it.
    Status {
        label: &'static str,
        body: Vec<Self>,
    },
    Stack(Vec<Self>),
    Columns(Split, Vec<Self>),
    Fold {
        summary: String,
        is_open: bool,
        body: Vec<Self>,
    },
    /// Inside, `current` is drawn as selected, and `related` light up beside it.
    Lit {
        current: Option<Target>,
        related: Vec<Target>,
        body: Vec<Self>,
    },
    /// What the picture before it shows, for painters that cannot draw.
    InWords(Table),
}

impl Figure<'_> {
    pub fn card(title: &str, note: &str, body: Vec<Self>) -> Self {
        Self::Card { title: title.into(), note: note.into(), body }
    }

    pub fn table(table: Table) -> Self {
        Self::Table { table, has_filter: false, details: None }
    }

    /// A card with a table and nothing else, unless the table is empty.
    pub fn table_card(table: Table) -> Option<Self> {
        (!table.rows.is_empty()).then(|| Self::card(&table.title.clone(), "", vec![Self::table(table)]))
    }

    /// A card with a grid, and `more` under it.
    pub fn grid_card(grid: Grid, more: Vec<Self>) -> Self {
        let (title, note, mut body) = (grid.title.clone(), grid.note.clone(), vec![Self::Grid(grid)]);
        body.extend(more);
        Self::Card { title, note, body }
    }

    /// A card with a graph, and `more` under it.
    pub fn graph_card(graph: Graph, more: Vec<Self>) -> Self {
        let (title, note, mut body) = (graph.title.clone(), graph.note.clone(), vec![Self::Graph(graph)]);
        body.extend(more);
        Self::Card { title, note, body }
    }

    pub fn fold(summary: &str, is_open: bool, body: Self) -> Self {
        Self::Fold { summary: summary.into(), is_open, body: vec![body] }
    }

    /// The figures that it groups.
    pub fn body(&self) -> &[Self] {
        match self {
            Self::Card { body, .. }
            | Self::Status { body, .. }
            | Self::Stack(body)
            | Self::Columns(_, body)
            | Self::Fold { body, .. }
            | Self::Lit { body, .. } => body,
            _ => &[],
        }
    }

    fn has_picture(&self) -> bool {
        matches!(self, Self::Grid(_) | Self::Graph(_) | Self::Strips(_)) || self.body().iter().any(Self::has_picture)
    }

    /// The cards in it that hold a picture, each with its title.
    pub fn diagrams(&self) -> Vec<(&str, &Self)> {
        match self {
            Self::Card { title, .. } if self.has_picture() => vec![(title, self)],
            _ => self.body().iter().flat_map(Self::diagrams).collect(),
        }
    }
}
