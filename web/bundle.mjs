// Bundles and minifies the scripts of the site in the folder given, and adds dxlens.html. `cargo xtask dist` runs it.
// With `editor` after the folder, it bundles only the editor, for `cargo xtask serve`.

import { createHash } from "node:crypto";
import { readFile, readdir, rm, writeFile } from "node:fs/promises";
import { extname, resolve } from "node:path";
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
  return texts["index.html"]
    .replace(/<link rel="stylesheet".*/, () => `<style>${texts["start.css"]}</style>`)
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
  "start.css": await readFile(path("start.css"), "utf8"),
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
  "index.html": texts["index.html"].replace(/( *)<link rel="icon".*\n/, '$&$1<link rel="manifest" href="manifest.webmanifest">\n$1<link rel="help" href="manual/">\n'),
  "dxlens.html": await singleFile(texts),
  "dx-fences.js": await bundle("fences.js", { format: "iife" }),
  "element.js": await bundle("element.js", { external: glue }),
  "dxlens-core.js": await bundle("dxlens-core.js"),
};
for (const [name, text] of Object.entries(files)) await writeFile(path(name), text);
for (const name of ["classic.js", "define.js", "disk.js", "drops.js", "early.js", "fences.js", "launch.js", "offline.js", "pool.js", "single.js", "storage.js", "watch.js"]) await rm(path(name));

// What the app and the manual load. The rest is for npm and for other pages.
const unused = ["api.js", "dxlens.html", "element.js", "indexer.js", "serve.js", "sw.js"];
const isKept = (/** @type {string} */ name) => !["", ".ts"].includes(extname(name)) && !unused.includes(name);
const kept = (await readdir(site, { recursive: true })).map((name) => name.replaceAll("\\", "/")).filter(isKept).sort();
const hash = createHash("sha256");
for (const name of kept) hash.update(name).update(await readFile(path(name)));
await writeFile(path("sw.js"), await bundle("sw.js", { format: "iife", define: { RELEASE: JSON.stringify(hash.digest("hex").slice(0, 16)), FILES: JSON.stringify(kept) } }));
