"""The same kernel from Rust, C and JavaScript. An item is a point or a pair.

Needs Node.js and the Rust target wasm32-unknown-unknown. JavaScript works on the module's own
arrays, except where it is marked as copying.
"""

import functools
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import Array, Contender, Row, compiled, noise, pointer, repeating, rust

ROOT = Path(__file__).resolve().parents[2]
WASM = "wasm32-unknown-unknown"
JOBS: dict[str, tuple[str, dict[str, object]]] = {
    "stencil": ("stencil", {"inner": 1, "order": 2, "accuracy": 4}),
    "spectral": ("spectral", {"inner": 1}),
    "norm": ("norm", {"norm": "l2"}),
    "decide": ("decode-single", {"score": 0}),
    "decode": ("decode", {"width": 1, "score": 0}),
}


@functools.cache
def library(folder: str, flags: str = "", wasm: bool = False) -> Path:
    build = [
        "cargo",
        "build",
        "--quiet",
        "--package=liegauge-capi",
        "--profile=library",
    ]
    subprocess.check_call(
        [*build, f"--target-dir={folder}", *[f"--target={WASM}"] * wasm],
        cwd=ROOT,
        env={**os.environ, "RUSTFLAGS": flags},
    )
    name = (
        f"{WASM}/library/liegauge_capi.wasm" if wasm else "library/libliegauge_capi.a"
    )
    return ROOT / folder / name


def setup(work: str, rows: int, length: int) -> tuple[Contender, dict[str, Contender]]:
    values = noise(rows * length)

    def checked(output: Array) -> Array | None:
        """The decoder's jobs answer in a layout of their own."""
        return {"norm": output[:1], "decide": None, "decode": None}.get(work, output)

    # A library of its own for each row, since it keeps the row's plan.
    flags = f"-I{ROOT}/kernel/capi/include", str(library("target")), f"-D{work}{length}"
    function, output = compiled("interfaces.c", *flags)[work], np.empty_like(values)

    def c(repeats: int) -> Array | None:
        function(pointer(values), pointer(output), values.size, length, repeats)
        return checked(output)

    def node(module: Path, *copied: str) -> Contender:
        def contender() -> tuple[float, Array | None]:
            script = Path(__file__).with_name("interfaces.mjs")
            words = map(str, ["node", script, module, work, length, *copied])
            printed = subprocess.check_output([*words], input=values.tobytes())
            numbers = np.frombuffer(printed)
            return float(numbers[0]), checked(numbers[1:])

        return contender

    simd = library("target/simd", "-Ctarget-feature=+simd128", wasm=True)
    job, options = JOBS[work]
    return rust(job, values, 1, len=length, **options), {
        "C": repeating(c),
        "simd128": node(simd),
        "simd128 copying": node(simd, "copied"),
        "plain wasm": node(library("target", wasm=True)),
    }


def rows() -> Iterator[Row]:
    sizes = [
        (w, *s) for w in ("stencil", "spectral", "norm") for s in [(1, 16), (1024, 256)]
    ]
    for work, count, length in [*sizes, ("decide", 256, 2), ("decode", 10**6, 2)]:
        items = count * (1 if length == 2 else length)
        name = f"interfaces: {work}, {count} × {length}"
        yield Row(name, items, functools.partial(setup, work, count, length))
