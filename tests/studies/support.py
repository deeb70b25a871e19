"""Records for studies, made without a database."""

from datetime import date, timedelta

import numpy as np

from scoring.engine.card import Card, Factor
from scoring.engine.episodes import EPISODE_FIELDS
from scoring.engine.practitioners import PROFILE_FIELDS
from studies.cohorts.records import Register, Stays
from studies.plan import Plan

START, END, TODAY = date(2014, 1, 1), date(2023, 12, 31), date(2024, 6, 1)
DECADE = Plan(start=START, end=END)


def person(*complaints, **values):
    """A complaint is an ISO day, or a day and its issues."""
    return {
        "profession": "doctor",
        "specialty": "general_practice",
        "sex": "female",
        "location": "major_city",
        "training": "domestic",
        "birth_date": "1975-03-15",
        "registered_from": "2000-01-01",
        "registered_to": None,
        "clinical_hours": None,
        "complaints": [(c, "treatment") if isinstance(c, str) else c for c in complaints],
    } | values


def register(people):
    fields = ["birth_date", "registered_from", "registered_to", "clinical_hours"]
    rows = {name: [each[name] for each in people] for name in fields}
    rows["id"] = list(range(1, len(people) + 1))
    rows["profile"] = [",".join(each[name] for name in PROFILE_FIELDS) for each in people]
    cases = [(pk, *case) for pk, each in enumerate(people, 1) for case in each["complaints"]]
    names = ["practitioner", "received", "issues"]
    complaints = {name: [case[place] for case in cases] for place, name in enumerate(names)}
    return Register.of(rows, complaints | {"id": list(range(len(cases)))}, TODAY)


def poisson(count, rate, seed=0, **values):
    """People who each draw `rate` complaints a year over the decade, whatever their history."""
    chance, span = np.random.default_rng([seed, count, int(1000 * rate)]), (END - START).days + 1
    return [
        person(
            *(str(START + timedelta(int(n))) for n in chance.integers(span, size=drawn)), **values
        )
        for drawn in chance.poisson(10 * rate, count)
    ]


def stay(number, **values):
    blank = dict.fromkeys([*EPISODE_FIELDS, "pccl", "judged_complex"])
    known = {"admitted": "2020-01-01", "discharged": "2020-01-09", "creatinine_unit": "umol/L"}
    return blank | known | {"id": number, "patient_id": f"P{number}", "age": 70} | values


def stays(rows):
    return Stays.of({name: [row[name] for row in rows] for name in rows[0]}, TODAY)


def factor(fact, points):
    """For a category: each value's points."""
    levels = [
        {"label": value, "when": {fact: [value]}, "points": n, "provenance": "local"}
        for value, n in points.items()
    ]
    return Factor.model_validate({"name": fact.title(), "levels": levels})


BY_SEX = factor("sex", {"female": 0, "male": 3, "other": 0})


def own_card(*factors, **values):
    about = {"slug": "own", "name": "Own", "summary": "Ours.", "citation": "This agency"}
    scope = {"subject": "practitioner", "outcome": "drew a complaint within two years"}
    return Card.model_validate(about | scope | {"factors": factors or [BY_SEX]} | values)


def table(findings, title):
    [found] = [each for each in findings.tables if each.title == title]
    return found
