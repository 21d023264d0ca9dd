//! Everything that a shader says about itself. Serialised, it is the body of the JSON report.

use super::{Binding, Buffer, Entry, Function, Hashes, NamedRootSignature, Origin, RegisterUse};
use crate::{
    base::{
        Diagnostic, Severity,
        d3d::{Features, Property, ShaderFlags, ShaderModel, Version},
        macros::{apply, model},
    },
    format::{
        container::{CompilerVersion, Digest, PartName, PipelineState, ShaderHash, Source, Subobject},
        root_signature::RootSignature,
    },
};

/// What kind of file a shader is.
#[apply(model)]
#[derive(Copy, Default, Eq, serde::Deserialize)]
pub enum Format {
    /// Shader Model 6: LLVM bitcode, from DXC.
    #[default]
    Dxil,
    /// Shader Model 4 or 5: tokens, from FXC.
    Dxbc,
    /// Shader Model 1 to 3.
    D3d9,
    /// A root signature with no program.
    RootSignature,
}

/// How much of a shader a file is.
#[apply(model)]
#[derive(Copy, Default, Eq, serde::Deserialize)]
pub enum Form {
    /// What the runtime loads.
    #[default]
    Whole,
    /// The container in a PDB.
    Pdb,
    /// What `dxc -Fre` writes.
    Reflection,
    /// A module with no container.
    Bitcode,
    /// The declarations in HLSL source. It has no code.
    Source,
}

/// How a file stores its signatures. In the model they always have Shader Model 6's form.
#[apply(model)]
#[derive(Copy, Eq)]
pub enum SignatureForm {
    /// As elements, each of which may span registers.
    Elements,
    /// As a row for each register. Those of an index range or a tessellation factor are joined.
    Rows,
    /// Not at all. They are derived from declarations and register use.
    Derived,
}

/// Where a part lies.
#[apply(model)]
pub struct PartInfo {
    /// Its four characters.
    pub name: String,
    /// Where its data starts, after its 8-byte header.
    pub offset: usize,
    /// The size of its data.
    pub size: usize,
}

/// Everything that a compiled shader says about itself.
#[apply(model)]
#[derive(Default)]
pub struct Shader {
    /// What kind of file it is.
    pub format: Format,
    /// How much of a shader it is.
    pub form: Form,
    /// The compiler's target, such as `ps_6_6`. `None` without a program.
    pub profile: Option<String>,
    /// The same, taken apart.
    pub model: Option<ShaderModel>,
    /// The shader's size in bytes.
    pub size: usize,
    /// Where it lay in the file that was opened.
    pub origin: Origin,
    /// The names by which tools know it.
    pub hashes: Hashes,
    /// The version of the container format. `None` without a container.
    pub container_version: Option<Version>,
    /// The container's digest. `None` without a container.
    pub digest: Option<Digest>,
    /// The container's parts.
    pub parts: Vec<PartInfo>,
    /// The optional hardware features that it needs, from `SFI0`.
    pub features: Option<Features>,
    /// DXC's hash, from `HASH`.
    pub hash: Option<ShaderHash>,
    /// The name of its PDB, from `ILDN`.
    pub debug_name: Option<String>,
    /// How the compiler named itself.
    pub compiler: Option<String>,
    /// The compiler's exact version, from `VERS`.
    pub compiler_version: Option<CompilerVersion>,
    /// What FXC was asked to do.
    pub compile_flags: Option<crate::format::sm4::CompileFlags>,
    /// FXC's counters, from `STAT`.
    pub statistics: Option<crate::format::sm4::Statistics>,
    /// The classes and interface slots of dynamic linkage, from `IFCE`.
    pub interfaces: Option<crate::format::sm4::Interfaces>,
    /// How the file stores its signatures. `None` without a program.
    pub signature_form: Option<SignatureForm>,
    /// The version of DXIL.
    pub dxil_version: Option<Version>,
    /// The version of the validator that it was built for. 0.0 means none.
    pub validator_version: Option<Version>,
    /// The flags of the whole module.
    pub flags: Option<ShaderFlags>,
    /// The space in which a library's resources without a register are placed.
    pub auto_binding_space: Option<u32>,
    /// A library's own properties, as stored.
    pub properties: Vec<Property>,
    /// Whether names and buffer layouts were kept.
    pub reflection: bool,
    /// One entry, or each entry point of a library.
    pub entries: Vec<Entry>,
    /// The resources, in the order of the compiler's listing.
    pub bindings: Vec<Binding>,
    /// The layouts of cbuffers, tbuffers and structured buffers' elements.
    pub buffers: Vec<Buffer>,
    /// The root signature in `RTS0`.
    pub root_signature: Option<RootSignature>,
    /// The root signatures among a library's subobjects.
    pub library_root_signatures: Vec<NamedRootSignature>,
    /// Every function of a library, from `RDAT`.
    pub functions: Vec<Function>,
    /// A library's subobjects.
    pub subobjects: Vec<Subobject>,
    /// Whether a library's ray payloads have access qualifiers.
    pub payload_qualifiers: bool,
    /// `PSV0`, as stored.
    pub pipeline_state: Option<PipelineState>,
    /// What a Direct3D 9 shader does with its registers.
    pub d3d9: Option<RegisterUse>,
    /// The embedded source and command line.
    pub source: Option<Source>,
    /// If it was read from source, where each cbuffer, tbuffer and struct that is no template's is defined.
    #[doc(hidden)]
    #[serde(skip)]
    pub definitions: Vec<crate::base::Span>,
    /// What could not be read, and what is wrong with the rest.
    pub diagnostics: Vec<Diagnostic>,
}

