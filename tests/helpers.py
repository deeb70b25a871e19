"""Records for tests, made by the same services as users' are."""

import csv
import io
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
from django.db import transaction
from django.utils import timezone

from audit import chain
from complaints.services.records import lodge_complaint
from core.permissions import OPERATOR
from episodes.services import add_episode
from practitioners.services import add_practitioner

EXAMPLES = Path(__file__).parent / "examples"
REFERENCE_DATA = Path(__file__).parents[2] / "shared" / "data"

needs_reference_data = pytest.mark.skipif(
    not REFERENCE_DATA.is_dir(), reason="other people's data is not part of the repository"
)

_numbers = count(1)


def days_ago(days):
    return timezone.localdate() - timedelta(days=days)


def practitioner(**values):
    """By default a male GP, whose first complaint scores 4 on PRONE, which is a letter."""
    defaults = {
        "registration_number": f"MED{next(_numbers):06}",
        "name": "Example Doctor",
        "profession": "doctor",
        "specialty": "general_practice",
        "sex": "male",
        "birth_date": "1980-03-15",
        "location": "major_city",
        "training": "domestic",
    }
    return add_practitioner(actor=OPERATOR, values=defaults | values)


def complaint(*practitioners, issues=("treatment",), **values):
    respondents = [{"practitioner": each, "issues": issues} for each in practitioners]
    return lodge_complaint(
        actor=OPERATOR, respondents=respondents, **({"received": days_ago(0)} | values)
    )


def episode(**values):
    """By default a stay that scores 25 to 47 on PCA, which is a follow-up."""
    number = next(_numbers)
    defaults = {
        "episode_id": f"E{number:06}",
        "patient_id": f"P{number:06}",
        "age": 50,
        "admitted": days_ago(8),
        "discharged": days_ago(1),
        "admission_type": "urgent",
        "destination": "home",
        "diagnoses": ["I50.0"],
        "admission_drugs": [],
        "creatinine_admission": 80,
        "leucocytes_admission": 8,
        "leucocytes_discharge": 22,
    }
    return add_episode(actor=OPERATOR, values=defaults | values)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@contextmanager
def then_undone():
    """Gives each example of a property test the same agency to start from."""
    head, block = chain.read_head(), transaction.atomic()
    block._from_testcase = True
    try:
        with block:
            yield
            transaction.set_rollback(True)
    finally:
        chain.write_head(head)
