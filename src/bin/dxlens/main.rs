//! The `dxlens` program. Each command has a file of its own.

#![forbid(unsafe_code)]

mod inspect;
mod io;

use std::{io::Write, process::ExitCode};

use clap::Parser;

/// Reads compiled Direct3D shaders.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 fine, 1 faults found, 2 input unreadable or bad usage.")]
enum Command {
    Inspect(inspect::Arguments),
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
    };
    ExitCode::from(match outcome {
        Ok(Outcome::Fine) => 0,
        Ok(Outcome::Faults) => 1,
        Err(message) => {
            // With standard error closed, the status is all that can be said.
            let _ = writeln!(std::io::stderr(), "dxlens: {}", dxlens::render::text::printable(&message));
            2
        }
    })
}
