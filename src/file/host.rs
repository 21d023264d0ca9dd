//! Tells a program's own files from the other texts that a pipeline is given.

use std::path::Path;

use super::ShaderFile;
use crate::{
    base::Result,
    format::{
        compiler_flags::Flags,
        preprocessor::{Kind, lexemes},
        root_signature::{self, Signs, TextOptions},
    },
    front::{hlsl, host::HostOptions},
    intake::{self, Source},
    model::host::Host,
};

const HOSTS: &str = "h hh hpp hxx inl c cc cpp cxx ixx rs";

fn has_extension(name: &str, list: &str) -> bool {
    Path::new(name).extension().is_some_and(|own| list.split(' ').any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether a text has what only a shader has, outside its strings and comments.
fn has_shader_words(text: &str) -> bool {
    let mut last = "";
    lexemes(text).any(|own| {
        let before = std::mem::replace(&mut last, own.text);
        matches!((before, own.text), (":", "register" | "packoffset") | ("[", "numthreads"))
            || own.kind == Kind::Word && (before == "cbuffer" || before == ":" && own.text.starts_with("SV_"))
    })
}

impl Host {
    /// Opens a file as C, C++ or Rust. `None` if it is something else, or if nothing says that it is one of these.
    ///
    /// HLSL counts only as a header that it shares with C++, which tests `__cplusplus` and has no entry point.
    pub fn open(source: &dyn Source, name: &str, options: HostOptions<'_>) -> Result<Option<Self>> {
        let Some(text) = intake::whole_text(source)? else { return Ok(None) };
        let is_named_so = has_extension(name, HOSTS);
        let is_shader = has_extension(name, "hlsl hlsli fx fxh") || has_shader_words(&text);
        let is_shared =
            || text.contains("__cplusplus") && hlsl::offers(&text, &[], options.resolver).entries.is_empty();
        if is_shader && !is_shared() || intake::pick(source, Some(0)).is_ok_and(|own| own.of_text.is_none()) {
            return Ok(None);
        }
        let host = match Self::read(name, &text, options) {
            Err(_) if !is_named_so && !text.contains("struct") => return Ok(None),
            read => read?,
        };
        // With no name to go by, a `float3` that nothing declares is HLSL's.
        let lacking = host.structs.iter().filter_map(|own| own.question.as_ref()?.type_name.as_deref());
        let is_hlsl = !is_named_so
            && lacking
                .into_iter()
                .any(|name| ["float", "uint", "int", "half"].contains(&name.trim_end_matches(['2', '3', '4', 'x'])));
        let has_nothing = host.structs.is_empty() && host.layouts.is_empty() && host.builds_root_signature.is_none();
        // One of many headers may declare nothing, but one that the compiler wrote holds a damaged shader.
        let is_written = || text.contains("const BYTE g_") || text.contains("const unsigned char g_");
        let as_text = TextOptions { defines: options.defines, resolver: options.resolver, ..TextOptions::default() };
        let has_root_signature = || {
            root_signature::signs(&text) == Signs::RootSignature
                || ShaderFile::of_source(&text, as_text, None).is_ok_and(|all| !all.is_empty())
        };
        let is_empty = has_nothing && (!is_named_so || has_root_signature() || is_written());
        Ok((!is_empty && !is_hlsl).then_some(host))
    }
}

/// What one file gives to a pipeline.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct PipelineFile {
    pub shaders: Vec<ShaderFile>,
    pub host: Option<Host>,
}

impl PipelineFile {
    /// Opens a file of any kind. A program's file may hold a root signature in a string too.
    pub fn open(
        source: &dyn Source,
        name: &str,
        arguments: &[String],
        indices: &[usize],
        options: TextOptions<'_>,
        types: &[String],
    ) -> Result<Self> {
        let defines = [options.defines, &Flags::parse(arguments)?.defines].concat();
        let host = Host::open(source, name, HostOptions { defines: &defines, types, resolver: options.resolver })?;
        let shaders = match host.as_ref().and_then(|host| host.files.first()) {
            None => ShaderFile::pipeline_members_or_hlsl(source, name, arguments, indices, options)?,
            Some(file) => match (ShaderFile::of_source(&file.text, options, None), root_signature::signs(&file.text)) {
                (Err(error), Signs::RootSignature) => return Err(error),
                (found, _) => found.unwrap_or_default(),
            },
        };
        Ok(Self { shaders, host })
    }
}
