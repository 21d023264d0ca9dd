// The JavaScript API, for browsers, workers and Node.

import { instantiate } from "./dxlens-full.js";

/** @typedef {Uint8Array | ArrayBuffer | string} Input */

/** @type {ReturnType<typeof instantiate> | undefined} */
let instance;

async function load() {
  const url = new URL("dxlens-full.wasm", import.meta.url);
  // Node's fetch does not read files.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs/promises");
  try {
    return await instantiate(files ? await files.readFile(url) : url);
  } catch (error) {
    instance = undefined; // The next call tries again.
    throw error;
  }
}

/**
 * Reads a compiled shader and gives the report that `dxlens inspect --json` prints.
 * Rejects with an `Error` that names the cause if the bytes are not a shader.
 * @param {Input} bytes
 * @param {{ program?: boolean }} [options]
 * @returns {Promise<object>}
 */
export async function inspect(bytes, options) {
  const view = asBytes(bytes);
  return (await (instance ??= load())).inspect(view, !!options?.program);
}

/**
 * Gives the listing that `dxlens disasm` prints.
 * @param {Input} bytes
 * @returns {Promise<string>}
 */
export async function disassemble(bytes) {
  const view = asBytes(bytes);
  return (await (instance ??= load())).disassemble(view);
}

/**
 * Checks a pipeline's stages and root signature, and gives what `dxlens check --json` prints.
 * @param {...(Input | Input[])} files
 * @returns {Promise<object>}
 */
export async function check(...files) {
  const views = files.flat().map(asBytes);
  return (await (instance ??= load())).check(views);
}

/** @param {Input} bytes */
function asBytes(bytes) {
  if (typeof bytes === "string") return new TextEncoder().encode(bytes);
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Unlike instanceof, this knows a buffer from another frame.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") return new Uint8Array(bytes);
  throw new TypeError("expected the shader's bytes, as a Uint8Array or an ArrayBuffer, or text");
}
