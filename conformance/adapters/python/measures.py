"""Norms, the median and the class of an error curve."""

from collections.abc import Callable

import numpy as np
from protocol import Array, require

EPSILONS = np.logspace(-4, -1, 7)


def top(values: Array) -> float:
    return float(np.abs(values).max(initial=0.0))


def l2(values: Array, divisor: int = 1) -> float:
    scale = top(values)
    if scale == 0 or not np.isfinite(scale):
        return scale
    return float(np.sqrt(np.sum((values / scale) ** 2) / divisor) * scale)


def rms(values: Array) -> float:
    return l2(values, values.size) if values.size else np.nan


NORMS: dict[str, Callable[[Array], float]] = {
    "l1": lambda values: float(np.abs(values).sum()),
    "l2": l2,
    "max": top,
    "rms": rms,
}


def relative_l2(difference: Array, reference: Array) -> float:
    return l2(difference) / (l2(reference) + 1e-12)


def present(values: Array) -> Array:
    return values[~np.isnan(values)]


def median(values: Array) -> float:
    if not values.size or np.isnan(values).any():
        return np.nan
    ordered = np.sort(values)
    low, high = ordered[(values.size - 1) // 2], ordered[values.size // 2]
    return float((low + high) / 2 if np.isfinite(low + high) else low / 2 + high / 2)


def classify(errors: Array) -> str:
    require(errors.size >= 5 and not (errors < 0).any(), "Sweep")
    if errors[0] <= 1e-6 and errors.max() <= 1e-4 and (np.diff(errors) >= -1e-12).all():
        return "exact"
    return "approximate" if errors[0] <= 1e-2 and errors.max() <= 1e-1 else "failed"
