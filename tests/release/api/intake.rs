//! `dxlens::intake`, as released. Only ever added to.

use std::{
    borrow::Cow,
    ops::{ControlFlow, Range},
};

use dxlens::{
    intake::{
        Found, Origin, Picked, Place, Source, decode_text, extract, is_single, open, pick, root_signature_in_source,
        walk,
    },
    root_signature, shader,
};

use super::shapes::*;

functions! {
    fn decode_text(bytes: &[u8]) -> dxlens::Result<Cow<'_, str>>;
    fn extract(bytes: &[u8]) -> dxlens::Result<Cow<'_, [u8]>>;
    fn is_single(start: &[u8], size: u64) -> bool;
    fn open(bytes: &[u8]) -> dxlens::Result<shader::Shader>;
    fn pick(source: &dyn Source, index: Option<usize>) -> dxlens::Result<Picked>;
    fn root_signature_in_source(source: &str, name: Option<&str>)
        -> Option<dxlens::Result<root_signature::RootSignature>>;
    fn walk(source: &dyn Source, visit: &mut dyn FnMut(Found<'_>) -> ControlFlow<()>);
}

types! {
    Found<'a>: [Plain] {
        fields { origin: Origin, place: Place, bytes: dxlens::Result<&'a [u8]>, is_unrelated: bool }
        fn new(origin: Origin, bytes: dxlens::Result<&'a [u8]>) -> Self;
    }
    Origin: [Model + Default + Eq + DeserializeOwned] {
        fields { path: Option<String>, array: Option<String>, offset: u64, index: Option<usize> }
        fn within(self: Self, file: &str) -> Self;
        fn label(self: &Self) -> String;
    }
    Picked: [Plain] {
        fields { bytes: Vec<u8>, origin: Origin, is_first_of_several: bool }
        fn open(self: &Self) -> dxlens::Result<shader::Shader>;
    }
    Place: [Plain + Copy + Default + PartialEq + Eq + Serialize + DeserializeOwned] {
        fn range(self: &Self) -> Range<u64>;
        fn read(self: &Self, stored: &[u8]) -> dxlens::Result<Vec<u8>>;
    }
}

/// Another crate's source has only these two methods.
struct Own;

impl Source for Own {
    fn size(&self) -> u64 {
        any()
    }

    fn read_at(&self, _: u64, _: &mut [u8]) -> std::io::Result<()> {
        any()
    }
}

const _: fn(&dyn Source) -> Option<&[u8]> = |source| source.in_memory();
const _: for<'a> fn(&'a &'a [u8]) -> &'a dyn Source = |bytes| bytes;
