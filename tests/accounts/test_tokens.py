from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from knox.models import AuthToken

from accounts.services import issue_token
from audit.models import Detail
from core.permissions import OPERATOR


@pytest.fixture
def token(user):
    return issue_token(actor=OPERATOR, username=user("officer").username)


@pytest.fixture
def status(client):
    client.raise_request_exception = False
    return lambda header: client.get("/api/v1/complaints/", HTTP_AUTHORIZATION=header).status_code


def test_only_the_whole_token_as_a_bearer_is_accepted(token, status):
    wrong = ["", "Bearer", f"Bearer {token[:-1]}", f"Bearer {token}0", f"Bearer {token} x", token]
    wrong += [f"Basic {token}", f"Bearer {token[:20]}{'z' * 44}"]
    assert status(f"Bearer {token}") == 200
    assert [status(header) for header in wrong] == [401] * len(wrong)


def test_a_token_that_is_not_ascii_is_a_wrong_token(token, status):
    assert status(f"Bearer {token}\xa0") == 401


def test_a_token_expires(token, status):
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        assert status(f"Bearer {token}") == 401


def test_a_disabled_users_token_stops_working(token, status, django_user_model):
    django_user_model.objects.update(is_active=False)
    assert status(f"Bearer {token}") == 401


def test_a_token_opens_no_page(token, client):
    response = client.get("/complaints/", HTTP_AUTHORIZATION=f"Bearer {token}")
    assert response.headers["Location"].startswith("/sign-in/")


def test_a_token_is_stored_nowhere(token):
    assert token not in str([*AuthToken.objects.values(), *Detail.objects.values()])
