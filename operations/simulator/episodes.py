"""A year of stays in a department of general internal medicine."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from episodes.vocabulary import DEATH, UMOL_PER_L
from operations.simulator.codes import (
    DIAGNOSES,
    DIAGNOSIS_OF_LAST_RESORT,
    DRUGS,
    NO_DRUGS,
    draw_codes,
)
from operations.simulator.columns import (
    DAYS_IN_YEAR,
    Column,
    Table,
    blank,
    chance,
    days,
    evenly,
    numbered,
    pick,
    spread,
    years_between,
    yes_or_no,
)
from operations.simulator.judgement import HIGH_CREATININE, HIGH_LEUCOCYTES, draw_judgements


class Laboratory(NamedTuple):
    # Percentages of all episodes; the rest are never high.
    high_at_admission_only: float
    high_at_discharge_only: float
    high_at_both: float
    # The least, commonest and greatest value.
    usual: tuple[float, float, float]
    high: tuple[float, float, float]
    decimals: int


LABORATORY_TESTS = {
    "creatinine": Laboratory(
        10, 3, 19, (35, 72, HIGH_CREATININE - 1), (HIGH_CREATININE, 105, 300), 0
    ),
    "leucocytes": Laboratory(
        1, 0.7, 4, (2.5, 7, HIGH_LEUCOCYTES - 2), (HIGH_LEUCOCYTES, 21, 38), 1
    ),
}
WARDS = ("Acute Medicine", "Banksia", "Grevillea", "Jacaranda", "Waratah")
AGE_QUANTILES = {18: 0.0, 40: 0.08, 60: 0.285, 70: 0.455, 80: 0.69, 90: 0.95, 100: 1.0}
SEX_SHARES = {"male": 53, "female": 46}
ADMISSION_SHARES = {"urgent": 85, "elective": 15}
SURVIVOR_DESTINATIONS = {
    "home": 62,
    "hospital": 10,
    "nursing_home": 8,
    "rehabilitation": 9,
    "other": 3,
}
PCCL_SHARES = (0.203, 0.015, 0.156, 0.284, 0.342)
READMISSION_SHARE = 0.2
DEATH_SHARE = 0.07
MISSING_DEMOGRAPHIC_SHARE = 0.007
UNTESTED_SHARE = 0.19


def episode_table(rng: Generator, size: int, until: np.datetime64) -> Table:
    # One unseen severity lengthens the stay, and raises its costs, diagnoses and PCCL together.
    severity = rng.normal(size=size)
    stays = _draw_stays(rng, severity, until)
    facts = stays | _draw_care(rng, severity)
    judged_complex = draw_judgements(rng, facts)

    still_in = stays["discharged"] > until
    at_discharge = ["discharged", "destination", *(f"{t}_discharge" for t in LABORATORY_TESTS)]
    table = facts | {"judged_complex": blank(yes_or_no(judged_complex), still_in)}
    for column in at_discharge:
        table[column] = blank(table[column], still_in)
    for column in ("age", "sex"):
        table[column] = blank(table[column], chance(rng, MISSING_DEMOGRAPHIC_SHARE, size))
    untested = _draw_untested(rng, facts)
    for test in LABORATORY_TESTS:
        for column in (f"{test}_admission", f"{test}_discharge"):
            table[column] = blank(table[column], untested)

    by_admission = np.argsort(stays["admitted"], kind="stable")
    return {
        "episode_id": numbered("E", np.arange(size) + 1, digits=7),
        **{name: column[by_admission] for name, column in table.items()},
    }


def _draw_stays(rng: Generator, severity: Column, until: np.datetime64) -> Table:
    """Each patient's stays lie together and in order. Some end after `until`."""
    size = len(severity)
    starts_patient = ~chance(rng, READMISSION_SHARE, size)
    starts_patient[:1] = True
    patient = np.cumsum(starts_patient) - 1
    last_stay = np.roll(starts_patient, -1)

    admitted = until - days(rng.integers(int(DAYS_IN_YEAR), size=size))
    admitted = admitted[np.lexsort((admitted, patient))]
    discharged = admitted + days(1 + _rising_with(rng, severity, median=5.5, noise=0.5))
    discharged = np.where(last_stay, discharged, np.minimum(discharged, np.roll(admitted, -1)))
    destination = pick(rng, SURVIVOR_DESTINATIONS, size)
    destination[last_stay & chance(rng, DEATH_SHARE / (1 - READMISSION_SHARE), size)] = DEATH

    first_admitted = admitted[starts_patient][patient]
    age = spread(rng, AGE_QUANTILES, size)[patient] + years_between(first_admitted, admitted)
    return {
        "patient_id": numbered("P", rng.permutation(size)[patient] + 1, digits=7),
        "age": age.astype(int),
        "sex": pick(rng, SEX_SHARES, size)[patient],
        "ward": pick(rng, evenly(WARDS), size),
        "admitted": admitted,
        "discharged": discharged,
        "admission_type": pick(rng, ADMISSION_SHARES, size),
        "destination": destination,
    }


def _draw_care(rng: Generator, severity: Column) -> Table:
    size = len(severity)
    burden = _rising_with(rng, severity, median=0.93, noise=0.3)
    creatinine, leucocytes = (_draw_results(rng, test, size) for test in LABORATORY_TESTS)
    pccl_rank = np.argsort(np.argsort(severity + rng.normal(size=size)))
    return {
        "diagnoses": draw_codes(rng, DIAGNOSES, burden, otherwise=DIAGNOSIS_OF_LAST_RESORT),
        "admission_drugs": draw_codes(rng, DRUGS, burden, otherwise=NO_DRUGS),
        **creatinine,
        "creatinine_unit": np.full(size, UMOL_PER_L),
        **leucocytes,
        "imaging_cost": _rising_with(rng, severity, median=420, noise=0.9).round(2),
        "laboratory_cost": _rising_with(rng, severity, median=560, noise=0.4).round(2),
        "nursing_hours": _rising_with(rng, severity, median=30, noise=0.45).round(1),
        "pccl": np.digitize((pccl_rank + 0.5) / max(size, 1), np.cumsum(PCCL_SHARES)),
    }


def _rising_with(rng: Generator, severity: Column, *, median: float, noise: float) -> Column:
    return median * rng.lognormal(0.45 * severity, noise)


def _draw_results(rng: Generator, name: str, size: int) -> Table:
    test = LABORATORY_TESTS[name]
    # Two overlapping stretches of one draw; the overlap is high at both.
    percentile = rng.uniform(0, 100, size)
    admission_ends = test.high_at_admission_only + test.high_at_both
    discharge_ends = admission_ends + test.high_at_discharge_only
    is_high = {
        "admission": percentile < admission_ends,
        "discharge": (test.high_at_admission_only <= percentile) & (percentile < discharge_ends),
    }
    return {
        f"{name}_{moment}": np.where(
            high, rng.triangular(*test.high, size), rng.triangular(*test.usual, size)
        ).round(test.decimals)
        for moment, high in is_high.items()
    }


def _draw_untested(rng: Generator, facts: Table) -> Column:
    """Only unremarkable results go missing, so the high ones keep their published shares."""
    unremarkable = np.all(
        [
            np.maximum(facts[f"{name}_admission"], facts[f"{name}_discharge"]) < test.high[0]
            for name, test in LABORATORY_TESTS.items()
        ],
        axis=0,
    )
    size = len(unremarkable)
    return np.asarray(
        unremarkable & chance(rng, UNTESTED_SHARE * size / max(unremarkable.sum(), 1), size)
    )
