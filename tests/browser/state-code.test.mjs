import assert from "node:assert/strict";
import { test } from "node:test";
import { clipped, openTab } from "./diagrams.mjs";
import { drop, openApp } from "./support.mjs";

test("the input layout that the page offers passes the API's check, with the state as options or as TOML", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/forward_vs.cso");
  await openTab(page, "Signatures");
  await page.getByText("A vertex struct and an input layout for this shader").click();
  const code = await page.getByRole("group", { name: "the input layout" }).textContent();
  await page.setViewportSize({ width: 360, height: 700 });
  assert.deepEqual(await clipped(page), []);
  const [generated, fine, wrong, refusal] = await page.evaluate(async (code) => {
    const { check, inputLayout } = await import("./api.js");
    const stages = await Promise.all(["vs", "ps"].map(async (own) => (await fetch(`/fixtures/dxil/forward_${own}.cso`)).arrayBuffer()));
    const broken = { source: code.replace('"NORMAL", 0', '"NORMAL", 1'), name: "vertex.h" };
    return Promise.all([
      inputLayout(stages[0]),
      check([...stages, code, 'topology = "patch"'], { rtv: "R8G8B8A8_UNORM", topology: "triangle" }),
      check([...stages, broken, { source: '\ntopology = "patch"', name: "state.toml" }]),
      check(stages, { dsv: "D32" }).catch((error) => error.message),
    ]);
  }, code);
  const errors = ({ faults }) => faults.filter((own) => own.severity === "error").map((own) => `${own.messageId} ${own.location.file}`);
  assert.equal(generated, code);
  assert.deepEqual([errors(fine), fine.state.layout.slots[0].vertex.name], [[], "Vertex"]);
  assert.deepEqual(errors(wrong), ["65 vertex.h", "673 state.toml"]);
  assert.match(refusal, /Did you mean D32_FLOAT/);
});

test("a root signature is offered as CD3DX12 code", async (t) => {
  const page = await openApp(t);
  await drop(page, "dxil/rootsig_full_1_1.cso");
  await openTab(page, "Root signature");
  await page.getByText("As CD3DX12 code").click();
  const code = await page.getByRole("group", { name: "the CD3DX12 code" }).textContent();
  assert.match(code, /^CD3DX12_ROOT_PARAMETER1 parameters\[8\];/);
  const [ofBytes, ofText] = await page.evaluate(async () => {
    const { cd3dx12 } = await import("./api.js");
    return Promise.all([cd3dx12(await (await fetch("/fixtures/dxil/rootsig_full_1_1.cso")).arrayBuffer()), cd3dx12("CBV(b3)")]);
  });
  assert.equal(ofBytes, code);
  assert.match(ofText, /InitAsConstantBufferView\(3, 0,/);
});
