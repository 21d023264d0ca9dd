// Reads diagrams and tables off the page, and the same facts out of the compiler's listing.

import { readFile } from "node:fs/promises";
import { fixture } from "./support.mjs";

/** The card with this title. */
export function card(scope, title) {
  return scope.locator(`.card[data-title="${title}"]`);
}

/** Waits for a notice with this text. */
export const told = (page, text) => page.locator(".notices").getByText(text).waitFor();

export async function openTab(scope, name) {
  await scope.getByRole("tab", { name }).click();
  await scope.getByRole("tabpanel", { name }).waitFor();
}

/** In the page: each element of a grid as `label register.letters`, one for each row, judged by where it is painted. */
export function readCells(grid) {
  const middles = (selector) =>
    [...grid.querySelectorAll(selector)].map((label) => {
      const { x, y, width, height } = label.getBoundingClientRect();
      return { text: label.textContent, x: x + width / 2, y: y + height / 2 };
    });
  const [columns, rows] = [middles(".axis"), middles(".row-label")];
  return [...grid.querySelectorAll(".cell:not(.free)")]
    .flatMap((cell) => {
      const { left, right, top, bottom } = cell.getBoundingClientRect();
      const letters = columns.filter(({ x }) => x > left && x < right).map(({ text }) => text);
      const name = cell.querySelector("b").textContent.replace(/[\d…,]+$/, "");
      const spanned = rows.filter(({ y }) => y > top && y < bottom);
      return spanned.map(({ text }) => `${name} ${text.replace(/^\D+/, "")}.${letters.join("")}`);
    })
    .sort();
}

export function paintedCells(diagram) {
  return diagram.locator(".grid").evaluate(readCells);
}

/** The same from a signature table of a listing, such as `Input` in `dxil/forward_ps`. */
export async function listedCells(shader, heading, stream = "") {
  const listing = await readFile(fixture(`${shader}.listing.txt`), "utf8");
  const table = listing.split(`${heading} signature:`)[1].split(/^(?:;|\/\/)\r?$/m)[1];
  const rows = table.matchAll(new RegExp(`^\\S+ ${stream}(\\w+) +\\d+ +([xyzw ]+?) +(\\d+)`, "gm"));
  return [...rows].map(([, name, mask, register]) => `${name} ${register}.${mask.replaceAll(" ", "")}`).sort();
}

/** The text of each cell of a table's rows. */
export async function tableRows(scope) {
  await scope.locator("table").waitFor();
  return scope
    .locator("tbody tr:not(.expansion)")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** The labelled values in `scope`, as an object. */
export async function facts(scope) {
  await scope.locator("dt").first().waitFor();
  return scope
    .locator("dt")
    .evaluateAll((terms) => Object.fromEntries(terms.map((term) => [term.textContent, term.nextSibling.textContent])));
}

/** What is cut off: the page if it scrolls sideways, and any cell whose text does not fit. */
export function clipped(page) {
  return page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".cell, .card")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map((box) => `${box.className || box.tagName}: ${box.textContent.slice(0, 40)}`),
  );
}
