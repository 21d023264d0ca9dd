//! A module in LLVM 3.7's assembly language.

mod function;
mod instruction;
mod metadata;
mod type_order;
mod values;
mod words;

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

pub(crate) use instruction::mnemonic;

use super::{Attribute, AttributeGroup, Body, GlobalVariable, Instruction, Location, Module, Type, TypeId};
use crate::base::{
    Result,
    limits::Budget,
    listing::{Listing, SpanKind::*},
};

/// Adds a comment at the end of an instruction's line.
pub(crate) type Annotate<'a> = &'a dyn Fn(&mut Listing, &Module, &Body, &Instruction);

/// No number has been given yet.
const NO_SLOT: u32 = u32::MAX;

static NO_BODY: std::sync::LazyLock<Body> = std::sync::LazyLock::new(Body::default);

/// Writes a module. Unnamed things are numbered in the order in which LLVM meets them.
pub(crate) struct Printer<'m> {
    module: &'m Module,
    pub out: Listing,
    budget: Budget,
    type_names: Vec<Option<Rc<str>>>,
    /// How each float has been written, since that is slow to work out.
    floats: BTreeMap<u64, String>,
    /// How each global variable and each function is written.
    variable_names: Vec<String>,
    function_names: Vec<String>,
    /// The number of each item of metadata.
    node_slots: Vec<u32>,
    /// The numbered nodes, in order.
    nodes: Vec<metadata::Node>,
    locations: HashMap<Location, metadata::Node>,
    attribute_sets: Vec<&'m [Attribute]>,
    /// The function that is being written, and the numbers of its values and blocks.
    body: &'m Body,
    value_slots: Vec<u32>,
    block_slots: Vec<u32>,
}

impl<'m> Printer<'m> {
    /// A printer that goes on after the text in `out`.
    pub fn new(module: &'m Module, out: Listing) -> Self {
        let mut unnamed = 0..;
        let mut name = |name: super::Run| match module.bytes(name) {
            [] => format!("@{}", unnamed.next().unwrap_or(0)),
            bytes => values::identifier("@", bytes),
        };
        Self {
            module,
            out,
            // Text is several times the size of the records that it stands for.
            budget: Budget::for_input(module.size.saturating_mul(4)),
            type_names: vec![None; module.types.len()],
            variable_names: module.variables.iter().map(|variable| name(variable.name)).collect(),
            function_names: module.functions.iter().map(|function| name(function.name)).collect(),
            node_slots: vec![NO_SLOT; module.metadata.len()],
            floats: BTreeMap::new(),
            nodes: Vec::new(),
            locations: HashMap::new(),
            attribute_sets: Vec::new(),
            body: &NO_BODY,
            value_slots: Vec::new(),
            block_slots: Vec::new(),
        }
    }

    /// Ends a line, and pays for it.
    fn end_line(&mut self) -> Result<()> {
        self.budget.spend(self.out.column())?;
        self.out.end_line();
        Ok(())
    }

    /// `bodies` is what [`Module::read_bodies`] gives.
    pub fn module(&mut self, bodies: &'m [(usize, Result<Body>)], annotate: Annotate<'_>) -> Result<()> {
        let module = self.module;
        for (name, text) in
            [("datalayout", module.data_layout), ("triple", module.triple)].into_iter().filter(|row| !row.1.is_empty())
        {
            self.out.show(Keyword, format_args!("target {name}"));
            self.out.put(Plain, " = ");
            values::quoted(self.out.start(Text), module.bytes(text));
            self.end_line()?;
        }
        self.struct_definitions(bodies)?;
        self.comdat_definitions()?;
        for (position, variable) in module.variables.iter().enumerate() {
            self.gap_before(position);
            self.variable(position, variable)?;
        }

        self.number_named_metadata();
        for function in &module.functions {
            self.attribute_slot(function.attributes);
        }
        let mut bodies = bodies.iter().peekable();
        for position in 0..module.functions.len() {
            self.function(position, bodies.next_if(|body| body.0 == position).map(|body| &body.1), annotate)?;
        }
        self.enter(&NO_BODY);
        for (number, attributes) in self.attribute_sets.clone().into_iter().enumerate() {
            self.gap_before(number);
            self.out.put(Keyword, "attributes");
            self.out.show(Plain, format_args!(" #{number} = {{ {} }}", words::attributes(module, attributes, true)));
            self.end_line()?;
        }
        self.all_metadata()
    }

