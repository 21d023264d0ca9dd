//! From each generation's code to the typed program.
//!
//! A reader walks the stored code and gives the [`Lifter`] scalar operations, under DXIL's names. A pass joins the lanes
//! again. An address or a buffer offset is followed as a sum ([`offsets`]) to a place in a type ([`places`]). Where the
//! code does not fit the type, a plainer one is taken ([`layouts`]) and the code is read again.

mod buffers;
mod d3d9;
mod dxil;
mod fields;
mod interface;
mod layouts;
mod memory;
mod offsets;
mod operations;
mod places;
mod registers;
mod resources;
mod subjects;
mod textures;
mod tokens;

pub(super) use self::dxil::survey;
use self::{interface::Interface, layouts::Layouts, resources::Resources};
use super::{directory, disassemble::Stored};
use crate::{
    base::{Result, limits::Budget},
    model::{
        Format, Shader,
        ir::{Data, Function, Member, Module, Node, Op, Ref, Scalar, Storage, Type, Variable},
        registers::Registers,
    },
};

/// Builds the typed program, whichever generation it is read from.
struct Lifter<'m> {
    shader: &'m Shader,
    budget: &'m Budget,
    layouts: &'m mut Layouts,
    out: Module,
    resources: Resources,
    /// Whether the code is read for its touches alone. It is then read once, with the declared types, and all of it.
    is_survey: bool,

    // Of the function that is being read.
    f: Function,
    interface: Interface,
}

/// Reads the code of the container that `shader` was read from, or of its PDB.
pub(crate) fn lift(bytes: &[u8], shader: &Shader, budget: &Budget) -> Result<Module> {
    let mut module = match shader.format {
        Format::D3d9 => d3d9::lift(&crate::format::d3d9::Program::parse(bytes)?, shader, budget, false),
        Format::Dxbc => tokens::lift(&directory(bytes)?, shader, budget, false),
        _ => dxil::lift(&directory(bytes)?, shader, budget),
    }?;
    subjects::note(shader, &mut module);
    Ok(module)
}

/// Which writes reach which reads, in code that has registers. Empty if it cannot be lifted.
pub(super) fn follow_registers(code: &Stored<'_>, shader: &Shader, budget: &Budget) -> Registers {
    let module = match code {
        Stored::Direct3D9(program) => d3d9::lift(program, shader, budget, true).ok(),
        Stored::Tokens(container) => tokens::lift(container, shader, budget, true).ok(),
        Stored::Dxil(..) => None,
    };
    module.unwrap_or_default().registers
}

/// Reads code until all its memory has a type that fits.
fn settled(
    shader: &Shader,
    budget: &Budget,
    mut layouts: Layouts,
    mut read: impl FnMut(Lifter<'_>) -> Result<Module>,
) -> Result<Module> {
    loop {
        let module = read(Lifter::new(shader, budget, &mut layouts))?;
        if !layouts.revise() {
            return Ok(module);
        }
    }
}

impl<'m> Lifter<'m> {
    fn new(shader: &'m Shader, budget: &'m Budget, layouts: &'m mut Layouts) -> Self {
        let (out, resources, interface) = Default::default();
        Self { shader, budget, layouts, out, resources, is_survey: false, f: Function::new(0), interface }
    }

    fn add_variable(&mut self, name: impl Into<String>, ty: Type, storage: Storage) -> usize {
        self.out.variables.add(Variable { declared: Member::new(name, ty, 0), storage, initial: Vec::new() })
    }

    /// Marks what HLSL cannot say, or dxlens cannot find out how to.
    fn unexpressed(&mut self, what: &str, ty: Scalar) -> Ref {
        self.f.add(Node::scalar(Op::Unexpressed, ty, &[]).with(Data::Text(what.into())))
    }

    fn lanewise(&mut self, operands: &[Vec<Ref>], each: impl Fn(&mut Self, &[Ref]) -> Option<Ref>) -> Option<Vec<Ref>> {
        let count = operands.iter().map(Vec::len).max()?;
        (0..count)
            .map(|at| {
                each(
                    self,
                    &Vec::from_iter(
                        operands.iter().map(|lanes| lanes.get(at).or(lanes.first()).copied().unwrap_or_default()),
                    ),
                )
            })
            .collect()
    }
}
