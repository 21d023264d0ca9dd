//! The root signatures in a text: which there are, which is meant, and what is doubtful about each.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
    str::FromStr,
};

use super::{
    RootSignature, parse,
    sniff::{self, Signs},
    spelling::{Remark, Spelling, opens},
    uses::{self, Form},
};
use crate::{
    base::{Diagnostic, DiagnosticKind, Error, ErrorKind, Result, limits},
    format::preprocessor::{Options, Position, Preprocessed, Resolver, preprocess},
};

/// What DXC defines whatever the profile.
const PREDEFINED: [&str; 11] = [
    "__hlsl_dx_compiler",
    "__HLSL_VERSION=2021",
    "__SHADER_STAGE_PIXEL=0",
    "__SHADER_STAGE_VERTEX=1",
    "__SHADER_STAGE_GEOMETRY=2",
    "__SHADER_STAGE_HULL=3",
    "__SHADER_STAGE_DOMAIN=4",
    "__SHADER_STAGE_COMPUTE=5",
    "__SHADER_STAGE_LIBRARY=6",
    "__SHADER_STAGE_MESH=13",
    "__SHADER_STAGE_AMPLIFICATION=14",
];

/// What it defines by the profile, which a text does not say.
const BY_PROFILE: [&str; 3] = ["__SHADER_TARGET_STAGE", "__SHADER_TARGET_MAJOR", "__SHADER_TARGET_MINOR"];

/// How a text is read, as a compiler's command line would say it.
#[derive(Clone, Copy)]
pub struct TextOptions<'a> {
    /// The root signatures that are wanted.
    pub names: &'a [String],
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: &'a [String],
    /// Finds included files.
    pub resolver: Resolver<'a>,
}

impl Default for TextOptions<'_> {
    fn default() -> Self {
        Self { names: &[], defines: &[], resolver: &|_| Ok(None) }
    }
}

/// How strongly a text offers a root signature.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A macro that is part of another. It is taken only by its name.
    Piece,
    /// A macro of an included file, which nothing uses.
    Included,
    Defined,
    /// In an attribute or a subobject.
    Used,
}

/// One root signature of a text, not yet parsed.
pub(crate) struct Candidate {
    /// Any of them picks it, and the first is shown. Bare text and pasted strings may have none.
    names: Vec<Rc<str>>,
    rank: Rank,
    site: Position,
    spelling: Spelling,
    /// The macros that went into it, as far as that is known.
    macros: Rc<HashSet<Rc<str>>>,
    /// The shader's source that it is in, if that is itself a string, and where that string is.
    inner: Option<(Rc<Source>, Position)>,
}

impl Candidate {
    pub fn name(&self) -> Option<&str> {
        self.names.first().map(|name| &**name)
    }
}

/// A preprocessed text.
struct Source {
    text: Preprocessed,
    /// Each run of strings that a `#define` has left behind, and the macro's name.
    strays: Vec<(Position, Rc<str>)>,
}

/// A text that has been searched for root signatures.
pub(crate) struct Text {
    source: Rc<Source>,
    candidates: Vec<Candidate>,
}

/// The first few of some names.
fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    const MOST: usize = 32;
    let mut names = names.into_iter();
    let first = names.by_ref().take(MOST).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// The macros that `wholes` name in their definitions, at any depth.
fn pieces(text: &Preprocessed, mut wholes: Vec<Rc<str>>) -> HashSet<Rc<str>> {
    let mut pieces = HashSet::new();
    while let Some(whole) = wholes.pop() {
        let mentioned = text.mentions.get(&whole).into_iter().flatten();
        wholes.extend(mentioned.filter(|name| **name != whole && pieces.insert(Rc::clone(name))).cloned());
    }
    pieces
}

/// Each macro that is a root signature, with the wholes before their pieces.
fn defined(text: &mut Preprocessed) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    let mut used = HashSet::new();
    for name in text.constants() {
        let spelling = match text.expand(&name) {
            Ok(tokens) if tokens.is_empty() => Spelling::faulty(name.at, format!("{} is empty", name.text)),
            Ok(tokens) => Spelling::of_strings(&tokens),
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(error) => {
                let mut spelling = Spelling::of_strings(&text.body(&name.text));
                spelling.fault = Some((name.at, format!("{} does not expand: {error}", name.text)));
                spelling
            }
        };
        let (macros, is_own) = (text.take_used(), text.locate(name.at).file.is_none());
        // One that starts with a name that is not defined goes on with a comma.
        let start = spelling.text.trim_start_matches(|c: char| spelling.fault.is_some() && (c == ',' || c == ' '));
        let rank = match opens(start) {
            true if is_own => Rank::Defined,
            true => Rank::Included,
            false => Rank::Piece,
        };
        if rank != Rank::Piece {
            used.extend(macros.iter().filter(|used| **used != name.text).cloned());
        }
        found.push(Candidate {
            names: vec![name.text],
            rank,
            site: name.at,
            spelling,
            macros: macros.into(),
            inner: None,
        });
    }
    let wholes = found.iter().filter(|found| found.rank != Rank::Piece).flat_map(|found| found.names.clone());
    used.extend(pieces(text, wholes.collect()));
    let is_piece = |found: &Candidate| found.rank == Rank::Piece || found.names.iter().any(|name| used.contains(name));
    // Macros that hold each other are all pieces.
    if !found.iter().all(is_piece) {
        found.iter_mut().filter(|found| is_piece(found)).for_each(|found| found.rank = Rank::Piece);
    }
    found.sort_by_cached_key(|found| u64::from(found.rank == Rank::Piece));
    Ok(found)
}

