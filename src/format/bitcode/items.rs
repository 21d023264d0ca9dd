//! What a module's tables hold: types, values, metadata and attributes.

use super::{Run, TypeId, ValueId};

/// An LLVM type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Type {
    /// `void`
    Void,
    /// `half`
    Half,
    /// `float`
    Float,
    /// `double`
    Double,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// An integer of this many bits.
    Integer(u32),
    /// A pointer to a type, and its address space.
    Pointer(TypeId, u32),
    /// An array: its length and its element.
    Array(u64, TypeId),
    /// A vector: its length and its element.
    Vector(u32, TypeId),
    /// A struct.
    Struct {
        /// Its name, which may be empty. `None` for a struct that is written out wherever it is used.
        name: Option<Run>,
        /// Its fields, for [`Module::type_list`](super::Module::type_list). `None` if it is opaque.
        fields: Option<Run>,
        /// Whether it has no padding.
        packed: bool,
    },
    /// A function's type.
    Function {
        /// What it returns.
        result: TypeId,
        /// Its parameters, for [`Module::type_list`](super::Module::type_list).
        parameters: Run,
        /// Whether more arguments may follow.
        variadic: bool,
    },
    /// A type with a record code that DXIL does not use.
    Unknown(u32),
}

/// Something that an operand can name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value {
    /// Its type.
    pub ty: TypeId,
    /// What it is.
    pub kind: ValueKind,
}

/// What a [`Value`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ValueKind {
    /// The address of the variable at this position in [`Module::variables`](super::Module::variables).
    Variable(u32),
    /// The function at this position in [`Module::functions`](super::Module::functions).
    Function(u32),
    /// Another name for a global.
    Alias,
    /// The argument at this position.
    Argument(u32),
    /// The result of the instruction at this position in its function.
    Instruction(u32),
    /// A constant.
    Constant(Constant),
}

/// A constant. Its type is that of its [`Value`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constant {
    /// Zero, in any type.
    Null,
    /// `undef`
    Undefined,
    /// An integer, sign-extended.
    Integer(i64),
    /// The bits of a floating-point number.
    Float(u64),
    /// A struct, array or vector: the ids of its values.
    Aggregate(Run),
    /// An array or vector of plain numbers: their bits.
    Data(Run),
    /// A conversion: LLVM's cast opcode, and what is converted.
    Cast(u32, ValueId),
    /// An address inside a global.
    ElementPointer {
        /// Whether it is marked `inbounds`.
        in_bounds: bool,
        /// The ids of the base and the indices.
        operands: Run,
    },
    /// Any other constant: its record code and operands.
    Other(u32, Run),
}

/// One item of metadata.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Metadata {
    /// Text.
    String(Run),
    /// A value of this type.
    Value(TypeId, ValueId),
    /// A list of other items.
    Tuple {
        /// Whether it is kept apart from equal tuples.
        distinct: bool,
        /// Each item's id plus one, or zero for null.
        items: Run,
    },
    /// A node of debug information.
    Debug {
        /// The record code, which tells the kind of node.
        code: u32,
        /// The record's operands. The first says whether the node is distinct.
        fields: Run,
    },
}

/// One attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attribute {
    /// One that LLVM knows: its number, and its value if it takes one.
    Known(u32, Option<u64>),
    /// A key and a value, both text. The value may be empty.
    Text(Run, Run),
}

/// The attributes of one place in a function's signature.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttributeGroup {
    /// The number by which attribute lists refer to it.
    pub id: u32,
    /// 0 for the result, 1 and up for the parameters, [`Self::FUNCTION`] for the function.
    pub slot: u32,
    /// The attributes.
    pub attributes: Vec<Attribute>,
}

impl AttributeGroup {
    /// The slot of the function itself.
    pub const FUNCTION: u32 = u32::MAX;
}
