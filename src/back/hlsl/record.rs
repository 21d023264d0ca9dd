//! Fills the [`Outline`](super::outline::Outline) while the text is written.

use std::ops::Range;

use super::{
    names::identifier,
    outline::{Home, Kind, Mention, Stated, Symbol, Usage},
    tree::Statement,
    writer::Writer,
};
use crate::model::{
    ir::{Data, Effect, Storage},
    program::Declared,
};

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

    pub fn add_mention(&mut self, text: Range<usize>, item: Data, usage: Usage) {
        let subject = self.module.subjects_of(&item).first().copied();
        self.out.outline.mentions.push(Mention { text, item, usage, subject });
    }

    /// Gives a variable or a member its symbol, once it has its name.
    pub fn add_symbol(&mut self, item: &Data, home: Home) {
        let subjects = self.module.subjects_of(item);
        let storage = if let Data::Variable(id) = *item { Some(self.module.variables[id].storage) } else { None };
        let is_free = match subjects.first().copied() {
            Some(Declared::Binding { binding }) => {
                self.shader.bindings.get(binding).is_some_and(|own| own.name.is_none())
            }
            Some(Declared::Field { .. }) => false,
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
            symbol.subjects.extend(subjects);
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