impl Text {
    pub fn read(text: &str, options: TextOptions<'_>) -> Result<Self> {
        Self::read_within(text, options, true)
    }

    fn read_within(text: &str, options: TextOptions<'_>, is_outermost: bool) -> Result<Self> {
        limits::ROOT_TEXT_BYTES.check(text.len() as u64)?;
        let defines: Vec<String> = PREDEFINED.map(String::from).into_iter().chain(options.defines.to_vec()).collect();
        let mut how = Options::new(limits::ROOT_TEXT_BYTES);
        (how.defines, how.resolver, how.is_long_string) = (&defines, options.resolver, opens);
        let written = sniff::unfenced(text);
        let mut text = preprocess(&written, how)?;
        let expanded = Rc::new(text.take_used());
        let mut macros = defined(&mut text)?;
        let mut by_text = HashMap::<String, Vec<usize>>::new();
        for (index, found) in macros.iter().enumerate() {
            if found.spelling.fault.is_none() && found.names.iter().any(|name| expanded.contains(name)) {
                by_text.entry(found.spelling.text.clone()).or_default().push(index);
            }
        }
        let (mut candidates, mut strays) = (Vec::<Candidate>::new(), Vec::new());
        let mut known = HashMap::new();
        // Strings that hold a shader's source are paid for together.
        let mut sources = 0;
        for found in uses::find(&text.tokens, &|site| text.followers.contains_key(&site)) {
            let uses::Use { form, name, site, is_stray, spelling } = found;
            if let Some(name) = text.followers.get(&site).filter(|_| is_stray) {
                strays.push((site, name.clone()));
                if macros.first().is_some_and(|first| first.rank != Rank::Piece) {
                    continue;
                }
            }
            if form == Form::Loose && !opens(&spelling.text) {
                if is_outermost && sniff::signs(&spelling.text) == Signs::RootSignature {
                    sources += 1;
                    limits::SOURCE_STRINGS.check(sources)?;
                    let Self { source, candidates: inner } = Self::read_within(&spelling.text, options, false)
                        .map_err(|error| in_string(&text, site, &error))?;
                    let inner =
                        inner.into_iter().map(|found| Candidate { inner: Some((source.clone(), site)), ..found });
                    candidates.extend(inner);
                }
                continue;
            }
            // The same text, used again, is the same root signature.
            let key = (spelling.text.clone(), spelling.is_local, spelling.fault.is_some());
            if let Some(first) = known.get(&key).and_then(|&index| candidates.get_mut::<usize>(index)) {
                first.names.extend(name);
                first.rank = if form == Form::Loose { first.rank } else { Rank::Used };
                continue;
            }
            known.insert(key, candidates.len());
            let (mut names, mut own) = (Vec::new(), None);
            for &index in by_text.get(&spelling.text).into_iter().flatten() {
                if let Some(found) = macros.get_mut(index) {
                    names.append(&mut found.names);
                    own.get_or_insert_with(|| found.macros.clone());
                }
            }
            name.into_iter().for_each(|name| names.insert(if form == Form::Attribute { names.len() } else { 0 }, name));
            let rank = if form == Form::Loose { Rank::Defined } else { Rank::Used };
            let macros = own.unwrap_or_else(|| expanded.clone());
            candidates.push(Candidate { names, rank, site, spelling, macros, inner: None });
        }
        for mut found in macros.into_iter().filter(|found| !found.names.is_empty()) {
            // One that the text expands, and that is not all of a root signature there, is a piece of one.
            if !known.is_empty() && found.names.iter().any(|name| expanded.contains(name)) {
                found.rank = Rank::Piece;
            }
            candidates.push(found);
        }
        let mut text = Self { source: Rc::new(Source { text, strays }), candidates };
        limits::ROOT_SIGNATURES.check(text.choices().len() as u64)?;
        if text.choices().is_empty()
            && let Some(line) = sniff::curly_quote(&written)
        {
            return Err(Error::malformed(format!("line {line}: the quotation marks are curly. Replace them with \"")));
        }
        text.name_all();
        Ok(text)
    }

