// Feeds files and folders to the worker, and keeps them so that a shader can be read again.

/** Files go to the worker this many at a time. */
const BATCH = 200;

/**
 * @param {(File | FileSystemEntry)[]} inputs
 * @returns {AsyncGenerator<[File | undefined, string]>}
 */
async function* filesIn(inputs) {
  /** @type {(entry: FileSystemFileEntry) => Promise<File | undefined>} */
  const fileOf = (entry) => new Promise((done) => entry.file(done, () => done(undefined)));
  const files = inputs.map((input) => (input instanceof File ? input : input.isFile && fileOf(/** @type {FileSystemFileEntry} */ (input))));
  for (const [position, input] of inputs.entries()) {
    const file = await files[position];
    if (file !== false) {
      yield [file, input instanceof File ? input.webkitRelativePath || input.name : input.fullPath.slice(1)];
      continue;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (input).createReader();
    /** @type {() => Promise<FileSystemEntry[]>} */
    const next = () => new Promise((done) => reader.readEntries(done, () => done([])));
    for (let entries = await next(); entries.length; entries = await next()) yield* filesIn(entries);
  }
}

export class Indexer {
  /** @type {(File | undefined)[]} */
  files = [];
  /** @type {Worker | undefined} */
  #worker;

  /**
   * @param {() => Worker} spawn
   * @param {WebAssembly.Module} module
   * @param {(news: import("./dxlens-full.js").News) => void} tell
   */
  constructor(spawn, module, tell) {
    this.spawn = spawn;
    this.module = module;
    this.tell = tell;
  }

  /** @type {(path: string, message: string, finished: number) => void} */
  #fail = (path, message, finished) => this.tell({ rows: [], failures: [{ number: 0, path, message }], skipped: 0, progress: 0, finished });

  /** @param {(File | FileSystemEntry)[]} inputs */
  async add(inputs) {
    /** @param {unknown} cause */
    const stop = (cause) => {
      this.cancel();
      this.#fail("The worker", `it stopped, so some files were not read. Drop them again to go on. The cause: ${cause}`, 1e9);
    };
    try {
      const worker = (this.#worker ??= this.spawn());
      worker.onmessage = ({ data }) => this.#worker === worker && this.tell(data);
      worker.onerror = (event) => {
        event.preventDefault();
        stop(event.message ?? "its script did not load");
      };
      const jobs = [];
      for await (const [file, path] of filesIn(inputs)) {
        if (this.#worker !== worker) return;
        if (file) jobs.push({ number: this.files.push(file) - 1, path, file });
        else this.#fail(path, "the browser could not read it", 0);
        if (jobs.length < BATCH) continue;
        worker.postMessage({ module: this.module, jobs: jobs.splice(0), finished: 0 });
        await new Promise((done) => setTimeout(done));
      }
      worker.postMessage({ module: this.module, jobs, finished: 1 });
    } catch (error) {
      stop(error);
    }
  }

  cancel() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
