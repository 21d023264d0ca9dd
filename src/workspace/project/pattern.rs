//! A pattern of paths, such as `out/**/{material}_ps*.cso`.

use regex_lite::Regex;

use crate::base::{Error, Location, Result};

/// What each `{name}` stands for, sorted by name.
pub type Captures<'a> = std::collections::BTreeMap<&'a str, &'a str>;

#[derive(Clone, Debug)]
pub struct Pattern {
    /// With `/` between its folders, and no `./`.
    pub text: String,
    pub location: Location,
    regex: Regex,
    pub(super) names: Vec<String>,
}

impl Pattern {
    /// `*` is any part of a name, `?` one letter and `**/` any folders. `{name}` is a `*` that is the same wherever it stands.
    pub fn new(written: &str, location: Location) -> Result<Self> {
        const LONGEST: usize = 1024;
        let text = Vec::from_iter(written.split(['/', '\\']).filter(|part| *part != ".")).join("/");
        let wrong = |why: &str| Error::foreign(format!("{location}: {written:.200} is no pattern: {why}"));
        let (mut regex, mut names, mut rest) = (String::from("(?s)^"), Vec::new(), &*text);
        if text.len() > LONGEST || text.is_empty() {
            return Err(wrong("it is empty, or too long"));
        }
        while let Some(first) = rest.chars().next() {
            let (piece, length) = match first {
                '*' if rest.starts_with("**/") => ("(?:[^/]*/)*".into(), 3),
                '*' if rest.starts_with("**") => (".*".into(), 2),
                '*' => ("[^/]*".into(), 1),
                '?' => ("[^/]".into(), 1),
                '{' => {
                    let name = rest.get(1..).and_then(|own| Some(own.split_once('}')?.0));
                    let name = name.filter(|name| {
                        !name.is_empty() && name.chars().all(|own| own.is_alphanumeric() || own == '_' || own == '-')
                    });
                    let name = name.ok_or_else(|| wrong("braces hold one name, as in {material}"))?;
                    names.push(name.to_owned());
                    ("([^/]*)".into(), name.len() + 2)
                }
                _ => (regex_lite::escape(&first.to_string()), first.len_utf8()),
            };
            regex += &piece;
            rest = rest.get(length..).unwrap_or_default();
        }
        let regex = Regex::new(&(regex + "$")).map_err(|error| wrong(&error.to_string()))?;
        Ok(Self { text, location, regex, names })
    }

    /// All before its first wildcard.
    fn start(&self) -> &str {
        self.text.split(['*', '?', '{']).next().unwrap_or_default()
    }

    /// The file, or the folder, under which all its matches lie, and how deep they may be there.
    pub fn base(&self) -> (&str, usize) {
        let base = if self.start() == self.text { &self.text } else { self.start().trim_end_matches(|own| own != '/') };
        let rest = self.text.get(base.len()..).unwrap_or_default();
        (base, if rest.contains("**") { usize::MAX } else { rest.split_terminator('/').count() })
    }

    /// Those of some sorted paths that it matches.
    pub fn matches<'a>(&'a self, paths: &'a [String]) -> Vec<(&'a str, Captures<'a>)> {
        let near = paths
            .iter()
            .skip(paths.partition_point(|path| **path < *self.start()))
            .take_while(|path| path.starts_with(self.start()));
        let captures = |path: &'a String| {
            let (found, mut all) = (self.regex.captures(path)?, Captures::new());
            for (name, text) in self.names.iter().zip(found.iter().skip(1).flatten()) {
                (*all.entry(name).or_insert(text.as_str()) == text.as_str()).then_some(())?;
            }
            Some((&**path, all))
        };
        near.filter_map(captures).collect()
    }
}
