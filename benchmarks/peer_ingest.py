"""The peer for imports: django-import-export, on the register's own table."""

import sys
from pathlib import Path

import django


def main(setup, path):
    import tablib
    from import_export import resources

    from practitioners.models import Practitioner

    class Default(resources.ModelResource):
        class Meta:
            model = Practitioner
            fields = Practitioner.file_columns
            import_id_fields = ["registration_number"]

    class Tuned(Default):
        """All that its guide to bulk imports advises. It never looks for a stored row."""

        class Meta:
            use_bulk = skip_diff = force_init_instance = True

    rows = tablib.Dataset().load(Path(path).read_text(encoding="utf-8"), format="csv")
    {"default": Default, "tuned": Tuned}[setup]().import_data(rows, raise_errors=True)
    print(Practitioner.objects.count())


if __name__ == "__main__":
    import config  # noqa: F401 - names the settings

    django.setup()
    if sys.argv[1] == "default":
        # It saves row by row, and must not pay for Forewarn's search index and pending scores.
        for signal in [django.db.models.signals.pre_save, django.db.models.signals.post_save]:
            signal.receivers.clear()
            signal.sender_receivers_cache.clear()
    main(*sys.argv[1:])
    django.db.connection.close()
