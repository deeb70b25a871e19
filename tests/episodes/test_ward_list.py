import re

import pytest

from interventions.models import Flag
from interventions.services.decisions import decide_flag
from tests.config.support import results, text_of
from tests.config.test_query_counts import count
from tests.helpers import days_ago, episode

STILL_IN = {"discharged": None, "destination": "", "leucocytes_discharge": None}


@pytest.fixture
def browser(pages):
    return pages("coordinator")


@pytest.fixture
def script(api):
    return api("coordinator")


def test_a_coordinator_starts_here(browser):
    assert browser.get("/").url == "/wards/"


def test_the_page_and_the_api_list_a_days_discharges_and_those_still_in(browser, script):
    episode(episode_id="B-in", ward="B", **STILL_IN)
    episode(episode_id="B-new", ward="B", admitted=days_ago(0), **STILL_IN)
    episode(episode_id="B-today", ward="B", discharged=days_ago(0))
    episode(episode_id="A-today", ward="A", discharged=days_ago(0))
    episode(episode_id="A-before", ward="A", discharged=days_ago(1))
    for asked, expected in [
        ({}, ["A-today", "B-today", "B-in", "B-new"]),
        ({"day": str(days_ago(1))}, ["A-before", "B-in"]),
        ({"day": "", "ward": "A"}, ["A-today"]),
        ({"show": "in"}, ["B-in", "B-new"]),
        ({"show": "discharged", "ward": "B"}, ["B-today"]),
        ({"ward": "C"}, []),
    ]:
        rows = results(script, "ward-list/", **asked)
        assert [row["episode"]["episode_id"] for row in rows] == expected
        assert re.findall(r'"row"><a [^>]+>([^<]+)', browser.get("/wards/", asked).text) == expected


def test_a_row_has_the_scores_the_judgement_and_the_open_flag(browser, script):
    episode(discharged=days_ago(0), pccl=3, judged_complex=False)
    waiting = episode(**STILL_IN)
    episode(age=9, judged_complex=True, **STILL_IN)
    left, staying, child = results(script, "ward-list/")
    flag = Flag.objects.get()
    assert (left["pca"]["tier"], left["charlson"]["score"]) == ("follow_up", 1)
    assert (left["provisional"], left["disagrees"], left["flag"]) == (False, True, flag.pk)
    assert (staying["provisional"], staying["disagrees"], staying["flag"]) == (True, False, None)
    assert staying["missing"] == [
        {"field": "leucocytes_discharge", "alone": True, "adds_up_to": 16}
    ]
    assert (child["pca"], child["disagrees"], child["missing"]) == (None, False, [])
    assert script.get(f"/api/v1/ward-list/{waiting.episode_id}/").json() == staying
    page = browser.get("/wards/")
    assert re.search(r"25–47\s*Final\s+1\s+3\s+Follow-up.*Differs.*Provisional", text_of(page))
    assert f'href="{flag.get_absolute_url()}"' in page.text
    assert f'href="{waiting.get_absolute_url()}values/leucocytes_discharge/' in page.text


def test_a_decided_flag_is_no_longer_linked(script):
    episode(discharged=days_ago(0))
    flag = Flag.objects.get()
    decision = {"revision": flag.revision, "outcome": "dismissed", "reason": "Seen."}
    decide_flag(actor=script.user, flag_id=flag.pk, **decision)
    assert [row["flag"] for row in results(script, "ward-list/")] == [None]


def test_a_value_just_given_is_not_asked_for_again(browser, script, request):
    stay = episode(**STILL_IN)
    request.getfixturevalue("no_worker")
    script.patch(f"/api/v1/episodes/{stay.episode_id}/", {"leucocytes_discharge": 22})
    (row,) = results(script, "ward-list/")
    assert (row["pending"], row["missing"]) == (True, [])
    assert "Updating" in browser.get("/wards/").text


@pytest.mark.parametrize("asked", [{"day": "2023-02-29"}, {"day": "2999-01-01"}, {"show": "x"}])
def test_a_bad_filter_is_named(browser, script, asked):
    assert list(script.get("/api/v1/ward-list/", asked).json()) == list(asked)
    assert "This filter was not understood." in browser.get("/wards/", asked).text


def test_a_long_list_is_paged_and_costs_no_more_queries(browser, script):
    def counts():
        return count(browser, "/wards/"), count(script, "/api/v1/ward-list/")

    made = [episode(discharged=days_ago(0))]
    few = counts()
    for n in range(27):
        made.append(episode(ward=f"W{n % 2}", discharged=days_ago(0) if n % 3 else None))
    assert counts() == few
    first = script.get("/api/v1/ward-list/").json()
    rows = first["results"] + script.get(first["next"]).json()["results"]
    assert sorted(row["episode"]["episode_id"] for row in rows) == [e.episode_id for e in made]
