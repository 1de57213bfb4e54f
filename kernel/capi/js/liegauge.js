// The liegauge kernel for browsers and Node.js, over the WebAssembly build of its C library.
// Arrays are row-major, and NaN marks a missing sample. include/liegauge.h has the details.

import { Heap, count, number } from "./heap.js";
import { Filter, Monitor, Policy, Residual } from "./plans.js";

export { OUTCOMES } from "./plans.js";

/** @import { Batch } from "./plans.js" */
/** @typedef {ArrayLike<number>} Numbers */
/** @typedef {{len: number, step: number, start?: number, periodic?: boolean}} Axis */

const NORMS = /** @type {const} */ (["l1", "l2", "max", "rms"]);
const CLASSES = /** @type {const} */ (["exact", "approximate", "failed"]);
const STENCIL_WORDS = 128;
const POLICY_WORDS = 16;
/** Words beyond the least, with which a residual works on many points at once. */
const RESIDUAL_SPARE_WORDS = 65536;

/** A call that the kernel refused. */
export class LiegaugeError extends Error {
  name = "LiegaugeError";

  /**
   * @param {string} message
   * @param {number} status The liegauge_status.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Starts a kernel.
 * @param {BufferSource | WebAssembly.Module} wasm
 * @param {{memory?: number}} [options] `memory` is in bytes, for all plans and the arrays of one
 *   call. Pages that are never touched cost nothing.
 */
export async function load(wasm, { memory = 2 ** 28 } = {}) {
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  return new Kernel(await WebAssembly.instantiate(module), memory);
}

export class Kernel {
  /**
   * @param {WebAssembly.Instance} instance
   * @param {number} bytes
   */
  constructor({ exports }, bytes) {
    const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    /** The C functions. */
    this.c = /** @type {Record<string, (...args: number[]) => number>} */ (exports);
    this.heap = new Heap(memory, memory.buffer.byteLength, count(bytes));
    /** "simd128" or "scalar". It never changes a result. */
    this.isa = this.heap.text(this.c.liegauge_isa());
    this.check(this.c.liegauge_self_test());
  }

  /**
   * Zeros in the module's memory, which calls read and write without a copy.
   * @param {number} length
   */
  array(length) {
    return new Float64Array(this.heap.buffer, this.heap.allocate(8 * count(length)), length).fill(0);
  }

  /**
   * Gives back the memory of an `array`, which must not be used again.
   * @param {Float64Array} array
   */
  free(array) {
    if (this.heap.holds(array)) this.heap.free(array.byteOffset);
  }

