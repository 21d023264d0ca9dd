//! Where a plain C struct with a buffer's fields would be laid out differently.
//!
//! Only causes are listed. A field that merely follows a displaced one is not.

use super::{Section, vector_noun};
use crate::{
    analysis::layout::{ROW, Vectors, alignment, elements},
    base::d3d::ComponentType,
    model::{BufferKind, Field},
    view::shape::{Style, Table, TableRow},
};

impl Section<'_> {
    /// The fields at which a C struct of scalars and tight arrays would go wrong, and why.
    pub fn differences(&self) -> Table {
        let mut rows = Vec::new();
        self.compare((0, self.members.len()), 0, 0, &mut rows);
        let columns = [("Field", Style::Name), ("Offset", Style::Code), ("In C", Style::Code), ("Why", Style::Text)];
        Table::new("Where a plain C struct differs", &columns, rows)
    }

    /// Compares one struct that starts at `start`, and in C at `c_start`. Returns where its last member ends in C.
    fn compare(&self, (first, last): (usize, usize), start: u64, c_start: u64, rows: &mut Vec<TableRow>) -> u64 {
        let (mut end, mut c_end) = (start, c_start);
        let mut previous = None;
        for (position, member) in self.children(first, last) {
            let field = member.field;
            let (offset, align) = (u64::from(field.offset), alignment(field));
            let c_offset = c_end.next_multiple_of(align);
            let mut reasons: Vec<String> = Vec::new();
            reasons.extend(self.why_moved(field, previous, end).map(String::from));

            let mut inner = Vec::new();
            let c_size = match field.shape {
                Some(shape) => {
                    let Vectors { count, size, step } = Vectors::of(shape, self.buffer.kind);
                    if count > 1 && step != size {
                        let noun = vector_noun(shape);
                        reasons.push(format!("Its {noun}s are {step} bytes apart, not {size}."));
                    }
                    if is_min_precision(field) {
                        reasons.push("A minimum-precision value is stored in 4 bytes.".into());
                    } else if shape.component_type == ComponentType::BOOL {
                        reasons.push("A bool takes 4 bytes, not 1. The offsets here assume a 4-byte one.".into());
                    }
                    (count * size).min(1 << 32)
                }
                None => {
                    (self.compare((position + 1, member.end), offset, c_offset, &mut inner) - c_offset).min(1 << 32)
                }
            }
            .next_multiple_of(align);
            if let Some(stride) = field.stride.filter(|&stride| elements(field) > 1 && u64::from(stride) != c_size) {
                reasons.push(format!("Its elements are {stride} bytes apart, not {c_size}."));
            }

            if !reasons.is_empty() {
                let cells = vec![member.path.clone(), offset.to_string(), c_offset.to_string(), reasons.join(" ")];
                rows.push(TableRow { target: self.target(position), cells });
            }
            rows.append(&mut inner);
            (end, previous) = (offset + u64::from(field.size), Some(field));
            c_end = c_offset + (c_size * elements(field)).min(1 << 32);
        }
        c_end
    }

    /// Why a field is not where C would put it after `previous`, which ends at `end`.
    fn why_moved(&self, field: &Field, previous: Option<&Field>, end: u64) -> Option<&'static str> {
        let offset = u64::from(field.offset);
        let expected = end.next_multiple_of(previous.map_or(1, alignment)).next_multiple_of(alignment(field));
        let starts_row = self.buffer.kind != BufferKind::Structured && offset == end.next_multiple_of(ROW);
        Some(match field.shape {
            _ if offset == expected => return None,
            _ if (end..expected).contains(&offset) => "It is packed into bytes that C leaves as padding.",
            _ if starts_row && field.stride.is_some() => "An array starts a new row.",
            None if starts_row => "A struct starts a new row.",
            Some(shape) if starts_row && shape.vectors().0 > 1 => "A matrix starts a new row.",
            _ if starts_row && expected % ROW + u64::from(field.size) > ROW => {
                "It would cross a 16-byte boundary, so it starts a new row."
            }
            _ if starts_row && previous.is_some_and(|other| is_min_precision(other) != is_min_precision(field)) => {
                "Minimum-precision values share a row with no others."
            }
            _ if starts_row && previous.is_some_and(|field| field.shape.is_none()) => {
                "It starts a new row after a struct."
            }
            _ => "It was placed here, as by packoffset or register.",
        })
    }
}

fn is_min_precision(field: &Field) -> bool {
    field.shape.is_some_and(|shape| shape.component_type.bits() == 16 && shape.component_size == 4)
}
