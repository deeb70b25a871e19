from typing import Any

from django.db import migrations, models

import core.fields
import practitioners.models.practitioner
from core import bulk
from practitioners import spelling


def learn_spellings(apps: Any, _: Any) -> None:
    keys = bulk.read(apps.get_model("practitioners", "NameKey").objects.all(), ["key"])
    words = filter(spelling.is_correctable, {key.partition(" ")[0] for (key,) in keys})
    rows = ((clue, word) for word in words for clue in spelling.clues(word))
    bulk.insert(apps.get_model("practitioners", "Spelling"), ["clue", "word"], rows)


class Migration(migrations.Migration):
    dependencies = [
        ("practitioners", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Spelling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clue", core.fields.KeyField(max_length=200)),
                ("word", core.fields.KeyField(max_length=200)),
            ],
        ),
        migrations.AddField(
            model_name="practitioner",
            name="former_names",
            field=practitioners.models.practitioner.FormerNamesField(blank=True, default=list),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("merged_into", models.F("id")), _negated=True),
                name="practitioner_not_own_duplicate",
            ),
        ),
        migrations.AddIndex(
            model_name="spelling",
            index=models.Index(fields=["clue", "word"], name="spelling_by_clue"),
        ),
        migrations.RunPython(learn_spellings, migrations.RunPython.noop),
    ]
