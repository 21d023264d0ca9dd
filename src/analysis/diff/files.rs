//! The one rule for comparing two files, in the page, the terminal and JavaScript.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{Diff, Impact, at, code, declarations, pair};
use crate::{
    base::{Error, Result, Severity},
    file::ShaderFile,
    format::{
        container::{Container, PartName},
        d3d9,
    },
};

/// What differs between two files, before and after. Files that differ in any byte have a change.
///
/// A damaged interface is refused, since what cannot be read would pass for unchanged. Where only the code does not
/// decode, the rest is compared.
pub fn diff_files(files: [&ShaderFile; 2]) -> Result<Diff> {
    for (file, side) in files.into_iter().zip(["first", "second"]) {
        if let Some(damage) = file.shader().diagnostics.iter().find(|found| found.severity == Severity::Error) {
            let message = format!("the {side} shader is damaged, so it cannot be compared: {}", damage.message);
            return Err(Error::malformed(message));
        }
    }
    let [before, after] = files.map(ShaderFile::shader);
    if [(before, after), (after, before)]
        .iter()
        .any(|(own, other)| own.is_source() && own.profile.is_none() && other.profile.is_some())
    {
        return Err(Error::foreign(
            "one side is a shader, and the other HLSL source with no profile. Give it one, as with -T",
        ));
    }
    let mut diff = declarations(files.map(ShaderFile::shader));
    if files.iter().any(|file| file.shader().is_source()) {
        if diff.changes.is_empty() {
            diff.value("source", Impact::Internal, files.map(source_digest));
        }
        return Ok(diff);
    }
    feature_levels(&mut diff, files.map(feature_level));
    preshaders(&mut diff, files.map(preshader_inputs).each_ref());
    code::files(&mut diff, files);
    if diff.changes.is_empty() {
        parts(&mut diff, files);
    }
    if diff.changes.is_empty() {
        let whole = files.map(|file| Vec::from_iter(Some(0..file.bytes().len())));
        code::first_word(&mut diff, "bytes", files, &whole);
    }
    Ok(diff)
}

/// What tells one source from another, with its includes and its flags.
fn source_digest(file: &ShaderFile) -> String {
    let (source, mut hasher) = (file.shader().source.iter(), DefaultHasher::new());
    source.for_each(|own| (Vec::from_iter(own.files.iter().map(|file| &file.text)), &own.arguments).hash(&mut hasher));
    format!("{} bytes, hash {:08x}", file.bytes().len(), hasher.finish() as u32)
}

/// A shader for Direct3D 9 hardware has the profile of any other, and a second program.
pub(super) fn feature_level(file: &ShaderFile) -> Option<&'static str> {
    let level9 = Container::parse(file.bytes()).ok()?.find_part(PartName::AON9)?.level9().ok()?;
    Some(if level9.program.profile.minor == 0 { "9_1" } else { "9_3" })
}

pub(super) fn feature_levels(diff: &mut Diff, levels @ [had, has]: [Option<&str>; 2]) {
    let breaks = had.is_some() && (has.is_none() || has > had);
    diff.maybe("featureLevel", if breaks { Impact::Breaking } else { Impact::Internal }, levels);
}

/// An effect's parameters that only the preshader reads are not among the shader's constants.
pub(super) fn preshader_inputs(file: &ShaderFile) -> BTreeSet<String> {
    let program = d3d9::is_program(file.bytes()).then(|| d3d9::Program::parse(file.bytes()).ok()).flatten();
    let table = program.and_then(|program| program.preshader?.constants);
    table.into_iter().flat_map(|table| table.constants).map(|found| found.name).collect()
}

pub(super) fn preshaders(diff: &mut Diff, [before, after]: [&BTreeSet<String>; 2]) {
    for name in before.symmetric_difference(after) {
        let read = [before, after].map(|names| names.contains(name).then_some("read"));
        diff.maybe(format_args!("preshader.{name}"), Impact::breaking_if(after.contains(name)), read);
    }
}

/// Names the parts that differ, such as those of debug data.
fn parts(diff: &mut Diff, files: [&ShaderFile; 2]) {
    let lists = files.map(|file| &file.shader().parts[..]);
    for found in pair(lists, &[&|part| Some(part.name.clone())]).into_iter().map(|places| at(lists, places)) {
        let name = found.into_iter().flatten().next().map_or("", |part| &part.name);
        let path = format!("parts.{name}");
        match found {
            [Some(a), Some(b)] if a.size == b.size => {
                let extents = [a, b].map(|part| Vec::from_iter(Some(part.offset..part.offset + part.size)));
                code::first_word(diff, &path, files, &extents);
            }
            _ => diff.maybe(path, Impact::Internal, found.map(|part| Some(format!("{} bytes", part?.size)))),
        }
    }
}
