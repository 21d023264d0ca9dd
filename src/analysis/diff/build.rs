//! Changes in what a device and a runtime must be to load a shader.

use super::{Diff, Impact};
use crate::{
    base::d3d::Features,
    format::container::DigestState,
    model::{Form, Shader},
};

fn internal_unless(breaks: bool) -> Impact {
    if breaks { Impact::Breaking } else { Impact::Internal }
}

/// The higher, the fewer runtimes accept it.
fn refusal(state: DigestState) -> u8 {
    match state {
        DigestState::Valid => 0,
        DigestState::Bypass => 1,
        DigestState::Preview => 2,
        DigestState::Unsigned | DigestState::Mismatch => 3,
    }
}

pub(super) fn features(diff: &mut Diff, prefix: &str, features: [Option<Features>; 2]) {
    let [had, has] = features.map(Option::unwrap_or_default);
    diff.value(format_args!("{prefix}features"), internal_unless(!had.contains(has)), [had, has]);
}

pub(super) fn compare(diff: &mut Diff, shaders @ [a, b]: [&Shader; 2]) {
    let [had, has] = shaders.map(|shader| shader.model.map(|model| model.version));
    let why = if a.format != b.format {
        Some("The stages of a pipeline must all be in one format.")
    } else {
        (has > had).then_some("A device that runs the first model may not run the second.")
    };
    diff.explained("profile", internal_unless(why.is_some()), shaders.map(|shader| shader.profile.as_ref()), why);

    if a.is_source() || b.is_source() {
        return diff.value("form", Impact::Internal, shaders.map(|shader| format!("{:?}", shader.form).to_lowercase()));
    }
    let is_unloadable = a.form == Form::Whole && b.form != Form::Whole;
    let forms = shaders.map(|shader| Some(format!("{:?}", shader.form).to_lowercase()));
    let why = is_unloadable.then_some("The runtime loads only a whole shader.");
    diff.explained("form", internal_unless(is_unloadable), forms, why);

    let states @ [had, has] = shaders.map(|shader| Some(shader.digest.as_ref()?.state));
    let why = had.zip(has).filter(|&(had, has)| refusal(has) > refusal(had) && b.form == Form::Whole);
    let why = why.map(|(_, has)| match has {
        DigestState::Bypass => "Only a recent runtime accepts this digest.",
        DigestState::Preview => "The runtime accepts this digest only with experimental shader models turned on.",
        _ => "The runtime refuses the second shader.",
    });
    diff.explained("digest.state", internal_unless(why.is_some()), states.map(|state| Some(state?.name())), why);

    diff.value("reflection", Impact::Internal, shaders.map(|shader| shader.reflection));
    features(diff, "", shaders.map(|shader| shader.features));
    diff.value("flags", Impact::Internal, shaders.map(|shader| shader.flags.unwrap_or_default()));
    let slots = shaders.map(|shader| shader.interfaces.as_ref().map_or(0, |found| found.slot_count));
    diff.value("interfaces.slotCount", Impact::Breaking, slots);
}
