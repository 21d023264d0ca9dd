//! A pasted struct takes the place of the one of its name, as it would in the user's editor.

use std::{collections::BTreeSet, ops::Range};

use super::file::ProgramFile;
use crate::{
    base::Lines,
    format::{container::SourceFile, preprocessor::lexemes},
    front::host::HostOptions,
    model::host::{Host, Language, Struct},
    workspace::Workspace,
};

fn short_name(own: &Struct) -> &str {
    own.name.rsplit("::").next().unwrap_or_default()
}

/// The names of what a file declares by itself.
fn names(host: &Host) -> BTreeSet<&str> {
    let structs = host.structs.iter().filter(|own| own.span.file == 0).map(|own| &*own.name);
    structs.chain(host.layouts.iter().filter(|own| own.span.file == 0).map(|own| &*own.name)).collect()
}

fn words(text: &str, bytes: impl std::slice::SliceIndex<str, Output = str>) -> Vec<&str> {
    lexemes(text.get(bytes).unwrap_or_default()).map(|own| own.text).collect()
}

/// The one of a host's texts that defines every pasted struct, and that text with them. `None` if the paste has more.
fn spliced<'h>(host: &'h Host, paste: &str) -> Option<(&'h SourceFile, String)> {
    let name = if host.language == Language::Rust { "paste.rs" } else { "paste.h" };
    let (pasted, lines) = (Host::read(name, paste, HostOptions::default()).ok()?, Lines::new(paste));
    let mut new = Vec::from_iter(pasted.structs.iter().filter_map(|own| Some((lines.bytes(own.span)?, own))));
    new.sort_by_cached_key(|own| own.0.start as u64);
    new.dedup_by(|inner, outer| inner.0.start < outer.0.end);
    let old = |own: &Struct| {
        let mut same = host.structs.iter().filter(|old| short_name(old) == short_name(own));
        same.next().filter(|_| same.next().is_none())
    };
    let position = old(new.first()?.1)?.span.file;
    let file = host.files.get(position)?;
    let (old_lines, mut edits, mut done) = (Lines::new(&file.text), Vec::<(Range<usize>, &str)>::new(), 0);
    for (bytes, own) in &new {
        let place = old_lines.bytes(old(own).filter(|old| old.span.file == position)?.span)?;
        let tail = paste.get(bytes.end..)?.find(';').filter(|_| host.language == Language::Cpp).map_or(0, |at| at + 1);
        // What stands around it, such as a `typedef` or an attribute, must be as it was.
        let is_alike = words(&file.text, ..place.start).ends_with(&words(paste, done..bytes.start))
            && words(&file.text, place.end..).starts_with(&words(paste, bytes.end..bytes.end + tail));
        edits.push((place, paste.get(bytes.clone()).filter(|_| is_alike)?));
        done = bytes.end + tail;
    }
    edits.sort_by_cached_key(|own| own.0.start as u64);
    let (mut text, mut copied) = (String::new(), 0);
    for (place, definition) in edits {
        text.extend([file.text.get(copied..place.start)?, definition]);
        copied = place.end;
    }
    words(paste, done..).is_empty().then_some((file, text + file.text.get(copied..)?))
}

/// The open text that a paste is meant for, and what it becomes. `own` is the paste as a file, if it is the program's.
///
/// That is one with structs of the pasted names, or one that declares just the same things.
pub fn target(workspace: &Workspace, paste: &str, own: Option<&ProgramFile>) -> Option<(SourceFile, String)> {
    /// A longer paste is a file, and no correction.
    const MOST_BYTES: usize = 64 << 10;
    let questions = |host: &Host| host.structs.iter().filter(|own| own.question.is_some()).count();
    let changed = |file: &ProgramFile| {
        let host = file.host()?;
        let is_twin = |own: &Host| own.language == host.language && !names(own).is_empty() && names(own) == names(host);
        let whole = || {
            Some((host.files.first()?, paste.to_owned()))
                .filter(|_| own.and_then(ProgramFile::host).is_some_and(is_twin))
        };
        let (old, text) = (paste.len() <= MOST_BYTES).then(|| spliced(host, paste)).flatten().or_else(whole)?;
        let mut texts = host.files.clone();
        texts.iter_mut().filter(|own| *own == old).for_each(|own| own.text.clone_from(&text));
        let new = file.with_texts(&texts, workspace.stated_types());
        // A struct of HLSL may have the name of one of C++, but not its types.
        let is_sound = new.error.is_none() && (own.is_some() || questions(new.host()?) <= questions(host));
        is_sound.then(|| (old.clone(), text))
    };
    let mut all = workspace.program_files().filter_map(changed);
    let first = all.next()?;
    all.all(|other| other.0 == first.0).then_some(first)
}
