// Edit, rebuild, drop again.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, clipped, openTab, tableRows, told } from "./diagrams.mjs";
import { drop, fixture, openApp, reload } from "./support.mjs";
import { zip } from "./zip.mjs";

const [VS, PS, BROKEN] = ["link_ok/vs", "link_ok/ps", "link_missing_semantic/ps"].map((name) => `pipelines/${name}.cso`);
const named = async (name, path) => ({ name, bytes: await readFile(fixture(path)) });
const verdict = (page, text) => page.locator(".verdict", { hasText: text }).waitFor();
const onScreen = (page, name) => page.locator(".file[aria-current] span").getByText(name, { exact: true }).waitFor();
const ticks = (page) => page.getByRole("group", { name: "Files in the pipeline" });
const ticked = async (page) => (await ticks(page).getByRole("button", { pressed: true }).allTextContents()).map((text) => text.match(/^(pasted \d|\S+)/)[0]);
const lastColumn = async (page) => (await tableRows(card(page, "Bindings"))).map((row) => row.at(-1));

async function paste(page, text) {
  await page.getByRole("button", { name: "Paste", exact: true }).click();
  // The box has the focus, and nothing of the last paste.
  await page.keyboard.insertText(text);
  assert.equal(await page.getByLabel("Text to open").inputValue(), text);
  await page.getByRole("button", { name: "Open it" }).click();
}

test("a rebuild under the same name changes the verdict, each time", async (t) => {
  const page = await openApp(t);
  await drop(page, VS, PS);
  await openTab(page, "Pipeline");
  for (const round of [0, 2]) {
    await verdict(page, "No fault found");
    await drop(page, VS, BROKEN);
    await verdict(page, "would refuse it");
    await told(page, `has a new build, ${round + 2}`);
    await drop(page, PS);
  }
  await told(page, "has a new build, 5");
  assert.deepEqual(await page.locator(".file span").allTextContents(), ["vs.cso", "ps.cso"]);

  // In another view, the notice gives the verdict.
  await openTab(page, "Signatures");
  await drop(page, BROKEN);
  await told(page, "Direct3D 12 would refuse it");
  await drop(page, { name: "ps.cso", bytes: "" });
  await told(page, "What is shown is still build 6");
});

test("the last paste is the root signature in every view", async (t) => {
  const page = await openApp(t);
  await drop(page, "pipelines/root_ok/ps.cso");
  await openTab(page, "Bindings");
  await paste(page, "UAV(u7)");
  await card(page, "Bindings").getByText("not bound").first().waitFor();
  await paste(page, "CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 8)), StaticSampler(s0)");
  await told(page, "takes the place of");
  assert.ok(!(await lastColumn(page)).includes("not bound"));
  await openTab(page, "Pipeline");
  assert.deepEqual(await ticked(page), ["ps.cso", "pasted 2"]);
  await verdict(page, "No fault found");
  await ticks(page).getByRole("button", { name: "pasted 1" }).click();
  await verdict(page, "would refuse it");
  assert.deepEqual(await ticked(page), ["ps.cso", "pasted 1"]);
});

test("Compare has the older build as Before, and swaps", async (t) => {
  const page = await openApp(t);
  await drop(page, await named("water.cso", "versions/base.cso"));
  await onScreen(page, "water.cso");
  await drop(page, await named("water.cso", "versions/register.cso"));
  await told(page, "would break the calling program");
  await openTab(page, "Compare");
  const chosen = (side) => page.getByLabel(side, { exact: true }).locator(":checked").textContent();
  assert.match(await chosen("Before"), /^water\.cso, build 1 · \d\d:\d\d:\d\d · [\da-f]{8}$/);
  const [first] = await tableRows(card(page, "Changes"));
  await page.getByRole("button", { name: "Swap" }).click();
  await page.waitForURL(/after-build=1/);
  assert.match(await chosen("Before"), /build 2/);
  assert.deepEqual((await tableRows(card(page, "Changes")))[0].slice(-2), first.slice(-2).reverse());
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
});

test("a rebuild that changes only a constant says so, and a stripped one says what was not compared", async (t) => {
  const page = await openApp(t);
  await drop(page, await named("surface.cso", "changes/surface50.cso"));
  await onScreen(page, "surface.cso");
  await drop(page, await named("surface.cso", "changes/surface50_digit.cso"));
  await told(page, "The interface is the same. The code differs.");
  await drop(page, await named("surface.cso", "changes/surface50_grown_stripped.cso"));
  await told(page, "Not compared: resource names and buffer layouts.");
  await openTab(page, "Compare");
  await verdict(page, "Reflection was stripped from the second file");
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
});

test("a root signature counts only where it is embedded or in the pipeline", async (t) => {
  const page = await openApp(t);
  await drop(page, "d3d9/skinning_vs30.cso", "dxil/cs_counters.cso", "dxil/forward_ps.cso", "dxil/rootsig_empty.cso");
  await openTab(page, "Bindings");
  for (const name of ["skinning_vs30.cso", "cs_counters.cso"]) {
    await page.locator(".file", { hasText: name }).click();
    await onScreen(page, name);
    assert.equal(await page.getByRole("columnheader", { name: "Root parameter" }).count(), 0);
  }
  await page.locator(".file", { hasText: "forward_ps" }).click();
  await page.getByRole("group", { name: "The pipeline" }).getByText("rootsig_empty.cso").waitFor();
  assert.deepEqual(new Set(await lastColumn(page)), new Set(["not bound"]));
  await openTab(page, "Root signature");
  await card(page, "The pipeline's root signature, in place of the embedded one").getByText("0 of 64 DWORDs").waitFor();
});

