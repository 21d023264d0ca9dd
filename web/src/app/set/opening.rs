//! Takes shaders from the set to the workspace, as they are on disk now.

use dxlens::{
    ShaderFile,
    intake::Found,
    view::desk::Opening,
    workspace::{
        Arrival, Build, Failure, FileId, Opened,
        catalog::{Row, is_within, without_offset},
    },
};
use wasm_bindgen_futures::spawn_local;

use super::Set;
use crate::{app::reading, later::sleep};

const GONE: &str = "it is no longer there";
const GONE_FROM_PACK: &str = "its file has changed, and no shader in it can be told to be this one";

/// The row that an open file would have.
fn row_of(build: &Build) -> Row {
    let found = Found::new(build.shader().origin.clone(), Ok(build.bytes()));
    Row { name: build.path.to_string(), ..Row::read(0, found) }
}

impl Set {
    /// The shader that `wanted` stood for, and its row now. `position` is where that may be.
    pub(super) async fn read(&self, wanted: &Row, position: Option<usize>) -> Result<(Row, Vec<u8>), String> {
        // The second try is for a file that changes as it is read, or that has kept its time and size.
        for is_stale in [false, true] {
            let file = self.indexer.file(wanted.file_path(), is_stale).await;
            let file = file.map_err(|cause| cause.as_string().unwrap_or_default())?;
            let row = self.row_now(wanted, position)?;
            row.origin.index.ok_or_else(|| row.message.clone())?;
            let stored = reading::read(&file, row.place.range()).await.ok();
            if let Some(bytes) = stored.and_then(|stored| row.place.read(&stored).ok()).filter(|bytes| row.holds(bytes))
            {
                return Ok((row, bytes));
            }
        }
        Err("it changed while it was read".into())
    }

    fn row_now(&self, wanted: &Row, position: Option<usize>) -> Result<Row, String> {
        let catalog = &self.data.borrow().catalog;
        let same = position.and_then(|at| catalog.rows.get(at)).filter(|row| *row == wanted);
        same.or_else(|| catalog.successor(wanted)).cloned().ok_or_else(|| {
            let has_kin = catalog.rows.iter().any(|row| without_offset(&row.name) == without_offset(&wanted.name));
            if has_kin { GONE_FROM_PACK } else { GONE }.into()
        })
    }

    /// The shader of a row, with the row as it is now. `path` is its place in the workspace, if it has one.
    async fn arrival(&self, wanted: &Row, path: Option<&str>) -> Result<(Arrival, Row), Failure> {
        let failure = |message| Failure { path: path.unwrap_or(&wanted.name).into(), message };
        if wanted.origin.index.is_none() {
            // It may have been mended since.
            self.indexer.refresh(vec![wanted.file_path().into()]).await;
            let now = self.row_now(wanted, None).map_err(failure)?;
            now.origin.index.ok_or_else(|| failure(now.message))?;
        }
        let (row, bytes) = self.read(wanted, None).await.map_err(failure)?;
        // A shader that has moved in its pack stays the file that it was.
        let is_it = |build: &Build| {
            row.origin.offset > 0 && without_offset(&build.path) == without_offset(&row.name) && {
                build.bytes() == bytes || wanted.holds(build.bytes())
            }
        };
        let open = self.rebuilds.open_builds().into_iter().find(is_it);
        let own = if row.is_pdb { without_offset(&row.name) } else { &row.name };
        let path = path.or(open.as_ref().map(|build| &*build.path)).unwrap_or(own);
        let url = self.data.borrow().urls.get(row.file_path()).cloned();
        Ok((Arrival::new(path, url, ShaderFile::read(&bytes, row.origin.clone()))?, row))
    }

