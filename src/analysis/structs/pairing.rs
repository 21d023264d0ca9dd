//! Finds the struct of each buffer.

use std::collections::HashSet;

use super::{compare::fields_for, names, partners::Partners};
use crate::{
    analysis::{Description, PairedBy, description::slot_of, layout::title, sharing::have_same_fields},
    base::{Error, Result, limits::Budget},
    model::{
        Buffer, Field,
        host::{Host, Struct},
    },
};

/// A struct of the program.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub host: &'a Host,
    pub position: usize,
    pub own: &'a Struct,
}

/// A buffer, and what was found for it.
pub struct Wanted<'a> {
    /// The positions of the first shader that has it, and of the buffer there.
    pub place: (usize, usize),
    pub name: String,
    /// With each field marked as used if any stage uses it.
    pub buffer: Buffer,
    /// Its struct, or why it has none.
    pub found: std::result::Result<(Candidate<'a>, PairedBy), String>,
    is_settled: bool,
}

impl Wanted<'_> {
    /// Its own name, and that of its struct in HLSL.
    fn names(&self) -> impl Iterator<Item = &str> {
        let only =
            if let [only] = &self.buffer.fields[..] { Some(only).filter(|own| !own.fields.is_empty()) } else { None };
        [Some(&self.name), self.buffer.type_name.as_ref(), only.map(|own| &own.type_name)]
            .into_iter()
            .flatten()
            .map(|name| &**name)
    }

    fn partners<'p>(&'p self, structure: &'p Struct) -> Partners<'p> {
        Partners::by_name(fields_for(&self.buffer, structure), &structure.members, ["", ""])
    }

    /// How well a struct fits: by its name, and then by the share of its members' names. `None` if it does not.
    fn score(&self, structure: &Struct, is_claimed: bool) -> Option<(u8, usize)> {
        let (partners, [.., key], stem) =
            (self.partners(structure), names::keys(&structure.name), names::stem(&structure.name));
        let (paired, all) = partners.overlap();
        let is_plausible = paired > 0 || partners.are_alike() || structure.question.is_some();
        let level = match () {
            () if is_plausible && self.names().any(|name| names::keys(name).contains(&key)) => 2,
            () if is_claimed => return None,
            () if is_plausible && !stem.is_empty() && self.names().any(|name| names::stem(name) == stem) => 1,
            () if 2 * paired > all && (paired > 1 || all == 1) || partners.are_merged() || partners.are_akin() => 0,
            () => return None,
        };
        // A struct with most of the fields goes before one that has only a like name.
        Some((
            if level == 2 { 2 } else { u8::from(2 * paired > all) },
            2 * (1000 * paired / all.max(1)) + usize::from(level > 0),
        ))
    }
}

/// Each buffer once, however many stages declare it.
fn buffers<'a>(description: &Description<'a>, budget: &Budget) -> Result<Vec<Wanted<'a>>> {
    fn join(ours: &mut [Field], theirs: &[Field]) {
        for (own, other) in ours.iter_mut().zip(theirs) {
            own.used = [own.used, other.used]
                .into_iter()
                .max_by_key(|used| used.map_or(1, |used| 2 * u8::from(used)))
                .flatten();
            join(&mut own.fields, &other.fields);
        }
    }
    let mut all = Vec::<Wanted<'_>>::new();
    for (position, shader) in description.shaders.iter().enumerate() {
        for (at, buffer) in shader.buffers.iter().enumerate() {
            budget.spend(all.len())?;
            let name = title(shader, buffer);
            let is_same =
                |own: &&mut Wanted<'_>| own.name == name && have_same_fields(&own.buffer.fields, &buffer.fields);
            match all.iter_mut().find(is_same) {
                Some(known) => join(&mut known.buffer.fields, &buffer.fields),
                None => {
                    let found = Err(format!("no struct was found for it. The pair STRUCT={name} names one"));
                    all.push(Wanted { place: (position, at), name, buffer: buffer.clone(), found, is_settled: false });
                }
            }
        }
    }
    Ok(all)
}

/// Each struct once, however many files include it.
pub fn candidates<'a>(hosts: &[&'a Host]) -> Vec<Candidate<'a>> {
    let each = |&host: &&'a Host| {
        host.structs.iter().enumerate().map(move |(position, own)| Candidate { host, position, own })
    };
    let mut seen = HashSet::new();
    let key = |&Candidate { host, own, .. }: &Candidate<'a>| {
        (&own.name, own.span.line, own.size, host.files.get(own.span.file).map(|file| file.text.len()))
    };
    hosts.iter().flat_map(each).filter(|own| seen.insert(key(own))).collect()
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let names = Vec::from_iter(names.take(12));
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

fn label(own: &Candidate<'_>) -> String {
    format!("{} ({})", own.own.name, own.host.locate(own.own.span))
}

