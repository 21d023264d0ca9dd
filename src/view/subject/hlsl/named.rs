//! The HLSL with the names that the reader has given.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    ops::Range,
    rc::Rc,
};

use super::reconstruction::{Mention, Reconstruction};
use crate::{
    back::hlsl::{
        names,
        outline::{Home, Usage},
    },
    file::ShaderFile,
    view::subject::source,
    workspace::Renames,
};

/// Clones share it, and compare by identity.
#[derive(Clone)]
pub struct Hlsl {
    pub(super) own: Rc<Reconstruction>,
    /// The symbols that have other names than their own.
    given: Rc<HashMap<usize, String>>,
    /// The keys that those are kept under, which may be of another build.
    kept: Rc<HashMap<usize, String>>,
    text: Rc<str>,
}

impl PartialEq for Hlsl {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.text, &other.text)
    }
}

impl fmt::Debug for Hlsl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A word, or a run of punctuation.
#[derive(Clone, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    /// What colours it.
    pub class: &'static str,
    /// The variable or member that it names.
    pub symbol: Option<usize>,
    /// Its place in the text with the decompiler's own names.
    pub(super) place: Range<usize>,
}

impl Token<'_> {
    /// Whether its first character that is no space is in one of some spans, which are in order.
    pub(super) fn lies_in(&self, spans: &[Range<usize>]) -> bool {
        let at = self.place.start + self.text.bytes().position(|byte| byte != b' ').unwrap_or(0);
        spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
    }
}

/// The names that are in use.
struct Taken<'a> {
    /// Those of types, functions and macros.
    fixed: HashSet<&'a str>,
    /// The symbols that have each of the others.
    symbols: HashMap<String, Vec<usize>>,
    own: &'a Reconstruction,
}

impl<'a> Taken<'a> {
    fn new<'n>(own: &'a Reconstruction, name: impl Fn(usize) -> Option<&'n str>) -> Self {
        let (mut fixed, mut done) = (HashSet::new(), own.starts.get(1).copied().unwrap_or(0));
        for text in own.mentions.iter().map(|mention| mention.text.clone()).chain(std::iter::once(own.text.len()..0)) {
            let between = own.text.get(done..text.start).unwrap_or_default();
            // After a dot comes a swizzle or a method.
            let words = between.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.'));
            fixed.extend(words.filter_map(|word| word.split('.').next()));
            done = text.end;
        }
        let mut symbols: HashMap<String, Vec<usize>> = HashMap::new();
        for (symbol, name) in (0..own.symbols.len()).filter_map(|symbol| Some((symbol, name(symbol)?))) {
            symbols.entry(name.into()).or_default().push(symbol);
        }
        Self { fixed, symbols, own }
    }

    /// A name like `wanted` that hides nothing, and that nothing hides.
    fn free(&self, symbol: usize, wanted: &str) -> String {
        let home = |symbol: usize| self.own.symbols.get(symbol).map(|own| &own.home);
        let meets = |&other: &usize| match (home(symbol), home(other)) {
            _ if other == symbol => false,
            (Some(Home::Global), Some(Home::Function(_))) | (Some(Home::Function(_)), Some(Home::Global)) => true,
            (own, theirs) => own == theirs,
        };
        names::typed(wanted, |name| {
            self.fixed.contains(name) || self.symbols.get(name).is_some_and(|others| others.iter().any(meets))
        })
    }
}

impl Hlsl {
    /// A kept name that clashes in this build gets a number.
    pub fn new(own: Rc<Reconstruction>, renames: &Renames) -> Self {
        let (owners, mut given) = (own.owners(renames), HashMap::new());
        let kept: HashMap<usize, String> = owners.iter().map(|&(symbol, key, _)| (symbol, key.into())).collect();
        if !owners.is_empty() {
            let mut taken = Taken::new(&own, |symbol| {
                Some(&*own.symbols.get(symbol).filter(|_| !kept.contains_key(&symbol))?.name)
            });
            for (symbol, _, wanted) in owners {
                let name = taken.free(symbol, wanted);
                taken.symbols.entry(name.clone()).or_default().push(symbol);
                given.insert(symbol, name);
            }
        }
        let text = own.spelled(0..own.text.len(), |symbol| given.get(&symbol)).into();
        Self { own, given: given.into(), kept: kept.into(), text }
    }

