// Starts the app in index.html, and starts it again if its WebAssembly fails.
import { Indexer } from "./indexer.js";

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

// The single file has all pieces inline, and `cargo xtask dist` replaces the next two lines there.
const load = () => Promise.all([import("./dxlens-full.js"), download(new URL("dxlens-full.wasm", import.meta.url))]);
const spawn = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });

/** An empty root, without the listeners of an earlier start. */
function freshRoot() {
  const old = /** @type {HTMLElement} */ (document.getElementById("app"));
  const root = /** @type {HTMLElement} */ (old.cloneNode());
  old.replaceWith(root);
  return root;
}

/**
 * @param {typeof import("./dxlens-full.js").instantiate} instantiate
 * @param {WebAssembly.Module} module
 * @param {File[]} restored The files that were open when the last instance failed.
 * @param {string} [failure] Why it did.
 */
async function start(instantiate, module, restored, failure) {
  const { startApp } = await instantiate(module);
  const life = new AbortController();
  const started = performance.now();
  /** @type {import("./dxlens-full.js").Host} */
  const host = {
    restored,
    failure,
    open: [],
    listen: (name, listener) => addEventListener(name, listener, { signal: life.signal }),
    indexer(tell) {
      const indexer = new Indexer(spawn, module, tell);
      life.signal.addEventListener("abort", () => indexer.cancel());
      return indexer;
    },
  };
  /** @param {unknown} error */
  const recover = (error) => {
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) return;
    life.abort();
    // If the files themselves are the cause, they are not opened a third time.
    const again = failure !== undefined && performance.now() - started < 1000;
    if (again && !restored.length) return giveUp(error);
    start(instantiate, module, again ? [] : host.open.map(([name, bytes]) => new File([bytes], name)), String(error)).catch(giveUp);
  };
  host.listen("error", (event) => recover(/** @type {ErrorEvent} */ (event).error));
  host.listen("unhandledrejection", (event) => recover(/** @type {PromiseRejectionEvent} */ (event).reason));
  startApp(freshRoot(), host);
}

/** @param {unknown} error */
function giveUp(error) {
  const message = document.createElement("p");
  message.setAttribute("role", "alert");
  message.textContent =
    "dxlens could not start. It needs a browser with WebAssembly turned on, and all of its files beside this page. " +
    `The cause: ${error instanceof Error ? error.message : error}`;
  freshRoot().append(message);
}

try {
  const [{ instantiate }, wasm] = await load();
  await start(instantiate, await WebAssembly.compile(wasm), []);
} catch (error) {
  giveUp(error);
}
