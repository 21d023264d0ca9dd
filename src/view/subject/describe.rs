//! A shader in words: what it is, whether it will load, and its stage's state.

use crate::{
    base::{
        Severity,
        d3d::{Features, NodeState, Property, ShaderKind, StageState, WaveSize, component_letters},
        macros::set_bits,
        words::{capitalized, counted, float},
    },
    format::container::{DigestState, PartName},
    model::{Entry, Form, Format, HullPhase, HullPhaseKind, Shader},
    view::shape::{Facts, Style, Table, TableRow, Target},
};

/// Whether the runtime will accept a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// `None` if nothing stands in the way.
    pub severity: Option<Severity>,
    pub headline: &'static str,
    pub reason: String,
}

/// The versions of Direct3D that take this format.
pub fn api(shader: &Shader) -> &'static str {
    match (shader.format, shader.model.map(|model| (model.version.major, model.version.minor))) {
        (Format::D3d9, _) => "Direct3D 9",
        (Format::Dxbc, Some((4, _))) => "Direct3D 10 to 12",
        (Format::Dxbc, Some((5, 0))) => "Direct3D 11 and 12",
        _ => "Direct3D 12",
    }
}

pub fn verdict(shader: &Shader) -> Verdict {
    use Severity::{Error, Note, Warning};
    let offline = shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY && model.version.minor == 15);
    let (severity, headline, reason) = match shader.digest.as_ref().map(|digest| digest.state) {
        _ if shader.is_source() && shader.has_errors() => {
            (Some(Error), "Cannot be read", "Any diagram is of the last text that could.")
        }
        _ if shader.is_source() => (
            Some(Note),
            "Declarations only",
            "Function bodies are not read. Only a compiler knows what is used, and the registers that it assigns.",
        ),
        _ if shader.has_errors() => {
            (Some(Error), "Damaged: it will not load", "Some of its bytes cannot be read. The rest is shown.")
        }
        _ if shader.is_source() => (
            Some(Note),
            "HLSL source",
            "Its declarations are read. What the code uses, and so the resources that survive and the registers that they are given, only a compiler knows.",
        ),
        _ if super::source::is_slim(shader) => (
            Some(Note),
            "A PDB",
            "It is slim (-Zs): it holds a shader's source, but no code. Open the shader beside it, and the two are matched by hash.",
        ),
        _ if shader.form == Form::Pdb => (
            Some(Note),
            "A PDB",
            "It holds a shader's source and names. Open the shader beside it, and the two are matched by hash.",
        ),
        _ if offline => (
            Some(Note),
            "For offline linking only",
            "The runtime does not load a lib_6_x library. Link it into a shader first.",
        ),
        Some(DigestState::Mismatch) => (
            Some(Error),
            "Wrong digest: the runtime will refuse it",
            "The file was changed after it was signed. Compile it again, or sign it again with the validator.",
        ),
        Some(DigestState::Unsigned) => (
            Some(Warning),
            "Unsigned: the runtime will refuse it",
            "Its digest is all zeros. Compile without -Vd, and with dxil.dll beside a DXC older than 1.8.2502.",
        ),
        Some(DigestState::Preview) => (
            Some(Warning),
            "Preview: needs experimental shader models",
            "It loads only in developer mode, with D3D12ExperimentalShaderModels enabled.",
        ),
        Some(DigestState::Bypass) => (
            Some(Note),
            "Digest bypassed",
            "Runtimes from Agility SDK 1.615 on load it unchecked. Older ones refuse it.",
        ),
        None if shader.format == Format::Dxil => (
            Some(Note),
            "Not a loadable shader",
            "The runtime needs a signed container, and this is only a piece of one.",
        ),
        Some(DigestState::Valid) => (None, "Signed", "The digest is valid."),
        None => (None, "Readable", "This form has no digest."),
    };
    let needs = match (shader.model, shader.features) {
        _ if severity.is_some() => String::new(),
        (Some(_), Some(features)) if features.0 != 0 => {
            format!(
                " {} loads it on a device with Shader Model {} and the features below.",
                api(shader),
                model_name(shader)
            )
        }
        (Some(_), _) => format!(" {} loads it on a device with Shader Model {}.", api(shader), model_name(shader)),
        (None, _) => String::new(),
    };
    Verdict { severity, headline, reason: format!("{reason}{needs}") }
}

