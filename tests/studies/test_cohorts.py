from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refused
from scoring.cards import published
from scoring.engine.points import score
from studies.cohorts.cohort import Rows, Scope
from studies.cohorts.splitting import split, whole
from studies.plan import Plan
from tests.studies.support import (
    DECADE,
    END,
    START,
    TODAY,
    own_card,
    person,
    poisson,
    register,
    stay,
    stays,
)

PRONE, HP, PHARM, PCA = map(published, ["prone", "prone-hp", "prone-pharm", "pca"])


def rows(card, *people, plan=DECADE, **options):
    cohort = whole(register(people), Scope.of(card, **options), plan)
    days = ([str(plan.start + timedelta(int(n))) for n in x] for x in (cohort.start, cohort.stop))
    counts = cohort.fact("complaints").cells()
    return list(zip(*days, cohort.event.tolist(), counts, strict=True))


def test_a_card_gets_the_rows_that_suit_it():
    repeaters = own_card(applies_when={"complaints": {"at_least": 2}})
    cards = [PRONE, repeaters.but(outcome=None), own_card(outcome=PRONE.outcome)]
    cards += [HP, repeaters, own_card(outcome=None), PCA]

    assert [Rows.suiting(card) for card in cards] == [
        *[Rows.COMPLAINTS] * 3,
        *[Rows.PERIODS] * 3,
        Rows.EPISODES,
    ]


def test_complaints_of_one_day_are_one_row_and_not_each_others_outcome():
    found = rows(PRONE, person("2010-05-05", "2015-03-01", "2015-03-01"))

    assert found == [("2015-03-01", "2017-03-01", False, 3)]


@pytest.mark.parametrize(("second", "outcome"), [("2018-02-28", True), ("2018-03-01", False)])
def test_two_years_are_calendar_ones(second, outcome):
    assert rows(PRONE, person("2016-02-29", second))[0][2] is outcome


def test_a_complaint_needs_two_years_of_follow_up_even_if_its_outcome_came_early():
    late = person("2021-12-31", "2022-01-01")
    left = person("2015-01-01", "2015-01-02", registered_to="2017-01-01")
    old = person("2016-06-30", "2016-07-01", birth_date="1950")
    nurse = person("2015-01-01", profession="midwife", specialty="")

    assert [row[0] for row in rows(PRONE, late, left, old, nurse)] == [
        "2021-12-31",
        "2015-01-01",
        "2016-06-30",
    ]


def test_periods_end_at_a_complaint_and_one_on_the_day_of_entry_is_history():
    days = ["2020-01-01", "2020-03-01", "2020-03-01", "2021-06-30"]
    joined = person(
        *days, profession="pharmacist", registered_from=days[0], registered_to=days[-1]
    ) | {"birth_date": "1940"}

    assert rows(PHARM, joined) == [
        ("2020-01-01", "2020-03-01", True, 1),
        ("2020-03-01", "2021-06-30", True, 3),
    ]


def test_a_first_year_can_serve_only_as_history():
    new = person("2022-09-09", registered_from="2022-06-01", birth_date="1995")
    brief = person(registered_from="2020-01-01", registered_to="2020-12-31")

    assert rows(HP, new, brief, lead_in_years=1) == [
        ("2023-06-01", "2023-09-09", False, 1),
        ("2023-09-09", "2023-12-31", False, 1),
    ]


DAYS = st.dates(date(2012, 1, 1), TODAY).map(str)
PEOPLE = st.builds(
    lambda cases, born, ends: person(
        *cases, birth_date=born, registered_from=min(ends), registered_to=max(ends)
    ),
    st.lists(st.tuples(DAYS, st.sampled_from(["honesty", "treatment;honesty"])), max_size=5),
    st.sampled_from(["", "1944", "1980-02-29", "1990-12-31"]),
    st.tuples(DAYS, DAYS),
)


