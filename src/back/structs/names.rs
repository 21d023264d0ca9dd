//! Turns names from a file into identifiers.

use std::collections::BTreeMap;

use super::Language;

/// Keywords, the types that the output uses, and macros of common compilers and headers.
const CPP: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false float for \
    friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private \
    protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned using \
    virtual void volatile while xor xor_eq std NULL offsetof errno linux unix i386 near far small interface \
    _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Pragma _Static_assert _DEBUG _GNU_SOURCE _LP64 _WIN32 _WIN64";

/// Keywords of every edition, and the names that the output uses.
const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield core f32 f64 i16 i32 i64 u8 u16 u32 u64";

fn is_reserved(name: &str, language: Language) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    let (words, in_headers) = match language {
        Language::Rust => (RUST, false),
        Language::Cpp => (
            CPP,
            ends(&["_t"]) && starts(&["int", "uint", "size_", "ptrdiff_", "wchar_", "max_align_", "nullptr_"])
                || ends(&["_MIN", "_MAX", "_WIDTH"])
                    && starts(&["INT", "UINT", "SIZE_", "PTRDIFF_", "WCHAR_", "WINT_", "SIG_"]),
        ),
    };
    in_headers || words.split(' ').any(|word| word == name)
}

/// The identifiers of one scope, each with the last number that was tried after it.
pub(super) struct Scope(Language, BTreeMap<String, u32>);

impl Scope {
    pub fn new(language: Language) -> Self {
        Self(language, BTreeMap::new())
    }

    /// An identifier as like `wanted` as can be, which no earlier call gave.
    pub fn claim(&mut self, wanted: &str) -> String {
        let words = wanted.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_");
        // Names that start with two underscores are the compiler's.
        stem.drain(..stem.bytes().take_while(|&byte| byte == b'_').count().saturating_sub(1));
        match stem.as_bytes() {
            [] | [b'_'] => stem = "unnamed".into(),
            [b'0'..=b'9', ..] => stem.insert(0, '_'),
            _ if is_reserved(&stem, self.0) => stem.push('_'),
            _ => {}
        }
        let mut name = stem.clone();
        while self.1.contains_key(&name) {
            let number = self.1.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{}_{number}", stem.trim_end_matches('_'));
        }
        self.1.insert(name.clone(), 1);
        name
    }
}
