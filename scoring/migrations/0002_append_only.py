from django.db import migrations

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("scoring", "0001_initial")]

    operations = [
        AppendOnly("Version"),
        AppendOnly("Activation"),
        AppendOnly("Pattern", mutable=["facts"], bulk=True),
        AppendOnly("Points", bulk=True),
        AppendOnly("Run"),
        AppendOnly("Snapshot", mutable=["next_change"], bulk=True),
    ]
