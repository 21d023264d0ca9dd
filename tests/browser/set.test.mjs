// Archives, folders, packs and pasted text, and the table that they fill.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdir, mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { card, clipped, facts, listedCells, openTab, paintedCells, tableRows } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { DIST, FIXTURES } from "./support-server.mjs";
import { drop, fixture, openApp } from "./support.mjs";
import { zip } from "./zip.mjs";

const read = (path) => readFile(fixture(path));
const [vs, ps, hs, header] = await Promise.all(["forward_vs.cso", "forward_ps.cso", "hs_tri.cso", "ps_header.h"].map((name) => read(`dxil/${name}`)));
const dump = {
  name: "dump.zip",
  bytes: zip([
    ["lit/vs.cso", vs],
    ["lit/ps.cso", ps],
    ["again/ps.cso", ps],
    ["cut.cso", hs.subarray(0, 20)],
    ["hull.cso", hs],
    ["blit.h", header],
    ["readme.txt", Buffer.from("Open these with care.")],
  ]),
};

/** The names in the table, once it has `count` rows. */
async function names(page, count) {
  await page.getByRole("status").filter({ hasText: new RegExp(`^${count} rows?$`) }).waitFor();
  return page.locator(".set .name .link").allTextContents();
}

function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

test("a zip becomes a table with identical shaders grouped, and a row opens its shader", async (t) => {
  const page = await openApp(t);
  await drop(page, dump);
  const expected = ["lit/vs.cso", "lit/ps.cso", "cut.cso", "hull.cso", "blit.h › g_solidPixelShader"];
  assert.deepEqual(await names(page, 5), expected.map((name) => `dump.zip/${name}`));
  await page.getByText("4 distinct · 1 with an error · 1 other file held no shader").waitFor();
  assert.match(await page.locator(".set .error").textContent(), /truncated/);
  await page.getByRole("button", { name: "2 identical" }).click();
  await card(page, "Identical shaders").getByRole("button", { name: "again/ps.cso" }).click();
  await openTab(page, "Signatures");
  assert.deepEqual(await paintedCells(card(page, "Inputs")), await listedCells("dxil/forward_ps", "Input"));

  await page.getByRole("button", { name: "What in the set links with it?" }).click();
  assert.deepEqual(await names(page, 1), ["dump.zip/lit/vs.cso"]);
});

test("a hash from a listing or from Overview finds its shader in a folder", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/gs_sprites.cso");
  const build = await facts(card(page, "Build"));
  const shown = ["Digest", "DXC hash", "PDB name", "vkd3d-proton", "3Dmigoto"].map((label) => build[label].replace("Copy", ""));
  const listed = /shader hash: (\w+)/.exec(await read("dxil/gs_sprites.listing.txt"))[1];
  await drop(page, "dxil");
  await page.locator(".set .name .link").first().waitFor();
  await page.getByRole("progressbar").waitFor({ state: "detached", timeout: 60_000 });
  const search = page.getByRole("searchbox", { name: "Search the set" });
  for (const hash of [listed, `; shader hash: ${listed}`, ...shown]) {
    await search.fill("no such word");
    await names(page, 0);
    await search.fill(hash);
    assert.deepEqual(await names(page, 1), ["dxil/gs_sprites.cso"], hash);
  }

  const hulls = (await readdir(fixture("dxil"))).filter((name) => /^hs_.*\.cso$/.test(name));
  await search.fill("");
  await page.getByRole("button", { name: `hull ${hulls.length}` }).click();
  await page.getByRole("button", { name: "Name" }).click();
  await page.getByRole("button", { name: "Name ↑" }).waitFor();
  assert.deepEqual(await names(page, hulls.length), hulls.sort().map((name) => `dxil/${name}`));
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as CSV" }).click();
  const lines = (await readFile(await (await saving).path(), "utf8")).trim().split("\n");
  assert.deepEqual(lines.slice(1).map((line) => line.split(",")[0]), hulls.map((name) => `dxil/${name}`));
});

