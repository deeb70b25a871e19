import math
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refused
from scoring.cards import published
from studies.cohorts.cohort import Scope
from studies.cohorts.splitting import split, whole
from studies.evaluation.disclosure import hidden_cells
from studies.evaluation.sample import Sample
from studies.findings import Findings, Table
from studies.plan import Plan
from studies.recipes.common import conclude
from studies.validation import validate
from tests.studies.support import (
    BY_SEX,
    DECADE,
    END,
    START,
    factor,
    own_card,
    person,
    poisson,
    register,
    stay,
    stays,
    table,
)

PEOPLE = poisson(900, 0.1) + poisson(300, 0.5, sex="male")
LOW, HIGH = (100 * (1 - math.exp(-2 * rate)) for rate in (0.1, 0.5))
CARD = own_card(
    risk_bands=[{"scores": [0, 2], "percent": LOW}, {"scores": [3, 3], "percent": 30}],
    thresholds=[{"tier": "letter", "at_least": 3}],
)


def validated(card=CARD, people=PEOPLE, plan=DECADE):
    return validate(card, plan, records=register(people))


def said(findings):
    return " ".join(findings.verdict)


@pytest.fixture(scope="module")
def findings():
    return validated()


def test_the_measures_are_those_of_the_known_rates(findings):
    results, men = findings.results, 300 * 0.5 / (300 * 0.5 + 900 * 0.1)
    low, high = results["risk_by_band"]
    [cutoff] = results["cutoffs"]

    assert results["c_interval"][0] < 0.5 + (men - 0.25) / 2 < results["c_interval"][1]
    assert low["interval"][0] < LOW < low["interval"][1]
    assert high["interval"][0] < HIGH < high["interval"][1]
    assert cutoff["flagged"] == 25
    assert cutoff["sensitivity"] == pytest.approx(100 * HIGH / (HIGH + 3 * LOW), abs=3)
    assert [band.percent for band in findings.local_risks] == [low["percent"], high["percent"]]
    assert table(findings, "Time to a complaint").rows[-1] == (
        "24",
        low["percent"],
        high["percent"],
    )


def test_the_verdict_says_what_is_wrong_and_what_to_do(findings):
    assert findings.verdict[0].startswith("Own ranks risk only modestly well here.")
    assert "Quote this agency's risks" in findings.verdict[1]
    assert "too low in 1 of the 2 bands" in said(findings)
    assert "Flags fall unevenly by sex" in said(findings)


def test_a_tier_needs_a_recent_complaint_as_it_does_in_the_queues(findings):
    [(_, flagged, *_)] = table(findings, "Accuracy of the card's tiers").rows
    women, men = table(findings, "Flag rates and accuracy by sex").column("Flagged")

    assert women == 0
    assert 45 < men < HIGH
    assert flagged == pytest.approx(men / 4, abs=0.1)


def test_net_benefit_weighs_wrong_flags_by_the_risk_worth_acting_on(findings):
    found = table(findings, "Decision curve")
    curve = dict(
        zip(found.plot.x, zip(*(s.values for s in found.plot.series[:2]), strict=True), strict=True)
    )
    everyone, men = findings.results["risk"], findings.results["risk_by_band"][1]["percent"]

    assert curve[20] == pytest.approx(
        (everyone - (100 - everyone) / 4, (men - (100 - men) / 4) / 4), abs=0.1
    )
    assert curve[50][1] == 0


def test_each_group_has_a_decision_curve_whose_intervals_hold_the_truth(findings):
    found = table(findings, "Decision curve by sex")
    cells = dict(zip(found.column("Sex and rule"), found.column("From 20%"), strict=True))

    for label, risk in {"Female": LOW, "Male": HIGH}.items():
        _, low, _, high = cells[f"{label}: Act on everyone"].strip(")").replace("(", "").split()
        assert float(low) < risk - (100 - risk) / 4 < float(high) < float(low) + 12
    assert cells["Male: Act by the card's risks"] == cells["Male: Act on everyone"]
    assert cells["Female: Letter"] == "0.00 (0.00 to 0.00)"


def test_findings_survive_storage_and_every_chart_has_its_values(findings):
    assert Findings.model_validate_json(findings.model_dump_json()) == findings
    charts = [each.chart for each in findings.tables if each.chart]
    assert len(charts) == 6
    assert all(chart.rows for chart in charts)


