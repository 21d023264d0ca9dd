import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { drop, openApp } from "./support.mjs";

async function exported(page, name) {
  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#export").getByRole("button", { name }).click()]);
  return readFile(await download.path(), "utf8");
}

test("a diagram, the tables and the report are saved", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/forward_ps.cso");
  assert.equal(JSON.parse(await exported(page, /^Report/)).profile, "ps_6_6");
  assert.match(await exported(page, /Markdown/), /\| `VIEWDEPTH0` \| `v1\.w` \|/);

  const svg = await exported(page, /^Inputs/);
  assert.ok(svg.includes("VIEWDEPTH0") && !svg.includes("SV_Target"));
  await page.route("**/picture.svg", (route) => route.fulfill({ contentType: "image/svg+xml", body: svg }));
  const width = await page.evaluate(async () => {
    const image = Object.assign(new Image(), { src: "picture.svg" });
    await image.decode();
    return image.naturalWidth;
  });
  assert.equal(width, 760);
});

test("structs are saved in a namespace, as the API gives them", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/forward_ps.cso");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByLabel("Namespace of the structs").fill("class");
  await page.getByRole("alert").getByText("cannot name a namespace in C++").waitFor();
  await page.getByLabel("Namespace of the structs").fill("game::water");
  await page.keyboard.press("Escape");
  const header = await exported(page, /^Structs for C/);
  assert.match(header, /^#ifndef \w+\n#define [^]*namespace game {\nnamespace water {/);
  const [cpp, rust, refusal] = await page.evaluate(async () => {
    const { structs } = await import("./api.js");
    const bytes = await (await fetch("/fixtures/dxil/forward_ps.cso")).arrayBuffer();
    const all = [{ namespace: "game::water" }, { namespace: "water", language: "rust" }, { language: "go" }];
    return Promise.all(all.map((options) => structs(bytes, options).catch((error) => error.message)));
  });
  assert.equal(cpp, header);
  assert.match(rust, /^pub mod water {$/m);
  assert.match(refusal, /"cpp" or "rust"/);
});

test("the API decompiles, and says what it cannot express", async (t) => {
  const page = await openApp(t);
  const calls = [
    ["decompile/idioms"],
    ["decompile/idioms", { diagnostics: true }],
    ["dxil/lib_raytracing", { entry: "Miss" }],
    ["dxil/lib_raytracing", { entry: 0 }],
    ["calls/former"],
    ["calls/former", { diagnostics: true }],
    ["flow/loops_ps50"],
    ["dxbc/rootsig_11"],
    ["dxil/lib_raytracing", { entry: "Absent" }],
    ["decompile/idioms", { index: 1 }],
  ];
  const [text, whole, named, first, marked, reported, older, ...refusals] = await page.evaluate(async (calls) => {
    const { decompile } = await import("./api.js");
    const call = async ([name, options]) => decompile(await (await fetch(`/fixtures/${name}.cso`)).arrayBuffer(), options);
    return Promise.all(calls.map((given) => call(given).catch((error) => ({ refusal: error.message }))));
  }, calls);
  assert.match(text, /^\/\/ dxc -T ps_6_0 -E main[^]*smoothstep\(fade\.x, fade\.y, /);
  assert.deepEqual(whole, { text, diagnostics: [] });
  assert.deepEqual([named, first].map((hlsl) => hlsl.match(/(?<=\[shader\(")\w+/g)), [["miss"], ["anyhit"]]);
  assert.match(marked, /DXLENS_CANNOT_EXPRESS/);
  assert.equal(reported.text, marked);
  assert.deepEqual([reported.diagnostics[0].code, reported.diagnostics[0].severity], ["not-expressed", "error"]);
  assert.match(older, /^\/\/ fxc -T ps_5_0 -E main\n/);
  [/holds no program/, /no entry "Absent"/, /there is no shader 1/].forEach((cause, at) => assert.match(refusals[at].refusal, cause));
});
