"""What the tests of pages and of the API share."""

import html
import json
import re
import socket
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from django.apps import apps
from django.urls import URLResolver, get_resolver

from audit.models import Detail, Event, Verb

NOT_RECORDS = {"auth", "contenttypes", "sessions"}
READS = [
    Verb.COMPLAINT_VIEWED,
    Verb.NARRATIVES_LISTED,
    Verb.FILE_DOWNLOADED,
    Verb.FILE_EXPORTED,
    Verb.INTERVENTION_VIEWED,
    Verb.DISPUTE_VIEWED,
]
SENDER = "Health Commission <office@example.org>"


def _stored(but_views):
    stored = {
        model._meta.label: list(model._base_manager.order_by("pk").values_list())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in NOT_RECORDS
    }
    if but_views:
        changes = Event.objects.exclude(verb__in=READS)
        stored[Event._meta.label] = list(changes.order_by("pk").values_list())
        details = Detail.objects.filter(event__in=changes)
        stored[Detail._meta.label] = list(details.order_by("pk").values_list())
    return stored


@contextmanager
def nothing_written(*, but_views=False):
    """`but_views` allows the events that say who read a case."""
    before = _stored(but_views)
    yield
    changed = [table for table, rows in _stored(but_views).items() if rows != before[table]]
    assert not changed, f"Written: {changed}"


class Mailbox:
    """`answer` is what the server says to a message. With None, it keeps it and hangs up."""

    def __init__(self):
        self.messages, self.recipients, self.answer = [], [], "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer in {"250 OK", None}:
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
            self.recipients += envelope.rcpt_tos
        if self.answer is None:
            server.transport.close()
        return self.answer or "250 OK"


@contextmanager
def mail_server():
    """A real one, on loopback. Gives its mailbox, whose `url` is its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mailbox = Mailbox()
    mailbox.url = f"smtp://127.0.0.1:{port}"
    controller = Controller(
        mailbox, hostname="127.0.0.1", port=port, server_hostname="localhost", ready_timeout=60
    )
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield f"{prefix}{each.pattern}"


def text_of(response):
    """A page's words, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def results(client, path, **query):
    response = client.get(f"/api/v1/{path}", query)
    assert response.status_code == 200, response.text
    return response.json()["results"]


def send(client, method, path, body):
    """Bytes go as they are, and anything else as JSON."""
    data = body if isinstance(body, bytes) else json.dumps(body)
    return client.generic(method, f"/api/v1/{path}", data, content_type="application/json")


def misjudged(client, method, path, valid, bad_values):
    """The bad values that did not get a 400 which names their field and no other."""
    client.raise_request_exception = False
    wrong = []
    with nothing_written():
        for field, value in bad_values:
            response = send(client, method, path, {**valid, field: value})
            assert response.status_code >= 400, f"{field} took {value!a:.60}"
            if response.status_code != 400 or list(response.json()) != [field]:
                wrong.append((field, ascii(value)[:60], response.status_code, response.text[:120]))
    return wrong


def each_of(field, *groups):
    return [(field, value) for group in groups for value in group]


NOT_TEXT = [True, [], ["a"], {"a": 1}, "nul\0", "half \ud83d"]
NOT_CHOICES = ["wizard", 7, *NOT_TEXT]
NOT_DATES = ["2023-02-29", "2024-13-01", "01/02/2024", "0001-01-01", "10000-01-01", 2024, *NOT_TEXT]
NOT_PAST_DATES = ["2999-01-01", *NOT_DATES]
NOT_QUANTITIES = [-1, "many", "NaN", "Infinity", "1e999", 10**400, *NOT_TEXT]
NOT_IDENTIFIERS = ["", None, "x" * 65, "..", "a/../b", "a//b", "/a", "two\nlines", *NOT_TEXT]
