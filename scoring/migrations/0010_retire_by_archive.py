from django.db import migrations

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("scoring", "0009_retired_snapshots")]

    operations = [
        AppendOnly("RetiredSnapshot", bulk=True),
        AppendOnly("Snapshot", mutable=["next_change"], bulk=True, archive="RetiredSnapshot"),
    ]
