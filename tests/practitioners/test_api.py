from urllib.parse import quote

import pytest

from audit.models import Event
from tests.config.support import (
    NOT_CHOICES,
    NOT_DATES,
    NOT_IDENTIFIERS,
    NOT_QUANTITIES,
    NOT_TEXT,
    each_of,
    misjudged,
    nothing_written,
    results,
    send,
)
from tests.helpers import complaint, practitioner

ENTRY = {
    "registration_number": "D1",
    "name": "Ann Lee",
    "profession": "doctor",
    "specialty": "general_practice",
    "sex": "female",
    "birth_date": "1970",
    "location": "regional",
    "training": "international",
    "registered_from": "2001-02-03",
    "registered_to": "2999-01-01",
    "clinical_hours": 37.5,
    "email": "ann@example.org",
    "address": "1 High Street",
    "former_names": ["Ann Park"],
}
SHOWN = ENTRY | {"merged_into": None}

BAD_VALUES = [
    *each_of("registration_number", NOT_IDENTIFIERS),
    *each_of("name", ["x" * 201], NOT_TEXT),
    *each_of("profession", ["", None], NOT_CHOICES),
    *((name, "wizard") for name in ["specialty", "sex", "location", "training"]),
    *each_of("birth_date", ["1970-02-30", "70", "1850", "2999", "2999-01-01", "١٩٧٠"], NOT_TEXT),
    *each_of("registered_from", ["1969-12-31"], NOT_DATES),
    *each_of("registered_to", ["2001-02-02"]),
    *each_of("clinical_hours", [169], NOT_QUANTITIES),
    *each_of("email", ["no at sign", "nul\0@example.org"]),
    *each_of("address", ["x" * 501]),
    *each_of("former_names", ["Ann", None, ["a;b"], ["x" * 201], ["nul\0"], [[]]]),
    *(("id", 1), ("merged_into", "D2"), ("speciality", "psychiatry")),
]


@pytest.fixture
def officer(api):
    return api("officer")


def test_an_entry_has_the_files_columns_and_is_audited(officer):
    response = send(officer, "POST", "practitioners/", ENTRY)
    assert (response.status_code, response.json()) == (201, SHOWN)
    assert officer.get("/api/v1/practitioners/D1/").json() == SHOWN
    assert officer.get("/api/v1/practitioners/").json() == {"results": [SHOWN], "next": None}
    assert Event.objects.get(verb="practitioner.added").actor == officer.user.username


def test_a_number_that_exists_is_a_409_and_a_number_never_changes(officer):
    send(officer, "POST", "practitioners/", ENTRY)
    with nothing_written():
        again = send(officer, "POST", "practitioners/", ENTRY | {"name": "Someone Else"})
        renumbered = send(officer, "PATCH", "practitioners/D1/", {"registration_number": "D2"})
    assert (again.status_code, renumbered.status_code) == (409, 409)


@pytest.mark.parametrize("number", ["007", "1.0", "a.json", "2026/0412", "A b?#%é"])
def test_a_number_is_kept_as_written_and_has_its_own_address(officer, number):
    practitioner(registration_number="7")
    send(officer, "POST", "practitioners/", ENTRY | {"registration_number": number})
    path = f"practitioners/{quote(number)}/"
    assert officer.get(f"/api/v1/{path}").json()["registration_number"] == number
    assert [score["card"] for score in results(officer, f"{path}scores/")] == ["prone-hp"]


def test_a_number_whose_address_would_be_anothers_scores_is_refused(officer):
    bad = [("registration_number", "D1/scores")]
    assert misjudged(officer, "POST", "practitioners/", ENTRY, bad) == []


def test_a_change_touches_only_its_fields_and_is_rescored(officer):
    complaint(practitioner(**ENTRY))
    assert results(officer, "practitioners/D1/scores/")[0]["score"] == 2
    changed = send(officer, "PATCH", "practitioners/D1/", {"specialty": "plastic_surgery"})
    assert changed.json() == SHOWN | {"specialty": "plastic_surgery"}
    leading, shadow = results(officer, "practitioners/D1/scores/")
    expected = {"card": "prone", "version": 1, "score": 6, "score_max": 6, "tier": "cme"}
    assert expected.items() <= leading.items()
    assert sum(line["points"] for line in leading["receipt"]["lines"]) == 6
    assert (leading["leads"], shadow["leads"], shadow["card"]) == (True, False, "prone-hp")


def test_a_change_to_the_same_values_writes_nothing(officer):
    send(officer, "POST", "practitioners/", ENTRY)
    with nothing_written():
        assert send(officer, "PATCH", "practitioners/D1/", SHOWN).status_code == 200


def test_missing_required_fields_are_all_named(officer):
    response = send(officer, "POST", "practitioners/", {})
    assert set(response.json()) == {"registration_number", "profession"}


def test_a_bad_value_in_a_new_entry_is_refused_by_field(officer):
    assert misjudged(officer, "POST", "practitioners/", ENTRY, BAD_VALUES) == []


def test_a_bad_value_in_a_change_is_refused_by_field(officer):
    practitioner(**ENTRY)
    assert misjudged(officer, "PATCH", "practitioners/D1/", {}, BAD_VALUES) == []
