"""The unique constraints stop a chain from forking. This stops it from straying to another card."""

from typing import Any

from django.db import migrations

MESSAGE = "an activation must replace the latest one of its own card"
OF_ITS_VERSION = "(SELECT scorecard_id FROM scoring_version WHERE id = NEW.version_id)"
LATEST = "(SELECT max(id) FROM scoring_activation WHERE scorecard_id = NEW.scorecard_id)"
STATEMENTS = {
    "sqlite": [
        f"""CREATE TRIGGER scoring_activation_chain BEFORE INSERT ON scoring_activation
        WHEN NEW.scorecard_id IS NOT {OF_ITS_VERSION} OR NEW.replaces_id IS NOT {LATEST}
        BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"""
    ],
    "postgresql": [
        f"""CREATE FUNCTION keep_activation_chain() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF NEW.scorecard_id IS DISTINCT FROM {OF_ITS_VERSION}
                OR NEW.replaces_id IS DISTINCT FROM {LATEST} THEN
                RAISE integrity_constraint_violation USING MESSAGE = '{MESSAGE}';
            END IF;
            RETURN NEW;
        END $$""",
        """CREATE TRIGGER scoring_activation_chain BEFORE INSERT ON scoring_activation
        FOR EACH ROW EXECUTE FUNCTION keep_activation_chain()""",
    ],
}


def add_trigger(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("scoring", "0007_one_active_version")]

    operations = [migrations.RunPython(add_trigger)]
