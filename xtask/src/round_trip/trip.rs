//! One shader's way through dxlens, the compiler and the comparison.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Result, bail};
use serde_json::Value;

use super::interface;
use crate::process::{capture, complaint};

/// For each minor version from 6.7 on, a statement that only a compiler which has all of that version accepts.
const PROBES: [(u64, &str); 3] = [
    (7, "RWTexture2DMS<float> image = ResourceDescriptorHeap[0]; image[uint2(0, 0)] = QuadAny(true);"),
    (8, "Barrier(UAV_MEMORY, DEVICE_SCOPE);"),
    (9, "vector<float, 8> wide = 0;"),
];

pub enum Outcome {
    Same,
    /// It has the same interface, and nothing says how it behaves.
    NotRun,
    /// It was decompiled, but the compiler lacks its Shader Model.
    Newer,
    Failed(String),
    /// The compiler refused a generated source.
    NotBuilt(String),
    NoProgram,
}

pub struct Trip {
    pub outcome: Outcome,
    pub instructions: usize,
    pub body_lines: usize,
}

impl From<Outcome> for Trip {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, instructions: 0, body_lines: 0 }
    }
}

pub struct Tools {
    dxlens: PathBuf,
    compiler: PathBuf,
    fxc: Option<PathBuf>,
    compare: Option<PathBuf>,
    /// The last minor version of Shader Model 6 that the compiler has.
    newest: u64,
}

impl Tools {
    /// Finds out in `folder` which Shader Models the compiler has.
    pub fn new(
        dxlens: PathBuf,
        compiler: PathBuf,
        fxc: Option<PathBuf>,
        compare: Option<PathBuf>,
        folder: &Path,
    ) -> Result<Self> {
        let mut tools = Self { dxlens, compiler, fxc, compare, newest: 0 };
        fs::create_dir_all(folder)?;
        for (minor, statement) in (0..7).map(|minor| (minor, "")).chain(PROBES) {
            let source =
                format!("// dxc -T cs_6_{minor} -E main\n[numthreads(4, 1, 1)] void main() {{ {statement} }}\n");
            match tools.compile(&source, &folder.join("probe"))? {
                Ok(_) => tools.newest = minor,
                Err(cause) if minor == 0 => bail!("the compiler does not build an empty shader: {cause}"),
                Err(_) => break,
            }
        }
        println!("The compiler has Shader Model 6.{}.", tools.newest);
        Ok(tools)
    }

    /// Writes `STEM.hlsl`, and builds `STEM.cso` with the command in its first line.
    fn compile(&self, source: &str, stem: &Path) -> Result<Result<PathBuf, String>> {
        let (text, binary) = (stem.with_extension("hlsl"), stem.with_extension("cso"));
        fs::write(&text, source)?;
        let (compiler, flags) = match (source.lines().next().and_then(|line| line.split_at_checked(7)), &self.fxc) {
            (Some(("// dxc ", flags)), _) => (&self.compiler, flags),
            (Some(("// fxc ", flags)), Some(fxc)) => (fxc, flags),
            _ => return Ok(Err("the first line is no command for these compilers".into())),
        };
        let built = capture(Command::new(compiler).args(flags.split_whitespace()).arg("-Fo").arg(&binary).arg(text))?;
        Ok(if built.status.success() && binary.exists() { Ok(binary) } else { Err(complaint(&built)) })
    }

    fn dxlens(&self, words: &[&str], file: &Path, index: usize) -> Result<Output> {
        capture(Command::new(&self.dxlens).args(words).arg(file).arg(format!("--index={index}")))
    }

    pub fn count_shaders(&self, file: &Path) -> Result<usize> {
        let lines = capture(Command::new(&self.dxlens).args(["scan", "--json"]).arg(file))?.stdout;
        Ok(String::from_utf8_lossy(&lines).lines().count())
    }

    /// `null` for a file that holds no shader.
    fn report(&self, file: &Path, index: usize) -> Result<Value> {
        Ok(serde_json::from_slice(&self.dxlens(&["inspect", "--json"], file, index)?.stdout).unwrap_or_default())
    }

    fn listing(&self, file: &Path, index: usize, to: &Path) -> Result<String> {
        let listing = self.dxlens(&["disasm"], file, index)?.stdout;
        fs::write(to, &listing)?;
        Ok(String::from_utf8_lossy(&listing).into())
    }

    pub fn of_source(&self, source: &str, folder: &Path) -> Result<Trip> {
        fs::create_dir_all(folder)?;
        match self.compile(source, &folder.join("original"))? {
            Ok(file) => self.of_file(&file, 0, Some(source), folder),
            Err(cause) => Ok(Outcome::NotBuilt(cause).into()),
        }
    }

