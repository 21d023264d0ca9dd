//! All that the view needs of the decompiler, as plain data that a worker can send.

use std::{collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{
    analysis::dependence::{Dependence, Graph},
    back::hlsl::{
        Decompiled, not_expressed,
        outline::{Home, Kind, Outline, Usage},
    },
    base::{
        Diagnostic, DiagnosticKind, Severity,
        d3d::{ResourceClass, SignatureKind},
        limits::Budget,
        steps::at_once,
    },
    decompile,
    file::ShaderFile,
    model::{
        ir::{Arena, Data, Role, Storage, passes},
        program::Declared,
    },
};

// The report's forms of these name their variants, which a compact format cannot read back.
#[derive(Serialize, Deserialize)]
#[serde(remote = "SignatureKind")]
enum SentKind {
    Input,
    Output,
    PatchConstant,
    Primitive,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Declared")]
enum SentDeclared {
    Binding {
        binding: usize,
    },
    Field {
        buffer: usize,
        field: usize,
    },
    Element {
        entry: usize,
        #[serde(with = "SentKind")]
        signature: SignatureKind,
        element: usize,
    },
    Payload {
        entry: usize,
        member: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Subject(#[serde(with = "SentDeclared")] pub Declared);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Symbol {
    pub name: String,
    pub home: Home,
    pub is_local: bool,
    /// What a name for it is kept under, if it can have another.
    pub key: Option<String>,
    /// What the stored form's version 2 kept a local's name under, which holds in this build alone.
    pub pinned_key: Option<String>,
    pub subjects: Vec<Subject>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Mention {
    pub text: Range<usize>,
    pub symbol: usize,
    pub usage: Usage,
    pub subject: Option<Subject>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    pub text: Range<usize>,
    pub instructions: Vec<usize>,
    /// Whether some of those belong to other lines.
    pub is_shared: bool,
    /// It is needed if this is.
    pub vertex: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Statement {
    pub lines: Range<usize>,
    pub parent: Option<usize>,
    pub function: usize,
    pub kind: Kind,
    /// It is needed if one of these vertices is.
    pub vertices: Vec<usize>,
}

/// The kinds of things that an output is made from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Source {
    Input,
    Resource,
    Constant,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub parent: Option<usize>,
    pub symbol: Option<usize>,
    /// The foremost first.
    pub subjects: Vec<Subject>,
    pub source: Option<Source>,
    /// Whether it is a `cbuffer`, whose name is no part of those of its members.
    pub is_block: bool,
    pub vertex: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Flow {
    pub graph: Graph,
    /// Each comes before those in it.
    pub places: Vec<Place>,
    /// The symbol of each binding, or `None` if it has none.
    pub bindings: Vec<Option<usize>>,
    /// The symbol of each member of a payload.
    pub payloads: Vec<(Subject, Option<usize>)>,
    /// In order, each with the vertices of its lanes.
    pub outputs: Vec<(Subject, Vec<usize>)>,
}

/// The text with the decompiler's own names. Ranges are its bytes, and lines count from 0.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reconstruction {
    pub(super) text: String,
    /// Where each line starts, and where the last ends.
    pub(super) starts: Vec<usize>,
    pub(super) symbols: Vec<Symbol>,
    /// In the order of the text.
    pub(super) mentions: Vec<Mention>,
    /// By where they end.
    pub(super) pieces: Vec<Piece>,
    pub(super) statements: Vec<Statement>,
    /// Each one's lines, and the entry that it is.
    pub(super) functions: Vec<(Range<usize>, Option<usize>)>,
    pub(super) flow: Result<Flow, String>,
    /// Why the text does not say all that the shader does.
    pub(super) gaps: Vec<String>,
}

impl Reconstruction {
    /// The error says why there is no HLSL.
    pub fn of(file: &ShaderFile) -> Result<Self, String> {
        at_once(Self::in_steps(file, async || {}))
    }

    /// The same, for a page that has no worker. It waits for `pause` between its steps.
    pub async fn in_steps(file: &ShaderFile, pause: impl AsyncFn()) -> Result<Self, String> {
        let (mut module, budget) = decompile::lifted(file, None).map_err(|error| error.to_string())?;
        for function in &mut module.functions {
            for (_, pass) in passes::ALL {
                pause().await;
                pass(function);
            }
        }
        pause().await;
        let size = file.debug_pdb().unwrap_or(file).bytes().len().saturating_mul(4);
        let dependence = Dependence::of(file.shader(), &module, &Budget::for_input(size));
        let roles = Vec::from_iter(module.functions.iter().map(|function| function.role));
        let mut is_input: Arena<bool> = Arena::filled(module.variables.len());
        let called = module.functions.iter().filter(|function| function.role != Role::Internal);
        called
            .flat_map(|function| &function.parameters)
            .for_each(|&id| is_input[id] = !module.variables[id].declared.modifiers.starts_with("out "));
        pause().await;
        let written = decompile::written(file.shader(), module, None, &budget).map_err(|error| error.to_string())?;
        pause().await;
        let mut made = Self::new(&written, &roles, dependence.as_ref().ok());
        made.find_keys(&written.outline, file.bytes());
        made.flow =
            dependence.map(|found| flow(file, found, &written.outline, &is_input)).map_err(|error| error.to_string());
        Ok(made)
    }

    fn new(
        Decompiled { text, pieces, diagnostics, outline }: &Decompiled,
        roles: &[Role],
        dependence: Option<&Dependence>,
    ) -> Self {
        let starts = Vec::from_iter([0].into_iter().chain(text.match_indices('\n').map(|found| found.0 + 1)));
        let line = |at: usize| starts.partition_point(|&start| start <= at).saturating_sub(1);
        let lines = |text: &Range<usize>| line(text.start)..line(text.end);
        let symbols = outline.symbols.iter().map(|own| Symbol {
            name: own.name.clone(),
            home: own.home.clone(),
            is_local: own.is_local,
            key: None,
            pinned_key: None,
            subjects: own.subjects.iter().copied().map(Subject).collect(),
        });
        let mentions = outline.mentions.iter().filter_map(|own| {
            let symbol = *outline.items.get(&own.item)?;
            Some(Mention { text: own.text.clone(), symbol, usage: own.usage, subject: own.subject.map(Subject) })
        });
        // What is spelled wherever it is used has the instructions of all those places.
        let mut homes: HashMap<&[usize], Option<usize>> = HashMap::new();
        for piece in pieces.iter().filter(|piece| piece.is_shared) {
            let own = Some(line(piece.text.start));
            homes.entry(&piece.instructions).and_modify(|home| *home = own.filter(|_| *home == own)).or_insert(own);
        }
        let vertex = |function: usize, node: usize| Some(dependence?.runs[outline.functions.get(function)?.0][node]);
        let pieces = pieces.iter().map(|own| Piece {
            vertex: own.node.and_then(|[function, node]| vertex(function, node)),
            text: own.text.clone(),
            instructions: own.instructions.clone(),
            is_shared: own.is_shared && homes.get(&own.instructions[..]) == Some(&None),
        });
        let statements = outline.statements.iter().map(|own| {
            let vertices = own.nodes.iter().filter_map(|&node| vertex(own.function, node)).collect();
            Statement { lines: lines(&own.text), parent: own.parent, function: own.function, kind: own.kind, vertices }
        });
        let entry = |at: usize| if let Some(&Role::Entry(entry)) = roles.get(at) { Some(entry) } else { None };
        Self {
            text: text.clone(),
            symbols: symbols.collect(),
            mentions: mentions.collect(),
            pieces: pieces.collect(),
            statements: statements.collect(),
            functions: outline.functions.iter().map(|own| (lines(&own.2), entry(own.0))).collect(),
            flow: Err(String::new()),
            gaps: gaps(outline, diagnostics),
            starts,
        }
    }

    pub(super) fn line_count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    /// Without its line feed.
    pub(super) fn extent(&self, line: usize) -> Range<usize> {
        let ends = self.starts.get(line).zip(self.starts.get(line.saturating_add(1)));
        ends.map_or(0..0, |(&start, &next)| start..next.saturating_sub(1))
    }

    pub(super) fn mentions_in(&self, text: &Range<usize>) -> &[Mention] {
        let before = |end: usize| self.mentions.partition_point(|own| own.text.start < end);
        self.mentions.get(before(text.start)..before(text.end)).unwrap_or_default()
    }

    pub(super) fn pieces_in(&self, text: &Range<usize>) -> impl Iterator<Item = &Piece> + Clone + use<'_> {
        let (before, start) = (|end: usize| self.pieces.partition_point(|own| own.text.end <= end), text.start);
        self.pieces
            .get(before(start)..before(text.end))
            .into_iter()
            .flatten()
            .filter(move |own| own.text.start >= start)
    }

    /// Some of the text, with the names that `name` gives in place of the symbols' own.
    pub(super) fn spelled<N: AsRef<str>>(&self, text: Range<usize>, name: impl Fn(usize) -> Option<N>) -> String {
        let (mut out, mut done) = (String::with_capacity(text.len()), text.start);
        for mention in self.mentions_in(&text).iter().filter(|own| own.usage != Usage::Semantic) {
            if let Some(name) = name(mention.symbol) {
                out.extend([self.text.get(done..mention.text.start).unwrap_or_default(), name.as_ref()]);
                done = mention.text.end;
            }
        }
        out + self.text.get(done..text.end).unwrap_or_default()
    }

    pub(super) fn is_local(&self, symbol: usize) -> bool {
        self.symbols.get(symbol).is_some_and(|own| own.is_local)
    }

    /// A line, with what `name` gives in place of each local.
    pub(super) fn shape<N: AsRef<str>>(&self, line: usize, name: impl Fn(usize) -> N) -> String {
        self.spelled(self.extent(line), |symbol| self.is_local(symbol).then(|| name(symbol)))
    }
}

/// What is not expressed, once for each kind of thing, and then the other errors.
fn gaps(outline: &Outline, diagnostics: &[Diagnostic]) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    outline.unexpressed.iter().for_each(|what| *counts.entry(what).or_default() += 1);
    let kinds = outline.unexpressed.iter().filter_map(|what| match counts.remove(what.as_str())? {
        1 => Some(not_expressed(what)),
        count => Some(not_expressed(&format!("{what} ({count} times)"))),
    });
    let is_other = |own: &&Diagnostic| own.severity == Severity::Error && own.code != DiagnosticKind::NOT_EXPRESSED.0;
    kinds.chain(diagnostics.iter().filter(is_other).map(|own| own.message.clone())).collect()
}

fn flow(
    file: &ShaderFile,
    Dependence { graph, places, outputs, payloads, .. }: Dependence,
    outline: &Outline,
    is_input: &Arena<bool>,
) -> Flow {
    let mut made: Vec<Place> = Vec::new();
    for place in places.iter() {
        let source = match (place.parent.and_then(|parent| made.get(parent)), place.storage, &place.item) {
            (Some(parent), ..) => parent.source,
            (_, Storage::Block(at) | Storage::Resource(at), _) => {
                let class = file.shader().bindings.get(at).map(|binding| binding.resource.class);
                let is_constant = class == Some(ResourceClass::Cbv) || place.storage == Storage::Block(at);
                Some(if is_constant { Source::Constant } else { Source::Resource })
            }
            (_, Storage::Uniform, _) => Some(Source::Constant),
            (_, Storage::Heap, _) => Some(Source::Resource),
            (_, _, &Data::Variable(id)) => is_input[id].then_some(Source::Input),
            _ => None,
        };
        made.push(Place {
            parent: place.parent,
            symbol: outline.items.get(&place.item).copied(),
            subjects: place.subjects.iter().copied().map(Subject).collect(),
            source,
            is_block: place.parent.is_none() && matches!(place.storage, Storage::Block(_)),
            vertex: place.contents,
        });
    }
    let mut bindings: Arena<Option<usize>> = Arena::filled(file.shader().bindings.len());
    for place in &made {
        for subject in &place.subjects {
            if let Declared::Binding { binding } = subject.0 {
                bindings[binding] = place.symbol;
            }
        }
    }
    Flow {
        graph,
        payloads: payloads
            .into_iter()
            .map(|(own, place)| (Subject(own), made.get(place).and_then(|own| own.symbol)))
            .collect(),
        places: made,
        bindings: bindings.iter().copied().collect(),
        outputs: outputs.into_iter().map(|(subject, lanes)| (Subject(subject), lanes)).collect(),
    }
}
