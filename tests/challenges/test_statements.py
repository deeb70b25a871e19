import pytest

from audit import reads
from audit.models import Event, Verb
from core.permissions import OPERATOR
from interventions.models import Confirmation, Statement
from practitioners.services import merge
from tests.challenges.support import (
    PRIVATE,
    STATEMENTS,
    change,
    exclude,
    imported,
    issue,
    queries,
    restrict,
    text_of,
    told,
)
from tests.helpers import complaint, practitioner


def test_a_statement_explains_the_score_and_names_nobody_else(doctor, api):
    other = practitioner(registration_number="D2", name="Maria Rossi")
    told(doctor, other, reference="C1", days=90)
    told(doctor, reference="C2", issues=["honesty"])
    exclude(told(doctor, reference="C3"), doctor)
    officer = api("officer")

    issued = issue(officer)
    assert (issued.status_code, issued.data["score"]) == (201, "7 (CME)")
    text = text_of(officer.get(f"{STATEMENTS}{issued.data['id']}/pdf/").content)
    said = [
        *["Nikos Pappas", "PRONE version 1", "General practice Printed 2", "Total 7", "C1", "C2"],
        *["Honesty", "15 March 1980", "41.8% (95% interval 39.8–43.8%)", "The other 58.2% did not"],
        *["in the CME tier", "nothing is done on a score alone", "How to dispute"],
    ]
    assert [each for each in said if each not in text] == []
    assert [each for each in [*PRIVATE.values(), "Rossi", "D2", "C3"] if each in text] == []
    reads.collect()
    verbs = Event.objects.filter(subject="D1", actor=officer.user).values_list("verb", flat=True)
    assert sorted(verbs) == [Verb.FILE_DOWNLOADED, Verb.STATEMENT_ISSUED]


def test_a_range_and_a_profession_without_tiers_are_explained(api):
    practitioner(registration_number="N1", profession="midwife", specialty="", sex="")
    assert issue(api("officer"), "N1").status_code == 201
    text = text_of(bytes(Statement.objects.get().copy))
    for phrase in ["The score is a range", "Sex: not recorded", "no tiers for your profession"]:
        assert phrase in text


def test_a_second_click_makes_no_second_statement_but_a_correction_does(doctor, pages, api):
    case, browser, script = told(doctor, reference="C1"), pages("officer"), api("officer")
    address = f"/practitioners/{doctor.pk}/statement/"
    assert "The statement is issued" in browser.post(address, follow=True).text
    assert "no second one was made" in browser.post(address, follow=True).text
    assert issue(script).status_code == 200
    change(case, doctor, issues=["treatment", "procedures"])
    assert issue(script).status_code == 201
    assert Statement.objects.count() == 2


@pytest.mark.parametrize("why", ["not been told of C9", "being scored", "merged", "no score"])
def test_a_refusal_gives_its_reason_on_the_page_and_in_the_api(doctor, pages, api, request, why):
    if why == "not been told of C9":
        complaint(doctor, reference="C9")
    elif why == "being scored":
        told(doctor, reference="C1")
        request.getfixturevalue("no_worker")
        told(doctor, reference="C2")
    elif why == "merged":
        merge(actor=OPERATOR, duplicate_id=doctor.pk, kept_id=practitioner().pk, reason="Same.")
    refused = issue(api("officer"))
    assert (refused.status_code, why in refused.data["detail"]) == (409, True)
    assert why in pages("officer").post(f"/practitioners/{doctor.pk}/statement/").text
    assert not Statement.objects.exists()


def test_a_hidden_case_bars_the_statement_and_shows_nothing_of_itself(doctor, pages, api):
    case, supervisor, officer = told(doctor, reference="SECRET"), api("supervisor"), api("officer")
    pk = issue(supervisor).data["id"]
    restrict(case, supervisor.user)
    restrict(complaint(doctor, reference="SECRET2"), supervisor.user)
    browser, other = pages("supervisor"), api("supervisor")
    answers = [
        issue(officer),
        officer.get(f"{STATEMENTS}readiness/?practitioner=D1"),
        other.post(f"{STATEMENTS}confirmations/", {"practitioner": "D1", "complaints": ["C1"]}),
        browser.post(f"/practitioners/{doctor.pk}/statement/"),
    ]
    for answer in answers:
        assert "may not see all" in answer.text
        assert "SECRET" not in answer.text
    assert officer.get(STATEMENTS).data["results"] == []
    assert browser.get(f"/statements/{pk}/pdf/").status_code == 404
    assert "(PDF)" not in browser.get(doctor.get_absolute_url()).text


def test_a_supervisor_confirms_only_the_imported_complaints_that_they_saw(doctor, pages, api):
    imported(doctor, "OLD1")
    browser, script = pages("supervisor"), api("supervisor")
    address = f"/practitioners/{doctor.pk}/statement/"
    assert 'value="OLD1"' in browser.get(address).text
    assert 'value="OLD1"' not in pages("officer").get(address).text
    imported(doctor, "OLD2")
    after = browser.post(address, {"confirm": "", "complaints": ["OLD1"]}, follow=True)
    assert "has not been told of OLD2." in after.text

    lodged = complaint(doctor, reference="NEW")
    confirming = {"practitioner": "D1", "complaints": ["OLD2", "NEW", "C0"]}
    refused = script.post(f"{STATEMENTS}confirmations/", confirming)
    assert "NEW was not imported" in refused.text
    assert "is not a complaint that counts" in refused.text
    assert Confirmation.objects.count() == 1

    exclude(lodged, doctor)
    confirming["complaints"] = ["OLD1", "OLD2"]
    assert script.post(f"{STATEMENTS}confirmations/", confirming).data["obstacle"] is None
    assert issue(script).status_code == 201


def test_an_issued_statement_says_how_it_is_out_of_date(doctor, pages, api):
    first, officer = told(doctor, reference="C1", days=90), api("officer")
    address = f"{STATEMENTS}{issue(officer).data['id']}/"
    copy = officer.get(f"{address}pdf/").content
    assert officer.get(address).data["out_of_date"] == []
    change(first, doctor, issues=["honesty"])
    assert "A detail of" in officer.get(address).data["out_of_date"][0]
    told(doctor, reference="C2")
    assert "The score is now 7 (CME)." in officer.get(address).data["out_of_date"]
    exclude(first, doctor)
    changes = ["No longer counted: C1.", "Counted since: C2."]
    assert officer.get(address).data["out_of_date"] == changes
    assert " ".join(changes) in pages("auditor").get(doctor.get_absolute_url()).text
    assert officer.get(f"{address}pdf/").content == copy


def test_more_statements_cost_no_more_queries(doctor, pages, api):
    browser, script, costs = pages("officer"), api("officer"), []
    for number in range(3):
        told(doctor, reference=f"C{number}")
        issue(script)
        page = doctor.get_absolute_url()
        asked = [(browser, page), (browser, f"{page}statement/"), (script, STATEMENTS)]
        costs.append([queries(*each) for each in asked])
    assert costs[0] == costs[-1]