    /// Where there are several, gives each a first name that no other has.
    fn name_all(&mut self) {
        if self.choices().len() < 2 {
            return;
        }
        let mut taken = HashSet::new();
        for found in self.candidates.iter_mut().filter(|found| found.rank != Rank::Piece) {
            if found.names.first().is_none_or(|name| !taken.insert(name.clone())) {
                let site = found.inner.as_ref().map_or(found.site, |inner| inner.1);
                let mut name = format!("line-{}", self.source.text.locate(site).line);
                if !taken.insert(name.as_str().into()) {
                    name += &format!("-{}", taken.len());
                    taken.insert(name.as_str().into());
                }
                found.names.insert(0, name.into());
            }
        }
    }

    /// All that a user may choose from.
    pub fn choices(&self) -> Vec<&Candidate> {
        self.candidates.iter().filter(|found| found.rank != Rank::Piece).collect()
    }

    /// Those that may be meant: what attributes and subobjects use, or else the text's own, or else the included.
    pub fn likely(&self) -> Vec<&Candidate> {
        let mut choices = self.choices();
        let best = choices.iter().map(|found| found.rank).max();
        choices.retain(|found| Some(found.rank) == best);
        choices
    }

    /// Those with one of `names`, or else the one that is meant. A root signature that has no name needs none.
    pub fn select(&self, names: &[String]) -> Result<Vec<(&Candidate, Option<String>)>> {
        let likely = self.likely();
        let all = || listed(self.choices().into_iter().filter_map(Candidate::name));
        let mut named = Vec::new();
        for name in names {
            let has_it = |found: &&Candidate| found.names.iter().any(|own| **own == **name);
            let first = self.candidates.iter().find(|found| found.name() == Some(name));
            let found = first.or_else(|| self.candidates.iter().find(has_it));
            named.extend(found.map(|found| (found, Some(name.clone()))));
        }
        match likely[..] {
            _ if !named.is_empty() => Ok(named),
            [only] if names.is_empty() || only.names.is_empty() => Ok(vec![(only, None)]),
            [] => Ok(Vec::new()),
            _ if names.is_empty() => {
                Err(Error::foreign(format!("the text holds several root signatures: {}. Say which with --name", all())))
            }
            _ => Err(self.doubting(Error::foreign(format!(
                "the text does not define {}. It has {}",
                names.join(" or "),
                all()
            )))),
        }
    }

    /// Why there may be a root signature after all, where none was found.
    pub fn why_none(&self, signs: Signs) -> Option<Error> {
        let text = &self.source.text;
        let mut names: Vec<_> = text.undefined.iter().collect();
        names.sort_by_key(|found| (found.1, found.0));
        let cause = match listed(names.iter().map(|found| &**found.0)) {
            _ if signs != Signs::RootSignature && !text.missing.iter().any(|it| it.name.starts_with('"')) => {
                return None;
            }
            _ if signs != Signs::RootSignature => String::new(),
            names if names.is_empty() => ": an #if leaves it out, or it is in a macro that nothing uses".into(),
            names => format!(": an #if may leave it out. These are not defined, and -D defines one: {names}"),
        };
        Some(self.doubting(Error::foreign(format!("no root signature is left after preprocessing{cause}"))))
    }

    /// An error, and the files that might have prevented it.
    fn doubting(&self, error: Error) -> Error {
        match listed(self.source.text.missing.iter().map(|missing| missing.name.as_str())) {
            names if names.is_empty() => error,
            names => Error::new(error.kind(), format!("{error}. Included, but not found: {names}. {FIND_THEM}")),
        }
    }

