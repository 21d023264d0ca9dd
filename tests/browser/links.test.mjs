import assert from "node:assert/strict";
import { test } from "node:test";
import { card, facts, openTab } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { drop, openApp } from "./support.mjs";

const BOTH = "?src=/fixtures/dxil/forward_vs.cso&src=/fixtures/dxil/forward_ps.cso";
const selected = async (scope) => (await facts(scope.locator(".details"))).Semantic;

test("a link restores the file, the view and the selection, and Back works", async (t) => {
  const page = await openApp(t, { query: `${BOTH}#view=signatures&file=1&select=input.3` });
  assert.equal(await selected(page), "NORMAL, index 0");
  await openTab(page, "Bindings");
  await page.waitForURL(/#view=bindings&shader=\/fixtures\/dxil\/forward_ps.cso/);
  await page.goBack();
  await page.getByRole("tab", { name: "Signatures", selected: true }).waitFor();
  assert.equal(await selected(page), "NORMAL, index 0");
});

test("only http and https are fetched, and without credentials", async (t) => {
  const page = await openApp(t);
  await page.context().addCookies([{ name: "secret", value: "1", url: new URL(page.url()).origin }]);
  const request = page.waitForRequest((request) => new URL(request.url()).pathname.endsWith("cs_empty.cso"));
  await page.goto(`${page.url()}?src=data:,DXBC&src=/fixtures/none.cso&src=/fixtures/dxil/cs_empty.cso`);
  assert.equal(await (await request).headerValue("cookie"), null);
  assert.match(await page.getByRole("alert").textContent(), /only http and https.*none\.cso.*status 404/);
  assert.equal(await page.locator(".heading h2").textContent(), "Nothing");
});

test("the Embed button's tag and iframe show what was on screen", async (t) => {
  const app = await openApp(t, { query: `${BOTH}#view=signatures&file=1&select=input.3` });
  await app.getByRole("button", { name: "Embed" }).click();
  const [tag, iframe] = await Promise.all(["Element", "Iframe"].map((name) => app.getByRole("textbox", { name }).inputValue()));
  const { page } = await openHost(t, tag + iframe);
  assert.equal(await selected(page), "NORMAL, index 0");
  const frame = page.frameLocator("iframe");
  assert.equal(await selected(frame), "NORMAL, index 0");
  assert.equal(await frame.locator(".bar, .tabs").count(), 0);
});

test("a dropped shader is inlined, with its entry", async (t) => {
  const app = await openApp(t);
  await drop(app, "dxil/lib_raytracing.cso");
  await card(app, "Entry points").getByRole("button", { name: "Sky" }).click();
  await app.getByRole("button", { name: "Embed" }).click();
  const tag = await app.getByRole("textbox", { name: "Element" }).inputValue();
  assert.match(tag, /entry="Sky" data="RFhCQ/);
  const { page } = await openHost(t, tag);
  assert.equal((await facts(page.locator(".status"))).Parameter, "24 bytes");
});
