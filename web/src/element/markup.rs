//! The HLSL that stands between an element's tags.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

/// What a page, a Markdown tool or a highlighter puts around text.
const WRAPPERS: [&str; 6] = ["pre", "code", "span", "p", "div", "br"];

enum Piece {
    Text(String),
    /// What HTML has taken for a tag, in lower case: the `Light` of `StructuredBuffer<Light>`.
    Arguments(String),
}

fn gather(node: &Node, pieces: &mut Vec<Piece>) -> Result<(), String> {
    let children = node.child_nodes();
    for child in (0..children.length()).filter_map(|at| children.get(at)) {
        let Some(element) = child.dyn_ref::<Element>() else {
            pieces.extend(child.node_value().filter(|_| child.node_type() == Node::TEXT_NODE).map(Piece::Text));
            continue;
        };
        let name = element.local_name();
        if !WRAPPERS.contains(&name.as_str()) {
            let mut words = vec![name];
            words.extend(element.get_attribute_names().iter().filter_map(|word| word.as_string()));
            let has_value =
                words.iter().skip(1).any(|word| element.get_attribute(word).is_some_and(|own| !own.is_empty()));
            let text = words.join(" ");
            if has_value || !text.chars().all(|letter| letter.is_alphanumeric() || "_:,< ".contains(letter)) {
                return Err(format!(
                    "HTML has taken \"<{text:.30}\" for a tag. Put the HLSL in <script type=\"text/plain\">, or write < as &lt;"
                ));
            }
            pieces.push(Piece::Arguments(text));
        } else if ["br", "p", "div"].contains(&name.as_str()) {
            pieces.push(Piece::Text("\n".into()));
        }
        gather(&child, pieces)?;
    }
    Ok(())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// How `words` spell `word`: as a type that they declare, or else in the only way that they do.
fn spelling<'a>(word: &'a str, words: &[&'a str]) -> Result<&'a str, String> {
    let all = words.windows(2).filter(|pair| pair[1].eq_ignore_ascii_case(word));
    let declared = all.clone().filter(|pair| ["struct", "class", "enum", "namespace"].contains(&pair[0]));
    let is_built_in = !dxlens::view::subject::source::class_of(word).is_empty();
    let mut found = Vec::from_iter(declared.map(|pair| pair[1]));
    if found.is_empty() && !is_built_in {
        found.extend(all.map(|pair| pair[1]));
    }
    match found.split_first() {
        Some((first, rest)) if rest.iter().all(|other| other == first) => Ok(first),
        Some(_) => {
            Err(format!("HTML has lost the letter case of <{word}>. Put the HLSL in <script type=\"text/plain\">"))
        }
        None => Ok(word),
    }
}

fn joined(pieces: &[Piece]) -> Result<String, String> {
    let texts = pieces.iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
    let words = texts.flat_map(|text| text.split(|letter| !is_in_word(letter)));
    let (words, mut all) = (Vec::from_iter(words.filter(|word| !word.is_empty())), String::new());
    for piece in pieces {
        match piece {
            Piece::Text(text) => all += text,
            Piece::Arguments(text) => {
                all.push('<');
                for part in format!("{text}>").split_inclusive(|letter| !is_in_word(letter)) {
                    let (word, rest) = part.split_at(part.trim_end_matches(|letter| !is_in_word(letter)).len());
                    all += &[spelling(word, &words)?, rest].concat();
                }
            }
        }
    }
    Ok(all)
}

/// Without the empty lines around it, and the indent that all its lines have from the page.
fn unindented(text: &str) -> String {
    let lines = Vec::from_iter(text.trim_end().lines().skip_while(|line| line.trim().is_empty()));
    let indent = |line: &&str| line.len() - line.trim_ascii_start().len();
    let least = lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    Vec::from_iter(lines.iter().map(|line| line.get(least..).unwrap_or_default())).join("\n")
}

pub fn text_of(host: &Element) -> Result<String, String> {
    if let Ok(Some(literal)) = host.query_selector("script, textarea, pre > code") {
        return Ok(unindented(&literal.text_content().unwrap_or_default()));
    }
    let mut pieces = Vec::new();
    gather(host, &mut pieces)?;
    Ok(unindented(&joined(&pieces)?))
}
