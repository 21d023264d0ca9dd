// Feeds files and folders to the worker, and keeps them so that a file can be read again.
import { MISSING, Root, entriesIn, fileOf, isMissing, stampOf } from "./disk.js";
import { listen, share } from "./pool.js";

/** @typedef {import("./dxlens-full.js").Job} Job */
/** @typedef {import("./dxlens-full.js").Input} Input */
/** @typedef {import("./dxlens-full.js").News} News */
/** @typedef {import("./dxlens-full.js").Findings} Findings */
/** @typedef {[string, Job["source"] | Promise<File> | Error]} Found */

/** Files go to the worker this many at a time. */
const BATCH = 50;
const STUDY_BATCH = 500;
/** Reading more bytes than this again shows its progress. */
const SLOW_BYTES = 4 << 20;
/** The name of the row that says that the worker stopped. */
const WORKER = "The worker";

/** The files of a picked folder come one by one. @param {Input[]} inputs */
function rootsOf(inputs) {
  /** @type {Map<string, Root>} */
  const picked = new Map();
  const roots = inputs.map((input) => {
    if (input instanceof Root) return input;
    if (!input.webkitRelativePath) return Root.of(input);
    const [name, ...below] = input.webkitRelativePath.split("/");
    const root = picked.get(name) ?? new Root(name, true);
    picked.set(name, root);
    root.files.set(below.join("/"), input);
    return root;
  });
  return [...new Set(roots)];
}

/** The worker lists a handle by itself. @type {(roots: Root[]) => AsyncGenerator<Found>} */
async function* contents(roots) {
  for (const root of roots) {
    if (root.isFolder && root.handle) yield [root.path, root.handle];
    else if (root.entry) for await (const [path, entry] of entriesIn(root.entry, root.path, true)) yield [path, entry instanceof Error ? entry : fileOf(entry)];
    else for (const [below, file] of root.files) yield [below ? `${root.path}/${below}` : root.path, file];
  }
}

/** The files that the folders' handles have left out. @type {(roots: Root[]) => AsyncGenerator<Found>} */
async function* hidden(roots) {
  for (const root of roots.filter((root) => root.isFolder && root.handle)) {
    root.mayHideNames = !root.entry;
    for await (const [path, entry] of root.entry ? entriesIn(root.entry, root.path, false) : []) {
      if (entry instanceof Error && path === root.path) root.mayHideNames = true;
      else if (!root.seen.has(path)) yield [path, entry instanceof Error ? entry : fileOf(entry)];
    }
  }
}

export class Indexer {
  /** @type {Map<string, Root>} */
  roots = new Map();
  /** @type {Worker | undefined} */
  #worker;
  /** One thing is done at a time, so that no file has its rows twice. */
  #queue = Promise.resolve();
  #life = new AbortController();
  #running = 0;
  #progress = 0;
  #skipped = 0;
  #hasStopped = false;

