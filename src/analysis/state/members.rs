//! The member of a vertex struct that each element is meant to read, and whether it does.

use std::ops::Range;

use crate::{
    analysis::PlacedElement,
    base::fault::{Rule, rules},
    model::host::{Member, NumberKind, Struct},
};

rules! {
    OFFSET = Warning 0 "vertex-offset" "Give the element its offset with offsetof.";
    SIZE = Warning 0 "vertex-size" "Give the element the format of the member, or the member the type of the format.";
    TYPE = Warning 0 "vertex-type" "Use a 32-bit FLOAT format for floats, and for nothing else.";
}

/// A struct with more members than this is no vertex.
pub const MOST: usize = 256;

/// Semantics, and other words that programs have for them.
const SYNONYMS: [&str; 9] = [
    "position pos",
    "normal norm nrm",
    "texcoord texturecoord uv",
    "color colour",
    "tangent tan",
    "binormal bitangent",
    "blendindices boneind boneid joint indices",
    "blendweight weight",
    "psize pointsize",
];

/// A member that is no struct.
pub struct Leaf<'a> {
    pub path: String,
    pub own: &'a Member,
}

impl Leaf<'_> {
    fn bytes(&self) -> Range<u32> {
        self.own.offset..self.own.end()
    }

    fn is_named_for(&self, element: &PlacedElement) -> bool {
        let plain = |name: &str| {
            format!("{name:.128}").to_ascii_lowercase().replace("sv_", "").replace(|c: char| !c.is_alphabetic(), "")
        };
        let (name, semantic) = (plain(&self.path), plain(&element.semantic));
        let row = SYNONYMS
            .iter()
            .find(|row| row.split(' ').any(|word| word == semantic || semantic.strip_suffix('s') == Some(word)));
        // A bitangent is no tangent, and a binormal no normal.
        let holds = |word: &str| {
            name == word && !word.is_empty()
                || word.len() > 2
                    && name
                        .match_indices(word)
                        .any(|(at, _)| name.get(..at).is_some_and(|start| !start.ends_with("bi")))
        };
        let is_short = |word: &&str| word.len() == 3;
        holds(&semantic)
            || row.is_some_and(|row| {
                row.split(' ').any(|word| {
                    if is_short(&word) { name.starts_with(word) || name.ends_with(word) } else { holds(word) }
                })
            })
    }

    fn title(&self, structure: &Struct) -> String {
        format!("{}::{} (line {})", structure.name, self.path, self.own.span.line)
    }
}

/// Whether a struct is only a vector or a matrix: numbers of one kind, end to end, with names such as `x` or `m`.
fn is_vector(member: &Member) -> bool {
    let is_part = |own: &Member| {
        own.name.len() <= 3 && own.numbers.is_some_and(|numbers| numbers.count == 1)
            || own.name.is_empty() && is_vector(own)
    };
    !member.members.is_empty() && member.members.iter().all(is_part)
}

/// The first of a struct's members, with those of its inner structs in their place.
pub fn leaves(structure: &Struct) -> Vec<Leaf<'_>> {
    fn add<'a>(all: &mut Vec<Leaf<'a>>, members: &'a [Member], prefix: &str) {
        for own in members.iter().take(MOST + 1) {
            let path = [prefix, if prefix.is_empty() || own.name.is_empty() { "" } else { "." }, &own.name].concat();
            if all.len() > MOST {
                return;
            } else if !own.members.is_empty() && own.dimensions.is_empty() && (own.name.is_empty() || !is_vector(own)) {
                add(all, &own.members, &path);
            } else if !own.name.is_empty() && own.size > 0 {
                all.push(Leaf { path, own });
            }
        }
    }
    let mut all = Vec::new();
    add(&mut all, &structure.members, "");
    all
}

