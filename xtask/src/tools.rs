//! Gets the programs that building and testing need, where the machine lacks them.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use crate::cache;
use crate::process::{self, command, output};

/// A program, and where to get it.
pub struct Tool {
    name: &'static str,
    is_present: fn() -> bool,
    /// Its package on conda-forge, which goes into the user's cache.
    conda: Option<&'static str>,
    /// Its packages for each of [`MANAGERS`].
    system: [&'static str; 4],
}

/// The system's package managers, each with the words that install.
const MANAGERS: [(&str, &str); 4] = [
    ("apt-get", "install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300"),
    ("dnf", "install -y"),
    ("brew", "install"),
    ("winget", "install --exact --id"),
];

pub const NODE: Tool = Tool {
    name: "Node 20.19 or later, with npm",
    is_present: || {
        output("node --version").is_some_and(|version| is_recent_node(&version)) && output("npm --version").is_some()
    },
    conda: Some("nodejs=22"),
    system: ["nodejs npm", "nodejs npm", "node", "OpenJS.NodeJS.LTS"],
};

pub const CPP: Tool = Tool {
    name: "a C++ compiler",
    is_present: || ["c++", "g++", "clang++"].iter().any(|name| output(&format!("{name} --version")).is_some()),
    conda: if cfg!(windows) { None } else { Some("cxx-compiler") },
    system: ["g++", "gcc-c++", "llvm", "LLVM.LLVM"],
};

pub const CMAKE: Tool = Tool {
    name: "CMake, with make",
    is_present: || output("cmake --version").is_some() && (cfg!(windows) || output("make --version").is_some()),
    conda: None,
    system: ["cmake make", "cmake make", "cmake", "Kitware.CMake"],
};

pub const PYTHON_PROGRAM: &str = if cfg!(windows) { "python" } else { "python3" };

pub const PYTHON: Tool = Tool {
    name: "Python 3, with venv",
    is_present: || output(&format!("{PYTHON_PROGRAM} -m ensurepip --version")).is_some(),
    conda: Some("python=3.12"),
    system: ["python3-venv", "python3", "python", "Python.Python.3.12"],
};

/// Node looks for the browsers, so get it first.
pub const CHROMIUM: Tool = Tool {
    name: "Chromium, Chrome or Edge (DXLENS_CHROMIUM names one that is not found)",
    is_present: || output("node tests/browser/support-find.mjs chromium").is_some(),
    conda: None,
    system: ["chromium", "chromium", "--cask google-chrome", "Google.Chrome"],
};

pub const FIREFOX: Tool = Tool {
    name: "Firefox (DXLENS_FIREFOX names one that is not found)",
    is_present: || output("node tests/browser/support-find.mjs firefox").is_some(),
    conda: None,
    system: ["firefox-esr", "firefox", "--cask firefox", "Mozilla.Firefox"],
};

/// The tests measure labels, and a bare Linux has no font to measure with.
pub const FONTS: Tool = Tool {
    name: "the DejaVu and Liberation fonts",
    is_present: || {
        let has_both = |fonts: String| fonts.contains("DejaVu Sans") && fonts.contains("Liberation Sans");
        !cfg!(target_os = "linux") || output("fc-list : family").is_some_and(has_both)
    },
    conda: None,
    system: [
        "fontconfig fonts-dejavu-core fonts-liberation",
        "fontconfig dejavu-sans-fonts liberation-sans-fonts",
        "fontconfig font-dejavu font-liberation",
        "",
    ],
};

impl Tool {
    pub fn is_here(&self) -> bool {
        (self.is_present)()
    }

    /// Makes the tool available to every later command, and says so before it installs anything.
    pub fn get(&self) -> Result<()> {
        if (self.is_present)() {
            return Ok(());
        }
        if let Some(package) = self.conda.filter(|_| cache::has_conda()) {
            match cache::conda(&package.replace('=', "-"), package) {
                Ok(folders) => process::put_first_on_path(folders),
                Err(error) => eprintln!("warning: {error:#}"),
            }
            if (self.is_present)() {
                return Ok(());
            }
        }
        let mut managers = MANAGERS.iter().zip(self.system);
        let Some((&(manager, verb), packages)) =
            managers.find(|((manager, _), _)| output(&format!("{manager} --version")).is_some())
        else {
            let line = format!("apt-get install {}", self.system[0]);
            bail!("this needs {}, and no package manager is known here; on Debian, `{line}` gets it", self.name);
        };
        let needs_root = matches!(manager, "apt-get" | "dnf") && output("id -u").is_none_or(|user| user != "0");
        let sudo = if needs_root { "sudo " } else { "" };
        let line = format!("{sudo}{manager} {verb} {packages}");
        eprintln!("This machine lacks {}. Installing it with {manager}.", self.name);
        if manager == "apt-get" {
            // One stale source fails this, and need not fail the installation.
            let _ = process::run(&mut command(&format!("{sudo}apt-get update -qq")));
        }
        if let Err(error) = process::run(command(&line).env("DEBIAN_FRONTEND", "noninteractive")) {
            bail!("this needs {}, and {error:#}. To get it, run: {line}", self.name);
        }
        if !(self.is_present)() {
            let conda = self.conda.map(|package| format!(", or run: micromamba install -c conda-forge {package}"));
            bail!("this needs {}, which `{line}` did not give. Put it on PATH{}", self.name, conda.unwrap_or_default());
        }
        Ok(())
    }
}

fn is_recent_node(version: &str) -> bool {
    let mut numbers = version.trim_start_matches('v').split('.').map(|number| number.parse().unwrap_or(0u32));
    (numbers.next(), numbers.next()) >= (Some(20), Some(19))
}

/// Whether we run as the `prepare` script of package.json.
pub fn is_npm_preparing() -> bool {
    std::env::var("npm_lifecycle_event").is_ok_and(|script| script == "prepare")
}

/// Gets Node and runs `npm ci`, unless it has already installed this very lock file.
pub fn node_packages() -> Result<()> {
    NODE.get()?;
    // npm has then installed the packages itself.
    if is_npm_preparing() && Path::new("node_modules/esbuild").exists() {
        return Ok(());
    }
    let installed = Path::new("node_modules/.installed-lock");
    let lock = fs::read("package-lock.json")?;
    if !fs::read(installed).is_ok_and(|installed| installed == lock) {
        process::run(&mut command("npm ci --ignore-scripts --no-audit --no-fund"))?;
        fs::write(installed, lock)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn node_must_be_as_recent_as_the_package_asks() {
        let recent = ["v18.20.4", "v20.9.0", "v20.19.0", "v22.1.0", ""].map(super::is_recent_node);
        assert_eq!(recent, [false, false, true, true, false]);
    }
}
