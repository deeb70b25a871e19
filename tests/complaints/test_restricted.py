"""A restricted case is for its named staff and auditors, and every supervisor until then."""

import re

import pytest

from complaints.models import Complaint
from exchange.exports.services import export
from interventions.models import Flag
from tests.config.support import nothing_written, results, send, text_of
from tests.helpers import complaint, days_ago, practitioner

REFERENCE, SUMMARY, ISSUE = "HUSH-1", "A whispered matter", "sexual_boundaries"
STAFF = {
    "olive": "officer",
    "oscar": "officer",
    "sue": "supervisor",
    "sam": "supervisor",
    "audrey": "auditor",
}
NAMED = ["olive", "sue"]
# Who is named, who looks, and whether they may see it.
SIGHT = [
    ([], "oscar", False),
    ([], "sam", True),
    (NAMED, "sam", False),
    (NAMED, "olive", True),
    (NAMED, "audrey", True),
]
for_each_viewer = pytest.mark.parametrize(("named", "name", "sees"), SIGHT, ids=str)


@pytest.fixture
def staff(api):
    """Each has one client, for pages and for the API."""
    clients = {name: api(role, name=name) for name, role in STAFF.items()}
    for client in clients.values():
        client.force_login(client.user)
    return clients


@pytest.fixture
def doctor(agency):
    """Scores 4 (letter) on an ordinary complaint, and 7 (CME) with the restricted one."""
    doctor = practitioner(registration_number="D1", name="Zebedee Quill")
    complaint(doctor, reference="PLAIN-1", received=days_ago(40), concerns=[])
    secret = {"reference": REFERENCE, "summary": SUMMARY, "issues": [ISSUE]}
    complaint(doctor, received=days_ago(9), restricted=True, **secret)
    return doctor


def change(client, **values):
    return send(client, "PATCH", f"complaints/{REFERENCE}/", values)


@pytest.fixture
def viewer(doctor, staff, named, name):
    assert change(staff["sue"], named_staff=named).status_code == 200
    return staff[name]


def page_of(reference):
    return Complaint.objects.get(reference=reference).get_absolute_url()


@for_each_viewer
def test_the_case_is_absent_from_every_list_page_and_export(doctor, viewer, sees):
    addresses = [
        doctor.get_absolute_url(),
        *("/complaints/all/", "/complaints/open/?practitioner=D1", "/search/?search=whispered"),
        *("/api/v1/complaints/", "/api/v1/complaints/?practitioner=D1"),
        f"/api/v1/complaints/?reference={REFERENCE}",
    ]
    for address in addresses:
        assert (REFERENCE in text_of(viewer.get(address))) == sees, address
    for address in [page_of(REFERENCE), f"/api/v1/complaints/{REFERENCE}/"]:
        assert (SUMMARY in viewer.get(address).text) == sees, address
    assert "PLAIN-1" in viewer.get("/complaints/all/").text
    if viewer.user.roles == ["supervisor"]:
        exported = str(list(export(actor=viewer.user, kind="complaints")))
        assert ("PLAIN-1" in exported, REFERENCE in exported) == (True, sees)
        assert ("cme" in str(list(export(actor=viewer.user, kind="flags")))) == sees
        assert viewer.get("/exports/audit.csv").status_code == 403


@for_each_viewer
def test_its_score_shows_total_and_tier_and_nothing_of_why(doctor, viewer, sees):
    scores = results(viewer, "practitioners/D1/scores/")
    assert (scores[0]["card"], scores[0]["score"], scores[0]["tier"]) == ("prone", 7, "cme")
    assert {s[key] is not None for s in scores for key in ["receipt", "since", "cause"]} == {sees}

    own_page, plain_case = (
        text_of(viewer.get(address)) for address in [doctor.get_absolute_url(), page_of("PLAIN-1")]
    )
    for text in [own_page, plain_case]:
        assert re.search(r"\b7 PRONE\b.* CME\b", text)
        assert ("Complaint number" in text) == sees
    for telltale in ["Sexual boundaries", "Score history", "Complaint lodged"]:
        assert (telltale in own_page) == sees, telltale


