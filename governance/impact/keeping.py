"""A survey is kept in the home's cache, which every web process reads and no writer holds up."""

from typing import TypeVar

from django.core.cache import cache
from django.utils import timezone

from audit.services import rows_digest
from core.permissions import Actor, Can
from governance.impact.change import Change
from governance.impact.survey import Roll, Summary, Survey

KEPT_FOR = 12 * 60 * 60
SCORING_PARTS = {"slug", "applies_when", "cutoffs", "factors", "leads"}

Part = TypeVar("Part", Summary, Roll)


def kept(part: type[Part], actor: Actor, change: Change, *, afresh: bool = False) -> Part:
    """Each person has their own, as each may see different cases."""
    key = _key(actor, change)
    found: Part | None = None if afresh else cache.get(f"{key}:{part.__name__}")
    if found is not None:
        return found
    survey = Survey(actor, change)
    parts = [survey.summary(), survey.roll()]
    cache.set_many({f"{key}:{type(each).__name__}": each for each in parts}, KEPT_FOR)
    return next(each for each in parts if isinstance(each, part))


def _key(actor: Actor, change: Change) -> str:
    rights = [each.name for each in Can if actor.can(each)]
    given = [actor.username, rights, timezone.localdate(), change.activation_ids]
    rules = change.draft.model_dump_json(include=SCORING_PARTS)
    return f"impact:{rows_digest([repr(given).encode(), rules.encode()])}"
