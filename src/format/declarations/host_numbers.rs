//! The numbers of C and C++, as MSVC has them on x64.

use super::{Base, Class, Scalar, Type};

/// The words that name a number together, as in `unsigned long long`.
pub(super) fn is_number_word(word: &str) -> bool {
    const WORDS: &str = "unsigned signed char short int long float double bool _Bool wchar_t char8_t char16_t char32_t \
        __int8 __int16 __int32 __int64 _Float16";
    WORDS.split(' ').any(|known| known == word)
}

pub(super) fn number(words: &[&str]) -> Type {
    let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
    let bits = match () {
        () if has(&["char", "char8_t", "__int8", "bool", "_Bool"]) => 8,
        () if has(&["short", "wchar_t", "char16_t", "__int16", "_Float16"]) => 16,
        () if has(&["double", "__int64"]) || words.iter().filter(|word| **word == "long").count() > 1 => 64,
        () => 32,
    };
    let class = match () {
        () if has(&["float", "double", "_Float16"]) => Class::Float,
        () if has(&["bool", "_Bool"]) => Class::Bool,
        () if has(&["unsigned", "wchar_t", "char8_t", "char16_t", "char32_t"]) => Class::Unsigned,
        () => Class::Signed,
    };
    Scalar::new(class, bits).into()
}

pub(super) fn pointer() -> Type {
    Scalar::new(Class::Unsigned, 64).into()
}

pub(super) fn find(name: &str) -> Option<Base> {
    if name == "void" { Some(Base::Void) } else { is_number_word(name).then(|| number(&[name]).base) }
}
