// Runs axe-core in a page.

import assert from "node:assert/strict";
import axe from "axe-core";

/** What axe-core finds wrong with the page as it is now. */
export async function violations(page, where) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  assert.ok(passes.some(({ id }) => id === "color-contrast"), `${where}: nothing was checked`);
  return violations.map(({ id, nodes }) => `${where}: ${id} (${nodes.length}): ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
}
