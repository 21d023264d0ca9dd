import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, facts, listedCells, openTab, paintedCells, tableRows } from "./diagrams.mjs";
import { events, openHost } from "./host.mjs";
import { startServer } from "./support-server.mjs";
import { fixture, isQuickBuild } from "./support.mjs";

const PS = "/fixtures/dxil/forward_ps.cso";
const lens = (attributes, children = "") => `<dx-lens ${attributes}>${children}</dx-lens>`;
const wasmOf = (requests) => requests.filter((url) => url.endsWith(".wasm")).map((url) => url.replace(/.*\//, ""));

test("one view has no chrome, replaces the children, and sizes to its content", async (t) => {
  const { page } = await openHost(t, lens(`src="${PS}" view="signatures"`, "<p id=old>A picture</p>"));
  assert.deepEqual(await paintedCells(card(page, "Inputs")), await listedCells("dxil/forward_ps", "Input"));
  assert.equal(await page.getByRole("tab").count(), 0);
  assert.equal(await page.locator("#old").isVisible(), false);
  const [outer, inner] = await Promise.all(["dx-lens", ".stack"].map((part) => page.locator(part).first().boundingBox()));
  assert.deepEqual(outer, inner);
  assert.deepEqual(await events(page, 1), ["load"]);
});

test("without a view it has tabs, and leaves the host's address, styles and keys alone", async (t) => {
  const { page } = await openHost(t, `<h2>Host</h2>${lens(`src="${PS}"`)}`);
  const address = page.url();
  await openTab(page, "Bindings");
  assert.equal((await tableRows(card(page, "Bindings"))).length, 11);
  assert.equal(page.url(), address);
  const host = await page.evaluate(() => ({
    sheets: document.adoptedStyleSheets.length + document.styleSheets.length,
    keyIsFree: document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true, cancelable: true })),
  }));
  assert.deepEqual(host, { sheets: 0, keyIsFree: true });
});

test("twenty share the small build, and each keeps its own selection", async (t) => {
  const { page, requests } = await openHost(t, lens(`src="${PS}" view="signatures" loading="eager"`).repeat(20));
  assert.equal((await events(page, 20)).length, 20);
  await page.locator("dx-lens").nth(3).getByRole("button", { name: "NORMAL0" }).click();
  await page.locator(".details").waitFor();
  assert.equal(await page.locator(".details").count(), 1);
  assert.deepEqual(wasmOf(requests), ["dxlens-core.wasm"]);
});

test("a Direct3D 9 shader is shown, though the small build does not read it", async (t) => {
  const { page, requests } = await openHost(t, lens(`src="/fixtures/d3d9/skinning_vs30.cso" loading="eager"`));
  assert.deepEqual(await events(page, 1), ["load"]);
  await page.getByText("vs_3_0").first().waitFor();
  assert.deepEqual(wasmOf(requests), (await isQuickBuild()) ? ["dxlens-core.wasm"] : ["dxlens-core.wasm", "dxlens-full.wasm"]);
});

test("a library is drawn and checked by the full build", async (t) => {
  const both = (await isQuickBuild()) ? ["dxlens-core.wasm"] : ["dxlens-core.wasm", "dxlens-full.wasm"];
  for (const [view, text] of [["overview", "Subobjects"], ["pipeline", "payload-too-large"]]) {
    const { page, requests } = await openHost(t, lens(`src="/fixtures/faults/rays_small_config.cso" view="${view}"`));
    await page.getByText(text).first().waitFor();
    assert.deepEqual(wasmOf(requests), both);
  }
});

