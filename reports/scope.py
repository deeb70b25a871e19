"""The records that one person's report may count. Every dashboard starts from these."""

from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from complaints.models import Complaint, Respondent
from complaints.models.respondent import RespondentQuerySet
from core.permissions import Actor
from episodes.models import Episode
from interventions.models import Flag, Intervention
from practitioners.vocabulary import PROFESSIONS
from reports.periods import Period

Rows = TypeVar("Rows", bound=QuerySet[Any])

# After a merge, the kept record speaks for the person.
PROFESSION = Coalesce("practitioner__merged_into__profession", "practitioner__profession")


@dataclass(frozen=True)
class Scope:
    actor: Actor
    period: Period
    profession: str = ""
    ward: str = ""

    def __str__(self) -> str:
        narrowed = PROFESSIONS.get(self.profession) or self.ward
        return f"{self.period} · {narrowed}" if narrowed else str(self.period)

    @property
    def query(self) -> dict[str, str]:
        """The filters that give this scope again."""
        months = {"start": f"{self.period.first:%Y-%m}", "end": f"{self.period.last:%Y-%m}"}
        narrowed = {"profession": self.profession, "ward": self.ward}
        return months | {name: value for name, value in narrowed.items() if value}

    def complaints(self) -> QuerySet[Complaint]:
        """Received in the period."""
        cases = Complaint.objects.visible_to(self.actor).filter(self.period.holds_day("received"))
        if self.profession:
            named = self._of_profession(Respondent.objects.filter(complaint=OuterRef("pk")))
            cases = cases.filter(Exists(named))
        return cases.order_by()

    def respondents(self) -> RespondentQuerySet:
        """To complaints received in the period."""
        visible = Respondent.objects.visible_to(self.actor).order_by()
        return self._of_profession(visible.filter(self.period.holds_day("complaint__received")))

    def flags(self) -> QuerySet[Flag]:
        """On practitioners, of any date."""
        return self._of_profession(
            Flag.objects.visible_to(self.actor).filter(episode=None)
        ).order_by()

    def interventions(self) -> QuerySet[Intervention]:
        """With practitioners, of any date."""
        visible = Intervention.objects.visible_to(self.actor).filter(episode=None)
        return self._of_profession(visible).order_by()

    def episodes(self) -> QuerySet[Episode]:
        """Discharged in the period."""
        stays = Episode.objects.visible_to(self.actor).filter(self.period.holds_day("discharged"))
        return stays.filter(Q(ward=self.ward) if self.ward else Q()).order_by()

    def _of_profession(self, rows: Rows) -> Rows:
        return rows.filter(Exact(PROFESSION, self.profession)) if self.profession else rows
