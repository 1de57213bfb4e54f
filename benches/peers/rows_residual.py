"""A Burgers residual and its norm, against NumPy and a hand-fused Numba loop.

An item is a point. Ours is compiled from the equation's text and planned before the timing
starts; the peers are written for this equation.
"""

import math
from collections.abc import Iterator
from functools import partial

import numba
import numpy as np
from harness import Array, Contender, Row, aligned, noise, python, repeating, rust

NU = 0.1


def time_slope(u: Array) -> Array:
    return np.asarray(np.gradient(u, axis=0, edge_order=2))


def numpy_finite(u: Array) -> float:
    after, before = np.roll(u, -1, axis=1), np.roll(u, 1, axis=1)
    residual = time_slope(u)
    residual += 0.5 * u * (after - before)
    residual -= NU * (after + before - 2 * u)
    return float(np.linalg.norm(residual))


def numpy_spectral(u: Array, wave: Array) -> float:
    modes, points = np.fft.rfft(u), u.shape[1]
    residual = time_slope(u)
    residual += u * np.fft.irfft(modes * (1j * wave), points)
    residual += np.fft.irfft(modes * (NU * wave**2), points)
    return float(np.linalg.norm(residual))


def fused(u: Array, out: Array, repeats: int) -> float:
    times, points = u.shape
    total = 0.0
    for _ in range(repeats):
        total = 0.0
        for t in range(times):
            first = min(max(t - 1, 0), times - 3)
            early, middle, late, row = u[first], u[first + 1], u[first + 2], u[t]
            side, result = t - first - 1, out[t]
            for j in range(points - 2):
                slope = 0.5 * (late[j + 1] - early[j + 1])
                if side:
                    slope += side * (late[j + 1] + early[j + 1] - 2 * middle[j + 1])
                before, here, after = row[j], row[j + 1], row[j + 2]
                value = slope + 0.5 * here * (after - before)
                value -= NU * (after + before - 2 * here)
                result[j + 1] = value
                total += value * value
            for j in (0, points - 1):
                slope = 0.5 * (late[j] - early[j])
                slope += side * (late[j] + early[j] - 2 * middle[j])
                before, here, after = row[j - 1], row[j], row[j + 1 - points]
                value = slope + 0.5 * here * (after - before)
                value -= NU * (after + before - 2 * here)
                result[j] = value
                total += value * value
    return math.sqrt(total)


def setup(
    shape: tuple[int, int], backend: str, peer: str
) -> tuple[Contender, dict[str, Contender]]:
    u = noise(*shape)
    if backend == "spectral_fd":
        wave = 2 * np.pi * np.fft.rfftfreq(shape[1])
        theirs = python(partial(numpy_spectral, u, wave))
    elif peer == "NumPy":
        theirs = python(partial(numpy_finite, u))
    else:
        loop = numba.njit(fastmath=peer.endswith("fastmath"))(fused)
        theirs = repeating(partial(loop, u, aligned(u)))
    return rust("burgers", u, len=shape[1], backend=backend), {peer: theirs}


def rows() -> Iterator[Row]:
    for shape in (33, 64), (101, 256), (2000, 1000):
        for backend, peer, target in (
            ("spectral_fd", "NumPy", 5),
            ("finite", "NumPy", 5),
            ("finite", "Numba", 1),
            ("finite", "Numba fastmath", 1),
        ):
            name = f"Burgers residual and norm, {backend}, {shape[0]} × {shape[1]}"
            yield Row(
                name, math.prod(shape), partial(setup, shape, backend, peer), target
            )
