import pytest

from tests.helpers import complaint, days_ago, practitioner


@pytest.fixture
def member(api):
    """`member("officer", "olive")` has one client, for pages and for the API."""

    def make(role, name):
        client = api(role, name=name)
        client.force_login(client.user)
        return client

    return make


@pytest.fixture
def olive(member):
    return member("officer", "olive")


@pytest.fixture
def sue(member):
    return member("supervisor", "sue")


@pytest.fixture
def ann(agency):
    return practitioner(registration_number="D1", name="Ann Lee")


@pytest.fixture
def case(ann):
    """Screened, with someone to acknowledge, and scoring 4 on PRONE."""
    values = {"summary": "Rude.\nAnd late.", "complainant_name": "Zoe Park", "concerns": []}
    return complaint(ann, reference="C1", received=days_ago(1), **values)
