// The program's side in the Pipeline view. Expected offsets follow HLSL's packing rules and MSVC's.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { violations } from "./axe.mjs";
import { card, clipped, openTab } from "./diagrams.mjs";
import { drop, fixture, openApp, reload } from "./support.mjs";

const file = (name, bytes) => ({ name, bytes });
const verdict = (page, text) => page.getByRole("group", { name: "Verdict" }).locator(".verdict", { hasText: text }).waitFor();
const findings = (page) => page.getByRole("group", { name: "Verdict" });
const switches = (page) => page.getByRole("group", { name: "The program's files" });
const [WRONG, FINE] = ["would read other data", "No fault found"];

const SHADER = file(
  "lit.hlsl",
  `cbuffer Frame : register(b0) { float4x4 viewProjection; float2 jitter; float3 eye; float time; float4 tint; };
float4 main(float3 position : POSITION, float2 uv : TEXCOORD) : SV_Position { return tint; }`,
);
const header = (padding = "") => `#pragma once
#include <DirectXMath.h>
using namespace DirectX;

struct Frame
{
    XMFLOAT4X4 viewProjection;
    XMFLOAT2 jitter;${padding}
    XMFLOAT3 eye;
    float time;
    XMFLOAT4 tint;
};
`;
const PADDING = " float pad[2];";

async function paste(page, text) {
  await page.getByRole("button", { name: "Paste" }).click();
  await page.getByLabel("Text to open").fill(text);
  await page.getByRole("button", { name: "Open it" }).click();
}

async function openForm(page) {
  if ((await page.locator(".setup").getAttribute("open")) === null) await page.locator(".setup summary").press("Enter");
}

test("a wrong struct is drawn, and its correction passes when it is pasted", async (t) => {
  const page = await openApp(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await drop(page, SHADER, file("engine.h", header()));
  await verdict(page, WRONG);
  const pair = card(page, "Frame against Frame");
  assert.match(await pair.locator(".verdict").textContent(), /engine\.h:9.* eye is at byte 72, but the shader reads eye at 80/);
  const marked = pair.locator(".cell", { hasText: "first:" });
  assert.deepEqual(await marked.locator(".fault").allTextContents(), ["✕ first: lies at 72", "✕ first: read at 80"]);
  const [member, field] = await Promise.all([0, 1].map((at) => marked.nth(at).boundingBox()));
  assert.ok(field.x < member.x && field.y > member.y, "the shader is on the left, and has eye a row later");
  assert.deepEqual(await violations(page, "a wrong struct"), []);

  await page.getByRole("button", { name: "Export" }).click();
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: /^Frame against Frame/ }).click()]);
  assert.match(await readFile(await saved.path(), "utf8"), /<svg[^]*first: read at 80/);

  await page.setViewportSize({ width: 360, height: 700 });
  await openForm(page);
  assert.deepEqual([await clipped(page), await violations(page, "at 360 px")], [[], []]);
  await page.getByRole("button", { name: "Copy the corrected struct" }).press("Enter");
  await page.getByRole("button", { name: "Copied the corrected struct" }).waitFor();
  await page.keyboard.press("ControlOrMeta+V");
  await verdict(page, FINE);
  await pair.getByText("no field diverges").waitFor();
  await page.getByText("Make the same change in your own file").waitFor();

  await reload(page, "pad");
  await verdict(page, FINE);
  assert.match(await switches(page).textContent(), /^engine\.h C\+\+ · changed here$/);
  await drop(page, file("engine.h", header()));
  await verdict(page, WRONG);
  await drop(page, file("engine.h", header(PADDING)));
  await verdict(page, FINE);
  assert.match(await switches(page).textContent(), /^engine\.h C\+\+ · build 3$/);
});

test("a header waits for its shader, includes a later drop, and can be left out and closed", async (t) => {
  const page = await openApp(t);
  await drop(page, file("engine.h", '#include "math/vectors.h"\nstruct Frame { float viewProjection[16]; V2 jitter; V3 eye; float time; float tint[4]; };'));
  await page.getByText("is open, with 1 struct").waitFor();
  await drop(page, SHADER);
  await openTab(page, "Pipeline");
  await page.getByLabel("What is V2?").waitFor();
  await drop(page, file("vectors.h", "struct V2 { float x, y; };\nstruct V3 { float x, y, z; };"));
  await verdict(page, WRONG);
  await switches(page).getByRole("button", { name: "engine.h" }).press("Space");
  await verdict(page, FINE);
  await switches(page).getByRole("button", { name: "engine.h" }).press("Space");
  await verdict(page, WRONG);
  await drop(page, file("engine.h", header()));
  await page.getByText("engine.h:9").first().waitFor();
  await page.getByRole("button", { name: "Close engine.h" }).click();
  await verdict(page, FINE);
  await page.getByRole("button", { name: "Undo" }).click();
  await verdict(page, WRONG);
});

test("an unknown type is asked for, and the answer is kept", async (t) => {
  const page = await openApp(t);
  const source = "#[repr(C)]\npub struct Frame { view_projection: [f32; 16], jitter: [f32; 2], eye: Point, time: f32, tint: [f32; 4] }\n";
  await drop(page, SHADER, file("frame.rs", source));
  const field = page.getByLabel("What is Point?");
  await field.fill("three");
  await field.press("Enter");
  await page.getByRole("alert").filter({ hasText: "three is no type" }).waitFor();
  assert.deepEqual(await violations(page, "a question"), []);
  await field.fill("float3");
  await field.press("Enter");
  await verdict(page, WRONG);
  await reload(page, "Point=float3");
  await verdict(page, WRONG);
  assert.equal(await field.inputValue(), "float3");
  await paste(page, await page.getByRole("group", { name: "the corrected struct" }).textContent());
  await card(page, "Frame against Frame").getByText("no field diverges").waitFor();
  await field.fill("");
  await field.press("Enter");
  await card(page, "Frame against Frame").waitFor({ state: "detached" });
});

