from typing import Any

from django.db import migrations

CLOSE = "Yours sincerely,\n\n{officer}\n{agency}"

WORDING = {
    "acknowledgement": (
        "We have received your complaint ({reference})",
        "Dear {complainant},",
        "Thank you for your complaint about {practitioners}, which we received on {received}. We know that making a complaint can be hard, and we take yours seriously.",
        "We will first assess what you have told us, and aim to do so by {assess_by}. We may ask you for more information, and we will usually ask the practitioner to respond. We will write to you again when we have reached a decision.",
        "If you have anything to add, or your contact details change, please tell us and quote {reference}. If you need medical care, please do not wait for us before you seek it.",
    ),
    "notice": (
        "Notice of a complaint ({reference})",
        "Dear {practitioner},",
        "On {received} we received a complaint about you from {complainant}. We have made no finding, and we want to hear from you before we decide anything.",
        "The complaint concerns {issues}. In summary:",
        "{summary}",
        "Please send us your response, with any records that bear on it, within 28 days of the date of this letter, and quote {reference}. Tell us if you need longer. Please do not raise the complaint with anyone who may have made it.",
        "A complaint can be stressful. You may wish to speak to your insurer, your professional association or a support service for practitioners.",
    ),
    "complainant-outcome": (
        "The outcome of your complaint ({reference})",
        "Dear {complainant},",
        "We have finished considering the complaint that we received from you on {received}. The outcome is:",
        "{outcomes}",
        "If you would like us to explain this decision, or you have information that we have not seen, please contact us and quote {reference}.",
        "Thank you for bringing your concerns to us.",
    ),
    "practitioner-outcome": (
        "The outcome of a complaint ({reference})",
        "Dear {practitioner},",
        "We have finished considering the complaint about you that we received on {received}, which concerned {issues}.",
        "The outcome is: {outcome}.",
        "The complaint and its outcome stay on our records. If you would like us to explain this decision, or you believe that our records are wrong, please contact us and quote {reference}.",
    ),
}


def add_templates(apps: Any, schema_editor: Any) -> None:
    for kind, (subject, *paragraphs) in WORDING.items():
        apps.get_model("correspondence", "LetterTemplate").objects.create(
            kind=kind, subject=subject, body="\n\n".join([*paragraphs, CLOSE])
        )


class Migration(migrations.Migration):
    dependencies = [("correspondence", "0001_initial")]

    operations = [migrations.RunPython(add_templates)]
