// The browser's half of `cargo xtask bench`. Its arguments pick among `wasm`, `hostile`, `drop`, `typing`, `hlsl` and `set`, or name one game.

import { readFile, readdir } from "node:fs/promises";
import { resolve } from "node:path";
import process from "node:process";
import { launchChromium } from "../tests/browser/support-browsers.mjs";
import { APP_PATH, FIXTURES, startServer } from "../tests/browser/support-server.mjs";

const GAMES = ["7000.pak", "70000.pak", "7000", "70000"];
const server = await startServer();
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];

/** Runs `work` on the app in a new browser, so that nothing is warm. */
async function inApp(work) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  page.setDefaultTimeout(600_000);
  await page.goto(server.origin + APP_PATH);
  await page.locator(".welcome").waitFor();
  // As long as a user takes, at the least, to bring a file.
  await page.waitForTimeout(1000);
  return work(page, browser).finally(() => browser.close());
}

/** Drops a path. Gives, for each selector, the milliseconds until something matches it and is painted. */
async function drop(page, path, selectors) {
  await page.evaluate((selectors) => {
    const painted = (selector, start) =>
      new Promise((done) => {
        const observer = new MutationObserver(() => {
          if (!document.querySelector(selector)) return;
          observer.disconnect();
          // A timer would wait behind the work that the page has put off until after this frame.
          requestAnimationFrame(() => globalThis.scheduler.postTask(() => done(performance.now() - start), { priority: "user-blocking" }));
        });
        observer.observe(document.body, { childList: true, subtree: true });
      });
    const begin = (done) => addEventListener("drop", (event) => done(Promise.all(selectors.map((each) => painted(each, event.timeStamp)))), true);
    globalThis.times = new Promise(begin);
  }, selectors);
  const [session, data] = [await page.context().newCDPSession(page), { items: [], files: [path], dragOperationsMask: 1 }];
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
    await page.waitForTimeout(type === "drop" ? 0 : 200);
  }
  return page.evaluate(() => globalThis.times);
}

