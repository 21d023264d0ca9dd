//! Reads a text and the files that it includes, and follows their directives.

use std::{
    collections::{HashMap, HashSet},
    mem::take,
    ops::Range,
    rc::Rc,
};

use super::{
    condition,
    definition::Macro,
    expand::{Expander, Input, Stream},
    lex::{Kind, Token, lexeme_at},
    sources::{File, Location, Position},
};
use crate::base::{
    Error, Result, Span,
    limits::{self, Limit},
};

/// What an `#include` asks for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Include<'a> {
    /// As it is written, but with `/` between folders.
    pub name: &'a str,
    /// Whether it is in angle brackets.
    pub is_system: bool,
    /// The paths of the files that are being read, from the one that asks outwards. The text's own is empty.
    pub includers: &'a [&'a str],
}

/// The answer to an `#include`.
#[derive(Clone, Debug)]
pub struct Included {
    /// What messages call the file. One file must always have the same.
    pub path: String,
    /// Its text.
    pub text: String,
}

/// Finds an included file. It gives `None` if there is none, and an error if there is one that cannot be read.
pub type Resolver<'a> = &'a dyn Fn(Include<'_>) -> Result<Option<Included>>;

/// What a compiler's command line would say.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Options<'a> {
    /// Each is `NAME`, `NAME=VALUE` or `NAME(A)=VALUE`.
    pub defines: &'a [String],
    /// Finds included files.
    pub resolver: Resolver<'a>,
    /// Bounds the text with its includes, and also all that its macros expand to.
    pub limit: Limit,
    /// Whether a string that starts so, and does not end on its line, goes on to the next quote.
    pub is_long_string: fn(&str) -> bool,
    /// Whether each `#pragma` that is not the preprocessor's own becomes a token.
    pub keeps_pragmas: bool,
    /// Whether `#error` and unknown directives are passed over, as they must be where the system's headers are missing.
    pub is_lenient: bool,
}

impl Options<'_> {
    /// No defines, and no files.
    pub fn new(limit: Limit) -> Self {
        Self {
            defines: &[],
            resolver: &|_| Ok(None),
            limit,
            is_long_string: |_| false,
            keeps_pragmas: false,
            is_lenient: false,
        }
    }
}

/// An `#include` that found no file. Reading goes on without it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MissingInclude {
    /// With its quotes or its brackets.
    pub name: String,
    /// Where it is asked for.
    pub at: Position,
    /// A name that a later condition found undefined, and that the file might have defined.
    pub tested: Option<Rc<str>>,
}

/// What a text comes to.
#[non_exhaustive]
pub struct Preprocessed {
    /// Its tokens.
    pub tokens: Vec<Token>,
    /// The files that were not found, each once.
    pub missing: Vec<MissingInclude>,
    /// The names that conditions found undefined, and where each was first tested.
    pub(crate) undefined: HashMap<Rc<str>, Position>,
    /// Every such test.
    pub(crate) tests: Vec<(Position, Rc<str>)>,
    /// For each macro, the names in all its definitions, even in those that a condition left out.
    pub(crate) mentions: HashMap<Rc<str>, Vec<Rc<str>>>,
    /// The name in each definition that took the place of another, with no `#undef`.
    pub(crate) redefined: Vec<Token>,
    /// For the token after each `#define` that is empty or has a string, the macro's name.
    pub(crate) followers: HashMap<Position, Rc<str>>,
    /// Each line with a string that a `//` comment in a `#define` has taken in, and the macro's name.
    pub(crate) swallowed: Vec<(Position, Rc<str>)>,
    expander: Expander,
}

impl Preprocessed {
    /// The file, line and column of a position.
    pub fn locate(&self, position: Position) -> Location {
        self.expander.sources.locate(position)
    }

    /// The lines and columns of some text. The included files count from 1, in the order in which they were found.
    pub(crate) fn span(&self, extent: &Range<Position>) -> Span {
        self.expander.sources.span(extent)
    }

