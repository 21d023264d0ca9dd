//! Hashes four containers at once. Each step of MD5 and of FNV waits for the last, so one container leaves most of a
//! processor idle.
//!
//! MD5 runs in vector lanes, as RFC 1321 defines it. FNV needs a 64-bit product, and runs beside it in plain registers.

use wide::u32x4;

use super::{
    MAGIC,
    digest::{HASHED_FROM, Head},
};
use crate::base::fnv::Fnv;

const LANES: usize = 4;

/// For each step, the fraction of the sine of its number, from 1.
const SINES: [u32; 64] = [
    0xd76a_a478,
    0xe8c7_b756,
    0x2420_70db,
    0xc1bd_ceee,
    0xf57c_0faf,
    0x4787_c62a,
    0xa830_4613,
    0xfd46_9501,
    0x6980_98d8,
    0x8b44_f7af,
    0xffff_5bb1,
    0x895c_d7be,
    0x6b90_1122,
    0xfd98_7193,
    0xa679_438e,
    0x49b4_0821,
    0xf61e_2562,
    0xc040_b340,
    0x265e_5a51,
    0xe9b6_c7aa,
    0xd62f_105d,
    0x0244_1453,
    0xd8a1_e681,
    0xe7d3_fbc8,
    0x21e1_cde6,
    0xc337_07d6,
    0xf4d5_0d87,
    0x455a_14ed,
    0xa9e3_e905,
    0xfcef_a3f8,
    0x676f_02d9,
    0x8d2a_4c8a,
    0xfffa_3942,
    0x8771_f681,
    0x6d9d_6122,
    0xfde5_380c,
    0xa4be_ea44,
    0x4bde_cfa9,
    0xf6bb_4b60,
    0xbebf_bc70,
    0x289b_7ec6,
    0xeaa1_27fa,
    0xd4ef_3085,
    0x0488_1d05,
    0xd9d4_d039,
    0xe6db_99e5,
    0x1fa2_7cf8,
    0xc4ac_5665,
    0xf429_2244,
    0x432a_ff97,
    0xab94_23a7,
    0xfc93_a039,
    0x655b_59c3,
    0x8f0c_cc92,
    0xffef_f47d,
    0x8584_5dd1,
    0x6fa8_7e4f,
    0xfe2c_e6e0,
    0xa301_4314,
    0x4e08_11a1,
    0xf753_7e82,
    0xbd3a_f235,
    0x2ad7_d2bb,
    0xeb86_d391,
];

type Block = [u8; 64];

/// Takes one block into each lane.
#[inline(always)]
fn take(state: &mut [u32x4; 4], fnv: &mut [[u64; 2]; LANES], blocks: [&Block; LANES]) {
    let word = |at: usize| blocks.map(|block| block.as_chunks().0.get(at).copied().map_or(0, u32::from_le_bytes));
    let words: [u32x4; 16] = std::array::from_fn(|at| word(at).into());
    let [mut a, mut b, mut c, mut d] = *state;
    macro_rules! rounds {
        ($($first:literal: $mix:expr, |$step:ident| $word:expr, [$($shift:literal),*];)*) => {$(
            for four in 0..4 {
                let mut $step: usize = $first + 4 * four;
                $(
                    let (word, sine) = (words.get($word % 16), SINES.get($step));
                    let sum = a + word.copied().unwrap_or_default() + u32x4::splat(sine.map_or(0, |own| *own)) + $mix;
                    (a, b, c, d) = (d, b + (sum << $shift | sum >> (32 - $shift)), b, c);
                    for (hashes, block) in fnv.iter_mut().zip(blocks) {
                        *hashes = Fnv::step(*hashes, block.get($step).map_or(0, |own| *own));
                    }
                    $step += 1;
                )*
                let _ = $step;
            }
        )*};
    }
    rounds! {
        0: d ^ (b & (c ^ d)), |step| step, [7, 12, 17, 22];
        16: c ^ (d & (b ^ c)), |step| 5 * step + 1, [5, 9, 14, 20];
        32: b ^ (c ^ d), |step| 3 * step + 5, [4, 11, 16, 23];
        48: c ^ (b | !d), |step| 7 * step, [6, 10, 15, 21];
    }
    for (old, new) in state.iter_mut().zip([a, b, c, d]) {
        *old += new;
    }
}

/// Takes as many blocks of each as the shortest has left.
fn advance(lanes: &mut [(Head, &[Block]); LANES]) {
    let mut state =
        std::array::from_fn(|at| lanes.each_ref().map(|lane| lane.0.md5.get(at).map_or(0, |own| *own)).into());
    let (mut fnv, mut count) = (lanes.each_ref().map(|lane| lane.0.fnv.0), 0);
    let [first, second, third, fourth] = lanes.each_ref().map(|lane| lane.1);
    for ((first, second), (third, fourth)) in first.iter().zip(second).zip(third.iter().zip(fourth)) {
        take(&mut state, &mut fnv, [first, second, third, fourth]);
        count += 1;
    }
    for (at, ((head, rest), hashes)) in lanes.iter_mut().zip(fnv).enumerate() {
        head.md5 = state.map(|words| words.to_array().get(at).map_or(0, |own| *own));
        head.fnv = Fnv(hashes, head.fnv.1 + 64 * count);
        *rest = rest.get(count..).unwrap_or_default();
    }
}

/// The hashes of as much of each file as could go beside three others. Reading a shader goes on from there.
pub fn heads(files: &[&[u8]]) -> Vec<Option<Head>> {
    let mut heads = vec![None; files.len()];
    let mut waiting = Vec::from_iter(files.iter().enumerate().filter_map(|(at, file)| {
        let (start, hashed) = file.split_at_checked(HASHED_FROM).filter(|_| file.starts_with(MAGIC))?;
        Some((at, (Head::of(start), hashed.as_chunks().0)))
    }));
    // The longest start first, so that the lanes end together.
    waiting.sort_by_cached_key(|own| own.1.1.len() as u64);
    while let Some(last) = waiting.last_chunk::<LANES>().copied() {
        let mut lanes = last.map(|own| own.1);
        advance(&mut lanes);
        waiting.truncate(waiting.len() - LANES);
        for ((at, _), lane) in last.into_iter().zip(lanes) {
            heads.get_mut(at).into_iter().for_each(|head| *head = Some(lane.0));
            waiting.extend((!lane.1.is_empty()).then_some((at, lane)));
        }
    }
    heads
}
