// What answers a click is on screen, Code keeps its state, and a copy is the compiler's text.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { card, openTab } from "./diagrams.mjs";
import { events, openHost } from "./host.mjs";
import { APP_PATH } from "./support-server.mjs";
import { drop, fixture, openApp } from "./support.mjs";

const [PS, DEBUG, SEPARATE] = ["forward_ps", "forward_ps_debug", "ps_debug_separate"].map((name) => `dxil/${name}.cso`);
const OPTIONS = { viewport: { width: 1280, height: 640 }, permissions: ["clipboard-read", "clipboard-write"] };

const named = async (name, path) => ({ name, bytes: await readFile(fixture(path)) });
const compilers = (path) => readFile(fixture(`${path.replace(/\.cso$/, "")}.listing.txt`), "utf8");
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const listing = (page) => page.getByRole("group", { name: "Listing" });
const source = (page) => page.locator(".card:not([data-title=Listing]) .virtual");
const search = (page) => page.getByRole("searchbox", { name: "Search the code" });
const row = (list, number) => list.locator(`code[data-row="${number - 1}"]`);
const frames = (page) => page.evaluate(async () => {
  for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
});

async function opened(t, tab, ...files) {
  const page = await openApp(t, OPTIONS);
  await drop(page, ...files);
  await openTab(page, tab);
  return page;
}

/** Waits until both ends of it are in the window, with nothing over them. */
async function inSight(page, locator) {
  await frames(page);
  await page.waitForFunction((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const [x, y] = [Math.min(12, (right - left) / 2), 3];
    return [[left + x, top + y], [right - x, bottom - y]].every((point) => element.contains(element.getRootNode().elementFromPoint(...point)));
  }, await locator.elementHandle());
}

