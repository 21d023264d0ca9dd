//! Why would this pipeline fail?

use super::{
    Check, Stage, coverage, library, linkage,
    pipeline::{self, Member},
};
use crate::{
    base::{
        Severity,
        d3d::{ShaderKind, SystemValue},
        fault::rules,
    },
    format::{container::DigestState, root_signature::RootSignature},
    model::{Element, Format, Shader},
};

const SCHEMA: u32 = 1;

rules! {
    DAMAGED = Error 0 "damaged-file" "Compile it again. dxlens inspect says what cannot be read.";
    DIGEST = Warning 0 "digest" "Compile it again with validation and signing on.";
    STAGES = Error 0 "stage-combination" "Give one of each stage: vertex to pixel, amplification to pixel, or compute alone.";
    FORMATS = Error 0 "mixed-formats" "Compile every stage with DXC, or every stage with FXC.";
    TESSELLATION = Error 667 "hull-without-domain" "Set both a hull and a domain shader, or neither.";
    POSITION = Error 682 "no-position" "Write SV_Position in the last stage before the pixel shader.";
    EMBEDDED = Error 0 "root-signatures-differ" "Give every stage the same [RootSignature], or strip them and pass one.";
    OVERRIDDEN = Warning 0 "root-signature-overridden" "Compile the stage with the root signature that is used, or with none.";
    SEVERAL = Error 0 "several-root-signatures" "Give one root signature.";
}

/// Checks stages in any order, with a root signature among them or embedded. A library is checked on its own.
pub fn check(shaders: &[&Shader]) -> Check {
    let mut check = Check { schema: SCHEMA, ..Check::default() };
    for (number, shader) in (1..).zip(shaders) {
        check_file(&mut check, number, shader);
    }
    let mut members = pipeline::members(shaders);
    check.stages = members.iter().map(|member| Stage { shader: member.position, stage: member.stage() }).collect();
    if members.iter().any(|member| member.shader.format == Format::D3d9) {
        check.skip("linkage", "Direct3D 9 shaders are not part of a Direct3D 12 pipeline, so they were left out");
        members.retain(|member| member.shader.format != Format::D3d9);
    }
    if check_stages(&mut check, &members) {
        check_neighbours(&mut check, &members);
        coverage::note_conflicts(&mut check, &members);
    }

    let root = choose_root_signature(&mut check, shaders, &members);
    check.faults.extend(root.iter().flat_map(|root| root.validate()));
    match root {
        Some(root) => coverage::check_stages(&mut check, root, &members),
        None if members.is_empty() => {}
        None => check.skip("bindings", "there is no root signature: none is embedded, and none was given"),
    }
    for (position, shader) in shaders.iter().enumerate().filter(|found| pipeline::is_library(found.1)) {
        library::check(&mut check, position, shader, root);
    }
    if members.is_empty() && !shaders.iter().any(|shader| pipeline::is_library(shader)) {
        check.skip("bindings", "there is no stage to check");
    }
    check.faults.sort_by_cached_key(|fault| fault.severity as u64);
    check
}

fn check_file(check: &mut Check, number: usize, shader: &Shader) {
    let name = || {
        shader.profile.as_ref().map_or_else(|| format!("file {number}"), |profile| format!("file {number} ({profile})"))
    };
    if let Some(error) = shader.diagnostics.iter().find(|found| found.severity == Severity::Error) {
        check.add(DAMAGED, format!("{} is damaged: {}", name(), error.message));
    }
    match shader.digest.as_ref().map(|digest| digest.state) {
        Some(DigestState::Unsigned) => {
            check.add(DIGEST, format!("{} is unsigned, and the runtime refuses it until it is signed", name()))
        }
        Some(DigestState::Mismatch) => check
            .add(DIGEST, format!("{} has a wrong digest, and the runtime refuses it until it is signed again", name())),
        _ => {}
    }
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

fn check_neighbours(check: &mut Check, members: &[Member<'_>]) {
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
}

/// The one that was given, or else the first that is embedded.
fn choose_root_signature<'a>(
    check: &mut Check,
    shaders: &[&'a Shader],
    members: &[Member<'a>],
) -> Option<&'a RootSignature> {
    let alone = shaders.iter().enumerate().filter(|found| found.1.format == Format::RootSignature);
    let given: Vec<_> =
        alone.filter_map(|(position, shader)| Some((position, shader.root_signature.as_ref()?))).collect();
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
