import html
import re
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest

from audit.models import Event
from complaints.letters.services import issue_letter, offer_for
from complaints.services.workflow import link_cases
from core.paging import PAGE_SIZE
from core.permissions import OPERATOR
from correspondence.notices import notify
from practitioners.models import Practitioner
from practitioners.services import declare_conflict, merge
from tests.helpers import complaint

SIZE = 2 * PAGE_SIZE + 5


def walk(client, address, key):
    """Each page's keys, by following `next`."""
    pages = []
    while address and len(pages) < 20:
        page = client.get(address).json()
        assert set(page) == {"results", "next"}
        assert len(page["results"]) == PAGE_SIZE or not page["next"]
        pages.append([row[key] for row in page["results"]])
        address = page["next"]
    return pages


def numbered(prefix):
    return [f"{prefix}{n}" for n in range(SIZE)]


def test_following_next_visits_each_row_once(grow, api):
    grow(range(SIZE))
    client = api("auditor")
    doctors, cases, stays = map(numbered, "DCE")
    lists = [
        ("practitioners/", "registration_number", doctors),
        ("practitioners/?search=smith", "registration_number", doctors),
        ("practitioners/?search=s", "registration_number", doctors),
        ("practitioners/?search=sa+smi", "registration_number", doctors[::3] + doctors[1::3]),
        ("complaints/", "reference", cases),
        ("complaints/?list=open", "reference", cases),
        ("complaints/?list=unassigned&status=received", "reference", cases),
        ("episodes/", "episode_id", stays),
        ("episodes/?search=P1", "episode_id", stays),
        ("flags/", "subject", doctors + stays),
        ("flags/?tier=letter&status=open", "subject", doctors),
    ]
    for path, key, expected in lists:
        pages = walk(client, f"/api/v1/{path}", key)
        assert len(pages) > 1, path
        assert sorted(key for page in pages for key in page) == sorted(expected), path


def test_the_lists_of_casework_visit_each_row_once(grow, api, user):
    size = PAGE_SIZE + 1
    grow(range(size + 1))
    client, officer = api("supervisor"), user("officer")
    case = complaint(None, reference="X", complainant_name="Ann Lee", complainant_kind="patient")
    kept, *others = Practitioner.objects.order_by("pk")
    offer = offer_for(case, "acknowledgement", None)
    for n, other in enumerate(others):
        link_cases(actor=OPERATOR, complaint_id=case.pk, reference=f"C{n}")
        issue_letter(actor=officer, offer=offer, subject=f"Letter {n}", body="We have it.")
        declare_conflict(actor=officer, practitioner_id=other.pk, reason="A cousin.")
        notify(OPERATOR, [client.user], "A case was assigned to you.", "/")
    for other in others:
        merge(actor=OPERATOR, duplicate_id=other.pk, kept_id=kept.pk, reason="One person.")
    for path, key, expected in [
        ("letters/", "id", size),
        ("notices/", "id", size),
        ("conflicts/", "id", size),
        ("merges/", "duplicate", size),
        ("complaints/X/links/", "reference", size),
        ("complaints/X/timeline/", "id", case.entries.count()),
    ]:
        seen = [each for page in walk(client, f"/api/v1/{path}", key) for each in page]
        assert len(seen) == len(set(seen)) == expected, path


def test_the_audit_trail_pages_from_newest_to_oldest(grow, api):
    grow(range(20))
    pages = walk(api("auditor"), "/api/v1/audit/", "id")
    assert len(pages) > 1
    expected = sorted(Event.objects.values_list("pk", flat=True), reverse=True)
    assert [pk for page in pages for pk in page] == expected


def test_a_row_added_between_pages_repeats_and_hides_nothing(grow, api):
    grow(range(SIZE))
    client = api("auditor")
    first = client.get("/api/v1/complaints/").json()
    complaint(None)
    rest = walk(client, first["next"], "reference")
    seen = [row["reference"] for row in first["results"]] + [key for page in rest for key in page]
    assert sorted(seen) == sorted(numbered("C"))


def test_one_lists_cursor_is_refused_by_another(grow, api):
    grow(range(SIZE))
    client = api("auditor")
    query = parse_qs(urlsplit(client.get("/api/v1/practitioners/").json()["next"]).query)
    assert client.get("/api/v1/complaints/", query).status_code == 400
    assert client.get("/api/v1/practitioners/", {**query, "search": "smith"}).status_code == 400


@pytest.mark.parametrize(
    ("address", "kind"),
    [
        ("/practitioners/?search=s", "practitioners"),
        ("/queues/letter/", "flags"),
        ("/complaints/open/", "complaints"),
        ("/complaints/all/", "complaints"),
    ],
)
def test_a_pages_next_link_visits_each_row_once(grow, pages, address, kind):
    grow(range(SIZE))
    client, seen = pages("supervisor"), []
    while address and len(seen) <= SIZE:
        page = client.get(address).text
        seen += re.findall(rf'href="/{kind}/(\d+)/"', page)
        link = re.search(r'href="([^"]*cursor=[^"]*)"', page)
        address = link and urljoin(address, html.unescape(link[1]))
    assert len(seen) == len(set(seen)) == SIZE
