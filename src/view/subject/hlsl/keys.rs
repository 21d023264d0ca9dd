//! What a given name is kept under, so that it finds its variable in another build, or none.
//!
//! A local's own name changes when a line is added before it, so its key is `VALUE~ROLE`. `VALUE` is a hash of all that
//! it is computed from, down to inputs and constants. `ROLE` is a hash of the lines that mention it, for when something
//! has changed further up. A local has one only if no other is assigned by lines of the same shapes.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

use super::reconstruction::Reconstruction;
use crate::{
    back::hlsl::outline::{Home, Outline, Usage},
    base::fnv::Fnv,
    model::ir::Arena,
    workspace::Renames,
};

fn hash(text: &str) -> u64 {
    Fnv::of(text.trim().as_bytes()).0[0]
}

fn mixed<const N: usize>(numbers: [u64; N]) -> u64 {
    Fnv::of(numbers.map(u64::to_le_bytes).as_flattened()).0[0]
}

/// Counts one more of `key`, and gives how many there were before.
fn count<K: Eq + Hash>(counts: &mut HashMap<K, u64>, key: K) -> u64 {
    let count = counts.entry(key).or_default();
    std::mem::replace(count, *count + 1)
}

/// Hashes of what a local is known by.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// The line that first assigns it, without the names of locals.
    shape: Option<u64>,
    /// All the lines that assign it, likewise.
    shapes: u64,
    value: u64,
    role: u64,
}

impl Reconstruction {
    fn marks(&self) -> Arena<Marks> {
        let mut parents: Arena<Option<usize>> = Arena::filled(self.starts.len());
        for statement in &self.statements {
            let parent = statement.parent.and_then(|parent| self.statements.get(parent));
            parents[statement.lines.start] = parent.map(|parent| parent.lines.start);
        }
        let mut marks: Arena<Marks> = Arena::filled(self.symbols.len());
        // Each line's value, with those of the lines that decide whether it runs.
        let mut guarded: Arena<u64> = Arena::filled(self.starts.len());
        for line in 0..self.line_count() {
            let shape = hash(&self.shape(line, |_| "$"));
            let value = hash(&self.shape(line, |symbol| format!("{:x}", marks[symbol].value)));
            guarded[line] = mixed([value, parents[line].map_or(0, |parent| guarded[parent])]);
            for (position, mention) in (0..).zip(self.mentions_in(&self.extent(line))) {
                let own = &mut marks[mention.symbol];
                own.value = match mention.usage {
                    Usage::Declaration if self.text.as_bytes().get(mention.text.end) == Some(&b';') => continue,
                    Usage::Declaration => mixed([value, position]),
                    Usage::Write => mixed([own.value, guarded[line], position]),
                    // An intrinsic's result parameter.
                    _ if own.shape.is_none() => mixed([value, position]),
                    _ => own.value,
                };
                if own.shape.is_none() || mention.usage == Usage::Write {
                    own.shapes = mixed([own.shapes, shape]);
                }
                (own.shape, own.role) = (own.shape.or(Some(shape)), mixed([own.role, shape, position]));
            }
        }
        marks
    }

    pub(super) fn find_keys(&mut self, outline: &Outline, build: &[u8]) {
        let (marks, pin) = (self.marks(), Renames::pin(build));
        let homes = Vec::from_iter(outline.symbols.iter().map(|symbol| match &symbol.home {
            Home::Global => "",
            Home::Function(function) => outline.functions.get(*function).map_or("", |own| &own.1),
            Home::Struct(name) => name,
        }));
        let (mut shapes, mut values) = (HashMap::new(), HashMap::new());
        for (at, &home) in homes.iter().enumerate().filter(|found| self.is_local(found.0)) {
            count(&mut shapes, (home, marks[at].shapes));
            count(&mut values, (home, marks[at].value));
        }
        let (mut names, mut twins) = (HashMap::new(), HashMap::new());
        for (at, ((symbol, own), home)) in self.symbols.iter_mut().zip(&outline.symbols).zip(homes).enumerate() {
            let mut numbered = |name: String| format!("{name}#{}", count(&mut names, name.clone()));
            let Marks { shape, value, role, .. } = marks[at];
            let Some(first) = shape.filter(|_| symbol.is_local) else {
                symbol.key = Some(numbered(format!("{home}.{}", symbol.name))).filter(|_| own.is_free);
                continue;
            };
            symbol.pinned_key = Some(numbered(format!("{home}={first:x}")) + &pin).filter(|_| own.is_free);
            // Locals that are computed alike, such as two reads of one address, differ in their uses or their order.
            let value = match values.get(&(home, value)) {
                Some(&all @ 2..) => mixed([value, role, all, count(&mut twins, (home, value, role))]),
                _ => value,
            };
            let short = |number: u64| format!("{:x}", mixed([number, hash(home)]) % 0xffff_ffff_ffc5);
            let role = if shapes.get(&(home, marks[at].shapes)) == Some(&1) { short(role) } else { String::new() };
            symbol.key = own.is_free.then(|| format!("{}~{role}", short(value)));
        }
    }

    /// Each symbol that has been given a name, in order, with the key that it is kept under and the name.
    pub(super) fn owners<'a>(&self, renames: &'a Renames) -> Vec<(usize, &'a str, &'a str)> {
        fn halves(key: &str) -> (&str, &str) {
            key.split_once('~').unwrap_or((key, ""))
        }
        let keys = self.symbols.iter().enumerate().filter_map(|(at, own)| Some((at, own, halves(own.key.as_ref()?))));
        let present: HashSet<&str> = keys.clone().map(|(.., key)| key.0).collect();
        let (mut values, mut roles) = (HashMap::new(), HashMap::new());
        for kept in renames.iter() {
            let (value, role) = halves(kept.0);
            values.insert(value, kept);
            roles.extend((!role.is_empty() && !present.contains(value)).then_some((role, kept)));
        }
        let owners = keys.filter_map(|(at, own, (value, role))| {
            let kept = values.get(value).or_else(|| values.get(own.pinned_key.as_deref()?)).or(roles.get(role))?;
            Some((at, kept.0, kept.1))
        });
        owners.collect()
    }
}
