"""The `forewarn` command, which `manage.py` also runs."""

import gc
import io
import os
import sys

import django
from django.conf import settings
from django.core import management
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.db import Error as DatabaseError
from django.db import connections

from core.errors import Refused


def main() -> None:
    # Not a default: another Django project's variable must not redirect this command.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    gc.set_threshold(50_000)  # bulk jobs make millions of rows, and no cycles among them
    cause = run(sys.argv[1:])
    if settings.configured:
        connections.close_all()  # which also folds SQLite's log into its file
    sys.exit(cause)


def run(arguments: list[str]) -> str | None:
    """Returns the cause, if the command fails."""
    try:
        _require_text(arguments)
        django.setup()
        _dispatch(*arguments)
    except (Refused, management.CommandError, ImproperlyConfigured) as error:
        return str(error).removeprefix("Error: ")
    except ValidationError as error:
        return "\n".join(error.messages)
    except DatabaseError as error:
        return f"The database refused: {error}"
    except UnicodeError as error:
        return f"The input is not UTF-8 text: {error}."
    except BrokenPipeError:
        # The reader has seen enough, as with `forewarn export audit | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except KeyboardInterrupt:
        return "Interrupted."
    return None


def _require_text(arguments: list[str]) -> None:
    for argument in arguments:
        if (readable := argument.encode(errors="replace").decode()) != argument:
            raise Refused(f"The argument {readable!r} is not UTF-8 text.")


def _dispatch(name: str = "help", *arguments: str) -> None:
    ours = sorted(name for name, app in management.get_commands().items() if app == "operations")
    if name in ours:
        management.call_command(name, *arguments)
    elif name == "createsuperuser":
        raise Refused("Forewarn has no superuser. Run `forewarn adduser NAME --role ROLE`.")
    elif name in {"help", "--help", "-h"} and not arguments:
        lines = [f"  {n:<16}{management.load_command_class('operations', n).help}" for n in ours]
        sys.stdout.write("\n".join(["Usage: forewarn COMMAND [--help]", "", *lines, ""]))
    else:
        management.execute_from_command_line(["forewarn", name, *arguments])


if __name__ == "__main__":
    main()
