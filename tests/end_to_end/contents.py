"""Run inside an installation: prints every row as the ORM reads it."""

import json
import sys

import django
from django.apps import apps


def main():
    django.setup()
    tables = {
        model._meta.db_table: list(model._base_manager.order_by("pk").values_list())
        for model in apps.get_models(include_auto_created=True)
    }
    json.dump(tables, sys.stdout, default=str)


if __name__ == "__main__":
    main()
