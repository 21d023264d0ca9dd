//! Reads compiled Direct3D shaders.
//!
//! There are two layers. [`Shader`] is one model of what a file says, whichever compiler wrote it. Under it,
//! [`container`], [`bitcode`] and their siblings give the records as the file stores them.
//!
//! Nothing here panics, whatever the input. A damaged part costs that part alone, and is reported as a
//! [`Diagnostic`].

#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

// The floors. Code in this crate imports from these, and never through the public paths below.
pub mod analysis;
mod back;
mod base;
mod decompile;
pub mod export;
mod file;
mod format;
mod front;
pub mod intake;
mod model;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod workspace;

pub use back::{Report, Summary};
pub use base::{
    Diagnostic, Error, ErrorKind, Fault, Location, Result, Severity, Span, Subject, d3d, limits, listing,
    reader::StoredField,
};
pub use decompile::{Decompiled, Piece, decompile};
#[doc(hidden)]
pub use file::PipelineFile;
pub use file::{ShaderFile, Unopened};
#[doc(hidden)]
pub use format::preprocessor;
pub use format::{bitcode, container, d3d9, dxil, root_signature, sm4};
pub use front::{disassemble, disassemble_text, open};
pub use intake::{decode_text, extract, root_signature_in_source};
pub use model::Shader;

/// What goes with [`ShaderFile::read_hlsl`].
pub mod hlsl {
    pub use crate::{
        format::{
            compiler_flags::Flags,
            preprocessor::{Include, Included, Resolver},
        },
        front::hlsl::{Offer, Offers, among, offers},
    };
}

/// The side of the program that feeds a shader, for [`analysis::check_pipeline`].
pub mod host {
    pub use crate::front::host::HostOptions;
    pub use crate::model::host::{
        Host, InputElement, InputLayout, Language, Member, NumberKind, Numbers, Question, Struct,
    };
}

/// One model of a shader, whichever compiler wrote it. Serialised, it is the body of the JSON report.
pub mod shader {
    pub use crate::model::{
        Binding, BitField, Buffer, BufferKind, Element, Entry, Field, Form, Format, Function, FunctionAttribute,
        Hashes, HullPhase, HullPhaseKind, IndexableTemporary, MatrixOrder, NamedRootSignature, Origin, PartInfo,
        RegisterUse, Shader, Shape, SignatureForm, TokenState,
    };
}
