import django.contrib.auth.validators
import django.core.validators
import django.db.models.functions.text
import django.db.models.lookups
from django.db import migrations, models

import accounts.calendar
import accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                    ),
                ),
                (
                    "full_name",
                    models.CharField(
                        blank=True,
                        help_text="Signs your letters. Blank for your username.",
                        max_length=150,
                    ),
                ),
                ("roles", accounts.models.RolesField()),
                (
                    "email",
                    models.EmailField(
                        blank=True,
                        help_text="For the daily digest. Blank for none.",
                        max_length=254,
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            django.db.models.lookups.Exact(
                                django.db.models.functions.text.Replace(
                                    django.db.models.functions.text.Replace(
                                        django.db.models.functions.text.Replace(
                                            django.db.models.functions.text.Replace(
                                                django.db.models.functions.text.Replace(
                                                    django.db.models.functions.text.Replace(
                                                        models.F("roles"),
                                                        models.Value("administrator"),
                                                        output_field=models.TextField(),
                                                    ),
                                                    models.Value("coordinator"),
                                                    output_field=models.TextField(),
                                                ),
                                                models.Value("supervisor"),
                                                output_field=models.TextField(),
                                            ),
                                            models.Value("officer"),
                                            output_field=models.TextField(),
                                        ),
                                        models.Value("auditor"),
                                        output_field=models.TextField(),
                                    ),
                                    models.Value(";"),
                                    output_field=models.TextField(),
                                ),
                                "",
                            ),
                            models.Q(("roles", ""), _negated=True),
                        ),
                        name="user_roles_known",
                    ),
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("username"),
                        name="user_name_unique_in_any_case",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Agency",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="As it appears on letters.", max_length=200
                    ),
                ),
                (
                    "address",
                    models.TextField(
                        blank=True, validators=[django.core.validators.MaxLengthValidator(500)]
                    ),
                ),
                (
                    "working_week",
                    accounts.models.WeekdaysField(default=accounts.models.monday_to_friday),
                ),
                (
                    "holiday_region",
                    models.CharField(
                        blank=True,
                        help_text="A country's ISO code, and perhaps a state's: NZ, AU-VIC, CA-ON, GB-SCT.",
                        max_length=40,
                        validators=[accounts.calendar.validate_region],
                        verbose_name="public holidays of",
                    ),
                ),
                (
                    "closed_on",
                    accounts.models.DaysField(
                        blank=True,
                        default=list,
                        help_text="Dates as YYYY-MM-DD.",
                        verbose_name="other days off",
                    ),
                ),
                (
                    "acknowledge_within",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="acknowledge within",
                    ),
                ),
                (
                    "acknowledge_unit",
                    models.CharField(
                        choices=[
                            ("working_days", "working days"),
                            ("days", "days"),
                            ("months", "months"),
                        ],
                        default="working_days",
                        max_length=20,
                        verbose_name="counted in",
                    ),
                ),
                (
                    "assess_within",
                    models.PositiveSmallIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="assess within",
                    ),
                ),
                (
                    "assess_unit",
                    models.CharField(
                        choices=[
                            ("working_days", "working days"),
                            ("days", "days"),
                            ("months", "months"),
                        ],
                        default="days",
                        max_length=20,
                        verbose_name="counted in",
                    ),
                ),
                (
                    "close_within",
                    models.PositiveSmallIntegerField(
                        default=6,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="close within",
                    ),
                ),
                (
                    "close_unit",
                    models.CharField(
                        choices=[
                            ("working_days", "working days"),
                            ("days", "days"),
                            ("months", "months"),
                        ],
                        default="months",
                        max_length=20,
                        verbose_name="counted in",
                    ),
                ),
                (
                    "pauses_allowed",
                    models.BooleanField(
                        default=True, verbose_name="staff may pause a case's clocks"
                    ),
                ),
                (
                    "longest_extension",
                    models.PositiveSmallIntegerField(
                        default=60,
                        help_text="In working days, for each clock of a case. With 0, none can be extended.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("pk", 1)), name="agency_only_one"),
                    models.CheckConstraint(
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
                                                                models.F("working_week"),
                                                                models.Value("mon"),
                                                                output_field=models.TextField(),
                                                            ),
                                                            models.Value("tue"),
                                                            output_field=models.TextField(),
                                                        ),
                                                        models.Value("wed"),
                                                        output_field=models.TextField(),
                                                    ),
                                                    models.Value("thu"),
                                                    output_field=models.TextField(),
                                                ),
                                                models.Value("fri"),
                                                output_field=models.TextField(),
                                            ),
                                            models.Value("sat"),
                                            output_field=models.TextField(),
                                        ),
                                        models.Value("sun"),
                                        output_field=models.TextField(),
                                    ),
                                    models.Value(";"),
                                    output_field=models.TextField(),
                                ),
                                "",
                            ),
                            models.Q(("working_week", ""), _negated=True),
                        ),
                        name="agency_working_week_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("acknowledge_unit__in", ["working_days", "days", "months"])
                        ),
                        name="agency_acknowledge_unit_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("assess_unit__in", ["working_days", "days", "months"])),
                        name="agency_assess_unit_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("close_unit__in", ["working_days", "days", "months"])),
                        name="agency_close_unit_known",
                    ),
                ],
            },
        ),
    ]
