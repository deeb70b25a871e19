"""The database refuses bad rows by itself, when a write goes past the models' validation."""

from datetime import date

import pytest
from django.db import IntegrityError, transaction

from accounts.models import User
from complaints.models import Complaint, Respondent
from episodes.models import Episode
from interventions.models import Flag
from practitioners.models import Practitioner
from tests.helpers import complaint, episode, practitioner

LONG_AGO = date(1950, 1, 1)
MEASUREMENTS = [
    *("creatinine_admission", "creatinine_discharge", "leucocytes_admission"),
    *("leucocytes_discharge", "imaging_cost", "laboratory_cost", "nursing_hours"),
]

BAD_VALUES = {
    Practitioner: [
        *(("registration_number", ""), ("registration_number", "D2"), ("profession", "")),
        *((name, "wizard") for name in ["profession", "specialty", "sex", "location", "training"]),
        *(("birth_date", "soon"), ("birth_date", "1980-3"), ("birth_date", "1850")),
        *(("clinical_hours", -1), ("clinical_hours", 169), ("registered_to", LONG_AGO)),
    ],
    Complaint: [("reference", ""), ("reference", "C2"), ("received", None), ("closed", LONG_AGO)],
    Respondent: [
        *(("issues", ""), ("issues", "wizard"), ("issues", "treatment;wizard")),
        *(("excluded", "wizard"), ("outcome", "wizard")),
        ("practitioner", None),  # a second one who is not identified
    ],
    Episode: [
        *(("episode_id", ""), ("episode_id", "E2"), ("patient_id", ""), ("admitted", None)),
        *((name, "wizard") for name in ["sex", "admission_type", "destination", "creatinine_unit"]),
        *(("age", -1), ("age", 200), ("pccl", 7), ("discharged", LONG_AGO)),
        *((name, -1) for name in MEASUREMENTS),
    ],
    Flag: [("tier", "follow_up"), ("tier", ""), ("status", "wizard"), ("practitioner", None)],
    User: [("roles", ""), ("roles", "wizard"), ("roles", "officer;wizard"), ("username", "BOB")],
}


@pytest.fixture
def records(user):
    first = practitioner(registration_number="D1", registered_from=date(2010, 1, 1))
    complaint(first, None, reference="C1")
    complaint(practitioner(registration_number="D2"), reference="C2")
    episode(episode_id="E1"), episode(episode_id="E2")
    user("officer", name="ann"), user("officer", name="bob")


def is_refused(rows, **values):
    try:
        with transaction.atomic():
            assert rows.update(**values)
            transaction.set_rollback(True)
    except IntegrityError:
        return True
    return False


@pytest.mark.parametrize("model", BAD_VALUES)
def test_a_bad_value_is_refused(records, model):
    row = model.objects.filter(pk=model.objects.earliest("pk").pk)
    taken = [bad for bad in BAD_VALUES[model] if not is_refused(row, **dict([bad]))]
    assert taken == []


def test_a_complaint_names_a_practitioner_once_and_they_have_one_open_flag(records):
    first = Practitioner.objects.get(registration_number="D1")
    assert is_refused(Respondent.objects.filter(practitioner=None), practitioner=first)
    assert is_refused(Flag.objects.filter(tier="letter"), practitioner=first)