    pub fn of_file(&self, file: &Path, index: usize, source: Option<&str>, folder: &Path) -> Result<Trip> {
        let report = self.report(file, index)?;
        if report["profile"].is_null()
            || report["form"] == "reflection"
            || report["format"] != "dxil" && self.fxc.is_none()
        {
            return Ok(Outcome::NoProgram.into());
        }
        fs::create_dir_all(folder)?;
        let listing = self.listing(file, index, &folder.join("original.txt"))?;
        let instructions = if report["format"] == "dxil" { count_instructions(&listing) } else { 0 };
        let decompiled = self.dxlens(&["decompile"], file, index)?;
        let text = String::from_utf8_lossy(&decompiled.stdout);
        fs::write(folder.join("again.hlsl"), &*text)?;
        if !decompiled.status.success() {
            let cause = complaint(&Output { stdout: Vec::new(), ..decompiled });
            // A slim PDB has a profile, and no code.
            if cause.ends_with("the file holds no program") {
                return Ok(Outcome::NoProgram.into());
            }
            return Ok(Outcome::Failed(format!("not decompiled: {cause}")).into());
        }
        Ok(Trip {
            outcome: self.judge(&report, &text, source, folder)?,
            instructions,
            body_lines: count_body_lines(&text),
        })
    }

    fn judge(&self, report: &Value, text: &str, source: Option<&str>, folder: &Path) -> Result<Outcome> {
        // An offline library's version is 6.x, stored as 6.15, and every compiler has it.
        let is_dxil = report["format"] == "dxil";
        let is_newer =
            is_dxil && report["model"]["minor"].as_u64().is_some_and(|minor| minor > self.newest && minor != 15);
        let again = match self.compile(text, &folder.join("again"))? {
            Ok(again) => again,
            Err(_) if is_newer => return Ok(Outcome::Newer),
            Err(cause) => return Ok(Outcome::Failed(format!("does not compile: {cause}"))),
        };
        self.listing(&again, 0, &folder.join("again.txt"))?;
        if let Some(difference) = interface::difference(report, &self.report(&again, 0)?) {
            return Ok(Outcome::Failed(format!("another interface: {difference:.400}")));
        }
        if is_dxil {
            self.compared(["original.txt", "again.txt"].map(|name| folder.join(name)))
        } else {
            self.ported(text, source, folder)
        }
    }

    /// Builds the HLSL of an older shader with DXC, and compares that with DXC's build of the source if there is one.
    fn ported(&self, text: &str, source: Option<&str>, folder: &Path) -> Result<Outcome> {
        let mut listings = Vec::new();
        for (name, text) in [("ported", Some(text)), ("reference", source)] {
            let Some(text) = text.and_then(for_dxc) else { return Ok(Outcome::NotRun) };
            let built = match self.compile(&text, &folder.join(name))? {
                Ok(built) => built,
                // DXC has no samplers of Direct3D 9, and no libraries of FXC's kind.
                Err(_) if text.contains("-Gec") && source.is_none() => return Ok(Outcome::NotRun),
                Err(cause) if name == "ported" => {
                    return Ok(Outcome::Failed(format!("DXC does not compile it: {cause}")));
                }
                Err(cause) => return Ok(Outcome::NotBuilt(cause)),
            };
            listings.push(built.with_extension("txt"));
            self.listing(&built, 0, &built.with_extension("txt"))?;
        }
        self.compared([listings[1].clone(), listings[0].clone()])
    }

    fn compared(&self, listings: [PathBuf; 2]) -> Result<Outcome> {
        let Some(compare) = &self.compare else { return Ok(Outcome::NotRun) };
        let verdict = capture(Command::new(compare).args(listings))?;
        Ok(match verdict.status.code() {
            Some(0) => Outcome::Same,
            Some(2) => Outcome::NotRun,
            Some(1) => Outcome::Failed(format!("another behaviour: {}", complaint(&verdict))),
            _ => Outcome::Failed(format!("the comparison broke down: {}", complaint(&verdict))),
        })
    }
}

/// A text for FXC, with the first line that gives it to DXC. `None` for a library.
fn for_dxc(text: &str) -> Option<String> {
    let (command, rest) = text.split_once('\n')?;
    let words = Vec::from_iter(command.split_whitespace());
    let after = |flag: &str| words.iter().skip_while(|&&word| word != flag).nth(1);
    let (stage, version) = after("-T")?.split_once('_').filter(|profile| profile.0 != "lib")?;
    let flags = match stage {
        "ps" if version < "4" => " -HV 2016 -Gec -DCOLOR=SV_Target",
        _ if version < "4" => " -HV 2016 -Gec -DPOSITION=SV_Position",
        _ if words.contains(&"-Zpr") => " -HV 2018 -Zpr",
        _ => " -HV 2018",
    };
    Some(format!("// dxc -T {stage}_6_0 -E {}{flags}\n{rest}", after("-E").unwrap_or(&"main")))
}

/// In a listing only instructions are indented by two. Those of debug data do not count.
fn count_instructions(listing: &str) -> usize {
    let indented = listing.lines().filter_map(|line| line.strip_prefix("  "));
    indented.filter(|rest| !rest.starts_with([' ', ']', ';']) && !rest.contains("@llvm.dbg.")).count()
}

/// The lines inside functions that are not blank, with those that hold only a brace.
fn count_body_lines(text: &str) -> usize {
    let (mut count, mut head, mut is_inside) = (0, "", false);
    for line in text.lines().filter(|line| !line.is_empty()) {
        match line {
            "{" => {
                is_inside =
                    head.contains('(') && !["struct ", "cbuffer ", "tbuffer "].iter().any(|it| head.starts_with(it))
            }
            _ if line.starts_with('}') => is_inside = false,
            _ if is_inside => count += 1,
            _ if !line.starts_with(' ') => head = line,
            _ => {}
        }
    }
    count
}