test("the struct and the layout are chosen, and a root signature built with calls is named", async (t) => {
  const page = await openApp(t);
  const element = (name, format, offset) => `{ "${name}", 0, DXGI_FORMAT_${format}, 0, ${offset}, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0 }`;
  const source = `${header(PADDING)}
struct Old { XMFLOAT4X4 viewProjection; XMFLOAT2 jitter; XMFLOAT3 eye; };
D3D12_INPUT_ELEMENT_DESC textured[] = { ${element("POSITION", "R32G32B32_FLOAT", 0)}, ${element("TEXCOORD", "R32G32_FLOAT", 12)} };
D3D12_INPUT_ELEMENT_DESC bare[] = { ${element("POSITION", "R32G32B32_FLOAT", 0)} };
void build() { CD3DX12_ROOT_SIGNATURE_DESC desc; D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, &error); }`;
  await drop(page, SHADER, file("renderer.cpp", source));
  await verdict(page, FINE);
  await page.getByRole("group", { name: "the lines that save the root signature" }).waitFor();
  await openForm(page);
  await page.getByLabel("Struct for Frame").selectOption("Old");
  await card(page, "Old against Frame").locator(".verdict").waitFor();
  await page.getByLabel("Input layout", { exact: true }).and(page.locator("select")).selectOption("bare");
  await verdict(page, "would refuse it");
  await reload(page, "Old=Frame");
  await card(page, "Old against Frame").waitFor();
  // Choices that the next build has no use for do not keep it from being checked.
  await drop(page, file("renderer.cpp", header()));
  await card(page, "Frame against Frame").locator(".verdict").waitFor();
  assert.match(await findings(page).textContent(), /there is no struct Old/);
  await openForm(page);
  await page.getByRole("button", { name: "Reset these choices" }).click();
  await findings(page).getByText("there is no struct Old").waitFor({ state: "detached" });
});

test("the state comes from a file, and the form goes before it", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/forward_vs.cso", "dxil/forward_ps.cso", file("opaque.toml", 'rtv = ["R8G8B8A8_UNORM"]\ntopology = "patch"'));
  await verdict(page, "would refuse it");
  assert.match(await findings(page).textContent(), /opaque\.toml:2/);
  await openForm(page);
  await page.getByRole("combobox", { name: "Topology" }).selectOption("triangle");
  await findings(page).getByText("opaque.toml:2").waitFor({ state: "detached" });
  await page.getByRole("combobox", { name: "Target 1" }).selectOption("R16G16_FLOAT");
  await page.getByRole("combobox", { name: "Depth" }).focus();
  await page.keyboard.press("ArrowDown");
  const summary = "targets R8G8B8A8_UNORM, R16G16_FLOAT · depth none · triangle";
  await page.getByText(summary).waitFor();
  assert.deepEqual(await violations(page, "the form"), []);
  await drop(page, file("opaque.toml", 'dsv = "D32"'));
  await page.getByRole("alert").filter({ hasText: /Did you mean D32_FLOAT[^]*still build 1/ }).waitFor();
  await reload(page, "none");
  await page.getByText(summary).waitFor();
});

test("a header that HLSL and C++ share serves both, and follows the editor", async (t) => {
  const page = await openApp(t);
  const shared = (padding) => `#ifdef __cplusplus
typedef DirectX::XMFLOAT2 float2; typedef DirectX::XMFLOAT3 float3;
#endif
struct Light { float2 fade;${padding} float3 colour; };`;
  const shader = file("lit.hlsl", '#include "shared.h"\nConstantBuffer<Light> light : register(b0);\nfloat4 main() : SV_Target { return light.colour.x; }');
  await drop(page, shader, file("shared.h", shared("")));
  await openTab(page, "Pipeline");
  await verdict(page, WRONG);
  await drop(page, file("shared.h", shared(" float2 gap;")));
  await verdict(page, FINE);
  assert.equal(await card(page, "Light against light").locator(".cell:not(.free)", { hasText: "gap" }).count(), 2);
  await page.getByRole("button", { name: "shared.h", exact: true }).click();
  await page.locator(".cm-content", { hasText: "__cplusplus" }).click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(shared(""));
  await verdict(page, WRONG);
});

test("a header in a dropped folder opens with what it includes, and follows a second drop", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "dxlens-program-"));
  t.after(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, "src"));
  await writeFile(join(folder, "src/renderer.cpp"), '#include "engine.h"\n');
  await writeFile(join(folder, "src/engine.h"), header());
  for (const name of ["forward_vs.cso", "forward_ps.cso"]) await writeFile(join(folder, name), await readFile(fixture(`dxil/${name}`)));
  const page = await openApp(t);
  await drop(page, SHADER);
  await page.getByRole("tab", { name: "Pipeline" }).waitFor();
  await drop(page, folder);
  await card(page, "The program's files").getByRole("button", { name: "renderer.cpp" }).click();
  await verdict(page, WRONG);
  await writeFile(join(folder, "src/engine.h"), header(PADDING));
  await drop(page, folder);
  await page.getByText("has a new build, 2").waitFor();
  await page.getByRole("button", { name: "See the check" }).click();
  await card(page, "Frame against Frame").getByText("no field diverges").waitFor();
});
