// What a Kernel prepares once and uses many times.

import { count, number } from "./heap.js";

/** @import { Kernel, Numbers } from "./liegauge.js" */

export const OUTCOMES = /** @type {const} */ ([
  "accepted",
  "accepted_in_gap",
  "below_threshold",
  "proven_zero",
  "ambiguous_zero",
  "quotient_overflow",
  "non_finite_input",
  "task_domain_invalid",
  "all_zero",
]);

/**
 * @typedef {object} Decoded
 * @property {boolean} accepted Whether the core may be acted on.
 * @property {typeof OUTCOMES[number]} outcome
 * @property {number} core P / Q, or NaN if there is none.
 * @property {number} score NaN if the gauge faulted, or if it was not asked for.
 */

/**
 * @typedef {object} Batch
 * @property {Numbers} p The numerators, of shape (outer, width, inner).
 * @property {Numbers} q One denominator a tuple, or one a numerator.
 * @property {number} [width] 1 by default, for pairs.
 * @property {number} [inner] 1 by default.
 */

class Plan {
  /**
   * @param {Kernel} kernel
   * @param {number} words
   * @param {(plan: number, words: number) => number} init
   */
  constructor(kernel, words, init) {
    /** @protected */
    this.kernel = kernel;
    /** @protected */
    this.plan = kernel.heap.allocate(8 * (words >>> 0));
    try {
      kernel.check(init(this.plan, words));
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** Gives the memory back. Any later use throws. */
  free() {
    this.kernel.heap.free(this.plan);
    this.plan = 0;
  }
}

/** A derivative or a shift along one axis. */
export class Filter extends Plan {
  #apply;

  /**
   * @param {(...args: number[]) => number} apply
   * @param {ConstructorParameters<typeof Plan>} plan
   */
  constructor(apply, ...plan) {
    super(...plan);
    this.#apply = apply;
  }

  /**
   * Works along the middle axis of `input`, of shape (outer, len, inner).
   * @param {Numbers} input
   * @param {{inner?: number, output?: Float64Array}} [options]
   */
  apply(input, { inner = 1, output = new Float64Array(input.length) } = {}) {
    const heap = this.kernel.heap.reset();
    const from = heap.input(input);
    const to = heap.output(output);
    this.kernel.check(this.#apply(this.plan, from, input.length, count(inner), to, output.length));
    return heap.collect(to, output);
  }
}

/** An equation on a grid. */
export class Residual extends Plan {
  #points;

  /**
   * @param {number} points
   * @param {ConstructorParameters<typeof Plan>} plan
   */
  constructor(points, ...plan) {
    super(...plan);
    this.#points = points;
  }

  /**
   * The sum of the terms at every point, or with `magnitude` that of their absolute values.
   * @param {Numbers} fields One whole field after another.
   * @param {{magnitude?: boolean, output?: Float64Array}} [options]
   */
  evaluate(fields, { magnitude = false, output = new Float64Array(this.#points) } = {}) {
    const { c, heap } = this.kernel;
    const from = heap.reset().input(fields);
    const to = heap.output(output);
    this.kernel.check(
      c.liegauge_residual_evaluate(this.plan, +magnitude, from, fields.length, to, output.length),
    );
    return heap.collect(to, output);
  }
}

/** An equation on a stream of rows. */
export class Monitor extends Plan {
  #points;

  /**
   * @param {number} points
   * @param {ConstructorParameters<typeof Plan>} plan
   */
  constructor(points, ...plan) {
    super(...plan);
    this.#points = points;
  }

  /**
   * Takes the next row. There is no reading until enough rows have come.
   * @param {Numbers} samples All of the first field, then of the next.
   */
  push(samples) {
    const { c, heap } = this.kernel;
    const { result, f64, u32 } = heap.reset();
    this.kernel.check(c.liegauge_monitor_push(this.plan, heap.input(samples), samples.length, result));
    const residual = u32[result / 4 + 6] / 8;
    if (residual === 0) return null;
    return {
      latest: f64[result / 8],
      running: f64[result / 8 + 1],
      row: u32[result / 4 + 4] + 2 ** 32 * u32[result / 4 + 5],
      residual: f64.slice(residual, residual + this.#points),
    };
  }

  /** Starts the running figure afresh. */
  restart() {
    this.kernel.check(this.kernel.c.liegauge_monitor_restart(this.plan));
  }
}

/** A policy of strict decoding. */
export class Policy extends Plan {
  /**
   * Decodes a pair without its score, which is faster.
   * @param {number} p
   * @param {number} q
   * @param {boolean} [provenZero] Whether the true denominator is known to be exactly zero.
   */
  decide(p, q, provenZero = false) {
    const { c, heap } = this.kernel;
    const proof = +(provenZero === true);
    return this.#decoded(c.liegauge_decide(this.plan, number(p), number(q), proof, heap.result));
  }

  /**
   * Decodes a pair.
   * @param {number} p
   * @param {number} q
   * @param {boolean} [provenZero]
   */
  decode(p, q, provenZero = false) {
    const { c, heap } = this.kernel;
    const proof = +(provenZero === true);
    return this.#decoded(c.liegauge_decode(this.plan, number(p), number(q), proof, heap.result));
  }

  /**
   * Decodes many tuples. Each outcome is an index into `OUTCOMES`; 0 and 1 are accepted.
   * @param {Batch} batch
   * @param {{provenZero?: Numbers, cores?: Float64Array, scores?: Float64Array}} [options]
   *   `provenZero` has 0 or 1 for each tuple. `scores` is filled if it is given.
   */
  decodeBatch(batch, { provenZero, cores = new Float64Array(batch.p.length), scores } = {}) {
    const { c, heap } = this.kernel;
    const [given, tuples] = this.kernel.batch(batch);
    if ([provenZero, scores].some((values) => values && values.length !== tuples)) {
      throw new RangeError(`provenZero and scores need one entry for each of ${tuples} tuples`);
    }
    if (provenZero && Array.prototype.some.call(provenZero, (proof) => proof !== 0 && proof !== 1)) {
      throw new RangeError("provenZero may hold only 0 and 1");
    }
    const proofs = provenZero ? heap.bytes(provenZero) : 0;
    const [toCores, toScores] = [heap.output(cores), scores ? heap.output(scores) : 0];
    const outcomes = heap.temporary(tuples);
    this.kernel.check(
      c.liegauge_decode_batch(this.plan, given, proofs, toCores, cores.length, outcomes, toScores, tuples),
    );
    return {
      outcomes: heap.u8.slice(outcomes, outcomes + tuples),
      cores: heap.collect(toCores, cores),
      scores: scores && heap.collect(toScores, scores),
    };
  }

  /** The SHA-256 hash, in hex. */
  hash() {
    const { c, heap } = this.kernel;
    this.kernel.check(c.liegauge_policy_hash(this.plan, heap.result, 32));
    const bytes = heap.u8.subarray(heap.result, heap.result + 32);
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** The text of the policy's file. */
  json() {
    const { c, heap } = this.kernel;
    const text = heap.reset().temporary(1024);
    this.kernel.check(c.liegauge_policy_to_json(this.plan, text, 1024));
    return heap.text(text);
  }

  /**
   * @param {number} status
   * @returns {Decoded}
   */
  #decoded(status) {
    this.kernel.check(status);
    const { result, f64, u8 } = this.kernel.heap;
    return {
      accepted: u8[result + 16] === 1,
      outcome: OUTCOMES[u8[result + 17]],
      core: f64[result / 8],
      score: f64[result / 8 + 1],
    };
  }
}
