"""Runs the `rows()` of every rows_*.py in this folder, and prints a Markdown table."""

import importlib
import re
import sys
from pathlib import Path

import numpy as np
from harness import Row

ROUNDS = 5


def measure(row: Row) -> str:
    """Contenders take turns, so that a busy moment does not fall on one alone."""
    ours, peers = row.setup()
    best = dict.fromkeys(["liegauge", *peers], float("inf"))
    for _ in range(ROUNDS):
        seconds, expected = ours()
        best["liegauge"] = min(best["liegauge"], seconds)
        for name, peer in peers.items():
            seconds, answer = peer()
            best[name] = min(best[name], seconds)
            if answer is not None:
                reference = np.ravel(np.asarray(expected, np.float64))
                slack = row.tolerance * np.nanmax(np.abs(reference))
                np.testing.assert_allclose(
                    np.ravel(answer), reference, 0, slack, err_msg=f"{row.name}: {name}"
                )
    shown = {name: duration(seconds / row.items) for name, seconds in best.items()}
    ratio = min((best[name] / best["liegauge"] for name in peers), default=None)
    missed = ratio is not None and row.target is not None and ratio < row.target
    cells = [
        row.name,
        str(row.threads),
        shown["liegauge"],
        ", ".join(f"{name} {shown[name]}" for name in peers),
        f"{ratio:.2f}" if ratio else "",
        f"{row.target:g}{' (missed)' * missed}" if row.target else "",
    ]
    return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next((unit for unit in units if seconds >= unit[1]), ("ns", 1e-9))
    return f"{seconds / size:.3g} {unit}"


def main() -> None:
    wanted = re.compile(" ".join(sys.argv[1:]), re.IGNORECASE)
    print(
        "| Work | Threads | liegauge, an item | Peers | Times the best peer | Target |"
    )
    print("|---|---|---|---|---|---|")
    for path in sorted(Path(__file__).parent.glob("rows_*.py")):
        for row in importlib.import_module(path.stem).rows():
            if wanted.search(row.name):
                print(measure(row), flush=True)


if __name__ == "__main__":
    main()
