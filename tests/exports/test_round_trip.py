"""An export ingests again unchanged, and rebuilds its records in an empty agency."""

from contextlib import suppress
from datetime import date
from itertools import product

import pytest
from django.core.exceptions import ValidationError
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from complaints import vocabulary as complaints
from complaints.models import Complaint, Respondent
from complaints.services.records import lodge_complaint
from core.permissions import OPERATOR
from core.validators import validate_identifier
from episodes import vocabulary as episodes
from episodes.models import Episode
from exchange.formats import FORMATS, file_fields
from practitioners import vocabulary as register
from practitioners.models import Practitioner
from tests.helpers import csv_rows, episode, practitioner, then_undone

PIECES = [
    *"=+-@＝'\",;|\\<>&_ \t\r\n\x01\x1a\x1f\x7f\x85\xa0\u200b\u2028\ufeff\ufffd\uffff07aé李😀",
    *("\r\n", "_x000D_", "_x005F_", "_x0041", "Ã©", "e\u0301", "&amp;", "\\N", "sep=;", '="007"'),
]
# What a reader of untidy files might be tempted to tidy.
LOOKALIKES = [
    *("004512", "12345.0", "1E5", "1,18281E+13", "1,5", "-1", "2024-03-05", "1/2", "42725"),
    *("N/A", "NA", "NULL", "None", "none", "nan", "#N/A", "#REF!", "TRUE", "-", "?", "unknown"),
    *("Total", "name", "reference", "=1+1", "'=1", "''=1", "'a", "'007", '="007"', "a  b"),
]


# A file's word is not enough for these, unless they are on record.
DOUBTFUL = ["2023.0", "12345.0", "1,18281E+13", "1.2E+13", "N/A", "NA", "NULL", "-", "\\N", "Total"]


def is_identifier(text):
    if text in DOUBTFUL:
        return False
    with suppress(ValidationError):
        validate_identifier(text)
        return True
    return False


def blank_or(values):
    return st.sampled_from(["", *values])


# Pages and the API trim what they are given, so stored text never has space at its ends.
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join).map(str.strip)
texts |= st.sampled_from(LOOKALIKES)
identifiers = texts.filter(is_identifier)
days = st.dates(date(1990, 1, 1), date(2020, 1, 1))
later = st.none() | st.dates(date(2020, 1, 1), date(2024, 1, 1))
amounts = st.none() | st.floats(0, 1e20) | st.sampled_from([1.234, 0.1 + 0.2, 1e-7, 1000.0])

people = st.fixed_dictionaries(
    {
        "registration_number": identifiers,
        "name": texts,
        "address": texts,
        "email": blank_or(["a@example.org", "=a+b@example.org", "O'Neil@Example.org"]),
        "profession": st.sampled_from(list(register.PROFESSIONS)),
        "specialty": blank_or(register.SPECIALTIES),
        "sex": blank_or(register.SEXES),
        "birth_date": blank_or(["1900-01-01", "1900-03-01", "1905-05-23", "1970", "1968-02-29"]),
        "registered_from": st.none() | days,
        "registered_to": later | st.just(date.max),
        "clinical_hours": st.none() | st.floats(0, 168),
    }
)
cases = st.fixed_dictionaries(
    {"reference": identifiers, "summary": texts, "received": days, "closed": later}
    | {"restricted": st.booleans()}
)
parts = st.fixed_dictionaries(
    {
        "issues": st.lists(st.sampled_from(list(complaints.ISSUES)), max_size=3, unique=True),
        "outcome": blank_or(complaints.OUTCOMES),
        "excluded": blank_or(complaints.EXCLUSIONS),
        "reason": st.just("Checked."),
        "notified": later,
    }
)
stays = st.fixed_dictionaries(
    {
        "episode_id": identifiers,
        "patient_id": identifiers,
        "ward": texts,
        "age": st.none() | st.integers(0, 125),
        "admitted": days,
        "discharged": later,
        "destination": blank_or(episodes.DESTINATIONS),
        "diagnoses": st.sampled_from([None, ["I50.0", "E11"]]),
        "admission_drugs": st.sampled_from([None, [], ["N"], ["N02", "A10BA02"]]),
        "imaging_cost": amounts,
        "nursing_hours": amounts,
        "judged_complex": st.none() | st.booleans(),
    }
)


def some(records, key):
    return st.lists(records, min_size=1, max_size=4, unique_by=lambda record: record[key])


def enter(people, cases, parts, stays):
    named = [*(practitioner(**values) for values in people), None]
    for place, (case, part) in enumerate(zip(cases, parts, strict=False)):
        respondents = [part | {"practitioner": each} for each in named[place : place + 2] or [None]]
        lodge_complaint(actor=OPERATOR, respondents=respondents, **case)
    for values in stays:
        episode(**values)


