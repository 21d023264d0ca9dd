//! The text that is being written, and the names in it.

use std::collections::{HashMap, HashSet};

use super::{Decompiled, Piece, command, literal::scalar_name, names::Scope, outline::Home, tree::Statement, warnings};
use crate::{
    base::{Result, d3d::ShaderKind, limits::Budget},
    model::{
        Shader,
        ir::{Arena, Data, Dialect, Effect, Function, Member, Module, Numeric, Op, Role, Storage, Type},
    },
};

pub struct Writer<'a> {
    pub shader: &'a Shader,
    pub module: &'a Module,
    pub budget: &'a Budget,
    pub out: Decompiled,
    pub globals: Scope,
    pub locals: Scope,
    pub variable_names: Arena<String>,
    pub function_names: Arena<String>,
    /// The name of each struct that has been declared, and those of its members.
    pub struct_names: Arena<(String, Vec<String>)>,
    /// The name that a struct got, by its own name and its text.
    known_structs: HashMap<(String, String), String>,
    /// The function that is being written.
    pub function: Option<&'a Function>,
    pub depth: usize,
}

impl<'a> Writer<'a> {
    pub fn new(shader: &'a Shader, module: &'a Module, budget: &'a Budget) -> Self {
        Self {
            shader,
            module,
            budget,
            out: Decompiled::default(),
            globals: Scope::default(),
            locals: Scope::default(),
            variable_names: Arena::filled(module.variables.len()),
            function_names: Arena::filled(module.functions.len()),
            struct_names: Arena::filled(module.structs.len()),
            known_structs: HashMap::new(),
            function: None,
            depth: 0,
        }
    }

