// Draws each fenced HLSL block of a documentation site, under the block. Bundled, this is the dx-fences.js of dist/.
import "./classic.js";

const VIEWS = ["signatures", "bindings", "buffers", "root-signature", "pipeline", "all"];
/** @type {WeakSet<Element>} */
const seen = new WeakSet();

/** @param {Element} code */
function draw(code) {
  // MkDocs puts a block's classes on a `div` around it.
  const block = /** @type {HTMLElement} */ (code.closest("div.language-hlsl") ?? code.parentElement);
  const has = (/** @type {string} */ word) => [code, block].some((each) => each.classList.contains(word));
  if (has("no-diagram") || block.closest("dx-lens")) return;
  const lens = document.createElement("dx-lens");
  lens.append(Object.assign(document.createElement("script"), { type: "text/plain", textContent: code.textContent }));
  lens.setAttribute("view", VIEWS.find(has) ?? "overview");
  lens.toggleAttribute("editable", has("live"));
  lens.style.marginBlock = "1em";
  lens.addEventListener("load", () => has("live") && (block.style.display = "none"));
  // A few statements, or a text that needs another, stay a plain block.
  lens.addEventListener("error", ({ message }) => {
    console.warn(`dxlens: this block has no diagram. ${message}`, block);
    lens.remove();
  });
  block.after(lens);
}

function drawAll() {
  for (const code of document.querySelectorAll("pre > code.language-hlsl, .language-hlsl pre > code")) {
    if (!seen.has(code)) draw(code);
    seen.add(code);
  }
}

// Some sites change pages without loading them.
new MutationObserver(drawAll).observe(document.documentElement, { childList: true, subtree: true });
drawAll();