@for_each_viewer
def test_its_flag_goes_only_to_those_who_may_see_it(doctor, viewer, sees):
    flag = Flag.objects.get()
    for query in [{}, {"subject": "D1"}, {"tier": "cme"}]:
        assert len(results(viewer, "flags/", **query)) == sees
    for address in [flag.get_absolute_url(), f"/api/v1/flags/{flag.pk}/"]:
        assert viewer.get(address).status_code == (200 if sees else 404)
    for address in ["/queues/", "/queues/cme/", doctor.get_absolute_url(), page_of("PLAIN-1")]:
        assert (f'"{flag.get_absolute_url()}"' in viewer.get(address).text) == sees, address
    assert re.search(r"CME (\d+) ", text_of(viewer.get("/queues/letter/")))[1] == str(int(sees))


def test_a_hidden_case_answers_as_one_that_does_not_exist(doctor, staff):
    change(staff["sue"], named_staff=NAMED)
    sam, flag = staff["sam"], Flag.objects.get()
    decision = {"revision": flag.revision, "outcome": "dismissed", "reason": "Unseen."}
    hidden, absent = (sam.get(f"/api/v1/complaints/{key}/") for key in [REFERENCE, "NONE"])
    assert (hidden.status_code, hidden.json()) == (404, absent.json())
    assert text_of(sam.get(page_of(REFERENCE))) == text_of(sam.get("/complaints/999999/"))
    with nothing_written():
        attempts = [
            change(sam, named_staff=["sam"]),
            change(sam, restricted=False),
            send(sam, "POST", f"flags/{flag.pk}/decisions/", decision),
            sam.post(flag.get_absolute_url(), decision, format="multipart"),
        ]
    assert [response.status_code for response in attempts] == [404] * 4


def test_a_named_officer_may_work_the_case_but_not_say_who_sees_it(doctor, staff):
    change(staff["sue"], named_staff=NAMED)
    with nothing_written():
        assert change(staff["olive"], restricted=False).status_code == 403
        assert change(staff["olive"], named_staff=[*NAMED, "oscar"]).status_code == 403
    assert change(staff["olive"], summary="Corrected.").status_code == 200


@pytest.mark.parametrize("named", [["olive"], ["sue", "audrey"], ["sue", "nobody"]], ids=str)
def test_those_named_are_case_staff_with_a_supervisor_to_decide_its_flags(doctor, staff, named):
    with nothing_written():
        response = change(staff["sue"], named_staff=named)
    assert (response.status_code, list(response.json())) == (400, ["named_staff"])


def test_naming_nobody_again_returns_the_case_to_every_supervisor(doctor, staff):
    change(staff["sue"], named_staff=NAMED), change(staff["sue"], named_staff=[])
    seen = {
        name: REFERENCE in staff[name].get("/complaints/all/").text for name in ["sam", "olive"]
    }
    assert seen == {"sam": True, "olive": False}


def test_lifting_the_restriction_shows_the_case_its_receipt_and_its_flag(doctor, staff):
    change(staff["sue"], named_staff=NAMED)
    assert change(staff["sue"], restricted=False).json()["named_staff"] == []
    oscar = staff["oscar"]
    assert (len(results(oscar, "complaints/")), len(results(oscar, "flags/"))) == (2, 1)
    assert results(oscar, "practitioners/D1/scores/")[0]["receipt"]


def test_two_cases_with_different_staff_leave_the_flag_with_someone_and_leak_nothing(doctor, staff):
    change(staff["sue"], named_staff=["sue"])
    complaint(doctor, reference="HUSH-2", restricted=True, named_staff=[staff["sam"].user])
    flag = Flag.objects.get()
    exclusion = [{"registration_number": "D1", "excluded": "duplicate", "reason": "Twice."}]
    send(staff["sam"], "PATCH", "complaints/PLAIN-1/", {"respondents": exclusion})
    send(staff["sam"], "PATCH", "complaints/HUSH-2/", {"respondents": exclusion})
    assert Flag.objects.get().held_because

    page = staff["sue"].get(flag.get_absolute_url())
    assert page.status_code == 200
    assert "HUSH-2" not in page.text
    # The excluded case feeds the receipt no longer, but the past would still give it away.
    score = results(staff["sue"], "practitioners/D1/scores/")[0]
    assert (bool(score["receipt"]), score["since"], score["cause"]) == (True, None, None)
    assert "excluded" not in page.text + staff["sue"].get("/api/v1/flags/").text


def test_other_practitioners_are_untouched_by_it(doctor, staff):
    complaint(practitioner(registration_number="D2"))
    complaint(None, restricted=True)
    assert [flag["subject"] for flag in results(staff["oscar"], "flags/")] == ["D2"]
    assert results(staff["oscar"], "practitioners/D2/scores/")[0]["receipt"]
