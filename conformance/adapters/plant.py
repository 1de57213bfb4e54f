"""Plants each of mistakes.toml in a copy of the NumPy port, and sees the vectors catch it.

Usage: plant.py RUNNER
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def failures(port: Path, op: str, grade: str) -> list[dict[str, Any]]:
    options = ["--op", op, "--grade", grade, "--format", "json", "--timeout", "120"]
    program = [sys.executable, "-B", str(port / "adapter.py")]
    run = subprocess.run(
        [sys.argv[1], "run", *options, "--", *program],
        stdout=subprocess.PIPE,
        check=False,
    )
    return [
        case for case in json.loads(run.stdout)["cases"] if case["status"] == "failed"
    ]


@cache
def passes_unedited(op: str, grade: str) -> bool:
    return not failures(HERE / "python", op, grade)


def plant(mistake: dict[str, str]) -> tuple[bool, str]:
    """Whether wrong answers, and nothing else, gave the mistake away; and the story."""
    op, grade = mistake["op"], mistake.get("grade", "contract")
    source = (HERE / "python" / mistake["file"]).read_text()
    if source.count(mistake["right"]) != 1:
        return (
            False,
            f"{mistake['file']} does not hold {mistake['right']!r} exactly once",
        )
    if not passes_unedited(op, grade):
        return False, f"the port fails {op} at the {grade} grade without the mistake"
    with tempfile.TemporaryDirectory() as folder:
        port = shutil.copytree(HERE / "python", Path(folder) / "python")
        (port / mistake["file"]).write_text(
            source.replace(mistake["right"], mistake["wrong"])
        )
        failed = failures(port, op, grade)
    for case in failed:
        if "broken" in case:
            return False, f"it breaks the program on {case['id']}: {case['broken']}"
    if not failed:
        return False, f"no case of {op} catches it at the {grade} grade"
    return True, f"{len(failed)} failed, first {failed[0]['id']}"


def main() -> int:
    mistakes = tomllib.loads((HERE / "mistakes.toml").read_text())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(plant, mistakes.values()))
    for name, (caught, story) in zip(mistakes, results):
        print(f"{'caught' if caught else 'FAILED'}  {name}: {story}")
    count = sum(caught for caught, _ in results)
    print(f"{count} of {len(mistakes)} planted mistakes are caught")
    return int(count < len(mistakes))


if __name__ == "__main__":
    sys.exit(main())
