//! The shaders that open in one click.

use dxlens::{
    view::{
        desk::{Desk, Opening},
        shape::View,
    },
    workspace::{Arrival, SAMPLE, SourceFile},
};

pub struct Sample {
    pub title: &'static str,
    pub about: &'static str,
    /// The view to start in.
    pub view: View,
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! samples {
    ($($title:literal, $about:literal, $($view:ident,)? $folder:literal [$($file:literal),*];)*) => {
        &[$(Sample {
            title: $title,
            about: $about,
            view: [$(View::$view,)? View::Overview][0],
            files: &[$((concat!($folder, "/", $file), include_bytes!(concat!("../../../tests/fixtures/", $folder, "/", $file)))),*],
        }),*]
    };
}

/// The first so many each show a job. The rest show kinds of shader.
pub const JOBS: usize = 6;

pub const SAMPLES: &[Sample] = samples! {
    "Forward renderer", "See what a shader reads and binds", "dxil" ["forward_ps.cso", "forward_vs.cso"];
    "A broken pipeline", "Find why two stages do not link", Pipeline, "pipelines/link_reordered" ["vs.cso", "ps.cso"];
    "C++ against a cbuffer", "Find the field that is out of place", Pipeline, "gate" ["fog_ps.cso", "fog_vs.cso", "frame.h"];
    "Back to HLSL", "Read a compiled shader as code", Hlsl, "dxil" ["ps_tonemap.cso"];
    "What changed?", "Compare two builds of a shader", Compare, "dxil" ["vs_packing.cso", "vs_packing_optimized.cso"];
    "Code and its source", "Follow a debug build's instructions", Code, "dxil" ["forward_ps_debug.cso"];
    "Tessellation", "Control points and patch constants", "dxil" ["hs_quad.cso", "ds_quad.cso"];
    "Geometry streams", "Three output streams, each packed alone", "dxil" ["gs_streams.cso"];
    "Meshlets", "Mesh and amplification shaders", "dxil" ["ms_meshlet.cso", "as_cull.cso"];
    "Particles", "A compute shader with append and consume buffers", "dxil" ["cs_counters.cso"];
    "Ray tracing", "A library with seven entry points", "dxil" ["lib_raytracing_debug.cso"];
    "Work graph", "Nodes, and the records that they pass", "dxil" ["lib_work_graph.cso"];
    "Direct3D 11", "Terrain tessellation, from FXC", "dxbc" ["terrain_hs50.cso", "terrain_ds50.cso"];
    "Direct3D 9", "A skinning vertex shader", "d3d9" ["skinning_vs30.cso"];
};

impl Sample {
    /// Opens it as a pipeline of its own.
    pub fn open(&self, desk: &mut Desk, time: u64) {
        let (mut shaders, mut headers) = (Vec::new(), Vec::new());
        for (name, bytes) in self.files {
            let path = [SAMPLE, name].concat();
            if name.ends_with(".h") {
                let text = SourceFile::new(path, &String::from_utf8_lossy(bytes));
                headers.extend(desk.workspace.open_program(&text, &[]).ok().flatten());
            } else {
                shaders.extend(Arrival::all(&path, None, bytes, None, 1).into_iter().flatten());
            }
        }
        desk.open(shaders, Opening::Apart, time);
        let program = desk.workspace.program_drop(headers, &[], &[]);
        desk.workspace.add_program(program, desk.route.pipeline, time);
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.iter().any(|file| path.strip_prefix(SAMPLE) == Some(file.0))
    }
}
