//! What differs between two shaders, and which of that the calling program would notice.

mod build;
#[cfg(feature = "project")]
mod causes;
mod code;
mod entries;
mod files;
#[cfg(feature = "project")]
mod finding;
mod heap;
#[cfg(feature = "project")]
mod interface;
mod library;
mod resources;
#[cfg(feature = "project")]
mod sets;

use std::{collections::BTreeMap, fmt::Display};

use crate::{
    base::{
        d3d::SignatureKind,
        macros::{apply, model},
    },
    format::root_signature::{RootSignature, Visibility},
    model::{Format, Shader, program::Program},
};
pub use files::diff_files;
#[cfg(feature = "project")]
pub use {
    finding::{Finding, Findings},
    interface::Interface,
    sets::{Built, SetDiff, ShaderSet, diff_sets},
};

const SCHEMA: u32 = 1;

/// One difference.
#[apply(model)]
pub struct Change {
    /// What differs, such as `inputs.TEXCOORD1.register` or `buffers.PerFrame.time.offset`.
    pub path: String,
    /// Its value in the first shader. `None` if it was added.
    pub before: Option<String>,
    /// Its value in the second. `None` if it was removed.
    pub after: Option<String>,
    /// Whether a program that works with the first shader may fail with the second.
    pub breaking: bool,
    /// Whether it is part of what a program sees of the shader. Code, usage and a build that loads as before are not.
    pub interface: bool,
    /// Why it matters, or what cannot be known about it, where the values do not say.
    pub note: Option<String>,
    /// For a change in a signature: which, and the element's entry and position on each side.
    #[serde(skip)]
    pub(crate) element: Option<(SignatureKind, [Option<Position>; 2])>,
    /// For an item that lies in a row with others: that row, the item's name, and what has become of it.
    #[serde(skip)]
    pub(crate) shift: Option<(String, String, Shift)>,
}

/// What a change has to do with the places of the items in a buffer, a signature or a class of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shift {
    /// It is added, removed or retyped, which may move the others.
    Cause,
    /// It lies elsewhere.
    Moved,
    /// The whole has another size.
    Size,
}

/// Something that may differ without a change to show for it.
#[apply(model)]
pub struct NotCompared {
    /// What it is, such as `the code`.
    pub what: String,
    /// Why it was not compared.
    pub reason: String,
}

/// An entry, and an element of one of its signatures.
type Position = (usize, usize);
/// What an item is known by in both shaders.
type Key<'k, T> = &'k dyn Fn(&T) -> Option<String>;

/// What `dxlens diff --json` prints.
#[apply(model)]
pub struct Diff {
    /// The version of this form.
    pub schema: u32,
    /// State, signatures, bindings, buffers, the root signature and the code, in that order.
    pub changes: Vec<Change>,
    /// What could not be compared, and why.
    pub not_compared: Vec<NotCompared>,
}

/// How much a change matters.
#[derive(Clone, Copy, PartialEq)]
enum Impact {
    Internal,
    Visible,
    Breaking,
}

impl Impact {
    fn breaking_if(breaks: bool) -> Self {
        if breaks { Self::Breaking } else { Self::Visible }
    }
}

impl Diff {
    /// Whether anything but the code, its usage and the build has changed.
    pub fn changes_interface(&self) -> bool {
        self.changes.iter().any(|change| change.interface)
    }

    /// Says of which files only the first of several shaders was taken.
    #[doc(hidden)]
    pub fn with_several(mut self, has_several: [bool; 2]) -> Self {
        if let Some(who) = which(has_several) {
            self.skip("the other shaders", format!("There are several in {who}, and only the first was taken."));
        }
        self
    }

    fn skip(&mut self, what: &str, reason: String) {
        self.not_compared.push(NotCompared { what: what.into(), reason });
    }

