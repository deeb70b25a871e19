import random

import pytest
from django.db import IntegrityError, transaction
from django.db.models import F

from audit.models import Event
from practitioners.models import Practitioner
from tests.config.support import (
    NOT_TEXT,
    each_of,
    misjudged,
    nothing_written,
    results,
    send,
    text_of,
)
from tests.helpers import practitioner

WHY = {"reason": "Registered twice."}


@pytest.fixture
def pair(agency):
    kept = practitioner(registration_number="K/1", name="Ann Park")
    return kept, practitioner(registration_number="D/2", name="Ann Lee", former_names=["Ann Wu"])


def merge(client, duplicate, kept):
    return send(client, "POST", "merges/", {"duplicate": duplicate, "kept": kept} | WHY)


def test_a_merge_on_the_pages_and_its_undoing(pages, pair, find, django_assert_num_queries):
    (kept, duplicate), officer = pair, pages("officer")
    address = f"/practitioners/{kept.pk}/merge/{duplicate.pk}/"
    assert address in officer.get(f"/practitioners/{kept.pk}/merge/?search=ann").text
    assert "Name Differs Ann Park Ann Lee" in text_of(officer.get(address))
    with nothing_written():
        assert "Nothing was saved" in text_of(officer.post(address, {"reason": " "}))
    assert [officer.post(address, WHY).url for _ in "12"] == [kept.get_absolute_url()] * 2

    assert {find(query) for query in ["lee", "wu", "ann", "ann lea", "d/2", "D/"]} == {"K/1"}
    with django_assert_num_queries(8):
        assert "Also Ann Lee, D/2" in text_of(officer.get("/practitioners/?search=lee"))
    assert "Also Ann Lee, D/2" in text_of(officer.get("/practitioners/?search=d/2"))
    assert "D/2" in text_of(officer.get(kept.get_absolute_url()))
    assert "merged into Ann Park, K/1" in text_of(officer.get(duplicate.get_absolute_url()))

    for _ in "12":
        assert officer.post(f"/practitioners/{duplicate.pk}/unmerge/", WHY).status_code == 302
    assert [find("lee"), find("d/2"), find("park")] == ["D/2", "D/2", "K/1"]
    for verb in ["practitioner.merged", "practitioner.unmerged"]:
        events = Event.objects.filter(verb=verb).order_by("subject")
        assert [(each.subject, each.detail.values["reason"]) for each in events] == [
            ("D/2", WHY["reason"]),
            ("K/1", WHY["reason"]),
        ]


def test_the_api_merges_lists_and_undoes(api, pair):
    officer, pointer = api("officer"), {"duplicate": "D/2", "kept": "K/1"}
    bad = [*each_of("reason", ["", "x" * 2001], NOT_TEXT), *each_of("kept", ["X", None], NOT_TEXT)]
    assert misjudged(officer, "POST", "merges/", pointer | WHY, bad) == []
    made = merge(officer, "D/2", "K/1")
    assert (made.status_code, made.json(), results(officer, "merges/")) == (201, pointer, [pointer])
    assert [row["merged_into"] for row in results(officer, "practitioners/")] == ["K/1", None]
    assert send(officer, "PATCH", "practitioners/D/2/", {"merged_into": None}).status_code == 400
    undone = [send(officer, "POST", "merges/undo/", {"duplicate": "D/2"} | WHY) for _ in "12"]
    assert (undone[0].json()["merged_into"], undone[1].status_code) == (None, 409)


def test_a_duplicate_renamed_by_a_file_still_leads_to_the_kept_record(api, pair, load, find):
    merge(api("officer"), "D/2", "K/1")
    load({"D/2": "Ann Kim"})
    assert [find("kim"), find("lee")] == ["K/1", "K/1"]
    assert Practitioner.objects.get(name="Ann Kim").former_names == ["Ann Wu", "Ann Lee"]


def test_the_database_refuses_a_record_merged_into_itself(pair):
    with pytest.raises(IntegrityError), transaction.atomic():
        Practitioner.objects.update(merged_into=F("id"))


def test_no_run_of_merges_makes_a_chain_or_loses_a_name(api, load, find):
    names = {"N1": "Adams", "N2": "Brown", "N3": "Clark", "N4": "Diaz"}
    load(names)
    officer, chance, merged = api("officer"), random.Random(3), {}
    for _ in range(25):
        a, b = chance.choices(list(names), k=2)
        if a in merged and chance.random() < 0.6:
            assert send(officer, "POST", "merges/undo/", {"duplicate": a} | WHY).status_code == 200
            del merged[a]
        else:
            chain = a in merged or b in merged or a in merged.values()
            assert merge(officer, a, b).status_code == (400 if a == b else 409 if chain else 201)
            merged |= {} if a == b or chain else {a: b}
        assert [find(name) for name in names.values()] == [merged.get(n, n) for n in names]
