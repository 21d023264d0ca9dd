//! Records where names and statements lie in the text, for a reader who selects, renames and filters them.

use std::{collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};

use super::{names::identifier, tree::Statement, writer::Writer};
use crate::model::{
    ir::{Data, Effect, Storage},
    program::Declared,
};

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
    open: Option<usize>,
    known: HashMap<(Home, String), usize>,
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Where a declaration has this name. A type or a modifier that is spelled alike has another word after it.
fn find_declared(text: &str, name: &str) -> Option<usize> {
    text.match_indices(name).map(|found| found.0).find(|&at| {
        let (before, after) = (text.as_bytes().get(..at), text.as_bytes().get(at + name.len()..));
        matches!(before, Some([.., b' ']))
            && matches!(after, Some([] | [b'[' | b';' | b',' | b')' | b'\n', ..] | [b' ', b':' | b'=', ..]))
    })
}

impl Writer<'_> {
    fn name_of(&self, item: &Data) -> &str {
        match *item {
            Data::Variable(id) => &self.variable_names[id],
            Data::Member(owner, position) => self.struct_names[owner].1.get(position).map_or("", String::as_str),
            _ => "",
        }
    }

    fn add_mention(&mut self, text: Range<usize>, item: Data, usage: Usage) {
        let subject = self.module.subject(&item);
        self.out.outline.mentions.push(Mention { text, item, usage, subject });
    }

    /// Gives a variable or a member its symbol, once it has its name.
    pub fn add_symbol(&mut self, item: &Data, home: Home) {
        let subject = self.module.subject(item);
        let storage = if let Data::Variable(id) = *item { Some(self.module.variables[id].storage) } else { None };
        let is_free = match subject {
            Some(Declared::Binding { binding }) => {
                self.shader.bindings.get(binding).is_some_and(|own| own.name.is_none())
            }
            Some(Declared::Field { .. }) => !self.shader.reflection,
            // A node's output is known by its parameter's name.
            _ => !matches!(storage, Some(Storage::Port(_))) && !matches!(item, Data::Function(_)),
        };
        let name = match self.module.item(item) {
            Some(result) if matches!(item, Data::Function(_)) => identifier(&result.semantic),
            _ => self.name_of(item).to_owned(),
        };
        let is_local = matches!(storage, Some(Storage::Local | Storage::Temporary));
        let outline = &mut self.out.outline;
        let fresh = outline.symbols.len();
        let at = match home {
            Home::Struct(_) => *outline.known.entry((home.clone(), name.clone())).or_insert(fresh),
            _ => fresh,
        };
        outline.symbols.extend((at == fresh).then(|| Symbol { name, home, is_free, is_local, subjects: Vec::new() }));
        outline.items.insert(item.clone(), at);
        if let Some(symbol) = outline.symbols.get_mut(at) {
            symbol.is_free &= is_free;
            symbol.subjects.extend(subject);
        }
    }

    /// The function that is being written.
    pub fn local_home(&self) -> Home {
        Home::Function(self.out.outline.functions.len())
    }

    /// Writes the name of a variable or a member.
    pub fn mention(&mut self, item: &Data) {
        let (start, name) = (self.out.text.len(), self.name_of(item).to_owned());
        self.put(&name);
        self.add_mention(start..self.out.text.len(), item.clone(), Usage::Read);
    }

    /// Says that the text from `start` on declares these, in their order.
    pub fn declared(&mut self, mut start: usize, items: impl IntoIterator<Item = Data>) {
        for item in items {
            let name = self.name_of(&item);
            if !matches!(item, Data::Function(_)) {
                let Some(at) = self.out.text.get(start..).and_then(|text| find_declared(text, name)) else { continue };
                let text = start + at..start + at + name.len();
                start = text.end;
                self.add_mention(text, item.clone(), Usage::Declaration);
            }
            let rest = self.out.text.get(start..).unwrap_or_default();
            let has_semantic = self.module.item(&item).is_some_and(|declared| !declared.semantic.is_empty());
            if let Some(at) = has_semantic.then(|| rest.find(" : ")).flatten().map(|at| at + 3) {
                let text = start + at..start + at + rest.bytes().skip(at).take_while(is_word).count();
                start = text.end;
                self.add_mention(text, item, Usage::Semantic);
            }
        }
    }

    /// Says that the place whose text starts at `start` is assigned. Its indices are only read.
    pub fn assigned(&mut self, start: usize) {
        let mentions = &mut self.out.outline.mentions;
        let first = mentions.partition_point(|found| found.text.start < start);
        let (mut depth, mut done) = (0, start);
        for found in mentions.iter_mut().skip(first) {
            let between = self.out.text.get(done..found.text.start).unwrap_or_default();
            depth += between.matches('[').count() as isize - between.matches(']').count() as isize;
            done = found.text.end;
            found.usage = if depth == 0 { Usage::Write } else { found.usage };
        }
    }

    /// Starts a statement, which [`end_statement`](Self::end_statement) ends.
    pub fn begin_statement(&mut self, statement: &Statement) {
        let (mut own, mut nodes) = (vec![statement], Vec::new());
        if let Statement::Loop(made) = statement {
            own.extend(made.start.iter().chain(&made.step));
        }
        for value in own.into_iter().flat_map(Statement::expressions) {
            value.visit(&mut |part| nodes.extend(part.node));
        }
        nodes.retain(|&id| self.function.is_some_and(|function| function.nodes[id].effect != Effect::Fixed));
        let kind = match statement {
            Statement::Declare(_) => Kind::Bookkeeping,
            Statement::Define(target, _) | Statement::Assign(target, _) if target.node.is_none() => Kind::Bookkeeping,
            Statement::Loop(_) => Kind::Loop,
            Statement::Switch(..) => Kind::Switch,
            Statement::Break => Kind::Break,
            Statement::Continue => Kind::Continue,
            Statement::Return(_) => Kind::Return,
            _ => Kind::Plain,
        };
        let (outline, start) = (&mut self.out.outline, self.out.text.len());
        let (parent, function) = (outline.open.replace(outline.statements.len()), outline.functions.len());
        outline.statements.push(Stated { text: start..start, parent, function, kind, nodes });
    }

    pub fn end_statement(&mut self) {
        let outline = &mut self.out.outline;
        if let Some(own) = outline.open.and_then(|at| outline.statements.get_mut(at)) {
            (own.text.end, outline.open) = (self.out.text.len(), own.parent);
        }
    }
}
