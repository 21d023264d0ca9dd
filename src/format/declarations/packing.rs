//! `#pragma pack`.

/// What the pragmas so far have set.
#[derive(Default)]
pub(super) struct Packing {
    /// What `push` has put by, each with its label.
    saved: Vec<(String, Limit)>,
    /// The first token after each pragma, and the limit from there on.
    changes: Vec<(usize, Limit)>,
}

/// The most that a member is aligned to. `None` if it is not known.
type Limit = Option<u32>;

const UNLIMITED: Limit = Some(u32::MAX);

impl Packing {
    pub fn at(&self, token: usize) -> Limit {
        let before = self.changes.get(..self.changes.partition_point(|own| own.0 <= token));
        before.and_then(<[_]>::last).map_or(UNLIMITED, |own| own.1)
    }

    /// Follows a pragma that stands before this token. `value` gives the number that a macro stands for.
    pub fn follow(&mut self, pragma: &str, token: usize, value: impl Fn(&str) -> Option<u32>) {
        let Some(rest) = pragma.trim_matches('"').strip_prefix("pack").and_then(|rest| rest.trim().strip_prefix('('))
        else {
            return;
        };
        let words = Vec::from_iter(rest.split([',', ')']).map(str::trim).filter(|word| !word.is_empty()));
        let number = |word: &str| word.parse().ok().or_else(|| value(word));
        // MSVC ignores one that is larger than a pointer.
        let limit = |bytes: u32| if bytes > 8 { UNLIMITED } else { bytes.is_power_of_two().then_some(bytes) };
        let (now, given) = (self.at(token), words.last().and_then(|word| number(word)).map(limit));
        let label = words.get(1).filter(|word| number(word).is_none()).copied().unwrap_or_default();
        let next = match words.first().copied() {
            None => UNLIMITED,
            Some("show") => now,
            Some("push") => {
                self.saved.push((label.into(), now));
                // A label in capitals is more likely a macro that a missing file defines.
                given.unwrap_or(now.filter(|_| label.is_empty() || label.contains(char::is_lowercase)))
            }
            Some("pop") => {
                let mut recent = self.saved.iter().enumerate().rev().take(64);
                let at = recent.find(|own| label.is_empty() || own.1.0 == label).map(|own| own.0);
                let before = at.and_then(|at| self.saved.drain(at..).next());
                given.or(before.map(|own| own.1)).unwrap_or(now)
            }
            Some(_) => given.flatten(),
        };
        self.changes.push((token, next));
    }
}
