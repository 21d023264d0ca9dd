//! Pairs the fields of a buffer with the members of a struct: by name, and then by order.

use std::collections::{HashMap, HashSet};

use super::names::{self, KEYS};
use crate::{
    analysis::layout::elements,
    model::{Field, host::Member},
};

/// A field or a member, with the names of the structs that were opened to reach it.
pub struct Named<'a, T> {
    pub own: &'a T,
    pub path: String,
    pub keys: [String; KEYS],
    pub is_padding: bool,
}

/// What fields and members have alike.
pub trait Part: Sized {
    fn name(&self) -> &str;
    fn inner(&self) -> &[Self];
    fn count(&self) -> u64;
    fn is_array(&self) -> bool;
    /// The numbers in one element, unless it is a struct.
    fn own_lanes(&self) -> Option<u64>;
    fn is_padding(&self) -> bool;
    /// Whether it is a base, or has no name.
    fn is_transparent(&self) -> bool;

    fn lanes(&self) -> u64 {
        let inner = || {
            self.inner().iter().filter(|own| !own.is_padding()).fold(0u64, |sum, own| sum.saturating_add(own.lanes()))
        };
        self.own_lanes().unwrap_or_else(inner).saturating_mul(self.count())
    }
}

impl Part for Field {
    fn name(&self) -> &str {
        self.bit_fields.iter().map(|bits| &*bits.name).find(|name| !name.is_empty()).unwrap_or(&self.name)
    }
    fn inner(&self) -> &[Self] {
        &self.fields
    }
    fn count(&self) -> u64 {
        elements(self)
    }
    fn is_array(&self) -> bool {
        !self.dimensions.is_empty()
    }
    fn own_lanes(&self) -> Option<u64> {
        self.shape.map(|shape| u64::from(shape.rows) * u64::from(shape.columns))
    }
    fn is_padding(&self) -> bool {
        self.size == 0 || names::is_padding(&self.name) && self.used != Some(true)
    }
    fn is_transparent(&self) -> bool {
        matches!(&*self.name, "" | "$super")
    }
}

impl Part for Member {
    fn name(&self) -> &str {
        &self.name
    }
    fn inner(&self) -> &[Self] {
        &self.members
    }
    fn count(&self) -> u64 {
        self.elements().into()
    }
    fn is_array(&self) -> bool {
        !self.dimensions.is_empty()
    }
    fn own_lanes(&self) -> Option<u64> {
        self.numbers.map(|numbers| numbers.count.into())
    }
    fn is_padding(&self) -> bool {
        names::is_padding(&self.name)
    }
    fn is_transparent(&self) -> bool {
        self.name.is_empty()
    }
}

/// Lists some parts, with the inside of each struct for which `opens` holds in its place.
fn listed<'a, T: Part>(parts: &'a [T], outer: &str, opens: &dyn Fn(&T) -> bool, all: &mut Vec<Named<'a, T>>) {
    for own in parts {
        let path = format!("{outer:.200}{}", own.name());
        match own.inner() {
            [] if own.is_transparent() && own.own_lanes().is_none() => {}
            inner @ [_, ..] if own.is_transparent() => listed(inner, outer, opens, all),
            inner @ [_, ..] if !own.is_array() && opens(own) => listed(inner, &(path + "."), opens, all),
            _ => all.push(Named { own, path, keys: names::keys(own.name()), is_padding: own.is_padding() }),
        }
    }
}

/// Lists one side. A struct is opened if the other side has not its name, but has that of something in it.
fn opened<'a, T: Part, U: Part>(parts: &'a [T], others: &[U], outer: &str) -> Vec<Named<'a, T>> {
    let (mut theirs, mut all) = (Vec::new(), Vec::new());
    listed(others, "", &|_| false, &mut theirs);
    let theirs: HashSet<&String> = theirs.iter().filter(|own| !own.is_padding).flat_map(|own| &own.keys).collect();
    let is_there = |own: &T| names::keys(own.name()).iter().any(|key| theirs.contains(key));
    fn holds<T: Part>(own: &T, is_there: &dyn Fn(&T) -> bool) -> bool {
        own.inner().iter().any(|inner| is_there(inner) || !inner.is_array() && holds(inner, is_there))
    }
    listed(parts, outer, &|own| !is_there(own) && holds(own, &is_there), &mut all);
    all
}

/// The fields of one struct in the order of their offsets, and the members of its counterpart.
pub struct Partners<'a> {
    pub fields: Vec<Named<'a, Field>>,
    pub members: Vec<Named<'a, Member>>,
    /// For each field the position of its member, and the reverse.
    pub of_field: Vec<Option<usize>>,
    pub of_member: Vec<Option<usize>>,
}

