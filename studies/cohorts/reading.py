"""Reads a study's records from the database."""

from itertools import compress

from django.utils import timezone

from accounts.models import User
from complaints.models import Complaint
from core import bulk
from core.errors import Refused
from core.permissions import Can
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring.calculation import PractitionerRecords
from scoring.engine.card import Kind
from scoring.engine.episodes import EPISODE_FIELDS
from scoring.subjects import every_batch
from studies.cohorts.records import Columns, Records, Register, Stays


def read(kind: Kind) -> Records:
    return _register() if kind is Kind.PRACTITIONER else _stays()


def _register() -> Register:
    register: dict[str, list[object]] = {}
    complaints: dict[str, list[object]] = {}
    withheld, known = _withheld()
    for batch in every_batch(Kind.PRACTITIONER):
        records = PractitionerRecords.read(batch)
        gone = known.union(records.merged_into)
        _extend(register, records.rows, [pk not in gone for pk in records.rows["id"]])
        # A duplicate's complaints come with its own batch and its kept record's, and count once.
        cases = zip(records.complaints["id"], records.complaints["practitioner"], strict=True)
        kept = [pk in batch and pk not in gone and case not in withheld for case, pk in cases]
        _extend(complaints, records.complaints, kept)
    if not register:
        raise Refused(Register.IF_EMPTY)
    worked = Practitioner.objects.exclude(clinical_hours=None).order_by()
    hours = dict(bulk.read(worked, ["id", "clinical_hours"]))
    register["clinical_hours"] = list(map(hours.get, register["id"]))
    return Register.of(register, complaints, timezone.localdate())


def _extend(table: dict[str, list[object]], more: Columns, kept: list[bool]) -> None:
    for name, values in more.items():
        table.setdefault(name, []).extend(values if all(kept) else compress(values, kept))


def _withheld() -> tuple[set[int], set[int]]:
    """The cases, and the practitioners, that any reader of a stored report may not know about.

    A restricted case goes, and its practitioners stay. Were they to go too, the count of
    practitioners on well-chosen dates would show who has such a case.
    """
    cases = bulk.read(Complaint.objects.filter(restricted=True).order_by(), ["id"])
    people = []
    for user in User.objects.filter(is_active=True, conflicts__isnull=False).distinct():
        if user.can(Can.VIEW_STUDIES):
            hidden = Complaint.objects.filter(pk__in=Complaint.objects.hidden_from(user))
            known = Practitioner.objects.filter(pk__in=Practitioner.objects.in_conflict_with(user))
            cases += bulk.read(hidden.order_by(), ["id"])
            people += bulk.read(known.order_by(), ["id"])
    return {pk for (pk,) in cases}, {pk for (pk,) in people}


def _stays() -> Stays:
    finished = Episode.objects.exclude(discharged=None).order_by("pk")
    fields = [*EPISODE_FIELDS, "patient_id", "pccl", "judged_complex"]
    columns = bulk.read_columns(finished, fields)
    # SQLite gives 0 and 1, which would make another digest.
    judged = [None if each is None else bool(each) for each in columns["judged_complex"]]
    return Stays.of(columns | {"judged_complex": judged}, timezone.localdate())
