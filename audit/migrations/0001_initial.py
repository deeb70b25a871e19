import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="BulkRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=150)),
                ("content", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("actor", models.CharField(max_length=150)),
                (
                    "verb",
                    models.CharField(
                        choices=[
                            ("practitioner.added", "Practitioner added"),
                            ("practitioner.changed", "Practitioner changed"),
                            ("practitioner.merged", "Records merged"),
                            ("practitioner.unmerged", "Merge undone"),
                            ("conflict.declared", "Conflict declared"),
                            ("conflict.lifted", "Conflict lifted"),
                            ("complaint.lodged", "Complaint lodged"),
                            ("complaint.changed", "Complaint changed"),
                            ("complaint.viewed", "Case viewed"),
                            ("complaint.listed", "Narratives listed"),
                            ("complaint.moved", "Status changed"),
                            ("complaint.assigned", "Case assigned"),
                            ("complaint.screened", "Urgency screened"),
                            ("complaint.excluded", "Complaint excluded"),
                            ("complaint.restored", "Complaint counted again"),
                            ("complaint.access", "Restriction changed"),
                            ("complaint.linked", "Link changed"),
                            ("complaint.clock", "Clock changed"),
                            ("complaint.noted", "Note added"),
                            ("complaint.replied", "Reply recorded"),
                            ("complaint.attached", "File attached"),
                            ("complaint.downloaded", "File downloaded"),
                            ("letter.issued", "Letter issued"),
                            ("letter.delivery", "Letter's delivery changed"),
                            ("digest.sent", "Digest sent"),
                            ("notice.read", "Notices read"),
                            ("letter.sent", "Letter sent"),
                            ("template.changed", "Letter template changed"),
                            ("settings.changed", "Settings changed"),
                            ("user.changed", "User changed"),
                            ("episode.added", "Episode added"),
                            ("episode.changed", "Episode changed"),
                            ("file.imported", "File imported"),
                            ("file.exported", "File exported"),
                            ("score.stored", "Scored"),
                            ("flag.opened", "Flag opened"),
                            ("flag.escalated", "Flag escalated"),
                            ("flag.held", "Flag held"),
                            ("flag.released", "Flag no longer held"),
                            ("flag.updated", "Flag updated"),
                            ("flag.decided", "Flag decided"),
                            ("version.activated", "Scorecard version activated"),
                            ("user.added", "User added"),
                            ("token.issued", "API token issued"),
                            ("password.changed", "Password changed"),
                            ("user.signed_in", "Signed in"),
                            ("user.sign_in_failed", "Sign-in failed"),
                            ("user.signed_out", "Signed out"),
                        ],
                        max_length=40,
                    ),
                ),
                (
                    "about",
                    models.CharField(
                        choices=[
                            ("practitioner", "Practitioner"),
                            ("complaint", "Complaint"),
                            ("episode", "Episode"),
                            ("flag", "Flag"),
                            ("scorecard", "Scorecard"),
                            ("setting", "Setting"),
                            ("user", "User"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "subject",
                    models.CharField(blank=True, help_text="Blank for a bulk job.", max_length=150),
                ),
                ("detail_digest", models.CharField(max_length=64)),
                ("signature", models.CharField(max_length=64)),
                ("position", models.PositiveBigIntegerField(null=True, unique=True)),
                ("link", models.CharField(max_length=64, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Detail",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="audit.event",
                    ),
                ),
                ("salt", models.CharField(max_length=32)),
                ("content", models.TextField()),
            ],
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["subject", "id"], name="event_by_subject"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["actor", "id"], name="event_by_actor"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["verb", "id"], name="event_by_verb"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "about__in",
                        [
                            "practitioner",
                            "complaint",
                            "episode",
                            "flag",
                            "scorecard",
                            "setting",
                            "user",
                        ],
                    )
                ),
                name="event_about_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("link__isnull", True), ("position__isnull", True)),
                    models.Q(("link__isnull", False), ("position__isnull", False)),
                    _connector="OR",
                ),
                name="event_sealed_whole",
            ),
        ),
        migrations.AddField(
            model_name="bulkrow",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="rows", to="audit.event"
            ),
        ),
    ]
