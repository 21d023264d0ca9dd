//! Compiles a crate to WebAssembly, with its glue.

use std::fs;
use std::path::Path;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::toolchain::{self, Toolchain};
use crate::{Mode, process, variants};

/// One compilation, which gives `NAME.wasm` and its glue `NAME.js`.
pub struct Build {
    pub name: &'static str,
    pub package: &'static str,
    pub profile: &'static str,
    /// Cargo's flags that choose the crate's features.
    pub feature_flags: &'static str,
}

/// Writes the stress crate to `target/stress`, compiled as the app is.
pub fn build_stress(mode: Mode) -> Result<()> {
    let build = Build { name: "dxlens-stress", package: "dxlens-stress", profile: "web-full", feature_flags: "" };
    let folder = Path::new("target/stress");
    fs::create_dir_all(folder)?;
    Ok(build
        .compile(&Toolchain::find()?, mode)?
        .into_iter()
        .try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?)
}

impl Build {
    /// The names and contents of the build's files.
    pub fn compile(&self, toolchain: &Toolchain, mode: Mode) -> Result<[(String, Vec<u8>); 2]> {
        let profile = if mode.dev { "quick" } else { self.profile };
        // Cargo does no link-time optimisation for a crate that is also built as an rlib, so ask for the cdylib alone.
        let arguments =
            format!("rustc -p {} --lib --crate-type cdylib --profile {profile} {}", self.package, self.feature_flags);
        process::run(&mut toolchain.cargo(&arguments)?)?;

        eprintln!("Writing the JavaScript glue of {}", self.name);
        let mut output = Bindgen::new()
            .input_path(toolchain::artifacts(profile).join(self.package.replace('-', "_") + ".wasm"))
            .no_modules(true)?
            .omit_default_module_path(true)
            .remove_name_section(!mode.dev)
            .remove_producers_section(true)
            .generate_output()?;
        Ok([
            (format!("{}.js", self.name), factory(&variants::compact(output.js())).into_bytes()),
            (format!("{}.wasm", self.name), output.wasm_mut().emit_wasm()),
        ])
    }
}

/// Wraps wasm-bindgen's script in one function that refers to nothing outside itself. All the script's state becomes
/// local, so each call gives a fresh instance, and the text works as a module, in a worker or inline in a page.
fn factory(script: &str) -> String {
    format!(
        "export async function instantiate(wasmSource) {{\n\
         {script}\n\
         await wasm_bindgen({{ module_or_path: wasmSource }});\n\
         return {{ ...wasm_bindgen }};\n\
         }}\n"
    )
}
