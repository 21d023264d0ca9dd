//! What a text offers to choose from: its entry points with their likely profiles, and the macros that it tests.

use super::text::Text;
use crate::{
    base::d3d::ShaderKind,
    format::{
        compiler_flags::Flags,
        declarations::{Base, Fault, Function, Parsed, Unit, Variable},
        preprocessor::Resolver,
    },
};

/// A function that looks like an entry point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// Its name.
    pub name: String,
    /// The stage that its attributes and semantics point to.
    pub stage: Option<ShaderKind>,
    /// The least profile of Shader Model 6 that has this stage.
    pub profile: Option<String>,
}

/// What the flags for a text may be.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Offers {
    /// In the text's order.
    pub entries: Vec<Offer>,
    /// The names that an `#if` asks about and the text does not define, and those that the flags define.
    pub macros: Vec<String>,
}

/// The stage in `[shader("…")]`.
pub(super) fn stated_stage(head: &Variable) -> Parsed<Option<ShaderKind>> {
    let Some(attribute) = head.attribute("shader") else { return Ok(None) };
    let text = attribute.text(0)?;
    let mut stages = (0..ShaderKind::UNKNOWN.0).map(ShaderKind).filter(|&own| own != ShaderKind::LIBRARY);
    let found = stages.find(|own| own.to_string().replace('-', "").eq_ignore_ascii_case(text));
    found.map(Some).ok_or_else(|| Fault::new(&attribute.extent, format!("\"{text:.60}\" is no stage")))
}

/// The semantics of a variable in upper case, if it has any. A struct that is being written may lack some.
fn semantics(unit: &Unit, variable: &Variable, left: &mut usize) -> Option<Vec<String>> {
    *left = left.checked_sub(1)?;
    if let Some(semantic) = &variable.semantic {
        return Some(vec![semantic.to_ascii_uppercase()]);
    }
    let record = unit.record(&variable.ty).filter(|own| own.room.is_some())?;
    let bases =
        Vec::from_iter(record.bases.iter().map(|&id| Variable { ty: Base::Record(id).into(), ..Variable::default() }));
    let all = Vec::from_iter(bases.iter().chain(&record.members).map(|own| semantics(unit, own, left)));
    (all.is_empty() || all.iter().any(Option::is_some)).then(|| all.into_iter().flatten().flatten().collect())
}

/// `None` if it is no entry point.
fn likely_stage(unit: &Unit, Function { head, parameters }: &Function) -> Option<ShaderKind> {
    /// A signature has no more.
    const MOST_MEMBERS: usize = 256;
    let (parameters, has) = (parameters.as_deref().ok()?, |name| head.attribute(name).is_some());
    let by_attribute = [
        ("patchconstantfunc", ShaderKind::HULL),
        ("domain", ShaderKind::DOMAIN),
        ("maxvertexcount", ShaderKind::GEOMETRY),
        ("outputtopology", ShaderKind::MESH),
        ("numthreads", ShaderKind::COMPUTE),
    ];
    let stated = stated_stage(head).ok().flatten().or(by_attribute.into_iter().find(|own| has(own.0)).map(|own| own.1));
    stated.or_else(|| {
        let (mut outputs, mut inputs, mut left) = (Vec::new(), Vec::new(), MOST_MEMBERS);
        let result = [head].into_iter().filter(|own| own.ty.base != Base::Void);
        for variable in result.chain(parameters.iter().filter(|own| !own.has("uniform"))) {
            let is_output = std::ptr::eq(variable, head) || variable.has("out") || variable.has("inout");
            if is_output { &mut outputs } else { &mut inputs }.extend(semantics(unit, variable, &mut left)?);
        }
        let any =
            |all: &[String], starts: &[&str]| all.iter().any(|own| starts.iter().any(|start| own.starts_with(start)));
        match () {
            () if any(&outputs, &["SV_TESSFACTOR"]) || inputs.is_empty() && outputs.is_empty() => None,
            () if any(&outputs, &["SV_POSITION", "POSITION"]) => Some(ShaderKind::VERTEX),
            () if outputs.is_empty() || any(&outputs, &["SV_TARGET", "SV_DEPTH", "COLOR"]) => Some(ShaderKind::PIXEL),
            () => Some(ShaderKind::VERTEX),
        }
    })
}

pub(super) fn entries(unit: &Unit) -> Vec<Offer> {
    let offer = |function: &Function| {
        let stage = likely_stage(unit, function);
        let profile = stage.map(|stage| match stage.prefix() {
            Some(prefix @ ("ms" | "as")) => format!("{prefix}_6_5"),
            Some(prefix) => format!("{prefix}_6_0"),
            None => if stage == ShaderKind::NODE { "lib_6_8" } else { "lib_6_3" }.into(),
        });
        (stage.is_some() || &*function.head.name == "main").then(|| Offer {
            name: function.head.name.to_string(),
            stage,
            profile,
        })
    };
    unit.functions.iter().filter_map(offer).collect()
}

/// What a text offers, as far as it can be read with these flags of a compiler.
pub fn offers(text: &str, arguments: &[String], resolver: Resolver<'_>) -> Offers {
    let mut flags = Flags::parse(arguments).unwrap_or_default();
    if flags.model().is_err() {
        flags.profile = None;
    }
    let Ok(text) = Text::read("", text, &flags, resolver) else { return Offers::default() };
    // An include guard is defined as nothing.
    let is_guard = |name: &str| text.tokens.mentions.contains_key(name) && text.tokens.body(name).is_empty();
    let mut tested = Vec::from_iter(text.tokens.undefined.iter().filter(|own| !own.0.starts_with("__")));
    tested.sort_by_key(|own| (own.1, own.0));
    let tested = tested.into_iter().filter(|own| !is_guard(own.0)).map(|own| own.0.to_string());
    let given = flags.defines.iter().map(|own| own.split(['=', '(']).next().unwrap_or_default().to_owned());
    Offers { entries: entries(&text.unit), macros: given.chain(tested).collect() }
}
