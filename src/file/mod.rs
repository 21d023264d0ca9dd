//! One opened shader. The page, the command line and JavaScript all hold this, and so follow one rule.

mod draft;
mod edit;
mod hlsl;
mod host;

pub use host::PipelineFile;

use std::{
    ops::ControlFlow,
    sync::{Arc, OnceLock},
};

pub use self::draft::{Draft, NO_PROFILE, Settings, key};
use crate::{
    base::{Diagnostic, Error, ErrorKind, Result},
    format::{
        container::PartName,
        root_signature::{self, Signs, Text, TextOptions},
    },
    front::Code,
    intake::{self, Compiled, Source},
    model::{Form, Origin, Shader, cost::Cost, program::Program},
};

/// A shader's bytes, what they say, its PDB, and its code, which is decoded when it is first asked for.
///
/// ```
/// # fn listing(bytes: &[u8]) -> dxlens::Result<()> {
/// let file = dxlens::ShaderFile::pick(&bytes, None)?;
/// println!("{:?}\n{}", file.shader().profile, file.code()?.listing.text());
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct ShaderFile {
    bytes: Arc<[u8]>,
    shader: Shader,
    pdb: Option<Arc<Self>>,
    is_from_text: bool,
    draft: Option<Arc<Draft>>,
    code: OnceLock<Result<Code>>,
    debug_code: OnceLock<Result<Code>>,
    cost: OnceLock<Result<Cost>>,
}

/// A piece of a file that does not open.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unopened {
    /// Where it lies.
    pub origin: Origin,
    /// Why.
    pub error: Error,
}

impl ShaderFile {
    fn new(bytes: &[u8], shader: Shader) -> Self {
        Self {
            bytes: bytes.into(),
            shader,
            pdb: None,
            draft: None,
            is_from_text: false,
            code: OnceLock::new(),
            debug_code: OnceLock::new(),
            cost: OnceLock::new(),
        }
    }

    /// Opens one bare shader, which lay at `origin`.
    pub fn read(bytes: &[u8], origin: Origin) -> Result<Self> {
        Ok(Self::new(bytes, Shader { origin, ..Shader::read(bytes)? }))
    }

    /// Opens a root signature that was read from text, where it has this name.
    pub(crate) fn of_text((bytes, diagnostics): Compiled, name: Option<String>) -> Result<Self> {
        Self::read(&bytes, Origin { array: name, index: Some(0), ..Origin::default() })
            .map(|file| file.with_text(Some(diagnostics)))
    }

    fn with_text(mut self, of_text: Option<Vec<Diagnostic>>) -> Self {
        self.is_from_text = of_text.is_some();
        self.shader.diagnostics.extend(of_text.into_iter().flatten());
        self
    }

    /// Whether it is a root signature that was read from text.
    #[doc(hidden)]
    pub fn is_from_text(&self) -> bool {
        self.is_from_text
    }

