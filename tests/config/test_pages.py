"""Every page renders whatever the records hold, and what people typed stays text."""

import html
import re

import pytest

from core.permissions import OPERATOR
from episodes.services import add_episode
from interventions.models import Flag
from interventions.services.decisions import decide_flag
from practitioners.services import add_practitioner, change_practitioner
from practitioners.vocabulary import PROFESSIONS
from tests.config.support import text_of
from tests.helpers import complaint, days_ago, episode, practitioner

MARKUP = '<i>"x'
LISTS = ["/practitioners/", "/complaints/", "/episodes/", "/queues/", "/scorecards/", "/audit/"]
# What a template shows when it is handed the wrong thing.
DEBRIS = re.compile(r"\{\{|\{%|\bnan\b|\[\]|\['|object at|&amp;|&lt;|None None|None–|–None")


def crawl(client, start=LISTS):
    """Every page that links lead to, by its address."""
    pages, waiting = {}, list(start)
    while waiting:
        if (address := waiting.pop()) not in pages:
            pages[address] = response = client.get(address, follow=True)
            assert response.status_code == 200, address
            assert len(re.findall("<h1[ >]", response.text)) == 1, address
            assert not DEBRIS.search(text_of(response)), address
            links = re.findall(r'<a [^>]*href="(/(?!api/)[^"]*)"(?! download)', response.text)
            waiting += map(html.unescape, links)
    return pages


@pytest.fixture
def reader(pages):
    return pages("supervisor", "coordinator", "auditor")


def test_every_page_renders_with_no_records(reader):
    queues = {f"/queues/{tier}/" for tier in ["review", "letter", "cme", "referral", "follow_up"]}
    cards = {f"/scorecards/{c}/" for c in ["prone", "prone-hp", "prone-pharm", "pca", "charlson"]}
    assert queues | cards <= set(crawl(reader))


def test_every_page_renders_with_only_the_required_fields(reader):
    professions = ["doctor", "pharmacist", "midwife", "other"]
    people = [
        add_practitioner(actor=OPERATOR, values={"registration_number": p, "profession": p})
        for p in professions
    ]
    stay = {"episode_id": "E1", "patient_id": "P1", "admitted": days_ago(0)}
    records = [
        *people,
        complaint(*people, None, issues=()),
        add_episode(actor=OPERATOR, values=stay),
        episode(age=3),
    ]
    pages = crawl(reader)
    assert {record.get_absolute_url() for record in records} <= set(pages)


def test_every_page_renders_full_records_with_markup_as_text(reader):
    doctor = practitioner(
        registration_number=f"D{MARKUP}",
        name=f"Ann {MARKUP}",
        address=MARKUP,
        email="ann@example.org",
        clinical_hours=37.5,
        registered_from=days_ago(900),
    )
    case = complaint(doctor, reference=f"C{MARKUP}", summary=MARKUP, closed=days_ago(0))
    decided = Flag.objects.get()
    decision = {"revision": decided.revision, "outcome": "accepted", "reason": MARKUP}
    decide_flag(actor=reader.user, flag_id=decided.pk, **decision)
    complaint(doctor, issues=["honesty", "procedures"], restricted=True)
    ended = {"registered_to": days_ago(1)}  # so that the open flag has no score left
    change_practitioner(actor=OPERATOR, practitioner_id=doctor.pk, values=ended)
    measured = dict.fromkeys(["imaging_cost", "laboratory_cost", "nursing_hours", "pccl"], 4)
    stay = episode(episode_id=f"E{MARKUP}", patient_id=MARKUP, ward=MARKUP, **measured)
    episode(patient_id=MARKUP, admission_drugs=["N02", "L"], judged_complex=True, sex="female")

    pages = crawl(reader)
    assert [address for address, page in pages.items() if "<i>" in page.text] == []
    for record in [doctor, case, stay, *Flag.objects.all()]:
        assert MARKUP in text_of(pages[record.get_absolute_url()])
    assert "<i>" not in reader.get("/practitioners/", {"search": MARKUP}).text


def test_every_profession_has_a_page_that_names_it(reader):
    for profession, label in PROFESSIONS.items():
        someone = practitioner(profession=profession, specialty="", birth_date="1940")
        assert label in text_of(reader.get(someone.get_absolute_url()))


@pytest.mark.parametrize(
    "role", ["officer", "supervisor", "coordinator", "administrator", "auditor"]
)
def test_no_page_links_a_role_to_what_it_may_not_see(pages, role):
    complaint(practitioner()), episode()
    assert "/scorecards/" in crawl(pages(role), start=["/"])


def test_a_page_says_when_its_score_is_out_of_date_and_asks_again(reader, forewarn, no_worker):
    doctor = practitioner()
    addresses = [doctor.get_absolute_url(), complaint(doctor, concerns=[]).get_absolute_url()]
    assert all("hx-trigger" in reader.get(address).text for address in addresses)
    forewarn("rescore")
    assert not any("hx-trigger" in reader.get(address).text for address in addresses)


def test_only_a_simulated_agency_says_so_and_on_every_page(reader, client, settings):
    assert "Simulated" not in reader.get("/practitioners/").text
    settings.SIMULATED = True
    complaint(practitioner()), episode()
    others = [client.get("/sign-in/"), reader.get("/nothing-here/"), reader.get("/api/v1/docs/")]
    pages = [*crawl(reader).values(), *others]
    assert [page.request["PATH_INFO"] for page in pages if "Simulated" not in page.text] == []
