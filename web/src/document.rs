//! An open shader.

use std::{
    ops::{ControlFlow, Deref},
    rc::Rc,
};

#[cfg(feature = "full")]
use dxlens::analysis::program::Code;
use dxlens::{
    Shader,
    intake::{self, Origin},
    shader::Form,
};

/// An embedded view has no table of shaders. It shows this many of a file's.
pub const MOST_EMBEDDED: usize = 64;

#[cfg(feature = "full")]
pub const UNREADABLE: &str = "the browser could not read it; it may have changed or moved";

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
    #[cfg(feature = "full")]
    backup: std::cell::OnceCell<js_sys::Array>,
}

/// Why a file did not open.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub name: String,
    pub message: String,
}

impl Document {
    /// Whether this build can open a file. The small ones read only bare shaders.
    pub fn can_open(start: &[u8], size: u64) -> bool {
        cfg!(feature = "full") || intake::is_single(start, size)
    }

    /// Opens one bare shader.
    pub fn new(name: &str, url: Option<String>, origin: Origin, bytes: Vec<u8>) -> Result<Self, Failure> {
        let shader = if cfg!(feature = "full") { Shader::read(&bytes) } else { Shader::read_without_source(&bytes) };
        let mut shader = shader.map_err(|error| Failure { name: name.into(), message: error.to_string() })?;
        shader.origin = origin;
        Ok(Self(Rc::new(Contents {
            name: name.into(),
            url,
            bytes,
            shader,
            pdb: None,
            #[cfg(feature = "full")]
            code: Default::default(),
            #[cfg(feature = "full")]
            backup: Default::default(),
        })))
    }

    /// The one loading path, wherever the bytes came from: the `most` first shaders of a file, or the one at `index`.
    pub fn all(
        name: &str,
        url: Option<String>,
        bytes: Vec<u8>,
        index: Option<usize>,
        most: usize,
    ) -> Vec<Result<Self, Failure>> {
        if !cfg!(feature = "full") {
            let mut origin = Origin::default();
            origin.index = Some(0);
            return vec![Self::new(name, url, origin, bytes)];
        }
        let mut opened = Vec::new();
        intake::walk(&bytes.as_slice(), &mut |found| {
            let label = found.origin.clone().within(name).label();
            if !found.is_unrelated && index.is_none_or(|index| found.origin.index == Some(index)) {
                let bytes = found.bytes.map_err(|error| Failure { name: label.clone(), message: error.to_string() });
                opened.push(bytes.and_then(|bytes| Self::new(&label, url.clone(), found.origin, bytes.into())));
            }
            if opened.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        match &mut opened[..] {
            [] => opened.extend(
                intake::pick(&bytes.as_slice(), index)
                    .err()
                    .map(|error| Err(Failure { name: name.into(), message: error.to_string() })),
            ),
            // The only shader in a file goes by the file's name.
            [Ok(only)] if index.is_none() => Rc::make_mut(&mut only.0).name = name.into(),
            _ => {}
        }
        opened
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

    /// Its name and its bytes, outside this instance's memory, so that they outlive a failure of it.
    #[cfg(feature = "full")]
    pub fn backup(&self) -> js_sys::Array {
        let copy = || js_sys::Array::of2(&self.name.as_str().into(), &js_sys::Uint8Array::from(&self.bytes[..]));
        self.backup.get_or_init(copy).clone()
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
