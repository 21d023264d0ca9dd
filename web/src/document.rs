//! An open shader.

use std::{ops::Deref, rc::Rc};

#[cfg(feature = "full")]
use dxlens::analysis::program::Code;
use dxlens::{Shader, shader::Form};

/// A shader with the name that the user knows it by. Clones share it, and compare by identity.
#[derive(Clone)]
pub struct Document(Rc<Contents>);

#[derive(Clone)]
pub struct Contents {
    pub name: String,
    /// Where it was fetched from.
    pub url: Option<String>,
    pub bytes: Vec<u8>,
    pub shader: Shader,
    /// The PDB that supplied its source.
    pub pdb: Option<Document>,
    #[cfg(feature = "full")]
    code: std::cell::OnceCell<dxlens::Result<Rc<Code>>>,
}

/// Why a file did not open.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub name: String,
    pub message: String,
}

impl Document {
    /// Whether this build can open a file that starts with these bytes. The small one reads only bare shaders.
    pub fn can_open(start: &[u8]) -> bool {
        cfg!(feature = "full") || Shader::is_bare(start)
    }

    pub fn open(name: &str, bytes: Vec<u8>) -> Result<Self, Failure> {
        Self::fetched(name, None, bytes)
    }

    /// The one loading path, wherever the bytes came from.
    pub fn fetched(name: &str, url: Option<String>, bytes: Vec<u8>) -> Result<Self, Failure> {
        let failure = |error: dxlens::Error| Failure { name: name.into(), message: error.to_string() };
        let is_wrapped = cfg!(feature = "full") && !Shader::is_bare(&bytes);
        let bytes = if is_wrapped { dxlens::extract(&bytes).map_err(failure)?.into_owned() } else { bytes };
        let shader = if cfg!(feature = "full") { Shader::read(&bytes) } else { Shader::read_without_source(&bytes) }
            .map_err(failure)?;
        Ok(Self(Rc::new(Contents {
            name: name.into(),
            url,
            bytes,
            shader,
            pdb: None,
            #[cfg(feature = "full")]
            code: Default::default(),
        })))
    }

    /// Its name without folders or an extension, for files that are saved from it.
    pub fn stem(&self) -> &str {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |pieces| pieces.0)
    }

    /// Its PDB, if that has a debug module and the shader has none.
    pub fn debug_pdb(&self) -> Option<&Self> {
        self.pdb.as_ref().filter(|pdb| pdb.shader.part("ILDB").is_some() && self.shader.part("ILDB").is_none())
    }

    /// Its code, which is decoded when it is first asked for.
    #[cfg(feature = "full")]
    pub fn code(&self) -> &dxlens::Result<Rc<Code>> {
        self.code.get_or_init(|| Code::read(&self.debug_pdb().unwrap_or(self).bytes, &self.shader).map(Rc::new))
    }

    /// Gives each shader its PDB, if that is open too.
    pub fn attach_pdbs(documents: &mut [Self]) {
        let pdbs: Vec<Self> = documents.iter().filter(|found| found.shader.form == Form::Pdb).cloned().collect();
        for document in documents.iter_mut().filter(|document| document.pdb.is_none()) {
            if let Some(pdb) = pdbs.iter().find(|pdb| document.shader.matches_pdb(&pdb.shader)) {
                let contents = Rc::make_mut(&mut document.0);
                contents.pdb = contents.shader.attach_pdb(&pdb.shader).ok().map(|()| pdb.clone());
                #[cfg(feature = "full")]
                contents.code.take();
            }
        }
    }

    /// The position of the shader that the file at `position` is the PDB of, or else `position`.
    pub fn owner(documents: &[Self], position: usize) -> usize {
        documents
            .iter()
            .position(|found| found.pdb.is_some() && found.pdb.as_ref() == documents.get(position))
            .unwrap_or(position)
    }
}

impl Deref for Document {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
