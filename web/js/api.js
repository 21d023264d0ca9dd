// The JavaScript API, for browsers, workers and Node.

import { instantiate } from "./dxlens-full.js";

/** @typedef {Uint8Array | ArrayBuffer | string} Bytes */
/** @typedef {{ flags?: string | string[], includes?: Record<string, string> }} SourceOptions */
/** @typedef {SourceOptions & { source: Bytes, name?: string }} Source */
/** @typedef {Bytes | Source} Input */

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

/** @type {(bytes: Input, options?: SourceOptions & { index?: number, program?: boolean }) => Promise<object>} */
export const inspect = (bytes, options) =>
  run((wasm) => wasm.inspect(asBytes(bytes), options?.index, !!options?.program, reading(bytes, options)));

/** @type {(bytes: Input, options?: { index?: number }) => Promise<string>} */
export const disassemble = (bytes, options) => run((wasm) => wasm.disassemble(asBytes(bytes), options?.index));

/** @type {(bytes: Input, options?: { index?: number, entry?: string | number, diagnostics?: boolean }) => Promise<string | object>} */
export const decompile = (bytes, options) =>
  run((wasm) => {
    const decompiled = wasm.decompile(asBytes(bytes), options?.index, options?.entry?.toString());
    return options?.diagnostics ? decompiled : decompiled.text;
  });

/** @typedef {SourceOptions & { name?: string | string[], defines?: string[], types?: string[] } & State} TextOptions */
/** @typedef {{ rtv?: string | string[], dsv?: string, topology?: string, dualSource?: boolean, layout?: string, pairs?: string[] }} State */

/** @type {(...given: (Input | Input[] | TextOptions)[]) => Promise<object>} */
export const check = (...given) =>
  run((wasm) => {
    const hasOptions = Array.isArray(given[0]) && Object.prototype.toString.call(given[1]) === "[object Object]";
    const options = /** @type {TextOptions} */ (hasOptions ? given.splice(1, 1)[0] : {});
    const { name = [], defines = [], types = [], rtv, dsv, topology, dualSource, layout, pairs = [] } = options;
    const state = { rtv: rtv === undefined ? rtv : [rtv].flat(), dsv, topology, dualSource, layout, pairs };
    const files = /** @type {Input[]} */ (given.flat());
    return wasm.check(files.map(asBytes), files.map((file) => reading(file, options)), [name].flat(), defines, types, state);
  });

/** @type {(before: Input, after: Input, options?: SourceOptions) => Promise<object>} */
export const diff = (before, after, options) =>
  run((wasm) => wasm.diff(asBytes(before), reading(before, options), asBytes(after), reading(after, options)));

/** @type {(bytes: Input, options?: SourceOptions & { index?: number, language?: string, namespace?: string }) => Promise<string>} */
export const structs = (bytes, options) =>
  run((wasm) => {
    const [language, namespace] = [String(options?.language ?? "cpp"), String(options?.namespace ?? "")];
    return wasm.structs(asBytes(bytes), options?.index, language, namespace, reading(bytes, options));
  });

/** @type {(bytes: Input, options?: SourceOptions & { index?: number }) => Promise<string>} */
export const inputLayout = (bytes, options) => run((wasm) => wasm.inputLayout(asBytes(bytes), options?.index, reading(bytes, options)));

/** @type {(bytes: Input, options?: SourceOptions & { index?: number }) => Promise<string>} */
export const cd3dx12 = (bytes, options) => run((wasm) => wasm.cd3dx12(asBytes(bytes), options?.index, reading(bytes, options)));

/** @type {(bytes: Input) => Promise<object[]>} */
export const scan = (bytes) => run((wasm) => wasm.scan(asBytes(bytes)));

/** @type {(input: Input) => input is Source} */
const isSource = (input) => typeof input === "object" && input !== null && "source" in input;

/**
 * How an input is read if it is HLSL source. Its own settings come before those of the call.
 * @param {Input} input
 * @param {SourceOptions} [options]
 */
function reading(input, options) {
  const own = isSource(input) ? input : undefined;
  const flags = own?.flags ?? options?.flags ?? [];
  return {
    name: own?.name,
    flags: typeof flags === "string" ? flags.split(/\s+/) : flags,
    includes: Object.entries({ ...options?.includes, ...own?.includes }),
  };
}

/** @type {(bytes: Input) => Uint8Array} */
function asBytes(bytes) {
  if (isSource(bytes)) return asBytes(bytes.source);
  if (typeof bytes === "string") return new TextEncoder().encode(bytes);
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Unlike instanceof, this knows a buffer from another frame.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") return new Uint8Array(bytes);
  throw new TypeError("expected the shader's bytes, as a Uint8Array or an ArrayBuffer, or text");
}
