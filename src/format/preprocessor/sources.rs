//! The texts that were read, and places in them.

use std::{fmt, ops::Range, rc::Rc};

use crate::base::{Error, Span};

/// A byte in one of the texts, which are numbered as if they lay end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub(super) usize);

impl Position {
    /// The place that many bytes further on.
    pub fn after(self, bytes: usize) -> Self {
        Self(self.0 + bytes)
    }
}

/// A position as people give it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The included file. `None` in the text itself.
    pub file: Option<Rc<str>>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{file}, "))?;
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

pub(super) struct File {
    pub path: Rc<str>,
    /// With every line end as LF, and continued lines joined.
    pub text: String,
    pub start: Position,
    /// Where in `text` each line of the file starts.
    pub lines: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Sources {
    files: Vec<Rc<File>>,
}

fn after_line_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\r', '\n']))
}

impl Sources {
    /// The first that is added is the text itself.
    pub fn add(&mut self, path: &str, source: &str) -> Rc<File> {
        let (mut rest, mut text, mut lines) = (source.trim_start_matches('\u{feff}'), String::new(), vec![0]);
        while let Some((plain, special)) = rest.find(['\r', '\n', '\\']).and_then(|at| rest.split_at_checked(at)) {
            text += plain;
            let escaped = special.strip_prefix('\\');
            let next = after_line_end(escaped.map_or(special, |after| after.trim_start_matches([' ', '\t'])));
            match (escaped, next) {
                (None, _) => text.push('\n'),
                (_, None) => text.push('\\'),
                _ => {}
            }
            lines.extend(next.map(|_| text.len()));
            rest = next.or(escaped).unwrap_or_default();
        }
        text += rest;
        let file = Rc::new(File { path: path.into(), text, start: self.end(), lines });
        self.files.push(file.clone());
        file
    }

    /// The position after all the texts, which is also their size.
    pub fn end(&self) -> Position {
        self.files.last().map_or(Position(0), |last| last.start.after(last.text.len() + 1))
    }

    pub fn locate(&self, position: Position) -> Location {
        /// On a longer line the bytes are counted, so that many messages about one line cost little.
        const LONG: usize = 4096;
        let index = self.files.partition_point(|file| file.start <= position).saturating_sub(1);
        let Some(file) = self.files.get(index) else { return Location { file: None, line: 1, column: 1 } };
        let offset = position.0 - file.start.0;
        let line = file.lines.partition_point(|&start| start <= offset);
        let start = file.lines.get(line.saturating_sub(1)).copied().unwrap_or(0);
        let before = file.text.get(start..offset).filter(|before| before.len() < LONG);
        let column = before.map_or(offset - start, |before| before.chars().count()) + 1;
        Location { file: (index > 0).then(|| file.path.clone()), line, column }
    }

    pub fn span(&self, extent: &Range<Position>) -> Span {
        let index = |position| self.files.partition_point(|file| file.start <= position).saturating_sub(1);
        let (file, start) = (index(extent.start), self.locate(extent.start));
        let end = self.locate(if index(extent.end) == file { extent.end } else { extent.start.after(1) });
        let [line, column, end_line, end_column] = [start.line, start.column, end.line, end.column].map(|at| at as u32);
        // The second text is that of the command line's defines, which is no file.
        Span { file: file.saturating_sub(1), line, column, end_line, end_column }
    }

    pub fn error(&self, position: Position, message: &str) -> Error {
        Error::malformed(format!("{}: {message}", self.locate(position)))
            .in_text(self.span(&(position..position.after(1))))
    }
}
