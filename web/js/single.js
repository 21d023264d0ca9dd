// The script of dxlens.html, which holds all that the app would fetch.
/* global SITE_TEXTS, WASM_BASE64, WORKER_SCRIPT */
import { instantiate } from "./dxlens-full.js";
import { launch } from "./launch.js";

const wasm = () => Uint8Array.from(atob(WASM_BASE64), (character) => character.charCodeAt(0));

/** The files that the element and the iframe load. The full build stands in for the lean one. */
async function site() {
  const texts = { ...SITE_TEXTS, "dxlens-core.js": SITE_TEXTS["dxlens-full.js"], "worker.js": WORKER_SCRIPT };
  /** @type {[string, Uint8Array][]} */
  const files = Object.entries(texts).map(([name, text]) => [name, new TextEncoder().encode(text)]);
  const bytes = wasm();
  files.push(["dxlens-core.wasm", bytes], ["dxlens-full.wasm", bytes]);
  return { files, hasLeanBuild: false };
}

await launch(
  async () => [{ instantiate }, wasm()],
  // From `file://`, only a classic worker in a blob runs.
  () => new Worker(URL.createObjectURL(new Blob([WORKER_SCRIPT]))),
  site,
  () => import("./dxlens-editor.js"),
);
