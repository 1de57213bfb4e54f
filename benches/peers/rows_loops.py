"""Stencils and norms, against Numba, gcc and OpenBLAS. An item is a point.

The loops may reorder sums and fuse roundings, and need not mind overflow or missing samples.
"""

import math
from collections.abc import Iterator
from functools import partial

import numba
import numpy as np
from harness import (
    Array,
    Contender,
    Row,
    aligned,
    compiled,
    noise,
    pointer,
    python,
    repeating,
    rust,
)
from scipy.linalg.blas import dnrm2  # type: ignore[import-untyped]

# Fornberg's central weights, from the centre outwards, by derivative order and accuracy.
WEIGHTS = {
    (1, 2): (0.0, 1 / 2),
    (2, 4): (-5 / 2, 4 / 3, -1 / 12),
    (1, 8): (0.0, 4 / 5, -1 / 5, 4 / 105, -1 / 280),
}
# Not -ffast-math: a library linked with it turns on flush-to-zero for the whole process.
RELAXED = (
    "-fassociative-math",
    "-fno-signed-zeros",
    "-fno-trapping-math",
    "-ffinite-math-only",
)
IN_CACHE = (96, 192), (12, 12, 128)
LARGE = (256, 256, 256)
Setup = tuple[Contender, dict[str, Contender]]
jit = numba.njit(fastmath=True)


def numba_stencil(values: Array, weights: tuple[float, ...], odd: bool) -> Contender:
    reach, sign = len(weights) - 1, -1.0 if odd else 1.0

    # Numba vectorises only where it can see that no index is negative.
    def run(u: Array, out: Array, length: int, inner: int, repeats: int) -> Array:
        for _ in range(repeats):
            for start in range(0, u.size, length * inner):
                step, first = np.uint64(inner), np.uint64(start + reach * inner)
                for j in range((length - 2 * reach) * inner):
                    i = first + np.uint64(j)
                    total = weights[0] * u[i]
                    for k in range(1, reach + 1):
                        far = np.uint64(k) * step
                        total += weights[k] * (u[i + far] + sign * u[i - far])
                    out[i] = total
                for end in range(2 * reach):
                    row = end if end < reach else length - 2 * reach + end
                    for j in range(inner):
                        total = weights[0] * u[np.uint64(start + row * inner + j)]
                        for k in range(1, reach + 1):
                            after = row + k - (length if row + k >= length else 0)
                            before = row - k + (length if row < k else 0)
                            total += weights[k] * (
                                u[np.uint64(start + after * inner + j)]
                                + sign * u[np.uint64(start + before * inner + j)]
                            )
                        out[np.uint64(start + row * inner + j)] = total
        return out

    return repeating(
        partial(jit(run), values.ravel(), aligned(values.ravel()), *values.shape[1:])
    )


def copy(values: Array) -> dict[str, Contender]:
    return {"copy": python(partial(np.copyto, aligned(values), values))}


def stencil(shape: tuple[int, ...], axis: int, order: int, accuracy: int) -> Setup:
    values = noise(math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :]))
    _, length, inner = values.shape
    ours = rust(
        "stencil", values, len=length, inner=inner, order=order, accuracy=accuracy
    )
    if shape == LARGE:
        return ours, copy(values)
    weights, result = WEIGHTS[order, accuracy], aligned(values)
    defines = (
        f"REACH={len(weights) - 1}",
        f"ODD={order % 2}",
        f"WEIGHTS={str(weights)[1:-1]}",
    )
    library = compiled("loops.c", *RELAXED, *(f"-D{define}" for define in defines))

    def gcc(repeats: int) -> Array:
        library.stencil(pointer(values), pointer(result), *values.shape, repeats)
        return result

    return ours, {
        "gcc": repeating(gcc),
        "Numba": numba_stencil(values, weights, order % 2 == 1),
    }


def numba_norm(name: str, values: Array) -> Contender:
    def run(u: Array, repeats: int) -> float:
        total = 0.0
        for _ in range(repeats):
            total *= 1e-300  # Keeps each repeat from being dropped.
            for i in range(u.size):
                if name == "max":
                    total = max(total, abs(u[i]))
                else:
                    total += abs(u[i]) if name == "l1" else u[i] * u[i]
        return math.sqrt(total) if name == "l2" else total

    return repeating(partial(jit(run), values))


def norm(points: int, name: str) -> Setup:
    values, result = noise(points), np.empty(1)
    ours = rust("norm", values, norm=name)
    if points == math.prod(LARGE):
        return ours, copy(values)
    function = compiled("loops.c", *RELAXED)[name]

    def gcc(repeats: int) -> Array:
        function(pointer(values), pointer(result), points, repeats)
        return result

    peers = {"gcc": repeating(gcc), "Numba": numba_norm(name, values)}
    return ours, peers | (
        {"dnrm2": python(partial(dnrm2, values))} if name == "l2" else {}
    )


def rows() -> Iterator[Row]:
    for shape in *IN_CACHE, LARGE:
        target = 0.8 if shape == LARGE else 1
        points, size = math.prod(shape), " × ".join(map(str, shape))
        for order, accuracy in WEIGHTS:
            for axis in range(len(shape)):
                name = f"stencil, order {order}, accuracy {accuracy}, axis {axis} of {size}"
                yield Row(
                    name, points, partial(stencil, shape, axis, order, accuracy), target
                )
        # A norm only reads, so at a copy's bandwidth it takes half of a copy's time.
        target *= 2 if shape == LARGE else 1
        for name in "l1", "l2", "max":
            yield Row(
                f"norm {name} of {size}", points, partial(norm, points, name), target
            )
