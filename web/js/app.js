// The script of index.html.
import { answerEarly } from "./early.js";
import { launch } from "./launch.js";
import { install, takeNewRelease } from "./offline.js";

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** The files that the element and the iframe load. In a site that is not bundled, these import more. */
async function site() {
  const builds = ["core", "full"].flatMap((build) => [`dxlens-${build}.js`, `dxlens-${build}.wasm`]);
  const names = new Set(["dx-lens.js", "dxlens-editor.js", ...builds, "index.html", "app.js", "worker.js", "favicon.svg", "start.css"]);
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

const isEmbedded = new URLSearchParams(location.search).has("embed");
if (!isEmbedded) takeNewRelease();
// A link names its own files, and an installed app has all at hand.
const isEarly = !location.search && !location.hash && !navigator.serviceWorker?.controller;
const lean = isEarly ? Promise.all([import("./dxlens-core.js"), download(new URL("dxlens-core.wasm", import.meta.url))]) : undefined;
const instance = lean?.then(([{ instantiate }, bytes]) => instantiate(bytes));
instance?.catch(() => {}); // The full build answers instead.
if (location.search) document.querySelector(".start > main")?.remove();

await launch(
  async () => {
    // It must not share the line with the lean build.
    await lean?.catch(() => {});
    return Promise.all([import("./dxlens-full.js"), download(new URL("dxlens-full.wasm", import.meta.url))]);
  },
  () => new Worker(new URL("worker.js", import.meta.url), { type: "module" }),
  site,
  () => import("./dxlens-editor.js"),
  instance && answerEarly(instance),
);
if (!isEmbedded) install();
