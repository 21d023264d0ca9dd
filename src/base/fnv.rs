//! The hash by which translation layers name a shader.

/// 64-bit FNV-1, from its usual start and from zero, and how many bytes it has taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fnv(pub [u64; 2], pub usize);

impl Fnv {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hash = Self([0xcbf2_9ce4_8422_2325, 0], 0);
        hash.add(bytes);
        hash
    }

    #[inline(always)]
    pub fn step(hashes: [u64; 2], byte: u8) -> [u64; 2] {
        hashes.map(|hash| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte))
    }

    #[inline]
    pub fn add(&mut self, bytes: &[u8]) {
        *self = Self(bytes.iter().copied().fold(self.0, Self::step), self.1 + bytes.len());
    }
}
