"""Runs exported bundles in onnxruntime, and compares every bit with `liegauge decode`.

Usage: check.py PATH_TO_LIEGAUGE. Needs numpy, onnx and onnxruntime.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]

LIEGAUGE = Path(sys.argv[1]).resolve()
SCRATCH = tempfile.TemporaryDirectory()
WORK = Path(SCRATCH.name)
RNG = np.random.default_rng(3)
THRESHOLDS = ["--tau=1e-3", "--tau-gap=0.1"]
CONTRACT = "--denominator-contract=shared_denominator_by_construction_v1"
EDGES = [0.0, -0.0, 5e-324, -2e-308, 1e-3, 1.0, -4.0, 1.7e308, -np.inf, np.nan]
CAUSES_SEEN: set[int] = set()

# float32, a subgraph, a function, an initialiser, and names that the decoder wants.
USER_MODEL = """
<ir_version: 8, opset_import: ["" : {opset}, "user" : 1]>
net (float[n, 3] state, bool flip) => (float[n, 3] score, float[n, 3] P, float{shape} Q)
<float[3] liegauge_gain = {{2.0, -0.5, 0.0}}, int64{index} = {{{columns}}}>
{{
    score = user.Twice(state)
    P = If(flip) <
        then_branch = a () => (float[n, 3] core) {{ core = Neg(score) }},
        else_branch = b () => (float[n, 3] y) {{ y = Mul(score, liegauge_gain) }}
    >
    Q = Gather<axis = 1>(state, index)
}}
<domain: "user", opset_import: ["" : {opset}]>
Twice (x) => (y) {{ y = Add(x, x) }}
"""


def liegauge(*args: str) -> Any:
    command = [str(LIEGAUGE), *args, "--json"]
    return json.loads(subprocess.check_output(command, cwd=WORK))


def run(model: Path, inputs: Arrays) -> Arrays:
    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, inputs), strict=True))


def values(*shape: int) -> Array:
    """Ordinary numbers, edge cases and arbitrary bit patterns."""
    ordinary = RNG.normal(size=shape) * 10.0 ** RNG.integers(-3, 3, shape)
    patterns = RNG.integers(0, 2**64, shape, np.uint64).view(np.float64)
    kind = RNG.choice(3, shape, p=[0.6, 0.25, 0.15])
    return np.asarray(np.choose(kind, [ordinary, RNG.choice(EDGES, shape), patterns]))


def check(flags: list[str], inputs: Arrays, tuples: Arrays) -> Arrays:
    """The bundle, run on `inputs`, must give what the kernel gives for `tuples`."""
    metadata = liegauge("export", *flags, "-o", "bundle")
    assert liegauge("validate", "bundle") == metadata
    outputs = run(WORK / "bundle/model.onnx", inputs)
    got = {role: outputs[name] for role, name in metadata["outputs"].items()}

    (WORK / "policy.json").write_text(json.dumps(metadata["policy"]))
    np.savez(WORK / "tuples.npz", allow_pickle=False, **tuples)
    results = liegauge("decode", "tuples.npz", "--policy=policy.json")["results"]
    axis = metadata["policy"]["coordinate_axis"]
    assert got["core"].shape == tuples["P"].shape
    width = 1 if axis is None else got["core"].shape[axis]
    if axis is not None:
        got["core"] = np.moveaxis(got["core"], axis, -1)
    expected = {
        "core": [r["core"] or [np.nan] * width for r in results],
        "score": [np.nan if r["score"] is None else r["score"] for r in results],
        "state": [metadata["state_codes"][r["state"]] for r in results],
        "accepted": [r["accepted"] for r in results],
        "causes": [sum(map(metadata["cause_codes"].get, r["causes"])) for r in results],
        "gap": [r["gap"] for r in results],
    }
    for role, array in got.items():
        bits = f"u{array.itemsize}"
        wanted = np.array(expected[role], array.dtype).ravel().view(bits)
        np.testing.assert_array_equal(
            array.ravel().view(bits), wanted, f"{role} {flags}"
        )
    CAUSES_SEEN.update(got["causes"].ravel().tolist())
    return outputs


def check_bare_decoder() -> None:
    p, q = np.concatenate([list(itertools.product(EDGES, EDGES)), values(20000, 2)]).T
    near = np.sqrt(1e6 - 1) * (1 + np.arange(-50, 50) * 2.0**-53)
    pairs = {"P": np.append(p, near), "Q": np.append(q, np.ones(100))}
    check([], pairs, pairs)
    pairs["proven_zero"] = RNG.random(len(pairs["P"])) < 0.1
    check([*THRESHOLDS, "--proven-zero=proven_zero"], pairs, pairs)
    for axis, shape in [(-1, (999, 3)), (0, (2, 999)), (1, (40, 11, 30)), (1, (99, 1))]:
        flags = [*THRESHOLDS, CONTRACT, f"--coordinate-axis={axis}"]
        once = values(*shape).take([0], axis)
        disagreeing = np.where(RNG.random(shape) < 0.05, values(*shape), once)
        for q in [once, disagreeing]:
            tuples = {"P": values(*shape), "Q": q}
            check([*flags, f"--rank={len(shape)}"], tuples, tuples)


def check_user_models() -> None:
    forms = [
        ("[n, 3]", "[3] index", "1, 1, 2", []),
        ("[n, 3]", "[3] index", "1, 1, 2", [CONTRACT, "--coordinate-axis=1"]),
        ("[n, 1]", "[1] index", "1", [CONTRACT, "--coordinate-axis=-1"]),
        ("[n]", " index", "1", [CONTRACT, "--coordinate-axis=-1"]),
    ]
    for opset, (shape, index, columns, flags) in itertools.product(
        [11, 13, 18, 22], forms
    ):
        text = USER_MODEL.format(opset=opset, shape=shape, index=index, columns=columns)
        model = onnx.parser.parse_model(text)
        model.doc_string = "kept"
        onnx.save(model, WORK / "net.onnx")
        state = values(500, 3).astype(np.float32)
        state[::2, 2] = state[::2, 1]
        inputs = {"state": state, "flip": np.array(opset == 13)}
        own = run(WORK / "net.onnx", inputs)
        tuples = {"P": own["P"], "Q": own["Q"]}
        outputs = check(["--model=net.onnx", *THRESHOLDS, *flags], inputs, tuples)
        np.testing.assert_array_equal(outputs["score"], own["score"])
        exported = onnx.load(WORK / "bundle/model.onnx")
        del exported.graph.node[len(model.graph.node) :], exported.metadata_props[:]
        del exported.graph.output[:], model.graph.output[:]
        assert exported == model


def check_head(denominator: list[float], x: Array) -> int:
    """Returns the number of true poles. Python's fractions say where they are."""
    rows = [*RNG.normal(size=(2, len(denominator))).tolist(), denominator]
    weights = {"numerators": rows[:-1], "denominator": denominator}
    (WORK / "head.json").write_text(json.dumps(weights))
    features = np.column_stack([x, np.ones(len(x))])
    affine = np.cumsum(features[:, None, :] * np.array(rows), axis=2)[:, :, -1]
    poles = np.array(
        [
            np.isfinite(row).all()
            and sum(Fraction(w) * Fraction(v) for w, v in zip(denominator, row)) == 0
            for row in features
        ]
    )
    tuples = {"P": affine[:, :-1], "Q": affine[:, -1], "proven_zero": poles}
    check(["--head=head.json", *THRESHOLDS], {"x": x}, tuples)
    return int(poles.sum())


def check_heads() -> None:
    assert check_head([1.0, -1.0], np.array(EDGES)[:, None]) == 1
    for w in [1.0, 0.1, -1e150 / 3, 5e-324, 1.7e308]:
        # Three terms that cancel only in exact arithmetic, and one that may spoil it.
        a = values(1000)
        high = (a.view(np.uint64) >> 23 << 23).view(np.float64)
        spoiler = np.where(RNG.random(1000) < 0.5, 0.0, values(1000))
        x = np.column_stack([a - high, spoiler, a, high])
        assert 400 < check_head([w, 3e-200, -w, w, 0.0], x) < 600
    x = np.full((2, 4096), 1 - 2.0**-53)
    x[1, 7] = 1.0
    assert check_head([2 - 2.0**-52] * 2048 + [2.0**-52 - 2] * 2048 + [0.0], x) == 1


with SCRATCH, np.errstate(all="ignore"):
    check_bare_decoder()
    check_user_models()
    check_heads()
assert CAUSES_SEEN == {0, 2, 3, 4, 5, 6, 7, 8}
print(f"onnxruntime {onnxruntime.__version__} gives the kernel's bits")
