//! Tells one shader's changes as the edits that made them.

use std::collections::HashMap;

use super::{Change, Shift};
use crate::base::words::counted;

/// An edit, with all that it changes.
pub struct Edit {
    /// What is the same in every shader that has it, even where the offsets are others.
    pub plain: String,
    /// The same, with this shader's values.
    pub message: String,
    pub changes: Vec<Change>,
}

/// Such as `Frame.fog was added`, and what its values add to that.
fn words(name: &str, change: &Change) -> (String, String) {
    match (&change.before, &change.after) {
        (Some(before), Some(after)) => (format!("{name} changed from {before} to {after}"), String::new()),
        (None, Some(after)) => (format!("{name} was added"), format!(" ({after})")),
        (before, _) => (format!("{name} was removed"), format!(" ({})", before.as_deref().unwrap_or_default())),
    }
}

fn of_row(changes: Vec<Change>) -> Edit {
    /// So many causes are named.
    const MOST: usize = 3;
    let all = |shift| {
        Vec::from_iter(
            changes.iter().filter_map(|own| own.shift.as_ref().filter(|it| it.2 == shift).map(|it| (&*it.1, own))),
        )
    };
    let (causes, moves) = (all(Shift::Cause), all(Shift::Moved));
    let named = Vec::from_iter(causes.iter().take(MOST).map(|&(name, change)| words(name, change)));
    let others = causes
        .len()
        .checked_sub(MOST)
        .filter(|&count| count > 0)
        .map(|count| format!("{} changed", counted(count, "other")));
    let plain = Vec::from_iter(named.iter().map(|own| own.0.clone()).chain(others.clone())).join(" and ");
    let exact = Vec::from_iter(named.iter().map(|own| format!("{}{}", own.0, own.1)).chain(others)).join(" and ");
    let moved = moves.first().map(|&(name, own)| {
        let [from, to] = [&own.before, &own.after].map(|value| value.as_deref().unwrap_or_default());
        let more = if moves.len() > 1 { format!(" with {} more", moves.len() - 1) } else { String::new() };
        (format!("{name} moved"), format!("{name} moved from {from} to {to}{more}"))
    });
    let (plain, message) = match (moved, changes.first()) {
        (Some(moved), _) if causes.is_empty() => moved,
        (Some((_, moved)), _) => (plain, format!("{moved}, since {exact}")),
        (None, Some(first)) if causes.is_empty() => (words(&first.path, first).0, words(&first.path, first).0),
        _ => (plain, exact),
    };
    Edit { plain, message, changes }
}

/// The changes to one buffer, one signature or one class of registers are one edit, and each other change is its own.
/// Those that a program cannot see are left out.
pub fn edits(changes: &[Change]) -> Vec<Edit> {
    let (mut groups, mut rows) = (Vec::<Vec<Change>>::new(), HashMap::new());
    for change in changes {
        let at = change.shift.as_ref().map_or(groups.len(), |own| *rows.entry(&own.0).or_insert(groups.len()));
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups.get_mut(at).into_iter().for_each(|group| group.push(change.clone()));
    }
    let edit = |changes: Vec<Change>| match &changes[..] {
        [only] if only.shift.is_none() => {
            let (plain, values) = words(&only.path, only);
            Edit { message: format!("{plain}{values}"), plain, changes }
        }
        _ => of_row(changes),
    };
    groups.into_iter().filter(|group| group.iter().any(|own| own.interface)).map(edit).collect()
}
