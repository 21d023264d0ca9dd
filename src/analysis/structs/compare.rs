//! Holds one struct against one buffer.

use super::{
    bytes::{Bytes, Hole},
    mend::{self, Mend, New},
    partners::{Named, Part, Partners},
};
use crate::{
    analysis::layout::{ROW, Vectors, declared_type},
    analysis::{PairedRow, Piece},
    base::{
        Severity, Span,
        fault::{Rule, rules},
        limits::Budget,
        words::counted,
    },
    model::{
        Buffer, BufferKind, Field,
        host::{Member, NumberKind, Struct},
    },
};

rules! {
    OFFSET = Error 0 "struct-offset-differs" "Pad or reorder the struct, so that the member lies where the field does.";
    TYPE = Error 0 "struct-type-differs" "Give the member the field's type. A shader's bool has 4 bytes.";
    STRIDE = Error 0 "struct-stride-differs" "Pad each element to the shader's stride.";
    MISSING = Error 0 "struct-lacks-field" "Add the member, or remove the field from the shader.";
}

/// A way in which a struct is not its buffer.
pub struct Divergence<'a> {
    pub rule: Rule,
    pub span: Span,
    pub message: String,
    pub mend: Option<Mend<'a>>,
}

pub struct Comparison<'a> {
    bytes: Bytes<'a>,
    structure: &'a Struct,
    pub rows: Vec<PairedRow>,
    /// In the order of the fields.
    pub found: Vec<Divergence<'a>>,
}

fn field_piece(Named { own, path, .. }: &Named<'_, Field>) -> Piece {
    Piece { path: path.clone(), type_name: declared_type(own), offset: own.offset, size: own.size }
}

fn member_piece(Named { own, path, .. }: &Named<'_, Member>) -> Piece {
    Piece { path: path.clone(), type_name: own.declared_type(), offset: own.offset, size: own.size }
}

fn bytes(count: u32) -> String {
    counted(count as usize, "byte")
}

/// The fields of a buffer, without the variable of a `ConstantBuffer<T>` around them, unless the struct has that too.
pub fn fields_for<'a>(buffer: &'a Buffer, structure: &Struct) -> &'a [Field] {
    let is_wrapper = matches!(&Vec::from_iter(structure.members.iter().filter(|own| !own.is_padding()))[..], [only] if !only.members.is_empty() && !only.name.is_empty());
    match &buffer.fields[..] {
        [only] if !only.is_array() && !only.fields.is_empty() && !is_wrapper => &only.fields,
        all => all,
    }
}

/// The distance between a member's elements, if they are those of a field.
fn stride(field: &Field, member: &Member) -> Option<u32> {
    let mut counts = member.dimensions.iter().scan(1u64, |count, &length| {
        *count = count.saturating_mul(length.into());
        Some(*count)
    });
    let [ours, theirs] = [field.own_lanes(), member.own_lanes()];
    let are_alike = ours == theirs && (ours != Some(1) || member.count() < field.count()) && member.count() > 1;
    let count = counts.find(|&count| count == field.count()).or(are_alike.then(|| member.count()));
    count.filter(|_| field.count() > 1).map(|count| (u64::from(member.size) / count.max(1)) as u32)
}

impl<'a> Comparison<'a> {
    pub fn of(structure: &'a Struct, buffer: &'a Buffer, budget: &'a Budget) -> Self {
        let mut own =
            Self { bytes: Bytes { kind: buffer.kind, budget }, structure, rows: Vec::new(), found: Vec::new() };
        own.rows = own.level(fields_for(buffer, structure), &structure.members, ["", ""]);
        if buffer.kind == BufferKind::Structured && structure.size != buffer.size {
            let message =
                format!("it has {}, but the shader's elements are {} apart", bytes(structure.size), buffer.size);
            let extra =
                structure.members.last().filter(|last| last.offset >= buffer.size).map(|last| Mend::Resize(last, 0));
            own.add(STRIDE, structure.span, message, mend::to_size(&structure.members, 0, buffer.size).or(extra));
        }
        own
    }

