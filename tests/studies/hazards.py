"""A register whose complaints come, day by day, from known hazard ratios.

It works out each day's risk for itself, so it checks the study's rows as well as its fit.
"""

from datetime import date

import numpy as np

from studies.cohorts.records import Register
from studies.plan import Plan

FIRST, LAST = np.datetime64("2015-01-01"), np.datetime64("2020-12-31")
PLAN = Plan(start=FIRST.item(), end=LAST.item())
ISSUES = ["treatment", "honesty", "procedures", "fees_servicing"]


def people(size, seed, professions):
    """Columns that a test may change before any complaint is drawn."""
    rng, span = np.random.default_rng(seed), (LAST - FIRST).astype(int)
    return {
        "profession": rng.choice(professions, size).astype(object),
        "specialty": np.full(size, "", object),
        "sex": rng.choice(["female", "male"], size).astype(object),
        "location": rng.choice(["major_city", "regional"], size).astype(object),
        "training": rng.choice(["domestic", "international"], size).astype(object),
        "birth_year": rng.integers(1948, 1995, size),
        "joined": FIRST + rng.integers(-4 * span, span // 2, size),
        "left": FIRST + rng.integers(span // 2 + 1, 4 * span, size),
        "hours": rng.choice([10, 20, 40, 60, np.nan], size),
    }


def complaints(who, seed, *, rate, effect, window_years=1, shape=1.0, by_hours=False):
    """`effect(age, count, recent)` gives the log hazard ratios. `recent` is a mask by issue."""
    rng, size = np.random.default_rng([seed, 1]), len(who["sex"])
    load = np.nan_to_num(who["hours"] / 40, nan=1) if by_hours else np.ones(size)
    days = np.arange(FIRST, LAST)
    joined, left = ((who[name] - FIRST).astype(int) for name in ["joined", "left"])
    joined, base = joined.clip(0), rate * load**shape
    daily = np.diff((np.arange(len(days) + 1) / 365.25) ** shape)
    count, expires, found = np.zeros(size, int), np.zeros((len(ISSUES), size), int), []
    for n, day in enumerate(days.tolist()):
        recent = dict(zip(ISSUES, expires > n, strict=True))
        hazard = (
            base * daily[n - joined] * np.exp(effect(day.year - who["birth_year"], count, recent))
        )
        hit = np.flatnonzero((rng.random(size) < hazard) & (joined <= n) & (n < left))
        issue = rng.integers(len(ISSUES), size=len(hit))
        count[hit] += 1
        expires[issue, hit] = n + 1 + 365 * window_years
        found += [(int(p), str(days[n] + 1), ISSUES[i]) for p, i in zip(hit, issue, strict=True)]
    return found


def register(who, lodged):
    fields = [who[name] for name in ["profession", "specialty", "sex", "location", "training"]]
    columns = {
        "id": list(range(len(who["sex"]))),
        "profile": [",".join(each) for each in zip(*fields, strict=True)],
        "birth_date": [f"{year}-01-01" for year in who["birth_year"]],
        "registered_from": who["joined"].astype(str).tolist(),
        "registered_to": who["left"].astype(str).tolist(),
        "clinical_hours": [None if np.isnan(each) else each for each in who["hours"].tolist()],
    }
    named, received, issues = map(list, zip(*lodged, strict=True))
    cases = {"practitioner": named, "received": received, "issues": issues}
    return Register.of(columns, {"id": list(range(len(named))), **cases}, date(2021, 6, 30))
