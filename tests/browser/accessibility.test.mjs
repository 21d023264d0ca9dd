// axe-core on every view, and whole tasks by keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { violations } from "./axe.mjs";
import { card, openTab } from "./diagrams.mjs";
import { events, openHost } from "./host.mjs";
import { drop, fixture, openApp } from "./support.mjs";

/** Files, and the views in which they have something of their own to show. */
const TOURS = [
  [["dxil/forward_ps_debug.cso", "dxil/forward_vs.cso"], ["Overview", "Signatures", "Bindings", "Buffers", "Root signature", "Code", "HLSL", "Source", "Container", "Pipeline", "Compare"]],
  [["dxil/lib_work_graph.cso"], ["Overview"]],
  [["pipelines/link_reordered/vs.cso", "pipelines/link_reordered/ps.cso"], ["Pipeline"]],
  [["dxil/forward_ps.old.cso", "dxbc/terrain_hs50.cso"], ["Overview"]],
];

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing in any view, ${colorScheme}`, async (t) => {
    const found = [];
    for (const [files, views] of TOURS) {
      const page = await openApp(t, { colorScheme });
      await drop(page, ...files);
      for (const view of views) {
        await openTab(page, view);
        if (view === "HLSL") await page.getByRole("button", { name: "SV_Target1", exact: true }).click();
        // With something selected, its details are checked too.
        const cell = page.locator("button.cell:visible, .rows code button").first();
        if (await cell.count()) await cell.click();
        if (view === "Code") await page.getByText("Flow graph").click();
        found.push(...(await violations(page, `${view} of ${files[0]}`)));
      }
    }
    assert.deepEqual(found, []);
  });

  test(`axe-core finds nothing on the empty page, in the menus, the set or the element, ${colorScheme}`, async (t) => {
    const page = await openApp(t, { colorScheme });
    const found = await violations(page, "the empty page");
    await drop(page, "dxil/cs_empty.cso", "dxil/cs_empty.listing.txt");
    await page.getByRole("alert").waitFor();
    for (const menu of ["Paste", "Samples", "Export", "Embed"]) {
      await page.getByRole("button", { name: menu, exact: true }).click();
      found.push(...(await violations(page, menu)));
    }
    await page.keyboard.press("Escape");
    await drop(page, "pipelines");
    await page.locator("main:not(:has(progress)) .set .name").first().waitFor();
    found.push(...(await violations(page, "the set")));

    const tags = `<h1>Book</h1><dx-lens src="/fixtures/dxil/forward_ps.cso"></dx-lens><dx-lens src="/fixtures/dxil/hs_tri.cso" view="overview" loading="eager"></dx-lens>`;
    const host = await openHost(t, `<meta name="color-scheme" content="light dark">${tags}`, { colorScheme });
    await events(host.page, 2);
    assert.deepEqual([...found, ...(await violations(host.page, "the element"))], []);
  });
}

/** Presses Tab until `target` has the focus, and then `key`. */
async function reach(page, target, key = "Enter") {
  await target.waitFor();
  for (let presses = 0; !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
    assert.ok(presses < 150, `Tab never reaches ${target}`);
    await page.keyboard.press("Tab");
  }
  if (key) await page.keyboard.press(key);
}

const button = (scope, name) => scope.getByRole("button", { name }).first();

async function stepTo(page, view) {
  await reach(page, page.getByRole("tab", { selected: true }), "Home");
  for (let presses = 0; (await page.locator("[role=tab]:focus").textContent()) !== view; presses++) {
    assert.ok(presses < 10);
    await page.keyboard.press("ArrowRight");
  }
  await page.getByRole("tabpanel", { name: view }).waitFor();
}

test("the keyboard alone goes from a sample through a binding's uses to its bytes and an export", async (t) => {
  const page = await openApp(t);
  await reach(page, button(page.locator(".welcome"), "Forward renderer"));
  await stepTo(page, "Bindings");
  await reach(page, button(card(page, "Bindings"), "ShadowCascades"));
  await reach(page, button(page, "Show its uses"));
  await page.locator(".rows .current").filter({ hasText: "dx.op.sample" }).waitFor();
  await reach(page, page.getByRole("group", { name: "Listing" }), "Home");
  await page.locator(".rows").getByText("Input signature").first().waitFor();
  await stepTo(page, "Container");
  await reach(page, button(page, "ISG1"));
  await reach(page, page.locator(".record > button:last-child").first());
  await page.locator(".hex .current").first().waitFor();
  await reach(page, button(page, "Export"));
  const [download] = await Promise.all([page.waitForEvent("download"), reach(page, button(page.locator("#export"), "JSON"))]);
  assert.equal(download.suggestedFilename(), "forward_ps-report.json");
});

test("the keyboard alone picks files, searches the set and compares two shaders", async (t) => {
  const page = await openApp(t);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), reach(page, button(page, "Folder…"))]);
  await chooser.setFiles(fixture("versions"));
  await reach(page, page.getByLabel("Search the set"), null);
  await page.keyboard.type("/r");
  await page.getByRole("status").filter({ hasText: "3 rows" }).waitFor();
  await reach(page, page.locator(".rows input").first(), "Space");
  for (const key of ["ArrowDown", "Space"]) await page.keyboard.press(key);
  await reach(page, button(page, "Compare the two picked"));
  await page.getByRole("tabpanel", { name: "Compare" }).locator(".verdict").waitFor();
});
