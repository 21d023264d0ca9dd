//! Buffers: the diagram of their rows, the table, one field's facts, and how a C struct would differ.

mod differences;
mod grid;

use crate::{
    analysis::layout::{ROW, bit_fields, declared_type, title},
    base::{
        d3d::ComponentType,
        words::{counted, float},
    },
    model::{Buffer, BufferKind, Field, Format, MatrixOrder, Shader, Shape},
    view::shape::{Facts, Style, Table, TableRow, Target},
};

/// A longer path is not repeated in front of its members' names.
const LONGEST_PREFIX: usize = 200;

/// One buffer of a shader.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    pub shader: &'a Shader,
    /// Its position among the shader's buffers.
    pub index: usize,
    pub buffer: &'a Buffer,
    /// Its fields at every depth, each struct before its members. A position here is the number in a link.
    pub members: Vec<Member<'a>>,
}

/// A field, and where it is among the others.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub field: &'a Field,
    /// Such as `lamps[0].color`.
    pub path: String,
    /// Whether the variable that it is part of is read.
    used: Option<bool>,
    /// The position after its last descendant.
    end: usize,
}

/// Every buffer of a shader.
pub fn sections(shader: &Shader) -> impl Iterator<Item = Section<'_>> {
    (0..).map_while(|index| Section::new(shader, index))
}

/// A cbuffer of a few rows, which fits beside the signatures. Of several, the one with the most variables read.
pub fn small_cbuffer(shader: &Shader) -> Option<Section<'_>> {
    let is_small = |buffer: &Buffer| {
        buffer.kind == BufferKind::Cbuffer && !buffer.fields.is_empty() && u64::from(buffer.size) <= 8 * ROW
    };
    let read = |buffer: &Buffer| buffer.fields.iter().filter(|field| field.used != Some(false)).count();
    let small = shader.buffers.iter().enumerate().rev().filter(|pair| is_small(pair.1));
    Section::new(shader, small.max_by_key(|pair| read(pair.1))?.0)
}

impl<'a> Section<'a> {
    pub fn new(shader: &'a Shader, index: usize) -> Option<Self> {
        let mut section = Self { shader, index, buffer: shader.buffers.get(index)?, members: Vec::new() };
        section.add(&section.buffer.fields, "", None);
        Some(section)
    }

    fn add(&mut self, fields: &'a [Field], prefix: &str, used: Option<bool>) {
        for field in fields {
            let (position, used) = (self.members.len(), field.used.or(used));
            let path = [prefix, &name(field)].concat();
            let inner = self.prefix(field, &(path.clone() + &"[0]".repeat(field.dimensions.len())));
            self.members.push(Member { field, path, used, end: 0 });
            self.add(&field.fields, &inner, used);
            let end = self.members.len();
            if let Some(member) = self.members.get_mut(position) {
                member.end = end;
            }
        }
    }

    /// What goes before the names of a struct's members. The one variable of a `ConstantBuffer<T>` goes unsaid.
    fn prefix(&self, field: &Field, path: &str) -> String {
        match &self.buffer.fields[..] {
            [only] if std::ptr::eq(only, field) && field.name == self.buffer.name && field.stride.is_none() => {
                String::new()
            }
            _ if path.len() > LONGEST_PREFIX => "….".into(),
            _ => [path, "."].concat(),
        }
    }

    /// The members of one struct, given the positions of all its descendants.
    fn children(&self, mut next: usize, end: usize) -> impl Iterator<Item = (usize, &Member<'a>)> {
        std::iter::from_fn(move || {
            let member = self.members.get(next).filter(|_| next < end)?;
            Some((std::mem::replace(&mut next, member.end), member))
        })
    }

    fn target(&self, position: usize) -> Option<Target> {
        Some(Target::Field(self.index, position))
    }

