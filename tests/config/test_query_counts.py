"""A page or list costs a fixed number of queries, however much it shows."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audit import reads
from complaints.models import Complaint
from complaints.services.records import change_complaint
from complaints.services.timeline import add_note
from complaints.services.workflow import link_cases
from episodes.models import Episode
from exchange.models import Import
from interventions.models import Flag
from interventions.services.decisions import decide_flag
from practitioners.models import Practitioner
from tests.helpers import complaint, days_ago

# Each includes the queries that find out who is asking.
QUERIES = {
    "/practitioners/": 4,
    "/practitioners/?search=smith": 8,
    "/practitioners/{doctor}/": 22,
    "/complaints/unassigned/": 6,
    "/complaints/all/": 6,
    "/complaints/all/?words=late": 6,
    "/search/?search=late": 9,
    "/search/?search=smiht": 11,
    "/notices/": 5,
    "/complaints/{case}/": 16,
    "/complaints/lodge/?practitioner={doctor}": 8,
    "/episodes/": 4,
    "/episodes/{stay}/": 12,
    "/queues/": 7,
    "/queues/follow_up/": 7,
    "/flags/{flag}/": 22,
    "/queues/letter/accept/": 6,
    "/interventions/": 6,
    "/api/v1/interventions/": 3,
    "/exports/practitioners.csv": 4,
    "/exports/complaints.csv": 4,
    "/exports/cases.csv": 5,
    "/exports/episodes.csv": 4,
    "/exports/flags.csv": 6,
    "/exports/interventions.csv": 4,
    "/api/v1/exports/audit.xlsx": 4,
    "/scorecards/": 5,
    "/scorecards/prone/": 11,
    "/studies/": 4,
    "/audit/": 4,
    "/imports/": 4,
    "/imports/{import}/": 5,
    "/imports/mappings/": 4,
    "/users/": 4,
    "/users/{user}/": 5,
    "/api/v1/users/": 3,
    "/api/v1/imports/": 3,
    "/api/v1/imports/{import}/": 4,
    "/api/v1/imports/mappings/": 3,
    "/api/v1/search/?search=late": 8,
    "/api/v1/complaints/C0/timeline/": 6,
    "/api/v1/practitioners/": 3,
    "/api/v1/practitioners/?search=smith": 6,
    "/api/v1/practitioners/D0/scores/": 8,
    "/api/v1/complaints/": 5,
    "/api/v1/episodes/": 3,
    "/api/v1/episodes/E0/scores/": 7,
    "/api/v1/flags/": 9,
    "/api/v1/scorecards/": 3,
    "/api/v1/studies/": 3,
    "/api/v1/audit/": 3,
}


def count(client, address):
    reads.collect()  # or the audit pages would store the views before them
    with CaptureQueriesContext(connection) as queries:
        response = client.get(address)
        assert (response.status_code, bool(response.getvalue())) == (200, True), address
    return len(queries)


def test_query_counts_are_pinned_and_do_not_grow_with_the_data(grow, pages, api):
    roles = ["supervisor", "coordinator", "auditor"]
    browser, script = pages(*roles), api(*roles)
    importers = pages("administrator"), api("administrator")

    def client_for(address):
        administering = "/imports/" in address or "/users/" in address
        return (importers if administering else (browser, script))["/api/" in address]

    def accept(flags):
        for flag in flags:
            decision = {"revision": flag.revision, "outcome": "accepted", "reason": "Seen."}
            decide_flag(actor=browser.user, flag_id=flag.pk, **decision)

    def work_on(case):
        on_case = {"actor": browser.user, "complaint_id": case.pk}
        change_complaint(**on_case, summary="A late report.", patient_name=f"Patient {case}")
        add_note(**on_case, text="Noted.", file=SimpleUploadedFile("a.txt", b"a"))
        heading = {"kind": "complaints", "columns": {f"About {case}": "ignore"}}
        assert importers[1].post("/api/v1/imports/mappings/", heading).status_code == 204
        if case.pk != ids["case"]:
            link_cases(**on_case, reference="C0")

    def counts():
        return {address: count(client_for(address), address.format(**ids)) for address in QUERIES}

    grow(range(3))
    doctor = Practitioner.objects.get(registration_number="D0")
    ids = {
        "doctor": doctor.pk,
        "user": browser.user.pk,
        "case": Complaint.objects.get(reference="C0").pk,
        "stay": Episode.objects.get(episode_id="E0").pk,
        "import": Import.objects.earliest("pk").pk,
        "flag": Flag.objects.get(practitioner=doctor).pk,
    }
    accept(Flag.objects.filter(pk=ids["flag"]))
    work_on(Complaint.objects.get(pk=ids["case"]))
    few = counts()

    grow(range(3, 20))
    for days in range(4):
        complaint(*Practitioner.objects.order_by("pk")[:4], None, received=days_ago(days))
        accept(Flag.objects.filter(practitioner=doctor, status="open"))
    for case in Complaint.objects.all():
        work_on(case)
    assert counts() == few
    assert few == QUERIES


def test_a_complaints_page_costs_the_same_however_many_it_names(grow, pages):
    grow(range(6))
    doctors, browser = list(Practitioner.objects.all()), pages("supervisor")
    one, many = (complaint(*named).get_absolute_url() for named in [doctors[:1], doctors[1:]])
    assert count(browser, many) == count(browser, one)
