//! The metadata at the end of a listing.

/// One operand, as the listing writes it: `!7`, `i32 1`, `!"main"` or `null`.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    listing: &'a str,
    pub text: &'a str,
}

/// The operands of `!name`. None if the listing lacks it.
pub fn named<'a>(listing: &'a str, name: &str) -> Vec<Item<'a>> {
    let Some((_, rest)) = listing.rsplit_once(&format!("\n!{name} = !{{")) else { return Vec::new() };
    let body = rest.lines().next().unwrap().strip_suffix('}').unwrap();
    let (mut depth, mut quoted) = (0, false);
    let separates = |character| {
        match character {
            '"' => quoted = !quoted,
            '(' | '<' | '[' | '{' if !quoted => depth += 1,
            ')' | '>' | ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !quoted
    };
    body.split(separates).filter(|text| !text.is_empty()).map(|text| Item { listing, text: text.trim() }).collect()
}

impl<'a> Item<'a> {
    /// The operands of a tuple. `null` has none.
    pub fn items(self) -> Vec<Self> {
        self.text.strip_prefix('!').map_or_else(Vec::new, |id| named(self.listing, id))
    }

    /// The value of `tag` in a tuple of tags and values.
    pub fn tag(self, tag: u32) -> Option<Self> {
        self.items().chunks(2).find(|pair| pair[0].number() == tag).map(|pair| pair[1])
    }

    pub fn integer(self) -> i64 {
        match self.text.split_once(' ').expect(self.text).1 {
            "true" => 1,
            "false" => 0,
            digits => digits.parse().expect(self.text),
        }
    }

    pub fn number(self) -> u32 {
        self.integer() as u32
    }

    /// A number in which -1 means none.
    pub fn optional(self) -> Option<u32> {
        self.integer().try_into().ok()
    }

    pub fn numbers(self) -> Vec<u32> {
        self.items().into_iter().map(Self::number).collect()
    }

    pub fn string(self) -> String {
        unescape(&self.text[1..])
    }

    /// The name of the function that it points to.
    pub fn symbol(self) -> Option<String> {
        self.text.split_once("* @").map(|(_, name)| unescape(name))
    }
}

fn unescape(text: &str) -> String {
    text.trim_matches('"').replace("\\01", "\u{1}")
}

/// The records of a listing's entry points, without a library's own.
pub fn entry_points(listing: &str) -> Vec<Vec<Item<'_>>> {
    let records = named(listing, "dx.entryPoints").into_iter().map(Item::items);
    records.filter(|record| record[0].text != "null").collect()
}
