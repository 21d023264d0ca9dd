//! Where the compilers put the fields of a buffer.

use crate::model::{Buffer, BufferKind, Field, Format, Shader};

/// Bytes in a cbuffer's row.
const ROW: u32 = 16;

/// Whose rules, for which kind of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferRules {
    pub format: Format,
    pub kind: BufferKind,
}

impl BufferRules {
    pub fn of(shader: &Shader, buffer: &Buffer) -> Self {
        Self { format: shader.format, kind: buffer.kind }
    }
}

fn round_up(size: u32, to: u32) -> u32 {
    size.checked_next_multiple_of(to).unwrap_or(size)
}

/// The bytes from the start of the first of `count` items to the end of the last.
fn span(count: u32, stride: u32, size: u32) -> u32 {
    count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(size))
}

/// Fields share a row only if this is the same. 0 is full precision, and FXC tells 10, 12 and 16 bits apart.
fn precision(field: &Field, is_fxc: bool) -> usize {
    let is_minimum = field.shape.is_some_and(|shape| shape.component_type.bits() == 16 && shape.component_size == 4);
    let lower = ["min10", "min12"].iter().position(|start| is_fxc && field.type_name.starts_with(start));
    lower.map_or(is_minimum.into(), |at| at + 2)
}

/// What a field asks of its place.
#[derive(Clone, Copy)]
struct Need {
    /// How far the next field starts after it, at the least.
    advance: u32,
    alignment: u32,
}

impl BufferRules {
    /// Sets a field's size and stride, and its members' offsets from its own start.
    fn measure(self, field: &mut Field) -> Need {
        let is_packed = self.kind == BufferKind::Structured;
        let (size, Need { advance, alignment }) = match field.shape {
            Some(shape) => {
                let ((vectors, length), alignment) = (shape.vectors(), shape.component_size);
                let vector = length.saturating_mul(alignment);
                let step = if is_packed { vector } else { round_up(vector, ROW) };
                // In a cbuffer, DXC counts the components of a matrix as 4 bytes even where they have 2.
                let counted = if shape.order.is_some() && !is_packed { vector.max(4 * length) } else { vector };
                (span(vectors, step, vector), Need { advance: span(vectors, step, counted), alignment })
            }
            None => {
                let need = self.arrange(&mut field.fields, false);
                (field.fields.iter().map(|own| own.offset.saturating_add(own.size)).max().unwrap_or(0), need)
            }
        };
        let count = field.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length));
        let stride = if is_packed { advance } else { round_up(advance, ROW) };
        (field.size, field.stride) = (span(count, stride, size), (!field.dimensions.is_empty()).then_some(stride));
        Need { advance: span(count, stride, advance), alignment }
    }

    /// Places the members of a struct, or with `is_outermost` the variables of a cbuffer.
    fn arrange(self, fields: &mut [Field], is_outermost: bool) -> Need {
        let needs = Vec::from_iter(fields.iter_mut().map(|field| self.measure(field)));
        let (is_fxc, alignment) =
            (self.format != Format::Dxil, needs.iter().map(|own| own.alignment).max().unwrap_or(1));
        // The variables that have their own places come first.
        let ends =
            fields.iter().zip(&needs).filter_map(|(field, need)| Some(field.packed_at?.saturating_add(need.advance)));
        let mut end =
            ends.filter(|_| is_outermost).max().map_or(0, |end| if is_fxc { round_up(end, ROW) } else { end });
        let mut row_precision = 0;
        for (field, need) in fields.iter_mut().zip(&needs) {
            let is_plain = field.dimensions.is_empty() && field.shape.is_some_and(|shape| shape.vectors().0 == 1);
            let is_matrix = field.shape.is_some_and(|shape| shape.order.is_some());
            field.offset = match field.packed_at {
                Some(offset) => offset,
                None if self.kind == BufferKind::Structured => round_up(end, need.alignment),
                None if need.advance == 0 && is_outermost && !is_fxc => end,
                None => {
                    // Minimum precision shares no row with full precision, but for DXC it may inside a struct.
                    let before = row_precision;
                    if field.dimensions.is_empty() && (is_outermost || is_fxc) {
                        row_precision = precision(field, is_fxc);
                    }
                    let crosses =
                        (end % ROW).saturating_add(if is_outermost { need.advance } else { field.size }) > ROW;
                    match self.format {
                        Format::D3d9 => round_up(end, ROW),
                        _ if !is_plain || crosses || before != row_precision => round_up(end, ROW),
                        Format::Dxil if is_matrix && is_outermost => end,
                        _ => round_up(end, need.alignment),
                    }
                }
            };
            end = end.max(field.offset.saturating_add(need.advance));
        }
        Need { advance: if self.kind == BufferKind::Structured { round_up(end, alignment) } else { end }, alignment }
    }
}

fn count_from_start(fields: &mut [Field], start: u32) {
    for field in fields {
        field.offset = field.offset.saturating_add(start);
        count_from_start(&mut field.fields, field.offset);
    }
}

/// Sets the offset, the size and the stride of each field, in their order. Gives the buffer's size.
pub fn place(fields: &mut [Field], rules: BufferRules) -> u32 {
    let size = rules.arrange(fields, true).advance;
    count_from_start(fields, 0);
    if rules.format == Format::Dxil || rules.kind == BufferKind::Structured { size } else { round_up(size, ROW) }
}
