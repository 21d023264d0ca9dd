//! Today's TypeScript declarations have every type, key and string of the release's, in `data/report.d.ts`. That holds
//! the keys and the names of values that no fixture reaches.

use std::{
    any::TypeId,
    collections::{BTreeMap, BTreeSet},
};

use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations {
    seen: BTreeSet<TypeId>,
    /// Types that share a name share a text, since the order of visits is not fixed.
    texts: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let config = Config::new();
            *self.texts.entry(T::ident(&config)).or_default() += &T::decl(&config);
            T::visit_dependencies(self);
        }
    }
}

/// A declaration's keys, each with its colon, and its strings, each in its quotes.
fn names(declaration: &str) -> BTreeSet<String> {
    let code: String =
        declaration.split("/**").map(|piece| piece.split_once("*/").map_or(piece, |end| end.1)).collect();
    let strings = code.split('"').skip(1).step_by(2).map(|string| format!("\"{string}\""));
    let words = code.split('"').step_by(2).flat_map(|outside| outside.split([' ', '\n', '{', ',']));
    strings.chain(words.filter(|word| word.ends_with(':')).map(String::from)).collect()
}

#[test]
fn every_declared_key_and_string_is_kept() {
    let mut today = Declarations::default();
    today.visit::<dxlens::Report>();
    today.visit::<dxlens::analysis::Check>();
    today.visit::<dxlens::analysis::Diff>();
    today.visit::<dxlens::Summary>();
    let mut lost = Vec::new();
    for released in include_str!("data/report.d.ts").lines() {
        let name = released.split(' ').nth(2).unwrap();
        match today.texts.get(name) {
            Some(now) => lost.extend(names(released).difference(&names(now)).map(|key| format!("{name} {key}"))),
            None => lost.push(name.to_owned()),
        }
    }
    assert!(lost.is_empty(), "no longer declared: {lost:#?}");
}

#[test]
fn names_are_found_outside_comments() {
    let found = names("type A = { /** Not: \"this\" */\nkey: \"a b\" | number, other?: { inner: B }, };");
    assert_eq!(Vec::from_iter(found), ["\"a b\"", "inner:", "key:", "other?:"]);
}
