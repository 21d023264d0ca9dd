//! Compares two builds of a project, shader by shader, and groups what differs by its cause.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::{DefaultHasher, Hasher},
    sync::Arc,
};

use super::{
    Change, Diff, Interface, NotCompared, SCHEMA, causes,
    finding::{Finding, Findings},
};
use crate::{
    base::{
        Error, Result, Severity,
        macros::{apply, model},
        words::counted,
    },
    file::ShaderFile,
    front::code_extents,
    intake::Found,
    model::{Form, Origin},
};

/// What is kept of one shader of a build.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Built {
    /// Its [`Interface`] as JSON, which is small and quick to compare, or why it cannot be read.
    interface: std::result::Result<Arc<str>, String>,
    /// A hash of its stored code. A lock has none.
    code: Option<u64>,
}

impl Built {
    /// One that has no code.
    pub fn of_interface(interface: &Interface) -> Result<Self> {
        let json = interface
            .shader()
            .and_then(|_| serde_json::to_string(interface).map_err(|error| Error::malformed(error.to_string())))?;
        Ok(Self { interface: Ok(json.into()), code: None })
    }

    /// `with_usage` is as in [`Interface::of`].
    pub fn of(file: &ShaderFile, with_usage: bool) -> Self {
        let json = |own| serde_json::to_string(&own).map_err(|error| error.to_string());
        let mut code = DefaultHasher::new();
        code_extents(file.bytes())
            .into_iter()
            .for_each(|extent| code.write(file.bytes().get(extent).unwrap_or_default()));
        let interface = Interface::of(file, with_usage).map_err(|error| error.to_string()).and_then(json);
        Self { interface: interface.map(Arc::from), code: Some(code.finish()) }
    }

    /// `None` for a PDB, whose name changes with each build.
    pub fn read(found: Found<'_>, with_usage: bool) -> Option<Self> {
        match found.bytes.and_then(|bytes| ShaderFile::read(bytes, Origin::default())) {
            Ok(file) => (file.shader().form != Form::Pdb).then(|| Self::of(&file, with_usage)),
            Err(error) => Some(Self::unreadable(error.to_string())),
        }
    }

    /// One that cannot be read, and why.
    pub fn unreadable(why: String) -> Self {
        Self { interface: Err(why), code: None }
    }

    /// Its interface as JSON, or why it cannot be read.
    pub fn json(&self) -> std::result::Result<&str, &str> {
        self.interface.as_deref().map_err(String::as_str)
    }

    fn interface(&self) -> Result<Interface> {
        serde_json::from_str(self.json().map_err(Error::malformed)?)
            .map_err(|error| Error::malformed(error.to_string()))
    }
}

/// The shaders of one build, by path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShaderSet {
    shaders: BTreeMap<String, Built>,
    /// Permutations share their interfaces.
    interfaces: HashSet<Arc<str>>,
    /// How many each path has been given for.
    counts: HashMap<String, usize>,
}

impl ShaderSet {
    /// Adds the next shader of a build. Its origin's path counts from the build's folder. The second shader of one file is `path#1`.
    pub fn add(&mut self, origin: &Origin, built: Built) {
        let path = Vec::from_iter(origin.path.iter().chain(&origin.array).map(String::as_str)).join("#");
        let count = self.counts.entry(path.clone()).or_default();
        let path = if *count == 0 { path } else { format!("{path}#{count}") };
        *count += 1;
        self.insert(path, built);
    }

    /// Gives whether the path is new.
    pub fn insert(&mut self, path: String, built: Built) -> bool {
        let built = self.share(built);
        self.shaders.insert(path, built).is_none()
    }

    /// The same shader, whose interface takes no memory of its own if an earlier one had it.
    pub fn share(&mut self, mut built: Built) -> Built {
        if let Ok(json) = &mut built.interface {
            match self.interfaces.get(json) {
                Some(known) => *json = known.clone(),
                None => drop(self.interfaces.insert(json.clone())),
            }
        }
        built
    }

    /// In the order of their paths.
    pub fn shaders(&self) -> &BTreeMap<String, Built> {
        &self.shaders
    }

    /// The folders that all its shaders lie in, each with those around it: `""`, `"out/"`, `"out/dxil/"`.
    fn folders(&self) -> Vec<&str> {
        let (first, last) =
            (self.shaders.keys().next().map_or("", |own| own), self.shaders.keys().next_back().map_or("", |own| own));
        let all = first.match_indices('/').filter_map(|(at, _)| first.get(..=at));
        [""].into_iter().chain(all.take_while(|folder| last.starts_with(folder)).take(16)).collect()
    }

    fn below(&self, folder: &str) -> BTreeMap<&str, &Built> {
        self.shaders.iter().map(|(path, own)| (path.strip_prefix(folder).unwrap_or(path), own)).collect()
    }
}

/// What `dxlens diff --json` prints for two builds.
#[apply(model)]
#[derive(Default)]
pub struct SetDiff {
    /// The version of this form.
    pub schema: u32,
    /// One for each cause. An error breaks the calling program, a warning changes an interface, and a note changes only code.
    pub findings: Vec<Finding>,
    /// The changes of all the findings.
    pub changes: Vec<Change>,
    /// What could not be compared, and why.
    pub not_compared: Vec<NotCompared>,
    /// How many shaders both builds have.
    pub paired: usize,
    /// The paths that only the later build has.
    pub added: Vec<String>,
    /// Those that only the earlier one has.
    pub removed: Vec<String>,
}

/// What is found between two interfaces, each with what groups it, and what could not be compared.
type Outcome = (Vec<(String, Finding)>, Vec<NotCompared>);

