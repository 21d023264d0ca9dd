// Damaged and hostile files in WebAssembly, where `usize` has 32 bits and the stack is small. An overflow traps.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { openTab } from "./diagrams.mjs";
import { FIXTURES } from "./support-server.mjs";
import { drop, openApp } from "./support.mjs";

/** A page whose `fresh()` gives a new instance of the stress crate. */
async function openStress(t) {
  const page = await openApp(t);
  await page.evaluate(async () => {
    const { instantiate } = await import("/stress/dxlens-stress.js");
    const module = await WebAssembly.compileStreaming(fetch("/stress/dxlens-stress.wasm"));
    globalThis.fresh = () => instantiate(module);
  });
  return page;
}

test("every fixture survives damage", async (t) => {
  const names = (await readdir(FIXTURES, { recursive: true })).filter((name) => /\.(cso|pdb|refl|rts|h|hlsl)$/.test(name));
  const { noticed, failures } = await (await openStress(t)).evaluate(async (names) => {
    const outcome = { noticed: 0, failures: [] };
    let wasm = await globalThis.fresh();
    for (const name of names) {
      const bytes = new Uint8Array(await (await fetch(`/fixtures/${name}`)).arrayBuffer());
      // These seeds follow those of the native test.
      for (let seed = 16; seed < (bytes.length > 100_000 ? 18 : 32); seed++) {
        try {
          if (wasm.exercise(wasm.mutant(bytes, seed))) outcome.noticed++;
        } catch (error) {
          outcome.failures.push(`${name} with seed ${seed}: ${error.stack}`);
          wasm = await globalThis.fresh();
        }
      }
    }
    return outcome;
  }, names);
  assert.deepEqual(failures, []);
  assert.ok(noticed > 2000, `only ${noticed} gave an error`);
});

test("each hostile file gets its answer within 256 MB", async (t) => {
  const page = await openStress(t);
  const cases = await page.evaluate(async () => JSON.parse((await globalThis.fresh()).hostileCases()));
  assert.ok(cases.length > 40);
  for (const [position, [name, error]] of cases.entries()) {
    await t.test(name, async () => {
      const [errors, megabytes] = await page.evaluate(async (position) => {
        const wasm = await globalThis.fresh();
        return [wasm.exercise(wasm.hostileFile(position, 1)).slice(0, 2000), wasm.megabytes()];
      }, position);
      assert.ok(error ? errors.includes(error) : !errors, errors);
      assert.ok(megabytes <= 256, `${megabytes} MB`);
    });
  }
});

test("each hostile graph is decompiled or refused by name, within 256 MB", async (t) => {
  const page = await openStress(t);
  const names = await page.evaluate(async () => JSON.parse((await globalThis.fresh()).hostileGraphs()));
  assert.ok(names.length > 20);
  for (const [position, name] of names.entries()) {
    await t.test(name, async () => {
      const [wrong, megabytes] = await page.evaluate(async (position) => {
        const wasm = await globalThis.fresh();
        return [wasm.wrongAnswer(position) ?? "", wasm.megabytes()];
      }, position);
      assert.equal(wrong, "");
      assert.ok(megabytes <= 256, `${megabytes} MB`);
    });
  }
});

test("hostile names stay text in every view", async (t) => {
  const page = await openStress(t);
  const bytes = await page.evaluate(async () => {
    const wasm = await globalThis.fresh();
    return [...wasm.hostileFile(JSON.parse(wasm.hostileCases()).findIndex(([name]) => name.startsWith("names of")), 1)];
  });
  await drop(page, { name: "named.cso", bytes: Uint8Array.from(bytes) });
  await page.locator(".verdict").waitFor();
  const shown = [];
  for (const view of await page.getByRole("tab").allTextContents()) {
    await openTab(page, view);
    const text = await page.getByRole("tabpanel", { name: view }).innerText();
    assert.equal(await page.locator("img").count(), 0, view);
    assert.doesNotMatch(text, /\u202e/, `${view} lets a name turn the text round`);
    if (text.includes("<img x>")) shown.push(view);
  }
  assert.deepEqual(["Overview", "Buffers", "Code"].filter((view) => !shown.includes(view)), []);
});
