// Answers a drop from the lean build, while the full one is on its way.
import { hand, whileWaiting } from "./drops.js";

/** Larger drops are for the set, and wait. */
const [MOST_FILES, MOST_BYTES] = [16, 4 << 20];

/**
 * @param {Promise<import("./dxlens-full.js").Exports>} lean
 * @returns {() => void} Ends it, and leaves the reader's place in the address.
 */
export function answerEarly(lean) {
  const [view, status, input] = ["early", "status", "early-files"].map((id) => /** @type {HTMLInputElement} */ (document.getElementById(id)));
  /** @type {import("./dxlens-full.js").Lens | undefined} */
  let lens;
  let [link, isOver] = ["", false];
  /** @param {File[]} files */
  async function show(files) {
    status.textContent = "The rest of dxlens is on its way, and will open that.";
    if (!files.length || files.length > MOST_FILES || files.some((file) => file.size > MOST_BYTES)) return;
    const sources = await Promise.all(files.map(async (file) => ({ name: encodeURIComponent(file.name), bytes: new Uint8Array(await file.arrayBuffer()) })));
    const [wasm, settings] = [await lean, { sources, link: "", clicked: false, host: view }];
    if (isOver || wasm.needsFullBuild(settings)) return;
    lens?.free();
    const root = document.createElement("div");
    (view.shadowRoot ?? view.attachShadow({ mode: "open" })).replaceChildren(root);
    status.textContent = "The code views are on their way.";
    [link, lens] = ["", new wasm.Lens(root, settings, (place) => (link = place))];
  }
  // The app says what is wrong with a file, once it has come.
  whileWaiting((files) => show(files).catch(() => {}));
  input.onchange = () => hand({ files: [...(input.files ?? [])], inputs: [...(input.files ?? [])] });
  input.disabled = false;
  return () => {
    isOver = true;
    whileWaiting(undefined);
    lens?.free();
    if (link) history.replaceState(null, "", `#${link}`);
  };
}
