//! `dxlens check` of a whole project.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use dxlens::{
    PipelineFile, intake,
    root_signature::TextOptions,
    view::compose::gate,
    workspace::project::{self, FILE_NAME, Gate, Planned, Project, Wanted},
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

fn open(project: &Project, folder: &Path, (path, names): Wanted<'_>) -> Result<PipelineFile> {
    let path = folder.join(path);
    let includes = Includes::new(&path, project.include.iter().map(|own| folder.join(own)));
    let options = TextOptions { names, defines: &project.defines, resolver: &|own| includes.find(own) };
    io::with_input(&path, |input| PipelineFile::open(input, &walk::display(&path), &[], &[], options, &project.types))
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
        let mut files: BTreeSet<Wanted<'_>> = pipelines.iter().flat_map(Planned::wanted).collect();
        opened.retain(|key, _| files.remove(key));
        opened.par_extend(files.into_par_iter().map(|key| (key, open(&project, folder, key))));
        let checks: Vec<_> = pipelines.par_iter().map(|planned| planned.check(&opened)).collect();
        for (planned, check) in pipelines.iter().zip(checks) {
            gate.add_planned(planned, check.as_ref());
        }
    }
    let measure = |path| io::with_input(&folder.join(path), |input| Ok(project::costs(input)));
    let costs: Vec<_> = plan.budgeted.par_iter().map(|own| measure(own.0)).collect();
    plan.budgeted.iter().zip(costs).for_each(|((path, budget), costs)| gate.add_costs(path, budget, costs));
    let result = gate.finish();
    let skipped = Vec::from_iter(
        result.not_checked.iter().map(|own| format!("{} not checked: {}", own.rule, gate::headline(own))),
    );
    output
        .print(&result, &gate::project_check(&result), || sarif::log(&result.findings, &skipped, &|_| name.clone()))?;
    Ok(if result.has_errors() { Outcome::Faults } else { Outcome::Fine })
}
