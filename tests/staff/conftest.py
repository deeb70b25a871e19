import pytest

from tests.config.conftest import mailbox  # noqa: F401


@pytest.fixture
def admin(api):
    return api("administrator", name="ada")
