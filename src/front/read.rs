//! Fills the model from what any container says, then hands over to the reader of its program.

use super::{Scope, debug, directory, dxil, entry_stage, library, pipeline_state, root_signatures, rows, sm4};
use crate::{
    base::{Diagnostic, DiagnosticKind, Result, d3d::ShaderKind, fnv::Fnv},
    format::{
        container::{self, Container, DigestState, Head, Part, PartName},
        root_signature::RootFlags,
    },
    intake,
    model::{Entry, Form, Format, Hashes, PartInfo, Shader, SignatureForm},
};

impl Shader {
    /// Reads a container. [`open`](crate::open) also explains files that are not one.
    ///
    /// This fails only if the header or the part directory is unreadable. Other damage is listed under `diagnostics`.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut shader = Self::read_without_source(bytes)?;
        if shader.format == Format::Dxil && !cfg!(dxlens_lean) {
            debug::join_source(&mut shader, &directory(bytes)?);
        }
        if !cfg!(dxlens_lean) {
            super::hlsl::complete(&mut shader);
        }
        Ok(shader)
    }

    /// The same, but for compressed source and embedded PDBs, whose readers the element's small builds leave out.
    #[doc(hidden)]
    pub fn read_without_source(bytes: &[u8]) -> Result<Self> {
        Self::read_in(bytes, Scope::Everything, None)
    }

    /// Reads what a table of many shaders shows: [the interface](Self::read_interface), the digest, the hashes, the
    /// features and the root signature. With `buffers` it lays those out too.
    pub fn read_summary(bytes: &[u8], buffers: bool) -> Result<Self> {
        Self::read_summary_from(bytes, buffers, None)
    }

    /// The same, where the hashes of its start are known.
    pub(crate) fn read_summary_from(bytes: &[u8], buffers: bool, head: Option<Head>) -> Result<Self> {
        Self::read_in(bytes, if buffers { Scope::Layouts } else { Scope::Interface }, head)
    }

    fn read_in(bytes: &[u8], scope: Scope, head: Option<Head>) -> Result<Self> {
        let mut fnv = Fnv::of(&[]);
        let mut shader = if crate::format::d3d9::is_program(bytes) {
            super::d3d9::read(bytes)?
        } else {
            Self::from_container(&directory(bytes)?, scope, head, &mut fnv)
        };
        (shader.hashes, shader.origin.index) = (Hashes::of(&shader, bytes, fnv), Some(0));
        Ok(shader)
    }

    fn from_container(container: &Container<'_>, scope: Scope, head: Option<Head>, fnv: &mut Fnv) -> Self {
        let mut shader = Self::from_directory(container);
        let info =
            |part: &Part<'_>| PartInfo { name: part.name.to_string(), offset: part.offset, size: part.data.len() };
        shader.parts = container.parts.iter().map(info).collect();
        if shader.form == Form::Whole && shader.container_version.is_some() {
            let digest;
            (digest, *fnv) = container.verify_from(head);
            shader.check_digest(digest);
        }
        shader.features = container.find_part(PartName::SFI0).and_then(|part| shader.salvage(part, part.features()));
        shader.hash = container.find_part(PartName::HASH).and_then(|part| shader.salvage(part, part.shader_hash()));
        let debug_name = container.find_part(PartName::ILDN).and_then(|part| shader.salvage(part, part.debug_name()));
        shader.debug_name = debug_name.map(String::from);
        shader.read_program(container, scope);
        root_signatures::join(&mut shader, container);
        shader.compiler_version =
            container.find_part(PartName::VERS).and_then(|part| shader.salvage(part, part.compiler_version()));
        shader
    }

    /// Whether a file that starts with these bytes is one for [`read`](Self::read). Twelve bytes are enough to tell.
    pub fn is_bare(start: &[u8]) -> bool {
        intake::is_bare(start)
    }

    /// Whether the element's lean build leaves out some of what it has: it is a library, a local root signature or a PDB.
    #[doc(hidden)]
    pub fn needs_full_build(&self) -> bool {
        self.form == Form::Pdb
            || self.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY)
            || [PartName::RDAT, PartName::LIBF].into_iter().any(|name| self.find_part(name).is_some())
            || self.entries.len() > 1
            || self.entries.iter().any(|entry| entry.state.node.is_some())
            || self.root_signature.as_ref().is_some_and(|root| root.flags.contains(RootFlags::LOCAL))
    }

    /// Reads the entries, signatures and bindings alone, for tools that go through many files.
    ///
    /// It decodes one module: the one with the names, if there is one. It computes no digest, lays out no buffers,
    /// lists no parts, and does not compare the signature parts with the module.
    pub fn read_interface(bytes: &[u8]) -> Result<Self> {
        if crate::format::d3d9::is_program(bytes) {
            return super::d3d9::read(bytes);
        }
        let container = directory(bytes)?;
        let mut shader = Self::from_directory(&container);
        shader.read_program(&container, Scope::Interface);
        Ok(shader)
    }

    fn from_directory(container: &Container<'_>) -> Self {
        let damage = container.damage.iter().map(|(part, error)| match part {
            Some(part) => Diagnostic::from(error.clone()).in_part(part),
            None => error.clone().into(),
        });
        Self {
            format: format_of(container),
            size: container.bytes.len(),
            form: form_of(container),
            container_version: container.bytes.starts_with(container::MAGIC).then_some(container.version),
            diagnostics: damage.collect(),
            ..Self::default()
        }
    }

    fn check_digest(&mut self, digest: container::Digest) {
        const DIGEST_OFFSET: usize = 4;
        let (kind, message) = match self.digest.insert(digest).state {
            DigestState::Valid => return,
            DigestState::Mismatch => (
                DiagnosticKind::DIGEST_MISMATCH,
                "the digest does not match the contents: the file was changed after it was signed",
            ),
            DigestState::Unsigned => {
                (DiagnosticKind::DIGEST_UNSIGNED, "the container is unsigned: its digest is all zeros")
            }
            DigestState::Bypass => {
                (DiagnosticKind::DIGEST_BYPASS, "the digest is the bypass value, which only newer runtimes accept")
            }
            DigestState::Preview => (
                DiagnosticKind::DIGEST_PREVIEW,
                "the digest is the preview value, which needs experimental shader models enabled",
            ),
        };
        self.diagnostics.push(Diagnostic::new(kind, message, Some(DIGEST_OFFSET)));
    }

    fn read_program(&mut self, container: &Container<'_>, scope: Scope) {
        let mut has_metadata = false;
        match self.format {
            Format::RootSignature => return,
            Format::Dxil => has_metadata = dxil::join(self, container, scope),
            _ => sm4::join(self, container, scope),
        }
        self.signature_form =
            self.model.map(|_| if has_metadata { SignatureForm::Elements } else { SignatureForm::Rows });
        self.profile = self.model.map(|model| model.to_string());
        let kind = self.model.map_or(ShaderKind::UNKNOWN, |model| model.kind);
        if let Some(part) =
            container.find_part(PartName::RDAT).filter(|_| scope == Scope::Everything && !cfg!(dxlens_lean))
        {
            library::join(self, container, part);
        }
        if kind == ShaderKind::LIBRARY {
            return;
        }
        if self.entries.is_empty() && self.format == Format::Dxil {
            let mut entry = Entry { stage: entry_stage(kind), ..Entry::default() };
            if rows::fill(self, container, &mut entry) || self.model.is_some() {
                self.entries.push(entry);
            }
        } else if scope == Scope::Everything && has_metadata {
            let mut entry = self.entries.remove(0);
            rows::join(self, container, &mut entry);
            self.entries.insert(0, entry);
        }
        if let Some(part) = container.find_part(PartName::PSV0).filter(|_| scope == Scope::Everything || !has_metadata)
        {
            pipeline_state::join(self, part, has_metadata);
        }
        if self.model.is_none() && !self.has_errors() {
            self.diagnostics.push(Diagnostic::new(DiagnosticKind::NO_PROGRAM, "the container holds no program", None));
        }
    }
}

