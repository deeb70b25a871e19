"""What every change to an account shares: one at a time, never one's own, and never unseen."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.text import Truncator

from accounts.models import Agency, User
from accounts.services import actor_named
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict
from core.permissions import Actor, Can, require
from correspondence.notices import notify

LONGEST_NAME = 40  # two of them, and the roles, must fit in a notice


def take_turn(actor: Actor) -> None:
    """Of two administrators who remove each other at once, the second is no longer one."""
    require(actor, Can.MANAGE_USERS)
    Agency.objects.select_for_update(no_key=True).get()
    require(actor_named(actor.username), Can.MANAGE_USERS)


def someone_else(actor: Actor, user_id: int) -> User:
    take_turn(actor)
    user = User.objects.select_for_update(no_key=True).get(pk=user_id)
    if user.username == actor.username:
        raise Conflict("You cannot do this to your own account. Ask another administrator.")
    return user


def announce(actor: Actor, verb: Verb, user: User, deed: str, detail: Mapping[str, Any]) -> None:
    """Audits it, and tells the administrators, the auditors and the account's owner.

    `deed` has `{}` for the account's name.
    """
    audit.record(actor, verb, About.USER, user.username, detail)
    by, whom = (Truncator(name).chars(LONGEST_NAME) for name in (actor.username, user.username))
    text = f"{by} {deed.format(whom)}."
    others = list(User.objects.exclude(pk=user.pk))
    administrators = [each for each in others if each.can(Can.MANAGE_USERS)]
    auditors = [each for each in others if each.can(Can.VIEW_AUDIT) and each not in administrators]
    notify(actor, administrators, text, reverse("user", args=[user.pk]))
    notify(actor, auditors, text, f"{reverse('audit')}?{urlencode({'verb': verb.value})}")
    if user.last_login:
        notify(actor, [user], text, reverse("notices"))
