"""Run inside a new installation: leaves it as it was before there were interventions.

Its decisions are written as that version wrote them, so none of this may follow the product.
"""

import hashlib
import json
from unittest.mock import patch

import django
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

FIRST_WITHHELD = ("interventions", "0003_courses")
EVIDENCE = ["version_id", "pattern_id", "score", "score_max", "score_tier", "complaint_ids"]


def migrate_part_way():
    """Gives the models as they then are."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    everything = executor.migration_plan(graph.leaf_nodes())
    later = graph.backwards_plan(FIRST_WITHHELD)
    plan = [step for step in everything if (step[0].app_label, step[0].name) not in later]
    return executor.migrate(None, plan).apps


def digest(decision):
    flag = decision.flag
    parts = [
        *(flag.pk, flag.practitioner_id, flag.episode_id, flag.tier),
        *(decision.pk, decision.outcome, decision.reason),
        *(decision.decided_by_id, decision.decided_at.timestamp()),
        *(getattr(decision, name) for name in EVIDENCE),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def decide(apps, supervisor, outcome, complaints, score, tier):
    from audit import services as audit
    from audit.models import About, Verb
    from scoring.models import Snapshot, Version
    from tests.helpers import complaint, practitioner

    doctor = practitioner()
    ids = [complaint(doctor).pk for _ in range(complaints)]
    version = Version.objects.get(scorecard__slug="prone").pk
    pattern = Snapshot.objects.filter(practitioner=doctor).latest("pk").pattern_id
    evidence = dict(zip(EVIDENCE, [version, pattern, score, score, tier, ids], strict=True))
    flag = apps.get_model("interventions.Flag").objects.create(
        practitioner_id=doctor.pk, tier=tier, status=outcome, priority=score, **evidence
    )
    given = {"outcome": outcome, "reason": "Read the file — twice."}
    decision = apps.get_model("interventions.Decision").objects.create(
        flag=flag, decided_by_id=supervisor.pk, **given, **evidence
    )
    detail = {**given, "flag": flag.pk, "queue": tier, "digest": digest(decision)}
    number = doctor.registration_number
    audit.record(supervisor, Verb.FLAG_DECIDED, About.PRACTITIONER, number, detail)


def main():
    settings.CELERY_TASK_ALWAYS_EAGER = settings.CELERY_TASK_EAGER_PROPAGATES = True
    django.setup()
    from accounts.services import add_user
    from core.permissions import OPERATOR
    from interventions.receivers import scores_stored
    from operations.installation import install
    from scoring.signals import rescored
    from tests.end_to_end.installation import PASSWORD

    rescored.disconnect(scores_stored)  # it needs today's tables
    settings.HOME.create()
    apps = migrate_part_way()
    with patch("operations.installation.call_command"):
        install()
    supervisor = add_user(actor=OPERATOR, username="sam", roles=["supervisor"], password=PASSWORD)
    decide(apps, supervisor, "accepted", complaints=1, score=4, tier="letter")
    decide(apps, supervisor, "dismissed", complaints=2, score=7, tier="cme")


if __name__ == "__main__":
    main()
