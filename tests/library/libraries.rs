//! `RDAT` and work graph nodes against `dxa -dumprdat`.

use dxlens::{
    Severity,
    container::{Container, SubobjectValue},
    d3d::NodePort,
    view::subject::work_graph,
};

use crate::support::{Comparison, bytes, dump::Record, program, programs, read};

fn text(record: &Record, key: &str) -> String {
    record.get(key).unwrap_or_default().trim_matches('"').replace("\\01", "\u{1}")
}

fn child<'r, 'a>(record: &'r Record<'a>, key: &str) -> Option<&'r Record<'a>> {
    record.children.iter().find(|child| child.line.starts_with(key))
}

/// The records of a list, without the lines that close them.
fn items<'r, 'a>(list: Option<&'r Record<'a>>) -> Vec<&'r Record<'a>> {
    list.iter().flat_map(|list| &list.children).filter(|item| item.line != "}").collect()
}

fn table<'r, 'a>(dump: &'r Record<'a>, name: &str) -> Vec<&'r Record<'a>> {
    items(dump.all(&format!(" {name}[")).first().copied())
}

/// The number in `[1]: <3:Type>`.
fn reference(record: &Record) -> usize {
    record.line.split_once('<').unwrap().1.split(':').next().unwrap().parse().unwrap()
}

#[test]
fn resources_functions_and_subobjects_agree_with_dxa() {
    let mut compare = Comparison::default();
    for program in programs() {
        let Some(dump) = program.dump("rdat") else { continue };
        let (dump, shader) = (Record::parse(&dump), &program.shader);
        let bytes = bytes(&format!("dxil/{}.cso", program.name));
        let data = Container::parse(&bytes).unwrap().part(b"RDAT").unwrap().runtime_data().unwrap();
        let tables = ["ResourceTable", "FunctionTable", "SubobjectTable"].map(|name| table(&dump, name));
        let counts = [data.resources.len(), shader.functions.len(), shader.subobjects.len()];
        compare.equal(&program.name, counts, tables.each_ref().map(Vec::len));
        let [resources, functions, subobjects] = tables;

        for (ours, theirs) in data.resources.iter().zip(&resources) {
            let numbers = ["ID", "Space", "LowerBound", "UpperBound"].map(|key| theirs.number(key).unwrap());
            compare.equal(&ours.name, [ours.id, ours.space, ours.lower_bound, ours.upper_bound], numbers);
            compare.equal(
                &ours.name,
                [ours.name.clone(), ours.kind.to_string()],
                ["Name", "Kind"].map(|key| text(theirs, key)),
            );
        }
        for (ours, theirs) in shader.functions.iter().zip(functions) {
            let place = format!("{} {}", program.name, ours.name);
            compare.equal(&place, ours.mangled_name.clone(), text(theirs, "Name"));
            compare.equal(&place, ours.name.rsplit("::").next().unwrap().into(), text(theirs, "UnmangledName"));
            compare.equal(&place, ours.kind.to_string().replace('-', ""), text(theirs, "ShaderKind").to_lowercase());
            let sizes = ["PayloadSizeInBytes", "AttributeSizeInBytes"].map(|key| theirs.number(key).unwrap());
            compare.equal(&place, [ours.payload_size, ours.attribute_size], sizes);
            let target = ours.kind.0 << 16 | ours.least_model.major << 4 | ours.least_model.minor;
            compare.equal(&place, format!("{target:#x}"), text(theirs, "MinShaderTarget"));
            let flags =
                |key| Some(text(theirs, key)).filter(|text| text != "0").map_or(0, |text| text.split('|').count());
            compare.equal(&place, ours.stages.len(), flags("ShaderStageFlag"));
            compare.equal(&place, ours.features.names().len(), flags("FeatureInfo1") + flags("FeatureInfo2"));
            let used =
                items(child(theirs, "Resources")).into_iter().map(|item| text(resources[reference(item)], "Name"));
            compare.equal(
                &place,
                ours.bindings.iter().map(|&at| shader.bindings[at].label()).collect::<Vec<_>>(),
                used.collect(),
            );
            compare.equal(&place, ours.dependencies.len(), items(child(theirs, "FunctionDependencies")).len());
        }
        for (ours, theirs) in shader.subobjects.iter().zip(subobjects) {
            let mut same =
                |key: &str, value: String| compare.equal(format!("{} {key}", ours.name), value, text(theirs, key));
            same("Name", ours.name.clone());
            same("Kind", ours.kind.to_string());
            match ours.value.clone() {
                SubobjectValue::Config { flags } => same("Flags", format!("({})", flags.names().join(" | "))),
                SubobjectValue::RootSignature { size, .. } => {
                    assert!(text(theirs, "Data").ends_with(&format!("[{size}]>")))
                }
                SubobjectValue::Association { subobject, exports, .. } => {
                    same("Subobject", subobject);
                    exports.into_iter().enumerate().for_each(|(at, name)| same(&format!("[{at}]"), name));
                }
                SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
                    same("MaxPayloadSizeInBytes", max_payload_size.to_string());
                    same("MaxAttributeSizeInBytes", max_attribute_size.to_string());
                }
                SubobjectValue::PipelineConfig { max_recursion_depth, .. } => {
                    same("MaxTraceRecursionDepth", max_recursion_depth.to_string());
                }
                SubobjectValue::HitGroup { geometry, any_hit, closest_hit, intersection } => {
                    same("Type", geometry.to_string());
                    same("AnyHit", any_hit.unwrap_or_default());
                    same("ClosestHit", closest_hit.unwrap_or_default());
                    same("Intersection", intersection.unwrap_or_default());
                }
                other => panic!("{other:?}"),
            }
        }
    }
    compare.finish(400);
}

