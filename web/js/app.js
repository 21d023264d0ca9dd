// Starts the app in index.html.

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

// The single file has both pieces inline, and `cargo xtask dist` replaces the next line there.
const load = () => Promise.all([import("./dxlens-full.js"), download(new URL("dxlens-full.wasm", import.meta.url))]);

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

try {
  const [{ instantiate }, wasm] = await load();
  const { startApp } = await instantiate(wasm);
  root.replaceChildren();
  startApp(root);
} catch (error) {
  const message = document.createElement("p");
  message.setAttribute("role", "alert");
  message.textContent =
    "dxlens could not start. It needs a browser with WebAssembly turned on, and all of its files beside this page. " +
    `The cause: ${error instanceof Error ? error.message : error}`;
  root.replaceChildren(message);
}
