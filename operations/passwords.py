"""Passwords that the operator sets."""

import sys
from getpass import getpass

from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.errors import Refused
from core.permissions import Actor, Can, require
from core.validators import quoted


def read_password(*, from_stdin: bool) -> str | None:
    """None if there is no terminal at which to ask."""
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        return None
    password = getpass("Password: ")
    if getpass("The same again: ") != password:
        raise Refused("The two passwords differ.")
    return password


def change_password(*, actor: Actor, username: str, password: str) -> User:
    """It also ends the user's sessions, which Django ties to the password."""
    require(actor, Can.MANAGE_USERS)
    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        raise Refused(f"There is no user named {quoted(username)}.")
    validate_password(password)
    user.set_password(password)  # slow by design, so before the write lock
    with transaction.atomic():
        user.save(update_fields=["password"])
        audit.record(actor, Verb.PASSWORD_CHANGED, About.USER, user.username)
    return user
