//! Types, names and constants.

use std::{fmt::Write, rc::Rc};

use super::{NO_SLOT, Printer, words};
use crate::{
    base::{
        Result,
        limits::deeper,
        listing::SpanKind::{self, Global, Keyword, Label, Number, Plain, Text},
    },
    format::bitcode::{Constant, Run, Type, TypeId, ValueId, ValueKind},
};

/// A string in quotes, with hexadecimal escapes.
pub(super) fn quoted(out: &mut String, bytes: &[u8]) {
    out.push('"');
    for &byte in bytes {
        if (b' '..=b'~').contains(&byte) && byte != b'\\' && byte != b'"' {
            out.push(byte.into());
        } else {
            let _ = write!(out, "\\{byte:02X}");
        }
    }
    out.push('"');
}

fn write_identifier(out: &mut String, prefix: &str, name: &[u8]) {
    out.push_str(prefix);
    if name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte))
        && !name.first().is_some_and(u8::is_ascii_digit)
    {
        out.extend(name.iter().map(|&byte| char::from(byte)));
    } else {
        quoted(out, name);
    }
}

/// A name, in quotes if it needs them.
pub(super) fn identifier(prefix: &str, name: &[u8]) -> String {
    let mut out = String::new();
    write_identifier(&mut out, prefix, name);
    out
}

/// In six decimals where they give the number back, and else as the bits of a double.
fn float(bits: u64) -> String {
    let value = f64::from_bits(bits);
    let text = format!("{value:.6e}");
    let exact = text.split_once('e').filter(|_| text.parse() == Ok(value));
    match exact.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => format!("0x{bits:X}"),
    }
}

/// The bits of a float as a double's. A NaN keeps its payload.
fn widened(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    let bits = u64::from(bits);
    if value.is_nan() { bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29 } else { f64::from(value).to_bits() }
}

