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
    path: string,
    size: number,
    read: (start: number, end: number) => Uint8Array,
    send: (rows: Uint8Array<ArrayBuffer>, skipped: number, fraction: number) => void,
    share: number,
    shares: number,
  ): void;
  studyFile(size: number, read: (start: number, end: number) => Uint8Array, isCost: boolean, send: (studies: Uint8Array) => void): void;
  reconstruct(bytes: Uint8Array, pdb: Uint8Array | undefined, isListing: boolean): Uint8Array<ArrayBuffer>;
  check(files: Uint8Array[], readings: object[], names: string[], defines: string[], types: string[], state: object): object;
  decompile(bytes: Uint8Array, index: number | undefined, entry: string | undefined): { text: string; diagnostics: object[] };
  diff(before: Uint8Array, first: object, after: Uint8Array, second: object): object;
  disassemble(bytes: Uint8Array, index: number | undefined): string;
  inspect(bytes: Uint8Array, index: number | undefined, program: boolean, reading: object): object;
  inputLayout(bytes: Uint8Array, index: number | undefined, reading: object): string;
  cd3dx12(bytes: Uint8Array, index: number | undefined, reading: object): string;
  scan(bytes: Uint8Array): object[];
  structs(bytes: Uint8Array, index: number | undefined, language: string, namespace: string, reading: object): string;
}

export type Input = File | import("./disk.js").Root;

/** `web/src/app/host.rs` describes this, `Host` and `News`. */
export interface Dropped {
  files?: File[];
  inputs: Input[];
}

export interface Site {
  files: [name: string, bytes: ArrayBuffer | Uint8Array][];
  hasLeanBuild: boolean;
}

export interface Host {
  site(): Promise<Site>;
  editor(): Promise<object>;
  manual?: string;
  restored?: Uint8Array;
  failure?: string;
  keep(workspace: Uint8Array): Promise<void>;
  clearStorage(): void;
  leaveStored(): void;
  onDrop(take: (dropped: Dropped) => void): void;
  listen(name: string, listener: (event: Event) => void): void;
  indexer(tell: (news: News) => void): object;
  decompile(bytes: Uint8Array, pdb: Uint8Array | undefined, isListing: boolean): Promise<Uint8Array>;
  watcher(indexer: import("./indexer.js").Indexer): object;
}

/** A file or folder for the worker, or why it cannot be read. */
export interface Job {
  path: string;
  source: File | FileSystemFileHandle | FileSystemDirectoryHandle | string;
  /** For a large file, this worker's place among those that go through it, and their count. */
  share?: [number, number];
}

/** What the worker has done since it last said. */
export interface Findings {
  rows: Uint8Array<ArrayBuffer>[];
  failures: { path: string; message: string }[];
  /** Each file's path and stamp, and how many pieces of it have held no shader so far. */
  files: [string, string, number][];
  /** The files that it has left to a pool. */
  large: Job[];
  /** How many jobs, with a fraction. */
  done: number;
  isLast: boolean;
}

export interface News extends Pick<Findings, "rows" | "failures"> {
  gone: string[];
  renewed: string[];
  skipped: number;
  progress: number;
  isRunning: boolean;
  endsDrop: boolean;
}

declare global {
  /** The bundler defines these in the single file. */
  const WASM_BASE64: string, WORKER_SCRIPT: string, SITE_TEXTS: Record<string, string>;

  interface DataTransferItem {
    /** Only Chromium has it. */
    getAsFileSystemHandle?(): Promise<FileSystemFileHandle | FileSystemDirectoryHandle | null>;
  }

  // And these.
  var launchQueue: { setConsumer(take: (launch: { files: FileSystemFileHandle[] }) => void): void } | undefined;
  function showDirectoryPicker(): Promise<FileSystemDirectoryHandle>;
  function showOpenFilePicker(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;

  class FileSystemObserver {
    constructor(hear: (records: FileSystemChangeRecord[]) => void);
    observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
    disconnect(): void;
  }

  interface FileSystemChangeRecord {
    type: "appeared" | "disappeared" | "errored" | "modified" | "moved" | "unknown";
    changedHandle: FileSystemHandle | null;
    relativePathComponents: string[];
    relativePathMovedFrom: string[] | null;
  }

  /** Only workers have it. */
  class FileReaderSync {
    readAsArrayBuffer(blob: Blob): ArrayBuffer;
  }
}

/** Makes a fresh instance, which shares no state with any other. */
export function instantiate(wasmSource: URL | Response | Uint8Array | ArrayBuffer | WebAssembly.Module): Promise<Exports>;
