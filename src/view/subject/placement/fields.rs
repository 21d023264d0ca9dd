//! The fields of one buffer.

use super::{Proposal, Why, one, reordered, written};
use crate::{
    base::Span,
    model::{
        Buffer, BufferKind, Field, Format, Shader,
        packing::buffer::{self, BufferRules, ROW, Reason, is_base},
    },
    view::subject::buffers::Section,
};

pub struct Fields<'a> {
    section: &'a Section<'a>,
    rules: BufferRules,
    /// One for each member of the section.
    reasons: Vec<(Reason, u32)>,
    /// The other compiler's name, and the offset that it gives each member.
    other: Option<(&'static str, Vec<u32>)>,
}

fn add_offsets(fields: &[Field], all: &mut Vec<u32>) {
    for field in fields {
        all.push(field.offset);
        add_offsets(&field.fields, all);
    }
}

/// Whether FXC has its type.
fn is_old(field: &Field) -> bool {
    let is_new = |shape: crate::model::Shape| {
        shape.component_size == 2 || shape.columns > 4 || field.type_name.contains("int") && shape.component_size == 8
    };
    field.bit_fields.is_empty() && field.template_arguments.is_empty() && !field.shape.is_some_and(is_new)
}

/// The members that can move, if the source declares them all.
fn spans(fields: &[Field]) -> Option<Vec<Span>> {
    fields.iter().skip_while(|own| is_base(own)).map(|own| own.span).collect()
}

/// A definition in the source's words, or else in ours. Nothing if it is the source's and has not changed.
fn definition(shader: &Shader, fields: &[Field], written: impl FnOnce() -> String) -> Option<String> {
    let Some(spans) = spans(fields).filter(|_| shader.is_source()) else { return Some(written()) };
    let has_bits = fields.iter().any(|own| !own.bit_fields.is_empty());
    let own_words = || reordered::definition(shader, &spans).filter(|_| !has_bits);
    (!reordered::are_in_order(&spans)).then(|| own_words().unwrap_or_else(written))
}

impl<'a> Fields<'a> {
    /// `None` for Direct3D 9, where each constant has registers of its own.
    pub fn new(section: &'a Section<'a>) -> Option<Self> {
        let (fields, rules) = (&section.buffer.fields, buffer::rules_of(section.shader, section.buffer));
        let (name, format) = match rules.format {
            Format::Dxil => ("FXC", Format::Dxbc),
            Format::Dxbc => ("DXC", Format::Dxil),
            _ => return None,
        };
        let reasons = buffer::reasons(fields, rules);
        let is_comparable =
            reasons.iter().all(|own| own.0 != Reason::Elsewhere) && section.members.iter().all(|own| is_old(own.field));
        let other = is_comparable.then(|| {
            let (mut fields, mut offsets) = (fields.clone(), Vec::new());
            buffer::place(&mut fields, BufferRules { format, ..rules });
            add_offsets(&fields, &mut offsets);
            (name, offsets)
        });
        Some(Self { section, rules, reasons, other })
    }

    /// `position` is among the section's members.
    pub fn why(&self, position: usize) -> Option<Why> {
        let (field, &(reason, expected)) = (self.section.members.get(position)?.field, self.reasons.get(position)?);
        let (offset, ty) = (field.offset, one(&field.type_name));
        let is_variable = self.section.buffer.fields.iter().any(|own| std::ptr::eq(own, field));
        let stays = |text: String| Some(Why { text, is_moved: false });
        let cause = match reason {
            Reason::First if is_variable => return stays("comes first".into()),
            Reason::First => return stays("comes first in its struct".into()),
            Reason::Follows => return stays(format!("at {offset}, where the field before it ends")),
            Reason::Given => return stays(format!("at {offset}, as its packoffset or register says")),
            Reason::Elsewhere => {
                let has_own =
                    is_variable && self.rules.kind != BufferKind::Structured && !self.section.shader.is_source();
                let cause = if has_own { "a packoffset or a register" } else { "a member that is not listed" };
                let text =
                    format!("at {offset}, not at {expected} as its order alone would put it: {cause} can do that");
                return Some(Why { text, is_moved: true });
            }
            Reason::Aligned(4) if field.is_promoted => "in a struct, DXC aligns a min16 type to 4 bytes".into(),
            Reason::Aligned(bytes) => format!("{ty} lies at a multiple of {bytes}"),
            Reason::Crosses => format!("{ty} at {expected} would cross a row"),
            Reason::Array => "an array starts a new row".into(),
            Reason::Struct => "a struct starts a new row".into(),
            Reason::Matrix => "a matrix of several vectors starts a new row".into(),
            Reason::DefaultOrder => format!("DXC starts a row for {ty} in a struct, as if it had the default order"),
            Reason::Precision if self.rules.format == Format::Dxil && self.has_bool_matrix() => {
                "minimum precision shares no row with full precision, and DXC takes a bool matrix for it".into()
            }
            Reason::Precision => "minimum precision shares no row with full precision".into(),
        };
        Some(Why { text: format!("moved to {offset}: {cause}"), is_moved: true })
    }

