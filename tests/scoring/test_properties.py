"""What must hold for any records."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from complaints.vocabulary import ISSUES
from practitioners import vocabulary
from scoring import tasks
from tests.helpers import complaint, episode, practitioner, then_undone
from tests.scoring.support import activate_cutoffs, change, fresh, key, on, result, stored

TODAY = date(2024, 2, 20)
PRACTITIONER_CARDS = ["prone", "prone-hp", "prone-pharm"]


def one_of(*values):
    return st.sampled_from(values)


def days(first, last):
    return st.integers(first, last).map(lambda n: TODAY + timedelta(n))


REGISTER = {
    "specialty": one_of(*vocabulary.SPECIALTIES),
    "sex": one_of(*vocabulary.SEXES),
    "birth_date": days(-80 * 365, -24 * 365).map(str) | one_of("1959", "1964-02-29", "1994"),
    "location": one_of(*vocabulary.LOCATIONS),
    "training": one_of(*vocabulary.TRAINING),
}
STAY = {
    "age": st.integers(18, 100),
    "admission_type": one_of("elective", "urgent"),
    "diagnoses": st.lists(
        one_of("E43", "I50.0", "C78", "C50", "K72.1", "K74", "E11.2", "E11.9", "J18", "R07"),
        min_size=1,
        unique=True,
    ),
    "admission_drugs": st.lists(one_of("L01", "N02BE01", "C07"), unique=True),
    "creatinine_admission": one_of(60, 100, 250),
    "creatinine_discharge": one_of(60, 100, 250),
    "leucocytes_admission": one_of(5, 20),
    "leucocytes_discharge": one_of(5, 20),
    "imaging_cost": one_of(0, 500, 2000),
    "laboratory_cost": one_of(0, 900, 2000),
    "nursing_hours": one_of(0, 40, 200),
}
BLANK_STAY = dict.fromkeys(STAY) | {"admission_type": ""}
professions = one_of("doctor", "pharmacist", "dentist", "podiatrist")
people = st.fixed_dictionaries(
    {"profession": professions, **{name: each | st.just("") for name, each in REGISTER.items()}}
)
stays = st.fixed_dictionaries(
    {name: each | st.just(BLANK_STAY[name]) for name, each in STAY.items()}
)
cases = st.fixed_dictionaries(
    {"received": days(-900, 0), "issues": st.lists(one_of(*ISSUES), max_size=3, unique=True)}
)
histories = st.lists(cases, min_size=1, max_size=4)


@pytest.fixture(autouse=True)
def fixed_day(agency):
    with on(TODAY):
        yield


def with_history(values, history):
    subject = practitioner(**values)
    for case in history:
        complaint(subject, **case)
    return subject


def results(subject):
    return {card: result(score) for card, score in stored(subject).items()}


def assert_inside(filled, ranges):
    assert filled.keys() == ranges.keys()
    for card, (low, high, _) in filled.items():
        assert ranges[card][0] <= low <= high <= ranges[card][1], card


@settings(max_examples=10)
@given(people, st.lists(cases, min_size=2, max_size=4), st.data())
def test_the_order_of_entry_never_changes_a_score(values, history, data):
    with then_undone():
        shuffled = data.draw(st.permutations(history[::-1]))
        assert stored(with_history(values, history)) == stored(with_history(values, shuffled))


@settings(max_examples=15)
@given(people, histories, stays)
def test_a_receipt_sums_to_the_stored_score(values, history, stay):
    with then_undone():
        scores = stored(with_history(values, history)) | stored(episode(**stay))
    assert len(scores) >= 3
    for score in scores.values():
        lines = score["receipt"]["lines"]
        assert sum(line["points"] for line in lines) == score["score"]
        assert sum(line["points_max"] for line in lines) == score["score_max"]
        assert bool(score["receipt"]["unsettled_by"]) == (score["score"] < score["score_max"])


@settings(max_examples=12)
@given(professions, st.fixed_dictionaries(REGISTER), cases, st.permutations(list(REGISTER)))
def test_filling_in_the_register_lands_inside_the_range(profession, values, case, order):
    with then_undone():
        subject = with_history({"profession": profession, **dict.fromkeys(values, "")}, [case])
        ranges = results(subject)
        for name in order:
            change(subject, **{name: values[name]})
            assert_inside(filled := results(subject), ranges)
            ranges = filled


@settings(max_examples=8)
@given(st.fixed_dictionaries(STAY), st.permutations(list(STAY)), st.booleans())
def test_filling_in_an_episode_lands_inside_the_range_and_closes_it(values, order, still_in):
    with then_undone():
        activate_cutoffs()
        stay = episode(**BLANK_STAY, **({"discharged": None} if still_in else {}))
        ranges, known = results(stay), set()
        for name in order:
            change(stay, **{name: values[name]})
            filled = results(stay)
            # After discharge the admission value stands in for this one, so it made no range.
            if still_in or name != "creatinine_discharge" or "creatinine_admission" not in known:
                assert_inside(filled, ranges)
            ranges, known = filled, known | {name}
    assert [high - low for low, high, _ in ranges.values()] == [0, 0]


@settings(max_examples=6)
@given(
    st.lists(st.tuples(people, st.lists(cases, max_size=3)), min_size=2, max_size=4),
    st.lists(stays, min_size=2, max_size=4),
)
def test_a_subject_scores_the_same_alone_as_in_a_batch(forewarn, register, ward):
    with then_undone():
        subjects = [*(with_history(*each) for each in register), *(episode(**s) for s in ward)]
        assert_stored_is_fresh(forewarn, subjects, [*PRACTITIONER_CARDS, "pca", "charlson"])


@settings(max_examples=10)
@given(
    people,
    histories,
    st.lists(days(-30, 400), min_size=2, max_size=2).map(sorted),
    st.lists(st.integers(1, 400), min_size=1, max_size=3),
)
def test_the_sweep_keeps_stored_scores_fresh_as_days_pass(forewarn, values, history, dates, waits):
    with then_undone():
        registration = dict(zip(["registered_from", "registered_to"], dates, strict=True))
        subjects = [with_history(values | extra, history) for extra in ({}, registration)]
        day = TODAY
        for wait in waits:
            day += timedelta(wait)
            with on(day):
                tasks.sweep()
                assert_stored_is_fresh(forewarn, subjects, PRACTITIONER_CARDS)


def assert_stored_is_fresh(forewarn, subjects, cards):
    kept = {key(subject): results(subject) for subject in subjects}
    for card in cards:
        assert {k: each[card] for k, each in kept.items() if card in each} == fresh(forewarn, card)
