from typing import Any

from django.db import migrations

RIGHTS = "You may ask us for a statement of the information that we used, and you may dispute it. We take no further step while a dispute is unanswered."
SUPPORT = "Complaints can be stressful. You may wish to speak to your insurer, your professional association or a support service for practitioners."
CLOSE = "Yours sincerely,\n\n{officer}\n{agency}"

WORDING = {
    "warning": (
        "Complaints about your practice",
        "Dear {practitioner},",
        "We review each practitioner's complaints together, because early attention can prevent more of them. A scoring tool brought your record to our notice, and a member of our staff decided to write to you. Your record shows:",
        "{complaints}",
        "This letter is not a finding against you, and it does not affect your registration. We ask you to consider what may lie behind this record, and whether anything in your practice could change. You need not reply.",
        RIGHTS,
        SUPPORT,
    ),
    "cme": (
        "A request to complete continuing education",
        "Dear {practitioner},",
        "We review each practitioner's complaints together, because early attention can prevent more of them. A scoring tool brought your record to our notice, and a member of our staff decided to write to you. Your record shows:",
        "{complaints}",
        "We ask you to complete continuing education on this topic: {topic}. Please send us a certificate or other evidence by {due}. Tell us if you need longer, or if you think that another topic would serve better.",
        "This request is not a finding against you.",
        RIGHTS,
        SUPPORT,
    ),
    "cme-reminder": (
        "A reminder about continuing education",
        "Dear {practitioner},",
        "We asked you to complete continuing education on this topic: {topic}. The date for your evidence is {due}, and we do not yet have what we need.",
        "Please send us a certificate or other evidence, or tell us what stands in the way and how long you need.",
    ),
    "referral-notice": (
        "A proposed referral, and your right of reply",
        "Dear {practitioner},",
        "A member of our staff has reviewed your record of complaints, which a scoring tool brought to our notice, and proposes to refer it to your regulator. Nothing has been decided. Your record shows:",
        "{complaints}",
        "You have the right to reply. Please send us anything that you want considered within {reply_days} days of the day on which this letter was sent, or tell us if you need longer. A second, senior member of our staff will read your reply before deciding, and it will go with any referral.",
        RIGHTS,
        SUPPORT,
    ),
}


def add_templates(apps: Any, schema_editor: Any) -> None:
    for kind, (subject, *paragraphs) in WORDING.items():
        apps.get_model("correspondence", "LetterTemplate").objects.create(
            kind=kind, subject=subject, body="\n\n".join([*paragraphs, CLOSE])
        )


class Migration(migrations.Migration):
    dependencies = [("correspondence", "0003_intervention_kinds")]

    operations = [migrations.RunPython(add_templates)]
