import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, clipped, facts, openTab, paintedCells } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { drop, fixture, isQuickBuild, openApp } from "./support.mjs";

async function opened(t, shader, tab, options) {
  const page = await openApp(t, options);
  await drop(page, `dxil/${shader}.cso`);
  await openTab(page, tab);
  return page;
}

test("a cbuffer is drawn at the listing's offsets, and fits a phone", async (t) => {
  const page = await opened(t, "ps_cbuffer_layout", "Buffers");
  const buffer = card(page, "Awkward");
  const cells = await paintedCells(buffer);
  for (const cell of ["fitsBeside 0.yzw", "scalars[2] 80.x", "afterArray 80.yz"]) assert.ok(cells.includes(cell), cell);
  assert.ok((await buffer.locator(".cell:has(.unused) b").allTextContents()).includes("neverRead"));

  await buffer.locator(".cell", { hasText: "afterArray" }).click();
  assert.equal((await facts(buffer.locator(".details"))).Offset, "84 (0x54)");
  await page.waitForURL(/select=field:Awkward\.afterArray/);
  await buffer.getByText("C++ struct").click();
  assert.match(await buffer.locator("pre:visible").textContent(), /offsetof\(Awkward, afterArray\) == 84/);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
});

test("a binding leads to its layout", async (t) => {
  const page = await opened(t, "forward_ps", "Bindings");
  await card(page, "Bindings").getByRole("button", { name: "PointLights" }).click();
  await page.getByRole("button", { name: "Show its layout" }).click();
  await card(page, "PointLights").waitFor();
  assert.equal(await page.locator(".buffer").count(), 1);
});

test("a stripped buffer says why it has no fields", async (t) => {
  const page = await opened(t, "ps_strip_reflect", "Buffers");
  assert.match(await page.locator(".card").first().textContent(), /\d+ bytes.*Reflection was stripped/);
});

test("the element shows buffers", async (t) => {
  const data = await readFile(fixture("dxil/ps_cbuffer_packoffset.cso"), "base64");
  const { page } = await openHost(t, `<dx-lens view="buffers" data="${data}"></dx-lens>`);
  assert.ok((await paintedCells(card(page, "Legacy"))).includes("middle 32.zw"));
  if (await isQuickBuild()) return t.skip("the quick build has no lean part that would fetch the structs");
  // Only the full build writes structs.
  await page.getByRole("button", { name: "C++ and Rust structs…" }).first().click();
  assert.match(await page.locator("pre:visible").first().textContent(), /static_assert/);
});
