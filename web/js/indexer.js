// Feeds files and folders to the worker, and keeps them so that a shader can be read again.

/** @typedef {import("./dxlens-full.js").Job["source"]} Source */
/** @typedef {import("./dxlens-full.js").Input} Input */

/** Files go to the worker this many at a time. */
const BATCH = 50;

/**
 * @param {Input[]} inputs
 * @returns {AsyncGenerator<[Source | undefined, string]>}
 */
async function* sourcesIn(inputs) {
  /** @type {(entry: FileSystemFileEntry) => Promise<File | undefined>} */
  const fileOf = (entry) => new Promise((done) => entry.file(done, () => done(undefined)));
  for (let start = 0; start < inputs.length; start += BATCH) {
    const batch = inputs.slice(start, start + BATCH);
    const files = batch.map((input) => "isFile" in input && input.isFile && fileOf(/** @type {FileSystemFileEntry} */ (input)));
    for (const [position, input] of batch.entries()) {
      const file = await files[position];
      if (!("isFile" in input)) yield [input, (input instanceof File && input.webkitRelativePath) || input.name];
      else if (file !== false) yield [file, input.fullPath.slice(1)];
      else {
        const reader = /** @type {FileSystemDirectoryEntry} */ (input).createReader();
        /** @type {() => Promise<FileSystemEntry[]>} */
        const next = () => new Promise((done) => reader.readEntries(done, () => done([])));
        for (let entries = await next(); entries.length; entries = await next()) yield* sourcesIn(entries);
      }
    }
  }
}

export class Indexer {
  /** @type {Source[]} */
  sources = [];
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

  /** @param {(File | Promise<Input | null>)[]} items */
  async add(items) {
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
      const inputs = (await Promise.all(items)).filter((input) => input !== null);
      for await (const [source, path] of sourcesIn(inputs)) {
        if (this.#worker !== worker) return;
        if (source) jobs.push({ number: this.sources.push(source) - 1, path, source });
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

  /** The file that a row came from. Its path may go on inside an archive. @type {(number: number, path: string) => Promise<File>} */
  file = async (number, path) => {
    let source = this.sources[number];
    for (const name of path.split("/").slice(1)) {
      const folder = source;
      if ("values" in folder) source = await folder.getDirectoryHandle(name).catch(() => folder.getFileHandle(name));
    }
    return "getFile" in source ? source.getFile() : /** @type {File} */ (source);
  };

  cancel() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