/// The stage, model and format, such as `Pixel · SM 6.6 · DXIL`.
pub fn kind(shader: &Shader, entry: Option<&Entry>) -> String {
    let format = match shader.format {
        _ if shader.is_source() && shader.model.is_none() => return "HLSL source".into(),
        _ if shader.is_source() => "source",
        Format::Dxil => "DXIL",
        Format::Dxbc => "DXBC",
        Format::D3d9 => "token stream",
        Format::RootSignature => return "Root signature".into(),
    };
    let (Some(model), Some(_)) = (shader.model, &shader.profile) else { return "No program".into() };
    let stage = capitalized(&entry.map_or(model.kind, |entry| entry.stage).to_string());
    let in_library = if entry.is_some() && model.kind == ShaderKind::LIBRARY { " in a library" } else { "" };
    format!("{stage}{in_library} · SM {} · {format}", model_name(shader))
}

/// The shader model as its profile spells it, such as `6.6`, `2.x` or `3.sw`.
fn model_name(shader: &Shader) -> String {
    shader
        .profile
        .as_ref()
        .and_then(|profile| profile.split_once('_'))
        .map_or("", |pieces| pieces.1)
        .replacen('_', ".", 1)
}

/// What the file holds, in one line.
pub fn summary(shader: &Shader, entry: Option<&Entry>) -> String {
    let mut pieces = Vec::new();
    if shader.entries.len() > 1 {
        pieces.push(counted(shader.entries.len(), "entry"));
    }
    if let Some(entry) = entry {
        let counts = [
            (entry.inputs.len(), "input"),
            (entry.outputs.len(), "output"),
            (entry.patch_constants.len(), "patch constant"),
            (entry.primitives.len(), "primitive output"),
        ];
        pieces.extend(counts.into_iter().filter(|count| count.0 > 0).map(|(count, noun)| counted(count, noun)));
    }
    if shader.is_source() {
        pieces.extend([counted(shader.buffers.len(), "buffer"), counted(shader.bindings.len(), "binding")]);
        return pieces.join(" · ");
    } else if shader.profile.is_some() {
        pieces.push(counted(shader.bindings.len(), "binding"));
        pieces.extend(shader.find_part(PartName::RTS0).map(|_| "root signature embedded".into()));
        pieces.push(if shader.reflection { "reflection present" } else { "reflection stripped" }.into());
    }
    pieces.push(counted(shader.size, "byte"));
    pieces.join(" · ")
}

pub(super) fn add_unknown_tags(facts: &mut Facts, tags: &[Property]) {
    for property in tags.iter().filter(|property| property.name.is_none()) {
        facts.add(&format!("Unknown tag {}", property.tag), &property.value);
    }
}

fn phase(phase: &HullPhase) -> String {
    let kind = match phase.kind {
        HullPhaseKind::ControlPoint => "control point",
        HullPhaseKind::Fork => "fork",
        HullPhaseKind::Join => "join",
    };
    let instances = if phase.instances > 1 { format!(" × {}", phase.instances) } else { String::new() };
    format!("{kind}{instances}{}", if phase.reads_output_control_points { ", reads vocp" } else { "" })
}

fn grid([x, y, z]: [u32; 3]) -> String {
    format!("{x} × {y} × {z}")
}

fn add_node_state(facts: &mut Facts, node: &NodeState) {
    facts.add("Launch", node.launch);
    facts.add("Node id", &node.id);
    facts.maybe("Program entry", node.is_program_entry.then_some("yes"));
    facts.maybe("Dispatch grid", node.dispatch_grid.map(grid));
    facts.maybe("Largest dispatch grid", node.max_dispatch_grid.map(grid));
    facts.maybe("Deepest recursion", node.max_recursion_depth);
    facts.maybe("Shares input of", node.shares_input_of.as_ref());
    facts.maybe("Local root arguments", node.local_root_arguments_index);
}

