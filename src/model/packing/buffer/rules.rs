//! What a field asks of its place, and where that puts it after those before it.

use crate::{
    base::d3d::{ComponentType, ShaderFlags},
    format::compiler_flags::Flags,
    model::{BufferKind, Field, Format, Shader, Shape},
};

/// Bytes in a cbuffer's row.
pub const ROW: u32 = 16;

/// Whose rules, for which kind of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferRules {
    pub format: Format,
    pub kind: BufferKind,
    /// `-Zpr`.
    pub is_row_major: bool,
    /// `-enable-16bit-types`.
    pub has_16_bits: bool,
    pub is_5_1: bool,
}

impl BufferRules {
    pub fn new(format: Format, kind: BufferKind, flags: &Flags) -> Self {
        let is_5_1 = flags.profile.as_ref().is_some_and(|profile| profile.ends_with("5_1"));
        Self { format, kind, is_5_1, is_row_major: flags.is_row_major, has_16_bits: flags.has_native_16_bit }
    }

    pub(super) fn of(shader: &Shader, kind: BufferKind) -> Self {
        let flags = shader.source.as_ref().and_then(|source| Flags::parse(&source.arguments).ok());
        let mut rules = Self::new(shader.format, kind, &flags.unwrap_or_default());
        rules.has_16_bits |= shader.flags.is_some_and(|flags| flags.contains(ShaderFlags::NATIVE_LOW_PRECISION));
        rules
    }
}

/// Why a field lies where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    First,
    /// Straight after the one before.
    Follows,
    /// To a multiple of this.
    Aligned(u32),
    /// It would cross into the next row.
    Crosses,
    Array,
    Struct,
    Matrix,
    /// In a struct, DXC asks whether the matrix would take several rows in the default order, and not in its own.
    DefaultOrder,
    /// Minimum precision shares no row with full precision.
    Precision,
    /// By `packoffset` or `register`.
    Given,
    /// Not where the rules put it.
    Elsewhere,
}

fn round_up(size: u32, to: u32) -> u32 {
    size.checked_next_multiple_of(to).unwrap_or(size)
}

/// The bytes from the start of the first of `count` items to the end of the last.
fn span(count: u32, stride: u32, size: u32) -> u32 {
    count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(size))
}

/// What a field asks of its place.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    pub size: u32,
    pub stride: Option<u32>,
    /// How far the next field starts after it, at the least.
    pub advance: u32,
    pub alignment: u32,
    /// Why it starts a row, if it always does.
    pub opens: Option<Reason>,
    /// The bytes that must be left in a row.
    room: u32,
    /// The minimum precision in bits, or 0, of the row that it ends in. `None` if the compiler does not mind it.
    precision: Option<u8>,
    given: Option<u32>,
}

/// A struct or a buffer that is being filled.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub rules: BufferRules,
    /// Whether it holds the variables of a cbuffer, which DXC places otherwise than the members of a struct.
    pub is_outermost: bool,
    /// Whether FXC overlooks precision: in a variable with a place of its own, and for 5.1 in all of that buffer.
    is_careless: bool,
    pub end: u32,
    alignment: u32,
    precision: u8,
}

impl Cursor {
    /// It starts after the variables that have places of their own.
    pub fn outermost(rules: BufferRules, fields: &[Field]) -> Self {
        let is_careless = rules.is_5_1 && fields.iter().any(|own| own.packed_at.is_some());
        let cursor = Self { rules, is_outermost: true, is_careless, end: 0, alignment: 1, precision: 0 };
        let ends = fields.iter().filter_map(|own| Some(own.packed_at?.saturating_add(cursor.need(own).advance)));
        Self { end: ends.max().unwrap_or(0), ..cursor }
    }

    /// For the members of a struct that it holds.
    pub fn inside(&self, field: &Field) -> Self {
        let is_careless = self.is_careless || field.packed_at.is_some();
        Self { is_outermost: false, is_careless, end: 0, alignment: 1, precision: 0, ..*self }
    }

    fn is_packed(&self) -> bool {
        self.rules.kind == BufferKind::Structured
    }

    fn is_dxc(&self) -> bool {
        self.rules.format == Format::Dxil
    }

