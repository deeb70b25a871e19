from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

from core.triggers import AppendOnly

ANSWERED = ["answered_by_id", "answered_at"]


def fill_queues(apps: Any, schema_editor: Any) -> None:
    """Each decision so far closed its flag, which has therefore not moved since."""
    flags = apps.get_model("interventions", "Flag").objects.filter(pk=OuterRef("flag"))
    apps.get_model("interventions", "Decision").objects.update(queue=Subquery(flags.values("tier")))


class Migration(migrations.Migration):
    dependencies = [("interventions", "0003_courses")]

    operations = [
        migrations.RunPython(fill_queues),
        AppendOnly("Decision", mutable=["reason"]),
        AppendOnly("Step", mutable=["text"]),
        AppendOnly(
            "Missive", mutable=["delivery", "email", "cause", "changed_at"], set_once=["sent_on"]
        ),
        AppendOnly("Statement"),
        AppendOnly("Confirmation"),
        AppendOnly("Correction", mutable=["answer"], set_once=ANSWERED),
        AppendOnly("Dispute", mutable=["text", "answer"], set_once=[*ANSWERED, "upheld"]),
    ]
