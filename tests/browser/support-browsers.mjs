// Starts the system's Chromium.

import { chromium } from "playwright-core";
import { browsers } from "./support-find.mjs";

export function launchChromium() {
  const executablePath = browsers.chromium;
  if (!executablePath) throw new Error("Found no Chromium, Chrome or Edge. Install one, or set DXLENS_CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
