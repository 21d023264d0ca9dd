//! The forms in which `check` and `diff` give their result.

use dxlens::view::{paint::markdown, shape::Figure};

use crate::{Result, io};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For a pull request
    Markdown,
    /// For code scanning
    Sarif,
}

#[derive(clap::Args)]
pub struct Output {
    /// Print the result as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The form of the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Output {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub fn print(
        &self,
        result: &impl serde::Serialize,
        figure: &Figure<'_>,
        sarif: impl FnOnce() -> serde_json::Value,
    ) -> Result<()> {
        match self.format() {
            Format::Text => io::paint(figure),
            Format::Json => io::print_json(result),
            Format::Markdown => io::print(&markdown::document(figure)),
            Format::Sarif => io::print_json(&sarif()),
        }
    }
}
