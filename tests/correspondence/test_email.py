from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from complaints.letters import tasks
from complaints.letters.models import Letter
from complaints.models import Complaint
from config import mail
from tests.correspondence.support import LETTERS, case, issue, pdf_pages


def state():
    return Letter.objects.get().delivery, bool(Complaint.objects.get().acknowledged)


def test_it_is_sent_once_with_its_pdf_and_no_header_of_the_sender_s(smtp, api):
    case()
    client = api("officer")
    for _ in range(2):
        letter = issue(client, by_email=True, subject="Hương\r\nBcc: x@example.org").json()
    tasks.send_letter(letter["id"])
    [message] = smtp.messages
    assert smtp.recipients == ["nth@example.org"]
    assert (message["Subject"], message["Bcc"]) == ("Hương Bcc: x@example.org", None)
    assert "Dear Nguyễn" in pdf_pages(next(message.iter_attachments()).get_content())[0]
    assert state() == ("sent", True)
    assert client.post(f"{LETTERS}{letter['id']}/email/").status_code == 409


def test_a_refusal_is_shown_and_can_be_tried_again(smtp, pages):
    complaint, client, smtp.answer = case(), pages("officer"), "552 Mailbox full"
    url = f"/complaints/{complaint.pk}/letters/acknowledgement/"
    page = client.post(url, {"subject": "S", "body": "B", "issue": "email"}).url
    assert "552 Mailbox full" in client.get(page).text
    assert state() == ("failed", False)
    assert client.user.notices.get().url == page
    smtp.answer = "250 OK"
    Complaint.objects.update(complainant_email="right@example.org")
    client.post(f"{page}email/")
    assert (state(), smtp.recipients) == (("sent", True), ["right@example.org"])


def test_a_silent_server_times_out(silent_smtp, api):
    case()
    issue(api("officer"), by_email=True)
    assert state() == ("failed", False)
    assert "timed out" in Letter.objects.get().cause


def test_no_address_means_no_email(smtp, api):
    case(complainant_email="")
    assert "no email address" in issue(api("officer"), by_email=True).json()["detail"]
    assert not Letter.objects.exists()


def test_a_dropped_connection_is_never_resent_unasked(smtp, api):
    case()
    client, smtp.answer = api("officer"), None
    url = f"{LETTERS}{issue(client, by_email=True).json()['id']}/email/"
    smtp.answer = "250 OK"
    tasks.sweep()
    issue(client, by_email=True)
    assert client.post(url).status_code == 409
    assert (state(), len(smtp.messages)) == (("uncertain", False), 1)
    assert client.post(url, {"even_if_twice": True}).status_code == 202
    assert state() == ("sent", True)


def test_the_sweep_sends_a_lost_message_and_doubts_a_dead_worker(smtp, api):
    case()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks.send_letter, "apply_async", lambda *args, **kwargs: None)
        issue(api("officer"), by_email=True)
    assert state() == ("queued", False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("correspondence.mail.send", lambda *args: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            tasks.sweep()
    tasks.sweep()
    assert state() == ("sending", False)
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        tasks.sweep()
    assert (state(), smtp.messages) == (("uncertain", False), [])


def test_a_complainant_who_has_since_become_confidential_is_not_emailed_out(smtp, api, pages):
    case()
    client = api("officer")
    url = f"{LETTERS}{issue(client, 'notice').json()['id']}/email/"
    Complaint.objects.update(confidential=True)
    assert "confidential" in client.post(url).json()["detail"]
    assert "Do not send" in pages("officer").get(Letter.objects.get().get_absolute_url()).text
    assert smtp.messages == []


def test_the_settings_are_read_or_refused_by_name():
    server = mail.server("smtp+tls://me:p%40ss@mail.example.org", "a@example.org")
    assert (server.port, server.username, server.password) == (587, "me", "p@ss")
    with pytest.raises(ImproperlyConfigured, match="FOREWARN_FROM_EMAIL"):
        mail.server("smtp://mail.example.org", "")
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must"):
        mail.server("smtp://mail.example.org:x", "a@example.org")