    /// The first `##` that made no token. Compilers refuse it, and here its sides stay apart.
    pub fn bad_paste(&self) -> Option<Position> {
        self.expander.bad_paste.as_ref().map(|operator| operator.at)
    }

    /// The names of the macros without parameters that are defined at the end, in the order of their definitions.
    pub(crate) fn constants(&self) -> Vec<Token> {
        let plain = self.expander.macros.values().filter(|found| found.parameters.is_none());
        let mut names: Vec<Token> = plain.map(|found| found.name.clone()).collect();
        names.sort_by_cached_key(|name| name.at.0 as u64);
        names
    }

    /// The macros that were expanded since this was last asked.
    pub(crate) fn take_used(&mut self) -> HashSet<Rc<str>> {
        take(&mut self.expander.used)
    }

    /// A macro's definition, as it is written.
    pub(crate) fn body(&self, name: &str) -> Vec<Token> {
        self.expander.macros.get(name).into_iter().flat_map(|found| &found.body).map(|part| part.0.clone()).collect()
    }

    /// What a name would expand to at the end of the text.
    pub(crate) fn expand(&mut self, name: &Token) -> Result<Vec<Token>> {
        self.expander.all(vec![name.clone()])
    }
}

/// An `#if` that is open.
struct Group {
    at: Position,
    is_active: bool,
    /// Whether no later branch may be taken.
    is_decided: bool,
    has_else: bool,
    /// The macro, if this is an `#ifndef` that its file starts with.
    guard: Option<Rc<str>>,
}

/// A file that is being read.
struct Frame {
    file: Rc<File>,
    offset: usize,
    /// Where its first token is.
    first: Position,
    groups: Vec<Group>,
}

impl Frame {
    fn new(file: Rc<File>) -> Self {
        let first = file.start.after(lexeme_at(&file.text, 0).map_or(0, |first| first.offset));
        Self { file, offset: 0, first, groups: Vec::new() }
    }
}

struct Reader<'a> {
    options: Options<'a>,
    frames: Vec<Frame>,
    files: HashMap<String, Rc<File>>,
    /// What each file's `#include`s have found.
    answers: HashMap<(Position, String), Option<Rc<File>>>,
    /// The files that need not be read again: at all, or while a macro is defined.
    guards: HashMap<Position, Option<Rc<str>>>,
    /// What `push_macro` has put by.
    saved: HashMap<Rc<str>, Vec<Option<Rc<Macro>>>>,
    /// The bytes of every inclusion.
    included: u64,
    /// Each spelling, so that tokens share it.
    spellings: HashSet<Rc<str>>,
    /// All but the tokens and the macros.
    out: Preprocessed,
}

fn spell(tokens: &[Token]) -> String {
    let text: String = tokens.iter().flat_map(|token| [if token.has_space { " " } else { "" }, &token.text]).collect();
    text.trim_start().into()
}