    /// The PDB of the shader that was `old` and is now `row`, if the set has it.
    async fn pdb(&self, old: &Row, row: &Row) -> Option<Arrival> {
        let find = |row| self.data.borrow().catalog.pdb_of(row).cloned();
        if find(row).is_none() && old.hashes != row.hashes {
            // It was rebuilt too: over the old one, or under a new name beside that or beside the shader.
            let before = find(old);
            let [_, name] = row.pdb_keys();
            let name = name.rsplit(['/', '\\']).next().filter(|name| !name.is_empty());
            let beside = |row: &Row| Some(format!("{}/{}", row.file_path().rsplit_once('/')?.0, name?));
            let paths = before.iter().chain([row]).filter_map(beside);
            self.indexer.refresh(paths.chain(before.iter().map(|pdb| pdb.file_path().into())).collect()).await;
        }
        let (arrival, now) = self.arrival(&find(row)?, None).await.ok()?;
        find(row).is_some_and(|pdb| pdb == now).then_some(arrival)
    }

    /// Opens the shaders of some rows, with their PDBs.
    fn open_rows(&self, rows: Vec<Row>, opening: Opening) {
        self.data.borrow_mut().opening += 1;
        let set = self.clone();
        spawn_local(async move {
            let (mut opened, mut pdbs) = (Opened::new(), Opened::new());
            for old in &rows {
                let found = set.arrival(old, None).await;
                if let Ok((_, row)) = &found {
                    pdbs.extend(set.pdb(old, row).await.map(Ok));
                }
                opened.push(found.map(|found| found.0));
            }
            if opened.iter().all(Result::is_ok) {
                // Compare takes the first and the last.
                opened.splice(1..1, pdbs);
            } else {
                opened.retain(Result::is_err);
            }
            set.rebuilds.open(opened, opening);
            // The workspace takes them in, so that they are not reported twice.
            sleep(0).await;
            set.data.borrow_mut().opening -= 1;
            set.renew_open_files(false);
        });
    }

    pub fn open(&self, row: Row) {
        self.open_rows(vec![row], Opening::Drop);
    }

    pub fn compare(&self) {
        let ticks = self.data.borrow().ticks.clone();
        self.open_rows(ticks, Opening::Compare);
    }

    /// Gives their new builds to the open files that have been read again. `is_unasked` if the user has not done that.
    pub(super) fn renew_open_files(&self, is_unasked: bool) {
        let mut data = self.data.borrow_mut();
        if data.opening == 0 && !data.renewed.is_empty() {
            let (set, paths) = (self.clone(), std::mem::take(&mut data.renewed));
            spawn_local(async move {
                set.rebuilds.take(async || set.new_builds(&paths).await, is_unasked).await;
                set.supply_includes().await;
                set.renew_program(&paths).await;
            });
        }
    }

    /// The open files under `paths` as they are now, and the PDBs that have come for any open file.
    async fn new_builds(&self, paths: &[String]) -> Opened {
        let mut opened = self.new_sources(paths).await;
        // A PDB is not rebuilt alone. It comes with its shader.
        for build in self
            .rebuilds
            .open_builds()
            .into_iter()
            .filter(|build| !build.is_pdb() && build.draft().is_none() && !self.rebuilds.is_a_projects(build))
        {
            let is_renewed = paths.iter().any(|path| is_within(&build.path, path));
            if !is_renewed && build.pdb().is_some() {
                continue;
            }
            let old = row_of(&build);
            let mut now = self.row_now(&old, None).map_err(|message| Failure { path: old.name.clone(), message });
            if is_renewed {
                let found = match &now {
                    Ok(row) => self.arrival(row, Some(&build.path)).await,
                    Err(failure) => Err(failure.clone()),
                };
                opened.push(found.clone().map(|found| found.0));
                now = found.map(|found| found.1);
            }
            let lacks_pdb = |row: &Row| if row.hashes == old.hashes { build.pdb().is_none() } else { is_renewed };
            if let Some(row) = now.ok().filter(lacks_pdb) {
                let pdb = self.pdb(&old, &row).await;
                opened.extend(pdb.filter(|pdb| !self.rebuilds.is_closed(FileId::of(&pdb.path))).map(Ok));
            }
        }
        opened
    }
}
