//! C's preprocessor, as HLSL has it. It gives tokens that know their file and line.
//!
//! It touches no file: the caller answers each `#include`. `#line` is passed over, so a place is always the true one.

mod condition;
mod definition;
mod expand;
mod lex;
mod run;
mod sources;

pub(crate) use condition::OPERATORS;
pub use lex::{Kind, Token};
pub(crate) use lex::{Lexeme, lexemes};
pub use run::{Include, Included, MissingInclude, Options, Preprocessed, Resolver, preprocess};
pub use sources::{Location, Position};
