//! The files of the site that are made from others: the compact loader, its module form, and the single-file app.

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
pub fn single_file(page: &str, icon: &[u8], app: &str, glue: &str, wasm: &[u8]) -> Result<String> {
    let load = format!(
        "const load = async () => [{{ instantiate: {} }}, Uint8Array.from(atob(\"{}\"), (c) => c.charCodeAt(0))];",
        glue.trim_start_matches("export "),
        BASE64_STANDARD.encode(wasm),
    );
    let script = format!("<script type=\"module\">\n{}</script>", replace_line(app, "const load =", &load)?);
    let page = page.replace("favicon.svg", &format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(icon)));
    replace_line(&replace_line(&page, "<link rel=\"modulepreload\"", "")?, "<script", &script)
}
