"""Where each kind of file's records are kept, and whose scores they feed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from audit.models import About, Verb
from complaints.models import Complaint, Respondent
from core import bulk
from core.models import Record
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring.engine.card import Kind
from scoring.subjects import with_related


@dataclass(frozen=True)
class RecordKind:
    model: type[Record]
    key: str
    about: About
    changed: Verb
    subject: Kind
    # What receivers may change in step with a file's own columns, and an undo must put back too.
    follows: tuple[str, ...] = ()

    def subjects(self, ids: Sequence[int]) -> Collection[int]:
        """The practitioners or episodes whose facts come from these records."""
        if self.model is not Complaint:
            return ids
        named = Respondent.objects.filter(complaint__id__among=ids).exclude(practitioner=None)
        people = {pk for (pk,) in bulk.read(named.order_by(), ["practitioner"])}
        return with_related(self.subject, people)


KINDS = {
    "practitioners": RecordKind(
        Practitioner,
        "registration_number",
        About.PRACTITIONER,
        Verb.PRACTITIONER_CHANGED,
        Kind.PRACTITIONER,
        follows=("former_names",),
    ),
    "complaints": RecordKind(
        Complaint,
        "reference",
        About.COMPLAINT,
        Verb.COMPLAINT_CHANGED,
        Kind.PRACTITIONER,
        follows=("urgent",),
    ),
    "episodes": RecordKind(
        Episode, "episode_id", About.EPISODE, Verb.EPISODE_CHANGED, Kind.EPISODE
    ),
}
