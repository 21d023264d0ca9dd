//! Which of a library's subobjects apply to each of its exports.

use std::collections::HashMap;

use crate::{
    format::{
        container::{Subobject, SubobjectValue},
        root_signature::RootSignature,
    },
    model::{Entry, Shader},
};

/// More ties than this to one export, or more definitions of one kind for it, add nothing to its conflict.
const MOST_TIES: usize = 64;

/// What a subobject says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Definition<'a> {
    Global(&'a RootSignature),
    Local(&'a RootSignature),
    /// Bytes of payload and of attributes.
    ShaderConfig(u32, u32),
    PipelineConfig(&'a SubobjectValue),
}

/// An export takes one subobject of each kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Global,
    Local,
    ShaderConfig,
    PipelineConfig,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Global, Self::Local, Self::ShaderConfig, Self::PipelineConfig];

    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global root signature",
            Self::Local => "local root signature",
            Self::ShaderConfig => "shader config",
            Self::PipelineConfig => "pipeline config",
        }
    }
}

/// A subobject that can be associated.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    pub definition: Definition<'a>,
}

impl<'a> Named<'a> {
    fn kind(&self) -> Kind {
        match self.definition {
            Definition::Global(_) => Kind::Global,
            Definition::Local(_) => Kind::Local,
            Definition::ShaderConfig(..) => Kind::ShaderConfig,
            Definition::PipelineConfig(_) => Kind::PipelineConfig,
        }
    }

    pub fn root_signature(&self) -> Option<&'a RootSignature> {
        match self.definition {
            Definition::Global(root) | Definition::Local(root) => Some(root),
            _ => None,
        }
    }
}

/// The subobjects of one kind that an export gets. With several, it does not get just one.
pub(super) struct Tied<'a> {
    /// Their definitions differ.
    pub all: Vec<Named<'a>>,
    /// Whether they name the export or its hit group. If not, they are defaults.
    pub is_explicit: bool,
    /// A hit group through which one came.
    pub group: Option<&'a str>,
}

pub(super) struct Associations<'a> {
    subobjects: &'a [Subobject],
    named: Vec<Named<'a>>,
    /// For an export, the positions in `named` of what is associated with it.
    ties: HashMap<&'a str, Vec<usize>>,
    /// For a shader, the positions in `subobjects` of its hit groups.
    groups: HashMap<&'a str, Vec<usize>>,
    /// What an association without exports names, and what no association names.
    defaults: [Vec<Named<'a>>; 2],
}

/// The shaders of a hit group.
pub(super) fn components(group: &Subobject) -> Vec<&str> {
    let SubobjectValue::HitGroup { any_hit, closest_hit, intersection, .. } = &group.value else { return Vec::new() };
    [closest_hit, any_hit, intersection]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .filter(|name| !name.is_empty())
        .collect()
}

fn add_distinct<'a>(all: &mut Vec<Named<'a>>, new: Named<'a>) {
    if all.len() < MOST_TIES && all.iter().all(|known| known.definition != new.definition) {
        all.push(new);
    }
}

impl<'a> Associations<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let roots = shader.library_root_signatures.iter().map(|found| {
            let definition = if found.local { Definition::Local } else { Definition::Global };
            Named { name: &found.name, definition: definition(&found.root_signature) }
        });
        let configs = shader.subobjects.iter().filter_map(|found| {
            let definition = match found.value {
                SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
                    Definition::ShaderConfig(max_payload_size, max_attribute_size)
                }
                SubobjectValue::PipelineConfig { .. } => Definition::PipelineConfig(&found.value),
                _ => return None,
            };
            Some(Named { name: &found.name, definition })
        });
        let named: Vec<_> = roots.chain(configs).collect();
        let [mut by_name, mut ties, mut groups] = [(); 3].map(|()| HashMap::<&str, Vec<usize>>::new());
        named.iter().enumerate().for_each(|(position, found)| by_name.entry(found.name).or_default().push(position));
        let mut is_mentioned = vec![false; named.len()];
        let mut defaults = [Vec::new(), Vec::new()];
        for (position, found) in shader.subobjects.iter().enumerate() {
            components(found).into_iter().for_each(|name| groups.entry(name).or_default().push(position));
            if let SubobjectValue::Association { subobject, exports } = &found.value
                && let Some(&at) = by_name.get(subobject.as_str()).and_then(|all| all.first())
                && let Some((target, is_mentioned)) = named.get(at).zip(is_mentioned.get_mut(at))
            {
                *is_mentioned = true;
                exports.iter().for_each(|export| ties.entry(export).or_default().push(at));
                if exports.is_empty() {
                    add_distinct(&mut defaults[0], *target);
                }
            }
        }
        for (found, _) in named.iter().zip(is_mentioned).filter(|pair| !pair.1) {
            add_distinct(&mut defaults[1], *found);
        }
        Self { subobjects: &shader.subobjects, named, ties, groups, defaults }
    }

    pub fn of(&self, entry: &'a Entry, kind: Kind) -> Tied<'a> {
        let listed = |map: &HashMap<&str, Vec<usize>>, name: &str| -> Vec<usize> {
            map.get(name).into_iter().flatten().copied().take(MOST_TIES).collect()
        };
        let mut tied = Tied { all: Vec::new(), is_explicit: true, group: None };
        for name in entry.name.iter().chain(&entry.mangled_name) {
            let groups = listed(&self.groups, name).into_iter().filter_map(|at| self.subobjects.get(at));
            for group in [None].into_iter().chain(groups.map(|group| Some(group.name.as_str()))) {
                let ties = listed(&self.ties, group.unwrap_or(name)).into_iter().filter_map(|at| self.named.get(at));
                for found in ties.filter(|found| found.kind() == kind) {
                    add_distinct(&mut tied.all, *found);
                    tied.group = tied.group.or(group);
                }
            }
        }
        for defaults in &self.defaults {
            if tied.all.is_empty() {
                tied.all.extend(defaults.iter().filter(|found| found.kind() == kind));
                tied.is_explicit = false;
            }
        }
        tied
    }
}
