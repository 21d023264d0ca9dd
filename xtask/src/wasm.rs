//! Compiles a crate to WebAssembly, with its glue.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use wasm_bindgen_cli_support::{Bindgen, Output};

use crate::process;
use crate::toolchain::{self, Toolchain};

/// Every browser that has the styles' `light-dark()` has this too.
pub const SIMD: &str = "-Ctarget-feature=+simd128";

/// One compilation, which gives `NAME.wasm` and its glue `NAME.js`.
pub struct Build {
    pub name: &'static str,
    pub package: &'static str,
    pub profile: &'static str,
    /// Cargo's flags that choose the crate's features.
    pub feature_flags: &'static str,
    /// rustc's flags for every crate.
    pub rust_flags: &'static str,
}

/// Writes the stress crate to `target/stress`, compiled with `profile`.
pub fn build_stress(profile: &'static str) -> Result<()> {
    let build = Build { name: "dxlens-stress", package: "dxlens-stress", profile, feature_flags: "", rust_flags: SIMD };
    build.compile(Path::new("target/stress"))
}

impl Build {
    /// Writes the build's two files into `folder`.
    pub fn compile(&self, folder: &Path) -> Result<()> {
        let Self { name, package, profile, feature_flags, rust_flags } = self;
        // Cargo does no link-time optimisation for a crate that is also built as an rlib, so ask for the cdylib alone.
        let arguments = format!("rustc -p {package} --lib --crate-type cdylib --profile {profile} {feature_flags}");
        let mut cargo = Toolchain::find()?.cargo(&arguments)?;
        if !rust_flags.is_empty() {
            cargo.env("RUSTFLAGS", format!("{} {rust_flags}", env::var("RUSTFLAGS").unwrap_or_default()));
        }
        process::run(&mut cargo)?;

        eprintln!("Writing the JavaScript glue of {name}.");
        let mut output = Bindgen::new()
            .input_path(toolchain::artifacts(profile).join(package.replace('-', "_") + ".wasm"))
            .no_modules(true)?
            .omit_default_module_path(true)
            .generate_output()?;
        fs::create_dir_all(folder)?;
        fs::write(folder.join(format!("{name}.js")), factory(&shorten_imports(&mut output)))?;
        Ok(fs::write(folder.join(format!("{name}.wasm")), output.wasm_mut().emit_wasm())?)
    }
}

/// Numbers the imports, whose names end in hashes that do not compress, and returns the script to match.
///
/// The name of their module becomes one hash of them all, so a cached script of another build still fails to link.
fn shorten_imports(output: &mut Output) -> String {
    let mut script = output.js().to_owned();
    let mut hasher = DefaultHasher::new();
    for (number, import) in output.wasm_mut().imports.iter_mut().enumerate() {
        import.name.hash(&mut hasher);
        let short = format!("i{number}");
        script = script.replace(&format!("{}:", import.name), &format!("{short}:"));
        import.name = short;
    }
    let short = format!("{:x}", hasher.finish());
    for import in output.wasm_mut().imports.iter_mut() {
        script = script.replace(&format!("\"{}\":", import.module), &format!("\"{short}\":"));
        import.module.clone_from(&short);
    }
    script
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
