"""Asking the operator for a password."""

import sys
from getpass import getpass

from core.errors import Refused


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
