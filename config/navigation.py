"""The menu, and where each person starts."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.second_factor import must_enrol
from core.permissions import Can, actor_of, allow
from core.rights import rights_of


@dataclass(frozen=True)
class Item:
    label: str
    icon: str
    permission: Can
    page: str
    covers: tuple[str, ...]  # the starts of the addresses at which it is the current item


MENU = [
    Item("Cases", "folder-open", Can.VIEW_COMPLAINTS, "complaints", ("/complaints/", "/letters/")),
    Item("Lodge a complaint", "file-plus", Can.WORK_COMPLAINTS, "lodge", ("/complaints/lodge/",)),
    Item("Queues", "flag", Can.VIEW_FLAGS, "queues", ("/queues/", "/flags/", "/batches/")),
    Item(
        "Interventions",
        "list-checks",
        Can.VIEW_FLAGS,
        "interventions",
        ("/intervention", "/disputes/"),
    ),
    Item(
        "Practitioners",
        "users",
        Can.VIEW_REGISTER,
        "practitioners",
        ("/practitioners/", "/conflicts/"),
    ),
    Item("Ward list", "clipboard-list", Can.VIEW_EPISODES, "wards", ("/wards/",)),
    Item("Episodes", "bed", Can.VIEW_EPISODES, "episodes", ("/episodes/",)),
    Item("Reports", "chart-column", Can.VIEW_REPORTS, "reports", ("/reports/",)),
    Item("Ward report", "chart-line", Can.VIEW_EPISODES, "ward-report", ("/reports/wards/",)),
    Item("Scorecards", "calculator", Can.USE_FOREWARN, "scorecards", ("/scorecards/", "/drafts/")),
    Item("Imports", "upload", Can.IMPORT, "imports", ("/imports/",)),
    Item("Studies", "microscope", Can.VIEW_STUDIES, "studies", ("/studies/",)),
    Item("Audit trail", "scroll-text", Can.VIEW_AUDIT, "audit", ("/audit/",)),
    Item(
        "Letter templates", "mail", Can.MANAGE_SETTINGS, "letter-templates", ("/letter-templates/",)
    ),
    Item("Users", "user-cog", Can.MANAGE_USERS, "users", ("/users/",)),
    Item("Settings", "settings", Can.MANAGE_SETTINGS, "settings", ("/settings/",)),
]

STARTS = [
    (Can.DECIDE_PRACTITIONER_FLAGS, "queues"),
    (Can.CHANGE_EPISODES, "wards"),
    (Can.WORK_COMPLAINTS, "complaints"),
    (Can.VIEW_AUDIT, "audit"),
]


def context(request: HttpRequest) -> dict[str, Any]:
    signed_in = hasattr(request, "user") and request.user.is_authenticated
    rights = rights_of(actor_of(request)) if signed_in and not must_enrol(request) else None
    may = rights.permissions if rights else frozenset()
    menu = [item for item in MENU if item.permission in may]
    return {
        "simulated": settings.SIMULATED,
        "rights": rights,
        "may": {can.name.lower() for can in may},
        "menu": menu,
        # The last that fits, because lodging's address starts with that of the cases.
        "here": next(
            (item for item in reversed(menu) if request.path.startswith(item.covers)), None
        ),
    }


@allow(Can.USE_FOREWARN)
def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    return redirect(next((page for can, page in STARTS if actor.can(can)), "scorecards"))