    fn numeric(&self, shape: Shape, type_name: &str) -> Need {
        let ((vectors, length), alignment) = (shape.vectors(), shape.component_size);
        let vector = length.saturating_mul(alignment);
        let step = if self.is_packed() { vector } else { round_up(vector, ROW) };
        let precision = match type_name.get(..5) {
            Some("min10") if !self.is_dxc() => 10,
            Some("min12") if !self.is_dxc() => 12,
            _ if shape.component_type.bits() == 16 && alignment == 4 => 16,
            _ => 0,
        };
        let (size, opens, precision) =
            (span(vectors, step, vector), (vectors > 1).then_some(Reason::Matrix), Some(precision));
        let need = Need { size, advance: size, alignment, opens, room: size, precision, ..Need::default() };
        if !self.is_dxc() || self.is_packed() || shape.order.is_none() {
            return need;
        }
        // DXC counts the components of a matrix as 4 bytes even where they have 2.
        let advance = span(vectors, step, vector.max(length.saturating_mul(4)));
        if self.is_outermost {
            // It aligns no matrix to its components, and takes one of `bool` for minimum precision.
            let is_bool = shape.component_type == ComponentType::BOOL && !self.rules.has_16_bits;
            return Need {
                advance,
                room: advance,
                alignment: 1,
                precision: if is_bool { Some(16) } else { precision },
                ..need
            };
        }
        let by_default = if self.rules.is_row_major { shape.rows } else { shape.columns };
        let opens = (by_default > 1).then_some(opens.unwrap_or(Reason::DefaultOrder));
        Need { advance, opens, room: vector.saturating_mul(vectors), ..need }
    }

    fn record(&self, field: &Field) -> Need {
        let (mut inner, mut size) = (self.inside(field), 0);
        for member in &field.fields {
            let need = inner.need(member);
            size = size.max(inner.put(&need).0.saturating_add(need.size));
        }
        let (advance, alignment, precision) = (inner.size(), inner.alignment, Some(inner.precision));
        Need { size, advance, alignment, opens: Some(Reason::Struct), precision, ..Need::default() }
    }

    pub fn need(&self, field: &Field) -> Need {
        let mut need = field.shape.map_or_else(|| self.record(field), |shape| self.numeric(shape, &field.type_name));
        if !field.dimensions.is_empty() {
            let count = field.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length));
            let stride = if self.is_packed() { need.advance } else { round_up(need.advance, ROW) };
            (need.size, need.advance) = (span(count, stride, need.size), span(count, stride, need.advance));
            (need.stride, need.opens) = (Some(stride), Some(Reason::Array));
        }
        // In a struct, DXC aligns `min16float` to 4 bytes even where it has 2.
        if field.is_promoted && !self.is_outermost && !self.is_packed() {
            need.alignment = 4;
        }
        // DXC minds precision only among a cbuffer's own variables, and overlooks arrays.
        let is_minded = if self.is_dxc() { self.is_outermost && need.stride.is_none() } else { !self.is_careless };
        Need { precision: need.precision.filter(|_| is_minded), given: field.packed_at, ..need }
    }

    /// Places the next field, and gives its offset from the start of its holder.
    pub fn put(&mut self, need: &Need) -> (u32, Reason) {
        if let Some(offset) = need.given {
            self.end = self.end.max(offset.saturating_add(need.advance));
            return (offset, Reason::Given);
        } else if need.advance == 0 && self.is_outermost && self.is_dxc() {
            return (self.end, Reason::Follows);
        }
        let (unit, reason) = match need.opens {
            _ if self.is_packed() => (need.alignment, Reason::Aligned(need.alignment)),
            Some(reason) => (ROW, reason),
            None if self.rules.format == Format::D3d9 => (ROW, Reason::Aligned(ROW)),
            None if (self.end % ROW).saturating_add(need.room) > ROW => (ROW, Reason::Crosses),
            None if need.precision.is_some_and(|own| own != self.precision) => (ROW, Reason::Precision),
            None => (need.alignment, Reason::Aligned(need.alignment)),
        };
        let offset = round_up(self.end, unit);
        let reason = match self.end {
            0 => Reason::First,
            end if end == offset => Reason::Follows,
            _ => reason,
        };
        (self.end, self.alignment) = (offset.saturating_add(need.advance), self.alignment.max(need.alignment));
        self.precision = need.precision.unwrap_or(self.precision);
        (offset, reason)
    }

    /// The size of what it has filled.
    pub fn size(&self) -> u32 {
        match () {
            () if self.is_packed() => round_up(self.end, self.alignment),
            () if self.is_outermost && !self.is_dxc() => round_up(self.end, ROW),
            () => self.end,
        }
    }
}
