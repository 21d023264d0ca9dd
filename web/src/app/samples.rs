//! The shaders that open in one click.

use dxlens::{
    view::shape::View,
    workspace::{Arrival, Opened, SAMPLE},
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

pub const SAMPLES: &[Sample] = samples! {
    "Forward renderer", "A pixel and a vertex shader with bindless textures", "dxil" ["forward_ps.cso", "forward_vs.cso"];
    "Tessellation", "Control points and patch constants", "dxil" ["hs_quad.cso", "ds_quad.cso"];
    "Geometry streams", "Three output streams, each packed alone", "dxil" ["gs_streams.cso"];
    "Meshlets", "Mesh and amplification shaders", "dxil" ["ms_meshlet.cso", "as_cull.cso"];
    "Particles", "A compute shader with append and consume buffers", "dxil" ["cs_counters.cso"];
    "Ray tracing", "A library with seven entry points", "dxil" ["lib_raytracing_debug.cso"];
    "A broken pipeline", "Two stages whose registers do not line up", Pipeline, "pipelines/link_reordered" ["vs.cso", "ps.cso"];
    "Code and its source", "Real names, uses and flow, from a debug build", Code, "dxil" ["forward_ps_debug.cso"];
    "Direct3D 11", "Terrain tessellation, from FXC", "dxbc" ["terrain_hs50.cso", "terrain_ds50.cso"];
    "Direct3D 9", "A skinning vertex shader", "d3d9" ["skinning_vs30.cso"];
    "What changed?", "A vertex shader with two ways of packing", Compare, "dxil" ["vs_packing.cso", "vs_packing_optimized.cso"];
    "Work graph", "Nodes, and the records that they pass", "dxil" ["lib_work_graph.cso"];
};

impl Sample {
    pub fn open(&self) -> Vec<Arrival> {
        let open =
            |(name, bytes): &(&str, &[u8])| -> Opened { Arrival::all(&[SAMPLE, name].concat(), None, bytes, None, 1) };
        self.files.iter().flat_map(open).flatten().collect()
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.iter().any(|file| path.strip_prefix(SAMPLE) == Some(file.0))
    }
}
