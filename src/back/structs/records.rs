//! Lowers a buffer to structs that C can express: every byte belongs to a member, and array elements are all alike.
//!
//! In a cbuffer, the last element of an array and the last vector of a matrix have no padding, so another field may
//! lie there. Such an array is split in two: `name` holds the padded elements and `name_last` the bare one.

use std::collections::BTreeMap;

use super::{Language, names::Scope};
use crate::{
    analysis::layout::{ROW, Vectors, alignment, bit_fields, declared_type, elements},
    base::d3d::ComponentType,
    model::{Buffer, BufferKind, Field, Shape},
};

#[derive(Clone, Debug)]
pub(super) enum Type {
    /// `f`, `i` or `u`, and a number of bits.
    Scalar(char, u64),
    Record(String),
}

#[derive(Debug)]
pub(super) struct Member {
    pub name: String,
    /// From its record's start.
    pub offset: u64,
    pub ty: Type,
    /// Array lengths, outermost first.
    pub lengths: Vec<u64>,
    /// What it is in HLSL. Empty for padding.
    pub note: String,
}

#[derive(Default)]
pub(super) struct Record {
    pub size: u64,
    pub alignment: u64,
    /// Whether `alignment` is less than its members would give it.
    pub packed: bool,
    pub members: Vec<Member>,
    /// A sentence for each field that has no member.
    pub left_out: Vec<String>,
}

/// A type, or an array of it.
#[derive(Clone)]
struct Piece {
    ty: Type,
    lengths: Vec<u64>,
    /// The bytes in `ty`.
    size: u64,
    alignment: u64,
}

impl Piece {
    fn bytes(count: u64) -> Self {
        Self { ty: Type::Scalar('u', 8), lengths: vec![count], size: 1, alignment: 1 }
    }

    /// As many components as fill `size` bytes. A 16-bit float is given as its bits.
    fn vector(shape: Shape, size: u64) -> Self {
        use ComponentType as C;
        let each = u64::from(shape.component_size);
        let letter = match shape.component_type.split_norm().0 {
            _ if !matches!(each, 2 | 4 | 8) => return Self::bytes(size),
            C::F16 | C::F32 | C::F64 if each > 2 => 'f',
            C::I16 | C::I32 | C::I64 => 'i',
            _ => 'u',
        };
        let lengths = if size == each { Vec::new() } else { vec![size / each] };
        Self { ty: Type::Scalar(letter, 8 * each), lengths, size: each, alignment: each }
    }

    fn times(mut self, outer: &[u64]) -> Self {
        self.lengths = [outer, &self.lengths].concat();
        self
    }

    fn total(&self) -> u64 {
        self.lengths.iter().fold(self.size, |size, &length| size.saturating_mul(length))
    }
}

/// The records of one source file.
pub(super) struct Records {
    language: Language,
    kind: BufferKind,
    names: Scope,
    /// The name given to each record, by its HLSL name and contents, so that a struct used twice is written once.
    written: BTreeMap<String, String>,
    /// By a field's address and a size, so that splitting arrays at every depth does not double the work at each.
    lowered: BTreeMap<(usize, u64), Piece>,
    /// Those not yet taken, each after the ones that it uses.
    pub new: Vec<(String, Record)>,
}

impl Records {
    pub fn new(language: Language) -> Self {
        let (written, lowered) = Default::default();
        Self { language, kind: BufferKind::default(), names: Scope::new(language), written, lowered, new: Vec::new() }
    }

    /// Adds a buffer's records, and gives the name of the outermost. An empty buffer has none.
    pub fn add(&mut self, title: &str, buffer: &Buffer) -> Option<String> {
        self.kind = buffer.kind;
        let size = u64::from(buffer.size);
        let size = if buffer.kind == BufferKind::Structured { size } else { size.next_multiple_of(ROW) };
        let is_struct = buffer.fields.first().is_none_or(|field| field.name != "$Element");
        let name = buffer.type_name.as_deref().filter(|_| is_struct).unwrap_or(title);
        match (size > 0).then(|| self.record(name, &buffer.fields, 0, size).ty) {
            Some(Type::Record(name)) => Some(name),
            _ => None,
        }
    }

