"""What keeps a case from being lost, doubled or slipped past a supervisor."""

import time_machine
from django.test import Client

from complaints.models import Complaint
from tests.complaints.support import call, notices, step
from tests.helpers import complaint, days_ago, practitioner

LONG_NOTE = "The clinic says that the records were lost in <the flood>."


def clocks_of(client, case):
    return {
        c["name"]: c for c in client.get(f"/api/v1/complaints/{case}/clocks/").json()["results"]
    }


def test_a_reopened_case_has_its_whole_time_to_close_and_no_other_clock(api):
    with time_machine.travel("2026-03-02 12:00 +1100"):
        officer = api("officer")
        case = complaint(
            practitioner(), received="2024-01-08", closed="2024-02-01", complainant_name="Zoe"
        )
        assert clocks_of(officer, case)["acknowledge"]["met"] is None
        call(officer, case, "status", status="assessing", reason="New evidence.")
        running = {n: c["due"] for n, c in clocks_of(officer, case).items() if c["running"]}
    assert running == {"close": "2026-09-02"}
    assert str(case.due) == "2026-09-02"


def test_an_urgent_case_cannot_slip_past_the_supervisors(api):
    officer, supervisor = api("officer"), api("supervisor")
    doctor = practitioner(registration_number="D1")
    case = complaint(doctor, closed=days_ago(0))
    outcome = [{"registration_number": "D1", "outcome": "resolved"}]
    call(officer, case, concerns=["ongoing_risk"], respondents=outcome)
    call(officer, case, "status", status="assessing", reason="New evidence.")
    assert notices(supervisor) == ["An urgent case needs a supervisor."] * 2
    assert "a supervisor closes it" in call(officer, case, "status", status="closed").text
    assert call(supervisor, case, "status", status="closed").json()["status"] == "closed"


def test_a_repeated_idempotency_key_lodges_nothing(api):
    officer = api("officer")
    body = {"received": str(days_ago(0)), "respondents": [{"registration_number": None}]}
    first, again, other = (
        officer.post("/api/v1/complaints/", body, headers={"Idempotency-Key": key}) for key in "aab"
    )
    assert [first.status_code, again.status_code, other.status_code] == [201, 409, 201]
    assert first.json()["reference"] in again.text
    assert Complaint.objects.count() == 2


def test_a_second_click_on_a_status_is_no_error(pages):
    case, officer = complaint(practitioner()), pages("officer")
    assert [step(officer, case, "move", status="assessing").has_errors for _ in "12"] == [False] * 2


def test_a_refused_note_is_shown_to_be_copied(pages):
    case = complaint(practitioner(), restricted=True)
    for client, status in [(Client(), 403), (pages("officer"), 404)]:
        page = client.post(f"{case.get_absolute_url()}note/", {"text": LONG_NOTE})
        assert page.status_code == status
        assert "lost in &lt;the flood&gt;" in page.text


def test_the_api_gives_a_cases_score_changes_and_what_moved_them(api):
    doctor = practitioner()
    complaint(doctor, received=days_ago(30))
    case = complaint(doctor)
    (change,) = api("officer").get(f"/api/v1/complaints/{case}/scores/").json()["results"]
    assert change["scores"][0]["score"] == 7
    assert change["moved"] == {"Complaint number": 1, "Gap between the latest two complaints": 2}
