//! The tables of a listing, and the indented records of the other dumps.

/// The rows of each table in a listing whose heading line has `column`, under the table's title.
pub fn tables<'a>(listing: &'a str, column: &str) -> Vec<(&'a str, Vec<&'a str>)> {
    let lines: Vec<_> = listing.lines().map_while(|line| line.strip_prefix(';')).collect();
    let headings = lines.iter().enumerate().filter(|(_, line)| line.starts_with(" Name ") && line.contains(column));
    let rows =
        |at: usize| lines[at + 2..].iter().copied().take_while(|row| !row.is_empty() && *row != " no parameters");
    headings.map(|(at, _)| (lines[at - 2].trim(), rows(at).collect())).collect()
}

/// A line of a dump, with the lines indented under it.
pub struct Record<'a> {
    pub line: &'a str,
    pub children: Vec<Record<'a>>,
}

impl<'a> Record<'a> {
    pub fn parse(dump: &'a str) -> Self {
        Self {
            line: "",
            children: Self::nest(&dump.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>()),
        }
    }

    fn nest(mut lines: &[&'a str]) -> Vec<Self> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut records = Vec::new();
        while let [first, rest @ ..] = lines {
            let (inside, after) = rest.split_at(rest.iter().take_while(|line| indent(line) > indent(first)).count());
            records.push(Self { line: first.trim(), children: Self::nest(inside) });
            lines = after;
        }
        records
    }

    /// The outermost records below this one whose line has `text`.
    pub fn all(&self, text: &str) -> Vec<&Self> {
        self.children
            .iter()
            .flat_map(|child| if child.line.contains(text) { vec![child] } else { child.all(text) })
            .collect()
    }

    /// What follows `key:` or `key=` in the first record below this one that starts so.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let own = |child: &Self| Some(child.line.strip_prefix(key)?.strip_prefix([':', '='])?.trim());
        self.children.iter().find_map(own).or_else(|| self.children.iter().find_map(|child| child.get(key)))
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.parse().ok()
    }

    /// What follows `Name:` in the first line below this one.
    pub fn name(&self) -> &'a str {
        self.children[0].line.split_once("Name:").unwrap().1.trim()
    }
}
