//! What a report tells its reader about a file, and the table of codes that says it to a program.

use std::fmt;

use super::{
    Error, ErrorKind,
    macros::{apply, model},
};

/// How much a diagnostic or a fault matters.
#[apply(model)]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// In a report, bytes that could not be read. In a check, a fault that Direct3D refuses.
    Error,
    /// Readable, but wrong or doubtful.
    Warning,
    /// Worth knowing.
    Note,
}

impl Severity {
    /// The name used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// Something that the reader of a shader should be told.
#[apply(model)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Which kind of diagnostic it is, such as `digest-unsigned`. Unlike the message, it never changes.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The container part concerned.
    pub part: Option<String>,
    /// The position in bytes, from the shader's first byte.
    pub offset: Option<usize>,
    /// The bit within that byte, in bitcode.
    pub bit: Option<u8>,
    /// The place in HLSL source. Absent if it is not about source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub span: Option<super::Span>,
}

/// What all diagnostics of one kind share: their code and their severity.
#[derive(Clone, Copy)]
pub(crate) struct DiagnosticKind(pub &'static str, Severity);

macro_rules! codes {
    ($($constant:ident = $severity:ident $code:literal;)*) => {
        impl DiagnosticKind {
            $(pub const $constant: Self = Self($code, Severity::$severity);)*
        }

        impl Diagnostic {
            /// Every code, with its severity.
            #[doc(hidden)]
            pub const CODES: &[(&str, Severity)] = &[$(($code, Severity::$severity)),*];
        }
    };
}

codes! {
    TRUNCATED = Error "truncated";
    MALFORMED = Error "malformed";
    LIMIT_PASSED = Error "limit-passed";
    FOREIGN = Error "foreign";
    UNREADABLE = Error "unreadable";
    NOT_EXPRESSED = Error "not-expressed";
    NOT_KEPT = Warning "not-kept";
    DIGEST_MISMATCH = Warning "digest-mismatch";
    DIGEST_UNSIGNED = Warning "digest-unsigned";
    DIGEST_PREVIEW = Warning "digest-preview";
    DIGEST_BYPASS = Note "digest-bypass";
    PROFILE_DIFFERS = Warning "profile-differs";
    SIGNATURE_DIFFERS = Warning "signature-differs";
    PIPELINE_STATE_DIFFERS = Warning "pipeline-state-differs";
    RUNTIME_DATA_DIFFERS = Warning "runtime-data-differs";
    UNKNOWN_OPCODE = Warning "unknown-opcode";
    TEXT_REFUSED = Warning "text-refused";
    TEXT_DOUBTFUL = Warning "text-doubtful";
    INCLUDE_MISSING = Warning "include-missing";
    EARLIER_INCLUDE = Note "earlier-include";
    OTHER_ROOT_SIGNATURES = Note "other-root-signatures";
    SOURCE_ASSUMED = Note "source-assumed";
    FROM_SOURCE = Note "from-source";
    NO_PROGRAM = Note "no-program";
    SEVERAL_SHADERS = Note "several-shaders";
}

impl Diagnostic {
    /// Whether it says what [`Shader::digest`](crate::Shader::digest) says too.
    pub(crate) fn is_about_digest(&self) -> bool {
        use DiagnosticKind as Kind;
        [Kind::DIGEST_MISMATCH, Kind::DIGEST_UNSIGNED, Kind::DIGEST_PREVIEW, Kind::DIGEST_BYPASS]
            .iter()
            .any(|kind| kind.0 == self.code)
    }

    pub(crate) fn is(&self, kind: DiagnosticKind) -> bool {
        self.code == kind.0
    }

    /// Whether it is about the text that a root signature was read from.
    pub(crate) fn is_about_text(&self) -> bool {
        use DiagnosticKind as Kind;
        [
            Kind::TEXT_REFUSED,
            Kind::TEXT_DOUBTFUL,
            Kind::INCLUDE_MISSING,
            Kind::EARLIER_INCLUDE,
            Kind::OTHER_ROOT_SIGNATURES,
        ]
        .iter()
        .any(|kind| kind.0 == self.code)
    }

    pub(crate) fn new(
        DiagnosticKind(code, severity): DiagnosticKind,
        message: impl Into<String>,
        offset: Option<usize>,
    ) -> Self {
        Self { severity, code, message: message.into(), part: None, offset, bit: None, span: None }
    }

    pub(crate) fn in_part(mut self, part: impl fmt::Display) -> Self {
        self.message = format!("{part}: {}", self.message);
        self.part = Some(part.to_string());
        self
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Truncated => DiagnosticKind::TRUNCATED,
            ErrorKind::Malformed => DiagnosticKind::MALFORMED,
            ErrorKind::Limit => DiagnosticKind::LIMIT_PASSED,
            ErrorKind::Foreign => DiagnosticKind::FOREIGN,
            ErrorKind::Unreadable => DiagnosticKind::UNREADABLE,
        };
        Self { bit: error.bit(), ..Self::new(kind, error.message(), error.offset()) }
    }
}
