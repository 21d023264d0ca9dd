//! Why would this pipeline fail?

use super::{
    Check, Description, Stage, State, causes, coverage, library, linkage,
    pipeline::{self, Given, Member},
    sharing, state, structs,
};
use crate::{
    base::{
        DiagnosticKind, Result, Severity,
        d3d::{InputPrimitive, ShaderKind, SystemValue, TessellatorDomain, TessellatorOutput},
        fault::rules,
    },
    format::{
        container::DigestState,
        root_signature::{RootFlags, RootSignature},
    },
    model::{Element, Form, Format, Shader},
};

const SCHEMA: u32 = 1;

rules! {
    DAMAGED = Error 0 "damaged-file" "Compile it again. dxlens inspect says what cannot be read.";
    DIGEST = Error 0 "digest" "Compile it again with validation and signing on.";
    SENTINEL = Warning 0 "digest" "Before you ship it, compile it with a release of DXC, and with signing on.";
    PRIMITIVE = Error 681 "primitive-mismatch" "Give the geometry shader the primitive of [outputtopology], without adjacency.";
    STAGES = Error 0 "stage-combination" "Give one of each stage: vertex to pixel, amplification to pixel, or compute alone.";
    FORMATS = Error 0 "mixed-formats" "Compile every stage with DXC, or every stage with FXC.";
    TESSELLATION = Error 667 "hull-without-domain" "Set both a hull and a domain shader, or neither.";
    POSITION = Error 682 "no-position" "Write SV_Position in the last stage before the pixel shader.";
    EMBEDDED = Error 0 "root-signatures-differ" "Give every stage the same [RootSignature], or strip them and pass one.";
    OVERRIDDEN = Warning 0 "root-signature-overridden" "Compile the stage with the root signature that is used, or with none.";
    TEXT = Warning 0 "root-signature-text" "Correct the text, or give what it needs.";
    TEXT_TAKEN = Note 0 "root-signature-text" "If another was meant, choose that one.";
    SEVERAL = Error 0 "several-root-signatures" "Give one root signature.";
}

/// Checks stages in any order, with a root signature among them or embedded. A library is checked on its own.
pub fn check(shaders: &[&Shader]) -> Check {
    check_named(shaders, &[])
}

/// The same, with the name of each shader's file for the messages.
pub fn check_named(shaders: &[&Shader], names: &[&str]) -> Check {
    let mut check = Check { schema: SCHEMA, ..Check::default() };
    for (position, shader) in shaders.iter().enumerate() {
        check_file(&mut check, shader, &title(shader, names.get(position).copied(), position));
    }
    let mut members = pipeline::members(shaders);
    check.stages = members.iter().map(|member| Stage { shader: member.position, stage: member.stage() }).collect();
    if members.iter().any(|member| member.shader.format == Format::D3d9) {
        check.skip("linkage", "Direct3D 9 shaders are not part of a Direct3D 12 pipeline, so they were left out");
        members.retain(|member| member.shader.format != Format::D3d9);
    }
    let is_one_pipeline = check_stages(&mut check, &members);
    let is_whole = is_one_pipeline && check_neighbours(&mut check, &members);

    let has_library = shaders.iter().any(|shader| pipeline::is_library(shader));
    let (locals, mut given) = given_root_signatures(shaders);
    // Where a pipeline has stages, a local root signature has no place of its own.
    let locals = if has_library || members.is_empty() {
        locals
    } else {
        given.extend(locals);
        Vec::new()
    };
    let root = choose_root_signature(&mut check, &given, &members);
    check.faults.extend(root.iter().flat_map(|root| root.validate()));
    match root {
        Some(root) => coverage::check_stages(&mut check, root, &members),
        None if members.is_empty() => {}
        None => check.skip("bindings", "there is no root signature: none is embedded, and none was given"),
    }
    if is_one_pipeline {
        sharing::check_registers(&mut check, root, &members);
    }
    if let Some(root) = root.filter(|_| is_whole && !members.iter().any(|member| member.shader.is_source())) {
        sharing::note_visibility(&mut check, root, &members);
    }
    if !cfg!(dxlens_lean) {
        library::check(&mut check, shaders, root, &locals, names);
    }
    if members.is_empty() && !has_library {
        check.skip("bindings", "there is no stage to check");
    }
    check.faults.sort_by_cached_key(|fault| fault.severity as u64);
    check.causes = causes::find(&check.faults, &members);
    check
}

/// Checks the shaders, and the program's side against them. It fails if the state names what does not exist.
///
/// If nothing of the program's side is given, it is [`check_named`].
pub fn check_pipeline(description: &Description<'_>) -> Result<Check> {
    let mut check = check_named(&description.shaders, &description.names);
    if description.hosts.is_empty() && description.state == State::default() {
        return Ok(check);
    }
    structs::check(&mut check, description)?;
    state::check(&mut check, &description.shaders, &description.hosts, &description.state)?;
    check.sort_faults();
    Ok(check)
}

