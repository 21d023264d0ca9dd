// Starts the app, and starts it again if its WebAssembly fails.
import { onDrop } from "./drops.js";
import { Indexer } from "./indexer.js";
import * as storage from "./storage.js";
import { Watcher } from "./watch.js";

/** An iframe shows what its address names, and stores nothing. */
const isEmbedded = new URLSearchParams(location.search).has("embed");

/** An empty root, without the listeners of an earlier start. */
function freshRoot() {
  const old = /** @type {HTMLElement} */ (document.getElementById("app"));
  const root = /** @type {HTMLElement} */ (old.cloneNode());
  old.replaceWith(root);
  return root;
}

/** A worker's answer to its one message. It throws the cause in words. @type {(worker: Worker, message: object, life: AbortSignal) => Promise<Uint8Array>} */
function askOnce(worker, message, life) {
  /** @type {Promise<Uint8Array>} */
  const answer = new Promise((done, fail) => {
    // An instance that has failed is not called again.
    worker.onmessage = ({ data }) => life.aborted || (typeof data === "string" ? fail(data) : done(data));
    worker.onerror = (event) => {
      event.preventDefault();
      if (!life.aborted) fail(event.message ?? "its script did not load");
    };
    worker.postMessage(message);
  });
  return answer.finally(() => worker.terminate());
}

/**
 * @param {{ instantiate: typeof import("./dxlens-full.js").instantiate, module: WebAssembly.Module, spawn: () => Worker, takeOver?: () => void } & Pick<import("./dxlens-full.js").Host, "site" | "editor">} pieces
 * @param {Uint8Array | undefined} restored The stored workspace, or the one that was open when the last instance failed.
 * @param {string} [failure] Why that did.
 */
async function start(pieces, restored, failure) {
  const { instantiate, module, spawn } = pieces;
  const { startApp } = await instantiate(module);
  const life = new AbortController();
  const started = performance.now();
  let latest = restored;
  /** @type {import("./dxlens-full.js").Host} */
  const host = {
    restored,
    failure,
    manual: document.querySelector("link[rel=help]")?.getAttribute("href") ?? undefined,
    async keep(workspace) {
      latest = workspace;
      if (!isEmbedded) await storage.save(workspace);
    },
    clearStorage: storage.clear,
    leaveStored: storage.newTab,
    onDrop,
    site: pieces.site,
    editor: pieces.editor,
    listen: (name, listener) => addEventListener(name, listener, { signal: life.signal }),
    indexer(tell) {
      const indexer = new Indexer(spawn, module, tell);
      life.signal.addEventListener("abort", () => indexer.cancel());
      return indexer;
    },
    decompile: (bytes, pdb, isListing) => askOnce(spawn(), { module, bytes, pdb, isListing }, life.signal),
    watcher: (indexer) => new Watcher(indexer, life.signal, !isEmbedded),
  };
  /** @param {unknown} error */
  const recover = (error) => {
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) return;
    life.abort();
    onDrop(undefined);
    // If the files themselves are the cause, they are not opened a third time.
    const again = failure !== undefined && performance.now() - started < 1000;
    if (again && !restored) return giveUp(error);
    start(pieces, again ? undefined : latest, String(error)).catch(giveUp);
  };
  host.listen("error", (event) => recover(/** @type {ErrorEvent} */ (event).error));
  host.listen("unhandledrejection", (event) => recover(/** @type {PromiseRejectionEvent} */ (event).reason));
  if (failure === undefined) pieces.takeOver?.();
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

/**
 * @param {() => Promise<[typeof import("./dxlens-full.js"), BufferSource]>} load Gives the glue and the WebAssembly.
 * @param {() => Worker} spawn
 * @param {import("./dxlens-full.js").Host["site"]} site Gives the files for Embed's zip.
 * @param {import("./dxlens-full.js").Host["editor"]} editor
 * @param {() => void} [takeOver] Is called just before the app is first drawn.
 */
export async function launch(load, spawn, site, editor, takeOver) {
  try {
    const [[{ instantiate }, wasm], stored] = await Promise.all([load(), isEmbedded ? undefined : storage.load()]);
    await start({ instantiate, module: await WebAssembly.compile(wasm), spawn, site, editor, takeOver }, stored);
  } catch (error) {
    giveUp(error);
  }
}
