//! The pixel shader's outputs against the formats, and dual-source blending.

use crate::{
    analysis::{Check, State, pipeline::Member},
    base::{
        Fault, Subject,
        d3d::{DxgiFormat, SignatureKind, SystemValue},
        fault::{Rule, rules},
        words::counted,
    },
    model::Element,
};

rules! {
    COUNT = Error 656 "target-count" "Use render targets 0 to 7.";
    FORMAT = Error 0 "target-format" "Give it a format that can be rendered to: not typeless, depth or compressed.";
    DEPTH_FORMAT = Error 0 "depth-format" "Use D16_UNORM, D24_UNORM_S8_UINT, D32_FLOAT or D32_FLOAT_S8X24_UINT.";
    UNSET = Warning 679 "target-not-set" "Give the target a format, or remove the output.";
    DEPTH_UNSET = Warning 680 "depth-not-set" "Give a depth format, or remove the output.";
    TYPE = Warning 677 "target-type" "Write uint to a UINT format, int to a SINT format, and float to any other.";
    COMPONENTS = Warning 974 "target-components" "Write every component, or leave the others out of the write mask.";
    DUAL = Error 675 "dual-source" "Write SV_Target0 and SV_Target1, and set render target 0 alone.";
}

const MOST: usize = 8;

/// The outputs of a pixel shader, each with what names it in a fault.
fn outputs<'a>(pixel: &Member<'a>) -> impl Iterator<Item = (Subject, &'a Element)> {
    let subject = |element| Subject::Element { shader: pixel.position, signature: SignatureKind::Output, element };
    pixel.entry.outputs.iter().enumerate().map(move |(at, element)| (subject(at), element))
}

/// Each target that it declares, with its index and its row in the element.
fn colours<'a>(pixel: &Member<'a>) -> impl Iterator<Item = (Subject, &'a Element, u32, usize)> {
    let all = outputs(pixel).filter(|own| own.1.system_value == SystemValue::TARGET);
    all.flat_map(|(subject, element)| {
        element.indices.iter().enumerate().map(move |(row, &index)| (subject, element, index, row))
    })
}

/// Adds a fault at the line of a key, if a file gives it.
pub fn blame(check: &mut Check, state: &State, key: &str, rule: Rule, message: String, subject: Option<Subject>) {
    check.faults.push(Fault { location: state.place(key), ..rule.fault(message, subject.as_slice()) });
}

/// `pixel` is `None` if that stage was not given.
pub fn check_colours(check: &mut Check, state: &State, formats: Option<&[DxgiFormat]>, pixel: Option<&Member<'_>>) {
    let Some(formats) = formats else {
        if pixel.is_some_and(|pixel| colours(pixel).next().is_some()) || state.dual_source == Some(true) {
            check.skip("render-targets", "their formats were not given");
        }
        return;
    };
    if pixel.is_none() && !formats.is_empty() {
        check.skip("render-targets", "the pixel shader was not given");
    }
    let mut blame = |rule, message, subject| blame(check, state, "rtv", rule, message, subject);
    if formats.len() > MOST {
        blame(COUNT, format!("there are {} render targets, and the most is {MOST}", formats.len()), None);
    }
    for (index, format) in
        formats.iter().enumerate().take(MOST).filter(|own| *own.1 != DxgiFormat::UNKNOWN && !own.1.is_target())
    {
        blame(FORMAT, format!("render target {index} has the format {format}, which cannot be rendered to"), None);
    }
    for (subject, element, index, row) in pixel.into_iter().flat_map(colours) {
        if element.used_in_row(row) == Some(0) || index == 1 && state.dual_source == Some(true) {
            continue;
        }
        let writes = format!("the pixel shader writes SV_Target{index}");
        match formats.get(index as usize).copied().unwrap_or_default() {
            DxgiFormat::UNKNOWN => blame(
                UNSET,
                format!("{writes}, but render target {index} has no format, so that is discarded"),
                Some(subject),
            ),
            format if format.is_target() => {
                if element.component_type.widened() != format.component_type() {
                    blame(
                        TYPE,
                        format!("{writes} as {}, but its format is {format}", element.type_name),
                        Some(subject),
                    );
                }
                if element.columns < format.components() {
                    let needed = counted(format.components() as usize, "component");
                    blame(
                        COMPONENTS,
                        format!(
                            "{writes} as {}, but {format} takes {needed}, so the rest is undefined",
                            element.type_name
                        ),
                        Some(subject),
                    );
                }
            }
            _ => {}
        }
    }
}

pub fn check_depth(check: &mut Check, state: &State, format: Option<DxgiFormat>, pixel: Option<&Member<'_>>) {
    let written = pixel.into_iter().flat_map(outputs).find(|own| own.1.system_value.is_depth());
    match (format, written) {
        (None, Some(_)) => check.skip("depth", "the pixel shader writes depth, and no depth format was given"),
        (Some(DxgiFormat::UNKNOWN), Some((subject, element))) => {
            let message = format!("the pixel shader writes {}, but there is no depth format", element.label());
            blame(check, state, "dsv", DEPTH_UNSET, message, Some(subject));
        }
        (Some(format), _) if format != DxgiFormat::UNKNOWN && !format.is_depth() => {
            blame(check, state, "dsv", DEPTH_FORMAT, format!("{format} is no depth format"), None);
        }
        _ => {}
    }
}

pub fn check_dual_source(check: &mut Check, state: &State, formats: Option<&[DxgiFormat]>, pixel: Option<&Member<'_>>) {
    if pixel.is_none() {
        check.skip("dual-source", "the pixel shader was not given");
    }
    let mut blame =
        |message: String| blame(check, state, "dual-source", DUAL, format!("dual-source blending {message}"), None);
    for index in (0..2).filter(|&index| pixel.is_some_and(|pixel| colours(pixel).all(|own| own.2 != index))) {
        blame(format!("needs SV_Target{index}, which the pixel shader does not write"));
    }
    match formats.map(<[_]>::len) {
        Some(0) => blame("needs render target 0, which has no format".into()),
        Some(count @ 2..) => blame(format!("allows only render target 0, but target {} has a format", count - 1)),
        _ => {}
    }
}
