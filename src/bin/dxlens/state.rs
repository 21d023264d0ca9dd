//! The flags that give the rest of a pipeline's state.

use dxlens::analysis::State;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The program's side")]
pub struct StateFlags {
    /// A render target's format, such as R8G8B8A8_UNORM, or none; repeatable, from target 0
    #[arg(long, value_name = "FORMAT", value_delimiter = ',')]
    rtv: Vec<String>,
    /// The depth format, such as D32_FLOAT, or none
    #[arg(long, value_name = "FORMAT")]
    dsv: Option<String>,
    /// point, line, triangle or patch, or an exact one such as trianglestrip_adj
    #[arg(long)]
    topology: Option<String>,
    /// The blend state uses a second source
    #[arg(long)]
    dual_source: bool,
    /// The input layout to take of several, or none
    #[arg(long, value_name = "NAME")]
    layout: Option<String>,
    /// Hold a struct against a buffer, or against a vertex buffer such as slot0; repeatable
    #[arg(long, value_name = "STRUCT=BUFFER")]
    pair: Vec<String>,
    /// State a type that no file defines, as Vec3=float3, Vec3=float3@16 or Handle=24@8; repeatable
    #[arg(long = "type", value_name = "NAME=TYPE")]
    pub types: Vec<String>,
}

impl StateFlags {
    /// What the flags say, and no more.
    pub fn state(&self) -> State {
        let mut state = State::default();
        state.rtv = Some(self.rtv.clone()).filter(|all| !all.is_empty());
        (state.dsv, state.topology, state.layout) = (self.dsv.clone(), self.topology.clone(), self.layout.clone());
        (state.dual_source, state.pairs) = (self.dual_source.then_some(true), self.pair.clone());
        state
    }
}
