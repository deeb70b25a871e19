from django.db import migrations

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        AppendOnly("Event", set_once=["position", "link"]),
        AppendOnly("Detail", erasable=True),
        AppendOnly("BulkRow", erasable=True, bulk=True),
    ]
