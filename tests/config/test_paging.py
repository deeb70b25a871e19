import html
import re
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest

from audit.models import Event
from tests.helpers import complaint

SIZE = 105  # over two pages


def walk(client, address, key):
    """Each page's keys, by following `next`."""
    pages = []
    while address and len(pages) < 20:
        page = client.get(address).json()
        assert set(page) == {"results", "next"}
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
        ("episodes/", "episode_id", stays),
        ("episodes/?search=P1", "episode_id", stays),
        ("flags/", "subject", doctors + stays),
        ("flags/?tier=letter&status=open", "subject", doctors),
    ]
    for path, key, expected in lists:
        pages = walk(client, f"/api/v1/{path}", key)
        assert len(pages) > 1, path
        assert sorted(key for page in pages for key in page) == sorted(expected), path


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
    [("/practitioners/?search=s", "practitioners"), ("/queues/letter/", "flags")],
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
