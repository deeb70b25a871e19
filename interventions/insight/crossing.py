"""The "may cross" list, as a given person may see it."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from complaints.models import Respondent
from core.permissions import Actor, require
from interventions.planning import death_of, in_reach_from
from practitioners.models import Practitioner
from scoring.engine import tiers
from scoring.engine.card import Kind
from scoring.engine.gaps import Lack
from scoring.models import Crossing
from scoring.subjects import TABLES

SUBJECTS = {Kind.PRACTITIONER: "Practitioners", Kind.EPISODE: "Stays"}
LACKS: dict[str, str] = {
    Lack.INPUT: "A missing input",
    Lack.FIGURE: "An unpublished cell or cut-off",
}


class CrossingFilter(forms.Form):
    """For the page and the API. It offers only what the person's roles cover."""

    kind = forms.ChoiceField(label="Subjects", required=False)
    lacks = forms.ChoiceField(
        label="Unsettled by", required=False, choices={"": "Anything", **LACKS}
    )
    may_reach = forms.ChoiceField(label="May reach", required=False)

    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(data)
        self.actor = actor
        self.kinds = [kind for kind, table in TABLES.items() if actor.can(table.permission)]
        fields: dict[str, Any] = self.fields
        fields["kind"].choices = {kind: SUBJECTS[kind] for kind in self.kinds}
        offered = {tier: label for kind in self.kinds for tier, label in kind.tiers.items()}
        fields["may_reach"].choices = {"": "Any tier", **offered}
        if len(self.kinds) == 1:
            fields["kind"].widget = forms.HiddenInput()

    @property
    def subjects(self) -> Kind:
        kind, tier = self.cleaned_data["kind"], self.cleaned_data["may_reach"]
        suited = (each for each in self.kinds if not tier or tier in each.tiers)
        return Kind(kind) if kind else next(suited)

    def rows(self) -> QuerySet[Crossing]:
        lacks, tier = self.cleaned_data["lacks"], self.cleaned_data["may_reach"]
        rows = may_cross(self.actor, self.subjects)
        if lacks:
            rows = rows.filter((f"lacks_{lacks}", True))
        return rows.filter(rank=tiers.rank(tier)) if tier else rows


def may_cross(actor: Actor, kind: Kind) -> QuerySet[Crossing]:
    require(actor, TABLES[kind].permission)
    rows = Crossing.objects.filter((f"{kind}__isnull", False))
    rows = rows.prefetch_related(kind.value, "pattern", "version")
    return _practitioners(rows, actor) if kind is Kind.PRACTITIONER else _stays(rows)


def _practitioners(rows: QuerySet[Crossing], actor: Actor) -> QuerySet[Crossing]:
    """The highest tier first. To list someone whose receipt is withheld would be to explain it."""
    fed_by_hidden = Respondent.objects.hidden_from(actor).counted().practitioner_ids()
    return (
        rows.exclude(practitioner__in=Practitioner.objects.in_conflict_with(actor))
        .exclude(practitioner__in=fed_by_hidden)
        .order_by("-rank", "-practitioner_id")
    )


def _stays(rows: QuerySet[Crossing]) -> QuerySet[Crossing]:
    """Those that could still be flagged: patients who are in, then the latest to leave."""
    since = in_reach_from(timezone.localdate())
    recent = rows.filter(~death_of("episode__patient_id"), discharged__gte=since)
    return recent.order_by("-discharged", "-episode_id")