impl Reader<'_> {
    /// The next token of the innermost file, or of its line, and whether it starts a line.
    fn lex(&mut self, is_in_line: bool) -> Option<(Token, bool)> {
        let frame = self.frames.last_mut()?;
        let text = &frame.file.text;
        let mut lexeme = lexeme_at(text, frame.offset).filter(|next| !(is_in_line && next.starts_line))?;
        if lexeme.kind == Kind::OpenString && lexeme.text.strip_prefix('"').is_some_and(self.options.is_long_string) {
            let end = lexeme.offset + lexeme.text.len();
            if let Some(more) = text.get(end..)?.find('"') {
                (lexeme.kind, lexeme.text) = (Kind::String, text.get(lexeme.offset..=end + more)?);
            }
        }
        frame.offset = lexeme.offset + lexeme.text.len();
        let mut token = Token::new(&lexeme, frame.file.start.after(lexeme.offset));
        match self.spellings.get(&token.text) {
            Some(known) => token.text = known.clone(),
            None => _ = self.spellings.insert(token.text.clone()),
        }
        Some((token, lexeme.starts_line))
    }

    fn is_active(&self) -> bool {
        self.frames.last().and_then(|frame| frame.groups.last()).is_none_or(|group| group.is_active)
    }

    /// Gives a pragma that is to be kept.
    fn directive(&mut self, expander: &mut Expander, hash: &Token) -> Result<Option<Token>> {
        let tokens: Vec<Token> = std::iter::from_fn(|| self.lex(true).map(|found| found.0)).collect();
        if let Some(comment) = tokens.last().filter(|last| last.kind == Kind::OpenComment) {
            return Err(expander.sources.error(comment.at, "this comment does not end"));
        }
        let Some((name, line)) = tokens.split_first() else { return Ok(None) };
        let error = |message: &str| Err(expander.sources.error(hash.at, message));
        if let (true, Some((defined, body))) = (name.is("define"), line.split_first()) {
            let words = body.iter().filter(|token| token.kind == Kind::Word).map(|token| token.text.clone());
            self.out.mentions.entry(defined.text.clone()).or_default().extend(words);
        }
        match (&*name.text, line.first()) {
            ("if" | "ifdef" | "ifndef" | "elif" | "else" | "endif", _) => {
                self.conditional(expander, hash.at, &name.text, line)?;
            }
            _ if !self.is_active() => {}
            ("define", _) => self.define(expander, hash.at, line)?,
            ("undef", Some(word)) if word.kind == Kind::Word => _ = expander.macros.remove(&word.text),
            ("undef", _) => return error("#undef needs a name"),
            ("include", _) => self.include(expander, hash.at, line)?,
            ("error", _) if !self.options.is_lenient => return error(&format!("#error {:.300}", spell(line))),
            ("pragma", Some(word)) if word.is("once") => {
                self.guards.extend(self.frames.last().map(|frame| (frame.file.start, None)))
            }
            ("pragma", Some(word)) if word.is("push_macro") || word.is("pop_macro") => {
                self.save_macro(expander, word.is("push_macro"), line)
            }
            ("pragma", _) if self.options.keeps_pragmas => return Ok(Some(hash.respelled(Kind::Pragma, &spell(line)))),
            ("pragma" | "line" | "warning" | "import" | "using" | "ident" | "region" | "endregion", _) => {}
            _ if name.kind == Kind::Number || self.options.is_lenient => {}
            (unknown, _) => return error(&format!("#{unknown:.60} is no directive")),
        }
        Ok(None)
    }

    /// `#pragma push_macro("NAME")` and `pop_macro`.
    fn save_macro(&mut self, expander: &mut Expander, is_push: bool, line: &[Token]) {
        let name: Rc<str> = line.get(2).map_or("", |name| name.text.trim_matches('"')).into();
        let saved = self.saved.entry(name.clone()).or_default();
        if is_push {
            saved.push(expander.macros.get(&name).cloned());
        } else if let Some(definition) = saved.pop() {
            expander.macros.remove(&name);
            expander.macros.extend(definition.map(|definition| (name, definition)));
        }
    }

    fn define(&mut self, expander: &mut Expander, at: Position, line: &[Token]) -> Result<()> {
        let definition = Rc::new(Macro::read(line, at, &expander.sources)?);
        let name = &definition.name;
        let before = expander.macros.insert(name.text.clone(), definition.clone());
        self.out.redefined.extend(before.filter(|before| !before.says_the_same(&definition)).map(|_| name.clone()));
        let Some(Frame { file, offset, .. }) = self.frames.last() else { return Ok(()) };
        if definition.body.is_empty() || definition.body.iter().any(|part| part.0.kind == Kind::String) {
            let next = lexeme_at(&file.text, *offset);
            self.out.followers.extend(next.map(|next| (file.start.after(next.offset), name.text.clone())));
        }
        let tail = file.text.get(*offset..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        let comment = offset + tail.find("//").unwrap_or(tail.len());
        if let Some(&joined) = file.lines.get(file.lines.partition_point(|&start| start <= comment))
            && tail.get(joined - offset..).is_some_and(|taken| taken.contains('"'))
        {
            self.out.swallowed.push((file.start.after(joined), name.text.clone()));
        }
        Ok(())
    }

    fn conditional(&mut self, expander: &mut Expander, at: Position, name: &str, line: &[Token]) -> Result<()> {
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        let (file, offset) = (frame.file.clone(), frame.offset);
        let mut group = if name.starts_with("if") {
            let is_first = frame.first == at;
            let guard = line.first().filter(|_| name == "ifndef" && is_first).map(|word| word.text.clone());
            Group { at, is_active: false, is_decided: !self.is_active(), has_else: false, guard }
        } else {
            frame.groups.pop().ok_or_else(|| expander.sources.error(at, &format!("#{name} has no #if")))?
        };
        if name == "endif" {
            if group.guard.is_some() && lexeme_at(&file.text, offset).is_none() {
                self.guards.entry(file.start).or_insert(group.guard);
            }
            return Ok(());
        } else if group.has_else {
            return Err(expander.sources.error(at, &format!("#{name} comes after #else")));
        }
        group.guard.take_if(|_| name.starts_with("el"));
        group.has_else = name == "else";
        group.is_active = !group.is_decided && (group.has_else || self.holds(expander, at, name, line)?);
        group.is_decided |= group.is_active;
        self.frames.last_mut().into_iter().zip([group]).for_each(|(frame, group)| frame.groups.push(group));
        Ok(())
    }

    fn holds(&mut self, expander: &mut Expander, at: Position, name: &str, line: &[Token]) -> Result<bool> {
        let (holds, unknown) = match line.first() {
            _ if !name.ends_with("def") => {
                let line = self.with_includes_tested(expander, line)?;
                condition::holds(expander, line, at, self.options.is_lenient || !self.out.missing.is_empty())?
            }
            Some(word) if word.kind == Kind::Word => {
                let is_defined = expander.is_defined(&word.text);
                (is_defined == (name == "ifdef"), Vec::from_iter((!is_defined).then(|| word.text.clone())))
            }
            _ => return Err(expander.sources.error(at, &format!("#{name} needs a name"))),
        };
        for name in unknown {
            let untested = self.out.missing.iter_mut().rev().take_while(|missing| missing.tested.is_none());
            untested.for_each(|missing| missing.tested = Some(name.clone()));
            self.out.tests.push((at, name.clone()));
            self.out.undefined.entry(name).or_insert(at);
        }
        Ok(holds)
    }

    /// A condition with each `__has_include(…)` answered.
    fn with_includes_tested(&mut self, expander: &mut Expander, mut line: &[Token]) -> Result<Vec<Token>> {
        let mut out = Vec::new();
        while let Some(token) = line.split_off_first() {
            if !token.is("__has_include") || line.first().is_none_or(|open| !open.is("(")) {
                out.push(token.clone());
                continue;
            }
            let close = line.iter().position(|token| token.is(")")).unwrap_or(line.len());
            let is_found = self.find(expander, token.at, line.get(1..close).unwrap_or_default())?.is_some();
            out.push(token.respelled(Kind::Number, if is_found { "1" } else { "0" }));
            line = line.get(close + 1..).unwrap_or_default();
        }
        Ok(out)
    }

    /// The file that `line` names. One that is missing is noted.
    fn find(&mut self, expander: &mut Expander, at: Position, line: &[Token]) -> Result<Option<Rc<File>>> {
        let is_macro = line.first().is_some_and(|first| first.kind == Kind::Word);
        let written = if is_macro { spell(&expander.all(line.to_vec())?) } else { spell(line) };
        let is_system = written.starts_with('<');
        let name = written.strip_prefix(['"', '<']).and_then(|rest| rest.split_once(if is_system { '>' } else { '"' }));
        let Some((name, _)) = name else {
            return Err(expander.sources.error(at, "#include needs a name in quotes or in angle brackets"));
        };
        let key = (self.frames.last().map(|frame| frame.file.start).unwrap_or_default(), written.clone());
        if let Some(known) = self.answers.get(&key) {
            return Ok(known.clone());
        }
        limits::INCLUDES.check(self.answers.len() as u64 + 1)?;
        let includers: Vec<&str> = self.frames.iter().rev().map(|frame| &*frame.file.path).collect();
        let name = name.replace("\\\\", "/").replace('\\', "/");
        let found =
            (self.options.resolver)(Include { name: &name, is_system, includers: &includers }).map_err(|error| {
                Error::new(error.kind(), format!("{}: {written}: {error}", expander.sources.locate(at)))
            })?;
        let file = found.map(|Included { path, text }| {
            self.files.entry(path).or_insert_with_key(|path| expander.sources.add(path, &text)).clone()
        });
        expander.limit.check(expander.sources.end().0 as u64)?;
        if file.is_none() && !self.out.missing.iter().any(|missing| missing.name == written) {
            self.out.missing.push(MissingInclude { name: written, at, tested: None });
        }
        self.answers.insert(key, file.clone());
        Ok(file)
    }

    fn include(&mut self, expander: &mut Expander, at: Position, line: &[Token]) -> Result<()> {
        let Some(file) = self.find(expander, at, line)? else { return Ok(()) };
        let guard = self.guards.get(&file.start);
        if guard.is_some_and(|guard| guard.as_ref().is_none_or(|name| expander.is_defined(name))) {
            return Ok(());
        }
        self.included += file.text.len() as u64 + 1;
        expander.limit.check(self.included)?;
        limits::NESTING.check(self.frames.len() as u64).map_err(|error| {
            Error::new(error.kind(), format!("{}: files include each other: {error}", expander.sources.locate(at)))
        })?;
        self.frames.push(Frame::new(file));
        Ok(())
    }
}