    fn has_bool_matrix(&self) -> bool {
        let is_matrix = |field: &Field| field.shape.is_some_and(|shape| shape.order.is_some());
        self.section.buffer.fields.iter().any(|own| is_matrix(own) && own.type_name.starts_with("bool"))
    }

    /// The other compiler, and the offset that it gives a member, if that is not the same.
    pub fn elsewhere(&self, position: usize) -> Option<(&'static str, u32)> {
        let ((name, offsets), member) = (self.other.as_ref()?, self.section.members.get(position)?);
        offsets.get(position).filter(|&&offset| offset != member.field.offset).map(|&offset| (*name, offset))
    }

    /// Says that the compilers differ, if they do.
    pub fn note(&self) -> Option<String> {
        let mut members = self.section.members.iter().enumerate();
        let (member, (name, offset)) = members.find_map(|(at, member)| Some((member, self.elsewhere(at)?)))?;
        Some(format!(
            "{name} lays this out differently: it puts {} at {offset}, not {}.",
            member.path, member.field.offset
        ))
    }

    fn declarations(&self, buffer: &Buffer) -> String {
        let (shader, fields) = (self.section.shader, &buffer.fields);
        let (is_source, mut structs) = (shader.is_source(), Vec::new());
        written::structs(fields, &mut structs);
        let record = |name: &str, fields| definition(shader, fields, || written::record(name, fields, is_source));
        let mut all = Vec::from_iter(structs.iter().filter_map(|own| record(&own.type_name, &own.fields)));

        let binding = buffer.binding.and_then(|at| shader.bindings.get(at));
        let register = binding.and_then(|own| {
            let space = own.space.filter(|&space| space > 0).map_or(String::new(), |space| format!(", space{space}"));
            Some(format!(" : register({}{}{space})", own.resource.class.letter(), own.register?))
        });
        let (name, register) = (written::identifier(&buffer.name), register.unwrap_or_default());
        let word = if buffer.kind == BufferKind::Tbuffer { "tbuffer" } else { "cbuffer" };
        let block = || format!("{word} {name}{register} {{\n{}}};\n", written::members(fields, "    ", is_source));
        all.extend(match (&fields[..], buffer.kind) {
            ([only], BufferKind::Structured) if only.name == "$Element" => None,
            (_, BufferKind::Structured) => record(buffer.type_name.as_deref().unwrap_or("Element"), fields),
            // The struct of a `ConstantBuffer<T>` is all that changes.
            ([only], _) if only.name == buffer.name && structs.last() == Some(&only) => None,
            _ if buffer.name.starts_with('$') => definition(shader, fields, || written::members(fields, "", is_source)),
            _ => definition(shader, fields, block),
        });
        all.join("\n")
    }

    pub fn tighten(&self) -> Option<Proposal> {
        let old = self.section.buffer;
        let new = buffer::tighten(old, self.rules).filter(|_| old.name != "$Params")?;
        // A template's text serves other arguments too.
        if self.section.shader.is_source() && old.type_name.as_ref().is_some_and(|name| name.contains('<')) {
            return None;
        }
        let (unit, each) = if old.kind == BufferKind::Structured { (1, " each") } else { (ROW, "") };
        let [before, after] = [old.size, new.size].map(|size| size.div_ceil(unit).saturating_mul(unit));
        Some(Proposal {
            before,
            after,
            saving: format!("{after} bytes{each}, not {before}"),
            advice: "The code that fills the buffer needs the same order.".into(),
            code: self.declarations(&new),
        })
    }
}
