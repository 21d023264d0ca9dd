// The script of index.html.
import { launch } from "./launch.js";

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** The files that the element and the iframe load. In a site that is not bundled, these import more. */
async function site() {
  const builds = ["core", "full"].flatMap((build) => [`dxlens-${build}.js`, `dxlens-${build}.wasm`]);
  const names = new Set(["dx-lens.js", "dxlens-editor.js", ...builds, "index.html", "app.js", "worker.js", "favicon.svg"]);
  /** @type {[string, ArrayBuffer][]} */
  const files = [];
  for (const name of names) {
    const bytes = await download(new URL(name, import.meta.url));
    files.push([name, bytes]);
    const script = name.endsWith(".js") ? new TextDecoder().decode(bytes) : "";
    for (const found of script.matchAll(/^import\b[^"]*"\.\/([\w-]+\.js)"/gm)) names.add(found[1]);
  }
  return { files, hasLeanBuild: true };
}

await launch(
  () => Promise.all([import("./dxlens-full.js"), download(new URL("dxlens-full.wasm", import.meta.url))]),
  () => new Worker(new URL("worker.js", import.meta.url), { type: "module" }),
  site,
  () => import("./dxlens-editor.js"),
);
