//! HLSL source that is being written: its texts, the choices that it is read with, and what came of reading it.
//!
//! Unlike a binary, it is a file even while it cannot be read, so that it can be mended.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};

use super::ShaderFile;
use crate::{
    base::{Diagnostic, DiagnosticKind, Error, d3d::ShaderKind, fnv::Fnv},
    format::{compiler_flags::Flags, container::SourceFile, preprocessor::Include},
    front::hlsl::{Offer, Offers, among, offers},
    model::{Form, Format, Shader},
};

/// The profile that asks for buffers and bindings alone.
pub const NO_PROFILE: &str = "none";

/// What the reader has chosen. What is empty is taken from the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The function that `-E` names.
    pub entry: String,
    /// What `-T` names, or [`NO_PROFILE`].
    pub profile: String,
    /// The compiler's other flags, as on a command line.
    pub flags: Option<String>,
}

/// What a file of source has beside its shader.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The text, then those that it includes, then those that it may come to include.
    pub files: Vec<SourceFile>,
    /// How many of them were read.
    pub read_files: usize,
    /// What the reader has chosen.
    pub settings: Settings,
    /// Whether it has been changed since it arrived.
    pub is_edited: bool,
    /// The entry that it was read with: that of the settings, or else one from the text.
    pub entry: Option<String>,
    /// The profile that it was read with.
    pub profile: Option<String>,
    /// The other flags that it was read with.
    pub flags: String,
    /// The entries and the macros that its text has.
    pub offers: Offers,
    /// The [`key`] of each file that it has asked for.
    pub wants: BTreeSet<String>,
    /// Those of them that were not found.
    pub missing: BTreeSet<String>,
    /// While there is one, the shader is the last that could be read, or an empty one.
    pub error: Option<Error>,
    /// A hash of its texts and its flags.
    pub digest: String,
}

/// A browser gives a loose file no folder, and most of its users' disks ignore letter case.
pub fn key(path: &str) -> String {
    path.rsplit('/').next().unwrap_or_default().to_lowercase()
}

/// The words of a command line. Double quotes keep spaces in a word.
fn words(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let ends_word = |letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    };
    line.split(ends_word).filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

fn joined(words: &[String]) -> String {
    let quoted = |word: &String| if word.contains(char::is_whitespace) { format!("\"{word}\"") } else { word.clone() };
    Vec::from_iter(words.iter().map(quoted)).join(" ")
}

/// Takes each `-T` and `-E` out of a command line, and gives the values of the last.
fn take_target(words: &mut Vec<String>) -> [Option<String>; 2] {
    ["T", "E"].map(|letter| {
        let (mut value, mut rest) = (None, std::mem::take(words).into_iter());
        while let Some(word) = rest.next() {
            match word.strip_prefix(['-', '/']).and_then(|flag| flag.strip_prefix(letter)) {
                Some("") => value = rest.next(),
                Some(joined) => value = Some(joined.trim_start_matches(['=', ':']).into()),
                None => words.push(word),
            }
        }
        value
    })
}

/// The flags in a first line such as `// dxc -T ps_6_0 -E main`, as the decompiler writes it.
fn stated_command(text: &str) -> Option<Vec<String>> {
    let mut all = words(text.lines().next()?.strip_prefix("//")?);
    all.drain(..all.iter().position(|word| word.starts_with(['-', '/']))?);
    Flags::parse(&all).ok()?.model().ok()?.map(|_| all)
}

/// Whether a text has a word, other than in a line's comment.
fn mentions(text: &str, word: &str) -> bool {
    let mut code = text.lines().filter_map(|line| line.split("//").next());
    code.any(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|own| own == word))
}

fn stage_of(profile: &str) -> ShaderKind {
    ShaderKind::from_prefix(profile.split('_').next().unwrap_or_default())
}

/// An offer's profile, in the Shader Model of `other` if that has its stage.
fn profile_like(offer: &Offer, other: Option<&str>) -> Option<String> {
    let (prefix, least) = offer.profile.as_deref()?.split_once('_')?;
    let oldest = match prefix {
        "vs" | "ps" => "1",
        "gs" | "cs" => "4",
        "hs" | "ds" => "5",
        _ => least,
    };
    let version = other.and_then(|other| other.split_once('_')).map(|pieces| pieces.1).filter(|own| *own >= oldest);
    Some(format!("{prefix}_{}", version.unwrap_or(least)))
}

