//! What a mangled symbol says about types and LLVM does not: signs, and which parameters are references.

use crate::base::limits::deeper;

/// One type in a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mangled {
    /// Whether it is, or is made of, signed integers.
    pub is_signed: bool,
    pub is_bool: bool,
    pub is_reference: bool,
    /// The length of a vector, or the rows of a matrix.
    pub length: u32,
    /// The columns of a matrix.
    pub columns: u32,
}

struct Parser<'t> {
    rest: &'t str,
    /// What a digit stands for among names, and among parameters.
    names: Vec<Mangled>,
    parameters: Vec<Mangled>,
}

/// The type of a variable, or the result and then the parameters of a function, as far as they can be read.
pub(crate) fn mangled_types(symbol: &str) -> Vec<Mangled> {
    let Some(rest) = symbol.trim_start_matches('\u{1}').strip_prefix('?') else { return Vec::new() };
    let (mut parser, mut types) = (Parser { rest, names: Vec::new(), parameters: Vec::new() }, Vec::new());
    if parser.name(0).is_some() && (parser.eat("YA") || parser.eat("3")) {
        while let (before, Some(found)) = (parser.rest.len(), parser.ty(0)) {
            parser.parameters.extend((!types.is_empty() && before - parser.rest.len() > 1).then_some(found));
            types.push(found);
        }
    }
    types
}

