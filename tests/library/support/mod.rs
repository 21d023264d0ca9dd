//! The fixtures, and readers for the compiler's dumps beside them.

pub mod dump;
pub mod imports;
pub mod metadata;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use dxlens::Shader;
pub use dxlens_stress::zip;

/// The path of a fixture, such as `dxil/forward_ps.cso`.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn bytes(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn read(bytes: &[u8]) -> Shader {
    Shader::read(bytes).unwrap()
}

/// An unsigned copy of a container with `data` as its part `name`, or without that part if `data` is empty.
pub fn with_part(original: &[u8], name: &str, data: &[u8]) -> Vec<u8> {
    let container = dxlens::container::Container::parse(original).unwrap();
    let name: &[u8; 4] = name.as_bytes().try_into().unwrap();
    let mut parts: Vec<_> = container.parts.iter().map(|part| (&part.name.0, part.data.to_vec())).collect();
    parts.retain(|part| part.0 != name);
    parts.extend((!data.is_empty()).then(|| (name, data.to_vec())));
    dxlens_stress::hostile::container(&parts)
}

/// A folder of this name with nothing but these files.
pub fn folder_with(name: &str, files: &[(&str, impl AsRef<[u8]>)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    for (name, contents) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), contents).unwrap();
    }
    folder
}

/// Every file under a folder, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// A compiled program, with the compiler's listing of it.
pub struct Program {
    /// The file's name without `.cso`.
    pub name: String,
    pub shader: Shader,
    /// What `dxc -dumpbin` prints. For a very large program, only the comments at its top.
    pub listing: String,
}

impl Program {
    /// The dump beside it, such as `psv` or `reflect`.
    pub fn dump(&self, kind: &str) -> Option<String> {
        dump_of(&self.name, kind)
    }
}

fn dump_of(name: &str, kind: &str) -> Option<String> {
    fs::read_to_string(path(&format!("dxil/{name}.{kind}.txt"))).ok()
}

/// Every DXIL fixture that holds a program.
pub fn programs() -> &'static [Program] {
    static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(|| {
        let program = |file: PathBuf| {
            let name = file.file_name()?.to_str()?.strip_suffix(".cso").filter(|name| !name.starts_with("rootsig_"))?;
            let listing = dump_of(name, "listing").or_else(|| dump_of(name, "header")).expect(name);
            Some(Program { name: name.into(), shader: read(&fs::read(&file).unwrap()), listing })
        };
        files_under(&path("dxil")).into_iter().filter_map(program).collect()
    });
    &PROGRAMS
}

pub fn program(name: &str) -> &'static Program {
    programs().iter().find(|program| program.name == name).expect(name)
}

/// Comparisons over many files, so that one run shows every difference.
#[derive(Default)]
pub struct Comparison {
    made: usize,
    differences: Vec<String>,
}

impl Comparison {
    pub fn equal<T: PartialEq + std::fmt::Debug>(&mut self, place: impl std::fmt::Display, ours: T, theirs: T) {
        self.made += 1;
        if ours != theirs {
            self.differences.push(format!("{place}\n    ours: {ours:?}\n  theirs: {theirs:?}"));
        }
    }

    /// Fails on any difference, and if so little was compared that the dumps cannot have been understood.
    #[track_caller]
    pub fn finish(self, at_least: usize) {
        assert!(
            self.differences.is_empty(),
            "{} of {} differ:\n{}",
            self.differences.len(),
            self.made,
            self.differences.join("\n")
        );
        assert!(self.made >= at_least, "only {} comparisons were made", self.made);
    }
}

/// An FXC listing without what it adds to a debug build: source lines, and where variables lie.
pub fn without_source_lines(listing: &str) -> String {
    if !listing.contains("#line ") {
        return listing.into();
    }
    let mut text = listing.to_owned();
    while let Some(start) = text.find("//\n// Initial variable locations:") {
        let length = text[start + 3..].find("\n//\n").unwrap() + 7;
        text.replace_range(start..start + length, "");
    }
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("#line "));
    lines
        .flat_map(|line| {
            [line.split_once("  // ").filter(|pieces| pieces.1.contains(" <- ")).map_or(line, |pieces| pieces.0), "\n"]
        })
        .collect()
}

/// Each shader in a file of any form, with its origin.
pub fn shaders_in(file: &[u8]) -> Vec<(dxlens::intake::Origin, Vec<u8>)> {
    let mut all = Vec::new();
    dxlens::intake::walk(&file, &mut |found| {
        all.extend(found.bytes.ok().map(|bytes| (found.origin, bytes.to_vec())));
        std::ops::ControlFlow::Continue(())
    });
    all
}

/// Fixtures by their paths without `.cso`. What has a bracket is a root signature's text.
pub fn shaders(names: &[&str]) -> Vec<Shader> {
    let open = |name: &&str| match name.contains('(') {
        true => dxlens::open(name.as_bytes()).unwrap(),
        false => read(&bytes(&format!("{name}.cso"))),
    };
    names.iter().map(open).collect()
}

pub fn checked(shaders: &[Shader]) -> dxlens::analysis::Check {
    dxlens::analysis::check(&shaders.iter().collect::<Vec<_>>())
}

/// The rule of each fault of one severity, once for each run of them.
pub fn rules(shaders: &[Shader], severity: dxlens::Severity) -> String {
    let faults = checked(shaders).faults;
    let mut rules: Vec<_> = faults.iter().filter(|fault| fault.severity == severity).map(|fault| fault.rule).collect();
    rules.dedup();
    rules.join(" ")
}
