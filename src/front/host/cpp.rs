//! Structs and input layouts from C and C++.

use std::{cell::RefCell, ops::Range};

use crate::{
    base::{
        Error, Result, Span,
        d3d::DxgiFormat,
        limits::{self, Budget},
    },
    format::{
        container::SourceFile,
        declarations::{
            Base, Class, Fault, Record, Room, Type, Unit, Variable,
            cpp::{self, Layout, StatedType},
        },
        preprocessor::{Include, Included, Options, Position, Preprocessed, Resolver, preprocess},
        root_signature::unfenced,
    },
    model::host::{Host, InputElement, InputLayout, Member, NumberKind, Numbers, Question, Struct},
};

struct Reader<'a> {
    host: &'a Host,
    text: &'a Preprocessed,
    unit: &'a Unit,
    budget: &'a Budget,
    /// For each record, its position among the structs.
    positions: Vec<Option<usize>>,
}

pub(super) fn kind(class: Class) -> NumberKind {
    match class {
        Class::Bool => NumberKind::Bool,
        Class::Float => NumberKind::Float,
        Class::Signed => NumberKind::Signed,
        Class::Unsigned | Class::Packed(_) => NumberKind::Unsigned,
    }
}

impl Reader<'_> {
    fn span(&self, extent: &Range<Position>) -> Span {
        self.text.span(extent)
    }

    fn question(&self, fault: &Fault, otherwise: &Range<Position>) -> Question {
        let extent = if fault.extent.start == Position::default() && fault.type_name.is_none() {
            otherwise
        } else {
            &fault.extent
        };
        let type_name = fault.type_name.as_deref().map(String::from);
        Question { message: fault.message.to_string(), type_name, location: self.host.locate(self.span(extent)) }
    }

    /// A `std::array` is an array.
    fn unwrapped(&self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        while let Some(array) =
            self.unit.record(&ty).filter(|own| own.name.starts_with("std::array<")).and_then(|own| own.members.first())
        {
            ty = Type { base: array.ty.base.clone(), lengths: [ty.lengths, array.ty.lengths.clone()].concat() };
        }
        ty
    }

    /// The numbers of a scalar, or of a vector type that is built in.
    fn numbers(&self, ty: &Type) -> Option<Numbers> {
        let (numeric, count) = match (&ty.base, self.unit.record(ty).map(|own| &own.members[..])) {
            (&Base::Record(id), Some([only])) if id < self.unit.built_in => (only.ty.numeric()?, only.ty.count()?),
            _ => (ty.numeric()?, 1),
        };
        Some(Numbers { kind: kind(numeric.scalar.class), size: numeric.scalar.bytes(), count })
    }

    fn member(&self, variable: &Variable, (offset, bit): (u32, u32)) -> Result<Member> {
        self.budget.spend(size_of::<Member>() + variable.name.len() + variable.spelled.len())?;
        let ty = self.unwrapped(&variable.ty);
        let (numbers, is_wrapped) = (self.numbers(&ty), ty != variable.ty);
        let inner = self.unit.record(&ty).filter(|_| numbers.is_none());
        let element =
            variable.spelled.strip_prefix("std::array<").and_then(|rest| rest.split(',').next()).filter(|_| is_wrapped);
        Ok(Member {
            name: variable.name.to_string(),
            type_name: element.unwrap_or(&variable.spelled).trim_start_matches("std::array<").into(),
            offset,
            size: self.unit.room(&ty, &variable.extent).map_or(0, |room| room.size),
            dimensions: ty.lengths.iter().flatten().copied().collect(),
            numbers,
            bits: variable.width.map(|width| (bit, width)),
            members: inner.map(|record| self.members(record, offset)).transpose()?.unwrap_or_default(),
            span: self.span(&variable.extent),
            whole: self.span(&variable.whole),
        })
    }

    /// The bases and the members of a struct that starts at `start`.
    fn members(&self, record: &Record, start: u32) -> Result<Vec<Member>> {
        let Some(Ok(Room { places, traits, .. })) = &record.room else { return Ok(Vec::new()) };
        let mut all = Vec::new();
        for (&id, &offset) in record.bases.iter().zip(&*traits.bases) {
            let ty = Type::from(Base::Record(id));
            let base = Variable {
                spelled: self.unit.name(&ty).into(),
                ty,
                extent: record.extent.clone(),
                ..Variable::default()
            };
            all.push(self.member(&base, (start + offset, 0))?);
        }
        // A bit-field with no name only takes room.
        for (member, place) in
            record.members.iter().zip(&**places).filter(|own| own.0.width.is_none() || !own.0.name.is_empty())
        {
            all.push(self.member(member, (start + place.0, place.1))?);
        }
        if record.has_virtual && all.iter().all(|own| own.offset > start) {
            let (name, numbers) = ("__vfptr".into(), Some(Numbers { kind: NumberKind::Unsigned, size: 8, count: 1 }));
            all.insert(
                0,
                Member {
                    name,
                    type_name: "void*".into(),
                    offset: start,
                    size: 8,
                    numbers,
                    span: self.span(&record.extent),
                    ..Member::default()
                },
            );
        }
        Ok(all)
    }

    /// A condition inside a struct may have gone the other way, had every header been found.
    fn doubt(&self, extent: &Range<Position>) -> Option<String> {
        let missing = self.text.missing.iter().find(|own| own.name.starts_with('"'))?;
        let (_, name) = self
            .text
            .tests
            .get(self.text.tests.partition_point(|own| own.0 < extent.start))
            .filter(|own| own.0 < extent.end)?;
        Some(format!("it depends on {name:.60}, which is not defined here, and {} was not found", missing.name))
    }

    fn structure(&self, record: &Record) -> Result<Struct> {
        let own = Struct { name: record.name.clone(), span: self.span(&record.extent), ..Struct::default() };
        self.budget.spend(size_of::<Struct>() + own.name.len())?;
        Ok(match &record.room {
            Some(Err(fault)) => {
                let named = |own: &Variable| Member {
                    name: own.name.to_string(),
                    span: self.span(&own.extent),
                    ..Member::default()
                };
                Struct {
                    members: record.members.iter().map(named).collect(),
                    question: Some(self.question(fault, &record.extent)),
                    ..own
                }
            }
            room => {
                let Room { size, alignment, .. } = room.clone().and_then(|room| room.ok()).unwrap_or_default();
                Struct { size, alignment, members: self.members(record, 0)?, doubt: self.doubt(&record.extent), ..own }
            }
        })
    }

    fn layout(&self, layout: &Layout) -> InputLayout {
        let position = |record: Option<usize>| *self.positions.get(record?)?;
        let elements = Vec::from_iter(layout.elements.iter().flatten().map(|own| {
            let [index, format, slot, offset, class, step_rate] = own.numbers;
            InputElement {
                semantic: own.semantic.clone(),
                index,
                format: DxgiFormat(format),
                slot,
                offset: (offset != u32::MAX).then_some(offset),
                is_per_instance: class != 0,
                step_rate,
                vertex: position(own.vertex),
                span: self.span(&own.extent),
            }
        }));
        // A class that only keeps the layout among other things is no vertex.
        let is_plain = |id: &usize| {
            self.unit.records.get(*id).is_some_and(|own| {
                own.room.as_ref().is_some_and(|room| room.is_ok()) && own.members.len() == elements.len()
            })
        };
        let doubt = self.doubt(&layout.extent).map(|why| Fault::new(&layout.extent, why));
        InputLayout {
            name: layout.name.clone(),
            vertex: elements.iter().find_map(|own| own.vertex).or(position(layout.owner.filter(is_plain))),
            question: layout
                .elements
                .as_ref()
                .err()
                .or(doubt.as_ref())
                .map(|fault| self.question(fault, &layout.extent)),
            elements: if doubt.is_some() { Vec::new() } else { elements },
            span: self.span(&layout.extent),
        }
    }
}

