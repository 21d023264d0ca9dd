//! Which of the program's input layouts is the pipeline's.

use std::collections::{HashMap, HashSet};

use super::elements::Input;
use crate::{
    analysis::{Check, LayoutOffer, State, TakenBy},
    base::Result,
    model::host::{Host, InputElement, InputLayout},
};

pub struct Candidate<'a> {
    pub host: &'a Host,
    pub own: &'a InputLayout,
    pub offer: LayoutOffer,
    /// How many of the shader's inputs it lacks, and how many elements it has.
    distance: (usize, usize),
}

/// Each layout once, however many files include it.
pub fn candidates<'a>(hosts: &[&'a Host], inputs: Option<&[Input<'_>]>) -> Vec<Candidate<'a>> {
    let (mut all, mut seen, mut counts) = (Vec::new(), HashSet::new(), HashMap::<&str, usize>::new());
    for (host, own) in hosts.iter().flat_map(|&host| host.layouts.iter().map(move |own| (host, own))) {
        if seen.insert((
            &own.name,
            own.span.line,
            own.span.column,
            host.files.get(own.span.file).map(|file| file.text.len()),
            own.elements.first().map(|first| (&first.semantic, first.format)),
        )) {
            let lacks = |input: &&Input<'_>| !own.elements.iter().any(|element| input.is_fed_by(element));
            let lacking = inputs.unwrap_or_default().iter().filter(lacks).count();
            let fits = inputs.filter(|_| own.question.is_none()).map(|_| lacking == 0);
            let offer = LayoutOffer { name: own.name.clone(), location: host.locate(own.span), fits };
            all.push(Candidate { host, own, offer, distance: (lacking, own.elements.len()) });
            *counts.entry(&own.name).or_default() += 1;
        }
    }
    for Candidate { offer, .. } in all.iter_mut().filter(|own| counts.get(&*own.own.name) > Some(&1)) {
        offer.name = format!("{}@{}", offer.name, offer.location);
    }
    all
}

fn listed(all: &[&Candidate<'_>]) -> String {
    const MOST: usize = 12;
    let names = Vec::from_iter(all.iter().take(MOST).map(|own| &*own.offer.name)).join(", ");
    match all.len() {
        0 => "none".into(),
        1..=MOST => names,
        count => format!("{names} and {} more", count - MOST),
    }
}

/// By its whole name, without its namespaces, by its class, or by its place, as `NAME@FILE:LINE` or `NAME@LINE`.
pub fn named<'c, 'a>(all: &'c [Candidate<'a>], wanted: &str, state: &State) -> Result<&'c Candidate<'a>> {
    let (name, place) = wanted.split_once('@').map_or((wanted, None), |(name, place)| (name, Some(place)));
    let is_there = |own: &&Candidate<'_>| {
        let location = &own.offer.location;
        place.is_none_or(|place| {
            place == location.line.to_string() || place.contains(':') && location.to_string().ends_with(place)
        })
    };
    let ends = |whole: &str| whole.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with("::"));
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|whole| whole == name, &ends, &|whole| whole.rsplit_once("::").is_some_and(|(class, _)| ends(class))];
    let found = tests.map(|test| Vec::from_iter(all.iter().filter(is_there).filter(|own| test(&own.own.name))));
    let message = match found.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some([only]) => return Ok(only),
        Some(several) => format!("several input layouts are called {wanted:.80}: {}", listed(several)),
        None => format!("there is no input layout {wanted:.80}. The files have {}", listed(&Vec::from_iter(all))),
    };
    Err(state.error("layout", message))
}

/// The layout to check when none is named. Unless it is the only one, the check says that the choice is open.
pub fn likeliest<'c, 'a>(
    check: &mut Check,
    all: &'c [Candidate<'a>],
    has_shader: bool,
) -> Option<(&'c Candidate<'a>, TakenBy)> {
    const CHOOSE: &str = "--layout NAME chooses one";
    let mut skip = |why: String| check.skip("input-layout", why);
    let every = Vec::from_iter(all);
    match all {
        [] => skip("no file with an array of input elements was given".into()),
        [only] => return Some((only, TakenBy::Only)),
        _ if !has_shader => skip(format!("the files have several: {}. {CHOOSE}", listed(&every))),
        _ => {
            let readable = every.iter().copied().filter(|own| own.own.question.is_none());
            let least = readable.clone().map(|own| own.distance).min();
            let best = Vec::from_iter(readable.clone().filter(|own| Some(own.distance) == least));
            let fitting = Vec::from_iter(readable.clone().filter(|own| own.offer.fits == Some(true)));
            let key = |own: &InputElement| {
                (own.semantic.clone(), own.index, own.format, own.slot, own.offset, own.is_per_instance, own.step_rate)
            };
            let is_alone = |first: &&&Candidate<'_>| {
                best.iter().all(|other| other.own.elements.iter().map(key).eq(first.own.elements.iter().map(key)))
            };
            // What lacks an input is a fault only if no other layout could be meant.
            let is_blamable = readable.count() == all.len();
            match best.first().filter(is_alone).filter(|_| !fitting.is_empty() || is_blamable) {
                Some(&taken) => {
                    let others = Vec::from_iter(all.iter().filter(|own| !std::ptr::eq(*own, taken)));
                    skip(format!(
                        "{} was taken as the nearest to the shader's inputs, and not {}. {CHOOSE}",
                        taken.offer.name,
                        listed(&others)
                    ));
                    return Some((taken, TakenBy::Fit));
                }
                None if fitting.is_empty() && is_blamable => {
                    skip(format!(
                        "none of {} has every input of the shader, and the first of the nearest was taken. {CHOOSE}",
                        listed(&every)
                    ));
                    return best.first().map(|&taken| (taken, TakenBy::Fit));
                }
                None if fitting.is_empty() => skip(format!(
                    "none that can be read has every input of the shader. The files have {}. {CHOOSE}",
                    listed(&every)
                )),
                None => skip(format!("it could be {}. {CHOOSE}", listed(&fitting))),
            }
        }
    }
    None
}
