//! Serves the site to this machine alone.

use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use tiny_http::{Header, Response, ResponseBox, Server};

use crate::{dist, process, tools};

/// Apart from `dist/`, so that serving does not undo the slow build.
const FOLDER: &str = "target/site";

/// Builds the site and serves it until interrupted.
pub fn run(port: u16) -> Result<()> {
    // Listen first, so that a port in use is reported before the build and not after it.
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; choose another with --port"))?;
    eprintln!("Building the app. The first build takes a few minutes, and later ones some seconds.");
    dist::write_quick(Path::new(FOLDER))?;
    if let Err(error) = bundle_editor() {
        eprintln!("warning: HLSL will be edited in a plain field, because {error:#}");
    }
    println!("dxlens is at http://{}/ (Ctrl+C stops it)", server.server_addr());
    for request in server.incoming_requests() {
        let response =
            file(request.url()).unwrap_or_else(|| Response::from_string("Not found").with_status_code(404).boxed());
        if let Err(error) = request.respond(response) {
            eprintln!("warning: a response was not sent: {error}");
        }
    }
    Ok(())
}

/// The editor comes from npm. Serving installs no Node for it.
fn bundle_editor() -> Result<()> {
    ensure!(tools::NODE.is_here(), "the editor needs Node 20.19 or later");
    tools::node_packages()?;
    process::run(process::command("node web/bundle.mjs").args([FOLDER, "editor"]))
}

fn file(url: &str) -> Option<ResponseBox> {
    let path = Path::new(FOLDER).join(site_path(url)?);
    let content_type = match path.extension()?.to_str()? {
        "css" => "text/css",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    };
    let response = Response::from_data(fs::read(path).ok()?)
        .with_header(Header::from_bytes("Content-Type", content_type).ok()?)
        .with_header(Header::from_bytes("Cache-Control", "no-store").ok()?);
    Some(response.boxed())
}

/// The file within the site that `url` names, or `None` if it could lead outside on any system.
fn site_path(url: &str) -> Option<&str> {
    let path = url.split('?').next()?.strip_prefix('/')?;
    if path.is_empty() {
        return Some("index.html");
    }
    let plain = |name: &str| !name.is_empty() && !name.starts_with('.') && !name.contains(['\\', ':']);
    path.split('/').all(plain).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::site_path;

    #[test]
    fn urls_name_files_of_the_site() {
        assert_eq!(site_path("/?src=a/b.cso"), Some("index.html"));
        assert_eq!(site_path("/samples/a.cso?v=1"), Some("samples/a.cso"));
    }

    #[test]
    fn urls_cannot_leave_the_site() {
        for url in ["/../Cargo.toml", "/a/../../Cargo.toml", "//Cargo.toml", r"/a\..\..\Cargo.toml", "/C:/Cargo.toml"] {
            assert_eq!(site_path(url), None, "{url}");
        }
    }
}
