import pytest

from tests.helpers import practitioner


@pytest.fixture
def doctor(agency):
    return practitioner(registration_number="D1", name="Nikos Pappas")
