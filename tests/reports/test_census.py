import random
from datetime import timedelta

from core.permissions import OPERATOR
from practitioners.services import change_practitioner, declare_conflict
from reports import census
from reports.models import Census
from reports.tasks import refresh_census
from tests.helpers import EXAMPLES, complaint, days_ago, practitioner
from tests.reports.support import Read

FILTERS = [
    {},
    {"profession": "midwife"},
    {"start": "2021-02", "end": "2023-09"},
    {"start": "2016-06", "end": "2016-06"},
    {"start": "2010-01", "end": "2020-01", "profession": "doctor"},
]


def test_a_census_gives_what_counting_afresh_gives(supervisor):
    chance = random.Random(7)

    def add(count):
        for _ in range(count):
            left = chance.randrange(-400, 5_000)
            person = practitioner(
                profession=chance.choice(["doctor", "midwife"]),
                specialty="",
                sex=chance.choice(["male", "female", ""]),
                birth_date=chance.choice(["", "1955", "1970-02-01"]),
                registered_from=chance.choice([None, days_ago(left + chance.randrange(2_000))]),
                registered_to=chance.choice([None, days_ago(left)]),
            )
        return person

    def read():
        return [Read(supervisor, "flag-rates", **each)["registered"] for each in FILTERS]

    add(25)
    friend = practitioner(sex="other")
    census.take()
    add(5)
    declare_conflict(actor=supervisor.user, practitioner_id=friend.pk, reason="A friend.")
    from_census = read()
    Census.objects.all().delete()
    assert from_census == read()
    assert all(table and "Sex: other" not in table for table in from_census)


def test_a_stale_census_says_its_time_and_gives_no_impossible_rate(supervisor, clock):
    doctor = practitioner(sex="female")
    census.take()
    change_practitioner(actor=OPERATOR, practitioner_id=doctor.pk, values={"sex": "male"})
    complaint(doctor)
    report = Read(supervisor, "flag-rates")
    assert report["registered"]["Sex: male"][:3] == [1, 1, 100]
    assert "edits up to 15 Jun 2026" in report.body["tables"]["registered"]["note"]
    clock.shift(census.RETAKEN_AFTER + timedelta(minutes=1))
    refresh_census()
    assert "Sex: female" not in Read(supervisor, "flag-rates")["registered"]


def test_only_a_large_register_gets_a_census_and_an_import_ends_it(forewarn, monkeypatch):
    monkeypatch.setattr(census, "WORTH_A_CENSUS", 2)
    for taken in [False, True]:
        practitioner()
        refresh_census()
        assert Census.objects.exists() is taken
    assert forewarn("ingest", "practitioners", EXAMPLES / "practitioners.csv").ok
    assert not Census.objects.exists()
