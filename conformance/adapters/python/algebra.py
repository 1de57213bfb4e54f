"""Spans and brackets of generators. Inner products are taken by Gauss's quadrature."""

import itertools

import numpy as np
from protocol import Answer, Array, Request, require


class Basis:
    """Monomials at nodes that integrate the square of any bracket exactly."""

    def __init__(self, r: Request) -> None:
        self.powers = r.powers.reshape(-1, r.variables)
        rules = [
            np.polynomial.legendre.leggauss(2 * top + 1) for top in self.powers.max(0)
        ]
        self.nodes = np.array(list(itertools.product(*(nodes for nodes, _ in rules))))
        weights = itertools.product(*(weights / 2 for _, weights in rules))
        self.root_weights = np.sqrt(np.prod(list(weights), 1))

    def values(self, family: Array, wrt: int | None = None) -> Array:
        """A family, or its derivative in one variable, as (generators, variables, nodes)."""
        powers, factors = self.powers.copy(), np.ones(len(self.powers))
        if wrt is not None:
            factors = self.powers[:, wrt]
            powers[:, wrt] = np.maximum(factors - 1, 0)
        monomials = factors * (self.nodes[:, None] ** powers).prod(-1)
        return np.asarray(family.reshape(-1, *self.powers.shape[::-1]) @ monomials.T)

    def rows(self, values: Array) -> Array:
        """One row a generator, in which the inner product is the dot product."""
        return np.reshape(values * self.root_weights, (len(values), -1))


def lengths(rows: Array) -> Array:
    return np.asarray(np.linalg.norm(rows, axis=1))


def orthonormal(rows: Array) -> Array:
    rows = rows[lengths(rows) > 0]
    require(rows.size, "ShapeValidationError")
    _, sizes, directions = np.linalg.svd(
        rows / lengths(rows)[:, None], full_matrices=False
    )
    return np.asarray(directions[sizes > 1e-10 * sizes[0]])


def outside(rows: Array, directions: Array) -> Array:
    return np.asarray(rows - rows @ directions.T @ directions)


def distances(rows: Array, others: Array) -> Array:
    return lengths(outside(rows, orthonormal(others))) / (lengths(rows) + 1e-12)


def span(r: Request) -> Answer:
    basis = Basis(r)
    a, b = (basis.rows(basis.values(family)) for family in (r.reference, r.candidate))
    spans = [orthonormal(a), orthonormal(b)]
    small, large = sorted(spans, key=len)
    cosines = np.linalg.svd(small @ large.T, compute_uv=False)
    sines = np.linalg.svd(outside(small, large), compute_uv=False)[::-1]
    return {
        "ranks": [len(directions) for directions in spans],
        "angles": np.arctan2(sines, cosines),
        "distances": np.concatenate([distances(a, b), distances(b, a)]),
    }


def closure(r: Request) -> Answer:
    basis = Basis(r)
    values = basis.values(r.family)
    slopes = np.array([basis.values(r.family, wrt) for wrt in range(r.variables)])
    applied = np.einsum("iwn,wjvn->ijvn", values, slopes)
    brackets = applied - applied.swapaxes(0, 1)
    # Terms that cancel leave rounding, which must not count as a bracket.
    brackets[np.abs(brackets) < 1e-13 * np.abs(applied).max((2, 3), keepdims=True)] = 0
    family, brackets = basis.rows(values), basis.rows(np.concatenate(list(brackets)))
    scaled = np.linalg.lstsq(family.T / lengths(family), brackets.T, rcond=None)[0]
    return {
        "residuals": distances(brackets, family),
        "constants": scaled.T / lengths(family),
    }