  /**
   * A finite difference.
   * @param {Axis} axis
   * @param {number} order 1 to 6.
   * @param {number} accuracy 2, 4, 6 or 8.
   */
  stencil(axis, order, accuracy) {
    return new Filter(this.c.liegauge_stencil_apply, this, STENCIL_WORDS, (plan, words) =>
      this.c.liegauge_stencil_init(plan, words, this.#axes([axis]), count(order), count(accuracy)),
    );
  }

  /**
   * @param {Axis} axis Periodic.
   * @param {number} order 1 to 6.
   */
  spectralDerivative(axis, order) {
    return this.#spectral(this.c.liegauge_spectral_derivative_init, axis, count(order));
  }

  /**
   * The shift from u(x) to u(x - distance).
   * @param {Axis} axis Periodic.
   * @param {number} distance
   */
  spectralShift(axis, distance) {
    return this.#spectral(this.c.liegauge_spectral_shift_init, axis, number(distance));
  }

  /**
   * @param {BigUint64Array} equation From `liegauge compile --lang js`.
   * @param {Axis[]} axes Time first.
   * @param {number} accuracy
   */
  residual(equation, axes, accuracy) {
    const { c, heap } = this;
    this.check(c.liegauge_residual_words(...this.#problem(equation, axes), heap.result));
    const least = heap.u32[heap.result / 4];
    return new Residual(points(axes), this, least + RESIDUAL_SPARE_WORDS, (plan, words) =>
      c.liegauge_residual_init(plan, words, ...this.#problem(equation, axes), count(accuracy)),
    );
  }

  /**
   * @param {BigUint64Array} equation From `liegauge compile --lang js`.
   * @param {Axis[]} axes Time first, with `len` 1.
   * @param {number} fields
   * @param {number} accuracy
   */
  monitor(equation, axes, fields, accuracy) {
    const { c, heap } = this;
    const args = () => [...this.#problem(equation, axes), count(fields), count(accuracy)];
    this.check(c.liegauge_monitor_words(...args(), heap.result));
    return new Monitor(points(axes), this, heap.u32[heap.result / 4], (plan, words) =>
      c.liegauge_monitor_init(plan, words, ...args()),
    );
  }

  /** @param {string} json The text of a policy's file. */
  policy(json) {
    const text = new TextEncoder().encode(json);
    return new Policy(this, POLICY_WORDS, (plan, words) =>
      this.c.liegauge_policy_from_json(plan, words, this.heap.bytes(text), text.length),
    );
  }

  /**
   * @param {typeof NORMS[number]} kind
   * @param {Numbers} values
   */
  norm(kind, values) {
    const heap = this.heap.reset();
    const code = NORMS.indexOf(kind);
    return this.#number(this.c.liegauge_norm_of(code, heap.input(values), values.length, heap.result));
  }

  /**
   * @param {Numbers} error
   * @param {Numbers} reference
   */
  relativeL2(error, reference) {
    const heap = this.heap.reset();
    const [above, below] = [heap.input(error), heap.input(reference)];
    return this.#number(
      this.c.liegauge_relative_l2(above, error.length, below, reference.length, heap.result),
    );
  }

  /**
   * @param {Numbers} residual
   * @param {Numbers} magnitude
   */
  relativeResidual(residual, magnitude) {
    const both = this.#alike(residual, magnitude);
    return this.#number(this.c.liegauge_relative_residual(...both, this.heap.result));
  }

  /** @param {Numbers} values */
  median(values) {
    const heap = this.heap.reset();
    return this.#number(this.c.liegauge_median(heap.input(values), values.length, heap.result));
  }

  /** @param {Numbers} errors From the smallest step of a sweep to the largest. */
  classify(errors) {
    const heap = this.heap.reset();
    this.check(this.c.liegauge_classify(heap.input(errors), errors.length, heap.result));
    return CLASSES[heap.u8[heap.result]];
  }

  /**
   * Whether the sum of weights times x, plus bias, is zero in exact arithmetic.
   * @param {Numbers} weights
   * @param {Numbers} x
   * @param {number} bias
   */
  proveZero(weights, x, bias) {
    this.check(this.c.liegauge_prove_zero(...this.#alike(weights, x), number(bias), this.heap.result));
    return this.heap.u8[this.heap.result] === 1;
  }

  /**
   * The unit numerators, and one score a tuple.
   * @param {Batch} batch
   */
  normalize(batch) {
    const [given, tuples] = this.batch(batch);
    const [p, scores] = [new Float64Array(batch.p.length), new Float64Array(tuples)];
    this.#update(this.c.liegauge_normalize, given, p, scores);
    return { p, scores };
  }

  /**
   * The gradient in P and Q, from that in the unit coordinates.
   * @param {Batch} batch
   * @param {Numbers} gradP
   * @param {Numbers} gradQ One a tuple.
   */
  normalizeBackward(batch, gradP, gradQ) {
    const [p, q] = [Float64Array.from(gradP, number), Float64Array.from(gradQ, number)];
    this.#update(this.c.liegauge_normalize_backward, this.batch(batch)[0], p, q);
    return { p, q };
  }

  /**
   * Throws unless a C function succeeded.
   * @param {number} status
   */
  check(status) {
    if (status === 0) return;
    throw new LiegaugeError(this.heap.text(this.c.liegauge_status_message(status)), status);
  }

  /**
   * Starts a call with a liegauge_batch, and returns its address and its number of tuples.
   * @param {Batch} batch
   */
  batch({ p, q, width = 1, inner = 1 }) {
    const heap = this.heap.reset();
    const fields = [heap.input(p), p.length, heap.input(q), q.length, count(width), count(inner)];
    const start = heap.temporary(4 * fields.length);
    heap.u32.set(fields, start / 4);
    return [start, Math.floor(p.length / (width || 1))];
  }

  /** @param {Axis[]} axes */
  #axes(axes) {
    const start = this.heap.temporary(32 * axes.length);
    const view = new DataView(this.heap.buffer, start);
    axes.forEach((axis, index) => {
      view.setUint32(32 * index, count(axis.len), true);
      view.setFloat64(32 * index + 8, number(axis.start ?? 0), true);
      view.setFloat64(32 * index + 16, number(axis.step), true);
      view.setUint8(32 * index + 24, axis.periodic ? 1 : 0);
    });
    return start;
  }

  /**
   * @param {BigUint64Array} equation
   * @param {Axis[]} axes
   */
  #problem(equation, axes) {
    const words = this.heap.reset().temporary(8 * equation.length);
    new BigUint64Array(this.heap.buffer, words).set(equation);
    return [words, equation.length, this.#axes(axes), axes.length];
  }

  /**
   * @param {(...args: number[]) => number} init
   * @param {Axis} axis
   * @param {number} amount
   */
  #spectral(init, axis, amount) {
    const size = this.c.liegauge_spectral_words(count(axis.len));
    return new Filter(this.c.liegauge_spectral_apply, this, size, (plan, words) =>
      init(plan, words, this.#axes([axis]), amount),
    );
  }

  /**
   * @param {Numbers} first
   * @param {Numbers} second
   */
  #alike(first, second) {
    if (first.length !== second.length) throw new RangeError("the arrays differ in length");
    return [this.heap.reset().input(first), this.heap.input(second), first.length];
  }

  /**
   * @param {(...args: number[]) => number} call
   * @param {number} batch
   * @param {Float64Array} p
   * @param {Float64Array} q
   */
  #update(call, batch, p, q) {
    const [atP, atQ] = [this.heap.input(p), this.heap.input(q)];
    this.check(call(batch, atP, p.length, atQ, q.length));
    this.heap.collect(atP, p);
    this.heap.collect(atQ, q);
  }

  /** @param {number} status */
  #number(status) {
    this.check(status);
    return this.heap.f64[this.heap.result / 8];
  }
}

/** @param {Axis[]} axes */
function points(axes) {
  return axes.reduce((product, axis) => product * axis.len, 1);
}
