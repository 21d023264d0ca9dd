//! A signature as it was declared, as far as that is known: why each element lies where it does, and a better order.

use std::cmp::Reverse;

use super::{
    Interpretation, Packer, Placement, Point, REGISTERS, Reason, Spot, board::Item, fxc, fxc_order, item, placements,
};
use crate::{
    base::d3d::{Interpolation, SignatureKind},
    format::compiler_flags::Flags,
    model::{Element, Entry, Format, Shader},
};

/// No signature that a compiler wrote has more elements in one stream.
const MOST_ELEMENTS: usize = 4 * REGISTERS as usize + 16;

/// The elements of one signature or stream, in the order of their declaration.
pub struct Declared {
    pub point: Point,
    pub packer: Packer,
    pub elements: Vec<Element>,
    pub placements: Vec<Placement>,
    /// Whether it is known what FXC would see in them: source tells arrays from matrices, and where structs start.
    is_comparable: bool,
}

fn spot(element: &Element) -> Option<Spot> {
    Some(Spot { register: element.register?, column: element.column? })
}

/// How many registers some placements take.
pub fn height(elements: &[Element], placements: &[Placement]) -> u32 {
    let ends = elements.iter().zip(placements).filter_map(|(own, at)| Some(at.spot?.register.saturating_add(own.rows)));
    ends.max().unwrap_or(0)
}

impl Declared {
    /// `None` if no packer gives the registers that the elements have.
    pub fn new(shader: &Shader, entry: &Entry, kind: SignatureKind, stream: u32) -> Option<Self> {
        let (point, source) = (Point::of(entry.stage, kind)?, entry.declared.iter().find(|own| own.kind == kind));
        let all = source.map_or(entry.signature(kind), |own| &own.elements);
        let elements = Vec::from_iter(all.iter().filter(|own| own.stream == stream).take(MOST_ELEMENTS + 1).cloned());
        let flags = shader.source.as_ref().and_then(|source| Flags::parse(&source.arguments).ok());
        let packers: &[Packer] = match shader.format {
            _ if elements.len() > MOST_ELEMENTS => return None,
            Format::Dxil if flags.is_some_and(|flags| flags.packs_optimized) => &[Packer::DxcOptimized],
            Format::Dxil => &[Packer::Dxc, Packer::DxcOptimized],
            Format::Dxbc if source.is_none() && point.is_packed() => return Self::of_fxc_binary(elements, point),
            Format::Dxbc => &[Packer::Fxc],
            _ => return None,
        };
        let (packer, placements) = packers.iter().find_map(|&packer| {
            let all = placements(&elements, point, packer).ok()?;
            all.iter().map(|own| own.spot).eq(elements.iter().map(spot)).then_some((packer, all))
        })?;
        let is_comparable = source.is_some_and(|own| !own.has_struct_arrays);
        Some(Self { point, packer, elements, placements, is_comparable })
    }

    /// Such a file stores neither the order, nor most arrays, nor most modes. So each element is put where it lies.
    fn of_fxc_binary(stored: Vec<Element>, point: Point) -> Option<Self> {
        let with_mode = |own: &Element| {
            let beside = stored.iter().filter(|other| other.register == own.register);
            Element { interpolation: beside.map(|other| other.interpolation).max().unwrap_or_default(), ..own.clone() }
        };
        let stored = Vec::from_iter(stored.iter().map(with_mode));
        let elements = Vec::from_iter(fxc_order(&stored, point).into_iter().filter_map(|at| stored.get(at).cloned()));
        let (mut board, mut placements) = (fxc::new_board(), Vec::new());
        for (at, element) in elements.iter().enumerate() {
            let (mut reason, spot) = (Reason::NoRegister, spot(element));
            if let Some(spot) = spot {
                (spot.register < REGISTERS && spot.column < 4).then_some(())?;
                fxc::put(&mut board, item(at, element, point, Packer::Fxc), spot);
                reason = board.placed.last()?.1.clone();
            }
            placements.push(Placement { spot, reason });
        }
        Some(Self { point, packer: Packer::Fxc, elements, placements, is_comparable: false })
    }

    /// The position of the one that a listed element is, or is a row of.
    pub fn position(&self, listed: &Element) -> Option<usize> {
        self.elements.iter().position(|own| match spot(listed) {
            Some(Spot { register, column }) => own.holds(register.saturating_mul(4).saturating_add(column)),
            None => own.register.is_none() && own.semantic == listed.semantic,
        })
    }

    /// Where another packer would put them, if that is known.
    pub fn by(&self, other: Packer) -> Option<Vec<Placement>> {
        let has_fxc = [self.packer, other].contains(&Packer::Fxc);
        let is_new =
            matches!(self.point, Point::MeshVertex | Point::MeshPrimitive) || self.items().any(|item| item.is_narrow);
        let is_known = other != self.packer && (!has_fxc || self.is_comparable && !is_new);
        is_known.then(|| placements(&self.elements, self.point, other).ok())?
    }

    fn items(&self) -> impl Iterator<Item = Item> {
        self.elements.iter().enumerate().map(|(at, own)| item(at, own, self.point, self.packer))
    }

    /// Whether a mode that matters is not stored, as in most of FXC's signatures.
    pub fn lacks_modes(&self) -> bool {
        let lacks = |item: &Item, own: &Element| own.interpolation != item.mode && item.mode == Interpolation::LINEAR;
        self.items().zip(&self.elements).any(|(item, own)| item.class == Interpretation::Ordinary && lacks(&item, own))
    }

    /// How many registers these would take, in this order.
    pub fn height_of(&self, elements: &[Element]) -> Option<u32> {
        placements(elements, self.point, self.packer).ok().map(|all| height(elements, &all))
    }

    /// Orders of the varyings that may take fewer registers, as positions: whole registers first, then by size, with
    /// system values in the gaps that are left.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        let is_explained = || {
            let all = placements(&self.elements, self.point, self.packer);
            all.is_ok_and(|all| all.iter().map(|own| own.spot).eq(self.elements.iter().map(spot)))
        };
        let is_full = self.items().map(|item| item.rows * item.columns).sum::<u32>().div_ceil(4)
            >= height(&self.elements, &self.placements)
            && self.elements.iter().all(|own| own.register.is_some());
        if !self.point.is_interpolated() || self.packer == Packer::DxcOptimized || is_full || !is_explained() {
            return Vec::new();
        }
        let turn = |item: &Item| match item.class {
            Interpretation::Ordinary | Interpretation::System if item.columns == 4 => 0,
            Interpretation::Ordinary => 1,
            Interpretation::System | Interpretation::Distance => 2,
            _ => 3,
        };
        type Size = fn(&Item) -> (bool, u32, u32);
        let sizes: [Size; 3] = [
            |item| (item.opens.is_some(), item.rows, item.columns),
            |item| (item.rows > 1, item.columns, item.rows),
            |item| (false, item.columns, item.rows),
        ];
        let sorted = |size: fn(&Item) -> (bool, u32, u32)| {
            let mut items = Vec::from_iter(self.items());
            items.sort_by_cached_key(|item| (turn(item), Reverse((turn(item) > 0).then(|| size(item)))));
            Vec::from_iter(items.iter().map(|item| item.at))
        };
        let mut orders = Vec::from_iter(sizes.map(sorted));
        orders.dedup();
        orders
    }
}
