"""Records whose yes-or-no outcomes follow a known logistic model, with no database."""

import math
from datetime import date, timedelta

import numpy as np
from dateutil.relativedelta import relativedelta

from tests.studies import support

FIRST, LAST = date(2010, 1, 1), date(2023, 12, 31)
SPECIALTIES = ["anaesthesia", "general_practice", "psychiatry", "plastic_surgery"]
ISSUES = ["treatment", "procedures", "honesty", "interpersonal"]


def doctor(rng):
    return {
        "profession": "doctor",
        "specialty": SPECIALTIES[rng.integers(len(SPECIALTIES))],
        "sex": ["female", "male"][rng.integers(2)],
        "location": ["major_city", "regional"][rng.integers(2)],
        "training": ["domestic", "international"][rng.integers(2)],
        "born": int(rng.integers(1962, 1985)),
        "registered": int(rng.integers(1990, 2010)),
    }


def histories(log_odds, people, seed, person=doctor):
    """Each one's profile and complaints. `log_odds` of another sees the profile and the latest."""
    rng = np.random.default_rng(seed)
    for _ in range(people):
        profile, day = person(rng), FIRST + timedelta(days=int(rng.integers(365 * 12)))
        cases, gap = [], None
        while day <= LAST:
            cases.append((day, ISSUES[rng.integers(len(ISSUES))]))
            now = {**profile, "count": len(cases), "gap": gap, "issue": cases[-1][1], "day": day}
            if rng.random() >= 1 / (1 + math.exp(-log_odds(now))):
                break
            day += timedelta(days=int(rng.integers(1, 730)))
            between = relativedelta(day, cases[-1][0])
            gap = 12 * between.years + between.months
        yield profile, cases


def register_of(people):
    return support.register(
        [
            support.person(
                *((day.isoformat(), issue) for day, issue in cases),
                **own,
                birth_date=str(own["born"]),
                registered_from=own["registered"] and f"{own['registered']}-01-01",
            )
            for own, cases in people
        ]
    )


def register(log_odds, people=1500, seed=0, person=doctor):
    return register_of(histories(log_odds, people, seed, person))


def stay(rng):
    day = (date(2023, 1, 1) + timedelta(days=int(rng.integers(360)))).isoformat()
    diagnoses = [f"K{n:02}" for n in range(rng.integers(1, 17))]
    diagnoses += [code for code in ["E43", "I50", "R55"] if rng.random() < 0.2]
    return {
        "age": int(rng.integers(45, 95)),
        "sex": ["female", "male"][rng.integers(2)],
        "admitted": day,
        "discharged": day,
        "admission_type": "elective" if rng.random() < 0.3 else "urgent",
        "destination": "home",
        "diagnoses": ";".join(diagnoses),
        "admission_drugs": ";".join(group for group in "CLN" if rng.random() < 0.3),
        "imaging_cost": round(rng.random(), 4),
        "laboratory_cost": round(rng.random(), 4),
        "nursing_hours": round(rng.random(), 4),
        "pccl": int(rng.integers(5)),
    }


def stays(log_odds, size=1200, seed=0, recorded=lambda each, rng: each):
    """`recorded` makes what is on file of a stay that has been judged."""
    rng, rows = np.random.default_rng(seed), []
    for pk in range(size):
        each = support.stay(pk, **stay(rng))
        each["judged_complex"] = bool(rng.random() < 1 / (1 + math.exp(-log_odds(each))))
        rows.append(recorded(each, rng))
    return support.stays(rows)
