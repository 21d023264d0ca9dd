// Files change on disk under the set, with and without a watch.

import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { card, listedCells, openTab, paintedCells, told } from "./diagrams.mjs";
import { folderOf } from "./folder.mjs";
import { DIST } from "./support-server.mjs";
import { drop, fixture, openApp, reload } from "./support.mjs";
import { zip } from "./zip.mjs";

const read = (...paths) => Promise.all(paths.map((path) => readFile(fixture(path))));
const [vs, ps, broken] = await read(...["link_ok/vs", "link_ok/ps", "link_missing_semantic/ps"].map((name) => `pipelines/${name}.cso`));
const [litVs, litPs, hull] = await read("dxil/forward_vs.cso", "dxil/forward_ps.cso", "dxil/hs_tri.cso");
const [separate, itsPdb, slim, slimPdb] = await read(...["separate.cso", "separate.pdb", "slim.cso", "slim.pdb"].map((end) => `dxil/ps_debug_${end}`));

const verdict = (page, text) => page.locator(".verdict", { hasText: text }).waitFor();
const showSet = (page) => page.getByRole("button", { name: /^The set/ }).click();
const search = (page) => page.getByRole("searchbox", { name: "Search the set" });
const withoutHandles = () => delete DataTransferItem.prototype.getAsFileSystemHandle;

/** Waits until the table has just these rows, in any order. */
function rows(page, ...names) {
  const has = (expected) =>
    !document.querySelector("progress") && [...document.querySelectorAll(".set .name .link")].map((link) => link.textContent).sort().join() === expected;
  return page.waitForFunction(has, names.sort().join());
}

async function openRow(page, name) {
  await showSet(page);
  await page.locator(".set").getByRole("button", { name, exact: true }).click();
  await page.getByRole("tab", { name: "Overview" }).waitFor();
}

for (const [how, prepare] of [["its handle", () => {}], ["its entries", withoutHandles]]) {
  test(`a row opens the new build of a file, in a folder read through ${how}`, async (t) => {
    const { out, write } = await folderOf(t, { "ps.cso": ps, "vs.cso": vs });
    const page = await openApp(t);
    await page.evaluate(prepare);
    await drop(page, out);
    await rows(page, "out/ps.cso", "out/vs.cso");
    await write({ "ps.cso": litPs, "vs.cso": null });
    await openRow(page, "out/ps.cso");
    await openTab(page, "Signatures");
    assert.deepEqual(await paintedCells(card(page, "Inputs")), await listedCells("dxil/forward_ps", "Input"));
    await write({ "ps.cso": ps });
    await openRow(page, "out/ps.cso");
    await told(page, "has a new build, 2");
    await showSet(page);
    await page.getByRole("button", { name: "out/vs.cso" }).click();
    await told(page, "no longer on disk");
    await rows(page, "out/ps.cso");
  });

  test(`a folder that is dropped again through ${how} leaves no stale row, and renews what is open`, async (t) => {
    const { out, write } = await folderOf(t, { "ps.cso": ps, "old/vs.cso": vs });
    const page = await openApp(t);
    await page.evaluate(prepare);
    await drop(page, out);
    await openRow(page, "out/ps.cso");
    await write({ "ps.cso": broken, "old/vs.cso": null, "hull.cso": hull });
    await drop(page, out);
    await rows(page, "out/ps.cso", "out/hull.cso");
    await page.getByRole("heading", { name: "2 shaders" }).waitFor();
    await told(page, "has a new build, 2");
  });

  test(`names that Windows reserves are read through ${how}`, async (t) => {
    const { out } = await folderOf(t, { "aux.cso": litPs, "con/vs.cso": vs, "ps.cso": ps });
    const page = await openApp(t);
    await page.evaluate(prepare);
    await drop(page, out);
    await rows(page, "out/aux.cso", "out/con/vs.cso", "out/ps.cso");
    await openRow(page, "out/aux.cso");
    await openTab(page, "Signatures");
    assert.deepEqual(await paintedCells(card(page, "Inputs")), await listedCells("dxil/forward_ps", "Input"));
  });
}

