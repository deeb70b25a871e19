import random
from string import ascii_lowercase

import pytest

from tests.config.support import results, text_of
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
    "K1": "Katherine Mary Stephens",
    "J1": "John Smyth",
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
        "MED": "MED0012 MED0013 MED0120",
        "noname": "NONAME",
    },
    "each listed once": {
        "li": "0042",
        "li li": "0042",
        "s": "2026/7 DEN0012 J1 K1 MED0013 MED0120",
    },
    "misspellings": {
        **dict.fromkeys(["Catherine", "kathryn", "Mray Stevens", "Catherine St"], "K1"),
        **dict.fromkeys(["Jhon", "Jhon Smith", "John Smtyh", "Smith Jhon", "jhon s"], "J1"),
        "Smiht": "DEN0012 J1 MED0120",
        "Nunes": "MED0012",
    },
    "nobody": dict.fromkeys(["ith", "sam jones", "42", "%", "_", "s%h", "'", "\\", "🙂1"], ""),
}


@pytest.mark.parametrize("rule", SEARCHES)
def test_search_finds_exactly_those_who_match(find, load, rule):
    load(REGISTER)
    assert {query: find(query) for query in SEARCHES[rule]} == SEARCHES[rule]


def test_matches_come_before_misspellings_and_the_commoner_of_those_first(api):
    for name in ["Al Smit", "Al Smyth", "Bo Smyth", "Al Smithers", "Al Smith", "Al Jones"]:
        practitioner(name=name)
    found = [row["name"] for row in results(api("officer"), "practitioners/", search="smith")]
    assert found == ["Al Smith", "Al Smithers", "Al Smyth", "Bo Smyth", "Al Smit"]


def test_a_result_says_when_it_is_only_spelt_alike(pages):
    practitioner(registration_number="D1", name="Al Smith")
    officer = pages("officer")
    found = [officer.get("/practitioners/", {"search": query}) for query in ["smyth", "smi", "d1"]]
    assert ["Similar spelling" in page.text for page in found] == [True, False, False]


def test_a_name_comes_before_a_number_that_starts_with_the_same_letters(find):
    practitioner(registration_number="DEN1", name="Ann Lee")
    practitioner(registration_number="D2", name="Dennis Park")
    assert [find("den"), find("den1")] == ["D2", "DEN1"]


@pytest.mark.parametrize(
    ("query", "queries"), [("smith s", 5), ("Smiht", 7), ("Sma Smith", 8), ("D", 5), ("d0", 4)]
)
def test_every_match_is_paged_once_in_a_fixed_number_of_queries(
    api, load, django_assert_num_queries, query, queries
):
    load({f"D{n:03}": f"Sam Smith {'abc'[n % 3]}" for n in range(70)})
    officer = api("officer")
    with django_assert_num_queries(queries):
        page = officer.get("/api/v1/practitioners/", {"search": query}).json()
    rows = page["results"]
    while page["next"] and len(rows) <= 70:
        page = officer.get(page["next"]).json()
        rows += page["results"]
    assert sorted(row["registration_number"] for row in rows) == [f"D{n:03}" for n in range(70)]


def test_any_one_slip_in_either_word_still_finds_the_person(find):
    chance = random.Random(1)
    for n in range(8):
        name = ["".join(chance.choices(ascii_lowercase, k=chance.randint(4, 12))) for _ in "ab"]
        practitioner(registration_number=f"D{n}", name=" ".join(name))
        for word, other in [name, name[::-1]]:
            at, letter = chance.randrange(len(word) - 1), chance.choice(ascii_lowercase)
            a, b = word[at : at + 2]
            for slip in [b, b + a, letter + b, letter + a + b]:
                assert find(f"{other} {word[:at]}{slip}{word[at + 2 :]}") == f"D{n}"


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
