//! What a view is of.

use crate::{
    analysis::State,
    base::d3d::SignatureKind,
    file::ShaderFile,
    model::{Entry, Shader, host::Host},
    view::{
        shape::{Details, Facts, Figure, Link, Target, View},
        subject::{code, describe::Verdict, hlsl::Outcome},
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
    /// The program's own files that are in the pipeline.
    pub hosts: Vec<&'a Host>,
    /// The rest of the pipeline's state, if any is given.
    pub state: Option<&'a State>,
    /// What files say of that. `state` goes before them, and a later one before an earlier.
    pub state_files: Vec<&'a State>,
    /// The rules whose faults the pipeline's project allows.
    pub allowed: &'a [String],
    /// What Compare compares: before and after.
    pub compared: Option<[&'a ShaderFile; 2]>,
    /// The shader's HLSL. Decompiling takes time, so whoever wants it shown does that first.
    pub hlsl: Option<&'a Outcome>,
    /// Likewise, the lines of HLSL that differ between the two, or why their listings are compared instead.
    pub hlsl_diff: Option<Result<&'a str, &'a str>>,
    /// Whether the reader has asked for the listings to be compared.
    pub compares_listings: bool,
    /// Whether the view is shown alone, so that nothing may link to another.
    pub alone: bool,
    /// Whether the reader can choose what to see, so that not all need be there at once.
    pub is_live: bool,
    /// Whether to leave out the reasons and Tighten, as the element's lean build does.
    pub is_brief: bool,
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
            hosts: Vec::new(),
            state: None,
            state_files: Vec::new(),
            allowed: &[],
            compared: None,
            hlsl: None,
            hlsl_diff: None,
            compares_listings: false,
            alone: false,
            is_live: false,
            is_brief: false,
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

    /// The facts of the selection, with what it feeds or depends on, and links to it in the code and to `other`.
    pub(super) fn details(&self, title: String, mut facts: Facts, other: Option<Link>) -> Details {
        let is_output = matches!(self.selection, Some(Target::Element(kind, _)) if self.entry().is_some_and(|entry| !entry.reads(kind)));
        let in_hlsl = if is_output { "Show what feeds it" } else { "Show in HLSL" };
        let to = |label, view| self.link(label, view, self.selection.filter(|_| !self.shader.is_source())?);
        let links = to("Show its uses", View::Code).into_iter().chain(to(in_hlsl, View::Hlsl)).chain(other).collect();
        if !cfg!(dxlens_lean)
            && let Some(Ok(hlsl)) = self.hlsl
            && let Some(subject) = self.selection.and_then(|target| code::declared(target, self.entry))
        {
            facts.0.extend(hlsl.dependence(self.shader, self.entry, subject).0);
        }
        Details { title, facts, links }
    }
}
