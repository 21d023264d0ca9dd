// Installs the npm package and the crate as a user would, in empty projects outside the checkout.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdir, mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const ROOT = resolve(import.meta.dirname, "../..");
const REPOSITORY = pathToFileURL(ROOT).href;
const SHADER = join(ROOT, "tests/fixtures/dxil/forward_ps.cso");
const { version } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));

/** The files of 0.1.0. A page, a script that copies them or a cached loader may name any. */
const RELEASED = [
  ...["index.html", "dxlens.html", "favicon.svg", "package.d.ts", "element.d.ts", "report.d.ts"],
  ...["api.js", "app.js", "dx-lens.js", "element.js", "indexer.js", "serve.js", "worker.js"],
  ...["core", "pipeline", "full"].flatMap((build) => [`dxlens-${build}.js`, `dxlens-${build}.wasm`]),
];

const run = (cwd, line, env) => execSync(line, { cwd, encoding: "utf8", stdio: "pipe", env: { ...process.env, ...env } });
/** These tests are about what gets installed, so they share their dependencies and optimise nothing. */
const QUICK = { CARGO_TARGET_DIR: join(ROOT, "target/package-test"), CARGO_PROFILE_DEV_OPT_LEVEL: "0", DXLENS_DEV: "1" };
/** A crate that compiles C fails with this compiler. */
const cargo = (cwd, line) => run(cwd, `cargo ${line}`, { ...QUICK, CC: "no-c-compiler", CXX: "no-c-compiler" });
/** `cargo xtask test` has built it. */
const PROGRAM = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/dxlens");

async function project(t) {
  const folder = await mkdtemp(join(tmpdir(), "dxlens-"));
  t.after(() => rm(folder, { recursive: true }));
  await copyFile(SHADER, join(folder, "a.cso"));
  return folder;
}

async function assertInstalls(folder, source) {
  await writeFile(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, `npm install --no-audit --no-fund "${source}"`, QUICK);
  const installed = await readdir(join(folder, "node_modules/dxlens/dist"));
  assert.deepEqual(RELEASED.filter((name) => !installed.includes(name)), []);
  await writeFile(
    join(folder, "use.js"),
    `import "dxlens/element";
     import { inspect } from "dxlens";
     import { readFileSync } from "node:fs";
     console.log(JSON.stringify(await inspect(readFileSync("a.cso"))));`,
  );
  const printed = run(ROOT, `"${PROGRAM}" inspect --json "${SHADER}"`);
  assert.deepEqual(JSON.parse(run(folder, "node use.js")), JSON.parse(printed));
}

test("JavaScript reads HLSL source with flags and includes", async () => {
  const { check, diff, inspect, structs } = await import(pathToFileURL(join(ROOT, "dist/api.js")).href);
  const source = `#include "common/frame.h"
    float4 VS(out float2 uv : UV) : SV_Position { return 0; }
    float4 PS(float2 uv : UV) : SV_Target { return 0; }`;
  const includes = { "common/frame.h": "cbuffer Frame { float a[N]; float3 eye; }" };
  const report = await inspect(source, { flags: "-T ps_6_0 -E PS -DN=2", includes });
  assert.deepEqual([report.form, report.buffers[0].fields[1].offset], ["source", 20]);
  assert.match(await structs(source, { flags: ["-DN=1"], includes }), /float eye\[3\]/);
  const [vertex, pixel] = ["-T vs_6_0 -E VS -DN=1", "-T ps_6_0 -E PS -DN=2"].map((flags) => ({ source, flags }));
  const { faults } = await check([vertex, pixel], { includes });
  assert.equal(faults[0].rule, "register-mismatch");
  const { changes } = await diff({ source, flags: "-DN=1" }, { source, flags: "-DN=2" }, { includes });
  assert.ok(changes.some(({ path }) => path === "buffers.Frame.eye.offset"));
  await assert.rejects(inspect(source), /line 1, column 1: "common\/frame.h" is not found/);
});

test("npm's tarball gives the API, its types and the server", async (t) => {
  const folder = await project(t);
  // `dist/` is already built.
  run(ROOT, `npm pack --ignore-scripts --pack-destination "${folder}"`);
  await assertInstalls(folder, `./dxlens-${version}.tgz`);

  await writeFile(
    join(folder, "typed.ts"),
    `import "dxlens/element";
     import { decompile, inspect, type Binding } from "dxlens";
     const report = await inspect(new Uint8Array());
     export const first: Binding = report.bindings[0];
     export const count: number | null = first.count;
     export const hlsl: string = await decompile(new Uint8Array(), { entry: 0 });
     export const code: string = (await decompile(new Uint8Array(), { diagnostics: true })).diagnostics[0].code;
     document.createElement("dx-lens").bytes = new Uint8Array();
     // @ts-expect-error The report has no such key.
     report.entries[0].nothing;`,
  );
  run(folder, `node "${join(ROOT, "node_modules/typescript/bin/tsc")}" --strict --noEmit --module nodenext --target es2022 typed.ts`);

  assert.ok((await readdir(join(folder, "node_modules/.bin"))).includes("dxlens"));
  const server = spawn(process.execPath, [join(folder, "node_modules/dxlens/dist/serve.js")]);
  t.after(() => server.kill());
  const [address] = String(await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+\//);
  assert.match(await (await fetch(address)).text(), /<title>dxlens/);
  assert.equal((await fetch(`${address}dxlens-full.wasm`)).headers.get("content-type"), "application/wasm");
  assert.equal((await fetch(`${address}..%2Fpackage.json`)).status, 404);
});

test("npm builds the package from a git URL", async (t) => {
  await assertInstalls(await project(t), `git+${REPOSITORY}`);
});

test("the packaged crate works as a dependency", async (t) => {
  const folder = await project(t);
  cargo(ROOT, "package -p dxlens --allow-dirty");
  const crate = JSON.stringify(join(ROOT, `target/package-test/package/dxlens-${version}`));
  await mkdir(join(folder, "src"));
  await writeFile(join(folder, "Cargo.toml"), `[package]\nname = "user"\nedition = "2024"\n[dependencies]\ndxlens = { path = ${crate} }\n`);
  await writeFile(join(folder, "src/main.rs"), 'fn main() { print!("{}", dxlens::open(include_bytes!("../a.cso")).unwrap().bindings.len()); }');
  assert.equal(cargo(folder, "run --quiet"), "11");
});

test("cargo installs the program from a git URL, with no C compiler", async (t) => {
  const folder = await project(t);
  cargo(folder, `install --debug --git ${REPOSITORY} dxlens --root .`);
  assert.match(run(folder, `"${join(folder, "bin/dxlens")}" inspect a.cso`), /ForwardPS \(pixel\)/);
});
