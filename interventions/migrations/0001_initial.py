import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("complaints", "0001_initial"),
        ("episodes", "0001_initial"),
        ("practitioners", "0001_initial"),
        ("scoring", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.IntegerField(blank=True, null=True)),
                ("score_max", models.IntegerField(blank=True, null=True)),
                (
                    "score_tier",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("review", "Review"),
                            ("letter", "Letter"),
                            ("cme", "CME"),
                            ("referral", "Referral"),
                            ("follow_up", "Follow-up"),
                        ],
                        max_length=20,
                    ),
                ),
                ("complaint_ids", models.JSONField(blank=True)),
                (
                    "tier",
                    models.CharField(
                        choices=[
                            ("review", "Review"),
                            ("letter", "Letter"),
                            ("cme", "CME"),
                            ("referral", "Referral"),
                            ("follow_up", "Follow-up"),
                        ],
                        help_text="The queue that it is in.",
                        max_length=20,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("accepted", "Accepted"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="open",
                        max_length=20,
                    ),
                ),
                (
                    "held_because",
                    models.TextField(
                        blank=True, help_text="Why it no longer holds as it was raised."
                    ),
                ),
                ("backlog", models.BooleanField(default=False, help_text="Raised by an import.")),
                ("priority", models.IntegerField()),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises whenever the flag changes."
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "episode",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="episodes.episode",
                    ),
                ),
                (
                    "pattern",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.pattern",
                    ),
                ),
                (
                    "practitioner",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="practitioners.practitioner",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.version",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.IntegerField(blank=True, null=True)),
                ("score_max", models.IntegerField(blank=True, null=True)),
                (
                    "score_tier",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("review", "Review"),
                            ("letter", "Letter"),
                            ("cme", "CME"),
                            ("referral", "Referral"),
                            ("follow_up", "Follow-up"),
                        ],
                        max_length=20,
                    ),
                ),
                ("complaint_ids", models.JSONField(blank=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[("accepted", "Accept"), ("dismissed", "Dismiss")], max_length=20
                    ),
                ),
                (
                    "reason",
                    models.TextField(validators=[django.core.validators.MaxLengthValidator(5000)]),
                ),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "decided_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pattern",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.pattern",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.version",
                    ),
                ),
                (
                    "flag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="interventions.flag",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Ground",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "complaint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="complaints.complaint",
                    ),
                ),
                (
                    "flag",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="interventions.flag",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(
                condition=models.Q(("practitioner__isnull", False)),
                fields=["practitioner", "id"],
                name="flag_by_practitioner",
            ),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(
                condition=models.Q(("episode__isnull", False)),
                fields=["episode", "id"],
                name="flag_by_episode",
            ),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["status", "tier", "-priority", "id"], name="flag_queue"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("episode__isnull", True), ("practitioner__isnull", False)),
                    models.Q(("episode__isnull", False), ("practitioner__isnull", True)),
                    _connector="OR",
                ),
                name="flag_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")),
                fields=("practitioner",),
                name="flag_one_open_for_each_practitioner",
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")),
                fields=("episode",),
                name="flag_one_open_for_each_episode",
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("episode", None), ("tier__in", ["review", "letter", "cme", "referral"])
                    ),
                    models.Q(("practitioner", None), ("tier__in", ["follow_up"])),
                    _connector="OR",
                ),
                name="flag_tier_suits_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["open", "accepted", "dismissed"])),
                name="flag_status_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("score_tier__in", ["review", "letter", "cme", "referral", "follow_up", ""])
                ),
                name="flag_score_tier_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(("outcome__in", ["accepted", "dismissed"])),
                name="decision_outcome_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(("reason", ""), _negated=True), name="decision_reason_given"
            ),
        ),
        migrations.AddConstraint(
            model_name="ground",
            constraint=models.UniqueConstraint(fields=("complaint", "flag"), name="ground_once"),
        ),
    ]
