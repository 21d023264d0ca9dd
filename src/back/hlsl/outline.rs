//! Where names and statements lie in the text, for a reader who selects, renames and filters them.

use std::{collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};

use crate::model::{ir::Data, program::Declared};

/// Where a name must be distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Home {
    Global,
    /// A position in [`Outline::functions`].
    Function(usize),
    Struct(String),
}

/// One thing with a name in the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub home: Home,
    /// Whether it can have another name without a change to the shader's interface.
    pub is_free: bool,
    /// Whether it is a variable inside a function's body.
    pub is_local: bool,
    /// Structs that are written alike are declared once, so a member may stand for several.
    pub subjects: Vec<Declared>,
}

/// What the text does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    Declaration,
    /// The text is the semantic in its declaration.
    Semantic,
    Write,
    Read,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub text: Range<usize>,
    pub item: Data,
    pub usage: Usage,
    pub subject: Option<Declared>,
}

/// What decides whether a statement belongs with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Plain,
    /// It only declares its first name, or sets a flag that the flow needs.
    Bookkeeping,
    Loop,
    Switch,
    Break,
    Continue,
    Return,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stated {
    pub text: Range<usize>,
    /// The statement that it lies in.
    pub parent: Option<usize>,
    /// A position in [`Outline::functions`].
    pub function: usize,
    pub kind: Kind,
    /// The nodes that it computes, without those of the statements in it.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// The symbol of each variable, member and result.
    pub items: HashMap<Data, usize>,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// Each comes before those in it.
    pub statements: Vec<Stated>,
    /// Each one's position in the module, its name and its text.
    pub functions: Vec<(usize, String, Range<usize>)>,
    /// The statement that is being written.
    pub(super) open: Option<usize>,
    /// The symbols of structs' members.
    pub(super) known: HashMap<(Home, String), usize>,
    /// What each `DXLENS_CANNOT_EXPRESS` stands for.
    pub unexpressed: Vec<String>,
}
