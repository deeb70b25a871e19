"""The menu, and where each person starts."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.permissions import Can, actor_of, allow


@dataclass(frozen=True)
class Item:
    label: str
    icon: str
    permission: Can
    pages: tuple[str, ...]  # the first is where it leads


MENU = [
    Item(
        "Cases",
        "folder-open",
        Can.VIEW_COMPLAINTS,
        ("complaints", "cases", "complaint", "write-letter", "letter"),
    ),
    Item("Lodge a complaint", "file-plus", Can.WORK_COMPLAINTS, ("lodge",)),
    Item("Queues", "flag", Can.VIEW_FLAGS, ("queues", "queue", "flag")),
    Item("Practitioners", "users", Can.VIEW_REGISTER, ("practitioners", "practitioner")),
    Item("Episodes", "bed", Can.VIEW_EPISODES, ("episodes", "episode")),
    Item("Scorecards", "calculator", Can.USE_FOREWARN, ("scorecards", "scorecard")),
    Item("Audit trail", "scroll-text", Can.VIEW_AUDIT, ("audit",)),
    Item("Letter templates", "mail", Can.MANAGE_SETTINGS, ("letter-templates", "letter-template")),
    Item("Settings", "settings", Can.MANAGE_SETTINGS, ("settings",)),
]

STARTS = [
    (Can.DECIDE_PRACTITIONER_FLAGS, "queues"),
    (Can.DECIDE_EPISODE_FLAGS, "queues"),
    (Can.WORK_COMPLAINTS, "complaints"),
    (Can.VIEW_AUDIT, "audit"),
]


def context(request: HttpRequest) -> dict[str, Any]:
    signed_in = hasattr(request, "user") and request.user.is_authenticated
    return {
        "simulated": settings.SIMULATED,
        "menu": [item for item in MENU if signed_in and actor_of(request).can(item.permission)],
        "may": {can.name.lower() for can in Can if signed_in and actor_of(request).can(can)},
    }


@allow(Can.USE_FOREWARN)
def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    return redirect(next((page for can, page in STARTS if actor.can(can)), "scorecards"))
