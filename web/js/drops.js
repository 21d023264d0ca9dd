// Catches what is dropped on the window, from before the app has started.

/** @typedef {import("./dxlens-full.js").Dropped} Dropped */

/**
 * A dropped folder's handle, which the worker can list without this thread. Firefox has none, and Chromium gives none
 * for system folders; those are listed through their entries. All must be asked for during the drop.
 * @param {DataTransferItem} item
 * @returns {Promise<import("./dxlens-full.js").Input | null>}
 */
async function inputOf(item) {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return item.getAsFile();
  return (await (isSecureContext && item.getAsFileSystemHandle?.().catch(() => null))) || entry;
}

/** @type {Dropped[]} */
const waiting = [];
/** @type {((dropped: Dropped) => void) | undefined} */
let taker;

for (const type of /** @type {const} */ (["dragenter", "dragover", "drop"])) {
  addEventListener(type, (event) => {
    const data = event.dataTransfer;
    if (!data?.types.includes("Files")) return;
    event.preventDefault();
    if (type !== "drop") return;
    const items = [...data.items].filter((item) => item.kind === "file");
    const hasFolder = items.some((item) => item.webkitGetAsEntry()?.isDirectory);
    waiting.push(hasFolder ? { inputs: items.map(inputOf) } : { files: [...data.files], inputs: [] });
    onDrop(taker);
  });
}

/** Hands each drop to `take`. Without it, they wait. @param {typeof taker} take */
export function onDrop(take) {
  taker = take;
  if (take) waiting.splice(0).forEach((dropped) => take(dropped));
}
