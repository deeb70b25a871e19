"""Gives the demo's officer a caseload, through the same services as real work."""

import random
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone
from faker import Faker

from accounts.models import User
from accounts.roles import Role
from accounts.services import change_settings
from complaints import vocabulary
from complaints.models import Complaint
from complaints.services import records, timeline, timing, workflow
from complaints.statuses import Status
from core.permissions import OPERATOR

CASES = 18
EVERY_NTH_IS_URGENT = 7
AGENCY = {
    "name": "Simulated Health Complaints Commission",
    "address": "1 Example Street\nPort Averil",
    "holiday_region": "AU-VIC",
}


@transaction.atomic
def work_some_cases() -> None:
    change_settings(actor=OPERATOR, values=AGENCY)
    officer, supervisor = (User.objects.get(username=r) for r in [Role.OFFICER, Role.SUPERVISOR])
    people, chance = Faker("en_AU"), random.Random(0)  # noqa: S311
    people.seed_instance(0)
    newest = Complaint.objects.visible_to(officer).open()[: 2 * CASES : 2]
    for number, complaint in enumerate(newest):
        name, urgent = people.name(), number % EVERY_NTH_IS_URGENT == 1
        records.change_complaint(actor=supervisor, complaint_id=complaint.pk, assignee=officer)
        records.change_complaint(
            actor=officer,
            complaint_id=complaint.pk,
            channel=chance.choice(list(vocabulary.CHANNELS)),
            complainant_kind="patient",
            complainant_name=name,
            complainant_email=people.safe_email(),
            complainant_address=f"{number + 2} Example Street, Port Averil",
            patient_name=name,
            concerns=["ongoing_risk"] if urgent else [],
        )
        if complaint.received < timezone.localdate() - timedelta(days=10):
            _assess(officer, complaint)


def _assess(officer: User, complaint: Complaint) -> None:
    next_day = complaint.received + timedelta(days=1)
    timing.record_acknowledgement(
        actor=officer, complaint_id=complaint.pk, on=next_day, how="By phone."
    )
    workflow.move_case(actor=officer, complaint_id=complaint.pk, status=Status.ASSESSING)
    timeline.add_note(
        actor=officer,
        complaint_id=complaint.pk,
        text="The complainant agrees to our asking for their records.",
        file=SimpleUploadedFile("consent.txt", b"A simulated consent form.\n"),
    )
