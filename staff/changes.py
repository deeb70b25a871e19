"""The changes to an account that take a reason, for the pages and the API alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest

from accounts.models import User
from core.permissions import actor_of
from staff import invitations, services
from staff.invitations import Invited

LONGEST_REASON = 500


@dataclass(frozen=True)
class Change:
    label: str
    effect: str
    service: Callable[..., User | Invited]
    offered: Callable[[Any], bool]  # of a row of `selectors.users`

    def make(self, request: HttpRequest, user: User, reason: str) -> User | Invited:
        site = {"site": site_of(request)} if self.service is invitations.invite_again else {}
        return self.service(actor=actor_of(request), user_id=user.pk, reason=reason, **site)


CHANGES = {
    "invite": Change(
        "Make a new password link",
        "Their password, sessions, API tokens and any earlier link stop working at once.",
        invitations.invite_again,
        lambda user: user.is_active,
    ),
    "reset-device": Change(
        "Reset the authenticator",
        "Their authenticator, recovery codes, sessions and API tokens stop working at once.",
        services.reset_authenticator,
        lambda user: user.has_authenticator,
    ),
    "disable": Change(
        "Disable the account",
        "Their sessions and API tokens end at once, and their open cases become unassigned.",
        services.disable,
        lambda user: user.is_active,
    ),
    "enable": Change(
        "Enable the account",
        "They can sign in with their password again. Old sessions and API tokens stay ended.",
        services.enable,
        lambda user: not user.is_active,
    ),
}


def change_named(name: str) -> Change:
    if name not in CHANGES:
        raise Http404
    return CHANGES[name]


def site_of(request: HttpRequest) -> str:
    return request.build_absolute_uri("/")