test("ticks and builds survive a drop, Reload and Back, until they are cleared", async (t) => {
  const page = await openApp(t);
  await drop(page, VS, PS, "pipelines/root_ok/rs.cso");
  await onScreen(page, "vs.cso");
  await page.goBack();
  await page.locator(".file").nth(2).waitFor();
  await openTab(page, "Pipeline");
  await ticks(page).getByRole("button", { name: "rs.cso" }).click();
  await drop(page, BROKEN);
  await verdict(page, "would refuse it");
  await reload(page);
  await told(page, "has kept your workspace: 3 files");
  await verdict(page, "would refuse it");
  assert.deepEqual(await ticked(page), ["vs.cso", "ps.cso"]);
  await page.getByRole("group", { name: "Earlier builds" }).getByText("Build 1").waitFor();

  await page.getByRole("button", { name: "Clear it" }).click();
  await told(page, "Closed 3 files");
  await reload(page);
  await page.locator(".welcome").waitFor();
  assert.equal(await page.locator(".file").count(), 0);
});

test("two tabs keep their own files, and an iframe stores nothing", async (t) => {
  const page = await openApp(t);
  const address = page.url();
  await drop(page, VS);
  await onScreen(page, "vs.cso");
  await reload(page);
  const other = await page.context().newPage();
  await other.goto(`${address}?src=/fixtures/dxil/cs_empty.cso&embed`);
  await other.getByRole("tablist").waitFor();
  await other.goto(address);
  await onScreen(other, "vs.cso");
  await drop(other, PS);
  await onScreen(other, "ps.cso");
  await reload(other);
  await other.locator(".file").first().waitFor();
  assert.deepEqual(await other.locator(".file span").allTextContents(), ["vs.cso", "ps.cso"]);
  await reload(page);
  await onScreen(page, "vs.cso");
  assert.equal(await page.locator(".file").count(), 1);
});

test("a full storage costs only the saving, and brings back no older build", async (t) => {
  const page = await openApp(t);
  await drop(page, VS, PS);
  await openTab(page, "Pipeline");
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("It is full.", "QuotaExceededError");
    };
  });
  await drop(page, BROKEN);
  await verdict(page, "would refuse it");
  await page.getByText(/Not kept.*QuotaExceededError/).waitFor();
  await reload(page);
  await page.getByText("which is not open").waitFor();
});

test("a refused storage costs only the saving", async (t) => {
  const page = await openApp(t);
  await page.addInitScript(() => Object.defineProperty(globalThis, "indexedDB", { get: () => void new URL("refused") }));
  await page.reload();
  await page.locator(".welcome").waitFor();
  await drop(page, PS);
  await onScreen(page, "ps.cso");
  await page.getByText("Not kept").waitFor();
});

test("Back to a closed file says so, and closing can be undone", async (t) => {
  const page = await openApp(t);
  await drop(page, VS, PS);
  await openTab(page, "Pipeline");
  await page.getByRole("button", { name: "Close vs.cso" }).click();
  await onScreen(page, "ps.cso");
  await page.getByRole("button", { name: "Undo" }).click();
  await onScreen(page, "vs.cso");
  assert.deepEqual(await ticked(page), ["vs.cso", "ps.cso"]);
  await page.getByRole("button", { name: "Close vs.cso" }).click();
  await onScreen(page, "ps.cso");
  await page.goBack();
  await page.getByText("vs.cso, which was closed").waitFor();
  assert.equal(await page.getByRole("tablist").count(), 0);
  await page.getByRole("button", { name: "Reopen it" }).click();
  await onScreen(page, "vs.cso");
});

test("a position from another visit shows no other shader", async (t) => {
  const page = await openApp(t, { query: "?src=/fixtures/dxil/cs_empty.cso#view=code&file=1" });
  await page.getByText("which is not open").waitFor();
  assert.equal(await page.getByRole("tablist").count(), 0);
});

test("a link names a sample, or an entry of a zip", async (t) => {
  const first = await openApp(t);
  await first.locator(".welcome").getByRole("button", { name: "A broken pipeline" }).click();
  await first.waitForURL(/shader=/);
  await verdict(await openApp(t, { query: new URL(first.url()).hash }), "would refuse it");

  const page = await openApp(t);
  const entries = [["a/main.cso", VS], ["b/main.cso", "dxil/cs_empty.cso"]];
  const body = zip(await Promise.all(entries.map(async ([path, file]) => [path, await readFile(fixture(file))])));
  await page.route("**/dump.zip", (route) => route.fulfill({ body }));
  await page.goto(`${page.url()}?src=dump.zip#shader=dump.zip/b/main.cso`);
  await page.getByRole("heading", { name: "Nothing" }).waitFor();
  await page.locator(".file", { hasText: "2 shaders" }).waitFor();
});

test("a drop while the app is starting is not lost", async (t) => {
  const page = await openApp(t);
  const asked = new Promise((done) => page.route("**/dxlens-full.wasm", done));
  await page.reload({ waitUntil: "commit" });
  const route = await asked;
  await drop(page, PS);
  await route.continue();
  await onScreen(page, "ps.cso");
});

test("the error for a bad drop is in sight on a scrolled page", async (t) => {
  const page = await openApp(t, { viewport: { width: 900, height: 400 } });
  await drop(page, "dxil/forward_ps.cso");
  await card(page, "Build").scrollIntoViewIfNeeded();
  await drop(page, { name: "empty.cso", bytes: "" });
  const { y, height } = await page.getByRole("alert").boundingBox();
  assert.ok((await page.evaluate(() => scrollY)) > 400 && y >= 0 && y + height <= 400);
});