  /**
   * @param {() => Worker} spawn
   * @param {WebAssembly.Module} module
   * @param {(news: News) => void} tell
   */
  constructor(spawn, module, tell) {
    this.spawn = spawn;
    this.module = module;
    /** @param {Partial<News>} news */
    this.tell = (news) =>
      tell({ gone: [], rows: [], failures: [], renewed: [], endsDrop: false, skipped: this.#skipped, progress: this.#progress, isRunning: this.isRunning, ...news });
  }

  get isRunning() {
    return this.#running > 0;
  }

  /** The folders of which the browser may have hidden some files. */
  get sifted() {
    return [...this.roots.values()].filter((root) => root.mayHideNames).map((root) => root.path);
  }

  /** The name of a fetched file has slashes. @param {string} path */
  #rootOf = (path) => this.roots.get(path) ?? this.roots.get(path.split("/", 1)[0]);

  /** @type {(path: string, record?: { stamp: string, skipped: number }) => void} */
  #note(path, record) {
    const seen = this.#rootOf(path)?.seen;
    this.#skipped += (record?.skipped ?? 0) - (seen?.get(path)?.skipped ?? 0);
    if (record) seen?.set(path, record);
    else seen?.delete(path);
  }

  /** @param {Findings} findings */
  #record = ({ files }) => files.forEach(([path, stamp, skipped]) => this.#note(path, { stamp, skipped }));

  /** @type {(isShown: boolean, work: (signal: AbortSignal) => Promise<Partial<News>>) => Promise<void>} */
  #enqueue(isShown, work) {
    const { signal } = this.#life;
    this.#running += Number(isShown);
    return (this.#queue = this.#queue.then(async () => {
      /** @type {Partial<News>} */
      let news;
      try {
        signal.throwIfAborted();
        news = await work(signal);
        signal.throwIfAborted();
        this.#running -= Number(isShown);
      } catch (cause) {
        if (signal.aborted) return;
        // The app itself has failed, and starts again.
        if (cause instanceof WebAssembly.RuntimeError) return reportError(cause);
        this.cancel();
        this.#hasStopped = true;
        const message = `it stopped, so some files were not read. Drop them again to go on. The cause: ${cause}`;
        news = { gone: [WORKER], failures: [{ path: WORKER, message }] };
      }
      try {
        this.tell(news);
      } catch (error) {
        reportError(error);
      }
    }));
  }

  /** Has the worker go through files. @type {(found: AsyncIterable<Found> | Found[], signal: AbortSignal, hear: (findings: Findings) => void) => Promise<void>} */
  async #read(found, signal, hear) {
    signal.throwIfAborted();
    const worker = (this.#worker ??= this.spawn());
    let posted = 0;
    /** @type {Job[]} */
    const large = [];
    const ended = listen(worker, signal, (findings) => {
      if (findings.files.length) this.#progress = findings.done / posted;
      large.push(...findings.large);
      hear(findings);
    });
    ended.catch(() => {}); // It is awaited below.
    /** @type {Promise<Job>[]} */
    const batch = [];
    /** @param {boolean} isLast */
    const post = async (isLast) => {
      const jobs = await Promise.all(batch.splice(0));
      signal.throwIfAborted();
      worker.postMessage({ module: this.module, jobs, before: posted, isLast });
      posted += jobs.length;
      await (isLast ? ended : new Promise((done) => setTimeout(done)));
    };
    for await (const [path, given] of found) {
      const source = given instanceof Error ? Promise.reject(given) : Promise.resolve(given);
      if (batch.push(source.catch(String).then((source) => ({ path, source }))) === BATCH) await post(false);
    }
    await post(true);
    if (!large.length) return;
    await share(this, worker, large, signal, (findings) => {
      this.#progress = findings.done / large.length;
      hear(findings);
    });
  }

  /** Gives each root its path, in place of any that it repeats. Returns the paths whose rows must go. @type {(roots: Root[], signal: AbortSignal) => Promise<string[]>} */
  async #admit(roots, signal) {
    await Promise.all(roots.map((root) => root.ready));
    /** @type {Map<string, Root>} */
    const admitted = new Map();
    for (const root of roots) {
      for (let number = 2; ; root.path = `${root.name} (${number++})`) {
        const old = this.roots.get(root.path);
        // An archive is downloaded again under its name. Two folders of one name are Debug's and Release's.
        if (!admitted.has(root.path) && (!old || (root.isFolder ? await root.isSame(old) : !old.isFolder))) break;
      }
      admitted.set(root.path, root);
    }
    const gone = [...admitted.keys()].filter((path) => this.roots.has(path));
    if (gone.some((path) => !admitted.get(path)?.isFolder)) {
      // Loose files are dropped again, but for those that have been deleted.
      const others = [...this.roots.values()].filter((root) => !root.isFolder && !admitted.has(root.path));
      const probe = (/** @type {Root} */ root) => root.file(root.path).then((file) => file.slice(0, 1).arrayBuffer());
      await Promise.all(others.map((root) => probe(root).catch((error) => isMissing(error) && gone.push(root.path))));
    }
    signal.throwIfAborted();
    for (const path of gone) {
      const [old, root] = [this.roots.get(path), admitted.get(path)];
      old?.seen.forEach(({ skipped }) => (this.#skipped -= skipped));
      if (root?.handle && old?.handle) root.entry ??= old.entry;
      this.roots.delete(path);
    }
    admitted.forEach((root, path) => this.roots.set(path, root));
    return gone;
  }

  /** @param {Input[]} inputs */
  add(inputs) {
    const roots = rootsOf(inputs);
    roots.forEach((root) => (root.isInSet = true));
    this.#enqueue(true, async (signal) => {
      const gone = await this.#admit(roots, signal);
      this.#progress = 0;
      this.tell({ gone: this.#hasStopped ? [...gone, WORKER] : gone });
      this.#hasStopped = false;
      roots.forEach((root) => root.seen.clear());
      for (const found of [contents(roots), hidden(roots)]) {
        await this.#read(found, signal, (findings) => {
          this.#record(findings);
          this.tell({ rows: findings.rows, failures: findings.failures });
        });
      }
      roots.forEach((root) => (root.isWhole = true));
      return { renewed: [...gone, ...roots.map((root) => root.path)], endsDrop: true };
    });
  }

  /** Gives new rows to those of these files that have changed, and takes away those of the deleted. @type {(paths: string[], isForced?: boolean) => Promise<void>} */
  async refresh(paths, isForced = false) {
    /** @type {(path: string) => Promise<[string, File | Error][]>} */
    const changed = async (path) => {
      const root = this.#rootOf(path);
      const file = await root?.file(path).catch((/** @type {Error} */ error) => error);
      const stamp = file instanceof File ? stampOf(file) : isMissing(file) ? MISSING : String(file);
      return file && (isForced || root?.hasChanged(path, stamp)) ? [[path, file]] : [];
    };
    const look = async () => (await Promise.all([...new Set(paths)].map(changed))).flat();
    const first = await look();
    if (!first.length) return;
    const isSlow = first.reduce((sum, [, file]) => sum + (file instanceof File ? file.size : 0), 0) > SLOW_BYTES;
    await this.#enqueue(isSlow, async (signal) => {
      // Its turn may have been long in coming.
      const found = await look();
      /** @type {Findings[]} */
      const all = [];
      await this.#read(found.filter(([, file]) => !isMissing(file)), signal, (findings) => {
        all.push(findings);
        if (isSlow) this.tell({});
      });
      const gone = found.map(([path]) => path);
      gone.forEach((path) => this.#note(path));
      all.forEach(this.#record);
      return { gone, renewed: gone, rows: all.flatMap((findings) => findings.rows), failures: all.flatMap((findings) => findings.failures) };
    });
  }

  /**
   * A file as it is now, once its rows are too. It throws the cause in words.
   * @param {string} path
   * @param {boolean} isStale Whether its rows have proved wrong, whatever its stamp says.
   */
  async file(path, isStale) {
    const root = this.#rootOf(path);
    if (isStale && root && !root.handle && !root.entry) {
      throw "it has changed or moved on disk, and the browser cannot read it again. Drop or pick it once more";
    }
    await this.refresh([path], isStale);
    const file = await root?.file(path).catch((error) => (isMissing(error) ? undefined : Promise.reject(`it could not be read: ${error}`)));
    return file ?? Promise.reject("it is no longer on disk");
  }

  /** The path of every file that has been gone through, with or without a shader. */
  get paths() {
    return [...this.roots.values()].flatMap((root) => [...root.seen.keys()]);
  }

  /** A file as it is now, whatever its rows say. @param {string} path */
  async peek(path) {
    return this.#rootOf(path)?.file(path).catch(() => undefined);
  }

  /**
   * Has a worker of its own go through files again. It ends early if the set is cancelled.
   * @type {(paths: string[], isCost: boolean, hear: (studies: Uint8Array[]) => void) => Promise<void>}
   */
  async study(paths, isCost, hear) {
    const [{ signal }, worker] = [this.#life, this.spawn()];
    /** @type {() => void} */
    let stop = () => {};
    signal.addEventListener("abort", () => stop(), { once: true });
    let hasFailed = false;
    worker.onerror = (event) => {
      event.preventDefault();
      hasFailed = true;
      stop();
    };
    for (let at = 0; at < paths.length && !hasFailed; at += STUDY_BATCH) {
      const studied = (await Promise.all(paths.slice(at, at + STUDY_BATCH).map((path) => this.peek(path)))).filter(Boolean);
      if (signal.aborted || hasFailed) break;
      await new Promise((done) => {
        stop = () => done(undefined);
        worker.onmessage = ({ data }) => {
          if (!signal.aborted) hear(data.found);
          if (data.isLast) stop();
        };
        worker.postMessage({ module: this.module, studied, isCost });
      });
    }
    worker.terminate();
  }

  cancel() {
    this.#life.abort();
    this.#worker?.terminate();
    [this.#life, this.#worker, this.#running] = [new AbortController(), undefined, 0];
  }

  clear() {
    this.cancel();
    this.roots.clear();
    this.#skipped = 0;
  }
}
