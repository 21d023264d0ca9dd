// The module that `cargo xtask dist` generates around the WebAssembly.

/** A view in a `<dx-lens>` element. */
export interface Lens {
  free(): void;
}

/** What the `dxlens-web` crate exports. */
export interface Exports {
  Lens: new (root: Element, settings: object, onRoute: (link: string, needsFullBuild: boolean) => void) => Lens;
  needsFullBuild(settings: object): boolean;
  // The lean build has only the above.
  startApp(root: Element, host: Host): void;
  indexFile(
    number: number,
    path: string,
    size: number,
    read: (start: number, end: number) => Uint8Array,
    send: (rows: Uint8Array<ArrayBuffer>, skipped: number, fraction: number) => void,
  ): void;
  check(files: Uint8Array[]): object;
  diff(before: Uint8Array, after: Uint8Array): object;
  disassemble(bytes: Uint8Array, index: number | undefined): string;
  inspect(bytes: Uint8Array, index: number | undefined, program: boolean): object;
  scan(bytes: Uint8Array): object[];
}

export type Input = File | FileSystemEntry | FileSystemDirectoryHandle;

/** `web/src/app/host.rs` describes this, `Host` and `News`. */
export interface Dropped {
  files?: File[];
  inputs: Promise<Input | null>[];
}

export interface Site {
  files: [name: string, bytes: ArrayBuffer | Uint8Array][];
  hasLeanBuild: boolean;
}

export interface Host {
  site(): Promise<Site>;
  restored?: Uint8Array;
  failure?: string;
  keep(workspace: Uint8Array): Promise<void>;
  clearStorage(): void;
  leaveStored(): void;
  onDrop(take: (dropped: Dropped) => void): void;
  listen(name: string, listener: (event: Event) => void): void;
  indexer(tell: (news: News) => void): object;
}

/** Something that was dropped, with its position among those. */
export interface Job {
  number: number;
  path: string;
  source: File | FileSystemFileHandle | FileSystemDirectoryHandle;
}

export interface News {
  rows: Uint8Array<ArrayBuffer>[];
  failures: { number: number; path: string; message: string }[];
  skipped: number;
  progress: number;
  finished: number;
}

declare global {
  /** The bundler defines these in the single file. */
  const WASM_BASE64: string, WORKER_SCRIPT: string, SITE_TEXTS: Record<string, string>;

  interface DataTransferItem {
    /** Only Chromium has it. */
    getAsFileSystemHandle?(): Promise<FileSystemDirectoryHandle | null>;
  }

  /** Only workers have it. */
  class FileReaderSync {
    readAsArrayBuffer(blob: Blob): ArrayBuffer;
  }
}

/** Makes a fresh instance, which shares no state with any other. */
export function instantiate(wasmSource: URL | Response | Uint8Array | ArrayBuffer | WebAssembly.Module): Promise<Exports>;
