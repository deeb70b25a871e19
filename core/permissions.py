"""What can be permitted, and who acts. `accounts.roles` says which role may do what."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase


class Can(Enum):
    """Each value completes the sentence "Your role may not ..."."""

    USE_FOREWARN = "use Forewarn"
    VIEW_REGISTER = "see practitioners"
    CHANGE_REGISTER = "change the register"
    VIEW_COMPLAINTS = "see complaints"
    WORK_COMPLAINTS = "lodge or change complaints"
    SUPERVISE_COMPLAINTS = "assign or exclude complaints, or change who may see them"
    VIEW_EVERY_CASE = "see every restricted case"
    VIEW_EPISODES = "see episodes"
    CHANGE_EPISODES = "record episodes"
    VIEW_FLAGS = "see the queues"
    DECIDE_PRACTITIONER_FLAGS = "decide flags on practitioners"
    DECIDE_EPISODE_FLAGS = "decide flags on episodes"
    CARRY_OUT = "carry out interventions"
    VIEW_REPORTS = "see reports on complaints and practitioners"
    VIEW_AUDIT = "read the audit trail"
    IMPORT = "import files"
    EXPORT = "export records of practitioners or complaints"
    EXPORT_EPISODES = "export episodes"
    MANAGE_USERS = "manage users"
    MANAGE_SETTINGS = "change the agency's settings or templates"
    MANAGE_SCORECARDS = "manage scorecards"
    VIEW_STUDIES = "read studies of the scorecards"


class Actor(Protocol):
    """Whoever a service acts for: a user, the operator, or Forewarn itself."""

    @property
    def username(self) -> str: ...

    def can(self, permission: Can) -> bool: ...


@dataclass(frozen=True)
class TrustedActor:
    """An actor who already holds the keys to the database."""

    username: str

    def can(self, permission: Can) -> bool:
        return True


# No username has brackets, so nobody can pass for these in the audit trail.
OPERATOR = TrustedActor("(operator)")
SYSTEM = TrustedActor("(system)")


def require(actor: Actor, permission: Can) -> None:
    if not actor.can(permission):
        raise PermissionDenied(f"Your role may not {permission.value}.")


def actor_of(request: HttpRequest) -> Actor:
    """The user behind a request that has passed its access check."""
    return cast("Actor", request.user)


View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def allow(
    permission: Can, *, when_signed_out: Callable[[HttpRequest], str | None] | None = None
) -> Callable[[View], View]:
    """State who may use a page. `AccessMiddleware` refuses a page that states nothing.

    `when_signed_out` can rescue what was typed, and gives the address to come back to.
    """

    def state(view: View) -> View:
        vars(view).update(
            required_permission=permission, login_required=True, when_signed_out=when_signed_out
        )
        return view

    return state
