// The script of dxlens.html, which holds all that the app would fetch.
/* global WASM_BASE64, WORKER_SCRIPT */
import { instantiate } from "./dxlens-full.js";
import { launch } from "./launch.js";

await launch(
  async () => [{ instantiate }, Uint8Array.from(atob(WASM_BASE64), (character) => character.charCodeAt(0))],
  // From `file://`, only a classic worker in a blob runs.
  () => new Worker(URL.createObjectURL(new Blob([WORKER_SCRIPT]))),
);
