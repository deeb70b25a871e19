import pytest

from tests.config.support import results, send, text_of
from tests.helpers import practitioner

REGISTER = {
    "MED0012": "José Núñez",
    "MED0013": "Siobhán O'Brien",
    "MED0120": "Sam Smith",
    "DEN0012": "Ann Smith-Jones",
    "0042": "Li Li",
    "2026/7": "Søren Weiß",
    "x9": "王伟",
    "NONAME": "",
}

SEARCHES = {
    "accents": {"nunez": "MED0012", "NÚÑEZ": "MED0012", "soren weiss": "2026/7", "王伟": "x9"},
    "apostrophes": dict.fromkeys(["obrien", "O'Brien", "O’Brien", "o'b"], "MED0013"),
    "any word order": dict.fromkeys(["sam smith", "Smith, Sam", " smi  sa ", "Dr Sam"], "MED0120"),
    "hyphens": dict.fromkeys(["jones", "smith-jones", "jones smith", "ann smith"], "DEN0012"),
    "a number's start": {
        "MED001": "MED0012 MED0013",
        "med0120": "MED0120",
        "00": "0042",
        "2026/": "2026/7",
        "x9": "x9",
        "noname": "NONAME",
    },
    "each listed once": {"li": "0042", "li li": "0042", "s": "2026/7 DEN0012 MED0013 MED0120"},
    "nobody": dict.fromkeys(["mith", "sam jones", "42", "%", "_", "s%h", "'", "\\", "🙂1"], ""),
}


@pytest.fixture
def find(api):
    client = api("officer")

    def numbers(query):
        found = results(client, "practitioners/", search=query)
        return " ".join(sorted(row["registration_number"] for row in found))

    return numbers


@pytest.mark.parametrize("rule", SEARCHES)
def test_search_finds_exactly_those_who_match(find, rule):
    for number, name in REGISTER.items():
        practitioner(registration_number=number, name=name)
    assert {query: find(query) for query in SEARCHES[rule]} == SEARCHES[rule]


def test_someone_renamed_is_found_by_the_new_name_only(find, api):
    practitioner(registration_number="D1", name="Ann Lee")
    send(api("officer"), "PATCH", "practitioners/D1/", {"name": "Ann Park"})
    assert [find("lee"), find("park"), find("ann")] == ["", "D1", "D1"]


def test_someone_renamed_by_a_file_is_found_by_the_new_name_only(find, forewarn, tmp_path):
    practitioner(registration_number="D1", name="Ann Lee")
    file = tmp_path / "register.csv"
    file.write_text("registration_number,name,profession\nD1,Ann Park,doctor\n")
    forewarn("ingest", "practitioners", file)
    assert [find("lee"), find("park")] == ["", "D1"]


def test_the_longest_name_is_found_by_its_last_word(find):
    practitioner(registration_number="D1", name=f"{'王' * 190} Lee")
    assert find("lee") == "D1"


def test_namesakes_can_be_told_apart_wherever_they_are_found(pages):
    practitioner(registration_number="D1", name="Sam Smith", birth_date="1961")
    practitioner(registration_number="D2", name="Sam Smith", specialty="psychiatry")
    officer, query = pages("officer"), {"search": "smith"}
    found = [
        officer.get("/practitioners/", query),
        officer.post("/complaints/lodge/matches/", query),
    ]
    for text in map(text_of, found):
        assert [word for word in ["D1", "D2", "1961", "Psychiatry"] if word not in text] == []
