//! A directed graph whose edges say "depends on".

use serde::{Deserialize, Serialize};

use crate::model::ir::Arena;

/// Vertices and edges as they are found.
#[derive(Default)]
pub struct Edges {
    count: usize,
    all: Vec<[u32; 2]>,
}

impl Edges {
    /// The first of `count` new vertices.
    pub fn vertices(&mut self, count: usize) -> usize {
        self.count += count;
        self.count - count
    }

    pub fn link(&mut self, from: usize, to: usize) {
        self.all.push([from as u32, to as u32]);
    }

    /// Its vertices and edges together.
    pub fn size(&self) -> usize {
        self.count + self.all.len()
    }

    pub fn finish(self) -> Graph {
        let mut next: Arena<u32> = Arena::filled(self.count + 1);
        self.all.iter().for_each(|&[from, _]| next[from as usize + 1] += 1);
        (0..self.count).for_each(|at| next[at + 1] += next[at]);
        let (starts, mut targets) = (next.iter().copied().collect(), vec![0; self.all.len()]);
        for [from, to] in self.all {
            targets.get_mut(next[from as usize] as usize).into_iter().for_each(|target| *target = to);
            next[from as usize] += 1;
        }
        Graph { starts, targets }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// Where the edges of each vertex start among the targets, and where the last end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    fn edges(&self, from: usize) -> impl Iterator<Item = usize> {
        let ends = self.starts.get(from).zip(self.starts.get(from + 1));
        let targets = ends.and_then(|(&start, &end)| self.targets.get(start as usize..end as usize));
        targets.into_iter().flatten().map(|&to| to as usize)
    }

    /// Whether each vertex is one of `roots`, or something that they depend on.
    pub fn reached(&self, roots: impl IntoIterator<Item = usize>) -> Arena<bool> {
        let (mut is_reached, mut pending) = (Arena::<bool>::filled(self.starts.len()), Vec::from_iter(roots));
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                pending.extend(self.edges(at));
            }
        }
        is_reached
    }

    /// The graph whose edges say "feeds".
    pub fn reversed(&self) -> Self {
        let mut edges = Edges { count: self.starts.len().saturating_sub(1), all: Vec::new() };
        (0..edges.count).for_each(|from| self.edges(from).for_each(|to| edges.link(to, from)));
        edges.finish()
    }
}
