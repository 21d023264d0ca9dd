// Goes through dropped files, and sends a row for each shader. `cargo xtask dist` also puts this in the single file.
import { instantiate } from "./dxlens-full.js";

/** @typedef {{ number: number, path: string, file: File }} Job */

/** Files up to this size are read ahead, a few at a time. Larger ones are read in slices. */
const SMALL = 1 << 20;
const AHEAD = 32;
const MILLISECONDS_BETWEEN_MESSAGES = 30;

/** @type {import("./dxlens-full.js").Exports | undefined} */
let wasm;
let queue = Promise.resolve();
let sent = 0;
/** @type {import("./dxlens-full.js").News} */
let news = { rows: [], failures: [], skipped: 0, progress: 0, finished: 0 };

function flush() {
  postMessage(news);
  news = { ...news, rows: [], failures: [], skipped: 0, finished: 0 };
  sent = performance.now();
}

/** @param {Job} job */
const readAhead = ({ file }) => (file.size <= SMALL ? file.arrayBuffer().catch(() => undefined) : undefined);

/**
 * @param {WebAssembly.Module} module
 * @param {Job} job
 * @param {ArrayBuffer | undefined} whole
 */
async function index(module, { number, path, file }, whole) {
  /** @type {(start: number, end: number) => Uint8Array} */
  const read = (start, end) =>
    whole ? new Uint8Array(whole, start, end - start) : new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end)));
  try {
    wasm ??= await instantiate(module);
    wasm.indexFile(number, path, file.size, read, (rows, skipped, fraction) => {
      news.rows.push(rows);
      news.skipped += skipped;
      news.progress = number + fraction;
      if (performance.now() - sent > MILLISECONDS_BETWEEN_MESSAGES) flush();
    });
  } catch (error) {
    // An instance that has trapped is not used again.
    wasm = undefined;
    news.failures.push({ number, path, message: `dxlens failed on this file: ${error}` });
  }
}

/** @param {MessageEvent<{ module: WebAssembly.Module, jobs: Job[], finished: number }>} event */
onmessage = ({ data: { module, jobs, finished } }) => {
  queue = queue.then(async () => {
    const reads = jobs.slice(0, AHEAD).map(readAhead);
    for (const [position, job] of jobs.entries()) {
      if (position + AHEAD < jobs.length) reads.push(readAhead(jobs[position + AHEAD]));
      await index(module, job, await reads.shift());
    }
    news.finished = finished;
    flush();
  });
};
