// Dependencies, libraries, work graphs and source.

import assert from "node:assert/strict";
import { test } from "node:test";
import { card, facts, openTab, tableRows } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { drop, openApp } from "./support.mjs";

test("an output lights up the inputs that feed it, and the other way round", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/hs_viewid.cso");
  const [inputs, outputs] = [card(page, "Input control point"), card(page, "Output control point")];
  await outputs.locator(".cell", { hasText: "TEXCOORD0" }).click();
  assert.equal((await facts(outputs.locator(".details")))["Computed from"], "TEXCOORD0, SV_ViewID");
  assert.deepEqual(await page.locator(".related b").allTextContents(), ["TEXCOORD0"]);
  await inputs.locator(".cell", { hasText: "SH0" }).click();
  await outputs.locator(".related", { hasText: "SH0" }).waitFor();
});

test("a library shows its subobjects, and which bindings an entry uses", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/lib_raytracing.cso");
  await card(page, "Entry points").getByRole("button", { name: "Generate" }).click();
  await page.getByRole("heading", { name: "Generate" }).waitFor();
  const used = (await tableRows(card(page, "Bindings"))).filter((row) => row.at(-1) === "uses it");
  assert.deepEqual(used.map((row) => row[1]), ["Camera", "Scene", "Image"]);
  const subobjects = await tableRows(card(page, "Subobjects"));
  assert.deepEqual(subobjects[3], ["Foliage", "HitGroup", "Triangle: any hit AlphaTest, closest hit ShadeTriangle"]);
});

test("the element draws a work graph, and a node in it picks its entry", async (t) => {
  const { page } = await openHost(t, '<dx-lens view="overview" src="/fixtures/dxil/lib_work_graph.cso"></dx-lens>');
  await card(page, "Work graph").getByRole("button", { name: "Shade[2]" }).click();
  await page.locator(".status").getByText("coalescing").waitFor();
  assert.equal(await page.locator(".graph .head").count(), 3);
});

test("a PDB that is dropped later supplies the source", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/ps_debug_slim.cso");
  await openTab(page, "Source");
  await page.getByText("The source is in this shader's PDB, ps_debug_slim.pdb").waitFor();
  await drop(page, "dxil/ps_debug_slim.pdb");
  await page.getByText("from ps_debug_slim.pdb").waitFor();
  await page.getByRole("button", { name: "tonemap.hlsli" }).click();
  await page.getByText("float3 Compress(float3 color, float white)").waitFor();
});

test("the element shows source, with its defines", async (t) => {
  const { page } = await openHost(t, '<dx-lens view="source" src="/fixtures/dxil/ps_debug_embedded.cso"></dx-lens>');
  assert.match((await facts(card(page, "Compiled with"))).Defines, /^WHITE=6\.5/);
});

test("only the row of an array that is never read is hatched", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxbc/terrain_ds50.cso");
  const cell = card(page, "Patch constants").locator(".cell", { hasText: "SV_InsideTessFactor" });
  const [whole, hatched] = [await cell.boundingBox(), await cell.locator(".unused").boundingBox()];
  assert.ok(Math.abs(hatched.y - whole.y - whole.height / 2) < 3 && Math.abs(hatched.height - whole.height / 2) < 3);
  await cell.click();
  assert.equal((await facts(card(page, "Patch constants").locator(".details"))).Read, "vpc4.x, vpc5 never");
});

test("the element loads the full build to follow a library's calls", async (t) => {
  const { page } = await openHost(t, '<dx-lens src="/fixtures/calls/helpers.cso" view="bindings" entry="Deep"></dx-lens>');
  await page.getByText("uses it", { exact: true }).first().waitFor();
  assert.equal(await page.getByText("uses it", { exact: true }).count(), 2);
});
