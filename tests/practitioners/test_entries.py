"""The pages that add and edit, and former names by every route."""

import json

import pytest

from audit.models import Event
from practitioners.models import Practitioner
from tests.config.support import nothing_written, results, send, text_of
from tests.helpers import practitioner

NEW = {"registration_number": "D9", "name": "Jhon Smith", "profession": "doctor"}


def opened(client, entry):
    """The edit form, as a browser would send it back untouched."""
    form = client.get(f"/practitioners/{entry.pk}/edit/").context["form"]
    return form.stored | {"seen": json.dumps(form.stored)}


def former():
    return dict(Practitioner.objects.values_list("registration_number", "former_names"))


def test_adding_is_audited_and_a_second_submit_leads_to_the_same_entry(pages):
    officer, typed = pages("officer"), NEW | {"former_names": "Jo Li\r\n\r\nJo Wu"}
    first = officer.post("/practitioners/add/", typed)
    with nothing_written():
        assert officer.post("/practitioners/add/", typed).url == first.url
        clash = officer.post("/practitioners/add/", NEW | {"name": "Ann Lee"})
    assert "There is already a record" in text_of(clash)
    assert "formerly Jo Li, Jo Wu" in text_of(officer.get(first.url))
    assert Event.objects.get(verb="practitioner.added").actor == officer.user.username


def test_adding_warns_of_namesakes_who_may_be_the_same_person(pages):
    practitioner(registration_number="SAME", name="John Smith", birth_date="1970-01-02")
    practitioner(registration_number="OLDER", name="John Smith", birth_date="1950")
    officer, typed = pages("officer"), NEW | {"birth_date": "1970"}
    with nothing_written():
        warning = text_of(officer.post("/practitioners/add/", typed | {"checked": "Ann Lee"}))
    assert ("SAME" in warning, "OLDER" in warning) == (True, False)
    assert officer.post("/practitioners/add/", typed | {"checked": NEW["name"]}).status_code == 302


def test_a_bad_entry_keeps_what_was_typed_and_lists_its_errors(pages):
    officer = pages("officer")
    with nothing_written():
        page = officer.post("/practitioners/add/", NEW | {"birth_date": "x", "former_names": "a;b"})
    assert set(page.context["form"].errors) == {"birth_date", "former_names"}
    assert "Jhon Smith" in page.text


def test_the_later_of_two_editors_loses_nothing(pages):
    entry = practitioner(name="Ann Lee", clinical_hours=40, registered_from="2010-01-01")
    first, second, address = pages("officer"), pages("officer"), f"/practitioners/{entry.pk}/edit/"
    late = opened(second, entry) | {"email": "ann@example.org"}
    first.post(address, opened(first, entry) | {"name": "Ann Park"})
    with nothing_written():
        page = second.post(address, late)
    assert "Name is now “Ann Park”" in text_of(page)
    form = page.context["form"]
    shown = [form[name].value() for name in ["name", "former_names", "email"]]
    assert shown == ["Ann Park", "Ann Lee", "ann@example.org"]


@pytest.mark.parametrize("typo", [False, True])
@pytest.mark.parametrize("route", ["page", "api"])
def test_a_replaced_name_is_kept_unless_it_was_a_typo(pages, api, find, route, typo):
    entry = practitioner(registration_number="D1", name="Ann Lee")
    officer, change = pages("officer"), {"name": "Ann Park", "name_was_typo": typo}
    if route == "page":
        officer.post(f"/practitioners/{entry.pk}/edit/", opened(officer, entry) | change)
    else:
        send(api("officer"), "PATCH", "practitioners/D1/", change)
    assert former() == {"D1": [] if typo else ["Ann Lee"]}
    assert [find("lee"), find("park"), find("ann")] == ["" if typo else "D1", "D1", "D1"]
    explained = [
        "Formerly Ann Lee" in text_of(officer.get("/practitioners/", {"search": query}))
        for query in ["lee", "ann lea", "ann", "D1"]
    ]
    assert explained == [not typo, not typo, False, False]


def test_a_former_name_can_be_taken_again_or_removed(api, find):
    practitioner(registration_number="D1", name="Ann Park", former_names=["Ann Lee"])
    officer = api("officer")
    send(officer, "PATCH", "practitioners/D1/", {"name": "Ann Lee"})
    assert results(officer, "practitioners/")[0]["former_names"] == ["Ann Park"]
    send(officer, "PATCH", "practitioners/D1/", {"former_names": []})
    assert find("park") == ""


def test_a_file_keeps_each_replaced_name_with_its_owner_and_gains_no_column(load, find, forewarn):
    before = {"A": "Ann Lee", "B": "Lee Ann", "C": "Ann Lee", "D": "Jose Nunez", "E": "Bo Wu"}
    load(before)
    load(before | {"A": "Ann Park", "B": "Bo Wu", "D": "José Núñez", "E": "Ann Lee"})
    load({"A": "Ann Kim"})
    expected = {"A": ["Ann Lee", "Ann Park"], "B": ["Lee Ann"], "C": [], "D": [], "E": ["Bo Wu"]}
    assert former() == expected
    assert find("park") == "A"
    assert "former" not in forewarn("export", "practitioners").out


def test_an_auditor_is_offered_no_change_and_can_make_none(pages, api):
    a, b = practitioner().pk, practitioner().pk
    auditor, script = pages("auditor"), api("auditor")
    assert not {"Edit", "Merge", "Declare"} & set(
        text_of(auditor.get(f"/practitioners/{a}/")).split()
    )
    ends = [
        "add",
        *(f"{a}/{end}" for end in ["edit", "merge", f"merge/{b}", "unmerge", "conflict"]),
    ]
    answers = [auditor.post(f"/practitioners/{end}/") for end in ends] + [
        send(script, "POST", path, {})
        for path in ["merges/", "merges/undo/", "conflicts/", "conflicts/1/lift/"]
    ]
    assert {answer.status_code for answer in answers} == {403}


def test_a_new_entry_is_audited_under_its_whole_number(api):
    practitioner(registration_number="D1", name="Ann Lee")
    (event,) = results(api("auditor"), "audit/", subject="D1", verb="practitioner.added")
    assert "Ann Lee" in str(event["detail"])