impl Input for Reader<'_> {
    fn next(&mut self, expander: &mut Expander) -> Result<Option<Token>> {
        loop {
            match self.lex(false) {
                Some((token, _)) if token.kind == Kind::OpenComment => {
                    return Err(expander.sources.error(token.at, "this comment does not end"));
                }
                Some((hash, true)) if hash.is("#") => {
                    if let Some(pragma) = self.directive(expander, &hash)? {
                        return Ok(Some(pragma));
                    }
                }
                Some((token, _)) if self.is_active() => return Ok(Some(token)),
                Some(_) => {}
                None => {
                    let Some(frame) = self.frames.pop() else { return Ok(None) };
                    if let Some(group) = frame.groups.last() {
                        return Err(expander.sources.error(group.at, "this #if has no #endif"));
                    }
                }
            }
        }
    }
}

/// Preprocesses a text. An error's message starts with its place, and names an include that was missing before it.
pub fn preprocess(text: &str, options: Options<'_>) -> Result<Preprocessed> {
    options.limit.check(text.len() as u64)?;
    let mut expander = Expander::new(options.limit);
    let defines = options.defines.iter().map(|define| {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        // The comment keeps a backslash at the end from joining the next line.
        format!("#define {name} {value} //").replace(['\r', '\n'], " ") + "\n"
    });
    let files = [expander.sources.add("", text), expander.sources.add("-D", &String::from_iter(defines))];
    let (tokens, missing, undefined, mentions, redefined, followers, swallowed) = Default::default();
    let out = Preprocessed {
        tokens,
        missing,
        undefined,
        tests: Vec::new(),
        mentions,
        redefined,
        followers,
        swallowed,
        expander: Expander::new(options.limit),
    };
    let frames = files.map(Frame::new).into();
    let (files, answers, guards, saved, spellings) = Default::default();
    let mut reader = Reader { options, frames, files, answers, guards, saved, included: 0, spellings, out };
    let mut stream = Stream::new(&mut reader);
    match std::iter::from_fn(|| expander.next(&mut stream).transpose()).collect() {
        Ok(tokens) => Ok(Preprocessed { tokens, expander, ..reader.out }),
        Err(error) => Err(match reader.out.missing.last() {
            Some(missing) => error.clone().reworded(format!("{error}. Before it, {} was not found", missing.name)),
            None => error,
        }),
    }
}
