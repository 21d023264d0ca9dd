//! What each view shows, for the painters that are not the page.

use super::{
    Facts, Graph, Grid, Strip, Table, View, bindings, buffers, compare, container, describe, library, packing,
    pipeline, root_signature, source, work_graph,
};
use crate::Shader;

/// One card of a view.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Grid(Grid),
    Graph(Graph),
    Strips {
        title: String,
        strips: Vec<Strip>,
    },
    Table(Table),
    Facts {
        title: String,
        facts: Facts,
    },
    /// A sentence, such as why there is nothing to show.
    Note(String),
}

impl Figure {
    /// Its title, if it is a picture and not text.
    pub fn diagram_title(&self) -> Option<&str> {
        match self {
            Self::Grid(Grid { title, .. }) | Self::Graph(Graph { title, .. }) | Self::Strips { title, .. } => {
                Some(title)
            }
            _ => None,
        }
    }
}

/// The figures of a view. Where a diagram has the same data as a table, both are listed.
///
/// `pipeline` is the files that go with the shader, itself included, or the two that are compared.
pub fn figures(shader: &Shader, entry: usize, view: View, pipeline: &[&Shader]) -> Vec<Figure> {
    let entry = shader.entries.get(entry);
    let sections = entry.map(packing::sections).unwrap_or_default();
    let signatures = sections.iter().flat_map(|section| [Figure::Grid(section.grid()), Figure::Table(section.table())]);
    let mut figures = match view {
        View::Overview => {
            let verdict = describe::verdict(shader);
            let title = entry.map_or_else(|| describe::kind(shader, None), describe::entry_name);
            let mut facts = Facts::default();
            facts.add("Kind", describe::kind(shader, entry));
            facts.add("Status", format_args!("{}. {}", verdict.headline, verdict.reason));
            facts.0.extend(describe::state(shader, entry).0);
            let mut figures = vec![Figure::Facts { title, facts }];
            figures.extend((shader.entries.len() > 1).then(|| Figure::Table(describe::entries(shader))));
            figures.extend(work_graph::graph(shader).map(Figure::Graph));
            figures.extend(entry.and_then(|entry| entry.state.node.as_ref()).map(work_graph::ports).map(Figure::Table));
            figures.extend(signatures);
            figures.push(Figure::Table(bindings::table(shader, entry, pipeline)));
            figures.extend([library::functions(shader), library::subobjects(shader)].map(Figure::Table));
            figures
        }
        View::Code => {
            vec![Figure::Note("The code is text: dxlens disasm prints it, and the Code view saves it.".into())]
        }
        View::Compare => match *pipeline {
            [before, after] => {
                let diff = crate::analysis::diff([before, after], [None, None]);
                let diagrams =
                    compare::diagrams([before, after], &diff).into_iter().flatten().flatten().map(Figure::Grid);
                [Figure::Note(compare::verdict(&diff).1), Figure::Table(compare::table(&diff))]
                    .into_iter()
                    .chain(diagrams)
                    .collect()
            }
            _ => vec![Figure::Note("A comparison takes two shaders: dxlens diff prints one.".into())],
        },
        View::Source if shader.source.is_none() => vec![Figure::Note(source::why_empty(shader))],
        View::Source => vec![
            Figure::Facts { title: "Compiled with".into(), facts: source::facts(shader) },
            Figure::Table(source::table(shader)),
        ],
        View::Signatures if sections.is_empty() => vec![Figure::Note(packing::why_empty(entry).into())],
        View::Signatures => signatures.collect(),
        View::Bindings if shader.bindings.is_empty() => vec![Figure::Note(bindings::why_empty(shader).into())],
        View::Bindings => vec![
            Figure::Table(bindings::table(shader, entry, pipeline)),
            Figure::Strips { title: "Registers taken".into(), strips: bindings::register_map(shader) },
        ],
        View::Buffers if shader.buffers.is_empty() => vec![Figure::Note(buffers::why_empty(shader).into())],
        View::Buffers => buffers::sections(shader)
            .flat_map(|section| match section.why_no_fields() {
                Some(reason) => vec![Figure::Note(format!("{}: {reason}", section.grid().title))],
                None => vec![
                    Figure::Grid(section.grid()),
                    Figure::Table(section.table()),
                    Figure::Table(section.differences()),
                ],
            })
            .collect(),
        View::RootSignature => root_signature_figures(&root_signature::sections(shader, entry, pipeline)),
        View::Pipeline => {
            let check = crate::analysis::check(pipeline);
            let mut figures =
                vec![Figure::Note(pipeline::verdict(&check).1), Figure::Table(pipeline::faults_table(&check.faults))];
            figures.extend(
                check
                    .not_checked
                    .iter()
                    .map(|found| Figure::Note(format!("Not checked, {}: {}.", found.rule, found.message))),
            );
            figures.extend(pipeline::pairs(pipeline, &check).into_iter().map(Figure::Graph));
            figures
        }
        View::Container => vec![
            Figure::Strips { title: "Parts".into(), strips: vec![container::strip(shader)] },
            Figure::Table(container::table(shader)),
        ],
    };
    figures.retain(|figure| !matches!(figure, Figure::Table(table) if table.rows.is_empty()));
    figures
}

fn root_signature_figures(sections: &[root_signature::Section<'_>]) -> Vec<Figure> {
    let mut figures = Vec::new();
    for section in sections {
        figures.extend([
            Figure::Grid(section.budget()),
            Figure::Facts { title: "Version and flags".into(), facts: section.facts() },
        ]);
        figures.push(Figure::Table(section.parameters()));
        let tables = Some(section.tables()).filter(|strips| !strips.is_empty());
        figures.extend(tables.map(|strips| Figure::Strips { title: "Descriptor tables".into(), strips }));
        figures.extend([section.samplers(), pipeline::faults_table(&section.root.validate())].map(Figure::Table));
    }
    figures.extend(sections.is_empty().then(|| Figure::Note("This file has no root signature.".into())));
    figures
}