async function copied(page) {
  await frames(page);
  await page.keyboard.press("Control+C");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function copiedWhole(page) {
  await page.keyboard.press("Control+A");
  return copied(page);
}

/** Selects from the start of one line to the end of another, scrolling between the two clicks. */
async function selectLines(list, first, last) {
  for (const [number, modifiers] of [[first, []], [last, ["Shift"]]]) {
    await list.evaluate((list, number) => list.scrollTo(0, (number - 4) * 20), number);
    const { width } = await row(list, number).boundingBox();
    await row(list, number).click({ position: { x: number === first ? 1 : width - 2, y: 10 }, modifiers });
  }
}

test("a field's details are on screen, wherever the field is in a tall diagram", async (t) => {
  const page = await opened(t, "Buffers", "dxil/ps_cbuffer_layout.cso");
  const cells = page.locator(".buffer button.cell");
  await cells.first().waitFor();
  for (const at of [0, 0.3, 0.6, 1]) {
    const cell = cells.nth(Math.round(at * ((await cells.count()) - 1)));
    await cell.click();
    await inSight(page, page.locator(".details"));
    await inSight(page, cell);
  }
});

test("the line after Show its uses is on screen, also under a notice", async (t) => {
  const page = await opened(t, "Bindings", PS);
  await drop(page, { name: "empty.cso", bytes: "" });
  await page.locator(".notices").waitFor();
  await card(page, "Bindings").locator("tbody tr button").last().click();
  await inSight(page, page.locator(".details"));
  await button(page, "Show its uses").click();
  await inSight(page, listing(page).locator(".current .gutter"));
  await page.getByRole("button", { name: / in Bindings$/ }).first().click();
  await inSight(page, page.locator("tr.selected"));
});

test("a match at the end of a long line is on screen, and so is one past what is drawn of a line", async (t) => {
  const page = await opened(t, "Code", DEBUG);
  const longest = (await compilers(DEBUG)).split("\n").reduce((a, b) => (b.length > a.length ? b : a));
  assert.ok(longest.length > 4000);
  for (const query of ["offset2,compareValue", longest.slice(-90, -50)]) {
    await search(page).fill(query);
    await listing(page).locator(".current", { hasText: query }).waitFor();
    await inSight(page, listing(page).locator(".current mark").first());
  }
});

test("a link's selection is on screen", async (t) => {
  const page = await openApp(t, { ...OPTIONS, query: "?src=/fixtures/dxil/ps_cbuffer_layout.cso#view=buffers" });
  await page.locator(".buffer button.cell").last().click();
  await page.waitForURL(/select=/);
  const link = page.url();
  await page.goto("about:blank");
  await page.goto(link);
  await inSight(page, page.locator(".cell[aria-pressed=true]").last());
  await inSight(page, page.locator(".details"));
  assert.ok((await page.evaluate(() => scrollY)) > 0);
});

test("an element or an iframe with a selection leaves its host's scroll alone until a click", async (t) => {
  const [src, select] = [`/fixtures/${PS}`, "line.540"];
  const body = `${"<p>Text</p>".repeat(60)}<dx-lens src="${src}" view="code" select="${select}" loading="eager"></dx-lens>
    <iframe title="Code" width="900" height="400" src="${APP_PATH}?embed&src=${src}#view=code&select=${select}"></iframe>`;
  const { page } = await openHost(t, body, { ...OPTIONS, strict: false });
  await events(page, 1);
  for (const scope of [page, page.frameLocator("iframe")]) await listing(scope).locator(".current").waitFor();
  await frames(page);
  assert.equal(await page.evaluate(() => scrollY), 0);

  // Ctrl+A is the host's until the focus is in the element.
  assert.match(await copiedWhole(page), /^Text/);
  await search(page).fill("offset2,compareValue");
  await listing(page).locator(".current", { hasText: "compareValue" }).waitFor();
  await inSight(page, listing(page).locator(".current mark").first());
  await listing(page).focus();
  assert.equal(await copiedWhole(page), await compilers(PS));
});

test("Code keeps its search and its panes through a visit to another view", async (t) => {
  const page = await opened(t, "Code", DEBUG);
  await search(page).fill("dx.op.sample");
  await search(page).press("Enter");
  await page.getByRole("switch", { name: "Real names" }).check();
  await button(page, "Flow graph").click();
  await openTab(page, "Bindings");
  await card(page, "Bindings").locator("tbody tr button").last().click();
  await openTab(page, "Code");
  await page.getByText(/ 2 of \d+ /).waitFor();
  assert.equal(await search(page).inputValue(), "dx.op.sample");
  assert.ok(await page.getByRole("switch", { name: "Real names" }).isChecked());
  await page.locator(".pan").waitFor();

  // A link asks for its own target.
  await openTab(page, "Bindings");
  await button(page, "Show its uses").click();
  await listing(page).locator(".current").waitFor();
  assert.equal(await search(page).inputValue(), "");
});

test("during a search, the source and the links follow the match", async (t) => {
  const page = await opened(t, "Bindings", DEBUG);
  await card(page, "Bindings").locator("tbody tr button").first().click();
  await button(page, "Show its uses").click();
  const earlier = await page.getByRole("button", { name: / in Bindings$/ }).first().textContent();
  await source(page).locator(".current .gutter").click();
  await page.getByText(/Source line \d+/).waitFor();
  await search(page).fill("call %dx.types.ResRet.f32 @dx.op.sample.f32");
  const lines = [...(await compilers(DEBUG)).matchAll(/call %dx.types.ResRet.f32 @dx.op.sample.f32.*; line:(\d+)/g)];
  assert.ok(lines.length > 1);
  for (const [, line] of lines) {
    await button(source(page).locator(".current"), line).waitFor();
    await page.getByRole("button", { name: / in Bindings$/ }).first().waitFor();
    assert.equal(await button(page, earlier).count(), 0);
    await search(page).press("Enter");
  }
});

test("in Source, a line offers its instructions", async (t) => {
  const page = await opened(t, "Source", "dxil/ps_debug_embedded.cso");
  const offer = source(page).locator(".rows > div:has(.aside)").last();
  const line = await offer.locator(".gutter").textContent();
  const count = (await compilers("dxil/ps_debug_embedded")).split(`; line:${line} `).length - 1;
  await offer.getByRole("button", { name: new RegExp(`^${count} instructions?$`) }).click();
  await inSight(page, listing(page).locator(".current", { hasText: `; line:${line} ` }).locator(".gutter"));
});

test("a PDB of another build is explained, with both hashes", async (t) => {
  const page = await opened(t, "Source", SEPARATE, await named("ps_debug_separate.pdb", "dxil/ps_debug_separate.old.pdb"));
  const note = await page.locator(".verdict", { hasText: "The PDB is of another build" }).textContent();
  for (const path of [SEPARATE, "dxil/ps_debug_separate.old"]) assert.ok(note.includes((await compilers(path)).match(/shader hash: (\w+)/)[1]), note);
  await drop(page, "dxil/ps_debug_separate.pdb");
  await source(page).waitFor();
  assert.equal(await page.getByText("of another build").count(), 0);
});

test("a slim PDB gives its source, and says why no line has instructions", async (t) => {
  const page = await opened(t, "Source", "dxil/ps_debug_slim.cso", "dxil/ps_debug_slim.pdb");
  await source(page).waitFor();
  await page.getByText("The PDB is slim").waitFor();
  await openTab(page, "Code");
  await page.getByText("The PDB is slim").waitFor();
  assert.equal(await copiedWhole(page), await compilers("dxil/ps_debug_slim"));
});

for (const [file, reason] of [["d3d9/skinning_vs30", /Direct3D 9/], ["dxbc/mesh_ps40", /FXC/], ["dxbc/mesh_ps50_debug", /FXC's debug/]]) {
  test(`${file} is not told to use dxc`, async (t) => {
    const page = await openApp(t, { query: `?src=/fixtures/${file}.cso#view=source` });
    const text = await page.locator(".empty", { hasText: reason }).textContent();
    assert.doesNotMatch(text, /dxc/i);
  });
}

test("a selection is copied as the compiler's text, with the rows off screen and without ours", async (t) => {
  const page = await opened(t, "Code", PS);
  const lines = (await compilers(PS)).split("\n");
  await page.getByRole("switch", { name: "Real names" }).check();
  const last = lines.findLastIndex((line) => line === "  ret void") + 1;
  await selectLines(listing(page), 3, last);
  assert.ok(lines.slice(2, last).includes("") && (await listing(page).locator("code").count()) < 100);
  assert.equal(await copied(page), lines.slice(2, last).join("\n"));

  await listing(page).evaluate((list) => list.scrollTo(0, 0));
  await row(listing(page), 2).dblclick({ position: { x: 25, y: 10 } });
  assert.equal(await copied(page), lines[1].match(/\w+/)[0]);
});

test("a drag that leaves the list scrolls it, and copies all that it passed", async (t) => {
  const page = await opened(t, "Code", PS);
  await listing(page).evaluate((list) => (list.scrollTo(0, 0), list.scrollIntoView({ block: "center" })));
  const [start, list] = [await row(listing(page), 2).boundingBox(), await listing(page).boundingBox()];
  await page.mouse.move(start.x + 1, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 200, list.y + list.height + 30, { steps: 8 });
  await page.waitForFunction((list) => list.scrollTop > 2000, await listing(page).elementHandle());
  await page.mouse.up();
  const text = await copied(page);
  assert.ok(text.split("\n").length > 100, text);
  assert.equal(text, (await compilers(PS)).replace(/.*\n/, "").slice(0, text.length));
});

for (const file of [DEBUG, "dxbc/terrain_hs50.cso", "d3d9/skinning_vs30.cso"]) {
  test(`Ctrl+A selects the listing of ${file}, but in the search box its text`, async (t) => {
    const page = await opened(t, "Code", file);
    await listing(page).waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), button(card(page, "Listing"), "Save").click()]);
    assert.equal(await copiedWhole(page), await readFile(await download.path(), "utf8"));
    await search(page).fill("mul");
    assert.equal(await copiedWhole(page), "mul");
  });
}