fn add_state(facts: &mut Facts, entry: &Entry) {
    let StageState { thread_group, geometry, hull, domain, mesh, .. } = &entry.state;
    if let Some([x, y, z]) = *thread_group {
        let threads = u64::from(x).saturating_mul(y.into()).saturating_mul(z.into());
        facts.add("Thread group", format_args!("{x} × {y} × {z}, {threads} in all"));
    }
    if let Some(geometry) = geometry {
        match geometry.input_primitive.control_points() {
            Some(count) => facts.add("Takes", format_args!("a patch of {}", counted(count as usize, "control point"))),
            None => facts.add("Takes", geometry.input_primitive),
        }
        facts.add("Emits", format_args!("{}, at most {} vertices", geometry.topology, geometry.max_vertices));
        let streams: Vec<String> = set_bits(geometry.stream_mask.into()).map(|stream| stream.to_string()).collect();
        facts.add("Streams", streams.join(", "));
        facts.add("Instances", geometry.instances);
    }
    if let Some(hull) = hull {
        facts.add(
            "Control points",
            format_args!("{} in, {} out", hull.input_control_points, hull.output_control_points),
        );
        facts.add("Domain", hull.domain);
        facts.add("Partitioning", hull.partitioning);
        facts.add("Emits", hull.output_primitive);
        facts.add("Largest factor", float(hull.max_factor));
        facts.maybe("Patch constants from", hull.patch_constant_function.as_ref());
    }
    if let Some(domain) = domain {
        facts.add("Domain", domain.domain);
        facts.add("Control points", format_args!("{} in", domain.input_control_points));
    }
    if let Some(mesh) = mesh {
        let (vertices, primitives) = (mesh.max_vertices, mesh.max_primitives as usize);
        facts.add(
            "Emits",
            format_args!("at most {vertices} vertices and {}", counted(primitives, &mesh.topology.to_string())),
        );
    }
    let bytes = |size: Option<u32>| size.map(|size| counted(size as usize, "byte"));
    facts.maybe(
        if entry.stage == ShaderKind::CALLABLE { "Parameter" } else { "Payload" },
        bytes(entry.state.payload_size),
    );
    facts.maybe("Hit attributes", bytes(entry.state.attribute_size));
    facts.maybe("Group-shared memory", bytes(entry.state.group_shared_bytes.filter(|&size| size > 0)));
    if let Some(node) = entry.state.node.as_ref().filter(|_| !cfg!(dxlens_lean)) {
        add_node_state(facts, node);
    }
    if let Some(tokens) = &entry.tokens {
        facts.add("Temporaries", tokens.temporaries);
        let arrays = tokens.indexable_temporaries.iter().map(|array| {
            format!("x{}[{}] of {}", array.register, array.count, counted(array.components as usize, "component"))
        });
        facts.add("Indexable temporaries", arrays.collect::<Vec<_>>().join(" · "));
        facts.add("Phases", tokens.hull_phases.iter().map(phase).collect::<Vec<_>>().join(" · "));
    }
    facts.maybe("Group-shared limit", bytes(entry.state.group_shared_limit));
    facts.maybe(
        "Wave size",
        entry.state.wave_size.map(|WaveSize { min, max, preferred }| match preferred {
            _ if min == max => format!("{min} lanes"),
            Some(preferred) => format!("{min} to {max} lanes, preferably {preferred}"),
            None => format!("{min} to {max} lanes"),
        }),
    );
}

/// These features, and those that the entries' stages are.
fn needs(features: Features, entries: &[Entry]) -> String {
    let mut names = features.names();
    for entry in entries {
        let name = match entry.stage {
            ShaderKind::MESH | ShaderKind::AMPLIFICATION => "Mesh shaders",
            ShaderKind::NODE => "Work graphs",
            stage if stage.is_ray_tracing() => "Ray tracing",
            _ => continue,
        };
        names.extend((!names.iter().any(|known| known == name)).then(|| name.into()));
    }
    if names.is_empty() { "no optional features".into() } else { names.join(" · ") }
}

