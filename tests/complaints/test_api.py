import pytest

from audit.models import Event
from tests.config.support import (
    NOT_CHOICES,
    NOT_IDENTIFIERS,
    NOT_PAST_DATES,
    NOT_TEXT,
    each_of,
    misjudged,
    nothing_written,
    results,
    send,
)
from tests.helpers import days_ago, practitioner

ANN = {"registration_number": "007", "issues": ["honesty", "treatment"]}
BOB = {"registration_number": "2026/1.a", "issues": ["procedures"]}

BAD_VALUES = [
    *each_of("reference", [value for value in NOT_IDENTIFIERS if value]),
    *each_of("received", [None, ""], NOT_PAST_DATES),
    *each_of("closed", ["2000-01-01", "2999-01-01"]),
    *each_of("summary", ["x" * 20_001], NOT_TEXT),
    *each_of("restricted", ["perhaps", None, [], 2]),
    *each_of("named_staff", ["ann", None, ["nobody"], [None]], [[value] for value in NOT_TEXT]),
    *each_of("respondents", [None, "007", ANN, ["007"], [None], [[]], [{}], [ANN, ANN]]),
    ("respondents", [{"registration_number": None}] * 2),
    ("respondents", [ANN] * 101),
    ("restriced", True),
    *(("status", "closed"), ("urgent", True), ("acknowledged", "2024-01-01")),
    *each_of("concerns", ["crime", ["none"], [None]], [[value] for value in NOT_CHOICES]),
    *each_of("assignee", ["nobody", 10**30], NOT_TEXT),
    *each_of("channel", NOT_CHOICES),
    *each_of("complainant_kind", NOT_CHOICES),
    *each_of("complainant_email", ["nobody"], NOT_TEXT),
    *each_of("patient_name", ["x" * 201], NOT_TEXT),
    *each_of("patient_born", ["9999-12-31"], NOT_PAST_DATES),
]

BAD_RESPONDENT_VALUES = [
    *each_of("registration_number", ["7", 7, 10**30, "x" * 5_000], NOT_TEXT),
    *each_of("issues", ["treatment", None, {"treatment": 1}, ["treatment;honesty"], [None]]),
    *each_of("issues", [[value] for value in NOT_CHOICES]),
    *each_of("notified", ["2000-01-01"], NOT_PAST_DATES),
    *each_of("excluded", NOT_CHOICES),
    *(("outcome", "wizard"), ("issue", "treatment")),
]


@pytest.fixture
def supervisor(api):
    for each in [ANN, BOB]:
        practitioner(registration_number=each["registration_number"])
    return api("supervisor")


def body(*respondents, **values):
    return {"reference": "C1", "received": str(days_ago(3)), "respondents": respondents} | values


def lodge(client, *respondents, **values):
    return send(client, "POST", "complaints/", body(*respondents, **values))


def named(response):
    rows = response.json()["respondents"]
    return [{key: row[key] for key in ["registration_number", "issues"]} for row in rows]


def test_a_complaint_is_stored_audited_and_flags_each_practitioner(supervisor):
    unidentified = {"registration_number": None, "issues": ["unknown"]}
    response = lodge(supervisor, ANN, BOB, unidentified, summary="Twice.\nIn May.")
    assert response.status_code == 201
    assert named(response) == [ANN, BOB, unidentified]
    assert response.json()["summary"] == "Twice.\nIn May."
    assert results(supervisor, "complaints/") == [response.json()]
    assert Event.objects.get(verb="complaint.lodged").actor == supervisor.user.username
    flags = [
        (f["subject"], f["card"], f["tier"], f["status"]) for f in results(supervisor, "flags/")
    ]
    assert sorted(flags) == [(number, "prone", "letter", "open") for number in ["007", "2026/1.a"]]


def test_a_complaint_without_a_reference_is_given_one_of_its_own(supervisor):
    bare = {"received": str(days_ago(0)), "respondents": [ANN | {"issues": []}]}
    first, second = (send(supervisor, "POST", "complaints/", bare) for _ in range(2))
    assert first.json()["reference"] != second.json()["reference"]
    assert supervisor.get(f"/api/v1/complaints/{first.json()['reference']}/").json() == first.json()
    assert named(first) == [ANN | {"issues": ["unknown"]}]


