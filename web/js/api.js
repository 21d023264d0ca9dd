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
 * Calls into the WebAssembly. An instance that has trapped is not used again.
 * @template T
 * @param {(wasm: import("./dxlens-full.js").Exports) => T} call
 */
async function run(call) {
  const wasm = await (instance ??= load());
  try {
    return call(wasm);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) instance = undefined;
    throw error;
  }
}

// package.d.ts describes each of these.

/** @type {(bytes: Input, options?: { index?: number, program?: boolean }) => Promise<object>} */
export const inspect = (bytes, options) => run((wasm) => wasm.inspect(asBytes(bytes), options?.index, !!options?.program));

/** @type {(bytes: Input, options?: { index?: number }) => Promise<string>} */
export const disassemble = (bytes, options) => run((wasm) => wasm.disassemble(asBytes(bytes), options?.index));

/** @type {(bytes: Input, options?: { index?: number, entry?: string | number, diagnostics?: boolean }) => Promise<string | object>} */
export const decompile = (bytes, options) =>
  run((wasm) => {
    const decompiled = wasm.decompile(asBytes(bytes), options?.index, options?.entry?.toString());
    return options?.diagnostics ? decompiled : decompiled.text;
  });

/** @typedef {{ name?: string | string[], defines?: string[] }} TextOptions */

/** @type {(...given: (Input | Input[] | TextOptions)[]) => Promise<object>} */
export const check = (...given) =>
  run((wasm) => {
    const hasOptions = Array.isArray(given[0]) && Object.prototype.toString.call(given[1]) === "[object Object]";
    const { name = [], defines = [] } = /** @type {TextOptions} */ (hasOptions ? given.splice(1, 1)[0] : {});
    return wasm.check(/** @type {Input[]} */ (given.flat()).map(asBytes), [name].flat(), defines);
  });

/** @type {(before: Input, after: Input) => Promise<object>} */
export const diff = (before, after) => run((wasm) => wasm.diff(asBytes(before), asBytes(after)));

/** @type {(bytes: Input, options?: { index?: number, language?: string, namespace?: string }) => Promise<string>} */
export const structs = (bytes, options) =>
  run((wasm) => wasm.structs(asBytes(bytes), options?.index, String(options?.language ?? "cpp"), String(options?.namespace ?? "")));

/** @type {(bytes: Input) => Promise<object[]>} */
export const scan = (bytes) => run((wasm) => wasm.scan(asBytes(bytes)));

/** @param {Input} bytes */
function asBytes(bytes) {
  if (typeof bytes === "string") return new TextEncoder().encode(bytes);
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Unlike instanceof, this knows a buffer from another frame.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") return new Uint8Array(bytes);
  throw new TypeError("expected the shader's bytes, as a Uint8Array or an ArrayBuffer, or text");
}
