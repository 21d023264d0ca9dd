//! Prints a function's attributes and parameters.

use super::{
    declarations::{ROOT_SIGNATURE, root_signature_text},
    literal::literal,
    names::{Scope, quoted},
    tree::Statement,
    writer::Writer,
};
use crate::{
    base::{
        Result,
        d3d::{NodeId, NodePort, NodeState, ShaderFlags, ShaderKind},
    },
    model::{
        Entry,
        ir::{Data, Function, Member, Role, Scalar, Storage},
    },
};

fn triple(name: &str, [x, y, z]: [u32; 3]) -> String {
    format!("{name}({x}, {y}, {z})")
}

fn node_id(name: &str, id: &NodeId) -> String {
    format!("{name}({}{})", quoted(&id.name), if id.index > 0 { format!(", {}", id.index) } else { String::new() })
}

fn node_attributes(node: &NodeState, name: &str) -> impl Iterator<Item = String> {
    let all = [
        Some(format!("NodeLaunch(\"{}\")", node.launch)),
        node.is_program_entry.then(|| "NodeIsProgramEntry".into()),
        (node.id.name != name || node.id.index > 0).then(|| node_id("NodeID", &node.id)),
        node.local_root_arguments_index.map(|index| format!("NodeLocalRootArgumentsTableIndex({index})")),
        node.shares_input_of.as_ref().map(|id| node_id("NodeShareInputOf", id)),
        node.dispatch_grid.map(|grid| triple("NodeDispatchGrid", grid)),
        node.max_dispatch_grid.map(|grid| triple("NodeMaxDispatchGrid", grid)),
        node.max_recursion_depth.map(|depth| format!("NodeMaxRecursionDepth({depth})")),
    ];
    all.into_iter().flatten()
}

