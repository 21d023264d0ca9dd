//! Holds the project to its release, commit b093599: the Rust API, the JSON and the command line.
//!
//! What is named or stored here was taken from that commit, and is only ever added to. A failure means that a change
//! breaks someone's program: mend the change, not the test.

mod api;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "typescript")]
mod declarations;
mod features;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod program;
mod rules;
