"""Holds the schemas against the vectors of `object` and `policy`.

A schema must accept all that liegauge reads and writes, and refuse all that it refuses,
but for exactly the cases that docs/schemas.md lists as beyond a schema.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

HERE = Path(__file__).parent
SCHEMAS = {path.name: json.loads(path.read_text()) for path in HERE.glob("*.json")}
REGISTRY = Registry().with_resources(
    (name, Resource.from_contents(schema)) for name, schema in SCHEMAS.items()
)


def accepts(kind: str, text: str) -> bool:
    try:
        # A bare NaN or Infinity means what the string does.
        document = json.loads(text.encode(), parse_constant=str)
    except ValueError:
        return False
    return bool(
        Draft202012Validator(SCHEMAS[f"{kind}.json"], registry=REGISTRY).is_valid(
            document
        )
    )


def faults(listed: set[str]) -> Iterator[str]:
    counts = {"valid": 0, "refused": 0, "beyond a schema": 0}
    for op in ("object", "policy"):
        for line in (HERE / f"../vectors/v1/{op}.jsonl").read_bytes().splitlines():
            case = json.loads(line)
            name, expected = case["id"], case["expected"]
            kind = case["input"].get("kind", "StrictDecodePolicy")
            accepted = accepts(kind, case["input"]["text"])
            if "error" not in expected:
                counts["valid"] += 1
                if not accepted:
                    yield f"{name}: the schema refuses a valid document"
                if "written" in expected and not accepts(kind, expected["written"]):
                    yield f"{name}: the schema refuses what liegauge writes"
            elif accepted:
                counts["beyond a schema"] += 1
                if name not in listed:
                    yield f"{name}: it slips through the schema, and is not listed"
                listed = listed - {name}
            else:
                counts["refused"] += 1
    yield from (
        f"{name}: it is listed, but no such case slips through"
        for name in sorted(listed)
    )
    print("schemas:", ", ".join(f"{count} {what}" for what, count in counts.items()))


def main() -> int:
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)
    page = (HERE / "../../docs/schemas.md").read_text(encoding="utf-8")
    found = list(faults(set(re.findall(r"`((?:object|policy)/[^`]+)`", page))))
    for fault in found:
        print("FAILED ", fault)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
