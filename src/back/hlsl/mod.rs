//! HLSL from the typed program.
//!
//! | Step | Does |
//! |---|---|
//! | [`moves`] | Says where each phi is assigned |
//! | [`inline`] | Says which nodes need a variable |
//! | [`lower`] | Makes statements of each block |
//! | [`coalesce`] | Gives variables that are copied into each other one name |
//! | [`pieces`], [`structure`] | Turn the flow graph into `if`, loops and `switch` |
//! | [`tidy`], [`loops`] | Choose the form that a person would |
//! | [`hints`], [`scopes`] | Name the variables, and declare them |
//! | [`writer`] | Prints, with [`expression`], [`statement`], [`declarations`] and [`entry`] |
//! | [`record`] | Notes where names and statements lie, as an [`outline`] |

mod coalesce;
mod command;
mod declarations;
mod entry;
mod expression;
mod hints;
mod inline;
mod literal;
mod loops;
mod lower;
mod moves;
pub(crate) mod names;
pub(crate) mod outline;
mod pieces;
mod record;
mod scopes;
mod statement;
mod structure;
mod tidy;
mod tree;
mod warnings;
mod writer;

use std::ops::Range;

pub(crate) use self::expression::not_expressed;
use self::{tree::Statement, writer::Writer};
use crate::{
    base::{Diagnostic, Result, Severity, limits::Budget},
    model::{
        Shader,
        ir::{
            Arena, Data, Dialect, Function, Module, Op, Role, Type,
            graph::{Graph, reverse_postorder},
        },
    },
};

/// HLSL that does what a compiled shader does.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Decompiled {
    /// The source. Its first line is a comment with the command that builds it.
    pub text: String,
    /// Which instructions each piece of the text comes from. Pieces nest, and are ordered by where they end.
    #[serde(skip)]
    pub pieces: Vec<Piece>,
    /// An error for each thing that is marked in the text, which then does not compile, and warnings about the interface.
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    pub(crate) outline: outline::Outline,
}

/// Some text of a [`Decompiled`], and where it comes from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Its bytes in the text.
    pub text: Range<usize>,
    /// Positions in [`Program::instructions`](crate::analysis::program::Program::instructions).
    pub instructions: Vec<usize>,
    /// Whether it is spelled wherever it is used, so that some of the instructions may belong to other places.
    pub(crate) is_shared: bool,
    /// The function in the outline, and the node that it spells, unless that only returns.
    pub(crate) node: Option<[usize; 2]>,
}

impl Decompiled {
    /// Whether the text says all that the shader does.
    pub fn is_whole(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

/// With `entry`, a library gives only that one and what it calls.
pub(crate) fn write(shader: &Shader, mut module: Module, entry: Option<usize>, budget: &Budget) -> Result<Decompiled> {
    let mut functions = std::mem::take(&mut module.functions);
    let is_strict = command::is_strict(&functions);
    let mut bodies = Vec::new();
    for at in in_order(&functions, entry) {
        let Some(function) = functions.get_mut(at) else { continue };
        bodies.push((
            at,
            if function.role == Role::Declared { Vec::new() } else { body(&mut module, function, is_strict, budget)? },
        ));
    }
    module.functions = functions;
    Writer::new(shader, &module, budget).all(&bodies, is_strict, entry.is_none())
}

/// The functions that are wanted, each after those that it calls.
fn in_order(functions: &[Function], entry: Option<usize>) -> Vec<usize> {
    let patches = Vec::from_iter(functions.iter().zip(1..).filter(|pair| matches!(pair.0.role, Role::Patch(_))));
    let calls = |function: &Function| {
        let called = function
            .nodes
            .iter()
            .filter_map(|node| if let Data::Function(callee) = node.data { Some(callee + 1) } else { None });
        let is_patch =
            |other: &&Function| matches!((other.role, function.role), (Role::Patch(a), Role::Entry(b)) if a == b);
        called.chain(patches.iter().filter(|pair| is_patch(&pair.0)).map(|pair| pair.1)).collect()
    };
    let is_wanted = |function: &Function| {
        entry.map_or(function.role != Role::Declared, |entry| function.role == Role::Entry(entry))
    };
    let roots = functions.iter().enumerate().rev().filter(|pair| is_wanted(pair.1)).map(|pair| pair.0 + 1).collect();
    let edges: Arena<Vec<usize>> = std::iter::once(roots).chain(functions.iter().map(calls)).collect();
    let order = reverse_postorder(edges.len(), |at| &edges[at]);
    order.into_iter().rev().filter_map(|at| at.checked_sub(1)).collect()
}

fn body(module: &mut Module, function: &mut Function, is_strict: bool, budget: &Budget) -> Result<Vec<Statement>> {
    let graph = Graph::new(function.blocks.len(), |block| &function.blocks[block].successors, budget)?;
    if !graph.is_reducible {
        let marked = tree::Expression {
            data: Data::Text("a_loop_with_several_entrances".into()),
            ..tree::Expression::new(Op::Unexpressed, Default::default(), Vec::new())
        };
        return Ok(vec![Statement::Do(marked)]);
    }
    inline::float_cheap_nodes(function);
    let moves = moves::plan(function, &graph);
    let plan = inline::plan(module, function, &graph, &moves, is_strict);
    let mut pieces = lower::run(module, function, &moves, &plan, budget)?;
    coalesce::run(&mut pieces, &mut module.variables, budget);
    let mut statements = structure::run(pieces::simplify(pieces), &mut module.variables, budget)?;
    tidy::run(&mut statements, &module.variables);
    loops::run(&mut statements);
    tidy::leave_early(&mut statements, (function.declared.ty == Type::Void).then_some(Statement::Return(None)));
    if function.dialect != Dialect::Dxc && function.declared.ty != Type::Void {
        tidy::end_with_return(&mut statements);
    }
    hints::run(&statements, module);
    scopes::run(&mut statements, &module.variables);
    Ok(statements)
}
