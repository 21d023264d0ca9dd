//! Source text that is dropped or pasted: the root signatures or declarations in it, and the files that it includes.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use super::{
    Arrival, Failure, FileId, Opened, Workspace, files::unnumbered, is_named_hlsl, read_among,
    sources::declares_something,
};
use crate::{
    base::{Diagnostic, DiagnosticKind, Result, limits},
    file::{ShaderFile, key},
    format::{
        container::SourceFile,
        preprocessor::{Include, Included},
        root_signature::{self, Candidate, Signs, Text, TextOptions},
    },
    intake,
};

/// A file that is text, and spells out no compiled shader.
#[derive(Clone)]
pub struct TextFile {
    pub path: String,
    pub url: Option<String>,
    pub text: Arc<str>,
}

impl TextFile {
    /// `opened` is what its bytes gave as a file of any form.
    pub fn of(path: &str, url: Option<String>, bytes: &[u8], opened: &Opened) -> Option<Self> {
        let is_compiled = |found: &Arrival| !found.file.is_from_text();
        let text = (!opened.iter().flatten().any(is_compiled)).then(|| intake::whole_text(&bytes).ok()?).flatten()?;
        Some(Self { path: path.into(), url, text: text.into() })
    }

    pub fn as_source(&self) -> SourceFile {
        SourceFile::new(self.path.clone(), &self.text)
    }

    /// Whether it is to be taken for HLSL source. `read` is it as that, and `otherwise` what it gave as any other file.
    pub fn is_hlsl(&self, read: &ShaderFile, otherwise: &Opened) -> bool {
        let seems_so = |found: &std::result::Result<_, Failure>| {
            found.as_ref().is_err_and(|own| own.message.starts_with(intake::HLSL))
        };
        limits::HLSL_BYTES.check(self.text.len() as u64).is_ok()
            && (is_named_hlsl(&self.path) || otherwise.iter().any(seems_so) || declares_something(read))
    }
}

/// Which of a text's root signatures is meant? Or, are its declarations wanted too?
#[derive(Clone)]
pub struct Question {
    pub path: String,
    /// Each one's name, and what choosing it opens.
    pub choices: Vec<(String, std::result::Result<Arrival, Failure>)>,
    pub chosen: Option<String>,
}

impl Question {
    /// Whether its one choice is to open the text as source.
    pub fn offers_source(&self) -> bool {
        matches!(&self.choices[..], [(_, Ok(arrival))] if arrival.file.shader().is_source())
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        let file = |choice: &(_, std::result::Result<Arrival, Failure>)| {
            choice.1.as_ref().map(|arrival| Arc::as_ptr(&arrival.file)).map_err(Failure::clone)
        };
        (&self.path, &self.chosen) == (&other.path, &other.chosen)
            && self.choices.iter().map(file).eq(other.choices.iter().map(file))
    }
}

/// What some texts gave.
#[derive(Default)]
pub struct Reading {
    pub opened: Opened,
    pub questions: Vec<Question>,
}

impl Reading {
    fn has_root_signature(&self) -> bool {
        let is_root = |arrival: &Arrival| arrival.file.is_from_text();
        self.opened.iter().flatten().any(is_root) || self.questions.iter().any(|own| !own.offers_source())
    }
}

struct Kept {
    file: TextFile,
    /// The [`key`] of each file that it has asked for.
    wants: BTreeSet<String>,
}

/// The texts that have been dropped, so that one can include another.
#[derive(Default)]
pub struct Texts {
    kept: Vec<Kept>,
}

impl Texts {
    /// The paths of the files that another includes.
    pub fn included(&self) -> Vec<String> {
        let is_wanted = |path: &String| self.kept.iter().any(|other| other.wants.contains(&key(path)));
        self.kept.iter().map(|kept| kept.file.path.clone()).filter(is_wanted).collect()
    }

    /// The open and the dropped texts that have one of these [`key`]s.
    pub fn with_keys(&self, keys: &BTreeSet<String>, workspace: &Workspace) -> Vec<SourceFile> {
        let mut found = if keys.is_empty() { Vec::new() } else { self.includable(workspace) };
        let mut names = BTreeSet::new();
        found.retain(|file| keys.contains(&key(&file.name)) && names.insert(file.name.clone()));
        found
    }

