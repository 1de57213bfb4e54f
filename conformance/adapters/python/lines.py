"""Derivatives, transforms and window averages. Each works along an array's last axis."""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from protocol import Answer, Array, Request, require


class Axis(NamedTuple):
    len: int
    start: float
    step: float
    periodic: bool

    def check(self) -> None:
        extent = self.len * self.step
        require(extent != 0 and np.isfinite([self.start, extent]).all(), "Axis")

    def coordinates(self) -> Array:
        return self.start + np.arange(self.len) * self.step


def grid(r: Request) -> list[Axis]:
    return [
        Axis(*axis) for axis in zip(r.shape.tolist(), r.starts, r.steps, r.periodic)
    ]


def mesh(axes: list[Axis]) -> Array:
    return np.array(np.meshgrid(*(axis.coordinates() for axis in axes), indexing="ij"))


def is_normal(x: float) -> bool:
    return sys.float_info.min <= abs(x) < math.inf


def along(r: Request, operation: Callable[..., Array], *settings: Any) -> Answer:
    axis = Axis(r.len, 0.0, r.step, r.periodic)
    axis.check()
    u = r.u.reshape(-1, r.len, r.inner).swapaxes(1, 2)
    return {"out": operation(u, axis, *settings).swapaxes(1, 2)}


def reach(order: int, accuracy: int) -> int:
    return (order + 1) // 2 + accuracy // 2 - 1


@cache
def weights(order: int, offsets: range) -> Array:
    """The derivative at 0 of each Lagrange polynomial."""
    others = [[j for j in offsets if j != k] for k in offsets]
    tops = [math.factorial(order) * np.poly(roots)[-1 - order] for roots in others]
    bottoms = [math.prod(k - j for j in roots) for k, roots in zip(offsets, others)]
    return np.asarray(np.divide(tops, bottoms))


def stencil(u: Array, axis: Axis, order: int, accuracy: int) -> Array:
    require(1 <= order <= 6, "Order")
    require(accuracy in (2, 4, 6, 8), "Accuracy")
    require(is_normal(axis.step**order), "Step")
    n, half, edge = axis.len, reach(order, accuracy), order + accuracy
    require(n >= (2 * half + 1 if axis.periodic else edge), "TooFewPoints")
    out = np.empty_like(u)
    for i in range(n):
        if axis.periodic or half <= i < n - half:
            offsets = range(-half, half + 1)
        else:
            first = 0 if i < half else n - edge
            offsets = range(first - i, first - i + edge)
        factors = weights(order, offsets) / axis.step**order
        require(np.isfinite(factors).all(), "Step")
        out[..., i] = (u[..., (i + np.array(offsets)) % n] * factors).sum(-1)
    return out


def filtered(u: Array, factors: Array) -> Array:
    """The inverse drops the imaginary part of the Nyquist mode."""
    return np.fft.irfft(np.fft.rfft(u) * factors, u.shape[-1])


def derivative(u: Array, axis: Axis, order: int) -> Array:
    require(axis.periodic, "NotPeriodic")
    require(1 <= order <= 6, "Order")
    lowest = 2 * np.pi / (axis.len * axis.step)
    require(
        is_normal(lowest**order) and is_normal((lowest * axis.len) ** order), "Step"
    )
    return filtered(u, 1j**order * (lowest * np.arange(axis.len // 2 + 1)) ** order)


def shift(u: Array, axis: Axis, distance: float) -> Array:
    require(axis.periodic, "NotPeriodic")
    require(np.isfinite(distance / axis.step), "NotFinite")
    turns = np.fmod(distance / axis.step, axis.len) / axis.len
    return filtered(u, np.exp(-2j * np.pi * turns * np.arange(axis.len // 2 + 1)))


def fft(r: Request) -> Answer:
    transform = np.fft.ifft if r.inverse else np.fft.fft
    return {
        "out": transform(r.z.view(complex).reshape(-1, r.len, r.inner), axis=1)
        .ravel()
        .view(float)
    }


def rfft(r: Request) -> Answer:
    return {"out": np.fft.rfft(r.u.reshape(-1, r.len)).view(float)}


def irfft(r: Request) -> Answer:
    return {
        "out": np.fft.irfft(r.modes.view(complex).reshape(-1, r.len // 2 + 1), r.len)
    }


def average(u: Array, axis: Axis, half: int, stride: int, margin: int) -> Array:
    require(half >= 1 and stride >= 1, "Window")
    width = 2 * half - 1
    room = axis.len - width - (0 if axis.periodic else 2 * margin)
    require(room >= 0, "TooFewPoints")
    if axis.periodic:
        starts = np.arange(0, axis.len, stride)
    else:
        starts = margin + room % stride // 2 + np.arange(0, room + 1, stride)
    bump = (1 - (np.arange(1 - half, half) / half) ** 2) ** 10
    windows = u[..., (starts[:, None] + np.arange(width)) % axis.len]
    return np.asarray((windows * (bump / bump.sum())).sum(-1))


def weak(r: Request) -> Answer:
    u = r.fields.reshape(r.shape)
    for settings in zip(grid(r), r.half_widths, r.strides, r.margins):
        u = average(np.moveaxis(u, 0, -1), *settings)
    return {"out": u}
