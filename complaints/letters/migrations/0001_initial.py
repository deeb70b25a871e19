import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("complaints", "0001_initial"),
        ("practitioners", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Letter",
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
                            ("acknowledgement", "Acknowledgement to the complainant"),
                            ("notice", "Notice to the practitioner"),
                            ("complainant-outcome", "Outcome to the complainant"),
                            ("practitioner-outcome", "Outcome to the practitioner"),
                        ],
                        max_length=30,
                    ),
                ),
                ("outcomes", models.TextField(blank=True)),
                ("signer", models.TextField()),
                ("recipient", models.TextField()),
                ("address", models.TextField(blank=True)),
                ("subject", models.CharField(max_length=300)),
                ("body", models.TextField()),
                (
                    "delivery",
                    models.CharField(
                        choices=[
                            ("unsent", "Not sent yet"),
                            ("queued", "Waiting to be emailed"),
                            ("sending", "Being emailed"),
                            ("sent", "Emailed"),
                            ("failed", "Email failed"),
                            ("uncertain", "May not have been emailed"),
                            ("posted", "Posted"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="unsent",
                        max_length=20,
                    ),
                ),
                (
                    "email",
                    models.EmailField(
                        blank=True, help_text="Where it was last emailed.", max_length=254
                    ),
                ),
                (
                    "cause",
                    models.TextField(
                        blank=True,
                        help_text="Why the email failed or is uncertain, or why it was withdrawn.",
                    ),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_on", models.DateField(blank=True, null=True)),
                (
                    "addressee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="practitioners.practitioner",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="letter",
                        to="complaints.entry",
                    ),
                ),
                (
                    "respondent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="letters",
                        to="complaints.respondent",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="case_letters.letter",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.AddIndex(
            model_name="letter",
            index=models.Index(fields=["delivery"], name="letter_by_delivery"),
        ),
        migrations.AddConstraint(
            model_name="letter",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "delivery__in",
                        [
                            "unsent",
                            "queued",
                            "sending",
                            "sent",
                            "failed",
                            "uncertain",
                            "posted",
                            "withdrawn",
                        ],
                    )
                ),
                name="letter_delivery_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="letter",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("delivery__in", ["sent", "posted"]), ("sent_on__isnull", False)),
                    models.Q(
                        models.Q(("delivery__in", ["sent", "posted"]), _negated=True),
                        ("sent_on__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="letter_dated_once_gone",
            ),
        ),
    ]
