"""The physician's judgement of complexity, drawn from the PCA paper's logistic model (Table 2).

It uses the paper's coefficients and none of the scoring engine, so that validating the card on
simulated episodes is not circular.
"""

import re

import numpy as np
from numpy.random import Generator

from operations.simulator.columns import LIST_SEPARATOR, Column, Table, banded, chance

HIGH_CREATININE = 100
HIGH_LEUCOCYTES = 20

INTERCEPT = -2.93
FROM_AGE = {0: 0.94, 60: 0.5, 70: 0.36, 80: 0.0}
FROM_DIAGNOSIS_COUNT = {0: 0.0, 7: 0.61, 14: 0.78}
ELECTIVE = 0.36
TOP_QUARTER = {"imaging_cost": 0.6, "laboratory_cost": 0.77, "nursing_hours": 0.93}
CODE_PREFIXES = {
    ("diagnoses", "E4[0-6]"): 0.47,
    ("admission_drugs", "L"): 0.85,
    ("admission_drugs", "N"): 0.33,
}
# Never high, high at admission only, at discharge only, at both.
LABORATORY = {
    "creatinine": (HIGH_CREATININE, (0.0, 0.23, 0.96, 0.11)),
    "leucocytes": (HIGH_LEUCOCYTES, (0.0, 0.11, 1.68, 1.12)),
}


def draw_judgements(rng: Generator, facts: Table) -> Column:
    size = len(facts["age"])
    if not size:
        return np.zeros(0, dtype=bool)
    diagnosis_count = np.array([codes.count(LIST_SEPARATOR) + 1 for codes in facts["diagnoses"]])
    log_odds = (
        INTERCEPT
        + banded(FROM_AGE, facts["age"])
        + banded(FROM_DIAGNOSIS_COUNT, diagnosis_count)
        + ELECTIVE * (facts["admission_type"] == "elective")
    )
    for column, coefficient in TOP_QUARTER.items():
        log_odds += coefficient * (facts[column] > np.quantile(facts[column], 0.75))
    for (column, prefix), coefficient in CODE_PREFIXES.items():
        pattern = re.compile(f"(?:^|{LIST_SEPARATOR}){prefix}")
        log_odds += coefficient * np.array([bool(pattern.search(cell)) for cell in facts[column]])
    for test, (limit, coefficients) in LABORATORY.items():
        course = (facts[f"{test}_admission"] >= limit) + 2 * (facts[f"{test}_discharge"] >= limit)
        log_odds += np.take(coefficients, course)
    return chance(rng, 1 / (1 + np.exp(-log_odds)), size)
