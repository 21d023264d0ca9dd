//! Where the compilers put things: elements in the registers of a signature, and fields in a buffer.

pub mod buffer;
pub mod signature;
