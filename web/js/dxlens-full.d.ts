// The module that `cargo xtask dist` generates around the WebAssembly.

/** A view in a `<dx-lens>` element. */
export interface Lens {
  free(): void;
}

/** What the `dxlens-web` crate exports. */
export interface Exports {
  Lens: new (root: Element, settings: object, onRoute: (link: string, needsFullBuild: boolean) => void) => Lens;
  needsFullBuild(settings: object): boolean;
  // The small build has only the above.
  startApp(root: Element): void;
  check(files: Uint8Array[]): object;
  inspect(bytes: Uint8Array, program: boolean): object;
  disassemble(bytes: Uint8Array): string;
}

/** Makes a fresh instance, which shares no state with any other. */
export function instantiate(wasmSource: URL | Response | Uint8Array | ArrayBuffer | WebAssembly.Module): Promise<Exports>;
