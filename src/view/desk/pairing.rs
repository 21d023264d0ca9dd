//! What is said of a shader and a PDB that seem to belong together.

use super::Desk;
use crate::{
    base::Severity,
    view::subject::{describe::Verdict, source},
    workspace::Build,
};

/// Whether a PDB's name says that it is the shader's.
fn is_named_for(pdb: &Build, shader: &Build) -> bool {
    let given = shader.shader().debug_name.as_deref().and_then(|name| name.rsplit(['/', '\\']).next());
    let stem = given.map(|name| name.rsplit_once('.').map_or(name, |pieces| pieces.0));
    [stem, Some(shader.stem()), Some(shader.name())].iter().flatten().any(|name| name.eq_ignore_ascii_case(pdb.stem()))
}

fn hash(build: &Build) -> String {
    build.shader().hash.as_ref().map_or("no hash".into(), |hash| format!("the hash {}", hash.value))
}

impl Desk {
    /// Whose the PDB on screen is, or why the shader on screen does not have the PDB that is named for it.
    pub fn pairing(&self) -> Option<Verdict> {
        let (workspace, own) = (&self.workspace, self.current()?);
        let mut others = workspace.files().map(|file| &file.current).filter(|other| other.is_pdb() != own.is_pdb());
        let (pdb, shader) = if !own.is_pdb() {
            (others.find(|pdb| own.pdb().is_none() && is_named_for(pdb, own))?, own)
        } else if let Some(owner) = workspace.current(workspace.owner(own.id)).filter(|owner| owner.id != own.id) {
            let reason = format!("It has the hash of {}, and is attached to it.", workspace.label(owner));
            let headline = if source::is_slim(own.shader()) { "A slim PDB, with source but no code" } else { "A PDB" };
            return Some(Verdict { severity: Some(Severity::Note), headline, reason });
        } else {
            (own, others.find(|shader| is_named_for(own, shader))?)
        };
        let [pdb_name, shader_name] = [pdb, shader].map(|build| workspace.label(build));
        let reason = format!(
            "{pdb_name} has {}, and {shader_name} has {}. {}",
            hash(pdb),
            hash(shader),
            source::why_not_dxil(shader.shader()).map_or(
                "Open the two files that one compilation wrote.",
                |_| "The PDB is DXC's, and the shader is not."
            )
        );
        Some(Verdict { severity: Some(Severity::Warning), headline: "The PDB is of another build", reason })
    }
}
