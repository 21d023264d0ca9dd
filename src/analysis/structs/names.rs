//! Names, as they are forgiven between a shader and a program.

/// The words of a name in lower case. They part at `_`, at a capital and at a digit.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), '_');
    for letter in name.rsplit("::").next().unwrap_or_default().chars().take(128) {
        let starts = !last.is_alphanumeric()
            || letter.is_uppercase() && !last.is_uppercase()
            || letter.is_numeric() != last.is_numeric();
        words.extend((starts && letter.is_alphanumeric()).then(String::new));
        words
            .last_mut()
            .filter(|_| letter.is_alphanumeric())
            .into_iter()
            .for_each(|word| word.extend(letter.to_lowercase()));
        last = letter;
    }
    words
}

/// How many keys a name has.
pub const KEYS: usize = 3;

/// A name without its case and its `_`; then without a prefix such as `m_` or `g`; then without another, such as `v`.
pub fn keys(name: &str) -> [String; KEYS] {
    let words = words(name);
    let mut rest = &words[..];
    [0, 1, 2].map(|step| {
        if let [first, after @ ..] = rest
            && step > 0
            && (first.len() == 1 || matches!(&**first, "cb" | "sb"))
            && after.first().is_some_and(|next| !next.starts_with(char::is_numeric))
        {
            rest = after;
        }
        rest.concat()
    })
}

/// A struct's or a buffer's name without the words that only say that it is one. It may be empty.
pub fn stem(name: &str) -> String {
    const PLAIN: &str = "constants constant consts const buffer cbuffer cb ubo data params parameters uniforms uniform gpu cpu shader per";
    let is_telling = |word: &String| word.len() > 1 && !PLAIN.split(' ').any(|plain| plain == word);
    words(name).into_iter().filter(is_telling).collect()
}

/// Whether one of two keys may be short for the other, as `invview` is for `inverseview`, or `offset` for `bluroffset`.
pub fn are_akin(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let mut letters = long.chars();
    let is_cut = short.get(..2) == long.get(..2) && short.chars().all(|letter| letters.any(|own| own == letter));
    short == long || short.len() > 2 && (is_cut || long.ends_with(short))
}

pub fn is_padding(name: &str) -> bool {
    const WORDS: &str = "pad pads padding paddings unused dummy reserved filler spare";
    let words = words(name);
    words.iter().any(|word| WORDS.split(' ').any(|known| known == word))
        || name.starts_with('_') && !name.contains(char::is_alphabetic)
}
