"""Backward selection of whole factors by Wald's test, refitting after every drop."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from studies.stats.newton import Floats
from studies.stats.reweighted import Fits, Patterns, Samples
from studies.stats.roc import Mask

DROP_ABOVE = 0.1


def select(
    dummies: Floats, pattern_of: NDArray[np.int64], outcome: Mask, factors: Sequence[Sequence[int]]
) -> dict[int, float]:
    """The places in `factors` of those dropped, in order, each with its p when it went."""
    patterns, whole = Patterns(dummies), Samples.of(pattern_of, outcome, len(dummies))
    return select_each(patterns, whole, patterns.fit(whole), factors)[1][0]


def select_each(
    patterns: Patterns, samples: Samples, fits: Fits, factors: Sequence[Sequence[int]]
) -> tuple[Fits, list[dict[int, float]]]:
    """From each sample's full fit to its last, with what it dropped."""
    members = np.zeros((len(factors), fits.used.shape[1]), bool)
    for place, columns in enumerate(factors):
        members[place, np.add(columns, 1)] = True  # the intercept comes first
    fits = Fits(fits.coefficients.copy(), fits.information.copy(), fits.used.copy())
    dropped: list[dict[int, float]] = [{} for _ in range(len(samples))]
    going = np.arange(len(samples))
    for _ in factors:
        covariance = np.asarray(np.linalg.inv(fits.information[going]), np.float64)
        tests = [_wald(fits.coefficients[going], covariance, own) for own in members]
        p = np.where(fits.used[going] @ members.T, np.transpose([p for p, _ in tests]), 0)
        weakest, largest = p.argmax(axis=1), p.max(axis=1)
        drops = np.flatnonzero(largest > DROP_ABOVE)
        going, weakest = going[drops], weakest[drops]
        if not len(going):
            break
        for sample, factor, at in zip(going, weakest.tolist(), largest[drops], strict=True):
            dropped[sample][factor] = float(at)
        # Where the quadratic approximation puts the others, which saves a step.
        pull = np.array([pull for _, pull in tests])[weakest, drops]
        start = fits.coefficients[going] - (covariance[drops] @ pull[..., None])[..., 0]
        refits = patterns.fit(samples.take(going), start, fits.used[going] & ~members[weakest])
        for ours, new in zip(fits, refits, strict=True):
            ours[going] = new
    return fits, dropped


def _wald(coefficients: Floats, covariance: Floats, own: Mask) -> tuple[Floats, Floats]:
    """The factor's p in each sample, and its coefficients over their covariance."""
    pull = np.zeros_like(coefficients)
    block = covariance[:, own][:, :, own]
    pull[:, own] = np.linalg.solve(block, coefficients[:, own, None])[..., 0]
    return chdtrc(own.sum(), (pull * coefficients).sum(axis=1).clip(0)), pull
