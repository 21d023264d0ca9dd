//! Which rows of a table a search finds, and their order.

use std::cmp::Ordering;

use super::layout::{Registers, Style, Table};
use crate::base::words::natural_order;

impl Registers {
    /// Whether a word such as `t3`, `cb1` or `space0` names one of these. `None` if it is no such word.
    fn answer(own: Option<Self>, word: &str) -> Option<bool> {
        let (prefix, digits) = word.split_at(word.bytes().position(|byte| byte.is_ascii_digit())?);
        let number: u64 = digits.parse().ok()?;
        let letter = match prefix.as_bytes() {
            b"space" => return Some(own.is_some_and(|own| u64::from(own.space) == number)),
            b"cb" => b'b',
            &[letter @ (b'b' | b's' | b't' | b'u')] => letter,
            _ => return None,
        };
        let holds = |own: Self| own.letter == letter.into() && (own.first.into()..=own.last.into()).contains(&number);
        Some(own.is_some_and(holds))
    }
}

impl Table {
    /// The positions of the rows that have every word of `query`. `order` is the name of the column to sort by, and
    /// whether it descends.
    pub fn arranged(&self, query: &str, order: Option<(&str, bool)>) -> Vec<usize> {
        let query = query.to_ascii_lowercase();
        let mut words = Vec::new();
        // HLSL says `register(t3, space2)`, and the map of registers `space 2`.
        for word in query.split([' ', '\t', ',', ':', ';', '(', ')']) {
            match words.last_mut() {
                Some(last) if last == "space" => *last += word,
                _ => words.push(String::from(word)),
            }
        }
        words.retain(|word| word != "register" || !query.contains('('));
        let mut rows: Vec<usize> =
            (0..self.rows.len()).filter(|&row| words.iter().all(|word| self.has(row, word))).collect();
        if let Some((name, descending)) = order
            && let Some(column) = self.columns.iter().position(|column| column.0 == name)
        {
            rows.sort_unstable_by(|&a, &b| {
                let order = self.compare(column, a, b);
                if descending { order.reverse() } else { order }.then(a.cmp(&b))
            });
        }
        rows
    }

    fn has(&self, row: usize, word: &str) -> bool {
        let answer = self.registers.get(row).and_then(|&own| Registers::answer(own, word));
        let is_in = |(cell, column): (&String, &(&str, Style))| match answer {
            // A resource may be called `t3` too.
            Some(_) => column.1 == Style::Name && cell.eq_ignore_ascii_case(word),
            None => cell.to_ascii_lowercase().contains(word),
        };
        answer == Some(true) || self.rows.get(row).is_some_and(|row| row.cells.iter().zip(&self.columns).any(is_in))
    }

    fn compare(&self, column: usize, a: usize, b: usize) -> Ordering {
        if self.columns.get(column).is_some_and(|column| column.1 == Style::Space) {
            let own = |row: usize| self.registers.get(row).copied().flatten();
            let key = |row| own(row).map_or([u32::MAX; 3], |own| [own.space, own.letter.into(), own.first]);
            return key(a).cmp(&key(b));
        }
        let text = |row: usize| self.rows.get(row).and_then(|row| row.cells.get(column)).map_or("", String::as_str);
        natural_order(text(a), text(b))
    }
}
