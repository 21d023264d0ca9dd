//! Finds the struct of each vertex buffer slot, and holds the slot's elements against it.

use super::{
    choice, elements,
    members::{self, Leaf},
};
use crate::{
    analysis::{
        Check, LayoutMatch, Piece, PlacedElement, State, TakenBy, VertexSlot, VertexStruct,
        description::slot_of,
        structs::{Candidate, candidates, named},
    },
    base::{Result, limits::Budget},
    model::host::Host,
};

/// The faults that a struct would give.
fn faults(elements: &[&PlacedElement], leaves: &[Leaf<'_>], own: &Candidate<'_>) -> usize {
    let partners = members::partners(elements, leaves);
    elements
        .iter()
        .zip(&partners)
        .filter_map(|(element, &partner)| members::fault(element, partner, &partners, leaves, own.own))
        .count()
}

/// The struct that seems to be a slot's, where the code does not say. `is_alone` if nothing else could want it.
fn likeliest<'a>(
    all: &[Candidate<'a>],
    slot: &VertexSlot,
    elements: &[&PlacedElement],
    is_alone: bool,
) -> std::result::Result<(Candidate<'a>, TakenBy), String> {
    let is_called_so = |own: &Candidate<'_>| {
        let name = own.own.name.rsplit("::").next().unwrap_or_default().to_ascii_lowercase();
        let is_instance = name.contains("instance");
        if slot.step_rate.is_some() {
            is_instance
        } else {
            !is_instance
                && (name.contains("vert") || name.contains("vtx"))
                && !["const", "buffer", "param", "shader"].iter().any(|word| name.contains(word))
        }
    };
    let (budget, mut scored) = (Budget::for_input(1 << 20), Vec::new());
    for own in all {
        let leaves = members::leaves(own.own);
        budget.spend(leaves.len() * elements.len()).map_err(|error| error.to_string())?;
        let (named, is_called_so) = (members::named(elements, &leaves), is_called_so(own));
        let is_like = named == elements.len() && leaves.len() == named && (named > 1 || is_called_so);
        if is_like || is_called_so && !leaves.is_empty() && leaves.len() <= members::MOST {
            budget.spend(leaves.len() * elements.len() * elements.len()).map_err(|error| error.to_string())?;
            let is_whole = elements.iter().filter_map(|own| Some(own.bytes()?.end)).max()
                == leaves.last().map(|last| last.own.end());
            let is_faultless = faults(elements, &leaves, own) == 0;
            let is_exact = is_whole && is_faultless;
            if is_like || is_exact || is_alone && (is_faultless || named > 0 || leaves.len() == elements.len()) {
                scored.push(((is_like, is_exact, is_called_so), *own));
            }
        }
    }
    let most = scored.iter().map(|own| own.0).max();
    let best = Vec::from_iter(scored.iter().filter(|own| Some(own.0) == most).map(|own| own.1));
    let unread = all.iter().find(|own| own.own.question.is_some() && is_called_so(own));
    match (&best[..], unread) {
        ([only], _) => Ok((*only, if scored.len() == 1 { TakenBy::Only } else { TakenBy::Fit })),
        ([], Some(unread)) if is_alone => Ok((*unread, TakenBy::Only)),
        ([], _) => Err("no struct was found for it".into()),
        (several, _) => {
            Err(format!("it could be {}", Vec::from_iter(several.iter().take(12).map(|own| &*own.own.name)).join(", ")))
        }
    }
}

/// The struct that the slot's own `offsetof`s name, or else that the layout is a member of.
fn stated<'a>(layout: &choice::Candidate<'a>, slot: u32) -> Option<Candidate<'a>> {
    let elements = || layout.own.elements.iter();
    let is_only_slot = elements().all(|own| own.slot == slot);
    let position = elements()
        .filter(|own| own.slot == slot)
        .find_map(|own| own.vertex)
        .or(layout.own.vertex.filter(|_| is_only_slot))?;
    Some(Candidate { host: layout.host, position, own: layout.host.structs.get(position)? })
}

