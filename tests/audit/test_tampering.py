"""The database refuses changes to the trail, and `verify` shows those made with its guard off."""

import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from audit import tasks
from audit.models import Detail, Event
from core.triggers import TRIGGERS_IN_FORCE
from tests.helpers import complaint, days_ago, practitioner
from tests.scoring.support import on


@pytest.fixture
def trail(forewarn):
    complaint(practitioner())
    assert forewarn("verify").ok
    return list(Event.objects.order_by("position"))


@pytest.fixture
def unguarded(trail):
    """The triggers come back when the test's transaction is rolled back."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute(TRIGGERS_IN_FORCE[connection.vendor])
        for (trigger,) in cursor.fetchall():
            table, _, _ = trigger.partition("_keep_")
            if table in {"audit_event", "audit_detail"}:
                where = f" ON {table}" if connection.vendor == "postgresql" else ""
                cursor.execute(f"DROP TRIGGER {trigger}{where}")
    return trail


@pytest.fixture
def findings(forewarn):
    def verify():
        ran = forewarn("verify")
        assert not ran.ok
        return ran.err

    return verify


def remove(*events):
    Detail.objects.filter(event__in=events).delete()
    Event.objects.filter(pk__in=[event.pk for event in events]).delete()


def insert_copy(event, **values):
    fields = Event.objects.filter(pk=event.pk).values().get()
    twin = Event.objects.create(**fields | {"id": None, "position": None, "link": None} | values)
    Detail.objects.create(event=twin, salt=event.detail.salt, content=event.detail.content)
    return twin


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE audit_event SET actor = 'kim'",
        "UPDATE audit_event SET detail_digest = ''",
        "UPDATE audit_event SET position = position + 1000",
        "UPDATE audit_event SET position = NULL, link = NULL",
        "UPDATE audit_event SET link = ''",
        "DELETE FROM audit_event",
        "UPDATE audit_detail SET content = ''",
    ],
)
def test_the_database_refuses_to_change_an_event(agency, sql):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(sql)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no TRUNCATE")
def test_the_database_refuses_to_truncate_the_trail(agency):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute("TRUNCATE audit_event CASCADE")


@pytest.mark.parametrize(
    "values",
    [
        {"actor": "kim"},
        {"at": timezone.now()},
        {"verb": "user.added"},
        {"about": "user"},
        {"subject": "someone else"},
        {"detail_digest": "0" * 64},
        {"signature": "0" * 64},
        {"link": "0" * 64},
    ],
    ids=lambda values: next(iter(values)),
)
def test_an_edited_event_is_named(unguarded, findings, values):
    event = unguarded[-3]
    Event.objects.filter(pk=event.pk).update(**values)
    assert f"event {event.pk} " in findings()


@pytest.mark.parametrize("place", [0, 4])
def test_a_removed_event_is_named(unguarded, findings, place):
    remove(unguarded[place])
    assert f"position {place + 1} was removed" in findings()


def test_closing_the_gap_does_not_hide_a_removal(unguarded, findings):
    remove(unguarded[4])
    for event in unguarded[5:]:
        Event.objects.filter(pk=event.pk).update(position=event.position - 1)
    assert f"event {unguarded[5].pk} does not follow" in findings()


@pytest.mark.parametrize("kept", [-1, -3, 0])
def test_a_cut_end_shows_also_after_more_events_are_sealed(unguarded, findings, kept):
    cut = unguarded[kept:]
    remove(*cut)
    assert "cut from the end" in findings()

    practitioner()
    assert Event.objects.filter(position__gt=cut[-1].position).exists()
    assert f" {cut[0].position} " in findings()


@pytest.mark.parametrize(
    ("values", "finding"), [({"actor": "kim", "signature": "0" * 64}, "forged"), ({}, "copied")]
)
def test_an_inserted_event_shows_before_and_after_it_is_sealed(trail, findings, values, finding):
    twin = insert_copy(trail[-1], **values)
    assert finding in findings()
    tasks.seal()
    assert Event.objects.get(pk=twin.pk).position
    assert finding in findings()


def test_an_event_left_unsealed_fails_until_the_sweep_seals_it(forewarn, findings):
    with pytest.MonkeyPatch.context() as crash:
        crash.setattr("audit.services.seal", lambda: None)
        practitioner()
    assert forewarn("verify").ok  # the sealer may be just about to run
    with on(days_ago(-2)):
        assert "never sealed" in findings()
        tasks.seal()
        assert forewarn("verify").ok


def test_a_crash_before_the_head_is_written_does_not_break_the_chain(forewarn):
    with pytest.MonkeyPatch.context() as crash:
        crash.setattr("audit.chain.write_head", lambda head: None)
        practitioner()
    practitioner()
    assert forewarn("verify").ok


@pytest.mark.parametrize("values", [{"content": "{}"}, {"salt": "0" * 32}, None])
def test_an_edited_or_removed_detail_is_named(unguarded, findings, values):
    detail = Detail.objects.filter(event=unguarded[-1])
    if values:
        detail.update(**values)
    else:
        detail.delete()
    assert f"detail of audit event {unguarded[-1].pk} was" in findings()


def test_the_chain_holds_only_with_the_key_in_the_home(trail, findings, settings):
    settings.HOME.write("audit-key", "another key")
    assert findings().count("edited or forged") == len(trail)


def test_a_lost_head_is_reported(trail, findings, settings):
    (head,) = settings.HOME.path.glob("audit-head*")
    head.unlink()
    assert "head" in findings()
    practitioner()
    assert "head" in findings()


@pytest.mark.parametrize("damage", [b"head", b"5", b"-1 00", b"\xff\xfe"])
def test_a_damaged_head_is_reported_and_sealing_goes_on(trail, findings, settings, damage):
    (head,) = settings.HOME.path.glob("audit-head*")
    head.write_bytes(damage)
    practitioner()
    assert not Event.objects.filter(position=None).exists()
    assert "lost or damaged" in findings()


def test_a_dropped_trigger_is_named(unguarded, findings):
    assert "trigger audit_event_keep_delete is missing" in findings()


def test_text_cannot_be_moved_between_a_details_salt_and_content(unguarded, findings):
    detail = unguarded[-1].detail
    detail.salt, detail.content = detail.salt[:-1], detail.salt[-1] + detail.content
    detail.save()
    assert f"detail of audit event {detail.pk} was edited" in findings()


@pytest.mark.parametrize("content", ["", "[1]", '{"a": NaN}', '{"a": "\\ud800"}'])
def test_the_trail_can_be_read_whatever_a_detail_holds(unguarded, findings, pages, content):
    Detail.objects.update(content=content)
    auditor = pages("auditor")
    assert "Unreadable" in auditor.get("/audit/").text
    assert auditor.get("/api/v1/audit/").json()["results"][-1]["detail"] == {"unreadable": content}
    assert "was edited" in findings()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no REPLACE")
@pytest.mark.parametrize("table", ["audit_event", "audit_detail", "scoring_version", "scoring_run"])
def test_the_database_refuses_to_replace_a_row(trail, table):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}")
