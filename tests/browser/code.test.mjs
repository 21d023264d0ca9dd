import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, facts, openTab, tableRows } from "./diagrams.mjs";
import { drop, fixture, openApp } from "./support.mjs";

async function opened(t, file, tab) {
  const page = await openApp(t, { viewport: { width: 1440, height: 900 } });
  await drop(page, file);
  await openTab(page, tab);
  return page;
}

const listing = (page) => page.getByRole("group", { name: "Listing" });
const current = (page, text) => listing(page).locator(".current", { hasText: text }).waitFor();
const button = (scope, name) => scope.getByRole("button", { name, exact: true });

for (const [file, instruction] of [["ps30", "texldl"], ["ps50", "sample_l"], ["ps60", "sampleLevel"]]) {
  test(`a binding of a ${file} leads to its uses, and back`, async (t) => {
    const page = await opened(t, `flow/loops_${file}.cso`, "Bindings");
    await button(page.getByRole("table"), "Detail").click();
    await button(page, "Show its uses").click();
    await current(page, instruction);
    await page.getByRole("switch", { name: "Real names" }).check();
    await listing(page).locator(".current .names", { hasText: "Detail" }).waitFor();
    await button(page, "Detail in Bindings").click();
    await page.locator("tr.selected", { hasText: "Detail" }).waitFor();
  });
}

test("uber_ps scrolls to its end with few rows drawn, and is saved whole", async (t) => {
  const page = await opened(t, "dxil/uber_ps.cso", "Code");
  const [download] = await Promise.all([page.waitForEvent("download"), button(card(page, "Listing"), "Save").click()]);
  const text = await readFile(await download.path(), "utf8");
  const expected = await readFile(fixture("dxil/uber_ps.listing.sha256"), "utf8");
  assert.equal(createHash("sha256").update(text).digest("hex"), expected.slice(0, 64));
  await listing(page).press("End");
  await listing(page).locator(".rows > div", { hasText: text.trimEnd().split("\n").at(-1) }).waitFor();
  assert.ok((await listing(page).locator(".rows > div").count()) < 100);

  await button(page, "Flow graph").click();
  await page.getByRole("button", { name: /neighbourhood/ }).click();
  await page.locator(".pan .cell[aria-pressed=true]").waitFor();
});

test("search steps through its lines, and a label jumps to its block", async (t) => {
  const page = await opened(t, "flow/loops_ps60.cso", "Code");
  const search = page.getByRole("searchbox", { name: "Search the code" });
  await search.fill("BR I1");
  await page.getByText(/ 1 of \d+ /).waitFor();
  await search.press("Enter");
  await page.getByText(/ 2 of \d+ /).waitFor();
  const label = listing(page).locator(".current button.label").last();
  const name = await label.textContent();
  await label.click();
  await current(page, `<label>:${name.slice(1)} `);
});

test("the flow graph marks both loops, zooms, and selects a block's code", async (t) => {
  const page = await opened(t, "flow/loops_ps50.cso", "Code");
  await button(page, "Flow graph").click();
  const loops = page.locator(".pan .cell", { hasText: "↻ loop" });
  await loops.last().click();
  await current(page, "loop");
  assert.deepEqual([await loops.count(), await page.locator(".pan .dashed").count()], [2, 2]);
  const before = (await loops.first().boundingBox()).width;
  await button(page, "Zoom out").click();
  await page.getByText("80%").waitFor();
  assert.ok((await loops.first().boundingBox()).width < before);
});

test("an instruction and its source line mark each other", async (t) => {
  const page = await opened(t, "dxil/forward_ps_debug.cso", "Code");
  await page.getByRole("searchbox", { name: "Search the code" }).fill("call %dx.types.ResRet.f32 @dx.op.sample.f32");
  await current(page, "dx.op.sample");
  const [, line] = (await listing(page).locator(".current").textContent()).match(/; line:(\d+)/);
  const source = page.locator(".panes > :last-child .virtual");
  await source.locator(".current", { hasText: "Sample(" }).getByRole("button", { name: line, exact: true }).click();
  await page.getByText(`Source line ${line}`).waitFor();
  await current(page, `; line:${line} `);
});

test("a 5.0 hull shader shows its state, its patch constants and its phases", async (t) => {
  const page = await opened(t, "dxbc/terrain_hs50.cso", "Overview");
  const text = await readFile(fixture("dxbc/terrain_hs50.listing.txt"), "utf8");
  const state = await facts(page.getByRole("group", { name: "Status" }));
  assert.equal(state.Domain, text.match(/dcl_tessellator_domain domain_(\w+)/)[1]);
  await page.locator(".cell", { hasText: "SV_TessFactor" }).first().waitFor();
  await openTab(page, "Code");
  await card(page, "Functions").waitFor();
  assert.equal((await tableRows(card(page, "Functions"))).length, text.match(/^hs_\w+_phase/gm).length);
});

test("a stripped 5.1 pixel shader has its bindings from the declarations", async (t) => {
  const bytes = await readFile(fixture("dxbc/bindless_ps51.cso"));
  bytes.write("XXXX", bytes.indexOf("RDEF"));
  const page = await opened(t, { name: "stripped.cso", bytes }, "Bindings");
  const text = await readFile(fixture("dxbc/bindless_ps51.listing.txt"), "utf8");
  await page.getByText("names stripped").waitFor();
  const rows = await tableRows(card(page, "Bindings"));
  assert.equal(rows.length, text.match(/^dcl_.*space=/gm).length);
  assert.equal(rows.filter((row) => JSON.stringify(row).includes("unbounded")).length, text.match(/:\*\]/g).length);
});

test("a 3.0 vertex shader has signatures, constants and code", async (t) => {
  const page = await opened(t, "d3d9/skinning_vs30.cso", "Signatures");
  await page.locator(".cell", { hasText: "BLENDINDICES0" }).waitFor();
  await openTab(page, "Buffers");
  await page.locator(".cell", { hasText: "ViewProj" }).first().click();
  await button(page, "Show its uses").click();
  await current(page, "mul r1, r0.y, c79");
});

test("a list keeps the height that it was given before the page's styles caught up", async (t) => {
  const page = await openApp(t);
  await page.locator("main").waitFor();
  const height = await page.evaluate(async () => {
    const spacer = document.querySelector("main").appendChild(document.createElement("div"));
    spacer.style.setProperty("height", "9000px");
    await new Promise((done) => setTimeout(done));
    return spacer.offsetHeight;
  });
  assert.equal(height, 9000);
});

test("a program that does not decode gives its error and its byte, and no count", async (t) => {
  const [tokens, bitcode] = await Promise.all(["ps50", "ps60"].map((name) => readFile(fixture(`flow/loops_${name}.cso`))));
  const [first, size] = [tokens.indexOf("SHEX") + 16, bitcode.lastIndexOf("DXIL") + 12];
  tokens.writeUInt32LE(0, first);
  bitcode.writeUInt32LE(0xfffff, size);
  for (const [bytes, offset] of [[tokens, first], [bitcode, size]]) {
    const page = await opened(t, { name: "a.cso", bytes }, "Code");
    await page.getByText("The program cannot be decoded").waitFor();
    assert.equal(await page.getByText("Instructions", { exact: true }).count(), 0);
    await button(page, "Show the byte").click();
    await page.locator(`.hex .byte.current[data-offset="${offset}"]`).waitFor();
  }
});
