//! What a check finds.

use crate::base::{
    Location, Severity,
    d3d::SignatureKind,
    macros::{apply, model},
};

/// Something that a fault is about. `shader` is a position among the files that were checked.
#[apply(model)]
#[derive(Copy, Eq)]
#[serde(tag = "kind")]
#[allow(missing_docs, reason = "every field is a position")]
pub enum Subject {
    /// A signature element of a shader's first entry.
    Element { shader: usize, signature: SignatureKind, element: usize },
    /// A binding.
    Binding { shader: usize, binding: usize },
    /// A root parameter.
    Parameter { parameter: usize },
    /// A static sampler.
    StaticSampler { sampler: usize },
}

/// One breach of a rule.
#[apply(model)]
pub struct Fault {
    /// An error is something that Direct3D refuses.
    pub severity: Severity,
    /// The rule's name, which never changes.
    pub rule: &'static str,
    /// The id of the message that Direct3D 12's debug layer gives for it, if there is one.
    pub message_id: Option<u32>,
    /// What is wrong, with the names involved.
    pub message: String,
    /// The usual fix.
    pub fix: &'static str,
    /// What it is about.
    pub subjects: Vec<Subject>,
    /// Its place in the program's own code. Absent if it has none there.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub location: Option<Location>,
}

/// What all faults of one kind share.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub severity: Severity,
    pub name: &'static str,
    /// 0 if there is none.
    pub message_id: u32,
    pub fix: &'static str,
}

impl Rule {
    pub fn fault(&self, message: String, subjects: &[Subject]) -> Fault {
        let Self { severity, name: rule, message_id, fix } = *self;
        Fault {
            severity,
            rule,
            message_id: (message_id != 0).then_some(message_id),
            message,
            fix,
            subjects: subjects.to_vec(),
            location: None,
        }
    }

    /// A fault in the program's own code.
    pub fn fault_at(&self, location: Location, message: String, subjects: &[Subject]) -> Fault {
        Fault { location: Some(location), ..self.fault(message, subjects) }
    }
}

macro_rules! rules {
    ($($constant:ident = $severity:ident $id:literal $name:literal $fix:literal;)*) => {
        $(const $constant: $crate::base::fault::Rule =
            $crate::base::fault::Rule { severity: $crate::base::Severity::$severity, name: $name, message_id: $id, fix: $fix };)*
    };
}

pub(crate) use rules;
