//! Structs from Rust, laid out as `#[repr(C)]` has them on x64.

use std::{collections::HashMap, ops::Range};

use super::cpp::kind;
use crate::{
    base::{
        Error, Lines, Result,
        limits::{self, Budget},
    },
    format::{
        declarations::cpp::StatedType,
        rust::{self, Body, Field, Item, Tokens},
    },
    model::host::{Host, Member, NumberKind, Numbers, Question, Struct},
};

/// Why a type has no layout: where, the message, and the name of the type if it is not known.
type Unknown = (Range<usize>, String, Option<String>);
type Known<T> = std::result::Result<T, Unknown>;

/// A type, as a member at 0 with no name, and its alignment.
type Laid = (Member, u32);

fn unknown<T>(tokens: Tokens<'_>, why: &str) -> Known<T> {
    Err((rust::extent(tokens), why.into(), None))
}

fn of_numbers(kind: NumberKind, size: u32, count: u32, alignment: u32) -> Laid {
    let numbers = Some(Numbers { kind, size, count });
    (Member { size: (size * count).next_multiple_of(alignment), numbers, ..Member::default() }, alignment)
}

fn primitive(name: &str) -> Option<Laid> {
    use NumberKind::{Bool, Float, Signed, Unsigned};
    let (kind, bits) = match name {
        "bool" => (Bool, 8),
        "usize" | "isize" => (Unsigned, 64),
        "c_int" | "BOOL" => (Signed, 32),
        "c_uint" | "char" => (Unsigned, 32),
        "c_float" => (Float, 32),
        _ => {
            let kind =
                [("f", Float), ("i", Signed), ("u", Unsigned)].into_iter().find(|own| name.starts_with(own.0))?.1;
            (kind, name.get(1..)?.parse().ok().filter(|bits: &u32| (8..=128).contains(bits) && bits.is_power_of_two())?)
        }
    };
    Some(of_numbers(kind, bits / 8, 1, bits / 8))
}

/// The types of glam, with its default features.
fn glam(name: &str) -> Option<Laid> {
    let (count, alignment) = match name {
        "Vec3A" => (3, 16),
        "Vec4" | "Quat" | "Mat2" => (4, 16),
        "Mat3" => (9, 4),
        "Mat3A" => (12, 16),
        "Mat4" | "Affine3A" => (16, 16),
        "Affine2" => (6, 16),
        _ => {
            let (letters, length) =
                name.split_once("Vec").or_else(|| name.split_once("Mat").filter(|own| own.0 == "D"))?;
            let named = [("", "f32"), ("D", "f64"), ("I", "i32"), ("U", "u32"), ("B", "bool")]
                .into_iter()
                .find(|own| own.0 == letters);
            let Numbers { kind, size, .. } =
                primitive(&named.map_or(letters.to_lowercase(), |own| own.1.into()))?.0.numbers?;
            let length: u32 = length.parse().ok().filter(|length| (2..=4).contains(length))?;
            return Some(of_numbers(kind, size, if name.contains("Mat") { length * length } else { length }, size));
        }
    };
    Some(of_numbers(NumberKind::Float, 4, count, alignment))
}

fn shift(members: &mut [Member], by: u32) {
    for member in members {
        member.offset += by;
        shift(&mut member.members, by);
    }
}

struct Reader<'a> {
    text: &'a str,
    lines: Lines<'a>,
    items: HashMap<&'a str, Vec<&'a Item<'a>>>,
    stated: &'a [StatedType],
    /// Whether the file names glam, or Bevy, which has its types.
    uses_glam: bool,
    budget: Budget,
}

impl<'a> Reader<'a> {
    /// Pays for one step, and gives the depth below `depth`.
    fn deeper(&self, depth: u32, tokens: Tokens<'_>) -> Known<u32> {
        let paid = self.budget.spend(size_of::<Member>() + 8 * tokens.len()).and_then(|()| limits::deeper(depth));
        paid.or_else(|error| unknown(tokens, error.message()))
    }