@settings(max_examples=25)
@given(st.lists(PEOPLE, min_size=1, max_size=3))
def test_periods_hold_the_engines_score_on_every_day_at_risk_and_no_other(people):
    records = register(people)
    cohort = whole(records, Scope.of(HP), DECADE)

    days = np.arange((END - START).days)
    for place, each in enumerate(people):
        timeline = records.timeline.at(np.full(len(days), place), np.datetime64(START) + days)
        facts = timeline.facts(HP.facts)
        scores, young = score(HP, facts), [(age or 0) < 76 for age in facts.columns["age"].cells()]
        at_risk = scores.applies & young & (timeline.on < np.datetime64(each["registered_to"]))
        theirs = cohort.take(cohort.subject == place)
        lengths = theirs.stop - theirs.start
        assert (lengths > 0).all()
        assert np.repeat(theirs.scores(HP), lengths).tolist() == scores.low[at_risk].tolist()
        came = {(date.fromisoformat(day) - START).days for day, _ in each["complaints"]}
        assert theirs.stop[theirs.event].tolist() == sorted(came.intersection(days[at_risk] + 1))


def contents(cohort):
    arrays = (cohort.subject, cohort.start, cohort.stop, cohort.event)
    return [each.tolist() for each in arrays], list(cohort.facts.rows()), cohort.left_out.keys()


@pytest.mark.parametrize("card", [PRONE, HP])
def test_nothing_from_the_test_years_reaches_training(card):
    plan, day = Plan(start=START, end=END, test_from=date(2020, 1, 1)), "2020-01-01"
    people = poisson(150, 0.4)
    changed = [
        each
        | {
            "complaints": [c for c in each["complaints"] if c[0] < day]
            + [(day, "honesty")] * (n % 2)
        }
        | {"registered_to": None if n % 3 else day}
        for n, each in enumerate(people)
    ]
    changed.append(person("2021-01-01", registered_from=day))

    before, after = (split(register(each), Scope.of(card), plan) for each in (people, changed))

    assert before.training.events > 50
    assert contents(before.training) == contents(after.training)
    assert contents(before.test) != contents(after.test)
    assert before.training.stop.max() < (plan.test_from - START).days <= before.test.start.min()


def test_a_stay_is_trained_on_only_if_it_ended_before_the_test_years():
    records = stays(
        [
            stay(1, discharged="2020-01-31", judged_complex=True),
            stay(2, discharged="2020-02-01", judged_complex=False),
            stay(3, judged_complex=None),
            stay(4, judged_complex=True, age=17),
        ]
    )

    found = split(records, Scope.of(PCA), Plan(test_from=date(2020, 2, 1)))

    assert (found.training.event.tolist(), found.test.event.tolist()) == ([True], [False])
    assert found.training.left_out == {"Stays that no physician judged": 1}


def test_a_random_split_is_by_person_and_follows_the_seed():
    records, scope = register(poisson(200, 0.5)), Scope.of(HP)

    first, again, other = (split(records, scope, Plan(seed=seed)) for seed in (1, 1, 2))

    assert (first.training.people, first.test.people) == (140, 60)
    assert {*first.training.subject}.isdisjoint(first.test.subject)
    assert contents(first.test) == contents(again.test) != contents(other.test)


def test_blank_dates_are_whole_months_of_records_and_never_the_future():
    records = register([*poisson(200, 0.5), person("1990-05-05")])

    assert records.settle(Plan()) == DECADE
    assert records.settle(Plan(end=date(2999, 1, 1))) == DECADE
    with pytest.raises(Refused, match=r"Testing must start by 2023-12-31.*January 2014 to Dec"):
        records.settle(Plan(test_from=date(2024, 3, 1)))
    assert register([person("2024-06-01")]).settle(Plan()).end == TODAY


@pytest.mark.parametrize("stray", ["1990-05-05", "2024-05-20"])
def test_a_stray_complaint_does_not_stretch_a_small_study_over_silent_years(stray):
    people = poisson(20, 0.5)
    for each in people:
        each["complaints"] = [case for case in each["complaints"] if case[0] < "2020"]

    assert register([*people, person(stray)]).settle(Plan()) == register(people).settle(Plan())


def test_complaints_that_are_dated_once_a_year_are_no_strays():
    records = register([person(*(f"{year}-01-01" for year in range(2008, 2024)))])
    plan = records.settle(Plan())

    assert (plan.start.year, plan.end.year, records.silences(plan)) == (2008, 2023, [])


def test_later_complaints_cannot_move_the_day_on_which_training_starts():
    early, plan = poisson(20, 0.5), Plan(test_from=date(2020, 1, 1))
    flood = [person("2021-03-01", "2022-03-01")] * 2000

    assert register(early + flood).settle(plan).start == register(early).settle(plan).start
