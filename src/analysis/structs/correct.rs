//! Mends a struct in its own text, one change at a time, and reads it again after each.

use std::ops::Range;

use super::{
    compare::Comparison,
    mend::{Mend, New},
    spelling::Speller,
};
use crate::{
    analysis::Correction,
    base::{Lines, limits::Budget},
    model::{
        Buffer,
        host::{Host, Language, Member, Struct},
    },
};

/// One file, as it is before a change.
struct Editor<'a> {
    speller: Speller<'a>,
    lines: Lines<'a>,
    /// What replaces which bytes. They do not overlap.
    edits: Vec<(Range<usize>, String)>,
}

fn line_start(text: &str, at: usize) -> usize {
    text.get(..at).and_then(|before| before.rfind(['\n', '\r'])).map_or(0, |end| end + 1)
}

impl Editor<'_> {
    fn text(&self, bytes: impl std::slice::SliceIndex<str, Output = str>) -> &str {
        self.speller.text.get(bytes).unwrap_or_default()
    }

    fn is_rust(&self) -> bool {
        self.speller.language == Language::Rust
    }

    fn end_mark(&self) -> char {
        if self.is_rust() { ',' } else { ';' }
    }

    /// What parts two declarations at a member: a line end with its indentation, or a space.
    fn gap(&self, at: usize) -> String {
        let before = self.text(line_start(self.speller.text, at)..at);
        let end = if self.speller.text.contains("\r\n") { "\r\n" } else { "\n" };
        if before.trim().is_empty() { format!("{end}{before}") } else { " ".into() }
    }

    /// A member's whole declaration, and a comment after it on its line.
    fn with_comment(&self, member: &Member) -> Option<Range<usize>> {
        let whole = self.lines.bytes(member.whole)?;
        let rest = self.text(whole.end..).split(['\r', '\n']).next().unwrap_or_default();
        Some(whole.start..whole.end + if rest.trim_start().starts_with("//") { rest.len() } else { 0 })
    }

    /// Makes two declarations of `float a, b;` at a comma beside this member. Gives whether there was one.
    fn split(&mut self, member: &Member) -> Option<bool> {
        let whole = self.lines.bytes(member.whole)?;
        let is_comma = |end: &usize| self.text(..*end).ends_with(',') && !self.is_rust();
        let end = [whole.end, self.text(..whole.start).trim_end().len()].into_iter().find(is_comma);
        self.edits.extend(end.map(|end| (end - 1..end, format!("; {}", member.type_name))));
        Some(end.is_some())
    }

    /// Declarations as they stand beside a member, without the last one's end.
    fn joined(&self, beside: &Member, declarations: &[String]) -> Option<String> {
        let start = self.lines.bytes(beside.span)?.start;
        let own = self.text(start..);
        let visibility = own
            .split_inclusive(' ')
            .next()
            .filter(|word| self.is_rust() && word.starts_with("pub"))
            .unwrap_or_default();
        let each = Vec::from_iter(declarations.iter().map(|text| format!("{visibility}{text}")));
        Some(each.join(&format!("{}{}", self.end_mark(), self.gap(start))))
    }

    /// Puts a text before a member, and before the comments and attributes above that.
    fn insert(&mut self, member: &Member, text: &str) -> Option<()> {
        let mut at = self.lines.bytes(member.span)?.start;
        let gap = self.gap(at);
        while let Some(above) = self.text(..at).strip_suffix(&gap).filter(|_| gap != " ") {
            let line = self.text(line_start(above, above.len())..above.len()).trim_start();
            if !line.starts_with("//") && !line.starts_with("#[") {
                break;
            }
            at = above.len() - line.len();
        }
        self.edits.push((at..at, format!("{text}{gap}")));
        Some(())
    }

    /// Takes a member out, and gives its text.
    fn remove(&mut self, member: &Member) -> Option<String> {
        let whole = self.with_comment(member)?;
        self.edits.push((self.text(..whole.start).trim_end().len()..whole.end, String::new()));
        // The last field of a Rust struct may lack its comma.
        let (own, comma) = (self.lines.bytes(member.whole)?, if member.whole == member.span { "," } else { "" });
        Some([self.text(own.clone()), comma, self.text(own.end..whole.end)].concat())
    }

    fn spell(&self, new: New<'_>) -> Option<Vec<String>> {
        match new {
            New::Padding(bytes) => Some(vec![self.speller.padding(None, bytes)]),
            New::Field(field) => {
                let is_name = field.name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_');
                self.speller.field(&field.name, field, u32::MAX).filter(|_| is_name)
            }
        }
    }

    /// Makes a change, and gives it in words. Those are empty if it only prepares for the change.
    fn apply(&mut self, mend: Mend<'_>) -> Option<String> {
        let member = mend.member();
        if member.name.is_empty() {
            return None;
        } else if self.split(member)? || if let Mend::Move(_, other) = mend { self.split(other)? } else { false } {
            return Some(String::new());
        }
        let (name, own) = (&member.name, self.lines.bytes(member.span)?);
        match mend {
            Mend::Retype(_, field, room) => {
                let declarations = self.speller.field(name, field, room)?;
                self.replace(member, &declarations)
            }
            Mend::Resize(_, 0) => self.remove(member).map(|_| format!("Remove {name}")),
            Mend::Resize(_, bytes) => self.replace(member, &[self.speller.padding(Some(name), bytes)]),
            Mend::Move(_, other) => {
                let text = self.remove(member).filter(|_| other.span.file == member.span.file)?;
                self.insert(other, &text).map(|()| format!("Move {name} before {}", other.name))
            }
            Mend::Before(_, new) => {
                let declarations = self.spell(new)?;
                let text = format!("{}{}", self.joined(member, &declarations)?, self.end_mark());
                self.insert(member, &text).map(|()| format!("Add {} before {name}", declarations.join(" and ")))
            }
            Mend::After(_, new) => {
                let (declarations, end, mark) = (self.spell(new)?, self.with_comment(member)?.end, self.end_mark());
                if member.whole == member.span {
                    self.edits.push((own.end..own.end, mark.into()));
                }
                self.edits
                    .push((end..end, format!("{}{}{mark}", self.gap(own.start), self.joined(member, &declarations)?)));
                Some(format!("Add {} after {name}", declarations.join(" and ")))
            }
        }
    }

    fn replace(&mut self, member: &Member, declarations: &[String]) -> Option<String> {
        self.edits.push((self.lines.bytes(member.span)?, self.joined(member, declarations)?));
        Some(format!("Declare {} as {}", member.name, declarations.join(" and ")))
    }

    fn finish(mut self) -> Option<String> {
        self.edits.sort_by_cached_key(|edit| edit.0.start as u64);
        let (mut text, mut done) = (String::new(), 0);
        for (bytes, new) in &self.edits {
            text += self.speller.text.get(done..bytes.start)?;
            text += new;
            done = bytes.end;
        }
        Some(text + self.text(done..))
    }
}

