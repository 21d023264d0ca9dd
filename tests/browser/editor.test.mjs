// HLSL source in the app and in the element: the editor, and the diagrams that follow it.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { violations } from "./axe.mjs";
import { card, clipped, facts, listedCells, openTab, paintedCells, told } from "./diagrams.mjs";
import { folderOf } from "./folder.mjs";
import { events, openHost } from "./host.mjs";
import { drop, fixture, openApp, reload } from "./support.mjs";

const file = (name, bytes) => ({ name, bytes });
const field = (page) => page.locator(".cm-content");
const cell = (page, name) => page.locator(`.cell:has(b:text-is("${name}"))`).first();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const textOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const message = (page) => page.locator("[data-message]").getAttribute("data-message");
const FRAME = "cbuffer Frame : register(b0)\n{\n    float2 size;\n    float3 eye;\n};";
const LIT = `${FRAME}
struct V { float4 position : SV_Position; float2 uv : UV;
#ifdef USE_FOG
    float fog : FOG;
#endif
};
V VS(float3 position : POSITION) { return (V)0; }
float4 PS(V v) : SV_Target { return 0; }`;

async function write(page, text) {
  await field(page).click();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(text);
}

async function offsetOf(page, name) {
  if ((await cell(page, name).getAttribute("aria-pressed")) !== "true") await cell(page, name).click();
  return parseInt((await facts(page.locator(".details"))).Offset);
}

async function opened(t, text, options) {
  const page = await openApp(t, options);
  await drop(page, file("lit.hlsl", text));
  await field(page).waitFor();
  return page;
}

