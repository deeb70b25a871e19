"""A dry run says what the import then does, and confirming loads what was checked."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from complaints.models import Complaint
from core import bulk
from core.errors import Conflict
from core.permissions import OPERATOR
from exchange import services
from exchange.models import Import
from practitioners.models import Practitioner
from tests.exchange.loads import (
    CASES,
    REGISTER,
    STAYS,
    Files,
    assert_verified,
    flag_ids,
    gp,
    opened_since,
    state,
    undo,
)
from tests.helpers import complaint, days_ago, episode, practitioner, then_undone
from tests.interventions.support import decide, ok
from tests.scoring.support import change, key, merge


@pytest.fixture
def files(agency, tmp_path):
    return Files(tmp_path)


def checked_and_loaded(files, kind, *lines):
    earlier, checked = flag_ids(), files.check(kind, *lines)
    loaded = files.confirm(kind, checked, skip_invalid=True)
    assert (loaded.counts, loaded.problems) == (checked.counts, checked.problems)
    assert opened_since(earlier) == checked.flags
    return checked, loaded.record


def stay(number, patient, left=1, destination="home"):
    dates = f"{days_ago(left + 7)},{days_ago(left)}"
    return f"{number},{patient},{dates},{destination},50,urgent,I50.0,80,8,22"


def test_it_counts_rows_and_flags_and_writes_nothing(files):
    one, two, flagged = practitioner(), practitioner(), practitioner()
    for reference in ["SAME", "OTHER"]:
        complaint(flagged, reference=reference)
    today = days_ago(0)
    lines = [
        CASES,
        f"C1,{key(one)},{today},treatment",
        *(f"D{n},{key(two)},{days_ago(n)},treatment" for n in range(12)),
        f"SAME,{key(flagged)},{today},treatment",
        f"OTHER,{key(flagged)},{today},honesty",
        f"C2,NOBODY,{today},treatment",
    ]
    with CaptureQueriesContext(connection) as queries:
        files.check("complaints", *lines)
    assert all(q["sql"].startswith("SELECT") and " FOR " not in q["sql"] for q in queries)
    checked, record = checked_and_loaded(files, "complaints", *lines)
    assert checked.counts == {"new": 13, "changed": 1, "unchanged": 1, "refused": 1}
    assert checked.flags == {"letter": 1, "referral": 1}
    assert Import.objects.values(*checked.counts).get(pk=record.pk) == checked.counts


def test_a_change_to_the_register_can_open_a_flag(files):
    lapsed = practitioner(registered_to=days_ago(5))
    complaint(lapsed)
    lines = ["registration_number,profession,registered_to", f"{key(lapsed)},doctor,", "N1,doctor,"]
    assert checked_and_loaded(files, "practitioners", *lines)[0].flags == {"letter": 1}


def test_a_death_in_the_file_bars_a_flag_and_one_taken_back_frees_another_stay(files):
    episode(episode_id="DIED", patient_id="P1", destination="death", discharged=days_ago(2))
    episode(patient_id="P1")
    lines = [
        STAYS,
        stay("DIED", "P1", left=90),
        *(stay("A", "P2"), stay("B", "P2", destination="death")),
        *(stay("C", "P3", left=30), stay("D", "P4", left=31)),
    ]
    assert sum(checked_and_loaded(files, "episodes", *lines)[0].flags.values()) == 2


def test_an_administrator_cannot_find_a_restricted_case_by_its_effect(files, user):
    clean, accused, administrator = practitioner(), practitioner(), user("administrator")
    for days in range(12):
        complaint(accused, restricted=True, received=days_ago(days))

    def probe(doctor, actor):
        return files.check(
            "complaints", CASES, f"C1,{key(doctor)},{days_ago(0)},fees_servicing", actor=actor
        )

    assert probe(accused, administrator).flags == probe(clean, administrator).flags == {"letter": 1}
    assert probe(accused, OPERATOR).flags == {}


def test_a_refused_row_shows_an_administrator_no_stored_value(files, user):
    doctor = practitioner(birth_date="1980-03-15")
    lines = ["registration_number,profession,registered_from", f"{key(doctor)},doctor,1970-01-01"]
    (problem,) = files.check("practitioners", *lines, actor=user("administrator")).problems
    assert problem.message == "The row conflicts with the record's birth_date."
    assert "1980-03-15" in files.check("practitioners", *lines).problems[0].message


NUMBERS = st.sampled_from(["D0", "D1", "D2", "D3", "D4"])
ROWS = {
    "complaints": st.builds(
        lambda case, number, issue, excluded, days: (
            f"C{case},{number},{days_ago(days + case)},{issue},{excluded}"
        ),
        st.integers(0, 7),
        NUMBERS | st.just(""),
        st.sampled_from(["treatment", "honesty;fees_servicing", "sexual_boundaries"]),
        st.sampled_from(["", "", "", "duplicate"]),
        st.shared(st.sampled_from([0, 727])),
    ),
    "practitioners": st.builds(
        "{},{},{},,{},{}".format,
        NUMBERS | st.just("N1"),
        st.sampled_from(["Ann Lee", "Bo Ng"]),
        st.sampled_from(["doctor", "dentist", "pharmacist"]),
        st.sampled_from(["male", "female"]),
        st.sampled_from(["", "", "2020-01-01"]),
    ),
    "episodes": st.builds(
        stay,
        st.sampled_from(["E0", "E1", "E2", "E3"]),
        st.sampled_from(["P0", "P1", "P2"]),
        st.sampled_from([1, 1, 40]),
        st.sampled_from(["home", "home", "death"]),
    ),
}
HEADERS = {
    "complaints": f"{CASES},excluded",
    "practitioners": f"{REGISTER},registered_to",
    "episodes": STAYS,
}


@pytest.mark.parametrize("examples", [3, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ROWS)
def test_any_file_does_as_its_dry_run_said_and_is_undone_without_trace(
    files, api, monkeypatch, kind, examples
):
    monkeypatch.setattr(bulk.chunks, "__defaults__", (3,))  # so that rows span several chunks
    doctors = [practitioner(registration_number=f"D{n}") for n in range(4)]
    doctors.append(practitioner(registration_number="D4", registered_to=days_ago(9)))
    for n, named in enumerate([[0], [1, 4], [2]]):
        complaint(*(doctors[each] for each in named), reference=f"C{n}", received=days_ago(n))
    merge(doctors[3], doctors[2])
    ok(decide(api("supervisor"), doctors[0], "dismissed"))
    episode(episode_id="E0", patient_id="P0", destination="death")
    episode(episode_id="E1", patient_id="P0")
    episode(episode_id="E2", patient_id="P1")
    before = state()

    @settings(max_examples=examples, phases=[Phase.generate])
    @given(st.lists(ROWS[kind], min_size=3, max_size=7))
    def holds(rows):
        with then_undone():
            checked, record = checked_and_loaded(files, kind, HEADERS[kind], *rows)
            assert_verified()
            if checked.new or checked.changed:
                undo(record)
            assert state() == before

    holds()


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda doctor: change(doctor, name="Edited By Hand"),
        lambda doctor: practitioner(registration_number="N1"),
    ],
)
def test_records_that_changed_after_the_check_are_not_overwritten(files, meanwhile):
    doctor = practitioner()
    checked = files.check("practitioners", REGISTER, gp(key(doctor)), gp("N1"))
    meanwhile(doctor)
    before = state()
    with pytest.raises(services.Outdated, match="changed since the file was checked"):
        files.confirm("practitioners", checked)
    assert state() == before
    assert not Import.objects.in_force()


def test_a_change_to_what_the_file_leaves_alone_is_kept_and_no_obstacle(files):
    doctor = practitioner()
    checked = files.check("practitioners", REGISTER, gp(key(doctor)))
    change(doctor, email="ann@example.org")
    record = files.confirm("practitioners", checked).record
    assert Practitioner.objects.values_list("name", "email").get() == ("Ann Lee", "ann@example.org")
    with pytest.raises(Conflict, match="loaded already"):
        services.load(actor=OPERATOR, record=record, sheet=files.sheet("practitioners"))


def test_one_refused_row_stops_a_confirmed_file(files):
    checked = files.check(
        "complaints", CASES, "C1,,2020-01-01,fees_servicing", "C2,NOBODY,2020-01-01,fees_servicing"
    )
    assert files.confirm("complaints", checked).record is None
    assert not Complaint.objects.exists()


def test_a_file_that_changes_nothing_leaves_no_import(files):
    files.load("practitioners", REGISTER, gp("D1"))
    again = services.ingest(actor=OPERATOR, kind="practitioners", path=files.path)
    assert (again.unchanged, again.record, Import.objects.count()) == (1, None, 1)


def test_an_identifier_that_lost_its_zeros_makes_no_twin(files):
    practitioner(registration_number="004512")
    for kind, *lines in [
        ("practitioners", REGISTER, gp("4512")),
        ("complaints", CASES, "C1,4512,2020-01-01,honesty"),
    ]:
        (problem,) = files.check(kind, *lines).problems
        assert "dropped the zeros of '004512'" in problem.message
    assert files.load("practitioners", REGISTER, gp("4512"), gp("004512")).new == 1


@pytest.mark.parametrize("column", [{"sex": ["unheard of"]}, {"clinical_hours": [169]}])
def test_the_constraints_hold_for_a_value_that_the_reader_lets_by(files, column):
    files.write("registration_number,profession", "D1,doctor")
    sheet, record = files.sheet("practitioners"), Import(kind="practitioners")
    sheet.columns |= column
    with pytest.raises(IntegrityError):
        services.load(actor=OPERATOR, record=record, sheet=sheet)
    assert not Practitioner.objects.exists()
    with pytest.raises(IntegrityError), transaction.atomic():
        Practitioner.objects.create(registration_number="D2", profession="unheard of")


def test_only_an_administrator_may_check_load_or_undo(files, user):
    record, actor = files.load("practitioners", REGISTER, gp("D1")), user("supervisor")
    sheet = files.sheet("practitioners")
    for attempt in [
        lambda: services.check(actor=actor, kind="practitioners", sheet=sheet),
        lambda: services.load(actor=actor, record=record, sheet=sheet),
        lambda: services.undo(actor=actor, record=record),
    ]:
        with pytest.raises(PermissionDenied):
            attempt()


def test_queries_do_not_grow_with_the_file(files):
    def queries(start, size):
        numbers = range(start, start + size)
        with CaptureQueriesContext(connection) as made:
            for kind, lines in {
                "practitioners": [REGISTER, *(gp(f"D{n}") for n in numbers)],
                "complaints": [CASES, *(f"C{n},D{n},2020-01-01,fees_servicing" for n in numbers)],
            }.items():
                record = files.confirm(kind, files.check(kind, *lines)).record
            services.undo(actor=OPERATOR, record=record)
        return len(made)

    queries(0, 101)  # which stores the patterns and spellings
    assert queries(2_000, 400) - queries(1_000, 101) < 10  # for rows to a statement
