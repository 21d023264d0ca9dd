import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, openTab } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { drop, fixture, openApp } from "./support.mjs";

const shader = await readFile(fixture("dxil/forward_ps.cso"));
const marked = async (page) => Buffer.from((await page.locator(".hex .byte.current").allTextContents()).join(""), "hex");
const record = (page, text) => page.locator(".record.current", { hasText: text }).waitFor();

async function opened(t, bytes) {
  const page = await openApp(t, { viewport: { width: 1440, height: 900 } });
  await drop(page, { name: "a.cso", bytes });
  await openTab(page, "Container");
  return page;
}

test("a field marks its bytes, and a byte selects its field", async (t) => {
  const page = await opened(t, shader);
  await page.getByRole("button", { name: /^digest/ }).click();
  await record(page, "digest");
  assert.deepEqual(await marked(page), shader.subarray(4, 20));
  await page.locator('.hex .byte[data-offset="25"]').click();
  await record(page, `container size${shader.length}`);
});

test("a part is saved as it is stored", async (t) => {
  const page = await opened(t, shader);
  await card(page, "Parts").getByRole("button", { name: "RTS0" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Save RTS0" }).click()]);
  const start = shader.indexOf("RTS0") + 8;
  assert.deepEqual(await readFile(await download.path()), shader.subarray(start, start + shader.readUInt32LE(start - 4)));
});

test("a diagnostic jumps to its byte", async (t) => {
  const damaged = Buffer.from(shader);
  const semantic = shader.indexOf("ISG1") + 8 + 8 + 4;
  damaged.writeUInt32LE(0xffffff, semantic);
  const page = await opened(t, damaged);
  await openTab(page, "Overview");
  await page.getByRole("button", { name: "Show the byte" }).first().click();
  await page.locator(`.hex .byte.current[data-offset="${semantic}"]`).waitFor();
  assert.match(await card(page, "ISG1").textContent(), /unreadable.*no string at offset/);
});

test("a 50 MB file draws only the rows on screen, to its last byte", async (t) => {
  const size = 50 << 20;
  const bytes = Buffer.alloc(size, 0xab);
  bytes.write("DXBC");
  [1, size, 1, 36].forEach((word, index) => bytes.writeUInt32LE(word, 20 + 4 * index));
  bytes.write("PRIV", 36);
  bytes.writeUInt32LE(size - 44, 40);
  const page = await opened(t, bytes);
  await page.getByRole("group", { name: "Bytes" }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator(`.hex .byte[data-offset="${size - 1}"]`).waitFor();
  assert.ok((await page.locator(".hex").count()) < 100);
  await page.getByLabel("Go to offset").fill("0x1000000");
  await page.keyboard.press("Enter");
  await page.locator(`.hex .byte[data-offset="${1 << 24}"]`).waitFor();
});

test("the element loads the full build only when the Container tab is opened", async (t) => {
  const { page, requests } = await openHost(t, '<dx-lens src="/fixtures/dxil/forward_ps.cso"></dx-lens>');
  await card(page, "Inputs").waitFor();
  assert.ok(!requests.some((url) => url.includes("dxlens-full")));
  await openTab(page, "Container");
  await card(page, "Parts").getByRole("button", { name: "ISG1" }).click();
  await page.locator(".record", { hasText: "WORLDPOS" }).waitFor();
});

test("Go to offset takes what the gutter shows", async (t) => {
  const page = await opened(t, shader);
  const gutter = await page.locator(".hex .offset").nth(4).textContent();
  for (const [text, offset] of [[gutter, 64], ["92", 92], ["0000600", 0x600], ["0x5c", 92], ["5e0", 0x5e0]]) {
    await page.getByLabel("Go to offset").fill(text);
    await page.keyboard.press("Enter");
    await page.waitForURL(new RegExp(`bytes\\.${offset}\\.1`));
  }
});

test("a bad count leads to its own field, and a cut-off file to its last byte", async (t) => {
  const damaged = Buffer.from(shader);
  damaged.writeUInt32LE(0xfffff, 92);
  for (const [bytes, label, offset] of [[damaged, "Show the byte", 92], [shader.subarray(0, 3000), "Show the cut", 2999]]) {
    const page = await opened(t, bytes);
    await openTab(page, "Overview");
    await page.getByRole("button", { name: label }).last().click();
    await page.locator(`.hex .byte.current[data-offset="${offset}"]`).waitFor();
  }
});
