//! A shader in the text of Microsoft's disassembler.

use super::{Declaration, Instruction, Opcode, Operand, Profile, Program, RegisterKind, TextureType, Usage};
use crate::base::{
    limits,
    listing::{Listing, SpanKind},
};

impl Program {
    /// What `fxc /dumpbin` prints, without the source annotations of a debug build.
    pub fn listing(&self) -> Listing {
        let mut out = Listing::default();
        self.write(&mut out, true);
        out
    }

    pub(super) fn write(&self, out: &mut Listing, marks_instructions: bool) {
        self.preshader.iter().for_each(|preshader| preshader.write(out));
        self.constants.iter().for_each(|table| table.write(out));
        out.put(SpanKind::Plain, "    ");
        out.show(SpanKind::Keyword, self.profile);
        out.end_line();
        let mut depth = 0_usize;
        for instruction in &self.instructions {
            let opcode = instruction.opcode;
            if matches!(opcode, Opcode::ELSE | Opcode::ENDIF | Opcode::ENDLOOP | Opcode::ENDREP) {
                depth = depth.saturating_sub(1);
            }
            if marks_instructions {
                out.mark_instruction();
            }
            let indent = 2 + 2 * depth.min(limits::NESTING.max as usize);
            out.show(SpanKind::Plain, format_args!("{:indent$}{} ", "", if instruction.coissued { '+' } else { ' ' }));
            instruction.write(out, self.profile);
            out.end_line();
            if matches!(opcode, Opcode::IF | Opcode::IF_COMPARE | Opcode::ELSE | Opcode::LOOP | Opcode::REP) {
                depth += 1;
            }
        }
        out.end_line();
        self.damage.iter().for_each(|error| out.comment(format_args!("// unreadable: {error}")));
        out.damage.extend(self.damage.clone());
        let (texture, arithmetic) = self.slots();
        let total = texture + arithmetic;
        let split = if texture > 0 { format!(" ({texture} texture, {arithmetic} arithmetic)") } else { String::new() };
        let plural = if total == 1 { "" } else { "s" };
        out.comment(format_args!("// approximately {total} instruction slot{plural} used{split}"));
    }

    /// The texture slots and the arithmetic slots that it takes, as the disassembler counts them.
    pub fn slots(&self) -> (u32, u32) {
        let is_first_model = self.profile.major < 2;
        let counted = self.instructions.iter().filter(|instruction| !instruction.coissued);
        counted.fold((0, 0), |(texture, arithmetic), Instruction { opcode, predicate, .. }| {
            let arithmetic = arithmetic + u32::from(predicate.is_some());
            let slots = u32::from(opcode.facts(self.profile).map_or(0, |facts| facts.slots));
            match *opcode {
                Opcode::TEXLDD => (texture + 1, arithmetic + slots - 1),
                _ if opcode.is_texture() => (texture + slots, arithmetic),
                _ if is_first_model && self.profile.is_pixel => (texture, arithmetic + slots.min(1)),
                Opcode::EXP | Opcode::LOG if is_first_model => (texture, arithmetic + 10),
                Opcode::FRC if is_first_model => (texture, arithmetic + 3),
                _ => (texture, arithmetic + slots),
            }
        })
    }
}

impl Instruction {
    fn write(&self, out: &mut Listing, profile: Profile) {
        if let Some(predicate) = &self.predicate {
            out.put(SpanKind::Plain, "(");
            predicate.spans(&mut |kind, text| out.put(kind, text));
            out.put(SpanKind::Plain, ") ");
        }
        // Microsoft's disassembler takes the predicate of a `break` for a destination, and so prints `p0.x` as `p0.`.
        let misread = self.sources.first().filter(|_| self.opcode == Opcode::BREAK_PREDICATE);
        let misread = misread.map(|source| Operand::destination(source.token, profile));
        let destination = misread.as_ref().or(self.destination.as_ref());
        let name = out.start(SpanKind::Opcode);
        name.push_str(self.mnemonic(profile));
        for suffix in self.suffixes(destination, profile) {
            name.push('_');
            name.push_str(&suffix);
        }
        let mut separators = [" "].into_iter().chain(std::iter::repeat(", "));
        let sources = self.sources.iter().skip(misread.iter().len());
        for (operand, separator) in destination.into_iter().chain(sources).zip(&mut separators) {
            out.put(SpanKind::Plain, separator);
            operand.spans(&mut |kind, text| out.put(kind, text));
        }
        for (&word, separator) in self.words.iter().zip(separators) {
            out.put(SpanKind::Plain, separator);
            match self.opcode {
                Opcode::DEF => out.put(SpanKind::Number, &general(f32::from_bits(word).into(), 9)),
                Opcode::DEFI => out.show(SpanKind::Number, word as i32),
                Opcode::DEFB => out.show(SpanKind::Keyword, word != 0),
                _ => out.show(SpanKind::Number, format_args!("{word:#010x}")),
            }
        }
    }

    fn suffixes(&self, destination: Option<&Operand>, profile: Profile) -> Vec<std::borrow::Cow<'static, str>> {
        let mut suffixes = Vec::new();
        if matches!(self.opcode, Opcode::IF_COMPARE | Opcode::BREAK_COMPARE | Opcode::SETP) {
            let comparison = usize::from(self.controls & 7).wrapping_sub(1);
            suffixes.extend(["gt", "eq", "ge", "lt", "ne", "le"].get(comparison).map(|&name| name.into()));
        }
        let Some(destination) = destination else { return suffixes };
        if let Some(Declaration { usage, index, texture }) = self.declaration {
            if destination.kind == RegisterKind::SAMPLER {
                suffixes.extend((texture != TextureType::UNKNOWN).then(|| texture.name().unwrap_or("unknown").into()));
            } else if !profile.is_pixel || (usage, index) != (Usage::POSITION, 0) {
                let name = usage.name().unwrap_or("unknown").to_ascii_lowercase();
                suffixes.push(if index == 0 { name } else { format!("{name}{index}") }.into());
            }
        }
        match destination.shift {
            shift @ 1..=3 => suffixes.push(format!("x{}", 1 << shift).into()),
            shift @ -3..=-1 => suffixes.push(format!("d{}", 1 << -shift).into()),
            _ => {}
        }
        suffixes.extend(super::ResultModifiers(destination.result.0 & 7).names());
        suffixes
    }
}

/// A number as `%g` prints it in Microsoft's C library, with three digits in an exponent.
pub(super) fn general(value: f64, digits: usize) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if !value.is_finite() {
        let is_indefinite = value.to_bits() == 0xfff8 << 48;
        let name = if value.is_infinite() {
            "INF"
        } else if is_indefinite {
            "IND"
        } else {
            "QNAN"
        };
        return format!("{sign}1.#{name}");
    }
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse().unwrap_or(0) {
        exponent if (-4..digits as i32).contains(&exponent) => {
            trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent) as usize))
        }
        exponent => format!("{}e{exponent:+04}", trimmed(mantissa)),
    }
}
