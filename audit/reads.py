"""Events for looking, which must not wait behind SQLite's one writer.

Each is signed and put on disk in the home before the page is sent. The sweep moves them into the
trail, and so does anyone who reads the trail.
"""

import json
import uuid
from datetime import datetime

from django.conf import settings
from django.forms.models import model_to_dict
from filelock import FileLock

from audit import services
from audit.models import About, Detail, Event, Verb
from core.bulk import chunks
from core.permissions import Actor

SIGNED_FIELDS = ["actor", "verb", "about", "subject", "detail_digest", "signature"]
MOVED_AT_ONCE = 500


def record_read(
    actor: Actor, verb: Verb, about: About, subject: str = "", detail: services.Values | None = None
) -> None:
    row = services.signed(actor, verb, about, subject, detail or {})
    moment, fields = row.event.at.isoformat(), model_to_dict(row.event, SIGNED_FIELDS)
    name = f"{settings.HOME.reads.name}/{row.event.at.timestamp():.6f}-{uuid.uuid4().hex}"
    settings.HOME.write(name, json.dumps([moment, fields, row.salt, row.content]))


def collect() -> None:
    with FileLock(settings.HOME.path / "reads.lock"):
        for files in chunks(sorted(settings.HOME.reads.iterdir()), MOVED_AT_ONCE):
            rows = [_parse(file.read_text(encoding="utf-8")) for file in files]
            # After a crash, a file may outlive its event's commit.
            stored = Event.objects.filter(
                subject__in={row.event.subject for row in rows},
                verb__in={row.event.verb for row in rows},
                signature__in=[row.event.signature for row in rows],
            )
            known = set(stored.values_list("signature", flat=True))
            services.store([row for row in rows if row.event.signature not in known])
            for file in files:
                file.unlink()


def _parse(text: str) -> Detail:
    moment, fields, salt, content = json.loads(text)
    return Detail(
        event=Event(at=datetime.fromisoformat(moment), **fields), salt=salt, content=content
    )
