import json
from datetime import date

import pytest

from complaints.models import Complaint, Respondent
from core.permissions import OPERATOR
from practitioners.services import declare_conflict, merge
from scoring import subjects
from scoring.cards import published
from scoring.engine.card import Kind
from studies.cohorts.cohort import Scope
from studies.cohorts.reading import read
from studies.cohorts.splitting import split, whole
from studies.plan import Plan
from tests.helpers import REFERENCE_DATA, complaint, needs_reference_data, practitioner
from tests.studies.support import DECADE

pytestmark = pytest.mark.usefixtures("agency")

PRONE = Scope.of(published("prone"))


def complaint_rows():
    cohort = whole(read(Kind.PRACTITIONER), PRONE, DECADE)
    counts = cohort.fact("complaints").cells()
    return list(zip(cohort.subject.tolist(), counts, cohort.event.tolist(), strict=True))


@pytest.mark.parametrize("batch", [1, 1000])
def test_merged_records_are_one_person(batch, monkeypatch):
    monkeypatch.setitem(subjects.BATCH_SIZE, Kind.PRACTITIONER, batch)
    duplicate, kept = practitioner(), practitioner()
    complaint(duplicate, received=date(2015, 1, 1))
    complaint(duplicate, kept, received=date(2016, 1, 1))
    merge(actor=OPERATOR, duplicate_id=duplicate.pk, kept_id=kept.pk, reason="One person.")

    assert complaint_rows() == [(0, 1, True), (0, 2, False)]
    assert whole(read(Kind.PRACTITIONER), Scope.of(published("prone-hp")), DECADE).people == 1


def test_a_study_is_the_same_with_a_restricted_or_excluded_case_as_without():
    doctor, other = practitioner(), practitioner()
    complaint(doctor, received=date(2015, 1, 1))
    before = read(Kind.PRACTITIONER).digest, complaint_rows()

    restricted = complaint(doctor, other, received=date(2013, 6, 1))
    excluded = complaint(doctor, received=date(2015, 6, 1))
    assert read(Kind.PRACTITIONER).digest != before[0]
    Complaint.objects.filter(pk=restricted.pk).update(restricted=True)
    Respondent.objects.filter(complaint=excluded).update(excluded="vexatious")

    assert (read(Kind.PRACTITIONER).digest, complaint_rows()) == before


def test_the_conflicts_of_everyone_who_can_read_the_report_are_left_out(user):
    friend, colleague, officers_friend = (practitioner() for _ in range(3))
    complaint(friend, colleague, received=date(2015, 1, 1))
    complaint(officers_friend, received=date(2015, 1, 1))
    declare_conflict(
        actor=user("administrator", "officer"), practitioner_id=friend.pk, reason="A friend."
    )
    declare_conflict(actor=user("officer"), practitioner_id=officers_friend.pk, reason="A friend.")

    assert read(Kind.PRACTITIONER).timeline.ids.tolist() == [colleague.pk, officers_friend.pk]
    assert complaint_rows() == [(1, 1, False)]


def test_reading_takes_the_same_few_queries_however_many_records(django_assert_num_queries):
    for _ in range(2):
        complaint(practitioner(clinical_hours=20), practitioner())
        with django_assert_num_queries(8):
            hours = read(Kind.PRACTITIONER).clinical_hours
    assert hours[::2].tolist() == [20, 20]


@pytest.mark.parametrize("card", ["prone", "pca"])
def test_an_empty_agency_is_told_that_there_is_no_outcome(forewarn, card):
    ran = forewarn("validate", card)

    assert not ran.ok
    assert "no outcome to study" in ran.err


@needs_reference_data
@pytest.mark.slow
def test_chicago(forewarn):
    for kind in ["practitioners", "complaints"]:
        assert forewarn("ingest", kind, REFERENCE_DATA / "chicago" / f"{kind}.csv.gz").ok
    plan = Plan(start=date(2012, 1, 1), end=date(2026, 12, 31), test_from=date(2022, 1, 1))

    rows = split(read(Kind.PRACTITIONER), PRONE, plan)
    ran = forewarn("validate", "prone", "--from", "2022-01-01", "--to", "2026-12-31", "--json")

    assert (len(rows.training), len(rows.test), rows.test.events) == (68_525, 15_974, 11_391)
    assert round(json.loads(ran.out)["c_statistic"], 3) == 0.669
