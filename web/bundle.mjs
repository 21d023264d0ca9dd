// Bundles and minifies the scripts of the site in the folder given, and adds dxlens.html. `cargo xtask dist` runs it.
// With `editor` after the folder, it bundles only the editor, for `cargo xtask serve`.

import { readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import process from "node:process";
import { build } from "esbuild";

const site = resolve(process.argv[2]);
/** @param {string} name */
const path = (name) => resolve(site, name);

/** @type {(entry: string, options?: import("esbuild").BuildOptions) => Promise<string>} */
async function bundle(entry, options) {
  const shared = { absWorkingDir: site, entryPoints: [path(entry)], bundle: true, minify: true, target: "es2022", nodePaths: [resolve("node_modules")] };
  const { outputFiles } = await build({ ...shared, format: "esm", ...options, write: false });
  return outputFiles[0].text;
}

/** @param {Record<string, string>} texts The files that Embed's zip needs beside the WebAssembly and the worker. */
async function singleFile(texts) {
  const define = {
    SITE_TEXTS: JSON.stringify(texts),
    WASM_BASE64: JSON.stringify(await readFile(path("dxlens-full.wasm"), "base64")),
    WORKER_SCRIPT: JSON.stringify(await bundle("worker.js", { format: "iife" })),
  };
  const script = await bundle("single.js", { define });
  return (await readFile(path("index.html"), "utf8"))
    .replace("favicon.svg", `data:image/svg+xml;base64,${await readFile(path("favicon.svg"), "base64")}`)
    .replace(/ *<link rel="modulepreload".*\s*<script.*/, () => `<script type="module">${script}</script>`);
}

/** CodeMirror's packages have one licence, which goes with every copy. */
const licence = await readFile("node_modules/@codemirror/view/LICENSE", "utf8");
const editor = await bundle("dxlens-editor.js", { banner: { js: `/*! Holds CodeMirror.\n\n${licence}*/` } });
await writeFile(path("dxlens-editor.js"), editor);
if (process.argv[3] === "editor") process.exit();

const glue = ["./dxlens-core.js", "./dxlens-full.js", "./dxlens-editor.js"];
const texts = {
  "index.html": await readFile(path("index.html"), "utf8"),
  "favicon.svg": await readFile(path("favicon.svg"), "utf8"),
  "app.js": await bundle("app.js", { external: glue }),
  "worker.js": await bundle("worker.js", { external: glue }),
  "indexer.js": await bundle("indexer.js"),
  "dx-lens.js": await bundle("classic.js", { format: "iife" }),
  "dxlens-editor.js": editor,
  "dxlens-full.js": await bundle("dxlens-full.js"),
};
const files = {
  ...texts,
  "dxlens.html": await singleFile(texts),
  "dx-fences.js": await bundle("fences.js", { format: "iife" }),
  "element.js": await bundle("element.js", { external: glue }),
  "dxlens-core.js": await bundle("dxlens-core.js"),
};
for (const [name, text] of Object.entries(files)) await writeFile(path(name), text);
for (const name of ["classic.js", "define.js", "disk.js", "drops.js", "fences.js", "launch.js", "single.js", "storage.js", "watch.js"]) await rm(path(name));
