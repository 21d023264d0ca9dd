//! Reads a DXIL module.

mod arithmetic;
mod body;
mod calls;
mod functions;
mod globals;
mod instructions;
mod nodes;
mod resources;
mod survey;
mod types;

use std::collections::HashMap;

pub use self::survey::survey;
use self::{survey::Followed, types::Annotated};
use super::{Lifter, places::Address, resources::Handle, settled};
use crate::{
    base::{Error, Result, limits::Budget},
    format::{
        bitcode::{Body, DataLayout, Module, TypeId},
        container::{Container, PartName},
        dxil::{Decoded, Records},
    },
    model::{
        Shader,
        ir::{self, Arena, Ref, Type},
    },
};

/// What an LLVM value has become.
#[derive(Clone, Default)]
enum Value {
    #[default]
    Unknown,
    /// A number, or the members of a vector or of a struct of numbers.
    Lanes(Vec<Ref>),
    Address(Address),
    Handle(Handle),
    /// One of several resources. Only a survey follows these.
    Either(Vec<Handle>),
}

struct Reader<'m> {
    to: Lifter<'m>,
    module: &'m Module,
    records: &'m Records,
    data_layout: &'m DataLayout<'m>,
    annotated: &'m Annotated,
    /// Each struct that has been made of an LLVM type, and whether as a cbuffer packs it.
    structs: HashMap<(TypeId, bool), Type>,
    /// The variable of each LLVM global.
    globals: HashMap<u32, usize>,
    /// The position of each LLVM function among those of the result.
    callees: HashMap<u32, usize>,

    // Of the function that is being read.
    body: &'m Body,
    values: Arena<Value>,
    /// The members that the code takes of each struct value.
    taken: Arena<u32>,
    followed: Followed,
}

pub(super) fn lift(container: &Container<'_>, shader: &Shader, budget: &Budget) -> Result<ir::Module> {
    let code = Decoded::read(container)?;
    let bodies = code.bodies.iter().map(|body| body.1.as_ref().map_err(Error::clone)).collect::<Result<Vec<_>>>()?;
    let records = Records::read(&code.module)?;
    let reflection = container.find_part(PartName::STAT).and_then(|part| {
        let (bitcode, offset) = part.bitcode().ok()?;
        Module::read(bitcode, offset).ok()
    });
    let annotated = Annotated::new([Some(&code.module), reflection.as_ref()].into_iter().flatten());
    settled(shader, budget, Default::default(), |to| {
        let (out, outcome) = read(to, &code.module, &bodies, &records, &annotated);
        outcome.map(|()| out)
    })
}

/// Gives what it has read, and whether that is all.
fn read(
    to: Lifter<'_>,
    module: &Module,
    bodies: &[&Body],
    records: &Records,
    annotated: &Annotated,
) -> (ir::Module, Result<()>) {
    let (data_layout, none) = (DataLayout::new(module), Body::default());
    let mut reader = Reader {
        to,
        module,
        records,
        data_layout: &data_layout,
        annotated,
        structs: HashMap::new(),
        globals: HashMap::new(),
        callees: HashMap::new(),
        body: &none,
        values: Arena::default(),
        taken: Arena::default(),
        followed: Followed::default(),
    };
    reader.to.out.native_16_bit = data_layout.stated_alignment('f', 16) == Some(2);
    let outcome = reader.declare_resources().and_then(|()| reader.declare_globals());
    let outcome = outcome.and_then(|()| reader.read_functions(bodies));
    (reader.to.out, outcome)
}
