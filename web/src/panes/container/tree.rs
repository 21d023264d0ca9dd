//! A part's stored records, as a tree that folds.

use std::{collections::BTreeSet, ops::Range, rc::Rc};

use dxlens::{StoredField, view::shape::Target};
use yew::prelude::*;

use crate::widgets::{self, VirtualList};

/// A tree with more lines than this starts with only its top level open.
const MOST_UNFOLDED: usize = 200;
const MOST_MEANING: usize = 300;

/// Compares by identity.
#[derive(Clone)]
pub struct Fields(pub Rc<Vec<StoredField>>);

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// The smallest field that holds all of `bytes`.
pub fn field_at(fields: &[StoredField], bytes: &Range<usize>) -> Option<usize> {
    let holds =
        |field: &StoredField| !bytes.is_empty() && field.bytes.start <= bytes.start && bytes.end <= field.bytes.end;
    fields
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, field)| holds(field))
        .min_by_key(|(_, field)| field.bytes.len())
        .map(|pair| pair.0)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub fields: Fields,
    pub selected: Option<usize>,
    pub select: Callback<Target>,
}

/// The lines that show: each field's position, and for a group whether it is open.
fn visible(fields: &[StoredField], flipped: &BTreeSet<usize>, selected: Option<usize>) -> Vec<(usize, Option<bool>)> {
    let mut lines = Vec::new();
    let mut index = 0;
    while let Some(field) = fields.get(index) {
        let end = index + 1 + fields[index + 1..].iter().take_while(|inner| inner.depth > field.depth).count();
        let starts_open = fields.len() <= MOST_UNFOLDED || (field.depth == 0 && field.name == "module");
        let holds_selection = selected.is_some_and(|selected| selected > index && selected < end);
        let open = holds_selection || starts_open != flipped.contains(&index);
        lines.push((index, (end > index + 1).then_some(open)));
        index = if open { index + 1 } else { end };
    }
    lines
}

#[component]
pub fn Tree(Props { fields, selected, select }: &Props) -> Html {
    // The groups that the reader has opened or closed, and in which tree.
    let state = use_state(|| (fields.clone(), BTreeSet::new()));
    let flipped = if state.0 == *fields { state.1.clone() } else { BTreeSet::new() };
    let lines = visible(&fields.0, &flipped, *selected);
    let (rows, reveal) = (lines.len(), lines.iter().position(|line| Some(line.0) == *selected));
    let (fields, selected, select) = (fields.clone(), *selected, select.clone());
    let row = Callback::from(move |line: usize| {
        let (index, open) = lines[line];
        let field = &fields.0[index];
        let target = Target::Bytes(field.bytes.start, field.bytes.len());
        let twisty = open.map(|open| {
            let (state, fields, mut flipped, select) = (state.setter(), fields.clone(), flipped.clone(), select.clone());
            if !flipped.remove(&index) { flipped.insert(index); }
            // Selecting the group lets it close over a selected field.
            let onclick = move |_| {
                state.set((fields.clone(), flipped.clone()));
                select.emit(target);
            };
            html! {
                <button type="button" class="twisty" aria-label={format!("Fields of {}", field.name)} aria-expanded={open.to_string()} {onclick}>
                    { if open { "▾" } else { "▸" } }
                </button>
            }
        });
        let raw = field.raw.map(|raw| if raw > 0xffff { format!("{raw:#x}") } else { raw.to_string() });
        let meaning: String = field.meaning.chars().take(MOST_MEANING).collect();
        html! {
            <div class={classes!("record", (selected == Some(index)).then_some("current"))} data-css={format!("padding-left:{}ch", 1 + 2 * field.depth)}>
                { twisty.unwrap_or_else(|| html! { <span class="twisty" /> }) }
                <button type="button" onclick={select.reform(move |_| target)}>
                    <span>{ widgets::shown(&field.name) }</span>
                    if let Some(raw) = raw { <span class="raw">{ raw }</span> }
                    <span class="quiet">{ widgets::shown(&meaning) }</span>
                </button>
            </div>
        }
    });
    html! { <VirtualList {rows} {row} {reveal} label="Stored records" /> }
}
