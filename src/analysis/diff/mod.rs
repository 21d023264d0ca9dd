//! What differs between two shaders, and which of that the calling program would notice.

mod entries;
mod resources;

use std::{collections::BTreeMap, fmt::Display};

use crate::{
    base::{
        d3d::SignatureKind,
        macros::{apply, model},
    },
    format::root_signature::RootSignature,
    model::{
        Shader,
        program::{Instruction, Program},
    },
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
    /// Whether it is part of what a program sees of the shader. Code, usage and the build are not.
    pub interface: bool,
    /// For a change in a signature: which, and the element's entry and position on each side.
    #[serde(skip)]
    pub(crate) element: Option<(SignatureKind, [Option<Position>; 2])>,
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
                element: None,
            });
        }
    }

    fn value<T: PartialEq + Display>(&mut self, path: impl Display, impact: Impact, values: [T; 2]) {
        self.maybe(path, impact, values.map(Some));
    }

    fn root_signature(&mut self, path: &str, roots: [Option<&RootSignature>; 2]) {
        let [Some(a), Some(b)] = roots else {
            return self.maybe(
                path,
                Impact::Breaking,
                roots.map(|root| root.map(|root| root.to_string().replace('\n', " "))),
            );
        };
        self.value(format_args!("{path}.version"), Impact::Visible, [a.version, b.version]);
        self.value(format_args!("{path}.flags"), Impact::Breaking, [a.flags, b.flags]);
        for at in 0..a.parameters.len().max(b.parameters.len()) {
            self.maybe(
                format_args!("{path}.parameters.{at}"),
                Impact::Breaking,
                [a, b].map(|root| root.parameters.get(at).map(|found| found.to_string().replace('\n', " "))),
            );
        }
        for at in 0..a.static_samplers.len().max(b.static_samplers.len()) {
            self.maybe(
                format_args!("{path}.staticSamplers.{at}"),
                Impact::Visible,
                [a, b].map(|root| root.static_samplers.get(at).map(ToString::to_string)),
            );
        }
    }

    fn program(&mut self, programs: [&Program; 2]) {
        let [a, b] = programs;
        self.value(
            "program.instructionCount",
            Impact::Internal,
            programs.map(|program| program.counts.instruction_count),
        );
        self.value("program.blockCount", Impact::Internal, programs.map(|program| program.counts.block_count));
        self.value("program.groupSharedBytes", Impact::Internal, programs.map(|program| program.group_shared_bytes));
        for ((class, before), (_, after)) in a.counts.mix.named().zip(b.counts.mix.named()) {
            self.value(format_args!("program.mix.{class}"), Impact::Internal, [before, after]);
        }
        let differs = |(a, b): &(&Instruction, &Instruction)| {
            (&a.opcode, &a.results, &a.operands) != (&b.opcode, &b.results, &b.operands)
        };
        if let Some((a, b)) = a.instructions.iter().zip(&b.instructions).find(differs) {
            let text = [a, b]
                .map(|found| format!("{} {}", found.opcode, [&found.results[..], &found.operands].concat().join(", ")));
            self.value("program.firstDifference", Impact::Internal, text);
        }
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

/// Compares two shaders, and their code if both programs are given.
pub fn diff(shaders: [&Shader; 2], programs: [Option<&Program>; 2]) -> Diff {
    let mut diff = Diff { schema: SCHEMA, changes: Vec::new() };
    diff.maybe("profile", Impact::Internal, shaders.map(|shader| shader.profile.as_ref()));
    diff.maybe("digest.state", Impact::Internal, shaders.map(|shader| Some(shader.digest.as_ref()?.state.name())));
    diff.value("reflection", Impact::Internal, shaders.map(|shader| shader.reflection));
    let [had, has] = shaders.map(|shader| shader.features.unwrap_or_default());
    diff.value("features", if had.contains(has) { Impact::Internal } else { Impact::Breaking }, [had, has]);
    diff.value("flags", Impact::Internal, shaders.map(|shader| shader.flags.unwrap_or_default()));
    entries::compare(&mut diff, shaders);
    resources::compare(&mut diff, shaders);
    diff.root_signature("rootSignature", shaders.map(|shader| shader.root_signature.as_ref()));
    let named = shaders.map(|shader| &shader.library_root_signatures[..]);
    for found in pair(named, &[&|root| Some(root.name.clone())]).into_iter().map(|places| at(named, places)) {
        let name = found.iter().flatten().next().map_or("", |root| &root.name);
        diff.root_signature(&format!("libraryRootSignatures.{name}"), found.map(|root| Some(&root?.root_signature)));
    }
    if let [Some(a), Some(b)] = programs {
        diff.program([a, b]);
    }
    diff
}
