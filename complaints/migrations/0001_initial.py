import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.db.models.lookups
from django.conf import settings
from django.db import migrations, models

import complaints.models
import core.fields
import core.validators


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("practitioners", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Complaint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reference",
                    core.fields.KeyField(
                        max_length=64, unique=True, validators=[core.validators.validate_identifier]
                    ),
                ),
                ("received", models.DateField(validators=[core.validators.validate_past_date])),
                (
                    "closed",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                (
                    "summary",
                    models.TextField(
                        blank=True, validators=[django.core.validators.MaxLengthValidator(20000)]
                    ),
                ),
                ("restricted", models.BooleanField(default=False)),
                (
                    "named_staff",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Respondent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "issues",
                    complaints.models.IssuesField(
                        default=complaints.models.unknown_issues,
                        help_text="The primary issue first.",
                    ),
                ),
                (
                    "excluded",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("duplicate", "Duplicate"),
                            ("misattributed", "Misattributed"),
                            ("vexatious", "Vexatious"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("substantiated", "Substantiated"),
                            ("not_substantiated", "Not substantiated"),
                            ("resolved", "Resolved"),
                            ("withdrawn", "Withdrawn"),
                            ("transferred", "Transferred"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "notified",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                (
                    "complaint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="respondents",
                        to="complaints.complaint",
                    ),
                ),
                (
                    "practitioner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="responses",
                        to="practitioners.practitioner",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="complaint",
            index=models.Index(fields=["received", "id"], name="complaint_by_date"),
        ),
        migrations.AddIndex(
            model_name="complaint",
            index=models.Index(
                condition=models.Q(("restricted", True)), fields=["id"], name="complaint_restricted"
            ),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.CheckConstraint(
                condition=models.Q(("reference", ""), _negated=True),
                name="complaint_reference_given",
            ),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.CheckConstraint(
                condition=models.Q(("closed__gte", models.F("received"))),
                name="complaint_closed_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="respondent",
            constraint=models.UniqueConstraint(
                fields=("complaint", "practitioner"), name="respondent_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="respondent",
            constraint=models.UniqueConstraint(
                condition=models.Q(("practitioner", None)),
                fields=("complaint",),
                name="respondent_unidentified_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="respondent",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    django.db.models.lookups.Exact(
                        django.db.models.functions.text.Replace(
                            django.db.models.functions.text.Replace(
                                django.db.models.functions.text.Replace(
                                    django.db.models.functions.text.Replace(
                                        django.db.models.functions.text.Replace(
                                            django.db.models.functions.text.Replace(
                                                django.db.models.functions.text.Replace(
                                                    django.db.models.functions.text.Replace(
                                                        django.db.models.functions.text.Replace(
                                                            django.db.models.functions.text.Replace(
                                                                django.db.models.functions.text.Replace(
                                                                    django.db.models.functions.text.Replace(
                                                                        django.db.models.functions.text.Replace(
                                                                            django.db.models.functions.text.Replace(
                                                                                django.db.models.functions.text.Replace(
                                                                                    django.db.models.functions.text.Replace(
                                                                                        models.F(
                                                                                            "issues"
                                                                                        ),
                                                                                        models.Value(
                                                                                            "prescribing_dispensing"
                                                                                        ),
                                                                                        output_field=models.TextField(),
                                                                                    ),
                                                                                    models.Value(
                                                                                        "compliance_conditions"
                                                                                    ),
                                                                                    output_field=models.TextField(),
                                                                                ),
                                                                                models.Value(
                                                                                    "medication_supply"
                                                                                ),
                                                                                output_field=models.TextField(),
                                                                            ),
                                                                            models.Value(
                                                                                "sexual_boundaries"
                                                                            ),
                                                                            output_field=models.TextField(),
                                                                        ),
                                                                        models.Value(
                                                                            "physical_health"
                                                                        ),
                                                                        output_field=models.TextField(),
                                                                    ),
                                                                    models.Value("records_reports"),
                                                                    output_field=models.TextField(),
                                                                ),
                                                                models.Value("fees_servicing"),
                                                                output_field=models.TextField(),
                                                            ),
                                                            models.Value("mental_health"),
                                                            output_field=models.TextField(),
                                                        ),
                                                        models.Value("substance_use"),
                                                        output_field=models.TextField(),
                                                    ),
                                                    models.Value("interpersonal"),
                                                    output_field=models.TextField(),
                                                ),
                                                models.Value("other_conduct"),
                                                output_field=models.TextField(),
                                            ),
                                            models.Value("procedures"),
                                            output_field=models.TextField(),
                                        ),
                                        models.Value("treatment"),
                                        output_field=models.TextField(),
                                    ),
                                    models.Value("honesty"),
                                    output_field=models.TextField(),
                                ),
                                models.Value("unknown"),
                                output_field=models.TextField(),
                            ),
                            models.Value(";"),
                            output_field=models.TextField(),
                        ),
                        "",
                    ),
                    models.Q(("issues", ""), _negated=True),
                ),
                name="respondent_issues_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="respondent",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("excluded__in", ["duplicate", "misattributed", "vexatious", ""])
                ),
                name="respondent_excluded_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="respondent",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "outcome__in",
                        [
                            "substantiated",
                            "not_substantiated",
                            "resolved",
                            "withdrawn",
                            "transferred",
                            "",
                        ],
                    )
                ),
                name="respondent_outcome_known",
            ),
        ),
    ]
