//! What a view is of.

use crate::{
    base::d3d::SignatureKind,
    file::ShaderFile,
    model::{Entry, Shader},
    view::{
        shape::{Figure, Link, Target, View},
        subject::describe::Verdict,
    },
};

/// All that decides what a view holds.
#[derive(Clone)]
pub struct Scene<'a> {
    pub shader: &'a Shader,
    /// The shader's file. Without it there is no code to show.
    pub file: Option<&'a ShaderFile>,
    /// What the reader calls the PDB that is attached to it.
    pub pdb_name: Option<&'a str>,
    /// Whose this PDB is, or why the PDB that is named for this shader is not attached.
    pub pairing: Option<Verdict>,
    /// Whether the code is the shader's own, although its PDB has that with source lines.
    pub own_listing: bool,
    /// A position among the shader's entries.
    pub entry: usize,
    pub selection: Option<Target>,
    /// The one signature to show. Without it, all are.
    pub signature: Option<SignatureKind>,
    /// The stages and the root signature of the pipeline.
    pub pipeline: Vec<&'a Shader>,
    /// What the reader calls their files, where that is known.
    pub names: Vec<&'a str>,
    /// What Compare compares: before and after.
    pub compared: Option<[&'a ShaderFile; 2]>,
    /// Whether the view is shown alone, so that nothing may link to another.
    pub alone: bool,
    /// Whether the reader can choose what to see, so that not all need be there at once.
    pub is_live: bool,
}

impl<'a> Scene<'a> {
    /// One entry of a shader, with nothing beside it.
    pub fn of_shader(shader: &'a Shader, entry: usize) -> Self {
        Self {
            shader,
            file: None,
            pdb_name: None,
            pairing: None,
            own_listing: false,
            entry,
            selection: None,
            signature: None,
            pipeline: vec![shader],
            names: Vec::new(),
            compared: None,
            alone: false,
            is_live: false,
        }
    }

    /// The same, with its code.
    pub fn of_file(file: &'a ShaderFile, entry: usize) -> Self {
        Self { file: Some(file), ..Self::of_shader(file.shader(), entry) }
    }

    pub fn entry(&self) -> Option<&'a Entry> {
        self.shader.entries.get(self.entry)
    }

    /// What there is to say about the PDB.
    pub(super) fn pairing(&self) -> Option<Figure<'a>> {
        let Verdict { severity, headline, reason } = self.pairing.clone()?;
        Some(Figure::Verdict { severity, headline: [headline, "."].concat(), reason })
    }

    /// A link to another view. A view that stands alone has none.
    pub(super) fn link(&self, label: &str, view: View, target: Target) -> Option<Link> {
        (!self.alone).then(|| Link { label: label.into(), view, target, member: None })
    }

    /// A link from the selection to its uses in the code.
    pub(super) fn uses_link(&self) -> Option<Link> {
        self.link("Show its uses", View::Code, self.selection?)
    }
}
