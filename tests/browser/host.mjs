// A page of someone else's that embeds dxlens, under the strict policy.

import { APP_PATH } from "./support-server.mjs";
import { openApp } from "./support.mjs";

/** Opens a page with the script and `body`. `prepare` gets the page first. Gives the page and the URLs that it asks for. */
export async function openHost(t, body, { prepare, strict = true, ...options } = {}) {
  const page = await openApp(t, options);
  const url = new URL("/docs/page.html", page.url()).href;
  await page.route(url, async (route) => {
    const headers = strict ? (await route.fetch({ url: page.url() })).headers() : { "content-type": "text/html" };
    const head = `<!doctype html><html lang="en"><title>Host</title><script src="${APP_PATH}dx-lens.js" defer></script>`;
    await route.fulfill({ headers, body: `${head}<main>${body}</main>` });
  });
  await page.addInitScript(() => {
    globalThis.seen = [];
    const note = ({ target, type, message }) => target.localName === "dx-lens" && globalThis.seen.push(message ? `${type}: ${message}` : type);
    for (const type of ["load", "error"]) document.addEventListener(type, note, true);
  });
  await prepare?.(page);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, requests };
}

/** The elements' `load` and `error` events, once there are `count`. */
export async function events(page, count) {
  await page.waitForFunction((count) => globalThis.seen.length >= count, count);
  return page.evaluate(() => globalThis.seen);
}
