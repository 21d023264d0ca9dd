// Goes through dropped files, and sends a row for each shader, or studies them. Or it decompiles or lists one shader.
// `cargo xtask dist` also puts this in the single file.
import { byName, stampOf } from "./disk.js";
import { instantiate } from "./dxlens-full.js";

/** @typedef {import("./dxlens-full.js").Job} Job */

/** Files up to this size are read ahead, a few at a time. Larger ones are read in slices. */
const SMALL = 1 << 20;
/** A file over this size goes back to the page, which has several workers share it. */
const LARGE = 8 << 20;
const AHEAD = 32;
/** A longer listing is sorted in runs of this many. Sorted whole, one of 70,000 takes 150 MB more to read. */
const MOST_SORTED = 2000;
const MILLISECONDS_BETWEEN_MESSAGES = 30;
const MILLISECONDS_BETWEEN_STUDIES = 1000;

/** @type {import("./dxlens-full.js").Exports | undefined} */
let wasm;
let queue = Promise.resolve();
let sent = 0;
let unurged = 0;
/** @type {import("./dxlens-full.js").Findings} */
let news = { rows: [], failures: [], files: [], large: [], done: 0, isLast: false };

function flush() {
  postMessage(news, { transfer: news.rows.map((rows) => rows.buffer) });
  news = { ...news, rows: [], failures: [], files: [], large: [], isLast: false };
  sent = performance.now();
}

/**
 * Chromium keeps a copy of each read until it collects garbage, and does not count the copy when it decides to. A large
 * buffer that is never touched counts, and takes no memory.
 * @param {number} bytes
 */
function urgeCollection(bytes) {
  if ((unurged += bytes) < SMALL) return;
  void new ArrayBuffer(4 * Math.min(unurged, 4 * SMALL));
  unurged = 0;
}

/** @type {(job: Job, cause: unknown, stamp?: string) => void} */
function fail({ path }, cause, stamp = String(cause)) {
  news.failures.push({ path, message: `it could not be read: ${cause}` });
  news.files.push([path, stamp, 0]);
}

/** Adds a file to `files`, or every file under a folder. @type {(job: Job, files: Job[]) => Promise<void>} */
async function list(job, files) {
  if (typeof job.source === "string" || !("values" in job.source)) return void files.push(job);
  /** @type {(FileSystemFileHandle | FileSystemDirectoryHandle)[]} */
  const found = [];
  const add = async () => {
    for (const source of byName(found.splice(0))) await list({ path: `${job.path}/${source.name}`, source }, files);
  };
  try {
    for await (const source of job.source.values()) if (found.push(source) === MOST_SORTED) await add();
  } catch (error) {
    fail(job, error);
  }
  await add();
}

/** @param {Job} job */
async function readAhead({ source }) {
  if (typeof source === "string") throw source;
  const file = "getFile" in source ? await source.getFile() : /** @type {File} */ (source);
  return { file, whole: file.size <= SMALL ? await file.arrayBuffer() : undefined };
}

/** @type {(file: File, whole?: ArrayBuffer) => (start: number, end: number) => Uint8Array} */
const reader = (file, whole) => (start, end) => {
  urgeCollection(end - start);
  return whole ? new Uint8Array(whole, start, end - start) : new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end)));
};

/** A file that fails is passed over, and the page finds its shaders unstudied. @param {{ module: WebAssembly.Module, studied: File[], isCost: boolean }} work */
async function study({ module, studied, isCost }) {
  /** @type {Uint8Array[]} */
  const found = [];
  for (const source of studied) {
    try {
      const { file, whole } = await readAhead({ path: "", source });
      const instance = wasm ?? (await instantiate(module));
      wasm = undefined;
      instance.studyFile(file.size, reader(file, whole), isCost, (some) => {
        found.push(some);
        if (performance.now() - sent < MILLISECONDS_BETWEEN_STUDIES) return;
        postMessage({ found: found.splice(0), isLast: false });
        sent = performance.now();
      });
      wasm = instance;
    } catch {
      continue;
    }
  }
  postMessage({ found, isLast: true });
}

/**
 * @param {WebAssembly.Module} module
 * @param {Job} job
 * @param {ReturnType<typeof readAhead>} reading
 * @param {(fraction: number) => number} progress
 */
async function index(module, job, reading, progress) {
  /** @type {string | undefined} */
  let stamp;
  try {
    const { file, whole } = await reading;
    if (file.size > LARGE && !job.share) return void news.large.push({ path: job.path, source: file });
    stamp = stampOf(file);
    // An instance that traps is not used again.
    const instance = wasm ?? (await instantiate(module));
    wasm = undefined;
    instance.indexFile(job.path, file.size, reader(file, whole), (rows, skipped, fraction) => {
      news.rows.push(rows);
      news.files.push([job.path, stampOf(file), skipped]);
      news.done = progress(fraction);
      if (performance.now() - sent > MILLISECONDS_BETWEEN_MESSAGES) flush();
    }, ...(job.share ?? [0, 1]));
    wasm = instance;
  } catch (error) {
    fail(job, error, stamp);
  }
}

/** @param {{ module: WebAssembly.Module, bytes: Uint8Array, pdb?: Uint8Array, isListing: boolean }} shader */
async function decompile({ module, bytes, pdb, isListing }) {
  try {
    const made = (await instantiate(module)).reconstruct(bytes, pdb, isListing);
    postMessage(made, { transfer: [made.buffer] });
  } catch (error) {
    postMessage(String(error));
  }
}

/** @param {MessageEvent<Parameters<typeof decompile>[0] | Parameters<typeof study>[0] | { module: WebAssembly.Module, jobs: Job[], before: number, isLast: boolean }>} event */
onmessage = ({ data }) => {
  if ("bytes" in data) return void decompile(data);
  if ("studied" in data) return void study(data);
  const { module, jobs, before, isLast } = data;
  queue = queue.then(async () => {
    /** @type {Job[]} */
    const files = [];
    /** @type {[Job, ReturnType<typeof readAhead>][]} */
    const reads = [];
    // Reading starts while folders are still being listed.
    let [isListed, started, done] = [false, 0, 0];
    Promise.all(jobs.map((job) => list(job, files))).then(() => (isListed = true));
    while (!isListed || done < files.length) {
      for (; reads.length < AHEAD && started < files.length; delete files[started++]) {
        reads.push([files[started], readAhead(files[started])]);
        reads.at(-1)?.[1].catch(() => {}); // `index` reports it.
      }
      const next = reads.shift();
      if (!next) {
        await new Promise((wake) => setTimeout(wake));
        continue;
      }
      await index(module, ...next, (fraction) => before + (jobs.length * (done + fraction)) / files.length);
      done++;
    }
    news.isLast = isLast;
    flush();
  });
};
