//! The names of parts.

use std::fmt;

/// The four characters that name a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartName(pub [u8; 4]);

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

macro_rules! names {
    ($($constant:ident = $bytes:literal $meaning:literal;)*) => {
        impl PartName {
            $(#[doc = $meaning]
            pub const $constant: Self = Self(*$bytes);)*
        }
    };
}

names! {
    DXIL = b"DXIL" "The DXIL module that runs.";
    ILDB = b"ILDB" "The same module, with debug information.";
    ILDN = b"ILDN" "The name of the PDB.";
    STAT = b"STAT" "From DXC, a module with the names that were stripped. From FXC, counters.";
    SFI0 = b"SFI0" "The optional hardware features that the shader needs.";
    HASH = b"HASH" "DXC's hash.";
    VERS = b"VERS" "The compiler's version.";
    SRCI = b"SRCI" "The source and the command line, in a PDB.";
    PDBI = b"PDBI" "The same, in the form of runtime data.";
    PRIV = b"PRIV" "Private data, which may be a PDB.";
    ISG1 = b"ISG1" "Input rows, with streams and precisions.";
    OSG1 = b"OSG1" "Output rows, with streams and precisions.";
    PSG1 = b"PSG1" "Patch constant or primitive rows, with streams and precisions.";
    ISGN = b"ISGN" "Input rows.";
    OSGN = b"OSGN" "Output rows.";
    OSG5 = b"OSG5" "Output rows, with streams.";
    PCSG = b"PCSG" "Patch constant rows.";
    PSV0 = b"PSV0" "What the runtime validates a pipeline with.";
    RDAT = b"RDAT" "A library's runtime data.";
    RTS0 = b"RTS0" "A root signature.";
    SHDR = b"SHDR" "Shader Model 4 tokens.";
    SHEX = b"SHEX" "Shader Model 5 tokens.";
    RDEF = b"RDEF" "FXC's names of bindings, and its buffer layouts.";
    IFCE = b"IFCE" "The classes and interface slots of dynamic linkage.";
    SDBG = b"SDBG" "FXC's older debug information.";
    SPDB = b"SPDB" "FXC's embedded PDB.";
    CTAB = b"CTAB" "The table of constants of an effect's expression.";
    LIBH = b"LIBH" "The names of the functions in FXC's library.";
    LIBF = b"LIBF" "One function of FXC's library, as a container.";
    LFS0 = b"LFS0" "The parameters of such a function.";
    FX10 = b"FX10" "An effect.";
    AON9 = b"Aon9" "The same shader for feature level 9.";
    XNAS = b"XNAS" "The same shader for XNA.";
    XNAP = b"XNAP" "The prepass for XNA.";
    D3D9 = b"D3D9" "Not stored: what a report calls the whole of a Direct3D 9 shader.";
}
