// Defines <dx-lens> from a module. Bundlers follow only literal paths, and a server has no custom elements.
import { define } from "./define.js";

if (typeof customElements !== "undefined") {
  define(
    (build) =>
      build === "full"
        ? [import("./dxlens-full.js"), new URL("./dxlens-full.wasm", import.meta.url)]
        : [import("./dxlens-core.js"), new URL("./dxlens-core.wasm", import.meta.url)],
    () => import("./dxlens-editor.js"),
  );
}
