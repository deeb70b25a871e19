import io

from pypdf import PdfReader

from tests.helpers import complaint, days_ago, practitioner

LETTERS = "/api/v1/letters/"


def case(*others, **values):
    doctor = practitioner(registration_number="D1", name="Eleni Pappas", email="dr@example.org")
    defaults = {
        "reference": "C/1",
        "received": days_ago(2),
        "summary": "A result was not passed on.",
        "complainant_kind": "patient",
        "complainant_name": "Nguyễn Thị Hương",
        "complainant_email": "nth@example.org",
    }
    return complaint(doctor, *others, **(defaults | values))


def issue(client, template="acknowledgement", path="", **values):
    to = {"practitioner": "D1"} if template in {"notice", "practitioner-outcome"} else {}
    return client.post(LETTERS + path, {"complaint": "C/1", "template": template, **to, **values})


def pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]