/// The entry and the profile, where the reader or the first line has left either open.
fn fill_in(entry: Option<String>, profile: Option<String>, offers: &[Offer]) -> [Option<String>; 2] {
    let fits = |offer: &&Offer| match (&entry, &profile) {
        (Some(name), _) => offer.name == *name,
        (_, Some(profile)) => offer.stage == Some(stage_of(profile)),
        _ => offer.profile.is_some(),
    };
    let offer = offers.iter().filter(fits).min_by_key(|offer| offer.name != "main");
    // With a profile, the reader says what is wrong with an entry that is not offered.
    let profile = profile.or_else(|| offer?.profile.clone()).or_else(|| entry.as_ref().map(|_| "ps_6_0".into()));
    match profile.filter(|profile| profile != NO_PROFILE) {
        Some(profile) if stage_of(&profile) == ShaderKind::LIBRARY => [None, Some(profile)],
        Some(profile) => [entry.or_else(|| Some(offer?.name.clone())), Some(profile)],
        None => [None, None],
    }
}

impl Draft {
    /// Reads the first of `files`. If that fails, what `before` showed stays, with the error.
    pub fn read(
        mut files: Vec<SourceFile>,
        settings: Settings,
        is_edited: bool,
        before: Option<&ShaderFile>,
    ) -> ShaderFile {
        if files.is_empty() {
            files.push(SourceFile::new(String::new(), ""));
        }
        let (name, text) = files.first().map_or(("", ""), |main| (&main.name, &main.text));
        let mut stated = stated_command(text).unwrap_or_default();
        let [stated_profile, stated_entry] = take_target(&mut stated);
        let mut others = settings.flags.as_deref().map_or(stated, words);
        let flags = settings.flags.clone().unwrap_or_else(|| joined(&others));
        let [typed_profile, typed_entry] = take_target(&mut others);
        let chosen = |own: &String| Some(own.clone()).filter(|own| !own.is_empty());
        let profile = typed_profile.or(chosen(&settings.profile)).map(|own| own.to_ascii_lowercase());
        let entry = typed_entry.or(chosen(&settings.entry));
        // The first line's entry goes only with its stage.
        let is_stated_stage =
            profile.as_deref().is_none_or(|own| Some(stage_of(own)) == stated_profile.as_deref().map(stage_of));
        let is_stated_entry = entry.is_none() || entry == stated_entry;
        let entry = entry.or(stated_entry.filter(|_| is_stated_stage));
        let profile = profile.or(stated_profile.filter(|_| is_stated_entry));
        let arguments = |entry: &Option<String>, profile: &Option<String>| {
            let target = [("-T", profile), ("-E", entry)].into_iter();
            let target =
                target.filter_map(|(flag, value)| Some([flag.into(), value.clone().filter(|own| own != NO_PROFILE)?]));
            Vec::from_iter(target.flatten().chain(others.iter().cloned()))
        };

        let (find, asked) = (among(&files), RefCell::new(Vec::new()));
        let offers = offers(text, &arguments(&entry, &profile), &find);
        // An entry that is half typed no longer looks like one. It stays, so that its fault is told.
        let old = before.and_then(ShaderFile::draft).filter(|old| old.settings == settings && old.flags == flags);
        let old = old.filter(|old| {
            let Some(name) = old.entry.as_deref().filter(|name| entry.as_deref().is_none_or(|own| own == *name)) else {
                return false;
            };
            !offers.entries.iter().any(|offer| offer.name == name && offer.stage.is_some()) && mentions(text, name)
        });
        let (entry, profile) = (entry.or_else(|| old?.entry.clone()), profile.or_else(|| old?.profile.clone()));
        let [entry, profile] = fill_in(entry, profile, &offers.entries);
        let noting = |include: Include<'_>| {
            let found = find(include)?;
            asked.borrow_mut().push((key(include.name), found.as_ref().map(|found| found.path.clone())));
            Ok(found)
        };
        let arguments = arguments(&entry, &profile);
        let read = Flags::parse(&arguments).and_then(|flags| flags.model());
        let read = read.and_then(|_| ShaderFile::read_hlsl(name, text, &arguments, &noting));
        let error = read.as_ref().err().cloned();
        let file = read.unwrap_or_else(|error| unread(text, before.map(ShaderFile::shader), &error));
        drop(find);
        // The choices stay as well.
        let kept = before.and_then(ShaderFile::draft).filter(|_| error.is_some() && offers == Offers::default());
        let offers = kept.map_or(offers, |old| old.offers.clone());