    /// The item that a path names inside `user`: the one in the nearest module around it, or else the only one.
    fn find(&self, path: Tokens<'_>, user: &Item<'_>) -> Option<&'a Item<'a>> {
        let all = self.items.get(path.last()?.text)?;
        self.budget.spend(all.len()).ok()?;
        let module =
            path.iter().rev().nth(2).map(|own| own.text).filter(|own| !matches!(*own, "crate" | "super" | "self"));
        let is_seen = |own: &&&Item<'_>| {
            module.map_or(user.prefix.starts_with(&own.prefix), |name| own.prefix.ends_with(&format!("{name}::")))
        };
        let seen = Vec::from_iter(all.iter().filter(is_seen));
        let nearest = seen.iter().map(|own| own.prefix.len()).max();
        match Vec::from_iter(seen.into_iter().filter(|own| Some(own.prefix.len()) == nearest))[..] {
            [only] => Some(only),
            _ => all.first().copied().filter(|_| all.len() == 1 && module.is_none()),
        }
    }

    fn number(&self, tokens: Tokens<'_>, user: &Item<'_>, depth: u32) -> Known<u32> {
        let depth = self.deeper(depth, tokens)?;
        let wrong = || (rust::extent(tokens), "this is no constant that dxlens knows".to_owned(), None);
        for operators in [&["<<", ">>"][..], &["+", "-"], &["*", "/"], &["as"]] {
            // The last of them outside brackets is applied last.
            let (mut at, mut rest) = (None, tokens);
            while let (_, [operator, after @ ..]) = rust::split(rest, operators)
                && operators.contains(&operator.text)
            {
                (at, rest) = (Some((tokens.len() - after.len() - 1, operator.text)), after);
            }
            let Some((at, operator)) = at else { continue };
            let left = self.number(tokens.get(..at).unwrap_or_default(), user, depth)?;
            let right = if operator == "as" { 0 } else { self.number(rest, user, depth)? };
            let result = match operator {
                "<<" => left.checked_shl(right),
                ">>" => left.checked_shr(right),
                "-" => left.checked_sub(right),
                "*" => left.checked_mul(right),
                "/" => left.checked_div(right),
                _ => left.checked_add(right),
            };
            return result.ok_or_else(wrong);
        }
        match (tokens, self.find(tokens, user)) {
            ([open, inner @ .., _], _) if matches!(open.text, "(" | "{") => self.number(inner, user, depth),
            (_, Some(item @ Item { body: Body::Constant(value), .. })) if !item.repr.is_conditional => {
                self.number(value, item, depth)
            }
            ([only], _) => {
                let digits = only.text.replace('_', "");
                let digits = digits.split(['u', 'i']).next().unwrap_or_default();
                digits
                    .strip_prefix("0x")
                    .map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16))
                    .map_err(|_| wrong())
            }
            _ => Err(wrong()),
        }
    }

    fn lay(&self, ty: Tokens<'_>, user: &Item<'_>, depth: u32) -> Known<Laid> {
        let depth = self.deeper(depth, ty)?;
        let (path, arguments) = ty.split_at(ty.iter().position(|own| own.text == "<").unwrap_or(ty.len()));
        let name = path.last().map_or("", |own| own.text);
        let (mut laid, alignment) = match (ty, self.stated.iter().rfind(|own| own.name == name), self.find(path, user))
        {
            ([open, inner @ .., _], ..) if open.text == "[" => {
                let (element, length) = rust::split(inner, &[";"]);
                let length = self.number(length.get(1..).unwrap_or_default(), user, depth)?;
                let (mut one, alignment) = self.lay(element, user, depth)?;
                let size = one.size.checked_mul(length).filter(|&size| i32::try_from(size).is_ok());
                one.dimensions.insert(0, length);
                return size
                    .map_or(unknown(ty, "this takes 2 GiB or more"), |size| Ok((Member { size, ..one }, alignment)));
            }
            ([star, ..], ..) if star.text == "*" && !ty.iter().any(|own| matches!(own.text, "[" | "str" | "dyn")) => {
                of_numbers(NumberKind::Unsigned, 8, 1, 8)
            }
            (_, Some(own), _) => of_numbers(kind(own.scalar.class), own.scalar.bytes(), own.count, own.alignment),
            _ if name == "PhantomData" => (Member::default(), 1),
            (.., Some(item)) if arguments.is_empty() => self.item(item, depth)?,
            _ => {
                let is_glam = path.first().is_some_and(|first| first.text == "glam")
                    || self.uses_glam && (path.len() == 1 || path.iter().any(|own| own.text == "math"));
                let known = primitive(name).or_else(|| glam(name).filter(|_| is_glam)).filter(|_| arguments.is_empty());
                known.ok_or_else(|| {
                    (rust::extent(ty), format!("{name:.60} is not a type that is declared here"), Some(name.into()))
                })?
            }
        };
        laid.type_name = self.text.get(rust::extent(ty)).unwrap_or_default().chars().take(200).collect();
        Ok((laid, alignment))
    }

    fn item(&self, item: &Item<'_>, depth: u32) -> Known<Laid> {
        let (Item { name, repr, .. }, refuse) =
            (item, |why: String| Err((item.extent.clone(), why, Some(item.name.into()))));
        match &item.body {
            _ if repr.is_conditional && (!repr.is_ordered || self.items.get(name).is_some_and(|all| all.len() > 1)) => {
                refuse(format!("{name} depends on a cfg"))
            }
            Body::Alias(ty) => self.lay(ty, item, depth),
            Body::Enum(false) => match repr.integer.or(repr.is_ordered.then_some("i32")).and_then(primitive) {
                Some(laid) => Ok(laid),
                None => refuse(format!("{name} has no #[repr(u32)] or its like, so its size is not fixed")),
            },
            Body::Struct(fields, is_union) if repr.is_ordered => self.arrange(item, fields, *is_union, depth),
            Body::Struct(..) => {
                Err((item.extent.clone(), format!("{name} has no #[repr(C)], so Rust may reorder its fields"), None))
            }
            _ => refuse(format!("dxlens does not lay out {name}, which is generic or has variants with fields")),
        }
    }

    fn arrange(&self, item: &Item<'_>, fields: &[Field<'_>], is_union: bool, depth: u32) -> Known<Laid> {
        let is_sound = |bytes: Option<u32>| bytes.is_none_or(|bytes| bytes.is_power_of_two() && bytes <= 8192);
        if !is_sound(item.repr.packed) || !is_sound(item.repr.alignment) {
            return Err((item.extent.clone(), "an alignment is a power of 2, up to 8,192".into(), None));
        }
        let (mut all, mut most) = (Member::default(), item.repr.alignment.unwrap_or(1));
        for field in fields {
            let (own, alignment) = if field.is_conditional {
                unknown(field.ty, "this field depends on a cfg")
            } else {
                self.lay(field.ty, item, depth)
            }?;
            let alignment = alignment.min(item.repr.packed.unwrap_or(u32::MAX));
            let offset = if is_union { 0 } else { all.size.next_multiple_of(alignment) };
            let end = offset.checked_add(own.size).filter(|&end| i32::try_from(end).is_ok());
            (all.size, most) =
                (end.map_or(unknown(field.ty, "this takes 2 GiB or more"), Ok)?.max(all.size), most.max(alignment));
            let [span, whole] = [&field.extent, &field.whole].map(|bytes| self.lines.span(bytes));
            let mut member = [Member { name: field.name.clone(), span, whole, ..own }];
            shift(&mut member, offset);
            all.members.extend(member);
        }
        Ok((Member { size: all.size.next_multiple_of(most), ..all }, most))
    }
}

