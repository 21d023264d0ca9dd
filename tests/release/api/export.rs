//! `dxlens::export`, as released. Only ever added to.

use dxlens::{
    export::{View, cpp, markdown, rust, svg},
    shader,
};

use super::shapes::*;

functions! {
    fn cpp(shader: &shader::Shader) -> String;
    fn markdown(shader: &shader::Shader, entry: usize, view: View) -> String;
    fn rust(shader: &shader::Shader) -> String;
    fn svg(shader: &shader::Shader, entry: usize, view: View) -> String;
}

types! {
    View: [Plain + Copy + Default + PartialEq + Eq + FromStr<Err = String>] {
        variants { Overview, Signatures, Bindings, Buffers, RootSignature, Code, Source, Container, Pipeline, Compare }
        constants { ALL: &[Self] }
        fn name(self: Self) -> &'static str;
    }
}
