import datetime

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.db.models.lookups
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import complaints.models.complaint
import complaints.models.respondent
import core.fields
import core.uploads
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
                (
                    "received",
                    models.DateField(
                        validators=[core.validators.validate_past_date],
                        verbose_name="date received",
                    ),
                ),
                (
                    "closed",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                (
                    "summary",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.MaxLengthValidator(20000)],
                        verbose_name="what happened",
                    ),
                ),
                ("restricted", models.BooleanField(default=False)),
                (
                    "channel",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("web", "Web form"),
                            ("email", "Email"),
                            ("post", "Post"),
                            ("phone", "Phone"),
                            ("in_person", "In person"),
                            ("referred", "From another body"),
                        ],
                        default="",
                        max_length=20,
                        verbose_name="how it came",
                    ),
                ),
                (
                    "complainant_kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("patient", "The patient"),
                            ("representative", "The patient's representative"),
                            ("other", "A colleague, employer or other person"),
                            ("anonymous", "Anonymous"),
                        ],
                        default="",
                        max_length=20,
                        verbose_name="the complainant is",
                    ),
                ),
                (
                    "complainant_name",
                    models.CharField(
                        blank=True, default="", max_length=200, verbose_name="complainant's name"
                    ),
                ),
                (
                    "complainant_email",
                    models.EmailField(
                        blank=True, default="", max_length=254, verbose_name="complainant's email"
                    ),
                ),
                (
                    "complainant_phone",
                    models.CharField(
                        blank=True, default="", max_length=50, verbose_name="complainant's phone"
                    ),
                ),
                (
                    "complainant_address",
                    models.CharField(
                        blank=True, default="", max_length=500, verbose_name="complainant's address"
                    ),
                ),
                (
                    "confidential",
                    models.BooleanField(
                        default=False,
                        verbose_name="keep the complainant's name from the practitioner",
                    ),
                ),
                (
                    "patient_name",
                    models.CharField(
                        blank=True, default="", max_length=200, verbose_name="patient's name"
                    ),
                ),
                (
                    "patient_born",
                    models.DateField(
                        blank=True,
                        null=True,
                        validators=[core.validators.validate_past_date],
                        verbose_name="patient's date of birth",
                    ),
                ),
                (
                    "concerns",
                    complaints.models.complaint.ConcernsField(
                        blank=True,
                        help_text="The urgency screen's answers. Null until it is answered.",
                        null=True,
                    ),
                ),
                ("urgent", models.BooleanField(default=False)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("received", "New"),
                            ("assessing", "Being assessed"),
                            ("investigating", "Being investigated"),
                            ("awaiting_reply", "Awaiting a reply"),
                        ],
                        default="received",
                        max_length=20,
                    ),
                ),
                (
                    "acknowledged",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                (
                    "assessed",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                (
                    "reopened",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                ("due", models.DateField(default=datetime.date(9999, 12, 31))),
                (
                    "submission",
                    core.fields.KeyField(blank=True, db_index=True, default="", max_length=64),
                ),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("linked", models.ManyToManyField(blank=True, to="complaints.complaint")),
                (
                    "named_staff",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClockChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clock", models.CharField(blank=True, max_length=20)),
                ("working_days", models.PositiveSmallIntegerField(default=0)),
                ("start", models.DateField(default=django.utils.timezone.localdate)),
                ("end", models.DateField(blank=True, null=True)),
                (
                    "complaint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="clock_changes",
                        to="complaints.complaint",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("typed", models.TextField(help_text="URL-encoded, as the browser sent it.")),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("note", "Note"),
                            ("reply", "Reply"),
                            ("letter", "Letter"),
                            ("attachment", "Attachment"),
                            ("step", "Step"),
                        ],
                        max_length=20,
                    ),
                ),
                ("title", models.CharField(max_length=500)),
                (
                    "text",
                    models.TextField(
                        blank=True, validators=[django.core.validators.MaxLengthValidator(20000)]
                    ),
                ),
                ("author", models.CharField(max_length=150)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "complaint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="complaints.complaint",
                    ),
                ),
                (
                    "other_case",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="complaints.complaint",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to=core.uploads.stored_name)),
                ("name", models.CharField(max_length=255)),
                ("size", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="complaints.entry"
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
                    complaints.models.respondent.IssuesField(
                        default=complaints.models.respondent.unknown_issues,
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
        migrations.CreateModel(
            name="Word",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stem", core.fields.KeyField(max_length=40)),
                (
                    "complaint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="words",
                        to="complaints.complaint",
                    ),
                ),
            ],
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
        migrations.AddIndex(
            model_name="complaint",
            index=models.Index(
                condition=models.Q(("closed", None)),
                fields=["-urgent", "due", "id", "assignee", "closed"],
                name="complaint_open",
            ),
        ),
        migrations.AddIndex(
            model_name="complaint",
            index=models.Index(
                django.db.models.functions.text.Lower("patient_name"), name="complaint_by_patient"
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
            constraint=models.UniqueConstraint(
                condition=models.Q(("submission", ""), _negated=True),
                fields=("submission",),
                name="complaint_sent_once",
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
            model_name="complaint",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("stage__in", ["received", "assessing", "investigating", "awaiting_reply"])
                ),
                name="complaint_stage_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("channel__in", ["web", "email", "post", "phone", "in_person", "referred", ""])
                ),
                name="complaint_channel_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "complainant_kind__in",
                        ["patient", "representative", "other", "anonymous", ""],
                    )
                ),
                name="complaint_complainant_kind_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="clockchange",
            constraint=models.CheckConstraint(
                condition=models.Q(("end__gte", models.F("start"))), name="clockchange_end_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="clockchange",
            constraint=models.UniqueConstraint(
                condition=models.Q(("clock", ""), ("end", None)),
                fields=("complaint",),
                name="one_pause_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["note", "reply", "letter", "attachment", "step"])),
                name="entry_kind_known",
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
        migrations.AddIndex(
            model_name="word",
            index=models.Index(fields=["stem", "complaint"], name="word_by_stem"),
        ),
    ]
