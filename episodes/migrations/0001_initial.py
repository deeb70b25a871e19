import django.core.validators
from django.db import migrations, models

import core.fields
import core.validators
import episodes.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Episode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "episode_id",
                    core.fields.KeyField(
                        max_length=64, unique=True, validators=[core.validators.validate_identifier]
                    ),
                ),
                (
                    "patient_id",
                    core.fields.KeyField(
                        db_index=True,
                        max_length=64,
                        validators=[core.validators.validate_identifier],
                    ),
                ),
                (
                    "age",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(125)],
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
                ("ward", models.CharField(blank=True, max_length=100)),
                ("admitted", models.DateField(validators=[core.validators.validate_past_date])),
                (
                    "discharged",
                    models.DateField(
                        blank=True, null=True, validators=[core.validators.validate_past_date]
                    ),
                ),
                (
                    "admission_type",
                    models.CharField(
                        blank=True,
                        choices=[("elective", "Elective"), ("urgent", "Urgent")],
                        max_length=10,
                    ),
                ),
                (
                    "destination",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("home", "Home"),
                            ("hospital", "Another hospital"),
                            ("nursing_home", "Nursing home"),
                            ("rehabilitation", "Rehabilitation"),
                            ("death", "Died"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "diagnoses",
                    episodes.fields.DiagnosesField(
                        blank=True, help_text="ICD-10 codes.", null=True
                    ),
                ),
                (
                    "admission_drugs",
                    episodes.fields.DrugsField(
                        blank=True,
                        help_text="ATC codes. Null is missing; an empty list is no drugs.",
                        null=True,
                    ),
                ),
                (
                    "creatinine_admission",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="creatinine at admission",
                    ),
                ),
                (
                    "creatinine_discharge",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="creatinine at discharge",
                    ),
                ),
                (
                    "creatinine_unit",
                    models.CharField(
                        choices=[("umol/L", "µmol/L"), ("mg/dL", "mg/dL")],
                        default="umol/L",
                        max_length=10,
                    ),
                ),
                (
                    "leucocytes_admission",
                    models.FloatField(
                        blank=True,
                        help_text="In G/L.",
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="leucocytes at admission",
                    ),
                ),
                (
                    "leucocytes_discharge",
                    models.FloatField(
                        blank=True,
                        help_text="In G/L.",
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="leucocytes at discharge",
                    ),
                ),
                (
                    "imaging_cost",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="imaging cost",
                    ),
                ),
                (
                    "laboratory_cost",
                    models.FloatField(
                        blank=True,
                        help_text="Without microbiology.",
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="laboratory cost",
                    ),
                ),
                (
                    "nursing_hours",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[core.validators.validate_quantity],
                        verbose_name="nursing hours",
                    ),
                ),
                (
                    "pccl",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(6)],
                        verbose_name="PCCL",
                    ),
                ),
                ("judged_complex", models.BooleanField(blank=True, null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["admitted", "id"], name="episode_by_admission")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("episode_id", ""), _negated=True),
                        name="episode_episode_id_given",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("patient_id", ""), _negated=True),
                        name="episode_patient_id_given",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("sex__in", ["female", "male", "other", ""])),
                        name="episode_sex_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("admission_type__in", ["elective", "urgent", ""])),
                        name="episode_admission_type_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "destination__in",
                                [
                                    "home",
                                    "hospital",
                                    "nursing_home",
                                    "rehabilitation",
                                    "death",
                                    "other",
                                    "",
                                ],
                            )
                        ),
                        name="episode_destination_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("creatinine_unit__in", ["umol/L", "mg/dL"])),
                        name="episode_creatinine_unit_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("discharged__gte", models.F("admitted"))),
                        name="episode_discharged_in_order",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("age__range", (0, 125))), name="episode_age_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("pccl__range", (0, 6))), name="episode_pccl_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("creatinine_admission__gte", 0)),
                        name="episode_creatinine_admission_in_range",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("creatinine_discharge__gte", 0)),
                        name="episode_creatinine_discharge_in_range",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("leucocytes_admission__gte", 0)),
                        name="episode_leucocytes_admission_in_range",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("leucocytes_discharge__gte", 0)),
                        name="episode_leucocytes_discharge_in_range",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("imaging_cost__gte", 0)),
                        name="episode_imaging_cost_in_range",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("laboratory_cost__gte", 0)),
                        name="episode_laboratory_cost_in_range",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("nursing_hours__gte", 0)),
                        name="episode_nursing_hours_in_range",
                    ),
                ],
            },
        ),
    ]
