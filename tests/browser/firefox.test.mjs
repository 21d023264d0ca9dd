// The main flows in Firefox. Playwright drives only its own build of it, so these use Puppeteer.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { listedCells, readCells } from "./diagrams.mjs";
import { browsers } from "./support-find.mjs";
import { APP_PATH, DIST, startServer } from "./support-server.mjs";
import { fixture } from "./support.mjs";
import { zip } from "./zip.mjs";

describe("in Firefox", { skip: !browsers.firefox && "Firefox is not installed, and DXLENS_FIREFOX is not set" }, () => {
  let browser, server, scratch;
  before(async () => {
    [server, scratch] = [await startServer(), await mkdtemp(join(tmpdir(), "dxlens-"))];
    browser = await puppeteer.launch({ browser: "firefox", executablePath: browsers.firefox, timeout: 120_000, defaultViewport: { width: 1280, height: 800 } });
    const entries = await Promise.all(["base", "register"].map(async (name) => [`${name}.cso`, await readFile(fixture(`versions/${name}.cso`))]));
    await writeFile(join(scratch, "dump.zip"), zip(entries));
  });
  after(async () => {
    server.close();
    await browser?.close();
    await rm(scratch, { recursive: true });
  });

  /** Opens the app, and picks files in it. The test fails if the page throws. */
  async function open(t, url, ...files) {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error.message));
    t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
    await page.goto(url ?? server.origin + APP_PATH);
    await (await page.waitForSelector("#open")).uploadFile(...files.map(fixture));
    return page;
  }
  const text = (page, words, within = "body") =>
    page.waitForFunction((words, within) => document.querySelector(within)?.textContent.includes(words), { polling: 50 }, words, within);
  const click = (page, selector) => page.locator(selector).click();
  const tab = (page, name) => click(page, `[role=tab]::-p-text(${name})`);
  const cells = async (page, selector) => (await page.waitForSelector(selector)).evaluate(readCells);

  test("a shader is packed as DXC lists it, and every view draws", async (t) => {
    const page = await open(t, null, "dxil/forward_ps_debug.cso");
    await tab(page, "Signatures");
    assert.deepEqual(await cells(page, "[data-title=Inputs] .grid"), await listedCells("dxil/forward_ps_debug", "Input"));
    const views = { Bindings: "ShadowCascades", Buffers: "cameraPosition", "Root signature": "Descriptor tables", Code: "dx.op.", Source: "forward.hlsl", Container: "ILDB" };
    for (const [view, words] of Object.entries(views)) {
      await tab(page, view);
      await text(page, words, `[role=tabpanel][aria-label="${view}"]`);
    }
  });

  test("a broken pipeline names its fault", async (t) => {
    const page = await open(t, null, "pipelines/link_reordered/vs.cso", "pipelines/link_reordered/ps.cso");
    await tab(page, "Pipeline");
    await text(page, "message 660");
  });

  for (const [where, url] of [["the site", null], ["the single file", pathToFileURL(join(DIST, "dxlens.html")).href]]) {
    test(`${where} indexes a zip, and compares two of its shaders`, async (t) => {
      const page = await open(t, url, join(scratch, "dump.zip"));
      await text(page, "2 rows");
      for (const name of ["base", "register"]) await click(page, `[aria-label="Pick dump.zip/${name}.cso to compare"]`);
      await click(page, "::-p-text(Compare the two picked)");
      await page.waitForSelector(".verdict.error");
    });
  }

  test("the element draws a diagram under the strict policy", async (t) => {
    const page = await open(t, null, "dxil/cs_empty.cso");
    await page.evaluate(() => {
      const element = Object.assign(document.createElement("dx-lens"), { src: "/fixtures/dxil/hs_tri.cso", view: "signatures" });
      document.body.replaceChildren(element, Object.assign(document.createElement("script"), { src: "dx-lens.js" }));
    });
    await page.waitForFunction(() => document.querySelector("dx-lens").shadowRoot?.querySelector(".grid"));
    assert.deepEqual(await cells(page, "dx-lens >>> .grid"), await listedCells("dxil/hs_tri", "Input"));
  });
});
