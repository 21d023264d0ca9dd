// gzip, Zstandard and tar, wherever a zip opens.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { card, listedCells, openTab, paintedCells } from "./diagrams.mjs";
import { openHost } from "./host.mjs";
import { drop, fixture, openApp } from "./support.mjs";

const outputs = await listedCells("dxil/vs_fullscreen", "Output");
const shader = await readFile(fixture("dxil/vs_fullscreen.cso"));

for (const name of ["dump.tar.gz", "dump.tar.zst"]) {
  test(`${name} becomes a set, and a row opens its shader`, async (t) => {
    const page = await openApp(t);
    await drop(page, { name, bytes: await readFile(fixture(`archives/${name}`)) });
    await page.getByRole("status").filter({ hasText: /^2 rows$/ }).waitFor();
    await page.locator(".set .name .link", { hasText: `${name}/dump/vs.cso` }).click();
    await openTab(page, "Signatures");
    assert.deepEqual(await paintedCells(card(page, "Outputs")), outputs);
  });
}

test("one shader in gzip opens at once", async (t) => {
  const page = await openApp(t);
  await drop(page, { name: "vs.dxil.gz", bytes: gzipSync(shader) });
  await openTab(page, "Signatures");
  assert.deepEqual(await paintedCells(card(page, "Outputs")), outputs);
});

test("the element opens a compressed archive, and a file that starts with DXBC by chance", async (t) => {
  const body = Buffer.concat([Buffer.from("DXBC"), Buffer.alloc(60, 0x7f), shader]);
  const tags = `<dx-lens src="/chance.bin" view="signatures"></dx-lens>`;
  const chance = await openHost(t, tags, { prepare: (page) => page.route("**/chance.bin", (route) => route.fulfill({ body })) });
  const packed = await openHost(t, `<dx-lens src="/fixtures/archives/dump.tar.zst" index="1" view="signatures"></dx-lens>`);
  for (const { page } of [chance, packed]) {
    assert.deepEqual(await paintedCells(card(page.locator("dx-lens"), "Outputs")), outputs);
  }
});

test("the JavaScript API lists a compressed archive", async (t) => {
  const page = await openApp(t);
  const profiles = await page.evaluate(async () => {
    const { scan } = await import("./api.js");
    const bytes = new Uint8Array(await (await fetch("/fixtures/archives/dump.tar.gz")).arrayBuffer());
    return (await scan(bytes)).map((line) => line.profile);
  });
  assert.deepEqual(profiles.map((profile) => profile.slice(0, 4)), ["ps_4", "vs_6"]);
});
