"""People set their own passwords, on a link that works once."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.services import add_user, end_access
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict, Refused
from core.permissions import Actor
from core.saving import save
from correspondence import mail
from staff.models import Invitation, digest_of
from staff.oversight import announce, someone_else, take_turn

SPENT = "This link has been used, has expired or was replaced. Ask your administrator for another."


@dataclass(frozen=True)
class Invited:
    user: User
    link: str | None  # None if it is for the account's owner alone
    emailed: bool
    not_emailed_because: str


def invite(*, actor: Actor, values: Mapping[str, Any], site: str) -> Invited:
    """`site` is the address at which the administrator reached Forewarn."""
    with transaction.atomic():
        take_turn(actor)
        user = add_user(
            actor=actor, username=values["username"], roles=values["roles"], password=None
        )
        details = save(user, {name: values.get(name, "") for name in ["full_name", "email"]})
        secret = _issue(actor, user, f"invited {{}} as {', '.join(user.roles)}", details)
    return _deliver(user, secret, site)


def invite_again(*, actor: Actor, user_id: int, reason: str, site: str) -> Invited:
    """The old password stops at once, so that an account cannot be borrowed and handed back."""
    with transaction.atomic():
        user = someone_else(actor, user_id)
        if not user.is_active:
            raise Conflict("This account is disabled. Enable it first.")
        user.set_unusable_password()
        user.save(update_fields=["password"])
        end_access(user)
        secret = _issue(actor, user, "made a new password link for {}", {"reason": reason})
    return _deliver(user, secret, site)


def accept(*, secret: str, password: str) -> User:
    """The actor is whoever holds the link."""
    validate_password(password)
    hashed = make_password(password)  # slow by design, so before the write lock
    with transaction.atomic():
        opened = Invitation.objects.opened_by(secret)
        # The user is locked first, as in every other change to an account.
        user = (
            User.objects.select_for_update(no_key=True).filter(pk__in=opened.values("pk")).first()
        )
        if user is None or (invitation := opened.first()) is None:
            raise Refused(SPENT)
        invitation.delete()
        user.password = hashed
        user.save(update_fields=["password"])
        detail = {"invited_by": invitation.invited_by}
        audit.record(user, Verb.INVITATION_ACCEPTED, About.USER, user.username, detail)
    return user


def _for_owner_alone(user: User) -> bool:
    """An administrator is not given the key to an account in use, if email can carry it."""
    return user.last_login is not None and mail.obstacle(user.email) is None


def _issue(actor: Actor, user: User, deed: str, detail: Mapping[str, Any]) -> str:
    secret, expires = secrets.token_urlsafe(32), timezone.now() + settings.INVITATION_LIFE
    values = {"digest": digest_of(secret), "invited_by": actor.username, "expires": expires}
    Invitation.objects.update_or_create(user=user, defaults=values)
    shown = {"link_shown_to_administrator": not _for_owner_alone(user)}
    announce(actor, Verb.USER_INVITED, user, deed, {**detail, **shown})
    return secret


def _deliver(user: User, secret: str, site: str) -> Invited:
    """Not by a worker: the secret would have to wait in the database or the broker."""
    link = urljoin(settings.PUBLIC_URL.geturl() or site, reverse("welcome", args=[secret]))
    if not (obstacle := mail.obstacle(user.email)):
        context = {"user": user, "link": link, "days": settings.INVITATION_LIFE.days}
        body = render_to_string("staff/invitation.txt", context)
        try:
            mail.send(user.email, "Set your password for Forewarn", body)
        except (mail.NotSent, mail.Uncertain) as error:
            obstacle = str(error)
    return Invited(user, None if _for_owner_alone(user) else link, not obstacle, obstacle or "")
