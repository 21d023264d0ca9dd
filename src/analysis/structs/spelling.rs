//! Declares a member in the language and the manner of a program's file.

use crate::{
    analysis::layout::{Vectors, elements},
    base::d3d::ComponentType,
    model::{
        BufferKind, Field, Shape,
        host::{Language, Member},
        ir::Scalar,
    },
};

pub struct Speller<'a> {
    pub language: Language,
    pub kind: BufferKind,
    /// The file.
    pub text: &'a str,
    /// The struct's members, whose types show which library it uses.
    pub members: &'a [Member],
}

impl Speller<'_> {
    /// What comes before a type of this family in the struct, such as `DirectX::`.
    fn qualifier(&self, family: &str) -> Option<&str> {
        self.members.iter().find_map(|own| Some(own.type_name.split_once(family)?.0))
    }

    fn scalar(&self, shape: Shape) -> String {
        let (ty, bits) = (shape.component_type, 8 * shape.component_size);
        let is_float = Scalar::of(ty).is_float() && bits > 16;
        let is_signed = [ComponentType::I16, ComponentType::I32, ComponentType::I64].contains(&ty);
        let is_windows = self.qualifier("XM").is_some() || ["BOOL", "UINT"].iter().any(|word| self.text.contains(word));
        match (self.language, is_float, bits) {
            (Language::Rust, ..) => format!(
                "{}{bits}",
                if is_float {
                    'f'
                } else if is_signed {
                    'i'
                } else {
                    'u'
                }
            ),
            (_, true, 64) => "double".into(),
            (_, true, _) => "float".into(),
            _ if ty == ComponentType::BOOL && is_windows && !self.text.contains("int32_t") => "BOOL".into(),
            _ if self.text.contains("int32_t") || self.text.contains("stdint") => {
                format!("{}int{bits}_t", if is_signed { "" } else { "u" })
            }
            _ => format!(
                "{}{}",
                if is_signed { "" } else { "unsigned " },
                ["short", "int", "long long"].get(bits as usize / 32).unwrap_or(&"int")
            ),
        }
    }

    /// The library's type for so many floats, if the struct uses one that adds no alignment.
    fn floats(&self, lengths: &[u64]) -> Option<(String, usize)> {
        let (xm, glm) = (
            self.qualifier("XM").filter(|own| !own.contains("Packed")),
            self.qualifier("glm::").filter(|_| !self.text.contains("ALIGNED_GENTYPES")),
        );
        match (lengths, xm, glm) {
            ([.., count @ (3 | 4), 4], Some(before), _) => Some((format!("{before}XMFLOAT{count}X4"), 2)),
            ([.., length @ 2..=4], Some(before), _) => Some((format!("{before}XMFLOAT{length}"), 1)),
            ([.., count @ 2..=4, length @ 2..=4], _, Some(_)) => Some((format!("glm::mat{count}x{length}"), 2)),
            ([.., length @ 2..=4], _, Some(_)) => Some((format!("glm::vec{length}"), 1)),
            _ => None,
        }
    }

    fn declared(&self, name: &str, ty: &str, lengths: &[u64]) -> String {
        match self.language {
            Language::Rust => {
                format!("{name}: {}", lengths.iter().rfold(ty.to_owned(), |ty, length| format!("[{ty}; {length}]")))
            }
            Language::Cpp => lengths.iter().fold(format!("{ty} {name}"), |text, length| format!("{text}[{length}]")),
        }
    }

    /// `outer` are the array lengths, and `own` those of one matrix or vector.
    fn numbers(&self, name: &str, shape: Shape, outer: &[u64], own: &[u64]) -> String {
        let (scalar, own) = (self.scalar(shape), Vec::from_iter(own.iter().copied().filter(|&length| length > 1)));
        let (ty, taken) = self.floats(&own).filter(|_| scalar == "float").unwrap_or((scalar, 0));
        self.declared(name, &ty, &[outer, own.get(..own.len() - taken).unwrap_or_default()].concat())
    }

    /// One declaration for a field, or two if its last row must be cut short to end within `room`. None for a struct.
    pub fn field(&self, name: &str, field: &Field, room: u32) -> Option<Vec<String>> {
        let (shape, rows) = field.shape.map(|shape| (shape, Vectors::of(shape, self.kind)))?;
        let [length, padded] = [rows.size, rows.step].map(|bytes| bytes / u64::from(shape.component_size.max(1)));
        let (outer, count) =
            (Vec::from_iter(field.dimensions.iter().map(|&length| length.into())), elements(field) * rows.count);
        Some(match count {
            1 => vec![self.numbers(name, shape, &outer, &[length])],
            _ if count.saturating_mul(rows.step) <= room.into() => {
                vec![self.numbers(name, shape, &outer, &[rows.count, padded])]
            }
            _ => vec![
                self.numbers(name, shape, &[count - 1], &[padded]),
                self.numbers(&format!("{name}_last"), shape, &[], &[length]),
            ],
        })
    }

    /// Padding, under a name that the file does not have yet unless one is given.
    pub fn padding(&self, name: Option<&str>, bytes: u32) -> String {
        let start = if self.language == Language::Rust { "_pad" } else { "pad" };
        let fresh = || {
            (0..10_000)
                .map(|number| format!("{start}{number}"))
                .find(|name| !self.text.contains(name))
                .unwrap_or_default()
        };
        let (ty, count) = match (self.language, bytes % 4) {
            (Language::Rust, 0) => ("u32", bytes / 4),
            (Language::Rust, _) => ("u8", bytes),
            (_, 0) => ("float", bytes / 4),
            _ => ("char", bytes),
        };
        self.declared(&name.map_or_else(fresh, String::from), ty, (count > 1).then_some(count.into()).as_slice())
    }
}
