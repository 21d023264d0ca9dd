//! Hostile containers, tokens and tables.

use super::{Case, linear, opened, refused};

const HUGE: u32 = 1 << 31;
/// Shader Model 4's `ret`, and `mov r0.x, r0.x`.
const RETURN: u32 = 0x0100_003e;
const MOVE: [u32; 5] = [0x0500_0036, 0x0010_0012, 0, 0x0010_000a, 0];
const PS_3_0: u32 = 0xffff_0300;
const END: u32 = 0xffff;

pub const CASES: &[Case] = &[
    refused("2^31 parts", "PARTS", |_| [b"DXBC", &[0; 16][..], &bytes(&[1, 40, HUGE, 0, 0])].concat()),
    refused("4,096 parts that overlap", "not a DXBC container", |_| {
        let start = 32 + 4 * 4096;
        let directory = bytes(&[&[1, start + 8 + (1 << 20), 4096], &[start; 4096][..]].concat());
        [b"DXBC", &[0; 16][..], &directory, b"LIBF", &bytes(&[1 << 20]), &vec![0; 1 << 20]].concat()
    }),
    refused("20,000 containers that overlap", "EXPANSION", |_| {
        let header = [b"DXBC", &[0; 16][..], &bytes(&[1, 400_000, 1, 1000])].concat();
        [vec![0], header.repeat(20_000)].concat()
    }),
    refused("containers 1,000 deep", "NESTING", |_| {
        (0..1000).fold(program(&[], &[]), |inner, _| container(&[(b"PRIV", inner)]))
    }),
    refused("2^31 signature rows", "rows", |_| program(&[(b"ISGN", bytes(&[HUGE, 8]))], &[])),
    refused("2^31 bindings", "binding", |_| program(&[(b"RDEF", bytes(&[0, 0, HUGE, 28, 0xffff_0400, 0, 0]))], &[])),
    refused("2^31 root parameters", "ROOT_ITEMS", |_| container(&[(b"RTS0", bytes(&[2, HUGE, 24, 0, 24, 0]))])),
    refused("8,000 tables that share 8,000 ranges", "ROOT_ITEMS", |_| {
        let table = 24 + 12 * 8000;
        let ranges = [0, 1, 0, 0, 0, 0].repeat(8000);
        bytes(&[&[2, 8000, 24, 0, 24, 0], &[0, 0, table].repeat(8000)[..], &[8000, table + 8], &ranges].concat())
    }),
    refused("an RDEF struct that holds itself", "NESTING", |_| reflected(1, 1, 0)),
    refused("an RDEF struct that doubles 60 times", "EXPANSION", |_| reflected(60, 2, 1)),
    opened("2^31 temporaries", |_| program(&[], &[0x0200_0068, HUGE])),
    opened("20,000 loops, one inside the other", |_| {
        program(&[], &[[0x0100_0030; 20_000], [0x0100_0016; 20_000]].concat())
    }),
    refused("100,000 Direct3D 9 shaders that never end", "EXPANSION", |_| {
        bytes(&[&[0][..], &[0x0002_fffe, PS_3_0, 0x0000_fffe].repeat(100_000)].concat())
    }),
    opened("names of markup, quotes, pipes, controls and bad UTF-8", |_| renamed()),
    linear("RDEF fields", 1000, |count| reflected(1, count, 1)),
    linear("Shader Model 4 instructions", 10_000, |count| program(&[], &MOVE.repeat(count as usize))),
    linear("instructions of two repetitive programs to compare", 20_000, |count| {
        // Three lines in all, in orders that share no long run.
        let build = |seed: u32| {
            let registers = (0..count).map(|at| (at.wrapping_mul(at ^ seed).wrapping_mul(0x9e37_79b9) >> 16) % 3);
            program(&[], &registers.flat_map(|to| [MOVE[0], MOVE[1], to, MOVE[3], 0]).collect::<Vec<_>>())
        };
        [build(1), build(0x5555)].concat()
    }),
    linear("Direct3D 9 instructions", 10_000, |count| {
        bytes(&[&[PS_3_0][..], &[0x0200_0001, 0x800f_0000, 0xa0e4_0000].repeat(count as usize), &[END]].concat())
    }),
    linear("root signature ranges", 1000, |count| {
        let ranges = (0..count).flat_map(|register| [0, 1, register, 0, 0, register]);
        bytes(&[2, 1, 24, 0, 24, 0, 0, 0, 36, count, 44].into_iter().chain(ranges).collect::<Vec<_>>())
    }),
    linear("shaders in a pack", 5000, |count| program(&[], &MOVE).repeat(count as usize)),
];

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

type Part<'a> = (&'a [u8; 4], Vec<u8>);

/// An unsigned container of these parts.
pub fn container(parts: &[Part<'_>]) -> Vec<u8> {
    let (start, mut offsets, mut body) = (32 + 4 * parts.len(), Vec::new(), Vec::new());
    for (name, data) in parts {
        offsets.push((start + body.len()) as u32);
        body.extend([*name, &bytes(&[data.len() as u32])[..], data].concat());
    }
    [b"DXBC", &[0; 16][..], &bytes(&[1, (start + body.len()) as u32, parts.len() as u32]), &bytes(&offsets), &body]
        .concat()
}

/// A `ps_4_0` shader with these parts and instructions.
pub fn program(parts: &[Part<'_>], code: &[u32]) -> Vec<u8> {
    container(&[parts, &[(b"SHDR", bytes(&[&[0x40, code.len() as u32 + 3], code, &[RETURN]].concat()))]].concat())
}

/// A shader whose cbuffer holds `levels` structs of `members` members each. Those have the type `step` levels further.
fn reflected(levels: u32, members: u32, step: u32) -> Vec<u8> {
    let (name, types, size) = (108, 112, 16 + 12 * members);
    let header = [1, 60, 1, 28, 0xffff_0400, 0, name];
    let (binding, buffer) = ([name, 0, 0, 0, 0, 0, 1, 0], [name, 1, 84, 1 << 20, 0, 0]);
    let mut words = [&header[..], &binding, &buffer, &[name, 0, 1 << 20, 2, types, 0, u32::from(b'n')]].concat();
    for level in 0..levels {
        words.extend([5, 1 << 16 | 1, members << 16, types + level * size + 16]);
        words.extend((0..members).flat_map(|member| [name, types + (level + step) * size, 16 * member]));
    }
    words.extend([3 << 16, 1 << 16 | 1, 0, 0]);
    program(&[(b"RDEF", bytes(&words))], &[])
}

/// A real shader, with each long name in its tables written over.
fn renamed() -> Vec<u8> {
    const NAMES: [&[u8]; 5] = [b"<img x>", b"\"'|`*/\\", b"\x1b[2J\r\n\x07", b"\xff\xc0&lt;", b"=\xe2\x80\xae]]>"];
    let mut file = include_bytes!("../../../tests/fixtures/dxbc/skinning_vs41.cso").to_vec();
    let is_name = |text: &&mut [u8]| text.len() >= 7 && text.iter().all(u8::is_ascii_graphic);
    for (name, hostile) in file.split_mut(|&byte| byte == 0).filter(is_name).zip(NAMES.iter().cycle()) {
        name[..hostile.len()].copy_from_slice(hostile);
    }
    file
}
