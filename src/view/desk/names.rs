//! Selections by name, which outlive a rebuild as positions do not.

use crate::{
    base::d3d::SignatureKind,
    model::{Entry, Shader},
    view::{
        shape::{Target, View},
        subject::buffers,
    },
};

/// The things that can be selected in a shader's entry and its pipeline, each as `KIND:NAME`. Of the names
/// of one thing, the first is the one to write.
pub struct Names(Vec<(Target, String)>);

impl Names {
    /// With `signature`, the shader's other signatures are left out.
    pub fn new(shader: &Shader, entry: usize, pipeline: &[&Shader], signature: Option<SignatureKind>) -> Self {
        let mut names = Self(Vec::new());
        if let Some(entry) = shader.entries.get(entry) {
            names.add_elements(entry, "", signature, &Target::Element);
        }
        for (position, binding) in shader.bindings.iter().enumerate() {
            names.0.push((Target::Binding(position), format!("binding:{}", binding.label())));
        }
        for section in buffers::sections(shader) {
            let buffer = &section.buffer.name;
            names.0.push((Target::Buffer(section.index), format!("buffer:{buffer}")));
            for (position, member) in section.members.iter().enumerate() {
                let target = Target::Field(section.index, position);
                names.0.push((target, format!("field:{buffer}.{}", member.path)));
                names.0.push((target, format!("field:{}", member.path)));
            }
        }
        for (position, member) in pipeline.iter().enumerate() {
            let Some(entry) = member.entries.first() else { continue };
            let prefix = format!("{}-", entry.stage);
            names.add_elements(entry, &prefix, None, &|kind, element| Target::StageElement(position, kind, element));
        }
        names
    }

    fn add_elements(
        &mut self,
        entry: &Entry,
        prefix: &str,
        only: Option<SignatureKind>,
        target: &dyn Fn(SignatureKind, usize) -> Target,
    ) {
        for kind in SignatureKind::ALL.into_iter().filter(|&kind| only.is_none_or(|only| only == kind)) {
            for (position, element) in entry.signature(kind).iter().enumerate() {
                let mut add =
                    |name: &str| self.0.push((target(kind, position), format!("{prefix}{}:{name}", kind.name())));
                add(&element.label());
                // As in HLSL, a semantic without an index has index 0.
                for index in &element.indices {
                    add(&format!("{}{index}", element.semantic));
                    if *index == 0 {
                        add(&element.semantic);
                    }
                }
            }
        }
    }

    /// How a link or a tag writes a selection: by its name, unless it has none or shares it.
    pub fn write(&self, target: Target) -> String {
        let name = self.0.iter().find(|found| found.0 == target).map(|found| &found.1);
        name.filter(|name| self.exact(name) == Some(target)).map_or_else(|| target.to_string(), String::clone)
    }

    fn exact(&self, name: &str) -> Option<Target> {
        self.0.iter().find(|found| found.1 == name).map(|found| found.0)
    }

    /// Reads `input.3`, or `input:FOG0`, or a bare `FOG`. Of several, that is the first that `view` shows, and another
    /// letter case comes last.
    pub fn read(&self, text: &str, view: View) -> Option<Target> {
        let rank = |(target, full): &(Target, String)| {
            let bare = full.split_once(':')?.1;
            let name = [bare, full].into_iter().find(|name| name.eq_ignore_ascii_case(text))?;
            let home = match target {
                Target::Element(..) => View::Signatures,
                Target::Binding(_) => View::Bindings,
                Target::StageElement(..) => View::Pipeline,
                _ => View::Buffers,
            };
            Some((2 * u8::from(home != view) + u8::from(name != text), *target))
        };
        text.parse().ok().or_else(|| Some(self.0.iter().filter_map(rank).min_by_key(|found| found.0)?.1))
    }
}
