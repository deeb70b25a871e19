from typing import Any

from django.db import migrations


def link(apps: Any, schema_editor: Any) -> None:
    activations, latest = apps.get_model("scoring", "Activation").objects, dict[int, int]()
    for pk, card in activations.order_by("pk").values_list("pk", "version__scorecard"):
        activations.filter(pk=pk).update(scorecard=card, replaces=latest.get(card))
        latest[card] = pk


class Migration(migrations.Migration):
    dependencies = [("scoring", "0005_activation_chain")]

    operations = [migrations.RunPython(link)]
