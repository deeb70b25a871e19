"""Invented names and contact details, combined at random from Faker's lists."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib import import_module

import numpy as np
from numpy.random import Generator

from operations.simulator.columns import Column, chance, evenly, pick, pick_by_group, texts

# A given name and a surname come from the same Faker locale.
LOCALE_SHARES = {
    "en_NZ": 26,
    "en_GB": 16,
    "en_US": 10,
    "en_IE": 9,
    "en_IN": 9,
    "zh_CN": 6,
    "it_IT": 4,
    "es_ES": 3,
    "fr_FR": 3,
    "de_DE": 2,
    "en_KE": 2,
    "id_ID": 2,
    "pt_BR": 2,
    "hr_HR": 1,
    "nl_NL": 1,
    "sv_SE": 1,
    "tr_TR": 1,
    "vi_VN": 1,
    "yo_NG": 1,
}
# Faker has no romanised Chinese given names by sex, so English ones stand in.
SUBSTITUTE_LISTS = {
    ("zh_CN", "first_names_female"): ("en_NZ", "first_names_female"),
    ("zh_CN", "first_names_male"): ("en_NZ", "first_names_male"),
    ("zh_CN", "last_names"): ("zh_CN", "last_romanized_names"),
}
WELL_FORMED_NAME = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*")
DOUBLE_SURNAME_SHARE = 0.03

STREETS = ("Banksia", "Ferry", "Granite", "Heron", "Kiln", "Lantern", "Orchard", "Quarry", "Wattle")
STREET_KINDS = ("Street", "Road", "Lane", "Avenue", "Parade")
TOWNS = {
    "major_city": evenly(["Port Averil", "Kestrelton", "North Marlowe", "Saint Odile"]),
    "regional": evenly(["Tarrow Vale", "Ibis Ford", "Wendle Bay", "Corran Hills"]),
    "remote": evenly(["Dry Fork Bore", "Cape Orrin", "Mulga Reach"]),
}


def draw_names(rng: Generator, sex: Column) -> Column:
    size = len(sex)
    locale = pick(rng, LOCALE_SHARES, size)
    feminine = (sex == "female") | ((sex == "other") & chance(rng, 0.5, size))
    given = np.empty(size, dtype=object)
    given[feminine] = _pick_names(rng, locale[feminine], "first_names_female")
    given[~feminine] = _pick_names(rng, locale[~feminine], "first_names_male")

    surname = _pick_names(rng, locale, "last_names")
    second_surname = rng.permutation(surname)
    doubled = chance(rng, DOUBLE_SURNAME_SHARE, size) & (second_surname != surname)
    surname[doubled] += "-" + second_surname[doubled]
    return np.asarray(given + " " + surname)


def emails(names: Column) -> Column:
    """One mailbox each: the row number tells namesakes apart."""
    return texts(f"{_mailbox(name)}{row}@example.org" for row, name in enumerate(names, start=1))


def draw_addresses(rng: Generator, location: Column) -> Column:
    streets = evenly(
        f"{number} {street} {kind}, "
        for number in range(1, 200)
        for street in STREETS
        for kind in STREET_KINDS
    )
    return np.asarray(pick(rng, streets, len(location)) + pick_by_group(rng, location, TOWNS))


def _pick_names(rng: Generator, locale: Column, list_name: str) -> Column:
    return pick_by_group(rng, locale, {key: _name_weights(key, list_name) for key in LOCALE_SHARES})


@cache
def _name_weights(locale: str, list_name: str) -> dict[str, float]:
    locale, list_name = SUBSTITUTE_LISTS.get((locale, list_name), (locale, list_name))
    names = getattr(import_module(f"faker.providers.person.{locale}").Provider, list_name)
    # Real frequencies, where Faker has them, are what make namesakes.
    weights = names if isinstance(names, Mapping) else evenly(names)
    # Sorted, because a list that Faker builds from a set has a new order in each process.
    return {name: weights[name] for name in sorted(weights) if WELL_FORMED_NAME.fullmatch(name)}


def _mailbox(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return ".".join(unaccented.lower().replace("'", "").split())
