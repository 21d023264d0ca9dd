//! The files of the site that are made from others: the compact loader, its module form, and the single-file app.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};

/// A script without its indentation and its lines of comment.
pub fn compact(script: &str) -> String {
    let lines = script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['/', '*']));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// `text` with `new` in place of the line that starts with `start`.
fn replace_line(text: &str, start: &str, new: &str) -> Result<String> {
    let line = text.lines().find(|line| line.trim_start().starts_with(start));
    Ok(text.replacen(line.with_context(|| format!("no line starts with `{start}`"))?, new, 1))
}

/// The loader as a module. Bundlers follow only literal paths, and a server has no custom elements.
pub fn element_module(loader: &str) -> Result<String> {
    let case = |build: &str| {
        format!(
            r#"build === "{build}" ? [import("./dxlens-{build}.js"), new URL("./dxlens-{build}.wasm", import.meta.url)] : "#
        )
    };
    let load = format!("const load = (build) => {}[];", ["core", "pipeline", "full"].map(case).concat());
    let script = replace_line(&replace_line(loader, "const load =", &load)?, "const base =", "")?;
    Ok(format!("if (typeof customElements !== \"undefined\")\n{script}export {{}};\n"))
}

/// The page with everything that it would fetch inside it.
pub fn single_file(files: &BTreeMap<String, Vec<u8>>) -> Result<String> {
    let text = |name: &str| str::from_utf8(&files[name]);
    let (page, icon, wasm) =
        (text("index.html")?, &files["favicon.svg"], BASE64_STANDARD.encode(&files["dxlens-full.wasm"]));
    let bare = |name: &str| text(name).map(|script| script.replacen("export ", "", 1));
    let load = format!(
        "const load = async () => [{{ instantiate }}, Uint8Array.from(atob(\"{wasm}\"), (c) => c.charCodeAt(0))];"
    );
    // From `file://`, only a classic worker in a blob runs.
    let worker = replace_line(text("worker.js")?, "import ", "")?;
    let spawn = format!(
        "const spawn = () => new Worker(URL.createObjectURL(new Blob([`${{instantiate}};(${{() => {{{worker}}}}})()`])));"
    );
    let app = replace_line(text("app.js")?, "import ", &(bare("dxlens-full.js")? + &bare("indexer.js")?))?;
    let app = replace_line(&replace_line(&app, "const spawn =", &spawn)?, "const load =", &load)?;
    let script = format!("<script type=\"module\">\n{app}</script>");
    let page = page.replace("favicon.svg", &format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(icon)));
    replace_line(&replace_line(&page, "<link rel=\"modulepreload\"", "")?, "<script", &script)
}