impl<'a> Writer<'a> {
    fn attributes(&self, position: usize, entry: &Entry, name: &str) -> Vec<String> {
        let (state, mut all) = (&entry.state, Vec::new());
        if self.shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY) {
            all.push(format!("shader(\"{}\")", entry.stage.to_string().replace('-', "")));
        }
        all.extend(self.shader.root_signature.as_ref().map(|_| format!("RootSignature({ROOT_SIGNATURE})")));
        all.extend(entry.root_signature.as_ref().map(|root| format!("RootSignature({})", root_signature_text(root))));
        all.extend(state.node.iter().flat_map(|node| node_attributes(node, name)));
        if entry.stage == ShaderKind::PIXEL
            && entry.flags.or(self.shader.flags).is_some_and(|flags| flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL))
        {
            all.push("earlydepthstencil".into());
        }
        if entry.attributes.iter().any(|attribute| attribute.name == "waveops-include-helper-lanes") {
            all.push("WaveOpsIncludeHelperLanes".into());
        }
        if let Some(geometry) = &state.geometry {
            all.push(format!("maxvertexcount({})", geometry.max_vertices));
            all.extend((geometry.instances > 1).then(|| format!("instance({})", geometry.instances)));
        }
        if let Some(hull) = &state.hull {
            let patch = self.module.functions.iter().position(|function| function.role == Role::Patch(position));
            let patch = patch.map(|at| &*self.function_names[at]).or(hull.patch_constant_function.as_deref());
            all.extend([
                format!("domain(\"{}\")", hull.domain),
                format!("partitioning(\"{}\")", hull.partitioning),
                format!("outputtopology(\"{}\")", hull.output_primitive),
                format!("outputcontrolpoints({})", hull.output_control_points),
                format!("patchconstantfunc({})", quoted(patch.unwrap_or_default())),
            ]);
            all.extend((hull.max_factor != 64.0).then(|| {
                format!("maxtessfactor({})", literal(Scalar::FLOAT, hull.max_factor.to_bits().into(), false))
            }));
        }
        all.extend(state.domain.as_ref().map(|domain| format!("domain(\"{}\")", domain.domain)));
        all.extend(
            state
                .mesh
                .as_ref()
                .filter(|mesh| mesh.topology.0 > 0)
                .map(|mesh| format!("outputtopology(\"{}\")", mesh.topology)),
        );
        all.extend(state.wave_size.map(|size| match size.preferred {
            Some(preferred) => triple("WaveSize", [size.min, size.max, preferred]),
            None if size.min == size.max => format!("WaveSize({})", size.min),
            None => format!("WaveSize({}, {})", size.min, size.max),
        }));
        all.extend(state.group_shared_limit.map(|bytes| format!("GroupSharedLimit({bytes})")));
        all.extend(state.thread_group.map(|size| triple("numthreads", size)));
        all
    }

    fn port_attributes(&self, function: &Function, port: &NodePort, name: &str) -> String {
        let shared = |at: u32| {
            function
                .parameters
                .iter()
                .find(|&&id| self.module.variables[id].storage == Storage::Port(Some(at as usize)))
        };
        let all = [
            port.target.as_ref().filter(|id| id.name != name || id.index > 0).map(|id| node_id("NodeID", id)),
            port.max_records.filter(|&count| count > 0).map(|count| format!("MaxRecords({count})")),
            port.max_records_shared_with
                .and_then(shared)
                .map(|&id| format!("MaxRecordsSharedWith({})", self.variable_names[id])),
            port.array_size.map(|size| {
                if size == u32::MAX { "UnboundedSparseNodes".into() } else { format!("NodeArraySize({size})") }
            }),
            (port.sparse && port.array_size != Some(u32::MAX)).then(|| "AllowSparseNodes".into()),
        ];
        all.into_iter().flatten().map(|attribute| format!("[{attribute}] ")).collect()
    }

    pub fn define_function(&mut self, at: usize, function: &'a Function, body: &[Statement]) -> Result<()> {
        (self.function, self.locals) = (Some(function), Scope::default());
        let whole = self.function_names[at].clone();
        let (namespaces, name) = whole.rsplit_once("::").unwrap_or(("", &whole));
        let entry = if let Role::Entry(position) = function.role {
            self.shader.entries.get(position).map(|entry| (position, entry))
        } else {
            None
        };
        self.gap();
        namespaces.split_terminator("::").for_each(|namespace| self.line(&format!("namespace {namespace}\n{{")));
        for attribute in entry.map(|(position, entry)| self.attributes(position, entry, name)).unwrap_or_default() {
            self.line(&format!("[{attribute}]"));
        }
        let mut parameters = Vec::from_iter(function.parameters.iter().map(|&id| self.name_local(id)));
        for (text, &id) in parameters.iter_mut().zip(&function.parameters) {
            let Some((Storage::Port(position), node)) =
                entry.and_then(|entry| Some((self.module.variables[id].storage, entry.1.state.node.as_ref()?)))
            else {
                continue;
            };
            let port = position.map_or(node.inputs.first(), |at| node.outputs.get(at));
            text.insert_str(
                0,
                &port.map(|port| self.port_attributes(function, port, &self.variable_names[id])).unwrap_or_default(),
            );
        }
        let is_long = parameters.iter().map(|text| text.len() + 2).sum::<usize>() > 90;
        let list = if is_long { format!("\n    {}", parameters.join(",\n    ")) } else { parameters.join(", ") };
        let start = match function.role {
            Role::Exported => "export ",
            Role::Internal => "[noinline] ",
            _ => "",
        };
        let declared =
            Member { modifiers: [start, &function.declared.modifiers].concat(), ..function.declared.clone() };
        let head = self.declaration(&declared, &format!("{name}({list})"));
        let (start, result) = (self.out.text.len() + head.find('(').unwrap_or(0), Data::Function(at));
        self.line(&(head + if function.role == Role::Declared { ";" } else { "" }));
        self.add_symbol(&result, self.local_home());
        // A result that has no semantic goes by its function's name.
        if function.declared.semantic.is_empty() && !self.module.subjects_of(&result).is_empty() {
            self.add_mention(start.saturating_sub(name.len())..start, result.clone(), super::outline::Usage::Semantic);
        }
        self.declared(start, function.parameters.iter().map(|&id| Data::Variable(id)).chain([result]));
        if function.role != Role::Declared {
            self.block(body)?;
        }
        namespaces.split_terminator("::").for_each(|_| self.line("}"));
        Ok(())
    }
}
