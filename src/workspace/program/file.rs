//! One of the program's files, as it was last read.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use crate::{
    analysis::State,
    base::{Result, words::counted},
    file::key,
    format::{container::SourceFile, preprocessor::Include},
    front::{hlsl::among, host::HostOptions},
    model::host::{Host, Language},
    workspace::build::FileId,
};

pub enum Content {
    Host(Host),
    State(SourceFile, State),
}

/// What a project gives to each of its headers, as `-D` and `--type` do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    pub defines: Vec<String>,
    pub types: Vec<String>,
}

/// Clones share what was read, and compare by its identity.
#[derive(Clone)]
pub struct ProgramFile {
    /// It is no shader's, so a header can be open as C++ and as HLSL.
    pub id: FileId,
    /// Counts its builds, from 1.
    pub number: u32,
    pub content: Arc<Content>,
    /// The [`key`] of each file that it has asked for, found or not.
    pub wants: Arc<BTreeSet<String>>,
    /// Why its texts can no longer be read. It then declares nothing.
    pub error: Option<Arc<str>>,
    pub(super) given: Given,
    pub(super) is_closed: bool,
}

/// The name that `NAME=TYPE` states.
pub(super) fn stated_name(statement: &str) -> &str {
    statement.split('=').next().unwrap_or_default().trim()
}

/// Runs `read` with options that find includes among `texts`. Gives the keys that were asked for, too.
fn asking<T>(
    texts: &[SourceFile],
    given: &Given,
    types: &[String],
    read: impl Fn(HostOptions<'_>) -> T,
) -> (T, BTreeSet<String>) {
    let (wants, find) = (RefCell::new(BTreeSet::new()), among(texts));
    let resolver = |include: Include<'_>| {
        wants.borrow_mut().insert(key(include.name));
        find(include)
    };
    let is_open = |own: &&String| types.iter().all(|other| stated_name(other) != stated_name(own));
    let types = Vec::from_iter(given.types.iter().filter(is_open).chain(types).cloned());
    (read(HostOptions { defines: &given.defines, types: &types, resolver: &resolver }), wants.take())
}

impl ProgramFile {
    /// The id that a file with this path has.
    pub fn id_of(path: &str) -> FileId {
        FileId::of(&["\0", path].concat())
    }

    fn new(content: Content, wants: BTreeSet<String>, error: Option<Arc<str>>) -> Self {
        let (content, wants) = (content.into(), wants.into());
        let file =
            Self { id: FileId::of(""), number: 1, content, wants, error, given: Given::default(), is_closed: false };
        Self { id: Self::id_of(file.path()), ..file }
    }

    /// Opens the first of `texts`, which may include the others. `None` if it is not the program's.
    pub(super) fn open(texts: &[SourceFile], types: &[String]) -> Result<Option<Self>> {
        let Some(main) = texts.first() else { return Ok(None) };
        if State::is_toml(&main.name, &main.text) {
            let state = State::from_toml(&main.name, &main.text)?;
            return Ok(Some(Self::new(Content::State(main.clone(), state), BTreeSet::new(), None)));
        }
        let (host, wants) =
            asking(texts, &Given::default(), types, |options| Host::open(&main.text.as_bytes(), &main.name, options));
        Ok(host?.map(|host| Self::new(Content::Host(host), wants, None)))
    }

    /// Reads what is known to be the program's. An error is kept with the texts.
    pub(super) fn read(texts: &[SourceFile], is_state: bool, given: Given, types: &[String]) -> Self {
        let main = texts.first().cloned().unwrap_or_else(|| SourceFile::new(String::new(), ""));
        if is_state {
            let state = State::from_toml(&main.name, &main.text);
            let error = state.as_ref().err().map(|error| error.to_string().into());
            return Self::new(Content::State(main, state.unwrap_or_default()), BTreeSet::new(), error);
        }
        let (host, wants) = asking(texts, &given, types, |options| Host::read(&main.name, &main.text, options));
        let error = host.as_ref().err().map(|error| error.to_string().into());
        let host = host.unwrap_or_else(|_| {
            let included = texts.iter().skip(1).filter(|own| wants.contains(&key(&own.name))).cloned();
            Host { files: [main].into_iter().chain(included).collect(), ..Host::default() }
        });
        Self { given, ..Self::new(Content::Host(host), wants, error) }
    }

    /// The same build, read from other texts or with other types.
    pub(super) fn with_texts(&self, texts: &[SourceFile], types: &[String]) -> Self {
        Self {
            number: self.number,
            is_closed: self.is_closed,
            ..Self::read(texts, self.host().is_none(), self.given.clone(), types)
        }
    }

    /// Its own text, and then each that it includes.
    pub fn texts(&self) -> &[SourceFile] {
        match &*self.content {
            Content::Host(host) => &host.files,
            Content::State(text, _) => std::slice::from_ref(text),
        }
    }

    pub fn path(&self) -> &str {
        self.texts().first().map_or("", |own| &own.name)
    }

    pub fn host(&self) -> Option<&Host> {
        if let Content::Host(host) = &*self.content { Some(host) } else { None }
    }

    pub fn state(&self) -> Option<&State> {
        if let Content::State(_, state) = &*self.content { Some(state) } else { None }
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        let is_it = |own: &SourceFile| {
            other.texts().first().is_some_and(|main| key(&main.name) == key(&own.name) && main.text == own.text)
        };
        self.error.is_none() && self.texts().iter().skip(1).any(is_it)
    }

    /// What it is, in a word.
    pub fn kind(&self) -> &'static str {
        match self.host().map(|host| host.language) {
            _ if self.error.is_some() => "not read",
            Some(Language::Cpp) => "C++",
            Some(Language::Rust) => "Rust",
            None => "state",
        }
    }

    /// What it has, such as `2 structs and 1 input layout`.
    pub fn summary(&self) -> String {
        let Some(host) = self.host() else { return "a pipeline's state".into() };
        match (host.structs.len(), host.layouts.len()) {
            (0, 0) => "no struct and no input layout".into(),
            (structs, 0) => counted(structs, "struct"),
            (0, layouts) => counted(layouts, "input layout"),
            (structs, layouts) => format!("{} and {}", counted(structs, "struct"), counted(layouts, "input layout")),
        }
    }
}

impl PartialEq for ProgramFile {
    fn eq(&self, other: &Self) -> bool {
        self.is_closed == other.is_closed && Arc::ptr_eq(&self.content, &other.content)
    }
}
