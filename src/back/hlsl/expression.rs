//! Prints expressions, with the brackets that they need.

use std::borrow::Cow;

use super::{
    literal::{literal, scalar_name},
    names::identifier,
    tree::Expression,
    writer::Writer,
};
use crate::{
    base::{Diagnostic, DiagnosticKind},
    model::ir::{Data, Dialect, Op, Scalar, Storage, Type},
};

/// How tightly something binds: a name, a call or a member.
const POSTFIX: u8 = 13;
const PREFIX: u8 = 12;
const CHOICE: u8 = 1;

/// The operator of `a + b`, and how tightly it binds.
pub fn infix(value: &Expression) -> Option<(&'static str, u8)> {
    const LEVELS: [&str; 10] = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];
    let operator = value.op.row().spelling.strip_prefix("$0 ")?.strip_suffix(" $1")?;
    let level = LEVELS.iter().position(|level| level.split(' ').any(|known| known == operator))? as u8 + 2;
    (level > 3 || value.lanes == 1).then_some((operator, level))
}

fn binding(value: &Expression) -> u8 {
    match value.op {
        Op::Select if value.args.first().is_some_and(|test| test.lanes == 1) => CHOICE,
        Op::Constant if value.bits().is_some_and(|bits| value.ty.signed(bits) < 0) => PREFIX,
        Op::Construct if value.lanes == 1 => value.args.first().map_or(POSTFIX, binding),
        Op::Named if matches!(value.data, Data::Text(_)) => 4,
        _ if value.op.row().spelling.starts_with(['-', '!', '~', '(']) => PREFIX,
        _ => infix(value).map_or(POSTFIX, |operator| operator.1),
    }
}

