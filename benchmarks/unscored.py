"""Loads the register and complaints unscored, so that a rescore has everything to write."""

import sys
from pathlib import Path

import django
from django.db import connection


def main(folder):
    from core.permissions import OPERATOR
    from exchange.services import ingest
    from scoring.models import Pending

    for kind in ["practitioners", "complaints"]:
        ingest(actor=OPERATOR, kind=kind, path=Path(folder, f"{kind}.csv"))
    Pending.objects.all().delete()
    connection.close()


if __name__ == "__main__":
    import config  # noqa: F401 - names the settings

    django.setup()
    main(sys.argv[1])
