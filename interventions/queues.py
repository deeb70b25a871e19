"""The queues as a person sees them."""

from typing import Any

from django.db.models import Count, Min, Q
from django.http import Http404, HttpRequest

from core.paging import rows_after
from core.permissions import Actor, actor_of
from interventions.filters import WAITING, QueueFilter
from interventions.models import Flag
from scoring.subjects import TABLES


def tiers_of(actor: Actor) -> list[str]:
    """The gravest first."""
    kinds = [kind for kind, table in TABLES.items() if actor.can(table.permission)]
    return [tier for kind in kinds for tier in reversed(list(kind.tiers))]


def sizes(actor: Actor) -> list[dict[str, Any]]:
    waiting = Flag.objects.visible_to(actor).waiting().order_by().values("tier")
    found = {
        row["tier"]: row for row in waiting.annotate(size=Count("pk"), oldest=Min("opened_at"))
    }
    return [{"tier": tier, "size": 0, **found.get(tier, {})} for tier in tiers_of(actor)]


def filtered(request: HttpRequest, tier: str) -> QueueFilter:
    """One queue, by the filters in the address."""
    actor = actor_of(request)
    if tier not in tiers_of(actor):
        raise Http404
    flags = (
        Flag.objects.visible_to(actor).filter(tier=tier).with_subjects().prefetch_related("pattern")
    )
    chosen = {"show": WAITING, **{name: value for name, value in request.GET.items() if value}}
    return QueueFilter(chosen, flags, request=request)


def following(request: HttpRequest, flag: Flag) -> int | None:
    """The next flag's id, passing over those that a colleague has, and round to the first."""
    queue: Any = filtered(request, flag.tier).qs
    free = queue.open().filter(Q(claimed_by=None) | Q(claimed_by=request.user)).exclude(pk=flag.pk)
    ids = free.values_list("pk", flat=True)
    found: int | None = rows_after(ids, flag).first() or ids.first()
    return found
