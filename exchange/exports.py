"""What each export holds. Those of records have the columns of their files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Case, QuerySet, TextField, Value, When
from django.db.models.functions import Coalesce

from audit.models import About, BulkRow, Event
from complaints.models import Complaint, Respondent
from core.permissions import Actor
from episodes.models import Episode
from exchange.formats import FORMATS, file_fields
from interventions.models import Flag
from practitioners.models import Practitioner


class Export(NamedTuple):
    audited_as: About | None
    source: Callable[[Actor], QuerySet[Any]]
    columns: Mapping[str, Any]  # for each heading, a field or an expression

    def rows(self, actor: Actor) -> Iterator[Sequence[Any]]:
        yield list(self.columns)
        yield from self.source(actor).order_by("pk").values_list(*self.columns.values()).iterator()


def _columns(*names: str, **elsewhere: Any) -> dict[str, Any]:
    return {name: elsewhere.get(name, name) for name in names}


EXPORTS = {
    "practitioners": Export(
        About.PRACTITIONER,
        Practitioner.objects.visible_to,
        _columns(*FORMATS["practitioners"].fields),
    ),
    "complaints": Export(
        About.COMPLAINT,
        Respondent.objects.visible_to,
        _columns(
            *FORMATS["complaints"].fields,
            registration_number="practitioner__registration_number",
            **{name: f"complaint__{name}" for name in file_fields(Complaint)},
        ),
    ),
    "episodes": Export(
        About.EPISODE, Episode.objects.visible_to, _columns(*FORMATS["episodes"].fields)
    ),
    "flags": Export(
        About.FLAG,
        Flag.objects.visible_to,
        _columns(
            *("subject", "card", "tier", "status", "version", "score", "score_max"),
            *("backlog", "held_because", "opened_at"),
            subject=Coalesce("practitioner__registration_number", "episode__episode_id"),
            held_because=Case(
                When(withheld=True, then=Value("")),
                default="held_because",
                output_field=TextField(),
            ),
            card="version__scorecard__slug",
            version="version__number",
        ),
    ),
    # Not audited, so that two copies of an unchanged trail are the same.
    "audit": Export(
        None,
        Event.objects.visible_to,
        _columns(
            *("id", "position", "at", "actor", "verb", "about", "subject", "detail", "link"),
            detail="detail__content",
        ),
    ),
    "audit-rows": Export(
        None, BulkRow.objects.visible_to, _columns("event", "subject", "detail", detail="content")
    ),
}