    /// The same, but for compressed source and embedded PDBs, whose readers the element's lean build leaves out.
    #[doc(hidden)]
    pub fn read_without_source(bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(bytes, Shader::read_without_source(bytes)?))
    }

    /// Opens the shader with this index in a file of any form, or else the first.
    pub fn pick(source: &dyn Source, index: Option<usize>) -> Result<Self> {
        Self::from_picked(&intake::pick(source, index)?)
    }

    /// Opens a shader that has been picked.
    pub fn from_picked(picked: &intake::Picked) -> Result<Self> {
        Ok(Self { is_from_text: picked.of_text.is_some(), ..Self::new(&picked.bytes, picked.open()?) })
    }

    /// Opens the `most` first shaders in a file of any form. If it has none, the one item says what it is.
    pub fn all(source: &dyn Source, most: usize) -> Vec<std::result::Result<Self, Unopened>> {
        let mut opened = Vec::new();
        intake::walk(source, &mut |found| {
            if !found.is_unrelated {
                let file = found.bytes.and_then(|bytes| Self::read(bytes, found.origin.clone()));
                let file = file.map(|file| file.with_text(found.of_text));
                opened.push(file.map_err(|error| Unopened { origin: found.origin, error }));
            }
            if opened.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if opened.is_empty() {
            opened.push(Self::pick(source, None).map_err(|error| Unopened { origin: Origin::default(), error }));
        }
        opened
    }

    /// Opens what a file gives to a pipeline: all its shaders, or of several those at `indices`, if there are any.
    ///
    /// HLSL source is taken for the root signature in it, or for the one called `name`.
    pub fn pipeline_members(source: &dyn Source, indices: &[usize], name: Option<&str>) -> Result<Vec<Self>> {
        let names = Vec::from_iter(name.map(String::from));
        let files =
            Self::pipeline_members_with(source, indices, TextOptions { names: &names, ..TextOptions::default() })?;
        if files.iter().any(Self::is_from_text) {
            Self::check_names(files.iter(), &names)?;
        }
        Ok(files)
    }

    /// Refuses a name by which none of `files` was taken from its text.
    #[doc(hidden)]
    pub fn check_names<'a>(files: impl Iterator<Item = &'a Self> + Clone, names: &[String]) -> Result<()> {
        let has = |name| files.clone().any(|file| file.is_from_text && file.shader.origin.array.as_ref() == Some(name));
        let missing = names.iter().find(|name| !has(name));
        missing.map_or(Ok(()), |name| Err(Error::foreign(format!("no text defines a root signature {name}"))))
    }

    /// The root signatures that `options` pick of a text. `otherwise` is what else is wrong with the file.
    fn of_source(source: &str, options: TextOptions<'_>, otherwise: Option<&Error>) -> Result<Vec<Self>> {
        let signs = root_signature::signs(source);
        if signs == Signs::None {
            return Ok(Vec::new());
        }
        let text = Text::read(source, options)?;
        let picked = text.select(options.names)?;
        match (text.why_none(signs).filter(|_| picked.is_empty()), otherwise) {
            (Some(error), Some(first)) if signs != Signs::RootSignature => {
                Err(Error::new(first.kind(), format!("{first}. And {error}")))
            }
            (Some(error), _) => Err(error),
            (None, _) => {
                let open =
                    |(found, name): (_, Option<_>)| Self::of_text(intake::compile(&text, found, name.is_some())?, name);
                picked.into_iter().map(open).collect()
            }
        }
    }

    /// As [`pipeline_members`](Self::pipeline_members), with defines, includes and any number of names.
    #[doc(hidden)]
    pub fn pipeline_members_with(
        source: &dyn Source,
        indices: &[usize],
        options: TextOptions<'_>,
    ) -> Result<Vec<Self>> {
        if let Some(text) = intake::whole_text(source)? {
            let first = intake::pick(source, Some(0));
            if !first.as_ref().is_ok_and(|first| first.of_text.is_none()) {
                let files = Self::of_source(&text, options, first.as_ref().err())?;
                if !files.is_empty() {
                    return Ok(files);
                }
            }
        }
        /// More shaders than this in one file are no pipeline.
        const MOST: usize = 64;
        if !indices.is_empty() && intake::pick(source, None).is_ok_and(|first| first.is_first_of_several) {
            return indices.iter().map(|&index| Self::pick(source, Some(index))).collect();
        }
        let opened = Self::all(source, MOST + 1);
        if opened.len() > MOST {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("it holds more than {MOST} shaders, and --index picks some"),
            ));
        }
        opened.into_iter().map(|file| file.map_err(|unopened| unopened.error)).collect()
    }

    /// The shader itself, out of whatever held it.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What it says about itself, with its origin, and with what its PDB adds.
    pub fn shader(&self) -> &Shader {
        &self.shader
    }

    /// The PDB that is attached.
    pub fn pdb(&self) -> Option<&Arc<Self>> {
        self.pdb.as_ref()
    }

    /// The same shader, with the source and the names of its PDB. Another shader's PDB is refused.
    pub fn with_pdb(&self, pdb: Arc<Self>) -> Result<Self> {
        let mut shader = self.shader.clone();
        shader.attach_pdb(&pdb.shader)?;
        Ok(Self {
            bytes: self.bytes.clone(),
            shader,
            pdb: Some(pdb),
            cost: OnceLock::new(),
            draft: None,
            is_from_text: false,
            code: OnceLock::new(),
            debug_code: OnceLock::new(),
        })
    }

    /// The shader's own code.
    pub fn code(&self) -> Result<&Code> {
        self.code.get_or_init(|| Code::read(&self.bytes, &self.shader)).as_ref().map_err(Error::clone)
    }

    /// What its code costs and wastes. This decodes it.
    pub fn cost(&self) -> Result<&Cost> {
        self.cost.get_or_init(|| self.code()?.cost(&self.bytes, &self.shader)).as_ref().map_err(Error::clone)
    }

    /// Whether [`code`](Self::code) has been asked for, and so takes no more time.
    pub(crate) fn is_decoded(&self) -> bool {
        self.code.get().is_some()
    }

    /// Its PDB, if that has a debug module and the shader has none.
    pub fn debug_pdb(&self) -> Option<&Self> {
        let has_module = |file: &Self| file.shader.find_part(PartName::ILDB).is_some();
        self.pdb.as_deref().filter(|pdb| has_module(pdb) && !has_module(self))
    }

    /// The code of [that PDB](Self::debug_pdb), which knows its source lines, or else the shader's own.
    pub fn debug_code(&self) -> Result<&Code> {
        let Some(pdb) = self.debug_pdb() else { return self.code() };
        self.debug_code.get_or_init(|| Code::read(&pdb.bytes, &self.shader)).as_ref().map_err(Error::clone)
    }

    /// The model of its code, unless it has none or that cannot be decoded.
    pub fn program(&self) -> Option<&Program> {
        let has_code = self.shader.profile.is_some() && ![Form::Reflection, Form::Source].contains(&self.shader.form);
        has_code.then(|| self.code().ok()).flatten().map(|code| &code.program)
    }

    /// What a report is made of. With `program` the code is decoded too, and what cannot be joins the diagnostics.
    pub fn into_report(mut self, program: bool) -> (Shader, Option<Program>) {
        let program = program.then(|| Program::read(&self.bytes, &mut self.shader)).flatten();
        (self.shader, program)
    }
}
