//! What each instruction does with what the shader declares.
//!
//! Nodes cannot say this: equal loads are one node, a load has all of a vector's lanes, and what nothing needs is dropped.

use crate::base::d3d::SignatureKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
    Atomic,
    /// It asks for a size, or uses a counter.
    Other,
    /// It only makes a handle, or takes a part of what another instruction has read.
    Mention,
    /// It puts a resource where the uses cannot all be followed.
    Escape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// A resource or an array of them, if the variable is one.
    Variable(usize),
    /// A descriptor from a heap, with its index if that is a constant.
    Heap { is_sampler: bool, index: Option<u32> },
    /// A sampler that a caller gives.
    GivenSampler,
    /// A component in a binding's contents. If the code computes an index, the offset is as if all were zero.
    Component { binding: usize, offset: u32, is_dynamic: bool },
    /// Any array in a binding's contents: `b[i - 3]` cannot be told from `a[i + 1]`.
    AnyArray { binding: usize },
    /// A part of a binding's contents, at an offset that fits no field.
    Anywhere { binding: usize },
    /// Some lanes of the element with this id, and its row if that is a constant.
    Element { entry: usize, signature: SignatureKind, id: u32, row: Option<u32>, mask: u8 },
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Its position in the whole program.
    pub instruction: usize,
    pub subject: Subject,
    pub access: Access,
}
