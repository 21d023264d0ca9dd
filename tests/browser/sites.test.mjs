// The element in real mdBook and MkDocs Material sites, which `cargo xtask test` builds, and the single-file app.

import assert from "node:assert/strict";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { card, listedCells, paintedCells } from "./diagrams.mjs";
import { DIST } from "./support-server.mjs";
import { drop, openApp } from "./support.mjs";

const inputs = await listedCells("dxil/forward_ps", "Input");
const assertDrawn = async (page) => assert.deepEqual(await paintedCells(card(page, "Inputs")), inputs);
const themed = (page, theme) => page.locator(`.dxlens[data-theme="${theme}"]`).waitFor();

async function visit(t, path) {
  const page = await openApp(t);
  await page.route("**/sitemap.xml", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll("http://127.0.0.1", new URL(page.url()).origin) });
  });
  await page.goto(new URL(path, page.url()).href);
  return page;
}

test("mdBook shows the diagram, and its theme menu is followed", async (t) => {
  const page = await visit(t, "/sites/mdbook/site/packing.html");
  await assertDrawn(page);
  await themed(page, "light");
  await page.getByRole("button", { name: "Change theme" }).click();
  await page.getByRole("menuitem", { name: "Coal" }).click();
  await themed(page, "dark");
});

test("MkDocs Material shows the diagram across instant navigation, and its toggle is followed", async (t) => {
  const page = await visit(t, "/sites/mkdocs/site/");
  await page.waitForLoadState("networkidle");
  await page.evaluate(() => (globalThis.samePage = true));
  const follow = (name) => page.locator(".md-nav--primary").getByRole("link", { name, exact: true }).click();
  await follow("Packing");
  await assertDrawn(page);
  await follow("Start");
  await page.locator("dx-lens").waitFor({ state: "detached" });
  await follow("Packing");
  await assertDrawn(page);
  assert.equal(await page.evaluate(() => globalThis.samePage), true);
  await themed(page, "light");
  await page.getByTitle("Go dark").click();
  await themed(page, "dark");
});

for (const [name, start] of [["mdBook", "/sites/mdbook/site/source.html"], ["MkDocs", "/sites/mkdocs/site/"]]) {
  test(`${name} draws fenced HLSL, and leaves what has no layout`, async (t) => {
    const page = await visit(t, start);
    await page.setViewportSize({ width: 1280, height: 1400 });
    if (name === "MkDocs") await page.locator(".md-nav--primary").getByRole("link", { name: "Source", exact: true }).click();
    assert.deepEqual(await paintedCells(card(page, "Inputs")), ["ID 1.x", "UV 0.xy"]);
    await page.locator(".cell", { hasText: "radiance" }).waitFor();
    await page.locator(".cm-content").click();
    await page.keyboard.press("Control+End");
    // Each of these sites has shortcuts among these keys.
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("float span; ");
    await page.locator(".cell", { hasText: "span" }).waitFor();
    await page.getByText("exposure").scrollIntoViewIfNeeded();
    await page.waitForFunction(() => document.querySelectorAll("dx-lens").length === 2);
    assert.equal(await page.locator("pre:visible:not(dx-lens *)").count(), 3);
  });
}

test("dxlens.html works alone and offline", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "dxlens-"));
  t.after(() => rm(folder, { recursive: true }));
  await copyFile(join(DIST, "dxlens.html"), join(folder, "dxlens.html"));
  const page = await openApp(t);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(join(folder, "dxlens.html")).href);
  await page.locator(".welcome").waitFor();
  await drop(page, "dxil/forward_ps.cso");
  await assertDrawn(page);
  await page.getByRole("button", { name: "Write", exact: true }).click();
  await page.locator(".cm-content").fill("cbuffer Typed { float offline; };");
  await page.locator(".cell", { hasText: "offline" }).waitFor();
});
