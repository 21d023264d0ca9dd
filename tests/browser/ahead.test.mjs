// A tag whose view is drawn ahead.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { violations } from "./axe.mjs";
import { openTab } from "./diagrams.mjs";
import { events, openHost } from "./host.mjs";
import { APP_PATH, DIST } from "./support-server.mjs";
import { drop, isQuickBuild, openApp } from "./support.mjs";

/** The tag of each view, without its script. */
async function exported(t, file, ...views) {
  const [app, tags] = [await openApp(t), []];
  await drop(app, file);
  for (const view of views) {
    await openTab(app, view);
    await app.getByRole("button", { name: "Export" }).click();
    const [download] = await Promise.all([app.waitForEvent("download"), app.getByRole("button", { name: `${view} tag` }).click()]);
    tags.push((await readFile(await download.path(), "utf8")).split("\n")[1]);
  }
  return tags;
}

/** Each visible piece of text of each element, with its box. */
const layout = (page) =>
  page.locator("dx-lens").evaluateAll((all) =>
    all.map((lens) => {
      const root = lens.shadowRoot.querySelector(".dxlens") ?? lens.firstElementChild.shadowRoot;
      const top = lens.getBoundingClientRect().top;
      return [...root.querySelectorAll(".card, .cell, .lanes i, td, th, dd, p, summary")].map((each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        return `${each.textContent.slice(0, 60)} ${height ? [x, y - top, width, height].map(Math.round) : ""}`;
      });
    }),
  );

test("it is laid out as the live view is, which nothing loads before an interaction", async (t) => {
  // The quick build is never lean, and has more in Buffers and Root signature.
  const more = (await isQuickBuild()) ? [] : ["Overview", "Signatures", "Buffers", "Root signature"];
  const tags = [...(await exported(t, "dxil/forward_ps.cso", "Bindings", ...more)), ...(await exported(t, "dxil/hs_tri.cso", "Signatures"))];
  for (const width of [1000, 360]) {
    const { page, requests } = await openHost(t, `<h1>Book</h1><h2>Shaders</h2>${tags.join("")}`, { strict: false, viewport: { width, height: 800 } });
    await page.waitForFunction(() => customElements.get("dx-lens"));
    const before = await layout(page);
    assert.ok(before.every((pieces) => pieces.length > 0));
    assert.deepEqual(await violations(page, "drawn ahead"), []);
    assert.deepEqual(requests.filter((url) => url.includes("dxlens-")), []);
    await page.locator("dx-lens").evaluateAll((all) => all.forEach((lens) => lens.click()));
    assert.deepEqual(await events(page, tags.length), tags.map(() => "load"));
    const after = (await layout(page)).flat();
    assert.deepEqual(before.flat().map((piece, at) => [piece, after[at]]).find(([ahead, live]) => ahead !== live), undefined);
    assert.equal(after.length, before.flat().length);
  }
});

test("it reads with scripts off, is small, and answers the first click or key", async (t) => {
  const [tag] = await exported(t, "dxil/forward_ps.cso", "Signatures");
  // As with `--src`. The shader is no part of the budget of an embedded diagram either.
  const bytes = gzipSync(tag.replace(/ data="[^"]*"/, "")).length + gzipSync(await readFile(`${DIST}/dx-lens.js`)).length;
  assert.ok(bytes <= 15_000, `${bytes} bytes`);

  const { page } = await openHost(t, tag, { strict: false });
  const off = await (await page.context().browser().newContext({ javaScriptEnabled: false })).newPage();
  t.after(() => off.context().close());
  await off.route("**/off.html", (route) => route.fulfill({ contentType: "text/html; charset=utf-8", body: tag }));
  await off.goto(new URL(`${APP_PATH}off.html`, page.url()).href);
  await off.getByRole("button", { name: /^NORMAL/ }).waitFor();

  await page.getByRole("button", { name: /^NORMAL/ }).click();
  await page.locator(".details strong").getByText("NORMAL0").waitFor();
  await page.reload();
  for (const key of ["Tab", "Tab"]) await page.keyboard.press(key);
  await events(page, 1);
  await page.keyboard.press("Enter");
  await page.locator(".details").waitFor();
});

test("under a policy that drops its styles, it is drawn anew at once", async (t) => {
  const [tag] = await exported(t, "dxil/forward_ps.cso", "Signatures");
  const { page } = await openHost(t, tag, { expected: /style-src/ });
  assert.deepEqual(await events(page, 1), ["load"]);
});