test("it shows one side, and selects by a bare name on that side", async (t) => {
  const { page } = await openHost(t, lens(`src="${PS}" view="signatures" show="inputs" select="FOG"`));
  const titles = () => page.locator(".card:has(.grid)").evaluateAll((cards) => cards.map((found) => found.dataset.title));
  assert.equal((await facts(page.locator(".details"))).Semantic, "FOG, index 0");
  assert.deepEqual(await titles(), ["Inputs"]);
  const set = (attributes) => page.locator("dx-lens").evaluate((found, attributes) => void Object.assign(found, attributes), attributes);
  await set({ src: "/fixtures/dxil/forward_vs.cso", show: "outputs", select: "normal" });
  await card(page, "Outputs").locator(".cell[aria-pressed=true]", { hasText: "NORMAL0" }).waitFor();
  assert.deepEqual(await titles(), ["Outputs"]);
  await set({ show: "patch-constants" });
  await page.getByText("no patch-constant signature").waitFor();
  await set({ src: PS, show: null, view: "bindings", select: "PerObject" });
  assert.equal((await facts(page.locator(".details"))).Register, "b1");
});

test("the hatching can be turned off, and its legend with it", async (t) => {
  const { page } = await openHost(t, lens(`src="${PS}" view="signatures"`));
  const hatched = () => page.locator(".lanes, .lanes i").evaluateAll((all) => all.filter((lane) => getComputedStyle(lane).backgroundImage !== "none").length);
  await page.getByText("hatched").waitFor();
  assert.ok((await hatched()) > 0);
  await page.locator("dx-lens").evaluate((found) => (found.hatching = "off"));
  await page.getByText("hatched").waitFor({ state: "hidden" });
  assert.equal(await hatched(), 0);
});