    /// Marks what `compare` adds as a change to an item in a row.
    fn shifting(&mut self, row: &str, item: impl Display, shift: Shift, compare: impl FnOnce(&mut Self)) {
        let start = self.changes.len();
        compare(self);
        self.changes.iter_mut().skip(start).for_each(|own| own.shift = Some((row.into(), item.to_string(), shift)));
    }

    /// Gives the last change a note.
    fn explain(&mut self, note: &str) {
        self.changes.last_mut().into_iter().for_each(|change| change.note = Some(note.into()));
    }

    fn explained<T: PartialEq + Display>(
        &mut self,
        path: impl Display,
        impact: Impact,
        values: [Option<T>; 2],
        note: Option<&str>,
    ) {
        let start = self.changes.len();
        self.maybe(path, impact, values);
        self.changes.iter_mut().skip(start).for_each(|change| change.note = note.map(Into::into));
    }

    /// Adds a change if the values differ. `None` is a value that is absent.
    fn maybe<T: PartialEq + Display>(&mut self, path: impl Display, impact: Impact, [before, after]: [Option<T>; 2]) {
        if before != after {
            let ([before, after], breaking) =
                ([before, after].map(|value| value.map(|value| value.to_string())), impact == Impact::Breaking);
            self.changes.push(Change {
                path: path.to_string(),
                before,
                after,
                breaking,
                interface: impact != Impact::Internal,
                note: None,
                element: None,
                shift: None,
            });
        }
    }

    fn value<T: PartialEq + Display>(&mut self, path: impl Display, impact: Impact, values: [T; 2]) {
        self.maybe(path, impact, values.map(Some));
    }

    fn root_signature(&mut self, path: &str, roots: [Option<&RootSignature>; 2]) {
        let [Some(a), Some(b)] = roots else {
            return self.maybe(path, Impact::Breaking, roots.map(|root| root.map(one_line)));
        };
        self.value(format_args!("{path}.version"), Impact::breaking_if(b.version > a.version), [a.version, b.version]);
        self.value(format_args!("{path}.flags"), Impact::Breaking, [a.flags, b.flags]);
        for at in 0..a.parameters.len().max(b.parameters.len()) {
            self.maybe(
                format_args!("{path}.parameters.{at}"),
                Impact::Breaking,
                [a, b].map(|root| root.parameters.get(at).map(one_line)),
            );
        }
        let samplers = [a, b].map(|root| &root.static_samplers[..]);
        for places @ [first, second] in pair(samplers, &[&|found| Some(format!("{} {}", found.register, found.space))])
        {
            let found = at(samplers, places);
            // A shader may depend on one that is gone, or hidden from its stage.
            let breaks = match found {
                [Some(a), Some(b)] => a.visibility != b.visibility && b.visibility != Visibility::ALL,
                [before, _] => before.is_some(),
            };
            self.maybe(
                format_args!("{path}.staticSamplers.{}", first.or(second).unwrap_or(0)),
                Impact::breaking_if(breaks),
                found.map(|sampler| sampler.map(ToString::to_string)),
            );
        }
    }
}

fn one_line(value: impl Display) -> String {
    value.to_string().split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(")
}

/// Whether one is source and the other compiled. What only a compiler knows is then on one side alone.
fn is_mixed([a, b]: [&Shader; 2]) -> bool {
    a.is_source() != b.is_source()
}

/// The files of which something is true, in words.
fn which(sides: [bool; 2]) -> Option<&'static str> {
    match sides {
        [true, true] => Some("both files"),
        [true, false] => Some("the first file"),
        [false, true] => Some("the second file"),
        [false, false] => None,
    }
}

