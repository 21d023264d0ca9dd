//! HLSL's root signature language, read. It takes more than DXC does, and says where.

use super::{
    AddressMode, BorderColor, Comparison, Filter, Parameter, ParameterKind, Range, RangeFlags, RangeKind,
    RootDescriptorFlags, RootFlags, RootSignature, RootSignatureVersion, SamplerFlags, StaticSampler, Visibility,
    names::prefix,
    spelling::{Remark, Spelling},
};
use crate::{
    base::{Error, d3d::ResourceClass, limits::ROOT_ITEMS},
    format::preprocessor::lexemes,
};

pub(super) enum Fault {
    At(Remark),
    Limit(Error),
}

type Result<T> = std::result::Result<T, Fault>;

struct Token<'a> {
    text: &'a str,
    offset: usize,
}

const SAMPLER_FLAGS: &str = "flags on a static sampler, which are of version 1.2";

type Names = &'static [(u32, &'static str)];

struct Parser<'a> {
    spelling: &'a Spelling,
    tokens: Vec<Token<'a>>,
    /// The position of the next token.
    at: usize,
    items: u64,
    /// What DXC refuses: the first of each kind.
    refused: Vec<Remark>,
}

fn lookup(names: Names, prefix: &str, word: &str) -> Option<u32> {
    let name = word.get(prefix.len()..).filter(|_| word.to_ascii_uppercase().starts_with(prefix))?;
    names.iter().find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.0)
}

