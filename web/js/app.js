// The script of index.html.
import { launch } from "./launch.js";

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

await launch(
  () => Promise.all([import("./dxlens-full.js"), download(new URL("dxlens-full.wasm", import.meta.url))]),
  () => new Worker(new URL("worker.js", import.meta.url), { type: "module" }),
);
