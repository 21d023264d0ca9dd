//! The side of the program that feeds a shader: its structs and its input layouts.

use crate::{
    base::{
        Location, Span,
        d3d::DxgiFormat,
        macros::{apply, model},
    },
    format::container::SourceFile,
};

/// What a program's file is written in.
#[apply(model)]
#[derive(Copy, Default, Eq)]
pub enum Language {
    /// C or C++, as MSVC lays it out on x64.
    #[default]
    Cpp,
    /// Rust.
    Rust,
}

/// What one file of a program declares, with the files that it includes.
#[apply(model)]
#[derive(Default)]
pub struct Host {
    /// What it is written in.
    pub language: Language,
    /// The file itself, and then each that it includes. A span's `file` is a position here.
    pub files: Vec<SourceFile>,
    /// The macros that it was read with, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The types that the user has stated, each as `NAME=TYPE`.
    pub types: Vec<String>,
    /// Its structs, in the order of their definitions.
    pub structs: Vec<Struct>,
    /// Its arrays of input elements.
    pub layouts: Vec<InputLayout>,
    /// The first call that builds a root signature, which cannot be read from source.
    pub builds_root_signature: Option<Span>,
}

impl Host {
    /// The name of the file itself.
    pub fn name(&self) -> &str {
        self.files.first().map_or("", |file| &file.name)
    }

    /// Where a span starts, with its file's name.
    pub fn locate(&self, span: Span) -> Location {
        let file = self.files.get(span.file).map(|file| file.name.clone()).unwrap_or_default();
        Location { file, line: span.line, column: span.column }
    }
}

/// What must be known before something can be laid out.
#[apply(model)]
pub struct Question {
    /// What is not known.
    pub message: String,
    /// The name of a type, if stating that type answers it.
    pub type_name: Option<String>,
    /// Where it arises.
    pub location: Location,
}

/// A struct, a class or a union.
#[apply(model)]
#[derive(Default)]
pub struct Struct {
    /// Its name, after those of the namespaces and classes around it. One without a name has its variable's.
    pub name: String,
    /// Its `sizeof`.
    pub size: u32,
    /// Its `alignof`.
    pub alignment: u32,
    /// Its bases, and then its members.
    pub members: Vec<Member>,
    /// Why it has no layout. Its numbers are then 0, and its members have only their names.
    pub question: Option<Question>,
    /// Why its layout may be another than this.
    pub doubt: Option<String>,
    /// Its definition.
    pub span: Span,
}

/// What kind of number a member holds.
#[apply(model)]
#[derive(Copy, Eq)]
pub enum NumberKind {
    /// A `bool`.
    Bool,
    /// An integer with a sign.
    Signed,
    /// An integer without one, or a pointer.
    Unsigned,
    /// A floating-point number.
    Float,
}

/// The scalar, vector or matrix that a member is, or is an array of. Its numbers lie end to end.
#[apply(model)]
#[derive(Copy, Eq)]
pub struct Numbers {
    /// Their kind.
    pub kind: NumberKind,
    /// The bytes in each.
    pub size: u32,
    /// How many there are.
    pub count: u32,
}

/// A member of a struct, or a base.
#[apply(model)]
#[derive(Default)]
pub struct Member {
    /// Its name. A base and an anonymous struct or union have none.
    pub name: String,
    /// Its type as it is written, without array lengths.
    pub type_name: String,
    /// Where it starts in the outermost struct. Inside an array of structs, this is the first element's.
    pub offset: u32,
    /// Its `sizeof`.
    pub size: u32,
    /// Its array lengths, outermost first.
    pub dimensions: Vec<u32>,
    /// Its numbers. `None` for a struct, and for a stated type of which only the size is known.
    pub numbers: Option<Numbers>,
    /// A bit-field's lowest bit in the integer at `offset`, and its width.
    pub bits: Option<(u32, u32)>,
    /// A struct's members.
    pub members: Vec<Member>,
    /// Its declaration, without an initialiser.
    pub span: Span,
    /// Its whole declaration, up to and with the `;` or `,` after it.
    #[serde(skip)]
    pub(crate) whole: Span,
}

impl Member {
    /// How many elements it has. One that is no array has 1.
    pub fn elements(&self) -> u32 {
        self.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length))
    }

    /// The byte after its last.
    pub fn end(&self) -> u32 {
        self.offset.saturating_add(self.size)
    }

    /// Its type with its array lengths, such as `XMFLOAT4[2]`.
    pub fn declared_type(&self) -> String {
        self.dimensions.iter().fold(self.type_name.clone(), |text, length| format!("{text}[{length}]"))
    }
}

/// An array of `D3D12_INPUT_ELEMENT_DESC` or `D3D11_INPUT_ELEMENT_DESC`.
#[apply(model)]
#[derive(Default)]
pub struct InputLayout {
    /// Its variable's name, such as `Vertex::InputElements`.
    pub name: String,
    /// Its elements. There are none if it has a question.
    pub elements: Vec<InputElement>,
    /// The position of the struct that its `offsetof`s name, or else of the one that it is a static member of.
    pub vertex: Option<usize>,
    /// Why it cannot be read.
    pub question: Option<Question>,
    /// Its definition.
    pub span: Span,
}

/// One element of an input layout.
#[apply(model)]
#[derive(Default)]
pub struct InputElement {
    /// `SemanticName`
    pub semantic: String,
    /// `SemanticIndex`
    pub index: u32,
    /// `Format`
    pub format: DxgiFormat,
    /// `InputSlot`
    pub slot: u32,
    /// `AlignedByteOffset`. `None` is `APPEND_ALIGNED_ELEMENT`.
    pub offset: Option<u32>,
    /// Whether `InputSlotClass` is per instance.
    pub is_per_instance: bool,
    /// `InstanceDataStepRate`
    pub step_rate: u32,
    /// The position of the struct that an `offsetof` in its offset names.
    pub vertex: Option<usize>,
    /// Its braces.
    pub span: Span,
}
