// Usage: node wasm.mjs SUITE.wasm

import { readFileSync, writeFileSync } from "node:fs";

const host = {
  /** @type {(start: number, len: number) => void} */
  write: (start, len) => writeFileSync(1, new Uint8Array(memory.buffer, start, len)),
  exit: process.exit,
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
/** @type {() => number} */ (instance.exports.main)();