    /// Reads the texts of one drop, and again those from before that include one of them.
    ///
    /// Each comes with what to say if it has no root signature. One that another includes is not opened by itself.
    pub fn drop(&mut self, dropped: Vec<(TextFile, Opened)>, workspace: &Workspace) -> Reading {
        /// The oldest are forgotten.
        const MOST: usize = 256;
        let fresh: BTreeSet<String> = dropped.iter().map(|found| key(&found.0.path)).collect();
        self.kept.retain(|kept| !fresh.contains(&key(&kept.file.path)));
        self.kept.drain(..self.kept.len().saturating_sub(MOST));
        let is_stale =
            |kept: &&Kept| !kept.wants.is_disjoint(&fresh) && workspace.closed(FileId::of(&kept.file.path)).is_none();
        let stale: Vec<_> = self.kept.iter().filter(is_stale).map(|kept| (kept.file.clone(), Vec::new())).collect();
        self.kept.extend(dropped.iter().map(|found| Kept { file: found.0.clone(), wants: BTreeSet::new() }));
        let arrived = Vec::from_iter(dropped.iter().map(|found| found.0.as_source()));
        let mut read = Vec::new();
        let dropped = dropped.into_iter().map(|found| (found, true));
        for ((file, otherwise), is_fresh) in dropped.chain(stale.into_iter().map(|found| (found, false))) {
            let (mut reading, mut wants) = self.read(&file, otherwise, &fresh, workspace);
            let source_wants = if is_fresh { self.add_source(&file, &mut reading, &arrived, workspace) } else { None };
            // Source is read again from the workspace, where it may have been edited.
            let has_root = reading.has_root_signature() || source_wants.is_none();
            let own = if has_root { wants.clone() } else { BTreeSet::new() };
            self.kept.iter_mut().filter(|kept| kept.file.path == file.path).for_each(|kept| kept.wants = own.clone());
            wants.extend(source_wants.into_iter().flatten());
            read.push((key(&file.path), reading, wants));
        }
        for arrival in workspace.renewed_by(&arrived, &self.includable(workspace)) {
            let wants = arrival.file.draft().map(|draft| draft.wants.clone()).unwrap_or_default();
            read.push((key(&arrival.path), Reading { opened: vec![Ok(arrival)], questions: Vec::new() }, wants));
        }
        let wanted: BTreeSet<String> = read.iter().flat_map(|found| found.2.clone()).collect();
        let outermost = read.iter().filter(|found| !wanted.contains(&found.0));
        let included: BTreeSet<String> = outermost.flat_map(|found| found.2.clone()).collect();
        let mut all = Reading::default();
        for (name, reading, _) in read {
            // One that is open by itself must not go stale.
            if !included.contains(&name) || workspace.files().any(|file| key(&file.current.path) == name) {
                all.opened.extend(reading.opened);
                all.questions.extend(reading.questions);
            }
        }
        all
    }

    /// Reads a text that is not kept. It may include those that are.
    pub fn paste(&self, file: &TextFile, otherwise: Opened, workspace: &Workspace) -> Reading {
        let mut reading = self.read(file, otherwise, &BTreeSet::new(), &Workspace::default()).0;
        self.add_source(file, &mut reading, &[], workspace);
        reading
    }

    /// What source may include: the open texts as they are now, and then those that were dropped.
    pub fn includable(&self, workspace: &Workspace) -> Vec<SourceFile> {
        workspace.source_texts().cloned().chain(self.kept.iter().rev().map(|kept| kept.file.as_source())).collect()
    }

