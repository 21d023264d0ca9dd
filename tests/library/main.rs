//! The library and the command line, checked against what the compilers themselves say about each fixture.

mod bad_input;
mod binding_search;
mod bindings;
mod blame;
mod buffer_diagrams;
mod buffers;
mod calls;
mod catalog;
mod causes;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "cli", unix))]
mod cli_files;
mod container;
mod corpus;
mod cost;
mod d3d9;
mod decompile;
mod decompile_older;
mod diagnostics;
mod diff;
mod diff_kinds;
mod diff_random;
#[cfg(feature = "stored-workspace")]
mod editing;
#[cfg(all(feature = "cli", unix))]
mod edits;
mod entries;
mod export;
#[cfg(feature = "cli")]
mod faults;
mod floors;
mod forms;
#[cfg(feature = "cli")]
mod gate;
#[cfg(feature = "cli")]
mod gate_project;
#[cfg(feature = "cli")]
mod hlsl_commands;
mod hlsl_source;
mod hlsl_view;
mod host_random;
mod host_structs;
mod input_layouts;
mod intake;
mod libraries;
mod listings;
mod packing;
mod pipeline_state;
mod pipelines;
mod preprocessor;
mod program;
mod ray_tracing;
mod repacking;
mod root_signature_rules;
mod root_signature_text;
mod root_signatures;
mod row_usage;
mod sharing;
mod signatures;
mod sm4;
mod source;
#[cfg(feature = "cli")]
mod state_commands;
mod state_exports;
mod structs;
mod support;
mod targets;
#[cfg(feature = "cli")]
mod watch;
#[cfg(feature = "stored-workspace")]
mod workspace;
#[cfg(feature = "stored-workspace")]
mod workspace_random;
