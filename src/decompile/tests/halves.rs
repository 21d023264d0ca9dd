//! The 16-bit floats, against IEEE 754.

use crate::model::ir::Scalar;

const HALF: Scalar = Scalar::Float(16);
const INFINITY: u64 = 0x7c00;
const SIGN: u64 = 0x8000;

#[test]
fn every_half_has_its_value_and_is_nearest_to_it() {
    for bits in 0..=0xffff {
        let (size, value) = (bits & !SIGN, HALF.real(bits));
        // The same fields in a float, whose exponent has a bias that is larger by 112.
        let widened = f64::from(f32::from_bits((((bits & SIGN) << 16) | (size << 13)) as u32)) * 2f64.powi(112);
        if size > INFINITY {
            assert!(value.is_nan() && HALF.nearest(value) & !SIGN > INFINITY, "{bits:#x}");
            continue;
        }
        let expected = if size == INFINITY { f64::INFINITY.copysign(widened) } else { widened };
        assert_eq!((value.to_bits(), HALF.nearest(value)), (expected.to_bits(), bits), "{bits:#x}");
    }
}

#[test]
fn a_number_between_two_halves_takes_the_nearer_or_the_even_one() {
    for (low, sign) in (0..INFINITY).flat_map(|low| [(low, 0), (low, SIGN)]) {
        let high = if low + 1 == INFINITY { 65536.0 } else { HALF.real(low + 1) };
        let middle = (HALF.real(low) + high) / 2.0;
        let found =
            [middle.next_down(), middle, middle.next_up()].map(|x| HALF.nearest(if sign == 0 { x } else { -x }));
        assert_eq!(found, [low, low + low % 2, low + 1].map(|bits| bits | sign), "{low:#x}");
    }
    let beyond = [1e5, 131072.0, f64::MAX, -1e300, f64::MIN_POSITIVE, -5e-324];
    assert_eq!(beyond.map(|x| HALF.nearest(x)), [INFINITY, INFINITY, INFINITY, INFINITY | SIGN, 0, SIGN]);
}
