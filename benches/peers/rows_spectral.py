"""Spectral derivatives, against FFTW and realfft. An item is a point."""

import ctypes
import os
from collections.abc import Iterator
from functools import partial

from harness import (
    CORES,
    Array,
    Contender,
    Row,
    aligned,
    compiled,
    noise,
    pointer,
    repeating,
    rust,
)

TARGETS = {
    64: 2,
    128: 2,
    256: 2,
    1024: 1.3,
    2048: 1.3,
    4096: 1.3,
    100: 1,
    511: 1,
    1009: 1,
}
OTHER_LENGTHS = [32, 96, 200, 448, 512, 1000, 16384]
BLOCK_ROWS = 4


def fftw(values: Array, batch: int, threads: int) -> Contender:
    root = os.environ["LIEGAUGE_FFTW"]
    library = compiled(
        "fftw.c", f"-I{root}/include", f"{root}/lib/libfftw3.a", "-Wl,-Bsymbolic", "-lm"
    )
    library.plan.restype = ctypes.c_void_p
    rows, length = values.shape
    source, result = aligned(values), aligned(values)
    job = library.plan(length, rows, batch, threads, pointer(source), pointer(result))
    source[:] = values  # Planning overwrote it.

    def run(repeats: int, _keep_alive: Array = source) -> Array:
        library.run(ctypes.c_void_p(job), repeats)
        return result

    return repeating(run)


def setup(
    rows: int, length: int, threads: int
) -> tuple[Contender, dict[str, Contender]]:
    values = noise(rows, length)
    peers = {"FFTW": fftw(values, rows // threads, threads)}
    if rows > BLOCK_ROWS:
        peers["FFTW in blocks"] = fftw(values, BLOCK_ROWS, threads)
    peers["realfft"] = rust("realfft", values, threads, len=length)
    return rust("spectral", values, threads, len=length, inner=1), peers


def row(rows: int, length: int, target: float | None = None, threads: int = 1) -> Row:
    name = f"spectral derivative, {rows} × {length}"
    return Row(
        name, rows * length, partial(setup, rows, length, threads), target, threads
    )


def rows() -> Iterator[Row]:
    for length in sorted([*TARGETS, *OTHER_LENGTHS]):
        yield row(
            2**16 // length // BLOCK_ROWS * BLOCK_ROWS, length, TARGETS.get(length)
        )
    yield from (row(1, length) for length in (64, 1024))
    yield from (
        row(1024 * CORES, 256, threads=threads) for threads in sorted({1, CORES})
    )