/** The most that the page's process, its worker included, has had in memory. Only Linux tells. */
async function peakMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = async ({ id }) => /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${id}/status`, "utf8").catch(() => ""))?.[1] / 1024;
  return Math.max(...(await Promise.all(processInfo.filter(({ type }) => type === "renderer").map(peak))));
}

async function reflection(page) {
  const names = (await readdir(resolve(FIXTURES, "dxil"))).filter((name) => /^(?!rootsig_).*\.cso$/.test(name));
  const best = await page.evaluate(async (names) => {
    const { reflect } = await (await import("/stress/dxlens-stress.js")).instantiate("/stress/dxlens-stress.wasm");
    const files = await Promise.all(names.map(async (name) => (await fetch(`/fixtures/dxil/${name}`)).bytes()));
    const runs = [];
    // The clock is coarse, so a run goes through them 20 times.
    while (runs.length < 15) {
      const start = performance.now();
      for (let round = 0; round < 20; round++) files.forEach((bytes) => reflect(bytes, 1));
      runs.push((performance.now() - start) / 20);
      await new Promise((done) => setTimeout(done));
    }
    return Math.min(...runs);
  }, names);
  console.log(`reflection in WebAssembly: ${((best * 1000) / names.length).toFixed(1)} µs for each of ${names.length}`);
}

/** Takes each hostile file through every view and export, in a new instance. A large file is also tried ten times larger. */
async function hostile(page) {
  const lines = await page.evaluate(async () => {
    const { instantiate } = await import("/stress/dxlens-stress.js");
    const module = await WebAssembly.compileStreaming(fetch("/stress/dxlens-stress.wasm"));
    const [maker, lines] = [await instantiate(module), []];
    async function measure(position, scale) {
      const [file, wasm, times] = [maker.hostileFile(position, scale), await instantiate(module), []];
      while (times.length < 3) {
        const start = performance.now();
        wasm.exercise(file);
        times.push(performance.now() - start);
      }
      return `${times.sort((a, b) => a - b)[1].toFixed(0)} ms, ${wasm.megabytes()} MB`;
    }
    for (const [position, [name, , scales]] of JSON.parse(maker.hostileCases()).entries()) {
      lines.push(`${name}: ${await measure(position, 1)}${scales ? `; ten times as many: ${await measure(position, 10)}` : ""}`);
    }
    return lines;
  });
  console.log(lines.join("\n"));
}

/** The browser compiles WebAssembly as it is first called, so a second shader follows the first. */
async function firstView([first, second]) {
  const path = (name) => resolve(FIXTURES, `dxil/${name}.cso`);
  async function both(page) {
    const [cold] = await drop(page, path(first), [".verdict"]);
    await page.waitForTimeout(1000);
    return [cold, ...(await drop(page, path(second), [".sidebar li + li"]))];
  }
  const runs = [];
  while (runs.length < 7) runs.push(await inApp(both));
  const [cold, warm] = [0, 1].map((at) => median(runs.map((run) => run[at])).toFixed(0));
  console.log(`drop to painted Overview, ${first}: ${cold} ms; then ${second}: ${warm} ms`);
}

/** A source of 200 lines: six cbuffers of 12 fields, 12 varyings, 16 textures, and two entries with bodies. */
function sourceOf200Lines() {
  const types = ["float4", "float3", "float", "float2", "uint", "float4x4"];
  const each = (count, line) => Array.from({ length: count }, (_, at) => line(at));
  const lines = [
    ...each(6, (buffer) => [`cbuffer Block${buffer} : register(b${buffer})`, "{", ...each(12, (at) => `    ${types[at % 6]} field${buffer}_${at};`), "};"]).flat(),
    ...["struct Varyings", "{", "    float4 position : SV_Position;", ...each(11, (at) => `    ${types[at % 4]} value${at} : TEXCOORD${at};`), "};"],
    ...each(16, (at) => `Texture2D<float4> Map${at} : register(t${at});`),
    "Varyings VS(float3 position : POSITION) { return (Varyings)0; }",
    ...["float4 main(Varyings input) : SV_Target", "{", "    float4 sum = 0;"],
  ];
  const body = each(198 - lines.length, (at) => `    sum += Map${at % 16}.Load(int3(input.position.xy, ${at})) * field${at % 6}_0;`);
  return [...lines, ...body, "    return sum;", "}"].join("\n");
}

/** The events of the page's own thread while `work` runs, in order. */
async function trace(page, browser, categories, work) {
  await browser.startTracing(page, { categories: ["toplevel", "__metadata", ...categories] });
  await work();
  const events = JSON.parse(await browser.stopTracing()).traceEvents;
  const threads = events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`);
  return events.filter(({ pid, tid }) => threads.includes(`${pid} ${tid}`)).sort((a, b) => a.ts - b.ts);
}

const isTask = ({ name }) => name === "ThreadControllerImpl::RunTask";
const milliseconds = (tasks) => tasks.reduce((sum, { tdur = 0 }) => sum + tdur / 1000, 0);

/** The processor time of the page's thread for each key press: to the end of the frame that paints it, and until the next key. */
async function typing(page, browser) {
  await page.getByRole("button", { name: "Write HLSL" }).click();
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(sourceOf200Lines());
  await page.locator(".cell", { hasText: "field5_10" }).waitFor({ state: "attached" });
  for (const key of ["Control+Home", "ArrowDown", "End"]) await page.keyboard.press(key);
  // Each new field moves those after it, and the text cannot be read until its semicolon.
  const keys = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"].flatMap((name) => [...`\nfloat2 ${name};`]);
  const events = await trace(page, browser, ["devtools.timeline"], async () => {
    for (const key of keys) await page.keyboard.type(key).then(() => new Promise((done) => setTimeout(done, 150)));
  });
  await page.locator(".cell", { hasText: "seventh" }).waitFor();
  const tasks = events.filter(isTask);
  const taskOf = ({ ts }) => tasks.findLastIndex((task) => task.ts <= ts);
  const starts = (type) => events.filter(({ name, args }) => name === "EventDispatch" && args.data.type === type);
  const times = starts("keydown").map((down, at, all) => {
    const written = keys[at] === "\n" ? down : starts("keypress").find(({ ts }) => ts > down.ts);
    const painted = events.find(({ name, ts }) => name === "Paint" && ts > written.ts);
    const until = (end) => milliseconds(tasks.slice(taskOf(down), end));
    return { key: keys[at], redraw: until(taskOf(painted) + 1), whole: until(all[at + 1] && taskOf(all[at + 1])) };
  });
  for (const [what, own] of Object.entries({ "every key": times, "a key that moves the layout": times.filter(({ key }) => key === ";") })) {
    const redraws = own.map(({ redraw }) => redraw);
    const [middle, most, whole] = [median(redraws), Math.max(...redraws), median(own.map(({ whole }) => whole))].map((time) => time.toFixed(1));
    const within = redraws.filter((time) => time <= 16).length;
    console.log(`typing in 200 lines, ${what}: redrawn in ${middle} ms, at most ${most}, ${within} of ${own.length} within 16; ${whole} ms with what follows`);
  }
}