    pub fn first_error(&self) -> Option<&Divergence<'a>> {
        self.found.iter().find(|own| own.rule.severity == Severity::Error)
    }

    fn add(&mut self, rule: Rule, span: Span, message: String, mend: Option<Mend<'a>>) {
        self.found.push(Divergence { rule, span, message, mend });
    }

    /// Compares one struct's fields, and gives their rows.
    fn level(&mut self, fields: &'a [Field], members: &'a [Member], outer: [&str; 2]) -> Vec<PairedRow> {
        if self.bytes.budget.spend(64 * (fields.len() + members.len())).is_err() {
            return Vec::new();
        }
        let partners = Partners::by_name(fields, members, outer).and_by_order();
        let free = Vec::from_iter(
            partners.members.iter().zip(&partners.of_member).filter(|own| own.1.is_none()).map(|own| own.0),
        );
        let alone = |own: &&Named<'_, Member>| {
            (own.own.offset, vec![PairedRow { field: None, member: Some(member_piece(own)), diverges: false }])
        };
        let mut groups = Vec::new();
        for (at, (field, partner)) in partners.fields.iter().zip(&partners.of_field).enumerate() {
            let (member, before) = (partner.and_then(|at| partners.members.get(at)), self.found.len());
            let inner = match (*partner, member) {
                (Some(position), Some(member)) if member.own.offset != field.own.offset => {
                    let (why, mend) = self.why_apart(&partners, at, position).unwrap_or_default();
                    let Named { own: Member { offset, span, .. }, path, .. } = member;
                    let message = format!(
                        "{path} is at byte {offset}, but the shader reads {} at {}{why}",
                        field.path, field.own.offset
                    );
                    self.add(OFFSET, *span, message, mend);
                    Vec::new()
                }
                (_, Some(member)) => self.together(field, member, &free, partners.fields.get(at + 1)),
                _ if field.is_padding => Vec::new(),
                _ => {
                    self.alone(field, &partners.members);
                    Vec::new()
                }
            };
            let diverges = self.found.iter().skip(before).any(|own| own.rule.severity == Severity::Error);
            let row = PairedRow { field: Some(field_piece(field)), member: member.map(member_piece), diverges };
            groups.push((field.own.offset, [vec![row], inner].concat()));
        }
        groups.extend(free.iter().map(alone));
        groups.sort_by_cached_key(|group| u64::from(group.0));
        groups.into_iter().flat_map(|group| group.1).collect()
    }

    /// Why the shader leaves bytes free before a field.
    fn why_later(&self, field: &Field, offset: u32) -> &'static str {
        match field.shape {
            _ if self.bytes.kind == BufferKind::Structured
                || u64::from(field.offset) != u64::from(offset).next_multiple_of(ROW) =>
            {
                "the struct needs padding before it"
            }
            _ if field.is_array() => "in a cbuffer, an array starts a new 16-byte row",
            None => "in a cbuffer, a struct starts a new 16-byte row",
            Some(shape) if shape.vectors().0 > 1 => "in a cbuffer, a matrix starts a new 16-byte row",
            _ if u64::from(offset) % ROW + u64::from(field.size) > ROW => {
                "in a cbuffer, a vector does not cross a 16-byte row"
            }
            _ => "the struct needs padding before it",
        }
    }

    /// The cause of a member's offset, given that all before it are right, and what mends it.
    fn why_apart(&self, partners: &Partners<'a>, at: usize, position: usize) -> Option<(String, Option<Mend<'a>>)> {
        if self.first_error().is_some() {
            return None;
        }
        let (field, member) = (partners.fields.get(at)?.own, partners.members.get(position)?.own);
        let before =
            position.checked_sub(1).and_then(|at| partners.members.get(at).zip(partners.of_member.get(at).copied()));
        let padding = before.filter(|own| own.0.is_padding && own.1.is_none()).map(|own| own.0.own);
        let (why, mend) = if member.offset < field.offset {
            let (taken, gap) = (padding.map_or(member.offset, |own| own.offset), field.offset - member.offset);
            let mut earlier = partners.fields.iter().zip(&partners.of_field).take(at);
            match (earlier.find(|own| own.1.is_none() && own.0.own.offset >= taken && !own.0.is_padding), padding) {
                (Some((lacking, _)), _) if lacking.own.offset <= member.offset => (
                    format!("the struct lacks {}", lacking.path),
                    Mend::Before(padding.unwrap_or(member), New::Field(lacking.own)),
                ),
                (Some((lacking, _)), _) => (
                    format!("the struct lacks {}", lacking.path),
                    Mend::Before(member, New::Padding(lacking.own.offset - member.offset)),
                ),
                (_, Some(own)) => (
                    format!("{} is {} short", own.name, bytes(gap)),
                    Mend::Resize(own, field.offset.saturating_sub(own.offset)),
                ),
                _ => {
                    let start = before.map_or(member.offset, |own| own.0.own.end().min(member.offset));
                    (
                        self.why_later(field, member.offset).into(),
                        Mend::Before(member, New::Padding(field.offset - start)),
                    )
                }
            }
        } else {
            match before.filter(|own| own.0.own.end() > field.offset) {
                None => {
                    let room = partners.fields.get(at + 1).map_or(u32::MAX, |next| next.own.offset - field.offset);
                    (
                        format!("its type {} is aligned further than the shader's", member.type_name),
                        Mend::Retype(member, field, room),
                    )
                }
                Some((Named { own, path, .. }, None)) if padding.is_some() => {
                    let mend = Mend::Resize(own, field.offset.saturating_sub(own.offset));
                    (format!("the shader has no room for all of {path}"), mend)
                }
                Some((Named { own, path, .. }, Some(other))) if other < at => {
                    let (theirs, room) = (partners.fields.get(other)?.own, field.offset.saturating_sub(own.offset));
                    let mend = mend::to_size(&own.members, own.offset, room).filter(|_| !own.is_array());
                    (
                        format!("{path} takes {}, and the shader gives it {room}", bytes(own.size)),
                        mend.unwrap_or(Mend::Retype(own, theirs, room)),
                    )
                }
                Some((Named { own, path, .. }, other)) => {
                    let why = if other.is_some() { "the shader has it before" } else { "the shader has no" };
                    (format!("{why} {path}"), Mend::Move(member, own))
                }
            }
        };
        Some((format!(": {why}"), Some(mend)))
    }

    /// A field and a member that start at one byte. Gives the rows of what is inside them.
    fn together(
        &mut self,
        named: &Named<'a, Field>,
        Named { own: member, path, .. }: &Named<'a, Member>,
        free: &[&Named<'a, Member>],
        next: Option<&Named<'a, Field>>,
    ) -> Vec<PairedRow> {
        let (field, member, span) = (named.own, *member, member.span);
        let retype = Some(Mend::Retype(member, field, next.map_or(u32::MAX, |next| next.own.offset - field.offset)));
        let are_structs = !field.fields.is_empty() && !member.members.is_empty();
        let rows = if are_structs {
            self.level(&field.fields, &member.members, [&format!("{}.", named.path), &format!("{path}.")])
        } else {
            Vec::new()
        };
        let both = || {
            format!("{path} is {}, but the shader's {} is {}", member.declared_type(), named.path, declared_type(field))
        };
        if let Some((ours, theirs)) = stride(field, member).zip(field.stride).filter(|both| both.0 != both.1) {
            let why = if self.bytes.kind == BufferKind::Structured || theirs < ours {
                ""
            } else {
                ": in a cbuffer, each starts a 16-byte row"
            };
            let mend = if are_structs { mend::to_size(&member.members, member.offset, theirs) } else { retype };
            self.add(
                STRIDE,
                span,
                format!("the elements of {path} are {} apart, but the shader's are {theirs}{why}", bytes(ours)),
                mend,
            );
            return rows;
        }
        if let Some(Vectors { count: 2.., size, step }) = field.shape.map(|shape| Vectors::of(shape, self.bytes.kind))
            && size < step
            && field.lanes() == member.lanes()
            && !free.iter().any(|own| own.own.name.strip_prefix(&member.name) == Some("_last"))
        {
            self.add(STRIDE, span, format!("{}, whose vectors each start a 16-byte row", both()), retype);
            return rows;
        }
        let others =
            free.iter().filter(|own| own.own.offset < field.offset.saturating_add(field.size) && !own.is_padding);
        let _ = self.bytes.budget.spend(free.len());
        let members = Vec::from_iter([member].into_iter().chain(others.map(|own| own.own)));
        self.bit_fields(field, &members);
        let doubted = |rule: Rule| Rule { severity: Severity::Warning, ..rule };
        match self.bytes.hole(field, 0, &members) {
            Some(Hole::Wrong(own)) if !are_structs => {
                let is_bool = own.numbers.is_some_and(|own| own.kind == NumberKind::Bool);
                let rule = if field.used == Some(false) { doubted(TYPE) } else { TYPE };
                let message = if is_bool {
                    format!("{path} is {}, and a bool has 1 byte here but 4 in a shader", member.declared_type())
                } else {
                    both()
                };
                self.add(rule, span, message, retype);
            }
            Some(Hole::Empty) if field.used != Some(false) && (!are_structs || member.count() < field.count()) => {
                let message = format!("{}, so the struct gives only a part of it", both());
                let is_matrix = field.shape.is_some_and(|shape| shape.vectors().0 > 1) && !field.is_array();
                self.add(if is_matrix { TYPE } else { doubted(TYPE) }, span, message, retype);
            }
            _ => {}
        }
        rows
    }

    fn bit_fields(&mut self, field: &Field, members: &[&'a Member]) {
        let key = |name| super::names::keys(name).into_iter().last();
        for bits in field.bit_fields.iter().take(64) {
            let Some((member, (bit, width))) = members
                .iter()
                .take(64)
                .find(|own| key(&own.name) == key(&bits.name))
                .and_then(|own| Some((own, own.bits?)))
            else {
                continue;
            };
            let bit = member.offset.saturating_sub(field.offset).saturating_mul(8).saturating_add(bit);
            if (bit, width) != (bits.bit, bits.width) {
                let message = format!(
                    "{} has {width} bits from bit {bit}, but the shader's has {} from {}",
                    member.name, bits.width, bits.bit
                );
                self.add(TYPE, member.span, message, None);
            }
        }
    }

    /// A field that no member stands for. It may lie inside one, as the fourth number of a vector does.
    fn alone(&mut self, Named { own: field, path, .. }: &Named<'a, Field>, members: &[Named<'a, Member>]) {
        if field.used == Some(false) || self.bytes.budget.spend(members.len()).is_err() {
            return;
        }
        let what = format!("{path} ({}, at byte {})", declared_type(field), field.offset);
        let after = members.iter().find(|own| own.own.end() > field.offset);
        let span = after.or(members.last()).map_or(self.structure.span, |own| own.own.span);
        match self.bytes.hole(
            field,
            0,
            &Vec::from_iter(members.iter().filter(|own| !own.is_padding).map(|own| own.own)),
        ) {
            Some(Hole::Wrong(own)) => {
                let message = format!("the shader reads {what} from {}, which is {}", own.name, own.declared_type());
                self.add(Rule { severity: Severity::Warning, ..TYPE }, span, message, None);
            }
            Some(Hole::Empty) => {
                let mend = match (after, members.last()) {
                    (Some(next), _) => Some(Mend::Before(next.own, New::Field(field))),
                    (_, last) => last.map(|last| match field.offset - last.own.end() {
                        0 => Mend::After(last.own, New::Field(field)),
                        gap => Mend::After(last.own, New::Padding(gap)),
                    }),
                };
                let severity = if field.used == Some(true) { Severity::Error } else { Severity::Warning };
                self.add(Rule { severity, ..MISSING }, span, format!("it has nothing for {what}"), mend);
            }
            None => {}
        }
    }
}