    /// Decompiles a file, and gives it no names.
    pub fn of(file: &ShaderFile) -> super::Outcome {
        Ok(Self::new(Reconstruction::of(file)?.into(), &Renames::default()))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.own.line_count()
    }

    /// Why the text does not say all that the shader does.
    pub fn gaps(&self) -> &[String] {
        &self.own.gaps
    }

    /// The first line that is marked as not expressed.
    pub fn first_gap(&self) -> Option<usize> {
        self.own.text.find("DXLENS_CANNOT_EXPRESS").map(|at| self.own.line_at(at))
    }

    /// The first line of an entry's function.
    pub fn entry_line(&self, entry: usize) -> Option<usize> {
        self.own.functions.iter().find(|function| function.1 == Some(entry)).map(|function| function.0.start)
    }

    pub fn name(&self, symbol: usize) -> &str {
        self.given.get(&symbol).or(self.own.symbols.get(symbol).map(|own| &own.name)).map_or("", String::as_str)
    }

    pub fn can_rename(&self, symbol: usize) -> bool {
        self.own.symbols.get(symbol).is_some_and(|own| own.key.is_some())
    }

    /// The decompiler's own name for a symbol that has been given another.
    pub fn former_name(&self, symbol: usize) -> Option<&str> {
        self.own.symbols.get(symbol).filter(|_| self.given.contains_key(&symbol)).map(|own| &*own.name)
    }

    /// What to keep for a symbol when a name is typed: its key, and a safe and distinct identifier. That is empty, and
    /// so restores the decompiler's own, if what was typed has no letter or digit.
    pub fn rename(&self, symbol: usize, typed: &str) -> Option<(String, String)> {
        let own = self.own.symbols.get(symbol)?;
        let is_restored = typed.trim() == own.name || !typed.contains(|c: char| c.is_ascii_alphanumeric());
        let free = || Taken::new(&self.own, |other| Some(self.name(other))).free(symbol, typed);
        Some((self.kept.get(&symbol).or(own.key.as_ref())?.clone(), if is_restored { String::new() } else { free() }))
    }

    #[cfg(feature = "text-diff")]
    pub(super) fn line(&self, line: usize) -> String {
        self.own.spelled(self.own.extent(line), |symbol| self.given.get(&symbol))
    }

    pub(super) fn mention_at(&self, token: &Token<'_>) -> Option<&Mention> {
        self.own.mentions_in(&token.place).first().filter(|mention| mention.text == token.place)
    }

    /// The tokens of a line. A new name changes no token's number.
    pub fn tokens(&self, line: usize) -> Vec<Token<'_>> {
        let extent = self.own.extent(line);
        let mut at = extent.start;
        let token = |(class, text): (&'static str, _)| {
            let mut token = Token { text, class, symbol: None, place: at..at + text.len() };
            at = token.place.end;
            match self.mention_at(&token).and_then(|mention| Some((mention, self.own.symbols.get(mention.symbol)?))) {
                Some((mention, _)) if mention.usage == Usage::Semantic => {
                    (token.class, token.symbol) = ("label", Some(mention.symbol));
                }
                Some((mention, symbol)) => {
                    token.class = if matches!(symbol.home, Home::Function(_)) { "" } else { "value" };
                    (token.text, token.symbol) = (self.name(mention.symbol), Some(mention.symbol));
                }
                None if class.is_empty() && text.starts_with(char::is_alphabetic) => {
                    token.class = if self.own.text.as_bytes().get(at) == Some(&b'(') { "opcode" } else { "" };
                }
                None => {}
            }
            token
        };
        source::pieces(self.own.text.get(extent).unwrap_or_default(), &mut false).into_iter().map(token).collect()
    }
}
