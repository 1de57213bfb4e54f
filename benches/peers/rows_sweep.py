"""The seven-step sweep of Burgers' residual, against NumPy and SciPy. An item is a sweep."""

from collections.abc import Iterator
from functools import partial
from math import ceil, comb

import numpy as np
from harness import Array, Contender, Row, python, rust
from numpy.typing import NDArray
from scipy import ndimage  # type: ignore[import-untyped]

EPSILONS = np.logspace(-4, -1, 7)
NU = 0.1
PROJECTIVE = "t^2*dt+t*x*dx+(x-t*u)*du"
RK4_STEP = 0.025
"""Gives the flow to about 1e-10, as the quintic spline gives the samples."""
PADDING = 24


class Data:
    """Three smooth waves on [0, 1] × [0, 2π). They solve nothing, so no error is tiny."""

    def __init__(self, times: int, points: int) -> None:
        self.dt, self.dx = 1 / (times - 1), 2 * np.pi / points
        self.t, self.x = np.meshgrid(
            np.arange(times) * self.dt, np.arange(points) * self.dx, indexing="ij"
        )
        waves = [
            np.sin(self.x + k * self.t) + np.cos(2 * self.x) / k for k in (1, 2, 3)
        ]
        self.u: Array = np.exp(-self.t) * np.array(waves)


def translation(data: Data) -> Array:
    """Reuses the spectrum and the base residual."""
    points = data.u.shape[-1]
    k = np.arange(points // 2 + 1)
    spectrum = np.fft.rfft(data.u)

    def residual(modes: NDArray[np.complex128]) -> Array:
        u, u_x, u_xx = (np.fft.irfft(modes * f, points) for f in (1, 1j * k, -k * k))
        u_t = np.gradient(u, data.dt, axis=1, edge_order=2)
        return np.asarray(u_t + u * u_x - NU * u_xx)

    base, size = residual(spectrum), np.linalg.norm(data.u, axis=(1, 2)) + 1e-12
    changes = (residual(spectrum * np.exp(-1j * k * e)) - base for e in EPSILONS)
    return np.array([np.median(np.linalg.norm(c, axis=(1, 2)) / size) for c in changes])


def flow(state: list[Array], epsilon: float) -> list[Array]:
    """RK4 on (t, x) or (t, x, u), for the unit multiple of the projective generator."""

    def rate(z: list[Array]) -> list[Array]:
        return [z[0] * z[0], z[0] * z[1], *(z[1] - z[0] * u for u in z[2:])]

    def moved(rates: list[Array], h: float) -> list[Array]:
        return [z + h * r for z, r in zip(state, rates)]

    steps = ceil(abs(epsilon) / RK4_STEP)
    h = epsilon / 2 / steps
    for _ in range(steps):
        a = rate(state)
        b = rate(moved(a, h / 2))
        c = rate(moved(b, h / 2))
        d = rate(moved(c, h))
        state = moved([p + 2 * (q + r) + s for p, q, r, s in zip(a, b, c, d)], h / 6)
    return state


def general(data: Data) -> Array:
    """Shares the sources between trajectories, and the spline between steps."""

    def residual(u: Array) -> Array:
        u_t, u_x = np.gradient(u, data.dt, data.dx, axis=(1, 2), edge_order=2)
        inner = np.diff(u, 2)
        left, right = (
            2 * inner[..., :1] - inner[..., 1:2],
            2 * inner[..., -1:] - inner[..., -2:-1],
        )
        u_xx = np.concatenate([left, inner, right], axis=-1) / data.dx**2
        return np.asarray(u_t + u * u_x - NU * u_xx)

    # SciPy's own end conditions would lose the spline's order, so time is extended by quintics.
    rows = list(data.u.swapaxes(0, 1))
    for _ in range(2):
        for _ in range(PADDING):
            rows.append(sum(-((-1) ** j) * comb(6, j) * rows[-j] for j in range(1, 7)))
        rows.reverse()
    splines = [ndimage.spline_filter(u, 5, mode="grid-wrap") for u in np.stack(rows, 1)]
    base, size = residual(data.u), np.linalg.norm(data.u, axis=(1, 2)) + 1e-12
    curve = []
    for epsilon in EPSILONS:
        t, x = flow([data.t, data.x], -epsilon)
        places = [t / data.dt + PADDING, x / data.dx]
        sample = partial(
            ndimage.map_coordinates, order=5, mode="grid-wrap", prefilter=False
        )
        u = flow([t, x, np.array([sample(s, places) for s in splines])], epsilon)[2]
        curve.append(np.median(np.linalg.norm(residual(u) - base, axis=(1, 2)) / size))
    return np.array(curve)


def setup(
    times: int, points: int, is_general: bool
) -> tuple[Contender, dict[str, Contender]]:
    data = Data(times, points)
    ours = partial(rust, "sweep", data.u, times=times, points=points)
    if is_general:
        peers = {"NumPy with SciPy": python(partial(general, data))}
        return ours(generator=PROJECTIVE, backend="finite"), peers
    peers = {"NumPy": python(partial(translation, data))}
    return ours(generator="dx", backend="spectral_fd"), peers


def rows() -> Iterator[Row]:
    for is_general, kind, target in [
        (False, "translation", 5),
        (True, "projective", 10),
    ]:
        for times, points in [(33, 64), (101, 256)]:
            name = f"{kind} sweep, 3 × {times} × {points}"
            work = partial(setup, times, points, is_general)
            yield Row(name, 1, work, target, tolerance=1e-5 if is_general else 1e-10)