fn compare(
    check: &mut Check,
    elements: &mut [PlacedElement],
    slot: &mut VertexSlot,
    (Candidate { host, own, .. }, taken_by): (Candidate<'_>, TakenBy),
) {
    let (title, leaves) = (format!("slot {} against {}", slot.slot, own.name), members::leaves(own));
    if let Some(question) = &own.question {
        return check.ask("vertex-struct", &title, question);
    } else if leaves.len() > members::MOST {
        return check.skip("vertex-struct", format!("{title}: it has more than {} members", members::MOST));
    }
    own.doubt.iter().for_each(|why| check.skip("vertex-struct", format!("{title} is not certain: {why}")));
    let partners = members::partners(&Vec::from_iter(elements.iter().filter(|own| own.slot == slot.slot)), &leaves);
    for (element, &partner) in elements.iter_mut().filter(|own| own.slot == slot.slot).zip(&partners) {
        element.member = partner.and_then(|at| leaves.get(at)).map(|leaf| leaf.path.clone());
        if let Some((rule, message)) = members::fault(element, partner, &partners, &leaves, own) {
            elements::blame(check, element, rule, message);
        }
    }
    let piece = |Leaf { path, own }: Leaf<'_>| Piece {
        path,
        type_name: own.declared_type(),
        offset: own.offset,
        size: own.size,
    };
    let members = leaves.into_iter().map(piece).collect();
    slot.vertex = Some(VertexStruct {
        name: own.name.clone(),
        location: host.locate(own.span),
        size: own.size,
        taken_by,
        members,
    });
}

/// The slots that the user pairs, each with its struct unless it is left out.
pub fn chosen<'a>(hosts: &[&'a Host], state: &State) -> Result<Vec<(u32, Option<Candidate<'a>>)>> {
    let all = candidates(hosts);
    let pairs = state.each_pair()?.into_iter().filter_map(|(name, side)| Some((name, slot_of(side)?)));
    pairs.map(|(name, slot)| Ok((slot, (!name.is_empty()).then(|| named(&all, name)).transpose()?))).collect()
}

/// `is_only` if the files have no other layout.
pub fn check(
    check: &mut Check,
    found: &mut LayoutMatch,
    layout: &choice::Candidate<'_>,
    is_only: bool,
    hosts: &[&Host],
    state: &State,
) -> Result<()> {
    let mut all = candidates(hosts);
    let chosen = chosen(hosts, state)?;
    if let Some((slot, _)) = chosen.iter().find(|pair| found.slots.iter().all(|own| own.slot != pair.0)) {
        return Err(state.error("pairs", format!("{} has no element in slot {slot}", found.name)));
    } else if found.elements.len() > elements::MOST {
        check.skip("vertex-struct", "the layout has too many elements");
        return Ok(());
    }
    // A buffer's struct is no vertex, unless the code or the user says so.
    all.retain(|own| check.structs.iter().all(|paired| paired.name != own.own.name));
    let classes = Vec::from_iter(found.slots.iter().map(|own| own.step_rate.is_some()));
    for slot in &mut found.slots {
        let is_alone = is_only && classes.iter().filter(|&&class| class == slot.step_rate.is_some()).count() == 1;
        let elements = Vec::from_iter(found.elements.iter().filter(|own| own.slot == slot.slot));
        let structure = match (chosen.iter().rfind(|own| own.0 == slot.slot), stated(layout, slot.slot)) {
            (Some(&(_, own)), _) => own.map(|own| (own, TakenBy::Choice)).ok_or_else(|| "it is left unpaired".into()),
            (None, Some(own)) => Ok((own, TakenBy::Code)),
            _ => likeliest(&all, slot, &elements, is_alone)
                .map_err(|why| format!("{why}. The pair STRUCT=slot{} names one", slot.slot)),
        };
        match structure {
            Ok(structure) => compare(check, &mut found.elements, slot, structure),
            Err(why) => check.skip("vertex-struct", format!("slot {}: {why}", slot.slot)),
        }
    }
    Ok(())
}
