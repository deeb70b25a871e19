"""Run inside an installation: makes its staff and records, and prints their ids and a token."""

import json
import sys

import django
from django.conf import settings

STAFF = {"olive": "officer", "sam": "supervisor", "kim": "supervisor", "cora": "coordinator"}


def main():
    settings.CELERY_TASK_ALWAYS_EAGER = True  # so that the flags exist when their ids are read
    django.setup()
    from accounts.services import add_user, change_settings, issue_token
    from core.permissions import OPERATOR
    from tests.accounts.table import ROLES
    from tests.config.records import furnish
    from tests.end_to_end.installation import PASSWORD

    change_settings(actor=OPERATOR, values={"name": "Health Commission"})
    for name, role in STAFF.items():
        add_user(actor=OPERATOR, username=name, roles=[role], password=PASSWORD)
    everyone = add_user(actor=OPERATOR, username="eve", roles=ROLES, password=PASSWORD)
    ids = furnish(everyone, name="Eleni Pappas", email="pappas@example.org")
    json.dump({"ids": ids, "token": issue_token(actor=OPERATOR, username="eve")}, sys.stdout)


if __name__ == "__main__":
    main()
