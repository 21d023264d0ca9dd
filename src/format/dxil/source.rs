//! `dx.source.*`: the source that a debug module carries.

use super::Tree;
use crate::{
    base::Result,
    format::{
        bitcode::Module,
        container::{Source, SourceFile},
    },
};

/// The files, defines and arguments in a module's metadata, if it has any.
pub fn source(module: &Module) -> Result<Option<Source>> {
    let tree = Tree::new(module);
    // The first releases of DXC kept these under `llvm.dbg`.
    let lists = |name: &str| {
        let nodes = ["dx.source", "llvm.dbg"].into_iter().flat_map(|prefix| tree.named(&format!("{prefix}.{name}")));
        let strings = nodes.map(|node| node.items(name)?.map(|item| item.string(name).map(String::from)).collect());
        strings.collect::<Result<Vec<Vec<String>>>>()
    };
    let file = |pair: Vec<String>| <[String; 2]>::try_from(pair).ok().map(|[name, text]| SourceFile::new(name, &text));
    let contents = lists("contents")?;
    let main = lists("mainFileName")?.concat();
    let (mut files, included): (Vec<_>, Vec<_>) =
        contents.into_iter().filter_map(file).partition(|file| main.contains(&file.name));
    files.extend(included);
    let source = Source::new(files, lists("defines")?.concat(), lists("args")?.concat());
    Ok((source != Source::default()).then_some(source))
}
