//! One random source, with the command that builds it in its first line.

use fastrand::Rng;

pub struct Case {
    pub rng: Rng,
    pub is_fxc: bool,
    /// Whether it has minimum precision and 64 bits.
    pub is_wild: bool,
    pub has_16_bits: bool,
    pub has_bit_fields: bool,
    pub has_constant_buffer: bool,
    names: u32,
    text: String,
}

impl Case {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn name(&mut self, start: &str) -> String {
        self.names += 1;
        format!("{start}{}", self.names)
    }

    pub fn line(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }
}

/// An odd seed gives a source for FXC.
pub fn source(seed: u64) -> String {
    let (mut rng, is_fxc) = (Rng::with_seed(seed), seed % 2 == 1);
    let [is_wild, is_row_major, is_narrow, is_optimized, is_newer] = [2, 5, 4, 3, 2].map(|odds| rng.u32(..odds) == 0);
    let mut case = Case {
        rng,
        is_fxc,
        is_wild,
        has_16_bits: is_narrow && !is_fxc,
        has_bit_fields: is_newer && !is_fxc,
        has_constant_buffer: is_newer || !is_fxc,
        names: 0,
        text: String::new(),
    };
    let stage = case.pick(&["vs", "vs", "ps", "ps", "gs", "hs", "ds", if is_fxc { "ps" } else { "ms" }]);
    let mut command = match (is_fxc, is_newer) {
        (true, _) => format!("// fxc -T {stage}_5_{}", u8::from(is_newer)),
        (_, true) => format!("// dxc -T {stage}_6_6 -HV 2021"),
        _ => format!("// dxc -T {stage}_6_5 -HV 2018"),
    };
    let flags = [
        (is_row_major, " -Zpr"),
        (case.has_16_bits, " -enable-16bit-types"),
        (is_optimized && !is_fxc, " -pack-optimized"),
    ];
    command.extend(flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1));
    case.line(command + " -E main");
    let value = case.buffers();
    case.entry(stage, &value);
    case.text
}