    /// The field that a selection names, if it is one of this buffer's.
    pub fn selected(&self, target: Option<Target>) -> Option<&Member<'a>> {
        match target {
            Some(Target::Field(buffer, position)) if buffer == self.index => self.members.get(position),
            _ => None,
        }
    }

    /// Why it has no fields, if it has none.
    pub fn why_no_fields(&self) -> Option<&'static str> {
        self.members.is_empty().then_some(if self.shader.reflection {
            "The file stores this buffer's size and no fields."
        } else {
            "Reflection was stripped, so only the size is known. For the fields, compile without -Qstrip_reflect, \
             or open the reflection file that -Fre writes."
        })
    }

    /// One row for each field.
    pub fn table(&self) -> Table {
        let row = |(position, member): (usize, &Member)| TableRow {
            target: self.target(position),
            cells: vec![
                member.path.clone(),
                declared_type(member.field),
                member.field.offset.to_string(),
                member.field.size.to_string(),
                member.field.stride.map(|stride| stride.to_string()).unwrap_or_default(),
                self.packoffset(member.field),
                bit_fields(member.field),
                usage(member.field.used).into(),
            ],
        };
        let columns = [
            ("Field", Style::Name),
            ("Type", Style::Code),
            ("Offset", Style::Code),
            ("Size", Style::Code),
            ("Stride", Style::Code),
            ("Register", Style::Code),
            ("Bits", Style::Text),
            ("Read", Style::Text),
        ];
        Table::new(title(self.shader, self.buffer), &columns, self.members.iter().enumerate().map(row).collect())
    }

    /// A field's place as `packoffset` spells it, or in Direct3D 9 as `register` does.
    fn packoffset(&self, field: &Field) -> String {
        let component = ["", ".y", ".z", ".w"].get(field.offset as usize % 16 / 4).unwrap_or(&"");
        let half = if field.offset.is_multiple_of(4) { "" } else { ", high half" };
        match self.buffer.kind {
            BufferKind::Structured => String::new(),
            _ if self.shader.format == Format::D3d9 => format!("{}{}", self.buffer.name, field.offset / 16),
            _ => format!("c{}{component}{half}", field.offset / 16),
        }
    }

    /// Everything that is known about one field.
    pub fn facts(&self, member: &Member) -> Facts {
        let field = member.field;
        let bytes = |size: u32| counted(size as usize, "byte");
        let mut facts = Facts::default();
        facts.add("Type", declared_type(field));
        facts.add("Offset", format_args!("{0} ({0:#x})", field.offset));
        facts.add("Size", bytes(field.size));
        facts.maybe("Stride", field.stride.map(bytes));
        facts.add("Register", self.packoffset(field));
        if let Some(shape) = field.shape {
            facts.add("Component", format_args!("{}, in {}", shape.component_type, bytes(shape.component_size)));
        }
        facts.add("Bits", bit_fields(field));
        facts.add(if field.used.is_some() { "Read" } else { "Its variable is read" }, usage(member.used));
        facts.maybe("Default", field.default.as_ref().map(|words| default_value(field, words)));
        facts.maybe("Semantic", field.semantic.as_ref());
        facts.maybe("Interpolation", field.interpolation);
        facts.maybe("Precise", field.precise.then_some("yes"));
        facts.add("Template arguments", field.template_arguments.join(", "));
        facts
    }
}

/// The first words of an initial value, padding included.
fn default_value(field: &Field, words: &[u32]) -> String {
    let word = |&word: &u32| match field.shape.map(|shape| shape.component_type) {
        Some(ComponentType::F32 | ComponentType::F16) => float(f32::from_bits(word)),
        Some(ComponentType::I32 | ComponentType::I16) => (word as i32).to_string(),
        Some(ComponentType::U32 | ComponentType::U16) => word.to_string(),
        Some(ComponentType::BOOL) => (word != 0).to_string(),
        _ => format!("{word:#010x}"),
    };
    words.iter().take(64).map(word).chain((words.len() > 64).then(|| "…".into())).collect::<Vec<_>>().join(", ")
}

fn usage(used: Option<bool>) -> &'static str {
    used.map_or("", |used| if used { "yes" } else { "never" })
}

/// A field's name. An integer that holds bit fields goes by theirs.
fn name(field: &Field) -> String {
    let bits: Vec<&str> = field.bit_fields.iter().map(|bits| &*bits.name).filter(|name| !name.is_empty()).collect();
    match (&*field.name, bits.is_empty()) {
        ("", true) => "(unnamed)".into(),
        ("", false) => format!("{{{}}}", bits.join(", ")),
        (name, _) => name.into(),
    }
}

/// What a matrix's stored vectors are called.
fn vector_noun(shape: Shape) -> &'static str {
    if shape.order == Some(MatrixOrder::ColumnMajor) { "column" } else { "row" }
}
