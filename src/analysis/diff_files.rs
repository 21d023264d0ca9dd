//! The one rule for comparing two files, in the page, the terminal and JavaScript.

use super::diff::{Diff, diff};
use crate::{
    base::{Error, Result, Severity},
    file::ShaderFile,
};

/// What differs between two files, before and after.
///
/// A damaged interface is refused, since what cannot be read would pass for unchanged. Where only the code does not
/// decode, the rest is compared.
pub fn diff_files(files: [&ShaderFile; 2]) -> Result<Diff> {
    for (file, side) in files.into_iter().zip(["first", "second"]) {
        if let Some(damage) = file.shader().diagnostics.iter().find(|found| found.severity == Severity::Error) {
            let message = format!("the {side} shader is damaged, so it cannot be compared: {}", damage.message);
            return Err(Error::malformed(message));
        }
    }
    Ok(diff(files.map(ShaderFile::shader), files.map(ShaderFile::program)))
}