test("typing moves a field, and a broken text keeps its last diagram, marked", async (t) => {
  const page = await openApp(t);
  await page.getByRole("button", { name: "Write HLSL" }).click();
  await write(page, FRAME);
  assert.equal(await offsetOf(page, "eye"), 16);
  await page.locator(".cm-line", { hasText: "size" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("\nflaot4 tint;");
  assert.match(await message(page), /flaot4/);
  assert.equal(await page.locator(".fault").textContent(), "flaot4");
  await page.getByText("Out of date").waitFor();
  await cell(page, "eye").waitFor();
  await page.locator(".fault").dblclick();
  await page.keyboard.type("float4");
  await page.getByText("Out of date").waitFor({ state: "detached" });
  assert.deepEqual([await offsetOf(page, "tint"), await offsetOf(page, "eye")], [16, 32]);
  const colour = (selector) => page.locator(selector).first().evaluate((word) => getComputedStyle(word).color);
  assert.equal(new Set(await Promise.all([".cm-line", ".cm-line .keyword", ".cm-line .type"].map(colour))).size, 3);
});

test("a half-typed varying is an error, and does not lose the entry", async (t) => {
  const page = await opened(t, LIT);
  await page.locator(".cm-line", { hasText: "struct V" }).click();
  await page.keyboard.press("End");
  for (const keys of ["\nfl", "oat3 normal", ";"]) {
    await page.keyboard.type(keys);
    await message(page);
    assert.equal(await page.getByLabel("Entry", { exact: true }).inputValue(), "VS");
  }
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(" : NORMAL");
  await page.locator(".cell[aria-pressed=true]", { hasText: "NORMAL" }).waitFor();
  assert.equal(await textOf(page).then((text) => text.replace(/\n +(float3 normal : NORMAL;)/, "$1")), LIT.replace("UV;", "UV;float3 normal : NORMAL;"));
});

test("the cursor selects a cell, and a cell its declaration, whatever the file's encoding", async (t) => {
  const text = `\ufeff${FRAME.replace("float3", "/* 🌍🌍 */ float3")}`.replaceAll("\n", "\r\n");
  const page = await opened(t, Buffer.from(text, "utf16le"));
  await cell(page, "eye").click();
  assert.match(await page.locator(".declared").allTextContents().then((all) => all.join("")), /^(float3 )?eye;?$/);
  await field(page).focus();
  await page.keyboard.press("ArrowUp");
  await page.locator(".cell[aria-pressed=true]", { hasText: "size" }).waitFor();
});

test("source with an include has its binary's signature, and links with a binary", async (t) => {
  const page = await openApp(t);
  await drop(page, "src/dxc/forward.hlsl", "src/dxc/include/brdf.hlsli");
  await press(page, "Open as source");
  await page.getByLabel("Entry", { exact: true }).selectOption("ForwardPS");
  await page.getByRole("heading", { name: "ForwardPS" }).waitFor();
  assert.deepEqual(await paintedCells(card(page, "Inputs")), await listedCells("dxil/forward_ps", "Input"));
  assert.equal(await offsetOf(page, "time"), 140);
  await drop(page, "dxil/forward_vs.cso");
  await page.getByRole("heading", { name: "ForwardVS" }).waitFor();
  await openTab(page, "Pipeline");
  assert.equal(await page.locator(".tick[aria-pressed=true]", { hasText: /[vp]s_6_/ }).count(), 2);
  assert.equal(await page.locator(".verdict.error").count(), 0);
});

test("a missing include is an error until it is dropped, and is then edited in its own tab", async (t) => {
  const page = await opened(t, '#include "../common/Light.hlsli"\ncbuffer Frame { Light sun; float after; };');
  assert.match(await message(page), /Light\.hlsli/);
  await drop(page, file("light.hlsli", "struct Light { float4 colour; };"));
  assert.equal(await offsetOf(page, "after"), 16);
  assert.equal(await page.locator(".sidebar li").count(), 1);
  await page.locator(".cell", { hasText: "colour" }).click();
  await page.getByRole("textbox", { name: "Source of light.hlsli" }).waitFor();
  await write(page, "struct Light { float4 colour, more; };");
  assert.equal(await offsetOf(page, "after"), 32);
  await press(page, "Write");
  await write(page, '#include "light.hlsli"\ncbuffer Other { Light sun; float last; };');
  assert.equal(await offsetOf(page, "last"), 32);
});

const TREE = {
  "sea/lit.hlsl": '#include "../lib/light.hlsli"\ncbuffer Frame { Light sun; float after; };',
  "sea/colour.hlsli": "typedef float3x4 Colour;",
  "lib/light.hlsli": '#include "colour.hlsli"\n#include "empty.inc"\nstruct Light { Colour colour; };',
  "lib/colour.hlsli": "typedef float2 Colour;",
  "lib/empty.inc": "",
};

test("source in a dropped folder opens with its includes, and follows the disk", async (t) => {
  const { out, write: save } = await folderOf(t, TREE);
  const page = await openApp(t);
  await drop(page, out);
  await card(page, "HLSL source").getByRole("button", { name: "out/sea/lit.hlsl" }).waitFor();
  assert.deepEqual(await violations(page), []);
  await press(page, "out/sea/lit.hlsl");
  // An include is looked for beside the file that asks for it, and its tab says which was taken.
  assert.equal(await offsetOf(page, "after"), 8);
  assert.deepEqual(await page.locator(".texts button").allTextContents(), ["lit.hlsl", "light.hlsli", "out/lib/colour.hlsli", "empty.inc"]);
  await save({ "lib/colour.hlsli": "typedef float3 Colour;" });
  await drop(page, out);
  await told(page, "has a new build, 2");
  assert.equal(await page.getByRole("alert").count(), 0);
  await press(page, "out/sea/lit.hlsl");
  await told(page, "is open already, and has not changed");
  assert.equal(await offsetOf(page, "after"), 12);

  // What was typed stays when only an included file is saved.
  await write(page, TREE["sea/lit.hlsl"].replace("after", "typed"));
  await cell(page, "typed").waitFor();
  await press(page, "Watch what was dropped");
  await save({ "lib/colour.hlsli": "typedef float Colour;" });
  await told(page, "has a new build, 4");
  assert.equal(await offsetOf(page, "typed"), 4);
  await save({ "lib/light.hlsli": null });
  await told(page, "What is shown is still build 4");
});

test("a loose or a new text finds its includes in the set's folders", async (t) => {
  const { out } = await folderOf(t, TREE);
  const page = await opened(t, TREE["sea/lit.hlsl"]);
  assert.match(await message(page), /light\.hlsli/);
  await drop(page, out);
  await card(page, "HLSL source").waitFor();
  await page.locator(".sidebar").getByRole("button", { name: /^lit\.hlsl/ }).click();
  assert.equal(await offsetOf(page, "after"), 8);
  await press(page, "Write");
  await write(page, '#include "sea/colour.hlsli"\ncbuffer Other { row_major Colour tint; float last; };');
  assert.equal(await offsetOf(page, "last"), 48);
});

test("entry, profile and defines are offered, and two stages of one text link", async (t) => {
  const page = await opened(t, LIT);
  assert.deepEqual(await page.getByLabel("Entry", { exact: true }).locator("option").allTextContents(), ["VS", "PS"]);
  await page.getByLabel("Entry", { exact: true }).selectOption("PS");
  assert.equal(await page.getByLabel("Profile").inputValue(), "ps_6_0");
  await page.getByRole("group", { name: "Defines" }).getByRole("button", { name: "USE_FOG" }).click();
  await cell(page, "FOG0").waitFor();
  assert.deepEqual(await paintedCells(card(page, "Inputs")), ["FOG 1.z", "SV_Position 0.xyzw", "UV 1.xy"]);
  await page.getByLabel("Profile").selectOption("ps_5_0");
  await page.locator(".heading").getByText("SM 5.0").waitFor();
  await press(page, "Link its stages");
  await page.getByRole("tabpanel", { name: "Pipeline" }).waitFor();
  assert.equal(await page.locator(".verdict.error").count(), 0);
  await write(page, LIT.replace("PS(V v)", "PS(V v, float3 normal : NORMAL)"));
  await page.locator(".verdict.error").waitFor();
});

test("a notice keeps naming the pipeline in which a file took another's place", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/forward_vs.cso", "dxil/forward_ps.cso");
  await page.getByRole("tab", { name: "Pipeline" }).waitFor();
  await drop(page, file("lit.hlsl", LIT));
  await press(page, "Link its stages");
  await page.getByRole("tabpanel").getByText("Pipeline 2").waitFor();
  await told(page, "takes the place of forward_vs.cso in pipeline 1");
});

test("changes outlive a reload, are compared with the dropped text, and can be taken back", async (t) => {
  const page = await opened(t, LIT);
  await write(page, LIT.replace("float2 size", "float size"));
  assert.equal(await offsetOf(page, "eye"), 4);
  await reload(page);
  assert.equal(await offsetOf(page, "eye"), 4);
  assert.equal(await page.locator(".sidebar li").count(), 1);
  await openTab(page, "Compare");
  await page.getByRole("tabpanel").getByText(/eye/).first().waitFor();
  await page.goBack();
  await page.getByRole("tabpanel", { name: "Overview" }).waitFor();
  assert.match(await textOf(page), /float size/);
  await press(page, "Revert");
  await page.locator(".cm-line", { hasText: "float2 size" }).waitFor();
  assert.equal(await offsetOf(page, "eye"), 16);
});

test("a link carries the text, and changes no file of whoever follows it", async (t) => {
  const page = await opened(t, FRAME, { permissions: ["clipboard-read", "clipboard-write"] });
  const text = FRAME.replace("size;", "size; // 100% & <more> é");
  await write(page, text);
  await press(page, "Copy link");
  await page.getByText("Copied").waitFor();
  const { hash, search } = new URL(await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(search, "");
  await page.waitForURL((url) => url.hash === hash);
  const fresh = await openApp(t, { query: hash });
  await field(fresh).waitFor();
  assert.equal(await textOf(fresh), text);
  const other = await opened(t, "cbuffer Mine { float mine; };");
  await other.evaluate((hash) => (location.hash = hash), hash);
  await cell(other, "eye").waitFor();
  await other.locator(".sidebar .file").first().click();
  await cell(other, "mine").waitFor();
  const cut = await openApp(t, { query: hash.slice(0, -9) });
  assert.match(await cut.getByRole("alert").textContent(), /cut off/);
  await cell(await openApp(t, { query: `#hlsl=${encodeURIComponent(FRAME)}` }), "eye").waitFor();
});

test("HLSL that is pasted on the page opens, and in the editor it is only text", async (t) => {
  const page = await openApp(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.evaluate(() => navigator.clipboard.writeText("struct A { float2 a; float3 b; };"));
  await page.keyboard.press("Control+V");
  assert.equal(await offsetOf(page, "b"), 16);
  await page.evaluate((text) => navigator.clipboard.writeText(text), FRAME);
  await field(page).click();
  await page.keyboard.press("Control+A");
  await page.keyboard.press("Control+V");
  await cell(page, "eye").waitFor();
  assert.equal(await page.locator(".sidebar li").count(), 1);
  await page.keyboard.press("Control+Z");
  await cell(page, "b").waitFor();
});

test("without its script, the editor is a plain field", async (t) => {
  const page = await openApp(t);
  await page.route("**/dxlens-editor.js", (route) => route.fulfill({ status: 404 }));
  await press(page, "Write");
  await page.locator("textarea.field").fill(FRAME);
  assert.equal(await offsetOf(page, "eye"), 16);
});

for (const colorScheme of ["light", "dark"]) {
  test(`the editor passes axe-core, fits 360 pixels and lets the focus go, ${colorScheme}`, async (t) => {
    const page = await opened(t, LIT, { colorScheme });
    await cell(page, "eye").click();
    const found = await violations(page, "the editor");
    await page.setViewportSize({ width: 360, height: 640 });
    await write(page, `${LIT}\nUnknown thing;`);
    await page.getByText("Out of date").waitFor();
    assert.deepEqual([...found, ...(await violations(page, "a broken text")), ...(await clipped(page))], []);
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.keyboard.type("// ");
    await page.getByText("Out of date").waitFor({ state: "detached" });
    // The selection follows the cursor, and the page does not follow the selection.
    const top = await page.evaluate(() => scrollY);
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("ArrowUp");
    await page.locator(".cell[aria-pressed=true]").first().waitFor();
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    assert.equal(await page.evaluate(() => scrollY), top);
  });
}

test("the element reads its text or its src, and fetches no editor", async (t) => {
  const { page, requests } = await openHost(
    t,
    `<dx-lens id="a" loading="eager" view="signatures" entry="PS" profile="ps_6_0" defines="USE_FOG">${LIT}</dx-lens>
     <dx-lens id="b" loading="eager" view="buffers">
       struct Light { float3 light; float2 fade; };
       StructuredBuffer<Light> lights; Texture2D<unorm float4> map;
     </dx-lens>
     <dx-lens id="c" loading="eager" view="signatures" entry="ForwardPS" src="/fixtures/src/dxc/forward.hlsl /fixtures/src/dxc/include/brdf.hlsli"></dx-lens>
     <dx-lens id="d" loading="eager" view="pipeline"><script type="text/plain">${LIT.replace("PS(V v)", "PS(float3 n : NORMAL)")}</script></dx-lens>
     <dx-lens loading="eager">Loading…</dx-lens>`,
  );
  assert.deepEqual(await events(page, 4), ["load", "load", "load", "load"]);
  const [a, b, c, d] = [..."abcd"].map((id) => page.locator(`#${id}`));
  assert.deepEqual(await paintedCells(card(a, "Inputs")), ["FOG 1.z", "SV_Position 0.xyzw", "UV 1.xy"]);
  assert.equal(await offsetOf(b, "fade"), 12);
  assert.deepEqual(await paintedCells(card(c, "Inputs")), await listedCells("dxil/forward_ps", "Input"));
  await d.locator(".verdict.error").waitFor();
  await a.evaluate((lens) => (lens.defines = null));
  await cell(a, "FOG0").waitFor({ state: "detached" });
  await b.evaluate((lens, text) => (lens.textContent = text), FRAME);
  assert.equal(await offsetOf(b, "eye"), 16);
  assert.deepEqual(requests.filter((url) => url.includes("editor")), []);
});

test("the element says where a text cannot be read, and when HTML has eaten it", async (t) => {
  const { page } = await openHost(
    t,
    `<dx-lens loading="eager">cbuffer A { flaot a; };</dx-lens><dx-lens loading="eager">cbuffer A { float a; }; bool f(int n) { return 1&&n<n; } Texture2D<float> t;</dx-lens>`,
  );
  const [first, second] = await events(page, 2);
  assert.match(first, /^error: .*line 1, column 13: flaot/);
  assert.match(second, /^error: .*for a tag/);
});

test("an editable element follows the reader, keeps the changes when moved, and keeps keys from its page", async (t) => {
  const source = await readFile(fixture("src/dxc/include/brdf.hlsli"), "utf8");
  const { page } = await openHost(t, `<h1>Renderer</h1><h2>Packing</h2><dx-lens editable view="buffers">${FRAME}</dx-lens>`);
  await page.evaluate(() => addEventListener("keydown", (event) => globalThis.seen.push(event.key)));
  await write(page, `${source}\n${FRAME.replace("float2", "float")}`);
  assert.equal(await offsetOf(page, "eye"), 4);
  assert.deepEqual(await violations(page, "the element"), []);
  await page.evaluate(() => {
    const lens = document.querySelector("dx-lens");
    lens.parentNode.prepend(lens);
    lens.view = "all";
  });
  await page.getByRole("tablist").waitFor();
  assert.equal(await offsetOf(page, "eye"), 4);
  assert.deepEqual(await events(page, 1), ["load"]);
});
