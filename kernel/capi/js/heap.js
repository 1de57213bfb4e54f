// The module's memory. It is sized once, so views of it stay valid.

const PAGE = 65536;
const ALIGNMENT = 32;

/** @param {number} bytes */
const aligned = (bytes) => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/**
 * Refuses what WebAssembly would silently round to another number.
 * @param {number} value
 */
export function count(value) {
  if (value >>> 0 !== value) throw new RangeError(`expected a whole number from 0, not ${value}`);
  return value;
}

/**
 * Refuses what WebAssembly would silently take for a number, such as null for 0.
 * @param {number} value
 */
export function number(value) {
  if (typeof value !== "number") throw new TypeError(`expected a number, not ${JSON.stringify(value)}`);
  return value;
}

/** Blocks that last until they are freed, and above them the temporaries of one call. */
export class Heap {
  /** @type {{start: number, end: number}[]} In ascending order. */
  #blocks = [];
  #base;
  #top = 0;

  /**
   * @param {WebAssembly.Memory} memory
   * @param {number} base The first address that the module does not use.
   * @param {number} bytes
   */
  constructor(memory, base, bytes) {
    memory.grow(Math.ceil(bytes / PAGE));
    this.#base = aligned(base);
    this.buffer = memory.buffer;
    this.u8 = new Uint8Array(this.buffer);
    this.u32 = new Uint32Array(this.buffer);
    this.f64 = new Float64Array(this.buffer);
    /** The place for one small result. */
    this.result = this.allocate(32);
  }

  /** @param {number} bytes */
  allocate(bytes) {
    const size = aligned(bytes || 1);
    let [start, index] = [this.#base, 0];
    for (const block of this.#blocks) {
      if (block.start - start >= size) break;
      [start, index] = [block.end, index + 1];
    }
    this.#blocks.splice(index, 0, { start, end: this.#within(start + size) });
    this.reset();
    return start;
  }

  /** @param {number} start */
  free(start) {
    this.#blocks = this.#blocks.filter((block) => block.start !== start);
  }

  /** Drops the temporaries. */
  reset() {
    this.#top = this.#blocks[this.#blocks.length - 1].end;
    return this;
  }

  /** @param {number} bytes */
  temporary(bytes) {
    const start = this.#top;
    this.#top = this.#within(start + aligned(bytes));
    return start;
  }

  /**
   * The address of `values`, or of a copy if they lie outside.
   * @param {ArrayLike<number>} values
   */
  input(values) {
    if (values instanceof Float64Array && this.holds(values)) return values.byteOffset;
    // A null would be copied as 0.
    if (Array.isArray(values) ? values.some((v) => typeof v !== "number") : !(ArrayBuffer.isView(values) && values.length >= 0)) {
      throw new TypeError("expected an array of numbers, with NaN for a missing one");
    }
    const start = this.temporary(8 * values.length);
    this.f64.set(values, start / 8);
    return start;
  }

  /** @param {ArrayLike<number>} bytes */
  bytes(bytes) {
    const start = this.temporary(bytes.length);
    this.u8.set(bytes, start);
    return start;
  }

  /**
   * The address to write `output` at. `collect` then completes it.
   * @param {Float64Array} output
   */
  output(output) {
    return this.holds(output) ? output.byteOffset : this.temporary(8 * output.length);
  }

  /**
   * @param {number} start
   * @param {Float64Array} output
   */
  collect(start, output) {
    if (!this.holds(output)) output.set(this.f64.subarray(start / 8, start / 8 + output.length));
    return output;
  }

  /**
   * The zero-terminated text at `start`.
   * @param {number} start
   */
  text(start) {
    return new TextDecoder().decode(this.u8.subarray(start, this.u8.indexOf(0, start)));
  }

  /** @param {Float64Array} values */
  holds(values) {
    return values.buffer === this.buffer;
  }

  /** @param {number} end */
  #within(end) {
    if (end <= this.u8.length) return end;
    throw new RangeError(`this needs ${end} bytes of memory: free some, or pass more to load()`);
  }
}
