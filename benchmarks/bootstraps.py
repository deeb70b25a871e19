"""1,000 optimism bootstraps of PRONE's Model 2, beside the loop that one writes with statsmodels.

`python -m benchmarks.bootstraps` runs this alone.
"""

import time
from typing import NamedTuple

import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import rankdata

from studies.stats.bootstrap import optimism

REPLICATES = 1000
# The paper's sample, and its tables' sizes of specialties and odds ratios.
ROWS, DOCTORS = 13_849, 8_424
SPECIALTIES = [314, 144, 349, 934, 188, 3972, 504, 329, 417, 296, 416, 129, 140]
ODDS_RATIOS = [
    *(1.35, 1.91, 2.64, 3.41, 4.30, 5.01, 4.79, 6.73, 18.3),
    *(1.06, 1.12, 1.50, 1.58, 1.75, 2.00, 2.26, 2.30, 2.46, 2.51, 3.15, 4.44),
    *(1.20, 1.77, 1.51),
]
HEADER = ["", "CPU seconds", "Ratio", "Corrected c"]


class Run(NamedTuple):
    seconds: float
    c: float


def cohort(seed):
    """Dummies by row, outcomes, and each row's doctor."""
    rng = np.random.default_rng(seed)
    proneness = rng.gamma(0.2, size=DOCTORS)
    counts = 1 + rng.multinomial(ROWS - DOCTORS, proneness / proneness.sum())
    doctor = np.repeat(np.arange(DOCTORS), counts)
    earlier = np.arange(ROWS) - (np.cumsum(counts) - counts)[doctor]
    specialty = rng.choice(13, DOCTORS, p=np.divide(SPECIALTIES, sum(SPECIALTIES)))[doctor]
    gap = rng.integers(3, size=ROWS) * (earlier > 0)
    male = (rng.random(DOCTORS) < 0.8)[doctor]
    levels = [(earlier.clip(max=9), 10), (specialty, 13), (gap, 3), (male.astype(int), 2)]
    x = np.hstack([np.eye(size)[codes, 1:] for codes, size in levels])
    return x, rng.random(ROWS) < expit(x @ np.log(ODDS_RATIOS) - 2.1), doctor


def ours(x, outcome, doctor, seed):
    key = x @ 2.0 ** np.arange(x.shape[1])
    _, first, pattern_of = np.unique(key, return_index=True, return_inverse=True)
    return optimism(x[first], pattern_of, outcome, doctor, seed=seed, replicates=REPLICATES).c.value


def loop(x, outcome, doctor, seed):
    """It too resamples doctors, and starts each fit from the full estimate."""
    rng, x = np.random.default_rng(seed), sm.add_constant(x)
    full = sm.Logit(outcome, x).fit(disp=False).params
    gaps = []
    for _ in range(REPLICATES):
        times = np.bincount(rng.integers(DOCTORS, size=DOCTORS), minlength=DOCTORS)
        rows = np.repeat(np.arange(ROWS), times[doctor])
        model = sm.Logit(outcome[rows], x[rows], check_rank=False)
        score = (x @ model.fit(full, disp=False).params).round(9)
        gaps.append(_area(score[rows], outcome[rows]) - _area(score, outcome))
    return _area((x @ full).round(9), outcome) - np.mean(gaps)


def _area(score, outcome):
    events = outcome.sum()
    return (rankdata(score)[outcome].mean() - (events + 1) / 2) / (len(outcome) - events)


def measure(seed=2):
    """The rows of a table under `HEADER`. Both sides make the same draws, so c must agree."""
    data, runs = cohort(seed), {}
    for name, method in {"Forewarn": ours, "A statsmodels loop": loop}.items():
        start = time.process_time()
        c = method(*data, seed)
        runs[name] = Run(time.process_time() - start, c)
    floor, peer = runs.values()
    assert abs(floor.c - peer.c) < 1e-5, runs
    return [
        [name, f"{run.seconds:.2f}", f"{run.seconds / floor.seconds:.0f}", f"{run.c:.5f}"]
        for name, run in runs.items()
    ]


if __name__ == "__main__":
    print(*map("\t".join, [HEADER, *measure()]), sep="\n")