/// What an entry declares, and what the shader needs from the device.
pub fn state(shader: &Shader, entry: Option<&Entry>) -> Facts {
    let mut facts = Facts::default();
    if shader.profile.is_some() && !shader.is_source() {
        // A library is loaded whole, whichever entry is shown.
        let of_entries = shader.entries.iter().filter_map(|entry| entry.features);
        let all = needs(of_entries.fold(shader.features.unwrap_or_default(), |all, own| all | own), &shader.entries);
        facts.add("Needs", &all);
        let own = entry.and_then(|entry| Some(needs(entry.features?, std::slice::from_ref(entry))));
        facts.maybe("This entry needs", own.filter(|own| *own != all));
    }
    if let Some(entry) = entry {
        add_state(&mut facts, entry);
        facts.maybe("Least shader model", entry.least_model);
        if let Some(info) = shader.pipeline_state.as_ref().map(|state| &state.info) {
            let traits = [
                (info.writes_depth, "writes depth"),
                (info.runs_per_sample, "runs for each sample"),
                (info.uses_view_id, "depends on the view"),
            ];
            let traits: Vec<&str> = traits.iter().filter(|found| found.0 == Some(true)).map(|found| found.1).collect();
            facts.add("Behaviour", traits.join(" · "));
        }
        for attribute in &entry.attributes {
            facts.add(&attribute.name, if attribute.value.is_empty() { "set" } else { &attribute.value });
        }
        facts.maybe("Entry flags", entry.flags.filter(|&flags| flags.0 != 0 && Some(flags) != shader.flags));
        facts.maybe("Auto binding space", entry.state.auto_binding_space.filter(|&space| space != 0));
        add_unknown_tags(&mut facts, &entry.properties);
    }
    if let Some(used) = shader.d3d9 {
        let (floats, integers, booleans) = (used.float_constants, used.integer_constants, used.boolean_constants);
        facts.add("Constant registers", format_args!("{floats} float, {integers} integer, {booleans} boolean"));
        facts.maybe("Point size", used.writes_point_size.then_some("written"));
        facts.add("Diffuse colour written", component_letters(used.diffuse_mask));
    }
    if let Some(interfaces) = &shader.interfaces {
        let classes: Vec<&str> = interfaces.classes.iter().map(|class| class.name.as_str()).collect();
        facts.add(
            "Dynamic linkage",
            format_args!("{} for {}", counted(interfaces.slot_count as usize, "slot"), classes.join(", ")),
        );
    }
    facts.maybe("Feature level 9", shader.find_part(PartName::AON9).map(|_| "has a program of its own"));
    facts.maybe("Flags", shader.flags.filter(|flags| flags.0 != 0));
    facts.maybe("Library's auto binding space", shader.auto_binding_space);
    add_unknown_tags(&mut facts, &shader.properties);
    facts
}

/// How the file was built, and the names by which tools know it.
pub fn build(shader: &Shader, entry: Option<&Entry>) -> Facts {
    let mut facts = Facts::default();
    facts.maybe("Profile", shader.profile.as_ref());
    facts.maybe("Compiler", shader.compiler.as_ref());
    facts.maybe("Compiler's build", super::source::compiler_version(shader));
    facts.maybe("Compiled with", shader.compile_flags);
    facts.maybe("DXIL", shader.dxil_version);
    let validator = shader.validator_version;
    facts.maybe(
        "Validator",
        validator.map(|version| if version.major == 0 { "none".into() } else { version.to_string() }),
    );
    facts.add("Parts", shader.parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(" "));
    if let Some(digest) = &shader.digest {
        facts.exact(if digest.debug_variant { "Digest (debug)" } else { "Digest" }, Some(&digest.stored));
        facts.exact("Computed digest", Some(digest.computed.as_str()).filter(|_| digest.state != DigestState::Valid));
    }
    if let Some(hash) = &shader.hash {
        facts.exact(if hash.includes_source { "DXC hash, with source" } else { "DXC hash" }, Some(&hash.value));
    }
    facts.exact("PDB name", shader.hashes.pdb_name.as_deref());
    facts.exact("vkd3d-proton", Some(&shader.hashes.vkd3d_proton));
    facts.exact("3Dmigoto", Some(&shader.hashes.migoto));
    facts.add("Found at", shader.origin.label());
    facts.exact(
        "Mangled name",
        entry.and_then(|entry| entry.mangled_name.as_deref()).map(|name| name.trim_start_matches('\u{1}')),
    );
    facts
}

/// An entry's name, or its stage where it has none.
pub fn entry_name(entry: &Entry) -> String {
    entry.name.clone().unwrap_or_else(|| format!("{} shader", capitalized(&entry.stage.to_string())))
}

/// A library's entry points.
pub fn entries(shader: &Shader) -> Table {
    let row = |(index, entry): (usize, &Entry)| {
        let mut facts = Facts::default();
        add_state(&mut facts, entry);
        let state: Vec<String> = facts.0.iter().map(|fact| format!("{}: {}", fact.label, fact.value)).collect();
        let cells = vec![entry_name(entry), capitalized(&entry.stage.to_string()), state.join(" · ")];
        TableRow { target: Some(Target::Entry(index)), cells }
    };
    let columns = [("Name", Style::Name), ("Stage", Style::Text), ("State", Style::Text)];
    Table::new("Entry points", &columns, shader.entries.iter().enumerate().map(row).collect())
}

/// An entry's properties as the file stores them.
pub fn properties(properties: &[Property]) -> Table {
    let row = |property: &Property| TableRow {
        target: None,
        cells: vec![property.tag.to_string(), property.name.unwrap_or("unknown").into(), property.value.to_string()],
    };
    let columns = [("Tag", Style::Code), ("Meaning", Style::Text), ("Stored value", Style::Code)];
    Table::new("Stored properties", &columns, properties.iter().map(row).collect())
}
