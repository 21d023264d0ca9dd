// Notices when a file on disk is rebuilt. Open files are asked often. The rest of a folder is left to the browser's
// observer, or else gone through slowly.
import { Root, pathsIn, stampOf } from "./disk.js";

/** A file counts as written once it has stayed the same from one round to the next. */
const ROUND_MS = 300;
/** In one round, a sweep asks this many files, and this many that may have changed are asked. */
const [SWEPT, SUSPECTS] = [32, 256];
/** A sweep starts no sooner than this after the last one. */
const REST_MS = 2000;
/** Where a page leaves word of what the next one in its tab will lack. */
const LOST = "dxlens-lost";

/** The file on disk that holds the shader at `path`: `a/b.zip` for `a/b.zip/c.h › g_main`. @type {(root: Root, path: string) => string | undefined} */
function fileHolding(root, path) {
  const ends = [...path.matchAll(/\/| › | @ | \(\d+\)$|$/g)].map((match) => path.slice(0, match.index));
  return ends.find((start) => (root.isFolder ? root.seen.has(start) : start === root.path));
}

/** One file or folder that is watched. */
class Watch {
  /** Files that may have changed, each with its stamp in the last round. @type {Map<string, string | undefined>} */
  #suspects = new Map();
  /** @type {AsyncGenerator<string>[]} */
  #sweeps = [];
  /** When all of it is next gone through. The first time finds what has changed since the drop. */
  #due = 0;
  /** @type {FileSystemObserver | undefined} */
  #observer;

  /** @param {Root} root */
  constructor(root) {
    this.root = root;
    if (!root.isFolder || !root.handle || typeof FileSystemObserver === "undefined") return;
    this.#observer = new FileSystemObserver((records) => records.forEach((record) => this.#hear(record)));
    this.#observer.observe(root.handle, { recursive: true }).catch(() => this.end());
  }

