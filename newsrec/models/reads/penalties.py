"""What the three logistic models add to the loss. Arrays are terms x signals x readers."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from newsrec.models.reads.base import Floats


def per_reader(left: Floats, right: Floats) -> Floats:
    """Each reader's dot product."""
    return np.einsum("tsr,tsr->r", left, right)


class Penalty(Protocol):
    def scale(self, curvature: Floats) -> Floats:
        """The step of each weight, from a guess at the loss's curvature. The last term is the intercept."""
        return 1 / curvature

    def shrink(self, weights: Floats, steps: Floats) -> Floats:
        """Apply the proximal operator to the terms' weights, in place. Returns each reader's penalty afterwards."""


class Ridge(Penalty):
    """½‖θ‖², as in scikit-learn's default. Text is separable, so with no penalty the weights would be infinite."""

    def shrink(self, weights: Floats, steps: Floats) -> Floats:
        weights /= 1 + steps
        return per_reader(weights, weights) / 2


@dataclass
class Lasso(Penalty):
    """β Σ|θ|."""

    beta: float

    def shrink(self, weights: Floats, steps: Floats) -> Floats:
        bound = self.beta * steps
        weights -= np.maximum(np.minimum(weights, bound), -bound)
        return self.beta * np.abs(weights).sum(axis=(0, 1))

    def freedom(self, weights: Floats, curvature: Floats) -> Floats:
        """Each reader's degrees of freedom among the terms: the weights that are not zero."""
        return np.count_nonzero(weights, axis=(0, 1))


@dataclass
class Tie(Penalty):
    """β‖θr − θc‖, a norm and not its square, on top of each signal's `Ridge`. A large β makes the two equal."""

    beta: float

    def scale(self, curvature: Floats) -> Floats:
        # The norm's proximal operator has a closed form only if all terms share one step.
        curvature[:-1] = curvature[:-1].max(axis=(0, 1), initial=1e-6) / 2
        return 1 / curvature

    def shrink(self, weights: Floats, steps: Floats) -> Floats:
        step = steps[:1, :1]
        gap = weights[:, :1] - weights[:, 1:]
        distance = np.sqrt(per_reader(gap, gap))
        closed = np.minimum(2 * self.beta * step, distance)
        gap *= closed / np.maximum(2 * distance, 1e-20)
        weights[:, :1] -= gap
        weights[:, 1:] += gap
        return Ridge().shrink(weights, step) + self.beta * ((distance - closed) / (1 + step)).sum(axis=(0, 1))

    def freedom(self, weights: Floats, curvature: Floats) -> Floats:
        """Each reader's degrees of freedom among the terms: the trace of the hat matrix, taking terms as independent.

        Near the fit, the tie is a spring of stiffness β / ‖θr − θc‖ between a term's two weights.
        """
        stiffness = self.beta / np.maximum(np.linalg.norm(weights[:, 0] - weights[:, 1], axis=0), 1e-6)
        read, strong = curvature[:, 0], curvature[:, 1]
        trace = 2 * read * strong + (1 + stiffness) * (read + strong)
        return (trace / ((1 + read) * (1 + strong) + stiffness * (2 + read + strong))).sum(axis=0)