/// How many of the elements have a member that is named for them.
pub fn named(elements: &[&PlacedElement], leaves: &[Leaf<'_>]) -> usize {
    elements.iter().filter(|element| leaves.iter().any(|leaf| leaf.is_named_for(element))).count()
}

/// Each element's member, by its position among the leaves.
///
/// A member with the right name at the right place comes first, then one with the right name that is still free, then
/// whatever the element reads exactly, then the one in its place in the order, and then whatever it starts in.
pub fn partners(elements: &[&PlacedElement], leaves: &[Leaf<'_>]) -> Vec<Option<usize>> {
    let holds =
        |leaf: &Leaf<'_>, element: &PlacedElement| element.offset.is_some_and(|offset| leaf.bytes().contains(&offset));
    let is_exact = |leaf: &Leaf<'_>, element: &PlacedElement| Some(leaf.bytes()) == element.bytes();
    let is_row = |leaf: &Leaf<'_>, element: &PlacedElement| {
        element.bytes().is_some_and(|own| {
            own.start >= leaf.own.offset
                && own.end <= leaf.own.end()
                && (own.start - leaf.own.offset).is_multiple_of(own.len().max(1) as u32)
        })
    };
    let is_claimed = |leaf: &Leaf<'_>| elements.iter().any(|element| leaf.is_named_for(element));
    let mut found = vec![None; elements.len()];
    for step in 0..6 {
        for (at, element) in elements.iter().enumerate() {
            let fits = |(position, leaf): (usize, &Leaf<'_>)| {
                let is_free = !found.contains(&Some(position));
                match step {
                    0 => is_row(leaf, element) && leaf.is_named_for(element),
                    1 => is_exact(leaf, element) && !is_claimed(leaf),
                    2 => is_free && leaf.is_named_for(element),
                    3 => is_exact(leaf, element),
                    4 => is_free && position == at && leaves.len() == elements.len(),
                    _ => holds(leaf, element),
                }
            };
            let partner = found.get(at).copied().flatten().or_else(|| leaves.iter().enumerate().position(fits));
            found.get_mut(at).into_iter().for_each(|own| *own = partner);
        }
    }
    found
}

/// The kind of the numbers in a member, and their size.
fn numbers(member: &Member) -> Option<(NumberKind, u32)> {
    member
        .numbers
        .map(|own| (own.kind, own.size))
        .or_else(|| numbers(member.members.first().filter(|_| is_vector(member))?))
}

/// How an element differs from its member. `partners` are those of all the slot's elements.
pub fn fault(
    element: &PlacedElement,
    partner: Option<usize>,
    partners: &[Option<usize>],
    leaves: &[Leaf<'_>],
    structure: &Struct,
) -> Option<(Rule, String)> {
    let (name, format, bytes) = (element.label(), element.format, element.bytes()?);
    let Some(leaf) = partner.and_then(|at| leaves.get(at)) else {
        let place = if bytes.start < structure.size {
            "in the padding of".into()
        } else {
            format!("past the {} bytes of", structure.size)
        };
        return Some((OFFSET, format!("{name} is at byte {}, {place} {}", bytes.start, structure.name)));
    };
    let (member, title, size) = (leaf.own, leaf.title(structure), bytes.len() as u32);
    // The rows of a matrix, or the items of an array, are elements each.
    let is_shared = partners.iter().filter(|&&other| other == partner).count() > 1;
    let is_placed = bytes.start == member.offset
        || is_shared
            && leaf.bytes().contains(&bytes.start)
            && (bytes.start - member.offset).is_multiple_of(size.max(1));
    if !is_placed {
        return Some((OFFSET, format!("{name} is at byte {}, but {title} is at {}", bytes.start, member.offset)));
    }
    // Loose numbers, such as `float x, y, z`, make one element.
    let is_loose = |own: &Member| own.numbers.is_some_and(|numbers| numbers.count == 1) && own.dimensions.is_empty();
    let after = leaves.iter().enumerate().skip(partner? + 1).take_while(|(at, next)| {
        is_loose(member) && is_loose(next.own) && next.own.numbers == member.numbers && !partners.contains(&Some(*at))
    });
    let own_size =
        member.numbers.map_or(member.size, |own| own.size.saturating_mul(own.count).saturating_mul(member.elements()));
    let is_sized = own_size == size
        || member.size == size
        || is_shared && bytes.end <= member.end()
        || after.into_iter().any(|next| next.1.own.end() == bytes.end);
    if !is_sized {
        return Some((
            SIZE,
            format!("{name} is {format}, of {size} bytes, but {title} is {}, of {own_size}", member.declared_type()),
        ));
    }
    let (kind, each) = numbers(member)?;
    let differs = (kind == NumberKind::Float && each >= 4) != format.is_float32() && each >= 4 || each == 8;
    differs.then(|| (TYPE, format!("{name} is {format}, but {title} is {}", member.declared_type())))
}
