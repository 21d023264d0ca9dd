//! Runs other programs, without a shell.

use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::{Command, Output};
use std::sync::{Mutex, PoisonError};
use std::{env, io};

use anyhow::{Context, Result, ensure};

/// The folders of the tools that we installed.
static OWN_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes every later [`command`] look in `folders` first.
pub fn put_first_on_path(folders: Vec<PathBuf>) {
    OWN_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).extend(folders);
}

/// The `PATH` of our commands, with `first` before it.
pub fn path_after(first: &[PathBuf]) -> Result<OsString> {
    let own = OWN_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(first.iter().chain(&*own).cloned().chain(env::split_paths(&inherited)))?)
}

/// A command from a line of words, none of which holds a space.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(match words.next().unwrap_or_default() {
        "npm" if cfg!(windows) => "npm.cmd",
        program => program,
    });
    command.args(words).envs(path_after(&[]).map(|path| ("PATH", path)));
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

/// Runs `command`, and keeps what it says.
pub fn capture(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot start {}", command.get_program().display()))
}

/// The start of what a program said, from its first error if it names one.
pub fn complaint(output: &Output) -> String {
    let said = [&output.stderr, &output.stdout].map(|bytes| String::from_utf8_lossy(bytes)).join("\n");
    let lines = Vec::from_iter(said.lines().map(str::trim).filter(|line| !line.is_empty()));
    let first = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
    let words = lines[first..].iter().take(2).copied().collect::<Vec<_>>().join(" | ");
    if words.is_empty() { output.status.to_string() } else { format!("{words:.400}") }
}

/// A bare name is left to `PATH`. Any other is fixed now, since the task runs in the workspace's root.
pub fn program(text: &str) -> io::Result<PathBuf> {
    if text.contains(path::is_separator) { path::absolute(text) } else { Ok(text.into()) }
}
