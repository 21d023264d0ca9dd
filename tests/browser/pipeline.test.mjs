import assert from "node:assert/strict";
import { test } from "node:test";
import { card, clipped, openTab, tableRows } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { drop, openApp } from "./support.mjs";

const verdict = (scope, text) => scope.locator(".verdict", { hasText: text }).waitFor();

async function paste(page, text) {
  await page.getByRole("button", { name: "Paste" }).click();
  await page.getByLabel("Text to open").fill(text);
  await page.getByRole("button", { name: "Open it" }).click();
}

test("a good pipeline is joined, and its bindings have their root parameters", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/forward_ps.cso", "dxil/forward_vs.cso");
  await openTab(page, "Pipeline");
  await verdict(page, /No fault found\.\s*$/);
  assert.equal(await card(page, "Vertex to pixel").locator(".head").count(), 11);
  await openTab(page, "Bindings");
  assert.ok((await tableRows(card(page, "Bindings"))).every((row) => /^(\d+: |static sampler)/.test(row.at(-1))));
  await openTab(page, "Root signature");
  await card(page, "Descriptor tables").waitFor();
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
});

test("a broken pipeline is marked on its cells, and a file can be left out", async (t) => {
  const page = await openApp(t);
  await drop(page, "pipelines/link_reordered/ps.cso", "pipelines/link_reordered/vs.cso");
  await openTab(page, "Pipeline");
  await verdict(page, "would refuse it");
  assert.match(await page.locator(".faults").first().textContent(), /The vertex shader writes NORMAL0 in register 1, but .* register 2\. .*message 660/);
  assert.deepEqual((await page.locator(".cell.faulty b").allTextContents()).sort(), ["NORMAL0", "NORMAL0", "TEXCOORD0", "TEXCOORD0"]);
  await page.getByRole("group", { name: "Files in the pipeline" }).getByRole("button", { name: "vs.cso" }).click();
  await verdict(page, "in what could be checked");
});

test("a pasted root signature is checked, and a mistake in one has its place", async (t) => {
  const page = await openApp(t);
  await drop(page, "pipelines/root_ok/ps.cso");
  await openTab(page, "Pipeline");
  await page.getByText("bindings not checked").waitFor();
  await paste(page, "CBV(b0),\nSRV(x0)");
  await page.getByText("line 2, column 5").waitFor();
  await paste(page, '#define RS "CBV(b0), UAV(u7)"');
  await verdict(page, "would refuse it");
  await openTab(page, "Root signature");
  assert.equal((await tableRows(card(page, "Parameters")))[1].at(-1), "no open stage");
});

test("the element checks a good and a broken pipeline with the small build", async (t) => {
  const tag = (id, view, ...files) => `<dx-lens id="${id}" loading="eager" view="${view}" src="${files.map((file) => `/fixtures/pipelines/${id}/${file}.cso`).join(" ")}"></dx-lens>`;
  const body = tag("link_ok", "pipeline", "vs", "ps") + tag("root_deny_flag", "pipeline", "ps", "rs") + tag("root_ok", "root-signature", "rs");
  const { page, requests } = await openHost(t, body);
  await verdict(page.locator("#link_ok"), "No fault found");
  await verdict(page.locator("#root_deny_flag"), "would refuse it");
  await card(page.locator("#root_ok"), "Parameters").waitFor();
  assert.ok(!requests.some((url) => url.includes("full")));
});

test("check() takes bytes and text", async (t) => {
  const page = await openApp(t);
  const result = await page.evaluate(async () => {
    const { check } = await import("./api.js");
    return check([await (await fetch("/fixtures/pipelines/root_ok/ps.cso")).arrayBuffer(), "CBV(b0)"]);
  });
  assert.deepEqual([result.schema, result.faults[0].rule, result.faults[0].messageId], [1, "binding-not-covered", 690]);
});
