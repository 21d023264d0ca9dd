import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, facts, openTab, tableRows } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { APP_PATH } from "./support-server.mjs";
import { drop, fixture, openApp } from "./support.mjs";
import { zip } from "./zip.mjs";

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

test("a dropped shader is inlined, with its entry", async (t) => {
  const app = await openApp(t);
  await drop(app, "dxil/lib_raytracing.cso");
  await card(app, "Entry points").getByRole("button", { name: "Sky" }).click();
  await app.getByRole("button", { name: "Embed" }).click();
  const tag = await app.getByRole("textbox", { name: "Element" }).inputValue();
  assert.match(tag, /entry="Sky" data="RFhCQ/);
  const { page } = await openHost(t, tag.replace(/^<script.*/, ""));
  assert.equal((await facts(page.locator(".status"))).Parameter, "24 bytes");
});

// What follows is spelled as version 0.1.0 wrote it.

const urls = (...names) => names.map((name) => `/fixtures/${name}.cso`);
const query = (...names) => urls(...names).map((url) => `src=${encodeURIComponent(url)}`).join("&");
const verdict = (text) => (scope) => scope.locator(".verdict", { hasText: text }).waitFor();
const hasFact = (where, name, value) => async (scope) => assert.equal((await facts(scope.locator(where)))[name], value);
const isBaseBefore = async (scope) => assert.match(await scope.getByLabel("Before", { exact: true }).locator(":checked").textContent(), /base\.cso/);
const STAGES = ["pipelines/link_ok/vs", "pipelines/link_missing_semantic/ps", "pipelines/link_ok/ps"];

for (const [files, fragment, check] of [
  [["dxil/forward_ps"], "bindings&select=binding.1", hasFact(".details", "Register", "b1")],
  // A second file with the same name and bytes had no position.
  [["pipelines/link_ok/vs", "pipelines/link_missing_semantic/vs", "dxil/forward_ps"], "view=signatures&file=1&select=input.4", hasFact(".details", "Semantic", "FOG, index 0")],
  [["dxil/forward_ps"], "view=buffers&structs=1", (scope) => scope.getByText("static_assert").first().waitFor()],
  [STAGES, "view=pipeline&pipeline=3", verdict("would refuse it")],
  [STAGES, "view=pipeline&pipeline=5", verdict("No fault found")],
  [["versions/code", "versions/register", "versions/base"], "view=compare&file=2&with=1", isBaseBefore],
]) {
  test(`a link of 0.1.0 opens as it did: #${fragment}`, async (t) => check(await openApp(t, { query: `?${query(...files)}#${fragment}` })));
}

for (const [files, view, select, check] of [
  [["dxil/forward_ps"], "signatures", "input.3", hasFact(".details", "Semantic", "NORMAL, index 0")],
  [STAGES.slice(0, 2), "pipeline", "", verdict("would refuse it")],
  [["versions/base", "versions/register"], "compare", "", isBaseBefore],
]) {
  test(`a tag and an iframe of 0.1.0 open as they did: ${view}`, async (t) => {
    const tag = `<dx-lens view="${view}"${select && ` select="${select}"`} src="${urls(...files).join(" ")}"></dx-lens>`;
    const address = `${APP_PATH}index.html?${query(...files)}&embed#view=${view}${select && `&select=${select}`}`;
    const { page } = await openHost(t, `<iframe src="${address.replaceAll("&", "&amp;")}" width="100%" height="560" loading="lazy"></iframe>${tag}`);
    for (const scope of [page, page.frameLocator("iframe")]) await check(scope);
  });
}

test("a tag and an iframe of 0.1.0 pick a shader of a zip by its index", async (t) => {
  const body = zip(await Promise.all(["cs_empty.cso", "forward_ps.cso"].map(async (name) => [name, await readFile(fixture(`dxil/${name}`))])));
  const prepare = (page) => page.route("**/docs/dump.zip", (route) => route.fulfill({ body }));
  const iframe = `<iframe src="${APP_PATH}index.html?src=%2Fdocs%2Fdump.zip&amp;index=1&amp;embed#view=bindings"></iframe>`;
  const { page } = await openHost(t, `${iframe}<dx-lens view="bindings" index="1" src="dump.zip"></dx-lens>`, { prepare });
  for (const scope of [page, page.frameLocator("iframe")]) assert.equal((await tableRows(card(scope, "Bindings"))).length, 11);
});
