// Usage: node test.js MODULE.wasm

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { OUTCOMES, load } from "./liegauge.js";

const module = await WebAssembly.compile(await readFile(process.argv[2]));
assert.deepEqual(WebAssembly.Module.imports(module), []);
const kernel = await load(module, { memory: 2 ** 21 });
/** @type {(actual: Iterable<number> | undefined, expected: number[]) => void} */
const same = (actual = [], expected) => assert.deepEqual([...actual], expected);

const squares = [0, 1, 4, 9, 16];
const line = { len: 5, step: 1 };
const slope = kernel.stencil(line, 1, 2);
same(slope.apply(squares), [0, 2, 4, 6, 8]);
const [input, output] = [kernel.array(5), kernel.array(5)];
input.set(squares);
same(slope.apply(input, { output }), [0, 2, 4, 6, 8]);
same(kernel.spectralShift({ len: 4, step: 1, periodic: true }, 1).apply([1, 2, 3, 4]), [4, 1, 2, 3]);
same([kernel.norm("l2", [3, 4]), kernel.norm("max", [3, -4]), kernel.median([9, 1, 2])], [5, 4, 2]);
assert.equal(kernel.relativeL2([3e9], [4e9]), 0.75);
assert.equal(kernel.classify([0, 0, 0, 0, 0.01]), "approximate");

// u_t = u_xx, and its solution x² + 2t at half steps.
const header = await readFile(new URL("../examples/heat.h", import.meta.url), "utf8");
const heat = BigUint64Array.from(header.match(/0x\w+/g) ?? [], BigInt);
const rows = [0, 1, 2].map((row) => squares.map((square) => square + row));
const residual = kernel.residual(heat, [{ len: 3, step: 0.5 }, line], 2);
same(residual.evaluate(rows.flat()), Array(15).fill(0));
same(residual.evaluate(rows.flat(), { magnitude: true }), Array(15).fill(4));
assert.equal(kernel.relativeResidual([1, NaN], [4, NaN]), 0.25);
const monitor = kernel.monitor(heat, [{ len: 1, step: 0.25 }, line], 1, 2);
const reading = { row: 1, latest: 1 / 3, running: 1 / 3, residual: new Float64Array(5).fill(2) };
assert.deepEqual(rows.map((row) => monitor.push(row)), [null, null, reading]);

const json = await readFile(new URL("../../examples/firmware/policy.json", import.meta.url), "utf8");
const policy = kernel.policy(json);
assert.deepEqual(JSON.parse(policy.json()), JSON.parse(json));
assert.deepEqual(policy.decode(3, -4), { accepted: true, outcome: "accepted", core: -0.75, score: 0.8 });
assert.equal(policy.decide(3, 1e-17, kernel.proveZero([2, -1], [3, 6], 0)).outcome, "proven_zero");
const pairs = { p: [3, 1, 1], q: [-4, 0, 0] };
const decoded = policy.decodeBatch(pairs, { provenZero: [0, 0, 1], scores: new Float64Array(3) });
same(decoded.outcomes, [0, OUTCOMES.indexOf("ambiguous_zero"), OUTCOMES.indexOf("proven_zero")]);
same(decoded.cores, [-0.75, NaN, NaN]);
same(decoded.scores, [0.8, 0, 0]);
same(kernel.normalize({ p: [3, 0], q: [-4], width: 2 }).p, [-0.6, 0]);
same(kernel.normalizeBackward({ p: [0], q: [2] }, [1], [1]).p, [0.5]);

assert.throws(() => slope.apply(input, { output: input }), /overlaps/);
assert.throws(() => slope.apply([1, 2]), /length/);
assert.throws(() => slope.apply(JSON.parse("[1, 2, null, 4, 5]")), TypeError);
assert.throws(() => kernel.stencil(line, 1.5, 2), RangeError);
assert.throws(() => kernel.spectralDerivative(line, 1), /periodic/);
assert.throws(() => policy.decodeBatch(pairs, { provenZero: [0, 0, 257] }), RangeError);
assert.throws(() => policy.decide(JSON.parse("null"), 1), TypeError);
assert.throws(() => kernel.policy("{"), /not JSON/);
assert.throws(() => kernel.array(2 ** 20), /pass more to load/);
for (let round = 0; round < 100; round++) kernel.free(kernel.array(2 ** 16));
slope.free();
assert.throws(() => slope.apply(squares), /null/);
console.log(kernel.isa);
