//! `PSV0`, compared with the program's metadata. Where they differ the metadata stands, and a warning says so.

use std::fmt::Display;

use crate::{
    base::{
        DiagnosticKind,
        d3d::{ResourceType, SignatureKind, SystemValue},
    },
    format::container::{PackedElement, Part, PartName, PipelineResource, PipelineState, RuntimeInfo},
    model::{Binding, Element, Entry, Shader},
};

/// Where a difference lies, and what it is.
type Differences = Vec<(usize, String)>;

/// Compares values that both records state.
struct Comparison<'a>(&'a mut Differences, usize, &'a dyn Display);

impl Comparison<'_> {
    fn of<T: PartialEq + Display>(&mut self, what: &str, here: Option<T>, there: Option<T>) {
        if let Some((here, there)) = here.zip(there).filter(|(here, there)| here != there) {
            self.0.push((self.1, format!("{} has {what} {here} here, but {there} in the program's metadata", self.2)));
        }
    }
}

pub(super) fn join(shader: &mut Shader, part: &Part<'_>, has_metadata: bool) {
    let stage = shader.model.map(|model| model.kind).unwrap_or_default();
    let Some(state) = shader.salvage(part, part.pipeline_state(stage)) else { return };
    let mut differences = Differences::new();
    if !has_metadata {
        shader.bindings = state.resources.iter().zip(0..).filter_map(|(record, id)| binding(record, id)).collect();
    } else if let Some(entry) = shader.entries.first() {
        compare_info(&mut Comparison(&mut differences, part.offset + 4, &"the entry"), &state.info, entry);
        compare_resources(&mut differences, part.offset, &state.resources, &shader.bindings);
        compare_signatures(&mut differences, part.offset, &state, entry);
    }
    if let Some(entry) = shader.entries.first_mut() {
        entry.state.thread_group = entry.state.thread_group.or(state.info.thread_group);
        entry.state.group_shared_bytes = state.info.group_shared_bytes;
        if state.info.stage.is_some()
            && *entry.dependencies.get_or_insert(state.dependencies.clone()) != state.dependencies
        {
            differences.push((part.offset, "the dependency tables differ from the program's dx.viewIdState".into()));
        }
    }
    differences
        .into_iter()
        .for_each(|(offset, message)| shader.warn(DiagnosticKind::PIPELINE_STATE_DIFFERS, part, offset, message));
    shader.pipeline_state = Some(state);
}

fn count(record: &PipelineResource) -> Option<u32> {
    (record.upper_bound != u32::MAX).then(|| record.upper_bound.wrapping_sub(record.lower_bound).wrapping_add(1))
}

/// A binding as far as `PSV0` knows it, for a file whose modules cannot be read.
fn binding(record: &PipelineResource, id: u32) -> Option<Binding> {
    let resource =
        ResourceType { class: record.view.class()?, kind: record.kind.unwrap_or_default(), ..Default::default() };
    Some(Binding {
        space: Some(record.space),
        register: Some(record.lower_bound),
        count: count(record),
        id,
        type_name: record.kind.map_or_else(|| record.view.to_string(), |kind| kind.to_string()),
        listing: resource.listing_names(),
        resource,
        part: Some(PartName::PSV0.to_string()),
        ..Binding::default()
    })
}

