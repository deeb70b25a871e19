"""Newton's method with damped steps. Undamped ones overshoot on rare, strong predictors."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studies.stats.errors import Collinear, NotConverged, Separation

Floats = NDArray[np.float64]

LONGEST_STEP = 2.0
MOST_STEPS = 60
MOST_HALVINGS = 30
TOLERANCE = 1e-9
# A ratio of over three million: the likelihood has no peak, and the estimate is on its way out.
RUNAWAY = 15.0
_SINGULAR = 1e-10
_ROUNDING = 1e-12


class Likelihood(NamedTuple):
    """A log-likelihood at one point, with its slope and its negated curvature."""

    value: float
    gradient: Floats
    information: Floats


def capped_step(information: Floats, gradient: Floats) -> Floats:
    """The Newton step, shortened to `LONGEST_STEP`. Leading axes hold separate problems."""
    step = np.linalg.solve(information, gradient[..., None])[..., 0]
    longest = np.abs(step).max(axis=-1, keepdims=True, initial=LONGEST_STEP)
    capped: Floats = step * (LONGEST_STEP / longest)
    return capped


def check_rank(information: Floats) -> None:
    """Raises `Collinear` with the columns of one dependence."""
    spread = np.diag(information)
    if (flat := np.flatnonzero(spread <= _SINGULAR * spread.max(initial=1))).size:
        raise Collinear(*flat)
    scaled = information / np.sqrt(np.outer(spread, spread))
    # The first column that depends on earlier ones gives one dependence, and not a blend of all.
    if spread.size and np.linalg.eigvalsh(scaled)[0] < _SINGULAR:
        for size in range(2, spread.size + 1):
            values, vectors = np.linalg.eigh(scaled[:size, :size])
            if values[0] < _SINGULAR:
                raise Collinear(*np.flatnonzero(np.abs(vectors[:, 0]) > 1e-5))


def maximise(
    likelihood: Callable[[Floats], Likelihood], start: Floats
) -> tuple[Floats, Likelihood]:
    """The peak, and the likelihood there."""
    estimate, here = start, likelihood(start)
    check_rank(here.information)
    for _ in range(MOST_STEPS):
        moved = np.abs(estimate - start)
        if moved.max(initial=0) > RUNAWAY:
            raise Separation(*np.flatnonzero(moved > RUNAWAY * 2 / 3))
        try:
            step = capped_step(here.information, here.gradient)
        except np.linalg.LinAlgError:
            raise Separation(int(moved.argmax())) from None
        if np.abs(step).max(initial=0) < TOLERANCE:
            return estimate, here
        estimate, here = _climb(likelihood, estimate, step, here.value)
    raise NotConverged(int(np.abs(step).argmax()))


def _climb(
    likelihood: Callable[[Floats], Likelihood], origin: Floats, step: Floats, floor: float
) -> tuple[Floats, Likelihood]:
    for _ in range(MOST_HALVINGS):
        with np.errstate(all="ignore"):  # an overshoot gives NaN, which fails the test below
            there = likelihood(origin + step)
        if there.value >= floor - _ROUNDING * abs(floor):
            return origin + step, there
        step = step / 2
    raise NotConverged(int(np.abs(step).argmax()))
