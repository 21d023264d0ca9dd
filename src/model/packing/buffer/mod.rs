//! Where the compilers put the fields of a buffer, and why.

mod rules;
mod tighten;

use rules::Cursor;
pub use rules::{BufferRules, ROW, Reason};
pub use tighten::{is_base, is_nameless, tighten};

use crate::model::{Buffer, Field, Shader};

fn set(fields: &mut [Field], start: u32, mut cursor: Cursor) -> u32 {
    for field in fields {
        let need = cursor.need(field);
        field.offset = start.saturating_add(cursor.put(&need).0);
        (field.size, field.stride) = (need.size, need.stride);
        let inside = cursor.inside(field);
        set(&mut field.fields, field.offset, inside);
    }
    cursor.size()
}

/// Sets the offset, the size and the stride of each field, in their order. Gives the buffer's size.
pub fn place(fields: &mut [Field], rules: BufferRules) -> u32 {
    set(fields, 0, Cursor::outermost(rules, fields))
}

fn explain(fields: &[Field], start: u32, mut cursor: Cursor, all: &mut Vec<(Reason, u32)>) {
    for field in fields {
        let (need, before) = (cursor.need(field), cursor);
        let (offset, reason) = cursor.put(&need);
        if start.saturating_add(offset) == field.offset {
            all.push((reason, start.saturating_add(before.end)));
        } else {
            all.push((Reason::Elsewhere, start.saturating_add(offset)));
            cursor.end = field.offset.saturating_sub(start).saturating_add(need.advance);
        }
        explain(&field.fields, field.offset, cursor.inside(field), all);
    }
}

/// Why each field lies where it does, a struct before its members. With each comes the byte at which it would be
/// expected: the end of those before it, or for [`Reason::Elsewhere`] the place that the rules give.
pub fn reasons(fields: &[Field], rules: BufferRules) -> Vec<(Reason, u32)> {
    let mut all = Vec::new();
    explain(fields, 0, Cursor::outermost(rules, fields), &mut all);
    all
}

/// The rules that a buffer was laid out by. A binary does not store the default order of matrices, so that is the one
/// which explains more.
pub fn rules_of(shader: &Shader, buffer: &Buffer) -> BufferRules {
    let rules = BufferRules::of(shader, buffer.kind);
    let other = BufferRules { is_row_major: !rules.is_row_major, ..rules };
    let strays = |rules| reasons(&buffer.fields, rules).iter().filter(|own| own.0 == Reason::Elsewhere).count();
    match strays(rules) {
        count if count > 0 && strays(other) < count => other,
        _ => rules,
    }
}
