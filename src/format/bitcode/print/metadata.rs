//! Metadata. A node is numbered when it is first met, and then all that it refers to, depth first.

use super::{NO_SLOT, Printer, values::quoted, words};
use crate::{
    base::{Result, listing::SpanKind::*},
    format::bitcode::{
        Instruction, Location, Metadata, MetadataId, Module, Operation,
        debug_nodes::{self, EXPRESSION, Form, LOCAL_VARIABLE, LOCATION},
        narrow, signed,
    },
};

/// A numbered node.
#[derive(Clone, Copy)]
pub(super) enum Node {
    Stored(MetadataId),
    /// An instruction's location, which is stored with the instruction; and its number.
    Location(Location, u32),
}

/// The items that a node refers to.
pub(super) fn references<'m>(
    module: &'m Module,
    node: &Metadata,
) -> impl DoubleEndedIterator<Item = MetadataId> + use<'m> {
    let (items, code, record) = match *node {
        Metadata::Tuple { items, .. } => (module.numbers(items), 0, &[][..]),
        Metadata::Debug { code, fields } => (&[][..], code, module.numbers(fields)),
        _ => (&[][..], 0, &[][..]),
    };
    let fields = debug_nodes::kind(code)
        .references
        .iter()
        .filter_map(move |&position| debug_nodes::reference(code, record, position));
    items.iter().filter_map(|&item| MetadataId::nullable(item)).chain(fields)
}

fn expression(record: &[u64]) -> String {
    let mut pieces = Vec::new();
    let mut words = record.iter().skip(1);
    while let Some(&code) = words.next() {
        let (name, arguments) = match code {
            0x06 => ("DW_OP_deref".into(), 0),
            0x22 => ("DW_OP_plus".into(), 1),
            0x9d => ("DW_OP_bit_piece".into(), 2),
            _ => (code.to_string(), 0),
        };
        pieces.push(name);
        pieces.extend(words.by_ref().take(arguments).map(u64::to_string));
    }
    format!("!DIExpression({})", pieces.join(", "))
}