fn form_of(container: &Container<'_>) -> Form {
    let has = |name| container.find_part(name).is_some();
    match (container.bytes.starts_with(container::MAGIC), has(PartName::DXIL)) {
        (false, true) => Form::Bitcode,
        (false, false) if !has(PartName::RTS0) => Form::Reflection,
        (true, false)
            if container.damage.is_empty() && [PartName::ILDB, PartName::SRCI, PartName::PDBI].into_iter().any(has) =>
        {
            Form::Pdb
        }
        _ => Form::Whole,
    }
}

/// Tells the format by the parts, so that it is known when the program is missing or damaged.
/// Of a container with the code of two generations, every reader takes the one that this names.
pub(super) fn format_of(container: &Container<'_>) -> Format {
    let has = |names: &[PartName]| names.iter().any(|&name| container.find_part(name).is_some());
    if has(&[PartName::DXIL, PartName::ILDB]) {
        Format::Dxil
    } else if container.token_part().is_some()
        || has(&[PartName::RDEF, PartName::ISGN, PartName::OSGN, PartName::FX10, PartName::LIBF, PartName::LIBH])
    {
        Format::Dxbc
    } else if has(&[PartName::RTS0])
        && !has(&[PartName::ISG1, PartName::OSG1, PartName::PSV0, PartName::RDAT, PartName::STAT])
    {
        Format::RootSignature
    } else {
        Format::Dxil
    }
}
