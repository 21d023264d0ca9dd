// What Embed gives, unedited, on a writer's site that has nothing else.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { card, facts, listedCells, openTab, paintedCells, tableRows } from "./diagrams.mjs";
import { DIST, startServer } from "./support-server.mjs";
import { drop, fixture, openApp } from "./support.mjs";
import { unzip, zip } from "./zip.mjs";

const bytesOf = (path) => readFile(fixture(path));
const selected = async (scope) => (await facts(scope.locator(".details"))).Semantic;

/**
 * Unpacks Embed's zip on a second origin, beside a page with both snippets, and calls `check` for each of the two.
 * Gives the tag, that page, and the zip's files other than dxlens's own.
 */
async function publish(t, app, check) {
  await app.getByRole("button", { name: "Embed" }).click();
  const [tag, iframe] = await Promise.all(["Element", "Iframe"].map((name) => app.getByRole("textbox", { name }).inputValue()));
  const [download] = await Promise.all([app.waitForEvent("download"), app.getByRole("button", { name: "Save the files as a zip" }).click()]);
  await app.keyboard.press("Escape");
  const files = unzip(await readFile(await download.path()));
  const folder = await mkdtemp(join(tmpdir(), "dxlens-site-"));
  const html = `<!doctype html><meta charset="utf-8"><title>A chapter</title>${iframe}${tag}`;
  for (const [path, bytes] of [...files, ["chapter.html", html]]) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes);
  }
  const site = await startServer([["/book/", folder]]);
  const context = await app.context().browser().newContext();
  t.after(async () => {
    await context.close();
    site.close();
    await rm(folder, { recursive: true });
  });
  const faults = [];
  context.on("weberror", (event) => faults.push(event.error().message));
  context.on("request", (request) => request.url().startsWith(site.origin) || faults.push(request.url()));
  context.on("response", (response) => response.ok() || response.url().endsWith("favicon.ico") || faults.push(response.url()));
  const page = await context.newPage();
  await page.goto(`${site.origin}/book/chapter.html`);
  for (const scope of [page, page.frameLocator("iframe")]) await check(scope);
  assert.deepEqual(faults, []);
  return { tag, page, shaders: files.filter(([path]) => !path.startsWith("dxlens/")) };
}

test("a shader from the local server keeps its view and its selection", async (t) => {
  const app = await openApp(t, { query: "?src=/fixtures/dxil/forward_vs.cso&src=/fixtures/dxil/forward_ps.cso#view=signatures&file=1&select=input.3" });
  const { page, shaders } = await publish(t, app, async (scope) => {
    assert.equal(await selected(scope), "NORMAL, index 0");
    assert.equal(await scope.locator(".bar, .tabs").count(), 0);
  });
  assert.deepEqual(shaders.map((file) => file[1]), [await bytesOf("dxil/forward_ps.cso")]);
  assert.equal(await page.locator("iframe").getAttribute("allow"), "clipboard-write");
});

test("a pipeline takes its pasted root signature along, and so do its bindings", async (t) => {
  const app = await openApp(t);
  await drop(app, "dxil/forward_vs.cso", "dxil/forward_ps.cso", "dxil/cs_empty.cso");
  await app.locator(".file", { hasText: "forward_ps" }).click();
  await openTab(app, "Pipeline");
  await app.getByRole("button", { name: "Paste", exact: true }).click();
  await app.getByLabel("Text to open").fill("UAV(u7), CBV(b1)");
  await app.getByRole("button", { name: "Open it" }).click();
  // The embedded root signature binds everything, so only the pasted one gives these faults.
  await app.locator(".verdict", { hasText: "would refuse it" }).waitFor();
  // A view alone has no links to the others.
  const faultsOf = async (scope) => (await scope.locator(".faults").allTextContents()).join().replaceAll("Show", "");
  const faults = await faultsOf(app);
  const { shaders } = await publish(t, app, async (scope) => {
    await scope.locator(".verdict", { hasText: "would refuse it" }).waitFor();
    assert.equal(await faultsOf(scope), faults);
  });
  assert.equal(shaders.length, 3);

  await app.locator(".file", { hasText: "forward_ps" }).click();
  await openTab(app, "Bindings");
  await publish(t, app, async (scope) => {
    const bound = (await tableRows(card(scope, "Bindings"))).filter((row) => row.at(-1) !== "not bound");
    assert.deepEqual(bound.map((row) => row[1]), ["PerObject"]);
  });
});