/// Such as `the pixel shader lit.cso`.
fn title(shader: &Shader, name: Option<&str>, position: usize) -> String {
    let what = match (shader.format, shader.model) {
        (Format::RootSignature, _) => "the root signature".into(),
        (_, Some(model)) if model.kind == ShaderKind::LIBRARY => "the library".into(),
        (_, Some(model)) => format!("the {} shader", model.kind),
        _ => "the file".into(),
    };
    name.map_or_else(|| format!("{what} at position {}", position + 1), |name| format!("{what} {name}"))
}

fn check_file(check: &mut Check, shader: &Shader, title: &str) {
    if let Some(error) = shader.diagnostics.iter().find(|found| found.severity == Severity::Error) {
        let state = if shader.is_source() { "cannot be read" } else { "is damaged" };
        check.add(DAMAGED, format!("{title} {state}: {}", error.message));
    }
    for found in shader.diagnostics.iter().filter(|found| found.is_about_text()) {
        check.add(
            if found.severity == Severity::Note { TEXT_TAKEN } else { TEXT },
            format!("{title}: {}", found.message),
        );
        if found.is(DiagnosticKind::INCLUDE_MISSING) {
            check.skip("root-signature-text", format!("{title} includes a file that was not found"));
        }
    }
    if shader.is_source() && shader.model.is_none() {
        return check
            .skip("bindings", format!("{title} is HLSL source with no profile, so it is no stage. -T gives one"));
    } else if shader.is_source() {
        return check.skip("signing", format!("{title} is HLSL source, whose function bodies are not read"));
    } else if shader.form != Form::Whole {
        return check.skip("signing", format!("{title} is not the container that the runtime loads"));
    }
    let (rule, state) = match shader.digest.as_ref().map(|digest| digest.state) {
        Some(DigestState::Unsigned) => (DIGEST, "is unsigned, and the runtime refuses it until it is signed"),
        Some(DigestState::Mismatch) => {
            (DIGEST, "has a wrong digest, and the runtime refuses it until it is signed again")
        }
        Some(DigestState::Preview) => {
            (SENTINEL, "has the preview digest, so it loads only with experimental shader models on")
        }
        Some(DigestState::Bypass) => (SENTINEL, "has the bypass digest, which older runtimes refuse"),
        _ => return,
    };
    check.add(rule, format!("{title} {state}"));
}

