from django.db import connection
from django.test.utils import CaptureQueriesContext

from complaints.models import Complaint, Respondent
from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from tests.correspondence.support import pdf_pages
from tests.helpers import complaint, days_ago

STATEMENTS, DISPUTES = "/api/v1/statements/", "/api/v1/disputes/"
PRIVATE = {
    "summary": "A result was not passed on.",
    "complainant_kind": "representative",
    "complainant_name": "Nguyễn Thị Hương",
    "patient_name": "Trần Văn Minh",
}


def told(*doctors, reference, days=30, **values):
    case = complaint(*doctors, reference=reference, received=days_ago(days), **PRIVATE, **values)
    for row in case.respondents.all():
        change(case, row.practitioner, notified=days_ago(days - 1))
    return case


def imported(doctor, reference):
    """As a file leaves it, with no entry for its lodging."""
    case = Complaint.objects.create(reference=reference, received=days_ago(400))
    Respondent.objects.create(complaint=case, practitioner=doctor, issues=["honesty"])
    return case


def change(case, doctor, **values):
    respondents = [{"practitioner": doctor, **values}]
    change_complaint(actor=OPERATOR, complaint_id=case.pk, respondents=respondents)


def exclude(case, doctor):
    change(case, doctor, excluded="misattributed", reason="Another doctor.")


def restrict(case, *staff):
    change_complaint(actor=OPERATOR, complaint_id=case.pk, restricted=True, named_staff=staff)


def issue(client, number="D1"):
    return client.post(STATEMENTS, {"practitioner": number})


def dispute(client, number="D1", **values):
    given = {"practitioner": number, "received": days_ago(1), "text": "C1 is not about me."}
    return client.post(DISPUTES, given | values)


def text_of(content):
    return " ".join(pdf_pages(content))


def queries(client, address):
    with CaptureQueriesContext(connection) as made:
        assert client.get(address).status_code == 200
    return len(made)
