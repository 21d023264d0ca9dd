//! An open shader.

use std::{ops::Deref, rc::Rc};

use dxlens::Shader;

/// A shader with the name that the user knows it by. Clones share it, and compare by identity.
#[derive(Clone)]
pub struct Document(Rc<Contents>);

pub struct Contents {
    pub name: String,
    pub shader: Shader,
}

/// Why a file did not open.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub name: String,
    pub message: String,
}

impl Document {
    /// The one loading path, wherever the bytes came from.
    pub fn open(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        match dxlens::open(bytes) {
            Ok(shader) => Ok(Self(Rc::new(Contents { name: name.into(), shader }))),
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
