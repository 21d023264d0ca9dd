//! Files are read again: replacing their rows, and finding a shader and its PDB among the new ones.

use std::collections::{HashMap, HashSet};

use super::{Catalog, Row};

/// Whether the shader called `name` lies in the folder, file or entry at `path`.
pub fn is_within(name: &str, path: &str) -> bool {
    let is_inner = |rest: &str| rest.is_empty() || ["/", " › ", " @ "].iter().any(|joint| rest.starts_with(joint));
    name.strip_prefix(path).is_some_and(is_inner)
}

/// A row's name without its offset, which a rebuild may change.
pub fn without_offset(name: &str) -> &str {
    name.rsplit_once(" @ ").filter(|pieces| pieces.1.parse::<u64>().is_ok()).map_or(name, |pieces| pieces.0)
}

impl Catalog {
    /// Takes out the rows of the files and folders at `paths`. Each of `rows` goes where its file's were, or last.
    pub fn replace(&mut self, paths: &[String], rows: Vec<Row>) {
        let paths: HashSet<&str> = paths.iter().map(String::as_str).collect();
        let mut by_file = HashMap::<String, Vec<usize>>::new();
        rows.iter().zip(0..).for_each(|(row, at)| by_file.entry(row.file_path().into()).or_default().push(at));
        let mut rows: Vec<Option<Row>> = rows.into_iter().map(Some).collect();
        let old = std::mem::take(self).rows;
        self.rows.reserve(old.len());
        for row in old {
            let file = row.file_path();
            let mut folders = file.match_indices('/').filter_map(|(at, _)| file.get(..at));
            if paths.contains(file) || folders.any(|folder| paths.contains(folder)) {
                let new = by_file.remove(file).into_iter().flatten().filter_map(|at| rows.get_mut(at)?.take());
                new.for_each(|row| self.add(row));
            } else {
                self.add(row);
            }
        }
        rows.into_iter().flatten().for_each(|row| self.add(row));
    }

    /// The row that now stands for the shader of `old`, or for the damaged file that held it.
    ///
    /// Shaders in a pack have no names, and move. One is known by its bytes; else by its stage and entry, if no other
    /// has those or it has kept its place. Otherwise there is none, since a guess would show another shader.
    pub fn successor(&self, old: &Row) -> Option<&Row> {
        let stem = without_offset(&old.name);
        let mut kin: Vec<&Row> = self.rows.iter().filter(|row| without_offset(&row.name) == stem).collect();
        if kin.is_empty() {
            // A header's only shader goes by the file's name when it is opened without the set.
            let is_kin = |row: &&Row| {
                row.origin.index.is_none() && is_within(stem, &row.name) || row.origin.path.as_deref() == Some(stem)
            };
            kin.extend(self.rows.iter().filter(is_kin));
        }
        if let [row] = kin[..]
            && (row.origin.index.is_none() || stem == old.name && row.origin.offset == 0)
        {
            return Some(row);
        }
        let same = kin.iter().filter(|row| row.hashes == old.hashes).min_by_key(|row| row.name != old.name).copied();
        kin.retain(|row| (row.kind, &row.entry, row.is_pdb) == (old.kind, &old.entry, old.is_pdb));
        let has_its_place = |row: &&Row| {
            row.origin.index == old.origin.index && (row.name == old.name || row.interface == old.interface)
        };
        same.or_else(|| kin.iter().copied().find(|row| kin.len() == 1 || has_its_place(row)))
    }

    /// The PDB that has a shader's hash. Of several, that is the one in the nearest folder, and then the fullest.
    pub fn pdb_of(&self, shader: &Row) -> Option<&Row> {
        let [hash, name] = shader.pdb_keys();
        let matches = |pdb: &&Row| match pdb.pdb_keys() {
            [own, _] if !own.is_empty() && !hash.is_empty() => own == hash,
            [_, own] => !own.is_empty() && own == name,
        };
        let nearness = |pdb: &Row| pdb.name.split('/').zip(shader.name.split('/')).take_while(|(a, b)| a == b).count();
        let pdbs = self.rows.iter().filter(|row| row.is_pdb && !shader.is_pdb);
        pdbs.filter(matches).max_by_key(|pdb| (nearness(pdb), pdb.size))
    }
}
