//! `dxlens::listing`, as released. Only ever added to.

use std::borrow::Cow;

use dxlens::{
    Error,
    listing::{Listing, SpanKind, printable},
};

use super::shapes::*;

functions! {
    fn printable(text: &str) -> Cow<'_, str>;
}

types! {
    Listing: [Plain + Default + PartialEq] {
        fn text(self: &Self) -> &str;
        fn line_count(self: &Self) -> usize;
        fn line(self: &Self, line: usize) -> &str;
        fn spans(self: &Self, line: usize) -> impl Iterator<Item = (SpanKind, &str)>;
        fn instruction_lines(self: &Self) -> &[u32];
        fn damage(self: &Self) -> &[Error];
    }
    SpanKind: [Plain + Copy + PartialEq + Eq] {
        variants { Plain, Comment, Opcode, Keyword, Type, Value, Label, Global, Number, Text }
    }
}
