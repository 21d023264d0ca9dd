//! The elements of one signature.

use super::{Proposal, Why, one, reordered, written};
use crate::{
    base::{
        Span,
        d3d::{Interpolation, SystemValue},
        words::counted,
    },
    model::{
        Element, Opening, Shader,
        packing::signature::{Clash, Declared, Packer, Placement, Point, Reason, height, mode},
    },
    view::subject::packing::Section,
};

pub struct Elements<'a> {
    shader: &'a Shader,
    section: Section<'a>,
    declared: Declared,
    /// The other packers, each with where it would put them.
    others: Vec<(Packer, Vec<Placement>)>,
}

fn name(packer: Packer) -> &'static str {
    match packer {
        Packer::Dxc => "DXC by default",
        Packer::DxcOptimized => "DXC's -pack-optimized",
        Packer::Fxc => "FXC",
    }
}

impl<'a> Elements<'a> {
    /// `None` where no compiler's rules give these registers.
    pub fn new(shader: &'a Shader, section: Section<'a>) -> Option<Self> {
        let declared = Declared::new(shader, section.entry, section.kind, section.stream.unwrap_or(0))?;
        let packers = [Packer::Dxc, Packer::Fxc, Packer::DxcOptimized].into_iter();
        let others = packers.filter_map(|packer| Some((packer, declared.by(packer)?))).collect();
        Some(Self { shader, section, declared, others })
    }

    fn clash(&self, clash: Clash, own: &Element, other: &Element) -> String {
        let (label, [ours, theirs]) = (other.label(), [own, other].map(|it| mode(it, self.declared.point)));
        let is_known = |it: &Element, mode| it.interpolation == mode || mode == Interpolation::CONSTANT;
        match clash {
            Clash::Interpolation if is_known(own, ours) && is_known(other, theirs) => {
                format!("{ours} cannot share with {theirs} ({label})")
            }
            Clash::Interpolation => format!("it cannot share with {label}, unless they are interpolated alike"),
            Clash::Width => format!("16 bits cannot share with 32 ({label})"),
            Clash::Order => format!("it cannot lie after the system value {label}"),
            Clash::Indexing if own.rows > other.rows => format!("an array cannot share with the system value {label}"),
            Clash::Indexing => format!("a system value cannot share with the array {label}"),
            Clash::Distance => format!("clip and cull distances share only with each other ({label})"),
            Clash::Generated => format!("FXC puts a generated value only beside another, which {label} is not"),
            Clash::Factor => format!("FXC puts one tessellation factor in a register ({label})"),
        }
    }

    pub fn why(&self, listed: &Element) -> Option<Why> {
        let Declared { elements, placements, point, packer, .. } = &self.declared;
        let at = self.declared.position(listed)?;
        let (own, stays) = (elements.get(at)?, |text: String| Some(Why { text, is_moved: false }));
        let size = one(&if own.rows > 1 { format!("{}[{}]", own.type_name, own.rows) } else { own.type_name.clone() });
        let cause = match &placements.get(at)?.reason {
            _ if own.register != listed.register => return stays(format!("is a further row of {}", own.label())),
            Reason::NoRegister => return stays("takes no register: the code has an operation for it".into()),
            Reason::Target => return stays("a render target's register is its index".into()),
            Reason::Unpacked if *point == Point::VertexIn => return stays("vertex inputs share no register".into()),
            Reason::Unpacked => return stays("nothing shares a register here".into()),
            Reason::First if *packer == Packer::DxcOptimized => {
                return stays("comes first in the order that -pack-optimized gives".into());
            }
            Reason::First => return stays("comes first".into()),
            Reason::Joins(other) => return stays(format!("fits beside {}", elements.get(*other)?.label())),
            Reason::Full => return stays(format!("starts a new register: none before it has room for {size}")),
            Reason::Opens(Opening::Array) => "FXC does so for an array".into(),
            Reason::Opens(Opening::Struct) => "FXC does so for the first member of a struct".into(),
            Reason::Passed if *packer == Packer::Fxc => {
                "FXC does so for an array, a struct or another interpolation, and the file does not say which".into()
            }
            Reason::Passed => "clip and cull distances are placed together".into(),
            Reason::Apart(clashes) => {
                let each = clashes.iter().filter_map(|&(clash, at)| Some(self.clash(clash, own, elements.get(at)?)));
                Vec::from_iter(each).join("; ")
            }
        };
        Some(Why { text: format!("starts a new register: {cause}"), is_moved: true })
    }