def test_decimals_are_even_down_a_column():
    shown = Table.of("T", ["Card", "c", "Rows"], [["a", 0.66, 1200], ["b", 0.676, None]]).shown

    assert shown.written_rows == [("a", ["0.660", "1,200"]), ("b", ["0.676", "–"])]


def test_those_who_leave_the_register_do_not_dilute_the_risk():
    ends = np.datetime64(START) + np.random.default_rng(1).integers(30, 1500, 3000)
    people = [
        each | {"registered_to": str(end)}
        for each, end in zip(poisson(3000, 0.5), ends, strict=True)
    ]
    cohort = whole(register(people), Scope.of(CARD), DECADE)

    sample = Sample.of(cohort, cohort.scores(CARD))

    assert sample.risk().low < HIGH / 100 < sample.risk().high
    assert sample.outcomes.mean() < sample.risk().low - 0.05


def test_a_range_is_judged_on_its_low_end():
    card = own_card(factor("sex", {"female": (0, 9), "male": (3, 4), "other": 0}))

    found = validated(card)

    assert found.results["c_statistic"] == validated().results["c_statistic"]
    assert "judged on the low end" in " ".join(found.left_out)


def test_a_card_that_ranks_backwards_or_not_at_all_is_not_endorsed():
    backwards = validated(own_card(factor("sex", {"female": 3, "male": 0, "other": 0})))
    flat = validated(own_card(factor("sex", {"female": 1, "male": 1, "other": 0})))

    assert "the wrong way round" in backwards.verdict[0]
    assert "no better than chance" in flat.verdict[0]
    assert all("Do not rely on this card" in each.verdict[1] for each in (backwards, flat))


@pytest.mark.parametrize(
    ("card", "plan", "words"),
    [
        (CARD.but(outcome="were struck off"), DECADE, "“were struck off”, which this study cannot"),
        (own_card(outcome=None), DECADE, "names no outcome"),
        (CARD, Plan(start=date(2023, 1, 1), end=END), "only 364 days of follow-up"),
    ],
)
def test_risks_of_something_else_are_neither_compared_nor_stored(card, plan, words):
    found = validated(card, plan=plan)

    assert words in said(found)
    assert not found.local_risks
    assert not any(band["published"] for band in found.results["risk_by_band"])


def test_doubtful_dates_are_pointed_out():
    fitted = CARD.but(notes=["Fitted on this agency's records from 2014-01-01 to 2019-12-31."])

    assert "flatter" in said(validated(fitted))
    assert "flatter" not in said(validated(fitted, plan=Plan(start=date(2020, 1, 1))))
    assert "count as free of complaints" in said(validated(plan=Plan(start=date(2010, 1, 1))))


def test_risks_diluted_by_missing_years_are_pointed_out_and_never_stored():
    holed = [
        each | {"complaints": [c for c in each["complaints"] if not "2018" < c[0] < "2020"]}
        for each in PEOPLE
    ]

    found = validated(people=holed)

    assert found.verdict[1].startswith("No complaint is on record from December 2017 to January")
    assert found.local_risks == ()


def test_a_local_risk_waits_for_enough_people_with_the_outcome():
    found = validated(people=poisson(400, 0.1) + poisson(15, 0.5, sex="male"))

    assert len(found.results["risk_by_band"]) == 2
    assert [band.scores for band in found.local_risks] == [(0, 2)]


def test_no_table_describes_a_few_people():
    rare = poisson(3, 2, sex="other", profession="osteopath", birth_date="1990", training="")
    card = CARD.but(
        factors=[factor("sex", {"female": 0, "male": 3, "other": 8})],
        thresholds=[*CARD.thresholds, {"tier": "referral", "at_least": 8}],
    )

    found = validated(card, PEOPLE + rare)

    assert [band["scores"] for band in found.results["risk_by_band"]] == [[0, 2], [3, 8]]
    assert [each["at_least"] for each in found.results["cutoffs"]] == [3]
    assert table(found, "Accuracy of the card's tiers").rows[1] == ("Referral", *[None] * 5)
    by_sex = table(found, "Ranking and risk by sex")
    assert [row[:2] for row in by_sex.rows] == [("Female", 900), ("Male and smaller groups", 303)]
    assert not any("Referral" in row[0] for each in found.tables[-4:] for row in each.rows)
    assert "Osteopath" not in found.model_dump_json()


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(0, 25)))
def test_no_total_gives_away_a_small_cell(people):
    hidden = hidden_cells(people)

    assert all(cell in hidden for cell, size in people.items() if 0 < size < 10)
    for axis, key in {line for cell in people for line in enumerate(cell)}:
        line = {cell: size for cell, size in people.items() if cell[axis] == key}
        unseen = sum(size for cell, size in line.items() if cell in hidden)
        assert unseen == 0 or unseen >= min(10, sum(line.values()))


