//! Computes the names by which tools know a shader.

use crate::{
    base::fnv::Fnv,
    model::{Hashes, Shader},
};

impl Hashes {
    /// `bytes` are those that the shader was read from, and `fnv` has taken some of the first.
    pub(super) fn of(shader: &Shader, bytes: &[u8], mut fnv: Fnv) -> Self {
        fnv.add(bytes.get(fnv.1..shader.size.min(bytes.len())).unwrap_or_default());
        let [vkd3d_proton, migoto] = fnv.0.map(|hash| crate::base::reader::Hex(&hash.to_be_bytes()).to_string());
        let dxc = shader.hash.as_ref().map(|hash| hash.value.clone());
        let pdb_name =
            shader.debug_name.clone().filter(|name| !name.is_empty()).or_else(|| dxc.clone().map(|hash| hash + ".pdb"));
        Self { digest: shader.digest.as_ref().map(|digest| digest.stored.clone()), dxc, pdb_name, vkd3d_proton, migoto }
    }
}