test("the single file reads loose files beside a folder, and says that names may be hidden", async (t) => {
  const { out } = await folderOf(t, { "ps.cso": ps, "aux.cso": vs });
  const page = await openApp(t);
  await page.goto(pathToFileURL(join(DIST, "dxlens.html")).href);
  await page.getByText("Drop a compiled Direct3D shader here").waitFor();
  await drop(page, out, "dxil/hs_tri.cso");
  await page.getByRole("button", { name: "out/ps.cso" }).waitFor();
  await page.getByText("such as aux.cso").or(page.getByRole("button", { name: "out/aux.cso" })).waitFor();
  await openRow(page, "hs_tri.cso");
  assert.deepEqual(await paintedCells(card(page, "Input control point")), await listedCells("dxil/hs_tri", "Input"));
});

test("the set keeps its scroll and its ticks", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil");
  await page.locator(".set .name .link").first().waitFor();
  await page.getByRole("progressbar").waitFor({ state: "detached", timeout: 60_000 });
  const table = page.locator(".set .virtual");
  const top = await page.locator(".set .name .link").first().textContent();
  await table.evaluate((table) => table.scrollTo(0, 700));
  await page.locator(".set").getByRole("button", { name: top, exact: true }).waitFor({ state: "detached" });
  const row = await page.locator(".set .name .link").nth(15).textContent();
  const tick = page.getByRole("checkbox", { name: `Pick ${row} to compare` });
  await tick.check();
  await page.getByText(`Before: ${row}`).waitFor();
  const link = page.getByRole("button", { name: row, exact: true });
  const place = await link.boundingBox();
  assert.ok((await table.evaluate((table) => table.scrollTop)) > 0);
  await link.click();
  await page.getByRole("tab", { name: "Overview" }).waitFor();
  await page.goBack();
  assert.ok(await tick.isChecked());
  assert.deepEqual(await link.boundingBox(), place);
});

test("a view that is slow to draw appears with its address and its scroll", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil");
  await page.getByText(/shaders in \d+ groups? of the same code/).waitFor({ timeout: 60_000 });
  const table = page.locator(".set .virtual");
  await table.evaluate((table) => new Promise((done) => (table.addEventListener("scroll", done), table.scrollTo(0, 100))));
  // By this clock every drawing is slow. What is noted is what the next frame, or the next key, would meet.
  await page.evaluate(() => {
    let now = Date.now();
    Date.now = () => (now += 20);
    globalThis.noted = new Map();
    new MutationObserver(() => {
      const table = document.querySelector(".set .virtual");
      const view = document.querySelector("[role=tabpanel]") ? "shader" : globalThis.noted.has("shader") && table && "set";
      if (view && !globalThis.noted.has(view)) globalThis.noted.set(view, [location.hash.includes("set=1"), table?.scrollTop ?? null]);
    }).observe(document.body, { childList: true, subtree: true });
  });
  await page.locator(".set .name .link").nth(6).click();
  await page.getByRole("tab", { name: "Overview" }).waitFor();
  await showSet(page);
  await table.waitFor();
  assert.deepEqual(await page.evaluate(() => [...globalThis.noted.values()]), [[false, null], [true, 100]]);
});

for (const [how, prepare] of [["its handle", () => {}], ["its entries", withoutHandles]]) {
  test(`a folder's rows come in the order of their names, through ${how}`, async (t) => {
    const names = ["B.cso", "a/y.cso", "a/z.cso", ...Array.from({ length: 8 }, (_, at) => `p${at + 10}.cso`), "q/a.cso"];
    const shaders = await read(...(await readdir(fixture("dxil"))).filter((name) => /^ps_(?!debug).*\.cso$/.test(name)).map((name) => `dxil/${name}`));
    const { out } = await folderOf(t, Object.fromEntries(names.toReversed().map((name, at) => [name, shaders[at]])));
    const page = await openApp(t);
    await page.evaluate(prepare);
    await drop(page, out);
    await rows(page, ...names.map((name) => `out/${name}`));
    assert.deepEqual(await page.locator(".set .name .link").allTextContents(), names.map((name) => `out/${name}`));
  });
}

test("what links with it clears the search, and follows the open shader", async (t) => {
  const { out } = await folderOf(t, { "vs.cso": vs, "ps.cso": ps, "lit_vs.cso": litVs, "lit_ps.cso": litPs });
  const page = await openApp(t);
  await drop(page, out);
  await search(page).fill("lit_ps");
  await rows(page, "out/lit_ps.cso");
  await openRow(page, "out/lit_ps.cso");
  await page.getByRole("button", { name: "What in the set links with it?" }).click();
  await rows(page, "out/lit_vs.cso");
  assert.equal(await search(page).inputValue(), "");
  await openRow(page, "out/lit_vs.cso");
  await showSet(page);
  await page.getByRole("button", { name: "Links with lit_vs.cso" }).waitFor();
  await rows(page, "out/lit_ps.cso");
});

