//! Hostile lock files and project files.

use super::{Case, linear, opened, refused};
use crate::TOML_LINE;

fn toml(text: String) -> Vec<u8> {
    (TOML_LINE.to_owned() + &text).into()
}

fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).map(line).collect()
}

fn lock(rest: String) -> Vec<u8> {
    let first = include_str!("../../../tests/release/data/version-1.lock");
    toml(format!("{first}\n{rest}"))
}

fn pipelines(count: u32, shaders: &str) -> Vec<u8> {
    toml(lines(count, |_| format!("[[pipeline]]\nshaders = [{shaders}]\n")))
}

pub const CASES: &[Case] = &[
    refused("a project whose patterns multiply", "PIPELINES", |_| pipelines(1, &"'**', ".repeat(8))),
    opened("a pattern of 500 stars", |_| pipelines(1, &format!("'{}x'", "*?".repeat(500)))),
    refused("a project with lists 50,000 deep", "recurs", |_| toml(format!("allow = {}", "[".repeat(50_000)))),
    linear("a project with many pipelines", 20, |count| pipelines(count, "'out/{m}_vs.cso', 'out/{m}_ps.cso'")),
    refused("a lock with tables 50,000 deep", "recurs", |_| lock(format!("a = {}", "{ a = ".repeat(50_000)))),
    linear("a lock with many shaders", 2000, |count| {
        let paths = lines(count, |at| format!("'many/{at}.cso', "));
        let whole =
            String::from_utf8_lossy(&lock(String::new())).replacen("shaders = [", &format!("shaders = [{paths}"), 1);
        whole.into()
    }),
];
