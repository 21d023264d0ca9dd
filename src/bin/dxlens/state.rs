//! The flags that give the rest of a pipeline's state.

use dxlens::analysis::State;

#[derive(clap::Args)]
#[command(next_help_heading = "The program's side")]
pub struct StateFlags {
    /// A render target's format, such as R8G8B8A8_UNORM, or none; repeatable, from target 0
    #[arg(long, value_name = "FORMAT", value_delimiter = ',')]
    rtv: Vec<String>,
    /// The depth format, such as D32_FLOAT, or none
    #[arg(long, value_name = "FORMAT")]
    dsv: Option<String>,
    /// point, line, triangle or patch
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
    /// A file's state, with what the flags say in place of its own.
    pub fn over(&self, mut state: State) -> State {
        let targets = Some(self.rtv.clone()).filter(|all| !all.is_empty());
        state.rtv = targets.map(|all| if all == ["none"] { Vec::new() } else { all }).or(state.rtv);
        state.dsv = self.dsv.clone().or(state.dsv);
        state.topology = self.topology.clone().or(state.topology);
        state.dual_source = self.dual_source.then_some(true).or(state.dual_source);
        state.layout = self.layout.clone().or(state.layout);
        state.pairs.extend(self.pair.iter().cloned());
        state
    }
}
