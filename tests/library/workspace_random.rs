//! Random drops, rebuilds, ticks, closes, undos and reloads, against a plain record of what lies at each path.

use std::collections::BTreeMap;

use dxlens::{
    Shader,
    analysis::check,
    view::{
        desk::{Desk, Opening, Route, Step},
        shape::View,
    },
    workspace::{Arrival, FileId, Slot, Workspace},
};
use fastrand::Rng;

use crate::support::{bytes, read};

/// Paths, and the fixtures that may be built there.
const KINDS: [(&[&str], &[&str]); 5] = [
    (&["vs.cso", "a/vs.cso"], &["pipelines/link_ok/vs.cso", "pipelines/link_component_type/vs.cso"]),
    (
        &["ps.cso", "a/ps.cso", "b/ps.cso"],
        &["pipelines/link_ok/ps.cso", "pipelines/link_reordered/ps.cso", "pipelines/root_ok/ps.cso"],
    ),
    (&["rs.cso", "pasted 1"], &["pipelines/root_ok/rs.cso", "pipelines/root_deny_flag/rs.cso"]),
    (&["cs.cso"], &["dxil/cs_empty.cso", "pipelines/root_buffer_as_root_uav/cs.cso"]),
    (&["old.cso"], &["d3d9/skinning_vs30.cso"]),
];

#[derive(Default)]
struct World {
    desk: Desk,
    /// The fixture that is current at each open path, and at each closed one.
    open: BTreeMap<&'static str, &'static str>,
    closed: BTreeMap<&'static str, &'static str>,
    /// Links that were on screen, and the paths that they showed.
    links: Vec<(String, String)>,
}

impl World {
    fn pipelines(&self) -> BTreeMap<u32, Vec<(String, Option<Slot>)>> {
        let workspace = &self.desk.workspace;
        let members = |pipeline| {
            workspace.members(pipeline).iter().map(|build| (build.path.to_string(), Slot::of(build.shader()))).collect()
        };
        let all = workspace.pipelines().iter().map(|pipeline| (pipeline.number, members(pipeline)));
        all.filter(|found: &(_, Vec<_>)| !found.1.is_empty()).collect()
    }

    fn drop_files(&mut self, random: &mut Rng) {
        let mut files = BTreeMap::new();
        for _ in 0..random.usize(1..4) {
            let (paths, fixtures) = random.choice(KINDS).unwrap();
            files.insert(*random.choice(paths).unwrap(), *random.choice(fixtures).unwrap());
        }
        let opened = files.iter().flat_map(|(path, fixture)| Arrival::all(path, None, &bytes(fixture), None, 1));
        let (before, opening) = (self.pipelines(), if random.u8(..4) > 0 { Opening::Drop } else { Opening::Quiet });
        self.desk.open(opened.map(Result::unwrap).collect(), opening, 0);
        // A member leaves only for a dropped file of its own slot.
        let after = self.pipelines();
        for (number, members) in before {
            for (path, slot) in members {
                let is_filled = |now: &(String, _)| now.1 == slot && (now.0 == path || files.contains_key(&*now.0));
                assert!(after[&number].iter().any(is_filled), "{path} left pipeline {number}");
            }
        }
        if let (Opening::Drop, [(path, _)]) = (opening, &Vec::from_iter(&files)[..]) {
            assert!(
                self.desk.members().iter().any(|member| *member.path == ***path),
                "{path} is not in the pipeline on screen"
            );
        }
        self.closed.retain(|path, _| !files.contains_key(path));
        self.open.extend(files);
    }

    fn step(&mut self, random: &mut Rng) {
        let some = random.choice(self.open.keys().copied());
        match (random.u8(..12), some) {
            (0..4, _) | (_, None) => self.drop_files(random),
            (4, Some(path)) => {
                let view = *random.choice(View::ALL).unwrap();
                self.desk.step(Step::Go(Route { view, ..self.desk.route_to(FileId::of(path)) }));
            }
            (5, Some(path)) => self.desk.step(Step::Tick(FileId::of(path))),
            (6, _) => self.desk.step(random.choice([Step::NewPipeline, Step::RemovePipeline]).unwrap()),
            (7, Some(path)) => {
                self.desk.close(&[FileId::of(path)]);
                self.closed.extend(self.open.remove_entry(path));
            }
            (8, _) => {
                let Some(path) = random.choice(self.closed.keys().copied()) else { return };
                self.desk.reopen(&[FileId::of(path)]);
                self.open.extend(self.closed.remove_entry(path));
            }
            (9, _) => {
                let Some((link, _)) = random.choice(&self.links) else { return };
                self.desk.follow(link);
            }
            _ => {
                let (link, pipelines) = (self.desk.link(), self.pipelines());
                self.desk = Desk::new(Workspace::restore(&self.desk.workspace.store()).unwrap());
                self.desk.enter(&link, Vec::new());
                self.closed.clear();
                assert_eq!(self.pipelines(), pipelines);
            }
        }
    }

    fn verify(&mut self, shaders: &BTreeMap<&str, Shader>) {
        let mut paths: Vec<&str> = self.desk.workspace.files().map(|file| &*file.current.path).collect();
        paths.sort();
        assert!(paths.iter().eq(self.open.keys()));
        for members in self.pipelines().values() {
            let slots: Vec<_> = members.iter().map(|member| member.1).collect();
            assert!(slots.iter().enumerate().all(|(at, slot)| !slots[..at].contains(slot)), "{members:?}");
        }
        if let Some(scene) = self.desk.scene() {
            let fresh: Vec<&Shader> =
                self.desk.members().iter().map(|member| &shaders[self.open[&*member.path]]).collect();
            assert_eq!(check(&scene.pipeline), check(&fresh));
            self.links.push((self.desk.link(), self.desk.current().unwrap().path.to_string()));
        } else {
            assert!(self.open.is_empty() || self.desk.gone.is_some());
        }
        for (link, path) in &self.links {
            let mut desk = self.desk.clone();
            desk.follow(link);
            match self.open.get(&**path) {
                Some(fixture) => {
                    assert_eq!(&*desk.current().unwrap().path, path);
                    assert_eq!(desk.scene().unwrap().shader.hashes, shaders[fixture].hashes, "{link}");
                }
                None => assert_eq!((desk.scene().is_none(), &desk.gone.as_ref().unwrap().name), (true, path)),
            }
        }
    }
}

#[test]
fn the_verdict_is_of_the_current_builds_and_a_link_keeps_its_file() {
    let shaders = KINDS.iter().flat_map(|kind| kind.1).map(|&fixture| (fixture, read(&bytes(fixture)))).collect();
    for seed in 0..60 {
        println!("seed {seed}");
        let (mut world, mut random) = (World::default(), Rng::with_seed(seed));
        for _ in 0..50 {
            world.step(&mut random);
            world.verify(&shaders);
        }
    }
}
