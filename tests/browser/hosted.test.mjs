// The hosted site: its first visit, offline, a new release, and the manual.

import assert from "node:assert/strict";
import { appendFile, cp, mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { violations } from "./axe.mjs";
import { card, openTab } from "./diagrams.mjs";
import { launchChromium } from "./support-browsers.mjs";
import { APP_PATH, DIST, startServer } from "./support-server.mjs";
import { drop, fixture, openApp, reload } from "./support.mjs";

const MANUAL = join(DIST, "manual");

test("a drop is answered before the full build has come, which takes over at the same place", async (t) => {
  const page = await openApp(t);
  let release;
  const held = new Promise((done) => (release = done));
  await page.route("**/dxlens-full.wasm", (route) => held.then(() => route.continue()));
  await page.reload({ waitUntil: "commit" });
  await page.locator("#early-files:enabled").waitFor();
  await drop(page, "dxil/forward_ps.cso", "dxil/forward_vs.cso");
  await page.getByRole("button", { name: "forward_vs.cso", exact: true }).click();
  await openTab(page, "Signatures");
  await card(page, "Outputs").getByRole("button", { name: /^NORMAL/ }).click();
  assert.deepEqual(await violations(page, "the first answer"), []);
  release();
  await page.locator(".sidebar [aria-current]").getByText("forward_vs.cso").waitFor();
  await page.getByRole("tabpanel", { name: "Signatures" }).locator(".details strong").getByText("NORMAL0").waitFor();
  assert.equal(await page.locator(".file").count(), 2);
});

test("the installed app opens the files that it is started with", async (t) => {
  const page = await openApp(t);
  await page.addInitScript(() => {
    const getFile = async () => new File([await (await fetch("/fixtures/dxil/hs_tri.cso")).blob()], "hs_tri.cso");
    Object.defineProperty(globalThis, "launchQueue", { value: { setConsumer: (take) => take({ files: [{ getFile }] }) } });
  });
  await page.reload();
  await page.locator(".sidebar").getByText("hs_tri.cso").waitFor();
});

test("it can be installed, works offline, and a new release replaces the cached one", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "dxlens-hosted-"));
  await cp(DIST, folder, { recursive: true });
  const [server, browser] = [await startServer([[APP_PATH, folder]]), await launchChromium()];
  t.after(() => browser.close().then(() => rm(folder, { recursive: true })).finally(server.close));
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(server.origin + APP_PATH);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  const session = await page.context().newCDPSession(page);
  const { errors, data } = await session.send("Page.getAppManifest");
  assert.deepEqual([errors, Object.values(JSON.parse(data).file_handlers[0].accept).flat().slice(0, 2)], [[], [".cso", ".dxil"]]);

  await appendFile(join(folder, "index.html"), '<p id="new">New</p>');
  await writeFile(join(folder, "sw.js"), (await readFile(join(folder, "sw.js"), "utf8")).replace(/\b[0-9a-f]{16}\b/, "next"));
  await page.reload();
  await page.locator(".welcome").waitFor();
  assert.equal(await page.locator("#new").count(), 0);
  await page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.getRegistration()).update();
    while (!registration.waiting) await new Promise((done) => setTimeout(done, 50));
  });
  await page.reload({ waitUntil: "commit" });
  await page.locator("#new").waitFor();
  await page.locator(".welcome").waitFor();
  assert.deepEqual((await page.evaluate(() => caches.keys())).map((name) => name.split(" ")[1]), ["next"]);

  await rm(join(folder, "index.html"));
  await page.context().setOffline(true);
  server.close();
  await page.reload();
  await page.locator(".welcome").waitFor();
  await drop(page, fixture("versions"));
  await page.getByRole("heading", { name: "8 shaders" }).waitFor();
  await page.goto(`${server.origin}${APP_PATH}manual/guide.html`);
  await page.locator(".cm-content").first().waitFor();
});

test("every link and picture of the manual leads somewhere", async () => {
  const [names, lost] = [await readdir(MANUAL, { recursive: true }), []];
  const read = (name) => readFile(join(MANUAL, name), "utf8");
  for (const name of names.filter((name) => name.endsWith(".html"))) {
    for (const [, link] of (await read(name)).matchAll(/<(?:a|img) (?:href|src)="(?!https?:|\.\.\/)([^"]+)"/g)) {
      const [path, anchor] = link.split("#");
      const isThere = names.includes(join(path || name)) && (!anchor || (await read(path || name)).includes(` id="${anchor}"`));
      if (!isThere) lost.push(`${name}: ${link}`);
    }
  }
  assert.ok(names.includes("guide.html"));
  assert.deepEqual(lost, []);
});

test("the manual's elements are live, and its guide can be edited", async (t) => {
  const app = await openApp(t, { viewport: { width: 360, height: 800 } });
  const [page] = await Promise.all([app.context().waitForEvent("page"), app.getByRole("link", { name: "Manual" }).click()]);
  await page.getByRole("navigation").getByRole("link", { name: "Views" }).click();
  await page.locator("dx-lens[view=signatures]").scrollIntoViewIfNeeded();
  await page.locator("dx-lens[view=signatures] .cell").first().waitFor();
  await page.getByRole("navigation").getByRole("link", { name: "A guide to packing" }).click();
  const lens = page.locator("dx-lens").first();
  await lens.locator(".cm-content").click();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText("cbuffer Mine { float3 mine; };");
  await lens.locator(".cell", { hasText: "mine" }).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.deepEqual((await violations(page, "the guide")).filter((found) => !found.includes("landmark-unique")), []);
});

test("each job of the empty page is one click, and has only the tabs that it needs", async (t) => {
  const page = await openApp(t);
  await page.locator(".welcome").getByRole("button", { name: "Back to HLSL" }).click();
  await page.getByRole("button", { name: "SV_Target", exact: false }).first().waitFor();
  const tabs = await page.getByRole("tab").allTextContents();
  assert.deepEqual(["HLSL", "Source", "Compare"].map((name) => tabs.includes(name)), [true, false, false]);
  for (const step of [() => page.getByRole("button", { name: "Samples" }).click().then(() => page.getByRole("button", { name: "C++ against" }).click()), () => reload(page)]) {
    await step();
    await page.getByText(/exposure is at byte 64/).first().waitFor();
  }
  await page.getByRole("tab", { name: "Compare" }).waitFor();
  // The sample's header is not held against the reader's own shaders.
  await drop(page, { name: "own.cso", bytes: await readFile(fixture("gate/fog_ps.cso")) });
  await page.locator(".sidebar [aria-current]").getByText("own.cso").waitFor();
  assert.equal(await page.getByText(/exposure is at byte 64/).count(), 0);
});