fn integer(word: &str) -> Option<u32> {
    match word.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).map_or("", |token| token.text)
    }

    /// A remark on the token with this position.
    fn remark(&self, at: usize, message: &str) -> Remark {
        let end = self.tokens.last().map_or(0, |last| last.offset + last.text.len());
        let offset = self.tokens.get(at).map_or(end, |token| token.offset);
        (self.spelling.position(offset), message.into())
    }

    fn error(&self, at: usize, message: &str) -> Fault {
        Fault::At(self.remark(at, message))
    }

    /// Notes that DXC refuses the token just taken, if it does.
    fn refuse(&mut self, is_refused: bool, what: &str) {
        if is_refused && self.refused.iter().all(|known| known.1 != what) {
            self.refused.push(self.remark(self.at.saturating_sub(1), what));
        }
    }

    fn expected(&self, what: &str) -> Fault {
        let found: String = self.peek().chars().take(60).collect();
        let found = if found.is_empty() { "the text ends".into() } else { format!("found {found}") };
        self.error(self.at, &format!("expected {what}, but {found}"))
    }

    /// Takes the next token, if `read` makes something of it.
    fn take<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let value = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.at += 1;
        Ok(value)
    }

    fn skip(&mut self, word: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(word);
        self.at += usize::from(found);
        found
    }

    fn mark(&mut self, mark: &str) -> Result<()> {
        self.take(mark, |word| (word == mark).then_some(()))
    }

    fn number(&mut self) -> Result<u32> {
        self.integer("a whole number below 2^32")
    }

    fn integer(&mut self, what: &str) -> Result<u32> {
        let is_hexadecimal = self.peek().contains(['x', 'X']);
        let number = self.take(what, integer)?;
        self.refuse(is_hexadecimal, "a hexadecimal number. Write it in decimal");
        Ok(number)
    }

    /// A number, or the word that stands for none.
    fn number_or(&mut self, word: &str) -> Result<Option<u32>> {
        if self.skip(word) {
            return Ok(None);
        }
        self.integer(&format!("a whole number or {word}")).map(|number| (number != u32::MAX).then_some(number))
    }

    fn float(&mut self) -> Result<f32> {
        let word = self.peek();
        let digits = if word.parse::<f32>().is_ok() { word } else { word.trim_end_matches(['f', 'F']) };
        let value = self.take("a number", |_| digits.parse().ok())?;
        let fits = digits.parse::<f64>().is_ok_and(|wide| wide.abs() <= f32::MAX.into());
        self.refuse(!fits, "a number that is no finite float. The largest is 3.402823466e+38");
        Ok(value)
    }

    fn named<T: From<u32>>(&mut self, names: Names, prefix: &str) -> Result<T> {
        let example = names.get(1).map_or("", |row| row.1).to_ascii_uppercase();
        let read = |word| lookup(names, prefix, word).or_else(|| integer(word));
        let is_number = integer(self.peek()).is_some();
        let value = self.take(&format!("a value such as {prefix}{example}"), read)?;
        self.refuse(is_number, "a number in place of a name");
        self.refuse(prefix == prefix::COMPARISON && value == 0, "COMPARISON_NONE");
        Ok(value.into())
    }

    fn flags<T: From<u32>>(&mut self, names: Names) -> Result<T> {
        let what = format!("0 or a flag such as {}", names.first().map_or("", |row| row.1));
        let (mut mask, start) = (0, self.at);
        loop {
            let number = integer(self.peek());
            mask |= self.take(&what, |word| lookup(names, "", word).map(|bit| 1 << bit).or_else(|| integer(word)))?;
            let is_alone = self.at == start + 1 && self.peek() != "|";
            self.refuse(number.is_some_and(|number| number != 0 || !is_alone), "a number for flags, but for a lone 0");
            if !self.skip("|") {
                return Ok(mask.into());
            }
        }
    }

    /// Items in parentheses, with commas between them.
    fn list(&mut self, item: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.items += 1;
        ROOT_ITEMS.check(self.items).map_err(Fault::Limit)?;
        self.mark("(")?;
        self.refuse(self.peek() == ")", "empty parentheses");
        while !self.skip(")") {
            item(self)?;
            if !self.skip(",") {
                return self.take(", or )", |word| (word == ")").then_some(()));
            }
            self.refuse(self.peek() == ")", "a trailing comma before )");
        }
        Ok(())
    }

    /// A register and `name = value` pairs in any order. `set` reads the value of one of `names`.
    fn arguments(
        &mut self,
        class: ResourceClass,
        names: &[&str],
        set: &mut dyn FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<u32> {
        let (start, letter) = (self.at - 1, class.letter());
        let (mut register, mut seen) = (None, Vec::new());
        self.list(&mut |parser| {
            let word = parser.peek().to_ascii_lowercase();
            let number = word.strip_prefix(letter).and_then(|digits| digits.parse().ok());
            let name = names.iter().copied().find(|name| name.eq_ignore_ascii_case(&word));
            let Some(name) = name.or(number.map(|_| "the register")) else {
                return Err(parser.expected(&format!("a {letter} register or one of {}", names.join(", "))));
            };
            if seen.contains(&name) {
                return Err(parser.error(parser.at, &format!("{name} is given twice")));
            }
            seen.push(name);
            let is_capital = number.is_some() && !parser.peek().starts_with(letter);
            parser.at += 1;
            parser.refuse(is_capital, "a register with a capital letter");
            parser.refuse(word.contains('+'), "a register with a sign");
            parser
                .refuse(name == "flags" && class == ResourceClass::Sampler && names.contains(&"filter"), SAMPLER_FLAGS);
            register = register.or(number);
            if number.is_some() { Ok(()) } else { parser.mark("=").and_then(|()| set(parser, name)) }
        })?;
        if names.contains(&"num32BitConstants") && !seen.contains(&"num32BitConstants") {
            return Err(self.error(start, "num32BitConstants is missing"));
        }
        register.ok_or_else(|| self.error(start, &format!("a register such as {letter}0 is missing")))
    }

    fn visibility(&mut self) -> Result<Visibility> {
        self.named(Visibility::NAMES, prefix::VISIBILITY)
    }

    fn range(&mut self) -> Result<Range> {
        let read =
            |word| Some(RangeKind(lookup(RangeKind::NAMES, "", word)?)).and_then(|kind| Some((kind, kind.class()?)));
        let (kind, class) = self.take("CBV, SRV, UAV, Sampler or visibility", read)?;
        let mut range = Range { kind, ..Range::default() };
        range.register =
            self.arguments(class, &["numDescriptors", "space", "offset", "flags"], &mut |parser, name| {
                match name {
                    "numDescriptors" => range.count = parser.number_or("unbounded")?,
                    "space" => range.space = parser.number()?,
                    "offset" => range.offset = parser.number_or("DESCRIPTOR_RANGE_OFFSET_APPEND")?,
                    _ => range.flags = parser.flags(RangeFlags::NAMES)?,
                }
                Ok(())
            })?;
        Ok(range)
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let what = "RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler";
        let kind = ParameterKind(self.take(what, |word| lookup(ParameterKind::NAMES, "", word))?);
        let mut parameter = Parameter { kind, ..Parameter::default() };
        let Some(class) = kind.class() else {
            let mut has_visibility = false;
            self.list(&mut |parser| {
                if parser.skip("visibility") {
                    parser.refuse(std::mem::replace(&mut has_visibility, true), "a table's visibility given twice");
                    parameter.visibility = parser.mark("=").and_then(|()| parser.visibility())?;
                } else {
                    parameter.ranges.push(parser.range()?);
                }
                Ok(())
            })?;
            return Ok(parameter);
        };
        let own = if kind == ParameterKind::CONSTANTS { "num32BitConstants" } else { "flags" };
        parameter.register = self.arguments(class, &[own, "space", "visibility"], &mut |parser, name| {
            match name {
                "space" => parameter.space = parser.number()?,
                "visibility" => parameter.visibility = parser.visibility()?,
                "flags" => parameter.flags = parser.flags(RootDescriptorFlags::NAMES)?,
                _ => parameter.constants = parser.number()?,
            }
            Ok(())
        })?;
        Ok(parameter)
    }

    fn sampler(&mut self) -> Result<StaticSampler> {
        let names: Vec<&str> = "filter addressU addressV addressW mipLODBias maxAnisotropy comparisonFunc borderColor \
            minLOD maxLOD space visibility flags"
            .split(' ')
            .collect();
        let mut sampler = StaticSampler::default();
        sampler.register = self.arguments(ResourceClass::Sampler, &names, &mut |parser, name| {
            let [u, v, w] = &mut sampler.address;
            match name {
                "filter" => sampler.filter = parser.named(Filter::NAMES, prefix::FILTER)?,
                "addressU" => *u = parser.named(AddressMode::NAMES, prefix::ADDRESS)?,
                "addressV" => *v = parser.named(AddressMode::NAMES, prefix::ADDRESS)?,
                "addressW" => *w = parser.named(AddressMode::NAMES, prefix::ADDRESS)?,
                "mipLODBias" => sampler.mip_lod_bias = parser.float()?,
                "maxAnisotropy" => sampler.max_anisotropy = parser.number()?,
                "comparisonFunc" => sampler.comparison = parser.named(Comparison::NAMES, prefix::COMPARISON)?,
                "borderColor" => sampler.border_color = parser.named(BorderColor::NAMES, prefix::BORDER)?,
                "minLOD" => sampler.min_lod = parser.float()?,
                "maxLOD" => sampler.max_lod = parser.float()?,
                "space" => sampler.space = parser.number()?,
                "visibility" => sampler.visibility = parser.visibility()?,
                _ => sampler.flags = parser.flags(SamplerFlags::NAMES)?,
            }
            Ok(())
        })?;
        Ok(sampler)
    }

    fn root_signature(&mut self) -> Result<RootSignature> {
        let (mut root, mut flags) = (RootSignature::default(), None);
        // An empty string is an empty root signature, but no text at all is a mistake.
        let mut more = !self.tokens.is_empty() || self.spelling.is_bare;
        while more {
            if self.skip("RootFlags") {
                if flags.is_some() {
                    return Err(self.error(self.at - 1, "RootFlags is given twice"));
                }
                flags = Some(RootFlags(0));
                let first = self.at + 1;
                self.list(&mut |parser| {
                    if parser.at != first {
                        return Err(parser.error(parser.at - 1, "flags are joined by |, and not by a comma"));
                    }
                    parser.flags(RootFlags::NAMES).map(|found| flags = Some(found))
                })?;
            } else if self.skip("StaticSampler") {
                root.static_samplers.push(self.sampler()?);
            } else {
                root.parameters.push(self.parameter()?);
            }
            if self.at < self.tokens.len() {
                self.take("a comma", |word| (word == ",").then_some(()))?;
            }
            more = self.at < self.tokens.len();
        }
        root.flags = flags.unwrap_or_default() | if self.spelling.is_local { RootFlags::LOCAL } else { RootFlags(0) };
        if root.static_samplers.iter().any(|sampler| sampler.flags.0 != 0) {
            root.version = RootSignatureVersion::V1_2;
        }
        Ok(root)
    }
}

