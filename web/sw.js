// Keeps one whole release of the site, so that the app works offline. `bundle.mjs` defines its name and its files.
/* global RELEASE, FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** One origin may hold several copies of the site. */
const CACHE = `${scope} ${RELEASE}`;

worker.addEventListener("install", (event) => {
  const requests = FILES.map((name) => new Request(name, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

// An open page fetches its worker and its editor late, and they must be of its own release.
worker.addEventListener("message", async () => {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  if (pages.filter((page) => page.url.startsWith(scope)).length < 2) await worker.skipWaiting();
});

worker.addEventListener("activate", (event) => {
  const isOlder = (/** @type {string} */ name) => name.startsWith(`${scope} `) && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOlder).map((name) => caches.delete(name)))));
});

worker.addEventListener("fetch", (event) => {
  const path = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !FILES.some((name) => scope + name === path)) return;
  event.respondWith(caches.match(path, { cacheName: CACHE }).then(copyOr(event.request)));
});

/** A host may have redirected to the file, and a navigation refuses such a response. @param {Request} request */
const copyOr = (request) => (/** @type {Response | undefined} */ kept) => (kept ? new Response(kept.body, kept) : fetch(request));
