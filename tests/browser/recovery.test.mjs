// The WebAssembly and the worker fail, and the page goes on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { card, openTab } from "./diagrams.mjs";
import { events, openHost } from "./host.mjs";
import { drop, openApp } from "./support.mjs";

/** The traps below reach the page as uncaught errors. */
const expected = /unreachable/;

/** Makes the page refuse to make a card, `times` times. The WebAssembly panics on that, and traps. */
function sabotage(page, times = 1) {
  return page.evaluate((times) => {
    const { cloneNode } = Node.prototype;
    Node.prototype.cloneNode = function (deep) {
      if (this.localName === "section" && times-- > 0) throw new Error("refused");
      return cloneNode.call(this, deep);
    };
  }, times);
}

test("after a trap the app says so, and has its files again", async (t) => {
  const page = await openApp(t, { expected });
  await drop(page, "dxil/forward_ps.cso", "dxil/hs_tri.cso");
  await openTab(page, "Buffers");
  await sabotage(page);
  await page.getByRole("tab", { name: "Container" }).click();
  await page.getByRole("alert").getByText("dxlens failed and has started again").waitFor();
  await openTab(page, "Signatures");
  await card(page, "Inputs").waitFor();
  assert.deepEqual(await page.locator(".file span").allTextContents(), ["forward_ps.cso", "hs_tri.cso"]);
  await drop(page, "dxil/cs_empty.cso");
  await page.locator(".file").nth(2).waitFor();
});

test("files that make it trap each time are closed, and others open", async (t) => {
  const page = await openApp(t, { expected });
  await drop(page, "dxil/forward_ps.cso");
  // It starts again in this view, whose cards make it trap once more.
  await card(page, "Build").waitFor();
  await sabotage(page, 2);
  await page.getByRole("tab", { name: "Container" }).click();
  await page.locator("main:has(.welcome)").getByText("dxlens failed").waitFor();
  await drop(page, "dxil/cs_empty.cso");
  await page.locator(".verdict").waitFor();
});

test("a worker that does not start is named, and the next drop has a new one", async (t) => {
  const page = await openApp(t);
  await page.route("**/worker.js", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await drop(page, "versions");
  await page.locator(".set .error").getByText("Drop them again").waitFor();
  await drop(page, "versions");
  await page.getByRole("heading", { name: "8 shaders" }).waitFor();
});

test("a trap in the worker costs one file", async (t) => {
  const page = await openApp(t);
  // The WebAssembly takes a file's bytes through `set`.
  const trap = `Uint8Array.prototype.set = () => { delete Uint8Array.prototype.set; throw new WebAssembly.RuntimeError("trapped"); };`;
  await page.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${await response.text()}\n${trap}` });
  });
  await drop(page, "pipelines/link_reordered");
  await page.locator(".set .error").getByText("trapped").waitFor();
  await page.getByRole("heading", { name: "1 shader" }).waitFor();
});

test("after a trap in one element, it says so and all of them work", async (t) => {
  const tag = (name) => `<dx-lens id="${name}" src="/fixtures/dxil/${name}.cso" loading="eager"></dx-lens>`;
  const { page } = await openHost(t, tag("hs_tri") + tag("forward_vs"), { expected });
  await events(page, 2);
  const [failed, other] = [page.locator("#hs_tri"), page.locator("#forward_vs")];
  await openTab(other, "Bindings");
  await sabotage(page);
  await failed.getByRole("tab", { name: "Signatures" }).click();
  await failed.getByText("dxlens failed, and has started again.").waitFor();
  assert.equal(await other.getByRole("tab", { selected: true }).textContent(), "Bindings");
  for (const element of [failed, other]) {
    await openTab(element, "Signatures");
    await element.locator(".grid").first().waitFor();
  }
  assert.equal(await other.getByRole("alert").count(), 0);
});
