"""Loading and hashing a decode policy."""

import hashlib
import json
from typing import Any, NamedTuple

from protocol import Answer, Refused, Request, require, write

GAUGE = {
    "id": "canonical_l2_qpositive_v1",
    "dtype": "float64",
    "normalization": "max_scaled_l2",
    "orientation": "q_nonnegative_then_first_nonzero_numerator",
}
DECODER, FAMILY = "strict_decode_v1", "normalized_denominator_score"


class Policy(NamedTuple):
    version: float
    tau: float
    tau_gap: float | None
    axis: int | None

    def hash(self) -> str:
        numbers = {
            "schema_version": self.version,
            "tau": self.tau,
            "tau_gap": self.tau_gap,
        }
        if self.version == 2:
            numbers["coordinate_axis"] = self.axis
        lines = [
            f"decoder={DECODER}",
            *(f"gauge.{key}={value}" for key, value in GAUGE.items()),
            f"threshold_family={FAMILY}",
            *(
                f"{k}={'null' if x is None else write(float(x))}"
                for k, x in numbers.items()
            ),
        ]
        return hashlib.sha256(
            "".join(f"{line}\n" for line in lines).encode()
        ).hexdigest()


def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "invalid")
    return dict(pairs)


def load(text: str) -> Policy:
    require('"canonical_denominator_v0.6"' not in text, "legacy")
    require("\\" not in text, "invalid")
    try:
        fields = json.loads(
            text.removeprefix("\ufeff"), parse_int=float, object_pairs_hook=unrepeated
        )
        version, tau, gap = (
            fields.pop(key) for key in ("schema_version", "tau", "tau_gap")
        )
        axis = fields.pop("coordinate_axis") if version == 2 else None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Refused("invalid") from error
    require(
        fields == {"decoder": DECODER, "gauge": GAUGE, "threshold_family": FAMILY},
        "invalid",
    )
    require(isinstance(version, float) and version in (1, 2), "invalid")
    require(isinstance(tau, float) and 0 < tau <= 1, "invalid")
    require(gap is None or (isinstance(gap, float) and tau <= gap <= 1), "invalid")
    require(
        axis is None or (isinstance(axis, float) and axis in range(-128, 128)),
        "invalid",
    )
    return Policy(version, tau, gap, None if axis is None else int(axis))


def policy(r: Request) -> Answer:
    loaded = load(r.text)
    return {
        "hash": loaded.hash(),
        "tau": loaded.tau,
        "tau_gap": [] if loaded.tau_gap is None else [loaded.tau_gap],
        "axis": [] if loaded.axis is None else [loaded.axis],
        "written_hash": loaded._replace(version=2).hash(),
    }
