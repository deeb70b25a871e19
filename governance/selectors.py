"""How versions and drafts stand. Pages, the API and commands all read these."""

from dataclasses import dataclass, replace

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.utils.formats import date_format

from core.errors import Conflict
from core.permissions import Actor
from governance.difference import Change, difference
from governance.leads import Handover, handovers, handovers_back
from governance.models import Proposal, Stage, reads_proposals
from scoring.engine.card import Card, Kind
from scoring.models import Activation, Cause, Pending, Version
from scoring.services import chain_of, way_back
from scoring.subjects import TABLES

ACTIVE, RETIRED = "active", "retired"
STATUSES = [Stage.APPROVED.value, Stage.SCHEDULED.value, ACTIVE, RETIRED, Stage.DISCARDED.value]


def active_version(slug: str) -> Version | None:
    return Version.objects.active().filter(scorecard__slug=slug).first()


def versions_open_to(actor: Actor) -> QuerySet[Version]:
    """One that has never been in force is still a proposal."""
    versions = Version.objects.all()
    return versions if reads_proposals(actor) else versions.exclude(activations=None)


def versions_of(actor: Actor, slug: str) -> QuerySet[Version]:
    """Latest first, each with its `status`."""
    activations = Activation.objects.filter(version=OuterRef("pk"))
    status = Case(
        When(Exists(activations.filter(replaced_by=None)), then=Value(ACTIVE)),
        When(Exists(activations), then=Value(RETIRED)),
        default=Coalesce(F("proposal__stage"), Value(Stage.APPROVED.value)),
    )
    versions = versions_open_to(actor).filter(scorecard__slug=slug)
    return versions.annotate(status=status).order_by("-number")


def bounded_cells(card: Card) -> int:
    return sum(level.low < level.high for factor in card.factors for level in factor.levels)


@dataclass(frozen=True)
class Effect:
    """What putting a card in force today would change."""

    replaces: Version | None
    changes: list[Change]
    handovers: list[Handover]


def effect_of(card: Card) -> Effect:
    active = list(Version.objects.active())
    current = next((each for each in active if each.card.slug == card.slug), None)
    changes = difference(current.card, card) if current else []
    return Effect(current, changes, handovers(card, active))


@dataclass(frozen=True)
class Review:
    effect: Effect
    warning: str


def review_of(proposal: Proposal) -> Review | None:
    """None once it has started or been discarded."""
    if proposal.stage in {Stage.STARTED, Stage.DISCARDED}:
        return None
    effect, base = effect_of(proposal.card), proposal.based_on
    warnings = []
    if effect.replaces not in {None, base}:
        warnings.append(
            f"This was drafted from {base or 'nothing'}, and the active version is"
            f" {effect.replaces}. Starting it would undo whatever only the active version has."
        )
    if (scheduled := scheduled_for(proposal.slug)) and scheduled != proposal:
        warnings.append(still_to_start(scheduled))
    return Review(effect, " ".join(warnings))


def scheduled_for(slug: str) -> Proposal | None:
    return Proposal.objects.filter(slug=slug, stage=Stage.SCHEDULED).first()


def still_to_start(scheduled: Proposal) -> str:
    day = date_format(scheduled.starts_on) if scheduled.starts_on else "its day"
    return (
        f"{scheduled} will still start on {day}, unless it is unscheduled,"
        " and will replace whichever version is active then."
    )


@dataclass(frozen=True)
class Rollback:
    to: Version
    effect: Effect
    scheduled: Proposal | None  # which would still start on its day


def rollback_from(version: Version) -> Rollback:
    chain = chain_of(version.scorecard)
    earlier = way_back(version, chain)
    earlier.first_activation_id = next(each.pk for each in chain if each.version == earlier)
    moved = handovers_back(earlier, list(Version.objects.active()))
    effect = replace(effect_of(earlier.card), handovers=moved)
    return Rollback(earlier, effect, scheduled_for(version.card.slug))


def can_roll_back(version: Version) -> bool:
    try:
        way_back(version, chain_of(version.scorecard))
    except Conflict:
        return False
    return True


def percent_rescored(kind: Kind) -> int:
    """After an activation. It goes by stretches of ids, so that no large table is counted."""
    owed = Pending.objects.filter(kind=kind, cause=Cause.VERSION)
    stretches = owed.values_list("first_id", "last_id").distinct()
    if not (left := sum(last - first + 1 for first, last in stretches)):
        return 100
    ids = TABLES[kind].model.objects.order_by("pk").values_list("pk", flat=True)
    whole = max(left, (ids.last() or 0) - (ids.first() or 0) + 1)
    return int(100 * (whole - left) // whole)
