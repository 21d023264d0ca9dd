// Finds and starts the system's browsers.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";

const CHROMIUM = {
  variable: "DXLENS_CHROMIUM",
  names: ["chromium", "chromium-browser", "google-chrome", "microsoft-edge", "chrome.exe", "msedge.exe"],
  windows: ["Chromium/Application", "Google/Chrome/Application", "Microsoft/Edge/Application"],
  macos: ["Chromium", "Google Chrome", "Microsoft Edge"],
};
const FIREFOX = { variable: "DXLENS_FIREFOX", names: ["firefox-esr", "firefox", "firefox.exe"], windows: ["Mozilla Firefox"], macos: ["Firefox"] };

function executable({ variable, names, windows, macos }) {
  const { [variable]: chosen, PATH = "", LOCALAPPDATA, ProgramFiles, "ProgramFiles(x86)": programFiles32 } = process.env;
  const windowsRoots = [LOCALAPPDATA, ProgramFiles, programFiles32].filter(Boolean);
  const folders = [...PATH.split(delimiter), ...windowsRoots.flatMap((root) => windows.map((app) => join(root, app)))];
  const paths = [
    ...names.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...macos.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  ];
  return chosen || paths.find(existsSync);
}

export function launchChromium() {
  const executablePath = executable(CHROMIUM);
  if (!executablePath) throw new Error("Found no Chromium, Chrome or Edge. Install one, or set DXLENS_CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The path of Firefox, if it is installed. */
export const firefoxPath = executable(FIREFOX);
