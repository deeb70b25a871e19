"""However the samples are saved, they give the same records. However damaged, nothing crashes."""

import csv
import gzip
import random
import re
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import Refused
from exchange.formats import FORMATS
from exchange.reading import synonyms
from tests.exchange.reading.saving import ods, text, xlsx
from tests.helpers import EXAMPLES, csv_rows

DATES = {
    "%Y-%m-%d": "",
    "%d %b %Y": "",
    "%B %d, %Y": "",
    "%Y-%m-%dT23:59:00": "",
    "%d/%m/%Y": "dmy",
    "%d.%m.%Y 08:30": "dmy",
    "%m/%d/%Y": "mdy",
}
seeded = settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def sample(kind, most=None):
    rows = list(csv.reader((EXAMPLES / f"{kind}.csv").read_text().splitlines()))[:most]
    if kind == "practitioners":
        rows[-1][1] = 'Zoë "Jo" O’Neil; Núñez, Sr'
    return rows


def resaved(kind, rows, chance):
    """The file, and the order of its dates."""
    layout, names = FORMATS[kind], rows[0]
    save = chance.choice([text, text, text, text, xlsx, ods])
    day_form, mark = chance.choice(list(DATES)), chance.choice(".,")

    def cell(name, value):
        typed = save is not text and chance.random() < 0.8
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            day = date.fromisoformat(value)
            return day if save is not text and mark == "." else day.strftime(day_form)
        if re.fullmatch(r"[1-9]\d*(\.\d+)?|0\.\d+", value) and name != "name":
            return float(value) if typed else value.replace(".", mark)
        value = chance.choice([layout.choices(name).get(value, value), value])
        return chance.choice(
            [value, f" {value} ", value.lower() if layout.choices(name) else value]
        )

    def heading(name):
        worded = chance.choice([name, *synonyms.headings(name)]).strip()
        return chance.choice([str.upper, str.title])(worded).replace("_", chance.choice(" \n_"))

    table = [list(map(heading, names)), *(list(map(cell, names, row)) for row in rows[1:])]
    table = [[*row, "" if n else " ", "a, b; c" if n else "Remarks"] for n, row in enumerate(table)]
    order = chance.sample(range(len(table[0])), len(table[0]))
    table = [[row[place] for place in order] for row in table]
    table.insert(chance.randint(1, len(table)), chance.choice([[""], [""] * len(order)]))
    table[:0] = chance.sample([["Export; page 1, of 1"], [""], ["By", "Jo"]], chance.randint(0, 3))
    if save is not text:
        return save(table), DATES[day_form]
    content = text(
        table,
        chance.choice(",;\t"),
        chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=chance.choice(["\n", "\r\n"]),
    )
    return chance.choice([content, gzip.compress(content)]), DATES[day_form]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 60), marks=pytest.mark.slow)])
def test_an_awkward_saving_gives_the_same_records(columns, kind, seeds):
    rows = sample(kind, 15)
    right = columns(text(rows), kind)
    for seed in seeds:
        content, order = resaved(kind, rows, random.Random(f"{kind}{seed}"))
        assert columns(content, kind, date_order=order) == right, seed


@settings(seeded, max_examples=30)
@given(name=st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30))
def test_any_text_in_utf_8_stays_as_it_is(columns, name):
    rows = [["name", "registration_number", "profession"], [f"x{name}x", "N1", "doctor"]]
    assert columns(text(rows))["name"] == [f"x{name}x"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", FORMATS)
@settings(seeded, max_examples=80)
@given(seed=st.integers())
def test_a_damaged_file_is_refused_or_accounts_for_its_rows(read, survey, kind, seed):
    chance = random.Random(seed)
    content = bytearray(resaved(kind, sample(kind, 8), chance)[0])
    for _ in range(chance.randint(1, 6)):
        start = chance.randrange(len(content))
        content[start : start + chance.choice([0, 1, 1, 40])] = chance.choice(
            [b'"', b"\n", b",", b"\0", chance.randbytes(1)]
        )
    with suppress(Refused):
        rows, sheet = survey(content, kind).rows, read(content, kind)
        assert len({*sheet.numbers, *sheet.refused()}) == rows


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_samples_saved_awkwardly_give_the_right_scores(forewarn, saved, seed):
    for kind in FORMATS:
        content, order = resaved(kind, sample(kind), random.Random(f"{kind}{seed}"))
        ran = forewarn("ingest", kind, saved(content), *(["--date-order", order] if order else []))
        assert ran.ok, ran.err
    expected = csv_rows((EXAMPLES / "expected-scores.csv").read_text())
    names = ["subject", "score", "score_max", "tier"]
    for card, day in {(row["card"], row["as_of"]) for row in expected}:
        scores = csv_rows(forewarn("scores", card, *(["--as-of", day] if day else [])).out)
        assert sorted([row[name] for name in names] for row in scores) == sorted(
            [row[name] for name in names]
            for row in expected
            if (row["card"], row["as_of"]) == (card, day)
        )
