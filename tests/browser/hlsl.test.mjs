import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, clipped, facts, openTab } from "./diagrams.mjs";
import { events, openHost } from "./host.mjs";
import { drop, fixture, isQuickBuild, openApp, reload } from "./support.mjs";

const FEEDS = "hlsl/feeds_ps60.cso";
/** The quick build is slow to decompile `uber_ps`. */
const LONG = { timeout: 180_000 };

async function opened(t, tab, ...files) {
  const page = await openApp(t, { viewport: { width: 1440, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] });
  await drop(page, ...files);
  await openTab(page, tab);
  return page;
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const list = (page, name) => page.getByRole("group", { name, exact: true });
const row = (page, name, text, state = "") => list(page, name).locator(`.rows > div${state}`, { hasText: text }).first();
const current = (page, name, text) => row(page, name, text, ".current");

async function saved(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFile(await download.path(), "utf8");
}

async function rename(page, line, name) {
  await row(page, "HLSL", line).locator("code button").first().click();
  await button(page, "Rename").click();
  await page.getByRole("textbox", { name: "New name" }).fill(name);
  await page.keyboard.press("Enter");
}

for (const [file, call, instruction] of [["ps30", "tex2Dlod(Detail", "texldl"], ["ps50", "Detail.SampleLevel(", "sample_l"], ["ps60", "Detail.SampleLevel(", "sampleLevel"]]) {
  test(`a texture of a ${file} leads from Bindings to HLSL to the listing, and back`, async (t) => {
    const page = await opened(t, "Bindings", `flow/loops_${file}.cso`);
    await button(page.getByRole("table"), "Detail").click();
    await button(page, "Show in HLSL").click();
    await current(page, "HLSL", call).locator(".marked", { hasText: "Detail" }).waitFor();
    await current(page, "Listing", instruction).locator(".gutter").click();
    await page.getByText("1 line of HLSL").waitFor();
    await button(current(page, "HLSL", call), "Detail").and(page.locator(".spanned")).click();
    await page.getByText("1 use", { exact: true }).waitFor();
    await button(page, "Detail in Bindings").click();
    await page.locator("tr.selected", { hasText: "Detail" }).waitFor();
  });
}

test("a field and a semantic lead to their views, and a variable to its uses", async (t) => {
  const page = await opened(t, "HLSL", FEEDS);
  await row(page, "HLSL", "albedo.Sample(").locator("code button").first().click();
  await page.getByText("3 uses").waitFor();
  await button(page, "Next").click();
  await current(page, "HLSL", "alphaCutoff <").waitFor();
  await row(page, "Listing", "fsub", ".lit").waitFor();
  await button(current(page, "HLSL", ""), "alphaCutoff").click();
  await button(page, "Material.alphaCutoff in Buffers").click();
  await page.locator(".cell[aria-pressed=true]", { hasText: "alphaCutoff" }).waitFor();
  assert.equal((await facts(page.locator(".details")))["Outputs that depend on it"], "SV_Target0 and SV_Target1");
  await button(page, "Show in HLSL").click();
  await current(page, "HLSL", "alphaCutoff <").waitFor();
  await list(page, "HLSL").press("Home");
  await button(list(page, "HLSL"), "DEPTH").click();
  await button(page, "DEPTH0 in Signatures").click();
  await page.locator(".cell[aria-pressed=true]", { hasText: "DEPTH" }).waitFor();
});

test("an output shows only what feeds it, through a click, a reload and Back", async (t) => {
  const page = await opened(t, "Signatures", FEEDS);
  await page.locator(".cell", { hasText: "SV_Target1" }).click();
  assert.match((await facts(page.locator(".details")))["SV_Target1.g depends on"], /alphaCutoff, steps and stride$/);
  await button(page, "Show what feeds it").click();
  await button(page, ".g").click();
  const sources = list(page, "SV_Target1.g depends on");
  await button(sources, "stride").click();
  await current(page, "HLSL", "stride +").waitFor();
  await reload(page);
  await current(page, "HLSL", "stride +").waitFor();
  assert.deepEqual(await sources.getByRole("button").allTextContents(), ["TEXCOORD0", "Linear", "albedo", "alphaCutoff", "steps", "stride"]);
  assert.doesNotMatch(await list(page, "HLSL").textContent(), /tan\(phase|mask\.|spare/);
  await button(list(page, "Only what feeds an output"), "SV_Target1").click();
  await row(page, "HLSL", "tan(phase").waitFor();
  await page.goBack();
  await sources.waitFor();
});

test("Signatures lights up the inputs of a 5.0 output, for which the file has no table", async (t) => {
  const page = await opened(t, "Signatures", "hlsl/feeds_ps50.cso");
  await page.locator(".cell", { hasText: "SV_Target0" }).click();
  await page.getByText("SV_Target0.a depends on").waitFor();
  assert.deepEqual(await card(page, "Inputs").locator(".cell.related b").allTextContents(), ["TEXCOORD0", "LIGHT0"]);
});

test("names are kept, and are in copies, saved files and exports", async (t) => {
  const page = await opened(t, "HLSL", "hlsl/feeds_ps60_stripped.cso");
  await rename(page, "register(t0)", "albedo map!");
  await row(page, "HLSL", "albedo_map : register(t0)").waitFor();
  await rename(page, "albedo_map.Sample(", "float");
  const line = "float4 float_ = albedo_map.Sample(";
  await row(page, "HLSL", line).waitFor();
  await page.getByRole("button", { name: "Copy the HLSL" }).click();
  await page.getByText("Copied").waitFor();
  const text = await saved(page, button(card(page, "HLSL"), "Save"));
  assert.ok(text.includes(line));
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text);
  await button(page, "Export").click();
  assert.ok((await saved(page, page.getByRole("button", { name: "HLSL tables" }))).includes(text));
  await reload(page);
  await current(page, "HLSL", line).waitFor();
  await page.getByRole("button", { name: /^Call it \w+ again$/ }).click();
  await row(page, "HLSL", line).waitFor({ state: "detached" });
});

test("a name goes with the address and with Embed's tag", async (t) => {
  const page = await opened(t, "HLSL", FEEDS);
  await rename(page, "albedo.Sample(", "texel");
  const line = "float4 texel = albedo.Sample(";
  await row(page, "HLSL", line).waitFor();
  const other = await openApp(t);
  await other.evaluate((hash) => (location.hash = hash), new URL(page.url()).hash);
  await drop(other, FEEDS);
  await row(other, "HLSL", line).waitFor();
  await button(page, "Embed").click();
  await page.getByLabel("Put the shader in the tag").check();
  const tag = (await page.getByRole("textbox", { name: "Element" }).inputValue()).split("\n")[1];
  await row((await openHost(t, tag)).page, "HLSL", line).waitFor();
});

test("Compare finds a changed comparison as HLSL, with the listing a click away", async (t) => {
  for (const [build, instruction] of [["ps60", /fcmp fast ugt/], ["ps50", /\bge r/]]) {
    const page = await opened(t, "Overview", `hlsl/feeds_${build}.cso`);
    await drop(page, { name: `feeds_${build}.cso`, bytes: await readFile(fixture(`hlsl/feeds_${build}_compared.cso`)) });
    await openTab(page, "Compare");
    const code = card(page, "Code");
    await code.getByText("1 line removed, 1 added").waitFor();
    assert.match(await code.locator(".removed").textContent(), /if \(input\.depth < threshold\)/);
    assert.match(await code.locator(".added").textContent(), /if \((input\.depth <= threshold|threshold >= input\.depth)\)/);
    await button(code, "Listing").click();
    await code.locator(".added", { hasText: instruction }).waitFor();
  }
});

test("a worker decompiles uber_ps while the page answers, and few rows are drawn", async (t) => {
  const page = await opened(t, "Overview", "dxil/uber_ps.cso");
  await Promise.all([page.waitForEvent("worker"), page.getByRole("tab", { name: "HLSL" }).click()]);
  await openTab(page, "Bindings");
  await page.getByRole("tab", { name: "HLSL" }).click();
  await list(page, "HLSL").waitFor(LONG);
  const lines = (await saved(page, button(card(page, "HLSL"), "Save"))).trimEnd().split("\n");
  await page.getByRole("searchbox", { name: "Search the HLSL" }).fill(lines.at(-2).trim().toUpperCase());
  await button(list(page, "HLSL"), String(lines.length)).waitFor();
  assert.ok(lines.length > 5000 && (await list(page, "HLSL").locator(".rows > div").count()) < 100);
});

test("real source is offered first, and what is not expressed is said at the top", async (t) => {
  const page = await opened(t, "HLSL", "dxil/ps_debug_separate.cso", "dxil/ps_debug_separate.pdb");
  await list(page, "Reconstruction").getByText("reconstructed from the code").waitFor();
  await button(page, "Show the source").click();
  await page.getByRole("tabpanel", { name: "Source" }).waitFor();
  await drop(page, "calls/former.cso");
  await page.getByText("No source is embedded").waitFor();
  await openTab(page, "HLSL");
  await button(list(page, "Reconstruction"), "Show the first").click();
  await current(page, "HLSL", "DXLENS_CANNOT_EXPRESS").waitFor();
});

test("the element shows a slice from the full build, fits 360 px, and stores no name", async (t) => {
  const tag = `<dx-lens src="/fixtures/dxil/forward_ps_debug.cso" view="hlsl" select="SV_Target1"></dx-lens>`;
  const { page, requests } = await openHost(t, tag, { viewport: { width: 360, height: 800 } });
  assert.deepEqual(await events(page, 1), ["load"]);
  await button(list(page, "SV_Target1 depends on"), "PREVIOUSCLIP0").click();
  assert.ok((await isQuickBuild()) || requests.some((url) => url.endsWith("dxlens-full.wasm")));
  await rename(page, "input.previousclip.z", "drift");
  await row(page, "HLSL", "float2 drift =").waitFor();
  assert.deepEqual([await clipped(page), page.workers()], [[], []]);
  await page.locator("dx-lens").evaluate((old) => old.replaceWith(old.cloneNode()));
  await events(page, 2);
  await button(list(page, "SV_Target1 depends on"), "PREVIOUSCLIP0").click();
  assert.doesNotMatch(await current(page, "HLSL", "input.previousclip.z").textContent(), /drift/);
});

test("the loops of a function of over 100 blocks are drawn, and lead to their code", async (t) => {
  const page = await opened(t, "Code", "flow/many_ps60.cso");
  assert.ok(Number((await facts(list(page, "Program"))).Blocks) > 100);
  await button(page, "Flow graph").click();
  const loops = page.locator(".pan .cell", { hasText: "↻ loop" });
  await loops.nth(1).click();
  await current(page, "Listing", "phi").waitFor();
  assert.deepEqual([await loops.count(), await page.locator(".pan .dashed").count()], [3, 3]);
  await page.getByRole("button", { name: /neighbourhood/ }).click();
  await button(page, "Show the loops").click();
  await loops.and(page.locator("[aria-pressed=true]")).waitFor();
});

test("a member of a ray payload shows only what feeds it, also after a reload", async (t) => {
  const page = await opened(t, "HLSL", "dxil/lib_raytracing.cso");
  await page.getByLabel("Entry").selectOption({ label: "ShadeTriangle (closest-hit)" });
  const outputs = list(page, "Only what feeds an output");
  await button(outputs, "color").click();
  await row(page, "HLSL", "InstanceID()").waitFor();
  await button(outputs, "depth").click();
  await list(page, "depth depends on").waitFor();
  await reload(page);
  await list(page, "depth depends on").waitFor();
  assert.doesNotMatch(await list(page, "HLSL").textContent(), /InstanceID/);
});

test("an element of FXC's array of textures leads from Bindings to the HLSL", async (t) => {
  const page = await opened(t, "Bindings", "dxbc/resources_ps50.cso");
  const element = page.getByRole("table").getByRole("button", { name: /\[\d\]$/ }).last();
  const array = (await element.textContent()).split("[")[0];
  await element.click();
  await button(page, "Show in HLSL").click();
  await current(page, "HLSL", array).waitFor();
});
