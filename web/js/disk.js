// A file or folder that the user has handed over, and the ways that the browser gives to read it again.

/** The stamp of a file that is not there. */
export const MISSING = "";

/** What tells one build of a file from the next. @param {File} file */
export const stampOf = (file) => `${file.lastModified} ${file.size}`;

/** @param {unknown} error */
export const isMissing = (error) => error instanceof DOMException && ["NotFoundError", "TypeMismatchError"].includes(error.name);

/** @type {(entry: FileSystemEntry) => Promise<File>} */
export const fileOf = (entry) => new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));

/** A browser lists a folder in another order each time. This is that of `dxlens scan`. @type {<T extends { name: string }>(all: T[]) => T[]} */
export const byName = (all) =>
  all.map((item) => ({ item, name: item.name })).sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ item }) => item);

/**
 * Each file under a folder with its path, or a folder that cannot be listed with the cause.
 * @param {FileSystemEntry} folder
 * @param {string} path
 * @param {boolean} isSorted Then a folder's whole listing is held at once.
 * @returns {AsyncGenerator<[string, FileSystemEntry | Error]>}
 */
export async function* entriesIn(folder, path, isSorted) {
  const reader = /** @type {FileSystemDirectoryEntry} */ (folder).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const some = () => new Promise((done, fail) => reader.readEntries(done, fail));
  const rest = async () => {
    const batches = [];
    for (let entries = await some(); entries.length; entries = await some()) batches.push(entries);
    return byName(batches.flat());
  };
  const next = isSorted ? rest : some;
  try {
    for (let entries = await next(); entries.length; entries = await next()) {
      for (const entry of entries) {
        if (entry.isFile) yield [`${path}/${entry.name}`, entry];
        else yield* entriesIn(entry, `${path}/${entry.name}`, isSorted);
      }
    }
  } catch (error) {
    yield [path, /** @type {Error} */ (error)];
  }
}

/** @type {(folder: FileSystemDirectoryHandle, path: string) => AsyncGenerator<string>} */
export async function* pathsIn(folder, path) {
  for await (const handle of folder.values()) {
    if (handle.kind === "file") yield `${path}/${handle.name}`;
    else yield* pathsIn(handle, `${path}/${handle.name}`);
  }
}

/** @type {WeakMap<File, Root>} */
const rootsOfFiles = new WeakMap();

export class Root {
  /** Only Chromium gives one, and not for system folders. It hides names that Windows reserves, such as `aux.cso`.
   * @type {FileSystemFileHandle | FileSystemDirectoryHandle | undefined} */
  handle;
  /** A dropped folder has one. It knows every name, but Chromium cannot use it from `file://`.
   * @type {FileSystemEntry | undefined} */
  entry;
  /** Files as they were handed over, by their paths below this. Once changed, they cannot be read. @type {Map<string, File>} */
  files = new Map();
  /** Each file as it was last read, with how many pieces of it held no shader. @type {Map<string, { stamp: string, skipped: number }>} */
  seen = new Map();
  isInSet = false;
  /** Whether the set has gone through all of it. */
  isWhole = false;
  /** Whether only its handle could list it. */
  mayHideNames = false;

  /**
   * @param {string} name
   * @param {boolean} isFolder
   * @param {Root["handle"] | Promise<Root["handle"] | null>} [handle]
   */
  constructor(name, isFolder, handle) {
    /** Its name, with a number if another in the set has that. */
    this.path = this.name = name;
    this.isFolder = isFolder;
    this.ready = Promise.resolve(handle).then((found) => void (this.handle = found ?? undefined), () => {});
  }

  /** The root that is this one file. @type {(file: File, handle?: ConstructorParameters<typeof Root>[2]) => Root} */
  static of(file, handle) {
    let root = rootsOfFiles.get(file);
    if (!root) {
      rootsOfFiles.set(file, (root = new Root(file.name, false, handle)));
      root.files.set("", file);
    }
    return root;
  }

  /** Whether both are one place on disk. Without handles, the name must do. @param {Root} other */
  async isSame(other) {
    if (this.name !== other.name || this.isFolder !== other.isFolder) return false;
    return !this.handle || !other.handle || this.handle.isSameEntry(other.handle).catch(() => true);
  }

  /** The handle of a folder in it. @param {string[]} names */
  async folder(names) {
    let folder = /** @type {FileSystemDirectoryHandle} */ (this.handle);
    for (const name of names) folder = await folder.getDirectoryHandle(name);
    return folder;
  }

  /** A file as it is now, if the browser can tell. @type {(path: string) => Promise<File>} */
  async file(path) {
    const { handle } = this;
    const [below, entry] = [path.slice(this.path.length + 1), /** @type {FileSystemDirectoryEntry | undefined} */ (this.entry)];
    if (handle?.kind === "file") return handle.getFile();
    if (handle) {
      const names = below.split("/");
      try {
        return await (await (await this.folder(names.slice(0, -1))).getFileHandle(names[names.length - 1])).getFile();
      } catch (error) {
        if (!(error instanceof TypeError && entry && !this.mayHideNames)) throw error;
      }
    }
    if (entry) return fileOf(await new Promise((done, fail) => entry.getFile(below, {}, done, fail)));
    return this.files.get(below) ?? Promise.reject(new DOMException(path, "NotFoundError"));
  }

  /** @type {(path: string) => Promise<string>} */
  stamp = (path) => this.file(path).then(stampOf, (error) => (isMissing(error) ? MISSING : String(error)));

  /** @type {(path: string, stamp: string) => boolean} */
  hasChanged = (path, stamp) => stamp !== (this.seen.get(path)?.stamp ?? MISSING);
}
