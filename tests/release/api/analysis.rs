//! `dxlens::analysis`, as released. Only ever added to.

use dxlens::{
    Fault, Subject,
    analysis::program,
    analysis::{
        Change, Check, Diff, Link, NotChecked, Stage, are_neighbours, check, diff, generate_root_signature, links_with,
        serving_slot,
    },
    d3d, root_signature, shader,
};

use super::shapes::*;

functions! {
    fn are_neighbours(a: d3d::ShaderKind, b: d3d::ShaderKind) -> bool;
    fn check(shaders: &[&shader::Shader]) -> Check;
    fn diff(shaders: [&shader::Shader; 2], programs: [Option<&program::Program>; 2]) -> Diff;
    fn generate_root_signature(shaders: &[&shader::Shader]) -> dxlens::Result<root_signature::RootSignature>;
    fn links_with(a: &shader::Shader, b: &shader::Shader) -> bool;
    fn serving_slot<'s>(slots: &'s [root_signature::Slot], binding: &shader::Binding, stage: d3d::ShaderKind)
        -> Option<&'s root_signature::Slot>;
}

types! {
    Change: [Model] {
        fields { path: String, before: Option<String>, after: Option<String>, breaking: bool, interface: bool }
    }
    Check: [Model + Default] {
        fields {
            schema: u32, faults: Vec<Fault>, not_checked: Vec<NotChecked>, stages: Vec<Stage>, links: Vec<Link>,
            root_signature: Option<usize>
        }
        fn has_errors(self: &Self) -> bool;
    }
    Diff: [Model] {
        fields { schema: u32, changes: Vec<Change> }
        fn changes_interface(self: &Self) -> bool;
    }
    Link: [Model] { fields { from: Subject, to: Subject } }
    NotChecked: [Model] { fields { rule: &'static str, message: String } }
    Stage: [Model + Copy] { fields { shader: usize, stage: d3d::ShaderKind } }
}
