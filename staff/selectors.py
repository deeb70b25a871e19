"""What an administrator may know of the accounts."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Case, Exists, OuterRef, QuerySet, TextChoices, Value, When
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.models import User
from audit.models import About, Event, Verb
from core.permissions import Actor, Can, require

MOST_EVENTS = 50
ACCOUNT_VERBS = [
    Verb.USER_ADDED,
    Verb.USER_INVITED,
    Verb.INVITATION_ACCEPTED,
    Verb.ROLES_CHANGED,
    Verb.USER_DISABLED,
    Verb.USER_ENABLED,
    Verb.PASSWORD_CHANGED,
    Verb.TOKEN_ISSUED,
    Verb.DEVICE_ENROLLED,
    Verb.DEVICE_RESET,
    Verb.RECOVERY_CODES_MADE,
    Verb.RECOVERY_CODE_USED,
]


class Status(TextChoices):
    ACTIVE = "active"
    INVITED = "invited"
    NO_PASSWORD = "no_password", "No password"
    DISABLED = "disabled"


def users(actor: Actor) -> QuerySet[Any]:
    """By name, each with its `status` and `has_authenticator`."""
    status = Case(
        When(is_active=False, then=Value(Status.DISABLED)),
        When(
            password__startswith=UNUSABLE_PASSWORD_PREFIX,
            then=Case(
                When(invitation__expires__gt=timezone.now(), then=Value(Status.INVITED)),
                default=Value(Status.NO_PASSWORD),
            ),
        ),
        default=Value(Status.ACTIVE),
    )
    enrolled = Exists(Authenticator.objects.filter(user=OuterRef("pk")))
    everyone = User.objects.annotate(
        status=status, has_authenticator=enrolled, sort_name=Lower("username")
    ).order_by("sort_name", "id")
    return everyone if actor.can(Can.MANAGE_USERS) else everyone.none()


def history(actor: Actor, user: User) -> QuerySet[Event]:
    """The one part of the trail that administrators read, so that they can watch each other."""
    require(actor, Can.MANAGE_USERS)
    events = Event.objects.filter(about=About.USER, subject=user.username, verb__in=ACCOUNT_VERBS)
    return events.select_related("detail").order_by("-id")[:MOST_EVENTS]