    /// Parses one, and gives what its reader should know. `is_chosen` if the user has asked for this one.
    pub fn parse(&self, found: &Candidate, is_chosen: bool) -> Result<(RootSignature, Vec<Diagnostic>)> {
        let Source { text, strays } = found.inner.as_ref().map_or(&*self.source, |inner| &inner.0);
        let say = |(at, what): &Remark| match &found.inner {
            Some(inner) => {
                format!("in the string at {}: {}: {what}", self.source.text.locate(inner.1), text.locate(*at))
            }
            None => format!("{}: {what}", text.locate(*at)),
        };
        let is_in_it = |name: &Rc<str>| found.macros.contains(name) || found.names.contains(name);
        let mut slips: Vec<Remark> = Vec::new();
        if let Some((at, name)) = strays.iter().find(|stray| is_in_it(&stray.1) || stray.0 == found.site) {
            let cause = "the line before lacks its backslash. DXC refuses the shader";
            slips.push((*at, format!("these strings are no part of {name}, because {cause}")));
        }
        if let Some((at, name)) = text.swallowed.iter().find(|line| is_in_it(&line.1)) {
            let cause = "the backslash after a // comment makes it part of the comment. Use /* */";
            slips.push((*at, format!("this line is no part of {name}, because {cause}")));
        }
        let parsed = found
            .spelling
            .fault
            .clone()
            .map_or_else(|| parse::root_signature(&found.spelling), |it| Err(parse::Fault::At(it)));
        let (root, mut refused) = parsed.map_err(|fault| match fault {
            parse::Fault::Limit(error) => error,
            parse::Fault::At(fault) => {
                let sentences: Vec<String> = [&fault].into_iter().chain(&slips).map(say).collect();
                self.doubting(Error::malformed(sentences.join(". And at ")))
            }
        })?;
        if found.rank == Rank::Used || found.names.iter().any(|name| text.mentions.contains_key(name)) {
            refused.extend(found.spelling.refused.clone());
            refused.extend(found.spelling.escape.map(|at| (at, "an escape such as \\n in the string".into())));
        }
        refused.extend(text.bad_paste().map(|at| (at, "a ## that makes no token".into())));
        slips.extend(refused.into_iter().map(|(at, what)| (at, format!("DXC refuses {what}"))));
        let mut doubts: Vec<Remark> = Vec::new();
        if let Some(name) = text.redefined.iter().find(|name| is_in_it(&name.text) && !name.text.starts_with("__")) {
            doubts.push((name.at, format!("{} is defined again with no #undef, and this one counts", name.text)));
        }
        if let Some((name, at)) = BY_PROFILE.iter().find_map(|name| text.undefined.get_key_value(*name)) {
            doubts.push((*at, format!("{name} depends on the profile, and was taken as undefined. -D defines it")));
        }
        let mut notes = Vec::new();
        let mut add = |kind, message: String| notes.push(Diagnostic::new(kind, message, None));
        slips.iter().for_each(|slip| add(DiagnosticKind::TEXT_REFUSED, say(slip)));
        doubts.iter().for_each(|doubt| add(DiagnosticKind::TEXT_DOUBTFUL, say(doubt)));
        // A system header does not define the user's macros again, but it may define what a condition asks about.
        let matters = || text.missing.iter().filter(|it| it.tested.is_some() || it.name.starts_with('"'));
        if let Some(first) = matters().next() {
            let tested = matters().find_map(|missing| missing.tested.as_ref());
            let tested = tested.map(|name| format!(", and {name} was taken as undefined")).unwrap_or_default();
            let names = listed(matters().map(|missing| missing.name.as_str()));
            let message =
                format!("included, but not found: {names}. The root signature may differ{tested}. {FIND_THEM}");
            add(DiagnosticKind::INCLUDE_MISSING, say(&(first.at, message)));
        }
        if !is_chosen && self.likely().len() == 1 && self.choices().len() > 1 {
            let others = self.choices().into_iter().filter(|other| !std::ptr::eq(*other, found));
            let (name, others) = (found.name().unwrap_or_default(), listed(others.filter_map(Candidate::name)));
            add(DiagnosticKind::OTHER_ROOT_SIGNATURES, format!("{name} was taken. The text also defines {others}"));
        }
        Ok((root, notes))
    }
}

const FIND_THEM: &str = "Give the folder with -I, or in the page drop the file too";

fn in_string(text: &Preprocessed, site: Position, error: &Error) -> Error {
    Error::new(error.kind(), format!("in the string at {}: {error}", text.locate(site)))
}

impl RootSignature {
    /// Parses the language: bare, as string pieces, in a `#define`, a `[RootSignature(…)]`, a subobject or a C++ string.
    ///
    /// The text is preprocessed, with no included files. `name` picks one of several, and without it several are an
    /// error that lists them. The version is 1.1, or 1.2 if a sampler has flags. A mistake's message starts with its
    /// line and column.
    pub fn parse(source: &str, name: Option<&str>) -> Result<Self> {
        let text = Text::read(source, TextOptions::default())?;
        match (text.select(&Vec::from_iter(name.map(String::from)))?.first(), name) {
            (Some((found, taken)), _) if taken.as_deref() == name => text.parse(found, true).map(|parsed| parsed.0),
            (_, Some(name)) => Err(Error::foreign(format!("the text does not define {name}"))),
            (_, None) => {
                text.why_none(sniff::signs(source)).map_or(Ok(()), Err)?;
                // The parser says what is wrong with its first word.
                let tokens = &text.source.text.tokens;
                let is_quoted = tokens.first().is_some_and(|first| first.text.starts_with('"'));
                let spelling = if is_quoted { Spelling::of_strings(tokens) } else { Spelling::bare(tokens) };
                let (names, site, macros) = Default::default();
                let all = Candidate { names, rank: Rank::Defined, site, spelling, macros, inner: None };
                text.parse(&all, true).map(|parsed| parsed.0)
            }
        }
    }
}

impl FromStr for RootSignature {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self> {
        Self::parse(source, None)
    }
}