    /// An empty line, before the first of a list.
    fn gap_before(&mut self, position: usize) {
        if position == 0 {
            self.out.end_line();
        }
    }

    /// The number of the function attributes in a list, if it has any.
    fn attribute_slot(&mut self, list: u32) -> Option<usize> {
        /// Compilers write a few. Past this many, a set is numbered without looking for its twin.
        const MOST_COMPARED: usize = 1024;
        let attributes =
            Some(self.module.attributes(list, AttributeGroup::FUNCTION)).filter(|found| !found.is_empty())?;
        let known = self.attribute_sets.iter().take(MOST_COMPARED).position(|known| std::ptr::eq(*known, attributes));
        Some(known.unwrap_or_else(|| {
            self.attribute_sets.push(attributes);
            self.attribute_sets.len() - 1
        }))
    }

    fn struct_definitions(&mut self, bodies: &[(usize, Result<Body>)]) -> Result<()> {
        let module = self.module;
        let mut structs = type_order::structs(module, bodies.iter().filter_map(|body| body.1.as_ref().ok()));
        let is_named = |id: &TypeId| module.struct_name(*id).is_some_and(|name| !name.is_empty());
        structs.sort_by_key(is_named);
        for (number, id) in structs.iter().take_while(|id| !is_named(id)).enumerate() {
            self.type_names.get_mut(id.index()).into_iter().for_each(|name| *name = Some(format!("%{number}").into()));
        }
        for (position, id) in structs.into_iter().enumerate() {
            let Some(Type::Struct { fields, packed, .. }) = module.ty(id) else { continue };
            self.gap_before(position);
            self.ty(id)?;
            self.out.put(Plain, " = ");
            self.out.put(Keyword, "type ");
            let text = self.struct_body(fields, packed, 0)?;
            self.out.put(Type, &text);
            self.end_line()?;
        }
        Ok(())
    }

    /// Each comdat in use, those of functions first.
    fn comdat_definitions(&mut self) -> Result<()> {
        let module = self.module;
        let mut pending: Vec<_> = module.comdats.iter().map(Some).collect();
        let of_functions = module.functions.iter().map(|function| function.comdat);
        let used = of_functions.chain(module.variables.iter().map(|variable| variable.comdat)).flatten();
        for comdat in used.filter_map(|id| pending.get_mut(id as usize)?.take()) {
            self.out.end_line();
            self.out.put(Global, &values::identifier("$", module.bytes(comdat.name)));
            self.out.put(Plain, " = ");
            self.out.start(Keyword).extend(["comdat ", words::selection(comdat.selection)]);
            self.end_line()?;
        }
        Ok(())
    }

    /// A global's comdat, whose name is left out if it is the global's own.
    fn comdat(&mut self, word: &str, id: Option<u32>, owner: super::Run) {
        let Some(comdat) = id.and_then(|id| self.module.comdats.get(id as usize)) else { return };
        self.out.put(Keyword, word);
        let name = self.module.bytes(comdat.name);
        if name != self.module.bytes(owner) {
            self.out.put(Plain, "(");
            self.out.put(Global, &values::identifier("$", name));
            self.out.put(Plain, ")");
        }
    }

    fn variable(&mut self, position: usize, variable: &GlobalVariable) -> Result<()> {
        self.out.put(Global, self.variable_names.get(position).map_or("", String::as_str));
        self.out.put(Plain, " = ");
        let linkage = words::linkage(variable.linkage);
        let line = self.out.start(Keyword);
        line.push_str(if variable.initializer.is_none() && linkage.is_empty() { "external " } else { linkage });
        line.push_str(if variable.unnamed_address { "unnamed_addr " } else { "" });
        line.extend((variable.address_space != 0).then(|| format!("addrspace({}) ", variable.address_space)));
        line.push_str(if variable.externally_initialized { "externally_initialized " } else { "" });
        line.push_str(if variable.constant { "constant " } else { "global " });
        self.ty(variable.ty)?;
        if let Some(initializer) = variable.initializer {
            self.out.put(Plain, " ");
            self.value(initializer, 0)?;
        }
        self.comdat(", comdat", variable.comdat, variable.name);
        self.alignment(variable.alignment);
        self.end_line()
    }

    fn alignment(&mut self, bytes: u32) {
        if bytes != 0 {
            self.out.put_numbered(Plain, ", align ", bytes);
        }
    }
}