/// Returns whether the stages make one pipeline.
fn check_stages(check: &mut Check, members: &[Member<'_>]) -> bool {
    let mut pairs = members.iter().enumerate().flat_map(|(at, a)| members.iter().skip(at + 1).map(move |b| (a, b)));
    if let Some((a, b)) = pairs.clone().find(|(a, b)| a.shader.format != b.shader.format) {
        let (dxil, dxbc) = if a.shader.format == Format::Dxil { (a, b) } else { (b, a) };
        check.add(FORMATS, format!("the {} shader is DXIL, but the {} shader is DXBC", dxil.stage(), dxbc.stage()));
    }
    let Some((a, b)) = pairs.find(|(a, b)| !pipeline::can_share(a.stage(), b.stage())) else { return true };
    let message = match (a.stage(), b.stage()) {
        (a, b) if a == b => format!("there are two {a} shaders"),
        (a, b) => format!("{a} and {b} shaders cannot be in one pipeline"),
    };
    check.add(STAGES, message);
    check.skip("linkage", "the stages do not make one pipeline");
    false
}

/// Returns whether no stage is missing.
fn check_neighbours(check: &mut Check, members: &[Member<'_>]) -> bool {
    use ShaderKind as Kind;
    let starts = |first: &Member<'_>| match first.stage() {
        Kind::MESH => first.entry.state.payload_size.unwrap_or(0) == 0,
        stage => [Kind::VERTEX, Kind::AMPLIFICATION, Kind::COMPUTE].contains(&stage),
    };
    if let Some(first) = members.first().filter(|first| !starts(first)) {
        check.skip("linkage", format!("the stage before the {} shader was not given", first.stage()));
    }
    if let Some(last) = members.last().filter(|last| [Kind::HULL, Kind::AMPLIFICATION].contains(&last.stage())) {
        check.skip("linkage", format!("the stage after the {} shader was not given", last.stage()));
    }
    for (producer, consumer) in members.iter().zip(members.iter().skip(1)) {
        match (producer.stage(), consumer.stage()) {
            (Kind::HULL, Kind::DOMAIN) | (Kind::AMPLIFICATION, Kind::MESH) => linkage::check(check, producer, consumer),
            (Kind::HULL, _) => check.add(TESSELLATION, "there is a hull shader, but no domain shader".into()),
            (_, Kind::DOMAIN) => check.add(TESSELLATION, "there is a domain shader, but no hull shader".into()),
            (Kind::AMPLIFICATION, _) => check.skip("linkage", "the mesh shader was not given"),
            (before, after) => {
                let mut outputs = producer.entry.outputs.iter().filter(|output| output.stream == 0);
                if after == Kind::PIXEL && !outputs.any(|output| output.system_value == SystemValue::POSITION) {
                    check.add(
                        POSITION,
                        format!("the {before} shader does not write SV_Position, which the rasterizer needs"),
                    );
                }
                linkage::check(check, producer, consumer);
            }
        }
    }
    check_tessellator(check, members);
    members.first().is_some_and(starts) && members.last().is_some_and(|last| last.stage() == Kind::PIXEL)
}

/// A geometry shader takes what the tessellator makes.
fn check_tessellator(check: &mut Check, members: &[Member<'_>]) -> Option<()> {
    let states = || members.iter().map(|member| &member.entry.state);
    let taken = states().find_map(|state| state.geometry.as_ref())?.input_primitive;
    let domain = states().find_map(|state| state.domain.as_ref())?.domain;
    let made = match states().find_map(|state| state.hull.as_ref()).map(|hull| hull.output_primitive) {
        Some(TessellatorOutput::POINT) => InputPrimitive::POINT,
        Some(TessellatorOutput::LINE) => InputPrimitive::LINE,
        Some(_) => InputPrimitive::TRIANGLE,
        // Any domain can be made into points, and only the hull shader would tell.
        None if taken == InputPrimitive::POINT => taken,
        None if domain == TessellatorDomain::ISOLINE => InputPrimitive::LINE,
        None => InputPrimitive::TRIANGLE,
    };
    (made != taken).then(|| {
        check.add(PRIMITIVE, format!("the tessellator makes {made}s, but the geometry shader's input is {taken}"))
    })
}

/// The files that are root signatures: the local ones, and the others.
fn given_root_signatures<'a>(shaders: &[&'a Shader]) -> (Vec<Given<'a>>, Vec<Given<'a>>) {
    let alone = shaders.iter().enumerate().filter(|found| found.1.format == Format::RootSignature);
    alone
        .filter_map(|(position, shader)| Some((position, shader.root_signature.as_ref()?)))
        .partition(|given| given.1.flags.contains(RootFlags::LOCAL))
}

/// The one that was given, or else the first that is embedded.
fn choose_root_signature<'a>(
    check: &mut Check,
    given: &[Given<'a>],
    members: &[Member<'a>],
) -> Option<&'a RootSignature> {
    let embedded: Vec<_> =
        members.iter().filter_map(|member| Some((member, member.shader.root_signature.as_ref()?))).collect();
    let differ = |a: &RootSignature, b: &RootSignature| a.to_bytes() != b.to_bytes();
    if let Some((first, root)) = embedded.first() {
        for (other, _) in embedded.iter().filter(|other| differ(root, other.1)) {
            check.add(
                EMBEDDED,
                format!("the {} and {} shaders embed different root signatures", first.stage(), other.stage()),
            );
        }
    }
    let (position, root) =
        given.first().copied().or(embedded.first().map(|(member, root)| (member.position, *root)))?;
    if given.iter().any(|other| differ(root, other.1)) {
        check.add(SEVERAL, format!("{} root signatures were given; the first was used", given.len()));
    }
    if let Some((member, _)) = embedded.iter().find(|own| !given.is_empty() && differ(root, own.1)) {
        check.add(
            OVERRIDDEN,
            format!("the {} shader embeds another root signature than the one that was given", member.stage()),
        );
    }
    check.root_signature = Some(position);
    Some(root)
}

/// Whether two shaders are neighbouring stages, and the later gets all that it reads. Bindings are not looked at.
pub fn links_with(a: &Shader, b: &Shader) -> bool {
    let [first, second] = &pipeline::members(&[a, b])[..] else { return false };
    if a.format != b.format || !pipeline::are_neighbours(first.stage(), second.stage()) {
        return false;
    }
    if a.format == Format::D3d9 {
        // Direct3D 9 matches by semantic alone, and keeps Shader Model 3 apart from the earlier ones.
        let [x, y] = [a, b].map(|shader| shader.model.is_some_and(|model| model.version.major == 3));
        let is_written = |input: &Element| {
            first
                .entry
                .outputs
                .iter()
                .any(|output| (&output.semantic, &output.indices) == (&input.semantic, &input.indices))
        };
        return x == y
            && second.entry.inputs.iter().filter(|input| input.system_value == SystemValue::NONE).all(is_written);
    }
    let mut check = Check::default();
    check_neighbours(&mut check, &[*first, *second]);
    !check.has_errors()
}
