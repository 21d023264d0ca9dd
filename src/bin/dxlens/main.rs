//! The `dxlens` program. Each command has a file of its own.

#![forbid(unsafe_code)]

mod builds;
mod check;
mod decompile;
mod diff;
mod disasm;
mod edit;
mod export;
mod extract;
mod format;
mod hlsl;
mod includes;
mod inspect;
mod io;
mod lock;
mod output;
mod project;
mod rootsig;
mod sarif;
mod scan;
mod state;
mod text;
mod walk;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Reads compiled Direct3D shaders.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 fine, 1 faults found, 2 input unreadable or bad usage.")]
enum Command {
    Inspect(inspect::Arguments),
    Disasm(disasm::Arguments),
    Decompile(decompile::Arguments),
    Check(check::Arguments),
    Rootsig(rootsig::Arguments),
    Diff(diff::Arguments),
    Lock(lock::Arguments),
    Scan(scan::Arguments),
    Export(export::Arguments),
    Extract(extract::Arguments),
    Sign(edit::Sign),
    Strip(edit::Strip),
    /// Print the script that completes these commands in a shell
    #[command(after_help = "Example: dxlens completions bash > ~/.local/share/bash-completion/completions/dxlens")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// What a command that could do its work found.
enum Outcome {
    Fine,
    Faults,
}

/// The error is a message for the user.
type Result<T> = std::result::Result<T, String>;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
        Command::Decompile(arguments) => decompile::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Rootsig(arguments) => rootsig::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Lock(arguments) => lock::run(&arguments),
        Command::Scan(arguments) => scan::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Extract(arguments) => extract::run(&arguments),
        Command::Sign(arguments) => edit::sign(&arguments),
        Command::Strip(arguments) => edit::strip(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "dxlens", &mut script);
            io::save(None, &script).map(|()| Outcome::Fine)
        }
    };
    ExitCode::from(match outcome {
        Ok(Outcome::Fine) => 0,
        Ok(Outcome::Faults) => 1,
        Err(message) => {
            io::warn(&message);
            2
        }
    })
}
