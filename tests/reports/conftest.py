import pytest
import time_machine

from tests.reports.support import NOW


@pytest.fixture
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.fixture
def supervisor(clock, api):
    return api("supervisor", name="sue")
