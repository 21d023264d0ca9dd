// Finds and starts the system's Chromium.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "microsoft-edge", "chrome.exe", "msedge.exe"];
const WINDOWS = ["Chromium/Application", "Google/Chrome/Application", "Microsoft/Edge/Application"];
const MACOS = ["Chromium", "Google Chrome", "Microsoft Edge"];

function executable() {
  const { DXLENS_CHROMIUM, PATH = "", LOCALAPPDATA, ProgramFiles, "ProgramFiles(x86)": programFiles32 } = process.env;
  if (DXLENS_CHROMIUM) return DXLENS_CHROMIUM;
  const windowsRoots = [LOCALAPPDATA, ProgramFiles, programFiles32].filter(Boolean);
  const folders = [...PATH.split(delimiter), ...windowsRoots.flatMap((root) => WINDOWS.map((app) => join(root, app)))];
  const found = [
    ...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...MACOS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  ].find(existsSync);
  if (!found) throw new Error("Found no Chromium, Chrome or Edge. Install one, or set DXLENS_CHROMIUM to its path.");
  return found;
}

export function launchChromium() {
  return chromium.launch({ executablePath: executable(), args: ["--disable-gpu", "--disable-quic"] });
}