/// A struct's definition, as it can be pasted over the old one.
fn definition(host: &Host, structure: &Struct) -> Option<String> {
    let text = &host.files.get(structure.span.file)?.text;
    let Range { start, end } = Lines::new(text).bytes(structure.span)?;
    let before =
        text.get(line_start(text, start)..start).filter(|before| !before.contains([';', '{', '}'])).unwrap_or_default();
    let after = text
        .get(end..)?
        .split_inclusive(';')
        .next()
        .filter(|after| host.language == Language::Cpp && after.len() < 200);
    let (all, indent) =
        ([before, text.get(start..end)?, after.unwrap_or_default()].concat(), before.len() - before.trim_start().len());
    let lines = all.lines().map(|line| line.get(indent.min(line.len() - line.trim_start().len())..).unwrap_or(line));
    Some(Vec::from_iter(lines).join("\n"))
}

/// The struct at a position with the changes that make it match, if a few do. `budget` pays for reading it again.
pub fn correct(original: &Host, position: usize, buffer: &Buffer, budget: &Budget) -> Option<Correction> {
    /// More changes are no small change.
    const MOST: usize = 48;
    let (mut host, mut changes) = (original.clone(), Vec::new());
    for _ in 0..MOST {
        let structure = host.structs.get(position).filter(|own| own.question.is_none())?;
        let steps = Budget::for_input(0);
        let comparison = Comparison::of(structure, buffer, &steps);
        let Some(error) = comparison.first_error() else {
            let changed = original.structs.iter().zip(&host.structs).filter(|(a, b)| {
                a.members.len() != b.members.len()
                    || a.members
                        .iter()
                        .zip(&b.members)
                        .any(|(a, b)| (&a.name, a.declared_type()) != (&b.name, b.declared_type()))
            });
            let mut code: Vec<String> =
                changed.take(MOST).map(|both| definition(&host, both.1)).collect::<Option<_>>()?;
            if code.is_empty() {
                code.push(definition(&host, structure)?);
            }
            let files =
                host.files.iter().zip(&original.files).filter(|both| both.0 != both.1).map(|both| both.0.clone());
            return steps.spend(1).ok().map(|()| Correction {
                changes,
                code: code.join("\n\n") + "\n",
                files: files.collect(),
            });
        };
        let mend = error.mend?;
        let member = mend.member();
        let text = &host.files.get(member.span.file)?.text;
        let speller = Speller { language: host.language, kind: buffer.kind, text, members: &structure.members };
        let mut editor = Editor { speller, lines: Lines::new(text), edits: Vec::new() };
        changes.extend(Some(editor.apply(mend)?).filter(|words| !words.is_empty()));
        let mut files = host.files.clone();
        let mended = editor.finish().filter(|mended| mended != text)?;
        files.get_mut(member.span.file)?.text = mended;
        budget.spend(files.iter().map(|file| file.text.len() + 4096).sum()).ok()?;
        host = host.reread_from(&files, &host.types).ok()?;
    }
    None
}