/** The page's own thread in the HLSL view of the largest fixture. */
async function hlslView(page, browser) {
  async function measure(what, work, steps = 1) {
    const events = await trace(page, browser, [], () => work().then(() => page.waitForTimeout(300)));
    const tasks = events.filter(isTask).map((task) => milliseconds([task]));
    const sum = tasks.reduce((a, b) => a + b) / steps;
    console.log(`HLSL view of uber_ps, ${what}: ${sum.toFixed(0)} ms, the longest task ${Math.max(...tasks).toFixed(0)}`);
  }
  const shown = () => page.locator("[data-title=HLSL] .virtual .gutter").first().waitFor();
  await drop(page, resolve(FIXTURES, "dxil/uber_ps.cso"), [".verdict"]);
  await measure("opening", () => page.locator("[role=tab]:text-is('HLSL')").click().then(shown));
  await page.hover("[data-title=HLSL] .virtual");
  for (const pixels of [100, 2000]) {
    const scroll = async () => {
      for (let step = 0; step < 20; step++) await page.mouse.wheel(0, pixels).then(() => page.waitForTimeout(100));
    };
    await measure(`scrolling by ${pixels} pixels`, scroll, 20);
  }
  await measure("selecting", () => page.locator("[data-title=HLSL] .rows code button").nth(30).click());
  await measure("searching", () => page.locator("input[type=search]").first().fill("sample"));
  await measure("opening in the element", async () => {
    await page.evaluate(() => {
      const lens = document.createElement("dx-lens");
      for (const [name, value] of Object.entries({ src: "/fixtures/dxil/uber_ps.cso", view: "hlsl" })) lens.setAttribute(name, value);
      document.body.replaceChildren(lens, Object.assign(document.createElement("script"), { src: "dx-lens.js" }));
    });
    await shown();
  });
}

async function index(page, browser, game) {
  await page.evaluate(() => {
    globalThis.longTasks = [];
    new PerformanceObserver((list) => globalThis.longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
  });
  const longTasks = () => page.evaluate(() => globalThis.longTasks.splice(0).join(", ") || "none");
  const idle = await peakMegabytes(browser);
  const [first, all] = await drop(page, resolve("target/bench", game), [".set .name", "main:not(:has(progress)) .set .name"]);
  const [count, whileIndexing] = [parseInt(game), await longTasks()];
  const settled = (rows) => page.waitForFunction((text) => new RegExp(text).test(document.querySelector("[role=status]").textContent), `^${rows} rows?$`);
  await settled(count);
  for (const column of ["Name", "Size"]) await page.click(`.set .head button:text-matches("^${column}")`).then(() => settled(count));
  await page.hover(".set .virtual");
  for (let step = 0; step < 60; step++) await page.mouse.wheel(0, count / 4);
  await page.locator("input[type=search]").pressSequentially("shadowcascades", { delay: 60 });
  await settled("\\d+");
  console.log(
    `indexing ${game}: first rows after ${first.toFixed(0)} ms; ${((all * 1000) / count).toFixed(0)} µs for each shader; ` +
      `${(await peakMegabytes(browser)).toFixed(0)} MB, of which the empty page has ${idle.toFixed(0)}; tasks over 50 ms: ${whileIndexing}, and while sorting, scrolling and searching: ${await longTasks()}`,
  );
}

const asked = (...names) => process.argv.length === 2 || names.some((name) => process.argv.includes(name));
if (asked("wasm")) await inApp(reflection);
if (asked("hostile")) await inApp(hostile);
for (const names of asked("drop") ? [["forward_ps", "uber_ps"], ["uber_ps", "forward_ps"]] : []) await firstView(names);
if (asked("typing")) await inApp(typing);
if (asked("hlsl")) await inApp(hlslView);
for (const game of GAMES.filter((game) => asked("set", game))) await inApp((page, browser) => index(page, browser, game));
server.close();
