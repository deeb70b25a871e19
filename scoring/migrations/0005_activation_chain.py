import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scoring", "0004_list_crossings")]

    operations = [
        migrations.AddField(
            "activation",
            "scorecard",
            models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="scoring.scorecard",
            ),
        ),
        migrations.AddField(
            "activation",
            "replaces",
            models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="replaced_by",
                to="scoring.activation",
            ),
        ),
        migrations.AddField("activation", "rolls_back", models.BooleanField(default=False)),
    ]