/// The positions of items that belong together. Each key in turn pairs those that are still alone. Last, those
/// that have no key are paired if they are equal and in the same place.
fn pair<T: PartialEq>([before, after]: [&[T]; 2], keys: &[Key<'_, T>]) -> Vec<[Option<usize>; 2]> {
    let (mut partners, mut taken) = (vec![None; before.len()], vec![false; after.len()]);
    for key in keys {
        let mut free = BTreeMap::<String, Vec<usize>>::new();
        for (at, item) in after.iter().enumerate().rev().filter(|item| taken.get(item.0) == Some(&false)) {
            key(item).into_iter().for_each(|key| free.entry(key).or_default().push(at));
        }
        for (item, partner) in before.iter().zip(&mut partners).filter(|item| item.1.is_none()) {
            *partner = key(item).and_then(|key| free.get_mut(&key)?.pop());
            partner.and_then(|at| taken.get_mut(at)).into_iter().for_each(|taken| *taken = true);
        }
    }
    for (at, (partner, taken)) in partners.iter_mut().zip(&mut taken).enumerate() {
        if partner.is_none() && !*taken && before.get(at) == after.get(at) {
            (*partner, *taken) = (Some(at), true);
        }
    }
    let added = taken.into_iter().enumerate().filter(|item| !item.1).map(|item| [None, Some(item.0)]);
    partners.into_iter().enumerate().map(|(at, partner)| [Some(at), partner]).chain(added).collect()
}

/// The items at a pair of positions.
fn at<T>([before, after]: [&[T]; 2], [a, b]: [Option<usize>; 2]) -> [Option<&T>; 2] {
    [a.and_then(|at| before.get(at)), b.and_then(|at| after.get(at))]
}

/// Compares all that two shaders declare.
fn declarations(shaders: [&Shader; 2]) -> Diff {
    let mut diff = Diff { schema: SCHEMA, changes: Vec::new(), not_compared: Vec::new() };
    if let Some(who) = which(shaders.map(Shader::has_errors)) {
        diff.skip("the damaged parts", format!("Some bytes of {who} cannot be read."));
    }
    let has_names_to_lose = |shader: &&Shader| !shader.bindings.is_empty() || shader.format == Format::D3d9;
    let stripped = which(shaders.map(|shader| shader.profile.is_some() && !shader.reflection));
    if let Some(who) = stripped.filter(|_| shaders.iter().any(has_names_to_lose)) {
        let reason = format!("Reflection was stripped from {who}, so a field may have moved or been replaced.");
        diff.skip("resource names and buffer layouts", reason);
    }
    if let Some(who) = which(shaders.map(Shader::is_source)) {
        let reason = format!("Only declarations are read of {who}, which is HLSL source.");
        diff.skip(
            "the code, what it uses and needs, and the registers that a compiler assigns",
            reason.replace("files, which is", "files, which are"),
        );
    }
    build::compare(&mut diff, shaders);
    entries::compare(&mut diff, shaders);
    resources::compare(&mut diff, shaders);
    diff.root_signature("rootSignature", shaders.map(|shader| shader.root_signature.as_ref()));
    library::compare(&mut diff, shaders);
    diff
}

/// Compares two shaders, and their code if both programs are given. [`diff_files`] says more of where code differs.
pub fn diff(shaders @ [before, after]: [&Shader; 2], programs: [Option<&Program>; 2]) -> Diff {
    let mut diff = declarations(shaders);
    if shaders.iter().any(|shader| shader.is_source()) {
        return diff;
    }
    let hashes = shaders.map(|shader| &shader.hashes.vkd3d_proton);
    if let [Some(a), Some(b)] = programs {
        if !code::programs(&mut diff, shaders, [a, b]) {
            diff.value("program.hash", Impact::Internal, [a, b].map(|program| format!("{:016x}", program.fingerprint)));
        }
    } else if before.hashes != after.hashes && shaders.iter().any(|shader| shader.profile.is_some()) {
        let who = which(programs.map(|program| program.is_none())).unwrap_or_default();
        diff.skip("the code", format!("No program was given for {who}."));
    }
    if diff.changes.is_empty() {
        diff.value("hashes.vkd3dProton", Impact::Internal, hashes);
    }
    diff
}
