from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from knox.models import AuthToken

from accounts.models import Agency, User
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict, Refused
from core.permissions import OPERATOR, SYSTEM, Actor, Can, require
from core.saving import save
from core.validators import quoted


def add_user(*, actor: Actor, username: str, roles: Sequence[str], password: str | None) -> User:
    """A user without a password cannot sign in, and can still be given API tokens."""
    require(actor, Can.MANAGE_USERS)
    user = User()
    if password is not None:
        validate_password(password)
    user.set_password(password)  # slow by design, so before the write lock
    with transaction.atomic():
        if User.objects.filter(username__iexact=username).exists():
            raise Conflict(f"There is already a user named {quoted(username)}.")
        save(user, {"username": username, "roles": roles})
        audit.record(actor, Verb.USER_ADDED, About.USER, user.username, {"roles": user.roles})
    return user


@transaction.atomic
def issue_token(*, actor: Actor, username: str) -> str:
    """Only the token's hash is stored, so this is the one time that it can be read."""
    require(actor, Can.MANAGE_USERS)
    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user is None:
        raise Refused(f"There is no user named {quoted(username)}.")
    stored, token = AuthToken.objects.create(user)
    audit.record(actor, Verb.TOKEN_ISSUED, About.USER, user.username, {"expires": stored.expiry})
    return str(token)


@transaction.atomic
def change_settings(*, actor: Actor, values: Mapping[str, Any]) -> Agency:
    require(actor, Can.MANAGE_SETTINGS)
    agency = Agency.objects.select_for_update().get()
    if changes := save(agency, values):
        audit.record(actor, Verb.SETTINGS_CHANGED, About.SETTING, "agency", changes)
    return agency


def change_password(*, actor: Actor, username: str, password: str) -> User:
    """It also ends the user's sessions, which Django ties to the password."""
    require(actor, Can.MANAGE_USERS)
    user = user_named(username)
    validate_password(password)
    user.set_password(password)  # slow by design, so before the write lock
    with transaction.atomic():
        user.save(update_fields=["password"])
        audit.record(actor, Verb.PASSWORD_CHANGED, About.USER, user.username)
    return user


def end_sessions(user: User) -> None:
    """Of a user whom the caller has locked."""
    user.times_access_ended += 1
    user.save(update_fields=["times_access_ended"])


def end_access(user: User) -> None:
    end_sessions(user)
    AuthToken.objects.filter(user=user).delete()


def user_named(username: str) -> User:
    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        raise Refused(f"There is no user named {quoted(username)}.")
    return user


def actor_named(username: str) -> Actor:
    """Whoever asked for a job, with the rights that they have now that it runs."""
    trusted = {actor.username: actor for actor in (OPERATOR, SYSTEM)}
    return trusted.get(username) or User.objects.get(username=username)
