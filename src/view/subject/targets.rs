//! The pixel shader's outputs, joined to the render targets and the depth buffer.

use super::pipeline::{self, GAP, GUTTER, LABELS, SIDE, Staged};
use crate::{
    analysis::{Check, CheckedState},
    base::{
        d3d::{DxgiFormat, SignatureKind, SystemValue},
        words::counted,
    },
    model::Element,
    view::shape::{Cell, CellKind, Graph, GraphNode, Style, Table, TableRow, Target, hue},
};

/// Twice what Direct3D allows.
const MOST: usize = 16;

/// An output, with its position in the signature and its row.
type Output<'a> = (usize, &'a Element, u32);

/// A render target, or the depth buffer.
struct Slot<'a> {
    name: String,
    /// `None` if it was not given.
    format: Option<DxgiFormat>,
    outputs: Vec<Output<'a>>,
    /// Its faults, each in a word or two.
    marks: Vec<&'static str>,
}

impl Slot<'_> {
    fn format(&self) -> String {
        match self.format {
            None => "not given".into(),
            Some(DxgiFormat::UNKNOWN) => "no format".into(),
            Some(format) => format.to_string(),
        }
    }
}

pub struct Section<'a> {
    pixel: Option<Staged<'a>>,
    slots: Vec<Slot<'a>>,
    note: String,
}

impl<'a> Section<'a> {
    /// `None` if no format was given, or there is nothing to show.
    pub fn new(check: &Check, state: &CheckedState, pixel: Option<Staged<'a>>) -> Option<Self> {
        state.rtv.as_ref().map(drop).or(state.dsv.map(drop))?;
        let outputs = || pixel.into_iter().flat_map(|own| own.1.outputs.iter().enumerate());
        let slot = |name: String,
                    format: Option<DxgiFormat>,
                    outputs: Vec<Output<'a>>,
                    fits: fn(DxgiFormat) -> bool,
                    index: Option<usize>| {
            let is_set = format.is_some_and(|format| format != DxgiFormat::UNKNOWN);
            let is_about = |subject| {
                outputs.iter().any(|own| {
                    pipeline::target(subject)
                        == pixel.map(|pixel| Target::StageElement(pixel.0, SignatureKind::Output, own.0))
                })
            };
            let faults = check.faults.iter().filter(|fault| fault.subjects.iter().any(|&subject| is_about(subject)));
            // The rows of an array have one subject, and a row with a format is not the one that lacks it.
            let mut marks = Vec::from_iter(faults.filter_map(|fault| {
                match (fault.rule, is_set) {
                    ("target-not-set" | "depth-not-set", false) => Some("discarded"),
                    ("target-type", true) => outputs
                        .first()
                        .filter(|own| format.map(DxgiFormat::component_type) != Some(own.1.component_type.widened()))
                        .map(|_| "type"),
                    ("target-components", true) => outputs
                        .first()
                        .filter(|own| format.map(DxgiFormat::components) > Some(own.1.columns))
                        .map(|_| "components"),
                    _ => None,
                }
            }));
            marks.extend((is_set && !format.is_some_and(fits)).then_some("format"));
            marks.extend((is_set && state.dual_source && index > Some(0)).then_some("dual source"));
            marks.dedup();
            (is_set || !outputs.is_empty()).then_some(Slot { name, format, outputs, marks })
        };
        let target = |index: usize| {
            let colours = outputs().filter(|own| own.1.system_value == SystemValue::TARGET);
            let rows = colours.flat_map(|(at, element)| {
                element.indices.iter().zip(0..).map(move |(&own, row)| (own as usize, (at, element, row)))
            });
            let own = rows
                .filter(|own| index == if state.dual_source && own.0 == 1 { 0 } else { own.0 })
                .map(|own| own.1)
                .collect();
            let format = state.rtv.as_ref().map(|all| all.get(index).copied().unwrap_or_default());
            slot(format!("Render target {index}"), format, own, DxgiFormat::is_target, Some(index))
        };
        let depths =
            outputs().filter(|own| own.1.system_value.is_depth()).map(|(at, element)| (at, element, 0)).collect();
        let slots = Vec::from_iter((0..MOST).filter_map(target).chain(slot(
            "Depth".into(),
            state.dsv,
            depths,
            DxgiFormat::is_depth,
            None,
        )));
        let count = state
            .rtv
            .as_ref()
            .map(|all| counted(all.iter().filter(|&&own| own != DxgiFormat::UNKNOWN).count(), "render target"));
        let notes = [
            count,
            state.dual_source.then(|| "dual-source blending".into()),
            state.topology.as_ref().map(|own| format!("topology {own}")),
        ];
        (!slots.is_empty()).then(|| Self {
            pixel,
            slots,
            note: Vec::from_iter(notes.into_iter().flatten()).join(" · "),
        })
    }

    pub fn table(&self) -> Table {
        let row = |own: &Slot<'_>| {
            let outputs =
                Vec::from_iter(own.outputs.iter().map(|own| format!("{} {}", own.1.type_name, own.1.label())))
                    .join(", ");
            TableRow { target: None, cells: vec![own.name.clone(), own.format(), outputs, own.marks.join(", ")] }
        };
        let columns =
            [("Target", Style::Text), ("Format", Style::Code), ("Output", Style::Code), ("Fault", Style::Text)];
        Table::new("Targets", &columns, self.slots.iter().map(row).collect())
    }

    pub fn graph(&self) -> Graph {
        let mut graph = Graph { title: "Targets".into(), note: self.note.clone(), ..Graph::default() };
        let grid = self.pixel.map(|pixel| pipeline::stage_grid(pixel, SignatureKind::Output));
        let bottom = grid.map_or(0, |grid| pipeline::place(&mut graph, grid, LABELS, LABELS / 2, 0));
        let (right, mut y) = (if self.pixel.is_some() { LABELS + SIDE + GUTTER } else { 0 }, 36);
        graph.texts.push(((right + SIDE / 2, 12), "Output merger".into()));
        for own in &self.slots {
            let source = |&(at, _, row): &Output<'_>| {
                let target = self.pixel.map(|pixel| Target::StageElement(pixel.0, SignatureKind::Output, at));
                graph
                    .nodes
                    .iter()
                    .find(|node| node.cell.target == target)
                    .map(|node| (pipeline::middle(node, row), node.cell.hue))
            };
            let sources = Vec::from_iter(own.outputs.iter().filter_map(source));
            let is_idle = own.outputs.is_empty() && self.pixel.is_some() && own.name != "Depth";
            let cell = Cell {
                rows: 1,
                columns: 4,
                kind: if own.format.unwrap_or_default() == DxgiFormat::UNKNOWN {
                    CellKind::Free
                } else {
                    CellKind::Value
                },
                label: own.name.clone(),
                detail: own.format() + if is_idle { ", not written" } else { "" },
                hue: sources.first().map_or(hue(&own.name, 0), |source| source.1),
                fault: Some(own.marks.join(", ")).filter(|marks| !marks.is_empty()),
                ..Cell::default()
            };
            let node = GraphNode { corner: (right, y), size: (SIDE - GAP, pipeline::height(&cell) + 1), cell };
            let joint = |source: &(i32, u32)| {
                pipeline::joint(source.0, pipeline::middle(&node, 0), source.1, !own.marks.is_empty())
            };
            graph.edges.extend(sources.iter().map(joint));
            y += node.size.1 + GAP;
            graph.nodes.push(node);
        }
        Graph { size: (right + SIDE + LABELS, (bottom - 12).max(y - GAP)), ..graph }
    }
}
