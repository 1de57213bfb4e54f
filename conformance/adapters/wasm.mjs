// The WebAssembly module as a program that the conformance runner can grade:
//     node wasm.mjs liegauge_capi.wasm

import { readFileSync } from "node:fs";
import { argv, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

import { LiegaugeError, OUTCOMES, load } from "../../kernel/capi/js/liegauge.js";

/** @typedef {Record<string, any>} Fields */

const kernel = await load(readFileSync(argv[2]));

/** @type {Record<number, string>} The protocol's name of each status. */
const ERRORS = {
  5: "Axis",
  7: "TooFewPoints",
  8: "NotPeriodic",
  9: "Order",
  10: "Accuracy",
  11: "NotFinite",
  12: "Sweep",
  13: "Step",
  40: "Program",
  115: "legacy",
};
const FIRST_POLICY_STATUS = 110;

/** @type {Record<string, string>} The state of each outcome that is not FINITE. */
const STATES = {
  proven_zero: "EXACT_BOTTOM",
  ambiguous_zero: "NO_CORE",
  quotient_overflow: "EXECUTION_FAULT",
  non_finite_input: "EXECUTION_FAULT",
  task_domain_invalid: "REPRESENTATION_FAULT",
  all_zero: "REPRESENTATION_FAULT",
};

/** @param {string[]} list */
const words = (list) => BigUint64Array.from(list, (word) => BigInt(`0x${word}`));
/** @param {string[]} list */
const floats = (list) => new Float64Array(words(list).buffer);
/** @param {string} word */
const float = (word) => floats([word])[0];
/** @param {ArrayLike<number>} values */
const hexes = (values) =>
  Array.from(new BigUint64Array(Float64Array.from(values).buffer), (bits) =>
    bits.toString(16).padStart(16, "0"),
  );
/** @param {number} value */
const hex = (value) => hexes([value])[0];

/** @param {Fields} r */
const axis = (r) => ({ len: r.len, step: float(r.step), periodic: r.periodic === 1 });
/** @param {Fields} r */
const axes = (r) =>
  Array.from(r.shape, (len, i) => ({
    ...axis({ len, step: r.steps[i], periodic: r.periodic[i] }),
    start: float(r.starts[i]),
  }));
/** @param {Fields} r */
const batch = (r) => ({ p: floats(r.p), q: floats(r.q), width: r.width, inner: r.inner });

/**
 * @template {{free(): void}} Plan
 * @template Result
 * @param {Plan} plan
 * @param {(plan: Plan) => Result} work
 */
function use(plan, work) {
  try {
    return work(plan);
  } finally {
    plan.free();
  }
}

/**
 * @param {ReturnType<typeof kernel.stencil>} plan
 * @param {Fields} r
 */
const filter = (plan, r) => use(plan, () => ({ out: hexes(plan.apply(floats(r.u), { inner: r.inner })) }));

/** @type {Record<string, (request: Fields) => Fields>} */
const OPERATIONS = {
  norm: (r) => ({ norm: hex(kernel.norm(r.kind, floats(r.values))) }),
  relative_l2: (r) => ({ ratio: hex(kernel.relativeL2(floats(r.difference), floats(r.reference))) }),
  median: (r) => ({ median: hex(kernel.median(floats(r.values))) }),
  classify: (r) => ({ class: kernel.classify(floats(r.errors)) }),
  stencil: (r) => filter(kernel.stencil(axis(r), r.order, r.accuracy), r),
  spectral_derivative: (r) => filter(kernel.spectralDerivative(axis(r), r.order), r),
  spectral_shift: (r) => filter(kernel.spectralShift(axis(r), float(r.distance)), r),
  evidence: (r) => ({ proven: +kernel.proveZero(floats(r.weights), floats(r.x), float(r.bias)) }),

  gauge(r) {
    const { p, scores } = kernel.normalize(batch(r));
    return { unit_p: hexes(p), scores: hexes(scores) };
  },

  gauge_backward(r) {
    const { p, q } = kernel.normalizeBackward(batch(r), floats(r.grad_p), floats(r.grad_q));
    return { out_p: hexes(p), out_q: hexes(q) };
  },

  decode(r) {
    const text = JSON.stringify({
      schema_version: 2,
      decoder: "strict_decode_v1",
      gauge: {
        id: "canonical_l2_qpositive_v1",
        dtype: "float64",
        normalization: "max_scaled_l2",
        orientation: "q_nonnegative_then_first_nonzero_numerator",
      },
      threshold_family: "normalized_denominator_score",
      tau: float(r.tau),
      tau_gap: floats(r.tau_gap)[0] ?? null,
      coordinate_axis: null,
    });
    const scores = new Float64Array(r.proven.length);
    const decoded = use(kernel.policy(text), (policy) =>
      policy.decodeBatch(batch(r), { provenZero: r.proven, scores }),
    );
    const outcomes = Array.from(decoded.outcomes, (code) => OUTCOMES[code]);
    const states = outcomes.map((outcome) => STATES[outcome] ?? "FINITE");
    return { states, outcomes, scores: hexes(scores), cores: hexes(decoded.cores) };
  },

  policy(r) {
    const [hash, written] = use(kernel.policy(r.text), (policy) => [policy.hash(), policy.json()]);
    const { tau, tau_gap: gap, coordinate_axis: along } = JSON.parse(written);
    return {
      hash,
      tau: hex(tau),
      tau_gap: gap === null ? [] : [hex(gap)],
      axis: along === null ? [] : [along],
      written_hash: use(kernel.policy(written), (policy) => policy.hash()),
    };
  },

  residual(r) {
    const [residual, magnitude] = use(kernel.residual(words(r.words), axes(r), r.accuracy), (plan) =>
      [false, true].map((magnitude) => plan.evaluate(floats(r.fields), { magnitude })),
    );
    const relative = hex(kernel.relativeResidual(residual, magnitude));
    return { residual: hexes(residual), magnitude: hexes(magnitude), relative };
  },

  monitor(r) {
    const [time, ...space] = axes(r);
    const width = space.reduce((product, { len }) => product * len, 1);
    const fields = floats(r.fields);
    const count = fields.length / (time.len * width);
    const plan = kernel.monitor(words(r.words), [{ ...time, len: 1 }, ...space], count, r.accuracy);
    /** @param {number} row */
    const push = (row) => plan.push(fields.filter((_, i) => Math.floor(i / width) % time.len === row));
    const readings = use(plan, () => [...Array(time.len).keys()].flatMap((row) => push(row) ?? []));
    return {
      rows: readings.map(({ row }) => row),
      residual: readings.flatMap(({ residual }) => hexes(residual)),
      latest: readings.map(({ latest }) => hex(latest)),
      running: readings.map(({ running }) => hex(running)),
    };
  },
};

/** @param {Fields} request */
function answer(request) {
  try {
    return OPERATIONS[request.op]?.(request) ?? { unsupported: "no such operation" };
  } catch (error) {
    if (!(error instanceof LiegaugeError)) throw error;
    return { error: ERRORS[error.status] ?? (error.status >= FIRST_POLICY_STATUS ? "invalid" : error.message) };
  }
}

for await (const line of createInterface({ input: stdin })) {
  const request = JSON.parse(line);
  stdout.write(`${JSON.stringify({ id: request.id, ...answer(request) })}\n`);
}
