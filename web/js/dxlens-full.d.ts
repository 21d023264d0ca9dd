// The module that `cargo xtask dist` generates around the WebAssembly.

/** What the `dxlens-web` crate exports. */
export interface Exports {
  startApp(root: Element): void;
  inspect(bytes: Uint8Array, options?: object): object;
}

/** Makes a fresh instance, which shares no state with any other. */
export function instantiate(wasmSource: URL | Response | Uint8Array | ArrayBuffer | WebAssembly.Module): Promise<Exports>;
