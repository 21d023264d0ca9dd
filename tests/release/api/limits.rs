//! `dxlens::limits`, as released. Only ever added to.

use dxlens::limits::{
    ALL, ARCHIVE_NESTING, ARGUMENTS, EXPANSION, INFLATION, Limit, NESTING, PACK_BYTES, PARTS, ROOT_ITEMS,
    ROOT_TEXT_BYTES, SHADER_BYTES, SHADERS, SIGNATURE_ROWS, SOURCE_BYTES, TEXT_BYTES, TOKEN_BINDINGS,
};

use super::shapes::*;

types! {
    Limit: [Plain + Copy] {
        fields { name: &'static str, unit: &'static str, max: u64 }
        fn check(self: &Self, value: u64) -> dxlens::Result<()>;
    }
}

const _: &[Limit] = ALL;
const _: Limit = ARCHIVE_NESTING;
const _: Limit = ARGUMENTS;
const _: Limit = EXPANSION;
const _: Limit = INFLATION;
const _: Limit = NESTING;
const _: Limit = PACK_BYTES;
const _: Limit = PARTS;
const _: Limit = ROOT_ITEMS;
const _: Limit = ROOT_TEXT_BYTES;
const _: Limit = SHADERS;
const _: Limit = SHADER_BYTES;
const _: Limit = SIGNATURE_ROWS;
const _: Limit = SOURCE_BYTES;
const _: Limit = TEXT_BYTES;
const _: Limit = TOKEN_BINDINGS;
