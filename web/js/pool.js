// Has several workers go through one large file, and gives its rows in the file's order.

/** @typedef {import("./dxlens-full.js").Findings} Findings */

/** Each reads the whole file to find its share, so more gain little. */
const MOST_WORKERS = 6;

/** Ends with the worker's last message. @type {(worker: Worker, signal: AbortSignal, hear: (findings: Findings) => void) => Promise<void>} */
export const listen = (worker, signal, hear) =>
  new Promise((done, fail) => {
    signal.addEventListener("abort", fail);
    worker.onmessage = (/** @type {MessageEvent<Findings>} */ { data }) => {
      if (signal.aborted) return;
      hear(data);
      if (!data.isLast) return;
      signal.removeEventListener("abort", fail);
      done();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      fail(event.message ?? "its script did not load");
    };
  });

/**
 * @param {{ spawn: () => Worker, module: WebAssembly.Module }} pieces
 * @param {Worker} first It lives on.
 * @param {import("./dxlens-full.js").Job[]} jobs
 * @param {AbortSignal} signal
 * @param {(findings: Findings) => void} hear Its `done` counts these jobs.
 */
export async function share({ spawn, module }, first, jobs, signal, hear) {
  const workers = [first, ...Array.from({ length: Math.min(navigator.hardwareConcurrency, MOST_WORKERS) - 1 }, spawn)];
  try {
    for (const [before, job] of jobs.entries()) {
      /** @type {Findings["rows"][]} */
      const batches = workers.map(() => []);
      let [turn, running, done, hasFailed] = [0, workers.length, before, false];
      const ended = workers.map((worker, place) => {
        worker.postMessage({ module, jobs: [{ ...job, share: [place, workers.length] }], before, isLast: true });
        return listen(worker, signal, (findings) => {
          batches[place].push(...findings.rows);
          running -= Number(findings.isLast);
          const rows = [];
          // A worker that has failed leaves gaps, which are passed over at the end.
          while (running ? batches[turn % workers.length].length : batches.some((own) => own.length)) rows.push(...batches[turn++ % workers.length].splice(0, 1));
          const failures = hasFailed ? [] : findings.failures;
          [done, hasFailed] = [Math.max(done, findings.done), hasFailed || failures.length > 0];
          hear({ ...findings, rows, failures, done });
        });
      });
      await Promise.all(ended);
    }
  } finally {
    workers.slice(1).forEach((worker) => worker.terminate());
  }
}