impl Parser<'_> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn digit(&mut self) -> Option<usize> {
        let digit = self.rest.chars().next()?.to_digit(10)?;
        self.rest = self.rest.get(1..)?;
        Some(digit as usize)
    }

    fn word(&mut self) -> Option<&str> {
        let word;
        (word, self.rest) = self.rest.split_once('@')?;
        Some(word)
    }

    fn number(&mut self) -> Option<u32> {
        let nibbles =
            |word: &str| word.bytes().fold(0, |sum: u32, letter| sum << 4 | u32::from(letter.wrapping_sub(b'A') & 15));
        self.digit().map(|digit| digit as u32 + 1).or_else(|| self.word().map(nibbles))
    }

    /// A name with its namespaces.
    fn name(&mut self, depth: u32) -> Option<Mangled> {
        let mut first = None;
        while !self.eat("@") {
            let part = match self.digit() {
                Some(digit) => self.names.get(digit).copied().unwrap_or_default(),
                None => {
                    let part =
                        if self.eat("?$") { self.template(depth)? } else { self.word().map(|_| Mangled::default())? };
                    self.names.push(part);
                    part
                }
            };
            first.get_or_insert(part);
        }
        first
    }

    fn template(&mut self, depth: u32) -> Option<Mangled> {
        let is_numeric = matches!(self.word()?, "vector" | "matrix");
        let (outer, mut found) = (std::mem::replace(&mut self.names, vec![Mangled::default()]), Mangled::default());
        while !self.eat("@") {
            if !self.eat("$0") {
                found = self.ty(depth)?;
            } else if found.length == 0 {
                found.length = self.number()?;
            } else {
                found.columns = self.number()?;
            }
        }
        self.names = outer;
        Some(if is_numeric { found } else { Mangled::default() })
    }

    fn ty(&mut self, depth: u32) -> Option<Mangled> {
        let (depth, plain) = (deeper(depth).ok()?, Mangled::default());
        let mut is_any = |starts: &[&str]| starts.iter().any(|start| self.eat(start));
        if is_any(&["AIA", "AA"]) {
            Some(Mangled { is_reference: true, ..self.ty(depth)? })
        } else if is_any(&["?A", "?B", "PA", "PB", "QA", "QB", "$$CA", "$$CB", "$$B"]) {
            self.ty(depth)
        } else if is_any(&["H", "F", "J", "_J", "$i16@", "$min16i@", "$min12i@"]) {
            Some(Mangled { is_signed: true, ..plain })
        } else if is_any(&["X", "M", "N", "I", "G", "K", "_K"]) {
            Some(plain)
        } else if is_any(&["U", "V", "W4"]) {
            self.name(depth)
        } else if self.eat("_N") {
            Some(Mangled { is_bool: true, ..plain })
        } else if self.eat("$") {
            self.word().map(|_| plain)
        } else if self.eat("Y") {
            (0..self.number()?).try_for_each(|_| self.number().map(drop))?;
            // An array that is passed `out` or `inout` is no reference, and its elements have a qualifier instead.
            let is_reference = depth == 1 && self.rest.starts_with("$$CA");
            Some(Mangled { is_reference, ..self.ty(depth)? })
        } else {
            let digit = self.digit()?;
            self.parameters.get(digit).copied()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each type as `int`, `bool` or `_` for any other, with its size, and `&` if it is a reference.
    fn spelled(symbol: &str) -> String {
        let word = |ty: Mangled| {
            let scalar = [(ty.is_signed, "int"), (ty.is_bool, "bool")].into_iter().find(|pair| pair.0);
            let size = [ty.length, ty.columns].into_iter().filter(|&size| size > 0).map(|size| size.to_string());
            let reference = if ty.is_reference { "&" } else { "" };
            format!("{}{}{reference}", scalar.map_or("_", |pair| pair.1), Vec::from_iter(size).join("x"))
        };
        Vec::from_iter(mangled_types(symbol).into_iter().map(word)).join(" ")
    }

    /// Symbols from the fixtures' listings, with the declarations in their source.
    const SYMBOLS: [(&str, &str, &str); 15] = [
        ("?adjust@@YAXY01$$CAMM@Z", "void adjust(inout float[2], float)", "_ _& _"),
        ("?Run@@YAMH@Z", "float Run(int)", "_ int"),
        ("?Pick@@YAMY02MI@Z", "float Pick(float[3], uint)", "_ _ _"),
        ("?Rotate@@YAXAIAV?$vector@M$01@@M@Z", "void Rotate(inout float2, float)", "_ _2& _"),
        ("?Bend@@YA?AV?$vector@M$02@@V1@I@Z", "float3 Bend(float3, uint)", "_3 _3 _"),
        ("?Advance@@YA?AURay@@U1@I@Z", "Ray Advance(Ray, uint)", "_ _ _"),
        ("?Shade@@YA?AV?$vector@M$02@@USurface@@V1@1@Z", "float3 Shade(Surface, float3, float3)", "_3 _ _3 _3"),
        (
            "?Compare@@YA?AV?$vector@_N$02@@V?$vector@M$02@@V?$vector@H$02@@UEmpty@@@Z",
            "bool3 Compare(float3, int3, Empty)",
            "bool3 _3 int3 _",
        ),
        (
            "?Imported@@YA?AV?$vector@M$03@@V1@URay@@AIA_N@Z",
            "float4 Imported(float4, inout Ray, out bool)",
            "_4 _4 _ bool&",
        ),
        (
            "?Turn@@YA?AV?$matrix@M$01$01@@V1@V?$matrix@M$01$02@@@Z",
            "float2x2 Turn(float2x2, float2x3)",
            "_2x2 _2x2 _2x3",
        ),
        (
            "?Widen@@YA?AV?$vector@N$01@@V?$vector@$f16@$01@@V?$vector@F$01@@_K@Z",
            "double2 Widen(half2, int16_t2, uint64_t)",
            "_2 _2 int2 _",
        ),
        ("?Signed@@3PAHA", "int Signed[4]", "int"),
        ("?Unsigned@@3PAY01$$CAIA.1dim", "uint Unsigned[2][2]", "_"),
        ("?Done@@3_NA", "bool Done", "bool"),
        ("?Bones@@3V?$StructuredBuffer@V?$matrix@M$02$03@@@@A", "StructuredBuffer<float3x4> Bones", "_"),
    ];

    #[test]
    fn symbols_give_the_types_of_their_declarations() {
        for (symbol, declaration, expected) in SYMBOLS {
            assert_eq!(spelled(&format!("\u{1}{symbol}")), expected, "{declaration}");
        }
    }

    #[test]
    fn a_symbol_that_is_cut_gives_only_its_first_types() {
        for (symbol, ..) in SYMBOLS {
            let whole = mangled_types(symbol);
            assert!((0..symbol.len()).all(|end| whole.starts_with(&mangled_types(&symbol[..end]))), "{symbol}");
        }
    }

    #[test]
    fn other_names_give_none() {
        for symbol in ["main", "?", "?f@@YAé", "?f@@YA9", &format!("?f@@YA{}H", "PA".repeat(100_000))] {
            assert_eq!(mangled_types(symbol), []);
        }
    }
}
