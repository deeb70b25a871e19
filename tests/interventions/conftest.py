import pytest

from config import mail
from tests.config.support import SENDER, mail_server


@pytest.fixture
def supervisor(api):
    return api("supervisor", name="sam")


@pytest.fixture
def second(api):
    return api("supervisor", name="kim")


@pytest.fixture
def officer(api):
    return api("officer", name="oli")


@pytest.fixture
def mailbox(settings):
    with mail_server() as box:
        settings.MAIL_SERVER = mail.server(box.url, SENDER)
        yield box
