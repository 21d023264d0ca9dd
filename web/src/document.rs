//! An open shader.

use std::{ops::Deref, rc::Rc};

use dxlens::Shader;

/// A shader with the name that the user knows it by. Clones share it, and compare by identity.
#[derive(Clone)]
pub struct Document(Rc<Contents>);

pub struct Contents {
    pub name: String,
    /// Where it was fetched from.
    pub url: Option<String>,
    pub bytes: Vec<u8>,
    pub shader: Shader,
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
        match if cfg!(feature = "full") { dxlens::open(&bytes) } else { Shader::read(&bytes) } {
            Ok(shader) => Ok(Self(Rc::new(Contents { name: name.into(), url, bytes, shader }))),
            Err(error) => Err(Failure { name: name.into(), message: error.to_string() }),
        }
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
