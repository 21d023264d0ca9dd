// A loopback server for the built site and the fixtures, as strict as the strictest host.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");
export const DIST = join(ROOT, "dist");
export const FIXTURES = join(ROOT, "tests", "fixtures");
/** The site is not at the root, so that an absolute link in it fails. */
export const APP_PATH = "/tools/dxlens/";

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const MOUNTS = [
  [APP_PATH, DIST],
  ["/fixtures/", FIXTURES],
  ["/stress/", join(ROOT, "target", "stress")],
  ["/sites/", join(ROOT, "target", "sites")],
];
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".xml": "text/xml",
};

function locate(url, mounts) {
  const path = decodeURIComponent(url.split("?")[0]).replace(/\/$/, "/index.html");
  for (const [prefix, folder] of mounts) {
    const file = join(folder, path.slice(prefix.length));
    if (path.startsWith(prefix) && file.startsWith(folder + sep)) return file;
  }
  throw new Error(`${path} is not served`);
}

/** Listens on a free port, and gives `{ origin, close }`. Each of `mounts` is a prefix and its folder. */
export async function startServer(mounts = MOUNTS) {
  const server = createServer(async (request, response) => {
    // The documentation tools' own pages have inline scripts.
    if (!request.url.startsWith("/sites/")) response.setHeader("Content-Security-Policy", POLICY);
    try {
      const file = locate(request.url, mounts);
      const body = await readFile(file);
      response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
