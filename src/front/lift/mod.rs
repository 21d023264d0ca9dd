//! From a DXIL module to the typed program.
//!
//! Vectors are taken apart into lanes, which a pass joins again. An address or a buffer offset is followed as a sum
//! ([`offsets`]) to a place in a type ([`places`]). Where the code does not fit the type, a plainer one is taken
//! ([`layouts`]) and the module is read again.

mod body;
mod buffers;
mod functions;
mod globals;
mod instructions;
mod interface;
mod layouts;
mod memory;
mod nodes;
mod offsets;
mod operations;
mod places;
mod resources;
mod textures;
mod types;

use std::collections::HashMap;

use self::{
    interface::Interface,
    layouts::Layouts,
    places::Address,
    resources::{Handle, Resources},
    types::Annotated,
};
use super::directory;
use crate::{
    base::{Error, Result, limits::Budget},
    format::{
        bitcode::{Body, DataLayout, Module, TypeId},
        container::PartName,
        dxil::{Decoded, Records},
    },
    model::{
        Shader,
        ir::{self, Arena, Function, Ref, Type},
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
}

struct Lifter<'m> {
    shader: &'m Shader,
    module: &'m Module,
    records: &'m Records,
    data_layout: &'m DataLayout<'m>,
    annotated: &'m Annotated,
    budget: &'m Budget,
    layouts: &'m mut Layouts,
    out: ir::Module,
    /// Each struct that has been made of an LLVM type, and whether as a cbuffer packs it.
    structs: HashMap<(TypeId, bool), Type>,
    /// The variable of each LLVM global.
    globals: HashMap<u32, usize>,
    resources: Resources,
    /// The position of each LLVM function among those of the result.
    callees: HashMap<u32, usize>,

    // Of the function that is being read.
    body: &'m Body,
    f: Function,
    values: Arena<Value>,
    interface: Interface,
    /// The members that the code takes of each struct value.
    taken: Arena<u32>,
}

/// Reads the code of the container that `shader` was read from, or of its PDB.
pub(crate) fn lift(bytes: &[u8], shader: &Shader, budget: &Budget) -> Result<ir::Module> {
    let container = directory(bytes)?;
    let code = Decoded::read(&container)?;
    let bodies = code.bodies.iter().map(|body| body.1.as_ref().map_err(Error::clone)).collect::<Result<Vec<_>>>()?;
    let (module, records) = (&code.module, Records::read(&code.module)?);
    let reflection = container.find_part(PartName::STAT).and_then(|part| {
        let (bitcode, offset) = part.bitcode().ok()?;
        Module::read(bitcode, offset).ok()
    });
    let annotated = Annotated::new([Some(module), reflection.as_ref()].into_iter().flatten());
    let (data_layout, mut layouts, none) = (DataLayout::new(module), Layouts::default(), Body::default());
    loop {
        let mut lifter = Lifter {
            shader,
            module,
            records: &records,
            data_layout: &data_layout,
            annotated: &annotated,
            budget,
            layouts: &mut layouts,
            out: ir::Module {
                native_16_bit: data_layout.stated_alignment('f', 16) == Some(2),
                ..ir::Module::default()
            },
            structs: HashMap::new(),
            globals: HashMap::new(),
            resources: Resources::default(),
            callees: HashMap::new(),
            body: &none,
            f: Function::new(0),
            values: Arena::default(),
            interface: Interface::default(),
            taken: Arena::default(),
        };
        lifter.declare_resources()?;
        lifter.declare_globals()?;
        lifter.read_functions(&bodies)?;
        let out = lifter.out;
        if !layouts.revise() {
            return Ok(out);
        }
    }
}