    /// Each other packer that would put an element elsewhere, and where.
    pub fn elsewhere(&self, listed: &Element) -> Vec<(&'static str, String)> {
        let moved = |(packer, placements): &(Packer, Vec<Placement>)| {
            let at = self.declared.position(listed)?;
            let (own, spot) = (self.declared.elements.get(at)?, placements.get(at)?.spot);
            let (register, column) = spot.map(|spot| (spot.register, spot.column)).unzip();
            let there = Element { register, column, ..own.clone() };
            (there != *own).then(|| (name(*packer), self.section.location(&there)))
        };
        self.others.iter().filter_map(moved).collect()
    }

    /// Says that the compilers differ, if they do.
    pub fn note(&self) -> Option<String> {
        let other = name(if self.declared.packer == Packer::Fxc { Packer::Dxc } else { Packer::Fxc });
        self.declared.elements.iter().find_map(|own| {
            let (_, there) = self.elsewhere(own).into_iter().find(|found| found.0 == other)?;
            let (label, here) = (own.label(), self.section.location(own));
            Some(format!("{other} packs this differently: it puts {label} at {there}, not {here}."))
        })
    }

    /// The source's own struct, with its members in this order and all else where it was.
    fn in_own_words(&self, order: &[usize]) -> Option<(u32, String)> {
        let elements = &self.declared.elements;
        let holders = Vec::from_iter(elements.iter().map(|own| reordered::holder(self.shader, own.span?)));
        let count = |holder: &&Span| holders.iter().filter(|own| **own == Some(**holder)).count();
        let holder = holders.iter().flatten().max_by_key(count)?;
        let is_member = |at: &usize| holders.get(*at) == Some(&Some(*holder));
        let members = Vec::from_iter(order.iter().copied().filter(is_member).filter_map(|at| elements.get(at)));
        let mut next = members.iter();
        let each = elements.iter().enumerate().map(|(at, old)| {
            let new = is_member(&at).then(|| next.next().copied()).flatten().unwrap_or(old);
            // Being an array goes with the member, and starting a struct stays with the place.
            let [array, start] =
                [(new, Opening::Array), (old, Opening::Struct)].map(|(own, it)| own.opens.filter(|&own| own == it));
            Element { opens: array.or(start), ..new.clone() }
        });
        // An array does not show whether it starts the struct too, which matters to FXC after other elements.
        let first = (0..elements.len()).find(is_member)?;
        if self.declared.packer == Packer::Fxc && first > 0 && elements.get(first)?.opens == Some(Opening::Array) {
            return None;
        }
        let registers = self.declared.height_of(&Vec::from_iter(each))?;
        Some((
            registers,
            reordered::definition(self.shader, &Vec::from_iter(members.iter().filter_map(|own| own.span)))?,
        ))
    }

    /// A flat struct of them all, in this order.
    fn in_our_words(&self, order: &[usize]) -> Option<(u32, String)> {
        let all = order.iter().filter_map(|&at| self.declared.elements.get(at));
        // A geometry shader takes this beside its vertices.
        let all = all.filter(|own| own.system_value != SystemValue::PRIMITIVE_ID || own.register.is_some());
        let flat =
            Vec::from_iter(all.map(|own| Element { opens: (own.rows > 1).then_some(Opening::Array), ..own.clone() }));
        let counts_up = |own: &Element| own.indices.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
        Some((self.declared.height_of(&flat).filter(|_| flat.iter().all(counts_up))?, written::varyings(&flat)))
    }

    pub fn tighten(&self) -> Option<Proposal> {
        let Declared { elements, placements, .. } = &self.declared;
        let (before, orders) = (height(elements, placements), self.declared.orders());
        let own_words = orders.iter().filter(|_| self.shader.is_source()).filter_map(|order| self.in_own_words(order));
        let all = own_words.chain(orders.iter().filter_map(|order| self.in_our_words(order)));
        let (after, code) = all.min_by_key(|own| own.0).filter(|best| best.0 < before)?;
        let mut advice = String::from("The stage on the other side needs the same order.");
        if self.declared.lacks_modes() {
            advice += " The file does not store every interpolation: keep yours, which may cost registers.";
        }
        let saving = format!("{}, not {before}", counted(after as usize, "register"));
        Some(Proposal { before, after, saving, advice, code })
    }
}
