import django.db.models.deletion
from django.db import migrations, models

from core.triggers import AppendOnly


class Migration(migrations.Migration):
    dependencies = [("scoring", "0006_link_activations")]

    operations = [
        migrations.AlterField(
            "activation",
            "scorecard",
            models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="scoring.scorecard",
            ),
        ),
        migrations.AddConstraint(
            "activation",
            models.UniqueConstraint(
                condition=models.Q(replaces=None), fields=["scorecard"], name="activation_one_first"
            ),
        ),
        AppendOnly("Activation"),
    ]
