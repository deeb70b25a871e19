"""What the API says about how a score came about."""

import pytest

from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import change, on, result, stored

pytestmark = pytest.mark.usefixtures("agency")


def lines(score):
    return {
        line["factor"]: (line["points"], line["points_max"], line["provenance"])
        for line in score["receipt"]["lines"]
    }


def test_a_receipt_gives_each_factor_the_risk_the_version_the_date_and_the_cause():
    doctor = practitioner()
    complaint(doctor, received=days_ago(200))
    complaint(doctor)
    score = stored(doctor)["prone"]

    assert result(score) == (6, 6, "cme")
    assert lines(score) == {
        "Complaint number": (1, 1, "printed"),
        "Gap between the latest two complaints": (1, 1, "printed"),
        "Sex": (2, 2, "printed"),
        "Specialty": (2, 2, "printed"),
    }
    assert (score["receipt"]["risk"]["scores"], score["receipt"]["risk"]["percent"]) == (
        [6, 8],
        41.8,
    )
    assert (score["version"], score["since"]) == (1, str(days_ago(0)))
    assert (score["cause"], score["leads"], score["pending"]) == ("complaint_lodged", True, False)
    assert (score["may_reach"], score["receipt"]["unsettled_by"]) == ("", [])


def test_each_cell_says_whether_it_is_printed_derived_or_bounded():
    with on("2025-01-01"):
        pharmacist = practitioner(profession="pharmacist", specialty="", birth_date="1980")
        complaint(pharmacist)
        score = stored(pharmacist)["prone-pharm"]
    assert [line for line in lines(score).values() if line[0]] == [
        (8, 8, "printed"),
        (5, 6, "bounded"),
        (15, 16, "derived"),
        (3, 3, "printed"),
    ]


def test_a_missing_input_that_may_cross_a_tier_is_named_until_it_is_filled_in():
    doctor = practitioner(sex="")
    complaint(doctor)
    score = stored(doctor)["prone"]
    assert (*result(score), score["may_reach"]) == (2, 4, "", "letter")
    assert score["receipt"]["unsettled_by"] == ["Sex: not recorded"]
    assert lines(score)["Sex"] == (0, 2, None)

    change(doctor, sex="female")
    score = stored(doctor)["prone"]
    assert (*result(score), score["may_reach"]) == (2, 2, "", "")


def test_an_unpublished_cell_that_may_cross_a_tier_is_named():
    with on("2025-01-01"):
        dentist = practitioner(profession="dentist", specialty="", sex="female", birth_date="1980")
        complaint(dentist, issues=["sexual_boundaries"])
        score = stored(dentist)["prone-hp"]
    assert (*result(score), score["may_reach"]) == (28, 31, "", "review")
    (cause,) = score["receipt"]["unsettled_by"]
    assert cause.startswith("Age: no exact points are published")
    assert (score["receipt"]["risk"]["percent"], score["receipt"]["risk"]["percent_max"]) == (
        30,
        33,
    )
    assert score["receipt"]["predictive_value"] == 91.6


def test_a_cut_off_that_is_not_set_is_named():
    stay = episode(leucocytes_discharge=8, imaging_cost=1, laboratory_cost=1, nursing_hours=1)
    score = stored(stay)["pca"]
    assert (*result(score), score["may_reach"]) == (9, 31, "", "follow_up")
    assert ["cut-off" in cause for cause in score["receipt"]["unsettled_by"]] == [True] * 3


def test_no_risk_is_given_where_none_is_published():
    score = stored(practitioner(profession="psychologist", specialty=""))["prone-hp"]
    assert 5 <= score["score"] <= 19
    assert score["receipt"]["risk"] is None


def test_old_history_has_no_tier_to_reach_and_the_receipt_says_why():
    doctor = practitioner(specialty="")
    complaint(doctor, received=days_ago(800))
    score = stored(doctor)["prone"]
    assert (*result(score), score["may_reach"]) == (2, 8, "", "")
    assert "two years" in score["receipt"]["no_tier_because"]


@pytest.mark.parametrize(
    ("age", "outside"), [(65, []), (66, ["prone"]), (75, ["prone"]), (76, ["prone", "prone-hp"])]
)
def test_a_score_outside_the_papers_population_is_given_and_marked(age, outside):
    with on("2025-07-01"):
        doctor = practitioner(birth_date=str(2025 - age))
        complaint(doctor)
        scores = stored(doctor)
    assert result(scores["prone"]) == (4, 4, "letter")
    assert [card for card in scores if scores[card]["receipt"]["outside_population"]] == outside
