//! SVG's shapes and text, and colours that match the page's.
//!
//! Everything is an attribute: no stylesheet, script or font, so the file shows the same inside an `<img>` and under
//! any Content Security Policy.

use std::fmt::Write;

use crate::base::listing::printable;

pub const INK: &str = "#1a1f2b";
pub const QUIET: &str = "#566073";
pub const LINE: &str = "#c9cfda";
pub const FAULT: &str = "#b42222";
pub const PAPER: &str = "#fff";

/// The height of a line of text.
pub const LEADING: u32 = 15;

/// A size and colour of the fixed-width font, in which the width of any text is known.
#[derive(Clone, Copy)]
pub struct Pen {
    pub size: u32,
    pub colour: &'static str,
    pub bold: bool,
}

impl Pen {
    pub const TITLE: Self = Self { size: 14, colour: INK, bold: true };
    pub const LABEL: Self = Self { size: 12, colour: INK, bold: true };
    pub const TEXT: Self = Self { size: 12, colour: INK, bold: false };
    pub const SMALL: Self = Self { size: 11, colour: QUIET, bold: false };
    pub const FAULT: Self = Self { size: 11, colour: FAULT, bold: true };

    /// At least the width of `text`. Scripts after Cyrillic may be twice as wide.
    pub fn width(self, text: &str) -> u32 {
        let is_wide = |character: char| character > '\u{52f}' && !('\u{2000}'..'\u{2300}').contains(&character);
        let columns: u64 = printable(text).chars().map(|character| 1 + u64::from(is_wide(character))).sum();
        (columns * u64::from(self.size) * 61).div_ceil(100).min(1 << 20) as u32
    }

    /// `text` in lines no wider than `width`, broken between words where there are any.
    pub fn wrap(self, text: &str, width: u32) -> Vec<(Self, String)> {
        let mut lines = Vec::new();
        let (mut line, mut word_start, mut previous) = (String::new(), 0, ' ');
        for character in printable(text).chars() {
            if matches!(previous, ' ' | '_' | '.') || (previous.is_lowercase() && character.is_uppercase()) {
                word_start = line.len();
            }
            let end = line.len();
            line.push(character);
            if end > 0 && character != ' ' && self.width(&line) > width {
                let rest = line.split_off(if word_start > 0 { word_start } else { end });
                lines.push((self, std::mem::replace(&mut line, rest)));
                word_start = 0;
            }
            previous = character;
        }
        lines.extend((!line.is_empty()).then_some((self, line)));
        lines
    }
}

pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The sRGB form of CSS's `oklch(lightness chroma hue)`, by Björn Ottosson's definition of Oklab.
pub fn oklch(lightness: f32, chroma: f32, hue: u32) -> String {
    let (sine, cosine) = (hue as f32).to_radians().sin_cos();
    let (a, b) = (chroma * cosine, chroma * sine);
    let [l, m, s] = [(0.396_338, 0.215_804), (-0.105_561, -0.063_854), (-0.089_484, -1.291_486)]
        .map(|(by_a, by_b): (f32, f32)| (lightness + by_a * a + by_b * b).powi(3));
    let [red, green, blue] =
        [[4.076_742, -3.307_712, 0.230_97], [-1.268_438, 2.609_757, -0.341_319], [-0.004_196, -0.703_419, 1.707_615]]
            .map(|[by_l, by_m, by_s]: [f32; 3]| (by_l * l + by_m * m + by_s * s).clamp(0.0031, 1.0))
            .map(|linear| ((1.055 * linear.powf(1.0 / 2.4) - 0.055) * 255.0).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A rectangle in pixels.
#[derive(Clone, Copy)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Default)]
pub struct Canvas {
    pub body: String,
    /// The top of the space not yet used.
    pub y: u32,
}

impl Canvas {
    pub fn rectangle(&mut self, Area { x, y, width, height }: Area, attributes: &str) {
        let _ = writeln!(self.body, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {attributes}/>"#);
    }

    /// One line of text whose top is at `y`.
    pub fn text(&mut self, x: u32, y: u32, pen: Pen, text: &str) {
        let Pen { size, colour, bold } = pen;
        let weight = if bold { r#" font-weight="700""# } else { "" };
        if !text.is_empty() {
            let (y, text) = (y + size, escaped(text));
            let _ = writeln!(
                self.body,
                r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{weight}>{text}</text>"#
            );
        }
    }

    /// Lines one under another. Returns their height.
    pub fn lines(&mut self, x: u32, y: u32, lines: &[(Pen, String)]) -> u32 {
        for (number, (pen, line)) in (0..).zip(lines) {
            self.text(x, y + number * LEADING, *pen, line);
        }
        lines.len() as u32 * LEADING
    }
}
