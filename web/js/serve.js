#!/usr/bin/env node
// `npx dxlens [--port N]` serves the app to this machine alone.

import { readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";

/** @type {Record<string, string>} */
const TYPES = { ".css": "text/css", ".html": "text/html", ".png": "image/png", ".webmanifest": "application/manifest+json", ".js": "text/javascript", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

/** @param {Error} error */
function fail(error) {
  console.error(`dxlens: ${error.message}\nUsage: npx dxlens [--port N]`);
  process.exit(2);
}
process.on("uncaughtException", fail);

const { values } = parseArgs({ options: { port: { type: "string", default: "0" } } });
const files = (await readdir(new URL(".", import.meta.url), { recursive: true })).filter(extname).map((name) => name.replaceAll("\\", "/"));
const server = createServer(async (request, response) => {
  const name = (request.url ?? "/").split("?")[0].replace(/\/$/, "/index.html").slice(1);
  if (!files.includes(name)) return response.writeHead(404).end("Not found");
  const body = await readFile(new URL(name, import.meta.url));
  return response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(body);
});
server.listen(Number(values.port), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`dxlens is at http://127.0.0.1:${port}/ (Ctrl+C stops it)`);
});
