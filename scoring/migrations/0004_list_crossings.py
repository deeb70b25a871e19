from typing import Any

from django.db import migrations

BATCHES = {"practitioners.Practitioner": 100_000, "episodes.Episode": 5_000}


def owe_a_rescore_of_everyone(apps: Any, schema_editor: Any) -> None:
    """A rescore is what fills the list of those who may cross. It changes no score."""
    for label, size in BATCHES.items():
        model = apps.get_model(label)
        ids = list(model.objects.order_by("pk").values_list("pk", flat=True))
        for start in range(0, len(ids), size):
            batch = ids[start : start + size]
            apps.get_model("scoring.Pending").objects.create(
                kind=model._meta.model_name,
                subject_ids=batch,
                first_id=batch[0],
                last_id=batch[-1],
                cause="full_rescore",
            )


class Migration(migrations.Migration):
    dependencies = [("scoring", "0003_crossings_and_census")]

    operations = [migrations.RunPython(owe_a_rescore_of_everyone, migrations.RunPython.noop)]
