// Usage: node example.js MODULE.wasm POLICY.json

import { readFile } from "node:fs/promises";
import { load } from "./liegauge.js";

const [wasmFile, policyFile] = process.argv.slice(2);
const kernel = await load(await readFile(wasmFile)); // In a browser: await response.arrayBuffer()

const policy = kernel.policy(await readFile(policyFile, "utf8"));
console.log(`policy ${policy.hash()}`);
for (const [p, q] of [[3, -4], [3, 1e-9], [3, 0]]) {
  const { accepted, core, outcome } = policy.decide(p, q);
  console.log(`${p} / ${q}: ${accepted ? core : outcome}`);
}

const axis = { len: 4, step: Math.PI / 2, periodic: true };
const slope = kernel.spectralDerivative(axis, 1).apply([0, 1, 0, -1]);
console.log(`slope of a sine: ${slope.join(" ")}`);
