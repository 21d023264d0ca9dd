//! What the user has open.

pub mod catalog;
