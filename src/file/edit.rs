//! Small edits to a compiled shader, the same in the page and the terminal.

use super::ShaderFile;
use crate::{
    base::{Error, Result, Severity},
    format::{
        container::{Container, PartName, Stripped},
        root_signature::RootSignature,
    },
    model::{Form, Format},
};

impl ShaderFile {
    /// Refuses what the runtime would not load however it were signed.
    fn editable(&self) -> Result<Container<'_>> {
        if self.shader.format == Format::D3d9 || self.shader.form != Form::Whole {
            return Err(Error::foreign("only a container that the runtime loads can be edited, and this is none"));
        }
        let damage = self.shader.diagnostics.iter().find(|own| own.severity == Severity::Error);
        damage.map_or(Ok(()), |own| Err(Error::malformed(format!("it is damaged: {}", own.message))))?;
        Container::parse(&self.bytes)
    }

    /// Its bytes with the right digest. This does not validate the code.
    pub fn signed(&self) -> Result<Vec<u8>> {
        self.editable()?.signed()
    }

    /// A signed container without the parts of these kinds.
    pub fn stripped(&self, kinds: &[Stripped]) -> Result<Vec<u8>> {
        let container = self.editable()?;
        if self.shader.format == Format::RootSignature && kinds.contains(&Stripped::RootSignature) {
            return Err(Error::foreign("it is a root signature, so nothing would be left"));
        }
        container.stripped(kinds)
    }

    /// A signed container with this root signature embedded. Whether that covers the bindings is not checked here.
    pub fn with_root_signature(&self, root: &RootSignature) -> Result<Vec<u8>> {
        let container = self.editable()?;
        if self.shader.profile.as_ref().is_none_or(|own| own.starts_with("lib")) {
            return Err(Error::foreign("a root signature is embedded in one stage, and this is none"));
        }
        container.with_part(PartName::RTS0, &root.to_bytes())
    }
}
