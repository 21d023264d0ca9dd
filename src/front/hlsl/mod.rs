//! Fills the model from the declarations of HLSL source, as DXC would, or FXC for a profile below 6.
//!
//! What only a compiler knows stays unknown: what the code uses, and so which resources survive and the registers that
//! they are given.

mod constants;
mod elements;
mod embedded;
mod entries;
mod fields;
mod library;
mod nodes;
mod offers;
mod resources;
mod text;

use std::ops::Range;

pub(crate) use self::embedded::complete;
pub use self::offers::{Offer, Offers, offers};
use self::text::Text;
pub use self::text::among;
use crate::{
    base::{
        Diagnostic, DiagnosticKind, Result,
        d3d::{ShaderKind, ShaderModel},
        limits::Budget,
    },
    format::{
        compiler_flags::Flags,
        container::Source,
        declarations::{Attribute, Fault, Parsed, Unit},
        preprocessor::{Position, Resolver},
    },
    model::{Form, Format, Shader, SignatureForm},
};

/// One text, read with one command line.
struct Reader<'a> {
    text: &'a Text,
    unit: &'a Unit,
    flags: &'a Flags,
    model: Option<ShaderModel>,
    budget: &'a Budget,
    shader: Shader,
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text, flags: &'a Flags) -> Self {
        let format = match text.model.map(|model| model.version.major) {
            Some(..4) => Format::D3d9,
            Some(4 | 5) => Format::Dxbc,
            _ => Format::Dxil,
        };
        let form = if format == Format::Dxbc { SignatureForm::Rows } else { SignatureForm::Elements };
        let shader = Shader {
            format,
            form: Form::Source,
            profile: flags.profile.clone(),
            model: text.model,
            signature_form: text.model.map(|_| form),
            auto_binding_space: flags.auto_binding_space,
            reflection: true,
            ..Shader::default()
        };
        Self { text, unit: &text.unit, flags, model: text.model, budget: &text.budget, shader }
    }

    fn is_fxc(&self) -> bool {
        self.shader.format != Format::Dxil
    }

    fn is_library(&self) -> bool {
        self.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY)
    }

    fn spend(&self, bytes: usize, extent: &Range<Position>) -> Parsed<()> {
        self.budget.spend(bytes).map_err(|error| Fault::of_limit(extent, &error))
    }

    fn say(&mut self, kind: DiagnosticKind, extent: &Range<Position>, message: &str) {
        let message = format!("{}: {message}", self.text.tokens.locate(extent.start));
        self.shader
            .diagnostics
            .push(Diagnostic { span: self.text.span(extent), ..Diagnostic::new(kind, message, None) });
    }

    fn read(&mut self) -> Parsed<()> {
        self.unit.fault.clone().map_or(Ok(()), Err)?;
        let entry = self.model.filter(|_| !self.is_library()).map(|_| self.find_entry()).transpose()?;
        if self.shader.format == Format::D3d9 {
            self.read_constants(entry)?;
        } else {
            self.read_resources(entry)?;
        }
        match entry.zip(self.model) {
            Some((function, model)) => {
                let mut entry = self.entry(function, model.kind)?;
                self.shader.root_signature = entry.root_signature.take();
                self.shader.entries.push(entry);
            }
            None if self.is_library() => self.read_library()?,
            None => self.read_lone_structs()?,
        }
        self.doubt_unused_structs();
        Ok(())
    }

    /// A struct that nothing needs may be wrong with no effect on a layout, but its author wants to know.
    fn doubt_unused_structs(&mut self) {
        let plain = self.unit.records.iter().filter(|record| record.arguments.is_empty());
        if let Some(fault) = plain.filter_map(|record| record.room.as_ref()?.as_ref().err()).next() {
            let message = format!("{}. Nothing that is shown depends on it", fault.message);
            self.say(DiagnosticKind::TEXT_DOUBTFUL, &fault.extent, &message);
        }
    }
}

impl Attribute {
    /// The text of an argument.
    fn text(&self, position: usize) -> Parsed<&str> {
        let wrong = || Fault::new(&self.extent, format!("[{}] lacks an argument", self.name));
        self.arguments.get(position).map(|argument| &*argument.text).ok_or_else(wrong)
    }

    fn real(&self, position: usize) -> Parsed<f64> {
        self.text(position)?;
        let value = self.arguments.get(position).map(|argument| argument.value.clone()).transpose()?;
        let wrong = || Fault::new(&self.extent, format!("[{}] takes numbers", self.name));
        value.and_then(|value| value.only()).map(|number| number.real()).ok_or_else(wrong)
    }

    fn number(&self, position: usize) -> Parsed<u32> {
        self.real(position).map(|number| number as u32)
    }

    fn three(&self) -> Parsed<[u32; 3]> {
        Ok([self.number(0)?, self.number(1)?, self.number(2)?])
    }
}

/// Reads the declarations of a text, which messages call `name`. `arguments` are a compiler's.
pub(crate) fn read(name: &str, source: &str, arguments: &[String], resolver: Resolver<'_>) -> Result<Shader> {
    let flags = Flags::parse(arguments)?;
    let text = Text::read(name, source, &flags, resolver)?;
    text.check_includes()?;
    let mut reader = Reader::new(&text, &flags);
    reader.read().map_err(|fault| text.error(&fault))?;
    let source = Some(Source::new(text.files.clone(), flags.defines.clone(), arguments.into()));
    let records = text.unit.records.iter().skip(text.unit.built_in).filter(|own| own.arguments.is_empty());
    let extents = records.map(|own| &own.extent).chain(text.unit.blocks.iter().map(|own| &own.declared.extent));
    let definitions = extents.filter_map(|extent| text.span(extent)).collect();
    Ok(Shader { size: text.size, source, definitions, ..reader.shader })
}
