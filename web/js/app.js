// Starts the app in index.html.

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

try {
  // Imported here so that a missing script is reported like a missing module. The page preloads it.
  const wasm = fetch(new URL("dxlens-full.wasm", import.meta.url));
  const [{ instantiate }, response] = await Promise.all([import("./dxlens-full.js"), wasm]);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  const { startApp } = await instantiate(response);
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
