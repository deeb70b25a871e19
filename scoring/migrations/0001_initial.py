import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("complaints", "0001_initial"),
        ("episodes", "0001_initial"),
        ("practitioners", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pending",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("subject_ids", models.JSONField()),
                ("first_id", models.BigIntegerField()),
                ("last_id", models.BigIntegerField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("register", "Register entry saved"),
                            ("complaint_lodged", "Complaint lodged"),
                            ("complaint_changed", "Complaint corrected or excluded"),
                            ("merge", "Records merged"),
                            ("merge_undone", "Merge undone"),
                            ("episode", "Episode saved"),
                            ("import", "File imported"),
                            ("time", "Time passed"),
                            ("version", "Scorecard version activated"),
                            ("full_rescore", "Full rescore"),
                        ],
                        max_length=20,
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("as_of", models.DateField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("register", "Register entry saved"),
                            ("complaint_lodged", "Complaint lodged"),
                            ("complaint_changed", "Complaint corrected or excluded"),
                            ("merge", "Records merged"),
                            ("merge_undone", "Merge undone"),
                            ("episode", "Episode saved"),
                            ("import", "File imported"),
                            ("time", "Time passed"),
                            ("version", "Scorecard version activated"),
                            ("full_rescore", "Full rescore"),
                        ],
                        max_length=20,
                    ),
                ),
                ("activation_ids", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Pattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("facts", models.TextField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("digest",), name="pattern_once")],
            },
        ),
        migrations.CreateModel(
            name="Scorecard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=100)),
                ("kind", models.CharField(max_length=20)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("kind__in", ["practitioner", "episode"])),
                        name="scorecard_kind_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("document", models.TextField()),
                (
                    "scorecard",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="scoring.scorecard",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Points",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.IntegerField()),
                ("score_max", models.IntegerField()),
                (
                    "tier",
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
                (
                    "may_reach",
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
                (
                    "pattern",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="points",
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
            ],
        ),
        migrations.CreateModel(
            name="Activation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="activations",
                        to="scoring.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Counted",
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
                    "practitioner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="practitioners.practitioner",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("practitioner", "complaint"), name="counted_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("next_change", models.DateField(null=True)),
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
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.run",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("practitioner__isnull", False)),
                        fields=["practitioner", "id"],
                        name="snapshot_by_practitioner",
                    ),
                    models.Index(
                        condition=models.Q(("episode__isnull", False)),
                        fields=["episode", "id"],
                        name="snapshot_by_episode",
                    ),
                    models.Index(
                        condition=models.Q(("next_change__isnull", False)),
                        fields=["next_change"],
                        name="snapshot_by_next_change",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("episode__isnull", True), ("practitioner__isnull", False)),
                            models.Q(("episode__isnull", False), ("practitioner__isnull", True)),
                            _connector="OR",
                        ),
                        name="snapshot_has_one_subject",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("scorecard", "number"), name="version_once"),
        ),
        migrations.AddConstraint(
            model_name="points",
            constraint=models.UniqueConstraint(fields=("pattern", "version"), name="points_once"),
        ),
        migrations.AddConstraint(
            model_name="points",
            constraint=models.CheckConstraint(
                condition=models.Q(("score__lte", models.F("score_max"))), name="points_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="points",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("tier__in", ["review", "letter", "cme", "referral", "follow_up", ""])
                ),
                name="points_tier_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="points",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("may_reach__in", ["review", "letter", "cme", "referral", "follow_up", ""])
                ),
                name="points_may_reach_known",
            ),
        ),
    ]
