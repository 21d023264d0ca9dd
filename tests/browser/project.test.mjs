// A whole project in the page: two builds, dxlens.toml, cost, and the small edits.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { card, facts } from "./diagrams.mjs";
import { drop, fixture, openApp, reload } from "./support.mjs";

const read = (name) => readFile(fixture(`${name}.cso`));
const PROJECT = `[[pipeline]]
shaders = ["out/{m}_vs.cso", "out/{m}_ps*.cso"]
headers = "src/frame.h"
rtv = "R8G8B8A8_UNORM"

[[budget]]
shaders = "out/*_ps*.cso"
max = { arithmetic = 5 }
`;

async function write(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), contents);
  }
}

/** Two materials, built as `lit` or, with one more field, as `fog`. */
async function build(folder, kind) {
  for (const stage of ["vs", "ps", "ps_tinted"]) {
    const bytes = await read(`gate/${kind}_${stage}`);
    await write(folder, { [`out/rock_${stage}.cso`]: bytes, [`out/sand_${stage}.cso`]: bytes });
  }
}

async function folderFor(t) {
  const folder = await mkdtemp(join(tmpdir(), "dxlens-project-"));
  t.after(() => rm(folder, { recursive: true }));
  await build(join(folder, "game"), "lit");
  return join(folder, "game");
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await download.path());
}

test("a rebuilt folder is compared by cause, and its project is checked again", async (t) => {
  const [page, folder] = await Promise.all([openApp(t), folderFor(t)]);
  await write(folder, {
    "dxlens.toml": PROJECT,
    "src/frame.h": '#include "math.h"\nstruct PerFrame {\n  Matrix view;\n  float exposure;\n  float tint[3];\n};\n',
    "src/math.h": "struct Matrix { float m[16]; };\n",
  });
  await drop(page, folder);
  const project = card(page, "Project");
  await project.getByText("4 pipelines checked, and 4 shaders held to a budget").waitFor();
  await project.getByText(/arithmetic is over its budget of 5, in 2 shaders/).waitFor();
  assert.equal(await project.getByText("no fault").count(), 4);
  assert.equal(await card(page, "Two builds").count(), 0);

  await build(folder, "fog");
  await drop(page, folder);
  await card(page, "Two builds").getByText(/PerFrame.exposure moved from 64 to 80.*in 6 shaders/).waitFor();
  assert.equal(await card(page, "Two builds").locator(".cause").count(), 1);
  await project.getByText(/frame.h:4: .*exposure is at byte 64.*in 4 pipelines/).waitFor();
  // One edit is one piece of news, however many open files it reaches.
  const news = page.getByRole("list", { name: "What happened" });
  await news.getByText(/and 3 more pipelines/).waitFor();
  assert.ok((await news.getByText("exposure.offset: 64 → 80").count()) <= 3);
  await news.getByText(/and \d more have new builds/).waitFor();

  await project.getByRole("button", { name: "out/sand_vs.cso + out/sand_ps.cso" }).click();
  await page.locator(".set").waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => globalThis.scrollY), 0);
  await page.getByText(/exposure is at byte 64/).first().waitFor();
});

test("a project fills the pipelines, with all that it says of them, and follows a change", async (t) => {
  const [page, folder] = await Promise.all([openApp(t), folderFor(t)]);
  const project = (more) => `defines = "WITH_VIEW"\ntypes = "Mat=float4x4"\n${more}
[[pipeline]]
name = "lit"
shaders = ["out/{m}_vs.cso", "out/{m}_ps.cso"]
root-signature = "src/roots.hlsli"
root-signature-name = "Bare"
headers = "src/frame.h"
rtv = "R8G8B8A8_UNORM"
`;
  await write(folder, {
    "dxlens.toml": project(""),
    "src/roots.hlsli": '#define Full "CBV(b0)"\n#define Bare "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b7)"\n',
    "src/frame.h": "struct PerFrame {\n#ifdef WITH_VIEW\n  Mat view;\n#endif\n  float exposure;\n  float tint[3];\n};\n",
  });
  await drop(page, folder);
  await card(page, "Project").getByText("2 pipelines checked").waitFor();
  const rule = await card(page, "Project").locator(".messages code").first().textContent();
  await card(page, "Project").getByRole("button", { name: "lit: out/sand_vs.cso + out/sand_ps.cso" }).click();
  const [pipelines, verdict] = ["Pipelines", "Verdict"].map((name) => page.getByRole("group", { name, exact: true }));
  const names = () => pipelines.locator(".choose").allTextContents();
  await verdict.getByText(/b0/).first().waitFor();
  await page.getByText("and no field diverges").first().waitFor();
  assert.deepEqual(await names(), ["lit: rock_vs.cso + rock_ps.cso", "lit: sand_vs.cso + sand_ps.cso"]);
  assert.notEqual(await verdict.locator("li.error").count(), 0);

  await write(folder, { "dxlens.toml": project(`allow = "${rule}"`) });
  await drop(page, folder);
  await card(page, "Project").getByText("no fault").first().waitFor();
  await page.goBack();
  for (const step of [() => {}, () => reload(page)]) {
    await step();
    await verdict.getByText(/Allowed by the project/).first().waitFor({ state: "attached" });
    await page.getByText("and no field diverges").first().waitFor();
    assert.equal(await verdict.locator("li.error").count(), 0);
    assert.equal((await names()).length, 2);
  }
});

