//! Where a shader was found, and the names by which tools know it.

use super::Shader;
use crate::macros::{apply, model};

/// Where a shader lay in the file that was opened.
#[apply(model)]
#[derive(Default, Eq, serde::Deserialize)]
pub struct Origin {
    /// Its path inside an archive. In a scan, the path of the file comes before that.
    pub path: Option<String>,
    /// The name of the array or the key that spells it out.
    pub array: Option<String>,
    /// Its first byte, in the file, the entry or the array.
    pub offset: u64,
    /// Its position among the file's shaders. `None` for what cannot be opened.
    pub index: Option<usize>,
}

impl Origin {
    /// The same, under the path of the file that holds it.
    pub fn within(self, file: &str) -> Self {
        Self { path: Some(self.path.map_or_else(|| file.into(), |inner| format!("{file}/{inner}"))), ..self }
    }

    /// Such as `dump.zip/blit.h › g_main`, or `game.exe @ 4096`. It is empty for a bare shader without a path.
    pub fn label(&self) -> String {
        let names: Vec<&str> = self.path.iter().chain(&self.array).map(String::as_str).collect();
        let offset = if self.offset > 0 { format!(" @ {}", self.offset) } else { String::new() };
        (names.join(" › ") + &offset).trim_ascii_start().into()
    }
}

/// The hashes that tools name a shader by, in hexadecimal.
#[apply(model)]
#[derive(Default, Eq)]
pub struct Hashes {
    /// The container's stored digest, which DXVK names dumps by.
    pub digest: Option<String>,
    /// DXC's hash, from `HASH`.
    pub dxc: Option<String>,
    /// The name of its PDB: the stored one, or else the one that DXC would give it.
    pub pdb_name: Option<String>,
    /// vkd3d-proton's: 64-bit FNV-1 of all its bytes.
    pub vkd3d_proton: String,
    /// 3Dmigoto's: the same loop, started from zero.
    pub migoto: String,
}

/// 64-bit FNV-1, from its usual start and from zero, and how many bytes it has taken.
pub(crate) struct Fnv(pub [u64; 2], usize);

impl Fnv {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hash = Self([0xcbf2_9ce4_8422_2325, 0], 0);
        hash.add(bytes);
        hash
    }

    #[inline]
    pub fn add(&mut self, bytes: &[u8]) {
        let step =
            |hashes: [u64; 2], &byte: &u8| hashes.map(|hash| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte));
        *self = Self(bytes.iter().fold(self.0, step), self.1 + bytes.len());
    }
}

impl Hashes {
    /// `bytes` are those that the shader was read from, and `fnv` has taken some of the first.
    pub(super) fn of(shader: &Shader, bytes: &[u8], mut fnv: Fnv) -> Self {
        fnv.add(bytes.get(fnv.1..shader.size.min(bytes.len())).unwrap_or_default());
        let [vkd3d_proton, migoto] = fnv.0.map(|hash| crate::reader::Hex(&hash.to_be_bytes()).to_string());
        let dxc = shader.hash.as_ref().map(|hash| hash.value.clone());
        let pdb_name =
            shader.debug_name.clone().filter(|name| !name.is_empty()).or_else(|| dxc.clone().map(|hash| hash + ".pdb"));
        Self { digest: shader.digest.as_ref().map(|digest| digest.stored.clone()), dxc, pdb_name, vkd3d_proton, migoto }
    }
}