    /// A record of `size` bytes for the fields of a struct that starts at `start`.
    fn record(&mut self, name: &str, fields: &[Field], start: u64, size: u64) -> Piece {
        let mut sorted: Vec<&Field> = fields.iter().filter(|field| field.size > 0).collect();
        sorted.sort_by_key(|field| field.offset);
        let mut record = Record { size, ..Record::default() };
        let mut leave_out = |field: &Field, why: &str| {
            record.left_out.push(format!("{} {}, at {}, {why}.", declared_type(field), field.name, field.offset));
        };
        let mut end = start;
        sorted.retain(|field| {
            let is_clear = u64::from(field.offset) >= end;
            if is_clear {
                end = u64::from(field.offset) + u64::from(field.size);
            } else {
                leave_out(field, "overlaps another field");
            }
            is_clear
        });

        // Fields claim their names before anything that is made up here.
        let mut scope = Scope::new(self.language);
        let wanted = |field: &Field| {
            if field.name.is_empty() && !field.bit_fields.is_empty() { "bits".into() } else { field.name.clone() }
        };
        let names: Vec<String> = sorted.iter().map(|field| scope.claim(&wanted(field))).collect();
        let mut placed = Vec::new();
        for (index, (field, name)) in sorted.iter().zip(names).enumerate() {
            let offset = u64::from(field.offset) - start;
            let next = sorted.get(index + 1).map_or(size, |next| size.min(u64::from(next.offset) - start));
            let room = next.saturating_sub(offset);
            let (body, last) = self.pieces(field, room);
            let (length, note) = (body.total(), note(field));
            if length == 0 || length.saturating_add(last.as_ref().map_or(0, Piece::total)) > room {
                leave_out(field, "does not fit");
            } else if let Some(last) = last {
                let last_name = scope.claim(&format!("{}_last", name.trim_end_matches('_')));
                placed.push((name, offset, body, format!("{note}, all but its end")));
                placed.push((last_name, offset + length, last, "its end, which has no padding".into()));
            } else {
                placed.push((name, offset, body, note));
            }
        }

        let natural = placed.iter().map(|member| member.2.alignment).max().unwrap_or(1);
        let misplaced = placed.iter().filter(|member| member.1 % member.2.alignment != 0);
        record.alignment = 1 << misplaced.fold(natural | size, |bits, member| bits | member.1).trailing_zeros();
        record.packed = record.alignment < natural;
        let mut end = 0;
        for member in placed.into_iter().map(Some).chain([None]) {
            let offset = member.as_ref().map_or(size, |member| member.1);
            if offset > end {
                let name = scope.claim(&if fields.is_empty() { "bytes".into() } else { format!("_pad{end}") });
                let Piece { ty, lengths, .. } = Piece::bytes(offset - end);
                record.members.push(Member { name, offset: end, ty, lengths, note: String::new() });
            }
            if let Some((name, offset, piece, note)) = member {
                end = offset + piece.total();
                record.members.push(Member { name, offset, ty: piece.ty, lengths: piece.lengths, note });
            }
        }

        let alignment = record.alignment;
        let name =
            self.written.entry(format!("{name}{:?}{:?}", record.members, record.left_out)).or_insert_with(|| {
                let name = self.names.claim(name);
                self.new.push((name.clone(), record));
                name
            });
        Piece { ty: Type::Record(name.clone()), lengths: Vec::new(), size, alignment }
    }

    /// A field as one piece, or as two where its padding would not fit in `room`.
    fn pieces(&mut self, field: &Field, room: u64) -> (Piece, Option<Piece>) {
        let mut lengths: Vec<u64> = field.dimensions.iter().map(|&length| length.into()).collect();
        let size = u64::from(field.size);
        let (count, step) = match field.shape {
            Some(shape) => {
                let vectors = Vectors::of(shape, self.kind);
                lengths.extend((vectors.count != 1).then_some(vectors.count));
                (elements(field) * vectors.count, vectors.step)
            }
            None => (elements(field), field.stride.map_or(0, u64::from)),
        };
        let bare = size.saturating_sub(count.saturating_sub(1).saturating_mul(step));
        let on_rows = self.kind != BufferKind::Structured && field.shape.is_none();
        let mut element = |size: u64, suffix: &str| match field.shape {
            Some(shape) => Piece::vector(shape, size),
            None => self.nested(field, size, suffix),
        };
        match count {
            _ if bare == 0 || (count > 1 && step == 0) => (Piece::bytes(0), None),
            1 => {
                let aligned = bare.next_multiple_of(if on_rows { ROW } else { alignment(field) });
                (element(if aligned <= room { aligned } else { bare }, "").times(&lengths), None)
            }
            _ if count.saturating_mul(step) <= room => (element(step, "").times(&lengths), None),
            _ => (element(step, "").times(&[count.saturating_sub(1)]), Some(element(bare, "_last"))),
        }
    }

    fn nested(&mut self, field: &Field, size: u64, suffix: &str) -> Piece {
        let key = (std::ptr::from_ref(field).addr(), size);
        if let Some(piece) = self.lowered.get(&key) {
            return piece.clone();
        }
        let piece = self.record(&[&field.type_name, suffix].concat(), &field.fields, field.offset.into(), size);
        self.lowered.insert(key, piece.clone());
        piece
    }
}

fn note(field: &Field) -> String {
    match (&*field.type_name, field.bit_fields.is_empty()) {
        (_, false) => bit_fields(field),
        ("", _) => "?".into(),
        _ => declared_type(field),
    }
}