for (const place of ["folder", "archive"]) {
  test(`a PDB in the same ${place} attaches by its hash`, async (t) => {
    const files = { "ps.cso": separate, "ps.pdb": slimPdb, "symbols/1.pdb": itsPdb };
    const page = await openApp(t);
    await drop(page, place === "folder" ? (await folderOf(t, files)).out : { name: "out", bytes: zip(Object.entries(files)) });
    await openRow(page, "out/ps.cso");
    await openTab(page, "Source");
    await page.getByText(/from \S*1\.pdb/).waitFor();
  });
}

test("a rebuilt shader's row brings its rebuilt PDB", async (t) => {
  const { out, write } = await folderOf(t, { "ps.cso": separate, "ps.pdb": itsPdb });
  const page = await openApp(t);
  await drop(page, out);
  await rows(page, "out/ps.cso", `out/ps.pdb @ ${itsPdb.indexOf("DXBC")}`);
  await write({ "ps.cso": slim, "ps.pdb": slimPdb });
  await openRow(page, "out/ps.cso");
  await openTab(page, "Source");
  await page.getByText(/from \S*ps\.pdb/).waitFor();
});

const watches = [
  ["two files", (out) => [join(out, "vs.cso"), join(out, "ps.cso")], () => {}],
  ["a folder", (out) => [out], () => {}],
  ["a folder with no observer", (out) => [out], () => delete globalThis.FileSystemObserver],
];
for (const [what, paths, prepare] of watches) {
  test(`a watch of ${what} takes each rebuild, and no half-written file`, async (t) => {
    const { out, write } = await folderOf(t, { "vs.cso": vs, "ps.cso": ps });
    const isFolder = paths(out).length === 1;
    const page = await openApp(t);
    await page.evaluate(prepare);
    await drop(page, ...paths(out));
    for (const name of isFolder ? ["out/vs.cso", "out/ps.cso"] : []) await openRow(page, name);
    await openTab(page, "Pipeline");
    await verdict(page, "No fault found");
    await page.getByRole("button", { name: "Watch what was dropped" }).click();
    await write({ "ps.cso": broken });
    await verdict(page, "would refuse it");
    await told(page, "has a new build, 2");
    for (const bytes of [ps.subarray(0, ps.length / 2), null]) {
      await page.getByRole("button", { name: "Dismiss" }).click();
      await write({ "ps.cso": bytes });
      await told(page, "What is shown is still build 2");
    }
    await write({ "ps.cso": ps });
    await verdict(page, "No fault found");
    await told(page, "has a new build, 3");
    assert.equal(await page.getByRole("alert").count(), 0);
    if (isFolder) {
      await showSet(page);
      await write({ "new/hull.cso": hull, "vs.cso": null });
      await rows(page, "out/ps.cso", "out/new/hull.cso");
    }
    await reload(page);
    await page.getByText(/nothing is watched any more/i).waitFor();
  });
}

test("the menu watches a picked folder until it is stopped", async (t) => {
  const page = await openApp(t);
  // No test can answer the system's dialog, so it gives a folder of the page's own storage.
  const write = (name, bytes) =>
    page.evaluate(async ([name, bytes]) => {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("out", { create: true });
      const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await stream.write(Uint8Array.from(bytes));
      await stream.close();
      globalThis.showDirectoryPicker = async () => folder;
    }, [name, [...bytes]]);
  await write("vs.cso", vs);
  await write("ps.cso", ps);
  await page.getByRole("button", { name: "Watch", exact: true }).click();
  await page.getByRole("button", { name: "Watch a folder…" }).click();
  await rows(page, "out/vs.cso", "out/ps.cso");
  await write("hull.cso", hull);
  await rows(page, "out/vs.cso", "out/ps.cso", "out/hull.cso");
  await page.getByRole("button", { name: "Stop watching out/" }).click();
  await page.getByRole("region", { name: "Watching" }).waitFor({ state: "detached" });
});
