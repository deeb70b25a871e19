"""Declaring a conflict of interest, and lifting one."""

from typing import cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from practitioners import services
from practitioners.models import DeclaredConflict
from practitioners.models.practitioner import DeclaredConflictQuerySet
from practitioners.views.reasons import reason_page
from practitioners.views.register import register_for


def _own(request: HttpRequest) -> DeclaredConflictQuerySet:
    actor = actor_of(request)
    return DeclaredConflict.objects.visible_to(actor).filter(user__username=actor.username)


@allow(Can.VIEW_REGISTER)
def mine(request: HttpRequest) -> HttpResponse:
    return render(
        request, "practitioners/conflicts.html", {"page": page_of(_own(request), request)}
    )


@allow(Can.WORK_COMPLAINTS)
def declare(request: HttpRequest, pk: int) -> HttpResponse:
    if _own(request).filter(practitioner__pk=pk).exists():  # a second submit
        return redirect("conflicts")
    practitioner = get_object_or_404(register_for(request), pk=pk)
    return reason_page(
        request,
        "practitioners/declare.html",
        {"practitioner": practitioner},
        lambda reason: services.declare_conflict(
            actor=cast("User", request.user), practitioner_id=pk, reason=reason
        ),
        done=f"Your conflict is recorded. You no longer have access to {practitioner}.",
        then="conflicts",
    )


@allow(Can.SUPERVISE_COMPLAINTS)
def lift(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    others = DeclaredConflict.objects.visible_to(actor).exclude(user__username=actor.username)
    conflict = get_object_or_404(others, pk=pk)
    return reason_page(
        request,
        "practitioners/lift.html",
        {"conflict": conflict, "practitioner": conflict.practitioner},
        lambda reason: services.lift_conflict(actor=actor, conflict_id=pk, reason=reason),
        done=f"The conflict that {conflict.user} declared was lifted.",
        then=conflict.practitioner,
    )
