"""Strict decoding, against Numba. An item is a tuple, and answers must agree exactly.

The peer for pairs has no branches, so LLVM vectorises it, and it saves the division that the
kernel saves. It needs the score for its decision, stored or not; the kernel rarely does.
The peer for tuples follows docs/spec/gauge.md step by step.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numba
import numpy as np
from harness import CORES, Array, Contender, Row, aligned, noise, python, rust
from numpy.typing import NDArray

COUNT = 1_000_000
TAU = 1e-3
Codes = NDArray[np.uint8]
Decoder = Callable[[Array, Array, Array, Codes, Array], None]


def stepwise(width: int) -> Decoder:
    def run(p: Array, q: Array, core: Array, code: Codes, score: Array) -> None:
        for i in numba.prange(q.size):
            first, unit = np.uint64(i * width), math.nan
            largest, finite = abs(q[i]), math.isfinite(q[i])
            for j in range(width):
                largest = max(largest, abs(p[first + np.uint64(j)]))
                finite &= math.isfinite(p[first + np.uint64(j)])
            if not finite:
                outcome = 6
            elif largest == 0:
                outcome = 8
            else:
                total, scaled, overflow = 0.0, abs(q[i]) / largest, False
                for j in range(width):
                    at = first + np.uint64(j)
                    total += (p[at] / largest) ** 2
                    core[at] = p[at] / q[i] + 0.0
                    overflow |= math.isinf(core[at])
                unit = scaled / math.sqrt(total + scaled * scaled)
                outcome = 4 if q[i] == 0 else 5 if overflow else 2 if unit < TAU else 0
            if outcome > 2:
                for j in range(width):
                    core[first + np.uint64(j)] = math.nan
            code[i] = outcome
            score[i] = unit

    return run


def branchless(scored: bool) -> Decoder:
    def run(p: Array, q: Array, core: Array, code: Codes, score: Array) -> None:
        for i in numba.prange(q.size):
            a, b, quotient = abs(p[i]), abs(q[i]), p[i] / q[i] + 0.0
            scaled = min(a, b) / max(a, b)
            unit = (scaled if b < a else 1.0) / math.sqrt(scaled * scaled + 1.0)
            outcome = 2 if unit < TAU else 0
            outcome = outcome if abs(quotient) < math.inf else 5
            outcome = 4 if b == 0 else outcome
            outcome = 8 if a + b == 0 else outcome
            outcome = outcome if (a < math.inf) & (b < math.inf) else 6
            core[i] = math.nan if outcome > 2 else quotient
            code[i] = outcome
            if scored:
                score[i] = math.nan if outcome > 5 else unit

    return run


def decode(
    peer: Decoder, width: int, scored: bool, threads: int
) -> tuple[Contender, dict[str, Contender]]:
    values = noise(COUNT * (width + 1))
    # One value in a thousand is zero or not finite.
    values[::997] = np.resize([0.0, 0.0, np.inf, np.nan], values[::997].size)
    p, q = np.split(values, [COUNT * width])
    core, code, score = aligned(p), np.empty(COUNT, np.uint8), aligned(np.zeros(COUNT))
    run = numba.njit(error_model="numpy", parallel=threads > 1)(peer)
    timed = python(partial(run, p, q, core, code, score))

    def contender() -> tuple[float, Array]:
        return timed()[0], np.concatenate([core, code, score])

    ours = rust("decode", values, threads, width=width, score=int(scored))
    return ours, {"Numba": contender}


def single(scored: bool) -> tuple[Contender, dict[str, Contender]]:
    return rust("decode-single", noise(2000), score=int(scored)), {}


def rows() -> Iterator[Row]:
    for scored, work, target in (True, "with score", 1.5), (False, "without score", 3):
        for threads in sorted({1, CORES}):
            setup = partial(decode, branchless(scored), 1, scored, threads)
            wanted = target if threads == 1 else None
            yield Row(f"decode 10⁶ pairs {work}", COUNT, setup, wanted, threads, 0)
        yield Row(f"decode one pair a call {work}", 1000, partial(single, scored))
    setup = partial(decode, stepwise(3), 3, True, 1)
    yield Row("decode 10⁶ tuples of 3 numerators", COUNT, setup, tolerance=0)
