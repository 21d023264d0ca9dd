import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, clipped, facts, listedCells, openTab, paintedCells, tableRows } from "./diagrams.mjs";
import { drop, fixture, openApp } from "./support.mjs";

async function opened(t, shader, options) {
  const page = await openApp(t, options);
  await drop(page, `dxil/${shader}.cso`);
  await page.getByRole("tablist").waitFor();
  return page;
}

async function assertPacked(page, title, shader, heading, stream) {
  const expected = await listedCells(`dxil/${shader}`, heading, stream);
  assert.ok(expected.length > 0);
  assert.deepEqual(await paintedCells(card(page, title)), expected);
}

const state = (page) => facts(page.locator(".status"));

test("a dropped pixel shader is packed and bound as DXC lists it", async (t) => {
  const page = await opened(t, "forward_ps");
  await assertPacked(page, "Inputs", "forward_ps", "Input");
  await assertPacked(page, "Outputs", "forward_ps", "Output");
  assert.deepEqual(await card(page, "Inputs").locator(".cell:has(.unused) b").allTextContents(), ["SV_Position", "INSTANCE0"]);

  const rows = await tableRows(card(page, "Bindings"));
  assert.deepEqual(
    rows.map((row) => row.slice(0, 4).join(" | ")),
    [
      "CBV | PerFrame | b0 | cbuffer",
      "CBV | PerObject | b1 | cbuffer",
      "CBV | PerMaterial | b2 | cbuffer",
      "Sampler | MaterialSampler | s0 | SamplerState",
      "Sampler | ClampSampler | s1 | SamplerState",
      "Sampler | ShadowSampler | s2 | SamplerComparisonState",
      "SRV | PointLights | t1 | StructuredBuffer<PointLight>",
      "SRV | ShadowCascades | t2 | Texture2DArray<float>",
      "SRV | Environment | t3 | TextureCube<float3>",
      "SRV | BrdfLookup | t4 | Texture2D<float2>",
      "SRV | Textures | t0…∞, space1 | Texture2D<float4>[]",
    ],
  );
});

test("a hull shader shows its state and its patch constants", async (t) => {
  const page = await opened(t, "hs_quad");
  await assertPacked(page, "Patch constants", "hs_quad", "Patch Constant");
  const { "Control points": points, Domain, Emits } = await state(page);
  assert.deepEqual([points, Domain, Emits], ["4 in, 16 out", "quad", "triangle_ccw"]);
});

test("each geometry stream has its own diagram", async (t) => {
  const page = await opened(t, "gs_streams");
  for (const stream of [0, 1, 2]) {
    await assertPacked(page, `Outputs, stream ${stream}`, "gs_streams", "Output", `m${stream}:`);
  }
  assert.equal(await card(page, "Inputs").locator(".strip b").textContent(), "SV_PrimitiveID");
});

test("a mesh shader shows vertex and primitive outputs", async (t) => {
  const page = await opened(t, "ms_meshlet");
  await assertPacked(page, "Vertex outputs", "ms_meshlet", "Output");
  await assertPacked(page, "Primitive outputs", "ms_meshlet", "Patch Constant");
  assert.equal((await state(page)).Emits, "at most 64 vertices and 126 triangles");
});

test("a compute shader shows its group and waves, and says why it has no signatures", async (t) => {
  const page = await opened(t, "cs_wave_range");
  const { "Thread group": group, "Wave size": waves, Needs } = await state(page);
  assert.deepEqual([group, waves], ["256 × 1 × 1, 256 in all", "16 to 64 lanes, preferably 32"]);
  assert.match(Needs, /Wave level operations/);
  assert.equal(await page.getByRole("tab", { name: "Signatures" }).count(), 0);
  await page.evaluate(() => (location.hash = "view=signatures"));
  assert.match(await page.locator(".empty").textContent(), /has no signatures/);
});

test("a library lists its entries, and each shows its own state", async (t) => {
  const page = await opened(t, "lib_raytracing");
  assert.equal((await tableRows(card(page, "Entry points"))).length, 7);
  await page.getByRole("button", { name: "Miss", exact: true }).click();
  assert.equal((await state(page))["Hit attributes"], undefined);
  await page.getByLabel("Entry", { exact: true }).selectOption("AlphaTest (any-hit)");
  assert.equal((await state(page))["Hit attributes"], "8 bytes");
});

