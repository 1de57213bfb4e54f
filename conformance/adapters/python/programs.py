"""Residual programs: at points, on a grid, and on a stream of rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import lines
import numpy as np
from measures import present, rms
from protocol import Answer, Array, Request, read, require

INPUT, CONST, POW, NEG, CALL, TERM = 1, 2, 7, 8, 9, 10

# Each gives a value, and its slope in each operand.
OPERATORS: dict[int, Callable[..., tuple[Any, ...]]] = {
    3: lambda a, b: (a + b, 1, 1),
    4: lambda a, b: (a - b, 1, -1),
    5: lambda a, b: (a * b, b, a),
    6: lambda a, b: (a / b, 1 / b, -(a / b) / b),
    POW: lambda a, b: (
        power := np.where(np.isnan(a) | np.isnan(b), np.nan, a**b),
        b * a ** (b - 1),
        power * np.log(a),
    ),
    NEG: lambda a: (-a, -1),
    TERM: lambda a: (a, 1),
}
FUNCTIONS: list[Callable[..., tuple[Any, ...]]] = [
    lambda a: (abs(a), np.sign(a)),
    lambda a: (np.sqrt(a), 0.5 / np.sqrt(a)),
    lambda a: (np.exp(a), np.exp(a)),
    lambda a: (np.log(a), 1 / a),
    lambda a: (np.sin(a), np.cos(a)),
    lambda a: (np.cos(a), -np.sin(a)),
    lambda a: (np.tan(a), np.cos(a) ** -2),
    lambda a: (np.arctan(a), 1 / (1 + a * a)),
    lambda a: (np.sinh(a), np.cosh(a)),
    lambda a: (np.cosh(a), np.sinh(a)),
    lambda a: (np.tanh(a), np.cosh(a) ** -2),
]


class Program(NamedTuple):
    inputs: list[bytes]
    code: list[tuple[int, int, Any]]


def load(hexes: list[str]) -> Program:
    words = [int(word, 16) for word in hexes]
    require(len(words) >= 2 and words[0] == 0x4C4750524F470001, "Program")
    count, length = divmod(words[1], 1 << 32)
    inputs, rest = (
        [word.to_bytes(8) for word in words[2 : 2 + count]],
        hexes[2 + count :],
    )
    for word in inputs:
        require(
            word[:3] == b"\0\2\0" or (word[:3] == b"\0\1\0" and not any(word[4:])),
            "Program",
        )
    code: list[tuple[int, int, Any]] = []
    while rest:
        word_hex = rest.pop(0)
        op, a, b = (
            int(part, 16) for part in (word_hex[:8], word_hex[8:12], word_hex[12:])
        )
        a_limit = {INPUT: count, CONST: 1}.get(op, len(code))
        b_limit = (
            len(FUNCTIONS) if op == CALL else len(code) if CONST < op <= POW else 1
        )
        require(INPUT <= op <= TERM and a < a_limit and b < b_limit, "Program")
        require(op != CONST or rest, "Program")
        code.append((op, a, read(rest.pop(0)) if op == CONST else b))
    require(
        len(code) == length <= 4096 and any(op == TERM for op, _, _ in code), "Program"
    )
    return Program(inputs, code)


def run(program: Program, inputs: Array) -> tuple[Array, Array, Array]:
    """The residual, the magnitude, and the residual's derivative in each input."""
    values: list[Array] = []
    slopes: list[list[tuple[int, Any]]] = []
    for op, a, b in program.code:
        if op in (INPUT, CONST):
            values.append(inputs[a] if op == INPUT else np.full(inputs.shape[1:], b))
            slopes.append([])
            continue
        operands = [a, b] if op <= POW else [a]
        value, *rest = (FUNCTIONS[b] if op == CALL else OPERATORS[op])(
            *(values[i] for i in operands)
        )
        values.append(value)
        slopes.append(list(zip(operands, rest)))

    is_term = np.array([op == TERM for op, _, _ in program.code])
    adjoints, partials = np.zeros_like(values), np.zeros_like(inputs)
    adjoints[is_term] = 1
    for i, (op, a, _) in reversed(list(enumerate(program.code))):
        if op == INPUT:
            partials[a] += adjoints[i]
        for operand, slope in slopes[i]:
            adjoints[operand] += adjoints[i] * slope
    terms = np.array(values)[is_term]
    return terms.sum(0), np.abs(terms).sum(0), partials


def program(r: Request) -> Answer:
    loaded = load(r.words)
    sums, sizes, partials = run(loaded, r.inputs.reshape(len(loaded.inputs), r.points))
    return {"residual": sums, "magnitude": sizes, "partials": partials.T}


def on_grid(
    loaded: Program, axes: list[lines.Axis], fields: Array, accuracy: int
) -> tuple[Array, ...]:
    def column(word: bytes) -> Array:
        u: Array = (lines.mesh(axes) if word[1] == 1 else fields)[word[3]]
        for i, (axis, order) in enumerate(zip(axes, word[4:])):
            if order:
                u = lines.stencil(u.swapaxes(i, -1), axis, order, accuracy).swapaxes(
                    i, -1
                )
        return u

    for axis in axes:
        axis.check()
    columns = np.array([column(word) for word in loaded.inputs])
    return run(loaded, columns.reshape(-1, *fields.shape[1:]))[:2]


def relative(sums: Array, sizes: Array) -> float:
    size = rms(present(sums))
    return 0.0 if size == 0 else size / rms(present(sizes))


def residual(r: Request) -> Answer:
    sums, sizes = on_grid(
        load(r.words), lines.grid(r), r.fields.reshape(-1, *r.shape), r.accuracy
    )
    return {"residual": sums, "magnitude": sizes, "relative": relative(sums, sizes)}


def monitor(r: Request) -> Answer:
    loaded, (time, *space) = load(r.words), lines.grid(r)
    order = max((word[4] for word in loaded.inputs), default=0)
    reach = lines.reach(order, r.accuracy) if order else 0
    # Rows of NaN let central stencils fit, however short the recording is.
    fields = r.fields.reshape(-1, *r.shape)
    padded = np.pad(
        fields, [(0, 0), (0, 2 * reach)] + [(0, 0)] * len(space), constant_values=np.nan
    )
    time = time._replace(len=padded.shape[1], periodic=True)
    rows = np.arange(reach, r.shape[0] - reach)
    sums, sizes = (x[rows] for x in on_grid(loaded, [time, *space], padded, r.accuracy))
    return {
        "rows": rows,
        "residual": sums,
        "latest": [
            relative(sums[i : i + 1], sizes[i : i + 1]) for i in range(rows.size)
        ],
        "running": [relative(sums[: i + 1], sizes[: i + 1]) for i in range(rows.size)],
    }
