//! Which inputs each output is computed from. A component's number is four times its register, plus its column.

use super::SignatureKind;
use crate::base::{
    macros::{apply, model, set_bits},
    reader::words,
};

/// How the components of one signature feed those of another.
#[apply(model)]
pub struct DependencyTable {
    /// The signature that is read.
    pub from: SignatureKind,
    /// The signature that is written.
    pub to: SignatureKind,
    /// The geometry shader stream that is written.
    pub stream: u32,
    /// Each component that is read, with the components that it feeds. One that feeds none is left out.
    pub feeds: Vec<(u32, Vec<u32>)>,
}

/// The components of one signature that depend on `SV_ViewID`.
#[apply(model)]
pub struct ViewIdMask {
    /// The signature.
    pub signature: SignatureKind,
    /// The geometry shader stream.
    pub stream: u32,
    /// The components.
    pub components: Vec<u32>,
}

/// What the compiler found each output to depend on. Empty tables and masks are left out.
#[apply(model)]
#[derive(Default)]
pub struct Dependencies {
    /// The dependencies on inputs.
    pub tables: Vec<DependencyTable>,
    /// The dependencies on the view.
    pub view_id: Vec<ViewIdMask>,
}

/// The numbers of the bits that are set in little-endian words.
pub(crate) fn components(mask: &[u8]) -> Vec<u32> {
    words(mask).zip(0..).flat_map(|(word, number)| set_bits(word.into()).map(move |bit| number * 32 + bit)).collect()
}

impl Dependencies {
    pub(crate) fn add_mask(&mut self, signature: SignatureKind, stream: u32, components: Vec<u32>) {
        if !components.is_empty() {
            self.view_id.push(ViewIdMask { signature, stream, components });
        }
    }

    pub(crate) fn add_table(&mut self, from: SignatureKind, to: SignatureKind, stream: u32, rows: Vec<Vec<u32>>) {
        let feeds: Vec<_> = (0..).zip(rows).filter(|row| !row.1.is_empty()).collect();
        if !feeds.is_empty() {
            self.tables.push(DependencyTable { from, to, stream, feeds });
        }
    }
}
