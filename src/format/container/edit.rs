//! Small edits to a container. Each gives a new one, which is signed.

use super::{Container, HEADER_SIZE, MAGIC, PART_HEADER_SIZE, PartName, digest};
use crate::base::{Error, Result, d3d::Version};

/// Parts that a shader runs without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stripped {
    /// Debug data and embedded source. The PDB's name stays, as with `-Qstrip_debug`.
    Debug,
    /// Names and layouts, and FXC's statistics.
    Reflection,
    /// Private data.
    Private,
    /// The embedded root signature.
    RootSignature,
}

impl Stripped {
    /// The parts that hold it.
    pub fn parts(self) -> &'static [PartName] {
        match self {
            Self::Debug => &[PartName::ILDB, PartName::SRCI, PartName::PDBI, PartName::SPDB, PartName::SDBG],
            Self::Reflection => &[PartName::STAT, PartName::RDEF],
            Self::Private => &[PartName::PRIV],
            Self::RootSignature => &[PartName::RTS0],
        }
    }
}

fn sign(mut bytes: Vec<u8>) -> Vec<u8> {
    let [digest, _] = digest::compute(&bytes, digest::Head::of(&bytes));
    bytes.splice(4..20, digest);
    bytes
}

/// A signed container of these parts.
pub(super) fn assemble(version: Version, parts: &[(PartName, &[u8])]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let (mut end, mut directory, mut body) = (HEADER_SIZE + 4 * parts.len(), Vec::new(), Vec::new());
    for (name, data) in parts {
        directory.extend(word(end));
        body.extend([&name.0, &word(data.len()), *data].concat());
        end += PART_HEADER_SIZE + data.len();
    }
    let header = [(version.major | version.minor << 16).to_le_bytes(), word(end), word(parts.len())];
    sign([MAGIC, &[0; 16][..], header.as_flattened(), &directory, &body].concat())
}

impl Container<'_> {
    /// A digest would make a damaged file look whole.
    fn check_whole(&self) -> Result<()> {
        self.damage
            .first()
            .map_or(Ok(()), |damage| Err(Error::malformed(format!("the container is damaged: {}", damage.1))))?;
        let sum = self.parts.iter().map(|part| part.data.len() as u64).sum::<u64>();
        (sum <= self.bytes.len() as u64)
            .then_some(())
            .ok_or_else(|| Error::malformed("the container is damaged: its parts overlap"))
    }

    /// The same bytes with the right digest. The code is not validated.
    pub fn signed(&self) -> Result<Vec<u8>> {
        self.check_whole()?;
        Ok(if self.verify().debug_variant { self.bytes.into() } else { sign(self.bytes.into()) })
    }

    /// Without the parts of these kinds.
    pub fn stripped(&self, kinds: &[Stripped]) -> Result<Vec<u8>> {
        self.check_whole()?;
        let kept = self.parts.iter().filter(|part| !kinds.iter().any(|kind| kind.parts().contains(&part.name)));
        Ok(assemble(self.version, &Vec::from_iter(kept.map(|part| (part.name, part.data)))))
    }

    /// With a part in place of the one of its name, or else as the last but for private data, which may end unaligned.
    pub fn with_part(&self, name: PartName, data: &[u8]) -> Result<Vec<u8>> {
        self.check_whole()?;
        let mut parts = Vec::from_iter(self.parts.iter().map(|part| (part.name, part.data)));
        let at = [name, PartName::PRIV]
            .into_iter()
            .find_map(|wanted| parts.iter().position(|own| own.0 == wanted))
            .unwrap_or(parts.len());
        parts.retain(|own| own.0 != name);
        parts.insert(at.min(parts.len()), (name, data));
        Ok(assemble(self.version, &parts))
    }
}