pub(super) fn read(host: &mut Host, stated: &[StatedType]) -> Result<()> {
    let text = host.files.first().map_or("", |file| &file.text);
    let tokens = rust::tokens(text);
    let (all, mut items) = (rust::items(&tokens), HashMap::<_, Vec<_>>::new());
    all.iter().for_each(|item| items.entry(item.name).or_default().push(item));
    let uses_glam = tokens.iter().any(|token| matches!(token.text, "glam" | "bevy" | "bevy_math"));
    let reader =
        Reader { text, lines: Lines::new(text), items, stated, uses_glam, budget: Budget::for_input(text.len()) };
    let mut structs = Vec::new();
    for item in &all {
        let Body::Struct(fields, _) = &item.body else { continue };
        let own = Struct {
            name: format!("{}{}", item.prefix, item.name),
            span: reader.lines.span(&item.extent),
            ..Struct::default()
        };
        structs.push(match reader.item(item, 0) {
            Ok((Member { size, members, .. }, alignment)) => Struct { size, alignment, members, ..own },
            Err((extent, message, type_name)) => {
                let named = |own: &Field<'_>| Member {
                    name: own.name.clone(),
                    span: reader.lines.span(&own.extent),
                    ..Member::default()
                };
                let question = Some(Question { message, type_name, location: host.locate(reader.lines.span(&extent)) });
                Struct { members: fields.iter().map(named).collect(), question, ..own }
            }
        });
        reader
            .budget
            .spend(size_of::<Struct>())
            .map_err(|error: Error| error.in_text(reader.lines.span(&item.extent)))?;
    }
    host.structs = structs;
    Ok(())
}
