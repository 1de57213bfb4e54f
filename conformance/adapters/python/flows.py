"""Flows of polynomial generators, resampling, and the verification of a symmetry."""

import lines
import measures
import numpy as np
from lines import Axis
from protocol import Answer, Array, Request, require


class Generator:
    def __init__(self, r: Request, variables: int) -> None:
        self.components = r.components.astype(int)
        self.coefficients: Array = r.coefficients
        self.powers = r.powers.reshape(-1, variables)

    def velocity(self, z: Array, count: int | None) -> Array:
        """That of the first `count` variables. The others stand still."""
        out = np.zeros_like(z)
        for component, coefficient, powers in zip(
            self.components, self.coefficients, self.powers
        ):
            if count is None or component < count:
                out[component] += coefficient * (z ** powers[:, None]).prod(0)
        return out

    def step(self, z: Array, h: Array, count: int | None) -> tuple[Array, Array]:
        """Gragg's midpoint rule, extrapolated: the result and an estimate of its error."""
        table: list[Array] = []
        for n in range(1, 7):
            before, now = z, z + h / (2 * n) * self.velocity(z, count)
            for _ in range(2 * n - 1):
                before, now = now, before + h / n * self.velocity(now, count)
            row = [now]
            for k, coarse in enumerate(table, 1):
                row.append(row[-1] + (row[-1] - coarse) / ((n / (n - k)) ** 2 - 1))
            table = row
        return table[-1], np.abs(table[-1] - table[-2])

    def carry(self, z: Array, epsilon: float, count: int | None = None) -> Array:
        """Moves the points `z`, of shape (variables, points), each with steps of its own."""
        missing = np.isnan(z + self.velocity(z, count))
        left, h = np.ones(z.shape[1]), np.ones(z.shape[1])
        while left.any():
            h = np.minimum(h, left)
            new, error = self.step(z, epsilon * h, count)
            size = np.abs(z) + np.abs(new)
            good = (missing | (np.isfinite(new) & (error <= 1e-11 * size))).all(0)
            z, left = np.where(good, new, z), np.where(good, left - h, left)
            h = np.where(good, 2 * h, h / 4)
            blown = ~good & (h < 2.0**-16)
            z[np.ix_(self.components, blown)], left[blown] = np.nan, 0
        return z


def flow(r: Request) -> Answer:
    return {"out": Generator(r, r.point.size).carry(r.point[:, None], r.epsilon)}


def interpolate(fields: Array, axes: list[Axis], shifts: dict[int, Array]) -> Array:
    """Lagrange's interpolation of `fields` at each grid point, moved by `shifts` steps."""
    indices = [
        index[:, None] for index in np.indices(fields.shape[1:]).reshape(len(axes), -1)
    ]
    weights: Array = np.ones((fields[0].size, 1))
    for a, shift in shifts.items():
        n, periodic = axes[a].len, axes[a].periodic
        taps = np.arange(10 if periodic else min(10, n))
        position = indices[a][:, :1] + shift[:, None]
        inside = (
            abs(position) <= 2**40
            if periodic
            else abs(position - (n - 1) / 2) <= (n - 1) / 2 + 2**-30
        )
        first = (
            indices[a][:, :1]
            + np.floor(np.where(inside, shift[:, None], 0)).astype(int)
            - 4
        )
        first = first if periodic else first.clip(0, n - taps.size)
        theta = np.where(inside, position - first, np.nan)
        lagrange = [
            ((theta - taps[taps != j]) / (j - taps[taps != j])).prod(1) for j in taps
        ]
        factors = np.where(inside, np.transpose(lagrange), np.nan)
        indices = [index.repeat(taps.size, 1) for index in indices]
        indices[a] = np.tile((first + taps) % n, weights.shape[1])
        weights = (weights[:, :, None] * factors[:, None]).reshape(len(weights), -1)
    return np.array([(field[tuple(indices)] * weights).sum(1) for field in fields])


def pull(
    generator: Generator, epsilon: float, axes: list[Axis], fields: Array
) -> Array:
    rank = len(axes)
    if epsilon == 0:
        return np.where(np.isfinite(fields), fields, np.nan)
    if generator.powers[generator.components < rank, rank:].any():
        raise NotImplementedError("an axis moves by an amount that depends on a field")
    z = np.concatenate([lines.mesh(axes), np.zeros_like(fields)]).reshape(
        -1, fields[0].size
    )
    source = generator.carry(z, -epsilon, rank)
    moving = [a for a in range(rank) if a in generator.components]
    source[rank:] = interpolate(
        fields, axes, {a: (source[a] - z[a]) / axes[a].step for a in moving}
    )
    out = generator.carry(source, epsilon)[rank:].reshape(fields.shape)
    return np.where(np.isfinite(out), out, np.nan)


def resample(r: Request) -> Answer:
    fields = r.fields.reshape(-1, *r.shape)
    generator = Generator(r, r.shape.size + len(fields))
    return {"out": pull(generator, r.epsilon, lines.grid(r), fields)}


def burgers(r: Request, t: Axis, x: Axis, u: Array) -> Array:
    def in_x(order: int) -> Array:
        if r.backend == "spectral_fd" and x.periodic:
            return lines.derivative(u, x, order)
        return lines.stencil(u, x, order, r.accuracy)

    total = lines.stencil(u.T, t, 1, r.accuracy).T
    if r.advection:
        total = total + r.advection * u * in_x(1)
    return total - r.viscosity * in_x(2) if r.viscosity else total


def verify(r: Request) -> Answer:
    require(
        r.epsilons.size >= 5 and (np.diff(r.epsilons) > 0).all(), "ShapeValidationError"
    )
    generator, (t, x) = Generator(r, 3), lines.grid(r)
    generator.coefficients = r.coefficients / measures.l2(r.coefficients)
    is_shift = (
        x.periodic and (generator.components == 1).all() and not generator.powers.any()
    )
    # A generator that reads an axis breaks its period.
    image = [
        axis._replace(periodic=axis.periodic and not read)
        for axis, read in zip((t, x), generator.powers.any(0))
    ]

    def error(u: Array, epsilon: float) -> float:
        if is_shift and np.isfinite(u).all():
            moved = lines.shift(u, x, epsilon * generator.coefficients.sum())
        else:
            moved = pull(generator, epsilon, [t, x], u[None])[0]
        change = burgers(r, image[0], image[1], moved) - burgers(
            r, image[0], image[1], u
        )
        both = ~np.isnan(change)
        return measures.relative_l2(change[both], u[both]) if both.any() else np.nan

    samples = np.where(r.mask == 1, np.nan, r.fields) if r.mask.size else r.fields
    errors = np.array(
        [
            [error(u, epsilon) for u in samples.reshape(-1, *r.shape)]
            for epsilon in r.epsilons
        ]
    )
    curve = np.array([measures.median(measures.present(step)) for step in errors])
    return {"curve": curve, "class": measures.classify(curve), "batch_errors": errors}
