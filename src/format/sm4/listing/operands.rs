//! Operands and literals.

use crate::{
    base::{
        d3d::{MinPrecision, ShaderModel, Version, component_letters},
        listing::{Listing, SpanKind::*},
    },
    format::sm4::{Components, Index, Operand, OperandKind, opcodes::Literals},
};

/// A float as Microsoft's C library prints it. `payload` is a NaN's fraction below its first bit.
fn float(value: f64, payload: u64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value {
        _ if value.is_finite() => format!("{value:.6}"),
        _ if value.is_infinite() => format!("{sign}1.#INF00"),
        _ if value.is_sign_negative() && payload == 0 => "-1.#IND00".into(),
        _ => format!("{sign}1.#QNAN0"),
    }
}

pub(super) fn literal(bits: u32, style: Literals) -> String {
    let value = f32::from_bits(bits);
    if style == Literals::Float || (style == Literals::Guessed && (value.is_normal() || bits == 1 << 31)) {
        float(f64::from(value).copysign(if bits >> 31 == 0 { 1.0 } else { -1.0 }), (bits & 0x3f_ffff).into())
    } else if (bits as i32).unsigned_abs() <= 10_000 {
        (bits as i32).to_string()
    } else {
        format!("{bits:#010x}")
    }
}

/// How an instruction's operands are printed.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub literals: Literals,
    /// Whether bindings are named by range id, as in Shader Model 5.1.
    pub has_ranges: bool,
    /// The precision that the operand is converted to.
    pub converted: Option<MinPrecision>,
}

fn write_index(out: &mut Listing, index: &Index, style: Style) {
    out.put(Plain, "[");
    if let Some(relative) = &index.relative {
        write(out, relative, Style { converted: None, ..style });
        out.put(Plain, " + ");
    }
    out.show(Number, index.offset as i32);
    out.put(Plain, "]");
}

/// The index that is part of a register's name, as the 3 of `r3` is.
fn number(operand: &Operand) -> Option<&Index> {
    use OperandKind as Kind;
    let by_vertex = matches!(operand.kind, Kind::INPUT | Kind::INPUT_CONTROL_POINT | Kind::OUTPUT_CONTROL_POINT)
        && operand.indices.len() > 1;
    let is_bracketed = by_vertex || operand.kind == Kind::THIS;
    operand.indices.first().filter(|first| first.relative.is_none() && !is_bracketed)
}

fn name(operand: &Operand, has_ranges: bool) -> String {
    let mut name = operand.kind.to_string();
    if has_ranges && operand.kind.class().is_some() {
        name.make_ascii_uppercase();
    }
    name + &number(operand).map(|first| first.offset.to_string()).unwrap_or_default()
}

/// An operand's register without its indices and components, as the listing spells it.
pub(crate) fn register_name(operand: &Operand, model: ShaderModel) -> String {
    name(operand, model.version >= Version::new(5, 1))
}

/// A register and its indices.
pub(super) fn write_register(out: &mut Listing, operand: &Operand, style: Style) {
    let is_label = matches!(operand.kind, OperandKind::LABEL | OperandKind::FUNCTION_BODY);
    out.show(if is_label { Label } else { Value }, name(operand, style.has_ranges));
    operand.indices.iter().skip(number(operand).iter().len()).for_each(|index| write_index(out, index, style));
}

fn precision(precision: MinPrecision) -> String {
    if precision == MinPrecision::DEFAULT { "def32".into() } else { precision.to_string() }
}

pub(super) fn write(out: &mut Listing, operand: &Operand, style: Style) {
    let bar = if operand.absolute { "|" } else { "" };
    out.show(Plain, format_args!("{}{bar}", if operand.negated { "-" } else { "" }));
    if operand.values.is_empty() {
        write_register(out, operand, style);
        let letters = match operand.components {
            Components::Swizzle(places) => places.iter().map(|place| component_letters(1 << place)).collect(),
            Components::Whole => String::new(),
            components => component_letters(components.mask()),
        };
        out.show(Plain, format_args!("{}{letters}", if letters.is_empty() { "" } else { "." }));
    } else {
        let double = |&[low, high]: &[u32; 2]| {
            let bits = u64::from(high) << 32 | u64::from(low);
            float(f64::from_bits(bits), bits << 13) + "l"
        };
        let values: Vec<String> = match operand.kind {
            OperandKind::LITERAL_64 => operand.values.as_chunks().0.iter().map(double).collect(),
            _ => operand.values.iter().map(|&bits| literal(bits, style.literals)).collect(),
        };
        let is_tight = style.literals == Literals::Guessed && operand.kind == OperandKind::LITERAL;
        out.show(Number, format_args!("{}({})", operand.kind, values.join(if is_tight { "," } else { ", " })));
    }
    match style.converted.filter(|&target| target != operand.precision) {
        Some(target) => out.show(Type, format_args!(" {{{} as {}}}", precision(operand.precision), precision(target))),
        None if operand.precision != MinPrecision::DEFAULT => {
            out.show(Type, format_args!(" {{{}}}", operand.precision))
        }
        None => {}
    }
    out.put(Keyword, if operand.non_uniform { " { nonuniform }" } else { "" });
    out.put(Plain, bar);
}

/// Each operand of an instruction, as the listing spells it.
pub(crate) fn operand_texts(instruction: &crate::format::sm4::Instruction, model: ShaderModel) -> Vec<String> {
    let style = Style {
        literals: instruction.opcode.row().1,
        has_ranges: model.version >= Version::new(5, 1),
        converted: None,
    };
    let mut out = Listing::default();
    let text = |operand| {
        write(&mut out, operand, style);
        out.take_text()
    };
    instruction.operands.iter().map(text).collect()
}
