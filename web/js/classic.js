// Defines <dx-lens>. Bundled into a classic script, this is the dx-lens.js of dist/.
import { define } from "./define.js";

const base = /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src;
define((build) => [import(new URL(`dxlens-${build}.js`, base).href), new URL(`dxlens-${build}.wasm`, base)]);
