//! Packs a signature as DXC and FXC do, and says why each element lies where it does.

mod board;
mod declared;
mod dxc;
mod fxc;
mod points;

use board::Item;
pub use board::{Clash, Placement, REGISTERS, Reason, Refusal, Spot};
pub use declared::{Declared, height};
pub use points::{Interpretation, Point, interpretation};

use crate::{
    base::d3d::{Interpolation, MinPrecision, ShaderKind, SignatureKind, SystemValue, Version},
    model::{Element, Opening, ir::Scalar},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packer {
    Dxc,
    /// With `-pack-optimized`.
    DxcOptimized,
    Fxc,
}

impl Packer {
    /// The latest Shader Model that it could meet.
    pub fn model(self) -> Version {
        Version::new(if self == Self::Fxc { 5 } else { 6 }, u32::MAX)
    }
}

/// The mode that an element is packed by. An FXC binary stores only those of the inputs that a pixel shader reads.
pub fn mode(element: &Element, point: Point) -> Interpolation {
    match element.interpolation {
        _ if !point.is_interpolated() => Interpolation::UNDEFINED,
        Interpolation::UNDEFINED if Scalar::of(element.component_type).is_float() => Interpolation::LINEAR,
        Interpolation::UNDEFINED => Interpolation::CONSTANT,
        mode => mode,
    }
}

fn item(at: usize, element: &Element, point: Point, packer: Packer) -> Item {
    let is_fxc = packer == Packer::Fxc;
    let class = match interpretation(element.system_value, point, packer.model()) {
        Interpretation::NotAllowed if (element.system_value, point) == (SystemValue::PRIMITIVE_ID, Point::Passing) => {
            interpretation(element.system_value, Point::GeometryIn, packer.model())
        }
        Interpretation::Ordinary if is_fxc && element.semantic.eq_ignore_ascii_case("SV_InstanceID") => {
            Interpretation::System
        }
        class => class,
    };
    let is_array = class == Interpretation::TessFactor && element.rows > 1;
    Item {
        at,
        rows: element.rows.clamp(1, REGISTERS + 1),
        columns: element.columns.clamp(1, 4),
        class,
        mode: mode(element, point),
        is_narrow: element.component_type.bits() == 16 && element.min_precision == MinPrecision::DEFAULT,
        opens: element.opens.or(is_array.then_some(Opening::Array)).filter(|_| is_fxc),
    }
}

/// Where each element goes, and why. They come in the order of their declaration.
pub fn placements(elements: &[Element], point: Point, packer: Packer) -> Result<Vec<Placement>, Refusal> {
    let mut all = vec![Placement { spot: None, reason: Reason::NoRegister }; elements.len()];
    let (mut streams, mut next) = ([const { Vec::new() }; 4], 0);
    for (at, (element, placement)) in elements.iter().zip(&mut all).enumerate() {
        let item = item(at, element, point, packer);
        let (register, reason) = match item.class {
            Interpretation::NotAllowed => return Err((at, format!("{} is not allowed here", element.semantic))),
            Interpretation::NotPacked | Interpretation::NotInSignature => continue,
            Interpretation::Target => (element.indices.first().copied().unwrap_or(0), Reason::Target),
            _ if !point.is_packed() => (next, Reason::Unpacked),
            _ => {
                streams.get_mut(element.stream as usize).ok_or((at, "there are four streams".into()))?.push(item);
                continue;
            }
        };
        next = register.checked_add(item.rows).filter(|&end| end <= REGISTERS).ok_or_else(|| board::no_room(item))?;
        *placement = Placement { spot: Some(Spot { register, column: 0 }), reason };
    }
    for items in &streams {
        let board = match packer {
            Packer::Dxc => dxc::in_order(items),
            Packer::DxcOptimized => dxc::optimized(items),
            Packer::Fxc => fxc::in_order(items, point),
        };
        for (own, reason) in board?.placed {
            all.get_mut(own.item.at)
                .into_iter()
                .for_each(|it| *it = Placement { spot: Some(own.spot), reason: reason.clone() });
        }
    }
    Ok(all)
}

/// Sets each element's register and column. They come in the order of their declaration, an array or a matrix as one.
///
/// For FXC, [`Element::opens`] must be set too.
pub fn pack(elements: &mut [Element], stage: ShaderKind, kind: SignatureKind, packer: Packer) -> Result<(), Refusal> {
    if elements.is_empty() {
        return Ok(());
    }
    let point =
        Point::of(stage, kind).ok_or_else(|| (0, format!("a {stage} shader has no {} signature", kind.name())))?;
    for (Placement { spot, .. }, element) in placements(elements, point, packer)?.into_iter().zip(elements) {
        (element.register, element.column) = spot.map(|spot| (spot.register, spot.column)).unzip();
    }
    Ok(())
}

/// An order of declaration for elements that FXC has packed, as positions. It stores them by register.
///
/// Next comes one that would now fill the gap where it lies. Filling a register early never sends another astray.
pub fn fxc_order(elements: &[Element], point: Point) -> Vec<usize> {
    let spot = |element: &Element| Some(Spot { register: element.register?, column: element.column? });
    let each = elements.iter().enumerate().map(|(at, own)| (item(at, own, point, Packer::Fxc), spot(own), own.stream));
    let (mut order, all) = (Vec::new(), Vec::from_iter(each));
    for stream in all.chunk_by(|a, b| a.2 == b.2) {
        let (mut left, mut board) = (stream.to_vec(), fxc::new_board());
        while !left.is_empty() && point.is_packed() && stream.len() <= 4 * REGISTERS as usize + 2 {
            let starts = |own: &(Item, Option<Spot>, u32)| own.1.is_none_or(|spot| spot.column == 0);
            let fills = left.iter().position(|own| !starts(own) && own.1 == Some(fxc::next_spot(&board, own.0)));
            let (item, spot, _) = left.remove(fills.or_else(|| left.iter().position(starts)).unwrap_or(0));
            spot.filter(|spot| spot.register < REGISTERS).into_iter().for_each(|spot| fxc::put(&mut board, item, spot));
            order.push(item.at);
        }
        order.extend(left.iter().map(|own| own.0.at));
    }
    order
}
