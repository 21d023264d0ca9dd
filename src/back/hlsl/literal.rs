//! The shortest literal with a constant's bits.

use crate::model::ir::Scalar;

pub fn scalar_name(scalar: Scalar, native_16_bit: bool) -> &'static str {
    match (scalar, native_16_bit) {
        (Scalar::Bool, _) => "bool",
        (Scalar::Float(16), true) => "half",
        (Scalar::Float(16), false) => "min16float",
        (Scalar::Float(64), _) => "double",
        (Scalar::Float(_), _) => "float",
        (Scalar::Int(16), true) => "int16_t",
        (Scalar::Int(16), false) => "min16int",
        (Scalar::Int(64), _) => "int64_t",
        (Scalar::Int(_), _) => "int",
        (Scalar::Uint(16), true) => "uint16_t",
        (Scalar::Uint(16), false) => "min16uint",
        (Scalar::Uint(64), _) => "uint64_t",
        (Scalar::Uint(_), _) => "uint",
        (Scalar::Void | Scalar::Object, _) => "void",
    }
}

/// A mask reads better in hexadecimal.
pub fn literal(ty: Scalar, bits: u64, is_mask: bool) -> String {
    let number = ty.signed(bits);
    match ty {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Float(_) => float(ty, bits),
        Scalar::Int(32) if number == i64::from(i32::MIN) => "int(0x80000000)".into(),
        Scalar::Int(64) if number == i64::MIN => "int64_t(0x8000000000000000)".into(),
        Scalar::Int(width) if number < 0 || !is_mask => {
            format!("{number}{}", if width == 64 && i32::try_from(number).is_err() { "ll" } else { "" })
        }
        _ => {
            let suffix = match bits {
                0x1_0000_0000.. => {
                    if ty.sign() == Some(true) {
                        "ll"
                    } else {
                        "ull"
                    }
                }
                0x8000_0000.. if ty.bits() == 32 => "u",
                _ => "",
            };
            let (decimal, hex) = (bits.to_string(), format!("{bits:#x}"));
            let variety = |text: &str| text.as_bytes().chunk_by(|a, b| a == b).count();
            (if is_mask && bits > 15 || bits > 0xffff && variety(&hex) < variety(&decimal) { hex } else { decimal })
                + suffix
        }
    }
}

fn float(ty: Scalar, bits: u64) -> String {
    let value = ty.real(bits);
    if !value.is_finite() {
        return match ty.bits() {
            64 => format!("asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
            _ if value.is_infinite() => if value > 0.0 { "1.#INF" } else { "-1.#INF" }.into(),
            32 => format!("asfloat({bits:#x}u)"),
            _ => "asfloat(0x7fc00000u)".into(),
        };
    }
    // The compiler reads a literal as a double, and rounds that.
    let rounded = (0..17).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
    let short = rounded.into_iter().find(|&short| ty.nearest(short) == bits).unwrap_or(value);
    let (plain, scientific) = (format!("{short:?}"), format!("{short:e}"));
    let whole = format!("{value:?}");
    let text = if whole.len() <= plain.len() { whole } else { plain };
    (if scientific.len() + 3 < text.len() { scientific } else { text }) + if ty.bits() == 64 { "L" } else { "" }
}
