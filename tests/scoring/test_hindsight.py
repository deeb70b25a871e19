"""A score on a past day, as it was known then and as it is known now."""

from datetime import date

import pytest

from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from scoring.selectors import SNAPSHOTS_SHOWN
from scoring.services import rescore_due
from tests.helpers import complaint, days_ago, practitioner
from tests.scoring.support import activate, change, change_part, document, key, on


@pytest.fixture
def doctor(agency):
    """Entered on 1 March 2024, and scored 4 from a complaint on the 10th."""
    with on("2024-03-01"):
        doctor = practitioner(birth_date="1980-12-15")
    with on("2024-03-10"):
        doctor.first = complaint(doctor)
    return doctor


@pytest.fixture
def past(api, doctor):
    client = api("officer")

    def look(day):
        found = client.get(f"/api/v1/past-scores/{key(doctor)}/", {"day": day}).json()
        for side in ["then", "now"]:
            found[side] = next((s["score"] for s in found[side] if s["card"] == "prone"), None)
        found["why"] = {each["reason"]: each["complaints"] for each in found["differences"]}
        return found

    return look


def sides(found):
    return found["then"], found["now"], found["why"]


def test_a_complaint_lodged_late_is_named(doctor, past, pages):
    assert sides(past("2024-04-01")) == (4, 4, {})
    with on("2024-05-01"):
        late = complaint(doctor, received=date(2024, 3, 20))
    assert sides(past("2024-03-19")) == (4, 4, {})
    assert sides(past("2024-04-30")) == (4, 7, {"lodged_late": [late.reference]})
    assert sides(past("2024-05-01")) == (7, 7, {})
    page = pages("officer").get(f"/practitioners/{doctor.pk}/past-score/?day=2024-04-01").text
    assert "1 complaint was received by then but lodged later" in page
    assert page.count("How the PRONE score adds up") == 2


def test_an_exclusion_and_a_corrected_register_are_told_apart(doctor, past):
    with on("2024-05-01"):
        change(doctor, sex="female")
    found = past("2024-03-12")
    assert sides(found) == (4, 2, {"register": []})
    assert "Sex: male then, female now" in found["differences"][0]["text"]
    change_part(doctor.first, doctor, excluded="misattributed")
    why = {"removed": [doctor.first.reference], "register": []}
    assert sides(past("2024-03-12")) == (4, None, why)


def test_then_is_by_the_version_in_force_on_the_day(doctor, past):
    edited = document("prone")
    edited["factors"][2]["levels"][1] |= {"points": 1, "provenance": "local"}
    with on("2024-03-12"):
        activate(edited | {"risk_bands": []})
    assert sides(past("2024-03-11")) == (4, 3, {"version": []})
    assert sides(past("2024-03-12")) == (3, 3, {})


def test_a_score_that_awaited_the_nightly_pass_says_so(past):
    assert sides(past("2024-12-15")) == (4, 4, {"overdue": []})


def test_a_late_nightly_pass_is_not_taken_for_a_correction(past):
    """The complaint left the one-year window on 10 March 2025."""
    with on("2024-12-15"):
        rescore_due()
    assert sides(past("2025-03-11")) == (4, 4, {"overdue": []})
    with on("2025-03-13"):
        rescore_due()
    assert sides(past("2025-03-09")) == sides(past("2025-03-13")) == (4, 4, {})
    assert sides(past("2025-03-11")) == (4, 4, {"overdue": []})


def test_a_corrected_date_is_not_taken_for_a_late_nightly_pass(doctor, past):
    with on("2024-03-10"):
        practitioner(birth_date="1980-03-07")  # so that a pass is on record for 7 March
    for day in ["2024-12-15", "2025-03-07", "2025-03-10"]:
        with on(day):
            rescore_due()
    change_complaint(actor=OPERATOR, complaint_id=doctor.first.pk, received=date(2024, 3, 2))
    assert sides(past("2025-03-05")) == (4, 4, {"corrected": []})


def test_nothing_was_known_before_the_record_was_entered(doctor, past):
    complaint(doctor, received=date(2020, 1, 1))
    found = past("2021-01-01")
    assert (found["then"], found["now"], found["first_scored"]) == (None, 4, "2024-03-01")


def test_it_reaches_past_the_history_that_a_page_shows(doctor, past):
    for n in range(SNAPSHOTS_SHOWN + 1):
        change(doctor, location=["remote", "major_city"][n % 2])
    assert sides(past("2024-03-10")) == (4, 4, {})


def test_a_hidden_case_that_once_counted_withholds_both_sides(doctor, past):
    change_part(complaint(doctor, restricted=True), doctor, excluded="vexatious")
    found = past("2024-04-01")
    assert (found["withheld"], *sides(found)) == (True, None, None, {})


def test_a_bad_day_is_refused_with_its_cause(doctor, api, pages):
    script, browser = api("officer"), pages("officer")
    for day in ["2024-02-30", "01/02/2024", "", "0001-01-01", str(days_ago(-1))]:
        answer = script.get(f"/api/v1/past-scores/{key(doctor)}/", {"day": day})
        assert (answer.status_code, list(answer.json())) == (400, ["day"])
        assert "errorlist" in browser.get(f"/practitioners/{doctor.pk}/past-score/?day={day}").text
