import django.contrib.auth.validators
import django.db.models.functions.text
import django.db.models.lookups
from django.db import migrations, models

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
                ("roles", accounts.models.RolesField()),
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
    ]