fn outcome([before, after]: [&Built; 2]) -> Result<Outcome> {
    let is_same_code = before.code.is_some() && before.code == after.code;
    let diff = Interface::diff([&before.interface()?, &after.interface()?], is_same_code)?;
    let has_news = !diff.changes.is_empty() || before.code.zip(after.code).is_some_and(|(a, b)| a != b);
    Ok((grouped(&diff, has_news), diff.not_compared))
}

/// `has_news` says whether anything has changed that is more than debug data.
fn grouped(diff: &Diff, has_news: bool) -> Vec<(String, Finding)> {
    let finding = |edit: causes::Edit| {
        let breaks = edit.changes.iter().any(|own| own.breaking);
        let (severity, rule) =
            if breaks { (Severity::Error, "breaking-change") } else { (Severity::Warning, "interface-change") };
        let fix = edit.changes.iter().find_map(|own| own.note.clone()).unwrap_or_default();
        (edit.plain, Finding { fix, changes: edit.changes, ..Finding::new(severity, rule, edit.message) })
    };
    let mut found = Vec::from_iter(causes::edits(&diff.changes).into_iter().map(finding));
    if found.is_empty() && has_news {
        let message = "the code or the build changed, and the interface did not";
        found.push((message.into(), Finding::new(Severity::Note, "code-change", message)));
    }
    found
}

impl SetDiff {
    /// The comparison of two files, as that of two builds with one shader.
    pub fn of_one(diff: &Diff, files: [&ShaderFile; 2], name: &str) -> Self {
        let [before, after] = files.map(|file| Built::of(file, true));
        // The code of source is not read, so any change to its text may be one.
        let has_news =
            if files.iter().any(|file| file.shader().is_source()) { !diff.changes.is_empty() } else { before != after };
        let mut findings = Findings::default();
        grouped(diff, has_news).into_iter().for_each(|(plain, own)| findings.add(plain, &own, name.into()));
        let (changes, not_compared) = (diff.changes.clone(), diff.not_compared.clone());
        Self { schema: SCHEMA, findings: findings.finish(), changes, not_compared, paired: 1, ..Self::default() }
    }
}

/// Compares an earlier build with a later one. It fails if either is empty, since nothing would then be compared.
///
/// An archive often has one more folder around its files, so the paths count from the folders that pair the most.
pub fn diff_sets(sets @ [old, new]: [&ShaderSet; 2]) -> Result<SetDiff> {
    if let Some(who) = super::which(sets.map(|set| set.shaders.is_empty())) {
        return Err(Error::foreign(format!("there is no shader in {}", who.replace("file", "build"))));
    }
    let choices = old.folders().into_iter().flat_map(|a| new.folders().into_iter().map(move |b| [a, b]));
    let pairs = |[a, b]: [&str; 2]| {
        old.shaders
            .keys()
            .filter(|path| new.shaders.contains_key(&format!("{b}{}", path.strip_prefix(a).unwrap_or(path))))
            .count()
    };
    let [a, b] = choices.min_by_key(|&folders| std::cmp::Reverse(pairs(folders))).unwrap_or_default();
    let (before, after) = (old.below(a), new.below(b));
    let mut result = SetDiff { schema: SCHEMA, ..SetDiff::default() };
    let (mut findings, mut skipped, mut known) = (Findings::default(), BTreeMap::<_, usize>::new(), HashMap::new());
    let mut add = |severity, rule, message: String, path: String| {
        findings.add(message.clone(), &Finding::new(severity, rule, message), path)
    };
    for (side, folder, list) in [("earlier", a, &before), ("later", b, &after)] {
        for (path, why) in list.iter().filter_map(|(path, own)| Some((path, own.json().err()?))) {
            add(
                Severity::Error,
                "unreadable-shader",
                format!("a shader of the {side} build cannot be read: {why}"),
                format!("{folder}{path}"),
            );
        }
    }
    result.removed = before.keys().filter(|path| !after.contains_key(*path)).map(|path| format!("{a}{path}")).collect();
    result.added = after.keys().filter(|path| !before.contains_key(*path)).map(|path| format!("{b}{path}")).collect();
    result
        .removed
        .iter()
        .for_each(|path| add(Severity::Error, "shader-removed", "the file was removed".into(), path.clone()));
    result
        .added
        .iter()
        .for_each(|path| add(Severity::Warning, "shader-added", "the file was added".into(), path.clone()));
    for (path, both) in after.iter().filter_map(|(path, own)| Some((path, [*before.get(path)?, *own]))) {
        result.paired += 1;
        let [Ok(had), Ok(has)] = both.map(Built::json) else { continue };
        let [first, second] = both.map(|own| own.code);
        let key = (had.as_ptr(), has.as_ptr(), first.zip(second).map(|(a, b)| a == b));
        let (found, not_compared) = known.entry(key).or_insert_with(|| outcome(both)).as_ref().map_err(Clone::clone)?;
        found.iter().for_each(|(plain, finding)| findings.add(plain.clone(), finding, format!("{b}{path}")));
        not_compared.iter().for_each(|own| *skipped.entry((own.what.clone(), own.reason.clone())).or_default() += 1);
    }
    let skip =
        |((what, reason), count)| NotCompared { what: format!("{what} of {}", counted(count, "shader")), reason };
    result.not_compared = skipped.into_iter().map(skip).collect();
    if sets.iter().any(|set| set.shaders.values().any(|own| own.code.is_none() && own.interface.is_ok())) {
        result
            .not_compared
            .push(NotCompared { what: "the code".into(), reason: "A lock file has only the interfaces.".into() });
    }
    result.findings = findings.finish();
    result.changes = result.findings.iter().flat_map(|own| own.changes.clone()).collect();
    Ok(result)
}
