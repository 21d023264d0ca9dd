//! Runs today's `dxlens`.

use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

/// Runs it in the fixtures' folder.
pub fn run<'a>(arguments: impl IntoIterator<Item = &'a str>, input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dxlens"));
    command.args(arguments).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program that refuses its arguments closes the pipe, and its status tells more than this error would.
    child.stdin.take().unwrap().write_all(input).ok();
    child.wait_with_output().unwrap()
}
