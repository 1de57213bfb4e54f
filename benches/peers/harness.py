"""What a row of the comparison is, and how its contenders are timed."""

import ctypes
import functools
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Contender = Callable[[], tuple[float, ArrayLike | None]]
"""Times itself for a while; gives its best seconds a run, and its answer if it has one."""

CORES = os.cpu_count() or 1
BUDGET_SECONDS = 0.05
SAMPLE_SECONDS = 2e-4
RELEASE = Path(os.environ["LIEGAUGE_RELEASE"])


@dataclass
class Row:
    """One piece of work. `setup` gives our contender, and the peers by name."""

    name: str
    items: int
    setup: Callable[[], tuple[Contender, dict[str, Contender]]]
    target: float | None = None
    threads: int = 1
    tolerance: float = 1e-12
    """How far a peer's answer may be from ours, relative to our largest value."""


def aligned(values: Array) -> Array:
    """A copy that starts on a cache line."""
    memory = np.empty(values.size + 8)
    skip = -memory.ctypes.data % 64 // 8
    copy = memory[skip : skip + values.size].reshape(values.shape)
    copy[...] = values
    return copy


def noise(*shape: int) -> Array:
    return aligned(np.random.default_rng(0).standard_normal(shape))


def rust(
    job: str, values: ArrayLike = (), threads: int = 1, **options: object
) -> Contender:
    """A job of ../src/lib.rs, with `values` as its input."""
    words = [
        f"{name}={value}" for name, value in {"threads": threads, **options}.items()
    ]

    def contender() -> tuple[float, Array]:
        output = subprocess.check_output(
            [RELEASE / "time-job", str(BUDGET_SECONDS), job, *words],
            input=np.asarray(values, np.float64).tobytes(),
            env={**os.environ, "RAYON_NUM_THREADS": str(threads)},
        )
        numbers = np.frombuffer(output)
        return float(numbers[0]), numbers[1:]

    return contender


def repeating(run: Callable[[int], ArrayLike | None]) -> Contender:
    """Compiled code that repeats its work by itself, so that Python's overhead is left out."""

    def contender() -> tuple[float, ArrayLike | None]:
        answer = run(1)
        began, repeats, best = time.perf_counter(), 1, float("inf")
        while time.perf_counter() - began < BUDGET_SECONDS:
            start = time.perf_counter()
            run(repeats)
            seconds = time.perf_counter() - start
            best = min(best, seconds / repeats)
            if seconds < SAMPLE_SECONDS:
                repeats *= 2
        return best, answer

    return contender


def python(work: Callable[[], ArrayLike | None]) -> Contender:
    """A Python call."""

    def run(repeats: int) -> ArrayLike | None:
        for _ in range(repeats - 1):
            work()
        return work()

    return repeating(run)


@functools.cache
def compiled(source: str, *flags: str) -> ctypes.CDLL:
    """A C file of this folder, built for this CPU."""
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/peer.so"
        gcc = [
            "gcc",
            "-O3",
            "-march=native",
            "-mprefer-vector-width=512",
            "-fopenmp",
            "-shared",
            "-fPIC",
            "-o",
            library,
        ]
        subprocess.check_call([*gcc, Path(__file__).with_name(source), *flags])
        return ctypes.CDLL(library)


def pointer(values: Array) -> ctypes.c_void_p:
    return ctypes.c_void_p(values.ctypes.data)