        // A span names its file by its place in this order.
        let (asked, mut read_files) = (asked.take(), 1);
        for path in asked.iter().filter_map(|found| found.1.as_ref()) {
            if let Some(at) = files.iter().skip(read_files).position(|file| file.name == *path) {
                files.swap(read_files, read_files + at);
                read_files += 1;
            }
        }
        let mut hash = Fnv::of(joined(&arguments).as_bytes());
        files.iter().take(read_files).for_each(|file| hash.add(file.text.as_bytes()));
        let missing = asked.iter().filter(|found| found.1.is_none()).map(|found| found.0.clone()).collect();
        let (wants, digest) =
            (asked.into_iter().map(|found| found.0).collect(), format!("{:016x}", hash.0[0].swap_bytes()));
        let draft = Self {
            files,
            read_files,
            settings,
            is_edited,
            entry,
            profile,
            flags,
            offers,
            wants,
            missing,
            error,
            digest,
        };
        ShaderFile { draft: Some(Arc::new(draft)), ..file }
    }

    /// The text, and those that it includes.
    pub fn texts(&self) -> &[SourceFile] {
        self.files.get(..self.read_files).unwrap_or_default()
    }

    /// Whether its profile gives every entry at once.
    pub fn is_library(&self) -> bool {
        self.profile.as_deref().is_some_and(|profile| stage_of(profile) == ShaderKind::LIBRARY)
    }

    /// All its flags.
    pub fn command(&self) -> String {
        let mut others = words(&self.flags);
        take_target(&mut others);
        let target = [("-T", &self.profile), ("-E", &self.entry)].into_iter();
        let target = target.filter_map(|(flag, value)| Some([flag.into(), value.clone()?]));
        joined(&Vec::from_iter(target.flatten().chain(others)))
    }

    /// Its text under a first line that states its flags, so that it reads the same anywhere.
    pub fn with_command(&self) -> String {
        let text = self.files.first().map_or("", |main| &main.text);
        let rest = stated_command(text).map_or(text, |_| text.split_once('\n').map_or("", |pieces| pieces.1));
        let is_old = self.profile.as_deref().and_then(|own| own.split_once('_')).is_some_and(|own| own.1 < "6");
        let compiler = if is_old { "fxc" } else { "dxc" };
        self.profile.as_ref().map_or(rest.into(), |_| format!("// {compiler} {}\n{rest}", self.command()))
    }

    /// Its settings, with no `-T` or `-E` among the flags to overrule a choice.
    fn open_to_choice(&self) -> Settings {
        let mut others = words(&self.flags);
        let has_target = take_target(&mut others).iter().any(Option::is_some);
        let flags = if has_target { Some(joined(&others)) } else { self.settings.flags.clone() };
        Settings { flags, ..self.settings.clone() }
    }

    /// The settings for another entry. The Shader Model stays.
    pub fn with_entry(&self, name: &str) -> Settings {
        let offer = self.offers.entries.iter().find(|offer| offer.name == name);
        let profile = offer.and_then(|offer| profile_like(offer, self.profile.as_deref())).or(self.profile.clone());
        Settings { entry: name.into(), profile: profile.unwrap_or_default(), ..self.open_to_choice() }
    }

    /// The settings for another profile. The entry stays, unless another suits that stage better.
    pub fn with_profile(&self, profile: &str) -> Settings {
        let stage = stage_of(profile);
        let is_same_stage = self.profile.as_deref().map(stage_of) == Some(stage);
        let has_better = !is_same_stage && self.offers.entries.iter().any(|offer| offer.stage == Some(stage));
        let entry = match self.entry.clone().filter(|_| !has_better && profile != NO_PROFILE) {
            Some(_) if is_same_stage && self.settings.entry.is_empty() && self.offers.entries.len() == 1 => None,
            entry => entry,
        };
        Settings { entry: entry.unwrap_or_default(), profile: profile.into(), ..self.open_to_choice() }
    }

    /// Whether a macro is defined by the flags, or a flag is among them.
    pub fn has_switch(&self, switch: &str) -> bool {
        self.without_switch(switch).len() < words(&self.flags).len()
    }

    fn without_switch(&self, switch: &str) -> Vec<String> {
        let is_it = |define: &str| define.split(['=', '(']).next() == Some(switch);
        let (mut kept, mut rest) = (Vec::new(), words(&self.flags).into_iter().peekable());
        while let Some(word) = rest.next() {
            match word.strip_prefix(['-', '/']).and_then(|flag| flag.strip_prefix('D')) {
                Some("") if rest.next_if(|next| is_it(next)).is_some() => {}
                Some(define) if is_it(define) => {}
                _ if word == switch && word.starts_with('-') => {}
                _ => kept.push(word),
            }
        }
        kept
    }

    /// The settings with a macro, or a flag, turned on or off.
    pub fn with_switch_turned(&self, switch: &str) -> Settings {
        let mut flags = self.without_switch(switch);
        if !self.has_switch(switch) {
            flags.push(if switch.starts_with('-') { switch.into() } else { format!("-D{switch}") });
        }
        Settings { flags: Some(joined(&flags)), ..self.settings.clone() }
    }

    /// The profiles to offer: those of its own stage, and then one of each other.
    pub fn profiles(&self) -> Vec<String> {
        const STAGES: [(&str, &str); 9] = [
            ("vs", "2_0"),
            ("hs", "5_0"),
            ("ds", "5_0"),
            ("gs", "4_0"),
            ("ps", "2_0"),
            ("cs", "4_0"),
            ("as", "6_5"),
            ("ms", "6_5"),
            ("lib", "6_3"),
        ];
        const VERSIONS: &str = "6_9 6_8 6_7 6_6 6_5 6_4 6_3 6_2 6_1 6_0 5_1 5_0 4_1 4_0 3_0 2_0";
        let (own, version) = self.profile.as_deref().and_then(|own| own.split_once('_')).unwrap_or(("", "6_0"));
        let (mut same, mut others) = (Vec::new(), Vec::new());
        for (prefix, least) in STAGES {
            if prefix == own {
                same.extend(VERSIONS.split(' ').filter(|it| *it >= least).map(|it| format!("{prefix}_{it}")));
            } else {
                others.push(format!("{prefix}_{}", version.max(least)));
            }
        }
        let odd = self.profile.clone().filter(|profile| !same.contains(profile));
        odd.into_iter().chain(same).chain(others).collect()
    }

    /// The entries that would make a pipeline with its own: the first of each other stage that can go with it.
    pub fn partners(&self, can_share: impl Fn(ShaderKind, ShaderKind) -> bool) -> Vec<&Offer> {
        let mut stages = Vec::from_iter(self.profile.as_deref().map(stage_of));
        let mut takes = |stage| {
            let is_free = !stages.is_empty() && stages.iter().all(|&own| own != stage && can_share(own, stage));
            stages.extend(is_free.then_some(stage));
            is_free
        };
        self.offers.entries.iter().filter(|offer| offer.stage.is_some_and(&mut takes)).collect()
    }
}

/// What stands for a text that cannot be read. Its error keeps every check and comparison from passing it.
fn unread(text: &str, before: Option<&Shader>, error: &Error) -> ShaderFile {
    let empty = || Shader { format: Format::Dxil, form: Form::Source, reflection: true, ..Shader::default() };
    let diagnostic = Diagnostic::new(DiagnosticKind::MALFORMED, error.message(), None);
    let diagnostics = vec![Diagnostic { span: error.span(), ..diagnostic }];
    ShaderFile::new(
        text.as_bytes(),
        Shader { diagnostics, size: text.len(), ..before.map_or_else(empty, Shader::clone) },
    )
}

impl ShaderFile {
    /// Its texts and settings, if it is source in a workspace.
    #[doc(hidden)]
    pub fn draft(&self) -> Option<&Arc<Draft>> {
        self.draft.as_ref().filter(|_| !cfg!(dxlens_lean))
    }

    /// Whether both are the same bytes, and if they are source, read in the same way.
    #[doc(hidden)]
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.bytes() == other.bytes() && self.draft().map(|own| &own.digest) == other.draft().map(|own| &own.digest)
    }
}
