"""The conformance protocol in Python. It knows no operation, so copy it as it is."""

import json
import sys
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Request = SimpleNamespace
Answer = dict[str, Any]

TEXTS = {"id", "op", "kind", "text", "dtype", "backend", "words"}


class Refused(Exception):
    """The input is invalid. The argument is the protocol's name for the error."""


def require(holds: object, error: str) -> None:
    if not holds:
        raise Refused(error)


def read(value: Any) -> Any:
    """Hex strings become floats, and lists become arrays."""
    if isinstance(value, str):
        return read([value])[0]
    if isinstance(value, int):
        return value
    if value and isinstance(value[0], int):
        return np.array(value)
    return np.frombuffer(bytes.fromhex("".join(value)), ">f8").astype(float)


def write(value: Any) -> Any:
    """Floats become hex strings, and arrays become flat lists."""
    array = np.asarray(value)
    if array.dtype.kind == "f":
        bits = np.where(np.isnan(array), np.nan, array).astype(">f8")
        items = bits.tobytes().hex(" ", 8).split()
    else:
        items = array.ravel().tolist()
    return items if array.ndim else items[0]


def serve(operations: Mapping[str, Callable[[Request], Answer]]) -> None:
    """An operation may raise Refused, or NotImplementedError for a use it lacks."""
    for line in sys.stdin.buffer:
        fields = json.loads(line)
        request = Request(
            **{k: v if k in TEXTS else read(v) for k, v in fields.items()}
        )
        try:
            if request.op not in operations:
                raise NotImplementedError("no such operation")
            with np.errstate(all="ignore"):
                answer = {
                    k: write(v) for k, v in operations[request.op](request).items()
                }
        except Refused as error:
            answer = {"error": str(error)}
        except NotImplementedError as why:
            answer = {"unsupported": str(why)}
        print(json.dumps({"id": request.id, **answer}), flush=True)