fn compare_info(compare: &mut Comparison<'_>, info: &RuntimeInfo, entry: &Entry) {
    let state = &entry.state;
    let (hull, domain) = (state.hull.as_ref(), state.domain.as_ref());
    let (geometry, mesh) = (state.geometry.as_ref(), state.mesh.as_ref());
    let group = |threads: Option<[u32; 3]>| threads.map(|[x, y, z]| format!("{x} × {y} × {z}"));
    compare.of("stage", info.stage, Some(entry.stage));
    compare.of("name", info.entry_name.as_ref().filter(|name| !name.is_empty()), entry.name.as_ref());
    compare.of("thread group", group(info.thread_group), group(state.thread_group));
    compare.of("payload size", info.payload_size, state.payload_size);
    let points = hull.map(|hull| hull.input_control_points).or(domain.map(|domain| domain.input_control_points));
    compare.of("input control points", info.input_control_points, points);
    compare.of("output control points", info.output_control_points, hull.map(|hull| hull.output_control_points));
    compare.of("domain", info.domain, hull.map(|hull| hull.domain).or(domain.map(|domain| domain.domain)));
    compare.of("output primitive", info.tessellator_output, hull.map(|hull| hull.output_primitive));
    compare.of("input primitive", info.input_primitive, geometry.map(|state| state.input_primitive));
    compare.of("topology", info.output_topology, geometry.map(|state| state.topology));
    compare.of("topology", info.mesh_topology, mesh.map(|mesh| mesh.topology));
    let vertices = geometry.map(|state| state.max_vertices).or(mesh.map(|mesh| mesh.max_vertices));
    compare.of("most vertices", info.max_vertices, vertices);
    compare.of("most primitives", info.max_primitives, mesh.map(|mesh| mesh.max_primitives));
    compare.of("fewest wave lanes", Some(info.min_wave_lanes), state.wave_size.map(|size| size.min));
    compare.of("most wave lanes", Some(info.max_wave_lanes), state.wave_size.map(|size| size.max));
}

/// Both list cbuffers, samplers, SRVs and UAVs, each by range id.
fn compare_resources(out: &mut Differences, start: usize, records: &[PipelineResource], bindings: &[Binding]) {
    if records.len() != bindings.len() {
        return Comparison(out, start, &"the entry").of("resource count", Some(records.len()), Some(bindings.len()));
    }
    let words = |count: Option<u32>| Some(count.map_or("unbounded".into(), |count| count.to_string()));
    for (record, binding) in records.iter().zip(bindings) {
        let label = binding.label();
        let mut compare = Comparison(out, record.offset, &label);
        compare.of("class", record.view.class().map(|class| class.name()), Some(binding.resource.class.name()));
        compare.of("space", Some(record.space), binding.space);
        compare.of("register", Some(record.lower_bound), binding.register);
        compare.of("count", words(count(record)), words(binding.count));
        compare.of("kind", record.kind, Some(binding.resource.kind));
    }
}

fn compare_signatures(out: &mut Differences, start: usize, state: &PipelineState, entry: &Entry) {
    let kinds = [SignatureKind::Input, SignatureKind::Output, SignatureKind::third(entry.stage)];
    for (kind, records) in kinds.into_iter().zip(&state.signatures).filter(|_| state.info.stage.is_some()) {
        let elements = entry.signature(kind);
        if records.len() != elements.len() {
            let what = format!("{} element count", kind.name());
            Comparison(out, start, &"the entry").of(&what, Some(records.len()), Some(elements.len()));
            continue;
        }
        for (record, element) in records.iter().zip(elements) {
            compare_element(&mut Comparison(out, record.offset, &element.label()), record, element);
        }
    }
}

fn compare_element(compare: &mut Comparison<'_>, record: &PackedElement, element: &Element) {
    let place = |row: Option<u32>| Some(row.map_or("none".into(), |row| row.to_string()));
    let semantic = (element.system_value == SystemValue::NONE).then_some(&element.semantic);
    compare.of("semantic", Some(&record.semantic), semantic);
    compare.of("system value", Some(record.system_value), Some(element.system_value));
    compare.of("first index", record.indices.first(), element.indices.first());
    compare.of("register", place(record.allocated.then_some(record.start_row)), place(element.register));
    compare.of("first column", record.allocated.then_some(record.start_column), element.column);
    compare.of("row count", Some(record.rows), Some(element.rows));
    compare.of("column count", Some(record.columns), Some(element.columns));
    compare.of("interpolation", Some(record.interpolation), Some(element.interpolation));
    compare.of("stream", Some(record.stream), Some(element.stream));
}
