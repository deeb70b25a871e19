import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.db.models.lookups
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import core.fields
import core.validators
import practitioners.models.practitioner


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Practitioner",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "registration_number",
                    core.fields.KeyField(
                        max_length=64, unique=True, validators=[core.validators.validate_identifier]
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "former_names",
                    practitioners.models.practitioner.FormerNamesField(blank=True, default=list),
                ),
                (
                    "profession",
                    models.CharField(
                        choices=[
                            ("doctor", "Doctor"),
                            ("dentist", "Dentist"),
                            ("other_dental", "Other dental practitioner"),
                            ("registered_nurse", "Registered nurse"),
                            ("enrolled_nurse", "Enrolled nurse"),
                            ("midwife", "Midwife"),
                            ("pharmacist", "Pharmacist"),
                            ("psychologist", "Psychologist"),
                            ("chiropractor", "Chiropractor"),
                            ("optometrist", "Optometrist"),
                            ("osteopath", "Osteopath"),
                            ("physiotherapist", "Physiotherapist"),
                            ("podiatrist", "Podiatrist"),
                            ("occupational_therapist", "Occupational therapist"),
                            ("medical_radiation", "Medical radiation practitioner"),
                            ("chinese_medicine", "Chinese medicine practitioner"),
                            (
                                "atsi_health_practitioner",
                                "Aboriginal and Torres Strait Islander health practitioner",
                            ),
                            ("other", "Other profession"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "specialty",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("general_practice", "General practice"),
                            ("internal_medicine", "Internal medicine"),
                            ("psychiatry", "Psychiatry"),
                            ("obstetrics_gynaecology", "Obstetrics and gynaecology"),
                            ("anaesthesia", "Anaesthesia"),
                            ("radiology", "Radiology"),
                            ("ophthalmology", "Ophthalmology"),
                            ("dermatology", "Dermatology"),
                            ("general_surgery", "General surgery"),
                            ("orthopaedic_surgery", "Orthopaedic surgery"),
                            ("plastic_surgery", "Plastic surgery"),
                            ("other_surgery", "Other surgery"),
                            ("emergency_icu", "Emergency and intensive care"),
                            ("non_clinical", "Non-clinical"),
                            ("non_specialist", "Non-specialist"),
                            ("other", "Other specialty"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "sex",
                    models.CharField(
                        blank=True,
                        choices=[("female", "Female"), ("male", "Male"), ("other", "Other")],
                        max_length=10,
                    ),
                ),
                (
                    "birth_date",
                    models.CharField(
                        blank=True,
                        help_text="A date, or a year.",
                        max_length=10,
                        validators=[practitioners.models.practitioner.validate_birth],
                    ),
                ),
                (
                    "location",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("major_city", "Major city"),
                            ("regional", "Regional"),
                            ("remote", "Remote"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "training",
                    models.CharField(
                        blank=True,
                        choices=[("domestic", "Domestic"), ("international", "International")],
                        max_length=20,
                    ),
                ),
                (
                    "registered_from",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_modern_date]
                    ),
                ),
                (
                    "registered_to",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_modern_date]
                    ),
                ),
                (
                    "clinical_hours",
                    models.FloatField(
                        blank=True,
                        help_text="In a week.",
                        null=True,
                        validators=[
                            core.validators.validate_quantity,
                            django.core.validators.MaxValueValidator(168),
                        ],
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("address", models.CharField(blank=True, max_length=500)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="duplicates",
                        to="practitioners.practitioner",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NameKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", core.fields.KeyField(max_length=200)),
                (
                    "practitioner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="name_keys",
                        to="practitioners.practitioner",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DeclaredConflict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.TextField(validators=[django.core.validators.MaxLengthValidator(2000)]),
                ),
                ("declared_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conflicts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "practitioner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="conflicts",
                        to="practitioners.practitioner",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Spelling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clue", core.fields.KeyField(max_length=200)),
                ("word", core.fields.KeyField(max_length=200)),
            ],
            options={
                "indexes": [models.Index(fields=["clue", "word"], name="spelling_by_clue")],
            },
        ),
        migrations.AddIndex(
            model_name="practitioner",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["merged_into"],
                name="practitioner_merged",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("registration_number", ""), _negated=True),
                name="practitioner_registration_number_given",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "profession__in",
                        [
                            "doctor",
                            "dentist",
                            "other_dental",
                            "registered_nurse",
                            "enrolled_nurse",
                            "midwife",
                            "pharmacist",
                            "psychologist",
                            "chiropractor",
                            "optometrist",
                            "osteopath",
                            "physiotherapist",
                            "podiatrist",
                            "occupational_therapist",
                            "medical_radiation",
                            "chinese_medicine",
                            "atsi_health_practitioner",
                            "other",
                        ],
                    )
                ),
                name="practitioner_profession_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "specialty__in",
                        [
                            "general_practice",
                            "internal_medicine",
                            "psychiatry",
                            "obstetrics_gynaecology",
                            "anaesthesia",
                            "radiology",
                            "ophthalmology",
                            "dermatology",
                            "general_surgery",
                            "orthopaedic_surgery",
                            "plastic_surgery",
                            "other_surgery",
                            "emergency_icu",
                            "non_clinical",
                            "non_specialist",
                            "other",
                            "",
                        ],
                    )
                ),
                name="practitioner_specialty_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("sex__in", ["female", "male", "other", ""])),
                name="practitioner_sex_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("location__in", ["major_city", "regional", "remote", ""])),
                name="practitioner_location_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("training__in", ["domestic", "international", ""])),
                name="practitioner_training_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("registered_to__gte", models.F("registered_from"))),
                name="practitioner_registered_to_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("clinical_hours__range", (0, 168))),
                name="practitioner_clinical_hours_in_range",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("birth_date", ""),
                    models.Q(
                        django.db.models.lookups.In(
                            django.db.models.functions.text.Length("birth_date"), [4, 10]
                        ),
                        ("birth_date__range", ("1900", "9999")),
                    ),
                    _connector="OR",
                ),
                name="practitioner_birth_date_shaped",
            ),
        ),
        migrations.AddConstraint(
            model_name="practitioner",
            constraint=models.CheckConstraint(
                condition=models.Q(("merged_into", models.F("id")), _negated=True),
                name="practitioner_not_own_duplicate",
            ),
        ),
        migrations.AddIndex(
            model_name="namekey",
            index=models.Index(fields=["key", "practitioner"], name="name_key_by_key"),
        ),
        migrations.AddConstraint(
            model_name="declaredconflict",
            constraint=models.UniqueConstraint(
                fields=("user", "practitioner"), name="conflict_once"
            ),
        ),
    ]
