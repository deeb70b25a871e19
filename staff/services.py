"""Changing what someone may do. Each change ends their sessions and tokens."""

from collections.abc import Sequence

from django.db import transaction

from accounts import devices
from accounts.models import User
from accounts.services import end_access
from audit.models import Verb
from core.errors import Conflict
from core.permissions import Actor, Can
from core.saving import save
from staff.handover import hand_over_work
from staff.models import Invitation
from staff.oversight import announce, someone_else


@transaction.atomic
def change_roles(
    *, actor: Actor, user_id: int, roles: Sequence[str], seen: Sequence[str] | None = None
) -> User:
    """`seen` is the roles that the administrator was shown."""
    user = someone_else(actor, user_id)
    if seen is not None and set(seen) != set(user.roles):
        raise Conflict(f"Someone has just changed these roles to {', '.join(user.roles)}.")
    if set(roles) != set(user.roles):
        administered = user.can(Can.MANAGE_USERS)
        changes = save(user, {"roles": roles})
        _withdraw(user, administered=administered)
        deed = f"changed the roles of {{}} to {', '.join(user.roles)}"
        announce(actor, Verb.ROLES_CHANGED, user, deed, changes)
    return user


@transaction.atomic
def disable(*, actor: Actor, user_id: int, reason: str) -> User:
    user = someone_else(actor, user_id)
    if not user.is_active:
        raise Conflict("This account is disabled already.")
    administered = user.can(Can.MANAGE_USERS)
    save(user, {"is_active": False})
    Invitation.objects.filter(user=user).delete()
    _withdraw(user, administered=administered)
    announce(actor, Verb.USER_DISABLED, user, "disabled {}", {"reason": reason})
    return user


@transaction.atomic
def enable(*, actor: Actor, user_id: int, reason: str) -> User:
    user = someone_else(actor, user_id)
    if user.is_active:
        raise Conflict("This account is not disabled.")
    save(user, {"is_active": True})
    announce(actor, Verb.USER_ENABLED, user, "enabled {}", {"reason": reason})
    return user


@transaction.atomic
def reset_authenticator(*, actor: Actor, user_id: int, reason: str) -> User:
    user = someone_else(actor, user_id)
    devices.forget(user)
    end_access(user)
    announce(actor, Verb.DEVICE_RESET, user, "reset the authenticator of {}", {"reason": reason})
    return user


def _withdraw(user: User, *, administered: bool) -> None:
    if administered and not user.can(Can.MANAGE_USERS):
        if not any(each.can(Can.MANAGE_USERS) for each in User.objects.all()):
            raise Conflict(f"{user} is the last administrator. Appoint another first.")
        # They have seen these links, and could come back in by one.
        Invitation.objects.filter(invited_by=user.username).delete()
    end_access(user)
    hand_over_work(user)