    /// Opens a text as source too, or offers that if it has a root signature. Gives the keys of what the source includes.
    fn add_source(
        &self,
        file: &TextFile,
        reading: &mut Reading,
        arrived: &[SourceFile],
        workspace: &Workspace,
    ) -> Option<BTreeSet<String>> {
        let open = workspace.draft_at(&file.path);
        let others = arrived.iter().chain(open.iter().flat_map(|draft| draft.files.iter().skip(1))).cloned();
        let settings = open.map(|draft| draft.settings.clone()).unwrap_or_default();
        let read = read_among(file.as_source(), others.chain(self.includable(workspace)), settings);
        let (wants, declares) = (read.draft()?.wants.clone(), declares_something(&read));
        let has_root = reading.has_root_signature() || root_signature::signs(&file.text) == Signs::RootSignature;
        let is_hlsl = file.is_hlsl(&read, &reading.opened);
        let arrival = Ok(Arrival { path: file.path.clone(), url: file.url.clone(), file: read.into() });
        let is_open_as_root =
            |own: &super::File| unnumbered(&own.current.path) == file.path && own.current.draft().is_none();
        if is_hlsl && (open.is_some() || !has_root) {
            if !has_root || !workspace.files().any(is_open_as_root) {
                *reading = Reading::default();
            }
            reading.opened.push(arrival);
            return Some(wants);
        }
        let offer =
            Question { path: file.path.clone(), choices: vec![(String::new(), arrival)], chosen: Some(String::new()) };
        reading.questions.extend((is_hlsl && declares).then_some(offer));
        None
    }

    fn read(
        &self,
        file: &TextFile,
        mut otherwise: Opened,
        fresh: &BTreeSet<String>,
        workspace: &Workspace,
    ) -> (Reading, BTreeSet<String>) {
        let (wants, signs) = (RefCell::new(BTreeSet::new()), root_signature::signs(&file.text));
        let find = |name: &String| self.kept.iter().map(|kept| &kept.file).rfind(|other| key(&other.path) == *name);
        let resolver = |include: Include<'_>| {
            wants.borrow_mut().insert(key(include.name));
            Ok(find(&key(include.name)).map(|found| Included { path: found.path.clone(), text: (*found.text).into() }))
        };
        let options = TextOptions { resolver: &resolver, ..TextOptions::default() };
        let text = (signs != Signs::None).then(|| Text::read(&file.text, options));
        let wants = wants.take();
        let earlier: Vec<&str> = wants.difference(fresh).filter_map(find).map(|found| found.path.as_str()).collect();
        let arrival = |read: Result<ShaderFile>| Arrival::new(&file.path, file.url.clone(), read);
        let text = match text {
            None => return (Reading { opened: otherwise, ..Reading::default() }, wants),
            Some(Err(error)) => return (Reading { opened: vec![arrival(Err(error))], ..Reading::default() }, wants),
            Some(Ok(text)) => text,
        };
        let open = |found: &Candidate, name: Option<&str>| {
            arrival(intake::compile(&text, found, true).and_then(|(bytes, mut notes)| {
                let note = format!("it includes what was dropped earlier: {}", earlier.join(", "));
                notes.extend(
                    (!earlier.is_empty()).then(|| Diagnostic::new(DiagnosticKind::EARLIER_INCLUDE, note, None)),
                );
                ShaderFile::of_text((bytes, notes), name.map(String::from))
            }))
        };
        let mut reading = Reading::default();
        match text.choices()[..] {
            [] => {
                match text.why_none(signs) {
                    Some(error) if signs == Signs::RootSignature => otherwise = vec![arrival(Err(error))],
                    Some(error) => {
                        let failures = otherwise.iter_mut().filter_map(|found| found.as_mut().err());
                        failures.for_each(|failure| failure.message += &format!(". And {error}"))
                    }
                    None => {}
                }
                reading.opened = otherwise;
            }
            [only] => reading.opened.push(open(only, None)),
            ref several => {
                let choice =
                    |found: &&Candidate| (found.name().unwrap_or_default().to_owned(), open(found, found.name()));
                let choices: Vec<_> = several.iter().map(choice).collect();
                let before =
                    workspace.current(FileId::of(&file.path)).and_then(|it| it.shader().origin.array.as_deref());
                let meant = if let [only] = text.likely()[..] { only.name() } else { None };
                let chosen = choices.iter().find(|choice| Some(choice.0.as_str()) == before.or(meant));
                reading.opened.extend(chosen.map(|choice| choice.1.clone()));
                let chosen = chosen.map(|choice| choice.0.clone());
                reading.questions.push(Question { path: file.path.clone(), choices, chosen });
            }
        }
        (reading, wants)
    }
}
