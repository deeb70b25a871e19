from django.db import migrations

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("case_letters", "0001_initial")]

    operations = [
        AppendOnly(
            "Letter", mutable=["delivery", "email", "cause", "changed_at"], set_once=["sent_on"]
        ),
        AppendOnly("Copy"),
    ]
