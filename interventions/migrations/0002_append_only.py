from django.db import migrations

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("interventions", "0001_initial")]

    operations = [AppendOnly("Decision", mutable=["reason"])]
