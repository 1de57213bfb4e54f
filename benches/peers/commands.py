"""Whole commands: how time and peak memory grow with size, and what more threads give.

Prints a Markdown table. The argument is a regular expression for rows.
"""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BINARY = Path(os.environ["LIEGAUGE_RELEASE"], "liegauge")
DATA = Path(__file__).resolve().parents[3] / "shared/data/pysindy"
CORES = os.cpu_count() or 1
PDE = ["--pde", "u_t + u*u_x = 0.1*u_xx"]
OUT = ["-o", "out.npz"]
# `{}` is the size, in trajectories of 201 × 512 samples, and `{}.csv` has 100,000 pairs for each.
SIZES = 4, 40
GROWING = {
    "import, JSON to NPZ": ["import", "{}.json", *OUT],
    "import, NPZ to JSON": ["import", "{}.npz", "-o", "out.json"],
    "derive": ["derive", "{}.npz", *OUT],
    "discover, equation given": ["discover", "{}.npz", *PDE, "-o", "out.json"],
    "discover, no equation": ["discover", "{}.npz", "-o", "out.json"],
    "verify": ["verify", "{}.npz", *PDE, "--generator", "t*dx + du", "-o", "out.json"],
    "decode, CSV to CSV": ["decode", "{}.csv", "-o", "out.csv"],
}
PAIRS = "0.5772156649015329,-1.2020569031595942\n3.25e-3,0.6931471805599453\n" * 50_000


@dataclass(order=True)
class Run:
    seconds: float
    megabytes: float
    digest: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def run(args: list[str], threads: int = CORES) -> Run:
    # Or every run but the first would also pay for freeing the last one's file.
    Path(args[-1]).unlink(missing_ok=True)
    start = time.perf_counter()
    # GNU time is a small parent: a child of this process would report Python's memory as its own.
    done = subprocess.run(
        ["time", "-f", "%M", BINARY, *args, f"--threads={threads}"],
        check=True,
        capture_output=True,
        text=True,
    )
    seconds = time.perf_counter() - start
    with open(args[-1], "rb") as result:
        digest = hashlib.file_digest(result, "sha256").digest()
    return Run(seconds, int(done.stderr) / 1e3, digest)


def best(args: list[str], threads: int) -> Run:
    runs = [run(args, threads)]
    while len(runs) < 5 and sum(done.seconds for done in runs) < 3:
        runs.append(run(args, threads))
    return min(runs)


def row(name: str, small: list[str] | None, large: list[str]) -> None:
    one, every = best(large, 1), best(large, CORES)
    assert one.digest == every.digest, f"{name}: the bytes depend on the threads"
    tenth = best(small, 1) if small else ""
    print(f"| {name} | {tenth} | {one} | {every} | {one.seconds / every.seconds:.2f} |")


def prepare(name: str) -> None:
    size, suffix = name.split(".")
    if suffix == "csv":
        Path(name).write_text("p,q\n" + PAIRS * int(size))
    elif suffix == "json":
        prepare(f"{size}.npz")
        run(["import", f"{size}.npz", "-o", name])
    elif not Path(name).exists():
        run(
            f"generate burgers --batch {size} --times 201 --points 512 -o {name}".split()
        )


def main() -> None:
    wanted = re.compile(" ".join(sys.argv[1:]), re.IGNORECASE)
    print(f"| Command | A tenth, 1 thread | 1 thread | {CORES} threads | Gain |")
    print("|---|---|---|---|---|")
    for name, args in GROWING.items():
        if wanted.search(name):
            small, large = ([arg.format(size) for arg in args] for size in SIZES)
            prepare(small[1])
            prepare(large[1])
            row(name, small, large)
    if wanted.search(name := "discover, no equation, 2-D wave, 4 × 64 × 128 × 128"):
        run(["generate", "wave-2d", "--batch=4", "--times=64", "--points=128", *OUT])
        row(name, None, ["discover", "out.npz", "-o", "out.json"])
    if not DATA.is_dir():
        print(
            "Left out: the pysindy files, which are not in ../shared", file=sys.stderr
        )
    for path in sorted(DATA.glob("*.mat")):
        if wanted.search(name := f"discover, no equation, {path.name}"):
            row(name, None, ["discover", str(path), "-o", "out.json"])


if __name__ == "__main__":
    # In memory where possible, so that the disk's speed is left out.
    memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        os.chdir(folder)
        main()
