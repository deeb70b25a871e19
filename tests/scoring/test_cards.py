"""The published cards' points, at their extremes and at the edges of their levels."""

import pytest

from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import activate_cutoffs, listed, result, stored

pytestmark = pytest.mark.usefixtures("agency")

EVERY_CONDITION = "I21 I50 I70 G45 F00 J44 M05 K25 K72.1 E11.2 G81 N18 C78 B20".split()  # noqa: SIM905
PHARM_ISSUES = [
    *("mental_health", "compliance_conditions", "fees_servicing"),
    *("procedures", "honesty", "treatment"),
]


def born(age):
    return str(days_ago(365 * age + 180))


def test_the_cards_state_their_published_maxima():
    maxima = {card["card"]: card["maximum"] for card in listed("scorecards")}
    del maxima["prone-hp"]  # its bounds add up to more than the paper's scale
    assert maxima == {"prone": 21, "prone-pharm": 98, "pca": 81, "charlson": 29}


def test_prone_follows_the_complaint_number_up_to_21():
    surgeon = practitioner(specialty="plastic_surgery")
    scores = []
    for _ in range(11):
        complaint(surgeon)
        scores.append(stored(surgeon)["prone"]["score"])
    assert scores == [8, *(10 + points for points in [1, 2, 4, 5, 5, 6, 6, 7, 11, 11])]
    assert result(stored(surgeon)["prone"]) == (21, 21, "referral")


def test_a_pharmacist_reaches_98_and_each_group_of_issues_counts_once():
    pharmacist = practitioner(
        profession="pharmacist", specialty="", birth_date=born(52), training="international"
    )
    for _ in range(5):
        complaint(pharmacist, issues=PHARM_ISSUES)
    assert result(stored(pharmacist)["prone-pharm"]) == (98, 98, "referral")

    complaint(pharmacist, issues=["substance_use", "interpersonal", "sexual_boundaries"])
    assert result(stored(pharmacist)["prone-pharm"]) == (98, 98, "referral")


def test_an_episode_reaches_81_on_pca_and_29_on_charlson():
    activate_cutoffs()
    stay = episode(
        admission_type="elective",
        diagnoses=[*EVERY_CONDITION, "E43", "K74", "E11.9", "C50"],
        admission_drugs=["L01BA01", "N02"],
        creatinine_discharge=100,
        imaging_cost=501,
        laboratory_cost=901,
        nursing_hours=41,
    )
    assert result(stored(stay)["pca"]) == (81, 81, "follow_up")
    assert result(stored(stay)["charlson"]) == (29, 29, "")


@pytest.mark.parametrize(
    ("values", "factor", "points"),
    [
        ({"age": 18}, "Age", (9, 9)),
        ({"age": 60}, "Age", (5, 5)),
        ({"age": 80}, "Age", (0, 0)),
        ({"age": None}, "Age", (0, 9)),
        ({"creatinine_admission": 100}, "Creatinine", (1, 1)),
        ({"creatinine_admission": 100, "discharged": None}, "Creatinine", (1, 2)),
        ({"creatinine_admission": None}, "Creatinine", (0, 9)),
        ({"creatinine_admission": 1.13, "creatinine_unit": "mg/dL"}, "Creatinine", (0, 0)),
        ({"creatinine_admission": 1.14, "creatinine_unit": "mg/dL"}, "Creatinine", (1, 1)),
        ({"leucocytes_admission": 20, "leucocytes_discharge": None}, "Leucocytes", (1, 10)),
        ({"admission_drugs": None}, "Antineoplastic", (0, 8)),
        ({"diagnoses": ["I50.0", "I500", *(f"J{n}0" for n in range(5))]}, "Number", (0, 0)),
        ({"diagnoses": [f"J{n}0" for n in range(7)]}, "Number", (6, 6)),
        ({"diagnoses": None}, "Malnutrition", (0, 4)),
    ],
)
def test_pca_levels_start_where_the_paper_says(values, factor, points):
    lines = stored(episode(**values))["pca"]["receipt"]["lines"]
    (line,) = (line for line in lines if line["factor"].startswith(factor))
    assert (line["points"], line["points_max"]) == points


@pytest.mark.parametrize(
    ("diagnoses", "points"), [(["I21.1", "I21.2"], (1, 1)), (["C7A8"], (0, 0)), (None, (0, 29))]
)
def test_charlson_counts_a_line_once_and_reads_ranges_as_numbers(diagnoses, points):
    assert result(stored(episode(diagnoses=diagnoses))["charlson"]) == (*points, "")


def test_a_card_scores_only_those_to_whom_it_applies():
    doctor, other = practitioner(), practitioner(profession="other", specialty="")
    assert list(stored(doctor)) == ["prone-hp"]

    complaint(doctor, other)
    assert list(stored(doctor)) == ["prone", "prone-hp"]
    assert stored(other) == {}
    assert list(stored(episode(age=17))) == ["charlson"]