#[test]
fn nodes_agree_with_dxa() {
    let program = program("lib_work_graph");
    let dump = program.dump("rdat").unwrap();
    let dump = Record::parse(&dump);
    // dxa spells a shared record out only where it first appears.
    let spelled = |item: &Record| {
        let name = item.line[item.line.find('<').unwrap()..].split(" = ").next().unwrap().to_owned();
        *dump.all(&format!("{name} = ")).first().unwrap()
    };
    let attribute = |list: &Record, key: &str| {
        items(child(list, "Attribs")).into_iter().map(spelled).find_map(|item| child(item, &format!("{key}:")))
    };
    let id = |record: &Record| format!("{}:{}", text(spelled(record), "Name"), text(spelled(record), "Index"));
    let number = |list: &Record, key: &str| {
        attribute(list, key).map(|found| found.line.split(' ').nth(1).unwrap().parse::<u32>().unwrap())
    };
    let mut compare = Comparison::default();
    for function in table(&dump, "FunctionTable") {
        let name = text(function, "Name");
        let entry = &program.shader.entries[program.shader.find_entry(&name).unwrap()];
        let (ours, theirs) = (entry.state.node.as_ref().unwrap(), child(function, "Node:").unwrap());
        compare.equal(&name, ours.launch.to_string(), text(theirs, "LaunchType").to_lowercase());
        compare.equal(&name, entry.state.group_shared_bytes, theirs.number("GroupSharedBytesUsed"));
        compare.equal(&name, ours.is_program_entry, text(function, "ShaderFlags").contains("NodeProgramEntry"));
        compare.equal(&name, format!("{}:{}", ours.id.name, ours.id.index), id(attribute(theirs, "ID").unwrap()));
        compare.equal(&name, ours.max_recursion_depth, number(theirs, "MaxRecursionDepth"));
        compare.equal(&name, ours.local_root_arguments_index, number(theirs, "LocalRootArgumentsTableIndex"));
        for (key, grid) in [("DispatchGrid", ours.dispatch_grid), ("MaxDispatchGrid", ours.max_dispatch_grid)] {
            let listed = attribute(theirs, key).map(|found| found.line.split_once(" = ").unwrap().1.to_owned());
            compare.equal(&name, grid.map(|[x, y, z]| format!("{{ {x}, {y}, {z} }}")), listed);
        }
        for (key, ports) in [("Inputs", &ours.inputs), ("Outputs", &ours.outputs)] {
            let listed = items(child(theirs, key));
            compare.equal(&name, ports.len(), listed.len());
            for (port, theirs) in ports.iter().zip(listed.into_iter().map(spelled)) {
                let NodePort { record_size, max_records, array_size, max_records_shared_with, .. } = *port;
                compare.equal(&name, port.kind.0, theirs.number("IOFlagsAndKind").unwrap() & 0x7f);
                let target = port.target.as_ref().map(|id| format!("{}:{}", id.name, id.index));
                compare.equal(&name, target, attribute(theirs, "OutputID").map(id));
                let sizes = ["RecordSizeInBytes", "MaxRecords", "OutputArraySize"]
                    .map(|key| number(theirs, key).filter(|&n| n > 0));
                compare.equal(&name, [record_size, max_records, array_size], sizes);
                compare.equal(&name, max_records_shared_with, number(theirs, "MaxRecordsSharedWith"));
            }
        }
    }
    compare.finish(80);
}

#[test]
fn the_picture_joins_each_output_to_its_node() {
    let graph = work_graph::graph(&program("lib_work_graph").shader).unwrap();
    let at = |point: (i32, i32)| {
        let holds = |node: &&dxlens::view::shape::GraphNode| {
            (0..=node.size.0).contains(&(point.0 - node.corner.0))
                && (0..node.size.1).contains(&(point.1 - node.corner.1))
        };
        graph.nodes.iter().find(holds).unwrap().cell.label.as_str()
    };
    let edges: Vec<_> = graph.edges.iter().map(|edge| (at(edge.points[0]), at(*edge.points.last().unwrap()))).collect();
    assert_eq!(edges, [("Classify", "Subdivide"), ("Classify", "Shade[2]"), ("Classify", "Tally")]);
}

#[test]
fn an_entry_has_the_bindings_that_it_uses() {
    let shader = &program("lib_raytracing").shader;
    let entry = &shader.entries[shader.find_entry("Generate").unwrap()];
    let names: Vec<_> = entry.bindings.iter().flatten().map(|&at| shader.bindings[at].label()).collect();
    assert_eq!(names, ["Camera", "Scene", "Image"]);
}

#[test]
fn a_damaged_table_costs_that_table_alone() {
    let whole = &program("lib_raytracing").shader;
    let mut bytes = bytes("dxil/lib_raytracing.cso");
    let fields = whole.stored_fields(&bytes, whole.part("RDAT"));
    let at = fields.iter().find(|field| field.name == "exports").unwrap().bytes.start;
    bytes[at + 2] = 0x7f;
    let shader = read(&bytes);
    let errors = shader.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    assert_eq!(errors.map(|error| error.offset).collect::<Vec<_>>(), [Some(at)]);
    assert_eq!((shader.subobjects.len(), &shader.functions), (0, &whole.functions));
}
