// What browser tests are written with. The server and the browser start on first use and last for the test file.

import assert from "node:assert/strict";
import { access, mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { launchChromium } from "./support-browsers.mjs";
import { APP_PATH, DIST, FIXTURES, startServer } from "./support-server.mjs";

const TIMEOUT_MS = 15_000;

let shared;

async function start() {
  await access(join(DIST, "index.html")).catch(() => assert.fail("There is no site. Run `cargo xtask dist --dev`."));
  const browser = await launchChromium();
  return { browser, server: await startServer(), scratch: await mkdtemp(join(tmpdir(), "dxlens-")) };
}

after(async () => {
  if (!shared) return;
  const { browser, server, scratch } = await shared;
  await browser.close();
  server.close();
  await rm(scratch, { recursive: true });
});

/** The absolute path of a file in tests/fixtures, such as `dxil/forward_ps.cso`. An absolute path stays as it is. */
export function fixture(path) {
  return resolve(FIXTURES, path);
}

/** Whether the site has one build under both names, as `--dev` makes it. */
export async function isQuickBuild() {
  const [lean, full] = await Promise.all(["core", "full"].map((name) => stat(join(DIST, `dxlens-${name}.wasm`))));
  return lean.size === full.size;
}

/**
 * Opens the app with fresh storage, and gives its Playwright page once it has started or said why it cannot.
 * Test `t` fails if the page throws, breaks the content security policy or asks another host for anything.
 *
 * `query` follows the page's address, as in `?src=/fixtures/dxil/forward_ps.cso#bindings`.
 * `expected` matches the errors that the test causes on purpose.
 * Every other option, such as `viewport` or `colorScheme`, is one of Playwright's `newContext`.
 */
export async function openApp(t, { query = "", expected, ...options } = {}) {
  const { browser, server } = await (shared ??= start());
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block", ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const faults = await watch(context, server.origin);
  const page = await context.newPage();
  t.after(async () => {
    // One more turn of the page's event loop delivers what the test's last action caused.
    if (!page.isClosed()) await page.evaluate(() => new Promise((done) => setTimeout(done)));
    await context.close();
    assert.deepEqual(faults.filter((fault) => !expected?.test(fault)), []);
  });
  await page.goto(server.origin + APP_PATH + query);
  await page.locator("#app > noscript").waitFor({ state: "detached" });
  return page;
}

/** Gives a list that grows with everything the pages of `context` must never do. */
async function watch(context, origin) {
  const faults = [];
  context.on("weberror", (event) => faults.push(`page error: ${event.error().stack}`));
  await context.route(
    (url) => url.origin !== origin && url.protocol !== "file:",
    (route) => {
      faults.push(`request to another host: ${route.request().url()}`);
      return route.abort();
    },
  );
  await context.exposeFunction("reportViolation", (text) => faults.push(`content security policy: ${text}`));
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) =>
      globalThis.reportViolation(`${event.effectiveDirective} blocked ${event.blockedURI}`),
    ),
  );
  return faults;
}

/**
 * Drags files onto the middle of the page and drops them, as the operating system would.
 * Each is a path for `fixture`, or `{ name, bytes }`. The page reads them afterwards, so wait for what it shows.
 */
export async function drop(page, ...items) {
  const data = { items: [], files: await Promise.all(items.map(onDisk)), dragOperationsMask: 1 };
  const { width, height } = page.viewportSize();
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: width / 2, y: height / 2, data });
  }
  await session.detach();
}

/**
 * Reloads once the workspace is stored. A write starts by the next task, and a transaction waits for those before it.
 * With `text`, what is stored must hold that.
 */
export async function reload(page, text) {
  const stored = await page.evaluate(async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    await new Promise((done) => setTimeout(done));
    const all = await result((await result(indexedDB.open("dxlens"))).transaction("workspaces").objectStore("workspaces").getAll());
    return all.map(({ bytes }) => new TextDecoder().decode(bytes));
  });
  if (text) assert.ok(stored.some((own) => own.includes(text)), `${text} was not stored`);
  await page.reload();
}

async function onDisk(item) {
  if (typeof item === "string") {
    await access(fixture(item));
    return fixture(item);
  }
  const path = join(await mkdtemp(join((await shared).scratch, "drop-")), item.name);
  await writeFile(path, item.bytes);
  return path;
}
