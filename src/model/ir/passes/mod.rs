//! Passes, which turn a compiler's scalar code into what a person would write. Each keeps what the function does.

mod expansions;
mod idioms;
mod matrices;
mod order;
mod signs;
mod simplify;
mod stores;
mod truths;
mod vectorize;

use super::Function;

pub type Pass = fn(&mut Function);

/// In the order in which they run.
pub const ALL: [(&str, Pass); 8] = [
    ("truths", truths::run),
    ("expansions", expansions::run),
    ("simplify", simplify::run),
    ("matrices", matrices::run),
    ("idioms", idioms::run),
    ("stores", stores::run),
    ("vectorize", vectorize::run),
    ("signs", signs::run),
];
