// Keeps each tab's workspace in IndexedDB. The bytes, and their version, are the library's.

/** The workspaces of this many tabs are kept. A new tab starts with the latest. */
const MOST_TABS = 4;
const [DATABASE, STORE, TAB] = ["dxlens", "workspaces", "dxlens-tab"];

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** Runs `work` in one transaction, and waits for the end of that. @type {<T>(work: (store: IDBObjectStore) => T | Promise<T>) => Promise<T>} */
async function transact(work) {
  if (!database) {
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("time", "time");
    database = result(request);
  }
  const transaction = (await database).transaction(STORE, "readwrite");
  const ended = new Promise((oncomplete, reject) => Object.assign(transaction, { oncomplete, onabort: () => reject(transaction.error) }));
  return (await Promise.all([work(transaction.objectStore(STORE)), ended]))[0];
}

const tab = () => sessionStorage.getItem(TAB) ?? newTab();

/** Stores under a new key from now on. */
export function newTab() {
  const key = `${Date.now()}-${Math.random()}`;
  sessionStorage.setItem(TAB, key);
  return key;
}

/** @returns {Promise<Uint8Array | undefined>} */
export const load = () =>
  transact(async (store) => {
    const record = (await result(store.get(tab()))) ?? (await result(store.index("time").openCursor(null, "prev")))?.value;
    return record?.bytes;
  }).catch(() => undefined);

/** @param {Uint8Array} bytes */
export async function save(bytes) {
  try {
    await transact(async (store) => {
      store.put({ time: Date.now(), bytes }, tab());
      for (const key of (await result(store.index("time").getAllKeys())).slice(0, -MOST_TABS)) store.delete(key);
    });
  } catch (error) {
    // What was stored before has older builds, which must not come back as the current ones.
    await clear();
    throw error ?? new Error("the write was aborted");
  }
}

export const clear = () => transact((store) => void store.clear()).catch(() => {});
