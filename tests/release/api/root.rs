//! `dxlens`, as released. Only ever added to.

use std::{borrow::Cow, ops::Range};

use dxlens::{
    Diagnostic, Error, ErrorKind, Fault, Report, Severity, Shader, StoredField, Subject, Summary, analysis::program,
    container, d3d, decode_text, disassemble, disassemble_text, extract, intake, listing, open, root_signature,
    root_signature_in_source, shader,
};

use super::shapes::*;

functions! {
    fn disassemble(bytes: &[u8]) -> dxlens::Result<listing::Listing>;
    fn disassemble_text(bytes: &[u8]) -> dxlens::Result<(String, Vec<Error>)>;
    fn decode_text(bytes: &[u8]) -> dxlens::Result<Cow<'_, str>>;
    fn extract(bytes: &[u8]) -> dxlens::Result<Cow<'_, [u8]>>;
    fn open(bytes: &[u8]) -> dxlens::Result<shader::Shader>;
    fn root_signature_in_source(source: &str, name: Option<&str>)
        -> Option<dxlens::Result<root_signature::RootSignature>>;
}

types! {
    Diagnostic: [Model + From<Error>] {
        fields { severity: Severity, message: String, part: Option<String>, offset: Option<usize>, bit: Option<u8> }
    }
    Error: [Plain + PartialEq + Eq + Display + std::error::Error + From<std::io::Error>] {
        fn kind(self: &Self) -> ErrorKind;
        fn message(self: &Self) -> &str;
        fn offset(self: &Self) -> Option<usize>;
        fn bit(self: &Self) -> Option<u8>;
    }
    ErrorKind: [Plain + Copy + PartialEq + Eq] { variants { Truncated, Malformed, Limit, Foreign, Unreadable } }
    Fault: [Model] {
        fields {
            severity: Severity, rule: &'static str, message_id: Option<u32>, message: String, fix: &'static str,
            subjects: Vec<Subject>
        }
    }
    Report<'a>: [Plain + TypeScript + Serialize] {
        fn new(shader: &'a shader::Shader) -> Self;
        fn with_program(self: Self, program: Option<&'a program::Program>) -> Self;
    }
    Severity: [Model + Copy + Eq + PartialOrd + Ord] {
        variants { Error, Warning, Note }
        fn name(self: Self) -> &'static str;
    }
    StoredField: [Plain + PartialEq] {
        fields { depth: u32, name: Cow<'static, str>, bytes: Range<usize>, raw: Option<u64>, meaning: String }
    }
    Subject: [Model + Copy + Eq] {
        variants {
            Element { shader: usize, signature: d3d::SignatureKind, element: usize },
            Binding { shader: usize, binding: usize }, Parameter { parameter: usize }, StaticSampler { sampler: usize }
        }
    }
    Summary: [Model + Default] {
        fields {
            schema: u32, origin: intake::Origin, format: Option<shader::Format>, profile: Option<String>,
            stage: Option<d3d::ShaderKind>, entries: Vec<String>, size: usize, digest: Option<container::Digest>,
            hashes: Option<shader::Hashes>, features: Option<d3d::Features>, diagnostics: Vec<Diagnostic>
        }
        fn read(found: intake::Found<'_>) -> Self;
    }
}

const _: fn(dxlens::Result<u8>) -> Result<u8, Error> = |same| same;
const _: fn(Shader) -> dxlens::shader::Shader = |same| same;