impl Writer<'_> {
    pub fn expression(&mut self, value: &Expression) {
        self.with_outputs(value, None);
    }

    /// In brackets if it binds less tightly than `least`.
    fn operand(&mut self, value: &Expression, least: u8) {
        let is_bracketed = binding(value) < least;
        self.put(if is_bracketed { "(" } else { "" });
        self.expression(value);
        self.put(if is_bracketed { ")" } else { "" });
    }

    /// The operand of an operator, which is a mask if that is a bitwise one.
    pub fn operand_of(&mut self, op: Op, value: &Expression, least: u8) {
        match value.bits().filter(|_| matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor)) {
            Some(bits) => self.put(&literal(value.ty, bits, true)),
            None => self.operand(value, least),
        }
    }

    /// `outputs` is the variable for a result that is given through arguments.
    pub fn with_outputs(&mut self, value: &Expression, outputs: Option<&Expression>) {
        let start = self.out.text.len();
        match (value.op, &value.data, &value.args[..], infix(value)) {
            (_, Data::Bits(bits), ..) => self.put(&literal(value.ty, *bits, false)),
            (_, Data::Variable(_), ..) => self.mention(&value.data),
            (_, Data::Member(..), [object], _) => {
                if !object
                    .as_variable()
                    .is_some_and(|id| matches!(self.module.variables[id].storage, Storage::Block(_)))
                {
                    self.operand(object, POSTFIX);
                    self.put(".");
                }
                self.mention(&value.data);
            }
            (Op::Swizzle, Data::Lanes(lanes), [whole], _) => {
                self.operand(whole, POSTFIX);
                self.put(&swizzle(whole, lanes));
            }
            (Op::Construct, _, [only], _) if value.lanes == 1 && only.op == Op::Constant => {
                let text = literal(only.ty, only.bits().unwrap_or(0), false);
                self.put(&match only.ty {
                    Scalar::FLOAT if text.ends_with(|c: char| c.is_ascii_digit()) => text + "f",
                    Scalar::UINT => text.trim_end_matches('u').to_owned() + "u",
                    ty => format!("{}({text})", scalar_name(ty, self.module.native_16_bit)),
                });
            }
            (op, _, [left, right], Some((operator, level))) => {
                // Nobody remembers how bitwise operators and `||` rank among the others.
                let least = |side: &Expression, least| match (op, infix(side)) {
                    (Op::Or, Some((_, 3))) => PREFIX,
                    (Op::BitAnd | Op::BitOr | Op::BitXor | Op::ShiftLeft | Op::ShiftRight, Some(_))
                        if side.op != op =>
                    {
                        PREFIX
                    }
                    (Op::Equal | Op::NotEqual, Some((_, 7 | 8))) => PREFIX,
                    (Op::And | Op::Or, _) => level,
                    _ => least,
                };
                self.operand_of(op, left, least(left, level));
                self.out.text.extend([" ", operator, " "]);
                self.operand_of(op, right, least(right, level + 1));
            }
            (Op::Select, _, [test, then, otherwise], _) if test.lanes == 1 => {
                self.operand(test, CHOICE + 1);
                self.put(" ? ");
                self.operand(then, CHOICE + 1);
                self.put(" : ");
                self.operand(otherwise, CHOICE);
            }
            _ => self.template(value, outputs),
        }
        self.mark(start, value.node);
    }

    fn spelling(&self, value: &Expression) -> Cow<'static, str> {
        let count = if value.lanes > 1 { value.lanes.to_string() } else { String::new() };
        let is_plain = value.ty == Scalar::UINT && value.lanes <= 4;
        let returns_struct = |at: &usize| {
            self.module.functions.get(*at).is_some_and(|callee| matches!(callee.declared.ty, Type::Struct(_)))
        };
        match (value.op, &value.data) {
            (Op::Select, _) if self.dialect() != Dialect::Dxc => "($0 ? $1 : $2)".into(),
            (Op::Select, _) => "select($*)".into(),
            (Op::And, _) => "and($*)".into(),
            (Op::Or, _) => "or($*)".into(),
            (Op::Bitcast, _) => format!(
                "as{}{}($0)",
                scalar_name(
                    if value.ty.is_float() {
                        Scalar::FLOAT
                    } else {
                        Scalar::UINT.with_sign(value.ty.sign() == Some(true))
                    },
                    true
                ),
                if value.ty.bits() == 16 { "16" } else { "" }
            )
            .into(),
            (Op::RawLoad, _) if is_plain => format!("$0.Load{count}($*)").into(),
            (Op::RawStore, _) if is_plain => format!("$0.Store{count}($*)").into(),
            (Op::Fetch, Data::Text(name)) if name.is_empty() => "$0[$1]".into(),
            (Op::Fetch, Data::Text(name)) if name == "sample" => "$0.sample[$1][$2]".into(),
            (Op::Call, Data::Function(at)) if returns_struct(at) => "$0 = $N($*)".into(),
            (op, _) => op.row().spelling.into(),
        }
    }

    fn template(&mut self, value: &Expression, outputs: Option<&Expression>) {
        let (spelling, mut next) = (self.spelling(value), 0);
        let mut parts = spelling.split('$');
        self.put(parts.next().unwrap_or_default());
        for (code, text) in parts.filter_map(|part| part.split_at_checked(1)) {
            match (code, &value.data) {
                ("T", _) => self.put(&self.numeric_name(value.numeric())),
                ("N", Data::Name(name)) => self.put(name),
                ("N", Data::Function(at)) => self.out.text += &self.function_names[*at],
                ("N", Data::Text(name)) if value.op == Op::Unexpressed => {
                    self.unexpressed(&identifier(name), value.node)
                }
                ("N", Data::Text(name)) => self.put(name),
                ("*", _) => {
                    for (position, arg) in value.args.iter().skip(next).enumerate() {
                        self.put(if position > 0 { ", " } else { "" });
                        self.expression(arg);
                    }
                }
                ("R", _) => {
                    for (target, lane) in
                        outputs.into_iter().flat_map(|target| (0..target.lanes).map(move |lane| (target, lane)))
                    {
                        self.put(if value.op == Op::HitObject_SetShaderTableIndex || self.out.text.ends_with('(') {
                            ""
                        } else {
                            ", "
                        });
                        self.expression(target);
                        self.put(&if target.lanes > 1 { swizzle(target, &[lane]) } else { String::new() });
                    }
                }
                (digit, _) => {
                    let position = digit.parse().unwrap_or(0);
                    let Some(arg) = value.args.get(position) else { continue };
                    // `- -x` is not `--x`.
                    let is_prefixed = binding(value) == PREFIX && text.is_empty();
                    let least = if text.starts_with(['.', '['])
                        || is_prefixed && value.op == Op::Negate && arg.op != Op::Convert
                    {
                        POSTFIX
                    } else if is_prefixed {
                        PREFIX
                    } else {
                        0
                    };
                    self.operand(arg, least);
                    next = position + 1;
                }
            }
            self.put(text);
        }
    }

    fn unexpressed(&mut self, what: &str, node: Option<usize>) {
        self.put(what);
        let first = self.function.zip(node).and_then(|(function, id)| function.nodes[id].origins.first());
        let place = first.map(|at| format!(" (instruction {at})")).unwrap_or_default();
        self.cannot_express_at(&what.replace('_', " "), &place);
    }

    pub fn cannot_express(&mut self, what: &str) {
        self.cannot_express_at(what, "");
    }

    fn cannot_express_at(&mut self, what: &str, place: &str) {
        let message = not_expressed(&[what, place].concat());
        self.out.diagnostics.push(Diagnostic::new(DiagnosticKind::NOT_EXPRESSED, message, None));
        self.out.outline.unexpressed.push(what.into());
    }
}

/// The error for something that HLSL cannot say.
pub(crate) fn not_expressed(what: &str) -> String {
    format!("dxlens cannot express {what} in HLSL, and has marked it with DXLENS_CANNOT_EXPRESS")
}

/// What follows a value to pick these of its lanes.
fn swizzle(whole: &Expression, lanes: &[u32]) -> String {
    let columns = whole.numeric().columns.max(1);
    let letters = || String::from_iter(lanes.iter().filter_map(|lane| "xyzw".chars().nth((lane % columns) as usize)));
    let row = lanes.first().map_or(0, |lane| lane / columns);
    match lanes {
        [lane] if whole.rows == 0 && columns > 4 => format!("[{lane}]"),
        _ if whole.rows == 0 => format!(".{}", letters()),
        [_, _, ..] if lanes.iter().copied().eq(row * columns..(row + 1) * columns) => format!("[{row}]"),
        [_, _, ..] if lanes.iter().all(|lane| lane / columns == row) => format!("[{row}].{}", letters()),
        _ => format!(
            ".{}",
            String::from_iter(lanes.iter().map(|lane| format!("_m{}{}", lane / columns, lane % columns)))
        ),
    }
}
