"""Empirical Bayes: the estimates themselves tell how large such effects are.

A prior is a mixture of normals of several spreads. A few large effects then keep their size while
the noise in all the others is shrunk away, which no single ridge penalty can do.
"""

from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Doubles

_STEPS = 60
# The effects that a mixture's usual shares count as.
_USUAL_COUNT = 10
_LEAST_PRECISION = 1e-3


class Estimates(NamedTuple):
    means: Doubles
    variances: Doubles


class Mixture(NamedTuple):
    spreads: tuple[float, ...]
    shares: tuple[float, ...]
    """Before any data."""


def leave_own_prior_out(curvature: Doubles, slope: Doubles, variances: Doubles) -> Estimates:
    """What the data say of each weight of a regression, under the other weights' normal priors."""
    posterior = np.linalg.inv(curvature + np.diag(1 / variances))
    own = np.diag(posterior)
    left = 1 / np.maximum(1 / own - 1 / variances, _LEAST_PRECISION)
    return Estimates(left * (left < 1 / _LEAST_PRECISION) * (posterior @ slope) / own, left)


def memberships(log_likelihoods: Doubles, mixtures: list[Mixture]) -> tuple[Doubles, float]:
    """[effect, a component of each mixture...]: its chance of being from those, with each mixture's
    shares fitted by expectation-maximisation. Also the log likelihood of the whole.
    """
    size, *shape = log_likelihoods.shape
    flat = log_likelihoods.reshape(size, int(np.prod(shape)))
    most = flat.max(axis=1, keepdims=True)
    likelihoods, usual = np.exp(flat - most), [np.array(each.shares) for each in mixtures]
    shares = usual
    for _ in range(_STEPS):
        joint = np.prod(np.meshgrid(*shares, indexing="ij"), axis=0).ravel()
        totals = likelihoods @ joint
        counts = (joint * (1 / totals @ likelihoods)).reshape(shape)
        shares = [
            (np.moveaxis(counts, axis, 0).reshape(len(each), -1).sum(axis=1) + _USUAL_COUNT * each)
            / (size + _USUAL_COUNT)
            for axis, each in enumerate(usual)
        ]
    chances = (likelihoods * joint / totals[:, None]).reshape(log_likelihoods.shape)
    return chances, float(most.sum() + np.log(totals).sum())


def kept_shares(
    found: Estimates, mixture: Mixture, units: Doubles | float = 1
) -> tuple[Doubles, float]:
    """The share of each estimate that is believed, and the log odds that they are not all noise."""
    means, noise = (column[:, None] for column in found)
    signal = np.square(np.outer(units, mixture.spreads))
    gains = (means**2 * signal / (noise * (noise + signal)) - np.log1p(signal / noise)) / 2
    chances, evidence = memberships(gains, [mixture])
    return (chances * signal / (noise + signal)).sum(axis=1), evidence
