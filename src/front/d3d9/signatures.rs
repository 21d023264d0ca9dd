//! Derives signatures from declarations and from the registers that the code touches.
//!
//! Before 3.0, a vertex shader's outputs and a pixel shader's inputs lie in several files of registers, each numbered
//! from zero. They get consecutive rows here, and keep their own names in `register_name`.

use super::uses::{REGISTERS, Uses};
use crate::{
    base::{
        Result,
        d3d::{ComponentType, Interpolation, SystemValue},
        limits,
    },
    format::d3d9::{Instruction, Profile, Program, RegisterKind as Kind, ResultModifiers, Usage},
    model::{Element, Entry},
};

pub(super) fn fill(program: &Program, uses: &Uses, entry: &mut Entry) -> Result<()> {
    let profile = program.profile;
    let (inputs, outputs): (&[Kind], &[Kind]) = match (profile.is_pixel, profile.major) {
        (false, 3) => (&[Kind::INPUT], &[Kind::OUTPUT]),
        (false, _) => (&[Kind::INPUT], &[Kind::RASTERIZER_OUTPUT, Kind::COLOR_OUTPUT, Kind::TEXCOORD_OUTPUT]),
        (true, 1) => (&[Kind::INPUT, Kind::TEXTURE], &[Kind::TEMPORARY, Kind::DEPTH]),
        (true, 2) => (&[Kind::INPUT, Kind::TEXTURE], &[Kind::TARGET, Kind::DEPTH]),
        (true, _) => (&[Kind::INPUT, Kind::MISCELLANEOUS], &[Kind::TARGET, Kind::DEPTH]),
    };
    let declarations: Vec<_> = program.instructions.iter().filter(|it| it.declaration.is_some()).collect();
    limits::SIGNATURE_ROWS.check(declarations.len() as u64)?;
    for (kinds, elements) in [(inputs, &mut entry.inputs), (outputs, &mut entry.outputs)] {
        for &kind in kinds {
            // Of the temporaries, only r0 is a result.
            for number in 0..if kind == Kind::TEMPORARY { 1 } else { REGISTERS as u32 } {
                let register = Register { profile, kind, number, uses };
                let (count, touched) = (elements.len(), uses.get(kind, number));
                for &declaration in &declarations {
                    let declared = declaration.destination.as_ref();
                    if let Some(declared) = declared.filter(|it| (it.kind, it.number) == (kind, number)) {
                        register.add(elements, declared.mask(), Some(declaration));
                    }
                }
                if elements.len() == count && touched.mask != 0 && touched.dynamic == 0 {
                    register.add(elements, touched.mask | 1, None);
                }
            }
        }
    }
    Ok(())
}

struct Register<'a> {
    profile: Profile,
    kind: Kind,
    number: u32,
    uses: &'a Uses,
}

impl Register<'_> {
    /// The semantic and its index.
    fn semantic(&self, instruction: Option<&Instruction>) -> (String, u32) {
        let (usage, index) = match (self.kind, self.number) {
            (Kind::MISCELLANEOUS, 0) => return ("VPOS".into(), 0),
            (Kind::MISCELLANEOUS, 1) => return ("VFACE".into(), 0),
            (Kind::RASTERIZER_OUTPUT, 0) => (Usage::POSITION, 0),
            (Kind::RASTERIZER_OUTPUT, 1) => (Usage::FOG, 0),
            (Kind::RASTERIZER_OUTPUT, 2) => (Usage::POINT_SIZE, 0),
            (Kind::DEPTH, _) => (Usage::DEPTH, 0),
            (Kind::TEXTURE | Kind::TEXCOORD_OUTPUT, number) => (Usage::TEXCOORD, number),
            (Kind::COLOR_OUTPUT | Kind::TARGET | Kind::TEMPORARY, number) => (Usage::COLOR, number),
            (Kind::INPUT, number) if self.profile.is_pixel && self.profile.major < 3 => (Usage::COLOR, number),
            _ => match instruction.and_then(|instruction| instruction.declaration) {
                Some(declaration) => (declaration.usage, declaration.index),
                // A Direct3D 8 vertex shader declares nothing, so the register is all the name there is.
                None => return (self.kind.to_string(), self.number),
            },
        };
        (usage.to_string(), index)
    }

    fn add(&self, elements: &mut Vec<Element>, mask: u8, declaration: Option<&Instruction>) {
        let Self { profile, kind, number, uses } = *self;
        let (semantic, index) = self.semantic(declaration);
        let system_value = match (kind, &*semantic, index) {
            (Kind::RASTERIZER_OUTPUT | Kind::OUTPUT, "POSITION", 0) | (_, "VPOS", _) => SystemValue::POSITION,
            (_, "VFACE", _) => SystemValue::IS_FRONT_FACE,
            (Kind::TARGET | Kind::TEMPORARY, ..) => SystemValue::TARGET,
            (Kind::DEPTH, ..) => SystemValue::DEPTH,
            _ => SystemValue::NONE,
        };
        let is_scalar =
            matches!((kind, number), (Kind::DEPTH, _) | (Kind::RASTERIZER_OUTPUT | Kind::MISCELLANEOUS, 1..));
        let mask = if is_scalar || mask == 0 { 1 } else { mask };
        let column = mask.trailing_zeros();
        let columns = 8 - mask.leading_zeros() - column;
        let own = |touched: u8| if is_scalar { touched.min(1) } else { (touched & mask) >> column };
        let is_renumbered = profile.major < 3 && profile.is_pixel == matches!(kind, Kind::INPUT | Kind::TEXTURE);
        let row = if is_renumbered { elements.len() as u32 } else { number };
        let is_taken = |other: &Element| (column..column + columns).any(|column| other.holds(4 * row + column));
        let is_placed = !matches!(kind, Kind::DEPTH | Kind::MISCELLANEOUS) && !elements.iter().any(is_taken);
        let modifiers = declaration.and_then(|it| it.destination.as_ref()).map(|it| it.result).unwrap_or_default();
        let interpolation = match kind {
            Kind::INPUT | Kind::TEXTURE if modifiers.contains(ResultModifiers::CENTROID) => Interpolation::CENTROID,
            Kind::INPUT | Kind::TEXTURE if profile.is_pixel => Interpolation::LINEAR,
            _ => Interpolation::UNDEFINED,
        };
        let touched = uses.get(kind, number);
        elements.push(Element {
            id: elements.len() as u32,
            semantic,
            indices: vec![index],
            register: is_placed.then_some(row),
            register_name: Some(kind.register_name(number)),
            column: is_placed.then_some(column),
            rows: 1,
            columns,
            system_value,
            component_type: ComponentType::F32,
            type_name: ComponentType::F32.hlsl(columns, false),
            interpolation,
            used_mask: Some(own(touched.mask)),
            dynamic_mask: own(touched.dynamic),
            ..Element::default()
        });
    }
}