test("the keyboard alone reaches an element's facts", async (t) => {
  const page = await opened(t, "forward_ps");
  await page.getByRole("tab", { name: "Overview" }).focus();
  for (const key of ["ArrowRight", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const { Semantic, Register, Read } = await facts(page.locator(".details"));
  assert.deepEqual([Semantic, Register, Read], ["VIEWDEPTH, index 0", "v1.w", "w"]);
});

test("bindings filter and sort, and the map shows the gaps", async (t) => {
  const page = await opened(t, "forward_ps");
  await openTab(page, "Bindings");
  await page.getByRole("searchbox").fill("texture2d");
  await page.getByRole("button", { name: "Name" }).click();
  const names = (await tableRows(card(page, "Bindings"))).map((row) => row[1]);
  assert.deepEqual(names, ["BrdfLookup", "ShadowCascades", "Textures"]);
  await page.getByRole("searchbox").fill("t3");
  await page.getByRole("button", { name: "Space", exact: true }).click();
  assert.deepEqual((await tableRows(card(page, "Bindings"))).map((row) => row[1]), ["Environment", "Textures"]);
  const strip = page.getByRole("group", { name: "SRV, space 0" });
  assert.deepEqual(await strip.locator("b").allTextContents(), ["t0", "t1", "t2", "t3", "t4"]);
  assert.equal(await strip.locator(".free b").textContent(), "t0");
});

test("bad files are named with their causes, and open files stay open", async (t) => {
  const page = await opened(t, "forward_ps");
  const whole = await readFile(fixture("dxil/forward_vs.cso"));
  await drop(
    page,
    { name: "empty.cso", bytes: "" },
    { name: "cut.cso", bytes: whole.subarray(0, 20) },
    { name: "vulkan.spv", bytes: Uint8Array.of(3, 2, 0x23, 7, 0, 0, 1, 0) },
  );
  const alert = await page.getByRole("alert").textContent();
  assert.match(alert, /empty\.cso.*empty.*cut\.cso.*truncated.*vulkan\.spv.*SPIR-V/);
  assert.equal(await page.locator(".heading h2").textContent(), "ForwardPS");
});

test("an unsigned shader says that it will not load", async (t) => {
  const page = await opened(t, "forward_ps.old");
  assert.match(await page.locator(".verdict").textContent(), /Unsigned: the runtime will refuse it/);
});

test("a name that looks like markup stays text", async (t) => {
  const page = await openApp(t);
  await drop(page, { name: "&lt;b&gt; '.cso", bytes: await readFile(fixture("dxil/cs_empty.cso")) });
  assert.equal(await page.locator(".file span").textContent(), "&lt;b&gt; '.cso");
});

test("samples and picked files open beside each other", async (t) => {
  const page = await openApp(t);
  await page.locator(".welcome").getByRole("button", { name: "Geometry streams" }).click();
  await page.locator("input[type=file]").first().setInputFiles(fixture("dxil/cs_empty.cso"));
  await page.getByRole("heading", { name: "Nothing" }).waitFor();
  assert.deepEqual(await page.locator(".sidebar li:has(.close) span").allTextContents(), ["gs_streams.cso", "cs_empty.cso"]);
});

test("nothing is clipped at 360 px", async (t) => {
  const page = await openApp(t, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  for (const shader of ["ms_meshlet", "ps_packing", "lib_raytracing"]) {
    await drop(page, `dxil/${shader}.cso`);
    await page.locator(".file[aria-current]", { hasText: shader }).waitFor();
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      assert.deepEqual(await clipped(page), [], `${shader}, ${await tab.textContent()}`);
    }
  }
});

test("inspect() gives the report", async (t) => {
  const page = await openApp(t);
  const report = await page.evaluate(async () => {
    const { inspect } = await import("./api.js");
    return inspect(await (await fetch("/fixtures/dxil/forward_ps.cso")).arrayBuffer());
  });
  assert.deepEqual([report.schema, report.profile, report.digest.state], [1, "ps_6_6", "valid"]);
  assert.equal(report.entries[0].threadGroup, null);
  assert.equal(report.bindings.at(-1).count, null);
});