/// For each key that only one of the free ones has, its position.
fn unique<'n, T>(all: &'n [Named<'_, T>], taken: &[Option<usize>], level: usize) -> HashMap<&'n str, Option<usize>> {
    let mut found = HashMap::new();
    for (at, (own, _)) in all.iter().zip(taken).enumerate().filter(|own| own.1.1.is_none()) {
        found.entry(own.keys.get(level).map_or("", |key| key)).and_modify(|known| *known = None).or_insert(Some(at));
    }
    found
}

pub fn have_one_shape(field: &Field, member: &Member) -> bool {
    field.lanes() == member.lanes() || field.count() > 1 && field.count() == member.count()
}

impl<'a> Partners<'a> {
    /// `outer` has the paths of the two structs.
    pub fn by_name(fields: &'a [Field], members: &'a [Member], outer: [&str; 2]) -> Self {
        let (mut fields, members) = (opened(fields, members, outer[0]), opened(members, fields, outer[1]));
        fields.sort_by_cached_key(|field| u64::from(field.own.offset));
        let (mut of_field, mut of_member) = (vec![None; fields.len()], vec![None; members.len()]);
        for level in 0..KEYS {
            let theirs = unique(&members, &of_member, level);
            for (key, field) in unique(&fields, &of_field, level) {
                let Some((field, member)) = field.zip(theirs.get(key).copied().flatten()) else { continue };
                if let Some((ours, theirs)) = of_field.get_mut(field).zip(of_member.get_mut(member))
                    && fields.get(field).is_some_and(|own| !own.is_padding)
                {
                    (*ours, *theirs) = (Some(member), Some(field));
                }
            }
        }
        Self { fields, members, of_field, of_member }
    }

    /// Gives each field that is still alone the free member that comes next, if it lies there or has the field's shape.
    pub fn and_by_order(mut self) -> Self {
        /// So many free members are looked at for one field.
        const NEAR: usize = 64;
        // The next member, how far the struct is ahead of the buffer, and the ends of the last pair in the struct.
        let (mut next, mut drift, mut field_end, mut member_end) = (0, 0, 0, 0);
        for (at, (field, partner)) in
            self.fields.iter().zip(&mut self.of_field).enumerate().filter(|own| !own.1.0.is_padding)
        {
            let (field, wanted) = (field.own, i64::from(field.own.offset) + drift);
            if partner.is_none() && wanted >= member_end {
                let after = self.members.iter().zip(&self.of_member).enumerate().skip(next).take(NEAR);
                let free = after.take_while(|own| own.1.1.is_none()).map(|(at, own)| (at, own.0));
                let mut free = free.filter(|own| !own.1.is_padding && i64::from(own.1.own.offset) >= field_end);
                let (exact, first) = (free.clone().find(|own| i64::from(own.1.own.offset) == wanted), free.next());
                let alike = [exact, first.filter(|_| field.used != Some(false))]
                    .into_iter()
                    .flatten()
                    .find(|own| have_one_shape(field, own.1.own));
                *partner = alike.or(exact).map(|own| own.0);
            }
            let Some((position, member)) = partner.and_then(|at| Some((at, self.members.get(at)?.own))) else {
                continue;
            };
            self.of_member.get_mut(position).into_iter().for_each(|own| *own = Some(at));
            (next, drift) = (position + 1, i64::from(member.offset) - i64::from(field.offset));
            (field_end, member_end) = (i64::from(member.offset) + i64::from(field.size), member.end().into());
        }
        self
    }

    /// How many are paired, and the larger of the two sides' counts. Padding is left out.
    pub fn overlap(&self) -> (usize, usize) {
        let fields = self.fields.iter().filter(|own| !own.is_padding).count();
        (self.of_field.iter().flatten().count(), fields.max(self.members.iter().filter(|own| !own.is_padding).count()))
    }

    /// Whether most members start with a field's name, as `colorAndAlpha` does with `Color`.
    pub fn are_merged(&self) -> bool {
        const MOST: usize = 64;
        let names =
            Vec::from_iter(self.fields.iter().take(MOST).map(|own| &own.keys[KEYS - 1]).filter(|key| key.len() > 3));
        let members = Vec::from_iter(self.members.iter().take(MOST).filter(|own| !own.is_padding));
        let count = members.iter().filter(|own| names.iter().any(|name| own.keys[KEYS - 1].starts_with(*name))).count();
        count > 2 && 4 * count >= 3 * members.len() && 2 * count >= names.len()
    }

    /// Whether there are several fields, and each member in turn has a longer or a shorter form of a field's name.
    pub fn are_akin(&self) -> bool {
        let fields = Vec::from_iter(self.fields.iter().filter(|own| !own.is_padding));
        let members = Vec::from_iter(self.members.iter().filter(|own| !own.is_padding));
        let is_akin =
            |(a, b): (&&Named<'_, Field>, &&Named<'_, Member>)| names::are_akin(&a.keys[KEYS - 1], &b.keys[KEYS - 1]);
        fields.len() > 1 && fields.len() == members.len() && fields.iter().zip(&members).all(is_akin)
    }

    /// Whether the two sides have like things in the same order. A vector of 4 may stand for one of 3, in a matrix too.
    pub fn are_alike(&self) -> bool {
        let fields = Vec::from_iter(self.fields.iter().filter(|own| !own.is_padding));
        let members = Vec::from_iter(self.members.iter().filter(|own| !own.is_padding));
        let is_wider =
            |field: &Field, member: &Member| matches!((field.lanes(), member.lanes()), (3, 4) | (9 | 12, 12 | 16));
        fields.len() == members.len()
            && fields.iter().zip(members).all(|(a, b)| have_one_shape(a.own, b.own) || is_wider(a.own, b.own))
    }
}
