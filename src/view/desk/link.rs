//! A route as the fragment of a link. Users store these, so a key never changes its meaning.
//!
//! `shader`, `member`, `before` and `after` name files by path. `file`, `with` and `pipeline` are the positions that
//! version 0.1.0 wrote, among the files that this visit has opened.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Desk, Gone, Route, Side};
use crate::{
    analysis::companions,
    view::shape::View,
    workspace::{Build, FileId, SAMPLE, ends_with},
};

pub(super) const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b':').remove(b'-').remove(b'_');
const SIDES: [[&str; 2]; 2] = [["before", "before-build"], ["after", "after-build"]];

/// The values of a key in a fragment. A view's bare name is a value of `view`.
pub fn values<'a>(link: &'a str, key: &'a str) -> impl Iterator<Item = String> + 'a {
    let pairs = link.trim_start_matches('#').split('&').map(|piece| piece.split_once('=').unwrap_or(("view", piece)));
    pairs.filter(move |pair| pair.0 == key).map(|pair| decoded(pair.1))
}

/// Text without its percent signs' escapes.
pub fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

/// The paths of all the files that a fragment names.
pub fn paths(link: &str) -> Vec<String> {
    ["shader", "member", "before", "after"].into_iter().flat_map(|key| values(link, key)).collect()
}

fn value(link: &str, key: &str) -> Option<String> {
    values(link, key).last()
}

fn number(link: &str, key: &str) -> Option<u64> {
    value(link, key)?.parse().ok()
}

impl Route {
    /// As much of a link as needs no file. What it does not know is passed over.
    pub fn from_link(link: &str) -> Self {
        let view = values(link, "view").filter_map(|name| name.parse().ok()).last().unwrap_or_default();
        let (set, structs) = (value(link, "set").is_some(), value(link, "structs").is_some());
        let (own_listing, listings) = (value(link, "own").is_some(), value(link, "listings").is_some());
        Self { view, set, structs, own_listing, listings, ..Self::default() }
    }
}

impl Desk {
    /// The fragment of a link to what is on screen, without its `#`.
    pub fn link(&self) -> String {
        if let Some(gone) = &self.gone {
            return gone.link.trim_start_matches('#').into();
        }
        let mut link = format!("view={}", self.route.view.name());
        let mut add = |key: &str, value: &str| link += &format!("&{key}={}", utf8_percent_encode(value, ESCAPED));
        if let Some(build) = self.current() {
            add("shader", &build.path);
            if let Some(entry) = self.entry_name().filter(|_| self.route.entry > 0) {
                add("entry", &entry);
            }
        }
        if let Some(pipeline) = self.pipeline() {
            add("in", &pipeline.number.to_string());
            // Someone else can follow the link only if it opens these files too.
            let members = self.members();
            if members
                .iter()
                .all(|own| self.linked.contains(&own.id) || own.path.starts_with(SAMPLE) || own.draft().is_some())
            {
                members.iter().for_each(|member| add("member", &member.path));
            }
        }
        for (side, [key, build_key]) in self.route.sides.iter().flatten().zip(SIDES) {
            add(key, self.workspace.current(side.file).map_or("", |build| &build.path));
            side.build.into_iter().for_each(|build| add(build_key, &build.to_string()));
        }
        let flags = [
            ("set", self.route.set),
            ("structs", self.route.structs),
            ("own", self.route.own_listing),
            ("listings", self.route.listings),
        ];
        for (key, _) in flags.into_iter().filter(|flag| flag.1) {
            add(key, "1");
        }
        if let Some((target, names)) = self.route.selection.and_then(|target| Some((target, self.names()?))) {
            add("select", &names.write(target));
        }
        if !cfg!(dxlens_lean)
            && let Some(((output, lane), names)) = self.route.feeds.and_then(|feeds| Some((feeds, self.names()?)))
        {
            add("feeds", &names.write(output));
            lane.into_iter().for_each(|lane| add("component", &lane.to_string()));
        }
        if !cfg!(dxlens_lean) {
            self.given_names().iter().for_each(|name| add("name", name));
        }
        link
    }

    /// How a link or a tag names a library's entry. Overloads share a name, and so go by position.
    pub fn entry_name(&self) -> Option<String> {
        let (shader, position) = (self.current()?.shader(), self.route.entry);
        let name = shader.entries.get(position).filter(|_| shader.entries.len() > 1)?.name.clone();
        Some(name.filter(|name| shader.find_entry(name).ok() == Some(position)).unwrap_or_else(|| position.to_string()))
    }

    /// Goes where a link leads, as on Back. The pipelines stay as they are.
    pub fn follow(&mut self, link: &str) {
        (self.route, self.gone) = (Route::from_link(link), None);
        match self.resolve(link) {
            Ok(()) => {
                self.keep_to_its_views();
                self.select(link);
                if !cfg!(dxlens_lean) {
                    self.adopt_names(values(link, "name"));
                }
            }
            Err((name, file)) => self.gone = Some(Gone { link: link.into(), name, file }),
        }
    }

