//! Compiles a crate to WebAssembly, with its glue.

use std::fs;
use std::path::Path;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::process;
use crate::toolchain::{self, Toolchain};

/// One compilation, which gives `NAME.wasm` and its glue `NAME.js`.
pub struct Build {
    pub name: &'static str,
    pub package: &'static str,
    pub profile: &'static str,
    /// Cargo's flags that choose the crate's features.
    pub feature_flags: &'static str,
}

/// Writes the stress crate to `target/stress`, compiled with `profile`.
pub fn build_stress(profile: &'static str) -> Result<()> {
    let build = Build { name: "dxlens-stress", package: "dxlens-stress", profile, feature_flags: "" };
    build.compile(Path::new("target/stress"))
}

impl Build {
    /// Writes the build's two files into `folder`.
    pub fn compile(&self, folder: &Path) -> Result<()> {
        let Self { name, package, profile, feature_flags } = self;
        // Cargo does no link-time optimisation for a crate that is also built as an rlib, so ask for the cdylib alone.
        let arguments = format!("rustc -p {package} --lib --crate-type cdylib --profile {profile} {feature_flags}");
        process::run(&mut Toolchain::find()?.cargo(&arguments)?)?;

        eprintln!("Writing the JavaScript glue of {name}.");
        let mut output = Bindgen::new()
            .input_path(toolchain::artifacts(profile).join(package.replace('-', "_") + ".wasm"))
            .no_modules(true)?
            .omit_default_module_path(true)
            .generate_output()?;
        fs::create_dir_all(folder)?;
        fs::write(folder.join(format!("{name}.js")), factory(output.js()))?;
        Ok(fs::write(folder.join(format!("{name}.wasm")), output.wasm_mut().emit_wasm())?)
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
