"""Reading and writing a 100 MB FieldBatch, against orjson with NumPy. An item is a sample."""

import gc
import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import orjson
from harness import CORES, Array, Contender, Row, noise, python, rust

SHAPE = (18, 256, 1024, 1)
FOLDER = tempfile.TemporaryDirectory()
PATH = Path(FOLDER.name, "field.json")


def read() -> Array:
    gc.disable()  # Millions of small lists would set it off again and again.
    values = np.array(orjson.loads(PATH.read_bytes())["values"], np.float64)
    gc.enable()
    return values


def setup(job: str, threads: int) -> tuple[Contender, dict[str, Contender]]:
    field = {
        "schema_version": "0.1",
        "values": noise(*SHAPE),
        "dims": ["batch", "time", "x", "var"],
        "coords": {"time": 0.1 * np.arange(SHAPE[1]), "x": 0.1 * np.arange(SHAPE[2])},
        "var_names": ["u"],
        "metadata": {
            "boundary_conditions": {},
            "coordinate_system": "cartesian",
            "grid_regularity": "uniform",
            "grid_type": "rectilinear",
            "parameter_tags": {},
        },
        "preprocess_log": [],
        "mask": None,
    }
    dumps = partial(orjson.dumps, field, option=orjson.OPT_SERIALIZE_NUMPY)
    PATH.write_bytes(dumps())
    peer = read if job == "read" else lambda: len(dumps())
    return rust(f"json-{job}", threads=threads, path=PATH), {"orjson": python(peer)}


def rows() -> Iterator[Row]:
    for job, threads in [("read", 1), ("write", 1), ("write", CORES)]:
        name = f"JSON: {job} a 100 MB FieldBatch"
        work = partial(setup, job, threads)
        yield Row(name, math.prod(SHAPE), work, 2, threads, tolerance=0)