    /// Takes the first link of a visit. `linked` is the files that its address has opened, in their order. The
    /// pipeline that the link describes is made, if it is not there.
    pub fn enter(&mut self, link: &str, linked: Vec<FileId>) {
        self.linked = linked;
        self.follow(link);
        let members: Option<Vec<FileId>> = values(link, "member").map(|path| self.find(&path).ok()).collect();
        let own = self.route.file.filter(|file| self.linked.contains(file));
        let members = match (members.filter(|members| !members.is_empty()), own) {
            (Some(members), _) => members,
            (None, Some(file)) if value(link, "in").is_none() => self.implied_members(link, file),
            _ => return,
        };
        self.route.pipeline = Some(self.workspace.pipeline_of(members));
        self.select(link);
    }

    /// The files that the bits of `pipeline=` name, or else those that go with `file`.
    fn implied_members(&self, link: &str, file: FileId) -> Vec<FileId> {
        let mask = number(link, "pipeline");
        let files = if mask.is_some() { self.numbered(&self.linked) } else { self.linked.clone() };
        let builds: Vec<&Build> = files.iter().filter_map(|&id| self.workspace.current(id)).collect();
        let chosen = match mask {
            Some(mask) => (0..64).filter(|bit| mask >> bit & 1 != 0).collect(),
            None => {
                let shaders: Vec<_> = builds.iter().map(|build| build.shader()).collect();
                companions(&shaders, builds.iter().position(|build| build.id == file).unwrap_or(0))
            }
        };
        chosen.into_iter().filter_map(|position| Some(builds.get(position)?.id)).collect()
    }

    /// An open file by its path. One that the address has opened also goes by the end of it.
    fn find(&self, path: &str) -> Result<FileId, Missing> {
        let linked = self.linked.iter().filter_map(|&id| self.workspace.current(id));
        let mut ending = linked.filter(|build| ends_with(&build.path, path));
        let found =
            self.workspace.current(FileId::of(path)).or_else(|| ending.next().filter(|_| ending.next().is_none()));
        found.map(|build| build.id).ok_or_else(|| (path.into(), Some(FileId::of(path))))
    }

    /// The files that have a position. Version 0.1.0 gave none to one with the name and the bytes of an earlier one.
    fn numbered(&self, files: &[FileId]) -> Vec<FileId> {
        let key = |id| self.workspace.current(id).map(|build| (build.name(), build.bytes()));
        let mut numbered = Vec::new();
        for &id in files {
            if key(id).is_none_or(|own| numbered.iter().all(|&other| key(other) != Some(own))) {
                numbered.push(id);
            }
        }
        numbered
    }

    fn at(&self, position: u64) -> Result<FileId, Missing> {
        let id = usize::try_from(position).ok().and_then(|at| self.numbered(&self.opened).get(at).copied());
        id.filter(|&id| self.workspace.file(id).is_some()).ok_or_else(|| {
            match id.and_then(|id| self.workspace.closed(id)) {
                Some(closed) => (closed.path.to_string(), id),
                None => (format!("file {} of another visit", position.saturating_add(1)), None),
            }
        })
    }

    fn resolve(&mut self, link: &str) -> Result<(), Missing> {
        let file = match (value(link, "shader"), number(link, "file")) {
            (Some(path), _) => Some(self.find(&path)?),
            (None, Some(position)) => Some(self.at(position)?),
            (None, None) => self.at(0).ok().or_else(|| self.workspace.files().next().map(|file| file.current.id)),
        };
        self.route.file = file;
        self.route.pipeline = number(link, "in").and_then(|number| number.try_into().ok());
        if let [Some(before), Some(after)] = SIDES.map(|keys| self.side(link, keys)) {
            self.route.sides = Some([before?, after?]);
        } else if let Some(file) = file.filter(|_| value(link, "shader").is_none()) {
            // In a link by positions, the current file is Before.
            let alike = || self.alike(file, &self.opened).filter(|_| self.route.view == View::Compare);
            let other = number(link, "with").map(|position| self.at(position)).transpose()?.or_else(alike);
            self.route.sides = other.map(|other| [file, other].map(Side::current));
        }
        Ok(())
    }

    fn side(&self, link: &str, [key, build_key]: [&str; 2]) -> Option<Result<Side, Missing>> {
        let (path, build) = (value(link, key)?, number(link, build_key).and_then(|number| number.try_into().ok()));
        Some(self.find(&path).and_then(|file| {
            let side = Side { file, build };
            self.build(side).map(|_| side).ok_or_else(|| (format!("build {} of {path}", build.unwrap_or(0)), None))
        }))
    }

    /// Finds the link's entry and selection in the current build. What is no longer there is not selected.
    pub(super) fn select(&mut self, link: &str) {
        let entry = value(link, "entry").zip(self.current()).map(|(name, build)| build.shader().find_entry(&name).ok());
        self.route.entry = entry.flatten().unwrap_or(0);
        let text = value(link, "select").filter(|_| entry != Some(None));
        self.route.selection = text.and_then(|text| self.names()?.read(&text, self.route.view));
        if !cfg!(dxlens_lean) {
            let output = value(link, "feeds").and_then(|text| self.names()?.read(&text, self.route.view));
            self.route.feeds =
                output.map(|output| (output, number(link, "component").and_then(|lane| lane.try_into().ok())));
        }
    }
}

/// What a link names that is not open, in words and as a file.
type Missing = (String, Option<FileId>);