impl Printer<'_> {
    fn number(&mut self, first: MetadataId) -> u32 {
        let (module, mut pending, mut next) = (self.module, Vec::new(), Some(first));
        while let Some(id) = next {
            if let Some(node @ (Metadata::Tuple { .. } | Metadata::Debug { .. })) = module.metadata.get(id.index())
                && let Some(slot) = self.node_slots.get_mut(id.index()).filter(|slot| **slot == NO_SLOT)
            {
                *slot = self.nodes.len() as u32;
                self.nodes.push(Node::Stored(id));
                pending.extend(references(module, node).rev());
            }
            next = pending.pop();
        }
        self.node_slots.get(first.index()).copied().unwrap_or(NO_SLOT)
    }

    pub(super) fn number_named_metadata(&mut self) {
        let module = self.module;
        for &id in module.named_metadata.iter().flat_map(|named| module.numbers(named.1)) {
            self.number(MetadataId::new(id));
        }
        // An instruction's location is the same node as a stored one with the same fields.
        for (id, node) in (0..).map(MetadataId).zip(&module.metadata) {
            if let Metadata::Debug { code: LOCATION, fields } = *node
                && let [0, line, column, scope, inlined_at] = *module.numbers(fields)
            {
                let (scope, inlined_at) = (Some(MetadataId::new(scope)), MetadataId::nullable(inlined_at));
                self.locations.insert(
                    Location { line: narrow(line), column: narrow(column), scope, inlined_at },
                    Node::Stored(id),
                );
            }
        }
    }

    fn location_number(&mut self, location: Location) -> u32 {
        match self.locations.get(&location) {
            Some(&Node::Location(_, number)) => number,
            Some(&Node::Stored(id)) => self.number(id),
            None => {
                let number = self.nodes.len() as u32;
                self.nodes.push(Node::Location(location, number));
                self.locations.insert(location, Node::Location(location, number));
                for id in [location.scope, location.inlined_at].into_iter().flatten() {
                    self.number(id);
                }
                number
            }
        }
    }

    pub(super) fn attachments(&mut self, instruction: &Instruction, attachments: &[(u32, u32, MetadataId)]) {
        if let Some(location) = instruction.location {
            let number = self.location_number(location);
            self.out.put(Plain, ", !dbg ");
            self.out.put_numbered(Global, "!", number);
        }
        for &(_, kind, id) in attachments {
            let name = self
                .module
                .metadata_kinds
                .iter()
                .take(256)
                .find(|known| known.0 == kind)
                .map(|known| known.1)
                .unwrap_or_default();
            self.out.show(Plain, format_args!(", !{:.256} ", self.module.text(name)));
            let number = self.number(id);
            self.out.put_numbered(Global, "!", number);
        }
    }

    /// DXC's comment on where an instruction comes from, or on the variable that it describes.
    pub(super) fn debug_comment(&mut self, instruction: &Instruction) {
        let (module, body) = (self.module, self.body);
        let mut operands = body.operands(instruction);
        let callee = operands
            .next()
            .filter(|_| matches!(instruction.operation, Operation::Call(..)))
            .and_then(|id| module.symbol(module.value(id)?));
        if !callee.is_some_and(|name| module.bytes(name).starts_with(b"llvm.dbg.")) {
            if let Some(Location { line: line @ 1.., column, .. }) = instruction.location {
                self.out.put_numbered(Comment, " ; line:", line);
                self.out.put_numbered(Comment, " col:", column);
            }
            return;
        }
        let mut last = operands.clone().skip(operands.len().saturating_sub(2)).map(|id| MetadataId(id.0));
        if let (Some(variable), Some(Metadata::Debug { fields, .. })) =
            (last.next(), last.next().and_then(|id| module.metadata.get(id.index())))
        {
            self.out.show(
                Comment,
                format_args!(
                    " ; var:\"{}\" {}",
                    module.debug_text(variable, "name"),
                    expression(module.numbers(*fields))
                ),
            );
            if let Some(function) = module.subprogram(variable) {
                self.out.show(Comment, format_args!(" func:\"{}\"", module.debug_text(function, "name")));
            }
        }
    }

    /// A reference to an item.
    pub(super) fn item(&mut self, id: Option<MetadataId>) -> Result<()> {
        match id.and_then(|id| Some((id, self.body.item(self.module, id)?))) {
            None => self.out.put(Keyword, "null"),
            Some((_, Metadata::String(text))) => {
                self.out.put(Plain, "!");
                self.string(*text)?;
            }
            Some((_, Metadata::Value(_, value))) => self.typed_value(*value, 0)?,
            Some((id, _)) => {
                let number = self.number(id);
                self.out.put_numbered(Global, "!", number);
            }
        }
        Ok(())
    }

    fn string(&mut self, text: crate::format::bitcode::Run) -> Result<()> {
        self.budget.spend(self.module.bytes(text).len())?;
        quoted(self.out.start(Text), self.module.bytes(text));
        Ok(())
    }

    fn items(&mut self, ids: impl Iterator<Item = Option<MetadataId>>) -> Result<()> {
        self.out.put(Plain, "!{");
        for (count, id) in ids.enumerate() {
            self.out.put(Plain, if count == 0 { "" } else { ", " });
            self.item(id)?;
        }
        self.out.put(Plain, "}");
        Ok(())
    }

    fn debug_node(&mut self, code: u32, record: &[u64]) -> Result<()> {
        const ARGUMENT_TAG: u64 = 0x101;
        self.out.put(Keyword, if record.first().is_some_and(|flags| flags & 1 != 0) { "distinct " } else { "" });
        if code == EXPRESSION {
            self.out.put(Plain, &expression(record));
            return Ok(());
        }
        let kind = debug_nodes::kind(code);
        self.out.start(Type).extend(["!", kind.name]);
        let mut separator = "(";
        for &(name, position, form, always) in kind.fields {
            let stored = record.get(usize::from(position)).copied().unwrap_or(0);
            let item = debug_nodes::reference(code, record, position);
            let text = match item.and_then(|id| self.module.metadata.get(id.index())) {
                Some(Metadata::String(text)) => *text,
                _ => Default::default(),
            };
            let is_usual_tag = form == Form::Tag
                && matches!((kind.name, stored), ("DIBasicType", 0x24) | ("DITemplateValueParameter", 0x30));
            let is_argument = code == LOCAL_VARIABLE && name == "arg" && record.get(1) == Some(&ARGUMENT_TAG);
            if is_usual_tag
                || !(always || is_argument || if form == Form::Text { !text.is_empty() } else { stored != 0 })
            {
                continue;
            }
            self.out.start(Plain).extend([std::mem::replace(&mut separator, ", "), name, ": "]);
            let mut named = |prefix: &str, word: Option<&str>| match word {
                Some(word) => self.out.start(Keyword).extend([prefix, word]),
                None => self.out.put_numbered(Number, "", stored),
            };
            match form {
                Form::Item | Form::Scope => self.item(item)?,
                Form::Text => self.string(text)?,
                Form::Number if name == "count" => self.out.put_numbered(Number, "", stored as i64),
                Form::Number => named("", None),
                Form::Signed => self.out.put_numbered(
                    Number,
                    "",
                    if stored & 1 == 0 { signed(stored) } else { !(stored >> 1) as i64 },
                ),
                Form::Bool => named("", Some(if stored != 0 { "true" } else { "false" })),
                Form::Flags => named("", Some(&words::debug_flags(stored))),
                Form::Tag => named("DW_TAG_", words::tag(stored)),
                Form::Encoding => named("DW_ATE_", words::pick(words::ENCODINGS, stored)),
                Form::Language => named("DW_LANG_", words::pick(words::LANGUAGES, stored)),
                Form::Virtuality => named("DW_VIRTUALITY_", words::pick(words::VIRTUALITIES, stored)),
            }
        }
        self.out.put(Plain, if separator == "(" { "()" } else { ")" });
        Ok(())
    }

    pub(super) fn all_metadata(&mut self) -> Result<()> {
        let module = self.module;
        for (position, &(name, items)) in module.named_metadata.iter().enumerate() {
            self.gap_before(position);
            self.out.show(Global, format_args!("!{}", module.text(name)));
            self.out.put(Plain, " = ");
            self.items(module.numbers(items).iter().map(|&id| Some(MetadataId::new(id))))?;
            self.end_line()?;
        }
        for (number, node) in self.nodes.clone().into_iter().enumerate() {
            self.gap_before(number);
            self.out.put_numbered(Global, "!", number);
            self.out.put(Plain, " = ");
            match node {
                Node::Location(Location { line, column, scope, inlined_at }, _) => {
                    let [scope, inlined_at] = [scope, inlined_at].map(|id| id.map_or(0, |id| u64::from(id.0) + 1));
                    self.debug_node(LOCATION, &[0, line.into(), column.into(), scope.wrapping_sub(1), inlined_at])?;
                }
                Node::Stored(id) => match module.metadata.get(id.index()) {
                    Some(&Metadata::Tuple { distinct, items }) => {
                        self.out.put(Keyword, if distinct { "distinct " } else { "" });
                        self.items(module.numbers(items).iter().map(|&item| MetadataId::nullable(item)))?;
                    }
                    Some(&Metadata::Debug { code, fields }) => self.debug_node(code, module.numbers(fields))?,
                    _ => {}
                },
            }
            self.end_line()?;
        }
        Ok(())
    }
}
