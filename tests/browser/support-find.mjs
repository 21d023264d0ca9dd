// Finds the system's browsers. Run with `chromium` or `firefox`, it tells by its exit status whether that one is there.

import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";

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
  const folders = [...PATH.split(delimiter), "/usr/bin", ...windowsRoots.flatMap((root) => windows.map((app) => join(root, app)))];
  const paths = [
    ...names.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...macos.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  ];
  return chosen || paths.find(existsSync);
}

/** The path of each browser that is installed. */
export const browsers = { chromium: executable(CHROMIUM), firefox: executable(FIREFOX) };

if (process.argv[1] && realpathSync(process.argv[1]) === import.meta.filename) process.exitCode = browsers[process.argv[2]] ? 0 : 1;
