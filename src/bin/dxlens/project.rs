//! `dxlens check` of a whole project.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use dxlens::{
    PipelineFile, ShaderFile,
    analysis::{self, Check, Description, program::Cost},
    intake,
    root_signature::TextOptions,
    view::compose::gate,
    workspace::project::{FILE_NAME, Gate, Planned, Project},
};
use rayon::prelude::*;

use crate::{Outcome, Result, format::Output, includes::Includes, io, sarif, walk};

/// So many pipelines are checked at once, with their files in memory.
const AT_ONCE: usize = 512;

/// The project file of this folder, or of the nearest around it.
pub fn find() -> Result<PathBuf> {
    let here = std::env::current_dir().map_err(|error| error.to_string())?;
    let up = here.ancestors().position(|folder| folder.join(FILE_NAME).is_file());
    let up = up.ok_or_else(|| {
        format!("give the files of a pipeline, or write a {FILE_NAME}: there is none here or in a folder above")
    })?;
    Ok(("../".repeat(up) + FILE_NAME).into())
}

/// Each file that a pattern may match, from the project's folder.
fn paths(project: &Project, folder: &Path) -> Result<Vec<String>> {
    let mut all = BTreeSet::new();
    for (base, depth) in project.patterns().map(|pattern| pattern.base()).collect::<BTreeSet<_>>() {
        let top = Path::new(".").join(folder).join(base);
        for entry in walkdir::WalkDir::new(&top).max_depth(depth).into_iter().filter(|_| top.exists()) {
            let path = entry.map_err(|error| error.to_string())?.into_path();
            all.extend(
                path.strip_prefix(&top)
                    .ok()
                    .filter(|_| path.is_file())
                    .map(|below| base.to_owned() + &walk::display(below)),
            );
        }
    }
    Ok(all.into_iter().collect())
}

/// A file, and which of its root signatures are asked for.
type Wanted<'a> = (&'a str, &'a [String]);

fn wanted<'a>(planned: &Planned<'a>) -> Vec<Wanted<'a>> {
    let names = |at| if at < planned.family.shaders.len() { &[][..] } else { &planned.family.root_signature_names };
    let files = planned.files.iter().enumerate().map(|(at, own)| (own.1, names(at)));
    files.chain(planned.headers.iter().map(|&path| (path, &[][..]))).collect()
}

fn open(project: &Project, folder: &Path, (path, names): Wanted<'_>) -> Result<PipelineFile> {
    let path = folder.join(path);
    let includes = Includes::new(&path, project.include.iter().map(|own| folder.join(own)));
    let options = TextOptions { names, defines: &project.defines, resolver: &|own| includes.find(own) };
    io::with_input(&path, |input| PipelineFile::open(input, &walk::display(&path), &[], &[], options, &project.types))
}

fn check(planned: &Planned<'_>, opened: &BTreeMap<Wanted<'_>, Result<PipelineFile>>) -> Result<Check> {
    let mut description = Description::default();
    description.state = planned.family.state.clone();
    for (at, key) in wanted(planned).iter().enumerate() {
        let file = opened[key].as_ref().map_err(Clone::clone)?;
        description.hosts.extend(&file.host);
        // A file goes by its pattern, so that the same fault in many pipelines has the same words.
        let Some((pattern, path)) = planned.files.get(at) else { continue };
        if file.shaders.is_empty() {
            return Err(format!("{path} holds no shader and no root signature"));
        }
        description.shaders.extend(file.shaders.iter().map(|own| own.shader()));
        description.names.extend(file.shaders.iter().map(|_| &*pattern.text));
    }
    analysis::check_pipeline(&description).map_err(|error| error.to_string())
}

/// Each shader of a file, with what its name adds to the file's.
fn costs(path: &Path) -> Vec<(String, Result<Cost>)> {
    let mut all = Vec::new();
    match io::Input::open(path) {
        Ok(input) => intake::walk(&input, &mut |found| {
            let cost = found.bytes.and_then(|bytes| ShaderFile::read(bytes, Default::default())?.cost().copied());
            let below = Some(found.origin.label()).filter(|own| !own.is_empty()).map(|own| format!(" › {own}"));
            all.push((below.unwrap_or_default(), cost.map_err(|error| error.to_string())));
            ControlFlow::Continue(())
        }),
        Err(error) => all.push((String::new(), Err(error.to_string()))),
    }
    all
}

pub fn run(file: &Path, output: &Output) -> Result<Outcome> {
    let (name, folder) = (walk::display(file), file.parent().unwrap_or(Path::new("")));
    let text =
        io::with_input(file, |input| intake::whole_text(input))?.ok_or_else(|| format!("{name} is not a text"))?;
    let project = Project::parse(&name, &text).map_err(|error| error.to_string())?;
    let paths = paths(&project, folder)?;
    let plan = project.plan(&paths).map_err(|error| format!("{name}: {error}"))?;
    let (mut gate, mut opened) = (Gate::new(&plan), BTreeMap::new());
    for pipelines in plan.pipelines.chunks(AT_ONCE) {
        let mut files: BTreeSet<Wanted<'_>> = pipelines.iter().flat_map(wanted).collect();
        opened.retain(|key, _| files.remove(key));
        opened.par_extend(files.into_par_iter().map(|key| (key, open(&project, folder, key))));
        let checks: Vec<_> = pipelines.par_iter().map(|planned| check(planned, &opened)).collect();
        for (planned, check) in pipelines.iter().zip(checks) {
            match check {
                Ok(check) => gate.add(&planned.name(), Some(&planned.family.location), &planned.family.allow, &check),
                Err(why) => gate.add_failure(&planned.name(), &planned.family.location, why),
            }
        }
    }
    let costs: Vec<_> = plan.budgeted.par_iter().map(|own| costs(&folder.join(own.0))).collect();
    for ((path, budget), costs) in plan.budgeted.iter().zip(&costs) {
        costs.iter().for_each(|(below, cost)| {
            gate.add_cost(&format!("{path}{below}"), budget, cost.as_ref().map_err(String::as_str))
        });
    }
    let result = gate.finish();
    let skipped = Vec::from_iter(
        result.not_checked.iter().map(|own| format!("{} not checked: {}", own.rule, gate::headline(own))),
    );
    output
        .print(&result, &gate::project_check(&result), || sarif::log(&result.findings, &skipped, &|_| name.clone()))?;
    Ok(if result.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
