// Defines <dx-lens>. Bundled into a classic script, this is the dx-lens.js of dist/.
import { define } from "./define.js";

const base = /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src;
const script = (/** @type {string} */ name) => import(new URL(`dxlens-${name}.js`, base).href);
define(
  (build) => [script(build), new URL(`dxlens-${build}.wasm`, base)],
  () => script("editor"),
);
