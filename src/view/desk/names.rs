//! Selections by name, which outlive a rebuild as positions do not.

use crate::{
    base::d3d::SignatureKind,
    model::{Entry, Shader},
    view::{
        shape::{Target, View},
        subject::buffers,
    },
};

/// The things that can be selected in a shader's entry and its pipeline, each as `KIND:NAME`.
pub struct Names(Vec<(Target, String)>);

impl Names {
    pub fn new(shader: &Shader, entry: usize, pipeline: &[&Shader]) -> Self {
        let mut names = Self(Vec::new());
        if let Some(entry) = shader.entries.get(entry) {
            names.add_elements(entry, "", &Target::Element);
        }
        for (position, binding) in shader.bindings.iter().enumerate() {
            names.0.push((Target::Binding(position), format!("binding:{}", binding.label())));
        }
        for section in buffers::sections(shader) {
            let buffer = &section.buffer.name;
            names.0.push((Target::Buffer(section.index), format!("buffer:{buffer}")));
            for (position, member) in section.members.iter().enumerate() {
                names.0.push((Target::Field(section.index, position), format!("field:{buffer}.{}", member.path)));
            }
        }
        for (position, member) in pipeline.iter().enumerate() {
            let Some(entry) = member.entries.first() else { continue };
            let prefix = format!("{}-", entry.stage);
            names.add_elements(entry, &prefix, &|kind, element| Target::StageElement(position, kind, element));
        }
        names
    }

    fn add_elements(&mut self, entry: &Entry, prefix: &str, target: &dyn Fn(SignatureKind, usize) -> Target) {
        for kind in SignatureKind::ALL {
            for (position, element) in entry.signature(kind).iter().enumerate() {
                self.0.push((target(kind, position), format!("{prefix}{}:{}", kind.name(), element.label())));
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

    /// Reads `input.3` or `input:FOG0`, or a bare `FOG` in any letter case. Of several, that is the first that `view`
    /// shows.
    pub fn read(&self, text: &str, view: View) -> Option<Target> {
        let (kind, wanted) = text.split_once(':').unwrap_or(("", text));
        let is_named = |(_, full): &&(Target, String)| {
            let (own_kind, name) = full.split_once(':').unwrap_or_default();
            let shorter = [name.strip_suffix('0'), name.split_once('.').map(|pieces| pieces.1)];
            let is_element = !matches!(own_kind, "binding" | "buffer" | "field");
            let short = if is_element { shorter[0] } else { shorter[1].filter(|_| own_kind == "field") };
            (kind.is_empty() || kind == own_kind)
                && [Some(name), short].iter().flatten().any(|name| name.eq_ignore_ascii_case(wanted))
        };
        let is_shown = |found: &&(Target, String)| match found.0 {
            Target::Element(..) => view == View::Signatures,
            Target::Binding(_) => view == View::Bindings,
            Target::StageElement(..) => view == View::Pipeline,
            _ => view == View::Buffers,
        };
        let mut named = self.0.iter().filter(is_named);
        let loosely = || named.clone().find(is_shown).or_else(|| named.next()).map(|found| found.0);
        text.parse().ok().or_else(|| self.exact(text)).or_else(loosely)
    }
}