impl Printer<'_> {
    fn type_name(&mut self, id: TypeId, depth: u32) -> Result<Rc<str>> {
        if let Some(Some(known)) = self.type_names.get(id.index()) {
            return Ok(known.clone());
        }
        let (module, depth) = (self.module, deeper(depth)?);
        let name: Rc<str> = match module.ty(id) {
            Some(Type::Void) => "void".into(),
            Some(Type::Half) => "half".into(),
            Some(Type::Float) => "float".into(),
            Some(Type::Double) => "double".into(),
            Some(Type::Label) => "label".into(),
            Some(Type::Metadata) => "metadata".into(),
            Some(Type::Integer(bits)) => format!("i{bits}").into(),
            Some(Type::Pointer(target, 0)) => format!("{}*", self.type_name(target, depth)?).into(),
            Some(Type::Pointer(target, space)) => {
                format!("{} addrspace({space})*", self.type_name(target, depth)?).into()
            }
            Some(Type::Array(length, element)) => format!("[{length} x {}]", self.type_name(element, depth)?).into(),
            Some(Type::Vector(length, element)) => format!("<{length} x {}>", self.type_name(element, depth)?).into(),
            Some(Type::Struct { name: Some(name), .. }) => identifier("%", module.bytes(name)).into(),
            Some(Type::Struct { fields, packed, .. }) => self.struct_body(fields, packed, depth)?.into(),
            Some(Type::Function { result, parameters, variadic }) => {
                let mut list = self.type_list(parameters, depth)?;
                list.extend(variadic.then(|| "...".into()));
                format!("{} ({})", self.type_name(result, depth)?, list.join(", ")).into()
            }
            Some(Type::Unknown(_)) | None => "<unknown type>".into(),
        };
        self.budget.spend(name.len())?;
        self.type_names.get_mut(id.index()).into_iter().for_each(|slot| *slot = Some(name.clone()));
        Ok(name)
    }

    fn type_list(&mut self, list: Run, depth: u32) -> Result<Vec<Rc<str>>> {
        let module = self.module;
        let name = |id| self.type_name(id, depth).and_then(|name| self.budget.spend(name.len()).map(|()| name));
        module.type_list(list).map(name).collect()
    }

    pub(super) fn struct_body(&mut self, fields: Option<Run>, packed: bool, depth: u32) -> Result<String> {
        let Some(fields) = fields else { return Ok("opaque".into()) };
        let inside = if fields.is_empty() {
            "{}".into()
        } else {
            format!("{{ {} }}", self.type_list(fields, depth)?.join(", "))
        };
        Ok(if packed { format!("<{inside}>") } else { inside })
    }

    #[inline]
    pub(super) fn ty(&mut self, id: TypeId) -> Result<()> {
        let name = match self.type_names.get(id.index()) {
            Some(Some(known)) => known,
            _ => &self.type_name(id, 0)?,
        };
        self.out.put(SpanKind::Type, name);
        // One line can name a long type many times.
        if name.len() > 64 { self.budget.spend(name.len()) } else { Ok(()) }
    }

    /// A value's or a block's name, or else its number.
    fn local(&mut self, kind: SpanKind, prefix: &str, name: Option<Run>, slot: Option<&u32>) -> Result<()> {
        match (name.map(|name| self.module.bytes(name)).unwrap_or_default(), slot) {
            ([], Some(&slot)) if slot != NO_SLOT => self.out.put_numbered(kind, prefix, slot),
            ([], _) => self.out.put(Plain, "<badref>"),
            (name, _) => {
                self.budget.spend(name.len())?;
                write_identifier(self.out.start(kind), prefix, name);
            }
        }
        Ok(())
    }

    pub(crate) fn block(&mut self, prefix: &str, block: u32) -> Result<()> {
        let slot = self.block_slots.get(block as usize).copied();
        self.local(Label, prefix, self.body.blocks.get(block as usize).map(|found| found.name), slot.as_ref())
    }

    pub(super) fn type_of(&self, id: ValueId) -> TypeId {
        self.body.value(self.module, id).map_or(TypeId(u32::MAX), |value| value.ty)
    }

    #[inline]
    pub(super) fn typed_value(&mut self, id: ValueId, depth: u32) -> Result<()> {
        self.ty(self.type_of(id))?;
        self.out.put(Plain, " ");
        self.value(id, depth)
    }

    #[inline]
    pub(crate) fn value(&mut self, id: ValueId, depth: u32) -> Result<()> {
        match self.value_slots.get(id.index().wrapping_sub(self.module.values.len())) {
            Some(&slot) if slot != NO_SLOT => self.out.put_numbered(SpanKind::Value, "%", slot),
            _ => self.unnumbered_value(id, depth)?,
        }
        Ok(())
    }

    fn unnumbered_value(&mut self, id: ValueId, depth: u32) -> Result<()> {
        let name = match self.body.value(self.module, id).map(|value| (value.ty, value.kind)) {
            Some((ty, ValueKind::Constant(constant))) => return self.constant(ty, constant, depth),
            Some((_, ValueKind::Variable(position))) => self.variable_names.get(position as usize),
            Some((_, ValueKind::Function(position))) => self.function_names.get(position as usize),
            _ => {
                let position = id.index().wrapping_sub(self.module.values.len());
                return self.local(SpanKind::Value, "%", self.body.names.get(position).copied(), None);
            }
        };
        let name = name.map_or("", String::as_str);
        self.out.put(Global, name);
        self.budget.spend(name.len())
    }

    fn scalar(&mut self, ty: Option<Type>, bits: u64) {
        match ty {
            Some(Type::Integer(1)) => self.out.put(Number, if bits & 1 != 0 { "true" } else { "false" }),
            Some(Type::Integer(width @ 2..=64)) => {
                self.out.put_numbered(Number, "", (bits << (64 - width)) as i64 >> (64 - width))
            }
            Some(Type::Half) => self.out.show(Number, format_args!("0xH{bits:04X}")),
            Some(Type::Float | Type::Double) => {
                let bits = if ty == Some(Type::Float) { widened(bits as u32) } else { bits };
                self.out.put(Number, self.floats.entry(bits).or_insert_with(|| float(bits)));
            }
            Some(Type::Pointer(..)) => self.out.put(Keyword, "null"),
            _ => self.out.put(Keyword, "zeroinitializer"),
        }
    }

    fn values(&mut self, ids: &[u64], depth: u32) -> Result<()> {
        for (number, &id) in ids.iter().enumerate() {
            self.out.put(Plain, if number == 0 { "" } else { ", " });
            self.typed_value(ValueId::new(id), depth)?;
        }
        self.budget.spend(ids.len() * 8)
    }

    fn constant(&mut self, id: TypeId, constant: Constant, depth: u32) -> Result<()> {
        let (module, ty) = (self.module, self.module.ty(id));
        let (open, close) = match ty {
            Some(Type::Array(..)) => ("[", "]"),
            Some(Type::Vector(..)) => ("<", ">"),
            Some(Type::Struct { packed: true, .. }) => ("<{ ", " }>"),
            _ => ("{ ", " }"),
        };
        match constant {
            Constant::Null => self.scalar(ty, 0),
            Constant::Undefined => self.out.put(Keyword, "undef"),
            Constant::Integer(value) => self.scalar(ty, value as u64),
            Constant::Float(bits) => self.scalar(ty, bits),
            Constant::Aggregate(parts) => {
                self.out.put(Plain, open);
                self.values(module.numbers(parts), deeper(depth)?)?;
                self.out.put(Plain, close);
            }
            Constant::Data(parts) => {
                let Some(Type::Array(_, element) | Type::Vector(_, element)) = ty else {
                    return self.constant(id, Constant::Undefined, depth);
                };
                self.budget.spend(module.numbers(parts).len() * 8)?;
                if (open, module.ty(element)) == ("[", Some(Type::Integer(8))) {
                    self.out.put(Plain, "c");
                    quoted(
                        self.out.start(Text),
                        &module.numbers(parts).iter().map(|&byte| byte as u8).collect::<Vec<_>>(),
                    );
                    return Ok(());
                }
                for (number, &bits) in module.numbers(parts).iter().enumerate() {
                    self.out.put(Plain, if number == 0 { open } else { ", " });
                    self.ty(element)?;
                    self.out.put(Plain, " ");
                    self.scalar(module.ty(element), bits);
                }
                self.out.put(Plain, close);
            }
            _ => self.expression(id, constant, deeper(depth)?)?,
        }
        Ok(())
    }

    fn expression(&mut self, ty: TypeId, constant: Constant, depth: u32) -> Result<()> {
        let module = self.module;
        match constant {
            Constant::Cast(code, value) => {
                self.out.show(Keyword, format_args!("{} (", words::cast(code as u8)));
                self.typed_value(value, depth)?;
                self.out.put(Keyword, " to ");
                self.ty(ty)?;
            }
            Constant::ElementPointer { in_bounds, operands } => {
                self.out.put(Keyword, if in_bounds { "getelementptr inbounds (" } else { "getelementptr (" });
                let base = module.numbers(operands).first().map(|&base| self.type_of(ValueId::new(base)));
                self.ty(base.and_then(|base| module.pointee(base)).unwrap_or(ty))?;
                self.out.put(Plain, ", ");
                self.values(module.numbers(operands), depth)?;
            }
            Constant::Other(code, record) => {
                let is_float = self.is_float(ty);
                let (name, operands) = match (code, module.numbers(record)) {
                    (10, [operation, left, right, rest @ ..]) => {
                        let flags =
                            words::integer_flags(*operation as u8, rest.first().map_or(0, |&flags| flags as u8));
                        (
                            format!(
                                "{}{}",
                                words::binary(*operation as u8, is_float),
                                if is_float { "" } else { flags }
                            ),
                            vec![*left, *right],
                        )
                    }
                    (13, operands) => ("select".into(), operands.to_vec()),
                    (17, [_, left, right, predicate]) => {
                        let kind = if *predicate as u8 >= words::FIRST_INTEGER_PREDICATE { "icmp" } else { "fcmp" };
                        (format!("{kind} {}", words::predicate(*predicate as u8)), vec![*left, *right])
                    }
                    _ => (format!("constant{code}"), Vec::new()),
                };
                self.out.show(Keyword, format_args!("{name} ("));
                self.values(&operands, depth)?;
            }
            _ => {}
        }
        self.out.put(Plain, ")");
        Ok(())
    }

    pub(super) fn is_float(&self, ty: TypeId) -> bool {
        super::instruction::is_float(self.module, ty)
    }
}