    /// `is_all` says that no function was left out.
    pub fn all(mut self, bodies: &[(usize, Vec<Statement>)], is_strict: bool, is_all: bool) -> Result<Decompiled> {
        let module = self.module;
        let functions = || bodies.iter().filter_map(|(at, body)| Some((*at, module.functions.get(*at)?, body)));
        let mut used = HashSet::new();
        functions()
            .flat_map(|function| function.2)
            .for_each(|statement| statement.variables(&mut |id| used.extend([id])));
        used.extend(functions().flat_map(|function| &function.1.parameters));
        let is_resource = |id: usize| {
            is_all
                && matches!(module.variables[id].storage, Storage::Resource(_) | Storage::Block(_) | Storage::Uniform)
        };
        let variables = Vec::from_iter(module.variables.ids().filter(|&id| used.contains(&id) || is_resource(id)));

        self.out.diagnostics.extend(warnings::of_signatures(self.shader));
        let is_library = self.shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY);
        // What is not expressed may use any binding.
        let is_known = functions().flat_map(|function| function.1.nodes.iter()).all(|node| node.op != Op::Unexpressed);
        for &id in variables.iter().filter(|id| is_known && !is_library && !used.contains(id)) {
            if let Storage::Resource(at) | Storage::Block(at) = module.variables[id].storage {
                self.out.diagnostics.extend(self.shader.bindings.get(at).map(warnings::of_unused));
            }
        }
        self.reserve_intrinsics();
        let mut overloads: HashMap<&str, String> = HashMap::new();
        for (at, function, _) in functions() {
            let name = &function.declared.name;
            // Overloads share a name, and a namespace is a part of the name that a library exports.
            let (outer, rest) = name.split_once("::").unwrap_or((name, ""));
            let outer = match function.role {
                Role::Internal | Role::Entry(_) | Role::Patch(_) if rest.is_empty() => self.globals.claim(outer, None),
                _ => overloads.entry(outer).or_insert_with(|| self.globals.claim(outer, None)).clone(),
            };
            let inner = rest.split_terminator("::").map(|part| format!("::{}", Scope::default().claim(part, None)));
            self.function_names[at] = std::iter::once(outer).chain(inner).collect();
        }
        self.name_globals(&variables);
        let entry = functions().find(|function| matches!(function.1.role, Role::Entry(_)));
        let command = command::line(self.shader, module, entry.map(|entry| &*self.function_names[entry.0]), is_strict);
        self.line(&command);
        self.out.text.extend(self.out.diagnostics.iter().flat_map(|found| ["// Warning: ", &found.message, ".\n"]));
        self.root_signature();
        let types = variables
            .iter()
            .filter(|&&id| !matches!(module.variables[id].storage, Storage::Block(_)))
            .map(|&id| &module.variables[id].declared.ty);
        let blocks = variables.iter().filter_map(|&id| self.block_members(id)).flatten().map(|member| &member.ty);
        for ty in Vec::from_iter(blocks.chain(types).chain(functions().map(|function| &function.1.declared.ty))) {
            self.declare_structs(ty)?;
        }
        self.declare_globals(&variables)?;
        if is_all {
            self.subobjects();
        }
        for (at, function, body) in functions() {
            let start = self.out.text.len();
            self.define_function(at, function, body)?;
            self.out.outline.functions.push((at, self.function_names[at].clone(), start..self.out.text.len()));
        }
        Ok(self.out)
    }

    /// A variable would hide an intrinsic of the same name.
    fn reserve_intrinsics(&mut self) {
        ["select", "and", "or", "asfloat", "asint", "asuint", "asdouble"]
            .into_iter()
            .for_each(|name| self.globals.reserve(name));
        let mut seen = HashSet::new();
        for node in self
            .module
            .functions
            .iter()
            .flat_map(|function| function.nodes.iter())
            .filter(|node| node.op != Op::Constant)
        {
            match node.data {
                Data::Name(name) => self.globals.reserve(name),
                _ if seen.insert(node.op) => {
                    node.op.row().spelling.split_once('(').into_iter().for_each(|call| self.globals.reserve(call.0))
                }
                _ => {}
            }
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.function.map(|function| function.dialect).unwrap_or_default()
    }

    pub fn put(&mut self, text: &str) {
        self.out.text += text;
    }

    pub fn indent(&mut self) {
        self.out.text.extend(std::iter::repeat_n("    ", self.depth));
    }

    pub fn line(&mut self, text: &str) {
        self.indent();
        self.out.text.extend([text, "\n"]);
    }

    /// An empty line, unless one is there or a brace has just opened.
    pub fn gap(&mut self) {
        if !["\n\n", "{\n"].iter().any(|end| self.out.text.ends_with(end)) {
            self.put("\n");
        }
    }

    /// Says that the text from `start` on comes from a node of the function.
    pub fn mark(&mut self, start: usize, node: Option<usize>) {
        if let Some((id, node)) = self
            .function
            .zip(node)
            .map(|(function, id)| (id, &function.nodes[id]))
            .filter(|pair| !pair.1.origins.is_empty())
        {
            // A value that never changes may be loaded in very many places.
            let mut instructions = Vec::from_iter(node.origins.iter().copied().take(256));
            // What is returned has no piece of its own.
            if let Some(f) = self.function.filter(|_| node.op == Op::Return && node.operands().count() == 1) {
                instructions.extend(f.nodes[node.arg(0).node].origins.iter().take(256));
            }
            instructions.sort_unstable();
            instructions.dedup();
            let is_shared = node.effect == Effect::Fixed;
            let node = (node.op != Op::Return).then_some([self.out.outline.functions.len(), id]);
            self.out.pieces.push(Piece { text: start..self.out.text.len(), instructions, is_shared, node });
        }
    }

    pub fn numeric_name(&self, Numeric { scalar, rows, columns, .. }: Numeric) -> String {
        let scalar = scalar_name(scalar, self.module.native_16_bit);
        match (rows, columns) {
            (0, 0 | 1) => scalar.into(),
            (0, 2..=4) => format!("{scalar}{columns}"),
            (0, _) => format!("vector<{scalar}, {columns}>"),
            _ => format!("{scalar}{rows}x{columns}"),
        }
    }

    /// Without the lengths of an array.
    pub fn type_name(&self, ty: &Type) -> String {
        match ty.innermost() {
            Type::Numeric(numeric) => {
                [if numeric.is_row_major { "row_major " } else { "" }, &self.numeric_name(*numeric)].concat()
            }
            Type::Struct(id) => self.struct_names[*id].0.clone(),
            Type::Object(before, element, _) if **element == Type::Void => before.clone(),
            Type::Object(before, element, after) => {
                format!("{before}{}{}{after}", self.type_name(element), lengths(element))
            }
            _ => "void".into(),
        }
    }

    /// Such as `nointerpolation uint ids[2] : ID`.
    pub fn declaration(&self, declared: &Member, name: &str) -> String {
        let semantic = if declared.semantic.is_empty() {
            String::new()
        } else {
            format!(" : {}", super::names::identifier(&declared.semantic))
        };
        format!(
            "{}{} {name}{}{semantic}{}",
            declared.modifiers,
            self.type_name(&declared.ty),
            lengths(&declared.ty),
            declared.qualifiers
        )
    }

    /// Declares the structs in a type, innermost first. Two with the same name and text are one.
    fn declare_structs(&mut self, ty: &Type) -> Result<()> {
        let id = match ty.innermost() {
            Type::Struct(id) if self.struct_names[*id].0.is_empty() => *id,
            Type::Object(_, element, _) => return self.declare_structs(element),
            _ => return Ok(()),
        };
        let (declared, mut scope) = (&self.module.structs[id], Scope::default());
        self.struct_names[id].0 = declared.name.clone() + " ";
        for member in &declared.members {
            self.declare_structs(&member.ty)?;
            scope.reserve(&self.type_name(&member.ty));
        }
        let names = Vec::from_iter(declared.members.iter().map(|member| scope.claim(&member.name, None)));
        let body = String::from_iter(
            declared
                .members
                .iter()
                .zip(&names)
                .map(|(member, name)| format!("    {};\n", self.declaration(member, name))),
        );
        self.budget.spend(body.len())?;
        let (key, start) = ((declared.name.clone(), body), self.out.text.len());
        let name = match self.known_structs.get(&key) {
            _ if declared.is_built_in => declared.name.clone(),
            Some(name) => name.clone(),
            None => {
                let name = self
                    .globals
                    .claim(if matches!(&*declared.name, "" | "struct") { "Unnamed" } else { &declared.name }, None);
                self.gap();
                self.put(&format!("struct {}{name}\n{{\n{}}};\n", declared.attribute, key.1));
                self.known_structs.entry(key).or_insert(name).clone()
            }
        };
        self.struct_names[id] = (name.clone(), names);
        let members = (0..declared.members.len()).filter(|_| !declared.is_built_in).map(|at| Data::Member(id, at));
        members.clone().for_each(|member| self.add_symbol(&member, Home::Struct(name.clone())));
        let brace = self.out.text.get(start..).and_then(|text| text.find('{'));
        brace.into_iter().for_each(|brace| self.declared(start + brace, members.clone()));
        Ok(())
    }
}

fn lengths(ty: &Type) -> String {
    match ty {
        Type::Array(0, _, element) => format!("[]{}", lengths(element)),
        Type::Array(length, _, element) => format!("[{length}]{}", lengths(element)),
        _ => String::new(),
    }
}