impl Shader {
    /// Whether some bytes could not be read.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Whether it was read from HLSL source, so that what the code uses is not known.
    pub fn is_source(&self) -> bool {
        self.form == Form::Source && !cfg!(dxlens_lean)
    }

    /// Refuses source, for what needs code.
    pub(crate) fn check_compiled(&self) -> crate::base::Result<()> {
        let refusal = || {
            crate::base::Error::foreign(
                "this is HLSL source, of which only the declarations are read. Compile it to get code",
            )
        };
        if self.is_source() { Err(refusal()) } else { Ok(()) }
    }

    /// Adds the errors of its code to the diagnostics, but for those that reading its declarations has found.
    #[doc(hidden)]
    pub fn add_damage(&mut self, mut errors: Vec<crate::base::Error>) {
        let known = self.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let mut known: Vec<usize> = known.filter_map(|found| found.offset).collect();
        known.sort_unstable();
        errors.retain(|error| error.offset().is_none_or(|offset| known.binary_search(&offset).is_err()));
        self.diagnostics.extend(errors.into_iter().map(Into::into));
    }

    /// The position of the entry with this name or mangled name. A number is a position too.
    pub fn find_entry(&self, name: &str) -> crate::base::Result<usize> {
        let named =
            |entry: &Entry| [&entry.name, &entry.mangled_name].iter().any(|known| known.as_deref() == Some(name));
        let numbered = || name.parse().ok().filter(|&position| position < self.entries.len());
        self.entries.iter().position(named).or_else(numbered).ok_or_else(|| {
            let names: Vec<&str> = self.entries.iter().filter_map(|entry| entry.name.as_deref()).take(20).collect();
            let known = if names.is_empty() {
                "the file names none".into()
            } else {
                format!("the file has {}", names.join(", "))
            };
            crate::base::Error::foreign(format!("there is no entry \"{name}\"; {known}"))
        })
    }

    /// The first part with this name.
    pub fn find_part(&self, name: PartName) -> Option<&PartInfo> {
        self.part(&name.to_string())
    }

    /// The first part whose name is this text.
    pub fn part(&self, name: &str) -> Option<&PartInfo> {
        self.parts.iter().find(|part| part.name == name)
    }
}