/** In the page: the words that are painted on more than one line, and those with no background behind them. */
function illegible(element) {
  const found = { broken: [], bare: [] };
  const walker = document.createTreeWalker(element.shadowRoot, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (!node.data.trim() || !node.parentElement.checkVisibility()) continue;
    let box = node.parentElement;
    while (box && getComputedStyle(box).backgroundColor === "rgba(0, 0, 0, 0)") box = box.parentElement;
    if (!box) found.bare.push(node.data);
    for (const { 0: word, index } of node.data.matchAll(/[A-Z]?[a-z\d]+|[A-Z\d]+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (range.getClientRects().length > 1) found.broken.push(word);
    }
  }
  return found;
}

test("in a narrow, dark element on a white page, every label has a background and whole words", async (t) => {
  const tags = [
    ...["overview", "signatures", "bindings", "buffers", "root-signature"].map((view) => `view="${view}" src="${PS}"`),
    `view="pipeline" src="/fixtures/dxil/forward_vs.cso ${PS}"`,
    `view="signatures" src="/fixtures/dxil/hs_quad.cso /fixtures/dxil/ps_packing.cso"`,
    `view="compare" src="/fixtures/versions/base.cso /fixtures/versions/packing.cso"`,
  ];
  const { page } = await openHost(t, tags.map((tag) => lens(`${tag} theme="dark" loading="eager"`)).join(""));
  await events(page, tags.length);
  await card(page, "Changes").waitFor();
  for (const width of [360, 560, 760]) {
    await page.setViewportSize({ width, height: 800 });
    for (const [at, tag] of tags.entries()) {
      assert.deepEqual({ width, tag, ...(await page.locator("dx-lens").nth(at).evaluate(illegible)) }, { width, tag, broken: [], bare: [] });
    }
  }
});

test("nothing is fetched until an element nears the viewport", async (t) => {
  const { page, requests } = await openHost(t, "<br>".repeat(300) + lens(`src="${PS}"`));
  await page.evaluate(() => new Promise((done) => new IntersectionObserver(done).observe(document.querySelector("dx-lens"))));
  assert.deepEqual(requests.filter((url) => /\.(wasm|cso)$/.test(url)), []);
  await page.evaluate(() => scrollTo(0, 1e5));
  assert.deepEqual(await events(page, 1), ["load"]);
});

test("it follows its attributes and its bytes", async (t) => {
  const { page } = await openHost(t, lens(`src="${PS}" view="signatures"`));
  const element = page.locator("dx-lens");
  await card(page, "Inputs").waitFor();
  await element.evaluate((found) => Object.assign(found, { src: "/fixtures/dxil/lib_raytracing.cso", view: "overview", entry: "Sky" }));
  assert.equal((await facts(page.locator(".status"))).Parameter, "24 bytes");

  const data = await readFile(fixture("dxil/gs_streams.cso"), "base64");
  await element.evaluate((found, data) => Object.assign(found, { entry: null, data }), data);
  await card(page, "Outputs, stream 2").waitFor();
  await element.evaluate(async (found) => (found.bytes = await (await fetch("/fixtures/dxil/hs_quad.cso")).arrayBuffer()));
  await card(page, "Patch constants").waitFor();
});

test("it comes back as it was after being removed", async (t) => {
  const { page } = await openHost(t, lens(`src="${PS}"`));
  await openTab(page, "Bindings");
  await page.locator("dx-lens").evaluate(async (found) => {
    found.remove();
    await new Promise((done) => setTimeout(done, 20));
    document.body.append(found);
  });
  await page.getByRole("button", { name: "PerObject", exact: true }).click();
  assert.equal((await facts(page.locator(".details"))).Register, "b1");
  assert.equal(await page.getByRole("tab", { selected: true }).textContent(), "Bindings");
});

test("a wrong MIME type for the WebAssembly does no harm", async (t) => {
  const prepare = (page) =>
    page.route("**/*.wasm", async (route) => route.fulfill({ response: await route.fetch(), contentType: "text/plain" }));
  const { page } = await openHost(t, lens(`src="${PS}"`), { prepare });
  assert.deepEqual(await events(page, 1), ["load"]);
});

test("it follows the system's theme, the host's toggles, and its own attribute", async (t) => {
  const { page } = await openHost(t, lens(`src="${PS}" view="bindings"`));
  const shows = (colour) =>
    page.waitForFunction((colour) => {
      const found = document.querySelector("dx-lens").shadowRoot.querySelector(".card");
      return found && getComputedStyle(found).backgroundColor === colour;
    }, colour);
  const [light, dark] = ["rgb(255, 255, 255)", "rgb(24, 28, 35)"];
  await shows(light);
  await page.emulateMedia({ colorScheme: "dark" });
  await shows(dark);
  await page.evaluate(() => (document.documentElement.dataset.theme = "light"));
  await shows(light);
  await page.locator("dx-lens").evaluate((found) => (found.theme = "dark"));
  await shows(dark);
  await page.evaluate(() => document.body.style.setProperty("--dxlens-surface", "rgb(1, 2, 3)"));
  await shows("rgb(1, 2, 3)");
});

test("the children stay where WebAssembly is off", async (t) => {
  const prepare = (page) => page.addInitScript(() => delete globalThis.WebAssembly);
  const { page } = await openHost(t, lens(`src="${PS}"`, "<p id=old>A picture</p>"), { prepare });
  assert.deepEqual(await events(page, 1), ["error: WebAssembly is turned off."]);
  assert.ok(await page.locator("#old").isVisible());
});

for (const [cause, attributes, message] of [
  ["a 404", 'src="/fixtures/none.cso"', /none\.cso gave HTTP status 404/],
  ["an HTML page", 'src="/tools/dxlens/index.html"', /index\.html: this is an HTML page/],
  ["an unknown view", `src="${PS}" view="nothing"`, /there is no view "nothing"/],
  ["an unknown side", `src="${PS}" show="left"`, /show is inputs, outputs.*not "left"/],
  ["an unknown entry", `src="${PS}" entry="main"`, /there is no entry "main"; the file has ForwardPS/],
  ["data that is not base64", 'data="*"', /not base64/],
]) {
  test(`${cause} gives a message and an error event`, async (t) => {
    const { page } = await openHost(t, lens(attributes));
    assert.match((await events(page, 1))[0], message);
    assert.match(await page.getByRole("alert").textContent(), message);
  });
}

test("a CORS refusal gives a message and an error event", async (t) => {
  const other = await startServer();
  t.after(other.close);
  const prepare = (page) => page.route(`${other.origin}/**`, (route) => route.continue());
  const { page } = await openHost(t, lens(`src="${other.origin}${PS}"`), { prepare, strict: false });
  assert.match((await events(page, 1))[0], /^error: .*CORS/);
  assert.match(await page.getByRole("alert").textContent(), /CORS/);
});
