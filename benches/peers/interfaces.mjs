// Usage: node interfaces.mjs MODULE WORK LEN [copied]
// The work of rows_interfaces.py through the JavaScript wrapper. It reads the input as raw f64s,
// and writes the best seconds a run, then the answer.

import { readFileSync } from "node:fs";
import { load } from "../../kernel/capi/js/liegauge.js";

const [module, work, len, copied] = process.argv.slice(2);
const kernel = await load(readFileSync(module));
const values = new Float64Array(Uint8Array.from(readFileSync(0)).buffer);
const [input, output] = [0, 1].map(() =>
  copied ? new Float64Array(values.length) : kernel.array(values.length),
);
input.set(values);

const axis = { len: Number(len), step: 1, periodic: true };
const filter = work === "stencil" ? kernel.stencil(axis, 2, 4) : kernel.spectralDerivative(axis, 1);
const json = readFileSync(new URL("../../kernel/examples/firmware/policy.json", import.meta.url));
const policy = kernel.policy(JSON.stringify({ ...JSON.parse(json.toString()), tau: 1e-3 }));
const pairs = input.length / 2;
const batch = { p: input.subarray(0, pairs), q: input.subarray(pairs) };
const cores = output.subarray(0, pairs);
/** @type {Record<string, () => unknown>} */
const runs = {
  stencil: () => filter.apply(input, { output }),
  spectral: () => filter.apply(input, { output }),
  norm: () => (output[0] = kernel.norm("l2", input)),
  decode: () => policy.decodeBatch(batch, { cores }),
  decide() {
    for (let i = 0; i < pairs; i++) output[i] = policy.decide(input[2 * i], input[2 * i + 1]).core;
  },
};

// Long enough for the engine to optimise.
const [run, end] = [runs[work], performance.now() + 400];
let best = Infinity;
for (let repeats = 1; performance.now() < end; ) {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) run();
  const milliseconds = performance.now() - start;
  best = Math.min(best, milliseconds / repeats);
  if (milliseconds < 0.2) repeats *= 2;
}
for (const numbers of [[best / 1000], output]) {
  process.stdout.write(new Uint8Array(Float64Array.from(numbers).buffer));
}
