from django.db import migrations

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("scoring", "0001_initial")]

    operations = [
        AppendOnly("Version"),
        AppendOnly("Activation"),
        AppendOnly("Pattern"),
        AppendOnly("Points"),
        AppendOnly("Run"),
        AppendOnly("Snapshot", mutable=["next_change"]),
    ]
