//! Opens HLSL source, and tells it from the other texts that hold shaders and root signatures.

use super::ShaderFile;
use crate::{
    base::{Error, ErrorKind, Result},
    format::{
        compiler_flags::Flags,
        container,
        preprocessor::Resolver,
        root_signature::{RootSignature, RootSignatureVersion, TextOptions},
    },
    front::hlsl,
    intake::{self, Source},
    model::Origin,
};

impl ShaderFile {
    /// Reads the declarations of HLSL source, which messages call `name`. `arguments` are those of DXC or FXC.
    ///
    /// ```
    /// let flags = ["-T", "ps_6_0"].map(String::from);
    /// let text = "cbuffer Frame { float2 size; float3 eye; } float4 main() : SV_Target { return 0; }";
    /// let file = dxlens::ShaderFile::read_hlsl("a.hlsl", text, &flags, &|_| Ok(None))?;
    /// assert_eq!(file.shader().buffers[0].fields[1].offset, 16);
    /// # Ok::<(), dxlens::Error>(())
    /// ```
    pub fn read_hlsl(name: &str, text: &str, arguments: &[String], resolver: Resolver<'_>) -> Result<Self> {
        let flags = Flags::parse(arguments)?;
        if flags.profile.as_ref().is_some_and(|profile| profile.starts_with("rootsig_")) {
            return Self::root_signature_for(text, &flags, resolver);
        }
        let shader = hlsl::read(name, text, arguments, resolver)?;
        Ok(Self::new(
            text.as_bytes(),
            crate::model::Shader { origin: Origin { index: Some(0), ..Origin::default() }, ..shader },
        ))
    }

    /// Reads source again from the files and the arguments that were kept with it.
    pub fn reread_hlsl(source: &container::Source) -> Result<Self> {
        let main = source.files.first().ok_or_else(|| Error::foreign("the source has no files"))?;
        Self::read_hlsl(&main.name, &main.text, &source.arguments, &hlsl::among(&source.files))
    }

    /// `-T rootsig_1_1 -E NAME`
    fn root_signature_for(text: &str, flags: &Flags, resolver: Resolver<'_>) -> Result<Self> {
        let options = TextOptions { names: flags.entry.as_slice(), defines: &flags.defines, resolver };
        let found = Self::of_source(text, options, None)?.into_iter().next();
        let file = found.ok_or_else(|| Error::foreign("the text holds no root signature"))?;
        Self::check_names(std::iter::once(&file), options.names)?;
        let mut root: RootSignature = file.shader.root_signature.clone().unwrap_or_default();
        if flags.profile.as_deref() != Some("rootsig_1_0") {
            return Ok(file);
        }
        root.convert(RootSignatureVersion::V1_0);
        Self::of_text((root.to_bytes(), file.shader.diagnostics), file.shader.origin.array)
    }

    /// Opens a file as HLSL source. `None` if it is something else, which [`pick`](Self::pick) opens or explains.
    ///
    /// A text with nothing but root signatures is something else, unless it has the entry point that the flags ask for.
    pub fn open_hlsl(
        source: &dyn Source,
        name: &str,
        arguments: &[String],
        resolver: Resolver<'_>,
    ) -> Result<Option<Self>> {
        let Some(text) = intake::whole_text(source)? else { return Ok(None) };
        let (flags, read) = (Flags::parse(arguments)?, || Self::read_hlsl(name, &text, arguments, resolver));
        match intake::pick(source, Some(0)) {
            Ok(picked) if picked.of_text.is_none() => Ok(None),
            _ if flags.profile.as_ref().is_some_and(|profile| profile.starts_with("rootsig_")) => read().map(Some),
            Ok(_) => flags.model().map(|model| model.and_then(|_| read().ok())),
            Err(error) if error.message() == intake::HLSL || flags.profile.is_some() && !text.is_empty() => {
                read().map(Some)
            }
            Err(error) if error.kind() == ErrorKind::Foreign => {
                Ok(read().ok().filter(|file| !file.shader.buffers.is_empty() || !file.shader.bindings.is_empty()))
            }
            Err(_) => Ok(None),
        }
    }

    /// Opens what a file gives to a pipeline, with HLSL source as the stage of its `-T`.
    ///
    /// With no `-T`, source is taken for its root signature if it has one.
    #[doc(hidden)]
    pub fn pipeline_members_or_hlsl(
        source: &dyn Source,
        name: &str,
        arguments: &[String],
        indices: &[usize],
        options: TextOptions<'_>,
    ) -> Result<Vec<Self>> {
        let flags = Flags::parse(arguments)?;
        let defines = [options.defines, &flags.defines].concat();
        let arguments = Vec::from_iter(options.defines.iter().map(|own| format!("-D{own}")).chain(arguments.to_vec()));
        let as_source = || Self::open_hlsl(source, name, &arguments, options.resolver);
        if let Some(file) = flags.profile.as_ref().map_or(Ok(None), |_| as_source())? {
            return Ok(vec![file]);
        }
        Self::pipeline_members_with(source, indices, TextOptions { defines: &defines, ..options }).or_else(|error| {
            // Any other error is about a root signature that the text has, or was asked for.
            let has_none = options.names.is_empty() && intake::pick(source, Some(0)).is_err_and(|first| first == error);
            if has_none { as_source()?.map(|file| vec![file]).ok_or(error) } else { Err(error) }
        })
    }
}
