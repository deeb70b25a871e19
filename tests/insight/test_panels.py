"""The course of a score, its issues, and the statement on sex, age and training."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interventions.insight.course import chart_of
from interventions.models import Intervention
from interventions.vocabulary import State
from practitioners.services import declare_conflict
from scoring import cards
from scoring.engine import tiers
from scoring.engine.demographics import counterfactuals, label
from scoring.engine.receipt import receipt
from tests.helpers import complaint, days_ago, practitioner
from tests.scoring.support import change_part, merge, on


def explained(client, subject):
    return client.get(f"/api/v1/explanations/{subject.registration_number}/").json()


def steps(client, subject):
    return [tuple(step.values()) for step in explained(client, subject)["course"]["steps"]]


@on("2025-06-01")
def test_the_course_follows_complaints_birthdays_and_windows_before_anything_was_stored(api):
    pharmacist = practitioner(profession="pharmacist", specialty="", birth_date="1964-03-15")
    complaint(pharmacist, received=days_ago(0).replace(2022, 5, 10), issues=["substance_use"])
    assert steps(api("officer"), pharmacist) == [
        ("2022-04-10", 14, 14, ""),
        ("2022-05-10", 39, 40, "letter"),
        ("2024-03-15", 37, 38, "letter"),  # turns 60
        ("2024-05-10", 27, 28, ""),  # the complaint leaves its window
        ("2025-06-01", 27, 28, ""),
    ]


def test_the_chart_has_its_thresholds_marks_table_and_picture(pages):
    browser, doctor = pages("supervisor"), practitioner(sex="")
    assert chart_of(browser.user, doctor) is None
    complaint(doctor, received=days_ago(300))
    complaint(doctor, received=days_ago(200))
    Intervention.objects.create(
        practitioner=doctor, tier="letter", state=State.values[0], started_by=browser.user
    )
    chart = chart_of(browser.user, doctor)
    assert chart.rows == [(days_ago(300), 2, 4), (days_ago(200), 5, 7), (days_ago(0), 5, 7)]
    assert chart.levels == ((3, "Letter"), (5, "CME"), (12, "Referral"))
    assert {marks.name: marks.days for marks in chart.marks} == {
        "Complaint": (days_ago(300), days_ago(200)),
        "Letter": (days_ago(0),),
    }
    address = f"/practitioners/{doctor.pk}/course.svg"
    page = browser.get(doctor.get_absolute_url()).text
    assert address in page
    assert "Interventions started: Letter on" in page
    assert "High end" in browser.get(address).text


def test_issues_are_those_that_count_and_a_merged_persons_complaint_counts_once(api):
    doctor, duplicate = practitioner(), practitioner()
    complaint(doctor, received=days_ago(1000), issues=["honesty", "treatment"])
    complaint(doctor, duplicate, received=days_ago(10), issues=["treatment"])
    change_part(complaint(doctor, issues=["procedures"]), doctor, excluded="vexatious")
    merge(duplicate, doctor)
    assert [tuple(row.values()) for row in explained(api("officer"), doctor)["issues"]] == [
        ("treatment", 2, 1, 1, str(days_ago(10))),
        ("honesty", 1, 1, 0, str(days_ago(1000))),
    ]


def test_a_hidden_case_withholds_what_it_would_explain(api, pages):
    script, browser, doctor = api("officer"), pages("officer"), practitioner()
    complaint(doctor, received=days_ago(900))
    secret = complaint(doctor, received=days_ago(9), restricted=True, issues=["honesty"])
    assert set(explained(script, doctor).values()) == {None}
    assert "Honesty" not in browser.get(doctor.get_absolute_url()).text
    assert browser.get(f"/practitioners/{doctor.pk}/course.svg").status_code == 404
    assert explained(api("auditor"), doctor)["course"]

    change_part(secret, doctor, excluded="vexatious")
    once_counted = explained(script, doctor)
    assert (once_counted["course"], len(once_counted["issues"])) == (None, 1)


def test_a_conflict_leaves_no_chart(user):
    officer, doctor = user("officer"), practitioner()
    complaint(doctor, received=days_ago(9))
    assert chart_of(officer, doctor)
    declare_conflict(actor=officer, practitioner_id=doctor.pk, reason="A cousin.")
    assert chart_of(officer, doctor) is None


def test_a_male_gps_first_complaint_is_said_to_rest_on_sex(api, pages):
    man, surgeon = practitioner(), practitioner(specialty="plastic_surgery")
    complaint(man, surgeon)
    page = pages("supervisor").get(man.get_absolute_url()).text
    assert "Tier rests on sex" in page
    assert "who is female, with the same record otherwise, would score 2, which is no tier" in page
    assert explained(api("officer"), surgeon)["rests_on"] is None


def pharmacist(**facts):
    usual = {"sex": "male", "age": 52, "training": "international", "issues_2y": []}
    one_complaint = {"complaints": 1, "complaints_2y": 1}
    return {"registered": "yes", "profession": "pharmacist"} | one_complaint | usual | facts


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"training": "domestic"}, "Tier rests on sex or age"),
        (
            {"sex": "female", "age": 70, "issues_2y": ["treatment"]},
            "Tier rests on country of training",
        ),
        ({}, "Tier rests on sex and age together"),
        ({"complaints": 3, "sex": "female", "training": "domestic"}, ""),
        ({"complaints_2y": 0}, ""),
    ],
)
def test_the_label_names_the_fewest_traits_that_are_enough(facts, expected):
    assert label(counterfactuals(cards.published("prone-pharm"), pharmacist(**facts))) == expected


@settings(max_examples=25)
@given(
    sex=st.sampled_from(["female", "male", "other", None]),
    age=st.integers(22, 80),
    training=st.sampled_from(["domestic", "international", None]),
    complaints=st.integers(1, 6),
    issues_2y=st.lists(st.sampled_from(["honesty", "mental_health", "treatment"]), unique=True),
)
def test_the_statement_reaches_the_tier_of_the_least_scored_person(**facts):
    card, values = cards.published("prone-pharm"), pharmacist(**facts)
    least = receipt(card, values | {"sex": "female", "age": 65, "training": "domestic"})
    found = [each.tier for each in counterfactuals(card, values)]
    own = receipt(card, values).tier
    assert own not in found
    assert min([own, *found], key=tiers.rank) == least.tier