  /** Without its observer it goes on sweeping, for as long as it is asked. */
  end() {
    this.#observer?.disconnect();
    [this.#observer, this.#due] = [undefined, 0];
  }

  /** @param {string} path */
  suspect(path) {
    if (!this.#suspects.has(path)) this.#suspects.set(path, undefined);
  }

  /** @param {FileSystemChangeRecord} record */
  #hear({ type, changedHandle, relativePathComponents, relativePathMovedFrom }) {
    if (type === "errored" || (type === "disappeared" && !relativePathComponents.length)) return this.end();
    if (type === "unknown") return void (this.#due = 0);
    for (const names of [relativePathComponents, ...(relativePathMovedFrom ? [relativePathMovedFrom] : [])]) {
      const path = [this.root.path, ...names].join("/");
      if (changedHandle?.kind === "file" || this.root.seen.has(path)) this.suspect(path);
      else if (type !== "modified") this.#sweeps.unshift(this.#sweep(names));
    }
  }

  /** Every file that is in a folder, and every one that was. @param {string[]} names */
  async *#sweep(names) {
    const { root } = this;
    const [start, listed] = [[root.path, ...names].join("/"), new Set()];
    try {
      for await (const path of pathsIn(await root.folder(names), start)) {
        listed.add(path);
        yield path;
      }
    } catch {
      // What is known of it is asked below.
    }
    yield* [...root.seen.keys()].filter((path) => !listed.has(path) && path.startsWith(`${start}/`));
  }

  /** The files that have changed, and are no longer being written. */
  async round() {
    const { root } = this;
    if (root.isFolder && !this.#sweeps.length && performance.now() >= this.#due) {
      [this.#sweeps, this.#due] = [[this.#sweep([])], this.#observer ? Infinity : performance.now() + REST_MS];
    }
    for (let count = 0; count < SWEPT && this.#sweeps.length; count++) {
      const [sweep] = this.#sweeps;
      const next = await sweep.next();
      if (next.done) this.#sweeps = this.#sweeps.filter((other) => other !== sweep);
      else this.suspect(next.value);
    }
    /** @type {string[]} */
    const written = [];
    const ask = async (/** @type {[string, string | undefined]} */ [path, before]) => {
      // What Cancel has left unread stays so.
      const stamp = root.isWhole || !root.isFolder || root.seen.has(path) ? await root.stamp(path) : undefined;
      const hasChanged = stamp !== undefined && root.hasChanged(path, stamp);
      if (hasChanged && stamp !== before) return void this.#suspects.set(path, stamp);
      this.#suspects.delete(path);
      if (hasChanged) written.push(path);
      if (hasChanged && !root.isInSet) root.seen.set(path, { stamp, skipped: 0 });
    };
    await Promise.all([...this.#suspects].slice(0, SUSPECTS).map(ask));
    return written;
  }
}

export class Watcher {
  /** @type {Map<Root, Watch>} */
  #watches = new Map();
  /** The dropped files that were opened without the set. @type {Root[]} */
  #loose = [];
  /** The paths that are open in the workspace. @type {string[]} */
  #open = [];
  /** Counts rounds, so that many loose files take turns. */
  #rounds = 0;
  #isLooping = false;
  /** The loose file that was rebuilt last. @type {Root | undefined} */
  #latest;
  /** What the page had before it was loaded again: `set`, `watch`, or both. */
  lost = "";
  /** Takes the name of a rebuilt file that is not in the set, or nothing when only the lists have changed. @type {(name?: string) => void} */
  tell = () => {};

  /**
   * @param {import("./indexer.js").Indexer} indexer
   * @param {AbortSignal} signal Ends it.
   * @param {boolean} mayStore
   */
  constructor(indexer, signal, mayStore) {
    this.indexer = indexer;
    const leaveWord = () => {
      try {
        if (mayStore) sessionStorage.setItem(LOST, [indexer.roots.size && "set", this.#watches.size && "watch"].filter(Boolean).join(" "));
      } catch {
        // Then the workspace is not kept either.
      }
    };
    try {
      if (mayStore) this.lost = sessionStorage.getItem(LOST) ?? "";
    } catch {
      // The same.
    }
    addEventListener("pagehide", leaveWord, { signal });
    signal.addEventListener("abort", () => {
      leaveWord();
      this.tell = () => {};
      this.stop();
    });
  }

  /** Why nothing can be watched. */
  get obstacle() {
    if (!isSecureContext) return "Browsers let a page watch files only over HTTPS, or from localhost.";
    return "showDirectoryPicker" in window ? undefined : "This browser does not let a page watch files. Chrome and Edge do.";
  }

  /** The paths of what is watched. A folder's ends in a slash. */
  get watched() {
    return [...this.#watches.keys()].map((root) => root.path + (root.isFolder ? "/" : ""));
  }

  /** What was dropped and is still open, and could be watched. */
  get #offers() {
    const loose = this.#loose.filter((root) => !root.isInSet && this.#open.some((path) => fileHolding(root, path)));
    return [...loose, ...this.indexer.roots.values()].filter((root) => root.handle && !this.#watches.has(root));
  }

  get hasOffers() {
    return !this.obstacle && this.#offers.length > 0;
  }

  /** Takes note of the files of one drop. Each takes the place of those of its name that are not watched. @param {File[]} files */
  async offer(files) {
    const roots = files.map((file) => Root.of(file));
    for (const [position, root] of roots.entries()) {
      await root.ready;
      if (!root.isInSet) root.seen.set(root.path, { stamp: stampOf(files[position]), skipped: 0 });
      for (const other of [...this.#watches.keys()]) {
        if (other !== root && !other.isInSet && root.handle && (await root.isSame(other))) this.#replace(other, root);
      }
    }
    this.#loose = [...this.#loose.filter((old) => roots.every((root) => root.name !== old.name)), ...roots];
    this.tell();
  }

  /** @param {string[]} paths */
  follow(paths) {
    this.#open = paths;
    this.tell();
  }

  /** Watches all that is on offer. */
  start() {
    this.#offers.forEach((root) => this.#replace(undefined, root));
    this.tell();
  }

  /** Asks for files or a folder, and watches them. They are still to be opened. @type {(isFolder: boolean) => Promise<import("./dxlens-full.js").Dropped>} */
  async pick(isFolder) {
    const asked = isFolder ? showDirectoryPicker().then((handle) => [handle]) : showOpenFilePicker({ multiple: true });
    const inputs = [];
    for (const handle of await asked.catch((error) => (error.name === "AbortError" ? [] : Promise.reject(String(error))))) {
      const file = handle.kind === "file" ? await handle.getFile() : undefined;
      const root = file ? Root.of(file, handle) : new Root(handle.name, true, handle);
      await root.ready;
      this.#replace(undefined, root);
      inputs.push(file ?? root);
    }
    return { files: inputs.every((input) => input instanceof File) ? inputs : undefined, inputs };
  }

  /** Stops watching one of `watched`, or all. @param {number} [position] */
  stop(position) {
    [...this.#watches.keys()].filter((_, at) => at === (position ?? at)).forEach((root) => this.#replace(root));
    this.tell();
  }

  /** The watched files of one name as they are now. The rebuilt one comes last, so that the others are known by their bytes. @param {string} name */
  async files(name) {
    const roots = [...this.#watches.keys()].filter((root) => root.name === name && !root.isInSet);
    roots.sort((a, b) => Number(a === this.#latest) - Number(b === this.#latest));
    return Promise.all(roots.map((root) => root.file(root.path).catch(() => undefined)));
  }

  /** @type {(old?: Root, root?: Root) => void} */
  #replace(old, root) {
    if (old) this.#watches.get(old)?.end();
    if (old) this.#watches.delete(old);
    if (root?.handle && !this.#watches.has(root)) this.#watches.set(root, new Watch(root));
    if (!this.#isLooping) this.#loop();
  }

  async #loop() {
    for (this.#isLooping = true; this.#watches.size; this.#rounds++) {
      await new Promise((wake) => setTimeout(wake, ROUND_MS));
      const turns = Math.ceil(this.#watches.size / SWEPT);
      const written = await Promise.all([...this.#watches.values()].map((watch, at) => this.#round(watch, at % turns === this.#rounds % turns)));
      await this.indexer.refresh(written.flat());
    }
    this.#isLooping = false;
  }

  /** Returns the files that the set must read again. @type {(watch: Watch, hasTurn: boolean) => Promise<string[]>} */
  async #round(watch, hasTurn) {
    const { root } = watch;
    if (root.isInSet && this.indexer.isRunning) return [];
    const current = root.isInSet ? this.indexer.roots.get(root.path) : root;
    if (current !== root) {
      // It was dropped again, or the set was closed.
      this.#replace(root, current);
      this.tell();
      return [];
    }
    if (!root.isFolder && (hasTurn || !root.isInSet)) watch.suspect(root.path);
    for (const path of this.#open.filter((path) => path.startsWith(root.path))) {
      const file = fileHolding(root, path);
      if (file) watch.suspect(file);
    }
    const written = await watch.round();
    if (!this.#watches.has(root)) return [];
    if (root.isInSet || !written.length) return written;
    this.#latest = root;
    this.tell(root.name);
    return [];
  }
}