test("an entry of a zip leaves as that shader alone, whatever its name", async (t) => {
  const app = await openApp(t);
  const entries = [["a/first.cso", await bytesOf("dxil/cs_empty.cso")], ["b & c/wäter #1.cso", await bytesOf("dxil/forward_ps.cso")]];
  await drop(app, { name: "dump.zip", bytes: zip(entries) });
  await app.getByRole("button", { name: "wäter" }).first().click();
  await app.locator(".heading h2", { hasText: "ForwardPS" }).waitFor();
  await openTab(app, "Signatures");
  const check = async (scope) => assert.deepEqual(await paintedCells(card(scope, "Inputs")), await listedCells("dxil/forward_ps", "Input"));
  const { tag, shaders } = await publish(t, app, check);
  assert.match(tag, / data="/);
  assert.deepEqual(shaders.map((file) => file[1]), [entries[1][1]]);

  await app.getByRole("button", { name: "Embed" }).click();
  await app.getByLabel("Put the shader in the tag").uncheck();
  await app.keyboard.press("Escape");
  assert.match((await publish(t, app, check)).tag, /<dx-lens[^>]* src="shaders\//);
});

test("the PDB goes along, also from the one-file app", async (t) => {
  const app = await openApp(t);
  await app.goto(pathToFileURL(join(DIST, "dxlens.html")).href);
  await app.locator("#app > noscript").waitFor({ state: "detached" });
  await drop(app, "dxil/ps_debug_separate.cso", "dxil/ps_debug_separate.pdb");
  await openTab(app, "Source");
  const { shaders } = await publish(t, app, async (scope) => {
    await scope.getByText("SV_Target").first().waitFor();
    // The PDB is attached, and no second shader to choose.
    assert.equal(await scope.getByRole("button", { name: "ps_debug_separate.pdb" }).count(), 0);
  });
  assert.deepEqual(shaders.map(([path]) => extname(path)), [".cso", ".pdb"]);
});

test("two builds of one file keep their order in Compare", async (t) => {
  const app = await openApp(t);
  await drop(app, { name: "water.cso", bytes: await bytesOf("versions/base.cso") });
  await openTab(app, "Overview");
  await drop(app, { name: "water.cso", bytes: await bytesOf("versions/register.cso") });
  await openTab(app, "Compare");
  const changes = await tableRows(card(app, "Changes"));
  await publish(t, app, async (scope) => assert.deepEqual(await tableRows(card(scope, "Changes")), changes));
});

test("HLSL goes in the tag with its flags, and an included file in the zip", async (t) => {
  const app = await openApp(t);
  const main = '#include "light.hlsli"\nStructuredBuffer<Light> Lights : register(t0);\n\nfloat4 PS(float2 uv : UV) : SV_Target { return 0; }';
  const check = async (scope) => {
    assert.deepEqual(await paintedCells(card(scope, "Inputs")), ["UV 0.xy"]);
    await scope.locator(".cell", { hasText: "radiance" }).waitFor();
    await scope.locator(".cm-content").waitFor();
  };
  const light = "struct Light { float3 radiance; };";
  await drop(app, { name: "lit.hlsl", bytes: main }, { name: "light.hlsli", bytes: light });
  assert.equal((await publish(t, app, check)).shaders.length, 2);
  await drop(app, { name: "alone.hlsl", bytes: main.replace(/.*/, light) });
  await app.getByRole("textbox", { name: "Source of alone.hlsl" }).waitFor();
  assert.match((await publish(t, app, check)).tag, /StructuredBuffer&lt;Light>/);
});