@pytest.mark.parametrize("reference", ["0012", "2026/0412", "1.2.json"])
def test_a_reference_is_kept_as_written_and_a_repeat_is_a_409(supervisor, reference):
    lodge(supervisor, ANN, reference=reference)
    with nothing_written():
        assert lodge(supervisor, BOB, reference=reference).status_code == 409
    assert named(supervisor.get(f"/api/v1/complaints/{reference}/")) == [ANN]


def test_today_is_the_agencys_day_and_tomorrow_is_the_future(supervisor, time_machine):
    time_machine.move_to("2024-03-01 14:30+00:00")  # 01:30 on the 2nd in Melbourne
    assert lodge(supervisor, ANN, received="2024-03-03").status_code == 400
    assert lodge(supervisor, ANN, received="2024-03-02").status_code == 201


def test_a_change_adds_or_changes_the_respondents_it_lists_and_leaves_the_rest(supervisor):
    lodge(supervisor, ANN)
    assert named(send(supervisor, "PATCH", "complaints/C1/", {"respondents": [BOB]})) == [ANN, BOB]
    wrong = {"registration_number": "007", "excluded": "misattributed", "reason": "A namesake."}
    exclusion = {"respondents": [wrong]}
    changed = send(supervisor, "PATCH", "complaints/C1/", exclusion)
    assert named(changed) == [ANN, BOB]
    assert [row["excluded"] for row in changed.json()["respondents"]] == ["misattributed", ""]
    assert [s["card"] for s in results(supervisor, "practitioners/007/scores/")] == ["prone-hp"]


def test_an_officer_can_neither_lodge_an_exclusion_nor_lift_one(supervisor, api):
    officer, excluded = api("officer"), ANN | {"excluded": "vexatious", "reason": "The tenth."}
    lodge(supervisor, excluded)
    with nothing_written():
        lodged = lodge(officer, excluded, reference="C2")
        lifted = send(officer, "PATCH", "complaints/C1/", {"respondents": [ANN | {"excluded": ""}]})
    assert (lodged.status_code, lifted.status_code) == (403, 403)


def test_the_date_received_cannot_move_past_a_notice(supervisor):
    lodge(supervisor, ANN | {"notified": str(days_ago(2))})
    with nothing_written():
        response = send(supervisor, "PATCH", "complaints/C1/", {"received": str(days_ago(1))})
    assert (response.status_code, "notified" in response.text) == (400, True)


def test_filters_narrow_complaints_and_flags(supervisor):
    lodge(supervisor, ANN, BOB), lodge(supervisor, BOB, reference="C2")
    for path, key, query, expected in [
        ("complaints/", "reference", {"practitioner": "007"}, ["C1"]),
        ("complaints/", "reference", {"reference": "C2"}, ["C2"]),
        ("flags/", "subject", {"subject": "007"}, ["007"]),
        ("flags/", "subject", {"subject": "7"}, []),
        ("flags/", "subject", {"tier": "cme", "status": "open"}, ["2026/1.a"]),
        ("flags/", "subject", {"status": "dismissed"}, []),
    ]:
        assert [row[key] for row in results(supervisor, path, **query)] == expected, query


def test_missing_required_fields_are_all_named(supervisor):
    assert set(send(supervisor, "POST", "complaints/", {}).json()) == {"received", "respondents"}


def test_a_bad_value_in_a_new_complaint_is_refused_by_field(supervisor):
    bad = [*BAD_VALUES, ("respondents", [])]
    assert misjudged(supervisor, "POST", "complaints/", body(ANN), bad) == []


def test_a_bad_value_in_a_change_is_refused_by_field(supervisor):
    lodge(supervisor, ANN)
    assert misjudged(supervisor, "PATCH", "complaints/C1/", {}, BAD_VALUES) == []


def test_one_bad_respondent_refuses_the_whole_complaint_and_names_the_field(supervisor):
    supervisor.raise_request_exception = False
    with nothing_written():
        answers = [(f, v, lodge(supervisor, ANN, BOB | {f: v})) for f, v in BAD_RESPONDENT_VALUES]
    wrong = [
        (field, ascii(value)[:60], response.status_code)
        for field, value, response in answers
        if response.status_code != 400 or field not in response.text
    ]
    assert wrong == []