/// The words and marks of the language, and where the first comment is.
fn tokens(text: &str) -> (Vec<Token<'_>>, Option<usize>) {
    let is_word = |token: &str| token.starts_with(|c: char| c.is_alphanumeric() || "_.+-".contains(c));
    let (mut tokens, mut comment, mut end) = (Vec::<Token<'_>>::new(), None, 0);
    for lexeme in lexemes(text) {
        comment = comment.or_else(|| Some(end + text.get(end..lexeme.offset)?.find('/')?));
        end = lexeme.offset + lexeme.text.len();
        match tokens.last_mut().filter(|last| !lexeme.has_space && is_word(last.text) && is_word(lexeme.text)) {
            // A sign belongs to its number.
            Some(last) => last.text = text.get(last.offset..end).unwrap_or_default(),
            None => tokens.push(Token { text: lexeme.text, offset: lexeme.offset }),
        }
    }
    (tokens, comment.or_else(|| Some(end + text.get(end..)?.find('/')?)))
}

/// The root signature, and what DXC refuses of it.
pub(super) fn root_signature(spelling: &Spelling) -> Result<(RootSignature, Vec<Remark>)> {
    let (tokens, comment) = tokens(&spelling.text);
    let refused = Vec::from_iter(comment.map(|at| (spelling.position(at), "a comment inside the string".into())));
    let mut parser = Parser { spelling, tokens, at: 0, items: 0, refused };
    let root = parser.root_signature()?;
    Ok((root, parser.refused))
}
