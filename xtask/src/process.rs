//! Runs other programs, without a shell.

use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A command from a line of words, none of which holds a space.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(match words.next().unwrap_or_default() {
        "npm" if cfg!(windows) => "npm.cmd",
        program => program,
    });
    command.args(words);
    command
}

/// Shows `command`, runs it on our terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    let line = format!("{program} {}", arguments.join(" "));
    eprintln!("> {line}");
    let status = command.status().with_context(|| format!("cannot start {program}; is it installed and on PATH?"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// What a command line prints, or `None` if it is not installed or fails.
pub fn output(line: &str) -> Option<String> {
    let output = command(line).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
