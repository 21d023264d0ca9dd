// Installs the service worker of the hosted app, and moves to a new release when one has been fetched.

/** A release that is waiting takes over at the next start, if no other tab has the old one. */
export async function takeNewRelease() {
  if (!navigator.serviceWorker?.controller) return;
  const { waiting } = (await navigator.serviceWorker.getRegistration()) ?? {};
  navigator.serviceWorker.oncontrollerchange = waiting ? () => location.reload() : null;
  waiting?.postMessage("start");
}

/** Only the bundled site has a manifest. The app works on where the browser refuses. */
export function install() {
  if (document.querySelector("link[rel=manifest]")) navigator.serviceWorker?.register(new URL("sw.js", import.meta.url)).catch(() => {});
}
