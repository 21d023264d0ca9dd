//! Where a shader was found, and the names by which tools know it.

use crate::base::macros::{apply, model};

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
