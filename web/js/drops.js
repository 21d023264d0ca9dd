// Catches what is dropped on the window, from before the app has started.
import { Root } from "./disk.js";

/** @typedef {import("./dxlens-full.js").Dropped} Dropped */

/** Its handle and its entry must be asked for during the drop. @param {DataTransferItem} item */
function inputOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  const handle = isSecureContext ? item.getAsFileSystemHandle?.() : undefined;
  if (entry?.isDirectory) return [Object.assign(new Root(entry.name, true, handle), { entry })];
  if (file) Root.of(file, handle);
  return file ? [file] : [];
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
    const inputs = [...data.items].filter((item) => item.kind === "file").map(inputOf).flat();
    hand({ files: inputs.every((input) => input instanceof File) ? inputs : undefined, inputs });
  });
}

/** Hears of the files of each drop that must wait. @type {((files: File[]) => void) | undefined} */
let onWaiting;

/** @param {Dropped} dropped */
export function hand(dropped) {
  waiting.push(dropped);
  if (taker) onDrop(taker);
  else onWaiting?.(dropped.files ?? []);
}

/** @param {typeof onWaiting} hear */
export function whileWaiting(hear) {
  onWaiting = hear;
  waiting.slice(-1).forEach((dropped) => hear?.(dropped.files ?? []));
}

// The installed app is given the files that the user has opened with it.
globalThis.launchQueue?.setConsumer(async ({ files: handles }) => {
  const files = await Promise.all(handles.map((handle) => handle.getFile()));
  files.forEach((file, at) => Root.of(file, handles[at]));
  if (files.length) hand({ files, inputs: files });
});

/** Hands each drop to `take`. Without it, they wait. @param {typeof taker} take */
export function onDrop(take) {
  taker = take;
  if (take) waiting.splice(0).forEach((dropped) => take(dropped));
}
