//! Fills the model of the program's side, from C, C++ or Rust.

mod cpp;
mod rust;

use crate::{
    base::{Result, limits},
    format::{
        container::SourceFile,
        declarations::cpp::StatedType,
        preprocessor::{Resolver, lexemes},
    },
    front::hlsl::among,
    model::host::{Host, Language},
};

/// How a program's file is read.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct HostOptions<'a> {
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: &'a [String],
    /// Types that no file at hand defines, each as `Vec3=float3`, `Vec3=float3@16` or `Handle=24@8`.
    pub types: &'a [String],
    /// Finds included files. One that is missing is passed over.
    pub resolver: Resolver<'a>,
}

impl Default for HostOptions<'_> {
    fn default() -> Self {
        Self { defines: &[], types: &[], resolver: &|_| Ok(None) }
    }
}

/// Rust by its file's name, or by an attribute, which no line of C starts as.
fn language(name: &str, text: &str) -> Language {
    let mut last = false;
    let has_attribute =
        lexemes(text).any(|own| std::mem::replace(&mut last, own.text == "#" && own.starts_line) && own.text == "[");
    if name.ends_with(".rs") || has_attribute { Language::Rust } else { Language::Cpp }
}

impl Host {
    /// Reads the structs and the input layouts in a text, which messages call `name`.
    ///
    /// ```
    /// use dxlens::host::{Host, HostOptions};
    ///
    /// let host = Host::read("engine.h", "struct Frame { bool fog; XMVECTOR tint; };", HostOptions::default())?;
    /// assert_eq!(host.structs[0].members[1].offset, 16);
    /// # Ok::<(), dxlens::Error>(())
    /// ```
    pub fn read(name: &str, text: &str, options: HostOptions<'_>) -> Result<Self> {
        limits::HOST_BYTES.check(text.len() as u64)?;
        let stated: Vec<StatedType> = options.types.iter().map(|own| StatedType::parse(own)).collect::<Result<_>>()?;
        let (defines, types, language) = (options.defines.into(), options.types.into(), language(name, text));
        let mut host =
            Self { language, defines, types, files: vec![SourceFile::new(name.into(), text)], ..Self::default() };
        match language {
            Language::Cpp => cpp::read(&mut host, &stated, options.resolver),
            Language::Rust => rust::read(&mut host, &stated),
        }?;
        Ok(host)
    }

    /// Reads it again from the files that it keeps, with other stated types.
    pub fn reread(&self, types: &[String]) -> Result<Self> {
        self.reread_from(&self.files, types)
    }

    pub(crate) fn reread_from(&self, files: &[SourceFile], types: &[String]) -> Result<Self> {
        let text = files.first().map_or("", |file| &file.text);
        Self::read(self.name(), text, HostOptions { defines: &self.defines, types, resolver: &among(files) })
    }
}