test("Source copies whole lines", async (t) => {
  const page = await opened(t, "Source", DEBUG);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page.locator(".card:has(.virtual)"), "Save").click()]);
  const text = await readFile(await download.path(), "utf8");
  assert.ok((await readFile(fixture(DEBUG))).length > text.length && text.includes("Sample("));
  await selectLines(source(page), 2, 120);
  assert.equal(await copied(page), text.split("\n").slice(1, 120).join("\n"));
  assert.equal(await copiedWhole(page), text);
});

test("with a PDB attached, the shader's own listing can be seen and copied", async (t) => {
  const page = await opened(t, "Code", SEPARATE, "dxil/ps_debug_separate.pdb");
  await page.getByText("from its PDB").waitFor();
  assert.equal(await copiedWhole(page), await compilers("dxil/ps_debug_separate.pdb"));
  await button(page, "Without the PDB").click();
  await page.getByText("from its PDB").waitFor({ state: "detached" });
  assert.equal(await copiedWhole(page), await compilers(SEPARATE));
  await button(card(page, "Listing"), "Copy the listing").click();
  await button(page, "Copied the listing").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await compilers(SEPARATE));
});

test("after a rebuild, Code searches and copies the new build", async (t) => {
  const page = await opened(t, "Code", await named("ps.cso", PS));
  await search(page).fill("shader hash:");
  await drop(page, await named("ps.cso", "dxil/ps_tonemap.cso"));
  const text = await compilers("dxil/ps_tonemap");
  await listing(page).locator(".current", { hasText: text.match(/shader hash: \w+/)[0] }).waitFor();
  await listing(page).focus();
  assert.equal(await copiedWhole(page), text);
});

for (const [tab, chip] of [["Code"], ["Code", "Flow graph"], ["Source"], ["Container"], ["Buffers"]]) {
  test(`after a rebuild, ${chip ?? tab} is as if only the new build had been opened`, async (t) => {
    const shown = [];
    for (const builds of [[DEBUG], ["dxil/ps_debug_embedded.cso", DEBUG]]) {
      const page = await opened(t, tab, await named("ps.cso", builds[0]));
      if (chip) await button(page, chip).click();
      if (builds[1]) {
        await drop(page, await named("ps.cso", builds[1]));
        await page.getByText("has a new build").waitFor();
      }
      await frames(page);
      shown.push(await page.getByRole("tabpanel").locator(".card").allTextContents());
    }
    assert.ok(shown[0].length > 1);
    assert.deepEqual(shown[1], shown[0]);
  });
}
