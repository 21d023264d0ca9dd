import assert from "node:assert/strict";
import { test } from "node:test";
import { clipped, openTab } from "./diagrams.mjs";
import { drop, openApp, reload } from "./support.mjs";

const file = (name, text) => ({ name, bytes: Buffer.from(text) });
const several = (register) => file("roots.hlsl", `#define Blur "CBV(b5)"\n#define Scene "CBV(b${register})"\n#define Broken "CBV(x)"`);
const choices = (page) => page.getByRole("group", { name: "Root signatures to choose from" });
const choose = (page, name) => choices(page).getByRole("button", { name }).click();
const shows = (page, text) => page.getByLabel("The root signature as HLSL").filter({ hasText: text }).waitFor();

async function paste(page, text) {
  await page.getByRole("button", { name: "Paste", exact: true }).click();
  await page.getByLabel("Text to open").fill(text);
  await page.getByRole("button", { name: "Open it" }).click();
}

test("of several in a dropped file the user chooses, and the choice outlasts a drop and a reload", async (t) => {
  const page = await openApp(t);
  await drop(page, several(1));
  await page.getByText("holds 3 root signatures. Which is meant?").waitFor();
  assert.equal(await page.locator(".file").count(), 0);
  await choose(page, "Broken");
  await page.getByText("line 3, column 21").waitFor();
  await choose(page, "Blur");
  await shows(page, "CBV(b5)");
  await choose(page, "Scene");
  await shows(page, "CBV(b1)");
  await drop(page, several(2));
  await shows(page, "CBV(b2)");
  await page.getByText("Scene is taken.").waitFor();
  assert.equal(await page.locator(".file").count(), 1);
  await reload(page);
  await shows(page, "CBV(b2)");
  await drop(page, several(3));
  await shows(page, "CBV(b3)");
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
  await drop(page, file("roots.hlsl", '#define Blur "CBV(b5)"\n#define Renamed "CBV(b3)"'));
  await page.getByText("Which is meant?").waitFor();
});

test("of several in a paste the user chooses, and the pipeline is checked with that one", async (t) => {
  const page = await openApp(t);
  await drop(page, "faults/stages_vs.cso", "faults/stages_ps.cso");
  await openTab(page, "Pipeline");
  await paste(page, '#define Blur "CBV(b5)"\n#define Scene "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0,)"');
  await choose(page, "Blur");
  await page.locator(".verdict", { hasText: "would refuse it" }).waitFor();
  await choose(page, "Scene");
  await page.locator(".faults", { hasText: "DXC refuses a trailing comma" }).waitFor();
  assert.doesNotMatch(await page.locator(".verdict").textContent(), /would refuse it/);
});

test("an include is found among the dropped files, and one that is missing is told", async (t) => {
  const page = await openApp(t);
  const main = file("main.hlsl", '#include "../shared/Config.hlsli"\n#if SHADOWS\n#define RS "SRV(t9)"\n#else\n#define RS "CBV(b0)"\n#endif\n[RootSignature(RS)] float4 main() : SV_Target { return 0; }');
  const missing = page.getByText(/not found: "..\/shared\/Config.hlsli"/);
  await drop(page, main);
  await shows(page, "CBV(b0)");
  await missing.waitFor();
  await drop(page, file("config.hlsli", "#define SHADOWS 0"));
  await missing.waitFor({ state: "detached" });
  await drop(page, file("config.hlsli", "#define SHADOWS 1"), main);
  await shows(page, "SRV(t9)");
  assert.deepEqual([await page.locator(".file").count(), await page.getByRole("alert").count()], [1, 0]);
  await paste(page, '#include "config.hlsli"\n#if SHADOWS\nUAV(u3)\n#endif');
  await shows(page, "UAV(u3)");
  await page.getByText("dropped earlier: config.hlsli").waitFor();
});

test("a copy of version 1.0 says how to keep it, and a text beyond the limit names that", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/rootsig_full_1_0.cso");
  await shows(page, "-force-rootsig-ver rootsig_1_0");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", `[RootSignature("CBV(b0)")] void main() {}\n// ${"- ".repeat(2_200_000)}`);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await page.getByText("ROOT_TEXT_BYTES").waitFor();
});

test("check() asks which, and takes a name and defines", async (t) => {
  const page = await openApp(t);
  const [asked, ...faults] = await page.evaluate(async () => {
    const { check } = await import("./api.js");
    const files = [await (await fetch("/fixtures/faults/stages_ps.cso")).arrayBuffer(), '#define A "CBV(b5)"\n#define B "CBV(" R ")"'];
    const isUncovered = async (options) => (await check(files, options)).faults.some((fault) => fault.rule === "binding-not-covered");
    return [await check(files).catch((error) => error.message), await isUncovered({ name: "A" }), await isUncovered({ name: "B", defines: ['R="b0"'] })];
  });
  assert.match(asked, /several root signatures: A, B/);
  assert.deepEqual(faults, [true, false]);
});