pub(super) fn read(host: &mut Host, stated: &[StatedType], resolver: Resolver<'_>) -> Result<()> {
    let source = host.files.first().map(|file| file.text.clone()).unwrap_or_default();
    let files = RefCell::new(std::mem::take(&mut host.files));
    let noting = |include: Include<'_>| {
        let own = cpp::header(include.name).map(|text| Included { path: include.name.into(), text });
        let (found, mut files) = (own.map_or_else(|| resolver(include), |own| Ok(Some(own)))?, files.borrow_mut());
        let fresh = found.as_ref().filter(|found| !files.iter().skip(1).any(|known| known.name == found.path));
        files.extend(fresh.map(|found| SourceFile::new(found.path.clone(), &found.text)));
        Ok(found)
    };
    let defines = Vec::from_iter(cpp::predefined().chain(host.defines.iter().cloned()));
    let mut options = Options::new(limits::HOST_BYTES);
    (options.defines, options.resolver, options.keeps_pragmas, options.is_lenient) = (&defines, &noting, true, true);
    let mut text = preprocess(&unfenced(&source), options)?;
    text.tests.sort_by_key(|own| own.0);
    let budget = Budget::for_input(8 * text.tokens.len());
    let unit = cpp::read(&mut text, stated, &budget);
    if let Some(fault) = &unit.fault {
        return Err(Error::new(fault.kind, format!("{}: {}", text.locate(fault.extent.start), fault.message)));
    }
    host.files = files.take();
    let is_listed = |(id, own): (usize, &Record)| {
        id >= unit.built_in && own.room.is_some() && !own.name.is_empty() && !own.name.starts_with("std::")
    };
    let mut count = 0..;
    let positions = unit.records.iter().enumerate().map(|own| is_listed(own).then(|| count.next()).flatten()).collect();
    let reader = Reader { host, text: &text, unit: &unit, budget: &budget, positions };
    let listed = unit.records.iter().enumerate().filter(|&own| is_listed(own));
    let structs = listed.map(|(_, record)| reader.structure(record)).collect::<Result<_>>()?;
    let layouts = unit.layouts.iter().map(|layout| reader.layout(layout)).collect();
    let builds = unit.builds_root_signature.map(|at| text.span(&(at..at.after(1)))).filter(|span| span.file == 0);
    (host.structs, host.layouts, host.builds_root_signature) = (structs, layouts, builds);
    Ok(())
}