test("a lock in the folder is compared with it", async (t) => {
  const [page, folder] = await Promise.all([openApp(t), folderFor(t)]);
  await write(folder, { "shaders.lock": await readFile(new URL("../release/data/version-1.lock", import.meta.url)), "Cargo.lock": "version = 4" });
  await drop(page, folder);
  await card(page, "Two builds").getByText(/removed/).first().waitFor();
  assert.equal(await card(page, "Two builds").getByLabel("Before").inputValue(), "game/shaders.lock");
});

test("the set is searched and sorted by cost, and saved as a zip", async (t) => {
  const [page, folder] = await Promise.all([openApp(t), folderFor(t)]);
  await write(folder, { "loops.cso": await read("flow/loops_ps60"), "debug.cso": await read("gate/debug_ps"), "fog.cso": await read("gate/fog_ps") });
  await drop(page, folder);
  const charts = card(page, "Cost and waste");
  await charts.getByText("7 shaders in 3 groups of the same code").waitFor();
  const names = async (count) => {
    await page.getByRole("status").filter({ hasText: new RegExp(`^${count} rows?$`) }).waitFor();
    return page.locator(".set .name .link").allTextContents();
  };
  await page.getByRole("searchbox", { name: "Search the set" }).fill("loops > 0");
  assert.deepEqual(await names(1), ["game/loops.cso"]);
  const zip = await saved(page, page.getByRole("button", { name: "Save the shaders" }));
  assert.ok(zip.includes("game/loops.cso") && zip.includes(await read("flow/loops_ps60")) && !zip.includes("fog.cso"));

  await charts.getByRole("group", { name: "Same code" }).getByRole("button", { name: /×3/ }).click();
  assert.ok((await names(2)).includes("game/debug.cso"));
  await charts.getByText("1 cbuffer name with several layouts").click();
  await charts.getByRole("button", { name: "96 bytes in 1" }).click();
  assert.deepEqual(await names(1), ["game/fog.cso"]);
});

test("large code is counted when the reader asks", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/uber_ps.cso");
  const cost = card(page, "Cost and waste");
  await cost.getByRole("button", { name: "Count it" }).waitFor();
  // A closed menu composes nothing, and so decodes nothing.
  assert.equal(await page.locator("#export button").count(), 0);
  await cost.getByRole("button", { name: "Count it" }).click();
  await cost.locator("dt").first().waitFor({ timeout: 120_000 });
  assert.ok(Number((await facts(cost)).Instructions) > 60_000);
});

test("Overview has the cost, and the Export menu signs, strips and embeds", async (t) => {
  const page = await openApp(t);
  const whole = await read("edits/fxc_root-signature");
  await drop(page, { name: "a.cso", bytes: Buffer.concat([whole.subarray(0, 4), Buffer.alloc(16), whole.subarray(20)]) });
  assert.equal((await facts(card(page, "Cost and waste")))["Cbuffer bytes never read"], "12");
  const menu = page.getByRole("group", { name: "An edited copy" });
  const save = menu.getByRole("button", { name: "Sign and save" });
  await page.getByRole("button", { name: "Export" }).click();
  assert.ok((await saved(page, save)).equals(whole));
  await page.keyboard.press("Escape");

  await drop(page, { name: "root.txt", bytes: Buffer.from("CBV(b0)") });
  await page.getByRole("button", { name: /^root\.txt/ }).first().waitFor();
  await page.getByRole("button", { name: /^a\.cso/ }).first().click();
  await page.getByRole("button", { name: "Export" }).click();
  await menu.getByLabel("Without debug data").check();
  await menu.getByLabel("With the pipeline's root signature").check();
  assert.ok((await saved(page, save)).equals(await read("edits/fxc_debug")));
});
