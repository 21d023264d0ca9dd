// The lean build has the same glue, with fewer exports.

export { instantiate } from "./dxlens-full.js";