/// The struct that the user names, with or without its namespaces.
pub fn named<'a>(all: &[Candidate<'a>], name: &str) -> Result<Candidate<'a>> {
    let exact = Vec::from_iter(all.iter().filter(|own| own.own.name == name));
    let ending = || all.iter().filter(|own| own.own.name.ends_with(&format!("::{name}"))).collect();
    match if exact.is_empty() { ending() } else { exact }[..] {
        [only] => Ok(*only),
        [] => Err(Error::foreign(format!(
            "there is no struct {name:.80}. The files have {}",
            listed(all.iter().rev().map(|own| own.own.name.clone()))
        ))),
        ref several => Err(Error::foreign(format!(
            "several structs are called {name:.80}: {}",
            listed(several.iter().map(|own| label(own)))
        ))),
    }
}

/// Every buffer that is not left out, each with its struct if one is found.
pub fn pair<'a>(description: &Description<'a>) -> Result<Vec<Wanted<'a>>> {
    let budget = Budget::for_input(1 << 20);
    let (mut wanted, all) = (buffers(description, &budget)?, candidates(&description.hosts));
    for (own, other) in description.state.each_pair()?.into_iter().filter(|pair| slot_of(pair.1).is_none()) {
        let known = listed(wanted.iter().map(|own| own.name.clone()));
        let found =
            if own.is_empty() { Err("it is left unpaired".into()) } else { Ok((named(&all, own)?, PairedBy::Choice)) };
        let chosen = wanted.iter_mut().filter(|own| own.names().any(|name| name == other));
        if chosen.map(|own| (own.found, own.is_settled) = (found.clone(), true)).count() == 0 {
            return Err(Error::foreign(format!("there is no buffer {other:.80}. The shaders have {known}")));
        }
    }
    // An element that is one number or one vector has no struct.
    wanted.retain(|own| own.is_settled || own.buffer.fields.first().is_none_or(|first| first.name != "$Element"));
    let keys: HashSet<String> = wanted.iter().flat_map(Wanted::names).flat_map(names::keys).collect();
    let is_claimed = |own: &Struct| names::keys(&own.name).last().is_some_and(|key| keys.contains(key));
    for own in wanted.iter_mut().filter(|own| !own.is_settled) {
        if own.buffer.fields.is_empty() {
            (own.found, own.is_settled) = (Err("its fields were stripped from the shader".into()), true);
            continue;
        }
        budget.spend(all.iter().map(|other| 8 * (other.own.members.len() + own.buffer.fields.len())).sum())?;
        let scored =
            Vec::from_iter(all.iter().filter_map(|other| Some((own.score(other.own, is_claimed(other.own))?, other))));
        let most = scored.iter().map(|own| own.0).max();
        let mut best = Vec::from_iter(scored.iter().filter(|own| Some(own.0) == most));
        // A struct that only holds another of them is the same answer.
        let held: HashSet<&str> = best
            .iter()
            .filter_map(|own| if let [only] = &own.1.own.members[..] { Some(&*only.type_name) } else { None })
            .collect();
        best.retain(|own| !held.contains(&*own.1.own.name));
        own.found = match best[..] {
            [] => continue,
            [&((level, share), &only)] => {
                Ok((only, if level == 2 || share % 2 == 1 { PairedBy::Name } else { PairedBy::Fields }))
            }
            ref several => Err(format!(
                "it could be {}. The pair STRUCT={} names one",
                listed(several.iter().map(|own| label(own.1))),
                own.name
            )),
        };
        own.is_settled = true;
    }
    by_order(&mut wanted, &all, description);
    Ok(wanted)
}

/// If as many structs as buffers are left in the files that were given, each goes with the one in its place.
fn by_order<'a>(wanted: &mut [Wanted<'a>], all: &[Candidate<'a>], description: &Description<'a>) {
    let inner = all.iter().flat_map(|own| &own.own.members).map(|own| &*own.type_name);
    let paired = wanted.iter().filter_map(|own| Some(&*own.found.as_ref().ok()?.0.own.name));
    let vertices = description
        .hosts
        .iter()
        .flat_map(|host| host.layouts.iter().filter_map(|own| Some(&*host.structs.get(own.vertex?)?.name)));
    let taken: HashSet<&str> = inner.chain(paired).chain(vertices).collect();
    let is_left = |own: &&Candidate<'_>| {
        own.own.span.file == 0
            && !own.own.members.is_empty()
            && !taken.contains(&*own.own.name)
            && !own.own.name.to_lowercase().contains("vertex")
    };
    let left = Vec::from_iter(all.iter().filter(is_left));
    let open = Vec::from_iter(wanted.iter_mut().filter(|own| !own.is_settled));
    if left.len() == open.len() {
        for (own, &other) in open.into_iter().zip(left).filter(|(own, other)| own.partners(other.own).are_alike()) {
            own.found = Ok((other, PairedBy::Order));
        }
    }
}
