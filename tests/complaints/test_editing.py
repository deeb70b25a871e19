"""Of two people editing one record, the later is shown the other's change and loses nothing."""

import pytest

from tests.complaints.support import Form, call, step
from tests.config.support import nothing_written
from tests.helpers import complaint, practitioner


@pytest.fixture
def both(case, sue, member):
    def open_twice(name):
        name = name.format(respondent=case.respondents.get().pk)
        return [Form.at(client, f"{case.get_absolute_url()}{name}/") for client in [sue, sam]]

    sam = member("supervisor", "sam")
    return open_twice


@pytest.mark.parametrize(
    ("name", "first", "second", "shown"),
    [
        ("edit", {"summary": "<b>Hers"}, {"patient_name": "Min"}, "happened is now “<b>Hers”"),
        ("edit", {"summary": "Hers"}, {"summary": "His"}, "“Hers”. You changed it too"),
        ("edit", {"confidential": "on"}, {"channel": "post"}, "is now “yes”"),
        (
            "respondents/{respondent}",
            {"primary_issue": "fees_servicing"},
            {"outcome": "resolved", "other_issues": ["honesty"]},
            "Primary issue is now “Fees or servicing”",
        ),
        ("screen", {"concerns": ["crime"]}, {"concerns": ["impairment"]}, "“Violence or another"),
    ],
)
def test_the_later_gets_both_sets_of_changes(both, name, first, second, shown):
    hers, his = both(name)
    assert not hers.submit(**first).has_errors
    with nothing_written():
        again = his.submit(**second)
    assert shown in again.text
    assert not again.submit().has_errors
    assert (first | second).items() <= Form.at(his.client, his.address).values.items()


def test_an_assignment_and_a_change_of_access_are_not_overwritten(both, case, olive):
    hers, his = both("assign")
    hers.submit(assignee=olive.user.pk)
    with nothing_written():
        assert "is now “olive" in his.submit(assignee=his.client.user.pk).text
    hers, his = both("access")
    staff = [hers.client.user.pk, his.client.user.pk]
    hers.submit(restricted="on", named_staff=staff)
    with nothing_written():
        again = his.submit(restricted="on", named_staff=[staff[1], olive.user.pk])
    assert "sue (supervisor)" in again.text.partition("is now")[2].partition("”")[0]
    again.submit()
    assert sorted(map(str, case.named_staff.all())) == ["olive", "sam"]


def test_a_second_click_and_a_browsers_line_breaks_change_nothing(both, case):
    form, _ = both("edit")
    form.fill({"summary": "Rude.\r\nAnd late.", "patient_name": "Min"}).submit()
    assert case.entries.latest("pk").title == "Changed: patient name"
    with nothing_written():
        assert not form.submit().has_errors


def test_a_change_made_during_a_correction_is_still_shown(both):
    hers, his = both("edit")
    mistaken = his.submit(complainant_email="nobody")
    hers.submit(patient_name="Min")
    assert "is now “Min”" in mistaken.submit(complainant_email="zoe@example.org").text


def test_if_match_refuses_a_stale_change_and_gives_the_current_record(case, olive, sue):
    def patch(tag):
        return olive.patch("/api/v1/complaints/C1/", {"summary": tag}, headers={"If-Match": tag})

    stale = olive.get("/api/v1/complaints/C1/")["ETag"]
    call(sue, case, respondents=[{"registration_number": "D1", "outcome": "resolved"}])
    with nothing_written():
        refused = patch(stale)
        assert (refused.status_code, patch("rubbish").status_code) == (412, 412)
    assert refused.json()["current"]["respondents"][0]["outcome"] == "resolved"
    saved = patch(refused["ETag"])
    assert (saved.status_code, patch(f"W/{saved['ETag']}").status_code) == (200, 200)


def test_what_the_api_gives_can_be_sent_back_unchanged(case, olive):
    with nothing_written():
        assert call(olive, case, **olive.get("/api/v1/complaints/C1/").json()).status_code == 200


def test_closing_does_not_overwrite_an_outcome_that_a_colleague_has_just_recorded(pages, api):
    doctor = practitioner()
    case = complaint(doctor, concerns=[])
    page = Form.at(pages("officer"), f"{case.get_absolute_url()}close/")
    theirs = {"registration_number": doctor.registration_number, "outcome": "substantiated"}
    assert call(api("officer"), case, respondents=[theirs]).status_code == 200

    again = page.submit(**{f"outcome_{case.respondents.get().pk}": "resolved"})

    assert "is now “Substantiated”" in again.text
    assert case.respondents.get().outcome == "substantiated"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("note", {"text": "Rang the clinic."}),
        ("extend", {"clock": "close", "working_days": 5, "reason": "Records are late."}),
    ],
)
def test_a_second_click_takes_no_second_step(pages, name, values):
    case, officer = complaint(practitioner()), pages("officer")
    before = case.entries.count()
    assert [step(officer, case, name, **values).has_errors for _ in "12"] == [False, False]
    assert case.entries.count() == before + 1


def test_correcting_a_grave_issue_away_leaves_the_case_urgent_until_a_supervisor_screens_it(api):
    doctor = practitioner()
    case = complaint(doctor, issues=["sexual_boundaries"])
    mild = [{"registration_number": doctor.registration_number, "issues": ["treatment"]}]
    assert call(api("officer"), case, respondents=mild, concerns=[]).json()["urgent"]
    assert not call(api("supervisor"), case, concerns=[]).json()["urgent"]
