"""The gauge and strict decoding. Tuples are (outer, coordinates, inner), with Q last."""

from fractions import Fraction
from math import prod
from typing import NamedTuple

import numpy as np
import policies
from protocol import Answer, Array, Request, require

STATES = {
    "non_finite_input": "EXECUTION_FAULT",
    "task_domain_invalid": "REPRESENTATION_FAULT",
    "all_zero": "REPRESENTATION_FAULT",
    "proven_zero": "EXACT_BOTTOM",
    "ambiguous_zero": "NO_CORE",
    "quotient_overflow": "EXECUTION_FAULT",
}


class Gauge(NamedTuple):
    tuples: Array
    faults: dict[str, Array]
    valid: Array
    largest: Array
    length: Array
    unit: Array


def total(terms: Array) -> Array:
    """From left to right, which `sum` does not promise."""
    return terms.cumsum(1)[:, -1:]


def normalize(p: Array, q: Array) -> Gauge:
    tuples = np.concatenate([p, q[:, :1]], 1)
    largest = np.abs(tuples).max(1, keepdims=True)
    faults = {
        "non_finite_input": ~np.isfinite(np.concatenate([p, q], 1)).all(
            1, keepdims=True
        ),
        "task_domain_invalid": (q != q[:, :1]).any(1, keepdims=True),
        "all_zero": largest == 0,
    }
    valid = np.asarray(~np.any(list(faults.values()), 0))
    scaled = tuples / largest
    length = np.sqrt(total(scaled * scaled))
    q_first = np.roll(scaled / length, 1, 1)
    witness = np.take_along_axis(q_first, (q_first != 0).argmax(1, keepdims=True), 1)
    length = np.where(witness < 0, -length, length)
    unit = np.where(valid, scaled / length + 0.0, np.nan)
    return Gauge(tuples, faults, valid, largest, length, unit)


def of_tuples(r: Request) -> Gauge:
    copies = r.width if r.q.size == r.p.size else 1
    return normalize(
        r.p.reshape(-1, r.width, r.inner), r.q.reshape(-1, copies, r.inner)
    )


def of_arrays(r: Request, axis: int | None) -> Gauge:
    shape, q_shape = r.p_shape.tolist(), r.q_shape.tolist()
    if axis is None:
        require(q_shape == shape, "ShapeValidationError")
        return normalize(r.p.reshape(-1, 1, 1), r.q.reshape(-1, 1, 1))
    require(-len(shape) <= axis < len(shape) and shape[axis], "ShapeValidationError")
    axis %= len(shape)
    before, after = shape[:axis], shape[axis + 1 :]
    require(
        q_shape in (shape, before + after, [*before, 1, *after]), "ShapeValidationError"
    )
    outer, inner, copies = (
        prod(before),
        prod(after),
        shape[axis] if q_shape == shape else 1,
    )
    return normalize(
        r.p.reshape(outer, shape[axis], inner), r.q.reshape(outer, copies, inner)
    )


def coordinates(g: Gauge) -> Answer:
    return {"unit_p": g.unit[:, :-1], "scores": g.unit[:, -1]}


def gauge(r: Request) -> Answer:
    return coordinates(of_tuples(r))


def normalize_arrays(r: Request) -> Answer:
    require(np.dtype(r.dtype).kind != "c", "TypeError")
    r.p, r.q = (x.astype(r.dtype).astype(float) for x in (r.p, r.q))
    g = of_arrays(r, r.axis[0] if r.axis.size else None)
    differ = g.faults["task_domain_invalid"] & ~g.faults["non_finite_input"]
    require(not differ.any(), "PDELieValidationError")
    return coordinates(g)


def backward(r: Request) -> Answer:
    g = of_tuples(r)
    parts = [r.grad_p.reshape(-1, r.width, r.inner), r.grad_q.reshape(-1, 1, r.inner)]
    upstream = np.concatenate(parts, 1)
    tangent = upstream - g.unit * total(g.unit * upstream)
    out = np.where(g.valid, tangent / g.length / g.largest + 0.0, 0.0)
    return {"out_p": out[:, :-1], "out_q": out[:, -1]}


def decoded(g: Gauge, proven: Array, tau: float, tau_gap: Array) -> Answer:
    p, q, score = g.tuples[:, :-1], g.tuples[:, -1:], g.unit[:, -1:]
    cores = p / q + 0.0
    coreless = {
        **g.faults,
        "proven_zero": proven.reshape(q.shape) == 1,
        "ambiguous_zero": q == 0,
        "quotient_overflow": np.isinf(cores).any(1, keepdims=True),
    }
    branches = {
        **coreless,
        "below_threshold": score < tau,
        "accepted_in_gap": score < tau_gap.max(initial=0),
    }
    outcomes = np.select(list(branches.values()), list(branches), "accepted")
    return {
        "states": [STATES.get(outcome, "FINITE") for outcome in outcomes.flat],
        "outcomes": outcomes,
        "scores": score,
        "cores": np.where(np.any(list(coreless.values()), 0), np.nan, cores),
    }


def decode(r: Request) -> Answer:
    return decoded(of_tuples(r), r.proven, r.tau, r.tau_gap)


def decode_arrays(r: Request) -> Answer:
    policy = policies.load(r.text)
    g = of_arrays(r, policy.axis)
    return decoded(g, np.zeros(g.valid.size), policy.tau, np.array(policy.tau_gap or 0))


def is_zero(weights: Array, x: Array, bias: float) -> bool:
    if not np.isfinite([*weights, *x, bias]).all():
        return False
    return sum(Fraction(a) * Fraction(b) for a, b in zip(weights, x)) == -Fraction(bias)


def affine(row: Array, x: Array) -> float:
    value = 0.0
    for weight, feature in zip(row, x):
        value = value + weight * feature
    return float(value + row[-1])


def head(r: Request) -> Answer:
    rows = r.rows.reshape(-1, r.x.size + 1)
    values = np.array([affine(row, r.x) for row in rows]).reshape(1, -1, 1)
    proven = is_zero(rows[-1, :-1], r.x, rows[-1, -1])
    return decoded(
        normalize(values[:, :-1], values[:, -1:]), np.array(proven), r.tau, r.tau_gap
    )