@pytest.mark.parametrize("people", [poisson(9, 3), poisson(40, 0.02), [person("2015-01-01")]])
@pytest.mark.parametrize("slug", ["prone", "prone-hp", "prone-pharm"])
def test_too_few_events_or_people_are_refused(slug, people):
    with pytest.raises(Refused, match="too few events"):
        validated(published(slug), people)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_any_small_agency_gets_a_report_or_a_refusal(seed):
    chance, people = np.random.default_rng(seed), []
    for _ in range(chance.integers(1, 6)):
        joined = np.datetime64("2010-01-01") + chance.integers(5000)
        people += poisson(
            int(chance.choice([2, 9, 15, 80])),
            chance.choice([0, 0.1, 0.6, 4]),
            seed,
            profession=chance.choice(["doctor", "doctor", "pharmacist"]),
            sex=chance.choice(["male", "female", "other", ""]),
            birth_date=chance.choice(["", "1945", "1968", "1988"]),
            registered_from=chance.choice([str(joined), None]),
            registered_to=chance.choice([str(joined + chance.integers(3000)), None, None]),
        )
    plan = Plan(start=chance.choice([None, date(2021, 6, 1), date(2023, 11, 1)]))

    for slug in ["prone", "prone-hp", "prone-pharm"]:
        try:
            found = validated(published(slug), people, plan)
        except Refused:
            continue
        assert Findings.model_validate_json(found.model_dump_json()) == found
        sizes = [
            n for t in found.tables if t.title.startswith("Ranking") for n in t.column("People")
        ]
        assert min([*sizes, *(band["rows"] for band in found.results["risk_by_band"]), 10]) == 10


def test_stays_are_tested_against_the_physicians_judgement():
    rows = [
        stay(n, age=50 if n < 60 else 85, judged_complex=n % 4 != 0 if n < 60 else n % 4 == 0)
        for n in range(120)
    ]

    pca = validate(published("pca"), Plan(), records=stays(rows))
    charlson = validate(published("charlson"), Plan(), records=stays(rows))

    assert pca.results["c_statistic"] == pytest.approx(0.75)
    assert table(pca, "Ranking and risk by age").column("Age") == ("Under 60", "80 or over")
    assert "names no outcome" in said(charlson)
    with pytest.raises(Refused, match="no outcome to study"):
        validate(published("pca"), Plan(), records=stays([stay(1)]))


@pytest.mark.parametrize(
    ("new", "leading", "opening"),
    [
        (
            BY_SEX,
            factor("sex", {"female": 0, "male": 0, "other": 1}),
            "The new card is recommended",
        ),
        (BY_SEX, BY_SEX, "Keep Own. The records do not show"),
        (
            factor("sex", {"female": 1, "male": 0, "other": 0}),
            BY_SEX,
            "Keep Own. The new card ranks",
        ),
        # Better than a card that ranks backwards, and still no better than chance.
        (
            factor("sex", {"female": 0, "male": 0, "other": 1}),
            factor("sex", {"female": 1, "male": 0, "other": 0}),
            "Keep Own.",
        ),
    ],
)
def test_a_card_is_recommended_only_if_it_clearly_beats_the_leader_and_chance(
    new, leading, opening
):
    records, card = register(PEOPLE), own_card(new)
    rows = split(records, Scope.of(card), DECADE)

    found = conclude(
        title="T", records=records, plan=DECADE, split=rows, card=card, leading=own_card(leading)
    )

    assert found.verdict[0].startswith(opening)
    assert found.results["recommended"] is ("recommended" in opening)
    assert found.results["factors"] == ["sex"]