def stored():
    """Read from the tables, so that no export is its own witness."""
    return [
        list(model.objects.order_by("pk").values_list(*fields))
        for model, fields in [
            (Practitioner, FORMATS["practitioners"].fields),
            (Complaint, file_fields(Complaint)),
            (Respondent, ["practitioner__registration_number", *Respondent.file_columns]),
            (Episode, FORMATS["episodes"].fields),
        ]
    ]


@pytest.fixture
def goes_round(forewarn, tmp_path, no_worker, monkeypatch):
    monkeypatch.setattr("exchange.services.rescore_all_pending", lambda *_, **__: None)

    def ingested(file_type):
        for kind in FORMATS:
            ran = forewarn("ingest", kind, tmp_path / f"{kind}.{file_type}")
            assert ran.ok, (file_type, ran.err)
            yield ran.out

    def check(*records):
        with then_undone():
            enter(*records)
            before = stored()
            for file_type in ["csv", "xlsx"]:
                for kind in FORMATS:
                    assert forewarn("export", kind, "--output", tmp_path / f"{kind}.{file_type}").ok
                for said in ingested(file_type):
                    assert said.startswith("0 new, 0 changed"), (file_type, said)
                assert stored() == before, file_type
        for kind in FORMATS:
            rows = csv_rows((tmp_path / f"{kind}.csv").read_bytes().decode())
            assert [c for row in rows for c in row.values() if c.startswith(tuple("=+-@"))] == []
        for file_type in ["csv", "xlsx"]:
            with then_undone():
                list(ingested(file_type))
                assert stored() == before, file_type

    return check


def test_text_that_looks_like_something_else_comes_back_as_it_was(goes_round):
    texts = [*LOOKALIKES, f"a{''.join(PIECES)}a"]
    keys = [text if is_identifier(text) else f"K{n}" for n, text in enumerate(texts)]
    pairs = list(zip(keys, texts, strict=True))
    goes_round(
        [{"registration_number": key, "name": text, "address": text} for key, text in pairs],
        [{"reference": key, "summary": text, "received": date(2020, 1, 2)} for key, text in pairs],
        [{"issues": ["honesty"]}] * len(pairs),
        [{"episode_id": key, "patient_id": key, "ward": text} for key, text in pairs],
    )


@pytest.mark.parametrize("keys", [[*DOUBTFUL, "2023"], ["2024.10", "2024.1", "12E45", "2024.0"]])
def test_a_record_keeps_its_identifier_whatever_that_looks_like(
    forewarn, tmp_path, no_worker, keys
):
    enter(
        [{"registration_number": key} for key in keys],
        [{"reference": key, "received": date(2020, 1, 2)} for key in keys],
        [{"issues": ["honesty"]}] * len(keys),
        [{"episode_id": key, "patient_id": key} for key in keys],
    )
    for model in [Practitioner, Complaint, Episode]:
        for record in model.objects.all():
            record.full_clean()  # as every edit does
    before = stored()
    for kind, file_type in product(FORMATS, ["csv", "xlsx"]):
        file = tmp_path / f"{kind}.{file_type}"
        assert forewarn("export", kind, "--output", file).ok
        ran = forewarn("ingest", kind, file)
        assert ran.out.startswith("0 new, 0 changed"), ran.err
    assert stored() == before


def test_text_too_long_for_a_cell_comes_back_whole(goes_round):
    case = {"reference": "C1", "summary": "😀" * 20_000, "received": date(2020, 1, 2)}
    stay = {"episode_id": "E1", "patient_id": "P1"}
    goes_round([{"registration_number": "N1"}], [case], [{"issues": ["honesty"]}], [stay])


def test_an_export_of_several_sheets_is_not_taken_for_its_first(forewarn, tmp_path, monkeypatch):
    monkeypatch.setattr("core.spreadsheets.SHEET_ROWS", 2)
    enter([{"registration_number": "N1"}, {"registration_number": "N2"}], [], [], [])
    file = tmp_path / "all.xlsx"
    assert forewarn("export", "practitioners", "--output", file).ok
    assert (
        "'Practitioners 1 of 2', 'Practitioners 2 of 2'"
        in forewarn("ingest", "practitioners", file).err
    )
    ran = forewarn("ingest", "practitioners", file, "--sheet", "Practitioners 1 of 2")
    assert "Sheets left out: 'Practitioners 2 of 2'." in ran.err


@pytest.mark.parametrize("examples", [3, pytest.param(30, marks=pytest.mark.slow)])
def test_any_records_come_back_as_they_were(goes_round, examples):
    @settings(max_examples=examples, phases=[Phase.generate])  # shrinking would take minutes
    @given(
        some(people, "registration_number"),
        some(cases, "reference"),
        st.lists(parts, min_size=4, max_size=4),
        some(stays, "episode_id"),
    )
    def check(people, cases, parts, stays):
        goes_round(people, cases, parts, stays)

    check()