test("a field's path and a hash without its zero find a shader, and the CSV keeps that hash as text", async (t) => {
  const page = await openApp(t);
  await drop(page, { name: "0e98191024107211", bytes: ps }, "versions");
  const search = page.getByRole("searchbox", { name: "Search the set" });
  await names(page, 9);
  for (const words of ["PerFrame.cameraPosition", "failed to compile 0xe98191024107211."]) {
    await search.fill("PerObject.cameraPosition");
    await names(page, 0);
    await search.fill(words);
    assert.deepEqual(await names(page, 1), ["0e98191024107211"], words);
  }
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as CSV" }).click();
  assert.match(await readFile(await (await saving).path(), "utf8"), /\n'0e98191024107211,/);
});

for (const [how, prepare] of [["its handle", () => {}], ["its entries", () => delete DataTransferItem.prototype.getAsFileSystemHandle]]) {
  test(`a folder is read through ${how}, and a shader in a zip deep in it opens`, async (t) => {
    const folder = await mkdtemp(join(tmpdir(), "dxlens-"));
    t.after(() => rm(folder, { recursive: true }));
    await mkdir(join(folder, "game", "data"), { recursive: true });
    await writeFile(join(folder, "game", "data", dump.name), dump.bytes);
    const page = await openApp(t);
    await page.evaluate(prepare);
    await drop(page, join(folder, "game"));
    assert.equal((await names(page, 5))[3], "game/data/dump.zip/hull.cso");
    await page.getByRole("button", { name: "hull.cso" }).click();
    assert.deepEqual(await paintedCells(card(page, "Input control point")), await listedCells("dxil/hs_tri", "Input"));
  });
}

test("a pasted array, base64 or hex opens, and a wrong paste loses nothing", async (t) => {
  const page = await openApp(t);
  for (const [text, shader] of [[header.toString(), "ps_header"], [ps.toString("base64"), "forward_ps"], [vs.toString("hex"), "forward_vs"]]) {
    const before = await page.locator(".sidebar li").count();
    await paste(page, text);
    await page.locator(".sidebar li").nth(before).waitFor();
    await openTab(page, "Signatures");
    assert.deepEqual(await paintedCells(card(page, "Outputs")), await listedCells(`dxil/${shader}`, "Output"));
  }
  await paste(page, "Remember to buy milk.");
  assert.match(await page.getByRole("alert").textContent(), /did not open/);
  assert.equal(await page.locator(".sidebar li").count(), 3);
});

test("two picked shaders are compared, on the diagrams and in the code", async (t) => {
  const page = await openApp(t);
  await drop(page, "versions");
  await names(page, 8);
  for (const name of ["base", "packing"]) await page.getByRole("checkbox", { name: `${name}.cso` }).check();
  await page.getByRole("button", { name: "Compare the two picked" }).click();
  const breaking = (await tableRows(card(page, "Changes"))).filter(([effect]) => effect.includes("breaks"));
  assert.deepEqual(breaking.map((row) => row.slice(1)), [["inputs.TEXCOORD0.register", "1.xy", "1.zw"], ["inputs.FLOW0", "–", "float2 at 1.xy"]]);
  assert.deepEqual(await paintedCells(card(page, "Inputs, after")), ["FLOW 1.xy", "SV_Position 0.xyzw", "TEXCOORD 1.zw"]);
  assert.match(await card(page, "Inputs, after").locator(".cell", { hasText: "TEXCOORD" }).textContent(), /moved/);
  await card(page, "Code").getByRole("button", { name: "Listing" }).click();
  await card(page, "Code").getByRole("checkbox").waitFor();
  assert.match(await card(page, "Code").locator(".added").first().textContent(), /loadInput.f32\(i32 4, i32 2/);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
});

test("a large pack can be cancelled, and the rows so far stay and open", async (t) => {
  const page = await openApp(t);
  await drop(page, { name: "game.pak", bytes: Buffer.concat(Array(20_000).fill(ps)) });
  await page.locator(".set .name .link").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("cancelled, so there may be more").waitFor();
  await page.locator(".set .name .link").click();
  await openTab(page, "Bindings");
  assert.equal((await tableRows(card(page, "Bindings"))).length, 11);
});

test("the single file indexes a zip from file://", async (t) => {
  const page = await openApp(t);
  await page.goto(pathToFileURL(join(DIST, "dxlens.html")).href);
  await page.getByText("Drop a compiled Direct3D shader here").waitFor();
  await drop(page, dump);
  assert.equal((await names(page, 5))[0], "dump.zip/lit/vs.cso");
});

test("a link and the element open a header, and one shader of an effect", async (t) => {
  const expected = await listedCells("dxil/ps_header", "Output");
  const app = await openApp(t, { query: "?src=/fixtures/dxil/ps_header.h#view=signatures" });
  assert.deepEqual(await paintedCells(card(app, "Outputs")), expected);
  const tags = `<dx-lens src="/fixtures/dxil/ps_header.h" view="signatures"></dx-lens>
    <dx-lens id="effect" src="/fixtures/d3d9/pulse_fx20.cso" index="1" view="overview" loading="eager"></dx-lens>`;
  const { page } = await openHost(t, tags);
  assert.deepEqual(await paintedCells(card(page.locator("dx-lens").first(), "Outputs")), expected);
  // In the file, the pixel shader's version token comes before the vertex shader's.
  const effect = await readFile(join(FIXTURES, "d3d9/pulse_fx20.cso"));
  assert.ok(effect.indexOf("0002ffff", 0, "hex") < effect.indexOf("0002feff", 0, "hex"));
  await page.locator("#effect").getByText("vs_2_0").first().waitFor();
});

test("a large pack is shared among workers, and its rows keep their order", async (t) => {
  const page = await openApp(t);
  await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  // Each has another digest, and so a row of its own.
  const shaders = Array.from({ length: 200 }, (_, at) => Buffer.concat([hs.subarray(0, 4), Buffer.from([at, 9]), hs.subarray(6), Buffer.alloc(48_000)]));
  let workers = 0;
  page.on("worker", () => workers++);
  await drop(page, { name: "game.pak", bytes: Buffer.concat([Buffer.from("PACK"), ...shaders]) });
  await names(page, 200);
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as CSV" }).click();
  const lines = (await readFile(await (await saving).path(), "utf8")).trim().split("\n").slice(1);
  assert.deepEqual(lines.map((line) => line.split(",")[0]), shaders.map((own, at) => `game.pak @ ${4 + at * own.length}`));
  assert.ok(workers >= 3);
  await page.getByRole("searchbox", { name: "Search the set" }).fill(`${4 + 150 * shaders[0].length}`);
  await names(page, 1);
  await page.locator(".set .name .link").click();
  await page.locator(".verdict").waitFor();
});
